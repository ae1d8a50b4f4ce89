"""The page that scrolls: a headline, the cards and the sections."""

import textwrap
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QSizePolicy, QWidget

from nearfield.analysis.result import Memo
from nearfield.analysis.rows import Subset
from nearfield.charts.sketch import Drawable
from nearfield.export.report import clipboard_table
from nearfield.messages import Message
from nearfield.scene.settings import ModeName
from nearfield.summary.content import Change, Grid, Section, Summary, cell_text
from nearfield.summary.run import summarise
from nearfield_desktop.modes import MODES
from nearfield_desktop.panels.cards import CardDeck, EditableName
from nearfield_desktop.panels.timeline import MidRunLine
from nearfield_desktop.playback import AT_END
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import shown, tr, translated
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.cell_table import Cells, NumberTable
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView, colour_of

MORE_CHARTS = 20  # at a click
HEADING_LETTERS, LEAST_LETTERS = 90, 11  # in one line of all headings, and of each
MOST_ROWS = 18  # of a table, in sight at once
SHARPNESS = 3  # device pixels to a logical one, in a copied picture
GAP = 12
PATIENCE_MS = 200
SUMMARISING = Message("Summarising…")
_MID_RUN = Message("This is the finished result. The timeline stands at “{step}”.")


class SectionCard(QFrame):
    def __init__(self, workspace: Workspace, section: Section, summary: Summary) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._workspace, self._section, self._colours = workspace, section, summary.colours
        self._further, self._charts = section.further, ui.column(spacing=4)
        title = ui.label(tr(section.title), "strong")
        about = tr("About “{name}”", name=section.title)
        note = ui.label(shown(section.note), "small", wrap=True, name=about)
        heading = ui.row(title, None)
        layout = ui.column(heading, note, 6, self._charts, spacing=2, margins=(14, 12, 14, 10))
        self._add(section.charts)
        if section.grid:
            layout.addWidget(_GridTable(workspace, section.title, section.grid, summary))
        if offer := section.offer:
            heading.addWidget(ui.link(tr(offer[0]), lambda: self._do(offer[1])))
        if grid := section.grid or section.figures:
            table = self._copier(tr("Copy as a table"), "table-large", lambda: copy_table(grid))
            heading.addWidget(table)
        if section.charts:
            picture = self._copier(tr("Copy as a picture"), "image-outline", self._copy_picture)
            heading.addWidget(picture)
        if self._further:
            self._more = ui.link(tr("Show more columns"), self._add_more)
            layout.addLayout(ui.row(self._more, None))
        layout.addStretch()
        self.setLayout(layout)

    def _copier(self, purpose: str, icon: str, copy: Callable[[], None]) -> QWidget:
        made = ui.icon_button(purpose, icon, copy, "faint")
        made.setAccessibleName(tr("{name}: {value}", name=purpose, value=self._section.title))
        made.clicked.connect(lambda: self._workspace.notify(Notice(Message("Copied."))))
        return made

    def _copy_picture(self) -> None:
        """Take the card as it stands, without its buttons."""
        image = QImage(self.size() * SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        image.fill(appearance().theme.surface)
        parts = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        with QPainter(image) as painter:
            for part in parts:
                if part.isVisible() and not isinstance(part, QAbstractButton):
                    part.render(painter, part.pos(), renderFlags=QWidget.RenderFlag.DrawChildren)
        QGuiApplication.clipboard().setImage(image)

    def _add(self, charts: Sequence[Drawable]) -> None:
        choose = self._section.choose
        for chart in charts:
            view = SketchView(self._colours, clickable=choose is not None, chart=chart)
            if choose:
                view.chosen.connect(lambda choice: self._do(choose(choice)))
            self._charts.addWidget(view)

    def _add_more(self) -> None:
        self._add(self._further[:MORE_CHARTS])
        self._further = self._further[MORE_CHARTS:]
        if not self._further:
            self.setFocus()  # or Qt would pass it on, and scroll after it
        self._more.setVisible(bool(self._further))

    def _do(self, wish: Subset | Change) -> None:
        if isinstance(wish, Change):
            self._workspace.change(Message("Choose from the chart"), wish.path, wish.value)
        else:
            self._workspace.show_rows(wish)


def copy_table(grid: Grid, above: Sequence[Message] = ()) -> None:
    (html, text), data = clipboard_table(grid, translated, above), QMimeData()
    data.setHtml(html)
    data.setText(text)
    QGuiApplication.clipboard().setMimeData(data)


class _GridTable(NumberTable):
    """Where its rows are rows of the data, choosing one lists them in the Table."""

    def __init__(self, workspace: Workspace, title: Message, grid: Grid, summary: Summary) -> None:
        super().__init__(tr(title))
        self._grid, self._colours = grid, summary.colours
        if grid.ids:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            rows = Subset(title, np.array(grid.ids))
            ui.connect(lambda: workspace.show_rows(rows), self.clicked, self.activated)
        appearance().changed.connect(self._fill)
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """With no rows out of sight, the wheel scrolls the page, and not the table sideways."""
        if event.angleDelta().x() or self.verticalScrollBar().maximum():
            super().wheelEvent(event)
        else:
            event.ignore()

    def _fill(self) -> None:
        """Headings wrap, so that long names leave room for every group."""
        grid = self._grid
        letters = max(HEADING_LETTERS // len(grid.headings), LEAST_LETTERS)
        wrapper = textwrap.TextWrapper(letters, break_long_words=False)
        headers, worded = [wrapper.fill(shown(each)) for each in grid.headings], grid.worded_columns
        dots = {(at, 0): swatch(colour_of(ink, self._colours)) for at, ink in enumerate(grid.inks)}

        def text(line: int, at: int) -> str:
            return cell_text(grid.rows[line][at], translated)

        self.show_cells(
            Cells(headers, len(grid.rows), text, lambda at: at in worded, lambda *at: dots.get(at))
        )
        self._fit_height()

    def _fit_height(self) -> None:
        header, rows = self.horizontalHeader(), min(len(self._grid.rows), MOST_ROWS)
        bar = self.horizontalScrollBar().sizeHint().height() * (header.length() > self.width())
        self.setFixedHeight(header.sizeHint().height() + rows * self.rowHeight(0) + bar)


class SummaryView(OnDemand[Summary]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, SUMMARISING, tr("Summary"))
        self._memo = Memo()
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._blank)
        title = EditableName("", "headline", tr("Headline"))
        title.given.connect(lambda text: workspace.change(Message("Title"), "view.title", text))
        self._title, self._lead = title.label, ui.label(kind="muted", wrap=True, name=tr("Finding"))
        self._sections: dict[Section, QWidget] = {}
        self._deck, self._lines = CardDeck(workspace), QGridLayout()
        self._lines.setSpacing(GAP)
        for half in range(2):
            self._lines.setColumnStretch(half, 1)
        self._aids = ui.Pages(self._aid)
        self._body = ui.panel(ui.column(self._deck, self._lines, spacing=GAP))
        # It keeps its room while the next summary is awaited, so the page stays where it was.
        policy = self._body.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._body.setSizePolicy(policy)
        titled = ui.row(title, title.pencil(tr("Give the report a title")))
        heading = ui.column(titled, self._lead, spacing=2, margins=(4, 2, 0, 10))
        page = ui.column(self._aids, heading, self._body, None, spacing=2, margins=(0, 0, 4, 0))
        self._area = ui.scrolling(ui.panel(page))
        self._body.hide()
        self._mid_run = MidRunLine(workspace.playback, _MID_RUN)
        self.setLayout(ui.column(self._mid_run, self._area))
        workspace.playback.changed.connect(self._follow_playhead)
        workspace.display.changed.connect(self._show_aid)
        workspace.document.loaded.connect(self._start_over)
        self._mode = workspace.pane.mode

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._area.setFocus()  # or an old card would get it, and Qt would scroll as that goes

    def request(self) -> Request[Summary] | Message:
        self._show_aid()
        result, pane, memo = self.workspace.live.finished_result, self.workspace.pane, self._memo
        if pane.mode != self._mode:
            self._mode = pane.mode
            self._to_top()
        if result is None or result.hint:
            return (result and result.hint) or WAITING
        view = pane.view
        inputs = result, pane.named_rows, pane.is_practice, view.image_width, view.title, view.top
        return Request(inputs, lambda: summarise(result, pane, memo))

    def draw(self, value: Summary) -> None:
        if self.workspace.playback.playing and self.isVisible():
            self.workspace.playback.follow(AT_END)
        self._follow_playhead()
        self._title.setText(shown(value.title))
        self._lead.setText(shown(value.lead))
        self._deck.show_cards(value)
        self._show_sections(value)
        self._patience.stop()
        self._body.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
        self._body.show()

    def draw_nothing(self, reason: Message) -> None:
        """Quick work does not flicker: the old page stays a moment, but takes no clicks."""
        self._mid_run.hide()
        self._keep_place(self._body)
        self._body.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        if reason not in (WAITING, SUMMARISING) or not self._body.isVisible():
            self._blank()
        elif not self._patience.isActive():
            self._patience.start()

    def _follow_playhead(self) -> None:
        """The side panel follows the playhead, so its sizes may not be those on the cards."""
        self._mid_run.show_step(self.workspace.step if self.value else None)

    def _keep_place(self, part: QWidget) -> None:
        """Qt would pass the focus on from a part that goes, and scroll to wherever it went."""
        if (focused := self.window().focusWidget()) and part.isAncestorOf(focused):
            self.setFocus()

    def _blank(self) -> None:
        self._title.setText(tr("Summary"))
        self._lead.setText(tr(self._status))
        self._body.hide()
        if self._status not in (WAITING, SUMMARISING):
            self._to_top()  # where the reason is

    def _show_sections(self, summary: Summary) -> None:
        """A section that a fuller summary shares with the one before it stays as it is."""
        old, self._sections = self._sections, {}
        for line, sections in enumerate(summary.lines):
            for half, section in enumerate(sections):
                card = old.pop(section, None) or SectionCard(self.workspace, section, summary)
                self._sections[section] = card
                self._lines.addWidget(card, line, half, 1, 2 // len(sections))
                card.show()  # at once, or the page would shrink for a moment and lose its place
        for card in old.values():
            card.hide()
            card.deleteLater()

    def _aid(self, mode: ModeName) -> QWidget:
        build = MODES[mode].aid
        assert build is not None
        return ui.panel(ui.column(build(self.workspace), margins=(0, 0, 0, GAP)))

    def _show_aid(self) -> None:
        mode = self.workspace.pane.mode
        is_wanted = self.workspace.display.aid and MODES[mode].aid is not None
        if not is_wanted:
            self._keep_place(self._aids)
        elif self._aids.isHidden():
            self._to_top()
        self._aids.turn_to(mode if is_wanted else None)

    def _start_over(self) -> None:
        self._memo = Memo()
        self._keep_place(self._body)
        while self._sections:
            self._sections.popitem()[1].deleteLater()
        self._to_top()

    def _to_top(self) -> None:
        self._area.verticalScrollBar().setValue(0)
