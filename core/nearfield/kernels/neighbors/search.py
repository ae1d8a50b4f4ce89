"""Exact neighbour search: scanning blocks of rows, and walking a tree to skip most of them."""

import math
from typing import Any, NamedTuple

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.codes import COSINE, EUCLIDEAN, MANHATTAN, MINKOWSKI
from nearfield.kernels.distance import fold, rdist, root
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.shortlist import offer, precedes
from nearfield.kernels.neighbors.types import (
    BLOCK,
    OPENED,
    POWER_SHIFT,
    PRUNED,
    SCANNED,
    BoundedMetric,
    NarrowRows,
    Records,
    SearchLog,
    Shortlists,
    Singles,
    Tree,
)
from nearfield.kernels.screen import FLOOR, tolerance
from nearfield.kernels.tiles import fold_pair
from nearfield.kernels.vectors import (
    LANES32,
    LANES64,
    fma,
    less_bits,
    load,
    lowest_bit,
    splat,
    store,
)

# A reduced distance's relative rounding error is under columns × 2⁻⁵³ ÷ p: at most 5e-12 within our
# limits.
SLACK = 1e-10
UNDERFLOW = 1e-300  # above all that a sum of squares can lose by underflow
_BITS_OF_ONE = 0x3FF << 52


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
def _offer_exactly(metric: BoundedMetric, X: Floats, row: int, found: Shortlists, i: int) -> None:
    if not is_beyond(metric, found.rdists[i, 0], found.queries, i, X, X, row):
        offer(found, i, rdist(metric.code, metric.p, found.queries, i, X, row), row)


@inline
def _scan_leaf(
    metric: BoundedMetric, tree: Tree, leaf: int, found: Shortlists, i: int, guided: Floats
) -> None:
    """Measure a leaf by the guide, a block at a time, and offer the rows within the limit."""
    Q, start, stop = found.queries, tree.nodes[leaf].start, tree.nodes[leaf].stop
    for first in range(start, stop, BLOCK):
        at, count = start * (Q.shape[1] - 1) + first, min(BLOCK, stop - first)
        beyond, limit = 0, splat(guide_limit(metric, found.rdists[i, 0]))
        for j in range(0, count, 2 * LANES64):
            low, high = fold_pair(metric.guide, tree.points, at + j, stop - start, Q, i)
            store(guided, j, low)
            store(guided, j + LANES64, high)
            beyond |= (less_bits(limit, low) | less_bits(limit, high) << LANES64) << j
        passed = ~beyond & ((2 << (count - 1)) - 1)
        while passed:
            j, passed = lowest_bit(passed), passed & (passed - 1)
            row = tree.rows[first + j]
            if row == found.left_out[i]:
                continue
            if metric.guide == metric.code:
                offer(found, i, guided[j], row)
            elif guided[j] <= guide_limit(metric, found.rdists[i, 0]):
                _offer_exactly(metric, tree.X, row, found, i)


@borrowing
@kernel
def scan(
    metric: BoundedMetric, tree: Tree, start: int, stop: int, found: Shortlists, guided: Floats
) -> None:
    """Offer the rows of the leaves `start` to `stop` to every query."""
    for leaf in range(start, stop):
        for i in range(len(found.queries)):
            _scan_leaf(metric, tree, leaf, found, i, guided)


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
    metric: BoundedMetric, tree: Tree, node: int, bound: float, found: Shortlists, i: int
) -> bool:
    """Whether no row of a node can precede the worst entry of shortlist `i`."""
    first_row, balls = tree.nodes[node].first_row, len(tree.radii) > 0
    worst, worst_row = found.rdists[i, 0], found.rows[i, 0]
    limit = worst if balls else guide_limit(metric, worst)
    if not precedes(max(bound, 0.0), first_row, limit, worst_row):
        return True
    if metric.guide == metric.code and not balls:
        return False
    if tree.nodes[node].flat:  # a bound with slack would never prune duplicates of the worst row
        same = rdist(metric.code, metric.p, found.queries, i, tree.X, first_row)
        return not precedes(same, first_row, worst, worst_row)
    return not balls and is_beyond(metric, worst, found.queries, i, tree.lower, tree.upper, node)


@inline
def _open(metric: BoundedMetric, tree: Tree, Q: Floats, i: int, stack: Records, top: int) -> None:
    """Replace the node at `top` by its children, so that the more promising comes off first."""
    node = stack[top].node
    a, b = node + 1, node + tree.nodes[node].second
    if len(tree.radii):
        for side in range(2):
            stack[top + side].bound = _ball_bound(metric, tree, b if side else a, Q, i)
        first, second = stack[top].bound, stack[top + 1].bound
    else:
        first, second = box_bounds(metric.guide, tree, a, b, Q, i)
    swapped = second < first
    stack[top + 1 - swapped].node, stack[top + 1 - swapped].bound = a, first
    stack[top + swapped].node, stack[top + swapped].bound = b, second


