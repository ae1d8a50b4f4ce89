"""Work on the graph of neighbours: the forces that unfold a map, and a step along its links."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.neighbors.types import SECOND, START, STOP
from nearfield.kernels.vectors import LANES32, fma, lane, load, splat

MOMENTUM = 0.8
LONGEST_STEP = 5.0  # or a point is now and then thrown clear of the map

Singles = NDArray[np.float32]

# The columns of `summaries`: a node's centre of mass, and its box.
MEAN_X, MEAN_Y, LEFT, RIGHT, BOTTOM, TOP = range(6)
SUMMARY_FIELDS = 6
# A node acts as one mass where its diagonal is under this share of its distance.
OPENING_ANGLE = 0.7


# Neighbours pull each other together, and each point takes a step.


@inline
def _accelerated(force: float, velocities: Floats, gains: Floats, row: int, axis: int) -> float:
    """Return the new velocity. A force that keeps its direction is followed ever more boldly."""
    velocity, gain = velocities[row, axis], gains[row, axis]
    gains[row, axis] = gain = gain + 0.2 if force * velocity > 0 else 0.8 * gain + 0.01
    return float(MOMENTUM * velocity + gain * force)


@kernel
def move(
    start: int,
    stop: int,
    xy: Floats,
    bounds: Rows,
    others: Labels,
    weights: Floats,
    pushes: Floats,
    push_scale: float,
    velocities: Floats,
    gains: Floats,
    moved: Floats,
) -> None:
    """Write these rows' next places. Row i is linked to `others[bounds[i]:bounds[i + 1]]`."""
    for row in range(start, stop):
        x, y = xy[row, 0], xy[row, 1]
        force_x, force_y, degree = push_scale * pushes[row, 0], push_scale * pushes[row, 1], 0.0
        for link in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            other = np.uint64(others[link])
            dx, dy = xy[other, 0] - x, xy[other, 1] - y
            pull = weights[link] / (1 + dx * dx + dy * dy)
            force_x, force_y = force_x + pull * dx, force_y + pull * dy
            degree += weights[link]
        inertia = max(degree, 1.0)  # a row that very many have for a neighbour would overshoot
        dx = _accelerated(force_x / inertia, velocities, gains, row, 0)
        dy = _accelerated(force_y / inertia, velocities, gains, row, 1)
        brake = LONGEST_STEP / max(math.sqrt(dx * dx + dy * dy), LONGEST_STEP)
        velocities[row, 0], velocities[row, 1] = brake * dx, brake * dy
        moved[row, 0], moved[row, 1] = x + brake * dx, y + brake * dy


# Every point pushes every other away: Barnes and Hut's sum over a kd-tree.
#
# The points of a leaf walk the tree together, one in each lane of a vector. Two points at distance
# d have the similarity 1 / (1 + d²), and push with its square.


@kernel
def summarise(
    xy: Floats, rows: Rows, nodes: Rows, x: Singles, y: Singles, summaries: Singles
) -> None:
    """Copy the places into `x` and `y` in the tree's order, and sum up each node."""
    for at in range(len(rows)):
        x[at], y[at] = xy[rows[at], 0], xy[rows[at], 1]
    for node in range(len(nodes) - 1, -1, -1):
        start, stop = nodes[node, START], nodes[node, STOP]
        if nodes[node, SECOND]:
            a, b = node + 1, node + nodes[node, SECOND]
            share = (nodes[a, STOP] - start) / (stop - start)
            for field in (MEAN_X, MEAN_Y):
                summaries[node, field] = (
                    share * summaries[a, field] + (1 - share) * summaries[b, field]
                )
            for field in (LEFT, BOTTOM):
                summaries[node, field] = min(summaries[a, field], summaries[b, field])
                summaries[node, field + 1] = max(summaries[a, field + 1], summaries[b, field + 1])
        else:
            summaries[node, MEAN_X], summaries[node, LEFT], summaries[node, RIGHT] = _mean_and_ends(
                x, start, stop
            )
            summaries[node, MEAN_Y], summaries[node, BOTTOM], summaries[node, TOP] = _mean_and_ends(
                y, start, stop
            )


@inline
def _mean_and_ends(values: Singles, start: int, stop: int) -> tuple[float, float, float]:
    total, least, most = 0.0, values[start], values[start]
    for at in range(start, stop):
        total, least, most = total + values[at], min(least, values[at]), max(most, values[at])
    return total / (stop - start), least, most


@inline
def _is_far(summaries: Singles, node: int, leaf: int) -> bool:
    """The 1 is the similarity's own: within that distance it is flat, so nothing is near."""
    x, y = summaries[node, MEAN_X], summaries[node, MEAN_Y]
    none = np.float32(0)
    across = max(summaries[leaf, LEFT] - x, x - summaries[leaf, RIGHT], none)
    up = max(summaries[leaf, BOTTOM] - y, y - summaries[leaf, TOP], none)
    width = summaries[node, RIGHT] - summaries[node, LEFT]
    height = summaries[node, TOP] - summaries[node, BOTTOM]
    return bool(width * width + height * height < OPENING_ANGLE**2 * (1 + across**2 + up**2))


@inline
def _pushed(sums: Any, xs: Any, ys: Any, x: float, y: float, mass: float) -> Any:
    """Add the push and the similarity of one mass to each lane's sums."""
    one, dx, dy = splat(np.float32(1)), xs - splat(x), ys - splat(y)
    similarity = one / fma(dx, dx, fma(dy, dy, one))
    weighted = similarity * splat(np.float32(mass))
    push = weighted * similarity
    return fma(push, dx, sums[0]), fma(push, dy, sums[1]), sums[2] + weighted


@kernel
def repel(
    leaves: Rows,
    rows: Rows,
    nodes: Rows,
    x: Singles,
    y: Singles,
    summaries: Singles,
    stack: Rows,
    pushes: Floats,
) -> float:
    """Write the push on each point of `leaves`, and return their similarity to all the others.

    `x` and `y` have a vector's worth of spare values at the end.
    """
    total, zero = 0.0, splat(np.float32(0))
    for leaf in leaves:
        for first in range(nodes[leaf, START], nodes[leaf, STOP], LANES32):
            xs, ys, sums = load(x, first), load(y, first), (zero, zero, zero)
            stack[0], waiting = 0, 1
            while waiting:
                waiting -= 1
                node = stack[waiting]
                start, stop = nodes[node, START], nodes[node, STOP]
                holds_leaf = start <= first < stop  # then a point would push itself
                if not holds_leaf and _is_far(summaries, node, leaf):
                    centre_x, centre_y = summaries[node, MEAN_X], summaries[node, MEAN_Y]
                    sums = _pushed(sums, xs, ys, centre_x, centre_y, stop - start)
                elif nodes[node, SECOND]:
                    stack[waiting], stack[waiting + 1] = node + nodes[node, SECOND], node + 1
                    waiting += 2
                else:
                    for other in range(start, stop):
                        sums = _pushed(sums, xs, ys, x[other], y[other], 1)
            for i in range(min(LANES32, nodes[leaf, STOP] - first)):
                row = rows[first + i]
                pushes[row, 0], pushes[row, 1] = lane(sums[0], i), lane(sums[1], i)
                total += lane(sums[2], i) - 1.0  # less its similarity to itself
    return total


@kernel
def multiply(bounds: Rows, others: Labels, weights: Floats, values: Floats, out: Floats) -> None:
    """Write a sparse matrix times `values`. Row i holds the entries `bounds[i]:bounds[i + 1]`."""
    for row in range(len(out)):
        total = 0.0
        for link in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            total += weights[link] * values[np.uint64(others[link])]
        out[row] = total
