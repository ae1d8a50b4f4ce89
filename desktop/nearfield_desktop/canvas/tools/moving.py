"""Panning, and picking points up: one at a time, or with the lasso."""

from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from nearfield.analysis.views import picking
from nearfield.arrays import Floats, Rows
from nearfield.messages import Message
from nearfield.scene import edits
from nearfield.scene.dataset import Dataset
from nearfield_desktop.canvas.tools.gesture import CLICK, Edit, Gesture, Stage
from nearfield_desktop.render.marks import Ink, Line

GRIP = 6  # pixels
CROWD = 5000  # among more points than this, a drag always pans: there is no gap to take hold of


class Pan(Gesture):
    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at)
        self._from, self._viewport = at, stage.viewport

    def drag(self, to: QPointF) -> None:
        self.stage.workspace.look_at(self._viewport.panned(to - self._from))


def point_at(stage: Stage, at: QPointF) -> int | None:
    """Return the point under the mouse, where single points can be picked up."""
    xy, viewport = stage.projection.xy, stage.viewport
    if len(xy) > CROWD or not stage.projection.editable:
        return None
    return picking.nearest(xy, viewport.to_place(at), GRIP, viewport.pixel)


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
                rows = picking.inside(stage.projection.xy, outline)
            else:
                row = picking.nearest(stage.projection.xy, outline[0], GRIP, pixel)
                rows = np.array([] if row is None else [row], np.int64)
            return stage.space.ids[stage.still_in(dataset, rows)]

        stage.workspace.select(None)  # so that a quick Delete cannot take the earlier selection
        stage.workspace.select_found(find)

    def paint(self, painter: QPainter) -> None:
        ink = Ink(self.stage.frame.look.theme.accent, 1.2)
        Line(np.array(self._outline), ink, fill=0.08).draw(painter, self.stage.viewport)
