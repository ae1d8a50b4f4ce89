"""The kd-tree and the ball tree. They split rows alike, and differ in how a node is bounded."""

import math
from functools import partial

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Rows, aligned_zeros
from nearfield.kernels.neighbors import types as layout
from nearfield.kernels.neighbors.types import BLOCK, NODE, Records, SearchLog, Shortlists, Tree
from nearfield.metrics import Float32Frame, Metric, radius_code, with_bounds
from nearfield.neighbors.search import Search, empty_shortlists
from nearfield.parallel import CHUNK_WORK, checkpoint, map_chunks, map_items, thread_count

_PIECE = 1 << 17  # values in a subtree that is built in one call: they fit a core's own cache

# The kd-tree for more than a few columns, where each query reads thousands of rows.
LEAF_SIZE = 512
_BATCH = 256
_THINNING = 16  # a trial's tree has one row in so many, and as many leaves as the whole
_TRIALS = 32


def build_kd_tree(X: Floats, leaf_size: int, n_jobs: int | None) -> Tree:
    """Halve the rows until no leaf has more than `leaf_size`, and put a box around each node."""
    module, (count, width) = kernels.neighbors.tree_build, X.shape
    rows, points = np.arange(count), np.append(X, np.zeros(layout.PADDING))
    matrix, leaf_size = points[: X.size].reshape(X.shape), min(leaf_size, count)

    def grow(root: Records, threads: int) -> list[Records]:
        """Return the subtree of one node, in preorder. Only a small one is split in one call."""
        checkpoint()
        size = int(root["stop"][0] - root["start"][0])
        is_small = size <= max(leaf_size, _PIECE // width)
        largest, most_leaves = (leaf_size, size) if is_small else (size - 1, 2)
        nodes, stack = np.empty(2 * most_leaves, NODE), np.empty(most_leaves, NODE)
        stack[:1], spare = root, np.empty(size, np.int64)
        nodes = nodes[: module.split(matrix, rows, largest, nodes, stack, spare)].copy()
        if is_small:
            return [nodes]
        halves = nodes[1:2], nodes[2:]
        first, second = map_items(lambda half: grow(half, -(-threads // 2)), halves, threads)
        nodes["second"][0] = 1 + sum(map(len, first))
        return [nodes[:1], *first, *second]

    root = np.zeros(1, NODE)
    root["stop"] = count
    pieces = grow(root, thread_count(n_jobs))  # they are joined as bytes, which is quicker
    nodes = np.concatenate([piece.view(np.uint8) for piece in pieces]).view(NODE)
    lower, upper = np.empty((2, len(nodes), width))
    tree = Tree(X, rows, points, nodes, lower, upper, np.empty((0, width)), np.empty(0))

    def enclose(some: Rows) -> None:
        module.enclose(tree, some, np.empty(leaf_size * width))

    leaves = np.flatnonzero(nodes["second"] == 0)
    map_chunks(lambda a, b: enclose(leaves[a:b]), len(leaves), 4 * leaf_size * width, n_jobs)
    enclose(np.flatnonzero(nodes["second"])[::-1].copy())
    return tree


def stack_size(tree: Tree) -> int:
    return int(tree.nodes["depth"].max()) + 2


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

    def walk(self, found: Shortlists, log: SearchLog) -> tuple[int, int]:
        """Fill the shortlists, log what steps fit, and return the steps and distances taken."""
        metric, stack = with_bounds(self.metric), np.empty(self._stack_size, layout.BRANCH)
        walk_tree = kernels.neighbors.search.walk_tree
        return walk_tree(metric, self.tree, found, stack, np.empty(BLOCK), log)

    def _fill(self, found: Shortlists) -> None:
        self.walk(found, empty_log(0, 0))

    def _visiting_order(self, Q: Floats | None, n_jobs: int | None) -> Rows:
        """Take queries leaf by leaf, so that each finds the last one's nodes still in the cache."""
        if Q is None:
            return self.tree.rows
        if self.X.size < _PIECE or len(Q) * self.cost(1) < CHUNK_WORK:
            return np.arange(len(Q))
        shift = max(0, len(self.tree.nodes).bit_length() - 16)
        leaves = (self._leaves_of(Q, n_jobs) >> shift).astype(np.uint16)
        return np.argsort(leaves, kind="stable")  # a radix sort

    def _leaves_of(self, Q: Floats, n_jobs: int | None) -> Rows:
        leaves, locate = np.empty(len(Q), np.int64), kernels.neighbors.tree_build.locate
        map_chunks(lambda a, b: locate(self.tree, Q[a:b], leaves[a:b]), len(Q), 100, n_jobs)
        return leaves


def kd_tree_search(X: Floats, metric: Metric, leaf_size: int, n_jobs: int | None) -> TreeSearch:
    return TreeSearch(build_kd_tree(X, leaf_size, n_jobs), metric)


def ball_tree_search(X: Floats, metric: Metric, leaf_size: int, n_jobs: int | None) -> TreeSearch:
    module, boxes = kernels.neighbors.tree_build, build_kd_tree(X, leaf_size, n_jobs)
    tree = boxes._replace(centres=np.empty_like(boxes.lower), radii=np.zeros(len(boxes.nodes)))
    module.find_centres(tree)
    cost = X.shape[1] * stack_size(tree) * (30 if metric.is_slow else 1)
    # On one thread, as all chunks widen the same balls near the root.
    map_chunks(partial(module.widen_balls, radius_code(metric), metric.p, tree), len(X), cost, 1)
    return TreeSearch(tree, metric)


def share_read(X: Floats, metric: Metric) -> float:
    """Estimate the share of the rows that a query reads, from trials on a thinned tree."""
    sample = np.ascontiguousarray(X[::_THINNING])
    search = kd_tree_search(sample, metric, LEAF_SIZE // _THINNING, 1)
    tried = np.linspace(0, len(sample) - 1, _TRIALS).astype(np.int64)
    _, read = search.walk(empty_shortlists(sample[tried], tried, 1), empty_log(0, 0))
    return read / _TRIALS / len(sample)


class BatchedTreeSearch(TreeSearch):
    """Nearby queries share one walk, so that a leaf comes from memory once for all of them.

    For 20,000 queries in 200,000 × 8, it is 2.9 times as fast as a walk for each.
    """

    def __init__(self, X: Floats, metric: Metric, n_jobs: int | None) -> None:
        super().__init__(build_kd_tree(X, LEAF_SIZE, n_jobs), metric)
        self._frame = Float32Frame.of(X)
        order = np.pad(self.tree.rows, (0, -len(X) % BLOCK)).reshape(-1, BLOCK)
        self._blocks = aligned_zeros((len(order), X.shape[1], BLOCK), np.float32)
        self._blocks[:] = self._narrowed(X).values.take(order, axis=0).transpose(0, 2, 1)

    def _narrowed(self, X: Floats) -> layout.NarrowRows:
        """A row that float32 cannot hold becomes NaN, which passes every screen."""
        values, norms = self._frame.narrow(X)
        values = values.reshape(X.shape)
        values[norms == -np.inf] = np.nan
        return layout.NarrowRows(values, norms)

    def cost(self, k: int) -> float:
        return CHUNK_WORK / _BATCH

    def _fill(self, found: Shortlists) -> None:
        module, Q = kernels.neighbors.search, found.queries
        shape = self._stack_size, len(Q)
        nodes, counts = np.empty((2, self._stack_size), np.int64)
        stack = nodes, counts, np.empty(shape, np.int64), np.empty(shape)
        narrow, homes = self._narrowed(Q), self._leaves_of(Q, 1)
        batch = module.Batch(self._blocks, narrow, self._frame.scale, homes, *stack)
        module.walk_tree_batched(with_bounds(self.metric), self.tree, batch, found)
