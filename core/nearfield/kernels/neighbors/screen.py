"""Brute-force Euclidean search that screens in float32 and confirms in float64.

A row x scores n(x) − 2 q·x for a query q, so adding n(q) bounds their squared distance from below,
as `kernels.screen` shows.
"""

from typing import Any, NamedTuple

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.codes import COSINE
from nearfield.kernels.distance import rdist
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.shortlist import offer_all, select
from nearfield.kernels.neighbors.types import NarrowRows, Shortlists, Singles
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


class Pending(NamedTuple):
    """For each query, the rows that passed the screen and await an exact distance."""

    doubled: Singles  # −2 times the narrowed queries, as [groups, columns, GROUP]
    norms: Singles  # of the queries
    limits: Singles  # a row passes with a score under this
    counts: Rows
    rows: Rows
    scores: Singles
    latest: Singles  # the scores of one tile for one group
    spare: Floats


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
def _score(screen: NarrowRows, first: int, pending: Pending, i: int) -> tuple[int, int, int, int]:
    """Score the tile that starts at row `first` for the group of queries that starts at `i`."""
    (values, norms), doubled, columns = screen, pending.doubled, pending.doubled.shape[1]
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
        _passing(a, pending.limits[i], pending.latest, 0),
        _passing(b, pending.limits[i + 1], pending.latest, TILE),
        _passing(c, pending.limits[i + 2], pending.latest, 2 * TILE),
        _passing(d, pending.limits[i + 3], pending.latest, 3 * TILE),
    )


@borrowing
@kernel
def sift(screen: NarrowRows, start: int, stop: int, left_out: Rows, pending: Pending) -> int:
    """Add the rows that pass to `pending`, and return the row at which one of its lists is full."""
    for first in range(start, stop, TILE):
        full = False
        for group in range(0, len(left_out), GROUP):
            masks = _score(screen, first, pending, group)
            if not masks[0] | masks[1] | masks[2] | masks[3]:
                continue
            for member in range(GROUP):
                i, passed = group + member, masks[member]
                count = pending.counts[i]
                while passed:
                    j, passed = lowest_bit(passed), passed & (passed - 1)
                    pending.rows[i, count] = first + j
                    pending.scores[i, count] = pending.latest[member * TILE + j]
                    count += first + j != left_out[i]
                pending.counts[i] = count
                full |= count + TILE >= pending.rows.shape[1]
        if full:
            return min(first + TILE, stop)
    return stop


@inline
def _tighten(norms: Singles, slack: float, pending: Pending, i: int, k: int) -> None:
    """Lower a query's limit to the k-th least upper bound, and drop the rows that then fail."""
    count, kept, own, spare = pending.counts[i], 0, float(pending.norms[i]), pending.spare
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
    found: Shortlists,
    pending: Pending,
) -> None:
    """Screen rows `start` to `stop` for every query. After the last row, fill the shortlists."""
    k, room = found.rows.shape[1], pending.rows.shape[1] - TILE
    while start < stop:
        start = sift(screen, start, stop, found.left_out, pending)
        for i in range(len(found.queries)):
            last, own = start == len(X), float(pending.norms[i])
            if pending.counts[i] < room and not last:
                continue
            if pending.counts[i] > k and own > -np.inf:
                _tighten(screen.norms, 2.1 * tolerance(X.shape[1]), pending, i, k)
            if 2 * pending.counts[i] < k + room and not last:
                continue
            rows = pending.rows[i, : pending.counts[i]]
            for j in range(len(rows)):
                pending.spare[j] = rdist(code, 2.0, found.queries, i, X, rows[j])
            offer_all(found, i, pending.spare, rows)
            worst = found.rdists[i, 0] * (2.0 if code == COSINE else 1.0) * scale * scale
            pending.limits[i] = min(pending.limits[i], _above(worst - own))
            pending.counts[i] = 0
