"""Yinyang k-means (Ding and others, 2015): lower bounds from each row to groups of centres.

It runs on the int16 lattice, and all lengths are in its steps. Of G groups, centre j is in group
j mod G. A row's `held` centre is no farther than `upper[row]`, and `lower[row, group]` is at most
the distance to any other centre of that group. A row beyond the lattice has an infinite `upper`.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import types
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import REACH
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.kmeans.assign import quick_squared
from nearfield.kernels.kmeans.lattice import BLUR
from nearfield.kernels.screen import WIDTH
from nearfield.kernels.vectors import (
    LANES32,
    Vector,
    _helper,
    _shuffle,
    count_bits,
    fma,
    least,
    less_bits,
    load,
    lowest_bit,
    maximum,
    minimum,
    prefetch,
    signed,
    splat,
    sqrt,
    store,
    to_float,
    total,
    unsigned,
    where_less,
)

# The centres: in float64, on the lattice, their squared lengths there, and in blocks.
Centres: TypeAlias = tuple[Floats, Labels, Floats, NDArray[np.int32]]
# How far each centre, and the farthest of each group, has come since each round.
Drifts: TypeAlias = tuple[NDArray[np.float32], NDArray[np.int16]]
# For each row: the round of its bounds, and then `held`, `upper` and `lower`.
Bounds: TypeAlias = tuple[Labels, Labels, Floats, NDArray[np.int16]]
# Working space: chosen rows, their places and their margins; then, for a batch, its pairs of a row
# and a group, their products, and a table of its rows.
Space: TypeAlias = tuple[Rows, Rows, Floats, Rows, Floats, Floats]

FARTHEST = 2**15 - 1  # a lower bound goes no higher, so that it fits int16
BATCH, STRETCH = 32, 512  # rows that stay together in the first cache, and in the second
SQUARE, NEAR = range(2)  # of a row: its squared length, and the distance to its held centre
FINE = 1e-4  # far more than rounding in float64 moves a length on the lattice


# Vectors of int16, with twice the lanes of a float32 vector. `vectors` compares and stores them.

_SHORTS = ir.VectorType(ir.IntType(16), WIDTH)


@_helper(lambda array, at: Vector(types.int16))
def load_shorts(builder: Any, array: Any, at: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [at]), _SHORTS.as_pointer()), align=1)


@_helper(lambda whole: Vector(types.int16))
def splat_short(builder: Any, whole: Any) -> Any:
    """Return an integer from 0 to `FARTHEST` in every lane."""
    short, index = builder.trunc(whole, _SHORTS.element), ir.IntType(32)(0)
    first = builder.insert_element(_SHORTS(ir.Undefined), short, index)
    return _shuffle(builder, first, first, [0] * WIDTH)


@_helper(lambda low, high: Vector(types.int16))
def to_shorts(builder: Any, low: Any, high: Any) -> Any:
    """Join two float32 vectors, whose values must be from 0 to `FARTHEST`, and round them down."""
    both = _shuffle(builder, low, high, range(WIDTH))
    return builder.trunc(builder.fptosi(both, ir.VectorType(ir.IntType(32), WIDTH)), _SHORTS)


@_helper(lambda a, b: a)
def lowered(builder: Any, a: Any, b: Any) -> Any:
    """Return `a - b`, or 0 where that is negative."""
    return builder.select(builder.icmp_unsigned(">", a, b), builder.sub(a, b), _SHORTS(None))


# The bounds.


@inline
def _error(points: Labels) -> float:
    """Return √columns + 1: the most that the lattice, and all other rounding, moves a distance."""
    return math.sqrt(2 * points.shape[1]) + 1


@inline
def _fetch(array: NDArray[Any], row: int) -> None:
    for column in range(0, array.shape[1], 64 // array.itemsize):
        prefetch(array, row * array.shape[1] + column)


@inline
def _dot(A: Labels, i: int, B: Labels, j: int) -> int:
    width, dots = A.shape[1], splat(np.int32(0))
    for pair in range(0, width, LANES32):
        dots = fma(load(A, i * width + pair), load(B, j * width + pair), dots)
    return signed(total(dots))


@inline
def _apply_drifts(rows: Rows, moves: Drifts, bounds: Bounds, most: int, margins: Floats) -> None:
    """Bring the rows' bounds up to date, and set their margins.

    A row with over `most` groups in doubt gets the margin NaN, and is left for `_measure_all`.
    """
    (drifts, group_drifts), (stamps, held, upper, lower) = moves, bounds
    groups = lower.shape[1]
    for i in range(len(rows)):
        _fetch(lower, rows[min(i + 4, len(rows) - 1)])
        row, nearest, doubts = rows[i], splat_short(FARTHEST), 0
        since, limit = signed(stamps[row]), _limit(upper[row])
        for group in range(0, groups, WIDTH):
            at = row * groups + group
            drift = load_shorts(group_drifts, since * groups + group)
            lows = lowered(load_shorts(lower, at), drift)
            store(lower, at, lows)
            nearest = minimum(nearest, lows)
            doubts += count_bits(less_bits(lows, limit))
        upper[row] += drifts[since, held[row]]
        stamps[row] = len(drifts) - 1
        margins[i] = np.nan if doubts > most else least(nearest) - upper[row]


@inline
def _limit(reach: float) -> Any:
    """Return what a bound is under if its group may be within `reach`."""
    return splat_short(signed(minimum(reach + 2, np.float64(FARTHEST))))


@inline
def _bounds(scores: Any, square: float, error: float) -> Any:
    squares = fma(to_float(scores), splat(np.float32(2)), splat(np.float32(square - BLUR)))
    bounds = maximum(sqrt(squares) - splat(np.float32(error)), splat(np.float32(0)))  # also NaN
    return minimum(bounds, splat(np.float32(FARTHEST)))


@inline
def _keep_least(
    lower: NDArray[np.int16], at: int, low: Any, high: Any, square: float, error: float
) -> None:
    bounds = to_shorts(_bounds(low, square, error), _bounds(high, square, error))
    store(lower, at, minimum(bounds, load_shorts(lower, at)))


@inline
def _measure_all(
    points: Labels, rows: Rows, blocks: NDArray[np.int32], bounds: Bounds, squares: Floats
) -> None:
    """Take the rows' bounds afresh, for `_tighten` to finish: `upper` is now to the nearest centre.

    `blocks[block, :, lane]` is a centre as the int16 screen takes it. `squares` is scratch space.
    """
    _, _, upper, lower = bounds
    groups, pairs, error = lower.shape[1], blocks.shape[1] - 1, _error(points)
    for first in range(0, len(rows), BATCH):
        last = min(first + BATCH, len(rows)) - 1
        for i in range(first, last + 1):
            squares[i - first] = _dot(points, rows[i], points, rows[i])
            for group in range(0, groups, WIDTH):
                store(lower, rows[i] * groups + group, splat_short(FARTHEST))
        for block in range(len(blocks)):
            start, group = block * (pairs + 1) * WIDTH, block * WIDTH % groups
            for ahead in range(last + 1 + block, min(last + 1 + BATCH, len(rows)), len(blocks)):
                _fetch(points, rows[ahead])
            for i in range(first, last + 1, 4):
                i1, i2, i3 = min(i + 1, last), min(i + 2, last), min(i + 3, last)
                r0, r1 = unsigned(rows[i]), unsigned(rows[i1])
                r2, r3 = unsigned(rows[i2]), unsigned(rows[i3])
                a0 = a1 = a2 = a3 = load(blocks, start + pairs * WIDTH)
                b0 = b1 = b2 = b3 = load(blocks, start + pairs * WIDTH + LANES32)
                for pair in range(pairs):
                    at = start + pair * WIDTH
                    a, b = load(blocks, at), load(blocks, at + LANES32)
                    x0, x1 = splat(points[r0, pair]), splat(points[r1, pair])
                    x2, x3 = splat(points[r2, pair]), splat(points[r3, pair])
                    a0, a1, a2, a3 = fma(a, x0, a0), fma(a, x1, a1), fma(a, x2, a2), fma(a, x3, a3)
                    b0, b1, b2, b3 = fma(b, x0, b0), fma(b, x1, b1), fma(b, x2, b2), fma(b, x3, b3)
                _keep_least(lower, rows[i] * groups + group, a0, b0, squares[i - first], error)
                _keep_least(lower, rows[i1] * groups + group, a1, b1, squares[i1 - first], error)
                _keep_least(lower, rows[i2] * groups + group, a2, b2, squares[i2 - first], error)
                _keep_least(lower, rows[i3] * groups + group, a3, b3, squares[i3 - first], error)
        for i in range(first, last + 1):
            # A bound is L = ⌊√(D̂² − b) − error⌋, for a lattice distance D̂ and 0 ≤ b ≤ 2 BLUR.
            # So the true distance is D ≤ D̂ + error ≤ L + 1 + 2 error + √(2 BLUR).
            # Where L is capped this is too low, but it only guides `_tighten`, which replaces it.
            upper[rows[i]] = _nearest_group(lower, rows[i]) + 2 * error + 1 + math.sqrt(2 * BLUR)


@inline
def _nearest_group(lower: NDArray[np.int16], row: int) -> float:
    nearest = splat_short(FARTHEST)
    for group in range(0, lower.shape[1], WIDTH):
        nearest = minimum(nearest, load_shorts(lower, row * lower.shape[1] + group))
    return np.float64(least(nearest))


@inline
def _open_groups(
    lower: NDArray[np.int16], row: int, reach: float, tag: int, out: Rows, count: int
) -> tuple[int, float]:
    """Add to `out[:count]` the groups within reach, each plus `tag`, and clear their bounds.

    Return the new count, and the least bound that is left.
    """
    groups, limit = lower.shape[1], _limit(reach)
    rest = cleared = splat_short(FARTHEST)
    for first in range(0, groups, 64):
        near = 0
        for bit in range(0, min(64, groups - first), WIDTH):
            bounds = load_shorts(lower, row * groups + first + bit)
            near |= less_bits(bounds, limit) << bit
            bounds = where_less(bounds, limit, cleared, bounds)
            store(lower, row * groups + first + bit, bounds)
            rest = minimum(rest, bounds)
        at, count = count, count + count_bits(near)
        while True:  # five at a time, needed or not: a loop of each would end mispredicted
            for _ in range(5):
                out[unsigned(at)] = tag + first + lowest_bit(near | -(1 << 63))
                at, near = at + 1, near & (near - 1)
            if not near:
                break
    return count, np.float64(least(rest))


@inline
def _tighten(
    finely: bool,
    X: Floats,
    points: Labels,
    rows: Rows,
    forms: Centres,
    scale: float,
    bounds: Bounds,
    space: Space,
) -> int:
    """Measure the centres that the bounds leave in doubt, and count those distances.

    Each row then holds the nearest, which is proven where its margin in `space` is positive.
    Distances are taken on the lattice, or `finely` in float64. Each stage runs through a whole
    batch, so that the processor can overlap the rows.
    """
    (centres, snapped, squares, _), (_, held, upper, lower) = forms, bounds
    _, _, margins, pairs, products, found = space
    k, groups, measured = len(centres), lower.shape[1], len(rows)
    error = FINE if finely else _error(points)
    for first in range(0, len(rows), BATCH):
        size, count = min(BATCH, len(rows) - first), 0
        for i in range(size):
            row = rows[first + i]
            own = signed(held[row])
            found[SQUARE, i] = _dot(points, row, points, row)
            if finely:
                _fetch(X, rows[min(first + i + 1, len(rows) - 1)])
                found[NEAR, i] = math.sqrt(quick_squared(X, row, centres, own)) * scale
            else:
                dot = _dot(points, row, snapped, own)
                found[NEAR, i] = math.sqrt(found[SQUARE, i] + squares[own] - 2 * dot)
            _fetch(lower, row)
        for i in range(size):
            _fetch(points, rows[min(first + BATCH + i, len(rows) - 1)])
            row = rows[first + i]
            reach = minimum(upper[row], found[NEAR, i] + error)
            count, margins[first + i] = _open_groups(lower, row, reach, i << 32, pairs, count)
        for base in range(0, k, groups):
            for m in range(count):
                i, j = pairs[m] >> 32, min(base + (pairs[m] & 0xFFFFFFFF), k - 1)
                row = rows[unsigned(first + i)]
                if finely:
                    products[m] = math.sqrt(quick_squared(X, row, centres, j)) * scale
                else:
                    products[m] = squares[unsigned(j)] - 2 * _dot(points, row, snapped, j)
            for m in range(count):
                pair = pairs[m]
                i, j = unsigned(pair >> 32), base + (pair & 0xFFFFFFFF)
                row = rows[unsigned(first + (pair >> 32))]
                own = signed(held[unsigned(row)])
                if j >= k or j == own:
                    continue
                length = products[m] if finely else math.sqrt(found[SQUARE, i] + products[m])
                if length < found[NEAR, i]:
                    held[unsigned(row)], found[NEAR, i], j, length = j, length, own, found[NEAR, i]
                bound, at = maximum(length - error, 0.0), unsigned(first + (pair >> 32))
                place = unsigned(row), unsigned(np.uint32(j) % np.uint32(groups))
                lower[place] = minimum(signed(lower[place]), signed(bound))
                margins[at], measured = minimum(margins[at], bound), measured + 1
        for i in range(size):
            reach = found[NEAR, i] + error if found[SQUARE, i] < REACH**2 else np.inf
            upper[rows[first + i]], margins[first + i] = reach, margins[first + i] - reach
    return measured


@borrowing
@kernel
def screen(
    X: Floats,
    points: Labels,
    rows: Rows,
    centres: Centres,
    drifts: Drifts,
    bounds: Bounds,
    scale: float,
    most: int,
    labels: Labels,
    margins: Floats,
    space: Space,
) -> int:
    """Do as the int16 screen does, a `STRETCH` of rows at a time, and count the distances."""
    (exact, _, _, blocks), (chosen, places, fresh, _, _, _) = centres, space
    held, measured = bounds[1], 0
    for first in range(0, len(rows), STRETCH):
        some, own = rows[first : first + STRETCH], margins[first : first + STRETCH]
        _apply_drifts(some, drifts, bounds, most, own)
        count = 0
        for i in range(len(some)):
            chosen[count] = some[i]
            count += math.isnan(own[i])
        _measure_all(points, chosen[:count], blocks, bounds, fresh)
        measured += count * len(exact)
        for finely in range(2):
            count = 0
            for i in range(len(some)):
                chosen[count], places[count] = some[i], i
                count += (not own[i] > 0) & ((finely == 0) | (own[i] != -np.inf))
            measured += _tighten(
                finely == 1, X, points, chosen[:count], centres, scale, bounds, space
            )
            for i in range(count):
                own[places[i]] = fresh[i]
        for i in range(len(some)):
            labels[first + i], own[i] = held[some[i]], own[i] / scale
    return measured
