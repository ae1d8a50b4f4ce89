"""The tools that add, erase and relabel points."""

import secrets
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt, QTimer
from PySide6.QtGui import QPainter

from nearfield import geometry
from nearfield.arrays import Floats, Rows
from nearfield.geometry import STENCILS
from nearfield.messages import Message
from nearfield.scene import edits
from nearfield.scene.changes import is_prepared_from_its_rows, prepared_anew
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield_desktop.canvas.gesture import CLICK, Edit, Stage
from nearfield_desktop.playback import AT_END
from nearfield_desktop.render.marks import Ink

PUFF_MS = 70  # a brush held still keeps spraying
CLICKED_SIZE = QPointF(50, 0)  # the drag that a click stands for, in drawing a shape
# After a stroke that adds this share to the points, the centres from before are a poor start: a
# second blob would share the first one's centres for good.
NEW_DRAWING = 0.2


class Painting(Edit):
    """A gesture that adds points. They come out in the colour of their class, if they have one."""

    def __init__(self, stage: Stage, at: QPointF, title: Message) -> None:
        super().__init__(stage, at)
        self.title, self._count = title, len(stage.dataset)
        has_curve = stage.workspace.pane.settings.has_target  # which must stay in sight
        stage.workspace.show_classes(stage.toolbox.code != UNLABELLED and not has_curve)

    def add(self, xy: Floats) -> None:
        stage, workspace = self.stage, self.stage.workspace
        columns, toolbox = stage.projection.editable, stage.toolbox

        def add() -> None:
            if columns and len(xy) and workspace.live.current_frame:
                places = stage.viewport.tidy(xy)
                dataset = edits.add_points(stage.dataset, columns, places, toolbox.code)
                workspace.edit_points(self.title, dataset)

        workspace.edits.then(add)

    def release(self) -> None:
        self.stage.workspace.edits.then(self._restart_if_new)
        super().release()

    def _restart_if_new(self) -> None:
        workspace = self.stage.workspace
        is_new = len(self.stage.dataset) > (1 + NEW_DRAWING) * self._count
        if is_new and workspace.document.in_gesture and not workspace.playback.paused_midway:
            workspace.restart(self.title)


class AddPoint(Painting):
    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at, Message("Add a point"))
        self.add(stage.snapped(stage.viewport.to_place(at))[None])


class Spray(Painting):
    """Sprays along the whole path, so that a quick stroke has no gaps."""

    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at, Message("Paint"))
        self._at, self._random = at, np.random.default_rng()
        self._owed = 1.0  # points due, with the fraction that earlier puffs left over
        self._clock = QTimer(interval=PUFF_MS)
        self._clock.timeout.connect(lambda: self._spray(self._at, 0.4))
        self._clock.start()
        self._spray(at, 1)

    def drag(self, to: QPointF) -> None:
        self._clock.start()
        self._spray(to, QLineF(self._at, to).length() / self.stage.toolbox.size)

    def release(self) -> None:
        self._clock.stop()
        self._clock.timeout.disconnect()
        super().release()

    def _spray(self, to: QPointF, puffs: float) -> None:
        toolbox, viewport = self.stage.toolbox, self.stage.viewport
        in_a_puff = 1.5 * 60 ** (toolbox.density / 100) * (toolbox.size / 36) ** 0.5
        count, self._owed = divmod(self._owed + puffs * in_a_puff, 1)
        along, turn, spread = self._random.random((3, int(count), 1))
        # A Gaussian, cut off at the brush's rim, which lies two deviations out.
        reach = toolbox.size / 2 * np.sqrt(-2 * np.log1p(spread * np.expm1(-2)))
        scatter = reach * np.hstack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
        start, end = viewport.to_place(self._at), viewport.to_place(to)
        self._at = to
        self.add(start + along * (end - start) + scatter * viewport.pixel)


class BrushOver(Edit):
    """Acts on every point that the brush passes over, however far the worker lags behind."""

    def __init__(
        self,
        stage: Stage,
        at: QPointF,
        edited: Callable[[Dataset, Rows], Dataset],
        apply: Callable[[Dataset], None],
    ) -> None:
        super().__init__(stage, at)
        self._edited, self._apply = edited, apply
        self._path = [stage.viewport.to_place(at)]
        self._reached = 0  # the place in the path up to which it has acted
        self.drag(at)

    def drag(self, to: QPointF) -> None:
        stage, size = self.stage, self.stage.toolbox.size
        self._path.append(stage.viewport.to_place(to))
        last = len(self._path) - 1

        def work(dataset: Dataset) -> Dataset:
            path = np.array(self._path[self._reached : last + 1])
            rows = geometry.along_path(stage.projection.xy, path, size, stage.viewport.pixel)
            return self._edited(dataset, stage.space.ids[stage.still_in(dataset, rows)])

        def done(dataset: Dataset) -> None:
            self._reached = last
            self._apply(dataset)

        stage.workspace.edits.put(work, done, self)


class Erase(BrushOver):
    def __init__(self, stage: Stage, at: QPointF) -> None:
        self._has_erased, self._can_paint = False, stage.projection.editable is not None
        super().__init__(stage, at, edits.erase, self._erase)

    def _erase(self, dataset: Dataset) -> None:
        self._has_erased |= dataset is not self.stage.dataset
        self.stage.workspace.edit_points(Message("Erase"), dataset)

    def release(self) -> None:
        self.stage.workspace.edits.then(self._prepare_anew)
        super().release()

    def _prepare_anew(self) -> None:
        """Where one cannot paint, erasing is deleting rows. The picture waits for the hand."""
        workspace = self.stage.workspace
        has_deleted = self._has_erased and not self._can_paint and workspace.document.in_gesture
        if has_deleted and is_prepared_from_its_rows(workspace.scene):
            workspace.apply(Message("Erase"), prepared_anew(workspace.scene), AT_END)


def relabel(stage: Stage, at: QPointF) -> BrushOver:
    stage.workspace.show_classes(True)
    apply = partial(stage.workspace.edit_classes, Message("Relabel"))
    return BrushOver(stage, at, partial(edits.relabel, code=stage.toolbox.code), apply)


def paint_rim(painter: QPainter, stage: Stage, mouse: QPointF | None) -> None:
    """Show how far the brush reaches."""
    if mouse is not None:
        painter.setPen(Ink(stage.frame.snapshot.theme.muted, opacity=0.8).pen(stage.viewport))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(mouse, stage.toolbox.size, stage.toolbox.size)


class DragShape(Painting):
    """Each move draws the shape anew, so its points follow the hand."""

    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at, Message("Draw a shape"))
        self._from, self._seed = at, secrets.randbits(32)
        self._before = self._made = stage.dataset

    def drag(self, to: QPointF) -> None:
        if self._made is not self._before or QLineF(self._from, to).length() > CLICK:
            self._draw(to)

    def release(self) -> None:
        if self._made is self._before:
            self._draw(self._from + CLICKED_SIZE)
        super().release()

    def _draw(self, to: QPointF) -> None:
        stage, toolbox, viewport = self.stage, self.stage.toolbox, self.stage.viewport
        # A key may have changed the data during a drag, and that must not be lost.
        if stage.projection.editable is None or stage.dataset is not self._made:
            return
        start, end = (stage.snapped(viewport.to_place(at)) for at in (self._from, to))
        xy = STENCILS[toolbox.stencil].dragged(
            start, end, viewport.pixel, toolbox.count, toolbox.noise / 100, self._seed
        )
        self._made = edits.add_points(
            self._before, stage.projection.editable, viewport.tidy(xy), toolbox.code
        )
        stage.workspace.edit_points(self.title, self._made)
