"""The inner loop of rival penalised competitive learning."""

import math
from typing import TypeAlias

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.kernels.distance import rdist, squared
from nearfield.kernels.jit import inline, kernel

WINNER_RATE, RIVAL_RATE = 0.05, 0.002  # Xu, Krzyżak and Oja (1993)

# The centres, and how often each has won. The box that they stay in, since a rival flees ever
# faster. Whether they keep unit length, and whether the rival's rate is controlled.
State: TypeAlias = tuple[Floats, Floats, Floats, bool, bool]


@inline
def _pull(X: Floats, i: int, centres: Floats, j: int, rate: float, box: Floats, unit: bool) -> None:
    square = 0.0
    for column in range(X.shape[1]):
        moved = centres[j, column] + rate * (X[i, column] - centres[j, column])
        centres[j, column] = min(max(moved, box[0, column]), box[1, column])
        square += centres[j, column] * centres[j, column]
    if unit:
        for column in range(X.shape[1]):
            centres[j, column] /= math.sqrt(square)


@inline
def _controlled_rate(X: Floats, i: int, centres: Floats, winner: int, rival: int) -> float:
    """Cheung (2005): the full rate where the rival is nearer the winner than the row is."""
    to_row, to_rival = squared(centres, winner, X, i), squared(centres, winner, centres, rival)
    return WINNER_RATE * (math.sqrt(to_row / to_rival) if to_row < to_rival else 1.0)


@kernel
def learn(rdists: Floats, X: Floats, i: int, state: State) -> None:
    """Show row i, which has these `rdists` from the centres."""
    centres, wins, box, unit, controlled = state
    winner = rival = -1
    least = next_least = np.inf
    for j in range(centres.shape[0]):
        score = wins[j] * rdists[j]
        if score < least:
            winner, rival, least, next_least = j, winner, score, least
        elif score < next_least:
            rival, next_least = j, score
    wins[winner] += 1
    if rival >= 0:
        rate = _controlled_rate(X, i, centres, winner, rival) if controlled else RIVAL_RATE
        _pull(X, i, centres, rival, -rate, box, unit)
    _pull(X, i, centres, winner, WINNER_RATE, box, unit)


@kernel
def compete(code: int, p: float, X: Floats, rows: Rows, state: State) -> None:
    """Have the centres `learn` from `rows` in turn."""
    centres, rdists = state[0], np.empty(len(state[0]))
    for i in rows:
        for j in range(len(centres)):
            rdists[j] = rdist(code, p, X, i, centres, j)
        learn(rdists, X, i, state)
