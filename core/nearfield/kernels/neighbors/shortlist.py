"""Keeping the k nearest rows, ordered by reduced distance and then by row.

A shortlist is one row of `rdists` and of `rows`, with its worst entry first. A short one is kept
in descending order and a long one as a heap.
"""

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.types import Shortlists
from nearfield.kernels.vectors import (
    LANES64,
    lane,
    load,
    maximum,
    signed,
    splat,
    unsigned,
    where_less,
)

_LONGEST_SORTED = 128
_LONGEST_COUNTED = 24


@inline
def precedes(rdist: float, row: int, other_rdist: float, other_row: int) -> bool:
    return rdist < other_rdist or (rdist == other_rdist and row < other_row)


@inline
def offer(found: Shortlists, i: int, rdist: float, row: int) -> None:
    """Put `row` on shortlist `i` if it precedes the worst entry."""
    rdists, rows, k = found.rdists, found.rows, found.rows.shape[1]
    if not precedes(rdist, row, rdists[i, 0], rows[i, 0]):
        return
    if k > _LONGEST_SORTED:
        _sink(rdists, rows, i, k, rdist, row)
        return
    at = k - 1
    for ahead in range(1, k):
        if not precedes(rdist, row, rdists[i, ahead], rows[i, ahead]):
            at = ahead - 1
            break
        rdists[i, ahead - 1], rows[i, ahead - 1] = rdists[i, ahead], rows[i, ahead]
    rdists[i, at], rows[i, at] = rdist, row


@inline
def offer_all(found: Shortlists, i: int, rdists: Floats, rows: Rows) -> None:
    """Offer rows that are given in ascending order.

    On an empty sorted list each goes straight to its place, which vectors count out.
    """
    k = found.rows.shape[1]
    can_place = k <= _LONGEST_SORTED and found.rdists[i, k - 1] == np.inf
    for j in range(len(rows)):
        if not can_place:
            offer(found, i, rdists[j], rows[j])
            continue
        place = k - 1
        for other in range(len(rows)):
            place -= (rdists[other] < rdists[j]) | ((rdists[other] == rdists[j]) & (other < j))
        if place >= 0:
            found.rdists[i, place], found.rows[i, place] = rdists[j], rows[j]


@inline
def _sink(rdists: Floats, rows: Rows, i: int, size: int, rdist: float, row: int) -> None:
    """Replace the top of a heap of `size` entries."""
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        other = min(child + 1, size - 1)
        if precedes(rdists[i, child], rows[i, child], rdists[i, other], rows[i, other]):
            child = other
        if not precedes(rdist, row, rdists[i, child], rows[i, child]):
            break
        rdists[i, at], rows[i, at] = rdists[i, child], rows[i, child]
        at = child
    rdists[i, at], rows[i, at] = rdist, row


@borrowing
@kernel
def offer_table(table: Floats, first: int, found: Shortlists) -> None:
    """Offer each query i the rows `first + j`, whose reduced distances are `table[i, j]`."""
    for i in range(table.shape[0]):
        for j in range(table.shape[1]):
            if first + j != found.left_out[i]:
                offer(found, i, table[i, j], first + j)


@borrowing
@kernel
def finish(rdists: Floats, rows: Rows) -> None:
    """Sort shortlists, nearest first."""
    k = rdists.shape[1]
    for i in range(len(rdists)):
        heap = k > _LONGEST_SORTED
        for last in range(k - 1, 0 if heap else (k - 1) // 2, -1):
            first = 0 if heap else k - 1 - last
            rdist, row = rdists[i, last], rows[i, last]
            rdists[i, last], rows[i, last] = rdists[i, first], rows[i, first]
            if heap:
                _sink(rdists, rows, i, last, rdist, row)
            else:
                rdists[i, first], rows[i, first] = rdist, row


@inline
def select(values: Floats, count: int, place: int) -> float:
    """Return `sorted(values[:count])[place]`, reordering them and overwriting the padding.

    No branch depends on a single value, as such branches are mispredicted half of the time.
    """
    for at in range(count, count + LANES64):
        values[at] = np.inf
    start, stop = signed(0), count
    while stop - start > _LONGEST_COUNTED:
        a, b, c = values[start], values[(start + stop) // 2], values[stop - 1]
        pivot = max(min(a, b), min(max(a, b), c))
        middle = _partition(values, start, stop, pivot)
        if middle == start:  # the pivot is the least value: set it and its equals aside
            middle = _partition(values, start, stop, np.nextafter(pivot, np.inf))
            if place < middle or middle == start:
                return float(pivot)
        start, stop = (start, middle) if place < middle else (middle, stop)
    return _select_by_counting(values, start, stop, place)


@inline
def _partition(values: Floats, start: int, stop: int, pivot: float) -> int:
    """Move the values under `pivot` to the front, and return where they end."""
    middle = unsigned(start)
    for at in range(unsigned(start), unsigned(stop)):
        value = values[at]
        values[at], values[middle] = values[middle], value
        middle += unsigned(value < pivot)
    return signed(middle)


@inline
def _select_by_counting(values: Floats, start: int, stop: int, place: int) -> float:
    """Return the greatest value with no more than `place` values under it."""
    one, zero, best = splat(1.0), splat(0.0), splat(-np.inf)
    for at in range(start, stop, LANES64):
        group, under = load(values, at), splat(float(start))
        for other in range(start, stop):
            under += where_less(splat(values[other]), group, one, zero)
        best = maximum(best, where_less(under, splat(place + 0.5), group, best))
    found = -np.inf
    for at in range(LANES64):
        found = max(found, lane(best, at))
    return found
