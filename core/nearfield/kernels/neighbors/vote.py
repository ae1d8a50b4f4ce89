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


@borrowing
@kernel
def count_votes(
    rules: VoteRules, rows: Rows, weights: Floats, totals: Floats, winners: Labels, figures: Floats
) -> None:
    """Write the winner among each query's `rows`, and in `figures` its share and its margin.

    `totals` has a zero for each class, before and after. The cost does not grow with the classes.
    """
    for i in range(len(rows)):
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
        winners[i], figures[0, i], figures[1, i] = winner, best / whole, (best - second) / whole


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
    """Write in `out[i, j]` whom `count_votes` would choose among the first j + 1 neighbours."""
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
