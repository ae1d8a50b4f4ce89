"""Exact neighbour search: scanning blocks of rows, and walking a tree to skip most of them."""

import math
from typing import Any

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.codes import COSINE, EUCLIDEAN, MINKOWSKI
from nearfield.kernels.distance import fold, rdist, root
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.shortlist import offer, precedes
from nearfield.kernels.neighbors.types import (
    BLOCK,
    COLUMN,
    FIRST_ROW,
    FLAT,
    OPENED,
    POWER_SHIFT,
    PRUNED,
    SCANNED,
    SECOND,
    START,
    STOP,
    BoundedMetric,
    QueryBatch,
    SearchLog,
    SharedTraversal,
    Traversal,
    Tree,
)
from nearfield.kernels.screen import FLOOR
from nearfield.kernels.tiles import fold_pair
from nearfield.kernels.vectors import (
    LANES32,
    LANES64,
    fma,
    less_bits,
    load,
    lowest_bit,
    signed,
    splat,
    store,
)

# A reduced distance's relative rounding error is under columns × 2⁻⁵³ ÷ p: at most 5e-12 within our
# limits.
SLACK = 1e-10
UNDERFLOW = 1e-300  # above all that a sum of squares can lose by underflow
_BITS_OF_ONE = 0x3FF << 52

_ROUNDING = 2.0**-23


@inline
def guide_limit(metric: BoundedMetric, worst: float) -> float:
    """Return the guide's greatest value at which a reduced distance can be at most `worst`."""
    if metric.guide == metric.code:
        return worst
    if metric.guide == EUCLIDEAN:
        worst = 2 * worst if metric.code == COSINE else worst * worst
    return worst * (1 + SLACK) + UNDERFLOW


@inline
def is_beyond(
    metric: BoundedMetric, worst: float, Q: Floats, i: int, A: Floats, B: Floats, j: int
) -> bool:
    """Whether the box from `A[j]` to `B[j]` is surely beyond `worst`, without taking a power."""
    if metric.code != MINKOWSKI or worst < UNDERFLOW:
        return False
    total, scale = 0.0, 1 / worst
    for column in range(Q.shape[1]):
        gap = abs(Q[i, column] - min(max(Q[i, column], A[j, column]), B[j, column]))
        step = int(_BITS_OF_ONE - np.float64(gap * scale).view(np.int64)) >> POWER_SHIFT
        total += metric.powers[min(max(step, 0), len(metric.powers) - 1)]
    return total > 1 + SLACK


@inline
def _screen(
    guide: int,
    limit: float,
    Q: Floats,
    i: int,
    points: Floats,
    place: tuple[int, int, int],
    out: Floats,
) -> int:
    """Measure a block of rows into `out`, and return a mask of those within `limit`.

    The block's `place` is its first value, the step between its columns, and its length.
    """
    at, stride, count = place
    beyond, bound = 0, splat(limit)
    for j in range(0, count, 2 * LANES64):
        first, second = fold_pair(guide, points, at + j, stride, Q, i)
        store(out, j, first)
        store(out, j + LANES64, second)
        beyond |= (less_bits(bound, first) | less_bits(bound, second) << LANES64) << j
    return ~beyond & ((2 << (count - 1)) - 1)


@inline
def _confirm(
    metric: BoundedMetric,
    guided: float,
    X: Floats,
    row: int,
    Q: Floats,
    i: int,
    rdists: Floats,
    rows: Rows,
) -> None:
    """Offer a row that passed `_screen` with the value `guided`."""
    if metric.guide != metric.code:
        if guided > guide_limit(metric, rdists[i, 0]) or is_beyond(
            metric, rdists[i, 0], Q, i, X, X, row
        ):
            return
        guided = rdist(metric.code, metric.p, Q, i, X, row)
    offer(rdists, rows, i, guided, row)


@borrowing
@kernel
def scan(
    metric: BoundedMetric,
    X: Floats,
    blocks: Floats,
    start: int,
    stop: int,
    Q: Floats,
    left_out: Rows,
    rdists: Floats,
    rows: Rows,
    measured: Floats,
) -> None:
    """Offer rows `start` to `stop` to every query. `blocks` is `X` in column-major blocks."""
    for first in range(start, stop, BLOCK):
        place = first * X.shape[1], signed(BLOCK), min(BLOCK, stop - first)
        for i in range(len(Q)):
            limit = guide_limit(metric, rdists[i, 0])
            passed = _screen(metric.guide, limit, Q, i, blocks, place, measured)
            while passed:
                j, passed = lowest_bit(passed), passed & (passed - 1)
                if first + j != left_out[i]:
                    _confirm(metric, measured[j], X, first + j, Q, i, rdists, rows)


