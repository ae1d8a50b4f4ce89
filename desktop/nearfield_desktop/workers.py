"""Workers. Long work never runs on the GUI thread, and a late result is dropped."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nearfield.messages import InputError, Message
from nearfield.parallel import Cancelled, Control, checkpoint, controlled_by

Value = TypeVar("Value")
Refusal = Callable[[Message], None]

POLL_MS = 33
# A job that ends sooner shows only its last value, so that quick work does not flicker.
PATIENCE_SECONDS = 0.1

# These threads last: on Windows, polars crashes once the thread that imported it has ended. One is
# added only when all are busy, and there are far fewer lanes than this.
_WORKERS = ThreadPoolExecutor(256, thread_name_prefix="nearfield-job")


class _Job:
    def __init__(
        self,
        work: Callable[[], Iterable[Any]],
        show: Callable[[Any], None],
        refuse: Refusal | None,
        patience: float,
    ) -> None:
        self.work, self.show, self.refuse, self.patience = work, show, refuse, patience
        self.control = Control()
        self.started = 0.0
        self.newest: list[Any] = []  # at most one value, which the GUI thread has not taken yet
        self.error: BaseException | None = None

    def run(self) -> None:
        try:
            with controlled_by(self.control):
                for value in self.work():
                    self.newest[:] = [value]
                    checkpoint()
        except Cancelled:
            pass
        except MemoryError:
            self.error = InputError(
                "There is not enough memory for this. Use fewer rows or columns."
            )
        except BaseException as error:  # raised again on the GUI thread; polars panics with these
            self.error = error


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
        self._stopped = False
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._running is not None or self._waiting is not None

    @property
    def is_slow(self) -> bool:
        """Whether the running job has taken long enough to be noticed."""
        return bool(
            self._running and time.monotonic() - self._running[0].started > PATIENCE_SECONDS
        )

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

    def retire(self) -> None:
        """Cancel, take no more jobs, and go away once the running one has ended."""
        self._stopped = True
        self.cancel()
        self.busy_changed.connect(self.deleteLater)
        if not self.busy:
            self.deleteLater()

    def stop(self) -> None:
        """Cancel, wait for the running job, and take no more jobs."""
        self._stopped = True
        self.cancel()
        if self._running:
            self._running[1].result()

    def _start_next(self) -> None:
        if self._running or not self._waiting:
            return
        job, self._waiting = self._waiting, None
        job.started = time.monotonic()
        self._running = job, _WORKERS.submit(self._work, job)
        self._poll.start()
        self.busy_changed.emit()

    def _work(self, job: _Job) -> None:
        job.run()
        self._ended.emit()

    def _show_progress(self) -> None:
        if self._running and self.is_slow:
            job = self._running[0]
            if time.monotonic() - job.started >= job.patience:
                _show_newest(job)

    def _finish(self) -> None:
        assert self._running is not None
        (job, future), self._running = self._running, None
        future.result()
        self._poll.stop()
        try:
            _show_newest(job)
            if job.error and not job.control.cancelled.is_set():
                if not (job.refuse and isinstance(job.error, InputError)):
                    raise job.error
                job.refuse(job.error.message)
        finally:
            self._start_next()
            if not self.busy:
                self.busy_changed.emit()


def _show_newest(job: _Job) -> None:
    if job.newest and not job.control.cancelled.is_set():
        job.show(job.newest.pop())


# Long work that the user asked for by name, such as opening and exporting.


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