@borrowing
@kernel
def walk_tree(
    metric: BoundedMetric,
    tree: Tree,
    found: Shortlists,
    stack: Records,
    guided: Floats,
    log: SearchLog,
) -> tuple[int, int]:
    """Fill each query's shortlist, and return the steps taken and the rows measured."""
    steps = computed = 0
    for i in range(len(found.queries)):
        stack[0].node, stack[0].bound, top = 0, 0.0, 1
        while top:
            top -= 1
            node = stack[top].node
            if is_hopeless(metric, tree, node, stack[top].bound, found, i):
                event = PRUNED
            elif tree.nodes[node].second:
                _open(metric, tree, found.queries, i, stack, top)
                event, top = OPENED, top + 2
            else:
                _scan_leaf(metric, tree, node, found, i, guided)
                event, computed = SCANNED, computed + tree.nodes[node].stop - tree.nodes[node].start
            if steps < len(log.events):
                log.events[steps, 0], log.events[steps, 1] = event, node
                log.events[steps, 2] = computed
                for j in range(found.rows.shape[1]):
                    log.rdists[steps, j], log.rows[steps, j] = found.rdists[i, j], found.rows[i, j]
            steps += 1
    return steps, computed


# A kd-tree search for a batch of nearby queries, which reads each leaf once and in float32.
#
# Rows are narrowed as for `kernels.screen`, with its t = `tolerance(d)`. Dot products give only
# squares, so gaps are folded here, which serves every p-norm. Narrowing and the float32 sum then
# take the distance D from a query q to less than (D + 2⁻²³ |q|) (1 + t), with |q| in the same norm.


class Batch(NamedTuple):
    """Queries that walk a tree together, and the stack of the nodes that they have yet to visit."""

    blocks: Singles  # the tree's rows in its order, narrowed, as [blocks, columns, BLOCK]
    narrow: NarrowRows  # the queries
    scale: float  # of both
    homes: Rows  # the leaf that each query falls into, which it searches first
    nodes: Rows
    counts: Rows
    members: Rows  # [stack, queries]: those that may need the node
    bounds: Floats  # likewise: nothing in the node is nearer to that query than this


@inline
def _narrow_limit(metric: BoundedMetric, batch: Batch, found: Shortlists, i: int) -> Any:
    """Return a float32 value of the guide that no row fit for shortlist `i` exceeds."""
    limit, squares = guide_limit(metric, found.rdists[i, 0]), metric.guide == EUCLIDEAN
    columns, length = found.queries.shape[1], math.sqrt(batch.narrow.norms[i] + 2 * FLOOR)
    if metric.guide == MANHATTAN:
        length *= math.sqrt(columns)  # |q|₁ ≤ √d |q|₂
    reach = (math.sqrt(limit) if squares else limit) * batch.scale + 2.0**-23 * length
    reach *= 1 + tolerance(columns)
    return splat(np.float32((reach * reach if squares else reach) + FLOOR))


@inline
def _fold(guide: int, total: Any, gap: Any) -> Any:
    return fma(gap, gap, total) if guide == EUCLIDEAN else fold(guide, total, gap)


@inline
def _beyond(guide: int, limit: Any, blocks: Singles, block: int, Q: Singles, i: int) -> int:
    """Return a mask of the rows of a block that lie past `limit`. A NaN never does."""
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
        low = less_bits(limit, a) | less_bits(limit, b) << LANES32
        high = less_bits(limit, c) | less_bits(limit, d) << LANES32
        beyond |= (low | high << 2 * LANES32) << j
    return beyond


@inline
def _screen_leaf(
    metric: BoundedMetric, tree: Tree, leaf: int, batch: Batch, found: Shortlists, i: int
) -> None:
    start, stop = tree.nodes[leaf].start, tree.nodes[leaf].stop
    limit = _narrow_limit(metric, batch, found, i)
    for block in range(start // BLOCK, (stop - 1) // BLOCK + 1):
        passed = ~_beyond(metric.guide, limit, batch.blocks, block, batch.narrow.values, i)
        while passed:
            at, passed = block * BLOCK + lowest_bit(passed), passed & (passed - 1)
            if start <= at < stop and tree.rows[at] != found.left_out[i]:
                _offer_exactly(metric, tree.X, tree.rows[at], found, i)
                limit = _narrow_limit(metric, batch, found, i)


@borrowing
@kernel
def walk_tree_batched(metric: BoundedMetric, tree: Tree, batch: Batch, found: Shortlists) -> None:
    """Fill each query's shortlist."""
    Q = found.queries
    for i in range(len(Q)):
        _screen_leaf(metric, tree, batch.homes[i], batch, found, i)
        batch.members[0, i], batch.bounds[0, i] = i, 0.0
    batch.nodes[0], batch.counts[0], top = 0, len(Q), 1
    while top:
        top -= 1
        node, kept = batch.nodes[top], 0
        second, column = tree.nodes[node].second, tree.nodes[node].column
        lean = 0.0  # how far the queries lie on the second child's side
        for at in range(batch.counts[top]):
            i = batch.members[top, at]
            if is_hopeless(metric, tree, node, batch.bounds[top, at], found, i):
                continue
            if second:
                batch.members[top, kept] = batch.members[top + 1, kept] = i
                kept, lean = kept + 1, lean + Q[i, column] - tree.upper[node + 1, column]
            elif node != batch.homes[i]:
                _screen_leaf(metric, tree, node, batch, found, i)
        if kept:
            later, sooner = (node + 1, node + second) if lean > 0 else (node + second, node + 1)
            for at in range(kept):
                bounds = box_bounds(metric.guide, tree, later, sooner, Q, batch.members[top, at])
                batch.bounds[top, at], batch.bounds[top + 1, at] = bounds
            batch.nodes[top], batch.nodes[top + 1] = later, sooner
            batch.counts[top] = batch.counts[top + 1] = kept
            top += 2
