"""The ways to assign. From the same centres, all of them give the same labels."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, aligned_zeros
from nearfield.cluster.centres import Moments, find_centres, transfer
from nearfield.cluster.nearest import (
    Float32Screen,
    distance_cost,
    scan_all,
    scan_cost,
    scan_margins,
)
from nearfield.cluster.problem import Problem, Run
from nearfield.kernels import codes
from nearfield.messages import InputError
from nearfield.metrics import Claim, rdist_per_square
from nearfield.parallel import CHUNK_WORK, map_chunks, thread_count

# Rows rounded to whole numbers once, for a screen that is coarser and faster than float32.
#
# On one thread, 50 rounds of the benchmarks' data take 66 ms with it and 102 ms without at 200,000
# × 16 and k = 50, and 109 ms against 192 ms at 100,000 × 100 and k = 64.


LEAST_WORK = 50_000_000  # rows times columns times k: with less, it is not worth compiling
WIDE = 128  # columns, from which a row is read by whole vectors
SAMPLE, HEADROOM = 256, 1.5  # the lattice reaches this much farther than a sample of the rows

# Takes `first` and `rows`, and returns the labels and margins of the rows `first + rows`.
Find: TypeAlias = Callable[[int, Rows], tuple[Labels, Floats]]


@dataclass(frozen=True, eq=False)
class Lattice:
    origin: Floats
    scale: float
    points: NDArray[np.int16]

    @classmethod
    def of(cls, X: Floats, n_jobs: int | None) -> Self:
        sample = X[:: 1 + len(X) // SAMPLE]
        origin = sample.mean(axis=0)
        radius = HEADROOM * float(np.linalg.norm(sample - origin, axis=1).max())
        scale = codes.REACH / max(radius, 1e-130)  # so that the square of a step cannot underflow
        return cls(origin, scale, _snap(X, origin, scale, n_jobs))

    def weights(self, centres: Floats) -> NDArray[np.int32] | None:
        """Return the centres as `find` takes them, or None if one is out of reach."""
        k, pairs = len(centres), (centres.shape[1] + 1) // 2
        points = _snap(centres, self.origin, self.scale, 1)
        squares = np.square(points, dtype=np.int32).sum(axis=1)
        if squares.max() >= codes.REACH**2:
            return None
        weights = np.zeros((k + -k % 4, pairs + 1), np.int32)
        weights[:k, :pairs] = (-points).view(np.int32)[:, :pairs]
        weights[:k, pairs] = squares // 2
        weights[k:, pairs] = np.iinfo(np.int32).max
        return weights

    def find(self, weights: NDArray[np.int32], first: int, rows: Rows) -> tuple[Labels, Floats]:
        """Do as a `Find` does, but a label is proven only where its margin is positive."""
        labels, margins = np.empty(len(rows), np.int32), np.empty(len(rows))
        points, width = self.points[first:].view(np.int64), kernels.kmeans.screen.WIDTH
        tile = aligned_zeros((self.points.shape[1] // 2, width), np.int32)
        space = np.empty(width, np.int64), tile, np.empty((2, width), np.float32)
        kernels.kmeans.lattice.screen(points, rows, self.scale, weights, labels, margins, *space)
        return labels, margins


class Int16Screen:
    """Puts the lattice before the float32 screen, for as long as that saves work."""

    def __init__(self, problem: Problem) -> None:
        if "lattice" not in problem.shared:
            problem.shared["lattice"] = Lattice.of(problem.X, problem.n_jobs)
        self._lattice: Lattice = problem.shared["lattice"]
        self._X = problem.X
        self._savings: list[int] = []  # lists, as threads add to them
        self._spared: list[int] = []

    @staticmethod
    def suits(problem: Problem) -> bool:
        large = problem.X.size * problem.k > LEAST_WORK
        return large and problem.metric.claims(Claim.SQUARES) and kernels.vectors.HAS_PAIRS

    def before(self, centres: Floats, finer: Find) -> Find | None:
        """Return a `Find` that leaves `finer` only the rows in doubt, unless it would not pay."""
        self._savings = [saved := sum(self._savings)]
        if saved < 0 or (weights := self._lattice.weights(centres)) is None:
            return None
        screen = self._screen(centres, weights)

        def find(first: int, rows: Rows) -> tuple[Labels, Floats]:
            labels, margins = screen(first, rows)
            if len(unsure := np.flatnonzero(~(margins > 0))):
                labels[unsure], margins[unsure] = finer(first, rows[unsure])
            self._savings.append(len(rows) - 3 * len(unsure))  # it pays up to a third in doubt
            return labels, margins

        return find

    def spared(self) -> int:
        """Return how many of its rows' distances it has left out since it was last asked."""
        count, self._spared = sum(self._spared), []
        return count

    def _screen(self, centres: Floats, weights: NDArray[np.int32]) -> Find:
        return partial(self._lattice.find, weights)


