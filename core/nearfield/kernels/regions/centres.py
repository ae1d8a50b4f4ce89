"""The nearest centre at every point of a grid, decided a rectangle at a time."""

import math

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import COSINE
from nearfield.kernels.distance import normalise, rdist, squared
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.kmeans.assign import above, below
from nearfield.kernels.vectors import signed, unsigned

SMALLEST = 12  # a rectangle of this many points is cheaper to decide point by point
DEPTH = 66  # halving two sides of 32 bits


@inline
def _lift(plane: Floats, x: float, y: float, points: Floats, i: int) -> None:
    """The arithmetic of `Plane.lift`, which is monotonic in x and y even as it rounds."""
    for column in range(plane.shape[1]):
        points[i, column] = plane[0, column] + x * plane[1, column] + y * plane[2, column]


@inline
def _drop_by_corners(
    code: int, corners: Floats, centres: Floats, lists: Rows, depth: int, count: int, seen: Floats
) -> int:
    """Drop the centres that lose to one and the same centre at all four corners.

    A difference of squared distances is linear on the plane, so they lose in between too. Among
    unit centres the nearest is also the nearest by cosine. The margin covers the rounding of the
    distances, of the lift, and of the unit lengths.
    """
    best, least, size = 0, np.inf, 0.0
    for corner in range(4):
        for column in range(corners.shape[1]):
            size += abs(corners[corner, column])
    for i in range(count):
        total = 0.0
        for corner in range(4):
            seen[i, corner] = squared(corners, corner, centres, lists[depth, i])
            total += seen[i, corner]
        seen[i, 4] = total
        if total < least:
            best, least = i, total
    kept = 0
    for i in range(count):
        extent = seen[i, 4] + size * math.sqrt(seen[i, 4]) + (code == COSINE)
        margin = 2e-15 * (corners.shape[1] + 8) * extent + 1e-300
        loses = True
        for corner in range(4):
            loses &= seen[i, corner] - seen[best, corner] > margin
        lists[depth + 1, kept] = lists[depth, i]
        kept += not loses
    return kept


@inline
def _drop_by_box(
    code: int,
    p: float,
    corners: Floats,
    centres: Floats,
    lists: Rows,
    depth: int,
    count: int,
    seen: Floats,
) -> int:
    """Drop the centres whose nearest point of the box is beyond another's farthest.

    This holds for every p, negative too, as the distance never falls when a gap grows.
    """
    bound = np.inf
    for i in range(count):
        j = lists[depth, i]
        for column in range(corners.shape[1]):
            low = high = corners[0, column]
            for corner in range(1, 4):
                low, high = min(low, corners[corner, column]), max(high, corners[corner, column])
            centre = centres[j, column]
            corners[4, column] = min(max(centre, low), high)
            corners[5, column] = low if centre - low > high - centre else high
        for end in range(2):
            seen[i, end] = rdist(code, p, corners, 4 + end, centres, j)
        bound = min(bound, above(seen[i, 1]))
    kept = 0
    for i in range(count):
        lists[depth + 1, kept] = lists[depth, i]
        kept += below(seen[i, 0]) <= bound
    return kept


@kernel
def fill(
    code: int,
    p: float | None,
    centres: Floats,
    plane: Floats,
    xs: Floats,
    ys: Floats,
    out: Labels,
) -> None:
    """Fill `out[y, x]`. `plane` is the origin and the two axes; `xs` and `ys` are monotonic.

    `p` is None for Euclidean. numba then compiles none of the other metrics, which would treble
    the wait at the first launch.
    """
    k, columns = centres.shape
    corners, point, seen = np.empty((6, columns)), np.empty((1, columns)), np.empty((k, 5))
    lists, stack = np.empty((DEPTH, k), np.int64), np.empty((DEPTH, 6), np.int64)
    for j in range(k):
        lists[0, j] = j
    left = top = depth = waiting = first = signed(0)
    right, bottom, count = len(xs), len(ys), k
    while True:
        for corner in range(4):
            x, y = right - 1 if corner & 1 else left, bottom - 1 if corner & 2 else top
            _lift(plane, xs[x], ys[y], corners, corner)
        if p is None or code == COSINE:
            count = _drop_by_corners(code, corners, centres, lists, depth, count, seen)
        else:
            count = _drop_by_box(code, p, corners, centres, lists, depth, count, seen)
        depth += 1
        if count == 1:
            label = lists[depth, 0]
            for y in range(top, bottom):
                for x in range(left, right):
                    out[y, unsigned(x)] = label
        elif (right - left) * (bottom - top) > SMALLEST:
            stack[waiting, 1], stack[waiting, 3] = right, bottom
            stack[waiting, 4], stack[waiting, 5] = depth, count
            if right - left > bottom - top:
                right = (left + right) // 2
                stack[waiting, 0], stack[waiting, 2] = right, top
            else:
                bottom = (top + bottom) // 2
                stack[waiting, 0], stack[waiting, 2] = left, bottom
            waiting += 1
            continue
        else:
            for y in range(top, bottom):
                for x in range(left, right):
                    _lift(plane, xs[x], ys[y], point, first)
                    if p is not None and code == COSINE:
                        normalise(point, point)
                    least = np.inf
                    for i in range(count):
                        if p is None:
                            reduced = squared(point, first, centres, lists[depth, i])
                        else:
                            reduced = rdist(code, p, point, first, centres, lists[depth, i])
                        if reduced < least:
                            least, out[y, x] = reduced, lists[depth, i]
        if waiting == 0:
            return
        waiting -= 1
        left, right, top = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
        bottom, depth, count = stack[waiting, 3], stack[waiting, 4], stack[waiting, 5]
