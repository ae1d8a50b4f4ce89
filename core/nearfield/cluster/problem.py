"""What is to be solved, the state of one run at it, and the steps that a run yields."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeAlias, TypeVar, cast

import numpy as np

from nearfield.arrays import AnyFloats, Floats, Labels, Mask, Rows
from nearfield.cluster.nearest import Nearest, own_rdists, scan_all
from nearfield.messages import InputError, Message
from nearfield.metrics import AS_GIVEN, DIRECTIONS, Claim, Metric
from nearfield.parallel import checkpoint, map_chunks

Kind: TypeAlias = Literal[
    "pick",  # one starting centre is chosen
    "compete",  # a slice of rival penalised competitive learning
    "start",  # all the starting centres are placed
    "assign",
    "move",
    "batch",
    "swap",  # a medoid gives way to another row
    "restart",  # the outcome of one of several runs
    "plain",  # plain k-means stopped here, and refinement follows
    "refine",  # an accepted move
    "done",  # always the last
]
Stop: TypeAlias = Literal["stable", "swaps", "limit", "batches", "gain", "cycle"]

STOPS: dict[Stop, Message] = {
    "stable": Message("Stopped: no point changed cluster."),
    "swaps": Message("Stopped: no swap lowers the total distance."),
    "limit": Message("Stopped: the round limit was reached."),
    "batches": Message("Stopped: the batch limit was reached."),
    "gain": Message("Stopped: the last round brought too little improvement."),
    "cycle": Message("Stopped: the centres came back to where they had been."),
}

OVERLAY_ROWS = 50_000  # steps list rows only for data up to this size
DRAW_ROWS = 200  # and keep a pick's draw up to this one


@dataclass(frozen=True, eq=False)
class Draw:
    """How k-means++ came to a pick. Each spin of its roulette names one candidate."""

    weights: Floats  # each row's share of the roulette is in proportion to this
    spins: Floats  # where each spin stopped, from 0 to 1
    rows: Rows  # the candidates
    totals: Floats  # the sum of the weights that each would leave; the first least one is kept


@dataclass(frozen=True, eq=False)
class Step:
    """One thing that happened. It holds no labels: they follow from `assigned_to`."""

    kind: Kind
    title: Message
    caption: Message
    centres: Floats  # after this step; fewer than k during the picks
    assigned_to: Floats | None = None  # the labels on show are the nearest of these centres
    round: int = 0
    objective: float | None = None  # in the terms of `inertia_`; for a batch, an estimate
    distances: int = 0  # computed so far in this run, not counting those for `objective`
    changed: int | None = None  # rows that changed cluster
    saved: float | None = None  # the share of this round's distances that Elkan saved
    skipped: Rows | None = None  # the rows for which Elkan computed none
    batch: Rows | None = None
    survivors: Mask | None = None  # the centres that own a row after competitive learning
    moved: Rows | None = None  # the centres that were put somewhere new
    stop: Stop | None = None
    draw: Draw | None = None


Result = TypeVar("Result")
Steps: TypeAlias = Generator[Step, None, Result]


def objective(
    metric: Metric, rdists: Floats, medoids: bool, weights: Floats | None = None
) -> float:
    """Return what is minimised, from the rows' reduced distances to their centres."""

    def total(terms: Floats) -> np.float64:
        return np.float64((terms if weights is None else terms * weights).sum())

    if medoids:
        return float(total(metric.distances(rdists.copy())))
    if metric.norm == 1:
        return float(total(rdists))
    largest = float(rdists.max())
    if metric.norm == np.inf or largest == 0:
        return largest
    return float(largest * total((rdists / largest) ** metric.norm) ** (1 / metric.norm))


def _embedded(rows: AnyFloats, metric: Metric, n_jobs: int | None) -> Floats:
    """Widen float32 a part at a time, so that only the embedded rows are ever held in float64."""
    if rows.dtype == np.float64:
        return metric.embed(np.asarray(rows, np.float64))
    X = np.empty((len(rows), metric.embed(rows[:1].astype(np.float64)).shape[1]))

    def fill(a: int, b: int) -> None:
        is_given = metric.kind.embedding is AS_GIVEN
        X[a:b] = rows[a:b] if is_given else metric.embed(rows[a:b].astype(np.float64, order="C"))

    map_chunks(fill, len(X), 16 * X.shape[1], n_jobs)
    return X


