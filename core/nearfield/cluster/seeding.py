"""The ways to start."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Rows, as_floats
from nearfield.cluster.nearest import TiledRows, checked_centres, distance_cost, scan_all
from nearfield.cluster.problem import DRAW_ROWS, Draw, Run, Steps
from nearfield.messages import Message
from nearfield.metrics import Metric
from nearfield.parallel import map_chunks

POOL_ROWS = 10_000
# A pool is drawn again once the picks leave it under this share of the weight it was drawn by.
POOL_SPENT = 0.1

# Rival penalised competitive learning.
PASSES = 20
PASS_ROWS = 5_000  # a pass over more rows than this shows a new sample of them
LEAST_SHOWN = 8_000  # rows that it takes to part two centres in one blob, at the controlled rate
SLICES = 60
# How far centres may flee, in widths of the data. One held close would stay every row's rival,
# and so shield the other surplus centres.
ROOM = 100


@dataclass(frozen=True)
class Start:
    title: Message
    caption: Message  # for each pick after the first
    picks: Callable[[Run], Iterator[Floats]]  # row after row of `problem.X`, for as long as asked
    chances: Callable[[Floats], Floats] | None = None  # from the rows' `pick_weights`
    train: Callable[[Run, Floats], Steps[Floats]] | None = None  # shown in place of the picks
    first: Message | None = None  # the first pick's caption, where it differs
    auto_runs: int = 1  # for n_init="auto": a start that looks at no distance needs several
    anywhere: bool = False  # its picks are no rows, but places in the caller's own columns


def seed(run: Run, init: str | Floats) -> Steps[Floats]:
    """Place the k starting centres."""
    problem, metric = run.problem, run.problem.metric
    if not isinstance(init, str):
        centres, caption = init.copy(), Message("The run starts from the given centres.")
        if len(void := metric.directionless(metric.embed(centres))):
            centres[void] = problem.X[run.rng.integers(len(problem.X), size=len(void))]
    else:
        start, caption = STARTS[init], Message("All the starting centres are placed.")
        picks = itertools.islice(start.picks(run), problem.k)
        shown = start.train(run, np.array(list(picks))) if start.train else _show(run, start, picks)
        centres = yield from shown
    yield run.step("start", Message("Start"), caption, centres)
    return centres


def _show(run: Run, start: Start, picks: Iterator[Floats]) -> Steps[Floats]:
    problem = run.problem
    centres = np.empty((problem.k, problem.source.shape[1]))
    for j, pick in enumerate(picks):
        centres[j] = pick if start.anywhere else problem.metric.restore(pick)
        title = Message("Pick {n} of {k}", n=j + 1, k=problem.k)
        caption = start.first if start.first and j == 0 else start.caption
        yield run.step("pick", title, caption, centres[: j + 1], draw=run.picked_by)
    return centres


def pick_chances(X: Floats, centres: Floats, metric: Metric, init: str) -> Floats | None:
    """Return each row's chance of being drawn next, or None if `init` favours no row.

    Greedy k-means++ draws each of its candidates by these chances.
    """
    if (chances := STARTS[init].chances) is None:
        return None
    X = as_floats(X, "X")
    points, weights = metric.embed(X), np.ones(len(X))
    weights[metric.directionless(points)] = 0
    if len(centres):
        near = scan_all(metric, points, checked_centres(X, centres, metric)).near
        weights = chances(weights * pick_weights(metric, near))
    return weights / total if (total := weights.sum()) > 0 else None


def pick_weights(metric: Metric, rdists: Floats) -> Floats:
    """Return the squared distance, or the distance where the objective is no steeper than it."""
    return np.square(rdists) if metric.norm > 1 else rdists


def greedy_candidates(k: int) -> int:
    return 2 + int(math.log(k))


def _random_rows(run: Run) -> Iterator[Floats]:
    """Skip duplicates of a row already picked, for as long as a shuffled sample has others."""
    X, picked = run.problem.X, set[bytes]()
    size = min(len(X), 20 * run.problem.k)
    if run.problem.weights is None:
        rows = run.rng.choice(len(X), size, replace=False)
    else:
        rows = np.argsort(-run.priorities(run.problem.weights))[:size]
    for row in rows:
        if (values := X[row].tobytes()) not in picked:
            picked.add(values)
            yield X[row]
    yield from X[rows]


def _uniform(run: Run) -> Iterator[Floats]:
    problem, source = run.problem, run.problem.source
    if problem.weights is not None and problem.kept is not None:
        source = source[problem.kept]
    low, high = source.min(axis=0), source.max(axis=0)
    while True:
        yield run.rng.uniform(low, high)


def _farthest(run: Run) -> Iterator[Floats]:
    X, near = run.problem.X, np.full(len(run.problem.X), np.inf)
    row = run.any_row()
    while True:
        yield X[row]
        row = int(_come_nearer(run, near, X[row : row + 1]).argmax())


def _come_nearer(run: Run, near: Floats, centres: Floats) -> Floats:
    """Lower `near`, each row's pick weight, by some new centres."""
    problem = run.problem
    run.distances += len(near) * len(centres)
    rdists = scan_all(problem.metric, problem.X, centres, problem.n_jobs).near
    return np.minimum(near, pick_weights(problem.metric, rdists), out=near)


