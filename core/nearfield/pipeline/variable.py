"""A source column as preparation sees it: numbers, or the codes of named levels."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.data.cells import DeclaredType, TextCells
from nearfield.data.column import Column
from nearfield.data.table import Table
from nearfield.messages import InputError


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Floats  # NaN where missing
    levels: tuple[str, ...] | None = None  # what the values index; None where they are numbers
    is_ordered: bool = False  # whether the levels are known to rise

    @classmethod
    def of(cls, column: Column) -> "Variable":
        if column.numbers is not None:
            return cls(column.name, column.numbers)
        classes = column.classes()
        values = np.where(classes.codes < 0, np.nan, classes.codes)
        found, declared = cls(column.name, values, classes.names), column.declared
        if declared.kind == "ordinal" and {*classes.names} <= {*declared.levels}:
            ranks = found.places_among(declared.levels, np.nan)
            return cls(column.name, ranks, declared.levels, is_ordered=True)
        return found

    def as_column(self) -> Column:
        if self.levels is None:
            return Column.of_numbers(self.name, self.values)
        column = Column.of_classes(
            self.name, self.levels, np.nan_to_num(self.values, nan=-1), "feature"
        )
        return (
            replace(column, declared=DeclaredType("ordinal", self.levels))
            if self.is_ordered
            else column
        )

    def take(self, rows: Rows | Mask | slice) -> "Variable":
        return replace(self, values=self.values[rows])

    def with_levels_in_use(self) -> "Variable":
        if self.levels is None:
            return self
        used = np.unique(self.values[~np.isnan(self.values)]).astype(int)
        levels = tuple(self.levels[at] for at in used)
        return replace(self, values=self.places_among(levels, np.nan), levels=levels)

    def as_levels(self) -> "Variable":
        """Return numbers as categories, one for each different value."""
        if self.levels is not None:
            return self
        distinct = np.unique(self.values[~np.isnan(self.values)])
        codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(distinct, self.values))
        names = tuple(repr(value + 0.0).removesuffix(".0") for value in distinct.tolist())
        return Variable(self.name, codes, names)

    def places_among(self, levels: Sequence[str], other: float) -> Floats:
        """Return each row's place in `levels`: `other` if it has none, and NaN if it is missing."""
        named = self.as_levels()
        places = {spelling(level): at for at, level in enumerate(levels)}
        exact = {level: at for at, level in enumerate(levels)}
        found = [exact.get(name, places.get(spelling(name), other)) for name in named.levels or ()]
        codes = np.nan_to_num(named.values, nan=-1).astype(np.intp)
        return np.array([*found, np.nan], float)[codes]


def spelling(level: str) -> str:
    """Return what "Male" and "male." share. In a short code, such as Aa, the case may matter."""
    level = unicodedata.normalize("NFKC", level).removesuffix(".") or level
    return " ".join(level.casefold().split()) if len(level) > 2 or level.lower() == "no" else level


def gaps(variables: Sequence[Variable], rows: int) -> Rows:
    """Count each row's missing values."""
    counts = np.zeros(rows, np.int64)
    for variable in variables:
        if (missing := np.isnan(variable.values)).any():
            counts += missing
    return counts


# The columns of a table, a data frame, a dict or an array, as variables.


def columns_of(X: Any, *, features_only: bool) -> dict[str, Any]:
    """Return the columns by name. Those of an array are x0, x1 and so on."""
    columns: dict[str, Any]
    if isinstance(X, Table):
        columns = {c.name: c for c in X.columns if c.role == "feature" or not features_only}
    elif isinstance(X, Mapping) or hasattr(X, "columns"):
        names = list(getattr(X, "columns", X))
        columns = {str(name): X[name] for name in names}
        if len(columns) < len(names):
            raise InputError("Two columns of X have the same name. Rename one.")
    else:
        rows = X if isinstance(X, np.ndarray) else np.array(X, object)
        columns = {f"x{at}": column for at, column in enumerate(rows.T)} if rows.ndim == 2 else {}
    lengths = {len(column) for column in columns.values()}
    if len(lengths) != 1 or 0 in lengths:
        raise InputError("X must be a table with at least one row and one feature column.")
    return columns


def variable_from(name: str, column: Any) -> Variable:
    """A date is no feature, as in a file: it counts as missing."""
    if isinstance(column, Column):
        return Variable.of(column)
    kind = getattr(column, "dtype", None)
    if kind is not None and getattr(kind, "ordered", False):
        codes = np.asarray(column.cat.codes)
        levels = tuple(map(_text, kind.categories))
        return Variable(name, np.where(codes < 0, np.nan, codes), levels, is_ordered=True)
    values = np.asarray(column, object if kind is None else None)
    is_category = str(kind) == "category"
    if values.dtype.kind in "iuf" and not is_category:
        return Variable(name, values.astype(np.float64))
    if values.dtype.kind == "m":
        return Variable(name, values / np.timedelta64(1, "s"))
    if values.dtype.kind == "M":
        return Variable(name, np.full(len(values), np.nan))
    cells = [None if str(cell) in ("nan", "<NA>") else cell for cell in values.tolist()]
    if not is_category and all(cell is None or _is_number(cell) for cell in cells):
        return Variable(name, np.array(cells, np.float64))
    import polars as pl

    texts = pl.Series([None if cell is None else _text(cell) for cell in cells], dtype=pl.String)
    return Variable.of(Column(name, "feature", TextCells(texts)))


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real) and not isinstance(cell, bool)


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


# Finding latitude and longitude among columns.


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
