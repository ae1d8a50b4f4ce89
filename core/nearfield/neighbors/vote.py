"""The KNN vote: find the k nearest rows, weigh them, and the class with the most weight wins."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, as_floats
from nearfield.kernels.neighbors.types import (
    CUSTOM,
    EXPONENTIAL,
    GAUSSIAN,
    INVERSE,
    UNIFORM,
    VoteRules,
)
from nearfield.messages import InputError, Message
from nearfield.neighbors.search import Neighbours, Search

Weights: TypeAlias = str | Callable[[Floats], ArrayLike] | None


@dataclass(frozen=True)
class _Decay:
    """Weights that fall with distance, scaled so that the nearest neighbour has 1.

    Far from the data, where the plain formula would be zero for all, the nearest then decides.
    """

    width: float
    code: ClassVar[int]

    def __post_init__(self) -> None:
        if not isinstance(self.width, Real) or not 0 < self.width < math.inf:
            raise InputError("The width must be a number above 0, not {value!r}.", value=self.width)
        object.__setattr__(self, "width", float(self.width))

    def __call__(self, distances: ArrayLike) -> Floats:
        """Return the weights of distances whose last axis runs over one query's neighbours."""
        given = as_floats(distances, "distances")
        rows = given.reshape(-1, np.atleast_1d(given).shape[-1])
        return Weighting(self.code, self.width).of(rows).reshape(given.shape)


class Gaussian(_Decay):
    """Weights in proportion to exp(−d² / 2 width²), for a neighbour model's `weights`.

    Parameters
    ----------
    width : float
        The distance at which a weight has fallen to 0.61 of an exact match's.
    """

    code = GAUSSIAN


class Exponential(_Decay):
    """Weights in proportion to exp(−d / width), which suit a `LearnedDistance`.

    Parameters
    ----------
    width : float
        The distance over which a weight falls to 0.37 of itself.
    """

    code = EXPONENTIAL


@dataclass(frozen=True)
class WeightKind:
    title: Message
    parameter: Callable[[float], Weights]  # from a width to an estimator's `weights`
    has_width: bool = False


WEIGHTS = {
    "uniform": WeightKind(Message("Uniform"), lambda _: "uniform"),
    "distance": WeightKind(Message("Inverse distance"), lambda _: "distance"),
    "gaussian": WeightKind(Message("Gaussian"), Gaussian, has_width=True),
    "exponential": WeightKind(Message("Exponential"), Exponential, has_width=True),
}

_CODES = {None: UNIFORM, "uniform": UNIFORM, "distance": INVERSE}


@dataclass(frozen=True)
class Weighting:
    """A checked `weights` parameter. Kernels take its `code` and `width`."""

    code: int
    width: float = 1.0
    function: Callable[[Floats], ArrayLike] | None = None
    by_row: Floats | None = field(default=None, compare=False)  # a factor for each training row

    @classmethod
    def checked(cls, weights: Weights) -> "Weighting":
        if isinstance(weights, _Decay) and type(weights).__call__ is _Decay.__call__:
            return cls(weights.code, weights.width)
        if callable(weights):
            return cls(CUSTOM, function=weights)
        if isinstance(weights, str | None) and weights in _CODES:
            return cls(_CODES[weights])
        raise InputError(
            "Unknown weights {name!r}. Use 'uniform', 'distance', Gaussian(width) or a function.",
            name=weights,
        )

    def of_rows(self, rows: Rows, distances: Floats) -> Floats:
        """Return the weights of these training rows, which lie at these distances."""
        weights = self.of(distances)
        return weights if self.by_row is None else weights * self.by_row[rows]

    def of(self, distances: Floats) -> Floats:
        """Return weights for [queries, k] distances. Each query's sum is finite and above 0."""
        if self.function is not None:
            return _usable(as_floats(self.function(distances.copy()), "weights"), distances.shape)
        weights = np.empty_like(distances)
        kernels.neighbors.vote.weigh(self.code, self.width, distances, weights)
        return weights


def _usable(weights: Floats, shape: tuple[int, ...]) -> Floats:
    """Infinite weights share all the weight, and weights that are all zero become equal."""
    if weights.shape != shape or not (weights >= 0).all():
        raise InputError(
            "The weights function must return one weight for each distance, none negative or NaN."
        )
    largest = weights.max(axis=1, keepdims=True)
    scaled = np.ldexp(weights, -np.frexp(largest)[1])  # by a power of two, so that ties stay ties
    return np.asarray(np.where((largest == 0) | np.isinf(largest), weights == largest, scaled))


@dataclass(frozen=True, eq=False)
class Votes:
    winners: Labels  # places in `classes_`
    confidence: Floats  # the winner's probability
    margins: Floats  # its share of the vote less the runner-up's: 0 for a tie, 1 if unanimous
    probabilities: Floats | None = None  # [queries, classes]: shares before any balancing


def vote(
    search: Search,
    queries: Floats | None,
    k: int,
    weighting: Weighting,
    targets: Sequence[VoteRules],
    n_jobs: int | None,
    probabilities: bool = False,
) -> list[Votes]:
    """Return the queries' votes on each target column. No queries means the training rows.

    Balancing moves the decision, and leaves the probabilities as they are.
    """
    count = len(search.X if queries is None else queries)
    results = [
        Votes(
            np.empty(count, np.int32),
            np.empty(count),
            np.empty(count),
            np.empty((count, rules.classes)) if probabilities else None,
        )
        for rules in targets
    ]

    def decide(which: Rows, nearest: Neighbours) -> None:
        rows, weights = nearest.rows, weighting.of(nearest.distances)
        deciding = weights if weighting.by_row is None else weights * weighting.by_row[rows]
        for rules, result in zip(targets, results, strict=True):
            votes = count_votes(rules, rows, deciding)
            result.winners[which] = votes.winners
            result.confidence[which], result.margins[which] = votes.confidence, votes.margins
            if result.probabilities is not None or deciding is not weights:
                whole = weights.cumsum(axis=1)[:, -1:]  # added in order, as the totals are
                shares = class_totals(rules, rows, weights) / whole
                result.confidence[which] = shares[np.arange(len(rows)), votes.winners]
                if result.probabilities is not None:
                    result.probabilities[which] = shares

    search.map(decide, queries, k, n_jobs)
    return results


def count_votes(rules: VoteRules, rows: Rows, weights: Floats) -> Votes:
    """Add up each class's weight among [queries, k] neighbours, and take the greatest."""
    winners, figures = np.empty(len(rows), np.int32), np.empty((2, len(rows)))
    kernels.neighbors.vote.count_votes(
        rules, rows, weights, np.zeros(rules.classes), winners, figures
    )
    return Votes(winners, figures[0], figures[1])


def class_totals(rules: VoteRules, rows: Rows, weights: Floats) -> Floats:
    """Return [queries, classes] sums of weights, added in the same order as `count_votes` does."""
    cells = rules.labels[rows] + rules.classes * np.arange(len(rows))[:, None]
    totals = np.bincount(cells.ravel(), weights.ravel(), len(rows) * rules.classes)
    return np.asarray(totals, np.float64).reshape(len(rows), -1)
