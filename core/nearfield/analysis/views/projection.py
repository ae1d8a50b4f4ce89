"""Where rows lie on the canvas."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.space import Space, prepare
from nearfield.arrays import Floats, Rows
from nearfield.mapping import map_steps
from nearfield.messages import Message
from nearfield.metrics import EUCLIDEAN
from nearfield.neighbors.search import NO_ROW, Search, brute_force
from nearfield.pipeline.principal import Plane
from nearfield.scene.settings import Bounds, View

# On a larger map a sample of the rows stands for all, so that placing a centre fits in a frame.
LANDMARK_CELLS, LEAST_LANDMARKS = 1_000_000, 1000
CHECKED_ROWS = 300  # to see how far the regions on a slice can be believed
MAP_SEED = 0
# The principal plane shows little where it has less than this share of the variance.
LITTLE_VARIANCE, FEWEST_ROWS_OFFERED = 0.5, 50

# The last few finished maps, by a digest of their rows, so that a figure, the other half of a
# comparison and a return from other axes need not wait for one again.
_finished: deque[tuple[bytes, Floats]] = deque(maxlen=3)


@dataclass(frozen=True, eq=False)
class CanvasPlane:
    """A plane through the features, laid on the canvas. Each place on it is a possible row.

    A place on the canvas is `offset + unit * place on the plane`, so column axes show the data's
    own units while distances stay the model's.
    """

    plane: Plane
    offset: tuple[float, float] = (0.0, 0.0)
    unit: tuple[float, float] = (1.0, 1.0)
    eastwards: int | None = None  # the axis of longitudes that run from 0 to 360

    def to_canvas(self, X: Floats) -> Floats:
        xy: Floats = self.plane.project(X) * self.unit + self.offset
        if self.eastwards is not None:
            xy[:, self.eastwards] %= 360
        return xy

    def to_model(self, xy: Floats) -> Floats:
        """Return the rows, in the model's units, at these places on the canvas."""
        return self.plane.lift((xy - self.offset) / self.unit)

    def grid(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats, Plane | None]:
        """Return a grid of canvas places as the arguments of a model's regions."""
        plane = None if self.plane.is_whole_space else self.plane
        return (xs - self.offset[0]) / self.unit[0], (ys - self.offset[1]) / self.unit[1], plane