@inline
def box_bounds(guide: int, tree: Tree, a: int, b: int, Q: Floats, i: int) -> tuple[float, float]:
    """Return the guide's reduced distance at the nearest point of two boxes.

    Rounding is monotonic, so this never exceeds the value computed for a row inside.
    """
    first = second = 0.0
    for column in range(Q.shape[1]):
        query = Q[i, column]
        x = query - min(max(query, tree.lower[a, column]), tree.upper[a, column])
        y = query - min(max(query, tree.lower[b, column]), tree.upper[b, column])
        first, second = fold(guide, first, x), fold(guide, second, y)
    return first, second


@inline
def _ball_bound(metric: BoundedMetric, tree: Tree, node: int, Q: Floats, i: int) -> float:
    """Bound from below the reduced distance to any row in a ball. Inside it, this is negative."""
    code = EUCLIDEAN if metric.code == COSINE else metric.code
    far = root(code, rdist(code, metric.p, Q, i, tree.centres, node)) * (1 - SLACK)
    radius = tree.radii[node] * (1 + SLACK) + math.sqrt(UNDERFLOW)
    if far <= radius:
        return float(far - radius)
    if metric.p < 1:  # the triangle inequality holds only for the sum of powers
        return math.pow(math.pow(far, metric.p) - math.pow(radius, metric.p), 1 / metric.p)
    gap = float(far - radius)
    return gap if code != EUCLIDEAN else gap * gap * (0.5 if metric.code == COSINE else 1.0)


@inline
def is_hopeless(
    metric: BoundedMetric,
    tree: Tree,
    node: int,
    bound: float,
    Q: Floats,
    i: int,
    worst: tuple[float, int],
) -> bool:
    """Whether no row of a node can precede the shortlist's `worst` reduced distance and row."""
    first_row, balls = tree.nodes[node, FIRST_ROW], len(tree.radii) > 0
    limit = worst[0] if balls else guide_limit(metric, worst[0])
    if not precedes(max(bound, 0.0), first_row, limit, worst[1]):
        return True
    if metric.guide == metric.code and not balls:
        return False
    if tree.nodes[node, FLAT]:  # a bound with slack would never prune duplicates of the worst row
        same = rdist(metric.code, metric.p, Q, i, tree.X, first_row)
        return not precedes(same, first_row, worst[0], worst[1])
    return not balls and is_beyond(metric, worst[0], Q, i, tree.lower, tree.upper, node)


@inline
def _open(
    metric: BoundedMetric, tree: Tree, node: int, Q: Floats, i: int, walk: Traversal, top: int
) -> None:
    """Stack a node's children at `top`, so that the more promising comes off first."""
    a, b = node + 1, node + tree.nodes[node, SECOND]
    if len(tree.radii):
        for side in range(2):
            walk.bounds[top + side] = _ball_bound(metric, tree, b if side else a, Q, i)
        first, second = walk.bounds[top], walk.bounds[top + 1]
    else:
        first, second = box_bounds(metric.guide, tree, a, b, Q, i)
    swapped = second < first
    walk.nodes[top + 1 - swapped], walk.bounds[top + 1 - swapped] = a, first
    walk.nodes[top + swapped], walk.bounds[top + swapped] = b, second


@borrowing
@kernel
def walk_tree(
    metric: BoundedMetric,
    tree: Tree,
    Q: Floats,
    left_out: Rows,
    rdists: Floats,
    rows: Rows,
    walk: Traversal,
    log: SearchLog,
) -> tuple[int, int]:
    """Fill each query's shortlist, and return the steps taken and the rows measured."""
    steps = computed = 0
    for i in range(len(Q)):
        walk.nodes[0], walk.bounds[0], top = 0, 0.0, 1
        while top:
            top -= 1
            node = walk.nodes[top]
            if is_hopeless(metric, tree, node, walk.bounds[top], Q, i, (rdists[i, 0], rows[i, 0])):
                event = PRUNED
            elif tree.nodes[node, SECOND]:
                _open(metric, tree, node, Q, i, walk, top)
                event, top = OPENED, top + 2
            else:
                start, stop = tree.nodes[node, START], tree.nodes[node, STOP]
                for first in range(start, stop, BLOCK):
                    place = start * (Q.shape[1] - 1) + first, stop - start, min(BLOCK, stop - first)
                    limit = guide_limit(metric, rdists[i, 0])
                    passed = _screen(metric.guide, limit, Q, i, tree.points, place, walk.measured)
                    while passed:
                        j, passed = lowest_bit(passed), passed & (passed - 1)
                        row = tree.rows[first + j]
                        if row != left_out[i]:
                            _confirm(metric, walk.measured[j], tree.X, row, Q, i, rdists, rows)
                event, computed = SCANNED, computed + stop - start
            if steps < len(log.events):
                log.events[steps, 0], log.events[steps, 1] = event, node
                log.events[steps, 2] = computed
                for j in range(rdists.shape[1]):
                    log.rdists[steps, j], log.rows[steps, j] = rdists[i, j], rows[i, j]
            steps += 1
    return steps, computed


