"""Escaping local optima: a search proposes centres, and only what is better on all rows is kept."""

import copy
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster import medoids
from nearfield.cluster.assignment import Route
from nearfield.cluster.lloyd import fastest_route, lloyd
from nearfield.cluster.medoids import swap_changes
from nearfield.cluster.nearest import TiledRows, own_rdists, scan_all, scan_cost
from nearfield.cluster.problem import Outcome, Problem, Run, Step, Steps, finish
from nearfield.cluster.seeding import greedy_candidates
from nearfield.kernels.codes import TILE
from nearfield.messages import Message
from nearfield.metrics import EUCLIDEAN, Metric
from nearfield.parallel import CHUNK_WORK, checkpoint

# The search for the least sum of squares: swap one centre, let single rows move, keep what gains.
#
# Hartigan's moves reach optima that Lloyd's rounds cannot, and both work only where a swap changed
# something, so hundreds of swaps cost about as much as a few plain runs.


SAMPLE_ROWS, SAMPLE_CELLS, ROWS_PER_CLUSTER = 12_000, 500_000, 30
SWAPS_PER_CLUSTER, MOST_SWAPS = 100, 1_000
# Operations, as (columns + 4) for each distance: so many full assignments, within these limits.
ASSIGNMENTS, LEAST_WORK, MOST_WORK = 200, 1e9, 3e9
RENEWALS = 10  # all the work of a search, settling included, is at most this many allowances
CLUSTERS_PER_SWAP = 64  # a swap is local, so for every so many clusters one more is made at a time
MANY_CLUSTERS = 1_000  # from here guided swaps never run dry, so the random half is left out
FEWEST_ASSIGNMENTS = 20  # where an allowance buys fewer, a search on a sample needs a sign of gain
NOISE = 0.25  # a sample's own best centres beat the true ones by about this times k / rows
PASSES = 40
PATIENCE = 8  # a swap is given up once it trails by more than this many times its last pass's gain
DRAWN_TOGETHER = 8
LIGHTEST = 1e-9  # of the largest weight: with less, a running weight could round to nothing


