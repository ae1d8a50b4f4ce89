"""Escaping local optima: a search proposes centres, and only what is better on all rows is kept."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster import hartigan, medoids
from nearfield.cluster.assignment import Route
from nearfield.cluster.lloyd import lloyd
from nearfield.cluster.medoids import swap_changes
from nearfield.cluster.nearest import TiledRows, scan_all, scan_cost
from nearfield.cluster.problem import Outcome, Problem, Run, Step, Steps, finish
from nearfield.cluster.seeding import greedy_candidates
from nearfield.messages import Message
from nearfield.metrics import EUCLIDEAN, Metric

Search: TypeAlias = Callable[[Run, Outcome], Iterator[Floats]]  # for the least sum of squares

LEAST_GAIN = 1e-9  # a smaller share of the objective may be rounding

# Hartigan's search, on large data, runs on a sample.
SAMPLE_ROWS, SAMPLE_CELLS, ROWS_PER_CLUSTER = 12_000, 500_000, 30
NOISE = 0.25  # a sample's own best centres beat the true ones by about this times k / rows
# Operations in a pass over the sample: from the first, a search needs a sign that it could gain,
# and from the second it could not finish a pass within a moment.
DEAR_PASS, DEAREST_PASS = 1.5e8, 3e10

# The search by swaps, for the other metrics.
SWAP_SAMPLE_ROWS = 10_000
WORK, MOST_SWAP_WORK = 1e9, 4e9  # operations; the second where the first buys too few trials
FEW_TRIALS = 6
TRIAL_ROUNDS, SETTLING_ROUNDS = 2, 20
STEEPEST = 8  # a higher power would see only the farthest row, and could not rank the swaps


def refine(
    run: Run, plain: Outcome, given: Floats | None, search: Search, route: Route
) -> Steps[Outcome]:
    """Return a better outcome than `plain`, or `plain` itself.

    `given` are the starting centres, if the caller chose them and so cares for their numbers.
    """
    if run.problem.k == 1 or plain.objective == 0:
        return plain
    metric = run.problem.metric
    shown, least, latest = plain.centres, plain.objective, None
    for proposal in _proposals(run, plain, search):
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


def hartigan_search(run: Run, plain: Outcome) -> Iterator[Floats]:
    """Yield ever better centres, as judged on all the rows or a weighted sample of them."""
    problem, size = run.problem, _sample_size(run.problem)
    if _pass_work(problem) > DEAREST_PASS or (sample := search_rows(run, plain)) is None:
        return
    rows, weights = sample
    noise = NOISE * problem.k / size if size < len(problem.X) else LEAST_GAIN
    # Sorted by cluster, so that a swap disturbs few tiles.
    order = np.argsort(plain.labels[rows].astype(np.int16), kind="stable")
    X, weights = problem.X.take(rows[order], axis=0), None if weights is None else weights[order]
    start = problem.metric.embed(plain.centres)
    for centres in hartigan.search(run, hartigan.Points(X, weights), start, noise):
        yield problem.metric.restore(centres)


def search_rows(run: Run, plain: Outcome) -> tuple[Rows, Floats | None] | None:
    """Return the rows to search on and their weights, or None if a search would not pay."""
    problem, size = run.problem, _sample_size(run.problem)
    if size == len(problem.X):
        return np.arange(size), problem.weights
    rdists = problem.own_rdists(plain.centres, plain.labels)
    is_dear = _pass_work(problem) > DEAR_PASS and plain.stop == "stable"
    if is_dear and _largest_excess(problem, plain.labels, rdists) < NOISE * problem.k / size:
        return None
    return _sample(run, plain.labels, rdists, size)


def _pass_work(problem: Problem) -> float:
    return float(_sample_size(problem) * problem.k * (problem.X.shape[1] + 4))


def _largest_excess(problem: Problem, labels: Labels, rdists: Floats) -> float:
    """Estimate the share of the objective that one more centre could gain.

    That is the most by which a cluster costs more than it would if it were among the tightest.
    """
    costs = np.bincount(labels, problem.weighted(rdists))
    sizes = np.bincount(labels, problem.weights)
    tight = np.quantile(costs[sizes > 0] / sizes[sizes > 0], 0.1)
    return float((costs - tight * sizes).max() / (costs.sum() or 1.0))


def _sample_size(problem: Problem) -> int:
    size = min(SAMPLE_ROWS, max(SAMPLE_CELLS // problem.X.shape[1], 2_000))
    size = max(size, ROWS_PER_CLUSTER * problem.k)
    return size if len(problem.X) > 1.5 * size else len(problem.X)


def _sample(run: Run, labels: Labels, rdists: Floats, size: int) -> tuple[Rows, Floats]:
    """Return rows and weights that stand in for all the rows.

    A row's chance is part equal, part by its cost and part by its cluster's smallness, so that a
    small far group is there whether or not it has a centre yet.
    """
    problem = run.problem
    chances = rdists / (problem.weighted(rdists).sum() or 1.0)  # for each unit of a row's weight
    sizes = np.bincount(labels, problem.weights, problem.k)
    total = sizes.sum()
    chances += (1 / total + 1 / (problem.k * np.where(sizes, sizes, 1))).take(labels)
    rows, counts = np.unique(run.draw(problem.weighted(chances), size), return_counts=True)
    return rows, counts / (total * chances[rows])


def swap_search(run: Run, plain: Outcome, search: Search) -> Iterator[Floats]:
    """Yield ever better centres, as judged on a sample of the rows."""
    problem = run.problem
    _, sample = run.sample(max(SWAP_SAMPLE_ROWS, 20 * problem.k))
    aside = run.aside(replace(sample, tol=1e-4))
    route = Route(aside)
    best = finish(lloyd(route, plain.centres, SETTLING_ROUNDS))
    # The far quicker search for means finds the same groups wherever they are clear.
    for centres in deque(search(run, plain), maxlen=1):
        if (outcome := finish(lloyd(route, centres, SETTLING_ROUNDS))).objective < best.objective:
            best = outcome
            yield best.centres
    cost = (TRIAL_ROUNDS + 3) * len(sample.X) * scan_cost(problem.metric, *best.centres.shape)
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
    found = run.problem.nearest(centres)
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


def _proposals(run: Run, plain: Outcome, search: Search) -> Iterator[Floats]:
    problem = run.problem
    if problem.medoids:
        rows = medoids.nearest_rows(problem, plain.centres)
        aside = run.aside(run.sample(medoids.sample_size(problem), including=rows)[1])
        proposals = medoids.search(aside, plain.centres)
    else:
        aside, squares = run.aside(), problem.metric.is_euclidean
        proposals = search(aside, plain) if squares else swap_search(aside, plain, search)
    for proposal in proposals:
        run.absorb(aside)
        yield proposal
    run.absorb(aside)


def _settle(run: Run, route: Route, centres: Floats) -> Outcome:
    if run.problem.medoids:
        outcome = finish(medoids.medoids(route.run, centres))
    else:
        outcome = finish(lloyd(route, centres, run.problem.max_iter))
    run.absorb(route.run)
    return outcome


def in_percent(gain: float) -> str:
    """Write a share of the objective to two figures, however small it is."""
    return np.format_float_positional(100 * gain, 2, fractional=False, trim="-")


def _step(run: Run, before: Floats, centres: Floats, objective: float, gain: float) -> Step:
    # A centre was put somewhere new if it is now nearer to where another one was.
    embed = run.problem.metric.embed
    nearest = _nearest([(embed(centres), embed(before))])
    moved = np.flatnonzero(nearest != np.arange(len(centres)))
    x = in_percent(gain)
    if len(moved):
        text = Message("A centre moves to where it helps more. The objective falls by {x}%.", x=x)
    else:
        text = Message("Borders shift between clusters. The objective falls by {x}%.", x=x)
    return run.step("refine", Message("Refine"), text, centres, objective=objective, moved=moved)
