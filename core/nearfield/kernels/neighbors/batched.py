"""A kd-tree search for a batch of nearby queries, which reads each leaf once and in float32.

Narrowing moves a value by 2⁻²⁴ of its size at most, so it moves the distance D from a query q by
less than 2⁻²³ × (|q| + D). A row within the limit so widened is then measured exactly.
"""

import math
from typing import Any

import numpy as np

from nearfield.kernels.codes import EUCLIDEAN
from nearfield.kernels.distance import fold, rdist
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.search import box_bounds, guide_limit, is_beyond, is_hopeless
from nearfield.kernels.neighbors.shortlist import offer
from nearfield.kernels.neighbors.types import (
    BLOCK,
    COLUMN,
    SECOND,
    START,
    STOP,
    BoundedMetric,
    QueryBatch,
    SharedTraversal,
    Tree,
)
from nearfield.kernels.vectors import (
    LANES32,
    fma,
    less_bits,
    load,
    lowest_bit,
    splat,
)

_ROUNDING = 2.0**-23
_FLOOR = 1e-30  # above all that float32 can gain by underflow


@inline
def _widened(metric: BoundedMetric, batch: QueryBatch, i: int) -> Any:
    """Return a float32 value of the guide that no row fit for shortlist `i` exceeds."""
    limit, squares = guide_limit(metric, batch.rdists[i, 0]), metric.guide == EUCLIDEAN
    reach = (math.sqrt(limit) if squares else limit) + _ROUNDING * batch.sizes[i]
    reach *= 1 + (batch.queries.shape[1] + 4) * _ROUNDING
    return splat(np.float32((reach * reach if squares else reach) + _FLOOR))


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
def walk_tree(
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
