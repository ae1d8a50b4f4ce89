"""Bounds on the distance from a site to anywhere in a tile of the grid.

A site is a training row as seen from the grid's plane: x, y, and its distance z from the plane.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nearfield.arrays import Labels
from nearfield.kernels.codes import CHEBYSHEV, COSINE, EUCLIDEAN, MINKOWSKI
from nearfield.kernels.distance import fold, root
from nearfield.kernels.jit import inline
from nearfield.kernels.neighbors.shortlist import select
from nearfield.kernels.neighbors.types import Candidates, Records, Tree
from nearfield.kernels.vectors import signed, unsigned

SLACK = 1e-9  # far above the relative rounding error of any reduced distance


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


class TileView(NamedTuple):
    """A tile, and what its bounds are measured against."""

    code: int
    p: float
    box: Box
    datum: Box  # at each edge, that column's term in a reference point's reduced distance
    blur: float
    relative: bool  # whether a reduced distance is a sum of squared or absolute gaps


@inline
def view_of(code: int, p: float, box: Box, x: float, y: float, blur: float) -> TileView:
    """Return the view of a tile against the reference point (x, y)."""
    if code == COSINE:
        if box.left <= 0 <= box.right and box.bottom <= 0 <= box.top:
            blur = np.inf  # the origin has no direction
        box = directions(box)
    datum = Box(
        _term(code, box.left - x),
        _term(code, box.right - x),
        _term(code, box.bottom - y),
        _term(code, box.top - y),
    )
    relative = code != CHEBYSHEV and code != MINKOWSKI
    blur += SLACK * (datum.left + datum.right + datum.bottom + datum.top) if relative else 0.0
    return TileView(code, p, box, datum, blur, relative)


@inline
def directions(box: Box) -> Box:
    """Return a box around the unit vectors that point into `box`."""
    near_x, far_x = _gaps(box.left, box.right, 0.0, 0.0)
    near_y, far_y = _gaps(box.bottom, box.top, 0.0, 0.0)
    return Box(
        -_furthest(-box.left, near_y, far_y),
        _furthest(box.right, near_y, far_y),
        -_furthest(-box.bottom, near_x, far_x),
        _furthest(box.top, near_x, far_x),
    )


@inline
def _furthest(along: float, near: float, far: float) -> float:
    """Return a bound over a unit vector's part `along`, with the other from `near` to `far`."""
    if along == 0:
        return 1e-14
    slope = (near if along > 0 else far) / along
    return math.copysign(1 / math.sqrt(1 + slope * slope), along) + 1e-14


@inline
def _term(code: int, gap: float) -> float:
    return float(fold(code, -0.0, gap))  # adding −0.0 costs nothing, as it changes no number


@inline
def _gaps(start: float, stop: float, low: float, high: float) -> tuple[float, float]:
    """Return the least and greatest gap between two intervals."""
    return max(low - stop, start - high, 0.0), max(stop - low, high - start)


@inline
def _length(code: int, p: float, x: float, y: float, z: float) -> float:
    """Return the distance across these gaps. It grows with each of them, for any p."""
    if code != MINKOWSKI:
        total = fold(code, fold(code, _term(code, x), y), z)
        return root(code, 0.5 * total if code == COSINE else total)
    unit, other = (max(x, y), min(x, y)) if p > 0 else (min(x, y), max(x, y))
    unit, z = max(unit, z), min(unit, z)
    if unit == 0:
        return 0.0
    total = 1 + math.pow(other / unit, p) + (math.pow(z / unit, p) if z else 0.0)
    return unit * math.pow(total, 1 / p)


@inline
def distances(view: TileView, sites: Box, z: float) -> tuple[float, float]:
    """Return bounds under and over the distance between the tile and a box of sites."""
    near_x, far_x = _gaps(view.box.left, view.box.right, sites.left, sites.right)
    near_y, far_y = _gaps(view.box.bottom, view.box.top, sites.bottom, sites.top)
    blur = math.sqrt(view.blur) if view.code == EUCLIDEAN else view.blur
    near = _length(view.code, view.p, near_x, near_y, z) * (1 - SLACK) - blur
    return max(near, 0.0), _length(view.code, view.p, far_x, far_y, z) * (1 + SLACK) + blur


@inline
def _edges(code: int, view: TileView, at: Box, z: float) -> tuple[float, float]:
    """Bound a reduced distance less the reference point's, for a site `at` from each edge.

    Each column's share of that difference is monotonic, so its extremes lie on the tile's edges.
    Sites near the reference get narrow bounds, however far away the tile is.
    """
    box, datum = view.box, view.datum
    left, right = _term(code, box.left - at.left), _term(code, box.right - at.right)
    bottom, top = _term(code, box.bottom - at.bottom), _term(code, box.top - at.top)
    height = _term(code, z)
    slack = SLACK * (left + right + bottom + top + height) + view.blur
    left, right = left - datum.left, right - datum.right
    bottom, top = bottom - datum.bottom, top - datum.top
    least, most = min(left, right) + min(bottom, top), max(left, right) + max(bottom, top)
    return least + height - slack, most + height + slack


@inline
def site_span(view: TileView, x: float, y: float, z: float) -> tuple[float, float]:
    """Bound a quantity that, anywhere in the tile, orders sites as their distances do."""
    if not view.relative:
        return distances(view, Box(x, x, y, y), z)
    return _edges(view.code, view, Box(x, x, y, y), z)


@inline
def least_span(view: TileView, sites: Box, z: float) -> float:
    """Return a bound under `site_span`'s quantity for every site in a box."""
    if not view.relative:
        return distances(view, sites, z)[0]
    nearest = Box(
        min(max(view.box.left, sites.left), sites.right),
        min(max(view.box.right, sites.left), sites.right),
        min(max(view.box.bottom, sites.bottom), sites.top),
        min(max(view.box.top, sites.bottom), sites.top),
    )
    return _edges(view.code, view, nearest, z)[0]


