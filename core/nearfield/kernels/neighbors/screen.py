"""Brute-force Euclidean search that screens in float32 and confirms in float64.

A row x scores n(x) − 2 q·x for a query q, so adding n(q) bounds their squared distance from below,
as `kernels.screen` shows.
"""

from typing import Any

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.codes import COSINE
from nearfield.kernels.distance import rdist
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.shortlist import offer, select
from nearfield.kernels.neighbors.types import NarrowRows, PendingRows
from nearfield.kernels.screen import FLOOR, tolerance
from nearfield.kernels.vectors import (
    LANES32,
    fma,
    less_bits,
    load,
    lowest_bit,
    minimum,
    splat,
    store,
)

# 4 queries × 3 vectors of sums, the 3 vectors of rows and one query value fill 16 registers.
TILE, GROUP = 3 * LANES32, 4


@inline
def _add(sums: Any, value: Any, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
    query = splat(value)
    return fma(query, x, sums[0]), fma(query, y, sums[1]), fma(query, z, sums[2])


@inline
def _passing(sums: Any, limit: Any, scores: Any, at: int) -> int:
    """Return a mask of the scores under `limit`, and store them from `at` on if there are any."""
    bound = splat(limit)
    if not less_bits(minimum(minimum(sums[0], sums[1]), sums[2]), bound):
        return 0
    store(scores, at, sums[0])
    store(scores, at + LANES32, sums[1])
    store(scores, at + 2 * LANES32, sums[2])
    upper = less_bits(sums[1], bound) | less_bits(sums[2], bound) << LANES32
    return int(less_bits(sums[0], bound) | upper << LANES32)


@inline
def _score(
    screen: NarrowRows, first: int, doubled: Any, i: int, limits: Any, scores: Any
) -> tuple[int, int, int, int]:
    """Score the tile that starts at row `first` for the group of queries that starts at `i`."""
    norms, values, columns = screen.norms, screen.values, doubled.shape[1]
    a = b = c = d = (
        load(norms, first),
        load(norms, first + LANES32),
        load(norms, first + 2 * LANES32),
    )
    at, group = first * columns, np.uint64(i // GROUP)
    for column in range(columns):
        x, y, z = load(values, at), load(values, at + LANES32), load(values, at + 2 * LANES32)
        a = _add(a, doubled[group, column, 0], x, y, z)
        b = _add(b, doubled[group, column, 1], x, y, z)
        c = _add(c, doubled[group, column, 2], x, y, z)
        d = _add(d, doubled[group, column, 3], x, y, z)
        at += TILE
    return (
        _passing(a, limits[i], scores, 0),
        _passing(b, limits[i + 1], scores, TILE),
        _passing(c, limits[i + 2], scores, 2 * TILE),
        _passing(d, limits[i + 3], scores, 3 * TILE),
    )


@borrowing
@kernel
def sift(
    screen: NarrowRows,
    start: int,
    stop: int,
    doubled: Any,
    left_out: Rows,
    pending: PendingRows,
    scores: Any,
) -> int:
    """Add the rows that pass to `pending`, and return the row at which one of its lists is full.

    `doubled` is −2 times the queries, as [groups, columns, GROUP].
    """
    for first in range(start, stop, TILE):
        full = False
        for group in range(0, len(left_out), GROUP):
            masks = _score(screen, first, doubled, group, pending.limits, scores)
            if not masks[0] | masks[1] | masks[2] | masks[3]:
                continue
            for member in range(GROUP):
                i, passed = group + member, masks[member]
                count = pending.counts[i]
                while passed:
                    j, passed = lowest_bit(passed), passed & (passed - 1)
                    pending.rows[i, count] = first + j
                    pending.scores[i, count] = scores[member * TILE + j]
                    count += first + j != left_out[i]
                pending.counts[i] = count
                full |= count + TILE >= pending.rows.shape[1]
        if full:
            return min(first + TILE, stop)
    return stop


@inline
def _tighten(
    norms: Any, own: float, slack: float, pending: PendingRows, i: int, k: int, spare: Floats
) -> None:
    """Lower a query's limit to the k-th least upper bound, and drop the rows that then fail."""
    count, kept = pending.counts[i], 0
    for j in range(count):
        norm = norms[pending.rows[i, j]]
        spare[j] = np.inf if norm == -np.inf else pending.scores[i, j] + slack * (norm + own)
    limit = min(pending.limits[i], _above(select(spare, count, k - 1)))
    for j in range(count):
        pending.rows[i, kept], pending.scores[i, kept] = pending.rows[i, j], pending.scores[i, j]
        kept += pending.scores[i, j] < limit
    pending.limits[i], pending.counts[i] = limit, kept


@inline
def _above(value: float) -> Any:
    """Return a float32 that exceeds `value` by more than the floors taken off the norms."""
    return np.float32(value + abs(value) * 2.0**-22 + 8 * FLOOR)


@borrowing
@kernel
def search(
    code: int,
    X: Floats,
    screen: NarrowRows,
    scale: float,
    start: int,
    stop: int,
    Q: Floats,
    doubled: Any,
    own_norms: Any,
    left_out: Rows,
    rdists: Floats,
    rows: Rows,
    pending: PendingRows,
    scores: Any,
    spare: Floats,
) -> None:
    """Screen rows `start` to `stop` for every query. After the last row, fill the shortlists."""
    k, room = rdists.shape[1], pending.rows.shape[1] - TILE
    slack = 2.1 * tolerance(X.shape[1])
    while start < stop:
        start = sift(screen, start, stop, doubled, left_out, pending, scores)
        for i in range(len(Q)):
            last, own = start == len(X), float(own_norms[i])
            if pending.counts[i] < room and not last:
                continue
            if pending.counts[i] > k and own > -np.inf:
                _tighten(screen.norms, own, slack, pending, i, k, spare)
            if 2 * pending.counts[i] < k + room and not last:
                continue
            for j in range(pending.counts[i]):
                row = pending.rows[i, j]
                offer(rdists, rows, i, rdist(code, 2.0, Q, i, X, row), row)
            worst = rdists[i, 0] * (2.0 if code == COSINE else 1.0) * scale * scale
            pending.limits[i] = min(pending.limits[i], _above(worst - own))
            pending.counts[i] = 0
