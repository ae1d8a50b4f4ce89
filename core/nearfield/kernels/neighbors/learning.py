"""Learning a distance by neighbourhood component analysis (Goldberger et al., 2005).

A row's place is its encoded inputs times a matrix. A query picks another row with a chance in
proportion to exp(−distance), and the loss says how badly that pick predicts the query's target.
Arithmetic is in float32. Places that are compared are stored axis by axis: see `_by_axis`.
Every processor gives the same bits: no product is fused, and sums run in `SUMS` interleaved parts.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.neighbors.types import DIMENSIONS, GAP, RAMP, Encoding, Singles
from nearfield.kernels.vectors import (
    LANES32,
    absolute,
    least,
    load,
    minimum,
    splat,
    sqrt,
    store,
    total,
)

SUMS, STRIDE = 16, 32  # one and two of the widest vectors
GROUP = 8  # queries whose pulls are added to an axis while it is in the cache
FLOOR = 0.01  # added to the chance of one's own class, so that a wrong label cannot dominate
FARTHEST = 40.0  # beyond the nearest row. Smaller chances would be denormal, which is slow.
SMOOTHING = 1e-6  # added to a squared distance, whose root has no gradient at 0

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


@inline
def _total(parts: Singles, at: int) -> Any:
    """Add up `SUMS` numbers by halves, as `total` does within a vector."""
    if LANES32 == SUMS:
        return total(load(parts, at))
    low = load(parts, at) + load(parts, at + 8)
    if LANES32 == 8:
        return total(low)
    return total(low + (load(parts, at + 4) + load(parts, at + 12)))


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


@kernel
def project(inputs: Singles, rows: Rows, matrix: Singles, out: Singles) -> None:
    """Write `inputs[rows] @ matrix`, four rows at a time. The matrix has `DIMENSIONS` columns."""
    last = len(rows) - 1
    for i in range(0, len(rows), 4):
        j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
        w, x, y, z = inputs[rows[i]], inputs[rows[j]], inputs[rows[k]], inputs[rows[m]]
        for lane in range(0, DIMENSIONS, LANES32):
            a = b = c = d = splat(np.float32(0))
            for column in range(len(matrix)):
                line = load(matrix, column * DIMENSIONS + lane)
                a, b = a + splat(w[column]) * line, b + splat(x[column]) * line
                c, d = c + splat(y[column]) * line, d + splat(z[column]) * line
            store(out, i * DIMENSIONS + lane, a)
            store(out, j * DIMENSIONS + lane, b)
            store(out, k * DIMENSIONS + lane, c)
            store(out, m * DIMENSIONS + lane, d)


@kernel
def project_back(inputs: Singles, rows: Rows, places: Singles, out: Singles) -> None:
    """Add `inputs[rows].T @ places`. `places` goes on with zeros up to a multiple of four rows."""
    last = len(rows) - 1
    for i in range(0, len(rows), 4):
        w, x = inputs[rows[i]], inputs[rows[min(i + 1, last)]]
        y, z = inputs[rows[min(i + 2, last)]], inputs[rows[min(i + 3, last)]]
        for lane in range(0, DIMENSIONS, LANES32):
            at = i * DIMENSIONS + lane
            a, b = load(places, at), load(places, at + DIMENSIONS)
            c, d = load(places, at + 2 * DIMENSIONS), load(places, at + 3 * DIMENSIONS)
            for column in range(len(out)):
                line = splat(w[column]) * a + splat(x[column]) * b
                line += splat(y[column]) * c + splat(z[column]) * d
                at = column * DIMENSIONS + lane
                store(out, at, load(out, at) + line)


@inline
def _by_axis(places: Singles, targets: Singles) -> tuple[Singles, Singles]:
    """Return the places as [axes, rows], and the targets, both padded to a multiple of `STRIDE`.

    An axis has `SUMS` spare values more. At a power of two apart, all axes would share one set of
    the cache, and measuring would take 2.5 times as long.
    """
    width = -(-len(targets) // STRIDE) * STRIDE
    padded = np.zeros((places.shape[1] + 1, width + SUMS), np.float32)
    for i in range(len(targets)):
        padded[-1, i] = targets[i]
        for axis in range(places.shape[1]):
            padded[axis, i] = places[i, axis]
    return padded[:-1], padded[-1, :width]


@inline
def _measure(query: Singles, places: Singles, count: int, out: Singles) -> None:
    """Write the distance from one query to each of `count` places, and infinity after them."""
    for at in range(0, len(out), 2 * LANES32):
        a = b = splat(np.float32(SMOOTHING))
        for axis in range(len(places)):
            own, start = splat(query[axis]), axis * places.shape[1] + at
            first, second = load(places, start) - own, load(places, start + LANES32) - own
            a, b = a + first * first, b + second * second
        store(out, at, sqrt(a))
        store(out, at + LANES32, sqrt(b))
    for at in range(count, len(out)):
        out[at] = np.inf


@inline
def _pick(own: float, targets: Singles, are_classes: bool, scratch: Singles) -> tuple[float, float]:
    """Return the sum of the odds of all picks, and the error to be expected of a pick.

    `scratch` holds the distances, and then gets each row's odds and error, and partial sums.
    """
    distances, odds, errors, parts = scratch[0], scratch[1], scratch[2], scratch[3]
    lowest = splat(np.float32(np.inf))
    for at in range(0, len(odds), LANES32):
        lowest = minimum(load(distances, at), lowest)
    nearest, one = splat(least(lowest)), splat(np.float32(1))
    for lane in range(0, SUMS, LANES32):
        whole = expected = splat(np.float32(0))
        for at in range(lane, len(odds), SUMS):
            gap = minimum(load(distances, at) - nearest, splat(np.float32(FARTHEST)))
            x = gap * splat(np.float32(-1 / 64))  # a short series for exp(x), then its 64th power
            odd = ((x * splat(np.float32(1 / 6)) + splat(np.float32(0.5))) * x + one) * x + one
            for _ in range(6):
                odd = odd * odd
            error = load(targets, at) - splat(own)
            if are_classes:
                error = minimum(absolute(error), one)
            store(odds, at, odd)
            store(errors, at, error)
            whole, expected = whole + odd, expected + error * odd
        store(parts, lane, whole)
        store(parts, SUMS + lane, expected)
    return _total(parts, 0), _total(parts, SUMS) / _total(parts, 0)


@inline
def _loss(error: float, are_classes: bool) -> tuple[float, float]:
    """Return the loss of an expected error, and its derivative."""
    if are_classes:
        return -math.log(FLOOR + 1 - error), 1 / (FLOOR + 1 - error)
    return float(error) ** 2, 2.0 * error


@kernel
def held_out_loss(
    queries: Singles, answers: Singles, by_row: Singles, given: Singles, are_classes: bool
) -> float:
    """Return the summed loss of queries that pick among other rows, whose targets are `given`.

    It is −log(FLOOR + the chance of one's own class), or the squared error of the expected target.
    """
    places, targets = _by_axis(by_row, given)
    scratch, loss = np.empty((4, len(targets)), np.float32), 0.0
    for query in range(len(answers)):
        _measure(queries[query], places, len(given), scratch[0])
        loss += _loss(_pick(answers[query], targets, are_classes, scratch)[1], are_classes)[0]
    return loss


@kernel
def batch_gradient(by_row: Singles, given: Singles, queries: int, are_classes: bool) -> None:
    """Replace each place by the gradient of the mean loss of the first few, which pick."""
    places, targets = _by_axis(by_row, given)
    width, out = len(targets), np.zeros_like(places)
    scratch, pulls = np.empty((4, width), np.float32), np.empty((GROUP, width), np.float32)
    distances, odds, errors, parts = scratch[0], scratch[1], scratch[2], scratch[3]
    for first in range(0, queries, GROUP):
        last = min(first + GROUP, queries)
        for query in range(first, last):
            _measure(by_row[query], places, len(given), distances)
            distances[query] = np.inf
            whole, error = _pick(targets[query], targets, are_classes, scratch)
            slope = splat(np.float32(_loss(error, are_classes)[1] / (whole * queries)))
            for at in range(0, width, LANES32):
                by_distance = slope * load(odds, at) * (splat(error) - load(errors, at))
                store(pulls, (query - first) * width + at, by_distance / load(distances, at))
        for axis in range(len(places)):
            for query in range(first, last):
                _pull(pulls[query - first], places[axis], query, out[axis], parts)
    for i in range(len(given)):
        for axis in range(len(places)):
            by_row[i, axis] = out[axis, i]


@inline
def _pull(pulls: Singles, places: Singles, query: int, out: Singles, parts: Singles) -> None:
    """Along one axis, add each row's pull times its gap, and take their sum from the query."""
    own = splat(places[query])
    for lane in range(0, SUMS, LANES32):
        sum_a = sum_b = splat(np.float32(0))
        for at in range(lane, len(pulls), STRIDE):
            a = load(pulls, at) * (load(places, at) - own)
            b = load(pulls, at + SUMS) * (load(places, at + SUMS) - own)
            store(out, at, load(out, at) + a)
            store(out, at + SUMS, load(out, at + SUMS) + b)
            sum_a, sum_b = sum_a + a, sum_b + b
        store(parts, lane, sum_a + sum_b)
    out[query] -= _total(parts, 0)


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
    by_row, answers = np.zeros((size + 3, DIMENSIONS), np.float32), np.empty(size, np.float32)
    matrix = np.empty((len(sources), DIMENSIONS), np.float32)
    slopes = np.empty_like(matrix)
    gain_slopes = np.empty(member.gains.shape[1], np.float32)
    parts = np.empty(SUMS, np.float32)
    _with_gains(member, sources, matrix)
    for step in range(done + 1, done + len(draws) + 1):
        for i in range(size):  # the start of a shuffle
            j = i + int(draws[step - done - 1, i] * (len(rows) - i))
            rows[i], rows[j] = rows[j], rows[i]
            answers[i] = data.targets[rows[i]]
        project(inputs, rows[:size], matrix, by_row)
        batch_gradient(by_row, answers, queries, data.are_classes)
        slopes.fill(0)
        gain_slopes.fill(0)
        project_back(inputs, rows[:size], by_row, slopes)
        for j in range(len(sources)):
            gain = np.float32(STRETCH * math.exp(member.gains[0, sources[j]]))
            for lane in range(0, DIMENSIONS, LANES32):
                at = j * DIMENSIONS + lane
                store(parts, lane, load(slopes, at) * load(matrix, at))
                store(slopes, at, load(slopes, at) * splat(gain))
            gain_slopes[sources[j]] += _total(parts, 0)
        _adam(member.matrix, slopes.reshape(-1), step, rate, DECAY)
        _adam(member.gains, gain_slopes, step, GAIN_RATE, 0.0)
        _with_gains(member, sources, matrix)
        share = splat(np.float32((1 - AVERAGING) / (1 - AVERAGING**step)))
        for at in range(0, matrix.size, LANES32):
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
