"""Each row's nearest centre. Every way of finding it here gives the same labels."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Number, Rows, aligned_zeros, as_floats
from nearfield.kernels import codes
from nearfield.metrics import Claim, Float32Frame, Metric
from nearfield.parallel import map_chunks

SMALL_WORK = 3_000_000  # under about a millisecond a round, a faster route is not worth compiling
POWERS_ERROR, POWERS_FLOOR = 1e-10, 1e-250  # far more than vector powers can be out, down to this
# From so many columns, four centres share each load: k-means++ on 384 is then 1.6 times as fast.
WIDE_COLUMNS = 8
SCREEN_COLUMNS = 3  # with fewer, float32 saves less than narrowing the rows costs


def nearest_centres(
    X: Floats, centres: Floats, metric: Metric, n_jobs: int | None = None
) -> Labels:
    """Return the number of each row's nearest centre; of equally near ones, the lowest."""
    X, centres = as_floats(X, "X"), checked_centres(X, centres, metric)
    labels = np.empty(len(X), np.int32)
    screened = Float32Screen.suits(metric, centres) and is_large(X, len(centres))
    screen = Float32Screen.of(metric, centres) if screened else None

    def label(start: int, stop: int) -> None:
        part, rows = metric.embed(X[start:stop]), np.arange(stop - start)
        found = screen.find(part, rows)[0] if screen else scan(metric, part, rows, centres).labels
        found[metric.directionless(part)] = 0  # such a row ties with every centre
        labels[start:stop] = found

    map_chunks(label, len(X), scan_cost(metric, *centres.shape), n_jobs)
    return labels


def nearest_distances(X: Floats, centres: Floats, labels: Labels, metric: Metric) -> Floats:
    """Return each row's distance from the centre that `labels` gives it."""
    X, centres = as_floats(X, "X"), checked_centres(X, centres, metric)
    labels = np.require(labels, np.int32, ["C", "W"])
    if len(labels) != len(X) or ((labels < 0) | (labels >= len(centres))).any():
        raise ValueError("The labels do not go with these rows and centres.")
    return metric.distances(own_rdists(metric, metric.embed(X), centres, labels, exact=True))


def checked_centres(X: Floats, centres: Floats, metric: Metric) -> Floats:
    """Return centres as the kernels take them. Those check no bounds, so the shape must fit."""
    if not len(centres) or X.shape[1] != centres.shape[1]:
        raise ValueError("The centres do not go with these rows.")
    return metric.embed(as_floats(centres, "centres"))


# The rest takes embedded rows and centres, and works in reduced distances.


class Nearest(NamedTuple):
    """The labels are exact. So are the reduced distances, but for Minkowski's last few digits."""

    labels: Labels
    near: Floats
    second: Floats  # the next centre's reduced distance


def own_rdists(
    metric: Metric,
    X: Floats,
    centres: Floats,
    labels: Labels,
    n_jobs: int | None = None,
    exact: bool = False,
) -> Floats:
    """Return each row's reduced distance from its centre: as `scan` has it, unless `exact`."""
    out, distance = np.empty(len(X)), metric.kind.distance
    is_quick = has_vector_powers(metric) and metric.p > 0 and not exact

    def fill(a: int, b: int) -> None:
        part = X[a:b], centres, labels[a:b], out[a:b]
        if callable(distance):
            out[a:b] = distance(X[a:b], centres[labels[a:b]])
        elif is_quick:
            kernels.kmeans.minkowski.own_rdists(metric.p, *part)
        elif metric.rdist_is_square:
            kernels.kmeans.assign.own_squares(*part)
        else:
            kernels.kmeans.assign.own_rdists(distance, metric.p, *part)

    map_chunks(fill, len(X), distance_cost(metric, X.shape[1]) / (8 if is_quick else 1), n_jobs)
    return out


def has_vector_powers(metric: Metric) -> bool:
    return metric.kind.distance == codes.MINKOWSKI and Claim.P_NORM in metric.kind.claims


def is_large(X: Floats, k: int) -> bool:
    return X.size * (k + 8) > SMALL_WORK


def distance_cost(metric: Metric, columns: int) -> int:
    """Return the operations in one distance, computed on its own. A power takes about 30."""
    return (columns + 4) * (30 if metric.is_slow else 2)


def scan_cost(metric: Metric, k: int, columns: int) -> float:
    """Return the operations that `scan` spends on a row."""
    return distance_cost(metric, columns) * (2 + k / 16)


def scan(metric: Metric, X: Floats, rows: Rows, centres: Floats) -> Nearest:
    """Compare the listed rows with every centre, exactly, on this thread."""
    is_exact = metric.claims(Claim.VECTORS) and not len(metric.directionless(centres))
    if not is_exact and not (has_vector_powers(metric) and metric.p > 0):
        return _plain_scan(metric, X, rows, centres)
    labels, out = np.empty(len(rows), np.int32), np.empty((2, len(rows) + codes.TILE))
    space = aligned_zeros((X.shape[1] + 1, codes.TILE), np.float64), labels, out
    near, second = out[:, : len(rows)]
    if is_exact:
        kernels.tiles.two_nearest(metric.code, X, rows, centres, *space)
        return Nearest(labels, near, second)
    kernels.kmeans.minkowski.two_nearest(metric.p, X, rows, centres, *space)
    if len(close := np.flatnonzero(second <= near * (1 + POWERS_ERROR) + POWERS_FLOOR)):
        labels[close], _, second[close] = _plain_scan(metric, X, rows[close], centres)
        near[close] = own_rdists(metric, X[rows[close]], centres, labels[close], 1)
    return Nearest(labels, near, second)


