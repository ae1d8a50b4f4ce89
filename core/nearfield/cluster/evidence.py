"""Whether a clustering shows real groups: by the gap statistic, and by its borders."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self, TypeAlias

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.hartigan import Points
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.nearest import distance_cost, own_rdists
from nearfield.cluster.profiles import profiles
from nearfield.metrics import EUCLIDEAN, Metric
from nearfield.parallel import map_items

Separation: TypeAlias = Literal["separate", "touching", "slices"]

TOUCHING, SEAMLESS = 0.5, 0.8  # border densities of Gaussians about 3.4 and 2.7 deviations apart
TELLING_CORE = 10  # rows: with fewer near a mean, one border's density is mostly chance
# A clear gap is over this many of the boxes' deviations, and over this share of their own gain
# (counted up to 1). With many columns any k gains little, so a fixed floor would hide real groups.
LEAST_DEVIATIONS, LEAST_GAP = 3, 0.05
SCREENING_BOXES, DECIDING_BOXES = 8, 20
DECIDING_CELLS, FEWEST_BOXES = 200_000, 3  # in all the refined boxes together
FEW_ROWS = 20  # with no more, the boxes vary too much for even a wide gap to be sure of passing
FEW_VALUES = 10  # of a rating or a count, each of which then has as many rows on average
DECISIVE = 3  # times the gap that is needed

# The sample for trial fits.
FEWEST_ROWS, ROWS_PER_CLUSTER, MOST_ROWS = 2000, 100, 20_000
CENTRE_WORK = 400_000  # operations to measure the sample against one centre
LEAST_PER_CLUSTER = 10  # however dear a distance is
MOST_COLUMNS, POWER_ITERATIONS = 64, 3
TOL = 2e-4  # a trial fit stops when a pass gains less than this share of its objective

# Below this, what is left of the scatter is rounding. It keeps the logarithm and ratios finite.
_LEAST_SHARE = 1e-24


def scatter_left(X: Floats, labels: Labels, k: int) -> float:
    """Return the sum of squares within the clusters, as a share of the whole's."""
    found = profiles(X, labels, k)
    means = np.nan_to_num(found.means)
    within = float(own_rdists(EUCLIDEAN, X, means, labels, 1).sum())
    gaps = means - means[labels[0]]
    between = found.sizes @ np.square(gaps - found.sizes @ gaps / len(X)).sum(axis=1)
    return max(within / (within + float(between)), _LEAST_SHARE) if between else 1.0


def separation(X: Floats, labels: Labels, metric: Metric, seed: int) -> Separation:
    """Say whether two or more clusters stand apart, touch, or are slices of one mass."""
    X = _unrounded(X)
    rows, (present, numbers) = metric.embed(X), np.unique(labels, return_inverse=True)
    if len(rows) <= FEW_ROWS and _are_plainly_apart(rows, labels):
        return "separate"
    borders, cores = _borders_and_cores(rows, labels)
    density = borders.sum() / cores.sum()
    if density >= SEAMLESS:
        return "slices"
    left = scatter_left(rows, numbers.astype(np.int32), len(present))
    if not Boxes.like(X, metric, seed).tested_gap(len(present), left)[1]:
        return "slices"
    seamless = (borders >= SEAMLESS * cores) & (cores >= TELLING_CORE)
    return "touching" if density > TOUCHING or seamless.any() else "separate"


def _unrounded(X: Floats) -> Floats:
    """Spread each rating or count over its step, or the space between steps would pass for a gap.

    A column of two values is left, since yes and no have nothing between them.
    """
    steps = [
        np.diff(values).min() if 2 < len(values) <= min(FEW_VALUES, len(X) / FEW_VALUES) else 0
        for values in map(np.unique, X.T)
    ]
    return np.add(X, np.random.default_rng(0).uniform(-0.5, 0.5, X.shape) * steps)


def _are_plainly_apart(X: Floats, labels: Labels) -> bool:
    """Whether no two rows of one cluster are farther apart than two of different clusters."""
    apart, together = EUCLIDEAN.pairwise(X, X), labels[:, None] == labels
    has_company = together.sum(axis=1).min() > 1
    return bool(has_company and apart[together].max() <= apart[~together].min() * (1 + 1e-9))


