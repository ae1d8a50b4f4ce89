"""The winner at every point of a grid, decided a tile at a time.

A tile has a list of the sites that can vote somewhere in it. Those that vote everywhere are
`sure` and come first, and the open ones follow up to `end`. A tile is filled where one class must
win. Otherwise it is quartered and each quarter shortens the list, until so few points are left
that it is cheaper to vote at each.
"""

from typing import Any

import numpy as np

from nearfield.arrays import Floats
from nearfield.kernels.jit import borrowing, inline, kernel
from nearfield.kernels.neighbors.types import (
    CUSTOM,
    UNDECIDED,
    UNIFORM,
    Candidates,
    PointBatch,
    Records,
    RegionGrid,
    Tree,
    VoteRules,
)
from nearfield.kernels.neighbors.vote import weight
from nearfield.kernels.regions import tiles
from nearfield.kernels.regions.tiles import SLACK, Box, TileView, listed
from nearfield.kernels.regions.vote_points import shade, vote_at_points
from nearfield.kernels.vectors import signed


@inline
def _bound_totals(
    view: TileView, rules: VoteRules, tile: Any, candidates: Candidates
) -> tuple[int, float, float, bool]:
    """Return the leader, the least it gets, the most a rival gets, and whether both are exact."""
    tallies = candidates.tallies
    nearest, lightest, heaviest = np.inf, 1.0, 0.0
    if rules.weighting != UNIFORM:
        for at in range(tile.end):
            site = listed(candidates, at)
            place = Box(site.x, site.x, site.y, site.y)
            site.least, site.most = tiles.distances(view, place, site.z)
            nearest = min(nearest, site.least)
    classes = 0
    for at in range(tile.end):
        site = listed(candidates, at)
        tally = tallies[site.label]
        light = weight(rules.weighting, rules.width, site.most, nearest)
        heavy = weight(rules.weighting, rules.width, site.least, nearest)
        candidates.present[classes] = site.label
        classes, tally.listed = classes + (not tally.listed), True
        if at < tile.sure:
            tally.least, tally.most = tally.least + light, tally.most + heavy
        else:
            tally.open += 1
            lightest, heaviest = min(lightest, light), max(heaviest, heavy)
    need, leader, margin, ceiling, rival, exact = candidates.k - tile.sure, 0, -1.0, 0.0, 0.0, True
    for entry in range(classes):
        tally = tallies[candidates.present[entry]]
        least = tally.least + lightest * max(0, need - (tile.end - tile.sure - tally.open))
        most = tally.most + heaviest * min(need, tally.open)
        tally.least, tally.most, tally.open, tally.listed = 0.0, 0.0, 0, False
        exact &= least == most
        if least > margin:
            leader, margin, ceiling, most = candidates.present[entry], least, most, ceiling
        rival = max(rival, most)
    return leader, margin, rival, exact


@inline
def _decide(
    view: TileView, rules: VoteRules, tile: Any, shaded: bool, candidates: Candidates
) -> tuple[int, float]:
    """Shorten a tile's list. Return the class that wins all of it, or UNDECIDED, and its margin."""
    if not tile.end:  # its sites did not fit the list
        return UNDECIDED, 0.0
    # Where only the winner is wanted, fewer than half of k equal votes cannot change it.
    dissent = (candidates.k - 1) // 2 if rules.weighting == UNIFORM and not shaded else 0
    settled = tiles.agrees(tile, candidates, dissent)
    if not settled and tile.sure < candidates.k:
        tiles.shorten(view, tile, candidates)
        settled = tiles.agrees(tile, candidates, dissent)
    if settled:
        return listed(candidates, 0).label, 1.0
    if rules.weighting == CUSTOM or (shaded and rules.weighting != UNIFORM):
        return UNDECIDED, 0.0
    if rules.weighting == UNIFORM and not tile.sure:
        return UNDECIDED, 0.0  # with no sure votes, a contest seldom finds more than `agrees` did
    leader, least, rival, exact = _bound_totals(view, rules, tile, candidates)
    if least > rival * (1 + SLACK) + 1e-300 and (exact or not shaded):
        return leader, (least - rival) / candidates.k
    return UNDECIDED, 0.0


@inline
def _fill(grid: RegionGrid, tile: Any, winner: int, margin: float) -> None:
    for j in range(tile.bottom, tile.top):
        for i in range(np.uint64(tile.left), np.uint64(tile.right)):
            grid.winners[j, i] = winner
        if len(grid.margins):
            for i in range(np.uint64(tile.left), np.uint64(tile.right)):
                grid.margins[j, i] = shade(margin)


@inline
def _is_worth_quartering(rules: VoteRules, shaded: bool, tile: Any, k: int) -> bool:
    """Whether bounding a tile's quarters is likely to cost less than voting at its points."""
    size = (tile.right - tile.left) * (tile.top - tile.bottom)
    if rules.weighting == CUSTOM or not tile.end or size <= 4:
        return bool(size > 4)
    if rules.weighting == UNIFORM:
        return bool(size * (k - tile.sure + 4) > 300)
    return bool(size * (k - tile.sure) > 150 if shaded else size > 16)


@inline
def _quarter(waiting: Records, top: int, candidates: Candidates) -> int:
    """Replace the tile at `top` by its quarters, and return the stack's new height."""
    tile = waiting[top]
    left, right, bottom, upper = tile.left, tile.right, tile.bottom, tile.top
    across, up, sure, end = (left + right + 1) // 2, (bottom + upper + 1) // 2, tile.sure, tile.end
    x, y = tiles.middle(tile, candidates)
    for quarter in range(4):
        tile = waiting[top]
        tile.left, tile.right = (across, right) if quarter & 1 else (left, across)
        tile.bottom, tile.top = (up, upper) if quarter & 2 else (bottom, up)
        tile.sure, tile.end, tile.x, tile.y = sure, end, x, y
        top += (tile.left < tile.right) & (tile.bottom < tile.top)
    return top


@borrowing
@kernel
def decide_tiles(
    code: int,
    p: float,
    X: Floats,
    tree: Tree,
    rules: VoteRules,
    grid: RegionGrid,
    waiting: Records,
    stack: Records,
    candidates: Candidates,
    batch: PointBatch,
) -> bool:
    """Fill `waiting[0]`, and return whether any point was left UNDECIDED.

    `tree` holds the sites, and its `rows` number them as `X` does.
    """
    top, undecided, shaded = signed(1), False, len(grid.margins) > 0
    while top:
        top -= 1
        tile = waiting[top]
        box = Box(
            grid.xs[tile.left], grid.xs[tile.right - 1], grid.ys[tile.bottom], grid.ys[tile.top - 1]
        )
        if not tile.end:
            tile.x, tile.y = tiles.nearby(code, box, tree)
        view = tiles.view_of(code, p, box, tile.x, tile.y, grid.blur)
        if not tile.end:
            tile.end = tiles.gather(view, tile, tree, rules.labels, stack, candidates)
        winner, margin = _decide(view, rules, tile, shaded, candidates)
        if winner == UNDECIDED and _is_worth_quartering(rules, shaded, tile, candidates.k):
            top = _quarter(waiting, top, candidates)
        elif winner == UNDECIDED and tile.end and rules.weighting != CUSTOM:
            undecided |= vote_at_points(view, X, rules, grid, tile, candidates, batch)
        else:
            _fill(grid, tile, signed(winner), margin)
            undecided |= winner == UNDECIDED
    return undecided
