"""Few columns: decide whole boxes of rows at once.

Rows are sorted along a space-filling curve and cut into tiles. Tiles are the leaves of a tree in
which each node has `FAN` consecutive children. A family's boxes are stored side by side, as
`boxes[family, middle or width, column, child]`, so that one vector tests several children.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.codes import CELL_COLUMNS, FAN, TILE
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.kmeans.centres import weight_of
from nearfield.kernels.tiles import PAIR, pair_rdists
from nearfield.kernels.vectors import (
    LANES64,
    absolute,
    fma,
    less_bits,
    load,
    lowest_bit,
    maximum,
    minimum,
    prefetch,
    signed,
    splat,
    store,
    unsigned,
    where_less,
)
from nearfield.kernels.vectors import lane as lane_of

MIXED = -1  # the owner of a node whose rows are not known to share a cluster
CROWD = 3 * TILE  # a grid cell with more rows than this gets a finer grid of its own


@inline
def _check_columns(columns: int, stored: int) -> None:
    """Besides the check, this tells LLVM that it may unroll every loop over the columns."""
    if columns != stored or not 0 < columns <= CELL_COLUMNS:
        raise ValueError("Cells take few columns.")


@inline
def _span_grid(X: Floats, order: Labels, a: int, b: int, side: int, grid: Floats) -> float:
    """Lay a grid over a sample of the rows, and return its scale, or 0 if they are all alike."""
    width = 0.0
    for column in range(X.shape[1]):
        low = high = X[order[a], column]
        for i in range(a, b, 1 + (b - a) // (16 + (b - a) // 1024)):
            low, high = min(low, X[order[i], column]), max(high, X[order[i], column])
        grid[column], width = low, max(width, high - low)
    return side / width if width > 1e-290 else 0.0


@kernel
def arrange(X: Floats, curve: Labels, bits: int, order: Labels) -> None:
    """Fill `order` with the rows in the order of the `curve`, by counting sorts on grids.

    `curve` lists the cells of a grid with `2 ** bits` to a side; those of any smaller grid in its
    corner come first. The order only has to be good, so rows off the grid join its edge.
    """
    n, columns = X.shape
    _check_columns(columns, columns)
    keys, targets, spare = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    places, grid = np.empty(len(curve), np.int32), np.empty(columns)
    stack, waiting, budget = np.empty((n // CROWD + 1, 2), np.int32), 1, 8 * n
    stack[0, 0], stack[0, 1] = 0, n
    for i in range(n):
        order[i] = i
    while waiting and budget > 0:
        waiting -= 1
        a, b = unsigned(stack[waiting, 0]), unsigned(stack[waiting, 1])
        size, used = stack[waiting, 1] - stack[waiting, 0], 1
        while used < bits and 1 << (columns * (used + 1)) <= size:
            used += 1
        scale = _span_grid(X, order, stack[waiting, 0], stack[waiting, 1], 1 << used, grid)
        if scale == 0:
            continue
        budget, cells, edge = budget - size, 1 << (columns * used), (1 << used) - 1.0
        for cell in range(cells):
            places[unsigned(curve[cell])] = 0
        for i in range(a, b):
            row, key = unsigned(order[i]), 0
            for column in range(columns):
                place = (X[row, column] - grid[column]) * scale
                place = place if place < edge else edge
                key = (key << bits) + int(place if place > 0 else 0.0)
            keys[i], spare[i] = key, row
        # Separate loops: a store whose address waits on a load stalls all the loads behind it.
        for i in range(a, b):
            targets[i] = places[unsigned(keys[i])]
            places[unsigned(keys[i])] = targets[i] + 1
        at = stack[waiting, 0]
        for cell in range(cells):
            count = places[unsigned(curve[cell])]
            places[unsigned(curve[cell])] = at
            if count > CROWD:
                stack[waiting, 0], stack[waiting, 1] = at, at + count
                waiting += 1
            at += count
        for i in range(a, b):
            targets[i] += places[unsigned(keys[i])]
        for i in range(a, b):
            order[unsigned(targets[i])] = spare[i]


@inline
def _weighed(weights: Floats | None, at: int, vector: Any) -> Any:
    return vector if weights is None else load(weights, at) * vector


@kernel
def pack(
    X: Floats,
    weights: Floats | None,
    order: Labels,
    tiles: Floats,
    boxes: Floats,
    summaries: Floats,
) -> None:
    """Fill tiles with the rows in `order`, padded with a tile's first, and describe each.

    A summary is as a row of `Moments.sums`, anchored at the tile's first row. With `weights`,
    which come in that order and padded with zeros, it has one more entry: the number of rows.
    """
    columns, lanes = X.shape[1], np.empty((4, LANES64))
    _check_columns(columns, tiles.shape[1])
    for tile in range(tiles.shape[0]):
        count = min(TILE, len(order) - tile * TILE)
        for i in range(tile * TILE + TILE, min(tile * TILE + 2 * TILE, len(order))):
            prefetch(X, order[unsigned(i)] * columns)
        for lane in range(TILE):
            row = unsigned(order[unsigned(tile * TILE + (lane if lane < count else 0))])
            for column in range(columns):
                tiles[tile, column, lane] = X[row, column]
    for tile in range(tiles.shape[0]):
        square = 0.0
        for column in range(columns):
            low = high = anchor = splat(tiles[tile, column, 0])
            offsets = squares = splat(0.0)
            for lane in range(0, TILE, LANES64):
                values = load(tiles, (tile * columns + column) * TILE + lane)
                low, high = minimum(low, values), maximum(high, values)
                weighed = _weighed(weights, tile * TILE + lane, values - anchor)
                offsets += weighed
                squares += weighed * (values - anchor)
            for i, vector in enumerate((low, high, offsets, squares)):
                store(lanes, i * LANES64, vector)
            least, most, offset = np.inf, -np.inf, 0.0
            for lane in range(LANES64):
                least = least if least < lanes[0, lane] else lanes[0, lane]
                most = most if most > lanes[1, lane] else lanes[1, lane]
                offset, square = offset + lanes[2, lane], square + lanes[3, lane]
            boxes[tile, 0, column], boxes[tile, 1, column] = least, most
            summaries[tile, column] = offset
        summaries[tile, columns] = square
        summaries[tile, summaries.shape[1] - 1] = min(TILE, len(order) - tile * TILE)
        if weights is not None:
            summaries[tile, columns + 1] = 0.0
            for lane in range(TILE):
                summaries[tile, columns + 1] += weights[tile * TILE + lane]


@inline
def _sift(
    boxes: Floats, family: int, centres: Floats, lists: Labels, at: int, count: int, best: Floats
) -> None:
    """For each centre in `lists[at]`, set in `lists[at + 1]` a bit for each child it may win.

    A centre cannot win a box where it loses, to the centre nearest the box's middle, even at the
    corner most in its favour. From the middle to that corner its squared distance gains on the
    other's by the sum of width × gap between the two, over the columns. The margin is relative to
    the largest distances in the box, whose rounding it must outweigh.
    """
    columns = centres.shape[1]
    for i in range(count):
        lists[at + unsigned(1), i] = 0
    for lane in range(0, FAN, LANES64):
        middles = family * 2 * columns * FAN + lane
        widths, least, nearest = middles + columns * FAN, splat(np.inf), splat(0.0)
        for i in range(count):
            j, total = lists[at, i], splat(0.0)
            for column in range(columns):
                gap = load(boxes, middles + column * FAN) - splat(centres[unsigned(j), column])
                total = fma(gap, gap, total)
            nearest = where_less(total, least, splat(np.float64(j)), nearest)
            least = minimum(total, least)
        bar = least + splat(1e-300)
        for column in range(columns):
            width = load(boxes, widths + column * FAN)
            bar = fma(width * width, splat(1e-12), bar)
            for part in range(LANES64):
                best[column, part] = centres[unsigned(signed(lane_of(nearest, part))), column]
        for i in range(count):
            j, total, gain = unsigned(lists[at, i]), splat(0.0), splat(0.0)
            for column in range(columns):
                mine = splat(centres[j, column])
                gap = load(boxes, middles + column * FAN) - mine
                apart = absolute(mine - load(best, column * FAN))
                total = fma(gap, gap, total)
                gain = fma(load(boxes, widths + column * FAN), apart, gain)
            loses = less_bits(bar + gain, total * splat(1 - 1e-12))
            lists[at + unsigned(1), i] |= (~loses & ((1 << LANES64) - 1)) << lane


@inline
def _unsettled(lists: Labels, at: int, count: int, owners: Labels, first: int) -> int:
    """Return a bit for each child that some centre other than its present owner may win."""
    bits = 0
    for i in range(count):
        others = 0
        for child in range(FAN):
            others |= signed(owners[unsigned(first + child)] != lists[at, i]) << child
        bits |= others & lists[at + unsigned(1), i]
    return bits


@inline
def _fetch_tiles(tiles: Floats, labels: NDArray[np.int16], first: int, bits: int) -> None:
    size = tiles.shape[1] * TILE
    while bits:
        tile, bits = first + lowest_bit(bits), bits & (bits - 1)
        prefetch(labels, tile * TILE)
        for at in range(0, size, 8):
            prefetch(tiles, tile * size + at)


@inline
def _add_row(
    tiles: Floats, tile: int, lane: int, anchors: Floats, j: int, weight: float, out: Floats
) -> None:
    columns, square = tiles.shape[1], 0.0
    for column in range(columns):
        offset = tiles[tile, column, lane] - anchors[j, column]
        out[j, column] += weight * offset
        square += offset * offset
    out[j, columns] += weight * square
    out[j, columns + 1] += weight


@inline
def _add_tile(
    tiles: Floats, tile: int, summaries: Floats, anchors: Floats, j: int, sign: float, out: Floats
) -> None:
    columns = tiles.shape[1]
    square, mass = summaries[tile, columns], summaries[tile, columns + 1]
    for column in range(columns):
        gap = tiles[tile, column, 0] - anchors[j, column]
        out[j, column] += sign * (summaries[tile, column] + mass * gap)
        square += gap * (2 * summaries[tile, column] + mass * gap)
    out[j, columns] += sign * square
    out[j, columns + 1] += sign * mass


@inline
def _label_tile(
    code: int,
    tiles: Floats,
    tile: int,
    centres: Floats,
    lists: Labels,
    at: int,
    count: int,
    found: Floats,
) -> None:
    for lane in range(0, TILE, PAIR):
        label_a = label_b = least_a = least_b = splat(np.inf)
        for i in range(count):
            j, label = unsigned(lists[at, i]), splat(np.float64(lists[at, i]))
            a, b = pair_rdists(code, tiles, tile * tiles.shape[1] * TILE + lane, centres, j)
            label_a, least_a = where_less(a, least_a, label, label_a), minimum(a, least_a)
            label_b, least_b = where_less(b, least_b, label, label_b), minimum(b, least_b)
        store(found, lane, label_a)
        store(found, lane + LANES64, label_b)


@kernel
def assign(
    code: int,
    tiles: Floats,
    weights: Floats | None,
    summaries: Floats,
    boxes: Floats,
    levels: Rows,
    roots: Rows,
    centres: Floats,
    anchors: Floats,
    owners: Labels,
    labels: NDArray[np.int16],
    out: Floats,
) -> tuple[int, int]:
    """Assign the rows under some top families; return how many changed, and the distances used.

    `levels[level]` is that level's first family and its number of nodes, from the top down.
    `out` gains the change in each cluster's sums, and its last row those of no cluster. A node
    with an owner has it for all its rows; only a `MIXED` tile keeps its labels in `labels`.
    """
    _check_columns(centres.shape[1], tiles.shape[1])
    k, leaves = centres.shape[0], levels.shape[0] - 1
    lists, path = np.empty((2 * leaves + 3, k), np.int32), np.empty((leaves + 1, 3), np.int64)
    best, found = np.empty((centres.shape[1], FAN)), np.empty(TILE)
    changed = distances = 0
    for j in range(k):
        lists[0, j] = j
    for root in roots:
        level, family, waiting, count = signed(0), root, signed(-1), k
        while True:
            at, first = unsigned(2 * level), (levels[level, 0] + family) * FAN
            if waiting < 0:
                _sift(boxes, first // FAN, centres, lists, at, count, best)
                distances += 2 * FAN * count
                waiting = _unsettled(lists, at, count, owners, first)
                waiting &= (1 << min(FAN, levels[level, 1] - family * FAN)) - 1
                if level == leaves:
                    _fetch_tiles(tiles, labels, family * FAN, waiting)
            if waiting == 0:
                if level == 0:
                    break
                level -= 1
                family, waiting, count = path[level, 0], path[level, 1], path[level, 2]
                continue
            child, waiting = lowest_bit(waiting), waiting & (waiting - 1)
            node, slot = family * FAN + child, unsigned(first + child)
            below, kept = at + unsigned(2), signed(0)
            for i in range(count):
                lists[below, unsigned(kept)] = lists[at, i]
                kept += (lists[at + unsigned(1), i] >> child) & 1
            before, owner = owners[slot], lists[below, 0] if kept == 1 else MIXED
            owners[slot] = owner
            if level < leaves:
                path[level, 0], path[level, 1], path[level, 2] = family, waiting, count
                level, family, waiting, count = level + 1, node, -1, kept
                continue
            tile = unsigned(node)
            size = int(summaries[tile, summaries.shape[1] - 1])
            if owner != MIXED and before != MIXED:
                _add_tile(tiles, tile, summaries, anchors, unsigned(before), -1.0, out)
                _add_tile(tiles, tile, summaries, anchors, unsigned(owner), 1.0, out)
                changed += size
                continue
            _label_tile(code, tiles, node, centres, lists, below, kept, found)
            distances += size * kept
            if before != MIXED:
                for lane in range(TILE):
                    labels[tile, lane] = before
            differ = 0
            for lane in range(TILE):
                differ |= signed(np.int32(found[lane]) != labels[tile, lane]) << lane
            differ &= (1 << size) - 1
            while differ:
                lane, differ = unsigned(lowest_bit(differ)), differ & (differ - 1)
                label = np.int32(found[lane])
                weight = weight_of(weights, node * TILE + signed(lane))
                _add_row(tiles, tile, lane, anchors, unsigned(labels[tile, lane]), -weight, out)
                _add_row(tiles, tile, lane, anchors, unsigned(label), weight, out)
                labels[tile, lane], changed = label, changed + 1
    return changed, distances


@kernel
def unsort(order: Labels, owners: Labels, labels: NDArray[np.int16], out: Labels) -> None:
    """Write the labels of some tiles at their rows' own places."""
    for tile in range(len(owners)):
        owner = owners[tile]
        for lane in range(min(TILE, len(order) - tile * TILE)):
            row = unsigned(order[unsigned(tile * TILE + lane)])
            out[row] = labels[tile, lane] if owner == MIXED else owner
