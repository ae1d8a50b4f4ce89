"""The active pane's settings and its small result, on the right."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QPushButton, QStackedLayout, QWidget

from nearfield.messages import Message
from nearfield_desktop.commands.command import ActionOf, Command
from nearfield_desktop.commands.export import REPORT, RESULTS
from nearfield_desktop.modes import MODES
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.layout import (
    Deferred,
    column,
    follow,
    panel,
    push_button,
    retitle,
    scrolling,
)

WIDTH = 300


class SidePanel(QFrame):
    """Each mode's page is built when that mode is first used."""

    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__()
        self.setProperty("kind", "side")
        self._workspace, self._action, self._stack = workspace, action, QStackedLayout(self)
        self._pages: dict[str, QWidget] = {}
        self._buttons: list[QPushButton] = []
        self._stack.addWidget(panel())  # blank, while a page is being built
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._build)
        workspace.display.changed.connect(lambda: self.setVisible(workspace.display.shows_settings))
        self._build()
        follow(self._show, workspace.changed, appearance().changed)

    def _show(self) -> None:
        self.setMinimumWidth(round(WIDTH * appearance().zoom))
        for each in self._buttons:
            retitle(each, tr(self._next_step()[0]))
        if page := self._pages.get(self._workspace.pane.mode):
            self._stack.setCurrentWidget(page)
        else:
            self._stack.setCurrentIndex(0)
            self._soon.start()

    def _next_step(self) -> tuple[Message, Command]:
        """Who opened a file wants it explained. Who drew points wants those points."""
        dataset = self._workspace.scene.dataset
        if self._workspace.pane.mode == "label":
            return Message("Export labelled rows…"), RESULTS
        if dataset.table.source.format or dataset.photo:
            return REPORT.title, REPORT
        return Message("Export labelled points…"), RESULTS

    def _build(self) -> None:
        """Building a page, and styling it, each take a turn of their own: together they stall."""
        if (name := self._workspace.pane.mode) in self._pages:
            self._show()
            return
        self._pages[name] = self._page(MODES[name])
        self._stack.addWidget(self._pages[name])
        self._soon.start()

    def _page(self, mode: Mode) -> QWidget:
        result = Deferred(partial(mode.result, self._workspace))
        layout = column(mode.controls(self._workspace), panel(kind="rule"), result, spacing=0)
        layout.setStretchFactor(result, 1)
        export = push_button("", lambda: self._action(self._next_step()[1]).trigger(), "primary")
        settings = scrolling(panel(layout))
        self._buttons.append(export)
        return panel(column(settings, column(export, margins=(15, 4, 15, 12)), spacing=0))
