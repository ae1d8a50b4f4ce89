"""The chart beside the canvas, which stays in sight while presenting."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame, QWidget

from nearfield.messages import Message
from nearfield.scene.changes import with_value
from nearfield.summary.content import Change, Section
from nearfield.summary.run import against_k
from nearfield_desktop.commands.lessons import CHART, CHART_TITLES
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import shown, tr
from nearfield_desktop.theme import set_icon
from nearfield_desktop.widgets.layout import button, column, label, row
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView

CHARTING = Message("Computing…")
CURVE_HEIGHT = 140


class ChartCard(QFrame):
    """Each chart is built when it is first wanted, as pyqtgraph is slow to load."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setAccessibleName(tr(CHART.title))
        self._workspace, self._pages = workspace, dict[str, QWidget]()
        self._title, close = label(kind="strong"), button(text=tr("Hide the chart"))
        set_icon(close, "close", "muted")
        close.setToolTip(close.text())
        close.clicked.connect(self._close)
        self._body = column(margins=(12, 0, 12, 4))
        top = row(self._title, None, close, margins=(12, 0, 2, 0))
        self.setLayout(column(top, self._body, None, spacing=0, margins=(1, 2, 1, 2)))
        self.hide()

    def show_chart(self, name: str | None) -> None:
        self.setVisible(name is not None)
        if name:
            self._title.setText(tr(CHART_TITLES[name]))
            if name not in self._pages:
                self._pages[name] = _page(self._workspace, name)
                self._body.addWidget(self._pages[name])
        for each, page in self._pages.items():
            page.setVisible(each == name)

    def _close(self) -> None:
        scene = self._workspace.scene
        panes = tuple(with_value(pane, "view.chart", None) for pane in scene.panes)
        self._workspace.apply(CHART.title, replace(scene, panes=panes), None)


def _page(workspace: Workspace, name: str) -> QWidget:
    if name == "k":
        return AgainstK(workspace)
    from nearfield_desktop.modes.kmeans.charts import ObjectivePanel, StartsPanel

    return StartsPanel(workspace) if name == "starts" else ObjectivePanel(workspace, CURVE_HEIGHT)


class AgainstK(OnDemand[Section]):
    """The Summary's own chart of the score against k. A click on it chooses that k."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, CHARTING)
        self._chart, self._note = SketchView(clickable=True), label(kind="small", wrap=True)
        self._chart.chosen.connect(self._choose)
        self.setLayout(column(self._chart, self._note, spacing=0))
        workspace.document.loaded.connect(lambda: self._put(None, CHARTING))

    def request(self) -> Request[Section] | Message:
        result = self.workspace.live.finished_result
        if result is None or result.hint:
            return (result and result.hint) or WAITING
        return Request((result.space, result.pane), lambda: [against_k(result)])

    def draw(self, value: Section) -> None:
        is_explained = value.charts and self.workspace.scene.notes  # a lesson has its own words
        self._put(value, "" if is_explained else value.note)

    def draw_nothing(self, reason: Message) -> None:
        if reason not in (WAITING, CHARTING):  # else the last chart stays, and nothing flickers
            self._put(None, reason)

    def _put(self, section: Section | None, note: str | Message) -> None:
        self._chart.show_chart(section.charts[0] if section and section.charts else None)
        self._note.setText(shown(note))
        self._note.setVisible(bool(note))

    def _choose(self, choice: object) -> None:
        change = self.value and self.value.choose and self.value.choose(choice)
        if isinstance(change, Change):
            self.workspace.change(Message("Choose k"), change.path, change.value)
