"""The Columns view: the question as a sentence, the open doubts, and each column's part."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from nearfield.analysis.doubts import CHANGED, open_doubts
from nearfield.analysis.result import Memo
from nearfield.analysis.space import Space
from nearfield.data.kinds import GLANCE, profile
from nearfield.data.outline import Outline
from nearfield.data.roles import repeating_ids, target_candidates
from nearfield.data.table import Table
from nearfield.messages import Message, shortened
from nearfield.parallel import map_items
from nearfield.pipeline.encoders import KIND_TITLES, choices_for, reasons
from nearfield.pipeline.filters import Filter
from nearfield.pipeline.variable import Variable
from nearfield.scene import columns as change
from nearfield.scene.dataset import Dataset
from nearfield.scene.doubts import Doubt
from nearfield.scene.opening import is_opened_table
from nearfield.scene.scene import Scene
from nearfield.scene.shaping import coverage, with_aggregates, with_filter
from nearfield.summary.method import reading_notes
from nearfield_desktop.commands import data
from nearfield_desktop.commands.command import ActionOf, Shell
from nearfield_desktop.panels.axes import PreparationPicker
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import set_icon
from nearfield_desktop.widgets.column_list import ColumnList, Line
from nearfield_desktop.widgets.controls import Check, Choice, DropDown, Picker, Setting
from nearfield_desktop.widgets.layout import (
    button,
    column,
    label,
    line_edit,
    link,
    panel,
    pop_up,
    row,
)
from nearfield_desktop.widgets.on_demand import OnDemand, Request

LOOKING = Message("Looking through the columns…")
CHANGE = Message("Change the columns")
MANY_COLUMNS = 12  # more can be searched
CHIPS_IN_A_LINE = 2
_ROLES = {"label": Message("Label"), "weight": Message("Weight"), "id": Message("Id")}
_KINDS = {  # of the columns that no fit has taken
    "number": Message("Number"),
    "category": Message("Categories"),
    "ordered": Message("Ordered"),
    "date": Message("Date"),
    "list": Message("List"),
}
_FILL = Setting("features.fill", Message("Missing values"))
_FILLS = {None: Message("Leave out rows with gaps"), "median": Message("Fill gaps with the median")}
_SHAPES = Setting(
    "features.shapes",
    Message("Compare shapes"),
    Message("Take out each row's level, so that rows which rise and fall alike are near."),
)


class Doubts(QObject):
    """The active pane's open doubts. A table that is opened with one is shown on Columns."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.open: Sequence[Doubt] = ()
        self._workspace, self._lane, self._memo = workspace, workspace.panel_lane(LOOKING), Memo()
        self._subject: object = None
        self._asked: object = None
        self._opened_at: int | None = None  # the document's revision, until the user looks away
        workspace.announced.connect(self._greet)
        workspace.document.loaded.connect(self._forget)
        workspace.display.changed.connect(self._stay)
        for signal in (workspace.changed, workspace.result_changed):
            signal.connect(self._follow)

    def _greet(self) -> None:
        self._opened_at, self._subject = self._workspace.document.revision, None
        self._follow()

    def _stay(self) -> None:
        self._opened_at = None

    def _forget(self) -> None:
        self._lane.cancel()
        self._memo, self._subject, self._opened_at = Memo(), None, None
        self._take([])

    def _follow(self) -> None:
        """While a result is on its way the doubts stay, or the columns would jump up and down."""
        workspace = self._workspace
        scene, pane, result = workspace.scene, workspace.pane, workspace.live.finished_result
        subject = scene.dataset.table.names, pane.mode, pane.settled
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


@dataclass(frozen=True, eq=False)
class Survey:
    """What the view shows of a dataset, whatever the pane."""

    dataset: Dataset
    outlines: Mapping[object, Outline]  # by the cells of each column of `dataset.by_id`
    keys: Sequence[str]  # the columns that one row could stand for, the likeliest first
    targets: Mapping[bool, Sequence[int]]  # the likeliest first, for classes and for amounts
    facts: Message

    @classmethod
    def of(cls, dataset: Dataset, last: "Survey | None") -> "Survey":
        """A change of roles keeps the outlines, which for a wide table are most of the work."""
        table, original = dataset.by_id, dataset.shaped.original or dataset.by_id
        known = last.outlines if last and last.dataset.alive is dataset.alive else {}
        outlines = map_items(
            lambda one: known.get(one.cells) or Outline.of(one, dataset.ids), table.columns
        )
        keys = [original.names[at] for at in repeating_ids(original)]
        keys += [
            one.name
            for one in original.columns
            if profile(one).kind in ("category", "ordered", "date")
        ]
        targets = {each: target_candidates(table, amounts=each).columns for each in (False, True)}
        rows = len(dataset.unfiltered) if dataset.shaped.original is None else len(original)
        size = Message(
            "{name} has {n:,} rows.", name=table.source.name or Message("The table"), n=rows
        )
        facts = Message.joined([size, *coverage(dataset)[-1:], *reading_notes(table.source)])
        return cls(
            dataset,
            dict(zip((one.cells for one in table.columns), outlines, strict=True)),
            keys,
            targets,
            facts,
        )


