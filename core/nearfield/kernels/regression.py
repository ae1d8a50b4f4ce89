"""Weighted least squares: the weights, the normal equations and their solution.

A polynomial's terms are products of two factors, where factor 0 is 1 and factor c + 1 is
`(x[c] - origin[c]) / scale[c]`. The origin is a row with weight and the scale is the reach of such
rows, so every term lies within ±1 whatever the data's offset, and a constant column is exactly 0.
The equations are an array [terms, terms + 1]: their upper triangle, then the right-hand side.
"""

import math

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.codes import EQUAL, GAUSSIAN, TRICUBE
from nearfield.kernels.jit import inline, kernel

# The bell is exp(-BELL * u²): three standard deviations fit in the radius.
BELL = 4.5
BELL_HEIGHT = math.expm1(BELL)

# A term is left out when the earlier ones explain all but this share of its range, squared. That is
# some thousand times the rounding error of the sums.
UNKNOWABLE = 1e-12

_TILE = 64

SMALLEST_BITS, LEVEL_BITS = 4, 2  # blocks hold 16, 64, 256, ... rows; the smallest come first
SERIES = 13
POWERS = SERIES + 4  # a parabola's equations reach the fourth power
_BELL_WIDTH = 1 / 8


@inline
def weight(shape: int, u: float) -> float:
    """Return the weight at the share `u` of the radius, from 0 to 1."""
    if shape == EQUAL:
        return 1.0
    if shape == TRICUBE:
        rest = 1 - u * u * u
        return rest * rest * rest
    return math.expm1(BELL * (1 - u * u)) / BELL_HEIGHT


@kernel
def weigh(shape: int, distances: Floats, radii: Floats, robustness: Floats) -> None:
    """Replace each query's distances by its weights.

    Where no row is inside the radius, those on it count equally.
    """
    for query in range(distances.shape[0]):
        radius, inside = radii[query], 0
        for row in range(distances.shape[1]):
            inside += distances[query, row] < radius
        for row in range(distances.shape[1]):
            distance = distances[query, row]
            if inside:
                share = weight(shape, min(distance / radius, 1.0))
            else:
                share = 1.0 if distance == radius else 0.0
            distances[query, row] = share * robustness[row]


@kernel
def sum_rows(
    X: Floats,
    y: Floats,
    terms: Rows,
    weights: Floats,
    origins: Floats,
    scales: Floats,
    equations: Floats,
) -> None:
    """Add up the equations for each query's weights. `scales` and `equations` start at zero."""
    columns, count = X.shape[1], terms.shape[0]
    rows = np.empty(X.shape[0], np.int64)
    factors, design = np.empty((columns + 1, _TILE)), np.empty((count + 1, _TILE))
    shares, weighted = np.empty(_TILE), np.empty(_TILE)
    for query in range(weights.shape[0]):
        used = heaviest = 0
        for row in range(X.shape[0]):
            rows[used] = row
            used += weights[query, row] > 0
            if weights[query, row] > weights[query, heaviest]:
                heaviest = row
        for column in range(columns):
            origin, reach = X[heaviest, column], 0.0
            for at in range(used):
                reach = max(reach, abs(X[rows[at], column] - origin))
            origins[query, column], scales[query, column] = origin, reach if reach else 1.0
        for start in range(0, used, _TILE):
            size = min(_TILE, used - start)
            for at in range(size):
                row = rows[start + at]
                factors[0, at], design[count, at], shares[at] = 1.0, y[row], weights[query, row]
                for column in range(columns):
                    gap = X[row, column] - origins[query, column]
                    factors[column + 1, at] = gap / scales[query, column]
            for term in range(count):
                first, second = terms[term, 0], terms[term, 1]
                for at in range(size):
                    design[term, at] = factors[first, at] * factors[second, at]
            for term in range(count):
                for at in range(size):
                    weighted[at] = shares[at] * design[term, at]
                for other in range(term, count + 1):
                    equations[query, term, other] += _dot(weighted, design, other, size)


@inline
def _dot(weighted: Floats, design: Floats, term: int, size: int) -> float:
    """Keep four running sums, so that an addition need not wait for the one before."""
    a = b = c = d = 0.0
    for quad in range(size >> 2):
        at = quad << 2
        a += weighted[at] * design[term, at]
        b += weighted[at + 1] * design[term, at + 1]
        c += weighted[at + 2] * design[term, at + 2]
        d += weighted[at + 3] * design[term, at + 3]
    for at in range(size & ~3, size):
        a += weighted[at] * design[term, at]
    return (a + b) + (c + d)


