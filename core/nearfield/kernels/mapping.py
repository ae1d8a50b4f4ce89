"""Work on the graph of neighbours: the forces that unfold a map, and a step along its links."""

import math
from typing import Any

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.types import Records, Singles, Tree
from nearfield.kernels.vectors import LANES32, fma, lane, load, splat

MOMENTUM = 0.8
LONGEST_STEP = 5.0  # or a point is now and then thrown clear of the map

MEAN, LOW, HIGH = range(3)  # `summaries` is [nodes, 2 axes, 3]: a node's centre of mass and its box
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
    xy: Floats,
    bounds: Rows,
    others: Labels,
    weights: Floats,
    pushes: Floats,
    velocities: Floats,
    gains: Floats,
    moved: Floats,
    start: int,
    stop: int,
) -> None:
    """Write these rows' next places. Row i is linked to `others[bounds[i]:bounds[i + 1]]`."""
    for row in range(start, stop):
        x, y = xy[row, 0], xy[row, 1]
        force_x, force_y, degree = pushes[row, 0], pushes[row, 1], 0.0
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
def summarise(xy: Floats, rows: Rows, nodes: Records, places: Singles, summaries: Singles) -> None:
    """Copy `xy` into `places`, axis by axis in the tree's order, and sum up each node."""
    for a in range(len(nodes) - 1, -1, -1):
        start, stop, b = nodes[a].start, nodes[a].stop, a + nodes[a].second
        for axis in range(2):
            if nodes[a].second:
                share = (nodes[b].start - start) / (stop - start)
                mean = share * summaries[a + 1, axis, MEAN] + (1 - share) * summaries[b, axis, MEAN]
                low = min(summaries[a + 1, axis, LOW], summaries[b, axis, LOW])
                high = max(summaries[a + 1, axis, HIGH], summaries[b, axis, HIGH])
            else:
                total, low, high = 0.0, np.inf, -np.inf
                for at in range(start, stop):
                    places[axis, at] = xy[rows[at], axis]
                    value = places[axis, at]
                    total, low, high = total + value, min(low, value), max(high, value)
                mean = total / (stop - start)
            summaries[a, axis, MEAN] = mean
            summaries[a, axis, LOW], summaries[a, axis, HIGH] = low, high


@inline
def _is_far(node: Singles, leaf: Singles) -> bool:
    """The 1 is the similarity's own: within that distance it is flat, so nothing is near."""
    x, y, none = node[0, MEAN], node[1, MEAN], np.float32(0)
    across = max(leaf[0, LOW] - x, x - leaf[0, HIGH], none)
    up = max(leaf[1, LOW] - y, y - leaf[1, HIGH], none)
    width, height = node[0, HIGH] - node[0, LOW], node[1, HIGH] - node[1, LOW]
    return bool(width * width + height * height < OPENING_ANGLE**2 * (1 + across**2 + up**2))


@inline
def _pushed(sums: Any, xs: Any, ys: Any, x: float, y: float, mass: float) -> Any:
    """Add the push and the similarity of one mass to each lane's sums."""
    one, dx, dy = splat(np.float32(1)), xs - splat(x), ys - splat(y)
    similarity = one / fma(dx, dx, fma(dy, dy, one))
    weighted = similarity * splat(np.float32(mass))
    push = weighted * similarity
    return fma(push, dx, sums[0]), fma(push, dy, sums[1]), sums[2] + weighted


@borrowing
@kernel
def repel(
    leaves: Rows, tree: Tree, places: Singles, summaries: Singles, stack: Rows, pushes: Floats
) -> float:
    """Write the push on each point of `leaves`, and return their similarity to all the others.

    `places` has a vector's worth of spare values at the end of each axis.
    """
    total, zero, x, y = 0.0, splat(np.float32(0)), places[0], places[1]
    for leaf in leaves:
        for first in range(tree.nodes[leaf].start, tree.nodes[leaf].stop, LANES32):
            xs, ys, sums = load(x, first), load(y, first), (zero, zero, zero)
            stack[0], waiting = 0, 1
            while waiting:
                waiting -= 1
                at = stack[waiting]
                node, summary = tree.nodes[at], summaries[at]
                holds_leaf = node.start <= first < node.stop  # then a point would push itself
                if not holds_leaf and _is_far(summary, summaries[leaf]):
                    mass = node.stop - node.start
                    sums = _pushed(sums, xs, ys, summary[0, MEAN], summary[1, MEAN], mass)
                elif node.second:
                    stack[waiting], stack[waiting + 1] = at + node.second, at + 1
                    waiting += 2
                else:
                    for other in range(node.start, node.stop):
                        sums = _pushed(sums, xs, ys, x[other], y[other], 1)
            for i in range(min(LANES32, tree.nodes[leaf].stop - first)):
                row = tree.rows[first + i]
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
