"""Settings to JSON and back, checked against their own annotations."""

import base64
import dataclasses
import functools
from collections.abc import Collection
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from nearfield.arrays import LARGEST_VALUE

_MOST_LISTED = 4_096  # numbers; a larger array is written as its bytes
_TYPES = ("<f8", "<f4", "<i8", "<i4")


@dataclass(frozen=True)
class Between:
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True, eq=False)
class OneOf:
    choices: Collection[str]

    def __contains__(self, value: str) -> bool:
        return value in self.choices


def encode(value: object) -> Any:
    """Return dataclasses as objects, and tuples and small arrays as lists."""
    if dataclasses.is_dataclass(value):
        return {
            field.name: encode(getattr(value, field.name)) for field in dataclasses.fields(value)
        }
    if isinstance(value, tuple):
        return [encode(item) for item in value]
    if not isinstance(value, np.ndarray | np.generic):
        return value
    if value.ndim == 0 or 0 < value.size <= _MOST_LISTED:
        return value.tolist()
    array = value.astype(value.dtype.newbyteorder("<"))
    data = base64.b64encode(array.tobytes()).decode()
    return {"type": array.dtype.str, "shape": list(array.shape), "base64": data}


def decode(kind: Any, value: Any) -> Any:
    """Return JSON as a value of `kind`. A field that is left out takes its default.

    Anything else that is amiss raises `TypeError`, `ValueError` or `LookupError`.
    """
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (present,) = (each for each in arguments if each is not NoneType)
        return None if value is None else decode(present, value)
    if origin is Annotated:
        return _allowed(decode(arguments[0], value), arguments[1])
    if origin is Literal:
        return _allowed(value, arguments)
    if origin is tuple:
        kinds = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        return tuple(decode(*pair) for pair in zip(kinds, _typed(value, list), strict=True))
    if origin is np.ndarray:
        return _array(get_args(arguments[1])[0], value)
    if hasattr(kind, "_fields"):  # a named tuple
        return kind(*map(decode, _fields(kind).values(), _typed(value, list)))
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = _fields(kind)
        return kind(
            **{name: decode(fields[name], item) for name, item in _typed(value, dict).items()}
        )
    if kind is float:
        return float(_allowed(_typed(value, int, float), _FINITE))
    # Encoding refuses half of a surrogate pair, which JSON can spell and nothing could show.
    return _typed(value, str).encode().decode() if kind is str else _typed(value, kind)


def _array(dtype: Any, value: Any) -> Any:
    if isinstance(value, dict):
        data = base64.b64decode(value["base64"], validate=True)
        array = np.frombuffer(data, _allowed(value["type"], _TYPES)).reshape(value["shape"])
    else:
        array = np.array(_typed(value, list), np.float64)
    _allowed(float(np.abs(array).max(initial=0)), _FINITE)
    return array.astype(dtype)


def kind_at(holder: type, path: str) -> Any:
    """Return the annotation of a nested field, such as "kmeans.k" of a pane."""
    return functools.reduce(lambda kind, name: _fields(kind)[name], path.split("."), holder)


def limits_of(holder: type, path: str) -> Between:
    limits = get_args(kind_at(holder, path))[1]
    assert isinstance(limits, Between)
    return limits


_FINITE = Between(-LARGEST_VALUE, LARGEST_VALUE)


@functools.cache
def _fields(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def require(condition: object) -> None:
    """Refuse, as `decode` does, values that do not fit each other."""
    if not condition:
        raise ValueError("inconsistent")


def _allowed(value: Any, allowed: Any) -> Any:
    if value not in allowed:
        raise ValueError(value)
    return value


def _typed(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise TypeError(value)
    return value
