"""The kd-tree and the ball tree. They split rows alike, and differ in how a node is bounded."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Rows, aligned_zeros
from nearfield.kernels.neighbors import types as layout
from nearfield.kernels.neighbors.types import (
    BLOCK,
    QueryBatch,
    SearchLog,
    SharedTraversal,
    Traversal,
    Tree,
)
from nearfield.metrics import Metric, radius_code, with_bounds
from nearfield.neighbors.search import Search, empty_shortlists
from nearfield.parallel import CHUNK_WORK, checkpoint, map_chunks, map_items, thread_count

_PIECE = 1 << 17  # values in a subtree that is built in one call: they fit a core's own cache

# The kd-tree for more than a few columns, where each query reads thousands of rows.
LEAF_SIZE = 512
_BATCH = 256
_THINNING = 16  # a trial's tree has one row in so many, and as many leaves as the whole
_TRIALS = 32
_LARGEST = 1e15  # a sum of such squares fits float32, and clipping widens no gap


@dataclass(frozen=True, eq=False)
class _Piece:
    """Consecutive nodes, with their boxes."""

    nodes: Rows
    lower: Floats
    upper: Floats


class _Builder:
    def __init__(self, X: Floats, leaf_size: int) -> None:
        self.points = np.zeros(X.size + layout.PADDING)
        self.matrix: Floats = self.points[: X.size].reshape(X.shape)
        self.matrix[:] = X
        self.rows = np.arange(len(X))
        self.leaf_size = min(leaf_size, len(X))

    def grow(self, start: int, stop: int, depth: int, threads: int) -> list[_Piece]:
        """Return the subtree of these rows, in preorder."""
        checkpoint()
        if stop - start <= max(self.leaf_size, _PIECE // self.matrix.shape[1]):
            return [self._enclosed(self._split(start, stop, depth, self.leaf_size, stop - start))]
        nodes = self._split(start, stop, depth, stop - start - 1, 2)
        spans = nodes[1:, [layout.START, layout.STOP]].tolist()
        first, second = map_items(
            lambda span: self.grow(span[0], span[1], depth + 1, -(-threads // 2)), spans, threads
        )
        a, b = first[0], second[0]
        lower, upper = np.minimum(a.lower[:1], b.lower[:1]), np.maximum(a.upper[:1], b.upper[:1])
        nodes[0, layout.SECOND] = 1 + sum(len(piece.nodes) for piece in first)
        nodes[0, layout.FIRST_ROW] = min(a.nodes[0, layout.FIRST_ROW], b.nodes[0, layout.FIRST_ROW])
        nodes[0, layout.FLAT] = np.array_equal(lower, upper)
        return [_Piece(nodes[:1], lower, upper), *first, *second]

    def _split(self, start: int, stop: int, depth: int, leaf_size: int, most_leaves: int) -> Rows:
        nodes = np.empty((2 * most_leaves, layout.NODE_FIELDS), np.int64)
        spare, stack = np.empty(stop - start, np.int64), np.empty((most_leaves, 3), np.int64)
        count = kernels.neighbors.tree_build.split(
            self.matrix, self.rows, start, leaf_size, nodes, spare, stack
        )
        nodes[:count, layout.DEPTH] += depth
        return nodes[:count].copy()

    def _enclosed(self, nodes: Rows) -> _Piece:
        width = self.matrix.shape[1]
        lower, upper = np.empty((2, len(nodes), width))
        spare = np.empty(self.leaf_size * width)
        kernels.neighbors.tree_build.enclose(self.points, self.rows, nodes, lower, upper, spare)
        return _Piece(nodes, lower, upper)


def build_kd_tree(X: Floats, leaf_size: int, n_jobs: int | None) -> Tree:
    builder = _Builder(X, leaf_size)
    pieces = builder.grow(0, len(X), 0, thread_count(n_jobs))
    return Tree(
        X,
        builder.rows,
        builder.points,
        np.concatenate([piece.nodes for piece in pieces]),
        np.concatenate([piece.lower for piece in pieces]),
        np.concatenate([piece.upper for piece in pieces]),
        centres=np.empty((0, X.shape[1])),
        radii=np.empty(0),
    )


def build_ball_tree(X: Floats, metric: Metric, leaf_size: int, n_jobs: int | None) -> Tree:
    boxes = build_kd_tree(X, leaf_size, n_jobs)
    tree = boxes._replace(centres=np.empty_like(boxes.lower), radii=np.zeros(len(boxes.nodes)))
    kernels.neighbors.tree_build.find_centres(tree)
    code = radius_code(metric)
    cost = X.shape[1] * stack_size(tree) * (30 if metric.is_slow else 1)
    # On one thread, as all chunks widen the same balls near the root.
    map_chunks(
        lambda a, b: kernels.neighbors.tree_build.widen_balls(code, metric.p, tree, a, b),
        len(X),
        cost,
        1,
    )
    return tree


def stack_size(tree: Tree) -> int:
    return int(tree.nodes[:, layout.DEPTH].max()) + 2


def empty_log(steps: int, k: int) -> SearchLog:
    return SearchLog(
        np.empty((steps, 3), np.int64), np.empty((steps, k)), np.empty((steps, k), np.int64)
    )


class TreeSearch(Search):
    """Visits the nearer child first, and skips each node that cannot hold a nearer row."""

    def __init__(self, tree: Tree, metric: Metric) -> None:
        super().__init__(tree.X, metric)
        self.tree, self._stack_size = tree, stack_size(tree)

    def cost(self, k: int) -> float:
        return self.work(k)

    def work(self, k: int) -> float:
        """Return about how many operations a query takes."""
        rows, columns = self.X.shape
        scanned: float = min(rows, (30 + k) * 1.8 ** min(columns, 40))
        slowness = 10 if self.metric.is_slow else 1
        return float(scanned * columns / 2 + 20 * k * math.log2(k + 1)) * slowness

    def walk(
        self, Q: Floats, left_out: Rows, rdists: Floats, rows: Rows, log: SearchLog
    ) -> tuple[int, int]:
        """Fill the shortlists, log what steps fit, and return the steps and distances taken."""
        size = self._stack_size
        walk = Traversal(np.empty(size, np.int64), np.empty(size), np.empty(layout.BLOCK))
        metric = with_bounds(self.metric)
        return kernels.neighbors.search.walk_tree(
            metric, self.tree, Q, left_out, rdists, rows, walk, log
        )

    def _fill(self, Q: Floats, left_out: Rows, rdists: Floats, rows: Rows) -> None:
        self.walk(Q, left_out, rdists, rows, empty_log(0, 0))

    def _visiting_order(self, Q: Floats | None, n_jobs: int | None) -> Rows:
        """Take queries leaf by leaf, so that each finds the last one's nodes still in the cache."""
        if Q is None:
            return self.tree.rows
        if self.X.size < _PIECE or len(Q) * self.cost(1) < CHUNK_WORK:
            return np.arange(len(Q))
        leaves = np.empty(len(Q), np.int64)
        map_chunks(
            lambda a, b: kernels.neighbors.tree_build.locate(self.tree, Q[a:b], leaves[a:b]),
            len(Q),
            100,
            n_jobs,
        )
        shift = max(0, len(self.tree.nodes).bit_length() - 16)
        return np.argsort((leaves >> shift).astype(np.uint16), kind="stable")  # a radix sort