@kernel
def solve(equations: Floats, coefficients: Floats) -> None:
    """Eliminate in the terms' order, so that a term which the rows cannot tell stays at zero."""
    count = equations.shape[1]
    for query in range(equations.shape[0]):
        least = UNKNOWABLE * equations[query, 0, 0]
        for term in range(count):
            pivot = equations[query, term, term]
            if pivot > least:
                for later in range(term + 1, count):
                    ratio = equations[query, term, later] / pivot
                    for other in range(later, count + 1):
                        equations[query, later, other] -= ratio * equations[query, term, other]
        for term in range(count - 1, -1, -1):
            pivot, rest = equations[query, term, term], equations[query, term, count]
            for later in range(term + 1, count):
                rest -= equations[query, term, later] * coefficients[query, later]
            coefficients[query, term] = rest / pivot if pivot > least else 0.0


# Local regression on one sorted feature, by whole blocks of rows.
#
# Within a block, write x as `middle + half * t` with t from -1 to 1. On one side of the query the
# weight is a polynomial in t, so the block's share of the equations follows from its sums of powers
# of t, without touching a row. Blocks nest, so a query costs log n instead of n.
#
# Tricube is of degree 9, so nothing is cut off. The bell's series is cut after degree 12, on blocks
# no wider than an eighth of the radius: by Cramér's bound on Hermite functions the rest is under
# 1.1 * (3/16)**13 / sqrt(13!), or 5e-15 of the peak.


@inline
def _middle_and_half(low: float, high: float) -> tuple[float, float]:
    middle = low + (high - low) / 2
    return middle, max(middle - low, high - middle)


@kernel
def summarise(x: Floats, y: Floats, robustness: Floats, size: int, blocks: Floats) -> None:
    """Add to `blocks[b, 0, k]` the robust sum of t**k, and to `blocks[b, 1, k]` that of y t**k."""
    for block in range(blocks.shape[0]):
        start = block * size
        middle, half = _middle_and_half(x[start], x[start + size - 1])
        for row in range(start, start + size):
            t = (x[row] - middle) / half if half else 0.0
            power, target = robustness[row], y[row]
            for k in range(POWERS):
                blocks[block, 0, k] += power
                blocks[block, 1, k] += power * target
                power *= t


@inline
def _expand(shape: int, a: float, b: float, series: Floats) -> int:
    """Write the weight at u = a + b t as a series in t, and return its length."""
    if shape == EQUAL:
        series[0] = 1.0
        return 1
    if shape == TRICUBE:
        # Cubing 1 − u³ last keeps the error small beside the weights near the rim.
        p, q, r, s = 1 - a * a * a, -3 * a * a * b, -3 * a * b * b, -b * b * b
        series[0], series[1] = p * p * p, 3 * p * p * q
        series[2] = 3 * p * (p * r + q * q)
        series[3] = 3 * p * p * s + 6 * p * q * r + q * q * q
        series[4] = 6 * p * q * s + 3 * r * (p * r + q * q)
        series[5] = 6 * p * r * s + 3 * q * (q * s + r * r)
        series[6] = 3 * p * s * s + 6 * q * r * s + r * r * r
        series[7] = 3 * s * (q * s + r * r)
        series[8], series[9] = 3 * r * s * s, s * s * s
        return 10
    series[0] = weight(shape, a)
    previous, last = 0.0, series[0] + 1 / BELL_HEIGHT
    for k in range(1, SERIES):
        previous, last = last, (-2 * BELL * b / k) * (a * last + b * previous)
        series[k] = last
    return SERIES


@inline
def _first_beyond(x: Floats, query: float, gap: float, or_at: bool) -> int:
    """Return the first row where x − query is over `gap`, or also equal to it."""
    low, high = 0, len(x)
    while low < high:
        middle = (low + high) >> 1
        if x[middle] - query > gap or (or_at and x[middle] - query == gap):
            high = middle
        else:
            low = middle + 1
    return low


