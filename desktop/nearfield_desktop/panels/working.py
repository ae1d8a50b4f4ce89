"""Beside the canvas: the working of the step on screen, and practice at giving the next."""

import html
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QWidget

from nearfield.analysis.result import Result
from nearfield.analysis.views.probe import Probe
from nearfield.charts.sketch import Pigment
from nearfield.messages import Message
from nearfield.scene.typed import FEW_ROWS
from nearfield.summary.content import Cell, Grid, Section, cell_text
from nearfield.summary.working.practice import Blank, Question
from nearfield.summary.working.steps import exercise, working
from nearfield_desktop.commands import export, run
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.playback import AT_END, Cue
from nearfield_desktop.state.workspace import COMPUTING, Workspace
from nearfield_desktop.text import shown, tr, translated
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView, colour_of

FIELD_WIDTH = 90
UNBROKEN = 36  # characters; a longer sum wraps
TINT = 0.2
WORKING, PRACTICE = Message("The working"), Message("Practice")
PRINT_QUESTIONS = Message("Export a question sheet…")
PRINT_KEY = Message("Export an answer key…")


class WorkingPanel(OnDemand[Sequence[Section]]):
    """It is made from the frame on screen, so the two agree."""

    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__(workspace, COMPUTING, tr(WORKING), "card")
        self._practice, self._steps = Practice(workspace), ui.scrolling(QWidget())
        close = ui.icon_button(tr("Hide the working"), "close", action(run.WORKING).trigger)
        self._tabs = [ui.button(text=tr(title), kind="tab") for title in (WORKING, PRACTICE)]
        for is_practice, tab in enumerate(self._tabs):
            tab.setCheckable(True)
            tab.setAccessibleName(tab.text())
            tab.clicked.connect(partial(self._open, bool(is_practice)))
        self._print = ui.link("", action(export.REPORT).trigger)
        top = ui.row(*self._tabs, None, close, spacing=14, margins=(12, 0, 2, 4))
        foot = ui.row(self._print, None, margins=(12, 0, 12, 0))
        pages = self._practice, self._steps
        self.setLayout(ui.column(top, *pages, foot, spacing=0, margins=(1, 2, 1, 4)))
        self._offer_practice = ui.link(tr(PRACTICE), partial(self._open, True))
        show = ui.link(tr(run.WORKING.title), partial(self._open, False))
        # It stands above the canvas while the panel is hidden.
        self.offer = ui.panel(ui.row(self._offer_practice, show, spacing=14))
        workspace.frame_changed.connect(self.follow)
        for signal in (workspace.changed, workspace.display.changed, appearance().changed):
            signal.connect(self._arrange)
        self._steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.hide()

    def request(self) -> Request[Sequence[Section]] | Message:
        if (frame := self.workspace.frame) is None:
            return WAITING
        result, detail = frame.snapshot.result, frame.picture.detail
        index = math.ceil(frame.snapshot.position)
        if type(result) is Result and not result.finished:
            return COMPUTING
        probed = detail if isinstance(detail, Probe) else None
        return Request((result, index, probed), lambda: [working(result, index, probed)])

    def draw(self, value: Sequence[Section]) -> None:
        colours = self.workspace.scene.dataset.colours if self.workspace.pane.mode == "knn" else {}
        self._put(*(part for section in value for part in _parts(section, colours)))

    def draw_nothing(self, reason: Message) -> None:
        if reason is not COMPUTING:  # else the last step stays for a moment, and nothing flickers
            self._put(ui.label(tr(reason), "muted", wrap=True))

    def _put(self, *parts: QWidget | int) -> None:
        scrolled = self._steps.verticalScrollBar().value()
        ui.set_page(self._steps, *parts, spacing=4)
        self._steps.verticalScrollBar().setValue(scrolled)

    def _open(self, is_practice: bool) -> None:
        workspace, pane = self.workspace, self.workspace.pane
        pane = replace(pane, view=replace(pane.view, working=True, practice=is_practice))
        scene = workspace.scene.with_pane(workspace.active, pane)
        workspace.apply(PRACTICE if is_practice else run.WORKING.title, scene, None)
        self._arrange()

    def _arrange(self) -> None:
        workspace, pane = self.workspace, self.workspace.pane
        is_in_view, is_kmeans = workspace.display.view == "points", pane.mode == "kmeans"
        is_example = 0 < len(workspace.scene.dataset) <= FEW_ROWS and not pane.settings.has_target
        self.setVisible(pane.view.working and is_in_view)
        self.offer.setVisible(is_example and not pane.view.working and is_in_view)
        for widget in (self._tabs[1], self._offer_practice):
            widget.setVisible(is_kmeans)
        for is_practice, page in enumerate((self._steps, self._practice)):
            self._tabs[is_practice].setChecked(pane.is_practice == is_practice)
            page.setVisible(pane.is_practice == is_practice)
        ui.retitle(self._print, tr(PRINT_QUESTIONS if pane.is_practice else PRINT_KEY))
        self._print.setVisible(is_example)