class Question(QWidget):
    """The sentence, and what it means for the rows."""

    def __init__(self, window: Shell, action: ActionOf) -> None:
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self._verb, self._for, self._from = (label(kind="sentence") for _ in range(3))
        self.target, self.per = (
            Picker(one, {None: ""}, None)
            for one in (Message("Target"), Message("What a row stands for"))
        )
        for picker in (self.target, self.per):
            picker.setProperty("kind", "sentence")
        self.facts, self._chips = label(kind="muted", wrap=True), column(spacing=6)
        self._shown: object = None
        links = [
            button(action(each), kind="link") for each in (data.HOW_IT_IS_READ, data.READ_AGAIN)
        ]
        for each in links:
            each.defaultAction().enabledChanged.connect(each.setVisible)
            each.setHidden(not each.isEnabled())
        words = row(self._verb, self.target, self._for, self.per, self._from)
        sentence = row(column(words, None, spacing=0), self._chips)
        sentence.setStretch(1, 1)
        below = row(self.facts, *links, spacing=18)
        below.setStretch(0, 1)
        self.setLayout(
            column(panel(column(sentence, below, spacing=6, margins=(16, 14, 16, 9)), "card"))
        )
        self._workspace.noticed.connect(self._outdate)
        self.target.picked.connect(self._predict)
        self.per.picked.connect(lambda: data.one_row_per(self._workspace, self.per.value))

    def show_survey(self, survey: Survey, target: int | None) -> None:
        dataset, pane = survey.dataset, self._workspace.pane
        table, shaping, settings = dataset.by_id, dataset.shaped.shaping, pane.settings
        predicts = settings.has_target or settings.needs_classes
        self.facts.setText(tr(survey.facts))
        if self._shown == (state := (survey, target, pane.mode, pane.features.aside)):
            return
        self._shown = state
        self._verb.setText(tr("Predict") if predicts else tr("Group"))
        self._for.setText(tr("for"))
        self._from.setText(tr("from"))
        for widget in (self.target, self._for):
            widget.setVisible(predicts)
        able = (
            at
            for at, one in enumerate(table.columns)
            if one.numbers is not None or not settings.has_target
        )
        places = (target, *survey.targets[settings.has_target], *able)
        _offer(
            self.target,
            {at: tr("choose a column") if at is None else table.names[at] for at in places},
            target,
        )
        keys = {
            name: tr("each {name}", name=name)
            if predicts
            else tr("one row for each {name}", name=name)
            for name in filter(None, (*survey.keys, shaping.per))
        }
        _offer(
            self.per,
            {None: tr("each row") if predicts else tr("the rows"), **keys},
            shaping.per,
        )
        chips = [self._chip(one, dataset.shaped.original or table) for one in shaping.filters]
        if (aside := pane.features.aside) and not predicts:
            back = partial(
                self._workspace.change,
                Message("Bring back the rows set aside"),
                "features.aside",
                (),
            )
            chips.append(
                _removable(label(tr("without far rows ({n:,})", n=len(aside)), "sentence"), back)
            )
        chips = chips or [label(tr("the whole table"), "sentence")]
        chips.append(link(tr("Add a filter"), partial(data.ask_for_filter, self._window)))
        count = CHIPS_IN_A_LINE + (not predicts and len(chips) == CHIPS_IN_A_LINE + 1)
        _refill(
            self._chips,
            [panel(row(*chips[at : at + count], None)) for at in range(0, len(chips), count)],
        )

    def _chip(self, old: Filter, table: Table) -> QWidget:
        words = link(
            shortened(tr(old.title(table)), 36), partial(data.ask_for_filter, self._window, old=old)
        )
        words.setProperty("kind", "sentence")
        remove = partial(with_filter, new=None, old=old)
        return _removable(
            words, partial(data.reshape, self._workspace, Message("Remove the filter"), remove)
        )

    def _outdate(self) -> None:
        """After a refusal, the words go back to what they were."""
        self._shown = None

    def _predict(self) -> None:
        if (target := self.target.value) is not None:
            choose = partial(change.with_target, target=target, pane=self._workspace.active)
            data.rework(self._workspace, Message("Choose the target"), choose)


def _offer(picker: Picker, options: Mapping[Any, str], value: object) -> None:
    """Be as wide as the chosen words, and open as wide as the longest."""
    picker.offer(options, value)
    width = picker.fontMetrics().horizontalAdvance
    picker.setFixedWidth(min(width(picker.currentText()), 300) + 48)
    picker.view().setMinimumWidth(min(width(max(options.values(), key=len)), 500) + 48)


