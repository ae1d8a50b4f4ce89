"""The winner at every point of a grid, decided a tile at a time.

A tile has a list of the sites that can vote somewhere in it. Those that vote everywhere are
`sure` and come first, and the open ones follow up to `end`. A tile is filled where one class must
win. Otherwise it is quartered and each quarter shortens the list, until a few points are left,
which are voted on exactly as `predict` does.
"""

from typing import NamedTuple

import numpy as np

from nearfield.arrays import Floats
from nearfield.kernels.borrow import borrowing
from nearfield.kernels.codes import COSINE
from nearfield.kernels.distance import normalise, rank, root
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.neighbour_types import (
    CUSTOM,
    SECOND,
    START,
    STOP,
    UNDECIDED,
    UNIFORM,
    Ballot,
    Gauge,
    Grid,
    TileSpace,
    Tree,
)
from nearfield.kernels.shortlist import precedes, select
from nearfield.kernels.tile_bounds import SLACK, Box, View, distances, span, view_of
from nearfield.kernels.vote import elect, weight

_SMALLEST_TILE = 4  # points; voting on so few costs less than bounding them
_X, _Y, _Z, _LEAST, _MOST = range(5)  # the columns of `TileSpace.sites`
_ROW, _LABEL = range(2)  # the columns of `TileSpace.voters`


class Tile(NamedTuple):
    left: int
    right: int
    bottom: int
    top: int


@inline
def _site(space: TileSpace, site: int) -> tuple[Box, float]:
    x, y = space.sites[site, _X], space.sites[site, _Y]
    return Box(x, x, y, y), space.sites[site, _Z]


@inline
def _node(tree: Tree, node: int) -> tuple[Box, float]:
    lower, upper = tree.lower, tree.upper
    box = Box(lower[node, 0], upper[node, 0], lower[node, 1], upper[node, 1])
    return box, lower[node, 2] if lower.shape[1] > 2 else 0.0


@inline
def _gather(view: View, tree: Tree, ballot: Ballot, k: int, space: TileSpace) -> int:
    """List the sites that can vote in a tile, and return how many, or 0 if they do not fit."""
    cut, count, selected, top = np.inf, 0, 0, 1
    space.nodes[0], space.bounds[0] = 0, -np.inf
    while top:
        top -= 1
        node = space.nodes[top]
        if space.bounds[top] > cut:
            continue
        second = tree.nodes[node, SECOND]
        if second:
            for side in range(2):
                child = node + (second if side else 1)
                space.nodes[top + side] = child
                space.bounds[top + side] = span(view, *_node(tree, child))[0]
            if space.bounds[top] < space.bounds[top + 1]:
                space.nodes[top], space.nodes[top + 1] = space.nodes[top + 1], space.nodes[top]
                space.bounds[top], space.bounds[top + 1] = space.bounds[top + 1], space.bounds[top]
            top += 2
            continue
        start, size = tree.nodes[node, START], tree.nodes[node, STOP] - tree.nodes[node, START]
        if count + size > len(space.order):
            return 0
        for at in range(start * tree.X.shape[1], start * tree.X.shape[1] + size):
            x, y = tree.points[at], tree.points[at + size]
            z = tree.points[at + 2 * size] if tree.X.shape[1] > 2 else 0.0
            least, space.spare[count] = span(view, Box(x, x, y, y), z)
            space.sites[count, _X], space.sites[count, _Y], space.sites[count, _Z] = x, y, z
            space.voters[count, _ROW] = tree.rows[at - start * (tree.X.shape[1] - 1)]
            count += least <= cut
        if count >= max(k, 2 * selected):
            cut, selected = select(space.spare, count, k - 1), count
    for site in range(count):
        space.order[site], space.voters[site, _LABEL] = (
            site,
            ballot.labels[space.voters[site, _ROW]],
        )
    return count


@inline
def _shorten(view: View, k: int, sure: int, end: int, space: TileSpace) -> tuple[int, int]:
    """Drop the open sites that never vote in this tile, and promote those that always do.

    Sites only change places within the open part, so the enclosing tile's list stays valid.
    """
    order, sites, need = space.order, space.sites, k - sure
    for at in range(sure, end):
        site = order[at]
        sites[site, _LEAST], sites[site, _MOST] = span(view, *_site(space, site))
        space.spare[at - sure] = sites[site, _MOST]
    cut, kept = select(space.spare, end - sure, need - 1), sure
    for at in range(sure, end):
        site = order[at]
        order[at], order[kept] = order[kept], site
        space.spare[kept - sure] = sites[site, _LEAST]
        kept += sites[site, _LEAST] <= cut
    if kept == k:
        return k, k
    floor = select(space.spare, kept - sure, need)
    for at in range(sure, kept):
        site = order[at]
        order[at], order[sure] = order[sure], site
        sure += sites[site, _MOST] < floor
    return sure, kept if sure < k else k


