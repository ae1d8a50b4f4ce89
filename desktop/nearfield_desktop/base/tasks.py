"""Long work that the user asked for by name, such as opening and exporting."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from nearfield.messages import Message
from nearfield_desktop.base.jobs import Lane, Refusal

Value = TypeVar("Value")


@dataclass(frozen=True)
class Task:
    title: Message
    lane: Lane
    slot: str | None
    again: Callable[[], None]


class Tasks(QObject):
    """Each task has a worker of its own. The status bar shows the newest, and can cancel it."""

    changed = Signal()

    def __init__(self, parent: QObject, refuse: Refusal) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._refuse = refuse
        self._waiting: list[tuple[Callable[[Task], bool], Callable[[], object]]] = []
        # Queued, so that a task's error is reported before anything goes on from it.
        self.changed.connect(self._go_on, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: Message,
        work: Callable[[], Value],
        done: Callable[[Value], None],
        *,
        slot: str | None = None,
        refuse: Refusal | None = None,
    ) -> None:
        """Run `work`, then call `done`. A task cancels any earlier one in the same `slot`."""
        self.cancel(slot)
        lane = Lane(self)
        again = partial(self.start, title, work, done, slot=slot, refuse=refuse)
        self.running.append(Task(title, lane, slot, again))
        lane.busy_changed.connect(self._tidy)
        lane.submit(work, done, refuse or self._refuse)

    def cancel(self, slot: str | None) -> None:
        for task in self.running:
            if slot is not None and task.slot == slot:
                task.lane.cancel()

    def after(self, awaited: Callable[[Task], bool], then: Callable[[], object]) -> None:
        """Call `then` when no such task is running, which may be at once."""
        if any(map(awaited, self.running)):
            self._waiting.append((awaited, then))
        else:
            then()

    def _go_on(self) -> None:
        waiting, self._waiting = self._waiting, []
        for awaited, then in waiting:
            self.after(awaited, then)

    def _tidy(self) -> None:
        lane = self.sender()
        if isinstance(lane, Lane) and not lane.busy:
            self.running = [task for task in self.running if task.lane is not lane]
            lane.deleteLater()
        self.changed.emit()
