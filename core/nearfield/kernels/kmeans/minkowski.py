"""Minkowski's metric on vectors of rows: its powers, its distances and its centre."""

import math
from typing import Any

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import TILE
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.tiles import keep_two
from nearfield.kernels.vectors import (
    LANES64,
    absolute,
    exponent,
    fma,
    least,
    less_bits,
    load,
    lowest_bit,
    maximum,
    minimum,
    signed,
    splat,
    sqrt,
    store,
    total,
    two_to,
    unsigned,
    where_less,
)

TINY = 1e-300  # a smaller base counts as this, unless it is 0
_WHOLE = 1.5 * 2**52  # adding this rounds to a whole number

# The series of log₂ m in t = (m − 1) / (m + 1), over t, and of 2ᶠ. The highest terms come first.
_LOG = tuple(2 / math.log(2) / (2 * i + 1) for i in reversed(range(10)))
_EXP = tuple(math.log(2) ** i / math.factorial(i) for i in reversed(range(14)))


# Powers of a whole vector at once. They are within 1e-12 of `math.pow`, but not its equal.


@inline
def _series(terms: tuple[float, ...], x: Any) -> Any:
    """Sum the odd and the even terms apart, as each step must wait for the one before."""
    square, odd, even = x * x, splat(terms[0]), splat(terms[1])
    for i in range(2, len(terms), 2):
        odd, even = fma(odd, square, splat(terms[i])), fma(even, square, splat(terms[i + 1]))
    return fma(odd, x, even)


@inline
def power(base: Any, p: float) -> Any:
    """Return `base`, which is not negative, to the power p. The result must be under 2¹⁰⁰⁰."""
    if 0 < p <= 6 and 2 * p == int(2 * p):  # the commonest choices of p need no logarithm
        product = base if p == int(p) else sqrt(base)
        for _ in range(int(p - 0.5)):
            product *= base
        return product
    zero, one, x = splat(0.0), splat(1.0), maximum(base, splat(TINY))
    shift = exponent(x * splat(math.sqrt(2)))
    m = x * two_to(zero - shift)
    t = (m - one) / (m + one)
    y = maximum(fma(t, _series(_LOG, t * t), shift) * splat(p), splat(-900.0))
    whole = y + splat(_WHOLE) - splat(_WHOLE)
    return where_less(zero, base, _series(_EXP, y - whole) * two_to(whole), zero)


# Minkowski distances to many rows at once, as `kernels.tiles` has them for the other metrics.
#
# They agree with one another bit for bit, but with `distance.rdist` only to about 1e-12.


@inline
def _leading_gap(p: float, tiles: Floats, at: int, places: Floats, j: int) -> Any:
    """Return the gap with the largest power. For positive p, no distance is under it."""
    most, fewest = splat(0.0), splat(np.inf)
    for column in range(places.shape[1]):
        gap = absolute(load(tiles, at + column * TILE) - splat(places[j, column]))
        most, fewest = maximum(most, gap), minimum(fewest, gap)
    return most if p > 0 else fewest


@inline
def _distances(p: float, tiles: Floats, at: int, places: Floats, j: int, unit: Any) -> Any:
    """Measure the gaps in units of the leading one, so that no power overflows."""
    sums, tiny = splat(0.0), splat(TINY)
    per_unit = splat(1.0) / maximum(unit, tiny)
    for column in range(places.shape[1]):
        gap = absolute(load(tiles, at + column * TILE) - splat(places[j, column]))
        sums += power(gap * per_unit if p > 0 else unit / maximum(gap, tiny), abs(p))
    return unit * power(maximum(sums, splat(1.0)), 1 / p)


@kernel
def rdists(p: float, tiles: Floats, start: int, stop: int, centres: Floats, out: Floats) -> None:
    """Fill `out[centre, row]` for the rows of `tiles[start:stop]`."""
    for tile in range(start, stop):
        for j in range(centres.shape[0]):
            for lane in range(0, TILE, LANES64):
                at = tile * tiles.shape[1] * TILE + lane
                found = _distances(p, tiles, at, centres, j, _leading_gap(p, tiles, at, centres, j))
                store(out, j * out.shape[1] + tile * TILE + lane, found)


@kernel
def own_rdists(p: float, X: Floats, centres: Floats, labels: Labels, out: Floats) -> None:
    tile, origin, found = np.zeros((X.shape[1], TILE)), np.zeros((1, X.shape[1])), np.empty(TILE)
    for first in range(0, len(X), TILE):
        count = min(TILE, len(X) - first)
        for lane in range(count):
            row = unsigned(first + lane)
            for column in range(X.shape[1]):
                tile[column, lane] = X[row, column] - centres[unsigned(labels[row]), column]
        for lane in range(0, count, LANES64):
            unit = _leading_gap(p, tile, lane, origin, 0)
            store(found, lane, _distances(p, tile, lane, origin, 0, unit))
        for lane in range(count):
            out[unsigned(first + lane)] = found[lane]


