"""The vote at each point of a small tile, a vector of points at a time.

Distances have the same bits as `rdist` gives, so the voters are exactly those of `predict`. Weights
are added in another order, so a weighted vote that is too close to call is left UNDECIDED.
"""

from typing import Any

import numpy as np

from nearfield.arrays import Floats
from nearfield.kernels.codes import COSINE, EUCLIDEAN, MINKOWSKI
from nearfield.kernels.distance import fold, normalise, rdist
from nearfield.kernels.jit import inline
from nearfield.kernels.neighbors.shortlist import precedes
from nearfield.kernels.neighbors.types import (
    EXPONENTIAL,
    INVERSE,
    UNDECIDED,
    UNIFORM,
    Candidates,
    PointBatch,
    RegionGrid,
    VoteRules,
)
from nearfield.kernels.neighbors.vote import tie_order
from nearfield.kernels.regions.tiles import TileView, listed
from nearfield.kernels.vectors import (
    LANES64,
    absolute,
    fma,
    lane,
    less_bits,
    load,
    maximum,
    minimum,
    splat,
    sqrt,
    store,
    where_less,
)

_CLOSE = 1e-7  # far above the error of a margin, which `_decay` dominates


@inline
def _next(tile: Any, i: int, j: int) -> tuple[int, int]:
    return (tile.left, j + 1) if i + 1 == tile.right else (i + 1, j)


@inline
def _lift(code: int, grid: RegionGrid, tile: Any, i: int, j: int, batch: PointBatch) -> None:
    """Put the points from (i, j) on into the lanes, as `Plane.lift` would."""
    queries = batch.queries
    for point in range(LANES64):
        x, y = grid.xs[i], grid.ys[min(j, tile.top - 1)]
        for column in range(queries.shape[1]):
            value = grid.frame[0, column] + x * grid.frame[1, column] + y * grid.frame[2, column]
            queries[point, column] = value
        i, j = _next(tile, i, j)
    if code == COSINE:
        normalise(queries, queries)
    for column in range(queries.shape[1]):
        for point in range(LANES64):
            batch.columns[column * LANES64 + point] = queries[point, column]


@inline
def _measure(
    view: TileView, X: Floats, end: int, candidates: Candidates, batch: PointBatch
) -> None:
    """Compute the reduced distance to each listed site, in every lane."""
    code, p, rdists = view.code, view.p, batch.rdists
    for at in range(end):
        site, total = listed(candidates, at), splat(0.0)
        if code == MINKOWSKI:
            for point in range(LANES64):
                rdists[at * LANES64 + point] = rdist(code, p, batch.queries, point, X, site.row)
            continue
        for column in range(X.shape[1]):
            gap = load(batch.columns, column * LANES64) - splat(X[np.uint64(site.row), column])
            total = fold(code, total, gap)
        if code == COSINE:
            total = splat(1.0) if site.z else total * splat(0.5)
        store(rdists, at * LANES64, total)


@inline
def _last_place(need: int, tile: Any, rdists: Floats, least_k: Floats) -> Any:
    """Return the reduced distance to the last open site that votes, by branchless insertion."""
    for at in range(3):
        store(rdists, (tile.end + at) * LANES64, splat(np.inf))
    for place in range(need):
        store(least_k, place * LANES64, splat(np.inf))
    for at in range(tile.sure * LANES64, tile.end * LANES64, 4 * LANES64):
        a, b = load(rdists, at), load(rdists, at + LANES64)
        c, d = load(rdists, at + 2 * LANES64), load(rdists, at + 3 * LANES64)
        for place in range(need):
            held = load(least_k, place * LANES64)
            held, a = minimum(held, a), maximum(a, held)
            held, b = minimum(held, b), maximum(b, held)
            held, c = minimum(held, c), maximum(c, held)
            held, d = minimum(held, d), maximum(d, held)
            store(least_k, place * LANES64, held)
    return load(least_k, (need - 1) * LANES64)


@inline
def _choose(tile: Any, candidates: Candidates, batch: PointBatch) -> None:
    """Give weight 1 to the open sites that vote, and 0 to the others."""
    rdists, weights = batch.rdists, batch.weights
    need, one, zero = candidates.k - tile.sure, splat(1.0), splat(0.0)
    last, surplus = _last_place(need, tile, rdists, batch.least_k), splat(-float(need))
    for at in range(tile.sure, tile.end):
        chosen = where_less(last, load(rdists, at * LANES64), zero, one)
        store(weights, at * LANES64, chosen)
        surplus += chosen
    while less_bits(zero, surplus):  # sites tie for last place: the latest row steps down
        latest = splat(-1.0)
        for at in range(tile.sure, tile.end):
            row = splat(listed(candidates, at).row + 1.0) * load(weights, at * LANES64)
            latest = maximum(latest, where_less(load(rdists, at * LANES64), last, zero, row))
        latest = where_less(zero, surplus, latest, zero)
        for at in range(tile.sure, tile.end):
            gap = absolute(splat(listed(candidates, at).row + 1.0) - latest)
            store(weights, at * LANES64, minimum(gap, load(weights, at * LANES64)))
        surplus -= one


