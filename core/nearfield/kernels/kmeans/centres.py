"""The sums behind each metric's centre."""

import math

from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.vectors import LANES64, lane, load, prefetch, signed, splat, store, unsigned


@inline
def weight_of(weights: Floats | None, i: int) -> float:
    """With None, numba compiles a copy of the kernel in which the weights cost nothing."""
    return 1.0 if weights is None else weights[i]


@inline
def _add_row(
    X: Floats, row: int, ahead: int, weight: float, anchors: Floats, j: int, out: Floats
) -> None:
    """Meanwhile the row `ahead` is brought into the cache."""
    columns, square = X.shape[1], 0.0
    whole = columns - columns % LANES64
    if whole:
        squares = splat(0.0)
        for column in range(0, whole, LANES64):
            prefetch(X, ahead * columns + column)
            at = j * (columns + 2) + column
            offsets = load(X, row * columns + column) - load(anchors, j * columns + column)
            store(out, at, load(out, at) + splat(weight) * offsets)
            squares += offsets * offsets
        for part in range(LANES64):  # in this order, on which scenes of format 2 depend
            square += lane(squares, part)
    i, own = unsigned(row), unsigned(j)
    for column in range(unsigned(whole), unsigned(columns)):
        offset = X[i, column] - anchors[own, column]
        out[own, column] += weight * offset
        square += offset * offset
    out[own, columns] += weight * square
    out[own, columns + 1] += weight


@kernel
def tally(
    X: Floats,
    weights: Floats | None,
    rows: Rows,
    labels: Labels,
    former: Labels,
    anchors: Floats,
    out: Floats,
) -> None:
    """Add to `out[labels[i]]` each listed row's weight times its offset, that squared, and 1.

    Unless `former` is empty, take the like from `out[former[i]]`.
    """
    for i in range(len(rows)):
        weight, ahead = weight_of(weights, unsigned(rows[i])), rows[min(i + 8, len(rows) - 1)]
        _add_row(X, rows[i], ahead, weight, anchors, signed(labels[i]), out)
        if len(former):
            _add_row(X, rows[i], ahead, -weight, anchors, signed(former[i]), out)


@kernel
def accumulate(sums: Floats, change: Floats, largest: Floats, limit: float, weighted: bool) -> bool:
    """Add `change` to `sums`, and return whether they have lost the factor `limit` in precision.

    `largest` follows the most that each cluster's squares and size have been. The squares are held
    against the scatter. Unlike a sum of weights, a count loses nothing.
    """
    columns, lost = sums.shape[1] - 2, False
    for j in range(len(sums)):
        for column in range(columns + 2):
            sums[j, column] += change[j, column]
        scatter, size = sums[j, columns], sums[j, columns + 1]
        largest[j, 0], largest[j, 1] = max(largest[j, 0], scatter), max(largest[j, 1], size)
        for column in range(columns if size > 0 else 0):
            scatter -= sums[j, column] / size * sums[j, column]
        lost |= largest[j, 0] > limit * scatter or (weighted and largest[j, 1] > limit * size)
    return lost


@kernel
def means(anchors: Floats, sums: Floats) -> Floats:
    out = anchors.copy()
    for j in range(len(out)):
        for column in range(out.shape[1]):
            out[j, column] += sums[j, column] / sums[j, -1]
    return out


@kernel
def group(X: Floats, labels: Labels, wanted: Mask, places: Rows, out: Floats) -> None:
    """Copy the rows of each wanted cluster j to `out`, from `places[j]` on."""
    for i in range(X.shape[0]):
        j = unsigned(labels[i])
        if wanted[j]:
            place = unsigned(places[j])
            places[j] += 1
            for column in range(X.shape[1]):
                out[place, column] = X[i, column]


@kernel
def extents(X: Floats, labels: Labels, out: Floats) -> None:
    """Lower `out[0, j]` to each cluster's least values, and `out[1, j]` to minus its greatest."""
    for i in range(X.shape[0]):
        j = unsigned(labels[i])
        for column in range(X.shape[1]):
            if X[i, column] < out[0, j, column]:
                out[0, j, column] = X[i, column]
            if -X[i, column] < out[1, j, column]:
                out[1, j, column] = -X[i, column]


# Sums by cluster and column, in one pass.


@kernel
def add_rows(
    X: Floats, labels: Labels, anchors: Floats, counts: Floats, sums: Floats, squares: Floats
) -> None:
    """Add up the gaps from each column's first value, which an offset does not blur.

    `anchors` start as NaN. Missing values and rows with a negative label are left out.
    """
    for row in range(X.shape[0]):
        cluster = labels[row]
        if cluster < 0:
            continue
        for column in range(X.shape[1]):
            value = X[row, column]
            if math.isnan(value):
                continue
            if math.isnan(anchors[column]):
                anchors[column] = value
            gap = value - anchors[column]
            counts[cluster, column] += 1
            sums[cluster, column] += gap
            squares[column] += gap * gap
