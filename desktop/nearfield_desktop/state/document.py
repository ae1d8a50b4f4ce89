"""The current scene, and its undo history."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from nearfield.files import Stamp
from nearfield.messages import Message
from nearfield.scene.changes import with_value
from nearfield.scene.difference import Difference
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane
from nearfield_desktop.base.text import tr

UNDO_BYTES = 256 * 2**20
UNDO_STEPS = 1000
TRIAL = Message("Try this")  # the title of a change that a button in the notes made


@dataclass(frozen=True)
class Journey:
    """An undo or redo, worked out ahead: it may go through a million rows."""

    difference: Difference
    start: Scene
    end: Scene
    way_back: Difference

    @classmethod
    def along(cls, difference: Difference, start: Scene) -> "Journey":
        end = difference.applied_to(start)
        return cls(difference, start, end, Difference.between(end, start))


class Document(QObject):
    changed = Signal()
    loaded = Signal()  # another scene altogether, sent just before `changed`
    revised = Signal()  # what there is to save has changed, or the name that it goes by
    travelled = Signal()  # an undo or redo, sent just before `changed`

    def __init__(self, parent: QObject, scene: Scene) -> None:
        super().__init__(parent)
        self.scene = scene
        self.name: str | Message = Message("Untitled")
        self.path: Path | None = None  # of the scene's file, once it has one
        self.stamp: Stamp | None = None  # of that file, as it was last read or written here
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self._before_gesture: Scene | None = None
        self._gesture_title = Message("Edit")
        self._as_loaded = scene
        self._planned: Journey | None = None
        self.revision = 0  # counts undo steps made, undone and redone, and scenes loaded
        self._first_revision = 0  # of this scene
        self.history.indexChanged.connect(self._revise)
        self.history.cleanChanged.connect(self.revised)

    @property
    def in_gesture(self) -> bool:
        return self._before_gesture is not None

    @property
    def modified(self) -> bool:
        return not self.history.isClean()

    @property
    def has_unsaved_work(self) -> bool:
        """Trying settings on a built-in sample or lesson is not work that anyone would miss.

        Nor is pressing the buttons in a scene's notes, which are there to be pressed again.
        """
        now, loaded, history = self.scene, self._as_loaded, self.history
        saved, reached = history.cleanIndex(), history.index()
        since = (history.command(at) for at in range(min(saved, reached), max(saved, reached)))
        return (
            saved < 0 or not all(isinstance(step, _Step) and step.is_trial for step in since)
        ) and (
            isinstance(self.name, str)
            or now.dataset is not loaded.dataset
            or now.notes != loaded.notes
            or bool(_cluster_names(now) - _cluster_names(loaded))
        )

    @property
    def stem(self) -> str:
        """The name to suggest for files made from this scene."""
        if isinstance(self.name, str):
            return Path(self.name).stem
        return tr(self.name).replace(":", "")  # a lesson's title may have one, which Windows bars

    def load(self, scene: Scene, name: str | Message, path: Path | None = None) -> None:
        self.scene, self.name, self.path, self._before_gesture = scene, name, path, None
        self._as_loaded = scene
        self.history.clear()
        self._revise()
        self._first_revision = self.revision
        self.loaded.emit()
        self.changed.emit()

    def saved(self, path: Path, stamp: Stamp | None, revision: int) -> None:
        """The file holds the scene as it was at `revision`, which may be out of date already."""
        if revision < self._first_revision:
            return  # that was another scene
        self.name, self.path, self.stamp = path.name, path, stamp
        if revision == self.revision and not self.in_gesture:
            self.history.setClean()
        else:
            self.history.resetClean()
        self.revised.emit()

    def apply(self, title: Message, scene: Scene) -> None:
        """Make `scene` current, as one undo step or as part of the gesture under way."""
        if scene == self.scene:
            return
        before, self.scene = self.scene, scene
        if self.in_gesture:
            self._gesture_title = title
        else:
            self._record(title, before)
        self.changed.emit()

    def amend(self, scene: Scene) -> None:
        """Make `scene` current with no undo step: for panning, zooming and pointing."""
        if scene != self.scene:
            self.scene = scene
            self.changed.emit()

    def begin_gesture(self) -> None:
        """All changes until `end_gesture` make one undo step."""
        if not self.in_gesture:
            self._before_gesture = self.scene

    def end_gesture(self) -> None:
        before, self._before_gesture = self._before_gesture, None
        if before is not None and _with_views_of(self.scene, before) != self.scene:
            self._record(self._gesture_title, before)
        self.changed.emit()

    def _revise(self) -> None:
        self.revision += 1
        self.revised.emit()

    def _record(self, title: Message, before: Scene) -> None:
        self.history.push(_Step(self, title, before))
        size = 0
        for index in reversed(range(self.history.count() - 1)):
            step = self.history.command(index)
            assert isinstance(step, _Step)
            size += step.nbytes
            if size > UNDO_BYTES:
                step.forget()
                if self.history.cleanIndex() <= index:
                    self.history.resetClean()  # the saved state can no longer be reached

    def planner(self, back: bool) -> Callable[[], Journey | None]:
        """Return a call, for a worker, that works out the next undo or redo."""
        step, scene = self.history.command(self.history.index() - back), self.scene
        difference = step.difference if isinstance(step, _Step) else None
        return lambda: Journey.along(difference, scene) if difference else None

    def travel(self, back: bool, planned: Journey | None) -> None:
        self._planned = planned
        (self.history.undo if back else self.history.redo)()
        self._planned = None

    def follow(self, difference: Difference) -> Difference:
        """Make the change, and return the one that takes it back."""
        journey, now = self._planned, self.scene
        if not (journey and journey.difference is difference) or (
            journey.start.dataset is not now.dataset
        ):
            journey = Journey.along(difference, now)
        self.scene = _with_views_of(now, journey.end)
        self.travelled.emit()
        self.changed.emit()
        return replace(journey.way_back, panes=now.panes, notes=now.notes)


class _Step(QUndoCommand):
    def __init__(self, document: Document, title: Message, before: Scene) -> None:
        super().__init__(tr(title))
        self._document, self.is_trial = document, title == TRIAL
        # To the scene on the step's other side, whether it is done or undone.
        self.difference: Difference | None = Difference.between(document.scene, before)
        self._is_undone = False

    @property
    def nbytes(self) -> int:
        return self.difference.nbytes if self.difference else 0

    def forget(self) -> None:
        """Free the memory. The stack drops an obsolete step when it comes to it."""
        self.difference = None
        self.setObsolete(True)

    def undo(self) -> None:
        self._cross()

    def redo(self) -> None:
        if self._is_undone:  # the stack also calls this on a new step, which is done already
            self._cross()

    def _cross(self) -> None:
        if self.difference:
            self.difference = self._document.follow(self.difference)
            self._is_undone ^= True


def _cluster_names(scene: Scene) -> set[str]:
    return {cluster.name for pane in scene.panes for cluster in pane.named_rows}


def _with_views_of(current: Scene, scene: Scene) -> Scene:
    """Undo leaves the canvas where the user has panned it, as long as the axes are the same."""
    if current.dataset.table is not scene.dataset.table:
        return scene
    for index, (now, then) in enumerate(zip(current.panes, scene.panes, strict=False)):
        if _axes(now) == _axes(then):
            scene = scene.with_pane(index, with_value(then, "view.bounds", now.view.bounds))
    return scene


def _axes(pane: Pane) -> tuple[object, ...]:
    target = pane.settings.has_target and [pane.regression.target, pane.regression.feature]
    return replace(pane.features, basis=None), pane.view.columns, pane.view.map, target
