"""The Edit menu."""

from nearfield.messages import Message
from nearfield.scene import edits
from nearfield.scene.dataset import UNLABELLED
from nearfield_desktop.canvas.tools import TOOLS
from nearfield_desktop.canvas.tools.probing import is_pinned, unpin
from nearfield_desktop.commands.command import Command, Menu
from nearfield_desktop.commands.export import COPY_RESULTS
from nearfield_desktop.commands.flows import opening, selection
from nearfield_desktop.commands.photos import for_tables
from nearfield_desktop.commands.shell import Shell
from nearfield_desktop.dialogs.classes import ClassesDialog


def _cannot_undo(window: Shell) -> Message | None:
    document = window.workspace.document
    can = document.history.canUndo() or window.workspace.edits.pending or document.in_gesture
    return None if can else Message("There is nothing to undo.")


def _cannot_redo(window: Shell) -> Message | None:
    document = window.workspace.document
    can = (document.history.canRedo() or window.workspace.edits.pending) and not document.in_gesture
    return None if can else Message("There is nothing to redo.")


def _nothing_selected(window: Shell) -> Message | None:
    return Message("Select some points first.") if window.workspace.selection is None else None


def _duplicate(window: Shell) -> None:
    selection.duplicate(window.workspace)
    window.toolbox.take("lasso")


def _paste(window: Shell) -> None:
    selection.paste_copies(
        window.workspace, lambda: opening.paste_cells(window), lambda: window.toolbox.take("lasso")
    )


def _cannot_jitter(window: Shell) -> Message | None:
    frame = window.workspace.live.current_frame
    if frame and not frame.look.projection.editable:
        return Message("Points can be moved only where there are exactly two numeric features.")
    return _nothing_selected(window)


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
        lambda window: tool.blocked(window.workspace),
        at_once=True,
    )


def _paint_with(code: int) -> Command:
    def is_missing(window: Shell) -> Message | None:
        exists = code < len(window.workspace.scene.dataset.classes)
        return None if exists else Message("There are not so many classes. Add one first.")

    return Command(
        Message("Unlabelled") if code == UNLABELLED else Message("Class {n}", n=code + 1),
        lambda window: window.toolbox.choose_class(code),
        (str(code + 1),),
        checked=lambda window: window.toolbox.code == code,
        blocked=is_missing,
        at_once=True,
    )


UNDO = Command(
    Message("Undo"),
    lambda window: window.workspace.edits.travel(back=True),
    ("Ctrl+Z",),
    "undo",
    blocked=_cannot_undo,
)
REDO = Command(
    Message("Redo"),
    lambda window: window.workspace.edits.travel(back=False),
    ("Ctrl+Shift+Z", "Ctrl+Y"),
    "redo",
    blocked=_cannot_redo,
)
SELECT_ALL = Command(
    Message("Select all"),
    lambda window: window.workspace.select(window.workspace.scene.dataset.ids),
    ("Ctrl+A",),
    at_once=True,
)
SELECT_NONE = Command(
    Message("Select none"),
    lambda window: window.workspace.select(None),
    ("Ctrl+Shift+A",),
    blocked=_nothing_selected,
    at_once=True,
)
RELABEL = Command(
    Message("Relabel selected"),
    lambda window: selection.relabel(window.workspace, window.toolbox.code),
    ("Ctrl+L",),
    blocked=_nothing_selected,
    at_once=True,
)
DELETE = Command(
    Message("Delete selected"),
    lambda window: selection.delete(window.workspace),
    ("Del", "Backspace"),
    blocked=_nothing_selected,
    at_once=True,
)
PASTE = Command(Message("Paste"), _paste, ("Ctrl+V",))
DUPLICATE = Command(
    Message("Duplicate"),
    _duplicate,
    ("Shift+D",),
    blocked=lambda window: for_tables(window) or _nothing_selected(window),
    at_once=True,
)
JITTER = Command(
    Message("Jitter"),
    lambda window: selection.jitter(window.workspace),
    ("Shift+J",),
    blocked=_cannot_jitter,
    at_once=True,
)
ON_SELECTION = (RELABEL, DUPLICATE, JITTER, DELETE)
UNPIN = Command(
    Message("Remove the pin"),
    lambda window: unpin(window.workspace),
    ("Shift+Q",),
    blocked=lambda window: None if is_pinned(window.workspace) else Message("Nothing is pinned."),
)
ADD_CLASS = Command(Message("Add a class"), _add_class)
CLASSES = Command(
    Message("Edit classes…"), lambda window: ClassesDialog(window, window.workspace).open()
)
TAKE_TOOL = [_take_tool(name) for name in TOOLS]

MENU = Menu(
    Message("&Edit"),
    [
        *(UNDO, REDO, None, COPY_RESULTS, PASTE, None),
        *(SELECT_ALL, SELECT_NONE, *ON_SELECTION, UNPIN, None),
        Menu(Message("Tool"), TAKE_TOOL),
        Menu(Message("Paint with"), [_paint_with(code) for code in range(UNLABELLED, 9)]),
        *(ADD_CLASS, CLASSES),
    ],
)
