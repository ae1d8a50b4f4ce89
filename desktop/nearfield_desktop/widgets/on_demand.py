"""A panel that works out what it shows on a worker, and only while it is in sight."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from nearfield.messages import Message
from nearfield_desktop.state.workspace import RUN_CANCELLED, Notice, Workspace
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui

Value = TypeVar("Value")

CANCELLED = Message("The work was cancelled.")
WAITING = Message("Waiting for the run to finish…")


@dataclass(frozen=True)
class Request(Generic[Value]):
    key: object  # all that the value depends on
    # Runs on the worker, and yields ever fuller values. An `InputError` says why there is none.
    work: Callable[[], Iterable[Value]]
    # Work on the same subject finishes and shows first, or a stream of steps would starve it.
    subject: object = None


class OnDemand(QFrame, Generic[Value]):
    """It never shows the answer about an older subject. The status bar can cancel its work."""

    def __init__(
        self, workspace: Workspace, doing: Message, name: str = "", kind: str = ""
    ) -> None:
        """`doing` is what the status bar says meanwhile, and `name` is for a screen reader."""
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("kind", kind)
        self.workspace, self._doing, self._lane = workspace, doing, workspace.panel_lane(doing)
        self.value: Value | None = None
        self._asked: object = None  # a request's key, or the reason that there is no request
        self._subject: object = None
        self._status = WAITING
        ui.connect(self.follow, workspace.changed, workspace.result_changed, workspace.work_changed)
        workspace.cancelled.connect(self._give_up)
        workspace.document.loaded.connect(self._forget)
        appearance().changed.connect(self.redraw)

    @abstractmethod
    def request(self) -> Request[Value] | Message:
        """Say what to work out now, or why there is nothing to."""

    @abstractmethod
    def draw(self, value: Value) -> None: ...

    def draw_nothing(self, reason: Message) -> None:
        """Show why there is no value. By default, what was drawn last stays."""

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._lane.busy or self._status is CANCELLED:
            self._lane.cancel()
            self._asked = None

    def follow(self) -> None:
        if not self.isVisible():
            return
        request = self.request()
        if request is WAITING and self.workspace.live.is_cancelled:
            request = RUN_CANCELLED
        asked = request if isinstance(request, Message) else request.key
        if asked == self._asked:
            return
        self._asked = asked
        if isinstance(request, Message):
            self._lane.cancel()
            self._say(request)
        else:
            self._say(self._doing)
            is_new = request.subject is None or request.subject != self._subject
            self._subject = request.subject
            self._lane.stream(request.work, self._take, self._say, interrupt=is_new)

    def redraw(self) -> None:
        if self.value is None:
            self.draw_nothing(self._status)
        else:
            self.draw(self.value)

    def _take(self, value: Value) -> None:
        self.value = value
        self.redraw()

    def _say(self, status: Message) -> None:
        self.value, self._status = None, status
        self.redraw()

    def _forget(self) -> None:
        """Out of sight, it would keep the last scene's table in memory."""
        if not self.isVisible():
            self._asked = self._subject = None
            self._say(WAITING)

    def _give_up(self) -> None:
        if self._lane.busy:
            self._lane.cancel()
            self._say(CANCELLED)
            self.workspace.notify(Notice(CANCELLED, offer=(Message("Try again"), self._try_again)))

    def _try_again(self) -> None:
        """One Cancel may have stopped several panels, and only the last one's notice is left."""
        for panel in self.window().findChildren(QFrame):
            if isinstance(panel, OnDemand) and panel._status is CANCELLED:
                panel._asked = None
                panel.follow()
