"""A model's prediction at every point of a grid."""

import itertools
import math
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Mask, Rows, as_floats, check_range
from nearfield.kernels.neighbors import types as layout
from nearfield.kernels.neighbors.types import CUSTOM, UNDECIDED, RegionGrid, Tree, VoteRules
from nearfield.messages import InputError
from nearfield.metrics import Claim, Metric
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.search import Search
from nearfield.neighbors.tree import TreeSearch, build_kd_tree, stack_size
from nearfield.parallel import map_chunks, map_items
from nearfield.pipeline.principal import Plane

_LEAF_SIZE = 32
_SLICE_WORK = 1e9  # operations: about 0.3 s
_BATCH = 1 << 18  # grid points lifted into feature space at once, counted in values
_MANY_SITES = 20_000  # with more, the few large blocks that hold them would share out unevenly
_WHOLE_SPACE = Plane(np.zeros(2), np.eye(2))

# Each search's latest sites, as panning and zooming ask for the same ones many times a second.
_latest: weakref.WeakKeyDictionary[Search, tuple[object, "Sites"]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Sites:
    """The training rows as seen from a plane: a kd-tree of x, y and their distance z from it."""

    tree: Tree  # its `rows` are training rows
    size: float  # the largest value that went through rounding on the way here, or 0

    def blur(self, xs: Floats, ys: Floats) -> float:
        """Return the absolute error of a squared distance that the tiles' relative slack omits.

        An error e in a distance d moves its square by 2de + e², under 1e-10 d² + 2e10 e².
        """
        size = self.size and self.size + np.abs(xs).max() + np.abs(ys).max()
        return float(2e10 * (1e-14 * size) ** 2 + 1e-300)


def can_tile(metric: Metric, plane: Plane) -> bool:
    """Whether distances from the plane follow from three numbers for each row."""
    if not metric.claims(Claim.REGIONS):
        return False
    if plane.is_whole_space:
        return True
    if not np.allclose(plane.axes @ plane.axes.T, np.eye(2), rtol=0, atol=1e-12):
        return False
    return metric.is_euclidean or (metric.claims(Claim.P_NORM) and _columns(plane) is not None)


def find_sites(search: Search, plane: Plane, k: int, n_jobs: int | None) -> Sites:
    """Return the sites for a plane that `can_tile`."""
    places, size = _places(search.X, search.metric, plane)
    tree = search.tree if isinstance(search, TreeSearch) and places is search.X else None
    if tree is None or _largest(tree, tree.nodes["second"] == 0) > 2 * _LEAF_SIZE:
        tree = build_kd_tree(places, _LEAF_SIZE, n_jobs)
    if _largest(tree, tree.nodes["flat"]) > min(k, _LEAF_SIZE // 2):
        kept = _without_duplicates(search.X, k)  # only the first k duplicates can vote
        tree = build_kd_tree(places[kept], _LEAF_SIZE, n_jobs)
        tree = tree._replace(rows=kept[tree.rows])
    return Sites(tree, size)


def _largest(tree: Tree, among: Mask) -> int:
    return int((tree.nodes["stop"] - tree.nodes["start"])[among].max(initial=0))


def _columns(plane: Plane) -> Rows | None:
    """Return the two columns along which a plane runs through 0, if it does."""
    columns = plane.axes.argmax(axis=1)
    is_plain = np.count_nonzero(plane.axes) == 2 and (plane.axes[[0, 1], columns] == 1).all()
    return columns if is_plain and not plane.origin[columns].any() else None


def _places(X: Floats, metric: Metric, plane: Plane) -> tuple[Floats, float]:
    if plane.is_whole_space:
        if not len(metric.directionless(X)):
            return X, 0.0
        return np.column_stack([X, ~X.any(axis=1)]), 0.0  # z = 1 puts a zero row at distance 1
    places, columns = np.empty((len(X), 3)), _columns(plane)

    def place(start: int, stop: int) -> float:
        offsets = X[start:stop] - plane.origin
        xy = offsets @ plane.axes.T
        places[start:stop, :2] = xy
        rest = offsets - xy @ plane.axes
        places[start:stop, 2] = metric.pairwise(rest, np.zeros((1, X.shape[1])), 1)[:, 0]
        return float(np.abs(offsets).max())

    size = max(map_chunks(place, len(X), 20 * X.shape[1])) + np.abs(plane.origin).max()
    return places, 0.0 if columns is not None else size * X.shape[1] * math.sqrt(X.shape[1]) / 20


def _without_duplicates(X: Floats, most: int) -> Rows:
    table, keep = np.zeros((2 << len(X).bit_length(), 2), np.int64), np.empty(len(X), np.bool_)
    kernels.neighbors.tree_build.drop_duplicates(X.view(np.int64), most, table, keep)
    return np.flatnonzero(keep)


@dataclass(frozen=True, eq=False)
class VoteRegions:
    winners: Labels  # [len(ys), len(xs)]: places in `classes_`
    margins: NDArray[np.uint8] | None  # from 0 for a tied vote to 255 for a unanimous one
    exact: bool  # False where one point stands for a block, which only a slice may need


def decision_regions(model: Any, xs: ArrayLike, ys: ArrayLike) -> NDArray[Any]:
    """Return `model.predict` at each (x, y) of a grid, as an array [len(ys), len(xs)]."""
    xs, ys = _grid_lines(xs, "xs"), _grid_lines(ys, "ys")
    if isinstance(model, KNeighborsClassifier) and not getattr(model, "outputs_2d_", False):
        return _classes_of(vote_regions(model, xs, ys).winners, model.classes_, model.n_jobs)
    if hasattr(model, "_regions"):
        return np.asarray(model._regions(xs, ys))
    predicted = np.asarray(model.predict(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)))
    return predicted.reshape(len(ys), len(xs), *predicted.shape[1:])


def vote_regions(
    model: KNeighborsClassifier,
    xs: ArrayLike,
    ys: ArrayLike,
    plane: Plane | None = None,
    margins: bool = False,
) -> VoteRegions:
    """Return the winner of `model.vote` at each point of a grid, lifted by `plane` if given."""
    rules, plane = model.vote_rules(), plane or _WHOLE_SPACE
    model.search_.check_k(model.checked_k(), leaving_out=False)
    if len(plane.origin) != model.n_features_in_:
        raise InputError(
            "This grid spans {given} features, but the model was fitted on {expected}. "
            "Fit it on two columns.",
            given=len(plane.origin),
            expected=model.n_features_in_,
        )
    xs, ys = _grid_lines(xs, "xs"), _grid_lines(ys, "ys")
    if not plane.axes[1].any():
        ys = np.zeros_like(ys)
    (xs, across), (ys, up) = _ascending(xs), _ascending(ys)
    step = _sampling_step(model, plane, len(xs) * len(ys), margins)
    if step > 1:
        (xs, across), (ys, up) = _sampled(xs, across, step), _sampled(ys, up, step)
    shape = len(ys), len(xs)
    shades = np.empty(shape if margins else (0, 0), np.uint8)
    frame = np.vstack([plane.origin, plane.axes]).astype(np.float64, order="C")
    grid = RegionGrid(xs, ys, frame, 0.0, np.empty(shape, np.int32), shades)
    if not (is_tiled := can_tile(model.search_.metric, plane)):
        grid.winners.fill(UNDECIDED)
    if not is_tiled or _decide_tiles(model, rules, plane, grid):
        _search_undecided(model, plane, grid)
    winners = np.ascontiguousarray(grid.winners[up][:, across])
    shades = np.ascontiguousarray(shades[up][:, across]) if margins else shades
    return VoteRegions(winners, shades if margins else None, step == 1)


def _grid_lines(values: ArrayLike, name: str) -> Floats:
    lines = as_floats(values, name)
    if lines.ndim != 1 or not len(lines):
        raise InputError("{name} must be a list of one or more coordinates.", name=name)
    check_range(lines, name)
    return lines


def _ascending(lines: Floats) -> tuple[Floats, Any]:
    """Return the distinct lines in order, and the index that leads back to those given."""
    if (lines[1:] > lines[:-1]).all():
        return lines, slice(None)
    if (lines[1:] < lines[:-1]).all():
        return lines[::-1].copy(), slice(None, None, -1)
    return np.unique(lines, return_inverse=True)


def _sampled(lines: Floats, back: Any, step: int) -> tuple[Floats, Any]:
    """Let the middle line of each run of `step` stand for it."""
    middles = np.minimum(np.arange(0, len(lines), step) + step // 2, len(lines) - 1)
    return lines[middles], (np.arange(len(lines)) // step)[back]


def _sampling_step(model: KNeighborsClassifier, plane: Plane, points: int, margins: bool) -> int:
    search, k = model.search_, model.checked_k()
    if model.n_features_in_ <= 2:
        return 1
    weighting = model.vote_rules().weighting
    per_value = 30 if search.metric.is_slow else 1
    if can_tile(search.metric, plane) and weighting != CUSTOM:
        voted = 1.0 if margins and weighting else 0.1  # the share that tiles leave open
        cost = voted * (k + 5) * (20 + search.X.shape[1] * per_value)
    elif isinstance(search, TreeSearch):
        cost = 1000 + search.work(k)
    else:
        cost = 1000 + 200 * k + search.X.size * per_value / 4
    return math.ceil(math.sqrt(points * cost / _SLICE_WORK))


def _decide_tiles(
    model: KNeighborsClassifier, rules: VoteRules, plane: Plane, grid: RegionGrid
) -> bool:
    """Fill the grid a block at a time, and return whether any point is left UNDECIDED."""
    search, k = model.search_, model.checked_k()
    key, known = (k, grid.frame.tobytes()), _latest.get(search)
    if known is None or known[0] != key:
        known = _latest[search] = key, find_sites(search, plane, k, model.n_jobs)
    tree, metric = known[1].tree, search.metric
    grid, depth = grid._replace(blur=known[1].blur(grid.xs, grid.ys)), stack_size(tree)
    light = k <= 32 and not metric.is_slow and len(tree.rows) <= _MANY_SITES
    side = 256 if light else 128 if k <= 256 else 32

    def decide(corner: tuple[int, int]) -> bool:
        bottom, left = corner
        right, top = min(left + side, len(grid.xs)), min(bottom + side, len(grid.ys))
        tiles = np.empty(32, layout.TILE)  # three more for each of a block's eight halvings
        tiles[0] = left, right, bottom, top, 0, 0, 0.0, 0.0
        stack, space = np.empty(depth, layout.BRANCH), _working_space(k, rules, search.X.shape[1])
        return kernels.regions.vote_tiles.decide_tiles(
            metric.code, metric.p, search.X, tree, rules, grid, tiles, stack, *space
        )

    corners = itertools.product(range(0, len(grid.ys), side), range(0, len(grid.xs), side))
    return any(map_items(decide, list(corners), model.n_jobs))


def _working_space(k: int, rules: VoteRules, features: int) -> tuple[Any, Any]:
    room = 384 + 16 * k  # a tile with more candidates is quartered and looks in the tree again
    lanes = kernels.vectors.LANES64
    candidates = layout.Candidates(
        k,
        sites=np.empty(room, layout.SITE),
        order=np.empty(room, np.uint32),
        spare=np.empty(room + layout.PADDING),
        tallies=np.zeros(rules.classes, layout.TALLY),
        present=np.empty(room, np.int64),
    )
    sizes = features, room + layout.PADDING, room, k, rules.classes
    return candidates, layout.PointBatch(
        np.empty((lanes, features)), *(np.empty(size * lanes) for size in sizes)
    )


def _search_undecided(model: KNeighborsClassifier, plane: Plane, grid: RegionGrid) -> None:
    """Settle the UNDECIDED points by ordinary searches."""
    open_points = np.flatnonzero(grid.winners == UNDECIDED)
    size = max(1024, _BATCH // len(plane.origin))
    for start in range(0, len(open_points), size):
        j, i = np.divmod(open_points[start : start + size], len(grid.xs))
        votes = model.vote(plane.lift(np.column_stack([grid.xs[i], grid.ys[j]])))
        grid.winners[j, i] = votes.winners
        if len(grid.margins):
            grid.margins[j, i] = 255 * votes.margins + 0.5


def _classes_of(winners: Labels, classes: NDArray[Any], n_jobs: int | None) -> NDArray[Any]:
    """Return `classes[winners]`, in bands, as numpy first widens every index that it is given."""
    names = np.empty(winners.shape, classes.dtype)

    def look_up(start: int, stop: int) -> None:
        classes.take(winners[start:stop], out=names[start:stop], mode="wrap")

    map_chunks(look_up, len(names), 50 * names.shape[1], n_jobs)
    return names
