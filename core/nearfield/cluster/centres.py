"""The centre that goes with each metric: the ways to move."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.cluster.problem import Problem
from nearfield.parallel import CHUNK_WORK, checkpoint, map_chunks, map_evenly, map_items

_NO_LABELS = np.empty(0, np.int32)


def find_centres(problem: Problem, labels: Labels, centres: Floats, stale: Mask) -> Floats:
    """Return `centres` with the `stale` ones, which must own rows, at their best places."""
    metric, rule = problem.metric, problem.metric.kind.centre_rule
    if rule == "mean":
        return Moments.of(problem, labels).centres(problem, centres)
    points = metric.embed(centres).copy()
    if callable(rule):
        weights = problem.weighted(np.ones(len(labels)))
        for j in np.flatnonzero(stale):
            points[j] = rule(problem.X[labels == j], weights[labels == j])
    elif rule == "midrange":
        points[stale] = _midranges(problem, labels, stale)
    else:
        move = _medians if rule == "median" else partial(_least_powers, metric.p)
        _move_by_cluster(problem, labels, points, stale, move)
    return np.where(stale[:, None], metric.restore(points), centres)


def _cost(problem: Problem, per_cell: int) -> float:
    """Price a row so that chunks are long enough for their k results to take little memory."""
    return min(per_cell * (problem.X.shape[1] + 2), CHUNK_WORK / (16 * problem.k))


@dataclass(frozen=True, eq=False)
class Moments:
    """Each cluster's sums, taken from an anchor near it so that a large offset costs no digits."""

    anchors: Floats  # [k, columns]
    sums: Floats  # [k, columns + 2]: the offsets, their squared lengths and 1, each times a weight

    @classmethod
    def of(cls, problem: Problem, labels: Labels) -> Self:
        """Sum afresh, from a member of each cluster: the result depends on the labels alone."""
        rows, members = np.arange(len(labels)), np.zeros(problem.k, np.int64)
        eligible: Mask | slice = slice(None)
        if problem.weights is not None:  # the heaviest, or its offset would drown the others'
            most = np.zeros(problem.k)
            np.maximum.at(most, labels, problem.weights)
            eligible = problem.weights == most[labels]
        np.maximum.at(members, labels[eligible], rows[eligible])
        anchors = problem.X[members]
        return cls(anchors, tally(problem, rows, labels, anchors))

    @property
    def sizes(self) -> Floats:
        return self.sums[:, -1]

    @property
    def shifts(self) -> Floats:
        """The way from each anchor to the mean."""
        sizes = self.sums[:, -1:]
        return self.sums[:, :-2] / np.where(sizes > 0, sizes, 1)

    def centres(self, problem: Problem, before: Floats) -> Floats:
        """Return the means. A cluster with no rows, or no mean direction, keeps its centre."""
        metric = problem.metric
        means, known = metric.project(self.anchors + self.shifts), self.sizes > 0
        known[metric.directionless(means)] = False
        return np.where(known[:, None], metric.restore(means), before)

    def squares_from(self, centres: Floats) -> float:
        """Return the sum of squared distances from the rows to their clusters' `centres`."""
        shifts = self.shifts
        scatter = self.sums[:, -2] - (shifts * self.sums[:, :-2]).sum(axis=1)
        gaps = np.square(self.anchors - centres + shifts).sum(axis=1)
        return float((scatter + self.sizes * gaps).sum())


def tally(
    problem: Problem, rows: Rows, labels: Labels, anchors: Floats, former: Labels = _NO_LABELS
) -> Floats:
    """Return the `Moments.sums` of some labelled rows, less those under their `former` labels."""

    def part(a: int, b: int) -> Floats:
        out, own = np.zeros((len(anchors), anchors.shape[1] + 2)), slice(a, b)
        kernels.kmeans.centres.tally(
            problem.X, problem.weights, rows[own], labels[own], former[own], anchors, out
        )
        return out

    if len(former):  # rows that changed cluster are few, but lie far apart in memory
        sums, *others = map_evenly(part, len(rows), _cost(problem, 12), problem.n_jobs)
    else:
        sums, *others = map_chunks(part, len(rows), _cost(problem, 4), problem.n_jobs)
    return sum(others, sums)


