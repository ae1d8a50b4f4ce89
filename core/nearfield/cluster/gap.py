"""The gap statistic (Tibshirani, Walther and Hastie, 2001): clusters against shapeless data."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from nearfield.arrays import Floats, Labels
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.profiles import profiles
from nearfield.metrics import Metric

# Below this, what is left of the scatter is rounding. It keeps the logarithm and ratios finite.
_LEAST_SHARE = 1e-24


def scatter_left(X: Floats, labels: Labels, k: int) -> float:
    """Return the sum of squares within the clusters, as a share of the whole's."""
    gaps = X - X[0]
    within = ((gaps - profiles(gaps, labels, k).means[labels]) ** 2).sum()
    whole = ((gaps - gaps.mean(axis=0)) ** 2).sum()
    return max(float(within / whole), _LEAST_SHARE) if whole else 1.0


@dataclass(frozen=True, eq=False)
class Boxes:
    """Uniform boxes with as many rows as the data, and the same mean and covariance."""

    rows: int
    middle: Floats
    half_sides: Floats  # [principal axes, features]
    metric: Metric
    seed: int

    @classmethod
    def like(cls, X: Floats, metric: Metric, seed: int) -> Self:
        middle = X.mean(axis=0)
        _, lengths, axes = np.linalg.svd(X - middle, full_matrices=False)
        return cls(len(X), middle, axes * lengths[:, None] * math.sqrt(3 / len(X)), metric, seed)

    def log_scatter(self, box: int, k: int, *, refine: bool) -> float:
        """Return the logarithm of the scatter that k-means leaves in one of the boxes."""
        rng = np.random.default_rng([self.seed, box])
        places = rng.uniform(-1, 1, (self.rows, len(self.half_sides)))
        X = self.metric.embed(self.middle + places @ self.half_sides)
        labels = KMeans(k, refine=refine, tol=1e-4, random_state=rng).fit(X).labels_
        return math.log(scatter_left(X, labels, k))
