"""A pass of Hartigan's moves as release 0.2.0 made it, for `analysis/format_2.py`.

Old scenes depend on its arithmetic to the last bit. `hartigan.py` states the rule.
"""

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.codes import EUCLIDEAN, TILE
from nearfield.kernels.distance import squared
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.tiles import PAIR, pair_rdists
from nearfield.kernels.vectors import (
    LANES64,
    absolute,
    load,
    minimum,
    splat,
    store,
    unsigned,
    where_less,
)

LABEL, PRICE, TARGET = range(3)  # of `rows`: its cluster, what staying costs, where it would go
MASS, COUNT, STAMP, JOIN, LEAVE = range(5)  # of `clusters`: STAMP is the last pass that changed it


@inline
def _find_cheapest(
    tiles: Floats,
    first: int,
    places: Floats,
    rows: Floats,
    clusters: Floats,
    js: Rows,
    since: int,
    until: int,
) -> None:
    """Find the cheapest of the clusters `js[since:until]` for each row of one tile."""
    stride, half = rows.shape[1], splat(0.5)
    for lane in range(0, TILE, PAIR):
        at, to = first + lane, first + lane + LANES64
        own_a = target_a = load(rows, at)
        own_b = target_b = load(rows, to)
        least_a, least_b = load(rows, PRICE * stride + at), load(rows, PRICE * stride + to)
        if since == 0:
            least_a = least_b = splat(np.inf)
        for i in range(unsigned(since), unsigned(until)):
            j, label = unsigned(js[i]), splat(np.float64(js[i]))
            a, b = pair_rdists(EUCLIDEAN, tiles, first * tiles.shape[1] + lane, places, j)
            join, leave = splat(clusters[JOIN, j]), splat(clusters[LEAVE, j])
            a *= where_less(absolute(own_a - label), half, leave, join)
            b *= where_less(absolute(own_b - label), half, leave, join)
            target_a, least_a = where_less(a, least_a, label, target_a), minimum(a, least_a)
            target_b, least_b = where_less(b, least_b, label, target_b), minimum(b, least_b)
        store(rows, PRICE * stride + at, least_a)
        store(rows, PRICE * stride + to, least_b)
        store(rows, TARGET * stride + at, target_a)
        store(rows, TARGET * stride + to, target_b)


@inline
def _shift(X: Floats, i: int, weight: float, means: Floats, clusters: Floats, j: int) -> None:
    """Add a row to a cluster, or with a negative weight take it out."""
    clusters[COUNT, j] += 1 if weight > 0 else -1
    clusters[MASS, j] = clusters[MASS, j] + weight if clusters[COUNT, j] else 0.0
    share = weight / clusters[MASS, j] if clusters[COUNT, j] else 0.0
    for column in range(X.shape[1]):
        means[j, column] += share * (X[i, column] - means[j, column])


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
        since, until = (0, k) if newest else (k, k + fresh)
        _find_cheapest(tiles, first, places, rows, clusters, lists, since, until)
        distances += (until - since) * (last - first)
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