@dataclass(frozen=True, eq=False)
class Problem:
    """Checked rows and settings.

    A row of weight 0 takes no part in the fit. Nor does an all-zero row under cosine, which is at
    distance 1 from any centre. Such rows are left out of `X`, and come back in the labels.
    """

    source: AnyFloats  # the rows as they were given
    X: Floats  # the rows as the kernels compare them
    kept: Rows | None  # the source of each row of `X`, if some were left out
    weights: Floats | None  # of the rows of `X`, or None where each counts once
    left_out: float  # what the rows that were left out add to the objective
    metric: Metric
    k: int
    medoids: bool
    max_iter: int
    tol: float
    batch_size: int
    n_jobs: int | None
    _built: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, source: AnyFloats, metric: Metric, weights: Floats | None = None, **settings: Any
    ) -> Self:
        X = _embedded(source, metric, settings["n_jobs"])
        source = X if metric.kind.embedding is AS_GIVEN else source
        void = metric.directionless(X)
        if weights is not None and (weights == 1).all():
            weights = None
        left_out = float(len(void) if weights is None else weights[void].sum())
        if not len(void) and (weights is None or weights.all()):
            return cls(source, X, None, weights, left_out, metric, **settings)
        counts = np.ones(len(X), np.bool_) if weights is None else weights > 0
        counts[void] = False
        kept = np.flatnonzero(counts)
        weights = None if weights is None else weights[kept]
        return cls(source, X[kept], kept, weights, left_out, metric, **settings)

    def sample(self, rows: Rows, weights: Floats | None) -> Self:
        """Return the same problem on some of the rows of `X`, with these weights."""
        X = self.X[rows]
        source = X if self.source is self.X else self.source[self.source_rows(rows)]
        return replace(self, source=source, X=X, kept=None, weights=weights, left_out=0.0)

    def shared(self, build: Callable[[Self], Result]) -> Result:
        """Return `build(self)`, which is made only once for all the runs."""
        if build not in self._built:
            self._built[build] = build(self)
        return cast(Result, self._built[build])

    @property
    def uses_means(self) -> bool:
        return self.metric.kind.centre_rule == "mean" and not self.medoids

    def weighted(self, values: Floats) -> Floats:
        """Multiply by the weights, along a last axis that runs over the rows of `X`."""
        return values if self.weights is None else values * self.weights

    def objective(self, rdists: Floats) -> float:
        return objective(self.metric, rdists, self.medoids, self.weights) + self.left_out

    def own_rdists(self, centres: Floats, labels: Labels) -> Floats:
        return own_rdists(self.metric, self.X, self.metric.embed(centres), labels, self.n_jobs)

    def nearest(self, centres: Floats) -> Nearest:
        """Compare every row with every centre."""
        return scan_all(self.metric, self.X, self.metric.embed(centres), self.n_jobs)

    def source_rows(self, rows: Rows) -> Rows:
        return rows if self.kept is None else self.kept[rows]

    def overlay(self, rows: Rows) -> Rows | None:
        """Return rows of `X` as a step may list them."""
        return self.source_rows(rows) if len(self.source) <= OVERLAY_ROWS else None

    def check_distinct(self) -> None:
        """Refuse fewer than k rows that the metric can tell apart."""
        count = len(self.X) if self.metric.p < 0 else self._count_distinct()
        if count >= self.k:
            return
        if self.weights is not None and self.kept is not None:
            raise InputError(
                "k = {k} is more than the number of distinct rows that carry weight, {count}. "
                "Lower k or give more rows a weight.",
                k=self.k,
                count=count,
            )
        if self.metric.kind.embedding is DIRECTIONS:
            raise InputError(
                "k = {k} is more than the number of distinct directions, {count}. "
                "Lower k, add points or choose another metric.",
                k=self.k,
                count=count,
            )
        raise InputError(
            "k = {k} is more than the number of distinct rows, {count}. Lower k or add points.",
            k=self.k,
            count=count,
        )

    def _count_distinct(self) -> int:
        """Count distinct rows, stopping at k, which on most data is after the first k rows."""
        # Rows that point the same way can differ by rounding once they have unit length.
        same = 1e-29 if self.metric.kind.embedding.on_sphere else 0.0
        steps = np.diff(np.sort(self.X[: 2 * self.k, 0]))
        if self.metric.claims(Claim.SQUARES) and np.count_nonzero(steps > 1e-14) >= self.k - 1:
            return min(self.k, len(self.X))  # one column tells them apart
        found, start, size = self.X[:1], 1, self.k
        while start < len(self.X) and len(found) < self.k:
            rows = self.X[start : start + size]
            rows = rows[scan_all(self.metric, rows, found, self.n_jobs).near > same]
            while len(rows) and len(found) < self.k:
                apart = scan_all(self.metric, rows[: self.k], rows[: self.k]).second > same
                new = rows[: self.k][apart] if apart.any() else rows[:1]
                found = np.concatenate([found, new])
                rows = rows[scan_all(self.metric, rows, new).near > same]
            start, size = start + size, min(4 * size, 100_000)
        return len(found)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Where an algorithm stopped. The labels are those of the nearest centres."""

    centres: Floats
    labels: Labels
    objective: float
    moves: int
    stop: Stop


@dataclass(eq=False)
class Run:
    """One attempt: its random numbers, and how far it has come."""

    problem: Problem
    rng: np.random.Generator
    is_watched: bool = False  # otherwise a round need not describe itself, which takes as long
    round: int = 0
    distances: int = 0
    spins: Floats = field(default_factory=lambda: np.empty(0))  # of the latest `draw`, from 0 to 1
    picked_by: Draw | None = None  # what led to the latest pick

    def step(
        self, kind: Kind, title: Message, caption: Message, centres: Floats, **details: Any
    ) -> Step:
        """Describe the run now. Where there is an objective, the rows are shown in clusters."""
        checkpoint()
        if "objective" in details:
            details.setdefault("assigned_to", centres)
        return Step(
            kind, title, caption, centres, round=self.round, distances=self.distances, **details
        )

    def ending(self, kind: Kind, title: Message, caption: Message, outcome: Outcome) -> Step:
        centres, total = outcome.centres, outcome.objective
        return self.step(kind, title, caption, centres, objective=total, stop=outcome.stop)

    def aside(self, problem: Problem | None = None) -> "Run":
        """Return a run for work that is not shown."""
        return Run(problem or self.problem, self.rng)

    def absorb(self, aside: "Run") -> None:
        """Take over the count of the distances that were computed aside."""
        self.distances, aside.distances = self.distances + aside.distances, 0

    def draw(self, weights: Floats, count: int) -> Rows:
        """Return `count` positions, drawn with replacement in proportion to `weights`."""
        edges = np.cumsum(weights)
        if not edges[-1] > 0:
            return self.rng.integers(len(weights), size=count)
        self.spins = np.sort(self.rng.random(count))
        marks = self.spins * np.nextafter(edges[-1], 0)
        rows: Rows = np.searchsorted(edges, marks, side="right")
        return rows

    def any_row(self) -> int:
        """Return a row at random, in proportion to its weight."""
        if (weights := self.problem.weights) is None:
            return int(self.rng.integers(len(self.problem.X)))
        return int(self.draw(weights, 1)[0])

    def priorities(self, weights: Floats) -> Floats:
        """Return numbers whose falling order is a draw by weight, without replacement."""
        return weights / self.rng.exponential(size=len(weights))

    def sample(self, count: int, including: Rows | None = None) -> tuple[Rows, Problem]:
        """Return about `count` different rows in their order, and a problem that stands for all.

        A weighted row is taken if its priority passes a threshold, and then counts inversely to
        the chance of that. So the heavy rows are all there, with their own weights.
        """
        problem, weights = self.problem, self.problem.weights
        if weights is None or len(weights) <= count:
            rows = self.some_rows(count)
        else:
            priorities = self.priorities(weights)
            threshold = np.partition(priorities, -count - 1)[-count - 1]
            rows, weights = np.flatnonzero(priorities > threshold), weights.copy()
            weights[rows] /= -np.expm1(-weights[rows] / threshold)
        if including is not None:
            rows = np.union1d(rows, including)
        return rows, problem.sample(rows, None if weights is None else weights[rows])

    def some_rows(self, count: int) -> Rows:
        """Return `count` different rows in their order, or all if there are no more."""
        n = len(self.problem.X)
        return np.sort(self.rng.choice(n, count, replace=False)) if n > count else np.arange(n)


def finish(steps: Steps[Result]) -> Result:
    """Run through steps unseen, and return what they lead to."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
