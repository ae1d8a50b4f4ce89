"""The rows that tuning learns from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Rows
from nearfield.neighbors.targets import unit_of


@dataclass(frozen=True, eq=False)
class TuningSample:
    """Rows in random order, so that the first few are a sample too."""

    X: Floats
    targets: Floats  # class numbers, or numbers with a deviation of 1
    classes: int  # 0 for numbers
    balanced: bool  # whether each class counts the same, however many rows it has

    @classmethod
    def of(
        cls,
        X: Floats,
        y: NDArray[Any],
        most: int,
        *,
        are_classes: bool,
        balanced: bool = False,
        seed: int | None = 0,
    ) -> "TuningSample":
        """Draw at most `most` rows. Where classes count the same, rare ones tend to come first."""
        turns, balanced = (
            np.random.default_rng(seed).exponential(size=len(X)),
            balanced and are_classes,
        )
        rows = np.argsort(turns * np.bincount(y)[y] if balanced else turns, kind="stable")[:most]
        if are_classes:
            classes, numbers = np.unique(y[rows], return_inverse=True)
            return cls(X[rows], numbers.astype(float), len(classes), balanced)
        centred = (y[rows] - np.median(y[rows])) / unit_of(y[rows])
        return cls(X[rows], centred / (centred.std() or 1.0), 0, False)

    def importance(self, count: int) -> Floats:
        """Return what each of the first `count` rows counts for. The sum is 1."""
        targets = self.targets[:count]
        if not self.balanced:
            return np.full(len(targets), 1 / len(targets))
        labels = targets.astype(np.int64)
        weights = 1 / np.bincount(labels)[labels]
        return np.asarray(weights / weights.sum())

    def queries(self, most: int) -> Rows:
        return np.arange(min(most, len(self.X)))
