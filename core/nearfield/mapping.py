"""t-SNE: neighbours pull together, all points push apart, and the map settles between the two."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, as_matrix
from nearfield.estimator import Seed, seed_entropy
from nearfield.kernels.neighbors.types import PADDING, Tree
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.tree import build_kd_tree, stack_size
from nearfield.parallel import checkpoint, map_chunks
from nearfield.pipeline.principal import leading_subspace, principal_plane

NEIGHBOURS = 20
# An exact search of more work than this (rows² × columns) would take most of the map's time.
_MOST_WORK = 2e11
_COMPONENTS = 64
# The pull starts this many times too strong, so that groups gather before they spread out.
EXAGGERATION = 12.0
GATHERING, EASING, SETTLING = 100, 50, 350  # steps
_LEAF_SIZE = 16
_STEPS_A_TREE = 5  # an older tree is still right, as its boxes are measured anew, but is slower


@dataclass(frozen=True, eq=False)
class Graph:
    """Row i is linked to `others[bounds[i]:bounds[i + 1]]`."""

    bounds: Rows
    others: Labels
    weights: Floats

    @classmethod
    def both_ways(cls, nearest: Rows, weights: Floats) -> "Graph":
        """Link each row to its `nearest`, and back. A link made from both ends has both weights."""
        count, far_ends = len(nearest), nearest.ravel()
        near_ends = np.arange(count).repeat(nearest.shape[1])
        pairs = np.concatenate([near_ends * count + far_ends, far_ends * count + near_ends])
        links, which = np.unique(pairs, return_inverse=True)
        totals = np.asarray(np.bincount(which, np.tile(weights.ravel(), 2)), np.float64)
        bounds = np.searchsorted(links, np.arange(count + 1) * count)
        return cls(bounds, (links % count).astype(np.int32), totals)


def neighbour_graph(X: Floats, n_jobs: int | None) -> Graph:
    """Link each of two or more rows to its nearest, the nearer the more firmly.

    Weights go by rank, not by distance, so sparse and dense parts of the data count alike.
    """
    count = len(X)
    k = min(NEIGHBOURS, max(1, (count - 1) // 2))
    model = KNeighborsClassifier(k, n_jobs=n_jobs).fit(_reduced(X), np.zeros(count))
    by_rank = 1 / (np.arange(k) + 3)
    weights = np.tile(by_rank / (2 * by_rank.sum()), count)  # a row's add up to 1 on average
    return Graph.both_ways(model.kneighbors(return_distance=False), weights)


def _reduced(X: Floats) -> Floats:
    """Return a long, wide table's leading principal components, and any other as it is."""
    count, width = X.shape
    if width <= 2 * _COMPONENTS or count * count * width < _MOST_WORK:
        return X
    return X @ leading_subspace(X, X.mean(axis=0), _COMPONENTS)


@dataclass(frozen=True, eq=False)
class MapStep:
    xy: Floats  # [rows, 2]
    progress: float  # 1 for the finished map


def neighbor_map(X: ArrayLike, *, random_state: Seed = None, n_jobs: int | None = None) -> Floats:
    """Return a place in two dimensions for each row, with each row close to its neighbours.

    Neighbours are by Euclidean distance, and equal rows share a place. The sizes of groups and the
    gaps between them mean little. `random_state` fixes the map, whatever `n_jobs` is.
    """
    return deque(map_steps(X, random_state=random_state, n_jobs=n_jobs), maxlen=1).pop().xy


def map_steps(
    X: ArrayLike, *, random_state: Seed = None, n_jobs: int | None = None
) -> Iterator[MapStep]:
    """Yield the map as it unfolds from the principal plane. The last step is `neighbor_map`."""
    random = np.random.default_rng(seed_entropy(random_state))
    distinct, which = distinct_rows(as_matrix(X))
    if len(distinct) == 1:
        yield MapStep(np.zeros((len(which), 2)), 1.0)
        return
    xy = _start(distinct, random)
    yield MapStep(xy.take(which, axis=0), 0.0)
    graph = neighbour_graph(distinct, n_jobs)
    velocities, gains = np.zeros_like(xy), np.ones_like(xy)  # of a descent with momentum
    pulls = np.concatenate(
        [np.full(GATHERING, EXAGGERATION), np.geomspace(EXAGGERATION, 1, EASING), np.ones(SETTLING)]
    )
    for step, exaggeration in enumerate(pulls):
        checkpoint(step / len(pulls))
        if step % _STEPS_A_TREE == 0:
            tree = build_kd_tree(xy, _LEAF_SIZE, n_jobs)
        pushes, similarity = repulsion(xy, tree, n_jobs)
        pushes *= len(xy) / (max(similarity, 1e-6) * exaggeration)
        links, moved = (graph.bounds, graph.others, graph.weights), np.empty_like(xy)
        move = partial(kernels.mapping.move, xy, *links, pushes, velocities, gains, moved)
        map_chunks(move, len(xy), 10 * len(graph.others) / len(xy), n_jobs)
        xy = moved
        yield MapStep(xy.take(which, axis=0), (step + 1) / len(pulls))


def distinct_rows(X: Floats) -> tuple[Floats, Rows]:
    """Duplicates of a row would be each other's only neighbours, and drift off as an island."""
    as_bytes = (X + 0.0).view(f"V{X.shape[1] * X.itemsize}").ravel()  # adding 0 makes -0 into 0
    _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
    return (X, np.arange(len(X))) if len(first) == len(X) else (X[first], which)


def _start(X: Floats, random: np.random.Generator) -> Floats:
    """Return the principal plane, shrunk to where nothing repels yet, and slightly shaken.

    It is rounded because the last bits of a matrix product can vary with its threads.
    """
    xy = principal_plane(X).plane.project(X)
    xy = xy / (np.abs(xy).max() or 1.0)
    xy = (xy / (xy[:, 0].std() or 1.0)).round(4)
    return 1e-2 * (xy + 0.01 * random.standard_normal(xy.shape))


def repulsion(xy: Floats, tree: Tree, n_jobs: int | None) -> tuple[Floats, float]:
    """Return the push on each point, and the sum of the similarities of all pairs."""
    module, depth = kernels.mapping, stack_size(tree)
    places = np.zeros((2, len(xy) + PADDING), np.float32)
    summaries = np.empty((len(tree.nodes), 2, 3), np.float32)
    module.summarise(xy, tree.rows, tree.nodes, places, summaries)
    leaves, pushes = np.flatnonzero(tree.nodes["second"] == 0), np.empty_like(xy)

    def repel(a: int, b: int) -> float:
        return module.repel(leaves[a:b], tree, places, summaries, np.empty(depth, np.int64), pushes)

    return pushes, sum(map_chunks(repel, len(leaves), 10_000, n_jobs))