@inline
def _decay(x: Any) -> Any:
    """Return exp(−x) within 1e-10, as the 256th power of a short series."""
    step, value = minimum(x, splat(40.0)) * splat(-1 / 256), splat(1 / 120)
    for coefficient in (1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        value = fma(value, step, splat(coefficient))
    for _ in range(8):
        value *= value
    return value


@inline
def _weigh(code: int, rules: VoteRules, tile: Any, rdists: Floats, weights: Floats) -> None:
    """Replace the voters' weights of 1 by those of `vote.weight`."""
    one, width, nearest = splat(1.0), splat(rules.width), splat(np.inf)
    for at in range(tile.end):
        nearest = minimum(nearest, load(rdists, at * LANES64))
    nearest = sqrt(nearest) if code == EUCLIDEAN else nearest
    for at in range(tile.end):
        distance = load(rdists, at * LANES64)
        distance = sqrt(distance) if code == EUCLIDEAN else distance
        if rules.weighting == INVERSE:
            weight = nearest / distance
        elif rules.weighting == EXPONENTIAL:
            weight = _decay((distance - nearest) / width)
        else:
            spread = (distance - nearest) / width * ((distance + nearest) / width)
            weight = _decay(spread * splat(0.5))
        chosen = one if at < tile.sure else load(weights, at * LANES64)
        store(weights, at * LANES64, where_less(nearest, distance, weight, one) * chosen)


@inline
def _count(
    classes: int, start: int, end: int, candidates: Candidates, batch: PointBatch
) -> tuple[Any, Any, Any]:
    """Return a leading class, its total and its margin. Sites before `start` are in the tallies."""
    leader = best = second = whole = splat(0.0)
    for entry in range(classes):
        label = candidates.present[entry]
        total = splat(candidates.tallies[label].least)
        for at in range(start, end):
            member = splat(np.float64(listed(candidates, at).label == label))
            total += member * load(batch.weights, at * LANES64)
        store(batch.totals, label * LANES64, total)
        leader, whole = where_less(best, total, splat(float(label)), leader), whole + total
        best, second = maximum(best, total), maximum(second, minimum(best, total))
    return leader, best, (best - second) / whole


@inline
def _break_tie(
    lowest: bool, point: int, best: float, end: int, candidates: Candidates, batch: PointBatch
) -> int:
    winner, nearest, earliest = 0, np.inf, np.int64(0)
    for at in range(end):
        site = listed(candidates, at)
        key = tie_order(lowest, site.label, batch.rdists[at * LANES64 + point])
        tied = batch.totals[site.label * LANES64 + point] == best
        if tied and precedes(key, site.row, nearest, int(earliest)):
            winner, nearest, earliest = site.label, key, site.row
    return winner


@inline
def _list_classes(start: int, end: int, candidates: Candidates) -> int:
    """Put the classes on the list into `present`, and tally the sites before `start`."""
    classes = 0
    for at in range(end):
        label = listed(candidates, at).label
        tally, candidates.present[classes] = candidates.tallies[label], label
        classes += not tally.listed
        tally.least, tally.listed = tally.least + (at < start), True
    return classes


@inline
def vote_at_points(
    view: TileView,
    X: Floats,
    rules: VoteRules,
    grid: RegionGrid,
    tile: Any,
    candidates: Candidates,
    batch: PointBatch,
) -> bool:
    """Fill a tile point by point, and return whether any point was left UNDECIDED."""
    uniform, undecided, i, j = rules.weighting == UNIFORM, False, tile.left, tile.bottom
    start, end = tile.sure * uniform, tile.end  # where weights vary from point to point
    classes, is_cosine = _list_classes(start, end, candidates), view.code == COSINE
    while j < tile.top:
        _lift(view.code, grid, tile, i, j, batch)
        _measure(view, X, end, candidates, batch)
        if tile.sure < end:
            _choose(tile, candidates, batch)
        if not uniform:
            _weigh(view.code, rules, tile, batch.rdists, batch.weights)
        leader, best, margins = _count(classes, start, end, candidates, batch)
        for point in range(min(LANES64, (tile.top - j) * (tile.right - tile.left) + tile.left - i)):
            winner, margin = int(lane(leader, point)), lane(margins, point)
            if uniform and margin == 0:
                winner = _break_tie(rules.lowest, point, lane(best, point), end, candidates, batch)
            is_origin = is_cosine and batch.queries[point, 0] == batch.queries[point, 1] == 0
            if is_origin or (not uniform and _is_close(margin)):
                winner, undecided = UNDECIDED, True
            grid.winners[j, i] = winner
            if len(grid.margins):
                grid.margins[j, i] = shade(margin)
            i, j = _next(tile, i, j)
    for entry in range(classes):
        tally = candidates.tallies[candidates.present[entry]]
        tally.least, tally.listed = 0.0, False
    return undecided


@inline
def _is_close(margin: float) -> bool:
    """Whether rounding could change a weighted vote's winner or its shade."""
    return margin < _CLOSE or shade(margin - _CLOSE) != shade(margin + _CLOSE)


@inline
def shade(margin: float) -> int:
    return int(255 * margin + 0.5)
