"""The current scene, and its undo history."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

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
DATA_CHANGED = Message("The data changed meanwhile. Please try again.")

Value = TypeVar("Value")


class _Step(QUndoCommand):
    """The stack only keeps the steps in order. A worker does the undoing: see `EditQueue`."""

    def __init__(self, title: Message, difference: Difference) -> None:
        super().__init__(tr(title))
        self.is_trial = title == TRIAL
        # To the scene on the step's other side, whether it is done or undone. None once forgotten.
        self.difference: Difference | None = difference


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
        now, loaded = self.scene, self._as_loaded
        first, last = sorted((self.history.cleanIndex(), self.history.index()))
        if first >= 0 and all(self._step(at).is_trial for at in range(first, last)):
            return False
        return (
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

    def load(self, scene: Scene, name: str | Message, cue: Cue | None = None) -> None:
        self.scene, self.name, self.path, self._before_gesture = scene, name, None, None
        self._as_loaded = scene
        self.history.clear()
        self._revise()
        self._first_revision = self.revision
        self.loaded.emit()
        self.changed.emit(cue or self._opening_cue())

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

    def next_difference(self, back: bool) -> Difference | None:
        """Return the change that an undo or a redo would make, if there is one to make."""
        at = self.history.index() - back
        return self._step(at).difference if 0 <= at < self.history.count() else None

    def travel(self, back: bool, scene: Scene, way_back: Difference) -> None:
        """Undo or redo a step, given the scene that `next_difference` leads to."""
        now, step = self.scene, self._step(self.history.index() - back)
        step.difference = replace(way_back, panes=now.panes, notes=now.notes)
        self.scene = _with_views_of(now, scene)
        (self.history.undo if back else self.history.redo)()
        self.travelled.emit()
        self.changed.emit(AT_END)

    def _step(self, at: int) -> _Step:
        step = self.history.command(at)
        assert isinstance(step, _Step)
        return step

    def _revise(self) -> None:
        self.revision += 1
        self.revised.emit()

    def _record(self, title: Message, before: Scene) -> None:
        self.history.push(_Step(title, Difference.between(self.scene, before)))
        size = 0
        for step in map(self._step, reversed(range(self.history.count() - 1))):
            size += step.difference.nbytes if step.difference else 0
            if size > UNDO_BYTES:
                step.difference = None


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


def _share_ids(old: Dataset, new: Dataset) -> bool:
    """Typing makes another table, and a filter another shaping. Only both at once renumber rows."""
    return old.table is new.table or old.shaped is new.shaped


@dataclass
class _QueuedEdit:
    work: Callable[[Dataset], Any]
    apply: Callable[[Any], None]
    gesture: object
    refuse: Refusal
    dataset: Dataset  # whose ids it uses


_Turns = deque[_QueuedEdit | Callable[[], object]]


class EditQueue(QObject):
    """Edits take effect in the order of their making, each on the data that the last one left."""

    def __init__(self, document: Document, lane: Lane, refuse: Refusal) -> None:
        super().__init__(document)
        self._document, self.lane, self._refuse = document, lane, refuse
        self._waiting: _Turns = deque()
        self._put_off: list[_Turns] = []  # behind each turn under way, the outermost first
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
        refuse: Refusal | None = None,
        seen: Dataset | None = None,
    ) -> None:
        """Call `work` on the worker, and `apply` with what it returns.

        It takes the place of the same gesture's edit that still waits. `seen` is the dataset whose
        ids it uses, if that may be older than the scene's.
        """
        last = self._waiting[-1] if self._waiting else None
        if gesture and isinstance(last, _QueuedEdit) and last.gesture is gesture:
            self._waiting.pop()
        dataset = self._document.scene.dataset if seen is None else seen
        self._waiting.append(_QueuedEdit(work, apply, gesture, refuse or self._refuse, dataset))
        self._go_on()

    def travel(self, *, back: bool) -> None:
        """Undo or redo a step, unless a drag is still making one when its turn comes."""
        document = self._document

        def start() -> None:
            scene, revision = document.scene, document.revision
            if document.in_gesture or not (difference := document.next_difference(back)):
                return

            def work(_: Dataset) -> tuple[Scene, Difference]:
                end = difference.applied_to(scene)
                return end, Difference.between(end, scene)

            def apply(found: tuple[Scene, Difference]) -> None:
                if document.revision == revision:
                    document.travel(back, *found)
                else:
                    start()  # a dialog made another step meanwhile

            self.put(work, apply)

        self.then(start)

    def then(self, act: Callable[[], object]) -> None:
        """Call `act` when the edits so far have taken effect, which may be at once."""
        self._waiting.append(act)
        self._go_on()

    def last(self, act: Callable[[], object]) -> None:
        """Call `act` after all that waits, even if it was set off in the middle of a turn."""
        (self._put_off[0] if self._put_off else self._waiting).append(act)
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
        self._put_off.append(self._waiting)
        self._waiting = deque()
        try:
            act()
        finally:
            self._waiting += self._put_off.pop()

    def _start(self, edit: _QueuedEdit) -> None:
        before = self._document.scene.dataset
        for each in self._waiting:
            if isinstance(each, _QueuedEdit) and _share_ids(each.dataset, before):
                each.dataset = before

        def done(value: object) -> None:
            if self._document.scene.dataset is before:
                self._in_its_turn(lambda: edit.apply(value))
            else:
                self._start(edit)  # a dialog or a task changed the data meanwhile

        if _share_ids(edit.dataset, before):
            self.lane.submit(lambda: edit.work(before), done, edit.refuse)
        else:
            edit.refuse(DATA_CHANGED)
