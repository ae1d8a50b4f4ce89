"""Finding latitude and longitude among columns."""

import re
from collections.abc import Sequence

import numpy as np

from nearfield.preparation.variable import Variable

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|纬度|经度")
_LATITUDE = frozenset({"lat", "latitude", "latitud", "breitengrad", "纬度"})
_LONGITUDE = frozenset({"lon", "long", "lng", "longitude", "longitud", "经度"})


def location_among(variables: Sequence[Variable]) -> tuple[int, int] | None:
    """Return the first columns that are latitude and longitude, by name and by range."""
    latitude = _first(variables, _LATITUDE, -90, 90)
    longitude = None if latitude is None else _first(variables, _LONGITUDE, -180, 360)
    if latitude is None or longitude is None or latitude == longitude:
        return None
    return latitude, longitude


def names_a_coordinate(name: str) -> bool:
    return _is_named(name, _LATITUDE | _LONGITUDE)


def _is_named(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(word.lower() for word in _WORD.findall(name))


def _first(
    variables: Sequence[Variable], words: frozenset[str], low: float, high: float
) -> int | None:
    for at, variable in enumerate(variables):
        if _is_named(variable.name, words) and variable.levels is None:
            values = variable.values
            if len(values) and low <= np.fmin.reduce(values) and np.fmax.reduce(values) <= high:
                return at
    return None