def _plus_plus(run: Run, greedy: bool) -> Iterator[Floats]:
    """k-means++ (Arthur and Vassilvitskii, 2007).

    On large data the picks are made within a pool of rows. The pool is itself drawn by the pick
    weights, so a small far group is in it, and each of its rows counts inversely to that weight.
    """
    X, metric, k = run.problem.X, run.problem.metric, run.problem.k
    candidates, size = greedy_candidates(k) if greedy else 1, max(POOL_ROWS, 20 * k)
    near, recent = np.full(len(X), np.inf), [X[run.any_row()]]
    yield recent[0]
    whole = TiledRows(metric, X) if len(X) <= size else None
    while True:
        if whole:
            near = pick_weights(metric, whole.rdists(recent[0][None], run.problem.n_jobs)[0])
            run.distances += len(X)
        else:
            _come_nearer(run, near, np.array(recent))
        recent, pooled = [], not whole and near.any()
        rows = run.draw(run.problem.weighted(near), size) if pooled else run.some_rows(size)
        with np.errstate(over="ignore"):  # a weight so small that this overflows is never drawn
            unit = near[rows] if pooled else 1 / run.problem.weighted(np.ones(len(X)))[rows]
        pool = whole or TiledRows(metric, X[rows])
        weights, is_even = near[rows] / unit, bool((unit == 1).all())
        while not pooled or weights.mean() > POOL_SPENT:
            places = run.draw(weights, candidates)
            drawn = pool.X[places]
            run.distances += len(rows) * candidates
            with np.errstate(over="ignore"):  # an overflow loses to `weights` in any case
                left = pick_weights(metric, pool.rdists(drawn, run.problem.n_jobs))
                np.minimum(left if is_even else np.divide(left, unit, out=left), weights, out=left)
            best = (totals := left.sum(axis=1)).argmin()
            is_told = len(X) == len(run.problem.source) <= DRAW_ROWS and weights.any()
            run.picked_by = Draw(weights, run.spins, places, totals) if is_told else None
            weights = left[best]
            recent.append(drawn[best])
            yield drawn[best]


def _only_the_largest(weights: Floats) -> Floats:
    return np.equal(np.arange(len(weights)), weights.argmax()).astype(np.float64)