@kernel
def two_nearest(
    p: float, X: Floats, rows: Rows, centres: Floats, tile: Floats, labels: Labels, out: Floats
) -> None:
    """Do as `tiles.two_nearest` does, for a positive p."""
    columns = X.shape[1]
    for first in range(0, len(rows), TILE):
        count = min(TILE, len(rows) - first)
        for lane in range(count):
            for column in range(columns):
                tile[column, lane] = X[unsigned(rows[first + lane]), column]
        for lane in range(0, count, LANES64):
            best = (splat(0.0), splat(np.inf), splat(np.inf))
            for j in range(centres.shape[0]):
                unit = _leading_gap(p, tile, lane, centres, j)
                if less_bits(unit, best[2]):
                    found = _distances(p, tile, lane, centres, j, unit)
                    best = keep_two(best, found, splat(np.float64(j)))
            store(tile, columns * TILE + lane, best[0])
            store(out, first + lane, best[1])
            store(out, out.shape[1] + first + lane, best[2])
        for lane in range(count):
            labels[unsigned(first + lane)] = tile[columns, lane]


# The centre: in each column, the place with the least weighted sum of p-th powers.

NEWTON_STEPS = 200  # the bracket halves at least every other step, so this is never the reason
# A run of sorted values at 4 radii or more is summed by its binomial series, to within 4⁻²⁴.
RUN, TERMS, FAR = 128, 24, 4.0
LOW, RADIUS = TERMS, TERMS + 1  # of `series`, after the terms
_LANES = np.arange(float(LANES64))


@inline
def _pad(values: Floats, padding: float, out: Floats) -> None:
    """Copy `values` to where whole vectors can be read."""
    for i in range(len(values)):
        out[i] = values[i]
    store(out, len(values), splat(padding))


@inline
def _first(count: int, vector: Any) -> Any:
    """Return `vector` with 0 in all but its first lanes."""
    return where_less(load(_LANES, 0), splat(np.float64(count)), vector, splat(0.0))


@inline
def _pulls(
    p: float, values: Floats, weights: Floats, at: float, below: float, above: float
) -> tuple[float, float, float, float]:
    """Sum the powers p − 1 of the gaps below and above `at`, and then the powers p − 2.

    Each gap is a share of the largest on its side, `below` or `above`, so that none overflows.
    """
    zero = down = up = stiff_down = stiff_up = splat(0.0)
    for i in range(0, len(values) - LANES64, LANES64):
        gap = load(values, i) - splat(at)
        share = absolute(gap) / where_less(zero, gap, splat(above), splat(below))
        pull = load(weights, i) * power(share, p - 1)
        stiffness = where_less(zero, share, pull / share, zero)
        down, up = down + where_less(gap, zero, pull, zero), up + where_less(zero, gap, pull, zero)
        stiff_down += where_less(gap, zero, stiffness, zero)
        stiff_up += where_less(zero, gap, stiffness, zero)
    return total(down), total(up), total(stiff_down), total(stiff_up)


@kernel
def convex(p: float, columns: Floats, given: Floats, centre: Floats) -> None:
    """Move `centre` to where the values to either side pull alike, for p > 1 and `given` weights.

    Newton's method runs on the logarithm of the two pulls' ratio, which stays nearly straight for
    large p. Where it leaves the bracket or slows down, the bracket is halved instead.
    """
    values, weights = np.empty(len(given) + LANES64), np.empty(len(given) + LANES64)
    _pad(given, 0.0, weights)
    for column in range(len(columns)):
        _pad(columns[column], columns[column, 0], values)
        lows = highs = splat(np.inf)
        for i in range(0, len(given), LANES64):
            lows = minimum(lows, load(values, i))
            highs = minimum(highs, splat(0.0) - load(values, i))
        first, last = low, high = least(lows), -least(highs)
        at = centre[column] if low < centre[column] < high else low + (high - low) / 2
        stride = high - low
        for _ in range(NEWTON_STEPS if low < at < high else 0):
            below, above = at - first, last - at
            down, up, stiff_down, stiff_up = _pulls(p, values, weights, at, below, above)
            tilt = (p - 1) * math.log(below / above) + math.log(down / up)
            to = at - tilt / ((p - 1) * (stiff_down / (down * below) + stiff_up / (up * above)))
            low, high = at if tilt < 0 else low, at if tilt > 0 else high
            if not (low < to < high and abs(to - at) <= stride / 2):
                to = low + (high - low) / 2
            # By convexity, no more than the slope times the bracket is left to gain.
            if not (abs(tilt) * (high - low) > 1e-11 * (last - first) and low < to < high):
                break
            at, stride = to, abs(to - at)
        centre[column] = at