def _removable(words: QWidget, remove: Callable[[], object]) -> QWidget:
    cross = button(text=tr("Remove"), kind="quiet")
    cross.setAccessibleName(
        tr("Remove {name}", name=words.accessibleName() or words.property("text"))
    )
    set_icon(cross, "close", "muted")
    cross.setIconSize(cross.iconSize() * 0.75)
    cross.clicked.connect(lambda: remove())
    return panel(row(words, cross, spacing=0, margins=(9, 0, 2, 0)), "chip")


def _refill(layout: QBoxLayout, widgets: Sequence[QWidget]) -> None:
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


class ColumnsView(OnDemand[Survey]):
    """While a newer survey is on its way the old one stays, and takes no clicks."""

    def __init__(self, window: Shell, action: ActionOf, doubts: Doubts) -> None:
        super().__init__(workspace := window.workspace, LOOKING)
        self.setAccessibleName(tr("Columns"))
        self._doubts, self._asked_doubts = doubts, column(spacing=6)
        self._survey: Survey | None = None
        self._questions: list[Message] = []
        self.question, self.list = Question(window, action), ColumnList()
        self.search = line_edit("", tr("Find a column"))
        self.search.setPlaceholderText(tr("Find a column"))
        self.search.setClearButtonEnabled(True)
        self.search.setMaximumWidth(180)
        self._add, self.count = (
            link(tr("Add a column"), partial(data.ask_for_aggregate, window)),
            label(kind="muted"),
        )
        self._fill, self._shapes = Choice(workspace, _FILL, _FILLS), Check(workspace, _SHAPES)
        self._fill.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
        preparation = row(
            label(tr("Preparation"), "muted"), PreparationPicker(workspace), self._fill
        )
        foot = row(
            self._add,
            self.search,
            self.count,
            None,
            self._shapes,
            preparation,
            spacing=14,
            margins=(11, 0, 8, 0),
        )
        card = panel(column(self.list, foot, spacing=6, margins=(4, 4, 4, 8)), "card")
        self.setLayout(
            layout := column(self.question, self._asked_doubts, card, margins=(0, 2, 0, 0))
        )
        layout.setStretchFactor(card, 1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.list.use_chosen.connect(self._use)
        self.list.roles_wanted.connect(self._offer_roles)
        self.list.treatments_wanted.connect(self._offer_treatments)
        for signal in (
            workspace.changed,
            workspace.result_changed,
            self.search.textChanged,
            doubts.changed,
        ):
            signal.connect(self._refresh)
        workspace.noticed.connect(self._refresh)
        workspace.document.loaded.connect(self.search.clear)

    def request(self) -> Request[Survey]:
        dataset, last = self.workspace.scene.dataset, self._survey
        return Request(dataset, lambda: [Survey.of(dataset, last)])

    def draw(self, value: Survey) -> None:
        self._survey = value
        self._refresh()

    def draw_nothing(self, reason: Message) -> None:
        if (
            self._survey is None
            or self._survey.dataset.table.names != self.workspace.scene.dataset.table.names
        ):
            self._survey = None
            self.list.show_lines(())
            self.question.facts.setText(tr(reason))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    @property
    def _space(self) -> Space | None:
        """The one on show, while it is of the same columns."""
        result, table = self.workspace.result, self.workspace.scene.dataset.table
        return result.space if result and result.space.dataset.table.names == table.names else None

    def _refresh(self) -> None:
        survey, space, pane = self._survey, self._space, self.workspace.pane
        if survey is None or not self.isVisible():
            return
        table = survey.dataset.by_id
        target = table.label if pane.settings.needs_classes else space.target if space else None
        self.question.show_survey(survey, target)
        lines, wanted = _lines(survey, space, target), self.search.text().strip().casefold()
        self.list.show_lines([line for line in lines if wanted in line.name.casefold()])
        said = [
            Message(
                "{n:,} of {total:,} used",
                n=sum(bool(line.is_used) for line in lines),
                total=len(lines),
            )
        ]
        if space and space.left_out:
            said.append(Message("rows left out for gaps: {n:,}", n=space.left_out))
        self.count.setText(tr(Message.joined(said, " · ")))
        self.search.setVisible(len(lines) > MANY_COLUMNS or bool(wanted))
        self._add.setVisible(survey.dataset.shaped.original is not None)
        has_gaps = any(outline.missing for outline in survey.outlines.values())
        self._fill.setVisible(has_gaps and not pane.features.automatic)
        self._shapes.setVisible(pane.features.automatic and not pane.settings.has_target)
        if self._questions != (questions := [doubt.question for doubt in self._doubts.open]):
            self._questions = questions
            _refill(
                self._asked_doubts, [self._strip(*each) for each in enumerate(self._doubts.open)]
            )

    def _strip(self, place: int, doubt: Doubt) -> QWidget:
        def answer(at: int) -> None:
            now = self._doubts.open[place]
            data.reshape(
                self.workspace, now.answers[at].title, partial(now.answered, answer=now.answers[at])
            )

        links = (link(tr(each.title), partial(answer, at)) for at, each in enumerate(doubt.answers))
        layout = row(
            label(tr(doubt.question), wrap=True), *links, spacing=20, margins=(16, 5, 16, 5)
        )
        layout.setStretch(0, 1)
        return panel(layout, "doubt")

    def _change(self, work: Callable[[Scene], Scene]) -> None:
        names = self.workspace.scene.dataset.table.names
        data.rework(
            self.workspace,
            CHANGE,
            lambda scene: work(scene) if scene.dataset.table.names == names else scene,
        )

    def _use(self, columns: Sequence[int], is_used: bool) -> None:
        """Of many columns, the target, the ids and the weight stay what they are."""
        roles = {line.column: line.is_used for line in self.list.lines}
        columns = [at for at in columns if len(columns) == 1 or roles[at] is not None]
        use = (
            partial(change.with_use, pane=self.workspace.active) if is_used else change.with_ignored
        )
        self._change(lambda scene: use(scene, columns))

    def _offer_roles(self, columns: Sequence[int], place: QPoint) -> None:
        workspace, first = self.workspace, columns[0]
        settings, shaping = workspace.pane.settings, workspace.scene.dataset.shaped.shaping
        predicts = settings.has_target or settings.needs_classes
        changes: dict[str, Callable[[Scene], Scene]] = {
            tr("Target") if predicts else tr("Label"): partial(
                change.with_target, target=first, pane=workspace.active
            ),
            tr("Id"): partial(change.with_ids, columns=columns),
        }
        if not predicts:
            changes[tr("Weight")] = partial(change.with_weight, column=first)
        if made := [one for at, one in enumerate(shaping.aggregates, 1) if at in columns]:
            changes[tr("Remove")] = partial(with_aggregates, added=(), removed=made)
        acts = {
            tr("Use"): partial(self._use, columns, True),
            tr("Describe"): partial(self._use, columns, False),
        }
        acts |= {title: partial(self._change, work) for title, work in changes.items()}
        pop_up(
            self, place, acts, next(line.role for line in self.list.lines if line.column == first)
        )

    def _offer_treatments(self, columns: Sequence[int], place: QPoint) -> None:
        """Of many columns, those are changed that can be taken in that way."""
        dataset, chosen = self.workspace.scene.dataset, dict(self.workspace.pane.features.choices)
        if columns[0] >= len(dataset.table.columns):
            return
        whole = dataset.table.columns[columns[0]]
        start = Variable.of(
            whole.take(dataset.ids[dataset.ids < len(whole)][:GLANCE]), profile(whole)
        )
        choices = {None: Message("Automatic")} | {
            one: KIND_TITLES[one] for one in choices_for(start)
        }
        acts = {
            tr(title): partial(
                self._change, partial(change.with_choice, columns=columns, choice=one)
            )
            for one, title in choices.items()
        }
        pop_up(self, place, acts, tr(choices.get(chosen.get(columns[0]), choices[None])))


def _lines(survey: Survey, space: Space | None, target: int | None) -> list[Line]:
    """A column counts as used if the fit took it. Until there is a fit, its role says."""
    table, lines = survey.dataset.by_id, []
    treatments = dict(zip(space.columns, space.recipe.treatments, strict=True)) if space else {}
    is_current = space is not None and space.dataset is survey.dataset and bool(space.columns)
    for at, each in enumerate(table.columns):
        outline, treatment = survey.outlines[each.cells], treatments.get(at)
        is_left_out = treatment.kind == "unused" if treatment else is_current
        is_used = each.role == "feature" and not is_left_out
        role = Message("Target") if at == target else _ROLES.get(each.role)
        kind = _KINDS.get(
            profile(each).kind, _KINDS["number"] if each.numbers is not None else Message("Text")
        )
        why, values = [], [outline.values]
        if treatment and space:
            why = reasons(
                treatment,
                outline.missing * space.settings.automatic,
                is_scaled=space.recipe.scaling.kind != "none",
            )
            kind = kind if is_left_out else KIND_TITLES[treatment.kind]
        if outline.missing:
            values.append(Message("{n:,} missing", n=outline.missing))
        if treatment and (is_left_out or treatment.missing_codes):
            values += [Message.joined(why)] * bool(why)
        title = role or (Message("Use") if is_used else Message("Describe"))
        texts = (tr(kind), outline.bars, tr(Message.joined(values, " · ")), tr(Message.joined(why)))
        lines.append(Line(at, each.name, tr(title), None if role else is_used, *texts))
    return lines
