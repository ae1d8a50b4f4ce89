"""Polynomials fitted by weighted least squares."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nearfield import kernels
from nearfield.arrays import Floats, Rows, as_matrix
from nearfield.messages import InputError
from nearfield.neighbors.targets import as_targets
from nearfield.parallel import map_chunks

MOST_TERMS = 1000  # solving one place's equations then takes about a tenth of a second
_FARTHEST = 1e75  # the square of such a factor, times the largest target, is still finite


@dataclass(frozen=True, eq=False)
class Polynomial:
    """One polynomial, or one for each query, in the factors 1 and `(x - origin) / scale`."""

    terms: Rows  # [terms, 2]: the two factors of each
    origin: Floats  # [polynomials, features]
    scale: Floats  # [polynomials, features]
    coefficients: Floats  # [polynomials, terms]

    @classmethod
    def solving(
        cls,
        write_equations: Callable[[Floats, Floats, Floats], None],
        shape: tuple[int, int],
        terms: Rows,
        level: float,
    ) -> "Polynomial":
        """Solve the equations that a kernel writes for targets from which `level` was taken."""
        origin, scale = np.zeros(shape), np.zeros(shape)
        equations = np.zeros((shape[0], len(terms), len(terms) + 1))
        coefficients = np.empty((shape[0], len(terms)))
        write_equations(origin, scale, equations)
        kernels.regression.solve(equations, coefficients)
        coefficients[:, 0] += level
        return cls(terms, origin, scale, coefficients)

    @classmethod
    def weighted(
        cls, X: Floats, y: Floats, level: float, terms: Rows, weights: Floats
    ) -> "Polynomial":
        """Fit `y + level` once for each row of `weights`."""
        return cls.solving(
            lambda *out: kernels.regression.sum_rows(X, y, terms, weights, *out),
            (len(weights), X.shape[1]),
            terms,
            level,
        )

    def predict(self, X: ArrayLike) -> Floats:
        """Return the value of a single polynomial at each row."""
        rows = as_matrix(X)
        if rows.shape[1] != self.origin.shape[1]:
            raise InputError(
                "X has {given} features, but this fit has {expected}. Give the same columns.",
                given=rows.shape[1],
                expected=self.origin.shape[1],
            )
        cost = 8 * len(self.terms)
        return np.concatenate(map_chunks(lambda a, b: self.at(rows[a:b]), len(rows), cost))

    def at(self, X: Floats) -> Floats:
        """Return each polynomial's value at its own row, or a single one's at every row."""
        factors = np.ones((len(X), X.shape[1] + 1))
        with np.errstate(over="ignore"):
            np.clip((X - self.origin) / self.scale, -_FARTHEST, _FARTHEST, out=factors[:, 1:])
        first, second = (factors.take(factor, axis=1) for factor in self.terms.T)
        values: Floats = (self.coefficients * first * second).sum(axis=1)
        return values


def terms_of(features: int, degree: int) -> Rows:
    """Return a polynomial's terms, the lower degrees first."""
    count = (1, features + 1, (features + 1) * (features + 2) // 2)[degree]
    if count > MOST_TERMS:
        raise InputError(
            "Degree {degree} on {features} features has {count} terms, and the limit is {limit}. "
            "Lower the degree or use fewer features.",
            degree=degree,
            features=features,
            count=count,
            limit=MOST_TERMS,
        )
    if degree == 2:
        return np.column_stack(np.triu_indices(features + 1)).astype(np.int64)
    return np.column_stack([np.zeros(count, np.int64), np.arange(count, dtype=np.int64)])


def as_target(y: ArrayLike | None, count: int) -> Floats:
    """Return `y` as one finite number for each of `count` rows."""
    targets = as_targets(y, count)
    if targets.shape[1] != 1:
        raise InputError("y has several columns. Fit one at a time.")
    return targets.ravel()


def straight_line(X: ArrayLike, y: ArrayLike) -> Polynomial:
    """Return the least-squares line, or plane, through all rows."""
    rows = as_matrix(X)
    target = as_target(y, len(rows))
    level, terms = float(np.median(target)), terms_of(rows.shape[1], 1)
    return Polynomial.weighted(rows, target - level, level, terms, np.ones((1, len(rows))))
