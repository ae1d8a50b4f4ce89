"""Locally weighted regression (Cleveland, 1979)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from nearfield import kernels
from nearfield.arrays import Floats, Rows, as_floats, as_matrix
from nearfield.estimator import Estimator
from nearfield.kernels import codes
from nearfield.messages import InputError, Message
from nearfield.metrics import EUCLIDEAN
from nearfield.neighbors.targets import r_squared_of
from nearfield.neighbors.validation import CrossValidator, checked_rows, dealt
from nearfield.parallel import checkpoint, map_chunks
from nearfield.pipeline.scaling import Preparation
from nearfield.regression.polynomial import Polynomial, as_target, terms_of

# An outlier keeps this trace of weight, so that a place with only outliers near it has a fit.
_LEAST_ROBUSTNESS = 1e-100


@dataclass(frozen=True)
class Kernel:
    """How a row's weight falls with its distance."""

    title: Message
    shape: int


KERNELS = {
    "tricube": Kernel(Message("Tricube"), codes.TRICUBE),
    "gaussian": Kernel(Message("Gaussian"), codes.GAUSSIAN),
}


@dataclass(eq=False)
class Smoother:
    """Training rows and settings. It weighs every row for every query."""

    X: Floats
    y: Floats  # less `level`, so that an offset costs no digits
    level: float
    robustness: Floats  # a factor for each row's weight
    span: float
    shape: int
    terms: Rows

    def weights(self, queries: Floats, left_out: Rows | None = None) -> tuple[Floats, Floats]:
        """Return the weight of every row for each query, and each query's radius."""
        weights = EUCLIDEAN.distances(EUCLIDEAN.rdists(queries, self.X))
        if left_out is not None:
            weights[np.arange(len(queries)), left_out] = np.inf
        last = self._neighbour_count(left_out) - 1
        radii = np.partition(weights, last, axis=1)[:, last].copy()
        kernels.regression.weigh(self.shape, weights, radii, self.robustness)
        return weights, radii

    def polynomials(self, queries: Floats, left_out: Rows | None = None) -> Polynomial:
        """Fit at each query, without the row that `left_out` names for it."""
        weights, _ = self.weights(queries, left_out)
        return Polynomial.weighted(self.X, self.y, self.level, self.terms, weights)

    def smooth(self, queries: Floats, *, leave_out: bool = False) -> Floats:
        """Return the fitted value at each query. With `leave_out`, the queries are `X`."""

        def chunk(start: int, stop: int) -> Floats:
            part, left_out = queries[start:stop], None
            if leave_out:
                checkpoint(start / len(queries))
                left_out = np.arange(start, stop, dtype=np.int64)
            return self.polynomials(part, left_out).at(part)

        return np.concatenate(map_chunks(chunk, len(queries), self._query_cost()))

    def _query_cost(self) -> float:
        terms = len(self.terms)
        return self.X.size + len(self.X) * (8 + self.span * terms**2 / 2) + terms**3 / 6

    def _neighbour_count(self, left_out: Rows | None) -> int:
        """Count as R's lowess does, where 1/3 of 21 rows is 7 despite rounding."""
        rows = len(self.X) - (left_out is not None)
        return min(rows, max(2, math.floor(self.span * rows + 1e-7)))


