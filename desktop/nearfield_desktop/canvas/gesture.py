"""What a tool works with, from the press of a button to its release."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QPainter

from nearfield import geometry
from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Rows
from nearfield.geometry import STENCILS
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield_desktop.render.axes import on_grid
from nearfield_desktop.render.frame import Frame
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.state.workspace import Workspace

CLICK = 4  # pixels that the mouse may slip in a click
KEEPING_SELECTION = ("move", "lasso")  # the others would work among faint points


class Toolbox(QObject):
    """The tool in hand, and its options."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tool = "brush"
        self.is_first_tool = True  # until another is taken, or the same one by choice
        self.size = 36  # a brush's radius in pixels
        self.density = 40  # out of 100
        self.stencil, self.count = "blob", 100
        self._noises = {name: round(100 * each.noise) for name, each in STENCILS.items()}
        self._chosen_class: int | None = None
        self._workspace = workspace
        workspace.document.loaded.connect(self._forget_class)

    @property
    def code(self) -> int:
        """The class to paint with. Until one is chosen it is the first, if classes matter."""
        classes = self._workspace.scene.dataset.classes
        if self._chosen_class is not None and self._chosen_class < len(classes):
            return self._chosen_class
        matters = self._workspace.pane.settings.needs_classes or self.tool in ("relabel", "lasso")
        return 0 if classes and matters else UNLABELLED

    @property
    def noise(self) -> int:
        """Out of 100. Each stencil keeps its own."""
        return self._noises[self.stencil]

    @noise.setter
    def noise(self, value: int) -> None:
        self._noises[self.stencil] = value

    def choose_class(self, code: int) -> None:
        self._chosen_class = code
        self.changed.emit()

    def take(self, tool: str) -> None:
        self.tool, self.is_first_tool = tool, False
        if tool not in KEEPING_SELECTION:
            self._workspace.select(None)
        if tool in ("relabel", "move", "centres"):
            self._workspace.show_classes(tool == "relabel")
        self.changed.emit()

    def adjust(self, option: str, value: int | str) -> None:
        """Set "size", "density", "stencil", "count" or "noise"."""
        setattr(self, option, value)
        self.changed.emit()

    def _forget_class(self) -> None:
        self._chosen_class = None


@dataclass(frozen=True, eq=False)
class Stage:
    """The canvas as the user sees it at this moment."""

    workspace: Workspace
    toolbox: Toolbox
    frame: Frame
    viewport: Viewport

    @property
    def dataset(self) -> Dataset:
        return self.workspace.scene.dataset

    @property
    def space(self) -> Space:
        return self.frame.snapshot.result.space

    @property
    def projection(self) -> Projection:
        return self.frame.snapshot.projection

    def still_in(self, dataset: Dataset, rows: Rows) -> Rows:
        """Return those of the points on screen that the data have: a frame may lag behind."""
        rows = rows[self.space.ids[rows] < len(dataset.alive)]
        return rows[dataset.alive[self.space.ids[rows]]]

    def nearest(self, xy: Floats, at: QPointF, reach: float) -> int | None:
        """Return the place nearest to the mouse, if one is within `reach` pixels."""
        return geometry.nearest(xy, self.viewport.to_place(at), reach, self.viewport.pixel)

    @property
    def has_grid(self) -> bool:
        return self.frame.snapshot.pane.view.grid and self.projection.editable is not None

    def snapped(self, place: Floats) -> Floats:
        """Return the grid's nearest crossing, or without a grid the tidied place."""
        xy, viewport = place[None], self.viewport
        return (on_grid(xy, viewport) if self.has_grid else viewport.tidy(xy)).ravel()


class Gesture:
    """It acts when it is made, on each `drag`, and on `release`."""

    def __init__(self, stage: Stage, at: QPointF) -> None:
        self.stage = stage

    def drag(self, to: QPointF) -> None:
        """The mouse moved."""

    def release(self) -> None:
        """The button was let go."""

    def paint(self, painter: QPainter) -> None:
        """Draw what the gesture has done so far, where the scene does not show it."""


class Edit(Gesture):
    """A gesture whose changes make one undo step."""

    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at)
        stage.workspace.begin_gesture()

    def release(self) -> None:
        self.stage.workspace.end_gesture()
