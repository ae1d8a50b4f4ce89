"""Local search for the least sum of squares, by moving single rows between weighted clusters.

Hartigan's rule: a row of weight w leaves cluster a for b when W_b / (W_b + w) · d_b² is under
W_a / (W_a − w) · d_a², where W is a cluster's weight. That is just when the sum of squares falls,
once both means have followed.

Moves are proposed in float32 and judged in float64. The proposals use no fused multiply-add, and
are summed over a fixed number of lanes, so that every processor proposes the same ones.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats
from nearfield.kernels.codes import TILE
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.vectors import (
    LANES64,
    absolute,
    fma,
    less_bits,
    load,
    load_wide,
    lowest_bit,
    minimum,
    signed,
    splat,
    splat_wide,
    store,
    total,
    unsigned,
    where_less,
)

Singles: TypeAlias = NDArray[np.float32]
# The rows, padded to whole vectors; the same in float32 tiles; and their weights, padded with 0.
Data: TypeAlias = tuple[Floats, Singles, Floats, Singles]
# A table for the rows, the clusters' means, and a table for the clusters.
State: TypeAlias = tuple[Singles, Floats, Floats]

LABEL, COST, TARGET = range(3)  # of a row: its cluster, what staying costs, where it would go
MASS, COUNT, AGE, JOIN, LEAVE = range(5)  # of a cluster: AGE counts the passes since it changed
HALF = TILE // 2  # float32 values in a wide vector
ROUNDING = 1e-12  # a move must gain this share of the row's cost


@inline
def _lanes(values: NDArray[Any]) -> int:
    return HALF if isinstance(values.dtype.type(0), np.float32) else HALF // 2


@inline
def _squares(tiles: NDArray[Any], at: int, places: NDArray[Any], j: int) -> tuple[Any, Any]:
    """Return the squared distances from `places[j]` to two vectors of rows."""
    low = high = splat_wide(tiles.dtype.type(0))
    for column in range(tiles.shape[1]):
        place = splat_wide(places[unsigned(j), column])
        a, b = load_wide(tiles, at) - place, load_wide(tiles, at + _lanes(tiles)) - place
        low, high, at = low + a * a, high + b * b, at + TILE
    return low, high


@inline
def _square(A: Floats, i: int, B: Floats, j: int) -> float:
    width, squares = A.shape[1], splat(0.0)
    for column in range(0, width, LANES64):
        gaps = load(A, i * width + column) - load(B, j * width + column)
        squares = fma(gaps, gaps, squares)
    return float(total(squares))


@inline
def _narrow(means: Floats, j: int, places: Singles, to: int) -> None:
    for column in range(places.shape[1]):
        places[unsigned(to), column] = means[unsigned(j), column]


@inline
def find_targets(
    tiles: NDArray[Any], first: int, places: NDArray[Any], state: Any, candidates: Any, afresh: bool
) -> int:
    """Find the cheapest of the `candidates` for a tile's rows. Return a mask of those that move.

    It computes in the precision that `tiles`, `places` and the table for the rows share.
    """
    (rows, _, clusters), lanes = state, _lanes(tiles)
    real = tiles.dtype.type
    stride, half, moving = rows.shape[1], splat_wide(real(0.5)), 0
    for lane in range(0, TILE, 2 * lanes):
        at, to = first + lane, first + lane + lanes
        own_a = target_a = load_wide(rows, at)
        own_b = target_b = load_wide(rows, to)
        least_a, least_b = load_wide(rows, COST * stride + at), load_wide(rows, COST * stride + to)
        if afresh:
            least_a = least_b = splat_wide(real(np.inf))
        for j in candidates:
            a, b = _squares(tiles, first * tiles.shape[1] + lane, places, j)
            join = splat_wide(real(clusters[JOIN, unsigned(j)]))
            leave, label = splat_wide(real(clusters[LEAVE, unsigned(j)])), splat_wide(real(j))
            a *= where_less(absolute(own_a - label), half, leave, join)
            b *= where_less(absolute(own_b - label), half, leave, join)
            target_a, least_a = where_less(a, least_a, label, target_a), minimum(a, least_a)
            target_b, least_b = where_less(b, least_b, label, target_b), minimum(b, least_b)
        store(rows, COST * stride + at, least_a)
        store(rows, COST * stride + to, least_b)
        store(rows, TARGET * stride + at, target_a)
        store(rows, TARGET * stride + to, target_b)
        moving |= less_bits(half, absolute(own_a - target_a)) << lane
        moving |= less_bits(half, absolute(own_b - target_b)) << (lane + lanes)
    return moving


@inline
def _add_row(X: Floats, i: int, weight: float, means: Floats, clusters: Floats, j: int) -> None:
    """Add a row to a cluster, or with a negative weight take it out."""
    at, width = unsigned(j), X.shape[1]
    count = clusters[COUNT, at] + (1 if weight > 0 else -1)
    mass = clusters[MASS, at] + weight if count else 0.0
    clusters[COUNT, at], clusters[MASS, at], clusters[AGE, at] = count, mass, 0
    share = splat(weight / mass if count else 0.0)
    for column in range(0, width, LANES64):
        mean = load(means, j * width + column)
        store(means, j * width + column, mean + share * (load(X, i * width + column) - mean))


@borrowing
@kernel
def sweep(data: Data, state: State, places: Singles, lists: Any, forced: bool) -> tuple[float, int]:
    """Offer each row a move. Return the change in the objective, and the distances computed.

    If `forced`, each row goes to the nearest of `places`, whatever that costs. Otherwise `places`
    follow the means. A row whose cluster did not change in the last pass can only be won by one
    that did. `lists` numbers the k clusters, and has room for k more.
    """
    (X, tiles, weights, _), (rows, means, clusters) = data, state
    k, changed, change, distances = len(means), 0, 0.0, 0
    for j in range(k):
        size = clusters[COUNT, j]  # proposals take all weights as equal
        clusters[JOIN, j] = 1.0 if forced else size / (size + 1)
        clusters[LEAVE, j] = 1.0 if forced or size < 2 else size / (size - 1)
        clusters[AGE, j] += 1
        lists[k + changed] = j
        changed += clusters[AGE, j] <= 1
    for first in range(0, len(X), TILE):
        count, afresh = min(TILE, len(X) - first), changed == k
        for i in range(unsigned(first), unsigned(first + count)):
            if afresh:
                break
            afresh = clusters[AGE, unsigned(signed(rows[LABEL, i]))] <= 1
        candidates = lists[:k] if afresh else lists[k : k + changed]
        moving = find_targets(tiles, first, places, state, candidates, afresh) & (1 << count) - 1
        distances += len(candidates) * count
        while moving:
            i, moving = first + lowest_bit(moving), moving & (moving - 1)
            a, b = signed(rows[LABEL, unsigned(i)]), signed(rows[TARGET, unsigned(i)])
            w, old, new = weights[unsigned(i)], clusters[MASS, a], clusters[MASS, b]
            saved = _square(X, i, means, a) * old / (old - w) if clusters[COUNT, a] > 1 else 0.0
            cost = _square(X, i, means, b) * new / (new + w) - saved
            if forced or cost < -ROUNDING * saved:
                _add_row(X, i, -w, means, clusters, a)
                _add_row(X, i, w, means, clusters, b)
                rows[LABEL, unsigned(i)], change = b, change + w * cost
    return change, distances


@kernel
def descend(
    data: Data, state: State, passes: int, least_gain: float, behind: float, patience: float
) -> tuple[float, bool, int]:
    """Make up to `passes`, and return what `behind` becomes, whether to stop, and the distances.

    It stops when a pass gains no more than `least_gain`, or than `behind / patience`.
    """
    means, k, distances = state[1], len(state[1]), 0
    places, lists = np.empty((k, data[1].shape[1]), np.float32), _lists(k)
    for _ in range(passes):
        for j in range(k):
            _narrow(means, j, places, j)
        change, computed = sweep(data, state, places, lists, False)
        behind, distances = behind + change, distances + computed
        if -change <= max(least_gain, behind / patience):
            return behind, True, distances
    return behind, False, distances


@inline
def _lists(k: int) -> Any:
    lists = np.empty(2 * k, np.int64)
    for j in range(k):
        lists[j] = j
    return lists


@borrowing
@kernel
def recentre(data: Data, state: State) -> float:
    """Compute the means afresh from the labels, and return the objective."""
    (X, _, weights, _), (rows, means, clusters), objective = data, state, 0.0
    for j in range(len(means)):
        clusters[MASS, j] = clusters[COUNT, j] = 0
    for i in range(len(X)):  # Welford's update
        j, w = signed(rows[LABEL, i]), weights[i]
        mass, age = clusters[MASS, j], clusters[AGE, j]
        objective += _square(X, i, means, j) * w * mass / (mass + w)
        _add_row(X, i, w, means, clusters, j)
        clusters[AGE, j] = age
    return objective


@kernel
def assign(data: Data, state: State) -> float:
    """Give each row to the nearest of the means, compute those afresh, and return the objective."""
    (X, tiles, _, _), (rows, means, clusters), k = data, state, len(state[1])
    places, lists = np.empty((k, tiles.shape[1]), np.float32), _lists(k)
    for j in range(k):
        _narrow(means, j, places, j)
        clusters[JOIN, j], clusters[LEAVE, j], clusters[AGE, j] = 1, 1, 0
    for first in range(0, len(X), TILE):
        find_targets(tiles, first, places, state, lists[:k], True)
    for i in range(len(X)):
        rows[LABEL, i] = rows[TARGET, i]
    return recentre(data, state)


@kernel
def draw_row(data: Data, costs: Singles, spins: Floats) -> int:
    """Draw a row for each spin, by weight times cost. Return the one that would lower them most."""
    X, tiles, weights, narrow_weights = data
    edges, running = np.empty(len(X)), 0.0
    for i in range(len(X)):
        edges[i] = running = running + weights[i] * costs[i]
    place, sums = np.empty((1, tiles.shape[1]), np.float32), np.empty(TILE, np.float32)
    best, least = 0, np.inf
    for spin in spins:
        row, last = 0, len(X) - 1
        while row < last:
            middle = (row + last) // 2
            row, last = (row, middle) if edges[middle] > spin * running else (middle + 1, last)
        if len(spins) == 1:
            return row
        _narrow(X, row, place, 0)
        low = high = splat_wide(np.float32(0))
        for at in range(0, len(costs), TILE):
            a, b = _squares(tiles, at * tiles.shape[1], place, 0)
            low += minimum(a, load_wide(costs, at)) * load_wide(narrow_weights, at)
            high += minimum(b, load_wide(costs, at + HALF)) * load_wide(narrow_weights, at + HALF)
        store(sums, 0, low)
        store(sums, HALF, high)
        left = 0.0
        for lane in range(TILE):
            left += sums[lane]
        if left < least:
            best, least = row, left
    return best


@kernel
def seed(data: Data, means: Floats, spins: Floats) -> None:
    """Place the means by greedy k-means++, with a row of `spins` for each."""
    X, tiles, _, _ = data
    costs = np.ones(len(tiles) * TILE, np.float32)
    place = np.empty((1, tiles.shape[1]), np.float32)
    for j in range(len(means)):
        row = draw_row(data, costs, spins[j] if j else spins[j, :1])
        for column in range(X.shape[1]):
            means[j, column] = X[row, column]
        _narrow(X, row, place, 0)
        for at in range(0, len(costs), TILE):
            a, b = _squares(tiles, at * tiles.shape[1], place, 0)
            store(costs, at, minimum(a, load_wide(costs, at)) if j else a)
            store(costs, at + HALF, minimum(b, load_wide(costs, at + HALF)) if j else b)


@kernel
def swap(data: Data, state: State, spins: Floats, row: int, reach: float) -> tuple[float, int]:
    """Move one centre, and let the rows follow. Return as `sweep` does.

    Each spin names a cluster, and the one that is cheapest to merge with another, by Ward's
    criterion, gives up its centre. That goes `reach` of the way from the mean of `row` to the row.
    """
    (X, tiles, _, _), (rows, means, clusters), k = data, state, len(state[1])
    centre, least = 0, np.inf
    for spin in spins:
        a = int(spin * k)
        for b in range(k):
            one, other = clusters[MASS, a], clusters[MASS, b]
            cost = _square(means, a, means, b) * one * other / (one + other) if one else 0.0
            if b != a and cost < least:
                centre, least = a, cost
    places, own = np.empty((k, tiles.shape[1]), np.float32), signed(rows[LABEL, row])
    for j in range(k):
        _narrow(means, j, places, j)
    for column in range(tiles.shape[1]):
        places[centre, column] = means[own, column] + reach * (X[row, column] - means[own, column])
    clusters[AGE, centre] = 0
    return sweep(data, state, places, _lists(k), True)
