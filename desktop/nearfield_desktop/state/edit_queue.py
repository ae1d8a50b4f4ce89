"""Edits, which may touch a million rows, worked out off the GUI thread and kept in order."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject

from nearfield.data.table import Table
from nearfield.messages import Message
from nearfield.scene.dataset import Dataset
from nearfield_desktop.base.jobs import Lane, Refusal
from nearfield_desktop.state.document import Document

Value = TypeVar("Value")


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
        """Undo or redo a step, unless the hand is still making one when its turn comes."""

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
