"""The steps of one real search, and the shape of the tree that it walked."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, Mask, Rows
from nearfield.kernels.neighbors import types as layout
from nearfield.messages import Message
from nearfield.neighbors.explain import one_query
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.search import NO_ROW, Neighbours, empty_shortlists
from nearfield.neighbors.tree import TreeSearch, empty_log

_MOST_ENTRIES = 1 << 21  # shortlist entries that a trace keeps, over all its steps: 32 MB
_MOST_STEPS = 20_000


class Action(Enum):
    VISITED = layout.OPENED
    PRUNED = layout.PRUNED
    SCANNED = layout.SCANNED
    FINISHED = -1


class TreeShape:
    """A tree's nodes, by id; the root is 0.

    For cosine and haversine they lie among points on the unit sphere, and a radius is Euclidean.
    """

    def __init__(self, tree: layout.Tree) -> None:
        self._tree = tree
        self.depth: Rows = tree.nodes["depth"]
        self.is_leaf: Mask = tree.nodes["second"] == 0
        self.lower, self.upper = tree.lower, tree.upper  # the corners of each tightest box
        self.centres: Floats | None = tree.centres if len(tree.radii) else None
        self.radii: Floats | None = tree.radii if len(tree.radii) else None

    def rows(self, node: int) -> Rows:
        return self._tree.rows[self._tree.nodes["start"][node] : self._tree.nodes["stop"][node]]

    def cuts(self, deepest: int) -> Iterator[tuple[int, Floats, Floats]]:
        """Yield each split above a depth: its own depth, and the two ends of its cut.

        A cut runs midway between the two parts, from side to side of the cell that it halves.
        """
        waiting = [(0, self.lower[0], self.upper[0])]
        while waiting:
            node, low, high = waiting.pop()
            if self.is_leaf[node] or self.depth[node] >= deepest:
                continue
            record = self._tree.nodes[node]
            first, second, column = node + 1, node + int(record["second"]), record["column"]
            start, end = low.copy(), high.copy()
            start[column] = end[column] = (self.upper[first] + self.lower[second])[column] / 2
            yield int(self.depth[node]), start, end
            waiting += [(first, low, end), (second, start, high)]


@dataclass(frozen=True, eq=False)
class SearchStep:
    action: Action
    node: int | None  # None for brute force, and at the end
    rows: Rows  # the best so far, nearest first: fewer than k at the start
    distances: Floats
    bound: float  # the k-th of those distances, or infinity
    computed: int  # distances to training rows so far
    title: Message
    caption: Message


@dataclass(frozen=True, eq=False)
class SearchTrace:
    steps: tuple[SearchStep, ...]  # the last is FINISHED, with the answer
    shape: TreeShape | None  # None for brute force
    candidates: int  # the distances that brute force computes
    complete: bool  # False if a very long search's later steps were left out


def trace_search(
    model: NeighbourModel, query: ArrayLike, leave_out: int | None = None
) -> SearchTrace:
    """Search for one query as `kneighbors` does, and return what the search kernel recorded."""
    Q, left_out = one_query(model, query, leave_out)
    search, k, count = model.search_, model.checked_k(), model.n_samples_fit_
    if not isinstance(search, TreeSearch):
        found = search.nearest(Q, left_out, k)
        return SearchTrace((_finished(found, count, count),), None, count, True)
    room = min(len(search.tree.nodes), _MOST_STEPS, _MOST_ENTRIES // k)
    log, lists, shape = empty_log(room, k), empty_shortlists(Q, left_out, k), tree_shape(search)
    taken, computed = search.walk(lists, log)
    best = search.finished(log.rdists[:taken], log.rows[:taken])
    steps = [
        _step(Action(action), node, len(shape.rows(node)), best.rows[at], best.distances[at], n)
        for at, (action, node, n) in enumerate(log.events[:taken].tolist())
    ]
    last = _finished(search.finished(lists.rdists, lists.rows), computed, count)
    return SearchTrace((*steps, last), shape, count, taken <= room)


def tree_shape(search: TreeSearch) -> TreeShape:
    return TreeShape(search.tree)


def _step(
    action: Action, node: int, size: int, rows: Rows, distances: Floats, computed: int
) -> SearchStep:
    title, caption = {
        Action.VISITED: (
            Message("Visit"),
            Message("These {n} points may hold a neighbour. Try the nearer part first.", n=size),
        ),
        Action.PRUNED: (
            Message("Prune"),
            Message("Nothing here can beat the best so far. Points skipped: {n}.", n=size),
        ),
        Action.SCANNED: (
            Message("Measure"),
            Message("This is a leaf, so measure each point in it. Points measured: {n}.", n=size),
        ),
    }[action]
    known = np.count_nonzero(rows != NO_ROW)
    bound = float(distances[-1]) if known == len(rows) else np.inf
    return SearchStep(
        action, node, rows[:known], distances[:known], bound, computed, title, caption
    )


def _finished(found: Neighbours, computed: int, count: int) -> SearchStep:
    caption = Message(
        "The neighbours are found. Distances computed: {computed}. Brute force computes {count}.",
        computed=computed,
        count=count,
    )
    rows, distances, title = found.rows[0], found.distances[0], Message("Done")
    bound = float(distances[-1])
    return SearchStep(Action.FINISHED, None, rows, distances, bound, computed, title, caption)
