"""Minkowski's centre: in each column, the place with the least weighted sum of p-th powers."""

import math
from typing import Any

import numpy as np

from nearfield.arrays import Floats
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.kmeans.minkowski import power
from nearfield.kernels.vectors import (
    LANES64,
    absolute,
    fma,
    least,
    less_bits,
    load,
    lowest_bit,
    minimum,
    signed,
    splat,
    store,
    total,
    where_less,
)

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
            lows, highs = (
                minimum(lows, load(values, i)),
                minimum(highs, splat(0.0) - load(values, i)),
            )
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
