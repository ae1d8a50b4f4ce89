"""The Edit menu. A selection can have a million points, so its edits go on the edit queue."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QGuiApplication

from nearfield.arrays import Floats, Rows
from nearfield.data.table import Table
from nearfield.geometry import jittered
from nearfield.messages import InputError, Message
from nearfield.scene import edits, typed
from nearfield.scene.changes import is_prepared_from_its_rows, prepared_anew
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield_desktop.canvas.placing import is_pinned, unpin
from nearfield_desktop.canvas.tools import TOOLS, Toolbox
from nearfield_desktop.commands import opening
from nearfield_desktop.commands.command import Command, Menu, Shell
from nearfield_desktop.commands.export import COPY_RESULTS
from nearfield_desktop.dialogs.classes import ClassesDialog
from nearfield_desktop.playback import AT_END
from nearfield_desktop.render.axes import grid_steps
from nearfield_desktop.state.workspace import Reason, Workspace, for_tables

SHIFT = 16  # pixels from a point to its copy, right and down
REDO_KEYS = ("Ctrl+Shift+Z", "Ctrl+Y")


def _change_rows(workspace: Workspace, title: Message, dataset: Dataset) -> None:
    """A table is prepared anew from the rows that it now has. A drawing goes on as it was."""
    scene = replace(workspace.scene, dataset=dataset)
    if is_prepared_from_its_rows(scene):
        workspace.apply(title, prepared_anew(scene), AT_END)
    else:
        workspace.edit_points(title, dataset)


def relabel(workspace: Workspace, code: int) -> None:
    ids, apply = _taken(workspace), partial(workspace.edit_classes, Message("Relabel"))
    workspace.edits.put(lambda dataset: edits.relabel(dataset, _among(dataset, ids), code), apply)


def _delete(window: Shell) -> None:
    workspace = window.workspace
    ids, apply = _taken(workspace), partial(_change_rows, workspace, Message("Delete"))
    workspace.edits.put(lambda dataset: edits.erase(dataset, _among(dataset, ids)), apply)


def _clear(window: Shell) -> None:
    """Erase every point. The axes, the classes and the settings stay."""
    workspace, title = window.workspace, Message("Clear")

    def apply(dataset: Dataset) -> None:
        workspace.document.begin_gesture()
        workspace.edit_points(title, dataset)
        workspace.restart(title)
        workspace.document.end_gesture(AT_END)

    workspace.select(None)
    workspace.edits.put(lambda dataset: edits.erase(dataset, dataset.ids), apply)


def paint_with(workspace: Workspace, toolbox: Toolbox, code: int) -> None:
    """Choose a class, and put it to use: on what has just been selected, or else with the brush."""
    toolbox.choose_class(code)
    if toolbox.tool == "lasso" and workspace.selection is not None:
        relabel(workspace, code)
        workspace.show_classes(True)
    elif "class" not in TOOLS[toolbox.tool].options and not TOOLS["brush"].blocked(workspace):
        toolbox.take("brush")


def _duplicate(window: Shell) -> None:
    workspace, ids = window.workspace, window.workspace.selection
    _add_copies(workspace, Message("Duplicate"), lambda dataset: typed.copied_rows(dataset, ids))
    window.toolbox.take("lasso")


def paste_copies(
    workspace: Workspace, otherwise: Callable[[], object], then: Callable[[], object] = lambda: None
) -> None:
    """Add the rows that were copied in this window, if they are on the clipboard and fit."""
    if workspace.copied is None:
        otherwise()
        return
    (text, rows), pasted = workspace.copied, QGuiApplication.clipboard().text()

    def are_pasted(dataset: Dataset) -> bool:
        is_same = pasted == text or pasted.splitlines() == text.splitlines()
        return is_same and len(rows) > 0 and typed.can_take(dataset, rows)

    def paste(is_so: bool) -> None:
        if is_so:
            _add_copies(workspace, Message("Paste"), lambda _: rows)
        (then if is_so else otherwise)()

    workspace.edits.put(are_pasted, paste)


def _jitter(window: Shell) -> None:
    workspace = window.workspace
    title, ids, frame = Message("Jitter"), workspace.selection, workspace.live.current_frame
    if ids is None or frame is None or not (columns := frame.snapshot.projection.editable):
        return
    viewport = frame.snapshot.viewport

    def edit(dataset: Dataset) -> Dataset:
        rows = _among(dataset, ids)
        xy = jittered(edits.places(dataset, columns, rows), viewport.pixel, np.random.default_rng())
        return edits.place_points(dataset, columns, rows, viewport.tidy(xy))

    workspace.edits.put(edit, partial(workspace.edit_points, title))


def _taken(workspace: Workspace) -> Rows:
    """Let go of the selection now: by the time the edit is done, there may be another."""
    ids = workspace.selection
    assert ids is not None
    workspace.select(None)
    return ids


def _among(dataset: Dataset, ids: Rows) -> Rows:
    """An undo that was still under way may have taken some of them away."""
    return ids[ids < len(dataset.alive)]


def _add_copies(workspace: Workspace, title: Message, rows: Callable[[Dataset], Table]) -> None:
    """The copies become the selection. Where points can be moved, they lie beside the others."""
    frame = workspace.live.current_frame
    snapshot = frame.snapshot if frame else None

    def step(xy: Floats) -> Floats:
        assert snapshot is not None
        viewport = snapshot.viewport
        size = np.array(grid_steps(viewport)) if snapshot.pane.view.grid else SHIFT * viewport.pixel
        return viewport.tidy(xy + size * (1, -1))

    def edit(before: Dataset) -> tuple[Dataset, Rows]:
        if not len(copied := rows(before)):
            raise InputError("Select some points first.")  # they were deleted meanwhile
        dataset = typed.with_copies(before, copied)
        columns = snapshot and snapshot.projection.editable
        added = np.arange(len(before.alive), len(dataset.alive))
        return typed.set_apart(dataset, columns, added, step) if columns else dataset, added

    def apply(made: tuple[Dataset, Rows]) -> None:
        _change_rows(workspace, title, made[0])
        workspace.select(made[1])

    workspace.edits.put(edit, apply)


def _paste(window: Shell) -> None:
    select = partial(window.toolbox.take, "lasso")
    paste_copies(window.workspace, partial(opening.paste_cells, window), select)


def _cannot_jitter(workspace: Workspace) -> Message | None:
    frame = workspace.live.current_frame
    if frame and not frame.snapshot.projection.editable:
        return Message("Points can be moved only where there are exactly two numeric features.")
    return None


def _cannot_paint(workspace: Workspace) -> Message | None:
    return for_tables(workspace) or TOOLS["brush"].blocked(workspace)


def _add_class(window: Shell) -> None:
    dataset = edits.add_class(window.workspace.scene.dataset)
    window.workspace.edit_classes(Message("Add a class"), dataset)
    window.toolbox.choose_class(len(dataset.classes) - 1)


def _take_tool(name: str) -> Command:
    tool = TOOLS[name]
    return Command(
        tool.title,
        lambda window: window.toolbox.take(name),
        (tool.key,),
        tool.icon,
        lambda window: window.toolbox.tool == name,
        tool.blocked,
        at_once=True,
    )


def _paint_with(code: int) -> Command:
    def is_missing(workspace: Workspace) -> Message | None:
        exists = code < len(workspace.scene.dataset.classes)
        return None if exists else Message("There are not so many classes. Add one first.")

    return Command(
        Message("No class") if code == UNLABELLED else Message("Class {n}", n=code + 1),
        lambda window: window.toolbox.choose_class(code),
        (str(code + 1),),
        checked=lambda window: window.toolbox.code == code,
        blocked=is_missing,
        at_once=True,
    )


def _on_selection(
    title: Message, run: Callable[[Shell], object], *keys: str, blocked: Reason = Command.blocked
) -> Command:
    def reason(workspace: Workspace) -> Message | None:
        is_empty = workspace.selection is None
        return blocked(workspace) or (Message("Select some points first.") if is_empty else None)

    return Command(title, run, keys, blocked=reason, at_once=True)


def _travel(title: Message, nothing: Message, *keys: str, back: bool) -> Command:
    def blocked(workspace: Workspace) -> Message | None:
        """An edit or a drag that is under way is about to make a step."""
        document = workspace.document
        has_step = workspace.edits.pending or document.next_difference(back) is not None
        return None if (back if document.in_gesture else has_step) else nothing

    def run(window: Shell) -> None:
        window.workspace.edits.travel(back=back)

    return Command(title, run, keys, "undo" if back else "redo", blocked=blocked)


UNDO = _travel(Message("Undo"), Message("There is nothing to undo."), "Ctrl+Z", back=True)
REDO = _travel(Message("Redo"), Message("There is nothing to redo."), *REDO_KEYS, back=False)
SELECT_ALL = Command(
    Message("Select all"),
    lambda window: window.workspace.select(window.workspace.scene.dataset.ids),
    ("Ctrl+A",),
    at_once=True,
)
SELECT_NONE = _on_selection(
    Message("Select none"), lambda window: window.workspace.select(None), "Ctrl+Shift+A"
)
RELABEL = _on_selection(
    Message("Relabel selected"), lambda it: relabel(it.workspace, it.toolbox.code), "Ctrl+L"
)
DELETE = _on_selection(Message("Delete selected"), _delete, "Del", "Backspace")
PASTE = Command(Message("Paste"), _paste, ("Ctrl+V",))
DUPLICATE = _on_selection(Message("Duplicate"), _duplicate, "Shift+D", blocked=for_tables)
JITTER = _on_selection(Message("Jitter"), _jitter, "Shift+J", blocked=_cannot_jitter)
ON_SELECTION = (RELABEL, DUPLICATE, JITTER, DELETE)
UNPIN = Command(
    Message("Remove the pin"),
    lambda window: unpin(window.workspace),
    ("Shift+Q",),
    blocked=lambda workspace: None if is_pinned(workspace) else Message("Nothing is pinned."),
)
ADD_CLASS = Command(Message("Add a class"), _add_class)
CLASSES = Command(
    Message("Edit classes…"), lambda window: ClassesDialog(window, window.workspace).open()
)
TAKE_TOOL = [_take_tool(name) for name in TOOLS]
CLEAR = Command(Message("Clear"), _clear, blocked=_cannot_paint)

MENU = Menu(
    Message("&Edit"),
    [UNDO, REDO, None, COPY_RESULTS, PASTE, None, SELECT_ALL, *ON_SELECTION, None, CLASSES],
    unlisted=[
        *(SELECT_NONE, UNPIN),
        Menu(Message("Tool"), TAKE_TOOL),
        Menu(Message("Paint with"), [_paint_with(code) for code in range(UNLABELLED, 9)]),
    ],
)
