"""Saving the scene, and asking before work is discarded."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from nearfield.analysis.run import with_models
from nearfield.files import Stamp, stamp_of
from nearfield.messages import Message
from nearfield.scene.file import ENDING, save_scene
from nearfield.scene.opening import is_scene_file
from nearfield_desktop import preferences
from nearfield_desktop.commands.command import Shell
from nearfield_desktop.dialogs.dialog import Question, ask_to_write
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.workers import Slots

Then = Callable[[], object]

# An export has no slot. A task in any other slot than these leaves no file behind.
_SAVES, _WRITES = {"save"}, {"save", None}
_KEEP_BOTH = Message("Save a copy to keep both. If you replace the file, those changes are lost.")


def save(window: Shell, then: Then = lambda: None) -> None:
    """Save in the background, and call `then` only if that succeeds."""
    if path := window.workspace.document.path:
        _write(window, path, then)
    else:
        save_as(window, then)


def save_as(window: Shell, then: Then = lambda: None, stem: str | None = None) -> None:
    def chosen(path: Path) -> None:
        target = path if is_scene_file(path) else path.with_name(path.name + ENDING)
        if target != path and stamp_of(target):
            save_as(window, then, path.name)  # the user has not agreed to replace that file
        else:
            _write(window, target, then)

    stem = stem or window.workspace.document.stem
    ask_to_write(window, Message("Save the scene"), {Message("Scenes"): [ENDING]}, stem, chosen)


def _write(window: Shell, path: Path, then: Then) -> None:
    workspace, document = window.workspace, window.workspace.document
    scene, revision = document.scene, document.revision
    results = [live.result for live in workspace.panes]  # saving never waits for a fit

    def write() -> Stamp | None:
        save_scene(with_models(scene, results), path)
        return stamp_of(path)

    def done(stamp: Stamp | None) -> None:
        document.saved(path, stamp, revision)
        preferences.remember(path)
        workspace.notify(Notice(Message("Saved {name}.", name=path.name)))
        then()

    def start() -> None:
        title = Message("Saving {name}…", name=path.name)
        workspace.tasks.start(title, write, done, slot="save")

    def check() -> None:
        found = stamp_of(path)
        is_own_file = document.path is not None and found == stamp_of(document.path)
        if is_own_file and found not in (None, document.stamp):
            news = Message(
                "Another window or program has changed {name} since you last opened or saved it.",
                name=path.name,
            )
            copy = partial(save_as, window, then, f"{path.with_suffix('')}-copy")  # beside it
            replace = partial(workspace.tasks.after, _SAVES, start)
            acts = (Message("Save a copy…"), copy), (Message("Replace"), replace)
            Question(window, Message("The file has changed"), [news, _KEEP_BOTH], *acts).open()
        else:
            start()

    # One at a time, or an older scene could be the last to reach the file.
    workspace.tasks.after(_SAVES, check)


def after_asking(window: Shell, then: Then) -> None:
    """Go on once nothing would be lost, or when the user agrees to lose it."""
    workspace = window.workspace

    def ask() -> None:
        if not workspace.document.has_unsaved_work:
            then()
            return
        for earlier in window.findChildren(Question):
            earlier.reject()
        question = Message("Save your work on {name}?", name=workspace.document.name)
        lines = question, Message("If you discard it, it is lost.")
        # Ask again afterwards, as the user may edit while the file is being written.
        keep = Message("Save"), partial(save, window, partial(after_asking, window, then))
        Question(window, Message("Unsaved changes"), lines, keep, (Message("Discard"), then)).open()

    _when_written(workspace, _SAVES, ask)


def is_safe_to_close(window: Shell) -> bool:
    workspace = window.workspace
    is_busy = workspace.tasks.busy(_WRITES) or workspace.edits.pending
    return not (is_busy or workspace.document.has_unsaved_work)


def close_when_safe(window: Shell) -> None:
    """Wait for saves and exports, stay open if one fails, and ask about unsaved work."""
    workspace = window.workspace
    workspace.tasks.cancel("open")
    if workspace.tasks.busy(_WRITES):
        workspace.notify(Notice(Message("The window will close when the work under way is done.")))
    _when_written(workspace, _WRITES, partial(after_asking, window, window.close_for_good))


def _when_written(workspace: Workspace, slots: Slots, then: Then) -> None:
    """Wait for the edits and for these tasks. Stop there if one fails, which the user must see."""
    problems = workspace.problems

    def check() -> None:  # while one kind of work ends, the other may begin
        if workspace.edits.pending:
            workspace.edits.then(check)
        elif workspace.tasks.busy(slots):
            workspace.tasks.after(slots, check)
        elif workspace.problems == problems:
            then()

    check()