class Practice(OnDemand[list[Question]]):
    """It asks for each step in turn, and keeps the timeline short of the one that it asks for."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, COMPUTING)
        self._subject_now: object = None  # the data and settings that are being practised
        self._answered = 0
        self._form: tuple[Question, list[_Answer]] | None = None
        self._area = ui.scrolling(QWidget())
        self._verdict = ui.label(kind="small", wrap=True, name=tr("Verdict"))
        check, show = ui.push_button(tr("Check"), self._check), ui.link(tr("Show me"), self._go_on)
        buttons = ui.row(check, show, self._verdict, spacing=12, grow=self._verdict)
        self._buttons = ui.panel(ui.column(buttons, margins=(12, 6, 12, 2)))
        self.setLayout(ui.column(self._area, self._buttons, spacing=0))
        workspace.changed.connect(self._start_again)

    def request(self) -> Request[list[Question]] | Message:
        result = self.workspace.live.finished_result
        return Request(result, lambda: [exercise(result)]) if result else WAITING

    def draw(self, value: list[Question]) -> None:
        if self._subject_now is None:  # a change of theme redraws it after practice too
            return
        self._reveal(AT_END)
        if self._answered >= len(value):
            self.draw_nothing(Message("That was the last step. The whole run is on the timeline."))
        elif self._form is None or self._form[0] is not value[self._answered]:
            self._ask(value[self._answered])

    def draw_nothing(self, reason: Message) -> None:
        self._form = None
        self._put(ui.label(tr(reason), "muted", wrap=True))

    def _ask(self, question: Question) -> None:
        answers = [_Answer(blank, self._check) for blank in question.blanks]
        self._form = question, answers
        task = ui.label(tr(question.task), "small", wrap=True)
        self._put(ui.label(tr(question.title), "strong"), task, 2, *answers)

    def _put(self, *parts: QWidget | int) -> None:
        ui.set_page(self._area, *parts, spacing=3)
        self._buttons.setVisible(self._form is not None)
        self._verdict.clear()

    def _check(self) -> None:
        answers = self._form[1] if self._form else []
        if wrong := [answer for answer in answers if not answer.check()]:
            self._verdict.setText(tr("Still to put right: {n}.", n=len(wrong)))
            self._area.ensureWidgetVisible(wrong[0])
        else:
            self._go_on()
            self._verdict.setText(tr("That was right."))

    def _go_on(self) -> None:
        playback = self.workspace.playback
        playback.seek(playback.track.last)
        self._answered += 1
        self._reveal(Cue(None, True))
        self.redraw()

    def _reveal(self, cue: Cue) -> None:
        """Let the timeline reach the step before the open question, and cue it if that is new."""
        left, playback = (self.value or [])[self._answered :], self.workspace.playback
        last = playback.track.last
        playback.set_limit(left[0].index - 1 if left else None)
        if playback.track.last != last:
            playback.follow(cue)

    def _start_again(self) -> None:
        pane = self.workspace.pane
        subject = (self.workspace.scene.dataset, pane.inputs()) if pane.is_practice else None
        if subject != self._subject_now:
            self._subject_now, self._answered = subject, 0
            self.workspace.playback.set_limit(0 if subject else None)
            if subject and self.value and self.workspace.live.finished_result is self._asked:
                self.redraw()


class _Answer(QWidget):
    """A blank to fill in, with a line for what is wrong with it."""

    def __init__(self, blank: Blank, submit: Callable[[], None]) -> None:
        super().__init__()
        name, self._blank = shown(blank.name), blank
        self._fault, self._chips = ui.label(kind="wrong", wrap=True), QButtonGroup(self)
        self._field = ui.line_edit("", name)
        self._field.setFixedWidth(round(FIELD_WIDTH * appearance().zoom))
        self._field.returnPressed.connect(submit, Qt.ConnectionType.QueuedConnection)
        for number in range(blank.choices):
            chip = ui.button(text=str(number), kind="answer")
            chip.setCheckable(True)
            chip.setAccessibleName(f"{name}: {number}")
            self._chips.addButton(chip, number)
        inputs: Sequence[QWidget] = self._chips.buttons() or [self._field]
        line = ui.row(ui.label(name), None, *inputs, spacing=3)
        self.setLayout(ui.column(line, self._fault, spacing=0))
        self._chips.idClicked.connect(self._fault.hide)
        self._fault.hide()

    def check(self) -> bool:
        chip = self._chips.checkedButton()
        answer = chip.text() if chip else self._field.text().strip()
        fault = self._blank.fault(answer) if answer else Message("Give an answer here.")
        ui.say(self._fault, fault)
        return fault is None


def _parts(section: Section, colours: Mapping[int, str]) -> Iterator[QWidget | int]:
    yield ui.label(tr(section.title), "strong", wrap=True)
    yield ui.label(shown(section.note), "small", wrap=True)
    yield from (SketchView(colours, chart=chart) for chart in section.charts)
    if section.grid:
        yield ui.html_label(_as_html(section.grid, colours))
    yield 8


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


def _tint(ink: str, ground: str) -> str:
    """Qt paints a cell's background twice under its text, so it cannot be translucent."""
    pairs = zip(bytes.fromhex(ink[1:]), bytes.fromhex(ground[1:]), strict=True)
    return "#" + bytes(round(TINT * top + (1 - TINT) * under) for top, under in pairs).hex()