@inline
def _radius(x: Floats, query: float, count: int) -> float:
    """Return the distance of the `count`-th nearest row."""
    low, high = 0, len(x) - count
    while low < high:
        middle = (low + high) >> 1
        if query - x[middle] > x[middle + count] - query:
            low = middle + 1
        else:
            high = middle
    return float(max(query - x[low], x[low + count - 1] - query))


@inline
def _largest_block(x: Floats, at: int, stop: int, widest: float) -> tuple[int, int]:
    """Return the number and size of the largest block that starts here and fits; else size 1."""
    block, size, first, bits = 0, 1, 0, SMALLEST_BITS
    while at & ((1 << bits) - 1) == 0 and at + (1 << bits) <= stop:
        if x[at + (1 << bits) - 1] - x[at] > widest:
            break
        block, size = first + (at >> bits), 1 << bits
        first += len(x) >> bits
        bits += LEVEL_BITS
    return block, size


@inline
def _shifted_sums(
    blocks: Floats, block: int, part: int, series: Floats, length: int, z: float, step: float
) -> tuple[float, float, float, float, float]:
    """Return a block's weighted sums of the powers 0 to 4 of z + step * t."""
    a = b = c = d = e = 0.0
    for k in range(length):
        a += series[k] * blocks[block, part, k]
        b += series[k] * blocks[block, part, k + 1]
        c += series[k] * blocks[block, part, k + 2]
        d += series[k] * blocks[block, part, k + 3]
        e += series[k] * blocks[block, part, k + 4]
    square = step * step
    b, c, d, e = b * step, c * square, d * square * step, e * square * square
    b, c, d, e = b + z * a, c + z * b, d + z * c, e + z * d  # Pascal's triangle, row by row
    c, d, e = c + z * b, d + z * c, e + z * d
    d, e = d + z * c, e + z * d
    return a, b, c, d, e + z * d


@kernel
def sum_blocks(
    shape: int,
    x: Floats,
    y: Floats,
    robustness: Floats,
    blocks: Floats,
    count: int,
    queries: Floats,
    left_out: Rows,
    origins: Floats,
    scales: Floats,
    equations: Floats,
) -> None:
    """Write the equations that `weigh` and `sum_rows` would. `left_out` is a row or -1."""
    series, sums = np.empty(SERIES), np.empty((2, 5))
    for i in range(queries.shape[0]):
        query, own = queries[i, 0], left_out[i]
        skip = 1 if own >= 0 else 0
        radius, used = _radius(x, query, count + skip), shape
        low, high = _first_beyond(x, query, -radius, False), _first_beyond(x, query, radius, True)
        if high - low <= skip:
            used = EQUAL
            low = _first_beyond(x, query, -radius, True)
            high = _first_beyond(x, query, radius, False)
        split = own if skip else _first_beyond(x, query, 0.0, True)
        above = split + skip
        left_is_nearer = above == high or (split > low and query - x[split - 1] < x[above] - query)
        origin = x[split - 1 if left_is_nearer else above]
        lowest, highest = x[low if split > low else above], x[(high if above < high else split) - 1]
        scale = max(origin - lowest, highest - origin) if highest > lowest else 1.0
        widest = radius * _BELL_WIDTH if used == GAUSSIAN else math.inf
        for power in range(5):
            sums[0, power] = sums[1, power] = 0.0
        for side in range(2):
            at, stop, sign = (above, high, 1.0) if side else (low, split, -1.0)
            while at < stop:
                block, size = _largest_block(x, at, stop, widest)
                if size == 1:
                    z = (x[at] - origin) / scale
                    share = robustness[at] * weight(used, abs(x[at] - query) / radius)
                    for power in range(5):
                        sums[0, power] += share
                        sums[1, power] += share * y[at]
                        share *= z
                else:
                    middle, half = _middle_and_half(x[at], x[at + size - 1])
                    a, b = abs(middle - query) / radius, sign * half / radius
                    length, z = _expand(used, a, b, series), (middle - origin) / scale
                    for part in range(2):
                        shares = _shifted_sums(blocks, block, part, series, length, z, half / scale)
                        for power in range(5):
                            sums[part, power] += shares[power]
                at += size
        origins[i, 0], scales[i, 0], terms = origin, scale, equations.shape[1]
        for term in range(terms):
            equations[i, term, terms] = sums[1, term]
            for other in range(term, terms):
                equations[i, term, other] = sums[0, term + other]
