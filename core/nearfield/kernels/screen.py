"""The float32 screen: squared distances from dot products, with one bound on their error.

Points x and y of d columns are shifted, scaled and narrowed. Narrowing and a float32 sum move
|x|² + |y|² − 2 x·y by less than (2d + 12) · 2⁻²⁴ · (|x|² + |y|²). With t = `tolerance(d)`, which
exceeds that factor, the stored norms are n(x) = (1 − t) |x|² − `FLOOR`. So for the computed
s = n(x) + n(y) − 2 x·y and the true distance D,

    s ≤ D² ≤ s + 2.1 t (|x|² + |y|²) + 8 `FLOOR`.

The search for nearest centres is here. Those for neighbours and for medoids use the same bound.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.tiles import fetch_rows, keep_two
from nearfield.kernels.vectors import LANES32, fma, lane, load, splat, sqrt, store, unsigned

WIDTH = 2 * LANES32  # with four centres, eight running sums: enough to keep the multipliers busy
FLOOR = 1e-30  # above all that the float32 sums can lose by underflow
_LONGEST = 1e30  # a squared length past this could overflow float32 in a sum

Singles = NDArray[np.float32]


@inline
def tolerance(columns: int) -> float:
    return (2 * columns + 24) * 2.0**-24


@borrowing
@kernel
def narrow(
    X: Floats, origin: Floats, scale: float, tile: int, values: Singles, norms: Singles
) -> None:
    """Store rows in column-major tiles. One that is too long for float32 gets the norm −∞."""
    columns = X.shape[1]
    for i in range(len(X)):
        first, norm = i // tile * tile * columns + i % tile, 0.0
        for column in range(columns):
            value = (X[i, column] - origin[column]) * scale
            values[first + column * tile] = value
            norm += value * value
        norms[i] = norm * (1 - tolerance(columns)) - FLOOR
        if norm > _LONGEST:
            norms[i] = -np.inf
            for column in range(columns):
                values[first + column * tile] = 0.0


@inline
def two_least(
    tile: NDArray[Any], weights: NDArray[Any], far: Any, X: NDArray[Any], rows: Rows, next_row: int
) -> tuple[Any, Any]:
    """Return `keep_two` of the scores `weights[j] · (row, 1)`, for each half of a tile's rows.

    Meanwhile a later tile's rows, from `rows[next_row]` on, are brought into the cache.
    """
    columns = weights.shape[1] - 1
    # Rows are asked for a few at a time: a long burst stalls, and each batch has a cost.
    share, ahead = max(1 + (WIDTH - 1) // (weights.shape[0] // 4), 64 // X.shape[1]), next_row
    low = high = (splat(np.float32(0)), far, far)
    for j in range(0, weights.shape[0], 4):
        if ahead < next_row + WIDTH:
            fetch_rows(X, rows, ahead, min(ahead + share, next_row + WIDTH))
            ahead += share
        j0, j1, j2, j3 = unsigned(j), unsigned(j + 1), unsigned(j + 2), unsigned(j + 3)
        a0 = b0 = splat(weights[j0, columns])
        a1 = b1 = splat(weights[j1, columns])
        a2 = b2 = splat(weights[j2, columns])
        a3 = b3 = splat(weights[j3, columns])
        has_four = weights[j2, columns] < lane(far, 0)  # or the last two are padding
        for column in range(columns):
            a, b = load(tile, column * WIDTH), load(tile, column * WIDTH + LANES32)
            w0, w1 = splat(weights[j0, column]), splat(weights[j1, column])
            a0, a1, b0, b1 = fma(a, w0, a0), fma(a, w1, a1), fma(b, w0, b0), fma(b, w1, b1)
            if has_four:
                w2, w3 = splat(weights[j2, column]), splat(weights[j3, column])
                a2, a3, b2, b3 = fma(a, w2, a2), fma(a, w3, a3), fma(b, w2, b2), fma(b, w3, b3)
        label, one = splat(np.float32(j)), splat(np.float32(1))
        low, high, label = keep_two(low, a0, label), keep_two(high, b0, label), label + one
        low, high, label = keep_two(low, a1, label), keep_two(high, b1, label), label + one
        low, high, label = keep_two(low, a2, label), keep_two(high, b2, label), label + one
        low, high = keep_two(low, a3, label), keep_two(high, b3, label)
    return low, high


@kernel
def nearest_centres(
    X: Floats,
    rows: Rows,
    origin: Floats,
    scale: float,
    weights: Singles,
    labels: Labels,
    margins: Floats,
) -> None:
    """Set each listed row's nearest centre, and a lower bound on its margin over the next.

    `weights[j]` is −2c and then n(c), padded to a multiple of four centres. A label is proven
    only where its margin is positive: after an overflow the margin is NaN.
    """
    columns = X.shape[1]
    tile, found = np.zeros((columns, WIDTH), np.float32), np.empty((2, WIDTH), np.float32)
    t = tolerance(columns) + 2.0**-21  # the extra covers the rounding of the bounds themselves
    zero, far = splat(np.float32(0)), splat(np.float32(np.inf))
    for first in range(0, len(rows), WIDTH):
        count = min(WIDTH, len(rows) - first)
        for i in range(count):
            row = unsigned(rows[first + i])
            for column in range(columns):
                tile[column, i] = (X[row, column] - origin[column]) * scale
        low, high = two_least(tile, weights, far, X, rows, first + WIDTH)
        for half in range(2):
            label, near, second = high if half else low
            length = zero
            for column in range(columns):
                a = load(tile, column * WIDTH + half * LANES32)
                length = fma(a, a, length)
            # |c|² ≤ 2 |x|² + 2 D² takes the centre out of the bound, so a far one spoils nothing.
            low_norm = fma(length, splat(np.float32(1 - 2 * t)), splat(np.float32(-FLOOR)))
            high_norm = fma(length, splat(np.float32(1 + 7 * t)), splat(np.float32(8 * FLOOR)))
            least = sqrt((second + low_norm) * splat(np.float32(1 - t)))
            most = sqrt((near + high_norm) * splat(np.float32(1 + 6 * t)))
            store(found, half * LANES32, label)
            store(found, WIDTH + half * LANES32, least - most)
        unit = 1 / scale
        for i in range(count):
            at = unsigned(first + i)
            labels[at], margins[at] = found[0, i], found[1, i] * unit
