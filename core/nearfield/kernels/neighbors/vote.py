"""Weighing neighbours and counting their votes."""

import math

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.types import EXPONENTIAL, INVERSE, UNIFORM, VoteRules


@inline
def weight(weighting: int, width: float, distance: float, nearest: float) -> float:
    """Return a weight relative to the nearest neighbour's, so that the sum is at least 1."""
    if weighting == UNIFORM or distance == nearest:
        return 1.0
    if weighting == INVERSE:
        return nearest / distance  # exact matches share all the weight
    if weighting == EXPONENTIAL:
        return math.exp((nearest - distance) / width)
    return math.exp(-0.5 * ((distance - nearest) / width) * ((distance + nearest) / width))


@borrowing
@kernel
def weigh(weighting: int, width: float, distances: Floats, out: Floats) -> None:
    for i in range(len(distances)):
        nearest = math.inf
        for j in range(distances.shape[1]):
            nearest = min(nearest, distances[i, j])
        for j in range(distances.shape[1]):
            out[i, j] = weight(weighting, width, distances[i, j], nearest)


@inline
def tie_order(lowest: bool, label: int, distance: float) -> float:
    """The tie rule: among the voters of tied classes, the one with the least value here wins.

    `distance` may be anything that orders the voters as their distances do.
    """
    return float(label) if lowest else distance


@inline
def plurality(
    rules: VoteRules, rows: Rows, weights: Floats, i: int, totals: Floats
) -> tuple[int, float, float]:
    """Return the winner among `rows[i]`, nearest first, with its share and its margin.

    `totals` has a zero for each class, before and after. The cost does not grow with the classes.
    """
    whole = 0.0
    for j in range(rows.shape[1]):
        totals[rules.labels[rows[i, j]]] += weights[i, j]
        whole += weights[i, j]
    winner, best, second, first = 0, 0.0, 0.0, 0.0
    for j in range(rows.shape[1]):
        label = rules.labels[rows[i, j]]
        total, totals[label] = totals[label], 0.0
        order = tie_order(rules.lowest, label, float(j))
        if (total > best) | ((total == best) & (order < first)):
            winner, first = label, order
        best, second = max(best, total), max(second, min(best, total))
    return winner, best / whole, (best - second) / whole


@borrowing
@kernel
def count_votes(
    rules: VoteRules, rows: Rows, weights: Floats, totals: Floats, winners: Labels, figures: Floats
) -> None:
    """Write each query's winner, and in `figures` its share and its margin."""
    for i in range(len(rows)):
        winners[i], figures[0, i], figures[1, i] = plurality(rules, rows, weights, i, totals)


@inline
def _first_place(rules: VoteRules, rows: Rows, i: int, label: int) -> float:
    place = 0
    while rules.labels[rows[i, place]] != label:
        place += 1
    return float(place)


@borrowing
@kernel
def count_each_k(
    rules: VoteRules, rows: Rows, weights: Floats, totals: Floats, out: Labels
) -> None:
    """Write in `out[i, j]` whom `plurality` would choose among the first j + 1 neighbours."""
    for i in range(len(rows)):
        winner = rules.labels[rows[i, 0]]
        for j in range(rows.shape[1]):
            label = rules.labels[rows[i, j]]
            totals[label] += weights[i, j]
            if totals[label] > totals[winner]:
                winner = label
            elif label != winner and totals[label] == totals[winner]:
                mine = tie_order(rules.lowest, label, _first_place(rules, rows, i, label))
                if mine < tie_order(rules.lowest, winner, _first_place(rules, rows, i, winner)):
                    winner = label
            out[i, j] = winner
        for j in range(rows.shape[1]):
            totals[rules.labels[rows[i, j]]] = 0.0


# Turning class numbers into the classes themselves.
#
# On one thread, 1000 × 800 pixels of regions from 500 points take 2.2 ms with this, 2.6 ms with
# numpy's `take` a band at a time, and 4.4 ms with one `take`, which first widens every index.


@kernel
def look_up(values: Rows, places: Labels, out: Rows) -> None:
    for at in range(len(places)):
        out[at] = values[places[at]]
