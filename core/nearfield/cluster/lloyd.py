"""Lloyd's rounds: assign and move until nothing changes."""

from dataclasses import replace

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.assignment import Hamerly, HamerlyWithMeans, Route
from nearfield.cluster.cells import Filtering
from nearfield.cluster.centres import find_centres
from nearfield.cluster.nearest import SCREEN_COLUMNS, is_large
from nearfield.cluster.problem import Outcome, Problem, Run, Step, Steps, Stop
from nearfield.kernels import codes
from nearfield.messages import Message
from nearfield.metrics import Claim
from nearfield.parallel import checkpoint

FEW_ROWS = 256  # so few, like points in the plane, take the plain route, which compiles soonest


def fastest_route(run: Run) -> Route:
    """Return the fastest way to assign among those that the metric claims."""
    problem, metric = run.problem, run.problem.metric
    (rows, columns), large = problem.X.shape, is_large(problem.X, problem.k)
    if problem.uses_means and metric.claims(Claim.SQUARES | Claim.TRIANGLE):
        if large and columns <= codes.CELL_COLUMNS:
            return Filtering(run)
        if large or (rows > FEW_ROWS and columns >= SCREEN_COLUMNS):
            return HamerlyWithMeans(run)
    bounded = large and metric.claims(Claim.TRIANGLE) and not problem.medoids
    return Hamerly(run) if bounded else Route(run)


def lloyd(route: Route, centres: Floats, max_iter: int) -> Steps[Outcome]:
    """Assign each row to its nearest centre, move each centre to its rows, and repeat."""
    run, rule = route.run, StoppingRule(max_iter, route.problem.tol)
    while True:
        run.round += 1
        changed = route.assign(centres)
        full = np.count_nonzero(route.sizes()) == len(centres)
        objective = route.objective(centres) if run.is_watched or route.problem.tol else np.nan
        if run.is_watched:
            yield _assign_step(route, centres, objective, changed if rule.moves else None)

        if stop := rule.reason(centres, objective, changed, full):
            break

        if not full:
            yield (step := _rescue_step(route, centres))
            centres = step.centres
            continue
        before, centres = centres, route.move(centres)
        if run.is_watched:
            caption = route.problem.metric.kind.move
            yield _move_step(run, caption, before, centres, route.objective(centres))

    return (yield from conclude(route, centres, rule.moves, stop))


class StoppingRule:
    """Follows the rounds, and says when there should be no further move."""

    def __init__(self, max_iter: int, tol: float) -> None:
        self.moves, self._max_iter, self._tol = 0, max_iter, tol
        self._objective, self._visited = np.inf, set[int]()

    def reason(self, centres: Floats, objective: float, changed: int, full: bool) -> Stop | None:
        """Return why to stop after this assignment, or count the move that follows it."""
        place = hash(centres.tobytes())
        if self.moves and not changed and full:
            return "stable"
        if place in self._visited:
            return "cycle"
        if self.moves == self._max_iter:
            return "limit"
        if self._tol and full and self._objective - objective < self._tol * self._objective:
            return "gain"
        self._visited.add(place)
        self.moves, self._objective = self.moves + 1, objective
        return None


def conclude(route: Route, centres: Floats, moves: int, stop: Stop) -> Steps[Outcome]:
    """End a run, once the centres of any empty clusters have been put on far rows.

    Each pass brings a row to distance 0 and takes none farther, so this ends.
    """
    while len(empty := np.flatnonzero(route.sizes() == 0)):
        rows = farthest_rows(route.problem, centres, route.labels(), len(empty))
        centres = centres.copy()
        centres[empty[: len(rows)]] = route.problem.metric.restore(route.problem.X[rows])
        changed = route.assign(centres)
        if not changed:
            break  # the far rows differ from their centres by rounding alone
        yield route.run.step(
            "assign",
            Message("Empty cluster"),
            Message("A centre with no points takes the point that is farthest from its centre."),
            centres,
            objective=route.objective(centres),
            changed=changed,
            moved=empty[: len(rows)],
        )
    return Outcome(centres, route.labels().copy(), route.objective(centres), moves, stop)


def farthest_rows(problem: Problem, centres: Floats, labels: Labels, count: int) -> Rows:
    """Return up to `count` distinct rows that are farthest from their centres."""
    rdists, rows = problem.own_rdists(centres, labels), list[int]()
    while len(rows) < count and rdists[row := int(rdists.argmax())] > 0:
        checkpoint()
        rows.append(row)
        ties = np.flatnonzero(rdists == rdists[row])
        rdists[ties[(problem.X[ties] == problem.X[row]).all(axis=1)]] = 0
    return np.array(rows, np.int64)


def _assign_step(route: Route, centres: Floats, objective: float, changed: int | None) -> Step:
    if route.saved is not None and changed is not None:
        caption = Message(
            "Bounds saved {saved:.0%} of the distances. Points that switched: {changed:,}.",
            saved=route.saved,
            changed=changed,
        )
    elif changed is not None:
        caption = Message(
            "Each point joins its nearest centre. Points that switched: {changed:,}.",
            changed=changed,
        )
    else:
        caption = Message("Each point joins its nearest centre.")
    return route.run.step(
        "assign",
        Message("Round {round}, assign", round=route.run.round),
        caption,
        centres,
        objective=objective,
        changed=changed,
        saved=route.saved,
        skipped=route.skipped,
    )


def _move_step(
    run: Run, caption: Message, before: Floats, centres: Floats, objective: float
) -> Step:
    title = Message("Round {round}, move", round=run.round)
    return run.step("move", title, caption, centres, assigned_to=before, objective=objective)


def _rescue_step(route: Route, centres: Floats) -> Step:
    """Move, after handing each empty cluster one of the rows farthest from their centres."""
    problem, labels = route.problem, route.labels().copy()
    empty = np.flatnonzero(route.sizes() == 0)
    rows = farthest_rows(problem, centres, labels, len(empty))
    labels[rows] = empty[: len(rows)]
    moved = find_centres(problem, labels, centres, np.bincount(labels, minlength=problem.k) > 0)
    caption = Message(
        "The centres move. One with no points takes the point farthest from its centre."
    )
    objective = problem.objective(problem.own_rdists(moved, labels))
    step = _move_step(route.run, caption, centres, moved, objective)
    return replace(step, moved=empty[: len(rows)])
