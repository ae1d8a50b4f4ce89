"""What every way of finding neighbours shares."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.kernels.neighbors.types import BLOCK, NODE, PADDING, NarrowRows, Shortlists, Tree
from nearfield.messages import InputError
from nearfield.metrics import Claim, Float32Frame, Metric, with_bounds
from nearfield.parallel import CHUNK_WORK, checkpoint, map_chunks

Outcome = TypeVar("Outcome")

NO_ROW = np.iinfo(np.int64).max  # fills a shortlist's empty places, and leaves no row out
_BATCH = 96  # queries that share a pass over the rows, so that memory is not the limit


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The k nearest rows of some queries, nearest first, and by row where equally near."""

    distances: Floats  # [queries, k]
    rows: Rows


def empty_shortlists(Q: Floats, left_out: Rows, k: int) -> Shortlists:
    return Shortlists(Q, left_out, np.full((len(Q), k), np.inf), np.full((len(Q), k), NO_ROW))


class Search(ABC):
    """Training rows arranged for searching. It never changes, so threads may share it."""

    def __init__(self, X: Floats, metric: Metric) -> None:
        """`X` is as `metric.embed` returns it."""
        self.X, self.metric = X, metric

    @abstractmethod
    def _fill(self, found: Shortlists) -> None:
        """Fill each query's empty shortlist."""

    def cost(self, k: int) -> float:
        """Return about how many operations a query takes between two chances to cancel."""
        return float(max(min(self.X.size / 16, CHUNK_WORK / _BATCH), 100 * k))

    def _visiting_order(self, Q: Floats | None, n_jobs: int | None) -> Rows:
        return np.arange(len(self.X if Q is None else Q))

    def check_k(self, k: int, leaving_out: bool) -> None:
        if leaving_out and k >= len(self.X):
            raise InputError(
                "k = {k} is too large: with a row left out, the rows that remain are {rows}. "
                "Lower k or add rows.",
                k=k,
                rows=len(self.X) - 1,
            )
        if k > len(self.X):
            raise InputError(
                "k = {k} is more than the number of labelled rows, {rows}. Lower k or add rows.",
                k=k,
                rows=len(self.X),
            )

    def nearest(self, Q: Floats, left_out: Rows, k: int) -> Neighbours:
        """Search on this thread for embedded queries, each without its row of `left_out`."""
        self._fill(found := empty_shortlists(Q, left_out, k))
        return self.finished(found.rdists, found.rows)

    def finished(self, rdists: Floats, rows: Rows) -> Neighbours:
        """Turn shortlists into neighbours, overwriting them."""
        kernels.neighbors.shortlist.finish(rdists, rows)
        return Neighbours(self.metric.distances(rdists), rows)

    def map(
        self,
        task: Callable[[Rows, Neighbours], Outcome],
        Q: Floats | None,
        k: int,
        n_jobs: int | None,
    ) -> list[Outcome]:
        """Run `task(query numbers, their neighbours)` on the pool, a chunk at a time.

        With no `Q`, the queries are the training rows, and each is left out of its own search.
        """
        self.check_k(k, Q is None)
        queries = self.X if Q is None else self.metric.embed(Q)
        order = self._visiting_order(None if Q is None else queries, n_jobs)

        def answer(start: int, stop: int) -> Outcome:
            which = order[start:stop]
            left_out = which if Q is None else np.full(len(which), NO_ROW)
            return task(which, self.nearest(queries.take(which, axis=0), left_out, k))

        return map_chunks(answer, len(queries), self.cost(k), n_jobs)


# Brute force: every query against every row.


def brute_force(X: Floats, metric: Metric) -> Search:
    if metric.claims(Claim.SQUARES):
        return ScreenedSearch(X, metric)
    return BlockSearch(X, metric) if metric.claims(Claim.TREES) else PlainSearch(X, metric)


def _slabs(count: int, multiple: int, length: float) -> Iterator[tuple[int, int]]:
    """Cut rows into runs of about `length`, with a chance to cancel before each."""
    step = math.ceil(length / multiple) * multiple
    for start in range(0, count, step):
        checkpoint()
        yield start, min(start + step, count)


class PlainSearch(Search):
    """Every distance, one by one."""

    def _fill(self, found: Shortlists) -> None:
        for start, stop in _slabs(len(self.X), 1, 0.2 * CHUNK_WORK / found.queries.size):
            table = self.metric.rdists(found.queries, self.X[start:stop])
            kernels.neighbors.shortlist.offer_table(table, start, found)


class BlockSearch(Search):
    """Exact distances, a vector of rows at a time. Each block of rows is stored as a leaf is."""

    def __init__(self, X: Floats, metric: Metric) -> None:
        super().__init__(X, metric)
        rows, whole, no_boxes = np.arange(len(X)), len(X) // BLOCK * BLOCK, np.empty((0, 0))
        blocks = X[:whole].reshape(-1, BLOCK, X.shape[1]).transpose(0, 2, 1)
        points = np.concatenate([blocks, X[whole:].T, np.zeros(PADDING)], axis=None)
        leaves = np.zeros(math.ceil(len(X) / BLOCK), NODE)
        leaves["start"], leaves["stop"] = rows[::BLOCK], np.minimum(rows[::BLOCK] + BLOCK, len(X))
        self._leaves = Tree(X, rows, points, leaves, no_boxes, no_boxes, no_boxes, np.empty(0))

    def _fill(self, found: Shortlists) -> None:
        metric, leaves = with_bounds(self.metric), self._leaves
        work = CHUNK_WORK * (0.2 if self.metric.is_slow else 10)
        for start, stop in _slabs(len(leaves.nodes), 1, work / found.queries.size / BLOCK):
            kernels.neighbors.search.scan(metric, leaves, start, stop, found, np.empty(BLOCK))


class ScreenedSearch(Search):
    """For squared gaps: float32 products rule out all but a few rows."""

    def __init__(self, X: Floats, metric: Metric) -> None:
        super().__init__(X, metric)
        self._frame = Float32Frame.of(X)
        self._screen = self._narrowed(X, kernels.neighbors.screen.TILE)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.X, self.metric)  # a tile's size depends on the processor

    def _narrowed(self, X: Floats, tile: int) -> NarrowRows:
        narrow = self._frame.narrow(X, tile)
        narrow.norms[self.metric.directionless(X)] = -np.inf  # their distance is no squared gap
        return narrow

    def _fill(self, found: Shortlists) -> None:
        module, Q = kernels.neighbors.screen, found.queries
        values, norms = self._narrowed(Q, module.GROUP)
        room = 2 * found.rows.shape[1] + 16 + module.TILE
        pending = module.Pending(
            doubled=(values * -2).reshape(-1, Q.shape[1], module.GROUP),
            norms=norms,
            limits=np.where(np.arange(len(norms)) < len(Q), np.inf, -np.inf).astype(np.float32),
            counts=np.zeros(len(norms), np.int64),
            rows=np.empty((len(norms), room), np.int64),
            scores=np.empty((len(norms), room), np.float32),
            latest=np.empty(module.GROUP * module.TILE, np.float32),
            spare=np.empty(room + PADDING),
        )
        code, scale = self.metric.code, self._frame.scale
        for start, stop in _slabs(len(self.X), module.TILE, 20 * CHUNK_WORK / Q.size):
            module.search(code, self.X, self._screen, scale, start, stop, found, pending)