@inline
def _expand(p: float, values: Floats, weights: Floats, series: Floats, space: Floats) -> None:
    """Give each whole run of `values` the coefficients of its sum of powers, as seen from afar."""
    for run in range((len(values) - LANES64) // RUN):
        low, width = values[run * RUN], values[run * RUN + RUN - 1] - values[run * RUN]
        series[LOW, run], series[RADIUS, run], binomial = low, width / 2, 1.0
        for i in range(RUN):
            space[0, i] = 2 * (values[run * RUN + i] - low) / width - 1 if width else 0.0
            space[1, i] = weights[run * RUN + i]
        for term in range(TERMS):
            sums = splat(0.0)
            for i in range(0, RUN, LANES64):
                powers = load(space, RUN + i)
                store(space, RUN + i, powers * load(space, i))
                sums += powers
            series[term, run] = total(sums) * binomial
            binomial *= (p - term) / (term + 1)


@inline
def _direct_sums(p: float, values: Floats, weights: Floats, a: int, b: int, centre: float) -> Any:
    sums = splat(0.0)
    for i in range(a, b, LANES64):
        powers = power(absolute(load(values, i) - splat(centre)), p)
        sums += _first(b - i, load(weights, i)) * powers
    return sums


@inline
def _power_sum(
    p: float, values: Floats, weights: Floats, series: Floats, a: int, b: int, centre: float
) -> float:
    """Return the weighted sum of |value − centre|ᵖ over `values[a:b]`."""
    start, stop, runs, zero = -(-a // RUN), b // RUN, series.shape[1], splat(0.0)
    if start >= stop:
        return np.float64(total(_direct_sums(p, values, weights, a, b, centre)))
    sums = _direct_sums(p, values, weights, a, start * RUN, centre)
    sums += _direct_sums(p, values, weights, stop * RUN, b, centre)
    for run in range(start, stop, LANES64):
        radius = _first(stop - run, load(series, RADIUS * runs + run))
        gap = load(series, LOW * runs + run) - splat(centre) + radius
        factor, ratio = zero, where_less(zero, radius, radius / gap, zero)
        for term in range(TERMS - 1, -1, -1):
            factor = fma(factor, ratio, load(series, term * runs + run))
        gap, reach = absolute(gap), splat(FAR) * radius
        sums += _first(stop - run, where_less(gap, reach, zero, power(gap, p) * factor))
        near = less_bits(gap, reach)
        while near:
            i, near = (run + lowest_bit(near)) * RUN, near & (near - 1)
            sums += _direct_sums(p, values, weights, i, i + RUN, centre)
    return np.float64(total(sums))


@kernel
def concave(p: float, columns: Floats, given: Floats, centre: Floats) -> None:
    """Set `centre` to the best of each sorted column's values, for p < 1.

    `given` holds each column's weights, or one row that serves all.

    Branch and bound. Between two values, the sum over the values outside them is concave, so it
    is least at an end: that bounds the whole sum for every value in between.
    """
    n = columns.shape[1]
    values, weights, sums = np.empty(n + LANES64), np.empty(n + LANES64), np.empty(n)
    series, space = np.zeros((TERMS + 2, n // RUN + LANES64)), np.empty((2, RUN))
    stack = np.empty((64, 2), np.int64)
    for column in range(len(columns)):
        _pad(columns[column], 0.0, values)
        _pad(given[min(column, len(given) - 1)], 0.0, weights)
        _expand(p, values, weights, series, space)
        start = signed(0)  # as a constant, it would compile the sums a second time
        for end in (start, n - 1):
            sums[end] = _power_sum(p, values, weights, series, start, n, values[end])
        best = 0 if sums[0] <= sums[n - 1] else n - 1
        stack[0, 0], stack[0, 1], depth = 0, n - 1, 1
        while depth:
            depth -= 1
            a, b = stack[depth, 0], stack[depth, 1]
            if b - a < 2 or values[a] == values[b]:
                continue
            hopeful = False
            for end in (a, b):
                hopeful = hopeful or (
                    sums[end] - _power_sum(p, values, weights, series, a + 1, b, values[end])
                    < sums[best]
                )
            if hopeful:
                middle = (a + b) // 2
                sums[middle] = _power_sum(p, values, weights, series, start, n, values[middle])
                if sums[middle] < sums[best]:
                    best = middle
                stack[depth, 0], stack[depth, 1] = middle, b
                stack[depth + 1, 0], stack[depth + 1, 1] = a, middle
                depth += 2
        centre[column] = values[best]