@dataclass(eq=False)
class SortedSmoother(Smoother):
    """One feature in rising order, summed up in nested blocks that a query takes whole."""

    def __post_init__(self) -> None:
        layout, rows = kernels.regression, len(self.X)
        sizes = [1 << bits for bits in range(layout.SMALLEST_BITS, 32, layout.LEVEL_BITS)]
        levels = [self._blocks_of(size) for size in sizes if size <= rows]
        self.blocks = np.concatenate([np.empty((0, 2, layout.POWERS)), *levels])

    def polynomials(self, queries: Floats, left_out: Rows | None = None) -> Polynomial:
        training = (self.X.ravel(), self.y, self.robustness, self.blocks)
        count = self._neighbour_count(left_out)
        own = np.full(len(queries), -1, np.int64) if left_out is None else left_out
        return Polynomial.solving(
            lambda *out: kernels.regression.sum_blocks(
                self.shape, *training, count, queries, own, *out
            ),
            (len(queries), 1),
            self.terms,
            self.level,
        )

    def _query_cost(self) -> float:
        return 500 * math.log2(len(self.X) + 1)

    def _blocks_of(self, size: int) -> Floats:
        powers = kernels.regression.POWERS
        blocks = np.zeros((len(self.X) // size, 2, powers))

        def chunk(start: int, stop: int) -> None:
            rows = slice(start * size, stop * size)
            kernels.regression.summarise(
                self.X.ravel()[rows], self.y[rows], self.robustness[rows], size, blocks[start:stop]
            )

        map_chunks(chunk, len(blocks), 2 * powers * size)
        return blocks


@dataclass(frozen=True, eq=False)
class LocalFit:
    """What lies behind the prediction at one place."""

    value: float
    radius: float  # rows farther than this have no weight
    weights: Floats  # from 0 to 1, for each training row
    polynomial: Polynomial

    def predict(self, X: ArrayLike) -> Floats:
        """Return this place's constant, line or parabola at other places."""
        return self.polynomial.predict(X)


@dataclass(eq=False, repr=False)
class LocalRegression(Estimator):
    """Predict by a polynomial fitted to the rows near each query, the nearest counting most.

    Parameters
    ----------
    span : float, default=2/3
        The share of the rows, above 0 and at most 1, that a neighbourhood holds.
    degree : {0, 1, 2}, default=1
        Whether to fit a constant, a line or a parabola.
    kernel : {"tricube", "gaussian"}, default="tricube"
        How a row's weight falls with its distance.
    robust_iterations : int, default=0
        How often to fit again with less weight on rows with large residuals.

    Attributes
    ----------
    robustness_ : ndarray of shape (n_samples,)
        Each training row's weight after the robust passes, from 0 to 1.
    """

    _estimator_type = "regressor"

    span: float = 2 / 3
    _: KW_ONLY
    degree: int = 1
    kernel: str = "tricube"
    robust_iterations: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep a copy of the rows, and run the robust passes."""
        self._check_parameters()
        rows = as_matrix(X)
        target = as_target(y, len(rows))
        terms, level = terms_of(rows.shape[1], self.degree), float(np.median(target))
        route, order = Smoother, np.arange(len(rows))
        if rows.shape[1] == 1:
            route, order = SortedSmoother, np.argsort(rows[:, 0], kind="stable")
        shape, ones = KERNELS[self.kernel].shape, np.ones(len(rows))
        smoother = route(rows[order], target[order] - level, level, ones, self.span, shape, terms)
        self._smoother = _made_robust(smoother, self.robust_iterations)
        self._places = np.empty_like(order)  # where the smoother keeps each training row
        self._places[order] = np.arange(len(rows))
        self.robustness_ = self._smoother.robustness[self._places]
        self._remember_columns(X, rows)
        return self

    def predict(self, X: ArrayLike | None) -> Floats:
        """Return the fitted value at each row. None predicts each training row from the others."""
        if X is not None:
            queries = self._checked_query(X)
            return self._smoother.smooth(queries)
        self._check_fitted()
        if len(self._places) < 2:
            raise InputError("With one row there is no other to predict it from. Add more rows.")
        return self._smoother.smooth(self._smoother.X, leave_out=True)[self._places]

    def local_fit(self, query: ArrayLike) -> LocalFit:
        """Return the weights and the polynomial that `predict` uses at one place."""
        place = self._checked_query(as_floats(query, "query").reshape(1, -1))
        weights, radii = self._smoother.weights(place)
        polynomial = self._smoother.polynomials(place)
        value = float(polynomial.at(place)[0])
        return LocalFit(value, float(radii[0]), weights[0, self._places], polynomial)

    def score(
        self, X: ArrayLike | None, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return R² of the predictions for `X`."""
        return r_squared_of(self.predict(X), y, sample_weight)

    def _check_parameters(self) -> None:
        if not isinstance(self.span, Real) or not 0 < float(self.span) <= 1:
            raise InputError(
                "span = {value!r} is not a share of the rows. Use a number above 0, up to 1.",
                value=self.span,
            )
        if not isinstance(self.degree, Integral) or self.degree not in (0, 1, 2):
            raise InputError("degree = {value!r} is not offered. Use 0, 1 or 2.", value=self.degree)
        if not isinstance(self.kernel, str) or self.kernel not in KERNELS:
            raise InputError(
                "Unknown kernel {name!r}. Choose from: {choices}.",
                name=self.kernel,
                choices=", ".join(KERNELS),
            )
        if not isinstance(self.robust_iterations, Integral) or self.robust_iterations < 0:
            raise InputError(
                "robust_iterations = {value!r} is not a count. Use a whole number from 0.",
                value=self.robust_iterations,
            )


def _made_robust(smoother: Smoother, passes: int) -> Smoother:
    """Weigh each row by the bisquare of its residual, which is 0 from six median residuals on."""
    for _ in range(passes):
        residuals = np.abs(smoother.y - (smoother.smooth(smoother.X) - smoother.level))
        limit = 6 * np.median(residuals)
        if limit <= 1e-7 * residuals.mean():
            break  # most rows are fitted exactly, and the median is only rounding noise
        bisquare = (1 - np.minimum(residuals / limit, 1) ** 2) ** 2
        smoother = replace(smoother, robustness=np.maximum(bisquare, _LEAST_ROBUSTNESS))
    return smoother


@dataclass(frozen=True, eq=False)
class SpanScores:
    """For each span, how well all rows were predicted from the other folds."""

    spans: tuple[float, ...]
    scores: Floats  # R²
    rmse: Floats

    @property
    def best_span(self) -> float:
        """The span with the least error, and among equals the smoothest."""
        return max(s for s, e in zip(self.spans, self.rmse, strict=True) if e == self.rmse.min())


def cross_validate_span(
    model: LocalRegression,
    X: ArrayLike,
    y: ArrayLike,
    spans: Iterable[float],
    cv: int | str = 5,
    preparation: Preparation | None = None,
    random_state: int | None = None,
) -> SpanScores:
    """Score `model` at each span on the same folds, fitting `preparation` on each fold's own rows.

    `cv` is a number of folds or "loo". Neither `model` nor `preparation` is changed.
    """
    rows, spans = checked_rows(X, preparation), tuple(spans)
    if not spans:
        raise InputError("There is no span to try. Give at least one.")
    validator = dealt(rows, as_target(y, len(rows)), cv, preparation, random_state)
    return score_spans(model, validator, spans)


def score_spans(
    model: LocalRegression, validator: CrossValidator, spans: tuple[float, ...]
) -> SpanScores:
    actual, predicted = validator.actual, predict_at_spans(model, validator, spans)
    scores = np.array([r_squared_of(each, actual) for each in predicted])
    return SpanScores(spans, scores, np.hypot.reduce(predicted - actual, 1) / len(actual) ** 0.5)


def predict_at_spans(
    model: LocalRegression, validator: CrossValidator, spans: Sequence[float]
) -> Floats:
    """Return [spans, tested rows] predictions, each made without the row's fold."""
    predicted = np.empty((len(validator.y), len(spans)))
    for fold, X, Q in validator:
        for at, span in enumerate(spans):
            fitted = replace(model, span=span).fit(X, validator.y[fold.train])
            predicted[fold.test, at] = fitted.predict(Q)
    return predicted[validator.folds.tested].T
