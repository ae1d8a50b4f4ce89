"""The question about a table as one sentence, and the doubts that are still open about it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nearfield.analysis.doubts import CHANGED, open_doubts
from nearfield.analysis.result import Memo
from nearfield.data.table import Table
from nearfield.messages import Message, shortened
from nearfield.pipeline.filters import Filter
from nearfield.scene.columns import with_target
from nearfield.scene.doubts import Doubt
from nearfield.scene.opening import is_opened_table
from nearfield.scene.shaping import with_filter
from nearfield.summary.outline import TARGET, Survey
from nearfield_desktop.commands import data
from nearfield_desktop.commands.command import ActionOf, Shell
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Picker

LOOKING = Message("Looking through the columns…")
MOST_NOTES = 2  # of the reader's, on opening; the view has them all
LONGEST_CHIP = 36


class Doubts(QObject):
    """The active pane's open doubts. A table that is opened with one is shown on Columns."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.open: Sequence[Doubt] = ()
        self._workspace, self._lane, self._memo = workspace, workspace.panel_lane(LOOKING), Memo()
        self._subject: object = None
        self._asked: object = None
        self._names: tuple[str, ...] = ()
        self._opened_at: int | None = None  # the document's revision, until the user looks away
        workspace.announced.connect(self._greet)
        workspace.document.loaded.connect(self._forget)
        workspace.display.changed.connect(self._stay)
        ui.connect(self._follow, workspace.changed, workspace.result_changed)

    def _greet(self) -> None:
        self._opened_at, self._subject = self._workspace.document.revision, None
        self._follow()
        source = self._workspace.scene.dataset.table.source
        asked = {doubt.note for doubt in source.doubts}
        notes = [Message("{note}.", note=one) for one in source.assumptions if one not in asked]
        if notes:
            self._workspace.notify(Notice(Message.joined(notes[:MOST_NOTES])))

    def _stay(self) -> None:
        self._opened_at = None

    def _forget(self) -> None:
        self._lane.cancel()
        self._memo, self._subject, self._asked, self._opened_at = Memo(), None, None, None
        self._take([])

    def _follow(self) -> None:
        """While a result is on its way the doubts stay, or the columns would jump up and down."""
        workspace = self._workspace
        scene, pane, result = workspace.scene, workspace.pane, workspace.live.finished_result
        subject = scene.dataset.table.names, pane.mode, pane.settled
        if self._names != (names := scene.dataset.table.names):  # an answer may name a place
            self._names = names
            self._take([])
        is_new = subject != self._subject or (result is not None and result is not self._asked)
        if is_new and is_opened_table(scene.dataset):
            self._subject, self._asked = subject, result
            origin = (workspace.origin.read, workspace.origin.path) if workspace.origin else ()
            find = partial(open_doubts, scene, workspace.active, result, self._memo, *origin)
            self._lane.submit(find, self._take)

    def _take(self, doubts: Sequence[Doubt]) -> None:
        """A saved scene opens as its author left it, unless its table has changed."""
        self.open, document = doubts, self._workspace.document
        self.changed.emit()
        is_pressing = any(document.path is None or one.key.startswith(CHANGED) for one in doubts)
        if is_pressing and self._opened_at == document.revision:
            self._workspace.display.show("columns")


