"""Fitting and scoring one k of a sweep."""

import copy
import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.evidence import (
    Boxes,
    Separation,
    TrialFit,
    TrialRows,
    border_density,
    metric_of,
    sample_size,
    scatter_left,
)
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.nearest import TiledRows, distance_cost, nearest_distances, own_rdists
from nearfield.cluster.problem import objective
from nearfield.cluster.profiles import profiles
from nearfield.cluster.stability import Trust, judge, overlaps
from nearfield.metrics import EUCLIDEAN, Metric

SMALLEST_GROUP = 3  # fewer rows are strays, or tight by chance
FEW = 0.05  # of an even share: a smaller cluster is a few far rows, and no group
WHOLE_CELLS, WHOLE_WORK = 2_000_000, 5e7  # up to these, a fit of every row takes a moment
FAR = 2  # times as far from the middle as any row of the sample
MOST_PAIRS, PAIR_WORK, FEWEST_SCORED = 2_000_000, 5e8, 64  # for the silhouette


@dataclass(frozen=True, eq=False)
class FittedK:
    labels: Labels  # of the sample
    sizes: Rows  # in the sample, or in the whole table where that was fitted
    objective: float
    left: float  # the share of the scatter that is within the clusters
    silhouette: float
    gap: float = math.nan
    overlaps: Floats | None = None  # of each cluster, where they were resampled
    refined: bool = False
    whole_labels: Labels | None = None
    trust: Trust | None = None

    @property
    def k(self) -> int:
        return len(self.sizes)

    @cached_property
    def calinski_harabasz(self) -> float:
        if (k := int(np.count_nonzero(np.bincount(self.labels)))) == 1:
            return math.nan
        return (1 - self.left) / self.left * (len(self.labels) - k) / (k - 1)

    @property
    def group_sizes(self) -> Rows:
        """The sizes without those of the clusters that only hold a few far rows."""
        return self.sizes.compress(self.sizes >= FEW * self.sizes.mean())

    @property
    def largest_share(self) -> float:
        return float(self.sizes.max() / self.sizes.sum())

    @cached_property
    def has_groups(self) -> bool:
        """A far stray against all the rest has a superb silhouette, and would hide the groups."""
        several = self.sizes.mean() >= SMALLEST_GROUP and np.sum(self.sizes >= SMALLEST_GROUP) > 1
        return bool(several) and not math.isnan(self.silhouette)

    @property
    def separation(self) -> Separation | None:
        return self.trust.separation if self.trust else None

    @cached_property
    def stability(self) -> float:
        """The mean Jaccard overlap of the group that comes back worst."""
        if self.overlaps is None:
            return math.nan
        return float(np.fmin.reduce(self.overlaps[self.sizes >= self.group_sizes.min()]))


