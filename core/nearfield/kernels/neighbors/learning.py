"""Learning a distance by neighbourhood component analysis (Goldberger et al., 2005).

A row's place is its encoded inputs times a matrix. A query picks another row with a chance in
proportion to exp(−distance), and the loss says how badly that pick predicts the query's target.
Arithmetic is in float32, on vectors of `DIMENSIONS` numbers, and nearly all of it is products of
matrices. Every processor gives the same bits, as no product is fused with its sum.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.neighbors.types import DIMENSIONS, GAP, RAMP, Encoding, Singles
from nearfield.kernels.vectors import absolute, least, maximum, minimum, sqrt, store, total
from nearfield.kernels.vectors import load_wide as load
from nearfield.kernels.vectors import splat_wide as splat

BLOCK = DIMENSIONS  # places that are measured together
FLOOR = 0.01  # added to the chance of one's own class, so that a wrong label cannot dominate
FARTHEST = 40.0  # beyond the nearest row. Smaller chances would be denormal, which is slow.
NEAREST = 1e-4  # the least squared distance: one from products is no finer, and 0 has no gradient

# AdamW (Loshchilov and Hutter, 2019).
GAIN_RATE, DECAY, WARM_UP = 0.03, 0.05, 10
MOMENTUM, SQUARES_MOMENTUM, EPSILON = 0.9, 0.999, 1e-8
AVERAGING = 0.95  # how much of the running average of the matrix a step keeps
STRETCH = 3.0  # of the matrix's output


class TrainingSet(NamedTuple):
    """The rows that a distance is learned from."""

    inputs: Singles
    sources: Rows  # for each input, the number of its gain
    targets: Singles
    are_classes: bool


class Member(NamedTuple):
    """One distance as it is learned. A parameter has three rows: itself, and Adam's two means."""

    rows: Rows  # that it learns from, shuffled as it goes
    matrix: Singles  # [3, inputs × DIMENSIONS]
    gains: Singles  # [3, sources], as logarithms
    average: Singles  # [inputs, DIMENSIONS]: the running average of the matrix times its gains


@kernel
def encode(encoding: Encoding, X: Floats, out: Singles) -> None:
    """Write each row's inputs. A gap is average in all of them but its flag."""
    for i in range(len(X)):
        for j in range(len(encoding.columns)):
            value = (X[i, encoding.columns[j]] - encoding.origins[j]) / encoding.widths[j]
            if encoding.shapes[j] == GAP:
                value = 1.0 if math.isnan(value) else 0.0
            elif math.isnan(value):
                value = encoding.means[j]
            elif encoding.shapes[j] == RAMP:
                value = min(max(value, 0.0), 1.0)
            else:
                value = min(max(value, -1e9), 1e9)
                value /= math.sqrt(1 + value * value / 9)
            out[i, j] = (value - encoding.means[j]) * encoding.heights[j]


@inline
def _four_products(inputs: Singles, rows: Any, matrix: Singles) -> Any:
    """Return `inputs[rows] @ matrix` for four rows, which share each load."""
    w, x, y, z = inputs[rows[0]], inputs[rows[1]], inputs[rows[2]], inputs[rows[3]]
    a = b = c = d = splat(np.float32(0))
    for column in range(len(matrix)):
        line = load(matrix, column * DIMENSIONS)
        a, b = a + splat(w[column]) * line, b + splat(x[column]) * line
        c, d = c + splat(y[column]) * line, d + splat(z[column]) * line
    return a, b, c, d


@inline
def _four(rows: Rows, first: int) -> Any:
    """Return four rows from `first` on, with the last repeated where they run out."""
    last = len(rows) - 1
    return (
        rows[first],
        rows[min(first + 1, last)],
        rows[min(first + 2, last)],
        rows[min(first + 3, last)],
    )


@kernel
def project(inputs: Singles, rows: Rows, matrix: Singles, out: Singles) -> None:
    """Write `inputs[rows] @ matrix`. The matrix has `DIMENSIONS` columns."""
    for i in range(0, len(rows), 4):
        products = _four_products(inputs, _four(rows, i), matrix)
        for j in range(min(4, len(rows) - i)):
            store(out, (i + j) * DIMENSIONS, products[j])


@kernel
def project_back(inputs: Singles, rows: Rows, places: Singles, out: Singles) -> None:
    """Add `inputs[rows].T @ places`. `places` goes on with zeros up to a multiple of four rows."""
    for i in range(0, len(rows), 4):
        four, at = _four(rows, i), i * DIMENSIONS
        w, x, y, z = inputs[four[0]], inputs[four[1]], inputs[four[2]], inputs[four[3]]
        a, b = load(places, at), load(places, at + DIMENSIONS)
        c, d = load(places, at + 2 * DIMENSIONS), load(places, at + 3 * DIMENSIONS)
        for column in range(len(out)):
            line = splat(w[column]) * a + splat(x[column]) * b
            line += splat(y[column]) * c + splat(z[column]) * d
            store(out, column * DIMENSIONS, load(out, column * DIMENSIONS) + line)


