"""The Columns view: the question, its open doubts, and the part that each column plays."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from nearfield.data.kinds import GLANCE, profile
from nearfield.messages import Message
from nearfield.pipeline.encoders import KIND_TITLES
from nearfield.pipeline.variable import Variable
from nearfield.scene.columns import with_choice, with_ignored, with_role, with_target, with_use
from nearfield.scene.shaping import with_aggregates
from nearfield.summary.outline import DESCRIBE, ROLES, TARGET, USE, Survey
from nearfield_desktop.commands import data
from nearfield_desktop.commands.command import ActionOf, Shell
from nearfield_desktop.panels.axes import PreparationPicker
from nearfield_desktop.panels.sentence import LOOKING, Doubts, Sentence
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.column_list import ColumnList
from nearfield_desktop.widgets.controls import Check, Choice, Setting
from nearfield_desktop.widgets.on_demand import OnDemand, Request

MANY_COLUMNS = 12  # more can be searched
_CHANGE, _AUTOMATIC = Message("Change the columns"), Message("Automatic")
_FILL = Setting("features.fill", Message("Missing values"))
_FILLS = {None: Message("Leave out rows with gaps"), "median": Message("Fill gaps with the median")}
_ONE_UNIT = Message("The numbers share a unit, so they are not standardised.")
_SHAPES = Setting(
    "features.shapes",
    Message("Compare shapes"),
    Message("Take out each row's level, so that rows which rise and fall alike are near."),
)


class ColumnsView(OnDemand[Survey]):
    """While a newer survey of the same columns is on its way, the old one stays."""

    def __init__(self, window: Shell, action: ActionOf, doubts: Doubts) -> None:
        super().__init__(workspace := window.workspace, LOOKING, tr("Columns"))
        self._survey: Survey | None = None
        self.sentence, self.list = Sentence(window, action, doubts), ColumnList()
        self.search, self.count = ui.search_field(tr("Find a column"), 180), ui.ElidedLabel("muted")
        self._add = ui.link(tr("Add a column"), partial(data.ask_for_aggregate, window))
        self._fill, self._shapes = Choice(workspace, _FILL, _FILLS), Check(workspace, _SHAPES)
        self._fill.setMinimumContentsLength(20)
        self._unit = QCheckBox(tr("One unit"))
        self._unit.setAccessibleName(self._unit.text())
        self._unit.setToolTip(as_tooltip(tr(_ONE_UNIT)))
        preparation = ui.row(ui.label(tr("Preparation"), "muted"), PreparationPicker(workspace))
        left, right = (self._add, self.search, self.count), (self._shapes, self._unit, preparation)
        foot = ui.row(*left, None, *right, self._fill, spacing=14, margins=(11, 0, 8, 0))
        card = ui.panel(ui.column(self.list, foot, spacing=6, margins=(4, 4, 4, 8)), "card")
        self.setLayout(ui.column(self.sentence, card, margins=(0, 2, 0, 0), grow=card))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.list.use_chosen.connect(self._use)
        self.list.roles_wanted.connect(self._offer_roles)
        self.list.treatments_wanted.connect(self._offer_treatments)
        self._unit.clicked.connect(lambda on: workspace.change(_CHANGE, "features.same_unit", on))
        ui.connect(self._refresh, workspace.changed, workspace.result_changed, workspace.noticed)
        self.search.textChanged.connect(self._refresh)
        workspace.document.loaded.connect(self.search.clear)

    def request(self) -> Request[Survey]:
        dataset, last = self.workspace.scene.dataset, self._survey
        return Request(dataset, lambda: [Survey.of(dataset, last)])

    def draw(self, value: Survey) -> None:
        self._survey = value
        self._refresh()

    def draw_nothing(self, reason: Message) -> None:
        names = self.workspace.scene.dataset.table.names
        if not (self._survey and self._survey.dataset.table.names == names):
            self._survey = None
            self.list.show_lines(())
            self.sentence.facts.setText(tr(reason))

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self._refresh()
        return is_handled

    def _refresh(self) -> None:
        survey, result, pane = self._survey, self.workspace.result, self.workspace.pane
        if survey is None or not self.isVisible():
            return
        is_alike = result and result.space.dataset.table.names == survey.dataset.table.names
        space = result.space if result and is_alike else None
        target = space.target if space else None
        target = survey.dataset.by_id.label if pane.settings.needs_classes else target
        self.sentence.show_survey(survey, target)
        lines, wanted = survey.lines(space, target), self.search.text().strip().casefold()
        self.list.show_lines([line for line in lines if wanted in line.name.casefold()])
        used = sum(bool(line.is_used) for line in lines)
        said = [Message("{n:,} of {total:,} used", n=used, total=len(lines))]
        if space and space.left_out:
            said.append(Message("rows left out for gaps: {n:,}", n=space.left_out))
        self.count.setText(tr(Message.joined(said, " · ")))
        self.search.setVisible(len(lines) > MANY_COLUMNS or bool(wanted))
        self._add.setVisible(survey.dataset.shaped.original is not None)
        has_gaps = any(outline.missing for outline in survey.outlines.values())
        infers, is_kmeans = pane.features.preset.infers, pane.mode == "kmeans"
        self._fill.setVisible(has_gaps and not infers)
        kinds = {one.kind for one in space.recipe.treatments} - {"unused"} if space else set()
        self._unit.setVisible(infers and is_kmeans and kinds == {"number"})
        self._unit.setChecked(bool(space and space.recipe.scaling.kind == "none"))
        self._shapes.setVisible((infers and is_kmeans) or pane.features.shapes)

    def _change(self, work: data.Change) -> None:
        if self._survey:
            data.rework(self.workspace, _CHANGE, work, names=self._survey.dataset.by_id.names)

    def _use(self, columns: Sequence[int], is_used: bool) -> None:
        """Of many columns, the target, the ids and the weight stay what they are."""
        kept = {line.column for line in self.list.lines if line.is_used is None and columns[1:]}
        columns, pane = [at for at in columns if at not in kept], self.workspace.active
        change = partial(with_use, pane=pane) if is_used else with_ignored
        self._change(lambda scene: change(scene, columns))

    def _offer_roles(self, columns: Sequence[int], place: QPoint) -> None:
        first, workspace = columns[0], self.workspace
        is_kmeans, shaping = workspace.pane.mode == "kmeans", workspace.scene.dataset.shaped.shaping
        target = partial(with_target, target=first, pane=workspace.active)
        changes: dict[Message, data.Change] = {ROLES["label"] if is_kmeans else TARGET: target}
        changes[ROLES["id"]] = partial(with_role, columns=columns, role="id")
        if is_kmeans:
            changes[ROLES["weight"]] = partial(with_role, columns=columns, role="weight")
        if made := [one for at, one in enumerate(shaping.aggregates, 1) if at in columns]:
            changes[Message("Remove")] = partial(with_aggregates, removed=made)
        acts = {tr(one): partial(self._use, columns, one == USE) for one in (USE, DESCRIBE)}
        acts |= {tr(title): partial(self._change, work) for title, work in changes.items()}
        role = next(line.role for line in self.list.lines if line.column == first)
        ui.pop_up(self, place, acts, tr(role))

    def _offer_treatments(self, columns: Sequence[int], place: QPoint) -> None:
        assert self._survey is not None
        whole = self._survey.dataset.by_id.columns[columns[0]]
        start = Variable.of(whole.take(self._survey.dataset.ids[:GLANCE]), profile(whole))
        titles = {one: KIND_TITLES[one] if one else _AUTOMATIC for one in (None, *start.choices())}
        acts = {
            tr(title): partial(self._change, partial(with_choice, columns=columns, choice=one))
            for one, title in titles.items()
        }
        chosen = dict(self.workspace.pane.features.choices).get(columns[0])
        ui.pop_up(self, place, acts, tr(titles.get(chosen, _AUTOMATIC)))
