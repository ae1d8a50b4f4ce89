"""From a result to a finished image. All of this runs on a worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter

from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space
from nearfield.analysis.views.imagery import imagery_of
from nearfield.analysis.views.projection import (
    CanvasPlane,
    Projection,
    RowMap,
    misplaced_share,
    on_map,
)
from nearfield.arrays import Floats, Mask, Rows
from nearfield.messages import Message
from nearfield.scene.scene import BLANK_RANGES
from nearfield.scene.settings import Bounds, Pane
from nearfield_desktop.playback import Track
from nearfield_desktop.render import axes, marks, raster
from nearfield_desktop.render.marks import Ink, Rings
from nearfield_desktop.render.picture import Picture, Snapshot, small_print
from nearfield_desktop.render.viewport import Surface, Viewport, with_margin
from nearfield_desktop.theme import Theme

FILLED_STRENGTH = 95
MOST_RINGS = 500  # more than this hide the points, and take longer than a frame to draw
MOST_BOLD_RINGS = 50  # more overlap, and are drawn lightly so that the points show through
UNSELECTED_STRENGTH = 70
MOST_MISPLACED = 0.05  # of the points; a slice that is wrong for more gets no regions


@dataclass(frozen=True, eq=False)
class Frame:
    snapshot: Snapshot
    picture: Picture
    image: QImage  # everything but the axes and other text, which the canvas keeps live
    selected: Bounds | None  # the box around the selected points


@dataclass(frozen=True)
class ProbeRules:
    pin_at: Callable[[Snapshot, Floats], object]  # the setting that pins it at a place, or None
    pinned_place: Callable[[Snapshot], Floats | None] = lambda snapshot: None  # to drag it by
    blocked: Callable[[Snapshot], Message | None] = lambda snapshot: None


@dataclass(frozen=True)
class Drawing:
    """How a mode's results are shown on the canvas and the timeline."""

    picture: Callable[[Snapshot], Picture]  # runs on a worker
    track: Callable[[Result], Track]
    # How well a result does, in terms that also hold for the results that it is compared with.
    summary: Callable[[Result, Sequence[Result]], Message | None]
    plays: Callable[[Pane], bool] = lambda pane: False  # whether its runs have steps to play
    tools: tuple[str, ...] = ()  # those that only some modes have, as keys of TOOLS
    # The tool that a picture calls for, told whether the user has chosen one yet.
    wanted_tool: Callable[[Snapshot, bool], str | None] = lambda snapshot, has_chosen: None
    probe: ProbeRules | None = None
    # Whether the picture depends on where the mouse is.
    follows_pointer: Callable[[Pane], bool] = lambda pane: False
    colours_classes: bool = False  # whether its points already have their classes' colours


def look_at(
    result: Result,
    pane: Pane,
    position: float,
    surface: Surface,
    theme: Theme,
    memo: Memo,
    pointer: Floats | None = None,
    row_map: RowMap | None = None,
) -> Snapshot:
    """Without `row_map`, a pane that shows a map waits here for the finished one."""
    if row_map:
        projection = memo.call(on_map, result.space, row_map)
    else:
        projection = result.projection(pane.view, memo)
    imagery = imagery_of(result.space, pane.view, memo)
    viewport, pane = viewport_for(pane, projection, surface), result.named(pane)
    projection = memo.call(type(result).at, result, position, projection)
    return Snapshot(result, pane, position, projection, viewport, theme, pointer, memo, imagery)


def viewport_for(pane: Pane, projection: Projection, surface: Surface) -> Viewport:
    ranges = pane.features.ranges if projection.editable == (0, 1) else None
    bounds = pane.view.bounds or ranges or fitted_bounds(projection) or BLANK_RANGES
    return Viewport.showing(bounds, projection.aspect, surface)


def fitted_bounds(projection: Projection) -> Bounds | None:
    if projection.extent is None:
        return None
    bounds = with_margin(projection.extent, projection.aspect)
    return replace(bounds, bottom=-2, top=2) if projection.is_line else bounds


