"""The current scene, and its undo history."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from nearfield.data.table import Table
from nearfield.files import Stamp
from nearfield.messages import Message
from nearfield.scene.changes import with_value
from nearfield.scene.dataset import Dataset
from nearfield.scene.difference import Difference
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane
from nearfield_desktop.playback import AT_END, Cue
from nearfield_desktop.text import tr
from nearfield_desktop.workers import Lane, Refusal

UNDO_BYTES = 256 * 2**20
UNDO_STEPS = 1000
TRIAL = Message("Try this")  # the title of a change that a button in the notes made

Value = TypeVar("Value")


@dataclass(frozen=True)
class PreparedUndo:
    """An undo or redo, worked out ahead: it may go through a million rows."""

    difference: Difference
    start: Scene
    end: Scene
    way_back: Difference

    @classmethod
    def along(cls, difference: Difference, start: Scene) -> "PreparedUndo":
        end = difference.applied_to(start)
        return cls(difference, start, end, Difference.between(end, start))


class Document(QObject):
    changed = Signal(object)  # with the Cue for a run that the change causes, or None
    loaded = Signal()  # another scene altogether, sent just before `changed`
    revised = Signal()  # what there is to save has changed, or the name that it goes by
    travelled = Signal()  # an undo or redo, sent just before `changed`

    def __init__(self, parent: QObject, scene: Scene, opening_cue: Callable[[], Cue]) -> None:
        super().__init__(parent)
        self._opening_cue = opening_cue
        self.scene = scene
        self.name: str | Message = Message("Untitled")
        self.path: Path | None = None  # of the scene's file, once it has one
        self.stamp: Stamp | None = None  # of that file, as it was last read or written here
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self._before_gesture: Scene | None = None
        self._gesture_title = Message("Edit")
        self._as_loaded = scene
        self._planned: PreparedUndo | None = None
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
        self.changed.emit(self._opening_cue())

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

    def apply(self, title: Message, scene: Scene, cue: Cue | None = None) -> None:
        """Make `scene` current, as one undo step or as part of the gesture under way."""
        if scene == self.scene:
            return
        before, self.scene = self.scene, scene
        if self.in_gesture:
            self._gesture_title = title
        else:
            self._record(title, before)
        self.changed.emit(cue)

    def amend(self, scene: Scene) -> None:
        """Make `scene` current with no undo step: for panning, zooming and pointing."""
        if scene != self.scene:
            self.scene = scene
            self.changed.emit(None)

    def begin_gesture(self) -> None:
        """All changes until `end_gesture` make one undo step."""
        if not self.in_gesture:
            self._before_gesture = self.scene

    def end_gesture(self, cue: Cue) -> None:
        before, self._before_gesture = self._before_gesture, None
        if before is not None and _with_views_of(self.scene, before) != self.scene:
            self._record(self._gesture_title, before)
        self.changed.emit(cue)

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

    def planner(self, back: bool) -> Callable[[], PreparedUndo | None]:
        """Return a call, for a worker, that works out the next undo or redo."""
        step, scene = self.history.command(self.history.index() - back), self.scene
        difference = step.difference if isinstance(step, _Step) else None
        return lambda: PreparedUndo.along(difference, scene) if difference else None

    def travel(self, back: bool, planned: PreparedUndo | None) -> None:
        self._planned = planned
        (self.history.undo if back else self.history.redo)()
        self._planned = None

    def follow(self, difference: Difference) -> Difference:
        """Make the change, and return the one that takes it back."""
        undo, now = self._planned, self.scene
        if not (undo and undo.difference is difference) or (undo.start.dataset is not now.dataset):
            undo = PreparedUndo.along(difference, now)
        self.scene = _with_views_of(now, undo.end)
        self.travelled.emit()
        self.changed.emit(AT_END)
        return replace(undo.way_back, panes=now.panes, notes=now.notes)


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


@dataclass
class _QueuedEdit:
    work: Callable[[Dataset], Any]
    apply: Callable[[Any], None]
    gesture: object
    table: Table | None  # the one whose rows it names. An undo or redo names none


class EditQueue(QObject):
    """Edits take effect in the order of their making, each on the data that the last one left."""

    def __init__(self, document: Document, lane: Lane, refuse: Refusal) -> None:
        super().__init__(document)
        self._document, self.lane, self._refuse = document, lane, refuse
        self._waiting: deque[_QueuedEdit | Callable[[], object]] = deque()
        lane.busy_changed.connect(self._go_on)
        document.loaded.connect(self.cancel)

    @property
    def pending(self) -> bool:
        return self.lane.busy or bool(self._waiting)

    def put(
        self,
        work: Callable[[Dataset], Value],
        apply: Callable[[Value], None],
        gesture: object = None,
    ) -> None:
        """Call `work` on the worker, and `apply` with what it returns. Rows must keep their ids.

        It takes the place of the same gesture's edit that still waits.
        """
        last = self._waiting[-1] if self._waiting else None
        if gesture and isinstance(last, _QueuedEdit) and last.gesture is gesture:
            self._waiting.pop()
        self._waiting.append(_QueuedEdit(work, apply, gesture, self._document.scene.dataset.table))
        self._go_on()

    def travel(self, *, back: bool) -> None:
        """Undo or redo a step, unless a drag is still making one when its turn comes."""

        def start() -> None:
            if self._document.in_gesture:
                return
            plan, travel = self._document.planner(back), partial(self._document.travel, back)
            self._start(_QueuedEdit(lambda _: plan(), travel, None, None))

        self.then(start)

    def then(self, act: Callable[[], object]) -> None:
        """Call `act` when the edits so far have taken effect, which may be at once."""
        self._waiting.append(act)
        self._go_on()

    def cancel(self) -> None:
        self._waiting = deque(each for each in self._waiting if not isinstance(each, _QueuedEdit))
        self.lane.cancel()

    def _go_on(self) -> None:
        while self._waiting and not self.lane.busy:
            first = self._waiting.popleft()
            if isinstance(first, _QueuedEdit):
                self._start(first)
            else:
                self._in_its_turn(first)

    def _in_its_turn(self, act: Callable[[], object]) -> None:
        """What `act` queues belongs to its own turn, and so comes before all that waits."""
        later, self._waiting = self._waiting, deque()
        try:
            act()
        finally:
            self._waiting += later

    def _start(self, edit: _QueuedEdit) -> None:
        before = self._document.scene.dataset

        def done(value: object) -> None:
            if self._document.scene.dataset is not before:
                self._start(edit)  # a dialog or a task changed the data meanwhile
                return
            self._in_its_turn(lambda: edit.apply(value))
            for later in self._waiting:  # typed text makes another table, with the same ids
                if isinstance(later, _QueuedEdit) and later.table is edit.table:
                    later.table = self._document.scene.dataset.table

        if edit.table in (None, before.table):
            self.lane.submit(lambda: edit.work(before), done, self._refuse)
        else:
            self._refuse(Message("The data changed meanwhile. Please try again."))
