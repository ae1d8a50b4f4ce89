"""A pass of Hartigan's moves as release 0.2.0 made it, for `analysis/format_2.py`.

Old scenes depend on its arithmetic to the last bit. `hartigan.py` states the rule.
"""

from nearfield.arrays import Floats, Rows
from nearfield.kernels.codes import TILE
from nearfield.kernels.distance import squared
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.kmeans.hartigan import find_targets
from nearfield.kernels.vectors import unsigned

# The tables are laid out as in `hartigan.py`, which `find_targets` relies on.
LABEL, PRICE, TARGET = range(3)  # of `rows`: its cluster, what staying costs, where it would go
MASS, COUNT, STAMP, JOIN, LEAVE = range(5)  # of `clusters`: STAMP is the last pass that changed it


@inline
def _shift(X: Floats, i: int, weight: float, means: Floats, clusters: Floats, j: int) -> None:
    """Add a row to a cluster, or with a negative weight take it out."""
    clusters[COUNT, j] += 1 if weight > 0 else -1
    clusters[MASS, j] = clusters[MASS, j] + weight if clusters[COUNT, j] else 0.0
    share = weight / clusters[MASS, j] if clusters[COUNT, j] else 0.0
    for column in range(X.shape[1]):
        means[j, column] += share * (X[i, column] - means[j, column])


@borrowing
@kernel
def sweep(
    X: Floats,
    tiles: Floats,
    weights: Floats,
    start: int,
    stop: int,
    now: int,
    forced: bool,
    places: Floats,
    means: Floats,
    rows: Floats,
    clusters: Floats,
    lists: Rows,
) -> tuple[float, int]:
    """Make pass `now` over some tiles; return the change in the objective, and the distances used.

    `places` is `means` itself for Hartigan's rule. If `forced`, each row goes to the nearest of
    `places`, whatever that costs. `lists` numbers the k clusters, then has room for k more.
    A row whose own cluster is as it was in the last pass can only be won by one that is not.
    """
    k, fresh, change, distances = means.shape[0], 0, 0.0, 0
    for j in range(k):
        # The prices take all weights as equal. The move itself is judged exactly.
        size = clusters[COUNT, j]
        clusters[JOIN, j] = 1.0 if forced else size / (size + 1)
        clusters[LEAVE, j] = 1.0 if forced or size < 2 else size / (size - 1)
        lists[k + fresh] = j
        fresh += clusters[STAMP, j] >= now - 1
    for first in range(start * TILE, stop * TILE, TILE):
        last, newest = first + TILE if first + TILE < len(X) else len(X), 0
        for i in range(unsigned(first), unsigned(last)):
            newest += clusters[STAMP, unsigned(rows[LABEL, i])] >= now - 1
        candidates = lists[:k] if newest else lists[k : k + fresh]
        find_targets(tiles, first, places, (rows, means, clusters), candidates, newest > 0)
        distances += len(candidates) * (last - first)
        for i in range(unsigned(first), unsigned(last)):
            if rows[TARGET, i] == rows[LABEL, i]:
                continue
            a, b, w = unsigned(rows[LABEL, i]), unsigned(rows[TARGET, i]), weights[i]
            cost = squared(X, i, means, b) * w * clusters[MASS, b] / (clusters[MASS, b] + w)
            if clusters[COUNT, a] > 1:
                cost -= squared(X, i, means, a) * w * clusters[MASS, a] / (clusters[MASS, a] - w)
            if forced or cost < 0:
                _shift(X, i, -w, means, clusters, a)
                _shift(X, i, w, means, clusters, b)
                rows[LABEL, i], change = b, change + cost
                clusters[STAMP, a] = clusters[STAMP, b] = now
    return change, distances
