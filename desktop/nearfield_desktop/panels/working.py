"""The working beside the canvas. It is made from the frame on screen, so the two agree."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.result import Result
from nearfield.analysis.views.probe import Probe
from nearfield.charts.sketch import Pigment
from nearfield.messages import Message
from nearfield.scene.typed import FEW_ROWS
from nearfield.summary.content import Cell, Grid, Section, cell_text
from nearfield.summary.working.steps import working
from nearfield_desktop.commands import run
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import shown, tr, translated
from nearfield_desktop.theme import appearance, set_icon
from nearfield_desktop.widgets.layout import button, column, label, panel, row, scrolling
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView, colour_of

WIDTH, LEAST_WIDTH = 390, 300
UNBROKEN = 36  # characters; a longer sum wraps
TINT = 0.2
WORKING_OUT = Message("Computing…")


@dataclass(frozen=True, eq=False)
class WorkedStep:
    sections: Sequence[Section]
    colours: Mapping[int, str]


class WorkingPanel(OnDemand[WorkedStep]):
    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__(workspace, WORKING_OUT)
        self.setAccessibleName(tr("The working"))
        self._area, close = scrolling(QWidget()), button(text=tr("Hide the working"))
        set_icon(close, "close", "muted")
        close.setToolTip(close.text())
        close.clicked.connect(action(run.WORKING).trigger)
        top = row(label(tr("The working"), "small"), None, close, margins=(12, 0, 2, 0))
        self.setLayout(
            column(panel(column(top, self._area, spacing=0, margins=(1, 2, 1, 4)), "card"))
        )
        self.offer = button(text=tr(run.WORKING.title), kind="link")  # for where it is hidden
        self.offer.clicked.connect(action(run.WORKING).trigger)
        workspace.frame_changed.connect(self.follow)
        for signal in (workspace.changed, workspace.display.changed, appearance().changed):
            signal.connect(self._arrange)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setMinimumWidth(LEAST_WIDTH)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(self.maximumWidth(), 0)

    def request(self) -> Request[WorkedStep] | Message:
        if (frame := self.workspace.frame) is None:
            return WAITING
        result, index, detail = (
            frame.snapshot.result,
            math.ceil(frame.snapshot.position),
            frame.picture.detail,
        )
        if type(result) is Result and not result.finished:
            return WORKING_OUT
        probed = detail if isinstance(detail, Probe) else None
        colours = result.space.dataset.colours if isinstance(result, KnnResult) else {}
        return Request(
            (result, index, probed), lambda: [WorkedStep(working(result, index, probed), colours)]
        )

    def draw(self, value: WorkedStep) -> None:
        parts = (part for section in value.sections for part in _parts(section, value.colours))
        self._put(*parts)

    def draw_nothing(self, reason: Message) -> None:
        if reason is not WORKING_OUT:  # else the last step stays for a moment, and nothing flickers
            self._put(label(tr(reason), "muted", wrap=True))

    def _put(self, *parts: QWidget | int) -> None:
        scrolled = self._area.verticalScrollBar().value()
        self._area.setWidget(panel(column(*parts, None, spacing=4, margins=(12, 0, 12, 0))))
        self._area.verticalScrollBar().setValue(scrolled)

    def _arrange(self) -> None:
        workspace, pane = self.workspace, self.workspace.pane
        self.setMaximumWidth(round(WIDTH * appearance().zoom))
        self.setVisible(pane.view.working and workspace.display.view == "points")
        is_example = 0 < len(workspace.scene.dataset) <= FEW_ROWS and not pane.settings.has_target
        self.offer.setVisible(
            is_example and not pane.view.working and workspace.display.view == "points"
        )


def _parts(section: Section, colours: Mapping[int, str]) -> list[QWidget | int]:
    parts: list[QWidget | int] = [
        label(tr(section.title), "strong", wrap=True),
        label(shown(section.note), "small", wrap=True),
    ]
    for chart in section.charts:
        parts.append(sketch := SketchView(colours))
        sketch.show_chart(chart)
    if section.grid:
        table = QLabel(_as_html(section.grid, colours), textFormat=Qt.TextFormat.RichText)
        table.setWordWrap(True)
        parts.append(table)
    return [*parts, 8]


def _as_html(grid: Grid, colours: Mapping[int, str]) -> str:
    """A label's table wraps long sums, which a table view would cut short."""
    theme, worded = appearance().theme, grid.worded_columns

    def cell(content: Cell, at: int, style: str, ink: Pigment | None = None) -> str:
        lines = cell_text(content, translated).split("\n")
        text = "<br>".join(map(html.escape, lines))
        is_short_sum = len(lines) > 1 and max(map(len, lines)) <= UNBROKEN
        dot = "" if ink is None else f'<span style="color:{colour_of(ink, colours)}">●</span>&nbsp;'
        style += "white-space:nowrap;" * (at == 0 or at not in worded or is_short_sum)
        return (
            f"<td align={'left' if at in worded else 'right'} "
            f'style="{style}padding:4px 5px;border-bottom:1px solid {theme.hover}">{dot}{text}</td>'
        )

    def marking(ink: Pigment | None) -> str:
        if ink is None:
            return ""
        return f"font-weight:600;background:{_tint(colour_of(ink, colours), theme.surface)};"

    muted = f"color:{theme.muted};font-size:{round(12 * appearance().zoom)}px;"
    lines = ["".join(cell(heading, at, muted) for at, heading in enumerate(grid.headings))]
    for line, contents in enumerate(grid.rows):
        inks = [grid.inks[line] if grid.inks else None, *[None] * len(contents)]
        cells = (
            cell(it, at, marking(grid.marks.get((line, at))), inks[at])
            for at, it in enumerate(contents)
        )
        lines.append("".join(cells))
    rows = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table width="100%" style="border-collapse:collapse">{rows}</table>'


def _tint(ink: str, paper: str) -> str:
    """Qt paints a cell's background twice under its text, so it cannot be translucent."""
    pairs = zip(bytes.fromhex(ink[1:]), bytes.fromhex(paper[1:]), strict=True)
    return "#" + bytes(round(TINT * top + (1 - TINT) * under) for top, under in pairs).hex()
