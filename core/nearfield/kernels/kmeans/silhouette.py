"""Silhouettes, from each row's sums of distances to the clusters."""

import math

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import COSINE, EUCLIDEAN
from nearfield.kernels.distance import fold
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.vectors import LANES64, fma, load, splat, sqrt, store

TILE = 4 * LANES64  # four vectors of running sums hide the latency of an addition


@inline
def _add_vectors(code: int, tile: Floats, X: Floats, start: int, stop: int, out: Floats) -> None:
    """Sum the distances from each column of `tile` to `X[start:stop]`, or else their squares."""
    zero = splat(0.0)
    sum_a = sum_b = sum_c = sum_d = zero
    for row in range(start, stop):
        a = b = c = d = zero
        for column in range(X.shape[1]):
            value, at = splat(X[np.uint64(row), column]), column * TILE
            p, q = load(tile, at) - value, load(tile, at + LANES64) - value
            r, s = load(tile, at + 2 * LANES64) - value, load(tile, at + 3 * LANES64) - value
            if code in (EUCLIDEAN, COSINE):  # fused, as no tie hangs on the last bit of these
                a, b, c, d = fma(p, p, a), fma(q, q, b), fma(r, r, c), fma(s, s, d)
            else:
                a, b, c, d = fold(code, a, p), fold(code, b, q), fold(code, c, r), fold(code, d, s)
        if code == EUCLIDEAN:
            a, b, c, d = sqrt(a), sqrt(b), sqrt(c), sqrt(d)
        sum_a, sum_b, sum_c, sum_d = sum_a + a, sum_b + b, sum_c + c, sum_d + d
    store(out, 0, sum_a)
    store(out, LANES64, sum_b)
    store(out, 2 * LANES64, sum_c)
    store(out, 3 * LANES64, sum_d)


@kernel
def from_sums(sums: Floats, sizes: Rows, labels: Labels, out: Floats) -> None:
    """Write the silhouettes of rows whose distances to each cluster add up to `sums[cluster, row]`.

    A row that is alone, or at distance 0 from both clusters, gets NaN.
    """
    for i in range(len(out)):
        own, between = labels[i], math.inf
        for cluster in range(len(sizes)):
            if cluster != own and sizes[cluster]:
                between = min(between, sums[cluster, i] / sizes[cluster])
        within = sums[own, i] / (sizes[own] - 1)
        out[i] = (between - within) / max(within, between)


@kernel
def measure(code: int, X: Floats, sizes: Rows, rows: Rows, labels: Labels, out: Floats) -> None:
    """Do as `from_sums` does, for `rows` with these `labels`. `X` is sorted by cluster.

    For cosine the sums are of twice the distances, which a ratio does not notice.
    """
    tile, sums = np.zeros((X.shape[1], TILE)), np.empty((len(sizes), TILE))
    for first in range(0, len(rows), TILE):
        last, start = min(first + TILE, len(rows)), 0
        for i in range(first, last):
            for column in range(X.shape[1]):
                tile[column, i - first] = X[rows[i], column]
        for cluster in range(len(sizes)):
            _add_vectors(code, tile, X, start, start + sizes[cluster], sums[cluster])
            start += sizes[cluster]
        from_sums(sums, sizes, labels[first:last], out[first:last])


@kernel
def sum_by_label(distances: Floats, labels: Labels, out: Floats) -> None:
    """Add each row of stored `distances` to `out[label]`, where many labellings share them."""
    for i in range(len(labels)):
        row, sums = distances[i], out[labels[i]]
        for j in range(len(row)):
            sums[j] += row[j]
