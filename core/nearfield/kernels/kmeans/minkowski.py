"""Minkowski distances on vectors of rows."""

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
    less_bits,
    load,
    maximum,
    minimum,
    splat,
    sqrt,
    store,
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
    total, tiny = splat(0.0), splat(TINY)
    per_unit = splat(1.0) / maximum(unit, tiny)
    for column in range(places.shape[1]):
        gap = absolute(load(tiles, at + column * TILE) - splat(places[j, column]))
        total += power(gap * per_unit if p > 0 else unit / maximum(gap, tiny), abs(p))
    return unit * power(maximum(total, splat(1.0)), 1 / p)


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
