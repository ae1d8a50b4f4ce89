"""Workers. Long work never runs on the GUI thread, and a late result is dropped."""

import os
import sys
import time
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nearfield.messages import InputError, Message
from nearfield.parallel import Cancelled, Control, checkpoint, controlled_by

Value = TypeVar("Value")
Refusal = Callable[[Message], None]
Slots = Collection[str | None]

POLL_MS = 33
# A job that ends sooner shows only its last value, so that quick work does not flicker.
PATIENCE_SECONDS = 0.1
_NO_MEMORY = Message("There is not enough memory for this. Use fewer rows or columns.")


def _give_way() -> None:
    """Let the window's thread go first when cores are few. Only Linux's `nice` is per thread."""
    if sys.platform == "linux":
        os.nice(10)


# These threads last: on Windows, polars crashes once the thread that imported it has ended. One is
# added only when all are busy, and there are far fewer lanes than this.
_WORKERS = ThreadPoolExecutor(256, thread_name_prefix="nearfield-job", initializer=_give_way)


@dataclass
class _Job:
    work: Callable[[], Iterable[Any]]
    show: Callable[[Any], None]
    refuse: Refusal | None
    patience: float
    control: Control = field(default_factory=Control)
    newest: list[Any] = field(default_factory=list)  # at most one value, which is not yet shown

    def show_newest(self) -> None:
        if self.newest and not self.control.cancelled.is_set():
            self.show(self.newest.pop())


class Lane(QObject):
    """Runs one job at a time on a thread, and keeps only the newest one waiting.

    Callbacks run on the GUI thread. An `InputError` goes to `refuse`; without one it is raised
    there, as any other error is. The window stops every lane among its children when it closes.
    """

    busy_changed = Signal()
    _ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: tuple[_Job, Future[None]] | None = None
        self._waiting: _Job | None = None
        self._started, self._stopped = 0.0, False
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None or self._waiting is not None

    @property
    def is_slow(self) -> bool:
        """Whether the running job has taken long enough to be noticed."""
        return self._running is not None and time.monotonic() - self._started > PATIENCE_SECONDS

    @property
    def is_stopping(self) -> bool:
        return self._running is not None and self._running[0].control.cancelled.is_set()

    @property
    def progress(self) -> float | None:
        """The share of the running job that is done, where it says."""
        return self._running[0].control.progress if self._running else None

    def submit(
        self,
        work: Callable[[], Value],
        show: Callable[[Value], None],
        refuse: Refusal | None = None,
        *,
        interrupt: bool = True,
    ) -> None:
        """Call `work` on the worker, and `show` with what it returns."""
        self.stream(lambda: [work()], show, refuse, interrupt=interrupt)

    def stream(
        self,
        work: Callable[[], Iterable[Value]],
        show: Callable[[Value], None],
        refuse: Refusal | None = None,
        *,
        interrupt: bool = True,
        patience: float = 0.0,
    ) -> None:
        """Run a generator. `show` gets its newest value now and then, and always its last.

        Without `interrupt` the running job finishes and shows, so that a drag never starves.
        For the first `patience` seconds, only the last value would be shown.
        """
        if self._stopped:
            return
        if interrupt:
            self.cancel()
        self._waiting = _Job(work, show, refuse, patience)
        self._start_next()

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running[0].control.cancelled.set()

    def stop(self) -> None:
        """Cancel, wait for the running job, and take no more jobs."""
        self._stopped = True
        self.cancel()
        if self._running:
            self._running[1].exception()

    def _start_next(self) -> None:
        if self._running or not self._waiting:
            return
        job, self._waiting = self._waiting, None
        self._started = time.monotonic()
        self._running = job, _WORKERS.submit(self._work, job)
        self._poll.start()
        self.busy_changed.emit()

    def _work(self, job: _Job) -> None:
        try:
            with suppress(Cancelled), controlled_by(job.control):
                for value in job.work():
                    job.newest[:] = [value]
                    checkpoint()
        except MemoryError:
            raise InputError(_NO_MEMORY) from None
        finally:
            self._ended.emit()

    def _show_progress(self) -> None:
        if self._running and self.is_slow:
            job = self._running[0]
            if time.monotonic() - self._started >= job.patience:
                job.show_newest()

    def _finish(self) -> None:
        assert self._running is not None
        (job, future), self._running = self._running, None
        self._poll.stop()
        try:
            job.show_newest()
            if (error := future.exception()) and not job.control.cancelled.is_set():
                if not (job.refuse and isinstance(error, InputError)):
                    raise error
                job.refuse(error.message)
        finally:
            self._start_next()
            if not self.busy:
                self.busy_changed.emit()


@dataclass(frozen=True)
class Task:
    """Long work that the user asked for by name, such as opening and exporting."""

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
        self._waiting: list[tuple[Slots, Callable[[], object]]] = []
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

    def busy(self, slots: Slots) -> bool:
        return any(task.slot in slots for task in self.running)

    def after(self, slots: Slots, then: Callable[[], object]) -> None:
        """Call `then` when no task is running in these slots, which may be at once."""
        if self.busy(slots):
            self._waiting.append((slots, then))
        else:
            then()

    def _go_on(self) -> None:
        waiting, self._waiting = self._waiting, []
        for slots, then in waiting:
            self.after(slots, then)

    def _tidy(self) -> None:
        lane = self.sender()
        if isinstance(lane, Lane) and not lane.busy:
            self.running = [task for task in self.running if task.lane is not lane]
            lane.deleteLater()
        self.changed.emit()
