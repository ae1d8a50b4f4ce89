"""Yinyang k-means (Ding and others, 2015): lower bounds from each row to groups of centres.

It runs on the int16 lattice, and all lengths are in its steps. Of G groups, centre j is in group
j mod G. A row's `held` centre is no farther than `upper[row]`, and `lower[row, group]` is at most
the distance to any other centre of that group. A row beyond the lattice has an infinite `upper`.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import REACH
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.kmeans.lattice import BLUR
from nearfield.kernels.screen import WIDTH
from nearfield.kernels.vectors import (
    LANES32,
    LANES64,
    Vector,
    _helper,
    _shuffle,
    count_bits,
    fma,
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
)

_LANES, _SHORT = 2 * LANES32, ir.IntType(16)
_SHORTS = ir.VectorType(_SHORT, _LANES)

FARTHEST = 2**16 - 1  # no two points within `REACH` are so far apart
BATCH, STRETCH = 32, 512  # rows that stay together in the first cache, and in the second
SQUARE, NEAR = range(2)  # of a row: its squared length, and the distance to its held centre
FINE = 1e-4  # far more than rounding in float64 moves a length of up to `FARTHEST`


# Vectors of uint16, with twice the lanes of a float32 vector. `vectors.store` writes them.


def _call(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    signature, name = ir.FunctionType(result, [_SHORTS] * len(vectors)), f"llvm.{name}.v{_LANES}i16"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


@_helper(lambda array, at: Vector(types.uint16))
def load_shorts(builder: Any, array: Any, at: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(array, [at]), _SHORTS.as_pointer()), align=1)


@_helper(lambda whole: Vector(types.uint16))
def splat_short(builder: Any, whole: Any) -> Any:
    """Return an integer from 0 to 65,535 in every lane."""
    short, index = builder.trunc(whole, _SHORT), ir.IntType(32)(0)
    first = builder.insert_element(_SHORTS(ir.Undefined), short, index)
    return _shuffle(builder, first, first, [0] * _LANES)


@_helper(lambda low, high: Vector(types.uint16))
def to_shorts(builder: Any, low: Any, high: Any) -> Any:
    """Join two float32 vectors, whose values must be from 0 to 65,535, and round them down."""
    both = _shuffle(builder, low, high, range(_LANES))
    return builder.trunc(builder.fptosi(both, ir.VectorType(ir.IntType(32), _LANES)), _SHORTS)


@_helper(lambda a, b: a)
def lowered(builder: Any, a: Any, b: Any) -> Any:
    """Return `a - b`, or 0 where that is negative."""
    return _call(builder, "usub.sat", _SHORTS, a, b)


@_helper(lambda a, b: a)
def lesser(builder: Any, a: Any, b: Any) -> Any:
    return _call(builder, "umin", _SHORTS, a, b)


@_helper(lambda vector: types.int64)
def least_short(builder: Any, vector: Any) -> Any:
    return builder.zext(_call(builder, "vector.reduce.umin", _SHORT, vector), ir.IntType(64))


@_helper(lambda a, b: types.int64)
def bits_under(builder: Any, a: Any, b: Any) -> Any:
    """Return an integer whose bit i is set where `a < b` in lane i."""
    bits = builder.bitcast(builder.icmp_unsigned("<", a, b), ir.IntType(_LANES))
    return builder.zext(bits, ir.IntType(64))


@_helper(lambda a, b, then: a)
def replace_under(builder: Any, a: Any, b: Any, then: Any) -> Any:
    """Return `a`, with `then` in the lanes where `a < b`."""
    return builder.select(builder.icmp_unsigned("<", a, b), then, a)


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
def _distance(X: Floats, i: int, centres: Floats, j: int) -> float:
    """Return a distance in float64, but summed in another order than the exact one."""
    columns, squares = X.shape[1], splat(0.0)
    whole = columns - columns % LANES64
    for column in range(0, whole, LANES64):
        gaps = load(X, i * columns + column) - load(centres, j * columns + column)
        squares = fma(gaps, gaps, squares)
    square = total(squares)
    for column in range(whole, columns):
        square += (X[i, column] - centres[j, column]) ** 2
    return math.sqrt(square)


@inline
def _apply_drifts(
    rows: Rows,
    drifts: NDArray[np.float32],
    group_drifts: NDArray[np.uint16],
    stamps: Labels,
    most: int,
    held: Labels,
    upper: Floats,
    lower: NDArray[np.uint16],
    margins: Floats,
) -> None:
    """Bring the rows' bounds up to date, and set their margins.

    `drifts[t]` says, in whole steps, how far the centres have come since the round t. A row with
    over `most` groups in doubt gets the margin NaN, and is left for `_measure_all`.
    """
    groups = lower.shape[1]
    for i in range(len(rows)):
        _fetch(lower, rows[min(i + 4, len(rows) - 1)])
        row, nearest, doubts = rows[i], splat_short(FARTHEST), 0
        since, limit = signed(stamps[row]), _limit(upper[row])
        for group in range(0, groups, WIDTH):
            at = row * groups + group
            drift = load_shorts(group_drifts, since * groups + group)
            bounds = lowered(load_shorts(lower, at), drift)
            store(lower, at, bounds)
            nearest = lesser(nearest, bounds)
            doubts += count_bits(bits_under(bounds, limit))
        upper[row] += drifts[since, held[row]]
        stamps[row] = len(drifts) - 1
        margins[i] = np.nan if doubts > most else least_short(nearest) - upper[row]


@inline
def _limit(reach: float) -> Any:
    """Return what a bound is under if its group may be within `reach`."""
    return splat_short(signed(minimum(reach + 2, np.float64(FARTHEST))))


@inline
def _bounds(scores: Any, square: float, error: float) -> Any:
    squares = fma(to_float(scores), splat(np.float32(2)), splat(np.float32(square - BLUR)))
    bounds = maximum(sqrt(squares) - splat(np.float32(error)), splat(np.float32(0)))  # also NaN
    return minimum(bounds, splat(np.float32(FARTHEST)))  # padding lies farther


@inline
def _keep_least(
    lower: NDArray[np.uint16], at: int, low: Any, high: Any, square: float, error: float
) -> None:
    bounds = to_shorts(_bounds(low, square, error), _bounds(high, square, error))
    store(lower, at, lesser(bounds, load_shorts(lower, at)))


@inline
def _measure_all(
    points: Labels,
    rows: Rows,
    blocks: NDArray[np.int32],
    upper: Floats,
    lower: NDArray[np.uint16],
    squares: Floats,
) -> None:
    """Take the rows' bounds afresh, for `_tighten` to finish: `upper` is now to the nearest centre.

    `blocks[block, :, lane]` is a centre as the int16 screen takes it. `squares` is scratch space.
    """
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
            upper[rows[i]] = _nearest_group(lower, rows[i]) + 2 * error + 1 + math.sqrt(2 * BLUR)


@inline
def _nearest_group(lower: NDArray[np.uint16], row: int) -> float:
    nearest = splat_short(FARTHEST)
    for group in range(0, lower.shape[1], WIDTH):
        nearest = lesser(nearest, load_shorts(lower, row * lower.shape[1] + group))
    return np.float64(least_short(nearest))


@inline
def _open_groups(
    lower: NDArray[np.uint16], row: int, reach: float, tag: int, out: Rows, count: int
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
            near |= bits_under(bounds, limit) << bit
            bounds = replace_under(bounds, limit, cleared)
            store(lower, row * groups + first + bit, bounds)
            rest = lesser(rest, bounds)
        at, count = count, count + count_bits(near)
        while True:  # five at a time, needed or not: a loop of each would end mispredicted
            for _ in range(5):
                out[unsigned(at)] = tag + first + lowest_bit(near | -(1 << 63))
                at, near = at + 1, near & (near - 1)
            if not near:
                break
    return count, np.float64(least_short(rest))


@inline
def _tighten(
    finely: bool,
    X: Floats,
    points: Labels,
    rows: Rows,
    centres: Floats,
    snapped: Labels,
    squares: Floats,
    scale: float,
    held: Labels,
    upper: Floats,
    lower: NDArray[np.uint16],
    margins: Floats,
    pairs: Rows,
    products: Floats,
    found: Floats,
) -> int:
    """Measure the centres that the bounds leave in doubt, and count those distances.

    Each row then holds the nearest, which is proven where its margin is positive. Distances are
    taken on the lattice, or `finely` in float64. The last three arguments are scratch space. Each
    stage runs through a whole batch, so that the processor can overlap the rows.
    """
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
                found[NEAR, i] = _distance(X, row, centres, own) * scale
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
                    products[m] = _distance(X, row, centres, j) * scale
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
    centres: tuple[Floats, Labels, Floats, NDArray[np.int32]],
    drifts: tuple[NDArray[np.float32], NDArray[np.uint16]],
    bounds: tuple[Labels, Labels, Floats, NDArray[np.uint16]],
    scale: float,
    most: int,
    labels: Labels,
    margins: Floats,
    space: tuple[Rows, Rows, Floats, Rows, Floats, Floats],
) -> int:
    """Do as the int16 screen does, and count the distances. Rows go through a `STRETCH` at a time.

    `centres` come in float64, on the lattice, as their squared lengths there, and in blocks.
    """
    exact, snapped, squares, blocks = centres
    stamps, held, upper, lower = bounds
    chosen, places, fresh, pairs, products, found = space
    measured = 0
    for first in range(0, len(rows), STRETCH):
        some, own = rows[first : first + STRETCH], margins[first : first + STRETCH]
        _apply_drifts(some, drifts[0], drifts[1], stamps, most, held, upper, lower, own)
        count = 0
        for i in range(len(some)):
            chosen[count] = some[i]
            count += math.isnan(own[i])
        _measure_all(points, chosen[:count], blocks, upper, lower, fresh)
        measured += count * len(exact)
        for finely in range(2):
            count = 0
            for i in range(len(some)):
                chosen[count], places[count] = some[i], i
                count += (not own[i] > 0) & ((finely == 0) | (own[i] != -np.inf))
            measured += _tighten(
                finely == 1, X, points, chosen[:count], exact, snapped, squares, scale,
                held, upper, lower, fresh, pairs, products, found,
            )  # fmt: skip
            for i in range(count):
                own[places[i]] = fresh[i]
        for i in range(len(some)):
            labels[first + i], own[i] = held[some[i]], own[i] / scale
    return measured
