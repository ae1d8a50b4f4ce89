"""Building kd-trees and ball trees, which share their splits."""

import math

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.kernels.distance import rdist, root
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.types import (
    COLUMN,
    DEPTH,
    FIRST_ROW,
    FLAT,
    SECOND,
    START,
    STOP,
    Tree,
)

_LARGEST_SAMPLE = 127


@borrowing
@kernel
def split(
    points: Floats, rows: Rows, start: int, leaf_size: int, nodes: Rows, spare: Rows, stack: Rows
) -> int:
    """Halve `len(spare)` rows from `start` on until no part exceeds `leaf_size`.

    Reorders `points` and `rows`, writes `nodes` in preorder, and returns how many.
    """
    stack[0, 0], stack[0, 1], stack[0, 2] = start + len(spare), 0, 0
    waiting, count = 1, 0
    while waiting:
        waiting -= 1
        stop, depth, parent = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
        nodes[parent, SECOND] = count - parent
        while True:
            node, count = count, count + 1
            nodes[node, START], nodes[node, STOP], nodes[node, DEPTH] = start, stop, depth
            nodes[node, SECOND] = nodes[node, COLUMN] = 0
            if stop - start <= leaf_size:
                break
            column, pivot = _choose_pivot(points, rows, start, stop, spare)
            nodes[node, COLUMN], depth = column, depth + 1
            stack[waiting, 0], stack[waiting, 1], stack[waiting, 2] = stop, depth, node
            waiting += 1
            stop = _partition(points, rows, start, stop, column, pivot, spare)
        start = stop
    return count


@inline
def _choose_pivot(
    points: Floats, rows: Rows, start: int, stop: int, sample: Rows
) -> tuple[int, int]:
    """Return the column in which a sample spreads most, and the place of its median there."""
    size = min(int(math.sqrt(stop - start)) | 3, _LARGEST_SAMPLE, stop - start)
    step, jitter = (stop - start) // size, start
    for i in range(size):
        jitter = (jitter * 25173 + 13849) & 0xFFFF  # so that periodic data cannot fool the sample
        sample[i] = start + i * step + (jitter * step >> 16)
    column, widest = 0, -1.0
    for candidate in range(points.shape[1]):
        total = squares = 0.0
        for i in range(size):
            gap = points[sample[i], candidate] - points[start, candidate]
            total, squares = total + gap, squares + gap * gap
        spread = squares - total * total / size
        if spread > widest:
            column, widest = candidate, spread
    for i in range(size):
        value, row, under = points[sample[i], column], rows[sample[i]], 0
        for j in range(size):
            under += _is_under(points[sample[j], column], rows[sample[j]], value, row)
        if under == size // 2:
            break
    return column, sample[i]


@inline
def _is_under(value: float, row: int, pivot: float, pivot_row: int) -> bool:
    """Equal values split by row, so duplicates balance and their earliest rows stay together."""
    return (value < pivot) | ((value == pivot) & (row < pivot_row))


@inline
def _partition(
    points: Floats, rows: Rows, start: int, stop: int, column: int, pivot: int, places: Rows
) -> int:
    """List each side's places without branching, then swap those on the wrong side."""
    value, row = points[pivot, column], rows[pivot]
    low, high = 0, stop - start - 1
    for at in range(start, stop):
        places[low] = places[high] = at
        under = _is_under(points[at, column], rows[at], value, row)
        low, high = low + under, high + under - 1
    for i in range(min(low, stop - start - low)):
        a, b = places[low - 1 - i], places[stop - start - 1 - i]
        if a < b:
            break
        rows[a], rows[b] = rows[b], rows[a]
        for other in range(points.shape[1]):
            points[a, other], points[b, other] = points[b, other], points[a, other]
    return start + low