def compete(run: Run, centres: Floats, *, controlled: bool) -> Steps[Floats]:
    """Train `centres`, which begin as rows of `problem.X`. Surplus ones tend to be driven out.

    The rival's rate is fixed, as in Xu, Krzyżak and Oja (1993), or controlled, as in Cheung (2005).
    """
    X, metric = run.problem.X, run.problem.metric
    size = min(len(X), max(PASS_ROWS, 4 * len(centres)))
    passes = min(max(PASSES, LEAST_SHOWN // size), 20 * PASSES) if controlled else PASSES
    shown = np.concatenate([_one_pass(run, size) for _ in range(passes)])
    low, high = X.min(axis=0), X.max(axis=0)
    room = ROOM * (high - low).max()
    box, wins, centres = np.array([low - room, high + room]), np.ones(len(centres)), centres.copy()
    state = centres, wins, box, metric.kind.embedding.on_sphere, controlled

    def train(a: int, b: int) -> None:
        if metric.is_compiled:
            kernels.kmeans.rivals.compete(metric.code, metric.p, X, rows[a:b], state)
            return
        for i in rows[a:b].tolist():
            kernels.kmeans.rivals.learn(metric.rdists(X[i : i + 1], centres)[0], X, i, state)

    # The first slices are the shortest, as that is when most happens.
    edges = np.unique(np.ceil(np.linspace(0, 1, SLICES + 1) ** 2 * len(shown)).astype(int))
    for start, stop in itertools.pairwise(edges.tolist()):
        rows = shown[start:stop]
        map_chunks(train, len(rows), len(centres) * distance_cost(metric, X.shape[1]), 1)
        run.distances += len(rows) * len(centres)
        caption = Message("Each point pulls its winning centre closer and pushes the rival away.")
        survivors, now = None, metric.restore(centres.copy())
        if stop == len(shown):
            labels = run.problem.nearest(now).labels
            run.distances += len(X) * len(centres)
            survivors = np.bincount(labels, minlength=len(centres)) > 0
            caption = _outcome(int(survivors.sum()), len(now))
        title = Message("Competition, pass {n}", n=(stop - 1) // size + 1)
        yield run.step("compete", title, caption, now, assigned_to=now, survivors=survivors)
    return metric.restore(centres)


def _outcome(survivors: int, k: int) -> Message:
    if survivors == k:
        return Message("No centre was driven out: each still owns a point.")
    return Message("Centres that still own a point: {n} of {k}.", n=survivors, k=k)


def _one_pass(run: Run, size: int) -> Rows:
    if (weights := run.problem.weights) is None:
        return run.rng.choice(len(run.problem.X), size, replace=False)
    return run.rng.permutation(run.draw(weights, size))


_ANY_POINT = Message("The first centre is a point picked at random.")
_RANDOM_ROW = Message("A point is picked at random as a centre.")

STARTS = {
    "k-means++": Start(
        Message("Greedy k-means++"),
        Message("A few points are drawn, far ones more likely, and the most useful one is kept."),
        partial(_plus_plus, greedy=True),
        np.asarray,
        first=_ANY_POINT,
    ),
    "k-means++-classic": Start(
        Message("k-means++"),
        Message("A point is drawn: the farther from every centre, the more likely."),
        partial(_plus_plus, greedy=False),
        np.asarray,
        first=_ANY_POINT,
    ),
    "random": Start(Message("Random points"), _RANDOM_ROW, _random_rows, auto_runs=10),
    "uniform": Start(
        Message("Anywhere"),
        Message("A centre lands anywhere in the data's range."),
        _uniform,
        auto_runs=10,
        anywhere=True,
    ),
    "farthest": Start(
        Message("Farthest point"),
        Message("The point farthest from every centre becomes the next one."),
        _farthest,
        _only_the_largest,
        first=_ANY_POINT,
    ),
    "rpcl": Start(
        Message("Rival penalised (RPCL)"),
        _RANDOM_ROW,
        # Rivals are pushed too hard for a blob that begins without a centre to win one.
        partial(_plus_plus, greedy=True),
        train=partial(compete, controlled=True),
    ),
    "rpcl-classic": Start(
        Message("Classic RPCL (1993)"),
        _RANDOM_ROW,
        _random_rows,
        train=partial(compete, controlled=False),
    ),
}
