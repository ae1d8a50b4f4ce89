"""The int16 screen: nearest centres among rows and centres that are rounded to whole numbers.

Such rows are a quarter of the size, and multiply twice as fast as float32. Within `REACH` of the
origin their dot products are exact in int32. Rounding moves a point by at most √columns / 2, so it
moves a distance by at most √columns, and the difference of two distances by twice that.
"""

import math

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import REACH
from nearfield.kernels.jit import borrowing, kernel
from nearfield.kernels.kmeans.screen import WIDTH, two_least
from nearfield.kernels.vectors import (
    LANES32,
    fma,
    load,
    load_across,
    maximum,
    minimum,
    splat,
    sqrt,
    store,
    to_float,
    unsigned,
    where_less,
)

_LOST = 2.0**15 - 1  # over `REACH`
BLUR = 1024  # squares are under 2³², so each of their four roundings to float32 is at most 128


@borrowing
@kernel
def snap(X: Floats, origin: Floats, scale: float, out: NDArray[np.int16]) -> None:
    """Round shifted and scaled rows into the zeroed `out`. One beyond `REACH` stays beyond it."""
    for i in range(X.shape[0]):
        square = np.int64(0)
        for column in range(X.shape[1]):
            value = (X[i, column] - origin[column]) * scale
            whole = np.int32(np.rint(minimum(maximum(value, -_LOST), _LOST)))
            out[i, column] = whole
            square += np.int32(whole * whole)
        if square >= REACH**2:  # its true square might overflow
            for column in range(X.shape[1]):
                out[i, column] = 0 if column else _LOST


@borrowing
@kernel
def screen(
    points: Rows,
    rows: Rows,
    scale: float,
    weights: NDArray[np.int32],
    labels: Labels,
    margins: Floats,
    starts: Rows,
    tile: NDArray[np.int32],
    found: NDArray[np.float32],
) -> None:
    """Do as the float32 screen does, for `points` from `snap` that are viewed as int64.

    `weights[j]` is −c in pairs and then ⌊|c|² / 2⌋, padded to a multiple of four centres.
    """
    pairs, unit = weights.shape[1] - 1, 1 / scale
    # The extra 1 is far more than the roots' rounding, or that of the exact distances.
    error = splat(np.float32(2 * math.sqrt(2 * pairs) + 1))
    blur, two, far = splat(np.float32(BLUR)), splat(np.float32(2)), splat(np.int32(2**31 - 1))
    for first in range(0, len(rows), WIDTH):
        count = min(WIDTH, len(rows) - first)
        for lane in range(WIDTH):
            starts[lane] = rows[unsigned(first + min(lane, count - 1))] * points.shape[1]
        for lane in range(0, WIDTH, LANES32):
            for pair in range(0, pairs, 4):
                vectors = load_across(points, starts[lane:], pair // 2)
                for i in range(4):
                    store(tile, (pair + i) * WIDTH + lane, vectors[i])
        low, high = two_least(tile, weights, far, points, rows, first + WIDTH)
        for half in range(2):
            label, near, second = high if half else low
            square = splat(np.int32(0))
            for pair in range(pairs):
                a = load(tile, pair * WIDTH + half * LANES32)
                square = fma(a, a, square)
            least = sqrt(fma(to_float(second), two, to_float(square) - blur))
            most = sqrt(fma(to_float(near), two, to_float(square) + blur))
            margin = where_less(
                square, splat(np.int32(REACH**2)), least - most - error, splat(np.float32(0))
            )
            store(found, half * LANES32, label)
            store(found, WIDTH + half * LANES32, margin)
        for lane in range(count):
            at = unsigned(first + lane)
            labels[at], margins[at] = found[0, lane], found[1, lane] * unit