def scan_all(metric: Metric, X: Floats, centres: Floats, n_jobs: int | None = None) -> Nearest:
    """Compare every row with every centre, across the pool."""
    labels, near, second = np.empty(len(X), np.int32), np.empty(len(X)), np.empty(len(X))

    def fill(a: int, b: int) -> None:
        labels[a:b], near[a:b], second[a:b] = scan(metric, X, np.arange(a, b), centres)

    map_chunks(fill, len(X), scan_cost(metric, *centres.shape), n_jobs)
    return Nearest(labels, near, second)


def _plain_scan(metric: Metric, X: Floats, rows: Rows, centres: Floats) -> Nearest:
    labels, near, second = np.empty(len(rows), np.int32), np.empty(len(rows)), np.empty(len(rows))

    def fill(a: int, b: int) -> None:
        labels[a:b], near[a:b], second[a:b] = two_least(metric.rdists(X[rows[a:b]], centres))

    map_chunks(fill, len(rows), len(centres) * distance_cost(metric, X.shape[1]), 1)
    return Nearest(labels, near, second)


def two_least(table: Floats) -> tuple[Rows, Floats, Floats]:
    """Return the place of each row's first least value, that value and the next. Spoils `table`."""
    each, places = np.arange(len(table)), table.argmin(axis=1)
    least = table[each, places]
    table[each, places] = np.inf
    return places, least, table.min(axis=1)


def scan_margins(metric: Metric, X: Floats, rows: Rows, centres: Floats) -> tuple[Labels, Floats]:
    """Return the rows' labels, and lower bounds on how far each is from changing."""
    found, margins = scan(metric, X, rows, centres), np.empty(len(rows))
    kernels.kmeans.assign.margins(metric.code, metric.p, found.near, found.second, margins)
    return found.labels, margins


@dataclass(frozen=True, eq=False)
class Float32Screen:
    """Centres made ready for the float32 screen."""

    metric: Metric
    centres: Floats
    frame: Float32Frame
    weights: NDArray[np.float32]

    @staticmethod
    def suits(metric: Metric, centres: Floats) -> bool:
        return (
            metric.claims(Claim.SQUARES | Claim.TRIANGLE)
            and centres.shape[1] >= SCREEN_COLUMNS
            and not len(metric.directionless(centres))
        )

    @classmethod
    def of(cls, metric: Metric, centres: Floats) -> Self:
        frame = Float32Frame.of(centres)
        values, norms = frame.narrow(centres, multiple=4)
        weights = np.concatenate([-2 * values.reshape(len(norms), -1), norms[:, None]], axis=1)
        return cls(metric, centres, frame, weights)

    def find(self, X: Floats, rows: Rows) -> tuple[Labels, Floats]:
        """Do as `scan_margins` does, which is left only the rows that the screen cannot prove."""
        labels, margins = np.empty(len(rows), np.int32), np.empty(len(rows))
        origin, scale = self.frame.origin, self.frame.scale
        kernels.screen.nearest_centres(X, rows, origin, scale, self.weights, labels, margins)
        if len(doubts := np.flatnonzero(~(margins > 0))):
            exact = scan_margins(self.metric, X, rows[doubts], self.centres)
            labels[doubts], margins[doubts] = exact
        return labels, margins


def tiled(X: Floats, dtype: type[Number]) -> NDArray[Number]:
    """Return the rows as `[tile, column, lane]`, padded with zeros."""
    whole, columns = len(X) // codes.TILE, X.shape[1]
    tiles = aligned_zeros((-(-len(X) // codes.TILE), columns, codes.TILE), dtype)
    by_row, rest = tiles.transpose(0, 2, 1), X[whole * codes.TILE :]
    by_row[:whole] = X[: whole * codes.TILE].reshape(whole, codes.TILE, columns)
    by_row[whole:, : len(rest)] = rest
    return tiles


class TiledRows:
    """Rows that will be measured from many places, stored as the vector kernels read them."""

    def __init__(self, metric: Metric, X: Floats) -> None:
        self.metric, self.X = metric, X
        self.tiles = tiled(X, np.float64)

    def rdists(self, places: Floats, n_jobs: int | None = 1) -> Floats:
        """Return the reduced distances as `[place, row]`, with the same bits as `scan` gives."""
        metric, tiles = self.metric, self.tiles
        cost = distance_cost(metric, self.X.shape[1])  # of a tile from one place
        if metric.claims(Claim.VECTORS):
            is_wide = places.shape[1] >= WIDE_COLUMNS and is_large(self.X, len(places))
            kernel = kernels.tiles.wide_rdists if is_wide else kernels.tiles.rdists
            measure = partial(kernel, metric.code)
        elif has_vector_powers(metric):
            measure = partial(kernels.kmeans.minkowski.rdists, metric.p)
        else:
            return metric.rdists(places, self.X)
        out = np.empty((len(places), len(tiles) * codes.TILE))
        if len(tiles) == 1:
            map_chunks(
                lambda a, b: measure(tiles, 0, 1, places[a:b], out[a:b]), len(places), cost, n_jobs
            )
        else:  # each tile is fetched from memory once, which for wide rows is most of the work
            cost = cost * len(places) + codes.TILE * places.shape[1]
            map_chunks(lambda a, b: measure(tiles, a, b, places, out), len(tiles), cost, n_jobs)
        return out[:, : len(self.X)]