class Sentence(QWidget):
    """The sentence, what it means for the rows, and a strip for each doubt."""

    def __init__(self, window: Shell, action: ActionOf, doubts: Doubts) -> None:
        super().__init__()
        self._window, self._workspace, self._doubts = window, window.workspace, doubts
        self._shown: object = None
        self._asked: object = None
        self._names: tuple[str, ...] = ()
        self._between = first, second, third = [ui.label(kind="sentence") for _ in range(3)]
        self.target = Picker(TARGET, {None: ""}, None)
        self.per = Picker(Message("What a row stands for"), {None: ""}, None)
        for picker in (self.target, self.per):
            picker.setProperty("kind", "sentence")
        self._words = ui.row(first, self.target, second, self.per, third)
        self._chips = ui.row()
        self._more_chips = ui.column(spacing=6)
        self._strips = ui.column(spacing=6)
        self.facts = ui.label(kind="muted", wrap=True)
        links = (ui.while_enabled(action(one)) for one in (data.HOW_IT_IS_READ, data.READ_AGAIN))
        below = ui.row(self.facts, *links, spacing=18, grow=self.facts)
        lines = ui.row(self._words, self._chips, None), self._more_chips, below
        card = ui.panel(ui.column(*lines, spacing=6, margins=(16, 14, 16, 9)), "card")
        self.setLayout(ui.column(card, self._strips))
        self.target.picked.connect(self._predict)
        self.per.picked.connect(lambda: data.one_row_per(self._workspace, self.per.value))
        ui.connect(self._outdate, self._workspace.noticed, self._workspace.document.loaded)
        doubts.changed.connect(self._show_doubts)
        self._show_doubts()

    def show_survey(self, survey: Survey, target: int | None) -> None:
        dataset, pane = survey.dataset, self._workspace.pane
        self.facts.setText(tr(survey.facts))
        if self._shown == (state := (survey, target, pane.mode, pane.features.aside, self.width())):
            return
        self._shown, shaping, table = state, dataset.shaped.shaping, dataset.by_id
        self._names, is_amount = table.names, pane.settings.has_target
        predicts = is_amount or pane.settings.needs_classes
        group = tr("{part}Group {part} from", part="\n")
        words = tr("Predict {part} for {part} from", part="\n") if predicts else group
        for each, text in zip(self._between, words.split("\n"), strict=True):
            ui.say(each, text.strip())
        self.target.setVisible(predicts)
        columns = enumerate(table.columns)
        able = (at for at, one in columns if not is_amount or one.numbers is not None)
        names = dict([(None, tr("choose a column")), *enumerate(table.names)])
        targets = (target, *survey.targets[is_amount], *able)
        _offer(self.target, {at: names[at] for at in targets}, target)
        keys: dict[str | None, str] = {None: tr("each row") if predicts else tr("the rows")}
        for name in filter(None, (*survey.keys, shaping.per)):
            own = tr("each {name}", name=name)
            keys[name] = own if predicts else tr("one row for each {name}", name=name)
        _offer(self.per, keys, shaping.per)
        chips = [self._chip(one, dataset.shaped.original or table) for one in shaping.filters]
        if (aside := pane.features.aside) and not predicts:
            title = Message("Bring back the rows set aside")
            back = partial(self._workspace.change, title, "features.aside", ())
            chips.append(_chip(tr("without far rows ({n:,})", n=len(aside)), lambda: None, back))
        add = ui.link(tr("Add a filter"), partial(data.ask_for_filter, self._window))
        self._flow([*(chips or [ui.label(tr("the whole table"), "sentence")]), add])

    def _flow(self, chips: Sequence[QWidget]) -> None:
        """Go on with the sentence, and start another line where one is full."""
        lines: list[list[QWidget]] = [[]]
        right = self._words.sizeHint().width()
        for chip in chips:
            width = chip.sizeHint().width() + self._words.spacing()
            if (right := right + width) > self.width() - 48:
                lines.append([])
                right = width
            lines[-1].append(chip)
        ui.refill(self._chips, lines[0])
        ui.refill(self._more_chips, [ui.panel(ui.row(*line, None)) for line in lines[1:]])

    def _chip(self, old: Filter, table: Table) -> QWidget:
        change = partial(with_filter, new=None, old=old)
        remove = partial(data.reshape, self._workspace, Message("Remove the filter"), change)
        edit = partial(data.ask_for_filter, self._window, old=old)
        return _chip(shortened(tr(old.in_words(table)), LONGEST_CHIP), edit, remove)

    def _outdate(self) -> None:
        """After a refusal, the words go back to what they were. An old scene is let go."""
        self._shown = None

    def _predict(self) -> None:
        if (target := self.target.value) is not None:
            choose = partial(with_target, target=target, pane=self._workspace.active)
            data.rework(self._workspace, Message("Choose the target"), choose, names=self._names)

    def _show_doubts(self) -> None:
        asked = [(one.question, [each.title for each in one.answers]) for one in self._doubts.open]
        if asked == self._asked:
            return
        self._asked = asked
        ui.refill(self._strips, (self._strip(at, *each) for at, each in enumerate(asked)))

    def _strip(self, place: int, question: Message, answers: Sequence[Message]) -> QWidget:
        links = (ui.link(tr(it), partial(self._answer, place, at)) for at, it in enumerate(answers))
        words = ui.label(tr(question), wrap=True)
        line = ui.row(words, *links, spacing=20, margins=(16, 5, 16, 5), grow=words)
        return ui.panel(line, "doubt")

    def _answer(self, place: int, at: int) -> None:
        answer = (doubt := self._doubts.open[place]).answers[at]
        data.reshape(self._workspace, answer.title, partial(doubt.answered, answer=answer))


def _offer(picker: Picker, options: Mapping[Any, str], value: object) -> None:
    """Be as wide as the chosen words."""
    picker.offer(options, value)
    width = picker.fontMetrics().horizontalAdvance(picker.currentText())
    picker.setFixedWidth(min(width, 300) + 48)


def _chip(text: str, edit: Callable[[], object], remove: Callable[[], object]) -> QWidget:
    words = ui.link(text, edit)
    cross = ui.icon_button(tr("Remove {name}", name=text), "close", remove, side=14)
    words.setProperty("kind", "sentence")
    return ui.panel(ui.row(words, cross, spacing=0, margins=(9, 0, 2, 0)), "chip")
