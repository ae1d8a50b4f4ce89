"""The confusion matrix: what the rows of each class were taken for."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield.arrays import Floats, Rows
from nearfield.messages import InputError
from nearfield.neighbors.targets import number_classes

MOST_CLASSES = 4096


@dataclass(frozen=True, eq=False)
class Confusion:
    classes: NDArray[Any]  # sorted: all that occur or are predicted
    counts: Rows  # [actual, predicted]

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def precision(self) -> Floats:
        """The share of each class's predictions that were right; NaN if it was never predicted."""
        return self._right_among(self.counts.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """The share of each class's rows that were found; NaN if it has none."""
        return self._right_among(self.counts.sum(axis=1))

    def _right_among(self, totals: Rows) -> Floats:
        return np.asarray(self.counts.diagonal() / np.where(totals > 0, totals, np.nan))


def confusion(actual: ArrayLike, predicted: ArrayLike) -> Confusion:
    """Count the rows for each pair of an actual and a predicted class."""
    actual, predicted = np.asarray(actual), np.asarray(predicted)
    if actual.ndim != 1 or actual.shape != predicted.shape or not len(actual):
        raise InputError("Give one actual and one predicted class for each row.")
    classes, numbers = number_classes(np.concatenate([actual, predicted]))
    if (size := len(classes)) > MOST_CLASSES:
        raise InputError(
            "A confusion matrix holds at most {most} classes, not {count}. Choose another label.",
            most=MOST_CLASSES,
            count=size,
        )
    cells = numbers[: len(actual)] * size + numbers[len(actual) :]
    return Confusion(classes, np.bincount(cells, minlength=size * size).reshape(size, size))