def _snap(X: Floats, origin: Floats, scale: float, n_jobs: int | None) -> NDArray[np.int16]:
    columns = X.shape[1]
    step = 32 if columns >= WIDE else 8  # as many as are read at a time
    points = aligned_zeros((len(X), columns + -columns % step), np.int16)
    map_chunks(
        lambda a, b: kernels.kmeans.lattice.snap(X[a:b], origin, scale, points[a:b]),
        len(X),
        2 * columns,
        n_jobs,
    )
    return points


# The route for wide rows, where a distance costs far more than a bound on it.


LEAST_K = 32
CENTRE_COPIES = 12  # about so many arrays of the centres' size are held at once
CROWDED = 8  # with over 1 in this many centres in doubt, it is quicker to measure them all


class Yinyang(Int16Screen):
    """The int16 screen, with bounds that spare it most of the centres after the first rounds."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        (n, columns), width = problem.X.shape, kernels.kmeans.screen.WIDTH
        # Rows in float32 are widened, and snapped to the lattice: 2.5 times their size. To stay
        # within 3 times, bounds of two bytes and the centres share two bytes for each value.
        room = int(columns * max(1 - 4 * CENTRE_COPIES * problem.k / n, 0.5))
        self._members = -(-problem.k // (room - room % width))
        self._groups = -(-problem.k // (self._members * width)) * width
        stamps, held = np.zeros((2, n), np.int32)
        self._bounds = stamps, held, np.full(n, np.inf), aligned_zeros((n, self._groups), np.uint16)
        self._drifts = np.zeros((0, problem.k), np.float32)  # since each round, in whole steps
        self._centres: Floats | None = None

    @staticmethod
    def suits(problem: Problem) -> bool:
        is_wide = problem.X.shape[1] >= WIDE and problem.k >= LEAST_K
        return is_wide and Int16Screen.suits(problem)

    def _screen(self, centres: Floats, weights: NDArray[np.int32]) -> Find:
        yinyang, k = kernels.kmeans.yinyang, len(centres)
        points, drifts = self._lattice.points.view(np.int32), self._follow(centres)
        snapped = aligned_zeros((k, self._lattice.points.shape[1]), np.int16)
        snapped[:, : 2 * weights.shape[1] - 2] -= weights[:k, :-1].view(np.int16)
        squares = np.square(snapped, dtype=np.int32).sum(axis=1).astype(np.float64)
        forms = centres, snapped.view(np.int32), squares, _blocks(weights)
        settings = drifts, self._bounds, self._lattice.scale, self._groups // CROWDED
        pairs = yinyang.BATCH * self._groups + 8

        def find(first: int, rows: Rows) -> tuple[Labels, Floats]:
            found = np.empty(len(rows), np.int32), np.empty(len(rows))
            space = (
                np.empty(yinyang.STRETCH, np.int64),
                np.empty(yinyang.STRETCH, np.int64),
                np.empty(yinyang.STRETCH),
                np.empty(pairs, np.int64),
                np.empty(pairs),
                np.empty((2, yinyang.BATCH)),
            )
            used = yinyang.screen(self._X, points, rows + first, forms, *settings, *found, space)
            self._spared.append(k * len(rows) - used)
            return found

        return find

    def _follow(self, centres: Floats) -> tuple[NDArray[np.float32], NDArray[np.uint16]]:
        """Start a round. Return how far each centre, and each group, has come since every round."""
        k, moved = len(centres), np.zeros(len(centres))
        if self._centres is not None:
            kernels.kmeans.assign.drifts(codes.EUCLIDEAN, 2.0, self._centres, centres, moved)
            moved[(self._centres == centres).all(axis=1)] = 0
        steps = np.ceil(moved * self._lattice.scale).astype(np.float32)
        self._drifts = np.vstack([self._drifts + steps, np.zeros(k, np.float32)])
        self._centres = centres
        padded = np.pad(self._drifts, [(0, 0), (0, self._members * self._groups - k)])
        most = padded.reshape(-1, self._members, self._groups).max(axis=1)
        return self._drifts, np.minimum(most, kernels.kmeans.yinyang.FARTHEST).astype(np.uint16)


def _blocks(weights: NDArray[np.int32]) -> NDArray[np.int32]:
    """Lay centres side by side, a vector's width at a time, padded with ones that cannot win."""
    width, length = kernels.kmeans.screen.WIDTH, weights.shape[1]
    padded = np.pad(weights, [(0, -len(weights) % width), (0, 0)])
    padded[len(weights) :, -1] = np.iinfo(np.int32).max
    blocks = aligned_zeros((len(padded) // width, length, width), np.int32)
    blocks[:] = padded.reshape(-1, width, length).transpose(0, 2, 1)
    return blocks


# The ways to assign. From the same centres, all of them give the same labels.


ELKAN_BOUNDS = 125_000_000  # rows times k: a gigabyte
# Running sums are taken afresh once they may have lost more than this factor of their precision.
CANCELLATION = 1e4


class Route:
    """Lloyd's own way: every distance, in every round."""

    saved: float | None = None  # the share of the last round's distances, where that is shown
    skipped: Rows | None = None

    def __init__(self, run: Run) -> None:
        self.run, self.problem = run, run.problem
        self._labels = np.full(len(run.problem.X), -1, np.int32)
        self._known: tuple[Floats, Floats] | None = (
            None  # some centres, and the reduced distances from them
        )
        self._last_move: tuple[Labels, Floats] | None = None

    def assign(self, centres: Floats) -> int:
        """Give each row to its nearest centre, and return how many changed cluster."""
        problem = self.problem
        found = scan_all(problem.metric, problem.X, problem.metric.embed(centres), problem.n_jobs)
        self.run.distances += len(problem.X) * len(centres)
        changed = np.count_nonzero(found.labels != self._labels)
        self._labels, self._known = found.labels, (centres, found.near)
        return int(changed)

    def labels(self) -> Labels:
        """Return the labels, in an array that the next `assign` may write to."""
        return self._labels

    def sizes(self) -> Floats:
        """Return each cluster's weight, or without weights its number of rows."""
        sizes = np.bincount(self._labels, self.problem.weights, self.problem.k)
        return np.asarray(sizes, np.float64)

    def objective(self, centres: Floats) -> float:
        """Return the objective of the present labels with these centres."""
        if self._known and self._known[0] is centres:
            return self.problem.objective(self._known[1])
        return self.problem.objective(self.problem.own_rdists(centres, self._labels))

    def move(self, centres: Floats) -> Floats:
        """Return the best centres for the present labels, which must leave no cluster empty."""
        stale = np.ones(len(centres), np.bool_)
        if self._last_move and not self.problem.uses_means:
            labels, centres = self._last_move
            changed = np.flatnonzero(labels != self._labels)
            stale[:] = False
            stale[labels[changed]] = stale[self._labels[changed]] = True
        centres = find_centres(self.problem, self._labels, centres, stale)
        self._last_move = self._labels.copy(), centres
        return centres

    def _drifts(self, before: Floats | None, after: Floats) -> Floats:
        metric, out = self.problem.metric, np.zeros(len(after))
        if before is not None:
            kernels.kmeans.assign.drifts(metric.code, metric.p, before, after, out)
        return out


class Elkan(Route):
    """Elkan (2003): an upper bound for each row, and a lower bound for each row and centre."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        n, k = len(run.problem.X), run.problem.k
        self._labels[:] = 0
        self._upper, self._lower = np.full(n, np.inf), np.zeros((n, k))
        self._centres: Floats | None = None

    @staticmethod
    def check_size(rows: int, k: int) -> None:
        if rows * k > ELKAN_BOUNDS:
            raise InputError(
                "Elkan keeps a bound for each row and cluster: {count:,} here, over the limit of "
                '{limit:,}. Use Lloyd (algorithm="auto"), which finds the same clusters.',
                count=rows * k,
                limit=ELKAN_BOUNDS,
            )

    def assign(self, centres: Floats) -> int:
        X, metric, n_jobs = self.problem.X, self.problem.metric, self.problem.n_jobs
        k, centres = len(centres), metric.embed(centres)
        drift, halves = self._drifts(self._centres, centres), np.empty((k, k))
        before, skipped = self._labels.copy(), np.empty(len(X), np.bool_)
        cost = k * distance_cost(metric, X.shape[1])

        def measure(a: int, b: int) -> None:
            kernels.kmeans.assign.half_gaps(metric.code, metric.p, centres, a, halves[a:b])

        def assign(a: int, b: int) -> int:
            state = self._labels[a:b], self._upper[a:b], self._lower[a:b], skipped[a:b]
            return kernels.kmeans.assign.elkan(
                metric.code, metric.p, X[a:b], centres, drift, halves, *state
            )

        map_chunks(measure, k, cost, n_jobs)
        computed = sum(map_chunks(assign, len(X), cost / 4, n_jobs))
        self.run.distances += computed + k * k + (0 if self._centres is None else k)
        self.saved = 1 - computed / (len(X) * k)
        self.skipped = self.problem.overlay(np.flatnonzero(skipped))
        changed = len(X) if self._centres is None else np.count_nonzero(before != self._labels)
        self._centres = centres
        return int(changed)


class Hamerly(Route):
    """Hamerly's (2010) two bounds, held as one: how much nearer a row's centre is than any other.

    A margin shrinks by no more than the drift of the row's centre plus the largest drift among the
    others. Only rows whose margin is used up are looked at again.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._labels[:] = run.problem.k  # a spare cluster, with no margins, until the first round
        self._margins = np.zeros(len(run.problem.X))
        screens = (kind(run.problem) for kind in (Yinyang, Int16Screen) if kind.suits(run.problem))
        self._coarse = next(screens, None)
        self._centres: Floats | None = None

    def assign(self, centres: Floats) -> int:
        return sum(len(rows) for rows, _ in self._reassign(centres))

    def _reassign(self, centres: Floats) -> list[tuple[Rows, Labels]]:
        """Assign, and return the rows that changed with their former labels, chunk by chunk."""
        X, metric = self.problem.X, self.problem.metric
        centres = metric.embed(centres)
        (find, row_cost), losses = self._finder(centres), self._losses(centres)

        def part(a: int, b: int) -> tuple[int, Rows, Labels]:
            rows, labels, margins = np.empty(b - a, np.int64), self._labels[a:b], self._margins[a:b]
            rows = rows[: kernels.kmeans.assign.shrink_margins(labels, losses, margins, rows)]
            found, fresh = find(a, rows)
            changed = kernels.kmeans.assign.record(rows, found, fresh, labels, margins)
            return len(rows), rows[:changed] + a, found[:changed].copy()

        # Chunks change no result here. Most rows are skipped, so a thread takes a few long ones.
        shared_out = 2 * thread_count(self.problem.n_jobs) * CHUNK_WORK / len(X)
        parts = map_chunks(part, len(X), max(row_cost, 8, shared_out), self.problem.n_jobs)
        self.run.distances += len(centres) * sum(looked_at for looked_at, _, _ in parts)
        self.run.distances -= self._coarse.spared() if self._coarse else 0
        self._centres = centres
        return [(rows, former) for _, rows, former in parts]

    def _finder(self, centres: Floats) -> tuple[Find, float]:
        """Return the fastest way to labels and margins, and what it costs for a row."""
        X, metric = self.problem.X, self.problem.metric
        cost = scan_cost(metric, centres)
        if not Float32Screen.suits(metric, centres):
            return lambda first, rows: scan_margins(metric, X[first:], rows, centres), cost / 8
        screen = functools.cache(lambda: Float32Screen.of(metric, centres))  # often not needed

        def narrowly(first: int, rows: Rows) -> tuple[Labels, Floats]:
            return screen().find(X[first:], rows)

        if self._coarse and (find := self._coarse.before(centres, narrowly)):
            return find, cost / 64
        return narrowly, cost / 32

    def _losses(self, centres: Floats) -> Floats:
        drift = self._drifts(self._centres, centres)
        fastest = drift.argmax()
        losses: Floats = drift + drift[fastest]
        losses[fastest] = drift[fastest] + np.delete(drift, fastest).max(initial=0)
        return np.append(losses, 0.0)


class RunningMeans(Route):
    """A route that keeps each cluster's sums up to date, so that a move reads no rows."""

    _moments: Moments | None = None
    _largest: Floats  # the most that each cluster's squares and size have been since it was fresh

    def _add(self, anchors: Floats, change: Floats) -> None:
        if self._moments is None:
            self._moments, self._largest = Moments(anchors, change), change[:, -2:]
        else:
            self._moments = Moments(anchors, self._moments.sums + change)
        self._largest = np.maximum(self._largest, self._moments.sums[:, -2:])
        lost = self._largest[:, 0] > CANCELLATION * self._moments.scatter
        if self.problem.weights is not None:  # unlike a count, a sum of weights is rounded
            lost |= self._largest[:, 1] > CANCELLATION * self._moments.sizes
        if lost.any():
            self._refresh()

    def _refresh(self) -> None:
        self._moments = Moments.of(self.problem, self.labels())
        self._largest = self._moments.sums[:, -2:]

    @property
    def moments(self) -> Moments:
        assert self._moments is not None, "nothing has been assigned yet"
        return self._moments

    def sizes(self) -> Floats:
        return self.moments.sizes

    def objective(self, centres: Floats) -> float:
        metric = self.problem.metric
        squares = self.moments.squares_from(metric.embed(centres))
        return squares * rdist_per_square(metric) + self.problem.left_out

    def move(self, centres: Floats) -> Floats:
        return self.moments.centres(self.problem, centres)


class HamerlyWithMeans(RunningMeans, Hamerly):
    """Hamerly's bounds, with sums that change only by the rows that changed cluster."""

    def assign(self, centres: Floats) -> int:
        changes = self._reassign(centres)
        count = sum(len(rows) for rows, _ in changes)
        if self._moments is None or 2 * count > len(self._labels):
            changes.clear()
            self._refresh()
        elif count:
            rows, former = (np.concatenate(part) for part in zip(*changes, strict=True))
            anchors = self._moments.anchors
            self._add(anchors, transfer(self.problem, rows, former, self._labels[rows], anchors))
        return count
