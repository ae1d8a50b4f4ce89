"""How much nearer each row is to its own cluster than to the next (Rousseeuw, 1987)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, as_matrix
from nearfield.messages import InputError
from nearfield.metrics import Claim, Metric
from nearfield.parallel import map_chunks

EXACT_ROWS = 50_000  # the most rows that a plot shows in full
USUAL_WIDTH = 16  # columns; a pair of wider rows counts as several
SAMPLE_PAIRS = 1_000_000_000  # the distances that a sample may cost, unless it would be too small
SMALLEST_SAMPLE = 1000  # the mean's standard error is then at most 0.03, and typically 0.005


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The silhouettes of all rows or of a random sample. Each is exact either way."""

    rows: Rows  # in rising order
    values: Floats
    mean: float
    sampled: bool


def silhouette_score(
    X: ArrayLike, labels: ArrayLike, *, metric: str = "euclidean", p: float = 2
) -> float:
    """Return the mean silhouette, from -1 to 1. Labels may be numbers or text."""
    return float(silhouette_values(as_matrix(X), labels, Metric.named(metric, p)).mean())


def silhouettes(
    X: Floats, labels: Labels, metric: Metric, random_state: int | None = None
) -> Silhouettes:
    """Return the silhouettes to plot: of every row, or of a sample of a long or wide table."""
    rows = np.arange(len(X), dtype=np.int64)
    cost = max(1, X.shape[1] // USUAL_WIDTH)
    if len(X) > SMALLEST_SAMPLE and len(X) ** 2 * cost > EXACT_ROWS**2:
        size = max(SMALLEST_SAMPLE, SAMPLE_PAIRS // (len(X) * cost))
        rows = np.sort(np.random.default_rng(random_state).choice(len(X), size, replace=False))
    values = silhouette_values(X, labels, metric, rows)
    return Silhouettes(rows, values, float(values.mean()), sampled=len(rows) < len(X))


def silhouette_values(
    X: Floats, labels: ArrayLike, metric: Metric, rows: Rows | None = None
) -> Floats:
    """Return the silhouette of each of `rows` among all rows. Alone in its cluster, a row has 0."""
    clusters = _numbered(labels, len(X))
    order, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    places = np.empty(len(X), np.int64)
    places[order] = np.arange(len(X))
    queries, own = (places, clusters) if rows is None else (places[rows], clusters[rows])
    points, values, kernel = metric.embed(X[order]), np.empty(len(own)), kernels.kmeans.silhouette

    def by_vectors(start: int, stop: int) -> None:
        part = slice(start * kernel.TILE, stop * kernel.TILE)
        kernel.measure(metric.code, points, sizes, queries[part], own[part], values[part])

    def plainly(a: int, b: int) -> None:
        distances = metric.distances(metric.rdists(points[queries[a:b]], points))
        distances[np.arange(b - a), queries[a:b]] = 0  # an all-zero row is 1 from itself in cosine
        sums = np.add.reduceat(distances, np.cumsum(sizes) - sizes, axis=1)
        kernel.from_sums(sums.T.copy(), sizes, own[a:b], values[a:b])

    if metric.claims(Claim.SILHOUETTE) and not len(metric.directionless(points)):
        map_chunks(by_vectors, math.ceil(len(own) / kernel.TILE), points.size)
    else:
        map_chunks(plainly, len(own), 4 * points.size)
    return np.nan_to_num(values)


def _numbered(labels: ArrayLike, rows: int) -> Labels:
    """Number the clusters from 0, without gaps."""
    given = np.asarray(labels)
    if given.shape != (rows,):
        raise InputError(
            "The labels have the shape {shape}, but X has {rows} rows. Give one for each row.",
            shape=given.shape,
            rows=rows,
        )
    if (given != given).any():
        raise InputError("The labels contain NaN. Leave those rows out.")
    try:
        names, numbers = np.unique(given, return_inverse=True)
    except TypeError as error:
        raise InputError("The labels are of mixed kinds. Give all numbers or all text.") from error
    if len(names) < 2:
        raise InputError("The silhouette is undefined for one cluster. Give at least two.")
    return numbers.astype(np.int32)
