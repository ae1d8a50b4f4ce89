"""A command is one record, so menus, buttons and the list of shortcuts cannot disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtGui import QAction

from nearfield.messages import Message
from nearfield.scene.changes import setting
from nearfield.scene.settings import ModeName
from nearfield_desktop.commands.shell import Shell
from nearfield_desktop.modes import MODES

Reason: TypeAlias = Callable[[Shell], Message | None]


@dataclass(frozen=True, eq=False)
class Command:
    title: Message
    run: Callable[[Shell], object]
    keys: tuple[str, ...] = ()
    icon: str | None = None
    checked: Callable[[Shell], bool] | None = None
    blocked: Reason = lambda window: None  # why it does not apply now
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


def toggle(
    title: Message, path: str, keys: tuple[str, ...] = (), blocked: Reason = lambda window: None
) -> Command:
    """Return the command that switches a setting of the active pane on and off."""

    def is_on(window: Shell) -> bool:
        return bool(setting(window.workspace.pane, path))

    def flip(window: Shell) -> None:
        window.workspace.change(title, path, not is_on(window))

    return Command(title, flip, keys, checked=is_on, blocked=blocked)


def only_in(mode: ModeName) -> Reason:
    reason = Message("This is for {mode} mode.", mode=MODES[mode].title)
    return lambda window: None if window.workspace.pane.mode == mode else reason


def unavailable(why: Message) -> list[Command]:
    """Return the entries of a menu that has nothing to offer."""
    return [Command(why, lambda window: None, blocked=lambda window: why)]
