"""The array types that travel through the library, and the check made at the door."""

import math
import sys
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield.messages import InputError, Message

Floats: TypeAlias = NDArray[np.float64]
AnyFloats: TypeAlias = NDArray[np.floating[Any]]
Labels: TypeAlias = NDArray[np.int32]  # a cluster or class number for each row
Rows: TypeAlias = NDArray[np.int64]  # row numbers
Mask: TypeAlias = NDArray[np.bool_]
Number = TypeVar("Number", bound=np.generic)

# Squared gaps between such values, summed over the largest table, still fit in float64.
LARGEST_VALUE = 1e140


class InputTypeError(InputError, TypeError):
    """A refusal of values that are not numbers at all, for which scikit-learn has a TypeError."""


def as_matrix(values: ArrayLike, name: str = "X", *, allow_missing: bool = False) -> Floats:
    """Return `values` as the one flavour of array that kernels take, or refuse them.

    That flavour is two-dimensional, float64, C-ordered and writable; any other would compile
    the kernels again. An array of that flavour is returned as it is, never copied or changed.
    """
    matrix = as_rows(values, name)
    check_range(matrix, name, allow_missing=allow_missing)
    return _widened(matrix)


def as_rows(values: ArrayLike, name: str = "X") -> AnyFloats:
    """Do as `as_matrix` does, but leave the caller to call `check_range` and to widen float32."""
    matrix = _as_numbers(values, name)
    if matrix.ndim != 2:
        raise InputError(
            "{name} must be rows by columns, but its shape is {shape}. "
            "Reshape your data: one column is X.reshape(-1, 1).",
            name=name,
            shape=matrix.shape,
        )
    if matrix.size == 0:
        raise InputError(
            "{name} is empty: it has 0 {what} (shape={shape}) while a minimum of 1 is required.",
            name=name,
            what="feature(s)" if len(matrix) else "sample(s)",  # as scikit-learn words it
            shape=matrix.shape,
        )
    return matrix


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return `values`, of any shape, as C-ordered, writable float64."""
    return _widened(_as_numbers(values, name))


def _widened(array: AnyFloats) -> Floats:
    return np.require(array, np.float64, ["C", "W", "A"])


def _as_numbers(values: ArrayLike, name: str) -> AnyFloats:
    if hasattr(values, "toarray"):
        raise InputError("{name} is sparse. Convert it with .toarray() first.", name=name)
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and (pandas := sys.modules.get("pandas")):
            array = np.where(pandas.isna(array), np.nan, array)  # pd.NA has no float of its own
        if array.dtype.kind != "c":
            if isinstance(mask := getattr(values, "mask", None), np.ndarray):
                array = np.where(mask, np.nan, array)  # what lies under a mask is not data
            return array if array.dtype == np.float32 else _widened(array)
    except (TypeError, ValueError) as error:
        message = Message(
            "{name} must hold only numbers, in rows of one length: {reason}",
            name=name,
            reason=str(error),
        )
        raise (InputTypeError if isinstance(error, TypeError) else InputError)(message) from error
    raise InputError("Complex data not supported. Give {name} as real numbers.", name=name)


def as_weights(sample_weight: ArrayLike | None, count: int, name: str = "sample_weight") -> Floats:
    """Return what each of `count` rows counts for. One number stands for all, and None for 1."""
    weights = as_floats(1.0 if sample_weight is None else sample_weight, name)
    weights = np.full(count, weights) if weights.ndim == 0 else weights
    if weights.shape != (count,):
        raise InputError(
            "{name} must have one weight for each row ({count}), but its shape is {shape}.",
            name=name,
            count=count,
            shape=weights.shape,
        )
    if np.isnan(weights).any():
        raise InputError(
            "{name} has a missing weight. Fill it in, or give 0 to leave its row out.", name=name
        )
    if weights.min() < 0:
        raise InputError("{name} has a negative weight. Give 0 to leave its row out.", name=name)
    if not weights.any():
        raise InputError(
            "Every weight in {name} is zero. Give at least one row a positive weight.", name=name
        )
    check_range(weights, name)
    return weights


def check_range(array: AnyFloats, name: str, *, allow_missing: bool = False) -> None:
    """Refuse NaN, infinity, and values whose squares would overflow."""
    if array.size == 0:
        return
    if array.flags.c_contiguous:  # one pass clears nearly all input, where the extremes take two
        with np.errstate(all="ignore"):
            if float(np.einsum("i,i", array.ravel(), array.ravel())) < LARGEST_VALUE**2 / 2:
                return
    lowest, highest = (np.fmin, np.fmax) if allow_missing else (np.minimum, np.maximum)
    largest = float(max(-lowest.reduce(array, axis=None), highest.reduce(array, axis=None)))
    if np.isnan(largest) and not allow_missing:
        raise InputError(
            "{name} contains NaN. Leave those rows out, or fill the missing values.", name=name
        )
    if largest > LARGEST_VALUE:
        raise InputError(
            "{name} contains infinity or a value beyond ±{limit:g}. Remove or rescale it.",
            name=name,
            limit=LARGEST_VALUE,
        )


def distinct_values(values: NDArray[Number]) -> NDArray[Number]:
    """Do as `np.unique` does, but by sorting. Its hashing is ten times as slow on many values."""
    return np.unique(values, return_counts=True)[0]


def aligned_empty(shape: tuple[int, ...], dtype: type[Number]) -> NDArray[Number]:
    """Return an array that begins on a cache line, so that no vector of it straddles two."""
    room = np.empty(math.prod(shape) * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.ndarray(shape, dtype, room.data, -room.__array_interface__["data"][0] % 64)


def aligned_zeros(shape: tuple[int, ...], dtype: type[Number]) -> NDArray[Number]:
    (array := aligned_empty(shape, dtype)).fill(0)
    return array
