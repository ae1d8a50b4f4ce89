"""The learned distance itself: each row gets a place of 16 numbers, and distances are Euclidean."""

from dataclasses import dataclass, replace

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.kernels.neighbors.types import DIMENSIONS, GAP, RAMP, SQUASHED, Encoding, Singles
from nearfield.parallel import map_chunks

MOST_RAMPS, ALL_RAMPS = 8, 1024  # for one column, and for the whole table
MOST_PARTS = 11  # numbers of one source that get ramps, as a date's do
COMMONEST_VALUE = 0.01  # the most that one value counts for among the quantiles, as a share
FEWEST_ROWS = 3  # of a category's level, or of a column's gaps
RAMPS_HEIGHT, SQUASHED_HEIGHT, FLAG_HEIGHT = 2.0, 0.7, 1.5
SAMPLE = 8192  # rows that the means and quantiles are taken from


@dataclass(frozen=True, eq=False)
class Embedding:
    """A row's place is its encoded inputs times a matrix, so a sum of one vector for each source.

    Attributes
    ----------
    encoding : Encoding
        How the columns become inputs, whose means are 0.
    matrix : ndarray of shape (inputs, 16)
    """

    encoding: Encoding
    matrix: Singles

    def transform(self, X: Floats) -> Floats:
        """Return the places of rows, in which a gap is NaN."""
        places = np.empty((len(X), DIMENSIONS))

        def place(start: int, stop: int) -> None:
            places[start:stop] = projected(encoded(self.encoding, X[start:stop]), self.matrix)

        map_chunks(place, len(X), 4 * len(self.matrix))
        return places

    def without(self, source: int | None) -> "Embedding":
        """Return the embedding in which every row is average in one source column, or in none."""
        return replace(self, matrix=self.matrix * (self.encoding.sources != source)[:, None])


def encoded(encoding: Encoding, X: Floats) -> Singles:
    inputs = np.empty((len(X), len(encoding.columns)), np.float32)

    def encode(start: int, stop: int) -> None:
        rows = np.require(X[start:stop], requirements=["C", "W"])
        kernels.neighbors.learning.encode(encoding, rows, inputs[start:stop])

    map_chunks(encode, len(X), 4 * inputs.shape[1])
    return inputs


def projected(inputs: Singles, matrix: Singles, rows: Rows | None = None) -> Singles:
    """Return `inputs[rows] @ matrix`, in the same bits on any number of threads."""
    rows = np.arange(len(inputs)) if rows is None else rows
    places = np.empty((len(rows), DIMENSIONS), np.float32)
    kernels.neighbors.learning.project(inputs, rows, matrix, places)
    return places


def fit_encoding(X: Floats, sources: Rows) -> Encoding:
    """Choose inputs for these columns, and scale them to a mean squared row length of 1.

    A number becomes a few ramps between its quantiles, so that the matrix can learn any piecewise
    linear function of it. Many numbers that share a source, such as a text's, stay linear.
    """
    sample = X[:: 1 + len(X) // SAMPLE]
    parts = np.bincount(sources)[sources]
    ramps = min(MOST_RAMPS, ALL_RAMPS // max(1, int(np.sum(parts <= MOST_PARTS))))
    found = [
        (column, *each)
        for column, values in enumerate(sample.T)
        for each in _inputs_of(values, ramps * (parts[column] <= MOST_PARTS), parts[column] > 1)
    ] or [(0, GAP, 0.0, 1.0, 0.0)]
    columns, shapes, origins, widths, heights = map(np.array, zip(*found, strict=True))
    # Directions share one unit, or the least of them, which are mostly noise, would be blown up.
    is_direction = (shapes == SQUASHED) & (parts[columns] > MOST_PARTS)
    for source in np.unique(sources[columns[is_direction]]):
        own = is_direction & (sources[columns] == source)
        widths[own], heights[own] = np.hypot.reduce(widths[own]), FLAG_HEIGHT
    ones = np.ones(len(columns))
    raw = Encoding(columns, sources[columns], shapes, origins, widths, ones, 0 * ones)
    values = encoded(raw, sample)  # in which a gap is 0
    known = np.where(shapes == GAP, len(sample), np.sum(~np.isnan(sample), axis=0)[columns])
    means = values.sum(axis=0, dtype=float) / known
    squares = np.einsum("ij,ij->j", values, values, dtype=float) - known * means**2
    length = np.sqrt(np.sum(heights**2 * squares.clip(0)) / len(sample)) or 1.0
    return raw._replace(heights=heights / length, means=means)


def _inputs_of(
    column: Floats, ramps: int, is_shared: bool
) -> list[tuple[int, float, float, float]]:
    """Return the shape, origin, width and height of each input that one column gives."""
    known = column[~np.isnan(column)]
    values, counts = np.unique(known, return_counts=True)
    has_gaps = FEWEST_ROWS <= len(column) - len(known) < len(column)
    gap = [(GAP, 0.0, 1.0, 1.0)] * (has_gaps and not is_shared)
    if len(values) < 2 or (len(values) == 2 and is_shared and counts.min() < FEWEST_ROWS):
        return gap
    if len(values) == 2:
        return [(RAMP, values[0], values[1] - values[0], 1.0 if is_shared else FLAG_HEIGHT), *gap]
    mass = np.minimum(counts, max(1.0, COMMONEST_VALUE * len(known))).cumsum()
    marks = np.linspace(mass[0], mass[-1], ramps + 1)
    knots = np.unique(values[np.searchsorted(mass, marks)])
    height = RAMPS_HEIGHT / np.sqrt(max(1, len(knots) - 1))
    extent = values[-1] - values[0]  # dividing by it keeps the squares of tiny numbers above 0
    return [
        *((RAMP, low, width, height) for low, width in zip(knots, np.diff(knots), strict=False)),
        (SQUASHED, known.mean(), (known / extent).std() * extent, SQUASHED_HEIGHT),
        *gap,
    ]
