"""A command is one record, so menus, buttons and the list of shortcuts cannot disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from nearfield.files import Stamp
from nearfield.messages import Message
from nearfield.scene.changes import setting
from nearfield.scene.scene import Scene
from nearfield.scene.settings import ModeName
from nearfield_desktop.canvas.tools import Toolbox
from nearfield_desktop.canvas.view import Canvas
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.modes import DRAWINGS, MODES
from nearfield_desktop.state.autosave import Autosave
from nearfield_desktop.state.workspace import Reason, Workspace


class Shell(QMainWindow):
    """The window as commands know it: its state and its canvases, without the panels."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self, scene, DRAWINGS)
        self.toolbox = Toolbox(workspace)
        self.canvases = [Canvas(workspace, self.toolbox, at) for at in range(len(workspace.panes))]
        self.autosave = Autosave(self, workspace)
        self.export_options: set[str] = set()
        self.previews = workspace.panel_lane()  # a dialog's own lane could not outlast it
        # The next lesson passes over these, so that one damaged file does not end a lecture.
        self.refused_scenes: set[tuple[Path, Stamp | None]] = set()
        self.may_close = False
        workspace.document.loaded.connect(self._close_dialogs)

    @property
    def canvas(self) -> Canvas:
        return self.canvases[self.workspace.active]

    def close_for_good(self) -> None:
        self.may_close = True
        self.close()

    def _close_dialogs(self) -> None:
        """A file may finish opening behind a dialog, which is then about the wrong scene."""
        for dialog in filter(Dialog.isVisible, self.findChildren(Dialog)):
            dialog.reject()


@dataclass(frozen=True, eq=False)
class Command:
    title: Message
    run: Callable[[Shell], object]
    keys: tuple[str, ...] = ()
    icon: str | None = None
    checked: Callable[[Shell], bool] | None = None
    blocked: Reason = lambda workspace: None
    # Its place in macOS's application menu. Qt would guess one from words such as "Settings".
    role: QAction.MenuRole = QAction.MenuRole.NoRole
    # Others wait for the edits under way. This one needs none of them, or queues its own.
    at_once: bool = False


ActionOf = Callable[[Command], QAction]  # finds a command's one action


@dataclass(frozen=True, eq=False)
class Menu:
    title: Message
    entries: Sequence["Command | Menu | None"] = ()  # None is a separator
    icon: str | None = None
    # Commands that come and go, asked for each time that the menu opens.
    changing: Callable[[Shell], Sequence[Command]] | None = None
    # Commands that have a button or a key, and so need no entry. Their keys are listed under it.
    unlisted: Sequence["Command | Menu"] = ()


def toggle(
    title: Message, path: str, keys: tuple[str, ...] = (), blocked: Reason = Command.blocked
) -> Command:
    """Return the command that switches a setting of the active pane on and off."""

    def is_on(window: Shell) -> bool:
        return bool(setting(window.workspace.pane, path))

    def flip(window: Shell) -> None:
        window.workspace.change(title, path, not is_on(window))

    return Command(title, flip, keys, checked=is_on, blocked=blocked)


def only_in(*modes: ModeName) -> Reason:
    reason = Message("This is for {mode} mode.", mode=MODES[modes[0]].title)
    return lambda workspace: None if workspace.pane.mode in modes else reason
