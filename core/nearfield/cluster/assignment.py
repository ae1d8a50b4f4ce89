"""The ways to assign. From the same centres, all of them give the same labels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, aligned_empty, aligned_zeros
from nearfield.cluster.centres import Moments, find_centres, tally
from nearfield.cluster.nearest import Float32Screen, distance_cost, scan_cost, scan_margins
from nearfield.cluster.problem import Problem, Run
from nearfield.kernels import codes
from nearfield.messages import InputError
from nearfield.metrics import AS_GIVEN, Claim
from nearfield.parallel import CHUNK_WORK, map_chunks, map_evenly, thread_count

ELKAN_BOUNDS = 125_000_000  # rows times k: a gigabyte
# Running sums are taken afresh once they may have lost more than this factor of their precision.
CANCELLATION = 1e4
SAMPLE, HEADROOM = 256, 1.5  # the lattice reaches this much farther than a sample of the rows
# Deciding a screen's doubts one by one beats the next screen up to this many operations, or up to
# one distance for each row that was screened.
FEW_DOUBTS = 30_000

# Yinyang serves from this many columns, clusters, and rows times both.
WIDE, LEAST_K, LEAST_WORK = 128, 32, 50_000_000
CENTRE_COPIES = 12  # about so many arrays of the centres' size are held at once
CROWDED = 8  # with over 1 in this many centres in doubt, it is quicker to measure them all

Find: TypeAlias = Callable[[Rows], tuple[Labels, Floats]]  # from rows to labels and margins


@dataclass(frozen=True, eq=False)
class Lattice:
    """The rows, shifted, scaled and rounded to whole numbers. It is built once for all runs."""

    origin: Floats
    scale: float
    points: NDArray[np.int16]
    squares: NDArray[np.int32]  # their squared lengths

    @classmethod
    def of(cls, problem: Problem) -> Self:
        X, n_jobs = problem.X, problem.n_jobs
        sample = X[:: 1 + len(X) // SAMPLE]
        origin = sample.mean(axis=0)
        radius = HEADROOM * float(np.linalg.norm(sample - origin, axis=1).max())
        scale = codes.REACH / max(radius, 1e-130)  # so that the square of a step cannot underflow
        step = 32 if Yinyang.suits(problem) else 8  # as many columns as are read at a time
        points = aligned_empty((len(X), X.shape[1] + -X.shape[1] % step), np.int16)
        squares = np.empty(len(X), np.int32)

        def snap(a: int, b: int) -> None:
            kernels.kmeans.lattice.snap(X[a:b], origin, scale, points[a:b], squares[a:b])

        map_chunks(snap, len(X), 2 * X.shape[1], n_jobs)
        return cls(origin, scale, points, squares)

    def place(
        self, centres: Floats, finest: float
    ) -> tuple[NDArray[np.int32], tuple[float, float, float]] | None:
        """Return what `kernels.kmeans.lattice.place` fills and returns, if all are in reach."""
        k, columns = centres.shape
        weights = np.zeros((k + -k % 4, (columns + 1) // 2 + 1), np.int32)
        placed = kernels.kmeans.lattice.place(centres, self.origin, self.scale, finest, weights)
        return (weights, placed) if placed[0] else None

    def screen(self, centres: Floats) -> Find | None:
        """Return a `Find` that proves a label where its margin is positive, if in reach."""
        if (placed := self.place(centres, 1024.0)) is None:
            return None
        points, screen = self.points.view(np.int64), kernels.kmeans.lattice.screen
        return lambda rows: screen(points, self.squares, rows, self.scale, *placed)


class Int16Screen:
    """Puts the lattice before the float32 screen, for as long as that saves work.

    It makes 50 rounds 1.7 times as fast at 200,000 × 16 and k = 50, and 2.1 times at
    100,000 × 100 and k = 64.
    """

    def __init__(self, problem: Problem) -> None:
        self._lattice = problem.shared(Lattice.of)
        self._X, self._code = problem.X, problem.metric.code
        self._savings: list[int] = []  # lists, as threads add to them
        self._spared: list[int] = []

    @staticmethod
    def suits(problem: Problem) -> bool:
        return problem.metric.claims(Claim.SQUARES) and kernels.vectors.HAS_PAIRS

    def before(self, centres: Floats, finer: Find) -> Find | None:
        """Return a `Find` that leaves `finer` only the rows in doubt, unless it would not pay."""
        self._savings = [saved := sum(self._savings)]
        if saved < 0 or (screen := self._screen(centres)) is None:
            return None
        settle = kernels.kmeans.assign.settle_doubts

        def find(rows: Rows) -> tuple[Labels, Floats]:
            labels, margins = screen(rows)
            few = max(FEW_DOUBTS // centres.size, len(rows) // len(centres))
            doubts = settle(self._code, self._X, rows, centres, labels, margins, few)
            if doubts > few:
                unsure = np.flatnonzero(~(margins > 0))
                labels[unsure], margins[unsure] = finer(rows[unsure])
            self._savings.append(len(rows) - 3 * doubts)  # it pays up to a third in doubt
            return labels, margins

        return find

    def spared(self) -> int:
        """Return how many of its rows' distances it has left out since it was last asked."""
        count, self._spared = sum(self._spared), []
        return count

    def _screen(self, centres: Floats) -> Find | None:
        return self._lattice.screen(centres)


