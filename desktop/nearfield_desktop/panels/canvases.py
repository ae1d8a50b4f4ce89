"""The canvas, or two of them when comparing, each with its legend and its tooltips."""

import html
import math
import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolTip, QWidget

from nearfield import geometry
from nearfield.analysis.result import Memo
from nearfield.analysis.rows import step_of
from nearfield.analysis.views.recolouring import Recolouring
from nearfield.data.table import Column
from nearfield.listing import LabelledRows
from nearfield.messages import shortened
from nearfield_desktop.canvas.moving import GRIP
from nearfield_desktop.canvas.pad import Pad
from nearfield_desktop.canvas.tools import TOOLS
from nearfield_desktop.canvas.view import Canvas
from nearfield_desktop.modes import compared_outcome, compared_title
from nearfield_desktop.render.frame import Frame
from nearfield_desktop.render.images import tile_html, where_html
from nearfield_desktop.render.legend import Legend, LegendItem
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.render.picture import LegendEntry
from nearfield_desktop.state.live_pane import LivePane
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_menu_text, as_tooltip, tr
from nearfield_desktop.theme import FONT_PIXELS, appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.cell_table import LONGEST_CELL, cell_text
from nearfield_desktop.workers import Lane

REST_MS = 120
MOST_LINES = 14
MOST_TELLING = 50  # of more features than this, the first few say nothing about a row
LONGEST_PROSE, PROSE_WIDTH = 300, 50  # characters
IMAGE_SIDE = 64
LEGEND_HEIGHT, SMALL = 26, 12  # pixels; the second of type
MOST_LISTED = 250  # in the menu of the legend's entries that there is no room for

_ENDS = (QEvent.Type.Leave, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.Hide)


class Hover(QObject):
    """Shows the row of the point that the mouse rests on."""

    def __init__(self, canvas: Canvas, lane: Lane) -> None:
        super().__init__(canvas)
        self._canvas, self._lane, self._memo = canvas, lane, Memo()
        self._at, self._is_shown = QPointF(), False
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._look_up)
        canvas.live.result_changed.connect(self._forget)
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            if not event.buttons():
                self._at = event.position()
                self._rest.start()
        elif event.type() in _ENDS:
            self._rest.stop()
            self._lane.cancel()
            self._show("")
        return False

    def _forget(self) -> None:
        self._memo = Memo()  # it would keep a closed table alive

    def _look_up(self) -> None:
        stage, memo = self._canvas.stage, self._memo
        if stage is None or not TOOLS[stage.toolbox.tool].shows_rows:
            return
        snapshot, viewport = stage.frame.snapshot, stage.viewport
        place, result = viewport.to_place(self._at), snapshot.result
        step = step_of(result, math.ceil(snapshot.position))

        def describe() -> str:
            point = geometry.nearest(snapshot.projection.xy, place, GRIP, viewport.pixel)
            if point is None:
                return ""
            sheet = memo.call(LabelledRows.of, result, snapshot.pane, step)
            row = np.searchsorted(sheet.dataset.ids, result.space.ids[point])
            greys = snapshot.imagery.of_rows(np.array([point])) if snapshot.imagery else ()
            card = _card(sheet.columns, int(row), "".join(tile_html(g, IMAGE_SIDE) for g in greys))
            if result.space.dataset.photo and step:
                made = memo.call(Recolouring.of, result, step)
                card += where_html(made, int(made.labels[point]), memo)
            return card

        self._lane.submit(describe, self._show)

    def _show(self, card: str) -> None:
        frame = self._canvas.live.frame
        card = "" if frame and frame.picture.is_about_pointer else card
        if card or self._is_shown:
            QToolTip.showText(self._canvas.mapToGlobal(self._at.toPoint()), card, self._canvas)
        self._is_shown = bool(card)


def _card(columns: Sequence[Column], row: int, image: str) -> str:
    """Of a wide table, what names the row comes before its numbers. A sentence is wrapped."""
    listed = list(columns)
    if len(columns) > MOST_LINES or image:
        numbers = [each for each in columns if each.role == "feature" and each.numbers is not None]
        is_telling = len(numbers) <= MOST_TELLING and not image
        others = set(columns) - set(numbers)
        listed = [each for each in columns if each in others] + numbers * is_telling
    listed = listed[:MOST_LINES]
    worded = (each for each in listed if each.numbers is None)
    sentences = {each: text for each in worded if len(text := each.text_at(row)) > LONGEST_CELL}
    pairs = [(shortened(it.name), cell_text(it, row)) for it in listed if it not in sentences]
    if (more := len(columns) - len(listed)) and not image:
        pairs.append((tr("More columns"), f"{more:,}"))
    lines = "".join(
        f"<tr><td>{html.escape(name)}&nbsp;&nbsp;</td><td align=right>{html.escape(text)}</td></tr>"
        for name, text in pairs
    )
    texts = sentences.values()
    wrapped = (textwrap.fill(shortened(it, LONGEST_PROSE), PROSE_WIDTH) for it in texts)
    prose = "".join(f'<p style="white-space:pre">{html.escape(text)}</p>' for text in wrapped)
    title = html.escape(tr("Row {n:,}", n=row + 1))
    picture = f"<p align=center>{image}</p>" if image else ""
    return f'<b>{title}</b>{picture}{prose}<table style="white-space:pre">{lines}</table>'