class Partition:
    """Weighted rows in clusters, sorted by cluster so that a swap disturbs few tiles.

    Settling ends early once the run has computed `limit` distances.
    """

    def __init__(self, run: Run, X: Floats, weights: Floats, centres: Floats, limit: float) -> None:
        layout, k, self.limit = kernels.kmeans.hartigan, len(centres), limit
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
        trial._clusters[kernels.kmeans.hartigan.STAMP, centre] = trial._now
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
        layout = kernels.kmeans.hartigan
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
            part, distances = kernels.kmeans.hartigan.sweep(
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


def hartigan_search(run: Run, plain: Outcome, *, renews: bool = True) -> Iterator[Floats]:
    """Yield ever better centres, as judged on all the rows or a weighted sample of them.

    If it `renews`, each gain starts the allowance of work afresh.
    """
    problem, k = run.problem, run.problem.k
    rdists = problem.own_rdists(plain.centres, plain.labels)
    size, distance_work = _sample_size(problem), problem.X.shape[1] + 4
    if size < len(problem.X) and plain.stop == "stable":
        is_dear = FEWEST_ASSIGNMENTS * size * k * distance_work > MOST_WORK
        if is_dear and _largest_excess(problem, plain.labels, rdists) < NOISE * k / size:
            return
    X, weights = _sample(run, plain.labels, rdists, size)
    del rdists
    weights, sampled = np.maximum(weights, LIGHTEST * weights.max()), len(X) < len(problem.X)
    share = NOISE * k / len(X) if sampled else 1e-9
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


def _largest_excess(problem: Problem, labels: Labels, rdists: Floats) -> float:
    """Estimate the share of the objective that one more centre could gain.

    That is the most by which a cluster costs more than it would if it were among the tightest.
    """
    costs, sizes = (
        np.bincount(labels, problem.weighted(rdists)),
        np.bincount(labels, problem.weights),
    )
    tight = np.quantile(costs[sizes > 0] / sizes[sizes > 0], 0.1)
    return float((costs - tight * sizes).max() / (costs.sum() or 1.0))


def _sample_size(problem: Problem) -> int:
    size = min(SAMPLE_ROWS, max(SAMPLE_CELLS // problem.X.shape[1], 2_000))
    size = max(size, ROWS_PER_CLUSTER * problem.k)
    return size if len(problem.X) > 1.5 * size else len(problem.X)


def _sample(run: Run, labels: Labels, rdists: Floats, size: int) -> tuple[Floats, Floats]:
    """Return rows and weights that stand in for all the rows.

    A row's chance is part equal, part by its cost and part by its cluster's smallness, so that a
    small far group is there whether or not it has a centre yet.
    """
    problem, n = run.problem, len(run.problem.X)
    if size == n:
        return problem.X, problem.weighted(np.ones(n))
    chances = rdists / (problem.weighted(rdists).sum() or 1.0)  # for each unit of a row's weight
    sizes = np.bincount(labels, problem.weights, problem.k)
    total = sizes.sum()
    chances += (1 / total + 1 / (problem.k * np.where(sizes, sizes, 1))).take(labels)
    rows, counts = np.unique(run.draw(problem.weighted(chances), size), return_counts=True)
    return problem.X[rows], counts / (total * chances[rows])


# A search by swaps for any metric: move one centre, run a few rounds, keep what is better.


SWAP_SAMPLE_ROWS = 10_000
WORK, MOST_SWAP_WORK = (
    1e9,
    4e9,
)  # operations for the trials; the second where the first buys too few
FEW_TRIALS = 6
TRIAL_ROUNDS, SETTLING_ROUNDS = 2, 20
STEEPEST = 8  # a higher power would see only the farthest row, and could not rank the swaps


def swap_search(run: Run, plain: Outcome) -> Iterator[Floats]:
    """Yield ever better centres, as judged on a sample of the rows."""
    problem = run.problem
    _, sample = run.sample(max(SWAP_SAMPLE_ROWS, 20 * problem.k))
    aside = run.aside(replace(sample, tol=1e-4))
    route = Route(aside)
    best = finish(lloyd(route, plain.centres, SETTLING_ROUNDS))
    # The far quicker search for means finds the same groups wherever they are clear.
    for centres in deque(hartigan_search(run, plain, renews=False), maxlen=1):
        if (outcome := finish(lloyd(route, centres, SETTLING_ROUNDS))).objective < best.objective:
            best = outcome
            yield best.centres
    cost = (TRIAL_ROUNDS + 3) * len(sample.X) * scan_cost(problem.metric, best.centres)
    count = np.clip(WORK / cost, FEW_TRIALS, FEW_TRIALS * (1 + problem.k))
    for trial in range(int(min(count, MOST_SWAP_WORK / cost))):
        centres = _swap(aside, best.centres, guided=trial % 3 != 2)
        outcome = finish(lloyd(route, centres, TRIAL_ROUNDS))
        run.absorb(aside)
        if outcome.objective < best.objective * (1 - 1e-9):
            best = finish(lloyd(route, outcome.centres, SETTLING_ROUNDS))
            yield best.centres


def _swap(run: Run, centres: Floats, guided: bool) -> Floats:
    """Put one centre on a row drawn by its cost: the best of a few such swaps, or any."""
    X, metric, k = run.problem.X, run.problem.metric, run.problem.k
    found = scan_all(metric, X, metric.embed(centres), run.problem.n_jobs)
    power = min(metric.norm, STEEPEST)
    unit = found.near.max() or 1.0

    def costs(rdists: Floats) -> Floats:
        return run.problem.weighted(np.power(np.clip(rdists, 0, 1e6 * unit) / unit, power))

    near = costs(found.near)
    rows = run.draw(near, greedy_candidates(k) if guided else 1)
    run.distances += len(X) * (k + guided * len(rows))
    candidate, centre = 0, int(run.rng.integers(k))
    if guided:
        offers = costs(TiledRows(metric, X).rdists(X[rows], run.problem.n_jobs)).T
        changes = swap_changes(offers, found.labels, near, costs(found.second), k)
        changes[found.labels[rows], np.arange(len(rows))] = np.inf  # the rounds would undo these
        centre, candidate = divmod(int(changes.argmin()), len(rows))
    centres = centres.copy()
    centres[centre] = metric.restore(X[rows[candidate]])
    return centres


# Escaping local optima: a search proposes centres, and only what is better on all rows is kept.


LEAST_GAIN = 1e-9  # a smaller share of the objective may be rounding


def refine(run: Run, plain: Outcome, given: Floats | None) -> Steps[Outcome]:
    """Return a better outcome than `plain`, or `plain` itself.

    `given` are the starting centres, if the caller chose them and so cares for their numbers.
    """
    if run.problem.k == 1 or plain.objective == 0:
        return plain
    route, metric = fastest_route(run.aside()), run.problem.metric
    shown, least, latest = plain.centres, plain.objective, None
    for proposal in _proposals(run, plain):
        latest = proposal[match_numbers(metric, proposal, shown, given)]
        route.assign(latest)
        run.absorb(route.run)
        if (objective := route.objective(latest)) < least * (1 - LEAST_GAIN):
            yield _step(run, shown, latest, objective, 1 - objective / least)
            shown, least = latest, objective
    if latest is None:
        return plain
    # Centres found on a sample may prove better only once they have settled on all the rows.
    outcome = _settle(run, route, latest)
    if outcome.objective >= least * (1 - LEAST_GAIN):
        if shown is plain.centres:
            return plain
        if shown is not latest:
            outcome = _settle(run, route, shown)
    else:
        yield _step(run, shown, outcome.centres, outcome.objective, 1 - outcome.objective / least)
    return replace(outcome, moves=plain.moves)


def match_numbers(metric: Metric, centres: Floats, before: Floats, given: Floats | None) -> Rows:
    """Return the order of `centres` in which each has the number of the one it stands in for.

    The closest pairs are matched first, so a centre that stayed put keeps its number, and so does
    one that is back where it was given.
    """
    points, order = metric.embed(centres), np.empty(len(centres), np.int64)
    homes = [metric.embed(each) for each in (before, given) if each is not None]
    numbers, left = np.arange(len(centres)), np.arange(len(centres))
    while len(left):
        choice = _nearest([(home[numbers], points[left]) for home in homes])
        back = _nearest([(points[left], home[numbers]) for home in homes])
        mutual = back[choice] == np.arange(len(left))
        order[numbers[mutual]] = left[choice[mutual]]
        numbers, left = numbers[~mutual], np.delete(left, choice[mutual])
    return order


def _nearest(pairs: list[tuple[Floats, Floats]]) -> Labels:
    """For each row of a pair's first, return the nearest of its second, over all the pairs.

    Gaps are straight lines, since under negative p far centres can be at distance 0.
    """
    found = [scan_all(EUCLIDEAN, *pair, n_jobs=1) for pair in pairs]
    labels, gaps = found[0].labels, found[0].near
    for other in found[1:]:
        is_better = (other.near < gaps) | ((other.near == gaps) & (other.labels < labels))
        labels, gaps = np.where(is_better, other.labels, labels), np.minimum(gaps, other.near)
    return labels


def _proposals(run: Run, plain: Outcome) -> Iterator[Floats]:
    problem = run.problem
    if problem.medoids:
        rows = medoids.nearest_rows(problem, plain.centres)
        aside = run.aside(run.sample(medoids.sample_size(problem), including=rows)[1])
        proposals = medoids.search(aside, plain.centres)
    else:
        aside = run.aside()
        search = hartigan_search if problem.metric.is_euclidean else swap_search
        proposals = search(aside, plain)
    counted = 0  # the search keeps its own count, by which it bounds its work
    for proposal in proposals:
        run.distances, counted = run.distances + aside.distances - counted, aside.distances
        yield proposal
    run.distances += aside.distances - counted


def _settle(run: Run, route: Route, centres: Floats) -> Outcome:
    problem = run.problem
    outcome = finish(
        medoids.medoids(route.run, centres)
        if problem.medoids
        else lloyd(route, centres, problem.max_iter)
    )
    run.absorb(route.run)
    return outcome


def _step(run: Run, before: Floats, centres: Floats, objective: float, gain: float) -> Step:
    # A centre was put somewhere new if it is now nearer to where another one was.
    embed = run.problem.metric.embed
    nearest = _nearest([(embed(centres), embed(before))])
    moved = np.flatnonzero(nearest != np.arange(len(centres)))
    percent = float(f"{100 * gain:.2g}")
    return run.step(
        "refine",
        Message("Refine"),
        Message("A centre moves to where it helps more. The objective falls by {x:g}%.", x=percent)
        if len(moved)
        else Message("Borders shift between clusters. The objective falls by {x:g}%.", x=percent),
        centres,
        assigned_to=centres,
        objective=objective,
        moved=moved,
    )
