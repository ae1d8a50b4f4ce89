"""What putting a row in a centre's place would change."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels
from nearfield.kernels.codes import TILE
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.vectors import (
    LANES32,
    LANES64,
    fma,
    load,
    maximum,
    minimum,
    splat,
    sqrt,
    store,
    unsigned,
)

SQUARE, WEIGHT, NEAR, SECOND = range(4)  # of a row, for `least_changes`


@kernel
def changes(costs: Floats, labels: Labels, near: Floats, second: Floats, out: Floats) -> None:
    """Add to `out[j, c]` the change in total cost if candidate c took the place of centre j.

    `costs[i, c]` is row i's cost under each of `TILE` candidates. One pass prices all k swaps, as
    in FasterPAM (Schubert and Rousseeuw, 2021): a row that prefers the candidate gains whichever
    centre goes, and any other loses only if its own does. The gains go in an extra last row.
    """
    shared = (out.shape[0] - 1) * TILE
    for i in range(len(labels)):
        own, now, fallback = labels[i] * TILE, splat(near[i]), splat(second[i])
        for c in range(0, TILE, LANES64):
            change = minimum(load(costs, i * TILE + c), fallback) - now
            store(out, own + c, load(out, own + c) + maximum(change, splat(0.0)))
            store(out, shared + c, load(out, shared + c) + minimum(change, splat(0.0)))


@inline
def _add_change(
    rooted: bool, scores: Any, i: int, facts: NDArray[np.float32], at: int, out: NDArray[np.float32]
) -> Any:
    """Add a row's loss to `out` from `at` on, and return its gain."""
    zero = splat(np.float32(0))
    squares = maximum(scores + splat(facts[i, SQUARE]), zero)
    costs = (sqrt(squares) if rooted else squares) * splat(facts[i, WEIGHT])
    change = minimum(costs, splat(facts[i, SECOND])) - splat(facts[i, NEAR])
    store(out, at, load(out, at) + maximum(change, zero))
    return minimum(change, zero)


@kernel
def least_changes(
    rooted: bool,
    X: NDArray[np.float32],
    tile: NDArray[np.float32],
    labels: Labels,
    facts: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    """Do as `changes` does in float32, with squared distances from dot products, or their roots.

    `tile[:, c]` is −2c and then its norm for each candidate. `X` is padded to a multiple of four
    rows.
    """
    columns, shared = X.shape[1], (out.shape[0] - 1) * TILE
    for first in range(0, TILE, 2 * LANES32):
        last = first + LANES32
        gains_a, gains_b = load(out, shared + first), load(out, shared + last)
        for i in range(0, len(X), 4):
            i0, i1, i2, i3 = unsigned(i), unsigned(i + 1), unsigned(i + 2), unsigned(i + 3)
            a0 = a1 = a2 = a3 = load(tile, columns * TILE + first)
            b0 = b1 = b2 = b3 = load(tile, columns * TILE + last)
            for column in range(columns):
                a, b = load(tile, column * TILE + first), load(tile, column * TILE + last)
                x0, x1 = splat(X[i0, column]), splat(X[i1, column])
                x2, x3 = splat(X[i2, column]), splat(X[i3, column])
                a0, a1, a2, a3 = fma(a, x0, a0), fma(a, x1, a1), fma(a, x2, a2), fma(a, x3, a3)
                b0, b1, b2, b3 = fma(b, x0, b0), fma(b, x1, b1), fma(b, x2, b2), fma(b, x3, b3)
            for row, a, b in ((i0, a0, b0), (i1, a1, b1), (i2, a2, b2), (i3, a3, b3)):
                gains_a += _add_change(rooted, a, row, facts, labels[row] * TILE + first, out)
                gains_b += _add_change(rooted, b, row, facts, labels[row] * TILE + last, out)
        store(out, shared + first, gains_a)
        store(out, shared + last, gains_b)
