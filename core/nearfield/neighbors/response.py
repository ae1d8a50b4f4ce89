"""The column that a regression predicts: checking it, and scoring against it."""

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, as_floats, check_range
from nearfield.messages import InputError


def as_target(y: ArrayLike | None, rows: int) -> Floats:
    """Return `y` as one number for each row, or refuse it."""
    if y is None:
        raise InputError("Regression requires y to be passed, but the target y is None.")
    target = as_floats(y, "y")
    if target.shape not in ((rows,), (rows, 1)):
        raise InputError(
            "y has the shape {shape}, but X has {rows} rows. Give one number for each row.",
            shape=target.shape,
            rows=rows,
        )
    check_range(target, "y")
    return target.ravel()


def r_squared(actual: Floats, predicted: Floats, sample_weight: ArrayLike | None = None) -> float:
    """Return the share of variance explained. A constant target scores 1 if it is met, else 0."""
    weights = None if sample_weight is None else as_floats(sample_weight, "sample_weight")
    gaps = actual - actual[0]
    variance = np.average((gaps - np.average(gaps, weights=weights)) ** 2, weights=weights)
    error = np.average((actual - predicted) ** 2, weights=weights)
    return float(1 - error / variance if variance else error == 0)