@inline
def _is_unanimous(end: int, space: TileSpace) -> bool:
    label = space.voters[space.order[0], _LABEL]
    for at in range(1, end):  # noqa: SIM110 (numba compiles no generators)
        if space.voters[space.order[at], _LABEL] != label:
            return False
    return True


@inline
def _contest(
    view: View, ballot: Ballot, k: int, sure: int, end: int, space: TileSpace
) -> tuple[int, float, float, bool]:
    """Return the leader, the least it gets, the most a rival gets, and whether both are exact."""
    order, sites, tally, need = space.order, space.sites, space.tally, k - sure
    nearest, lightest, heaviest = np.inf, 1.0, 0.0
    if ballot.weighting != UNIFORM:
        for at in range(end):
            site = order[at]
            sites[site, _LEAST], sites[site, _MOST] = distances(view, *_site(space, site))
            nearest = min(nearest, sites[site, _LEAST])
    for at in range(end):
        site = order[at]
        label = space.voters[site, _LABEL]
        light = weight(ballot.weighting, ballot.width, sites[site, _MOST], nearest)
        heavy = weight(ballot.weighting, ballot.width, sites[site, _LEAST], nearest)
        if at < sure:
            tally[label, 0], tally[label, 1] = tally[label, 0] + light, tally[label, 1] + heavy
        else:
            tally[label, 2] += 1
            lightest, heaviest = min(lightest, light), max(heaviest, heavy)
    leader, lead, ceiling, rival, exact = 0, -1.0, 0.0, 0.0, True
    for at in range(end):
        label = space.voters[order[at], _LABEL]
        least = tally[label, 0] + lightest * max(0.0, need - (end - sure - tally[label, 2]))
        most = tally[label, 1] + heaviest * min(float(need), tally[label, 2])
        tally[label, 0] = tally[label, 1] = tally[label, 2] = 0.0
        exact &= least == most
        if least > lead:
            leader, lead, ceiling, most = label, least, most, ceiling
        rival = max(rival, most)
    return leader, lead, rival, exact


@inline
def _break_tie(view: View, ballot: Ballot, k: int, votes: float, space: TileSpace) -> int:
    """Return the class that takes the tie everywhere in a tile whose k voters are all sure."""
    order, totals = space.order, space.totals
    for at in range(k):
        totals[space.voters[order[at], _LABEL]] += 1
    winner, winning, rival = UNDECIDED, np.inf, np.inf
    for final in range(2):
        for at in range(k):
            label = space.voters[order[at], _LABEL]
            if totals[label] == votes:
                least, most = span(view, *_site(space, order[at]))
                if ballot.lowest:
                    least = most = float(label)
                if not final and most < winning:
                    winner, winning = label, most
                elif final and label != winner:
                    rival = min(rival, least)
    for at in range(k):
        totals[space.voters[order[at], _LABEL]] = 0.0
    return winner if winning < rival else UNDECIDED


@inline
def _decide(
    view: View, ballot: Ballot, k: int, sure: int, end: int, shaded: bool, space: TileSpace
) -> tuple[int, float]:
    """Return the class that wins all over a tile, and its lead, or UNDECIDED."""
    if _is_unanimous(end, space):
        return space.voters[space.order[0], _LABEL], 1.0
    if ballot.weighting == CUSTOM or (shaded and ballot.weighting != UNIFORM):
        return UNDECIDED, 0.0
    leader, least, rival, exact = _contest(view, ballot, k, sure, end, space)
    if least > rival * (1 + SLACK) + 1e-300 and (exact or not shaded):
        return leader, (least - rival) / k
    if ballot.weighting == UNIFORM and end == k:
        return _break_tie(view, ballot, k, least, space), 0.0
    return UNDECIDED, 0.0


@inline
def _fill(grid: Grid, tile: Tile, winner: int, lead: float) -> None:
    for j in range(tile.bottom, tile.top):
        for i in range(np.uint64(tile.left), np.uint64(tile.right)):
            grid.winners[j, i] = winner
        if len(grid.margins):
            for i in range(np.uint64(tile.left), np.uint64(tile.right)):
                grid.margins[j, i] = int(255 * lead + 0.5)


