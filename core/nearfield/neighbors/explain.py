"""Why a query gets its answer."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, Rows, as_floats
from nearfield.messages import InputError, Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.search import NO_ROW
from nearfield.neighbors.vote import class_totals, count_votes


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """One query's k nearest training rows, nearest first."""

    rows: Rows
    distances: Floats
    weights: Floats  # relative to each other; all 1 when uniform
    last_place_tied: bool  # a later row is exactly as near as the k-th, and lost for being later


@dataclass(frozen=True, eq=False)
class Explanation(Neighbourhood):
    """A neighbourhood and its vote. Classes are given by their places in `classes_`."""

    labels: Rows  # each neighbour's class
    shares: Floats  # each class's share of the weight
    winner: int
    tied: tuple[int, ...]  # the classes that tied for first place, or nothing
    tie_break: Message | None  # how that tie was broken


def one_query(
    model: NeighbourModel, query: ArrayLike, leave_out: int | None
) -> tuple[Floats, Rows]:
    """Return a single query and the row to leave out, as a `Search` takes them."""
    Q = model._checked_query(as_floats(query, "query").reshape(1, -1))
    if leave_out is not None and not (
        isinstance(leave_out, Integral) and 0 <= leave_out < model.n_samples_fit_
    ):
        raise InputError("There is no training row {row!r} to leave out.", row=leave_out)
    model.search_.check_k(model.checked_k(), leave_out is not None)
    left_out = NO_ROW if leave_out is None else leave_out
    return model.search_.metric.embed(Q), np.array([left_out], np.int64)


def neighbourhood(
    model: NeighbourModel, query: ArrayLike, leave_out: int | None = None
) -> Neighbourhood:
    """Return the rows behind a classifier's or a regressor's answer for one query."""
    Q, left_out = one_query(model, query, leave_out)
    k, available = model.checked_k(), model.n_samples_fit_ - (leave_out is not None)
    found = model.search_.nearest(Q, left_out, min(k + 1, available))
    distances, rows = found.distances[0], found.rows[0]
    tied = len(rows) > k and distances[k] == distances[k - 1] and rows[k] > rows[k - 1]
    weights = model.checked_weighting().of_rows(rows[None, :k], distances[None, :k])
    return Neighbourhood(rows[:k], distances[:k], weights[0], bool(tied))


def explain(
    model: KNeighborsClassifier, query: ArrayLike, leave_out: int | None = None
) -> Explanation:
    """Return the vote that `predict` holds for one query, without training row `leave_out`."""
    near, rules = neighbourhood(model, query, leave_out), model.vote_rules()
    totals = class_totals(rules, near.rows[None], near.weights[None])[0]
    leaders = np.flatnonzero(totals == totals.max()).tolist()
    tie_break = (
        Message("The vote is tied, so the first of those classes wins.")
        if rules.lowest
        else Message("The vote is tied, so the class with the nearest member wins.")
    )
    return Explanation(
        **vars(near),
        labels=rules.labels[near.rows].astype(np.int64),
        shares=totals / near.weights.cumsum()[-1],
        winner=int(count_votes(rules, near.rows[None], near.weights[None]).winners[0]),
        tied=tuple(leaders) if len(leaders) > 1 else (),
        tie_break=tie_break if len(leaders) > 1 else None,
    )
