"""Learning a distance by neighbourhood component analysis (Goldberger et al., 2005).

A row's place is its encoded inputs times a matrix. A query picks another row with a chance in
proportion to exp(−distance), and the loss says how badly that pick predicts the query's target.
Arithmetic is in float32. Places that are compared lie along the second axis, padded to `STRIDE`.
Every processor gives the same bits: no product is fused, and sums run in `SUMS` interleaved parts.
"""

import math
from typing import Any

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.neighbors.types import DIMENSIONS, GAP, RAMP, Encoding, Member, Singles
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
FLOOR = 0.01  # added to the chance of one's own class, so that a wrong label cannot dominate
FARTHEST = 40.0  # beyond the nearest row. Smaller chances would be denormal, which is slow.
SMOOTHING = 1e-6  # added to a squared distance, whose root has no gradient at 0

# AdamW (Loshchilov and Hutter, 2019).
GAIN_RATE, DECAY, WARM_UP = 0.03, 0.05, 10
MOMENTUM, SQUARES_MOMENTUM, EPSILON = 0.9, 0.999, 1e-8
AVERAGING = 0.95  # how much of the running average of the matrix a step keeps
STRETCH = 3.0  # of the matrix's output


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
def _measure(queries: Singles, query: int, places: Singles, count: int, out: Singles) -> None:
    """Write the distance from one query to each of `count` places, and infinity after them."""
    for at in range(0, len(out), 2 * LANES32):
        a = b = splat(np.float32(SMOOTHING))
        for axis in range(len(places)):
            own, start = splat(queries[axis, query]), axis * len(out) + at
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
    queries: Singles,
    answers: Singles,
    places: Singles,
    targets: Singles,
    count: int,
    are_classes: bool,
) -> float:
    """Return the summed loss of queries that pick among `count` other rows.

    It is −log(FLOOR + the chance of one's own class), or the squared error of the expected target.
    """
    scratch, loss = np.empty((4, len(targets)), np.float32), 0.0
    for query in range(len(answers)):
        _measure(queries, query, places, count, scratch[0])
        loss += _loss(_pick(answers[query], targets, are_classes, scratch)[1], are_classes)[0]
    return loss


@kernel
def batch_gradient(
    places: Singles, targets: Singles, count: int, queries: int, are_classes: bool, out: Singles
) -> None:
    """Add the gradient, by each place, of the mean loss of the first few among `count` rows."""
    width = len(targets)
    scratch = np.empty((4, width), np.float32)
    distances, pulls, errors, parts = scratch[0], scratch[1], scratch[2], scratch[3]
    for query in range(queries):
        _measure(places, query, places, count, distances)
        distances[query] = np.inf
        whole, error = _pick(targets[query], targets, are_classes, scratch)
        slope = splat(np.float32(_loss(error, are_classes)[1] / (whole * queries)))
        for at in range(0, width, LANES32):
            by_distance = slope * load(pulls, at) * (splat(error) - load(errors, at))
            store(pulls, at, by_distance / load(distances, at))
        for axis in range(len(places)):
            own, first = splat(places[axis, query]), axis * width
            for lane in range(0, SUMS, LANES32):
                sum_a = sum_b = splat(np.float32(0))
                for at in range(lane, width, STRIDE):
                    i, j = first + at, first + at + SUMS
                    a = load(pulls, at) * (load(places, i) - own)
                    b = load(pulls, at + SUMS) * (load(places, j) - own)
                    store(out, i, load(out, i) + a)
                    store(out, j, load(out, j) + b)
                    sum_a, sum_b = sum_a + a, sum_b + b
                store(parts, lane, sum_a + sum_b)
            out[axis, query] -= _total(parts, 0)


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
    member: Member,
    inputs: Singles,
    sources: Rows,
    targets: Singles,
    are_classes: bool,
    draws: Floats,
    queries: int,
    done: int,
    rate: float,
) -> None:
    """Take a step for each row of `draws`, whose numbers from 0 to 1 choose the step's batch."""
    rows, size = member.rows, draws.shape[1]
    width = -(-size // STRIDE) * STRIDE
    by_row = np.zeros((width, DIMENSIONS), np.float32)
    places = np.zeros((DIMENSIONS, width), np.float32)
    pulls = np.zeros_like(places)
    answers = np.zeros(width, np.float32)
    matrix = np.empty((len(sources), DIMENSIONS), np.float32)
    slopes = np.empty_like(matrix)
    gain_slopes = np.empty(member.gains.shape[1], np.float32)
    parts = np.empty(SUMS, np.float32)
    _with_gains(member, sources, matrix)
    for step in range(done + 1, done + len(draws) + 1):
        for i in range(size):  # the start of a shuffle
            j = i + int(draws[step - done - 1, i] * (len(rows) - i))
            rows[i], rows[j] = rows[j], rows[i]
            answers[i] = targets[rows[i]]
        project(inputs, rows[:size], matrix, by_row)
        for i in range(size):
            for axis in range(DIMENSIONS):
                places[axis, i], pulls[axis, i] = by_row[i, axis], 0
        batch_gradient(places, answers, size, queries, are_classes, pulls)
        for i in range(size):
            for axis in range(DIMENSIONS):
                by_row[i, axis] = pulls[axis, i]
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
