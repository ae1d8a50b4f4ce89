"""Exact distances to many rows at once.

A tile holds `TILE` rows column by column, one row to a lane. Each lane does the operations of
`distance.rdist` in the same order, so the two agree bit for bit. Minkowski has a module of its
own, and cosine is right here only for rows and centres that are not all zero.
"""

from typing import Any

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import CHEBYSHEV, COSINE, EUCLIDEAN, MANHATTAN, TILE
from nearfield.kernels.distance import fold
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.vectors import (
    LANES64,
    load,
    maximum,
    minimum,
    prefetch,
    signed,
    splat,
    store,
    unsigned,
    where_less,
)

PAIR = 2 * LANES64  # two vectors at a time hide the wait for each addition


@inline
def fold_pair(
    code: int, values: Floats, at: int, stride: int, places: Floats, j: int
) -> tuple[Any, Any]:
    """Fold the gaps from `places[j]` to two vectors of rows, whose columns lie `stride` apart."""
    low = high = splat(0.0)
    for column in range(places.shape[1]):
        place = splat(places[j, column])
        low = fold(code, low, load(values, at) - place)
        high = fold(code, high, load(values, at + LANES64) - place)
        at += stride
    return low, high


@inline
def pair_rdists(code: int, tiles: Floats, at: int, centres: Floats, j: int) -> tuple[Any, Any]:
    """Return the reduced distances from `centres[j]` to two vectors of rows, at `tiles[at]`."""
    low, high = fold_pair(code, tiles, at, TILE, centres, j)
    if code == COSINE:
        return low * splat(0.5), high * splat(0.5)
    return low, high


@inline
def fetch_rows(X: Floats, rows: Rows, start: int, stop: int) -> None:
    """Ask for rows ahead of their use. Scattered rows otherwise cost more than their arithmetic."""
    for i in range(start, stop if stop < len(rows) else len(rows)):
        at = rows[unsigned(i)] * X.shape[1]
        for column in range(0, X.shape[1], 8):
            prefetch(X, at + column)
        prefetch(X, at + X.shape[1] - 1)


@inline
def keep_two(best: Any, rdists: Any, label: Any) -> Any:
    """Update each lane's (label, least, second least). A tie stays with the earlier label."""
    labels, near, second = best
    return (
        where_less(rdists, near, label, labels),
        minimum(rdists, near),
        minimum(maximum(rdists, near), second),
    )


@inline
def _fill_four(
    code: int, tiles: Floats, at: int, centres: Floats, j: int, share: float, out: Floats, to: int
) -> None:
    """Store `pair_rdists` for four centres, which share each load and hide one another's waits."""
    j0, j1, j2, j3 = unsigned(j), unsigned(j + 1), unsigned(j + 2), unsigned(j + 3)
    half = LANES64 if j else 0  # of the same rows in the next tile, which are asked for meanwhile
    a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = splat(0.0)
    for column in range(centres.shape[1]):
        a, b = load(tiles, at + column * TILE), load(tiles, at + column * TILE + LANES64)
        prefetch(tiles, at + (centres.shape[1] + column) * TILE + half)
        c0, c1 = splat(centres[j0, column]), splat(centres[j1, column])
        a0, b0 = fold(code, a0, a - c0), fold(code, b0, b - c0)
        a1, b1 = fold(code, a1, a - c1), fold(code, b1, b - c1)
        c2, c3 = splat(centres[j2, column]), splat(centres[j3, column])
        a2, b2 = fold(code, a2, a - c2), fold(code, b2, b - c2)
        a3, b3 = fold(code, a3, a - c3), fold(code, b3, b - c3)
    for low, high in ((a0, b0), (a1, b1), (a2, b2), (a3, b3)):
        store(out, to, low * splat(share))
        store(out, to + LANES64, high * splat(share))
        to += out.shape[1]


@kernel
def rdists(code: int, tiles: Floats, start: int, stop: int, centres: Floats, out: Floats) -> None:
    """Fill `out[centre, row]` for the rows of `tiles[start:stop]`."""
    for tile in range(start, stop):
        for j in range(centres.shape[0]):
            for lane in range(0, TILE, PAIR):
                low, high = pair_rdists(
                    code, tiles, tile * tiles.shape[1] * TILE + lane, centres, j
                )
                at = j * out.shape[1] + tile * TILE + lane
                store(out, at, low)
                store(out, at + LANES64, high)


@kernel
def wide_rdists(
    code: int, tiles: Floats, start: int, stop: int, centres: Floats, out: Floats
) -> None:
    """Do as `rdists` does, four centres at a time. It is quicker, but slower to compile."""
    k = centres.shape[0]
    if k < 4:
        rdists(code, tiles, start, stop, centres, out)
        return
    for tile in range(start, stop):
        for first in range(0, k, 4):
            j = min(first, k - 4)  # the last four may overlap those before
            for lane in range(0, TILE, PAIR):
                at, to = tile * tiles.shape[1] * TILE + lane, j * out.shape[1] + tile * TILE + lane
                if code == MANHATTAN:  # a constant code leaves no branch in the inner loop
                    _fill_four(signed(MANHATTAN), tiles, at, centres, j, 1.0, out, to)
                elif code == CHEBYSHEV:
                    _fill_four(signed(CHEBYSHEV), tiles, at, centres, j, 1.0, out, to)
                else:
                    share = 0.5 if code == COSINE else 1.0
                    _fill_four(signed(EUCLIDEAN), tiles, at, centres, j, share, out, to)


@kernel
def two_nearest(
    code: int, X: Floats, rows: Rows, centres: Floats, tile: Floats, labels: Labels, out: Floats
) -> None:
    """For `X[rows[i]]`, set `labels[i]` and its two least reduced distances, `out[:, i]`.

    `out` is padded to whole tiles. `tile` is scratch space of `[columns + 1, TILE]`.
    """
    columns = X.shape[1]
    for first in range(0, len(rows), TILE):
        count = len(rows) - first if first + TILE > len(rows) else TILE
        for column in range(columns):
            for lane in range(count):
                tile[column, lane] = X[unsigned(rows[first + lane]), column]
        for lane in range(0, count, PAIR):
            low = high = (splat(0.0), splat(np.inf), splat(np.inf))
            label = splat(0.0)
            for j in range(centres.shape[0]):
                a, b = pair_rdists(code, tile, lane, centres, j)
                low, high = keep_two(low, a, label), keep_two(high, b, label)
                label += splat(1.0)
            store(tile, columns * TILE + lane, low[0])
            store(tile, columns * TILE + lane + LANES64, high[0])
            store(out, first + lane, low[1])
            store(out, first + lane + LANES64, high[1])
            store(out, out.shape[1] + first + lane, low[2])
            store(out, out.shape[1] + first + lane + LANES64, high[2])
        for lane in range(count):
            labels[unsigned(first + lane)] = tile[columns, lane]
