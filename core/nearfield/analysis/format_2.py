"""k-means as release 0.2.0 ran it. Nothing here may change a result, even in its last bit.

A scene of format 1 or 2 holds no centres, only a seed, and names its clusters by number. Where a
table has no clear groups, today's refinement ends in other ones. And of restarts that find the
same groups under different numbers, rounding decides which is kept.
"""

import copy
from collections.abc import Iterator

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.assignment import HamerlyWithMeans, Route
from nearfield.cluster.centres import tally
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.lloyd import fastest_route, lloyd
from nearfield.cluster.nearest import TiledRows, is_large, own_rdists, scan_all
from nearfield.cluster.problem import Outcome, Run, Steps
from nearfield.cluster.refinement import refine, search_rows
from nearfield.cluster.seeding import greedy_candidates
from nearfield.kernels.codes import TILE
from nearfield.metrics import EUCLIDEAN
from nearfield.parallel import CHUNK_WORK, checkpoint

SWAPS_PER_CLUSTER, MOST_SWAPS = 100, 1_000
# Operations, as (columns + 4) for each distance: so many full assignments, within these limits.
ASSIGNMENTS, LEAST_WORK, MOST_WORK = 200, 1e9, 3e9
RENEWALS = 10  # all the work of a search, settling included, is at most this many allowances
CLUSTERS_PER_SWAP = 64  # a swap is local, so for every so many clusters one more is made at a time
MANY_CLUSTERS = 1_000  # from here guided swaps never run dry, so the random half is left out
NOISE = 0.25  # a sample's own best centres beat the true ones by about this times k / rows
PASSES = 40
PATIENCE = 8  # a swap is given up once it trails by more than this many times its last pass's gain
DRAWN_TOGETHER = 8
LIGHTEST = 1e-9  # of the largest weight: with less, a running weight could round to nothing


class Format2KMeans(KMeans):
    """`KMeans` with the routes and the search of release 0.2.0."""

    def _plain(self, run: Run, centres: Floats) -> Steps[Outcome]:
        if self.algorithm != "auto":
            return super()._plain(run, centres)
        return lloyd(_route(run), centres, run.problem.max_iter)

    def _refine(self, run: Run, plain: Outcome, given: Floats | None) -> Steps[Outcome]:
        return refine(run, plain, given, _search, _route(run.aside()))


def _route(run: Run) -> Route:
    route = fastest_route(run) if is_large(run.problem.X, run.problem.k) else Route(run)
    return SeparateSums(run) if isinstance(route, HamerlyWithMeans) else route


class SeparateSums(HamerlyWithMeans):
    """It sums the rows that leave a cluster apart from those that join it."""

    def _transfer(self, rows: Rows, former: Labels, anchors: Floats) -> Floats:
        k = len(anchors)
        labels = np.column_stack([self._labels[rows], former + np.int32(k)]).ravel()
        sums = tally(self.problem, rows.repeat(2), labels, np.concatenate([anchors, anchors]))
        return sums[:k] - sums[k:]