class LegendBar(QWidget):
    """A click on an entry selects its points. On a line of its own, it covers none of them."""

    def __init__(self, workspace: Workspace, live: LivePane) -> None:
        super().__init__(mouseTracking=True, accessibleName=tr("Legend"))
        self._workspace, self._live = workspace, live
        self._entries: Sequence[LegendEntry] = ()
        live.frame_changed.connect(self._follow)
        workspace.selection_changed.connect(self.update)
        ui.follow(self._restyle, appearance().changed)

    @property
    def legend(self) -> Legend:
        font = self.font()
        font.setPixelSize(round(SMALL * appearance().zoom))
        return Legend.of(self._entries, QRectF(self.rect()).adjusted(2, 0, -2, -1), font)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, is_active = appearance().theme, self._workspace.live is self._live
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.line))
            painter.setBrush(QColor(theme.surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawRect(QRectF(self.rect()).adjusted(0.5, -0.5, -0.5, -0.5))
            self.legend.paint(painter, theme, self._workspace.selected_group if is_active else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if item else Qt.CursorShape.ArrowCursor)
        self.setToolTip(as_tooltip(item.entry.name) if item and item.entry else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event.position())
        if item is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if item.entry:
            self._select(item.entry)
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for entry in item.rest[:MOST_LISTED]:
            icon = swatch(entry.colour, entry.shape)
            menu.addAction(icon, as_menu_text(entry.name), partial(self._select, entry))
        menu.popup(event.globalPosition().toPoint())

    def _item_at(self, place: QPointF) -> LegendItem | None:
        items = (item for item in self.legend.items if item.entry or item.rest)
        return next((item for item in items if item.box.contains(place)), None)

    def _select(self, entry: LegendEntry) -> None:
        self._workspace.activate(self._workspace.panes.index(self._live))
        self._workspace.select_group(entry.group)

    def _follow(self) -> None:
        entries = self._live.frame.picture.legend if self._live.frame else ()
        if self._live.frame:
            self.setVisible(entries is not None)
        if entries is not self._entries:
            self._entries = entries or ()
            self.setAccessibleDescription(", ".join(each.name for each in self._entries[:50]))
            self.update()

    def _restyle(self) -> None:
        self.setFixedHeight(round(LEGEND_HEIGHT * appearance().zoom))
        self.update()


class Canvases(QWidget):
    def __init__(self, workspace: Workspace, each: Sequence[Canvas]) -> None:
        super().__init__()
        self._workspace, self.each = workspace, each
        for canvas in each:
            Hover(canvas, workspace.panel_lane())
            Pad(canvas, workspace)
        self._halves = [_Half(workspace, canvas) for canvas in self.each]
        self.setLayout(ui.row(*self._halves))
        self.setMinimumSize(280, 240)
        ui.follow(self._show, workspace.changed, *(live.result_changed for live in workspace.panes))

    def _show(self) -> None:
        comparing = len(self._workspace.scene.panes) > 1
        self._halves[1].setVisible(comparing)
        results = [canvas.live.result for canvas in self.each]
        both = [result for result in results if result]
        for result, half in zip(results, self._halves, strict=True):
            half.title.setVisible(comparing)
            half.words.setVisible(comparing)
            half.title.say(compared_title(result, both) if comparing and result else "", "")
            half.outcome.say("", compared_outcome(result, both) if comparing and result else "")


class _Half(QWidget):
    """A canvas and its legend. When comparing, also its title, its own step and its outcome."""

    def __init__(self, workspace: Workspace, canvas: Canvas) -> None:
        super().__init__()
        step, self.outcome = ui.Caption(2, SMALL), ui.Caption(2, SMALL, ink="muted")
        self.words = ui.panel(ui.column(step, self.outcome, spacing=2, margins=(2, 4, 2, 0)))
        self.title, legend = ui.Caption(1, FONT_PIXELS), LegendBar(workspace, canvas.live)
        self.setLayout(ui.column(self.title, canvas, legend, self.words, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        canvas.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        canvas.live.frame_changed.connect(lambda: step.say(*caption_of(canvas.live.frame)))


def caption_of(frame: Frame | None) -> tuple[str, str]:
    """Return the title of what is on show, and the sentence about it."""
    if frame is None:
        return "", ""
    if (hint := frame.snapshot.result.hint) and len(frame.snapshot.projection.xy):
        return tr(hint), ""  # an empty canvas has it in its middle
    title, caption = frame.picture.title, frame.picture.caption or frame.picture.invitation
    return tr(title) if title else "", tr(caption) if caption else ""
