"""Assigning rows one at a time, and the bounds that let most of them be skipped."""

import numpy as np

from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.kernels.codes import COSINE, MANHATTAN
from nearfield.kernels.distance import rdist, span, squared
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.tiles import fetch_rows
from nearfield.kernels.vectors import LANES64, fma, load, lowest_bit, signed, splat, total, unsigned

# Every bound is widened by far more than rounding, or the underflow of a square, can move it. So
# a centre that is skipped loses in floating point too, and a tie is never skipped.
SLACK, UNDERFLOW = 1e-9, 1e-150


@inline
def above(length: float) -> float:
    return length * (1 + SLACK) + UNDERFLOW


@inline
def below(length: float) -> float:
    return length * (1 - SLACK) - UNDERFLOW


@inline
def _margin(code: int, p: float, near: float, second: float) -> float:
    return below(span(code, p, max(second, 0.0))) - above(span(code, p, near))


@inline
def quick_squared(X: Floats, i: int, centres: Floats, j: int) -> float:
    """Return `squared` but for its last digits, which depend on the order of the sum."""
    columns, step = X.shape[1], 2 * LANES64
    low = high = splat(0.0)
    for column in range(0, columns - columns % step, step):
        row, centre = i * columns + column, j * columns + column
        a = load(X, row) - load(centres, centre)
        b = load(X, row + LANES64) - load(centres, centre + LANES64)
        low, high = fma(a, a, low), fma(b, b, high)
    square: float = total(low + high)
    for column in range(columns - columns % step, columns):
        square += (X[i, column] - centres[j, column]) ** 2
    return square


@kernel
def own_rdists(
    code: int, p: float, X: Floats, centres: Floats, labels: Labels, out: Floats
) -> None:
    if code == MANHATTAN:  # a constant code leaves no branch in the loop
        for i in range(X.shape[0]):
            out[i] = rdist(signed(MANHATTAN), p, X, i, centres, signed(labels[i]))
        return
    for i in range(X.shape[0]):
        out[i] = rdist(code, p, X, i, centres, signed(labels[i]))


@kernel
def own_squares(X: Floats, centres: Floats, labels: Labels, out: Floats) -> None:
    """Euclidean `own_rdists`, apart so that the first launch need not compile the other metrics."""
    for i in range(X.shape[0]):
        out[i] = squared(X, i, centres, signed(labels[i]))


@kernel
def drifts(code: int, p: float, before: Floats, after: Floats, out: Floats) -> None:
    """Bound from above how far each centre moved."""
    for j in range(len(out)):
        out[j] = above(span(code, p, rdist(code, p, before, j, after, j)))


@kernel
def losses(code: int, p: float, before: Floats, after: Floats) -> Floats:
    """Bound what each cluster's margins lose: its drift, plus the largest among the others."""
    out, largest, second = np.zeros(len(after) + 1), 0.0, 0.0
    for j in range(len(after)):
        out[j] = above(span(code, p, rdist(code, p, before, j, after, j)))
        largest, second = max(largest, out[j]), max(second, min(largest, out[j]))
    for j in range(len(after)):
        out[j] += second if out[j] == largest else largest
    return out


@kernel
def settle_doubts(
    code: int, X: Floats, rows: Rows, centres: Floats, labels: Labels, margins: Floats, most: int
) -> int:
    """Count the rows that a screen left unproven. If there are at `most` so many, decide them."""
    places, count = np.empty(len(rows), np.int64), 0
    for i in range(len(rows)):
        if not margins[i] > 0:
            places[count], count = i, count + 1
    share = 0.5 if code == COSINE else 1.0
    for doubt in range(count if count <= most else 0):
        i, ahead = places[doubt], places[min(doubt + 1, count - 1)]
        fetch_rows(X, rows, ahead, ahead + 1)
        for is_tie in range(2):  # only a near tie needs the exact sums
            near = second = np.inf
            for j in range(len(centres)):
                if is_tie:
                    found = share * squared(X, rows[i], centres, j)
                else:
                    found = share * quick_squared(X, rows[i], centres, j)
                if found < near:
                    labels[i] = j
                near, second = min(near, found), min(second, max(near, found))
            margins[i] = _margin(code, 2.0, near, second)
            if margins[i] > 0:
                break
    return count


@kernel
def margins(code: int, p: float, near: Floats, second: Floats, out: Floats) -> None:
    """Bound from below how much nearer each row is to its own centre than to any other."""
    for i in range(len(out)):
        out[i] = _margin(code, p, near[i], second[i])


@kernel
def shrink_margins(labels: Labels, losses: Floats, margins: Floats, start: int, stop: int) -> Rows:
    """Take each cluster's loss off some rows' margins, and list the rows with none left."""
    rows, count = np.empty(stop - start, np.int64), 0
    for first in range(start, stop, 64):
        spent = 0  # gathered as bits, since a store whose address waits on a load stalls the rest
        for i in range(min(64, stop - first)):
            margin = margins[unsigned(first + i)] - losses[unsigned(labels[unsigned(first + i)])]
            margins[unsigned(first + i)] = margin
            spent |= signed(not margin > 0) << i
        while spent:
            rows[unsigned(count)] = first + lowest_bit(spent)
            spent, count = spent & (spent - 1), count + 1
    return rows[:count]


@kernel
def record(
    rows: Rows, found: Labels, fresh: Floats, labels: Labels, margins: Floats
) -> tuple[Rows, Labels]:
    """Store the labels and margins of `rows`. Return those that changed, and their former labels.

    It overwrites `rows` and `found`.
    """
    count = 0
    for i in range(len(rows)):
        row, label = unsigned(rows[i]), found[i]
        former = labels[row]
        labels[row], margins[row] = label, fresh[i]
        rows[unsigned(count)], found[unsigned(count)] = row, former
        count += former != label
    return rows[:count].copy(), found[:count].copy()


@kernel
def half_gaps(code: int, p: float, centres: Floats, first: int, out: Floats) -> None:
    """Bound from below half the way from `centres[first + i]` to each other centre."""
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = below(span(code, p, rdist(code, p, centres, first + i, centres, j))) / 2
        out[i, first + i] = np.inf


@kernel
def elkan(
    code: int,
    p: float,
    X: Floats,
    centres: Floats,
    drift: Floats,
    halves: Floats,
    labels: Labels,
    upper: Floats,
    lower: Floats,
    skipped: Mask,
) -> int:
    """Assign rows by Elkan's two bounds, and return the number of distances computed.

    A centre cannot win a row that is within half the way to it from the row's own centre, nor a
    row whose lower bound to it is over the upper bound to its own.
    """
    computed = 0
    for i in range(X.shape[0]):
        own = signed(labels[i])
        reach, near = upper[i] + drift[own], -1.0  # near is negative until it is computed
        for j in range(centres.shape[0]):
            lower[i, j] -= drift[j]
        for j in range(centres.shape[0]):
            if near < 0 and reach >= lower[i, j] and (reach >= halves[own, j] or reach == np.inf):
                near = rdist(code, p, X, i, centres, own)
                length = span(code, p, near)
                reach, lower[i, own] = above(length), below(length)
                computed += 1
            if reach < lower[i, j] or reach < halves[own, j] or j == labels[i]:
                continue
            other = rdist(code, p, X, i, centres, j)
            length = span(code, p, other)
            lower[i, j] = below(length)
            computed += 1
            if other < near or (other == near and j < own):
                own, near, reach = j, other, above(length)
        labels[i], upper[i], skipped[i] = own, reach, near < 0
    return computed