class Partition:
    """Weighted rows in clusters, sorted by cluster so that a swap disturbs few tiles.

    Settling ends early once the run has computed `limit` distances.
    """

    def __init__(self, run: Run, X: Floats, weights: Floats, centres: Floats, limit: float) -> None:
        layout, k, self.limit = kernels.kmeans.format_2, len(centres), limit
        found = scan_all(EUCLIDEAN, X, centres, run.problem.n_jobs)
        run.distances += len(X) * k
        order = np.argsort(found.labels.astype(np.int16), kind="stable")
        self.run, self.weights = run, weights[order]
        self.tiled, self.near = TiledRows(EUCLIDEAN, X.take(order, axis=0)), found.near[order]
        self.objective = float((weights * found.near).sum())
        self.removal = np.bincount(found.labels, weights * (found.second - found.near), k)

        self._clusters = np.zeros((5, k))
        self._clusters[layout.MASS] = mass = np.bincount(found.labels, weights, k)
        self._clusters[layout.COUNT] = sizes = np.bincount(found.labels, minlength=k)
        self._rows = np.zeros((3, len(self.tiled.tiles) * TILE))
        self._rows[layout.LABEL, : len(X)] = labels = found.labels[order]
        self._rows[layout.PRICE, : len(X)] = self.near
        offsets = (self.tiled.X - centres.take(labels, axis=0)) * self.weights[:, None]
        owned, self.means = sizes > 0, centres.copy()
        starts = (np.cumsum(sizes) - sizes)[owned]
        self.means[owned] += np.add.reduceat(offsets, starts) / mass[owned, None]
        self._lists, self._now = np.tile(np.arange(k), 2), 0

    def settle(self, share: float) -> float:
        """Make passes while they gain a fair part of `share`, and return the objective's change."""
        change = 0.0
        for _ in range(PASSES):
            change += (step := self._sweep(self.means))
            if step > -max(share / 20, 1e-7) * self.objective or self.run.distances > self.limit:
                break
        return change

    def try_swap(self, centre: int, row: int, gain: float) -> "Partition | None":
        """Return the partition with `centre` put on `row`, if it comes out better by `gain`."""
        trial = copy.copy(self)
        trial.means, trial._rows = self.means.copy(), self._rows.copy()
        trial._clusters, trial._now = self._clusters.copy(), self._now + 1
        trial._clusters[kernels.kmeans.format_2.STAMP, centre] = trial._now
        places = self.means.copy()
        places[centre] = self.tiled.X[row]
        behind = gain + trial._sweep(places)
        for _ in range(PASSES):
            behind += (step := trial._sweep(trial.means))
            if behind < 0:
                return trial
            if behind > -PATIENCE * step:
                break
        return None

    def follow(self, before: "Partition") -> None:
        """Update roughly what guides the swaps: each row's cost, and which centres could go."""
        layout = kernels.kmeans.format_2
        changed = self._clusters[layout.STAMP] > before._now
        labels = self._rows[layout.LABEL, : len(self.near)].astype(np.int32)
        self.removal = np.where(changed, np.inf, self.removal)
        self.near = own_rdists(EUCLIDEAN, self.tiled.X, self.means, labels, 1)

    def swaps(self) -> Iterator[tuple[int, int]]:
        """Propose (centre, row) without end, guided and random by turns.

        Guided: the least missed of half the centres, to the most useful of a few rows.
        """
        rng, k, costs = self.run.rng, len(self.means), self.weights * self.near
        candidates = greedy_candidates(k)
        while True:
            drawn = rng.permutation(self.run.draw(costs, DRAWN_TOGETHER * (candidates + 1)))
            for rows in drawn.reshape(DRAWN_TOGETHER, -1):
                left = self.tiled.rdists(self.tiled.X[rows[1:]], self.run.problem.n_jobs)
                np.minimum(left, self.near, out=left)
                self.run.distances += left.size
                centres = rng.permutation(k)[: 1 + k // 2]
                best = np.einsum("cr,r->c", left, self.weights).argmin()
                yield centres[self.removal[centres].argmin()], rows[1 + best]
                if k < MANY_CLUSTERS:
                    yield centres[0], rows[0]

    def _sweep(self, places: Floats) -> float:
        self._now += 1
        tiles, change = self.tiled.tiles, 0.0
        size = max(1, 8 * CHUNK_WORK // (TILE * places.size))
        for at in range(0, len(tiles), size):
            checkpoint()
            part, distances = kernels.kmeans.format_2.sweep(
                self.tiled.X,
                tiles,
                self.weights,
                at,
                min(at + size, len(tiles)),
                self._now,
                places is not self.means,
                places,
                self.means,
                self._rows,
                self._clusters,
                self._lists,
            )
            change, self.run.distances = change + part, self.run.distances + distances
        return change


def _search(run: Run, plain: Outcome) -> Iterator[Floats]:
    own = run.aside()  # whose count of distances bounds the work
    yield from _swap_and_settle(own, plain)
    run.absorb(own)


def _swap_and_settle(run: Run, plain: Outcome) -> Iterator[Floats]:
    """Yield ever better centres. For squares, each gain starts the allowance of work afresh."""
    if (sample := search_rows(run, plain)) is None:
        return
    problem, k, (rows, weights) = run.problem, run.problem.k, sample
    X = problem.X[rows]
    weights = np.ones(len(X)) if weights is None else np.maximum(weights, LIGHTEST * weights.max())
    sampled, renews = len(X) < len(problem.X), problem.metric.is_euclidean
    share, distance_work = NOISE * k / len(X) if sampled else 1e-9, X.shape[1] + 4
    work = np.clip(ASSIGNMENTS * len(X) * k * distance_work, LEAST_WORK, MOST_WORK)
    limit = run.distances + RENEWALS * work / distance_work
    best = Partition(run, X, weights, problem.metric.embed(plain.centres), limit)
    if best.settle(share) < -share * best.objective:
        best = _rebuilt(best, share) if run.distances < limit else best
        if not sampled or plain.stop != "stable":
            yield problem.metric.restore(best.means.copy())
    swaps, current, kept = best.swaps(), best, 0
    shown = run.distances
    at_once = max(1, k // CLUSTERS_PER_SWAP)
    # A sample can show only the large gains, and the first few swaps find those.
    count = min(10 + 5 * k if sampled else SWAPS_PER_CLUSTER * k, MOST_SWAPS)
    for left in reversed(range(count if k < MANY_CLUSTERS else count // 2)):
        if best.objective == 0 or (run.distances > limit and not kept):
            return
        spent = (run.distances - shown) * distance_work if run.distances <= limit else np.inf
        is_last = spent > work or not left
        if spent <= work and (trial := current.try_swap(*next(swaps), share * best.objective)):
            trial.settle(share)
            if at_once > 1:
                trial.follow(current)
                swaps = trial.swaps()
            current, kept = trial, kept + 1
        if kept and (is_last or kept == at_once):
            # Running means drift, so a gain counts only once it has been measured afresh.
            if (trial := _rebuilt(current, share)).objective < best.objective:
                best, swaps, shown = trial, trial.swaps(), run.distances if renews else shown
                yield problem.metric.restore(best.means.copy())
            elif at_once > 1:
                swaps = best.swaps()
            current, kept = best, 0
        if spent > work:
            return


def _rebuilt(partition: Partition, share: float) -> Partition:
    fresh = Partition(
        partition.run, partition.tiled.X, partition.weights, partition.means, partition.limit
    )
    fresh.objective += fresh.settle(share)
    return fresh
