"""Panning, and picking points up: one at a time, or with the lasso, to move, scale and turn."""

import math
from functools import cached_property, partial
from itertools import product
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nearfield import geometry
from nearfield.arrays import Floats, Rows
from nearfield.messages import Message
from nearfield.scene import edits
from nearfield.scene.dataset import Dataset
from nearfield_desktop.canvas.gesture import CLICK, Edit, Gesture, Stage
from nearfield_desktop.render.marks import Ink, Line

GRIP = 6  # pixels
CROWD = 5000  # among more points than this, a drag always pans: there is no gap to take hold of

Handle: TypeAlias = tuple[int, int]  # its side of the box, across and down, each -1, 0 or 1
TURN: Handle = (0, 0)
MARGIN, STALK = 10, 20  # pixels from the points to the box, and from there to the turning handle
GRID_TURN = math.radians(15)


class Pan(Gesture):
    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at)
        self._from, self._viewport = at, stage.viewport

    def drag(self, to: QPointF) -> None:
        self.stage.workspace.look_at(self._viewport.panned(to - self._from))


def point_at(stage: Stage, at: QPointF) -> int | None:
    """Return the point under the mouse, where single points can be picked up."""
    xy = stage.projection.xy
    return stage.nearest(xy, at, GRIP) if len(xy) <= CROWD and stage.projection.editable else None


class DragPoints(Edit):
    title = Message("Move points")

    def __init__(self, stage: Stage, at: QPointF, ids: Rows) -> None:
        super().__init__(stage, at)
        self._pressed_on, self._dataset, self._ids = stage, stage.dataset, ids
        self._from, self._slipped = at, False

    @cached_property
    def _rows(self) -> Rows:
        """Like all that goes through the points, this is first asked for on the worker."""
        stage = self._pressed_on
        return stage.still_in(self._dataset, np.flatnonzero(np.isin(stage.space.ids, self._ids)))

    @cached_property
    def xy(self) -> Floats:
        return self._pressed_on.projection.xy[self._rows]

    def drag(self, to: QPointF) -> None:
        stage, workspace = self._pressed_on, self.stage.workspace
        self._slipped |= QLineF(self._from, to).length() > CLICK
        if not ((columns := stage.projection.editable) and self._slipped):
            return

        def place(dataset: Dataset) -> Dataset:
            xy = self.stage.viewport.tidy(self.moved(self._from, to))
            return edits.place_points(dataset, columns, stage.space.ids[self._rows], xy)

        workspace.edits.put(place, partial(workspace.edit_points, self.title), self)

    def moved(self, start: QPointF, to: QPointF) -> Floats:
        """Return where a drag puts the points, which it found at `xy`."""
        stage = self.stage
        shift = stage.viewport.to_place(to) - stage.viewport.to_place(start)
        if stage.has_grid and len(self.xy):  # the first point snaps, and the others keep to it
            shift = stage.snapped(self.xy[0] + shift) - self.xy[0]
        return self.xy + shift


class Lasso(Gesture):
    """Selects what it encloses. A click selects the point under it, or nothing."""

    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at)
        self._outline = [stage.viewport.to_place(at)]

    def drag(self, to: QPointF) -> None:
        self._outline.append(self.stage.viewport.to_place(to))

    def release(self) -> None:
        stage, outline, pixel = self.stage, np.array(self._outline), self.stage.viewport.pixel
        dataset = stage.dataset

        def find() -> Rows:
            if (np.ptp(outline, axis=0) / pixel).max() > CLICK:
                rows = geometry.inside(stage.projection.xy, outline)
            else:
                row = geometry.nearest(stage.projection.xy, outline[0], GRIP, pixel)
                rows = np.array([] if row is None else [row], np.int64)
            return stage.space.ids[stage.still_in(dataset, rows)]

        stage.workspace.select(None)  # so that a quick Delete cannot take the earlier selection
        stage.workspace.select_found(find)

    def paint(self, painter: QPainter) -> None:
        ink = Ink(self.stage.frame.snapshot.theme.accent, 1.2)
        Line(np.array(self._outline), ink, fill=0.08).draw(painter, self.stage.viewport)


