"""The active pane's settings and its small result, on the right."""

import math
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QPushButton, QStackedLayout, QWidget

from nearfield.messages import Message
from nearfield.summary.content import Change, Section
from nearfield.summary.run import against_k, against_step
from nearfield_desktop.modes import MODES
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import shown, tr
from nearfield_desktop.theme import appearance, set_icon
from nearfield_desktop.widgets.layout import Deferred, button, column, label, panel, row, scrolling
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView

WIDTH = 300


class SidePanel(QFrame):
    """Each mode's page is built when that mode is first used."""

    def __init__(self, workspace: Workspace, report: QAction) -> None:
        super().__init__()
        self.setProperty("kind", "side")
        self._workspace, self._report, self._stack = workspace, report, QStackedLayout(self)
        self._pages: dict[str, QWidget] = {}
        self._stack.addWidget(panel())  # blank, while a page is being built
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._build)
        workspace.changed.connect(self._show)
        appearance().changed.connect(self._show)
        workspace.display.changed.connect(lambda: self.setVisible(workspace.display.side_panel))
        self._build()
        self._show()

    def _show(self) -> None:
        self.setMinimumWidth(round(WIDTH * appearance().zoom))
        if page := self._pages.get(self._workspace.pane.mode):
            self._stack.setCurrentWidget(page)
        else:
            self._stack.setCurrentIndex(0)
            self._soon.start()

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
        settings, export = scrolling(panel(layout)), QPushButton(self._report.text())
        export.setAccessibleName(export.text())
        export.setProperty("kind", "primary")
        export.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        export.clicked.connect(self._report.trigger)
        return panel(column(settings, column(export, margins=(15, 4, 15, 12)), spacing=0))


# The chart beside the canvas, which stays in sight while presenting.


CARD_WIDTH = 250
CHARTING = Message("Computing…")
CHOOSING = Message("Chart beside the points")


class ChartCard(OnDemand[Section]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, CHARTING)
        self.setAccessibleName(tr(CHOOSING))
        self._title, self._note = label(kind="strong", wrap=True), label(kind="small", wrap=True)
        self._chart, close = SketchView(clickable=True), button(text=tr("Close"))
        set_icon(close, "close", "muted")
        close.clicked.connect(lambda: workspace.change(CHOOSING, "view.chart", None))
        self._chart.chosen.connect(self._choose)
        top = row(self._title, close, margins=(12, 0, 2, 0))
        top.setStretch(0, 1)
        body = column(self._chart, self._note, None, margins=(12, 0, 12, 8))
        self.setLayout(column(panel(column(top, body, spacing=4, margins=(1, 4, 1, 4)), "card")))
        workspace.frame_changed.connect(self.follow)
        for signal in (workspace.changed, workspace.display.changed, appearance().changed):
            signal.connect(self._arrange)
        workspace.document.loaded.connect(lambda: self._put(None, CHARTING))
        self.setMinimumSize(1, 1)  # on a small screen it gives way, and never widens the window
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(self.maximumWidth(), 0)

    def request(self) -> Request[Section] | Message:
        result = self.workspace.live.finished_result
        if result is None or result.hint:
            return (result and result.hint) or WAITING
        if self.workspace.pane.view.chart == "k":
            return Request((result.space, result.pane), lambda: [against_k(result)])
        index = math.ceil(self.workspace.playback.position)
        return Request((result, index), lambda: [against_step(result, index)])

    def draw(self, value: Section) -> None:
        self._put(value, value.note)

    def draw_nothing(self, reason: Message) -> None:
        if reason not in (WAITING, CHARTING):  # else the last chart stays, and nothing flickers
            self._put(None, reason)

    def _put(self, section: Section | None, note: str | Message) -> None:
        self._title.setText(tr(section.title if section else CHOOSING))
        self._chart.show_chart(section.charts[0] if section and section.charts else None)
        self._note.setText(shown(note))

    def _choose(self, choice: object) -> None:
        change = self.value and self.value.choose and self.value.choose(choice)
        if isinstance(change, Change):
            self.workspace.change(Message("Choose k"), change.path, change.value)

    def _arrange(self) -> None:
        """The settings have the objective's curve under them, so it is not shown twice."""
        view, display = self.workspace.pane.view, self.workspace.display
        is_wanted = view.chart == "k" or (view.chart == "steps" and not display.side_panel)
        self.setMaximumWidth(round(CARD_WIDTH * appearance().zoom))
        self.setVisible(is_wanted and display.view == "points" and not view.working)
