"""Building kd-trees and ball trees, which share their splits."""

import math

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.kernels.distance import rdist, root
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.types import Records, Tree

_LARGEST_SAMPLE = 127


@borrowing
@kernel
def split(
    points: Floats, rows: Rows, leaf_size: int, nodes: Records, stack: Records, spare: Rows
) -> int:
    """Halve the rows of `stack[0]` until no part exceeds `leaf_size`.

    Reorders `points` and `rows`, writes `nodes` in preorder, and returns how many. On the stack,
    a node's `second` is the place of its parent.
    """
    waiting, count = 1, 0
    while waiting:
        waiting -= 1
        top = stack[waiting]
        start, stop, depth = top.start, top.stop, top.depth
        nodes[top.second].second = count - top.second
        while True:
            node, count = nodes[count], count + 1
            node.start, node.stop, node.depth, node.second, node.column = start, stop, depth, 0, 0
            if stop - start <= leaf_size:
                break
            node.column, pivot = _choose_pivot(points, rows, start, stop, spare)
            stop = _partition(points, rows, start, stop, node.column, pivot, spare)
            top, waiting, depth = stack[waiting], waiting + 1, depth + 1
            top.start, top.stop, top.depth, top.second = stop, node.stop, depth, count - 1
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
def enclose(tree: Tree, nodes: Rows, spare: Floats) -> None:
    """Find these nodes' boxes and earliest rows, and store each leaf's `points` by column.

    A node's children must have been enclosed before it.
    """
    points, lower, upper, width = tree.points, tree.lower, tree.upper, tree.X.shape[1]
    for a in nodes:
        node = tree.nodes[a]
        start, count, b = node.start, node.stop - node.start, a + node.second
        if node.second:
            first_row = min(tree.nodes[a + 1].first_row, tree.nodes[b].first_row)
            for column in range(width):
                lower[a, column] = min(lower[a + 1, column], lower[b, column])
                upper[a, column] = max(upper[a + 1, column], upper[b, column])
        else:
            first_row = tree.rows[start]
            for at in range(count):
                first_row = min(first_row, tree.rows[start + at])
            for at in range(count * width):
                spare[at] = points[start * width + at]
            for column in range(width):
                least, most = np.inf, -np.inf
                for at in range(count):
                    value = spare[at * width + column]
                    points[start * width + column * count + at] = value
                    least, most = min(least, value), max(most, value)
                lower[a, column], upper[a, column] = least, most
        node.first_row, node.flat = first_row, True
        for column in range(width):
            node.flat &= lower[a, column] == upper[a, column]


@borrowing
@kernel
def find_centres(tree: Tree) -> None:
    """Put each ball's centre at the mean of its rows, and exactly on them if they are equal."""
    centres = tree.centres
    for a in range(len(tree.nodes) - 1, -1, -1):
        node = tree.nodes[a]
        count, b = node.stop - node.start, a + node.second
        for column in range(centres.shape[1]):
            if node.second:
                base = centres[a + 1, column]
                total = (centres[b, column] - base) * (node.stop - tree.nodes[b].start)
            else:
                first = node.start * centres.shape[1] + column * count
                base, total = tree.points[first], 0.0
                for at in range(first, first + count):
                    total += tree.points[at] - base
            centres[a, column] = base + total / count


@borrowing
@kernel
def widen_balls(code: int, p: float, tree: Tree, start: int, stop: int) -> None:
    """Grow the radii until every ball holds its share of `tree.rows[start:stop]`."""
    for at in range(start, stop):
        node = 0
        while True:
            reach = root(code, rdist(code, p, tree.X, tree.rows[at], tree.centres, node))
            tree.radii[node] = max(tree.radii[node], reach)
            if not tree.nodes[node].second:
                break
            node += 1 if at < tree.nodes[node + 1].stop else tree.nodes[node].second


@borrowing
@kernel
def locate(tree: Tree, queries: Floats, out: Rows) -> None:
    """Find the leaf that each query falls into."""
    for i in range(len(queries)):
        node = 0
        while tree.nodes[node].second:
            second, column = tree.nodes[node].second, tree.nodes[node].column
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