class Yinyang(Int16Screen):
    """The int16 screen, with bounds that spare it most of the centres after the first rounds.

    It makes 20 rounds on embeddings 1.9 times as fast at 100,000 × 384 and k = 256.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        (n, columns), width = problem.X.shape, kernels.screen.WIDTH
        # Rows in float32 are widened, and snapped to the lattice: 2.5 times their size. To stay
        # within 3 times, bounds of two bytes and the centres share two bytes for each value.
        room = int(columns * max(1 - 4 * CENTRE_COPIES * problem.k / n, 0.5))
        self._members = -(-problem.k // (room - room % width))
        self._groups = -(-problem.k // (self._members * width)) * width
        stamps, held = np.zeros((2, n), np.int32)
        self._bounds = stamps, held, np.full(n, np.inf), aligned_zeros((n, self._groups), np.int16)
        self._drifts = np.zeros((0, problem.k), np.float32)  # since each round, in whole steps
        self._centres: Floats | None = None

    @staticmethod
    def suits(problem: Problem) -> bool:
        is_wide = problem.X.shape[1] >= WIDE and problem.k >= LEAST_K
        return is_wide and problem.X.size * problem.k > LEAST_WORK and Int16Screen.suits(problem)

    def _screen(self, centres: Floats) -> Find | None:
        if (placed := self._lattice.place(centres, 1.0)) is None:
            return None
        yinyang, k, weights = kernels.kmeans.yinyang, len(centres), placed[0]
        points, drifts = self._lattice.points.view(np.int32), self._follow(centres)
        snapped = aligned_zeros((k, self._lattice.points.shape[1]), np.int16)
        snapped[:, : 2 * weights.shape[1] - 2] -= weights[:k, :-1].view(np.int16)
        squares = np.square(snapped, dtype=np.int32).sum(axis=1).astype(np.float64)
        forms = centres, snapped.view(np.int32), squares, _blocks(weights)
        settings = drifts, self._bounds, self._lattice.scale, self._groups // CROWDED
        pairs = yinyang.BATCH * self._groups + 8

        def find(rows: Rows) -> tuple[Labels, Floats]:
            found = np.empty(len(rows), np.int32), np.empty(len(rows))
            chosen, places = np.empty((2, yinyang.STRETCH), np.int64)
            batch = np.empty(pairs, np.int64), np.empty(pairs), np.empty((2, yinyang.BATCH))
            space = chosen, places, np.empty(yinyang.STRETCH), *batch
            used = yinyang.screen(self._X, points, rows, forms, *settings, *found, space)
            self._spared.append(k * len(rows) - used)
            return found

        return find

    def _follow(self, centres: Floats) -> tuple[NDArray[np.float32], NDArray[np.int16]]:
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
        return self._drifts, np.minimum(most, kernels.kmeans.yinyang.FARTHEST).astype(np.int16)


def _blocks(weights: NDArray[np.int32]) -> NDArray[np.int32]:
    """Lay centres side by side, a vector's width at a time, padded with ones that cannot win."""
    width, length = kernels.screen.WIDTH, weights.shape[1]
    padded = np.pad(weights, [(0, -len(weights) % width), (0, 0)])
    padded[len(weights) :, -1] = np.iinfo(np.int32).max
    blocks = aligned_zeros((len(padded) // width, length, width), np.int32)
    blocks[:] = padded.reshape(-1, width, length).transpose(0, 2, 1)
    return blocks


class Route:
    """Lloyd's own way: every distance, in every round."""

    saved: float | None = None  # the share of the last round's distances, where that is shown
    skipped: Rows | None = None

    def __init__(self, run: Run) -> None:
        self.run, self.problem = run, run.problem
        self._labels = np.full(len(run.problem.X), -1, np.int32)
        self._known: tuple[Floats, Floats] | None = None  # centres, and the rdists from them
        self._centres: Floats | None = None  # embedded, as a route's bounds last saw them
        self._last_move: tuple[Labels, Floats] | None = None

    def assign(self, centres: Floats) -> int:
        """Give each row to its nearest centre, and return how many changed cluster."""
        found = self.problem.nearest(centres)
        self.run.distances += len(self._labels) * len(centres)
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


class Elkan(Route):
    """Elkan (2003): an upper bound for each row, and a lower bound for each row and centre."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        n, k = len(run.problem.X), run.problem.k
        self._labels[:] = 0
        self._upper, self._lower = np.full(n, np.inf), np.zeros((n, k))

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
        drift, halves = np.zeros(k), np.empty((k, k))
        if self._centres is not None:
            kernels.kmeans.assign.drifts(metric.code, metric.p, self._centres, centres, drift)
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
    others. Only rows whose margin is used up are looked at again. That makes 50 rounds twice as
    fast at 500,000 × 5 and k = 30, and 1.8 times at 200,000 × 16 and k = 50.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        problem = run.problem
        self._labels[:] = problem.k  # a spare cluster, with no margins, until the first round
        self._margins = np.zeros(len(problem.X))
        screens = (kind(problem) for kind in (Yinyang, Int16Screen) if kind.suits(problem))
        self._is_screened = Float32Screen.suits(problem.metric, problem.X[:1])
        self._coarse = next(screens, None) if self._is_screened else None
        self._shared_work = thread_count(problem.n_jobs) * CHUNK_WORK
        self._scan_cost = scan_cost(problem.metric, problem.k, problem.X.shape[1])

    def assign(self, centres: Floats) -> int:
        return len(self._reassign(centres)[0])

    def _reassign(self, centres: Floats) -> tuple[Rows, Labels]:
        """Assign, and return the rows that changed cluster with their former labels."""
        metric, n, module = self.problem.metric, len(self._labels), kernels.kmeans.assign
        centres = metric.embed(centres)
        before = centres if self._centres is None else self._centres
        losses = module.losses(metric.code, metric.p, before, centres)
        find, row_cost = self._finder(centres)

        def part(a: int, b: int) -> tuple[int, Rows, Labels]:
            rows = module.shrink_margins(self._labels, losses, self._margins, a, b)
            found, fresh = find(rows)
            return len(rows), *module.record(rows, found, fresh, self._labels, self._margins)

        # Chunks change no result here. Most rows are skipped, so a thread takes a few long ones.
        cost = max(row_cost, 8, min(self._shared_work / n, 8 * row_cost))
        looked_at, rows, former = zip(*map_evenly(part, n, cost, self.problem.n_jobs), strict=True)
        self.run.distances += len(centres) * sum(looked_at)
        self.run.distances -= self._coarse.spared() if self._coarse else 0
        self._centres = centres
        if len(rows) == 1:
            return rows[0], former[0]
        return np.concatenate(rows), np.concatenate(former)

    def _finder(self, centres: Floats) -> tuple[Find, float]:
        """Return the fastest way to labels and margins, and what it costs for a row."""
        X, metric, cost = self.problem.X, self.problem.metric, self._scan_cost
        if not self._is_screened or len(metric.directionless(centres)):
            return lambda rows: scan_margins(metric, X, rows, centres), cost / 8
        screens: list[Float32Screen] = []  # often not needed

        def in_float32(rows: Rows) -> tuple[Labels, Floats]:
            if not screens:
                screens.append(Float32Screen.of(metric, centres))
            return screens[0].find(X, rows)

        if self._coarse and (find := self._coarse.before(centres, in_float32)):
            return find, cost / 64
        return in_float32, cost / 32


class RunningMeans(Route):
    """A route that keeps each cluster's sums up to date, so that a move reads no rows."""

    _moments: Moments | None = None
    _largest: Floats  # the most that each cluster's squares and size have been since it was fresh

    def _add(self, anchors: Floats, change: Floats) -> None:
        if self._moments is None:
            self._moments = Moments(anchors, np.zeros_like(change))
            self._largest = np.zeros((len(anchors), 2))
        sums, weighted = self._moments.sums, self.problem.weights is not None
        if kernels.kmeans.centres.accumulate(sums, change, self._largest, CANCELLATION, weighted):
            self._refresh()

    def _refresh(self) -> None:
        self._moments = Moments.of(self.problem, self.labels())
        self._largest = self._moments.sums[:, -2:].copy()

    @property
    def moments(self) -> Moments:
        assert self._moments is not None, "nothing has been assigned yet"
        return self._moments

    def sizes(self) -> Floats:
        return self.moments.sizes

    def objective(self, centres: Floats) -> float:
        metric = self.problem.metric
        squares = self.moments.squares_from(metric.embed(centres))
        return (squares if metric.rdist_is_square else squares / 2) + self.problem.left_out

    def move(self, centres: Floats) -> Floats:
        moments = self.moments
        if self.problem.metric.kind.embedding is AS_GIVEN:  # and no cluster is empty
            return kernels.kmeans.centres.means(moments.anchors, moments.sums)
        return moments.centres(self.problem, centres)


class HamerlyWithMeans(RunningMeans, Hamerly):
    """Hamerly's bounds, with sums that change only by the rows that changed cluster."""

    def assign(self, centres: Floats) -> int:
        rows, former = self._reassign(centres)
        count = len(rows)
        if self._moments is None or 2 * count > len(self._labels):
            del rows, former
            self._refresh()
        elif count:
            anchors = self._moments.anchors
            self._add(anchors, self._transfer(rows, former, anchors))
        return count

    def _transfer(self, rows: Rows, former: Labels, anchors: Floats) -> Floats:
        return tally(self.problem, rows, self._labels.take(rows), anchors, former)