@dataclass(frozen=True, eq=False)
class SweepData:
    """What the trials of one sweep share."""

    whole: Floats
    model: KMeans  # the fit that the advice leads to, but for its k
    sample: TrialRows
    seed: int
    _test_samples: dict[tuple[int, int], TrialRows] = field(default_factory=dict)

    @property
    def metric(self) -> Metric:
        return metric_of(self.model)

    def trial(self, k: int, before: FittedK | None, *, is_tested: bool) -> FittedK:
        """Fit and score a k. One whose stability `is_tested` gets the fit that it leads to.

        Any other takes the better of two short runs: afresh, and growing the trial before.
        """
        if is_tested and (self._is_small(k) or not self.has_far_rows):
            trial = self._default_fit(k)
        else:
            starts: list[Floats | np.random.Generator] = [np.random.default_rng([self.seed, k])]
            if before is not None and before.k == k - 1 and before.sizes.all():
                starts.append(self._grown(before))
            trial = self._scored(self.sample.fit(k, starts))
        trial = replace(trial, gap=self._boxes.quick_gap(k, trial.left))
        return self._tested(trial) if is_tested else trial

    def refined(self, quick: FittedK) -> FittedK:
        """Replace a quick trial by the fit that its k leads to."""
        trial = self._default_fit(quick.k)
        trial = replace(trial, gap=quick.gap + math.log(quick.left / trial.left))
        return trial if quick.overlaps is None else self._tested(trial)

    def judged(self, trial: FittedK) -> FittedK:
        """Give a refined trial the verdict that a summary of its fit gives."""
        trial = self._tested(trial) if trial.overlaps is None else trial
        assert trial.overlaps is not None
        return replace(trial, trust=judge(*self._test_sample(trial), trial.overlaps, self.seed))

    def border_density(self, trial: FittedK) -> float:
        return border_density(self._embedded, trial.labels)

    def work(self, k: int) -> float:
        """Return the operations in one round on the whole table."""
        return len(self.whole) * distance_cost(self.metric, self.whole.shape[1]) * k

    @cached_property
    def has_far_rows(self) -> bool:
        """Whether the table has far rows, which a sample misses or gives too much weight."""
        if len(self._rows) == len(self.whole):
            return False
        middle, one = self._rows.mean(axis=0, keepdims=True), np.zeros(len(self.whole), np.int32)
        reach = nearest_distances(self.whole, middle, one, self.metric)
        return bool(reach.max() > FAR * np.sort(reach[self.sample.chosen])[-SMALLEST_GROUP])

    @cached_property
    def _rows(self) -> Floats:
        return self.whole[self.sample.chosen]

    @cached_property
    def _points(self) -> Floats:
        return self.metric.embed(self._rows)

    @cached_property
    def distinct_rows(self) -> int:
        return len({row.tobytes() for row in self._rows + 0.0})

    @cached_property
    def _embedded(self) -> Floats:
        return self.sample.metric.embed(self.sample.X)

    @cached_property
    def _boxes(self) -> Boxes:
        return Boxes.like(self.sample.X, self.sample.metric, self.seed)

    @cached_property
    def _distances(self) -> tuple[Rows, Floats]:
        """Measure all of the sample against some rows, once for every k's silhouette."""
        rows = self._rows
        affordable = int(PAIR_WORK / (len(rows) * distance_cost(self.metric, rows.shape[1])))
        count = min(len(rows), MOST_PAIRS // len(rows), max(affordable, FEWEST_SCORED))
        scored = np.random.default_rng(self.seed).choice(len(rows), count, replace=False)
        metric, points = self.metric, self._points
        if len(metric.directionless(points)):  # the vector kernels do not take such rows
            distances = metric.pairwise(rows, rows[scored])
        else:
            rdists = TiledRows(metric, points[scored]).rdists(points, None)
            distances = metric.distances(np.ascontiguousarray(rdists))
        distances[scored, np.arange(count)] = 0
        return scored, distances

    def _is_small(self, k: int) -> bool:
        return self.work(k) <= WHOLE_WORK and self.whole.size <= WHOLE_CELLS

    def _default_fit(self, k: int) -> FittedK:
        """Fit the sample only where the table is large and the sample does it justice."""
        is_whole = self._is_small(k) or self.has_far_rows
        model = copy.copy(self.model if is_whole else self.sample.model).set_params(n_clusters=k)
        fit = TrialFit.of(model.fit(self.whole if is_whole else self.sample.X))
        return replace(self._scored(fit, of_whole=is_whole), refined=True)

    def _test_sample(self, trial: FittedK) -> tuple[TrialRows, Labels]:
        """Return the rows that `stability.trust` would draw for this fit, and their labels."""
        X, labels = self._rows, trial.labels
        if trial.whole_labels is not None:
            X, labels = self.whole, trial.whole_labels
        if (key := (len(X), sample_size(X, self.model, trial.k))) not in self._test_samples:
            self._test_samples[key] = TrialRows.of(X, self.model, trial.k, self.seed)
        return self._test_samples[key], labels[self._test_samples[key].chosen]

    def _tested(self, trial: FittedK) -> FittedK:
        return replace(trial, overlaps=overlaps(*self._test_sample(trial), trial.k, self.seed))

    def _grown(self, trial: FittedK) -> Floats:
        """Add a centre at the farthest row of the most scattered cluster."""
        X, labels = self.sample.X, trial.labels
        means = profiles(X, labels, trial.k).means
        means = np.where(np.isnan(means), X[0], means)  # a cluster that the sample misses
        squares = own_rdists(EUCLIDEAN, self._embedded, self.sample.metric.embed(means), labels, 1)
        widest = labels == np.bincount(labels, squares).argmax()
        return np.vstack([means, X[(squares * widest).argmax()]])

    def _scored(self, fit: TrialFit, *, of_whole: bool = False) -> FittedK:
        k, labels = len(fit.centres), fit.labels[self.sample.chosen] if of_whole else fit.labels
        metric = self.metric
        if self.sample.is_narrowed and not of_whole:
            centres = metric.project(np.nan_to_num(profiles(self._points, labels, k).means))
        else:
            centres = metric.embed(fit.centres)
        rdists = own_rdists(metric, self._points, centres, labels, 1)
        return FittedK(
            labels,
            np.bincount(fit.labels, minlength=k),
            objective(metric, rdists, self.model.algorithm == "medoids"),
            scatter_left(self._embedded, labels, k),
            self._silhouette(labels, k) if np.ptp(labels) else math.nan,
            whole_labels=fit.labels if of_whole else None,
        )

    def _silhouette(self, labels: Labels, k: int) -> float:
        (scored, distances), sizes = self._distances, np.bincount(labels, minlength=k)
        sums, values = np.zeros((k, len(scored))), np.empty(len(scored))
        kernels.kmeans.silhouette.sum_by_label(distances, labels, sums)
        kernels.kmeans.silhouette.from_sums(sums, sizes, labels[scored], values)
        return float(values[~np.isnan(values)].sum() / len(scored))  # the others score 0
