"""Keeping a draft of unsaved work on disk, in the background.

Each window has a folder, and a lock on it for as long as it lives.
"""

import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from PySide6.QtCore import QLockFile, QObject, QTimer

from nearfield.files import replacing
from nearfield.messages import InputError, Message
from nearfield.scene.file import ENDING, save_scene
from nearfield.scene.scene import Scene
from nearfield_desktop.preferences import private_folder
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import shown
from nearfield_desktop.workers import Lane

DELAY_MS = 500
# A large scene waits this many times as long as it took to write, up to the longest delay.
REST, LONGEST_DELAY_MS = 10, 30_000

_FAILED = Message("Autosave failed. Check that the disk has room, and save your work.")


class Draft:
    """A folder with a scene and its name. Only whoever has claimed it may write or remove it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / f"scene{ENDING}"
        self.name, self.time = self.path.name, 0.0  # `abandoned` reads them
        self._name_file = folder / "name.txt"
        # Qt takes over an old lock file only when the system says that no process has it locked.
        self._lock = QLockFile(f"{folder}.lock")

    @classmethod
    def new(cls) -> Self:
        return cls(private_folder("autosave") / secrets.token_hex(8))

    def claim(self) -> bool:
        """The system gives up the claim if the process dies."""
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, scene: Scene, name: str) -> None:
        self.claim()  # each time, as the disk may have been full before
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self._name_file) as temporary:
            temporary.write_text(name, encoding="utf-8", errors="replace")
        save_scene(scene, self.path)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def salvage(self) -> bool:
        """Clear what a crash left half written, and say whether there is a scene to restore."""
        if not self.path.exists():
            self.remove()
            return False
        for temporary in {*self.folder.iterdir()} - {self.path, self._name_file}:
            temporary.unlink()
        if self._name_file.exists():
            self.name = self._name_file.read_text(encoding="utf-8", errors="replace")
        self.time = self.path.stat().st_mtime
        return True


def abandoned() -> list[Draft]:
    """Return the drafts that no living window owns, newest first."""
    try:
        folders = {each.with_suffix("") for each in private_folder("autosave").iterdir()}
    except OSError:
        return []
    drafts = []
    for draft in filter(Draft.claim, map(Draft, folders)):
        with suppress(OSError):
            if draft.salvage():
                drafts.append(draft)
        draft.release()
    return sorted(drafts, key=lambda draft: -draft.time)


class Autosave(QObject):
    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace, self._document = workspace, workspace.document
        self._own: Draft | None = None  # only the lane's jobs change it
        self._restored: list[Draft] = []  # kept until our own draft has taken their place
        self._lane = Lane(self)
        self._is_failing = False
        self._timer = QTimer(self, singleShot=True)
        self._delay = DELAY_MS
        self._timer.timeout.connect(self.write_now)
        self._document.revised.connect(self._follow)

    @property
    def idle(self) -> bool:
        return not (self._timer.isActive() or self._lane.busy)

    def take_over(self, draft: Draft) -> None:
        """Look after the draft that the current scene was restored from."""
        self._restored = [*self._restored, draft]  # a new list: no job under way may remove it
        self.write_now()

    def write_now(self) -> None:
        self._timer.stop()
        if self._document.has_unsaved_work:
            scene, name, outdated = self._document.scene, shown(self._document.name), self._restored
            self._lane.submit(
                lambda: self._write(scene, name, outdated),
                self._written,
                self._failed,
                interrupt=False,
            )

    def close(self) -> None:
        """Remove the draft, now that the work is saved or the user has let it go."""
        self._timer.stop()
        self._lane.stop()
        self._remove(self._restored)

    def _follow(self) -> None:
        if not self._document.has_unsaved_work:
            self._timer.stop()
            self._delay, outdated = DELAY_MS, self._restored
            if self._own or outdated or self._lane.busy:
                self._lane.submit(lambda: self._remove(outdated), lambda _: None)
        elif not self._timer.isActive():  # never put off, or steady work would never be written
            self._timer.start(self._delay)

    def _write(self, scene: Scene, name: str, outdated: list[Draft]) -> float:
        """Return the seconds that it took."""
        started = time.monotonic()
        try:
            self._own = self._own or Draft.new()
            self._own.write(scene, name)
        except OSError as error:
            raise InputError(_FAILED) from error
        _remove_all(outdated)
        return time.monotonic() - started

    def _remove(self, outdated: list[Draft]) -> None:
        own, self._own = self._own, None
        if own:
            own.remove()
        _remove_all(outdated)

    def _written(self, seconds: float) -> None:
        self._is_failing = False
        self._delay = min(max(DELAY_MS, round(REST * 1000 * seconds)), LONGEST_DELAY_MS)

    def _failed(self, reason: Message) -> None:
        if not self._is_failing:
            self._is_failing = True
            self._workspace.complain(_FAILED)  # the reason names a file that the user never sees


def _remove_all(drafts: list[Draft]) -> None:
    while drafts:
        drafts.pop().remove()
