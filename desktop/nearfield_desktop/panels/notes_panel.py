"""The column beside the canvas: the scene's notes, over a chart or the working."""

from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QPushButton, QSizePolicy, QWidget

from nearfield.messages import InputError, Message
from nearfield.scene.changes import with_value
from nearfield.scene.lessons import Experiment, blocks
from nearfield.summary.content import Change, Section
from nearfield.summary.run import against_k
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.commands.lessons import CHART, CHART_TITLES, EDIT_NOTES, NEXT, PREVIOUS
from nearfield_desktop.panels import side_panel
from nearfield_desktop.state.document import TRIAL
from nearfield_desktop.state.workspace import COMPUTING, Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView

PARAGRAPH_GAP, ANY_HEIGHT = 8, 2**24 - 1
MOST_BLOCKS, MOST_ABREAST = 200, 4
CURVE_HEIGHT = 140
PLOTS_SHARE, GAPS = 0.55, 42  # of the window's width, beside notes; all margins, in pixels
# Widths of the column, in pixels before the window's zoom.
LEAST, NOTES_ALONE, CHART_ALONE, WIDEST = 230, 290, 310, 400


class NotesPanel(QFrame):
    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._workspace, self._notes = workspace, ""
        self.buttons: dict[QPushButton, Experiment] = {}
        self._rows: list[QBoxLayout] = []
        self._area = ui.scrolling(QWidget())
        toggle = partial(workspace.display.toggle, "notes")
        edit = ui.icon_button(tr("Edit the notes"), "pencil-outline", action(EDIT_NOTES).trigger)
        self._close = ui.icon_button(tr("Hide the notes"), "close", toggle)
        turns = (ui.button(action(each)) for each in (PREVIOUS, NEXT))
        name = ui.label(tr("Notes"), "small")
        self._settings = ui.link(tr("Settings"), lambda: workspace.display.toggle("side_panel"))
        self.offer = ui.link(tr("Notes"), toggle)  # while hidden
        left = ui.row(name, self._settings, spacing=12)
        self._top = ui.row(left, None, *turns, edit, self._close, spacing=0, margins=(12, 0, 2, 0))
        self.setLayout(ui.column(self._top, self._area, spacing=0, margins=(1, 4, 1, 4)))
        ui.connect(self._show, workspace.changed, workspace.display.changed, appearance().changed)
        self.hide()

    def _show(self) -> None:
        scene, display = self._workspace.scene, self._workspace.display
        if scene.notes != self._notes:
            self._notes, self.buttons, display.notes = scene.notes, {}, True
            parts = [
                ui.column(*map(self._block, alike), spacing=7)
                for _, alike in groupby(blocks(scene.notes)[:MOST_BLOCKS], type)
            ]
            self._rows = [part for part in parts if part.count() <= MOST_ABREAST]
            ui.set_page(self._area, *parts, spacing=7, below=8)
            for before, after in pairwise([self._close, *self.buttons]):
                self.setTabOrder(before, after)
        self.setVisible(display.notes and bool(scene.notes.strip()))
        self.offer.setVisible(not display.notes and bool(scene.notes.strip()))
        self._settings.setVisible(display.side_panel and not display.shows_settings)
        for made, experiment in self.buttons.items():
            made.setChecked(experiment.holds_in(scene))

    def fit(self, width: int, tallest: int | None) -> None:
        """Above something else, lay the buttons abreast, and be no taller than the text."""
        ways, content = QBoxLayout.Direction, self._area.widget()
        for each in self._rows:
            each.setDirection(ways.TopToBottom if tallest is None else ways.LeftToRight)
        # Measured beside a scroll bar, which would otherwise wrap a line and so keep itself there.
        room = width - 2 - self._area.verticalScrollBar().sizeHint().width()
        wanted = (content.heightForWidth(room) if content else 0) + self._top.sizeHint().height()
        self.setMaximumHeight(ANY_HEIGHT if tallest is None else min(wanted + 12, tallest))

    def _block(self, block: str | Experiment) -> QWidget:
        if isinstance(block, str):
            return ui.html_label(as_plain_html(block))
        made = _WrappingButton(block.title)
        made.clicked.connect(partial(self._try, block))
        self.buttons[made] = block
        return made

    def _try(self, experiment: Experiment) -> None:
        """A button for one half makes that the active one, so the panel shows what changed."""
        workspace = self._workspace
        try:
            scene = experiment.applied_to(workspace.scene)
        except InputError as refusal:
            workspace.complain(refusal.message)
        else:
            if len(halves := experiment.halves(scene)) == 1:
                workspace.activate(halves.pop())
            workspace.playback.follow(workspace.from_the_start())
            workspace.apply(TRIAL, scene, workspace.from_the_start())
        self._show()


