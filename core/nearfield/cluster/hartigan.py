"""Hartigan's method, and a search by swaps around it: the quick way to a low sum of squares.

Single-row moves reach optima that Lloyd's rounds cannot, and in fewer passes. Nothing here is
shown step by step: it serves refinement, and the many trial fits behind the advice on k.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, aligned_zeros
from nearfield.cluster.nearest import tiled
from nearfield.cluster.problem import Run
from nearfield.cluster.seeding import greedy_candidates
from nearfield.parallel import CHUNK_WORK, checkpoint, map_items

Swap: TypeAlias = tuple[Floats, int, float]  # the arguments of `Partition.swapped`

LIGHTEST = 1e-9  # of the largest weight: with less, a running weight could round to nothing
PASSES = 100
LEAST_PASS_GAIN = 1e-5  # of the objective
PATIENCE = 8.0  # a swap is given up once it trails by this many times its last pass's gain
MOST_OFFERED = 16  # centres among which a guided swap looks for the least missed

# The search ends after this many swaps in a row, and so many more for each cluster, fail to gain
# `TELLING_GAIN` of an average cluster's cost.
FAILURES, FAILURES_PER_CLUSTER, TELLING_GAIN = 12, 3, 6e-3
# Where swaps are cheap it goes on, for so many operations for each of the k² ways to move a centre
# to a cluster, up to `CHEAP_WORK`. A distance counts as columns + 4, and a swap as `SWAP_WORK`.
PAIR_WORK, CHEAP_WORK, SWAP_WORK = 1e6, 1e9, 3e5
MOST_WORK, MOST_SWAPS = 1.5e10, 1_000
SHARED_WORK, MOST_AHEAD = 100_000, 16  # from so many cells times k, swaps are tried side by side
SHOWN_GAIN = 0.01  # smaller gains are gathered into one proposal


class Points:
    """Weighted rows as the kernels take them: centred, and scaled to suit float32."""

    def __init__(self, X: Floats, weights: Floats | None = None) -> None:
        (n, self.columns), sample = X.shape, X[:: 1 + len(X) // 64]
        self.origin = np.sort(sample, axis=0)[len(sample) // 2]
        rows = aligned_zeros((n, self.columns + -self.columns % 8), np.float64)
        np.subtract(X, self.origin, out=rows[:, : self.columns])
        self.scale = 2.0 ** (30 - math.frexp(max(rows.max(), -rows.min(), 1e-290))[1])
        rows *= self.scale
        tiles = tiled(rows[:, : self.columns], np.float32)
        padded = np.zeros(tiles[:, 0].size)
        padded[:n] = 1 if weights is None else np.maximum(weights / weights.max(), LIGHTEST)
        self.data = rows, tiles, padded, padded.astype(np.float32)

    def partition(self, k: int, start: Floats | np.random.Generator) -> "Partition":
        """Group the rows around these centres, or around those that k-means++ draws."""
        (rows, _, weights, _), module = self.data, kernels.kmeans.hartigan
        means = aligned_zeros((k, rows.shape[1]), np.float64)
        if isinstance(start, np.ndarray):
            means[:, : self.columns] = (start - self.origin) * self.scale
        else:
            module.seed(self.data, means, start.random((k, greedy_candidates(k))))
        state = np.zeros((3, len(weights)), np.float32), means, np.empty((5, k))
        return Partition(self, state, module.assign(self.data, state), len(rows) * k)


@dataclass(eq=False)
class Partition:
    """Points in clusters."""

    points: Points
    state: tuple[Any, Floats, Floats]  # as `kernels.kmeans.hartigan` describes it
    objective: float  # in the points' own units, so only ratios mean anything
    distances: int  # computed for this partition

    @property
    def centres(self) -> Floats:
        points = self.points
        centres: Floats = self.state[1][:, : points.columns] / points.scale + points.origin
        return centres

    @property
    def labels(self) -> Labels:
        labels: Labels = self.state[0][0, : len(self.points.data[0])].astype(np.int32)
        return labels

    def settle(self, tol: float, goal: float = math.inf) -> Self:
        """Move rows while a pass gains `tol` of the objective, and `goal` is within reach."""
        data, goal = self.points.data, min(goal, self.objective)
        burst = 1 + 100 * CHUNK_WORK // (data[0].size * len(self.state[1]))
        for done in range(0, PASSES, burst):
            checkpoint()
            passes, behind = min(burst, PASSES - done), self.objective - goal
            behind, is_over, distances = kernels.kmeans.hartigan.descend(
                data, self.state, passes, tol * goal, behind, PATIENCE
            )
            self.objective, self.distances = goal + behind, self.distances + distances
            if is_over:
                break
        return self

    def swapped(self, spins: Floats, draws: int, reach: float) -> "Partition":
        """Return a copy in which one centre has gone towards a row that was drawn by its cost.

        The first `draws` spins name rows, of which the most useful is taken. The rest name centres,
        of which the least missed goes.
        """
        (rows, means, clusters), module = self.state, kernels.kmeans.hartigan
        state = rows.copy(), means.copy(), clusters.copy()
        row = module.draw_row(self.points.data, rows[module.COST], spins[:draws])
        change, distances = module.swap(self.points.data, state, spins[draws:], row, reach)
        distances += (draws > 1) * draws * rows.shape[1]
        return Partition(self.points, state, self.objective + change, distances)

    def remeasure(self) -> float:
        """Compute the means and the objective afresh, as running ones drift."""
        self.objective = kernels.kmeans.hartigan.recentre(self.points.data, self.state)
        return self.objective


def search(run: Run, points: Points, centres: Floats, noise: float) -> Iterator[Floats]:
    """Yield ever better centres. A gain counts if it is over the share `noise` of the objective."""
    k, tol = len(centres), max(noise / 20, LEAST_PASS_GAIN)
    best = points.partition(k, centres)
    shown, failures, work = best.objective, 0, 0.0
    run.distances += best.settle(tol).distances
    patience, least_work = FAILURES + FAILURES_PER_CLUSTER * k, min(PAIR_WORK * k * k, CHEAP_WORK)
    swaps, tried = _swaps(run.rng, k), deque[tuple[int, Partition | None]]()
    n_jobs = run.problem.n_jobs if points.data[0].size * k > SHARED_WORK else 1
    for turn in range(MOST_SWAPS):
        if (failures >= patience and work > least_work) or work > MOST_WORK or best.objective <= 0:
            break
        if not tried:  # try ahead as many as will be wanted if they all fail
            each = work / turn if turn else MOST_WORK
            wanted = max(patience - failures, (least_work - work) / each)
            ahead = math.ceil(min(wanted, (MOST_WORK - work) / each, MOST_AHEAD)) or 1
            some, goal = map(swaps, range(MOST_SWAPS)[turn:][:ahead]), best.objective * (1 - noise)
            tried.extend(_until_better(best, some, tol, goal, n_jobs))
        distances, better = tried.popleft()
        run.distances += distances
        failures, work = failures + 1, work + distances * (points.columns + 4) + SWAP_WORK
        if better:
            if better.objective < best.objective * (1 - TELLING_GAIN / k):
                failures = 0
            best = better
            tried.clear()
            if best.objective < shown * (1 - SHOWN_GAIN):
                shown = best.objective
                yield best.centres
    if best.objective < shown * (1 - noise):
        yield best.centres


def _swaps(rng: np.random.Generator, k: int) -> Callable[[int], Swap]:
    """Return the swap of each turn. They are guided and random by turns.

    A centre goes onto a row, which finds a small far group, or halfway there from the row's mean,
    which splits a cluster even among many columns.
    """
    draws = greedy_candidates(k)
    spins = rng.random((MOST_SWAPS // 2, draws + min(1 + k // 2, MOST_OFFERED) + 2))

    def swap(turn: int) -> Swap:
        own, reach = spins[turn // 2], 0.5 if turn % 4 < 2 else 1.0
        return (own[-2:], 1, reach) if turn % 2 else (own[:-2], draws, reach)

    return swap


def _until_better(
    best: Partition, swaps: Iterable[Swap], tol: float, goal: float, n_jobs: int | None
) -> list[tuple[int, Partition | None]]:
    """Try swaps side by side. Return each one's distances, and its outcome if that beats `goal`.

    Most fail, so little is wasted. Those after the first success mean nothing, and may be skipped.
    """
    successes: list[int] = []

    def attempt(numbered: tuple[int, Swap]) -> tuple[int, Partition | None]:
        number, swap = numbered
        if successes and min(successes) < number:
            return 0, None
        trial = best.swapped(*swap).settle(tol, goal)
        if trial.objective < goal and trial.remeasure() < goal:
            successes.append(number)
            return trial.distances, trial
        return trial.distances, None

    return map_items(attempt, list(enumerate(swaps)), n_jobs)