@borrowing
@kernel
def enclose(
    points: Floats, rows: Rows, nodes: Rows, lower: Floats, upper: Floats, spare: Floats
) -> None:
    """Find each node's box and earliest row, and store each leaf's flat `points` by column."""
    width = lower.shape[1]
    for node in range(len(nodes) - 1, -1, -1):
        start, count = nodes[node, START], nodes[node, STOP] - nodes[node, START]
        second = nodes[node, SECOND]
        if second:
            first_row = min(nodes[node + 1, FIRST_ROW], nodes[node + second, FIRST_ROW])
            for column in range(width):
                lower[node, column] = min(lower[node + 1, column], lower[node + second, column])
                upper[node, column] = max(upper[node + 1, column], upper[node + second, column])
        else:
            first_row = rows[start]
            for at in range(count):
                first_row = min(first_row, rows[start + at])
            for at in range(count * width):
                spare[at] = points[start * width + at]
            for column in range(width):
                least, most = np.inf, -np.inf
                for at in range(count):
                    value = spare[at * width + column]
                    points[start * width + column * count + at] = value
                    least, most = min(least, value), max(most, value)
                lower[node, column], upper[node, column] = least, most
        flat = True
        for column in range(width):
            flat &= lower[node, column] == upper[node, column]
        nodes[node, FIRST_ROW], nodes[node, FLAT] = first_row, flat


@borrowing
@kernel
def find_centres(tree: Tree) -> None:
    """Put each ball's centre at the mean of its rows, and exactly on them if they are equal."""
    nodes, centres = tree.nodes, tree.centres
    for node in range(len(nodes) - 1, -1, -1):
        start, count = nodes[node, START], nodes[node, STOP] - nodes[node, START]
        for column in range(centres.shape[1]):
            second = nodes[node, SECOND]
            if second:
                base, others = centres[node + 1, column], start + count - nodes[node + 1, STOP]
                total = (centres[node + second, column] - base) * others
            else:
                first = start * centres.shape[1] + column * count
                base, total = tree.points[first], 0.0
                for at in range(first, first + count):
                    total += tree.points[at] - base
            centres[node, column] = base + total / count


@borrowing
@kernel
def widen_balls(code: int, p: float, tree: Tree, start: int, stop: int) -> None:
    """Grow the radii until every ball holds its share of `tree.rows[start:stop]`."""
    for at in range(start, stop):
        node = 0
        while True:
            reach = root(code, rdist(code, p, tree.X, tree.rows[at], tree.centres, node))
            tree.radii[node] = max(tree.radii[node], reach)
            if not tree.nodes[node, SECOND]:
                break
            node += 1 if at < tree.nodes[node + 1, STOP] else tree.nodes[node, SECOND]


@borrowing
@kernel
def locate(tree: Tree, queries: Floats, out: Rows) -> None:
    """Find the leaf that each query falls into."""
    for i in range(len(queries)):
        node = 0
        while tree.nodes[node, SECOND]:
            second = tree.nodes[node, SECOND]
            column = tree.nodes[node, COLUMN]
            node += 1 + (second - 1) * (queries[i, column] > tree.upper[node + 1, column])
        out[i] = node


@borrowing
@kernel
def drop_duplicates(bits: Rows, most: int, table: Rows, keep: Mask) -> None:
    """Mark the first `most` occurrences of each distinct row, given as the bits of its values.

    `table` is a zeroed hash table of [row + 1, count], whose length is a power of two.
    """
    for row in range(len(bits)):
        slot = 0
        for column in range(bits.shape[1]):
            slot = (slot ^ bits[row, column] ^ (bits[row, column] >> 32)) * 0x2545F4914F6CDD1D
        slot = (slot >> 32) & (len(table) - 1)
        while table[slot, 0]:
            same = True
            for column in range(bits.shape[1]):
                same &= bits[row, column] == bits[table[slot, 0] - 1, column]
            if same:
                break
            slot = (slot + 1) & (len(table) - 1)
        table[slot, 0], table[slot, 1] = row + 1, table[slot, 1] + 1
        keep[row] = table[slot, 1] <= most