def border_density(X: Floats, labels: Labels) -> float:
    """Return how dense the rows are at the clusters' borders, with 1 as dense as at their means.

    Each cluster and its nearest neighbour are seen along the line between their means. Two
    Gaussians four deviations apart give 0.3, and slices of an even band give 1. The border is held
    against the thinner of the two, as a tail cut from one skewed heap has no valley before it.
    """
    borders, cores = _borders_and_cores(X, labels)
    return float(borders.sum() / cores.sum())


def _borders_and_cores(X: Floats, labels: Labels) -> tuple[Floats, Floats]:
    present, numbers = np.unique(labels, return_inverse=True)
    means = profiles(X, numbers.astype(np.int32), len(present)).means
    apart = EUCLIDEAN.pairwise(means, means)
    np.fill_diagonal(apart, np.inf)
    borders, cores = np.empty((2, len(present)))
    for one, other in enumerate(apart.argmin(axis=1)):
        near_border, near_mean = _crowds(X[numbers == one], means[one], means[other])
        far_border, far_mean = _crowds(X[numbers == other], means[other], means[one])
        borders[one], cores[one] = near_border + far_border, min(near_mean, far_mean)
    return borders, cores


def _crowds(rows: Floats, mean: Floats, other: Floats) -> tuple[int, float]:
    """Count the rows in the last eighth before halfway to `other`, and within one of their mean."""
    toward = other - mean
    along, way = ((rows - mean) * toward).sum(axis=1), (toward * toward).sum()
    # A cluster may be hollow at its mean, so count nearly the quarter that an even one has there.
    core = max(int(np.sum(np.abs(along) < way / 8)), 0.2 * len(rows))
    return int(np.sum(along > 3 / 8 * way)), core


