"""The float32 screen: nearest centres by dot products, with a proof of each answer or none.

Rows x and centres c are shifted and scaled before they are narrowed. With u = 2⁻²⁴, narrowing and
summing move a squared distance D² by under (columns + 6) u (|x| + |c|)². As |c| ≤ |x| + D, that is
under g (8 |x|² + 2 D²), where g = (columns + 16) u also covers the rounding of the bound itself.
The bound does not depend on the other centres, so a far group does not spoil it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.tiles import fetch_rows, keep_two
from nearfield.kernels.vectors import LANES32, fma, load, splat, sqrt, store, unsigned

WIDTH = 2 * LANES32  # with four centres, eight running sums: enough to keep the multipliers busy


@inline
def two_least(
    tile: NDArray[Any], weights: NDArray[Any], far: Any, X: NDArray[Any], rows: Rows, next_row: int
) -> tuple[Any, Any]:
    """Return `keep_two` of the scores `weights[j] · (row, 1)`, for each half of a tile's rows.

    Meanwhile the next tile's rows, from `rows[next_row]` on, are brought into the cache.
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
        for column in range(columns):
            a, b = load(tile, column * WIDTH), load(tile, column * WIDTH + LANES32)
            w0, w1 = splat(weights[j0, column]), splat(weights[j1, column])
            w2, w3 = splat(weights[j2, column]), splat(weights[j3, column])
            a0, a1, a2, a3 = fma(a, w0, a0), fma(a, w1, a1), fma(a, w2, a2), fma(a, w3, a3)
            b0, b1, b2, b3 = fma(b, w0, b0), fma(b, w1, b1), fma(b, w2, b2), fma(b, w3, b3)
        label, one = splat(np.float32(j)), splat(np.float32(1))
        low, high, label = keep_two(low, a0, label), keep_two(high, b0, label), label + one
        low, high, label = keep_two(low, a1, label), keep_two(high, b1, label), label + one
        low, high, label = keep_two(low, a2, label), keep_two(high, b2, label), label + one
        low, high = keep_two(low, a3, label), keep_two(high, b3, label)
    return low, high


@kernel
def screen(
    X: Floats,
    rows: Rows,
    origin: Floats,
    scale: float,
    weights: NDArray[np.float32],
    labels: Labels,
    margins: Floats,
) -> None:
    """Set each listed row's nearest centre, and a lower bound on its margin over the next.

    `weights[j]` is −2c and then |c|², padded to a multiple of four centres. A label is proven
    only where its margin is positive: after an overflow the margin is NaN.
    """
    columns = X.shape[1]
    tile, found = np.zeros((columns, WIDTH), np.float32), np.empty((2, WIDTH), np.float32)
    g = (columns + 16) * 2.0**-24
    underflow = splat(np.float32(1e-30 + 1e-290 * scale * scale))  # in float32, and in float64
    zero, far = splat(np.float32(0)), splat(np.float32(np.inf))
    for first in range(0, len(rows), WIDTH):
        count = min(WIDTH, len(rows) - first)
        for lane in range(count):
            row = unsigned(rows[first + lane])
            for column in range(columns):
                tile[column, lane] = (X[row, column] - origin[column]) * scale
        low, high = two_least(tile, weights, far, X, rows, first + WIDTH)
        for half in range(2):
            label, near, second = high if half else low
            length = zero
            for column in range(columns):
                a = load(tile, column * WIDTH + half * LANES32)
                length = fma(a, a, length)
            error = fma(length, splat(np.float32(8 * g)), underflow)
            least = sqrt((second + length - error) * splat(np.float32(1 - 2 * g)))
            most = sqrt((near + length + error) * splat(np.float32(1 + 4 * g)))
            store(found, half * LANES32, label)
            store(found, WIDTH + half * LANES32, least - most)
        unit = 1 / scale
        for lane in range(count):
            at = unsigned(first + lane)
            labels[at], margins[at] = found[0, lane], found[1, lane] * unit