@inline
def _vote_at_each_point(
    gauge: Gauge, X: Floats, ballot: Ballot, grid: Grid, tile: Tile, end: int, space: TileSpace
) -> None:
    """Sort the list at each point. The last point's order leaves little to move."""
    ranks, rows, query, frame = space.spare, space.ranked, space.query, grid.frame
    for at in range(end):
        rows[at] = space.voters[space.order[at], _ROW]
    for j in range(tile.bottom, tile.top):
        for i in range(tile.left, tile.right):
            for column in range(X.shape[1]):
                along = frame[0, column] + grid.xs[i] * frame[1, column]
                query[0, column] = along + grid.ys[j] * frame[2, column]
            if gauge.code == COSINE:
                normalise(query, query)
            for at in range(end):
                row, to = rows[at], at
                ranked = rank(gauge.code, gauge.p, query, 0, X, row)
                while to and precedes(ranked, row, ranks[to - 1], rows[to - 1]):
                    ranks[to], rows[to], to = ranks[to - 1], rows[to - 1], to - 1
                ranks[to], rows[to] = ranked, row
            nearest = root(gauge.code, ranks[0])
            for at in range(space.chosen.shape[1]):
                distance = root(gauge.code, ranks[at])
                space.weights[0, at] = weight(ballot.weighting, ballot.width, distance, nearest)
                space.chosen[0, at] = rows[at]
            grid.winners[j, i], _, lead = elect(
                ballot, space.chosen, space.weights, 0, space.totals
            )
            if len(grid.margins):
                grid.margins[j, i] = int(255 * lead + 0.5)


@inline
def _quarter(
    tile: Tile, sure: int, end: int, x: float, y: float, space: TileSpace, top: int
) -> int:
    """Stack a tile's quarters with their list and reference point, and return the new top."""
    across, up = (tile.left + tile.right + 1) // 2, (tile.bottom + tile.top + 1) // 2
    for part in range(4):
        left, right = (across, tile.right) if part & 1 else (tile.left, across)
        bottom, upper = (up, tile.top) if part & 2 else (tile.bottom, up)
        for field, value in enumerate((left, right, bottom, upper, sure, end)):
            space.tiles[top, field] = value
        space.references[top, 0], space.references[top, 1] = x, y
        top += (left < right) & (bottom < upper)
    return top


@inline
def _middle(start: int, stop: int, space: TileSpace) -> tuple[float, float]:
    x = y = 0.0
    for at in range(start, stop):
        x, y = x + space.sites[space.order[at], _X], y + space.sites[space.order[at], _Y]
    return x / (stop - start), y / (stop - start)


@inline
def _nearby(tree: Tree, box: Box) -> tuple[float, float]:
    """Return a place among the sites that is near a tile's middle."""
    x, y, node = 0.5 * (box.left + box.right), 0.5 * (box.bottom + box.top), 0
    middle = view_of(0, 2.0, Box(x, x, y, y), x, y, 0.0)
    while tree.nodes[node, SECOND]:
        second = tree.nodes[node, SECOND]
        first = span(middle, *_node(tree, node + 1))[0]
        node += 1 if first <= span(middle, *_node(tree, node + second))[0] else second
    leaf = _node(tree, node)[0]
    return min(max(x, leaf.left), leaf.right), min(max(y, leaf.bottom), leaf.top)


@borrowing
@kernel
def decide_tiles(
    gauge: Gauge, X: Floats, tree: Tree, ballot: Ballot, grid: Grid, space: TileSpace
) -> int:
    """Fill the tile at `space.tiles[0]`, and return how many points were left UNDECIDED.

    `tree` holds the sites, and its `rows` number them as `X` does.
    """
    k, top, undecided = space.chosen.shape[1], 1, 0
    while top:
        top -= 1
        tiles = space.tiles
        tile = Tile(tiles[top, 0], tiles[top, 1], tiles[top, 2], tiles[top, 3])
        sure, end = tiles[top, 4], tiles[top, 5]
        box = Box(
            grid.xs[tile.left], grid.xs[tile.right - 1], grid.ys[tile.bottom], grid.ys[tile.top - 1]
        )
        x, y = (space.references[top, 0], space.references[top, 1]) if end else _nearby(tree, box)
        view = view_of(gauge.code, gauge.p, box, x, y, grid.blur)
        end = end or _gather(view, tree, ballot, k, space)
        winner, lead = UNDECIDED, 0.0
        if end:
            if sure < k and not _is_unanimous(end, space):
                sure, end = _shorten(view, k, sure, end, space)
            winner, lead = _decide(view, ballot, k, sure, end, len(grid.margins) > 0, space)
        size = (tile.right - tile.left) * (tile.top - tile.bottom)
        if winner != UNDECIDED:
            _fill(grid, tile, winner, lead)
        elif size > _SMALLEST_TILE and not (
            end == k and len(grid.margins) and ballot.weighting != UNIFORM
        ):
            if end:
                x, y = _middle(sure if sure < k else 0, end, space)
            top = _quarter(tile, sure, end, x, y, space, top)
        elif end and ballot.weighting != CUSTOM:
            _vote_at_each_point(gauge, X, ballot, grid, tile, end, space)
        else:
            _fill(grid, tile, UNDECIDED, 0.0)
            undecided += size
    return undecided