class ChartCard(QFrame):
    """It stays in sight while presenting. A chart is built when wanted: pyqtgraph loads slowly."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setAccessibleName(tr(CHART.title))
        self._workspace, self._title = workspace, ui.label(kind="strong")
        self._charts = ui.Pages(partial(_chart, workspace))
        close = ui.icon_button(tr("Hide the chart"), "close", self._close)
        body = ui.column(self._charts, margins=(12, 0, 12, 4))
        top = ui.row(self._title, None, close, margins=(12, 0, 2, 0))
        self.setLayout(ui.column(top, body, None, spacing=0, margins=(1, 2, 1, 2)))
        self.hide()

    def show_chart(self, name: str | None) -> None:
        self.setVisible(name is not None)
        self._title.setText(tr(CHART_TITLES[name]) if name else "")
        self._charts.turn_to(name)

    def _close(self) -> None:
        scene = self._workspace.scene
        panes = tuple(with_value(pane, "view.chart", None) for pane in scene.panes)
        self._workspace.apply(CHART.title, replace(scene, panes=panes), None)


def _chart(workspace: Workspace, name: str) -> QWidget:
    if name == "k":
        return AgainstK(workspace)
    from nearfield_desktop.modes.kmeans.charts import ObjectivePanel, StartsPanel

    return StartsPanel(workspace) if name == "starts" else ObjectivePanel(workspace, CURVE_HEIGHT)


class AgainstK(OnDemand[Section]):
    """The Summary's own chart of the score against k. A click on it chooses that k."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, COMPUTING)
        self._chart, self._note = SketchView(clickable=True), ui.label(kind="small", wrap=True)
        self._chart.chosen.connect(self._choose)
        self.setLayout(ui.column(self._chart, self._note, spacing=0))
        workspace.document.loaded.connect(lambda: self._put(None, COMPUTING))

    def request(self) -> Request[Section] | Message:
        result = self.workspace.live.finished_result
        if result is None or result.hint:
            return (result and result.hint) or WAITING
        return Request((result.space, result.pane), lambda: [against_k(result)])

    def draw(self, value: Section) -> None:
        is_explained = value.charts and self.workspace.scene.notes  # a lesson has its own words
        self._put(value, "" if is_explained else value.note)

    def draw_nothing(self, reason: Message) -> None:
        if reason not in (WAITING, COMPUTING):  # else the last chart stays, and nothing flickers
            self._put(None, reason)

    def _put(self, section: Section | None, note: str | Message) -> None:
        self._chart.show_chart(section.charts[0] if section and section.charts else None)
        ui.say(self._note, note)

    def _choose(self, choice: object) -> None:
        change = self.value and self.value.choose and self.value.choose(choice)
        if isinstance(change, Change):
            self.workspace.change(Message("Choose k"), change.path, change.value)


class WithNotes(QWidget):
    """The views with the column on their left.

    Beside notes the views keep `PLOTS_SHARE`: where need be, notes and settings take turns.
    """

    def __init__(
        self, workspace: Workspace, notes: NotesPanel, views: QLayout, working: QWidget
    ) -> None:
        super().__init__()
        self._workspace, self._notes, self._chart = workspace, notes, ChartCard(workspace)
        parts = ui.column(notes, self._chart, working, spacing=6)
        for at, stretch in enumerate((100, 1, 1)):  # the notes come first, up to their full height
            parts.setStretch(at, stretch)
        self._column = ui.panel(parts)
        self._column.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.setLayout(ui.row(self._column, ui.panel(views), spacing=10))
        for signal in (workspace.changed, workspace.display.changed, appearance().changed):
            signal.connect(self._arrange)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        display, pane, zoom = self._workspace.display, self._workspace.pane, appearance().zoom
        is_working = pane.view.working and display.view == "points"
        chart = None if pane.view.working or display.view != "points" else pane.view.chart
        chart = chart if pane.mode == "kmeans" or chart == "k" else None
        room = ((1 - PLOTS_SHARE) * self.window().width() - GAPS) / zoom
        least = WIDEST if is_working or chart in ("k", "starts") else LEAST
        has_notes = bool(self._workspace.scene.notes.strip())
        display.crowd(has_notes and room < least + side_panel.WIDTH)
        if display.shows_settings:
            room -= side_panel.WIDTH
            chart = None if chart == "steps" else chart  # they have that one under them
        is_shared, has_notes = bool(is_working or chart), has_notes and display.notes
        if has_notes:
            width = max(min(room, WIDEST if is_shared else NOTES_ALONE), LEAST)
        else:
            width = WIDEST if is_working and room > LEAST else CHART_ALONE
        self._chart.show_chart(chart)
        self._column.setVisible(is_shared or has_notes)
        self._column.setFixedWidth(round(width * zoom))
        tallest = round(0.4 * self.height()) if is_working else self.height()
        self._notes.fit(round(width * zoom), tallest if is_shared else None)


class _WrappingButton(QPushButton):
    """A push button cannot wrap its own text, so it holds a label."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setProperty("kind", "experiment")
        self.setCheckable(True)
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        words = ui.label(text, "accent", wrap=True)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._layout = ui.column(words, margins=(10, 5, 10, 6))
        self.setLayout(self._layout)

    def minimumSizeHint(self) -> QSize:
        return self._layout.minimumSize()


def as_plain_html(markdown: str) -> str:
    """Convert Markdown with its raw HTML left as text and its images dropped: nothing is loaded."""
    document, features = QTextDocument(), QTextDocument.MarkdownFeature
    document.setLayoutEnabled(False)
    document.setMarkdown(markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
    while not (image := document.find("\N{OBJECT REPLACEMENT CHARACTER}")).isNull():
        image.removeSelectedText()
    spacing = QTextBlockFormat()
    spacing.setTopMargin(PARAGRAPH_GAP)
    spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    everything = QTextCursor(document)
    everything.select(QTextCursor.SelectionType.Document)
    everything.mergeBlockFormat(spacing)
    # Without the body's own font, so that the text follows the window's.
    return document.toHtml().partition("<body")[2].partition(">")[2].removesuffix("</body></html>")