def selection_box(stage: Stage) -> QRectF | None:
    """Return the box by which the selected points can be dragged."""
    if stage.frame.selected is None or not stage.projection.editable:
        return None
    return stage.viewport.rect_of(stage.frame.selected).marginsAdded(QMarginsF(*[MARGIN] * 4))


def handles(stage: Stage) -> dict[Handle, QPointF]:
    """A side has one only where the points have some extent for it to change."""
    box = selection_box(stage)
    if box is None or stage.workspace.selection is None:
        return {}
    is_wide, is_tall = box.width() > 2 * MARGIN + 1, box.height() > 2 * MARGIN + 1
    if not (is_wide or is_tall):
        return {}
    sides = product((-1, 0, 1) if is_wide else (0,), (-1, 0, 1) if is_tall else (0,))
    found = {
        (x, y): box.center() + QPointF(x * box.width(), y * box.height()) / 2 for x, y in sides
    }
    has_room_above = box.top() > STALK + GRIP
    found[TURN].setY(box.top() - STALK if has_room_above else box.bottom() + STALK)
    return found


def _handle_at(stage: Stage, at: QPointF) -> Handle | None:
    near = (each for each, spot in handles(stage).items() if QLineF(spot, at).length() <= GRIP + 1)
    return next(near, None)


def is_on_selection(stage: Stage, at: QPointF) -> bool:
    box = selection_box(stage)
    is_inside = box is not None and box.contains(at) and stage.workspace.selection is not None
    return is_inside or _handle_at(stage, at) is not None


def press(stage: Stage, at: QPointF) -> Gesture:
    selection = stage.workspace.selection
    if selection is None or not is_on_selection(stage, at):
        return Lasso(stage, at)
    if (handle := _handle_at(stage, at)) is None:
        return DragPoints(stage, at, selection)
    return (Turn if handle == TURN else Scale)(stage, at, selection, handle)


class DragHandle(DragPoints):
    """The middle of the box stays where it is."""

    def __init__(self, stage: Stage, at: QPointF, ids: Rows, handle: Handle) -> None:
        super().__init__(stage, at, ids)
        box = selection_box(stage)
        assert box is not None
        self.box, self.handle, self.middle = box, handle, stage.viewport.to_place(box.center())


class Scale(DragHandle):
    """A corner keeps the proportions, and a side stretches one way. Past the middle it mirrors."""

    title = Message("Scale points")

    def moved(self, start: QPointF, to: QPointF) -> Floats:
        reach = (np.array([self.box.width(), self.box.height()]) / 2 - MARGIN) * self.handle
        factor = 1 + reach @ (to.x() - start.x(), to.y() - start.y()) / (reach @ reach)
        return geometry.scaled(self.xy, self.middle, np.where(self.handle, factor, 1.0))


class Turn(DragHandle):
    title = Message("Turn points")

    def moved(self, start: QPointF, to: QPointF) -> Floats:
        hub = self.box.center()
        angle = math.radians(QLineF(hub, start).angleTo(QLineF(hub, to)))
        if self.stage.has_grid:
            angle = round(angle / GRID_TURN) * GRID_TURN
        return geometry.turned(self.xy, self.middle, angle, self.stage.viewport.pixel)


def paint_box(painter: QPainter, stage: Stage, mouse: QPointF | None) -> None:
    box, theme = selection_box(stage), stage.frame.snapshot.theme
    if box is None:
        return
    painter.setPen(Ink(theme.accent, dashed=True).pen(stage.viewport))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    if stage.workspace.document.in_gesture or not (spots := handles(stage)):
        return
    painter.setPen(Ink(theme.accent, 1.2).pen(stage.viewport))
    painter.setBrush(QColor(theme.surface))
    knob = spots.pop(TURN)
    painter.drawLine(knob, QPointF(knob.x(), min(max(knob.y(), box.top()), box.bottom())))
    painter.drawEllipse(knob, 4.5, 4.5)
    painter.drawRects([QRectF(at.x() - 3, at.y() - 3, 6, 6) for at in spots.values()])
