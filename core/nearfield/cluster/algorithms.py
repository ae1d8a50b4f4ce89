"""The table of algorithms, and which combinations are possible."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.cluster.assignment import Elkan, Route
from nearfield.cluster.centres import Moments, tally
from nearfield.cluster.lloyd import conclude, fastest_route, lloyd
from nearfield.cluster.medoids import medoids
from nearfield.cluster.nearest import scan_all
from nearfield.cluster.problem import Outcome, Run, Steps, Stop
from nearfield.cluster.seeding import STARTS
from nearfield.messages import Message
from nearfield.metrics import Claim, Metric

WINDOW = 10  # one batch's estimate is noisy, so `tol` compares the means of this many


def minibatch(run: Run, centres: Floats) -> Steps[Outcome]:
    """Sculley (2010): each centre is the running mean of the rows that it has won."""
    problem, metric = run.problem, run.problem.metric
    seen = Moments(metric.embed(centres).copy(), np.zeros((problem.k, problem.X.shape[1] + 2)))
    estimates: list[float] = []
    stop: Stop = "batches"
    total = float(problem.weighted(np.ones(len(problem.X))).sum())
    # Rows that are drawn by their weights count once each. A batch of all the rows is weighted.
    counted = problem if problem.batch_size >= len(problem.X) else replace(problem, weights=None)
    for rows in _batches(run):
        run.round += 1
        run.distances += len(rows) * problem.k
        found = scan_all(metric, problem.X[rows], metric.embed(centres), problem.n_jobs)
        mean = float(np.average(found.near, weights=counted.weights))
        estimates.append(mean * total + problem.left_out)
        fresh = np.flatnonzero(seen.sizes[found.labels] == 0)
        if len(fresh):  # a start may be far from the data, so sums are taken from a row it has won
            clusters, first = np.unique(found.labels[fresh], return_index=True)
            seen.anchors[clusters] = problem.X[rows[fresh[first]]]
        seen = Moments(seen.anchors, seen.sums + tally(counted, rows, found.labels, seen.anchors))
        before, centres = centres, seen.centres(problem, centres)
        yield run.step(
            "batch",
            Message("Batch {round}", round=run.round),
            Message("The centres move toward a random batch of size {n:,}.", n=len(rows)),
            centres,
            assigned_to=before,
            objective=estimates[-1],
            batch=problem.overlay(rows),
        )
        if problem.tol and _has_levelled(estimates, problem.tol):
            stop = "gain"
            break
    route = Route(run)
    route.assign(centres)
    title, caption = Message("Final assignment"), Message("Every point joins its nearest centre.")
    yield run.step("assign", title, caption, centres, objective=route.objective(centres))
    return (yield from conclude(route, centres, len(estimates), stop))


def _batches(run: Run) -> Iterator[Rows]:
    """Deal the rows into batches. None comes up again until too few are left for a batch.

    Weighted rows are drawn by their weights instead, and so may come up at any time.
    """
    n, left = len(run.problem.X), run.problem.max_iter
    size = min(run.problem.batch_size, n)
    while left:
        count = min(left, n // size)
        if (weights := run.problem.weights) is None or size == n:
            dealt = run.rng.choice(n, (count, size), replace=False)
        else:
            dealt = run.rng.permutation(run.draw(weights, count * size)).reshape(count, size)
        yield from np.sort(dealt)
        left -= count


def _has_levelled(estimates: list[float], tol: float) -> bool:
    if len(estimates) % WINDOW or len(estimates) < 2 * WINDOW:
        return False
    before, after = sum(estimates[-2 * WINDOW : -WINDOW]), sum(estimates[-WINDOW:])
    return before - after <= tol * before


@dataclass(frozen=True)
class Algorithm:
    title: Message
    steps: Callable[[Run, Floats], Steps[Outcome]]


def _rounds(route: Callable[[Run], Route]) -> Callable[[Run, Floats], Steps[Outcome]]:
    return lambda run, centres: lloyd(route(run), centres, run.problem.max_iter)


ALGORITHMS = {
    "auto": Algorithm(Message("Lloyd"), _rounds(fastest_route)),
    "lloyd": Algorithm(Message("Lloyd, every distance"), _rounds(Route)),
    "elkan": Algorithm(Message("Elkan"), _rounds(Elkan)),
    "minibatch": Algorithm(Message("Mini-batch"), minibatch),
    "medoids": Algorithm(Message("Medoids"), medoids),
}


def conflict(algorithm: str, metric: Metric, init: str | None = None) -> Message | None:
    """Return why these choices cannot run together, or None. `init` is None for given centres."""
    if not isinstance(algorithm, str) or algorithm not in ALGORITHMS:
        return Message(
            "Unknown algorithm {name!r}. Choose from: {choices}.",
            name=algorithm,
            choices=", ".join(ALGORITHMS),
        )
    if init is not None and init not in STARTS:
        return Message(
            "Unknown start {name!r}. Give an array of centres, or choose from: {choices}.",
            name=init,
            choices=", ".join(STARTS),
        )
    if metric.p < 0 and algorithm != "medoids":
        return Message("Negative p has no centre to move to. Use medoids, or a positive p.")
    if algorithm == "minibatch" and metric.kind.centre_rule != "mean":
        return Message("Mini-batch needs a mean. Use Euclidean or cosine, or another algorithm.")
    if algorithm == "elkan" and not metric.claims(Claim.TRIANGLE):
        return Message("Elkan's bounds do not hold for this metric. Use Lloyd.")
    return None
