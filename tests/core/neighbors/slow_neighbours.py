"""The obvious way to find neighbours and to vote, and awkward data to try them on."""

import numpy as np
from hypothesis import strategies as st

from nearfield.metrics import Metric

SEARCHES = ["brute", "kd_tree", "ball_tree"]
METRICS = [
    *({"metric": name} for name in ("euclidean", "manhattan", "chebyshev", "cosine")),
    *({"metric": "minkowski", "p": p} for p in (0.1, 0.5, 1.5, 3, 100, -2)),
]
SHAPES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "lattice": lambda rng, size: np.round(rng.normal(size=size) * 2),
    "tenths": lambda rng, size: np.round(rng.normal(size=size), 1),
    "copies": lambda rng, size: rng.normal(size=(3, size[1]))[rng.integers(3, size=size[0])],
    "skewed": lambda rng, size: rng.lognormal(sigma=4, size=size),
    "offset": lambda rng, size: 1.7e9 + rng.integers(20, size=size),
    "tiny": lambda rng, size: rng.normal(size=size) * 1e-160,
    "huge": lambda rng, size: rng.normal(size=size) * 1e138,
}

seeds, shapes = st.integers(0, 2**32), st.sampled_from(list(SHAPES))


def slow_neighbours(X, Q, k, metric="euclidean", p=2):
    """Sort every distance. With no `Q`, leave each row out."""
    metric = Metric.named(metric, p)
    queries = X if Q is None else Q
    distances = ranks = metric.pairwise(queries, X)
    if metric.name == "euclidean":  # two squares can share a root
        ranks = ((queries[:, None] - X[None]) ** 2).cumsum(axis=2)[..., -1]
    if Q is None:
        np.fill_diagonal(ranks, np.inf)
    rows = np.argsort(ranks, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(distances, rows, axis=1), rows


def slow_vote(labels, weights, ties):
    totals = {}
    for label, weight in zip(labels, weights, strict=True):
        totals[label] = totals.get(label, 0) + weight
    leaders = [label for label, total in totals.items() if total == max(totals.values())]
    return min(leaders) if ties == "lowest" else leaders[0]


def column(*values):
    return np.array(values, float).reshape(-1, 1)