@dataclass(frozen=True, eq=False)
class Projection:
    """A two-dimensional view of a space. Any view places rows, and only a plane can be inverted."""

    xy: Floats  # each row's place on the canvas
    names: tuple[str | Message, str | Message]
    plane: CanvasPlane | None = None
    rows: Floats | None = None  # behind `xy`, in the model's units, where there is no plane
    editable: tuple[int, int] | None = None  # the table's columns, where points may be added
    is_slice: bool = False  # whether the model sees more features than the canvas shows
    is_line: bool = False  # whether height is only there to spread the points out
    knees: tuple[float, float] = (0.0, 0.0)  # on a log axis, a value lies at asinh(value / knee)
    frame: Bounds | None = None  # what to show, where the rows are on their way somewhere

    @property
    def is_map(self) -> bool:
        return self.rows is not None

    @property
    def aspect(self) -> float | None:
        """Vertical units for each horizontal one that is drawn as long; None where that is free."""
        if self.plane is None or self.is_line:
            return 1.0 if self.is_map else None
        return self.plane.unit[1] / self.plane.unit[0]

    @cached_property
    def extent(self) -> Bounds | None:
        """A row without a place has no say: Qt crashes on an image that is drawn at NaN."""
        xy = self.xy if np.isfinite(self.xy).all() else self.xy[np.isfinite(self.xy).all(axis=1)]
        return self.frame or (Bounds.around(xy) if len(xy) else None)

    def to_canvas(self, X: Floats) -> Floats:
        """Return where rows in the model's units are drawn: with no plane, on the nearest row."""
        if self.plane:
            return self.plane.to_canvas(X)
        if self.rows is None or not len(X):
            return np.full((len(X), 2), np.nan)
        search, xy = self._landmarks
        return xy[search.nearest(np.array(X, order="C"), np.full(len(X), NO_ROW), 1).rows[:, 0]]

    @cached_property
    def _landmarks(self) -> tuple[Search, Floats]:
        assert self.rows is not None
        count, width = self.rows.shape
        size = min(count, max(LEAST_LANDMARKS, LANDMARK_CELLS // width))
        kept = np.sort(np.random.default_rng(0).choice(count, size, replace=False))
        return brute_force(self.rows[kept], EUCLIDEAN), self.xy[kept]


def project(space: Space, features: tuple[int, int] | None) -> Projection:
    """Show two chosen features; by default the only two, or else the principal plane."""
    width = space.X.shape[1]
    if width == 0 or (width > 2 and space.principal is None):
        return Projection(np.empty((0, 2)), ("", ""))
    if width == 1:
        return _along_a_line(space)
    if features is not None and max(features) < len(space.names):
        return _on_features(space, features)
    if width == 2:
        return _on_features(space, (1, 0) if space.recipe.is_location else (0, 1))
    return _on_principal_plane(space)


def _on_features(space: Space, features: tuple[int, int]) -> Projection:
    first, second = features
    recipe, principal = space.recipe, space.principal
    xy = np.column_stack([recipe.one_column(space.given, at) for at in features])
    names = space.names[first], space.names[second]
    knees = recipe.treatment_of(first).knee, recipe.treatment_of(second).knee
    if space.embedding:  # no plane through the learned places follows two columns
        return Projection(xy, names, is_slice=True, knees=knees)
    through = principal.plane.origin if principal else np.zeros(2)
    (left, across), (bottom, up) = map(recipe.origin_and_unit, features)
    past_180 = recipe.is_location and (xy[:, features.index(1)] > 180).any()
    eastwards = features.index(1) if past_180 else None
    can_paint = recipe.is_plain and not recipe.is_location
    return Projection(
        xy,
        names,
        CanvasPlane(Plane.of_columns(through, features), (left, bottom), (across, up), eastwards),
        editable=(space.column_of(first), space.column_of(second)) if can_paint else None,
        is_slice=principal is not None,
        knees=knees,
    )


def _on_principal_plane(space: Space) -> Projection:
    principal = space.principal
    assert principal is not None
    first, second = (
        Message("PC{number} ({share:.0%} of the variance)", number=axis + 1, share=share)
        for axis, share in enumerate(principal.explained)
    )
    xy = principal.plane.project(space.X)
    return Projection(xy, (first, second), CanvasPlane(principal.plane), is_slice=True)


def _along_a_line(space: Space) -> Projection:
    """Heights follow the golden ratio by id: evenly spread, and unmoved when a row is erased."""
    heights = (space.ids * 0.6180339887498949) % 1 - 0.5
    left, across = space.recipe.origin_and_unit(0)
    return Projection(
        np.column_stack([space.recipe.one_column(space.given, 0), heights]),
        (space.names[0], ""),
        CanvasPlane(Plane.of_columns(np.zeros(1), (0,)), (left, 0.0), (across, 1.0)),
        is_line=True,
        knees=(space.recipe.treatment_of(0).knee, 0.0),
    )


def misplaced_share(
    X: Floats, plane: CanvasPlane, classify: Callable[..., NDArray[Any]], *arguments: object
) -> float:
    """Return the share of rows that are drawn on the region of another answer than their own."""
    rows = X[np.random.default_rng(0).choice(len(X), min(len(X), CHECKED_ROWS), replace=False)]
    on_plane = plane.to_model(plane.to_canvas(rows))
    return float(np.mean(classify(rows, *arguments) != classify(on_plane, *arguments)))


@dataclass(frozen=True, eq=False)
class RowMap:
    """A map of a space. It depends on the features alone, never on a label or a model."""

    ids: Rows
    xy: Floats
    progress: float  # 1 once it has settled


def can_be_mapped(space: Space) -> bool:
    return len(space.names) > 2 and len(space.ids) > 0


def shows_map(space: Space, view: View) -> bool:
    return view.map and view.columns is None and can_be_mapped(space)


def calls_for_a_map(space: Space) -> bool:
    principal = space.principal if len(space.ids) >= FEWEST_ROWS_OFFERED else None
    return principal is not None and 0 < sum(principal.explained) < LITTLE_VARIANCE


def map_inputs(space: Space) -> tuple[object, ...]:
    """Return what the map depends on. An erasure or a label counts only through learning."""
    dataset = space.dataset
    return dataset.table, dataset.shaped, replace(space.settings, basis=None), space.embedding


def unfolding(space: Space) -> Iterator[RowMap]:
    """Yield the map's steps. Erased rows keep their places, so that erasing moves no other."""
    if not space.embedding:
        shown = np.ones_like(space.dataset.alive)
        shown[space.dataset.shaped.hidden] = False
        space = prepare(replace(space.dataset, alive=shown), replace(space.settings, basis=None))
    digest = hashlib.sha256(np.ascontiguousarray(space.X).data).digest()
    if (xy := dict(_finished.copy()).get(digest)) is not None and len(xy) == len(space.ids):
        yield RowMap(space.ids, xy, 1.0)
        return
    for step in map_steps(space.X, random_state=MAP_SEED):
        if step.progress == 1:
            _finished.append((digest, step.xy))
        yield RowMap(space.ids, step.xy, step.progress)


def on_finished_map(space: Space) -> Projection:
    return on_map(space, deque(unfolding(space), maxlen=1).pop())


def on_map(space: Space, row_map: RowMap) -> Projection:
    """Lay the rows on a map, whose longer side is 1 at every step."""
    low, high = row_map.xy.min(axis=0), row_map.xy.max(axis=0)
    at = np.searchsorted(row_map.ids, space.ids).clip(max=len(row_map.ids) - 1)
    xy = (row_map.xy[at] - (low + high) / 2) / ((high - low).max() or 1.0)
    names = (
        Message("Only a view: the model uses every feature"),
        Message("Map of neighbours") if row_map.progress == 1 else Message("Unfinished map"),
    )
    if (is_new := row_map.ids[at] != space.ids).any() and not is_new.all():
        known = Projection(xy[~is_new], names, rows=space.X[~is_new])
        xy[is_new] = known.to_canvas(space.X[is_new])
    return Projection(xy, names, rows=space.X, is_slice=True)
