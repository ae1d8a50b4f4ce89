"""The exact distance. Every faster route must agree with `rdist`, bit for bit."""

import math
from typing import Any

from nearfield.arrays import Floats
from nearfield.kernels.codes import CHEBYSHEV, COSINE, EUCLIDEAN, MANHATTAN, MINKOWSKI
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.vectors import absolute, maximum, signed


@inline
def fold(code: int, total: Any, gap: Any) -> Any:
    """Take one column's gap into a running reduced distance. Both are numbers, or both are vectors.

    It serves the codes for which `metrics.SUPPORTED` allows `VECTORS`. For cosine the
    outcome is twice the reduced distance.
    """
    if code == MANHATTAN:
        return total + absolute(gap)
    if code == CHEBYSHEV:
        return maximum(total, absolute(gap))
    return total + gap * gap


@inline
def _folded(code: int, A: Floats, i: int, B: Floats, j: int) -> float:
    total = 0.0
    for column in range(A.shape[1]):
        total = fold(code, total, A[i, column] - B[j, column])
    return total


@inline
def squared(A: Floats, i: int, B: Floats, j: int) -> float:
    """Return the squared Euclidean distance between `A[i]` and `B[j]`."""
    return _folded(signed(EUCLIDEAN), A, i, B, j)


@inline
def rdist(code: int, p: float, A: Floats, i: int, B: Floats, j: int) -> float:
    """Return the reduced distance: the cheap form that orders rows as the distance does.

    That is the square for Euclidean, and the distance itself for the other metrics.
    """
    if code == EUCLIDEAN:
        return squared(A, i, B, j)
    if code == MANHATTAN:
        return _folded(signed(MANHATTAN), A, i, B, j)
    if code == CHEBYSHEV:
        return _folded(signed(CHEBYSHEV), A, i, B, j)
    if code == COSINE:
        return _cosine(A, i, B, j)
    return _minkowski(p, A, i, B, j) if code == MINKOWSKI else math.nan


@inline
def root(code: int, reduced: float) -> float:
    """Turn a `rdist` into the distance."""
    return math.sqrt(reduced) if code == EUCLIDEAN else reduced


@inline
def span(code: int, p: float, reduced: float) -> float:
    """Turn a `rdist` into a length that obeys the triangle inequality."""
    if code == EUCLIDEAN:
        return math.sqrt(reduced)
    if code == COSINE:
        return math.sqrt(2 * reduced)  # the chord between unit rows
    return math.pow(reduced, p) if p < 1 else reduced


@inline
def _cosine(A: Floats, i: int, B: Floats, j: int) -> float:
    """For unit rows, 1 − a·b is half the squared gap, which does not cancel at small angles."""
    a_has_direction = b_has_direction = False
    for column in range(A.shape[1]):
        a_has_direction |= A[i, column] != 0
        b_has_direction |= B[j, column] != 0
    return 0.5 * squared(A, i, B, j) if a_has_direction and b_has_direction else 1.0


@inline
def _minkowski(p: float, A: Floats, i: int, B: Floats, j: int) -> float:
    """Divide by the gap with the largest power first, so that no power overflows."""
    unit = abs(A[i, 0] - B[j, 0])
    for column in range(1, A.shape[1]):
        gap = abs(A[i, column] - B[j, column])
        unit = max(unit, gap) if p > 0 else min(unit, gap)
    if unit == 0:
        return 0.0
    total = 0.0
    for column in range(A.shape[1]):
        gap = abs(A[i, column] - B[j, column])
        total += 1.0 if gap == unit else math.pow(gap / unit, p)
    return float(unit * math.pow(total, 1 / p))


@kernel
def normalise(X: Floats, out: Floats) -> None:
    """Scale each row to unit length. An all-zero row stays zero."""
    for i in range(X.shape[0]):
        largest = 0.0
        for column in range(X.shape[1]):
            largest = max(largest, abs(X[i, column]))
        total = 0.0
        for column in range(X.shape[1]):
            out[i, column] = X[i, column] / largest if largest else 0.0
            total += out[i, column] * out[i, column]
        length = math.sqrt(max(total, 1.0))
        for column in range(X.shape[1]):
            out[i, column] /= length


@kernel
def rdist_table(code: int, p: float, A: Floats, B: Floats, out: Floats) -> None:
    for i in range(A.shape[0]):
        for j in range(B.shape[0]):
            out[i, j] = rdist(code, p, A, i, B, j)