def _midranges(problem: Problem, labels: Labels, wanted: Mask) -> Floats:
    def part(a: int, b: int) -> Floats:
        out = np.full((2, problem.k, problem.X.shape[1]), np.inf)
        kernels.kmeans.centres.extents(problem.X[a:b], labels[a:b], out)
        return out

    least = np.min(map_chunks(part, len(labels), _cost(problem, 2), problem.n_jobs), axis=0)
    low, high = least[0, wanted], -least[1, wanted]
    middles: Floats = low + (high - low) / 2
    return middles


def _move_by_cluster(
    problem: Problem,
    labels: Labels,
    centres: Floats,
    stale: Mask,
    move: Callable[[Floats, Floats | None, Floats], None],
) -> None:
    """Call `move` with each stale cluster's values, its rows' weights, and the centre to change.

    The values come as `[column, row]`, a few columns at a time, and `move` may reorder them.
    """
    X, k, n_jobs = problem.X, problem.k, problem.n_jobs

    def count(a: int, b: int) -> tuple[slice, Rows]:
        return slice(a, b), np.bincount(labels[a:b], minlength=k) * stale

    # A counting sort by cluster. `places[chunk, j]` is where that chunk's rows of cluster j go.
    chunks, counts = zip(*map_chunks(count, len(X), _cost(problem, 4), n_jobs), strict=True)
    ends = np.cumsum(np.sum(counts, axis=0))
    places = ends - np.cumsum(counts[::-1], axis=0)[::-1]

    def grouped(values: Floats) -> Floats:
        out, group = np.empty((ends[-1], values.shape[1])), kernels.kmeans.centres.group
        tasks = [(values[c], labels[c], stale, places[i].copy(), out) for i, c in enumerate(chunks)]
        map_items(lambda task: group(*task), tasks, n_jobs)
        return out

    rows = grouped(X)
    weights = None if problem.weights is None else grouped(problem.weights.reshape(-1, 1))

    def place(j: int) -> None:
        members = slice(places[0, j], ends[j])
        block, own = rows[members], None if weights is None else weights[members, 0]
        width = max(1, CHUNK_WORK // 8 // len(block))
        for at in range(0, X.shape[1], width):
            checkpoint()
            move(block[:, at : at + width].T.copy(), own, centres[j, at : at + width])

    map_items(place, np.flatnonzero(stale).tolist(), n_jobs if len(chunks) > 1 else 1)


def _sorted(columns: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return each column in rising order, and the weights in each of those orders."""
    rising = columns.argsort()
    return np.take_along_axis(columns, rising, axis=1), weights[rising]


def _medians(columns: Floats, weights: Floats | None, centre: Floats) -> None:
    """Where half of the weight lies to either side of a gap, take the middle of that gap."""
    if weights is None:
        half, odd = divmod(columns.shape[1], 2)
        columns.partition(half)  # one pivot takes numpy's vector route; np.median's two do not
        middle = columns[:, half]
        centre[:] = middle if odd else (columns[:, :half].max(axis=1) + middle) / 2
        return
    (columns, weights), each = _sorted(columns, weights), np.arange(len(columns))
    below, above = weights.cumsum(axis=1)[:, :-1], weights[:, ::-1].cumsum(axis=1)[:, -2::-1]
    first, last = (below < above).sum(axis=1), (below <= above).sum(axis=1)
    centre[:] = (columns[each, first] + columns[each, last]) / 2


def _least_powers(p: float, columns: Floats, weights: Floats | None, centre: Floats) -> None:
    search, even = kernels.kmeans.minkowski, np.ones((1, columns.shape[1]))
    if p > 1:
        search.convex(p, columns, even[0] if weights is None else weights, centre)
    elif weights is None:
        columns.sort()
        search.concave(p, columns, even, centre)
    else:
        search.concave(p, *_sorted(columns, weights), centre)