@dataclass(frozen=True, eq=False)
class Boxes:
    """Uniform boxes with the data's size, mean and covariance.

    The gap (Tibshirani, Walther and Hastie, 2001) is the logarithm of the scatter that k-means
    leaves in such boxes, less that of the scatter `left` in the data.
    """

    rows: int
    middle: Floats
    deviations: Floats  # [principal axes, features]
    metric: Metric
    seed: int

    @classmethod
    def like(cls, X: Floats, metric: Metric, seed: int) -> Self:
        middle = X.mean(axis=0)
        _, lengths, axes = np.linalg.svd(X - middle, full_matrices=False)
        return cls(len(X), middle, axes * lengths[:, None] / math.sqrt(len(X)), metric, seed)

    def quick_gap(self, k: int, left: float) -> float:
        """Return a rough gap for a plot, from one box that is not refined."""
        return self._log_scatter(0, k, refine=False) - math.log(left)

    def tested_gap(self, k: int, left: float) -> tuple[float, bool]:
        """Return the gap, and whether it is clear.

        Refining the boxes is slow and lowers the gap only a little, so it is kept for close calls.
        """
        gap, floor, noise = self._gap_and_bars(k, left, SCREENING_BOXES, refine=False)
        if floor < gap < DECISIVE * max(floor, noise):
            affordable = max(FEWEST_BOXES, DECIDING_CELLS // (self.rows * len(self.deviations)))
            count = min(DECIDING_BOXES, affordable)
            gap, floor, noise = self._gap_and_bars(k, left, count, refine=True)
        return gap, gap > max(floor, noise)

    def _gap_and_bars(
        self, k: int, left: float, count: int, *, refine: bool
    ) -> tuple[float, float, float]:
        logs = map_items(lambda box: self._log_scatter(box, k, refine=refine), range(count))
        mean, deviation = float(np.mean(logs)), float(np.std(logs, ddof=1))
        return mean - math.log(left), LEAST_GAP * min(-mean, 1), LEAST_DEVIATIONS * deviation

    def _log_scatter(self, number: int, k: int, *, refine: bool) -> float:
        X, points = self._box(number) if number else self._first_box
        rng = np.random.default_rng([self.seed, number, k])
        if refine:
            labels = KMeans(k, tol=TOL, random_state=rng).fit(X).labels_
        else:
            labels = points.partition(k, rng).settle(TOL).labels
        return math.log(scatter_left(X, labels, k))

    @cached_property
    def _first_box(self) -> tuple[Floats, Points]:
        return self._box(0)

    def _box(self, number: int) -> tuple[Floats, Points]:
        rng = np.random.default_rng([self.seed, number])
        places = rng.uniform(-1, 1, (self.rows, len(self.deviations)))
        # Each side gets just the data's spread: its chance variation would drown a small gap.
        places = (places - places.mean(axis=0)) / (places.std(axis=0) if self.rows > 1 else 1)
        X = self.metric.embed(self.middle + places @ self.deviations)
        return X, Points(X)


@dataclass(frozen=True, eq=False)
class TrialFit:
    labels: Labels
    centres: Floats
    objective: float  # comparable only among fits of the same rows

    @classmethod
    def of(cls, model: KMeans) -> Self:
        return cls(model.labels_, model.cluster_centers_, model.inertia_)


@dataclass(frozen=True, eq=False)
class TrialRows:
    """As many rows of a table as many trial fits can afford, and the model that those use.

    Wide rows are replaced by their leading principal coordinates, and measured in straight lines.
    Centres lie close to those axes, so little that decides a fit is lost.
    """

    chosen: Rows  # in rising order, but for a resample
    X: Floats
    model: KMeans
    is_narrowed: bool
    weights: Floats | None = None
    _resamples: dict[tuple[int, int], "TrialRows"] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, X: Floats, model: KMeans, k: int, seed: int) -> Self:
        """Draw enough rows to tell k clusters apart."""
        is_wide, given = X.shape[1] > MOST_COLUMNS, metric_of(model)
        algorithm = "medoids" if model.algorithm == "medoids" else "auto"
        own = KMeans(k) if is_wide else KMeans(k, algorithm=algorithm, metric=given.name, p=given.p)
        own.random_state = seed
        chosen = np.random.default_rng(seed).choice(len(X), sample_size(X, model, k), replace=False)
        chosen.sort()
        rows = X[chosen]
        return cls(chosen, _principal(given.embed(rows)) if is_wide else rows, own, is_wide)

    @property
    def metric(self) -> Metric:
        return metric_of(self.model)

    def resample(self, seed: int, number: int) -> "TrialRows":
        """Return a bootstrap sample: each row that was drawn, weighted by how often, shuffled."""
        if (seed, number) not in self._resamples:
            rng, n = np.random.default_rng([seed, number]), len(self.X)
            counts = np.bincount(rng.integers(n, size=n), minlength=n)
            rows = rng.permutation(np.flatnonzero(counts))
            self._resamples[seed, number] = replace(
                self, chosen=rows, X=self.X[rows], weights=counts[rows].astype(np.float64)
            )
        return self._resamples[seed, number]

    def fit(self, k: int, starts: Sequence[Floats | np.random.Generator]) -> TrialFit:
        """Return the best of some short runs, each from given centres or from k-means++."""
        if self._points:
            runs = (self._points.partition(k, start).settle(TOL) for start in starts)
            best = min(runs, key=lambda run: run.objective)
            return TrialFit(best.labels, best.centres, best.objective)
        fits = []
        for start in starts:
            model = copy.copy(self.model).set_params(n_clusters=k, refine=False, tol=TOL)
            model.set_params(**{"init" if isinstance(start, np.ndarray) else "random_state": start})
            fits.append(TrialFit.of(model.fit(self.X, sample_weight=self.weights)))
        return min(fits, key=lambda fit: fit.objective)

    @cached_property
    def _points(self) -> Points | None:
        """The rows for Hartigan's method, which is several times as fast where it applies."""
        applies = self.metric.is_euclidean and self.model.algorithm != "medoids"
        return Points(self.X, self.weights) if applies else None


def sample_size(X: Floats, model: KMeans, k: int) -> int:
    wanted = min(max(FEWEST_ROWS, ROWS_PER_CLUSTER * k), MOST_ROWS)
    metric = EUCLIDEAN if X.shape[1] > MOST_COLUMNS else metric_of(model)
    affordable = CENTRE_WORK // distance_cost(metric, min(X.shape[1], MOST_COLUMNS))
    return min(len(X), wanted, max(affordable, LEAST_PER_CLUSTER * k))


def metric_of(model: KMeans) -> Metric:
    return Metric.named(model.metric, model.p)


def _principal(X: Floats) -> Floats:
    """Return the leading principal coordinates, by subspace iteration."""
    centred = X - X.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    axes = np.random.default_rng(0).normal(size=(X.shape[1], MOST_COLUMNS))
    for _ in range(POWER_ITERATIONS):
        axes = np.linalg.qr(centred.T @ (centred @ axes)).Q
    return np.asarray(centred @ axes)
