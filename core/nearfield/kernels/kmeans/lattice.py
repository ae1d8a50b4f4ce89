"""The int16 screen: nearest centres among rows and centres that are rounded to whole numbers.

Such rows are a quarter of the size, and multiply twice as fast as float32. Within `REACH` of the
origin their dot products are exact in int32. Rounding moves a row by at most e = √columns / 2.
Centres near the origin go on a lattice that is m times as fine, and move by at most r ≤ e / m.

A margin is D_b − D_a, for the distances to two centres that are at most S apart. As the row moves,
it changes at a rate of at most 2 min(1, S / (D_a + D_b)), by the Dunkl–Williams inequality. So

    error ≤ 2r + 2e · min(1, S / (D_a + D_b − 2e)).
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import REACH
from nearfield.kernels.jit import borrowing, kernel
from nearfield.kernels.kmeans.assign import quick_squared
from nearfield.kernels.screen import WIDTH, two_least
from nearfield.kernels.vectors import (
    LANES32,
    fma,
    load,
    load_across,
    maximum,
    minimum,
    signed,
    splat,
    sqrt,
    store,
    to_float,
    unsigned,
    where_less,
)

Placed: TypeAlias = tuple[float, float, float]  # m, r and S

_LOST = 2.0**15 - 1  # over `REACH`
BLUR = 1024  # squares are under 2³², so each of their five roundings to float32 is under 200
FEW_CENTRES = 32  # with more, S is not worth measuring pair by pair


@borrowing
@kernel
def snap(X: Floats, origin: Floats, scale: float, out: NDArray[np.int16], squares: Labels) -> None:
    """Round shifted and scaled rows into the wider `out`, and set their squared lengths.

    A row beyond `REACH` stays beyond it.
    """
    for i in range(X.shape[0]):
        square = np.int64(0)
        for column in range(X.shape[1], out.shape[1]):
            out[i, column] = 0
        for column in range(X.shape[1]):
            value = (X[i, column] - origin[column]) * scale
            whole = np.int32(np.rint(minimum(maximum(value, -_LOST), _LOST)))
            out[i, column] = whole
            square += np.int32(whole * whole)
        squares[i] = min(int(square), REACH**2)
        if square >= REACH**2:  # its true square might overflow
            for column in range(X.shape[1]):
                out[i, column] = 0 if column else _LOST


@kernel
def place(
    centres: Floats, origin: Floats, scale: float, finest: float, weights: NDArray[np.int32]
) -> Placed:
    """Fill the zeroed `weights`. If a centre is out of reach, m is 0.

    `weights[j]` is −mc in pairs and then ⌊m |c|² / 2⌋, padded to a multiple of four centres.
    """
    (k, columns), shorts, radius = centres.shape, weights.view(np.int16), 0.0
    for j in range(k):
        square = 0.0
        for column in range(columns):
            square += ((centres[j, column] - origin[column]) * scale) ** 2
        radius = max(radius, math.sqrt(square) + math.sqrt(columns) / 2)
    if not radius < REACH:
        return 0.0, 0.0, 0.0
    m, r = float(math.floor(min(REACH / radius, finest))), 0.0
    for j in range(k):
        square = moved = 0.0
        for column in range(columns):
            value = (centres[j, column] - origin[column]) * scale * m
            whole = np.rint(value)
            shorts[j, column] = -whole
            square, moved = square + whole * whole, moved + (whole - value) ** 2
        weights[j, -1], r = square / (2 * m), max(r, math.sqrt(moved) / m)
    for j in range(k, len(weights)):
        weights[j, -1] = 2**31 - 1
    if k > FEW_CENTRES:
        return m, r, 2 * radius
    widest = 0.0
    for j in range(k):
        for other in range(j):
            widest = max(widest, quick_squared(centres, j, centres, other))
    return m, r, math.sqrt(widest) * scale + math.sqrt(columns)


@kernel
def screen(
    points: Rows,
    lengths: Labels,
    rows: Rows,
    scale: float,
    weights: NDArray[np.int32],
    placed: Placed,
) -> tuple[Labels, Floats]:
    """Do as the float32 screen does, for `points` from `snap` that are viewed as int64."""
    (m, r, spread), pairs, unit = placed, weights.shape[1] - 1, 1 / scale
    labels, margins = np.empty(len(rows), np.int32), np.empty(len(rows))
    own, squares = np.empty(WIDTH, np.int32), np.empty(WIDTH, np.int32)
    found = np.empty((2, WIDTH), np.float32)
    room = np.empty((2 * points.shape[1] + 1) * WIDTH, np.int32)
    tile = room[-signed(room.ctypes.data) % 64 // 4 :]  # on a cache line
    twice_e = math.sqrt(2 * pairs)
    # Lengths are under 2¹⁶, so their few roundings to float32, of 2⁻⁹ each, stay under the 1 / 16.
    fixed, moving = splat(np.float32(2 * r + 1 / 16)), splat(np.float32(twice_e * spread))
    apart, shortfall = splat(np.float32(spread)), splat(np.float32(twice_e + math.sqrt(2 * BLUR)))
    blur, two, far = splat(np.float32(BLUR)), splat(np.float32(2 / m)), splat(np.int32(2**31 - 1))
    for first in range(0, len(rows), WIDTH):
        count = min(WIDTH, len(rows) - first)
        for lane in range(WIDTH):
            own[lane] = rows[unsigned(first + min(lane, count - 1))]
            squares[lane] = lengths[unsigned(own[lane])]
        for lane in range(0, WIDTH, LANES32):
            numbers = load(own, lane)
            for pair in range(0, pairs, 4):
                vectors = load_across(points, numbers, points.shape[1], pair >> 1)
                for i in range(4):
                    store(tile, (pair + i) * WIDTH + lane, vectors[i])
        low, high = two_least(tile, weights, far, points, rows, first + 2 * WIDTH)
        for half in range(2):
            label, near, second = high if half else low
            square = load(squares, half * LANES32)
            least = sqrt(fma(to_float(second), two, to_float(square) - blur))
            most = sqrt(fma(to_float(near), two, to_float(square) + blur))
            error = fixed + moving / maximum(least + most - shortfall, apart)
            margin = where_less(
                square, splat(np.int32(REACH**2)), least - most - error, splat(np.float32(0))
            )
            store(found, half * LANES32, label)
            store(found, WIDTH + half * LANES32, margin)
        for lane in range(count):
            at = unsigned(first + lane)
            labels[at], margins[at] = found[0, lane], found[1, lane] * unit
    return labels, margins