# A kd-tree search for a batch of nearby queries, which reads each leaf once and in float32.
#
# It narrows gaps and not products, so unlike `kernels.screen` it serves every p-norm. Narrowing
# moves a value by at most 2⁻²⁴ of its size, and so the distance D from a query q by less than
# 2⁻²³ · (|q| + D). A row within the limit so widened is then measured exactly.


@inline
def _widened(metric: BoundedMetric, batch: QueryBatch, i: int) -> Any:
    """Return a float32 value of the guide that no row fit for shortlist `i` exceeds."""
    limit, squares = guide_limit(metric, batch.rdists[i, 0]), metric.guide == EUCLIDEAN
    reach = (math.sqrt(limit) if squares else limit) + _ROUNDING * batch.sizes[i]
    reach *= 1 + (batch.queries.shape[1] + 4) * _ROUNDING
    return splat(np.float32((reach * reach if squares else reach) + FLOOR))


@inline
def _fold(guide: int, total: Any, gap: Any) -> Any:
    return fma(gap, gap, total) if guide == EUCLIDEAN else fold(guide, total, gap)


@inline
def _beyond(guide: int, bound: Any, blocks: Any, block: int, Q: Any, i: int) -> int:
    """Return a mask of the rows of a block that lie past `bound`."""
    beyond = 0
    for j in range(0, BLOCK, 4 * LANES32):
        a = b = c = d = splat(np.float32(0))
        at = block * Q.shape[1] * BLOCK + j
        for column in range(Q.shape[1]):
            query = splat(Q[i, column])
            a = _fold(guide, a, query - load(blocks, at))
            b = _fold(guide, b, query - load(blocks, at + LANES32))
            c = _fold(guide, c, query - load(blocks, at + 2 * LANES32))
            d = _fold(guide, d, query - load(blocks, at + 3 * LANES32))
            at += BLOCK
        low = less_bits(bound, a) | less_bits(bound, b) << LANES32
        high = less_bits(bound, c) | less_bits(bound, d) << LANES32
        beyond |= (low | high << 2 * LANES32) << j
    return beyond


@inline
def _scan_leaf(
    metric: BoundedMetric, tree: Tree, blocks: Any, leaf: int, batch: QueryBatch, i: int
) -> None:
    Q, rdists = batch.queries, batch.rdists
    start, stop = tree.nodes[leaf, START], tree.nodes[leaf, STOP]
    bound = _widened(metric, batch, i)
    for block in range(start // BLOCK, (stop - 1) // BLOCK + 1):
        passed = ~_beyond(metric.guide, bound, blocks, block, batch.narrow, i)
        while passed:
            at, passed = block * BLOCK + lowest_bit(passed), passed & (passed - 1)
            if at < start or at >= stop:
                continue
            row, X = tree.rows[at], tree.X
            if row != batch.left_out[i] and not is_beyond(metric, rdists[i, 0], Q, i, X, X, row):
                offer(rdists, batch.rows, i, rdist(metric.code, metric.p, Q, i, X, row), row)
                bound = _widened(metric, batch, i)


@borrowing
@kernel
def walk_tree_batched(
    metric: BoundedMetric, tree: Tree, blocks: Any, batch: QueryBatch, walk: SharedTraversal
) -> None:
    """Fill the batch's shortlists. `blocks` holds the tree's rows in its order, narrowed."""
    Q = batch.queries
    for i in range(len(Q)):
        _scan_leaf(metric, tree, blocks, batch.homes[i], batch, i)
        walk.members[0, i], walk.bounds[0, i] = i, 0.0
    walk.nodes[0], walk.counts[0], top = 0, len(Q), 1
    while top:
        top -= 1
        node, kept = walk.nodes[top], 0
        second, column = tree.nodes[node, SECOND], tree.nodes[node, COLUMN]
        lean = 0.0  # how far the queries lie on the second child's side
        for at in range(walk.counts[top]):
            i = walk.members[top, at]
            worst = batch.rdists[i, 0], batch.rows[i, 0]
            if is_hopeless(metric, tree, node, walk.bounds[top, at], Q, i, worst):
                continue
            if second:
                walk.members[top, kept] = walk.members[top + 1, kept] = i
                kept, lean = kept + 1, lean + Q[i, column] - tree.upper[node + 1, column]
            elif node != batch.homes[i]:
                _scan_leaf(metric, tree, blocks, node, batch, i)
        if kept:
            later, sooner = (node + 1, node + second) if lean > 0 else (node + second, node + 1)
            for at in range(kept):
                bounds = box_bounds(metric.guide, tree, later, sooner, Q, walk.members[top, at])
                walk.bounds[top, at], walk.bounds[top + 1, at] = bounds
            walk.nodes[top], walk.nodes[top + 1] = later, sooner
            walk.counts[top] = walk.counts[top + 1] = kept
            top += 2