# Listing the sites that can vote in a tile, and shortening that list as tiles shrink.


@inline
def listed(candidates: Candidates, at: int) -> Any:
    return candidates.sites[candidates.order[at]]


@inline
def _node(tree: Tree, node: int) -> tuple[Box, float]:
    lower, upper = tree.lower, tree.upper
    box = Box(lower[node, 0], upper[node, 0], lower[node, 1], upper[node, 1])
    return box, lower[node, 2] if lower.shape[1] > 2 else 0.0


@inline
def _nearest_in(sites: Box, z: float, x: float, y: float) -> tuple[float, float, float]:
    """Return the squared distance from (x, y) to a box of sites, and its nearest place."""
    a, b = min(max(x, sites.left), sites.right), min(max(y, sites.bottom), sites.top)
    return (a - x) * (a - x) + (b - y) * (b - y) + z * z, a, b


@inline
def nearby(code: int, box: Box, tree: Tree) -> tuple[float, float]:
    """Return a place among the sites that is near a tile's middle."""
    box = directions(box) if code == COSINE else box
    x, y, node = 0.5 * (box.left + box.right), 0.5 * (box.bottom + box.top), signed(0)
    while tree.nodes[node].second:
        second = node + tree.nodes[node].second
        first_gap = _nearest_in(*_node(tree, node + 1), x, y)[0]
        node = node + 1 if first_gap <= _nearest_in(*_node(tree, second), x, y)[0] else second
    return _nearest_in(*_node(tree, node), x, y)[1:]


@inline
def middle(tile: Any, candidates: Candidates) -> tuple[float, float]:
    """Return the mean of the sites that a tile's quarters have yet to tell apart."""
    x, y, start = 0.0, 0.0, tile.sure if tile.sure < candidates.k else 0
    for at in range(start, tile.end):
        site = listed(candidates, at)
        x, y = x + site.x, y + site.y
    return x / max(1, tile.end - start), y / max(1, tile.end - start)


@inline
def gather(
    view: TileView, tile: Any, tree: Tree, labels: Labels, stack: Records, candidates: Candidates
) -> int:
    """List the sites that can vote in a tile, and return how many, or 0 if they do not fit.

    The sites around the reference point have the least upper bounds, so they are visited first,
    and they set the cut for all the rest.
    """
    width, cut, count, selected, top = tree.X.shape[1], np.inf, signed(0), 0, 1
    stack[0].node, stack[0].bound = 0, -np.inf
    while top:
        top -= 1
        node = stack[top].node
        if stack[top].bound > cut:
            continue
        if tree.nodes[node].second:
            for side in range(2):
                branch = stack[top + side]
                branch.node = node + (tree.nodes[node].second if side else 1)
                branch.bound = least_span(view, *_node(tree, branch.node))
            a, b, top = stack[top], stack[top + 1], top + 2
            gap = _nearest_in(*_node(tree, a.node), tile.x, tile.y)[0]
            if gap < _nearest_in(*_node(tree, b.node), tile.x, tile.y)[0]:
                a.node, a.bound, b.node, b.bound = b.node, b.bound, a.node, a.bound
            continue
        start, size = tree.nodes[node].start, tree.nodes[node].stop - tree.nodes[node].start
        if count + size > len(candidates.order):
            return 0
        for j in range(size):
            at = unsigned(start * width + j)
            x, y = tree.points[at], tree.points[at + unsigned(size)]
            z = tree.points[at + unsigned(2 * size)] if width > 2 else 0.0
            least, candidates.spare[unsigned(count)] = site_span(view, x, y, z)
            site = candidates.sites[unsigned(count)]
            site.x, site.y, site.z, site.row = x, y, z, tree.rows[unsigned(start + j)]
            count += least <= cut
        if count >= max(candidates.k, 2 * selected) and selected < 2 * candidates.k + 32:
            cut, selected = select(candidates.spare, count, candidates.k - 1), count
    for at in range(count):
        candidates.order[at], candidates.sites[at].label = at, labels[candidates.sites[at].row]
    return count


@inline
def shorten(view: TileView, tile: Any, candidates: Candidates) -> None:
    """Drop the open sites that never vote in this tile, and promote those that always do.

    Sites only change places within the open part, so the enclosing tile's list stays valid.
    """
    order, sites, spare = candidates.order[tile.sure : tile.end], candidates.sites, candidates.spare
    need, kept, promoted = candidates.k - tile.sure, signed(0), 0
    for at in range(len(order)):
        site = sites[order[at]]
        site.least, site.most = site_span(view, site.x, site.y, site.z)
        spare[at] = site.most
    cut = select(spare, len(order), need - 1)
    for at in range(len(order)):
        index, to = order[at], unsigned(kept)
        order[at], order[to], spare[to] = order[to], index, sites[index].least
        kept += sites[index].least <= cut
    if kept > 4 * need + 8:  # the tile is so wide that a site would seldom vote all over it
        tile.end = tile.sure + kept
        return
    floor = select(spare, kept, need) if kept > need else np.inf
    for at in range(kept):
        index, to = order[at], unsigned(promoted)
        order[at], order[to] = order[to], index
        promoted += (sites[index].most < floor) | (kept == need)
    tile.end = tile.sure + (kept if promoted < need else need)
    tile.sure += promoted


@inline
def agrees(tile: Any, candidates: Candidates, dissent: int) -> bool:
    """Whether no more than `dissent` sites on the list differ in class from the first."""
    label = listed(candidates, 0).label
    for at in range(1, tile.end):
        dissent -= listed(candidates, at).label != label
        if dissent < 0:
            return False
    return True
