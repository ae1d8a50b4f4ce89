"""The File menu, and offering back the work that a crash left unsaved."""

from functools import partial

from PySide6.QtCore import QDateTime
from PySide6.QtGui import QAction

from nearfield.data import samples
from nearfield.messages import Message
from nearfield.scene.file import load_scene
from nearfield_desktop import preferences
from nearfield_desktop.commands import data, export, figures, lessons, opening, saving
from nearfield_desktop.commands.command import Command, Menu, Shell, toggle
from nearfield_desktop.dialogs.dialog import Question
from nearfield_desktop.state import autosave
from nearfield_desktop.state.autosave import Draft
from nearfield_desktop.state.workspace import Notice

_SHAPES, _TABLES = samples.GENERATORS.values(), samples.SAMPLES.values()


def describe(draft: Draft) -> Message:
    time = QDateTime.fromSecsSinceEpoch(int(draft.time)).toString("yyyy-MM-dd HH:mm")
    return Message("{name} ({time})", name=draft.name, time=time)


def offer_recovery(window: Shell) -> None:
    """A problem on show, such as a file that would not open, matters more. The menu remains."""
    if (found := autosave.abandoned()) and not window.workspace.problems:
        message = Message(
            "Nearfield stopped before {work} was saved. It is kept under File > Recover.",
            work=describe(found[0]),
        )
        action = (Message("Restore"), partial(restore, window, found[0]))
        window.workspace.notify(Notice(message, offer=action))


def restore(window: Shell, draft: Draft) -> None:
    """The scene gets no path: its file may have changed since, so Save asks where to write."""

    def restored() -> None:
        window.workspace.document.history.resetClean()
        if draft.claim():
            window.autosave.take_over(draft)

    opening.load(window, draft.name, lambda: load_scene(draft.path), restored)


def _ask_to_discard(window: Shell) -> None:
    def discard() -> None:
        for draft in filter(Draft.claim, drafts):
            draft.remove()

    drafts, title = autosave.abandoned(), Message("Discard recovered work")
    names = Message.joined([*map(describe, drafts)], "\n")
    lines = Message("Discard this unsaved work for good?"), names
    Question(window, title, lines, (Message("Discard"), discard)).open()


def _unavailable(why: Message) -> list[Command]:
    """Return the entries of a menu that has nothing to offer."""
    return [Command(why, lambda window: None, blocked=lambda workspace: why)]


def _recent_files(window: Shell) -> list[Command]:
    commands = [
        Command(
            Message("{name} – {folder}", name=path.name, folder=str(path.parent)),
            partial(opening.open_file, path=path),
        )
        for path in preferences.files()
    ]
    return [*commands, FORGET_RECENT] if commands else _unavailable(Message("No recent files"))


def _drafts(window: Shell) -> list[Command]:
    commands = [
        Command(describe(draft), partial(restore, draft=draft)) for draft in autosave.abandoned()
    ]
    return [*commands, DISCARD_DRAFTS] if commands else _unavailable(Message("Nothing to recover"))


SAVE = Command(Message("Save"), saving.save, ("Ctrl+S",))
SAVE_AS = Command(Message("Save as…"), saving.save_as, ("Ctrl+Shift+S",))
FORGET_RECENT = Command(Message("Clear this list"), lambda window: preferences.forget())
DISCARD_DRAFTS = Command(Message("Discard all…"), _ask_to_discard)
RECENT = Menu(Message("Open recent"), changing=_recent_files)
RECOVER = Menu(Message("Recover"), changing=_drafts)
NEW = Command(Message("New"), opening.new_canvas, ("Ctrl+N",))
OPEN = Command(Message("Open…"), opening.ask_for_file, ("Ctrl+O",))
SAMPLES = Menu(
    Message("Samples"),
    [
        *(Command(one.title, partial(opening.generate, generator=one)) for one in _SHAPES),
        Command(Message("Choose size and noise…"), lambda it: opening.GenerateDialog(it).open()),
        None,
        *(Command(one.title, partial(opening.open_sample, sample=one)) for one in _TABLES),
        data.SAMPLE,
    ],
)
EXPORT = Menu(
    Message("Export"),
    [
        export.CHOOSE_TABLE,
        export.CHOOSE_REPORT,
        figures.FIGURE,
        data.EXPORT,
        export.SCRIPT,
        None,
        export.LABEL_ANOTHER,
    ],
    unlisted=[export.RESULTS, export.DATA, export.REPORT, figures.ANIMATION, figures.COPY_FIGURE],
)
OPEN_PAUSED = toggle(Message("Open this scene paused"), "view.opens_paused")
QUIT = Command(
    Message("Quit"), lambda window: window.close(), ("Ctrl+Q",), role=QAction.MenuRole.QuitRole
)

MENU = Menu(
    Message("&File"),
    [
        *(NEW, OPEN, RECENT, RECOVER, data.PASTE, None),
        *(SAMPLES, lessons.MENU, None),
        *(SAVE, SAVE_AS, OPEN_PAUSED, EXPORT, None, QUIT),
    ],
)