def share_read(X: Floats, metric: Metric) -> float:
    """Estimate the share of the rows that a query reads, from trials on a thinned tree."""
    sample = np.ascontiguousarray(X[::_THINNING])
    search = TreeSearch(build_kd_tree(sample, LEAF_SIZE // _THINNING, 1), metric)
    tried = np.linspace(0, len(sample) - 1, _TRIALS).astype(np.int64)
    _, read = search.walk(sample[tried], tried, *empty_shortlists(_TRIALS, 1), empty_log(0, 0))
    return read / _TRIALS / len(sample)


def _narrowed(values: Floats) -> NDArray[np.float32]:
    return values.clip(-_LARGEST, _LARGEST, out=np.empty(values.shape, np.float32))


class BatchedTreeSearch(TreeSearch):
    """Nearby queries share one walk, so that a leaf comes from memory once for all of them.

    For 20,000 queries in 200,000 × 8, it is 2.9 times as fast as a walk for each.
    """

    def __init__(self, X: Floats, metric: Metric, n_jobs: int | None) -> None:
        super().__init__(build_kd_tree(X, LEAF_SIZE, n_jobs), metric)
        order = np.pad(self.tree.rows, (0, -len(X) % BLOCK)).reshape(-1, BLOCK)
        self._blocks = aligned_zeros((len(order), X.shape[1], BLOCK), np.float32)
        self._blocks[:] = _narrowed(X).take(order, axis=0).transpose(0, 2, 1)

    def cost(self, k: int) -> float:
        return CHUNK_WORK / _BATCH

    def _fill(self, Q: Floats, left_out: Rows, rdists: Floats, rows: Rows) -> None:
        metric, homes = with_bounds(self.metric), np.empty(len(Q), np.int64)
        kernels.neighbors.tree_build.locate(self.tree, Q, homes)
        parts = Q, _narrowed(Q), np.abs(Q).sum(axis=1), homes, left_out, rdists, rows
        nodes, counts = np.empty((2, self._stack_size), np.int64)
        shape = self._stack_size, _BATCH
        walk = SharedTraversal(nodes, counts, np.empty(shape, np.int64), np.empty(shape))
        for start in range(0, len(Q), _BATCH):
            checkpoint()
            batch = QueryBatch._make(part[start : start + _BATCH] for part in parts)
            kernels.neighbors.search.walk_tree_batched(metric, self.tree, self._blocks, batch, walk)
