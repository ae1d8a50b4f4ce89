"""The route for few columns: a tree of boxes, most of which go to one centre whole."""

import functools
import itertools
from dataclasses import dataclass
from typing import Self

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.assignment import RunningMeans
from nearfield.cluster.problem import Problem, Run
from nearfield.kernels.codes import FAN, TILE
from nearfield.parallel import map_chunks, map_items

CURVE_BITS = 18  # a grid's counts then fit in a core's own cache
BLOCK_ROWS = 1 << 20  # sorted on their own, so that time stays in proportion to the rows
LEVELS = 4  # a top family then spans FAN ** LEVELS tiles, and is one task for the pool


@functools.cache
def hilbert_curve(columns: int, bits: int) -> Labels:
    """Return a grid's cells, numbered row by row, in an order where each touches the next.

    The curve runs from the origin to the far end of the last axis. Each doubling lays a copy in
    every corner, in Gray-code order, turned and mirrored so that the copies meet.
    """
    cells = np.zeros((columns, 1), np.int32)
    for level in range(bits):
        side, copies = 1 << level, []
        for w in range(1 << columns):
            ones = w - 1 + w % 2
            axis = ((ones + 1) & ~ones).bit_length() - 1 if w else 0
            turned = np.roll(cells, axis % columns + 1, axis=0)
            mirrored = np.where(_gray(max(w - 1, 0) & ~1, columns), side - 1 - turned, turned)
            copies.append(mirrored + side * _gray(w, columns))
        cells = np.concatenate(copies, axis=1)
    curve: Labels = (cells << bits * np.arange(columns, dtype=np.int32)[:, None]).sum(0, np.int32)
    return curve


def _gray(number: int, columns: int) -> Labels:
    return np.array([[(number ^ number >> 1) >> bit & 1] for bit in range(columns)], np.int32)


@dataclass(frozen=True, eq=False)
class CellTree:
    """The rows as `kernels.kmeans.cells` reads them. It is built once and serves every run."""

    order: Labels
    tiles: Floats
    weights: Floats | None  # in that order, padded to whole tiles
    summaries: Floats
    boxes: Floats
    levels: Rows

    @classmethod
    def of(cls, problem: Problem) -> Self:
        X, weights, n_jobs = problem.X, problem.weights, problem.n_jobs
        n, columns = X.shape
        count, bits = -(-n // TILE), min(CURVE_BITS // columns, 16)
        order, curve = np.empty(n, np.int32), hilbert_curve(columns, bits)
        tiles, leaves = np.empty((count, columns, TILE)), np.empty((count, 2, columns))
        summaries = np.empty((count, columns + (2 if weights is None else 3)))

        def arrange(block: tuple[int, int]) -> None:
            rows = slice(*block)
            kernels.kmeans.cells.arrange(X[rows], curve, bits, order[rows])
            order[rows] += rows.start

        def pack(a: int, b: int) -> None:
            rows = order[a * TILE : b * TILE]
            own = None if ordered is None else ordered[a * TILE : b * TILE]
            kernels.kmeans.cells.pack(X, own, rows, tiles[a:b], leaves[a:b], summaries[a:b])

        edges = TILE * np.linspace(0, count, -(-n // BLOCK_ROWS) + 1).astype(int)
        map_items(arrange, list(itertools.pairwise(edges.tolist())), n_jobs)
        ordered = None if weights is None else _heaviest_first(order, weights)
        map_chunks(pack, count, 8 * TILE * columns, n_jobs)
        return cls(order, tiles, ordered, summaries, *_stack_levels(leaves))


def _heaviest_first(order: Labels, weights: Floats) -> Floats:
    """Lead each tile by its heaviest row, the anchor of its sums. Return the weights in `order`."""
    ordered = np.zeros(len(order) + -len(order) % TILE)
    weights.take(order, out=ordered[: len(order)], mode="clip")
    firsts = np.arange(0, len(ordered), TILE)
    heaviest = firsts + ordered.reshape(-1, TILE).argmax(axis=1)
    for values in order, ordered:
        values[firsts], values[heaviest] = values[heaviest], values[firsts]
    return ordered


def _stack_levels(nodes: Floats) -> tuple[Floats, Rows]:
    """Group boxes into families, level upon level, and return them from the top down."""
    families, sizes = list[Floats](), list[int]()
    for _ in range(LEVELS):
        padded = nodes.take(np.arange(len(nodes) + -len(nodes) % FAN), axis=0, mode="clip")
        grouped = padded.reshape(-1, FAN, *nodes.shape[1:])
        families.insert(0, grouped.transpose(0, 2, 3, 1))
        sizes.insert(0, len(nodes))
        children = np.ascontiguousarray(grouped.transpose(1, 2, 0, 3))
        nodes = np.stack([children[:, 0].min(axis=0), children[:, 1].max(axis=0)], axis=1)
    starts = np.cumsum([0, *map(len, families[:-1])])
    boxes = np.ascontiguousarray(np.concatenate(families))
    low, high = boxes[:, 0], boxes[:, 1]
    middle = (low + high) / 2  # rounded, so the width is taken from the farther side
    boxes[:, 0], boxes[:, 1] = middle, 2 * np.maximum(high - middle, middle - low)
    return boxes, np.column_stack([starts, sizes])


class Filtering(RunningMeans):
    """Filtering (Kanungo and others, 2002), with sums that change only where an owner does."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._tree = run.problem.shared(CellTree.of)
        # Until the first round, a spare cluster numbered k owns everything.
        self._owners = np.full(len(self._tree.boxes) * FAN, run.problem.k, np.int32)
        self._mixed = np.empty((len(self._tree.tiles), TILE), np.int16)

    def assign(self, centres: Floats) -> int:
        tree, metric = self._tree, self.problem.metric
        centres = metric.embed(centres)
        anchors = centres if self._moments is None else self._moments.anchors
        with_spare, roots = np.concatenate([anchors, anchors[:1]]), np.arange(tree.levels[1, 0])

        def part(a: int, b: int) -> tuple[int, int, Floats]:
            out = np.zeros((len(with_spare), centres.shape[1] + 2))
            counts = kernels.kmeans.cells.assign(
                *(metric.code, tree.tiles, tree.weights, tree.summaries, tree.boxes, tree.levels),
                *(roots[a:b], centres, with_spare, self._owners, self._mixed, out),
            )
            return *counts, out[:-1]

        cost = 45_000 * centres.shape[1] ** 2 * len(centres) ** (1 / 3)  # of a root, as measured
        parts = map_chunks(part, len(roots), cost, self.problem.n_jobs)
        changed, distances, sums = zip(*parts, strict=True)
        self.run.distances += sum(distances)
        self._add(anchors, sum(sums[1:], sums[0]))
        return int(sum(changed))

    def labels(self) -> Labels:
        tree = self._tree
        owners = self._owners[tree.levels[-1, 0] * FAN :]

        def part(a: int, b: int) -> None:
            rows = tree.order[a * TILE : b * TILE]
            kernels.kmeans.cells.unsort(rows, owners[a:b], self._mixed[a:b], self._labels)

        map_chunks(part, len(tree.tiles), 4 * TILE, self.problem.n_jobs)
        return self._labels