def render(
    snapshot: Snapshot, compose: Callable[[Snapshot], Picture], selection: Rows | None = None
) -> Frame:
    picture = with_filled_faint(snapshot, compose(snapshot))
    space, projection = snapshot.result.space, snapshot.projection
    selected = snapshot.memo.call(_Selected.find, space, projection, selection)
    if selected:
        over = [*rings_around(snapshot, selected.rows, snapshot.theme.accent), *picture.over]
        points = replace(picture.points, strength=selected.strength)
        picture = replace(picture, points=points, over=over)
    surface = snapshot.viewport.surface
    image = QImage(*surface.device_size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(surface.ratio)
    with QPainter(image) as painter:
        paint(painter, snapshot, picture, paint_points)
    return Frame(snapshot, picture, image, selected.box if selected else None)


def with_filled_faint(snapshot: Snapshot, picture: Picture) -> Picture:
    """Draw the points with a filled gap faintly, since their place is partly a guess."""
    filled = snapshot.result.space.filled
    if len(filled) != len(snapshot.projection.xy) or not filled.any():
        return picture
    strength = snapshot.memo.call(_strength, filled, picture.points.strength)
    note = small_print(picture.note, Message("Faint points have a filled gap"))
    return replace(picture, points=replace(picture.points, strength=strength), note=note)


def _strength(filled: Mask, strength: NDArray[np.uint8] | None) -> NDArray[np.uint8]:
    most = np.where(filled, FILLED_STRENGTH, 255).astype(np.uint8)
    return most if strength is None else np.minimum(most, strength)


def paint(
    painter: QPainter,
    snapshot: Snapshot,
    picture: Picture,
    points: Callable[[QPainter, Snapshot, Picture], None],
) -> None:
    """Draw a picture's layers, from the bottom up."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_regions(painter, snapshot, picture)
    axes.paint_grid(painter, snapshot)
    _paint_marks(painter, snapshot, picture.under)
    points(painter, snapshot, picture)
    _paint_marks(painter, snapshot, picture.over)
    axes.paint_names(painter, snapshot, picture)


def _paint_marks(painter: QPainter, snapshot: Snapshot, layer: Sequence[marks.Mark]) -> None:
    for mark in layer:
        with marks.restored(painter):
            mark.draw(painter, snapshot.viewport)


def _paint_regions(painter: QPainter, snapshot: Snapshot, picture: Picture) -> None:
    surface, regions = snapshot.viewport.surface, picture.regions
    if regions is None:
        painter.fillRect(surface.rect.adjusted(0, 0, 1, 1), QColor(snapshot.theme.surface))
        return
    pixels = snapshot.memo.call(raster.region_pixels, regions, picture.palette, snapshot.theme)
    painter.drawImage(QPointF(), raster.as_image(pixels, surface))


def paint_points(painter: QPainter, snapshot: Snapshot, picture: Picture) -> None:
    xy, surface = snapshot.projection.xy, snapshot.viewport.surface
    if not len(xy):
        return
    places = snapshot.memo.call(raster.uncovered_points, xy, snapshot.viewport)
    # The places are new whenever the rows or the viewport are.
    key = places, *vars(picture.points).values(), picture.palette, snapshot.theme
    pixels = snapshot.memo.call(raster.point_pixels, snapshot, picture, places, key=key)
    painter.drawImage(QPointF(), raster.as_image(pixels, surface))


def rings_around(snapshot: Snapshot, rows: Rows, colour: str) -> list[Rings]:
    """Ring some of the points, unless there are too many for that to help."""
    xy = snapshot.projection.xy
    radius = marks.radius_for(len(xy)) + 3.5
    ink = Ink(colour, 1.2) if len(rows) <= MOST_BOLD_RINGS else Ink(colour, opacity=0.45)
    return [Rings(xy[rows], radius, ink)] if len(rows) <= MOST_RINGS else []


@dataclass(frozen=True, eq=False)
class _Selected:
    rows: Rows
    strength: NDArray[np.uint8]
    box: Bounds

    @classmethod
    def find(cls, space: Space, projection: Projection, ids: Rows | None) -> "_Selected | None":
        if ids is None or not len(projection.xy) or not (chosen := np.isin(space.ids, ids)).any():
            return None
        strength = np.where(chosen, 255, UNSELECTED_STRENGTH).astype(np.uint8)
        return cls(np.flatnonzero(chosen), strength, Bounds.around(projection.xy[chosen]))


def regions_wanted(
    snapshot: Snapshot, classify: Callable[..., NDArray[Any]], *arguments: object
) -> tuple[CanvasPlane | None, Message | None]:
    """Return the plane to draw regions on, if any, and small print. `classify` takes rows first."""
    view, plane, space = snapshot.pane.view, snapshot.projection.plane, snapshot.result.space
    if not view.regions or plane is None:
        return None, None
    if not snapshot.projection.is_slice:
        return plane, None
    share = snapshot.memo.call(misplaced_share, space.X, plane, classify, *arguments)
    width = space.X.shape[1]
    if share <= MOST_MISPLACED:
        return plane, Message("The regions are a slice through {n} dimensions", n=width)
    if view.any_slice:
        return plane, Message(
            "The regions are a slice through {n} dimensions, wrong for {share:.0%} of the points",
            n=width,
            share=share,
        )
    return None, Message(
        "Regions are hidden, as they would be wrong for {share:.0%} of the points", share=share
    )
