"""Checking what is to be predicted, and scoring predictions of it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield.arrays import Floats, Labels, as_floats, as_weights, check_range
from nearfield.messages import InputError


def as_columns(y: ArrayLike | None, count: int) -> NDArray[Any]:
    """Return `y` as `count` rows of one or more targets."""
    if y is None:
        raise InputError("This model requires y to be passed, but the target y is None.")
    try:
        values = np.asarray(y)
        if values.dtype.kind == "U" and isinstance(y, list | tuple):
            given = np.asarray(y, object)  # numpy would turn a NaN among text into the class "nan"
            values = values if (given == values).all() else given
    except ValueError as error:
        raise InputError("The rows of y differ in length. Give each the same targets.") from error
    if values.ndim not in (1, 2) or len(values) != count or not values.size:
        raise InputError(
            "y must have one entry for each row of X ({count}), but its shape is {shape}.",
            count=count,
            shape=values.shape,
        )
    return values.reshape(count, -1)


def check_one_target(columns: int) -> None:
    if columns > 1:
        raise InputError("This needs one target column, but y had several. Fit on one.")


def only_column(targets: NDArray[Any]) -> NDArray[Any]:
    check_one_target(targets.shape[1])
    return targets[:, 0]


def as_targets(y: ArrayLike | None, count: int) -> Floats:
    """Return `y` as `count` rows of finite numbers."""
    targets = as_floats(as_columns(y, count), "y")
    check_range(targets, "y")
    return targets


def number_classes(column: NDArray[Any]) -> tuple[NDArray[Any], Labels]:
    """Return the sorted classes, and each row's place among them."""
    if column.dtype.kind in "iu" and column.min() >= 0 and column.max() <= len(column):
        present = np.bincount(column.astype(np.intp)) > 0  # far quicker than sorting
        places = np.cumsum(present, dtype=np.int32) - 1
        return np.flatnonzero(present).astype(column.dtype), places.take(column.astype(np.intp))
    try:
        classes, labels = np.unique(column, return_inverse=True)
    except TypeError as error:
        raise InputError(
            "y mixes kinds of value, or has a missing one. Use only text or only whole numbers."
        ) from error
    if classes.dtype.kind in "fcO" and any(map(_is_not_a_class, classes.tolist())):
        raise InputError(
            "Unknown label type: y has continuous, infinite or missing values. "
            "Use text or whole numbers as classes, or use regression."
        )
    return classes, labels.astype(np.int32)


def _is_not_a_class(value: object) -> bool:
    return not value.is_integer() if isinstance(value, float) else isinstance(value, complex | None)


def unit_of(targets: Floats) -> Floats:
    """Return a power of two near each column's range. Squares in that unit cannot underflow."""
    return np.asarray(np.ldexp(1.0, np.frexp(np.ptp(targets, axis=0))[1]))


def r_squared_of(predicted: Floats, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
    """Return R² of predictions of `y`, averaged over its columns."""
    targets, shares = as_targets(y, len(predicted)), as_weights(sample_weight, len(predicted))
    if targets.size != predicted.size:
        raise InputError("y must have the same columns as it had in fit.")
    unit = unit_of(targets)
    errors = np.average(((predicted.reshape(targets.shape) - targets) / unit) ** 2, 0, shares)
    return float(r_squared(errors, targets / unit, shares))


def r_squared(errors: Floats, targets: Floats, shares: Floats) -> Floats:
    """Return R² from mean squared `errors` [..., targets], averaged over the targets.

    A constant target scores 1 if it was matched and 0 if not.
    """
    offsets = targets - targets[0]  # so that a constant column has exactly no variance
    variance = np.average((offsets - np.average(offsets, 0, shares)) ** 2, 0, shares)
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.where(variance > 0, 1 - errors / variance, errors == 0)
    return np.asarray(scores.mean(axis=-1))
