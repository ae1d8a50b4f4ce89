"""Locally weighted regression (Cleveland, 1979)."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, as_floats, as_matrix, as_weights
from nearfield.estimator import Estimator
from nearfield.kernels import codes
from nearfield.messages import InputError, Message
from nearfield.neighbors.targets import r_squared_of
from nearfield.regression.polynomial import Polynomial, as_target, terms_of
from nearfield.regression.smoothers import Smoother, SortedSmoother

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


class LocalRegression(Estimator):
    """Predict by a polynomial fitted to the rows near each query, the nearest counting most.

    Parameters
    ----------
    span : the share of the rows, above 0 and at most 1, that a neighbourhood holds.
    degree : 0 for a constant, 1 for a line, 2 for a parabola.
    kernel : "tricube" or "gaussian".
    robust_iterations : how often to fit again with less weight on rows with large residuals.

    Attributes
    ----------
    robustness_ : each training row's weight after the robust passes, from 0 to 1.
    """

    _estimator_type = "regressor"

    def __init__(
        self,
        span: float = 2 / 3,
        *,
        degree: int = 1,
        kernel: str = "tricube",
        robust_iterations: int = 0,
    ) -> None:
        self.span = span
        self.degree = degree
        self.kernel = kernel
        self.robust_iterations = robust_iterations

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
        self._smoother = _made_robust(smoother.trusting(ones), self.robust_iterations)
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
        predicted = self.predict(X)
        truth, shares = as_target(y, len(predicted)), as_weights(sample_weight, len(predicted))
        return r_squared_of(predicted[:, None], truth[:, None], shares)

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
        smoother = smoother.trusting(np.maximum(bisquare, _LEAST_ROBUSTNESS))
    return smoother