@inline
def _in_blocks(places: Singles, given: Singles) -> tuple[Singles, Singles, Singles]:
    """Return −2 × the places as [blocks, axes, `BLOCK`], their squared lengths and their targets.

    The last block is filled with places that are infinitely far.
    """
    count = -(-len(given) // BLOCK)
    blocks = np.zeros((count, places.shape[1], BLOCK), np.float32)
    squares, targets = np.empty(count * BLOCK, np.float32), np.empty(count * BLOCK, np.float32)
    for i in range(len(squares)):
        squares[i], targets[i] = np.inf, 0
    for i in range(len(given)):
        squares[i], targets[i] = _square(places[i]), given[i]
        for axis in range(places.shape[1]):
            blocks[i // BLOCK, axis, i % BLOCK] = -2 * places[i, axis]
    return blocks, squares, targets


@inline
def _square(place: Singles) -> Any:
    square = np.float32(0)
    for axis in range(len(place)):
        square += place[axis] * place[axis]
    return square


@inline
def _measure(queries: Singles, four: Any, blocks: Singles, squares: Singles, out: Singles) -> None:
    """Write the distances from four queries to the places, as |q|² + |p|² − 2 q·p."""
    a, b = _square(queries[four[0]]), _square(queries[four[1]])
    own = a, b, _square(queries[four[2]]), _square(queries[four[3]])
    for block in range(len(blocks)):
        products, at = _four_products(queries, four, blocks[block]), block * BLOCK
        for i in range(4):
            square = products[i] + (load(squares, at) + splat(own[i]))
            store(out, i * len(squares) + at, sqrt(maximum(square, splat(np.float32(NEAREST)))))


@inline
def _pick(
    own: float, targets: Singles, are_classes: bool, distances: Singles, scratch: Singles
) -> tuple[float, float]:
    """Return the sum of the odds of all picks, and the error to be expected of a pick.

    `scratch` gets each row's odds, and its error.
    """
    lowest = splat(np.float32(np.inf))
    for at in range(0, len(targets), BLOCK):
        lowest = minimum(load(distances, at), lowest)
    nearest, one = splat(least(lowest)), splat(np.float32(1))
    whole = expected = splat(np.float32(0))
    for at in range(0, len(targets), BLOCK):
        gap = minimum(load(distances, at) - nearest, splat(np.float32(FARTHEST)))
        x = gap * splat(np.float32(-1 / 64))  # a short series for exp(x), then its 64th power
        odd = ((x * splat(np.float32(1 / 6)) + splat(np.float32(0.5))) * x + one) * x + one
        for _ in range(6):
            odd = odd * odd
        error = load(targets, at) - splat(own)
        if are_classes:
            error = minimum(absolute(error), one)
        store(scratch, at, odd)
        store(scratch, len(targets) + at, error)
        whole, expected = whole + odd, expected + error * odd
    return total(whole), total(expected) / total(whole)


@inline
def _loss(error: float, are_classes: bool) -> tuple[float, float]:
    """Return the loss of an expected error, and its derivative."""
    if are_classes:
        return -math.log(FLOOR + 1 - error), 1 / (FLOOR + 1 - error)
    return float(error) ** 2, 2.0 * error


@kernel
def held_out_loss(
    queries: Singles, answers: Singles, places: Singles, given: Singles, are_classes: bool
) -> float:
    """Return the summed loss of queries that pick among other rows, whose targets are `given`.

    It is −log(FLOOR + the chance of one's own class), or the squared error of the expected target.
    """
    blocks, squares, targets = _in_blocks(places, given)
    scratch, asking, loss = np.empty((6, len(targets)), np.float32), np.arange(len(answers)), 0.0
    for query in range(len(answers)):
        if query % 4 == 0:
            _measure(queries, _four(asking, query), blocks, squares, scratch)
        _, error = _pick(answers[query], targets, are_classes, scratch[query % 4], scratch[4:])
        loss += _loss(error, are_classes)[0]
    return loss


@kernel
def batch_gradient(places: Singles, given: Singles, queries: int, are_classes: bool) -> Singles:
    """Return the gradient, by each place, of the mean loss of the first few, which pick.

    A pair's pull is the loss's derivative by their distance, over that distance. A place's gradient
    is the sum of its pulls times its gaps: their total times itself, less each times the other.
    """
    blocks, squares, targets = _in_blocks(places, given)
    width, asking = len(targets), np.arange(queries)
    scratch, pulls = np.empty((6, width), np.float32), np.empty((queries, width), np.float32)
    totals = np.zeros(width, np.float32)
    for query in range(queries):
        if query % 4 == 0:
            _measure(places, _four(asking, query), blocks, squares, scratch)
        distances, own = scratch[query % 4], splat(np.float32(0))
        distances[query] = np.inf
        whole, error = _pick(targets[query], targets, are_classes, distances, scratch[4:])
        slope = splat(np.float32(_loss(error, are_classes)[1] / (whole * queries)))
        for at in range(0, width, BLOCK):
            odds, errors = load(scratch, 4 * width + at), load(scratch, 5 * width + at)
            pull = slope * odds * (splat(error) - errors) / load(distances, at)
            store(pulls, query * width + at, pull)
            store(totals, at, load(totals, at) + pull)
            own += pull
        totals[query] += total(own)
    out = np.zeros((len(given) + 3, DIMENSIONS), np.float32)
    askers = np.zeros((queries + 3, DIMENSIONS), np.float32)
    for at in range(0, queries * DIMENSIONS, DIMENSIONS):
        store(askers, at, load(places, at))
    project(pulls, asking, places, out)
    project_back(pulls, asking, askers, out[: len(given)])
    for i in range(len(given)):
        at = i * DIMENSIONS
        store(out, at, splat(totals[i]) * load(places, at) - load(out, at))
    return out


@inline
def _adam(state: Singles, gradient: Singles, step: int, rate: float, decay: float) -> None:
    """Move `state[0]`. The next two rows are the running means of the gradient and its square."""
    rate *= min(1.0, step / WARM_UP)
    kept = np.float32(1 - rate * decay)
    size = np.float32(rate * math.sqrt(1 - SQUARES_MOMENTUM**step) / (1 - MOMENTUM**step))
    values, means, squares = state[0], state[1], state[2]
    for at in range(len(gradient)):
        slope = gradient[at]
        means[at] += np.float32(1 - MOMENTUM) * (slope - means[at])
        squares[at] += np.float32(1 - SQUARES_MOMENTUM) * (slope * slope - squares[at])
        root = np.sqrt(squares[at]) + np.float32(EPSILON)
        values[at] = kept * values[at] - size * means[at] / root


@inline
def _with_gains(member: Member, sources: Rows, out: Singles) -> None:
    for j in range(len(out)):
        gain = np.float32(STRETCH * math.exp(member.gains[0, sources[j]]))
        for axis in range(DIMENSIONS):
            out[j, axis] = gain * member.matrix[0, j * DIMENSIONS + axis]


@kernel
def advance(
    member: Member, data: TrainingSet, draws: Floats, queries: int, done: int, rate: float
) -> None:
    """Take a step for each row of `draws`, whose numbers from 0 to 1 choose the step's batch."""
    inputs, sources, rows, size = data.inputs, data.sources, member.rows, draws.shape[1]
    places, answers = np.empty((size, DIMENSIONS), np.float32), np.empty(size, np.float32)
    matrix = np.empty((len(sources), DIMENSIONS), np.float32)
    slopes = np.empty_like(matrix)
    gain_slopes = np.empty(member.gains.shape[1], np.float32)
    _with_gains(member, sources, matrix)
    for step in range(done + 1, done + len(draws) + 1):
        for i in range(size):  # the start of a shuffle
            j = i + int(draws[step - done - 1, i] * (len(rows) - i))
            rows[i], rows[j] = rows[j], rows[i]
            answers[i] = data.targets[rows[i]]
        project(inputs, rows[:size], matrix, places)
        gradient = batch_gradient(places, answers, queries, data.are_classes)
        slopes.fill(0)
        gain_slopes.fill(0)
        project_back(inputs, rows[:size], gradient, slopes)
        for j in range(len(sources)):
            gain = np.float32(STRETCH * math.exp(member.gains[0, sources[j]]))
            at = j * DIMENSIONS
            gain_slopes[sources[j]] += total(load(slopes, at) * load(matrix, at))
            store(slopes, at, load(slopes, at) * splat(gain))
        _adam(member.matrix, slopes.reshape(-1), step, rate, DECAY)
        _adam(member.gains, gain_slopes, step, GAIN_RATE, 0.0)
        _with_gains(member, sources, matrix)
        share = splat(np.float32((1 - AVERAGING) / (1 - AVERAGING**step)))
        for at in range(0, matrix.size, DIMENSIONS):
            old = load(member.average, at)
            store(member.average, at, old + share * (load(matrix, at) - old))


@kernel
def vote_losses(
    targets: Floats, classes: int, answers: Floats, rows: Rows, weights: Floats, out: Floats
) -> None:
    """Add to `out[j]` the squared error of each query's first j + 1 neighbours.

    With classes it is the error of their shares of the vote (the Brier score), which changes far
    more smoothly with k than the count of mistakes does. No classes means numeric targets.
    """
    totals = np.zeros(classes)
    for i in range(len(answers)):
        own, whole, moment = answers[i], 0.0, 0.0
        totals[:] = 0.0
        for j in range(rows.shape[1]):
            target, weight = targets[rows[i, j]], weights[i, j]
            whole += weight
            if classes:
                moment += weight * (2 * totals[int(target)] + weight)
                totals[int(target)] += weight
                out[j] += (moment / whole - 2 * totals[int(own)]) / whole + 1
            else:
                moment += weight * (target - own)
                out[j] += (moment / whole) ** 2
