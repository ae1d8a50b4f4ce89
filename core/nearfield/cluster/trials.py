"""Fitting and scoring one k of a sweep."""

import copy
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.evidence import (
    Boxes,
    Separation,
    TrialRows,
    border_density,
    metric_of,
    scatter_left,
    without_gaps,
)
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.nearest import TiledRows, distance_cost, nearest_distances, quick_own_rdists
from nearfield.cluster.problem import objective
from nearfield.cluster.profiles import profiles
from nearfield.cluster.stability import Trust, overlaps, trust
from nearfield.metrics import Metric

SMALLEST_GROUP = 3  # fewer rows are strays, or tight by chance
FEW = 0.05  # of an even share: a smaller cluster is a few far rows, and no group
TESTED_STARTS, QUICK_RESAMPLES = 4, 8  # at a k whose stability is tested
DEAR_CELLS = 100_000  # in a sample whose resampling would be half of a sweep's work
WHOLE_CELLS, WHOLE_WORK = 500_000, 3e7  # up to these, a fit of every row takes under a second
FAR = 2  # times as far from the middle as any row of the sample
MOST_PAIRS, PAIR_WORK, FEWEST_SCORED = 9_000_000, 3e9, 64  # for the silhouette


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

    @property
    def calinski_harabasz(self) -> float:
        if (k := len(np.unique(self.labels))) == 1:
            return math.nan
        return (1 - self.left) / self.left * (len(self.labels) - k) / (k - 1)

    @property
    def group_sizes(self) -> Rows:
        """The sizes without those of the clusters that only hold a few far rows."""
        return self.sizes.compress(self.sizes >= FEW * self.sizes.mean())

    @property
    def largest_share(self) -> float:
        return float(self.sizes.max() / self.sizes.sum())

    @property
    def has_groups(self) -> bool:
        """A far stray against all the rest has a superb silhouette, and would hide the groups."""
        several = self.sizes.mean() >= SMALLEST_GROUP and np.sum(self.sizes >= SMALLEST_GROUP) > 1
        return bool(several) and not math.isnan(self.silhouette)

    @property
    def separation(self) -> Separation | None:
        return self.trust.separation if self.trust else None

    @property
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

    @property
    def metric(self) -> Metric:
        return metric_of(self.model)

    def quick(self, k: int, before: FittedK | None, *, resample: bool) -> FittedK:
        """Take the best of some plain runs: afresh, and one that grows the trial before."""
        sample = self.sample
        fits = [sample.fit(k, n_init=TESTED_STARTS if resample else 1)]
        if before is not None and before.k == k - 1 and before.sizes.all():
            fits.append(sample.fit(k, init=self._grown(before)))
        trial = self._scored(min(fits, key=lambda fit: fit.inertia_))
        found = self._rough_overlaps(trial) if resample else None
        return replace(trial, gap=self._boxes.quick_gap(k, trial.left), overlaps=found)

    def refined(self, quick: FittedK) -> FittedK:
        """Replace a quick trial by the fit that its k leads to.

        That is made on the sample only where the table is large and the sample does it justice.
        """
        is_small = self.work(quick.k) <= WHOLE_WORK and self.whole.size <= WHOLE_CELLS
        if is_small or self.has_far_rows:
            fit = copy.copy(self.model).set_params(n_clusters=quick.k).fit(self.whole)
            trial = self._scored(fit, of_whole=True)
        else:
            trial = self._scored(self.sample.fit(quick.k, refine=True, tol=0))
        found = None if quick.overlaps is None else self._rough_overlaps(trial)
        gap = quick.gap + math.log(quick.left / trial.left)
        return replace(trial, gap=gap, overlaps=found, refined=True)

    def judged(self, trial: FittedK) -> FittedK:
        """Give a refined trial the very test that a summary of its fit makes."""
        model = copy.copy(self.model).set_params(n_clusters=trial.k)
        if trial.whole_labels is None:
            found = trust(self._rows, model, trial.labels, self.seed)
        else:
            found = trust(self.whole, model, trial.whole_labels, self.seed)
        return replace(trial, trust=found, overlaps=found.overlaps)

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
    def _embedded(self) -> Floats:
        return self.sample.metric.embed(self.sample.X)

    @cached_property
    def _boxes(self) -> Boxes:
        return Boxes.like(self.sample.X, self.sample.metric, self.seed)

    @cached_property
    def _distances(self) -> tuple[Rows, Floats]:
        """Measure some rows against all of the sample, once for every k's silhouette."""
        rows = self._rows
        affordable = int(PAIR_WORK / (len(rows) * distance_cost(self.metric, rows.shape[1])))
        count = min(len(rows), MOST_PAIRS // len(rows), max(affordable, FEWEST_SCORED))
        scored = np.random.default_rng(self.seed).choice(len(rows), count, replace=False)
        metric, points = self.metric, self.metric.embed(rows)
        if len(metric.directionless(points)):  # the vector kernels do not take such rows
            distances = metric.pairwise(rows[scored], rows)
        else:
            rdists = TiledRows(metric, points).rdists(points[scored], None)
            distances = metric.distances(np.ascontiguousarray(rdists))
        distances[np.arange(count), scored] = 0
        return scored, distances

    def _rough_overlaps(self, trial: FittedK) -> Floats:
        count = QUICK_RESAMPLES // 2 if self.sample.X.size > DEAR_CELLS else QUICK_RESAMPLES
        return overlaps(self.sample, trial.labels, trial.k, self.seed, count)

    def _grown(self, trial: FittedK) -> Floats:
        """Add a centre at the farthest row of the most scattered cluster."""
        X, labels = self.sample.X, trial.labels
        gaps = self._embedded - profiles(self._embedded, labels, trial.k).means[labels]
        squares = (gaps * gaps).sum(axis=1)
        widest = labels == np.bincount(labels, squares).argmax()
        return np.vstack([profiles(X, labels, trial.k).means, X[(squares * widest).argmax()]])

    def _scored(self, fit: KMeans, *, of_whole: bool = False) -> FittedK:
        k, labels = fit.n_clusters, fit.labels_[self.sample.chosen] if of_whole else fit.labels_
        metric, centres = self.metric, fit.cluster_centers_
        if self.sample.is_narrowed and not of_whole:
            centres = np.nan_to_num(profiles(metric.embed(self._rows), labels, k).means)
        rdists = quick_own_rdists(
            metric, metric.embed(self._rows), metric.embed(centres), labels, None
        )
        return FittedK(
            labels,
            np.bincount(fit.labels_, minlength=k),
            objective(metric, rdists, self.model.algorithm == "medoids"),
            scatter_left(self._embedded, labels, k),
            self._silhouette(without_gaps(labels)) if np.ptp(labels) else math.nan,
            whole_labels=fit.labels_ if of_whole else None,
        )

    def _silhouette(self, labels: Labels) -> float:
        (scored, distances), sizes = self._distances, np.bincount(labels)
        sums = distances @ (labels[:, None] == np.arange(len(sizes))).astype(float)
        own, others = (np.arange(len(scored)), labels[scored]), sizes[labels[scored]] - 1
        within, between = sums[own] / others.clip(1), sums / sizes
        between[own] = np.inf
        nearest = between.min(axis=1)
        larger = np.maximum(within, nearest)
        counts = (others > 0) & (larger > 0)  # any other row scores 0
        return float(((nearest - within)[counts] / larger[counts]).sum() / len(scored))
