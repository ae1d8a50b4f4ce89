"""The table of tools. The tool bar, its options and the canvas all read it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QPainter

from nearfield.messages import Message
from nearfield_desktop.canvas import moving, painting, placing
from nearfield_desktop.canvas.gesture import Gesture, Stage, Toolbox
from nearfield_desktop.state.workspace import Reason, Workspace, for_tables

__all__ = ["TOOLS", "Tool", "Toolbox"]


@dataclass(frozen=True)
class Tool:
    title: Message
    hint: Message  # for the status bar
    icon: str
    key: str
    press: Callable[[Stage, QPointF], Gesture]
    # These follow a press and release in one place. A drag with the right button always pans.
    click: Callable[[Stage, QPointF], None] = lambda stage, at: None
    right_click: Callable[[Stage, QPointF], None] = lambda stage, at: None
    options: tuple[str, ...] = ()  # keys of `ToolOptions`, and "class" if it uses the chosen one
    blocked: Reason = lambda workspace: None
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    grips: Callable[[Stage, QPointF], bool] = lambda stage, at: False  # something to drag there
    paint: Callable[[QPainter, Stage, QPointF | None], None] = lambda painter, stage, mouse: None
    points: bool = False  # whether hovering with it asks the mode about that place
    shows_rows: bool = False  # whether resting it on a point shows that row
    fixed_hint: Message | None = None  # in place of `hint`, where points cannot be moved

    def cursor_at(self, stage: Stage, at: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self.grips(stage, at) else self.cursor


def _needs_two_features(workspace: Workspace) -> Message | None:
    frame = workspace.live.current_frame
    if frame is None or frame.snapshot.projection.editable:
        return None
    return Message("Points can be added only where there are exactly two numeric features.")


def _cannot_place_centres(workspace: Workspace) -> Message | None:
    if "centres" not in workspace.drawing.tools:
        return Message("Centres belong to k-means mode.")
    frame = workspace.live.current_frame
    if frame is None or frame.snapshot.projection.plane or frame.snapshot.projection.is_map:
        return None
    return Message("There are no features to place it in.")


def _grips_centre(stage: Stage, at: QPointF) -> bool:
    return placing.centre_at(stage, at) is not None


def _grips_anything(stage: Stage, at: QPointF) -> bool:
    return (
        _grips_centre(stage, at)
        or placing.grips_pin(stage, at)
        or moving.point_at(stage, at) is not None
    )


def _move(stage: Stage, at: QPointF) -> Gesture:
    if _grips_centre(stage, at):
        return placing.DragCentre(stage, at)
    if placing.grips_pin(stage, at):
        return placing.DragPin(stage, at)
    row = moving.point_at(stage, at)
    if row is None:
        return moving.Pan(stage, at)
    return moving.DragPoints(stage, at, stage.space.ids[[row]])


TOOLS = {
    "move": Tool(
        Message("Move"),
        Message("Drag to pan, or drag a point or a centre · The wheel zooms"),
        "cursor-default-outline",
        "V",
        _move,
        placing.pin,
        lambda stage, at: placing.unpin(stage.workspace),
        options=("pin",),
        cursor=Qt.CursorShape.ArrowCursor,
        grips=_grips_anything,
        points=True,
        shows_rows=True,
        fixed_hint=Message("Drag to pan · Rest on a point to see its row · The wheel zooms"),
    ),
    "point": Tool(
        Message("Point"),
        Message("Click to add a point"),
        "vector-point-plus",
        "P",
        painting.AddPoint,
        options=("class", "grid"),
        blocked=_needs_two_features,
    ),
    "brush": Tool(
        Message("Brush"),
        Message("Drag to paint"),
        "spray",
        "B",
        painting.Spray,
        options=("size", "density", "class"),
        blocked=_needs_two_features,
        paint=painting.paint_rim,
    ),
    "shape": Tool(
        Message("Shape"),
        Message("Drag out a blob or a ring from its middle, or a line from its end"),
        "dots-circle",
        "D",
        painting.DragShape,
        options=("stencil", "count", "noise", "class"),
        blocked=_needs_two_features,
    ),
    "eraser": Tool(
        Message("Erase"),
        Message("Drag to erase"),
        "eraser",
        "E",
        painting.Erase,
        options=("size",),
        blocked=for_tables,
        paint=painting.paint_rim,
    ),
    "relabel": Tool(
        Message("Relabel"),
        Message("Drag to give points the chosen class"),
        "format-color-fill",
        "R",
        painting.relabel,
        options=("size", "class"),
        blocked=for_tables,
        paint=painting.paint_rim,
    ),
    "lasso": Tool(
        Message("Select"),
        Message("Draw around points, then click a class, or move, scale or turn their box"),
        "lasso",
        "L",
        moving.press,
        options=("class",),
        grips=moving.is_on_selection,
        paint=moving.paint_box,
        shows_rows=True,
        fixed_hint=Message("Draw around points to select them"),
    ),
    "centres": Tool(
        Message("Centres"),
        Message("Click to place a centre, drag to move it, right-click to remove it"),
        "close-circle-outline",
        "C",
        placing.DragCentre,
        right_click=placing.remove_centre,
        options=("grid", "typed centres"),
        blocked=_cannot_place_centres,
        grips=_grips_centre,
    ),
}


class ToolHandover(QObject):
    """Puts down a tool that no longer applies, and hands over the one that is called for.

    It acts only when the situation changes, so a tool that the user takes stays in hand.
    """

    situation_changed = Signal()

    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        super().__init__(toolbox)
        self._workspace, self._toolbox = workspace, toolbox
        self._situation: tuple[object, ...] = ()
        for signal in (workspace.changed, workspace.frame_changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        workspace, toolbox = self._workspace, self._toolbox
        frame = workspace.live.current_frame
        wanted = frame and workspace.drawing.wanted_tool(frame.snapshot, not toolbox.is_first_tool)
        situation = (wanted, *(tool.blocked(workspace) for tool in TOOLS.values()))
        if situation == self._situation:
            return
        self._situation = situation
        if wanted and wanted != toolbox.tool and not TOOLS[wanted].blocked(workspace):
            toolbox.take(wanted)
        elif TOOLS[toolbox.tool].blocked(workspace):
            toolbox.take("move")
        self.situation_changed.emit()
