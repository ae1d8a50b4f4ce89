"""The Table view: the rows with the result that the canvas shows, to look through and edit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy

from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.analysis.knn import KnnResult
from nearfield.analysis.labelling import Labelling, with_predictions_accepted
from nearfield.analysis.regression import RegressionResult
from nearfield.analysis.result import Memo
from nearfield.analysis.rows import Group, OtherFile, Scope, Subset
from nearfield.analysis.supervised import Supervised
from nearfield.arrays import Rows
from nearfield.cluster.problem import Step
from nearfield.listing import DISPUTED, LabelledRows, Listing, Query
from nearfield.messages import InputError, Message, shortened
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.typed import FEW_ROWS
from nearfield_desktop.commands import data, edit, export, run
from nearfield_desktop.commands.command import ActionOf, Shell
from nearfield_desktop.dialogs.classes import MOST_LISTED
from nearfield_desktop.panels.grid import RowGrid, group_swatch
from nearfield_desktop.panels.nearest import NearestPanel
from nearfield_desktop.panels.timeline import MidRunLine
from nearfield_desktop.panels.typing import CellEntry
from nearfield_desktop.playback import AT_END
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Picker
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request

TYPING_MS = 150  # the pause after which a search starts
QUICK_RANGES = 10_000  # rows; more are listed before their ranges are known
LISTING = Message("Listing the rows…")
_HOW_TO_TYPE = Message(
    "Type over a cell to change it. To add points, type or paste in the row marked +."
)
_MID_RUN = Message("These are the clusters at “{step}”, before the run's end.")


class ScopePicker(Picker):
    """All rows, the selected ones, a cluster, a class, or the last other file that was labelled."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(Message("Rows to list"), {}, None)
        self._workspace = workspace
        self.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumContentsLength(14)
        self.setMaximumWidth(360)
        self.picked.connect(lambda: workspace.display.list_rows(self.value))
        workspace.document.loaded.connect(lambda: self.offer({}, None))

    def refill(self, source: LabelledRows) -> None:
        workspace = self._workspace
        current, dataset, result = workspace.display.rows, workspace.scene.dataset, workspace.result
        names = {"cluster": tuple[str, ...](), "class": dataset.classes}
        if isinstance(result, KMeansResult):
            names["cluster"] = cluster_names(result.named(workspace.pane))
        others = [each for each in (current, *self.options) if isinstance(each, OtherFile)]
        scopes: list[Scope] = [None, *others[:1], *[current] * isinstance(current, Subset)]
        if (ids := workspace.selection) is not None:
            selected = Subset(Message("Selected rows"), ids, outlasts_result=True)
            scopes += [selected] * (not (isinstance(current, Subset) and current.ids is ids))
        scopes += [DISPUTED] * (workspace.pane.settings.needs_classes and current is not DISPUTED)
        scopes += [Group("cluster", code) for code in range(len(names["cluster"]))]
        if dataset.table.label is not None or dataset.codes.max(initial=UNLABELLED) != UNLABELLED:
            codes = range(UNLABELLED, len(dataset.classes))[:MOST_LISTED]
            scopes += [Group("class", code) for code in codes]
        if isinstance(current, Group) and current not in scopes:
            if workspace.live.finished_result and current.code >= len(names[current.kind]):
                workspace.display.list_rows(None)  # the group is no more
                return
            scopes.append(current)
        self.offer({scope: _title_of(scope, names) for scope in scopes}, current)
        for at, scope in enumerate(self.options):
            if isinstance(scope, Group):
                self.setItemIcon(at, group_swatch(source, scope.kind, scope.code))


def _title_of(scope: Scope, group_names: Mapping[str, Sequence[str]]) -> str:
    if not isinstance(scope, Group):
        return tr(scope.title) if scope else tr("All rows")
    code, names = scope.code, group_names[scope.kind]
    if code == UNLABELLED:
        return tr("Unlabelled")
    name = shortened(names[code] if code < len(names) else str(code), 60)
    if scope.kind == "class":
        return tr("Class {name}", name=name)
    return tr("Cluster {name}", name=name) if name == str(code) else name


@dataclass(frozen=True, eq=False)
class Page:
    listing: Listing
    query: Query
    step: Step | None
    is_whole: bool  # else the ranges of its estimates are still to come
    is_stale: bool  # held, where listing afresh would give other rows or another order


class TableView(OnDemand[Page]):
    """While newer rows are on their way the old ones stay, under the name of their own step.

    As in a spreadsheet, an edit neither sorts nor narrows the list again: the list is held.
    """

    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__(workspace, LISTING)
        self._query, self._memo, self._is_choosing = Query(), Memo(), False
        self._page: Page | None = None
        self._is_held, self._seen = False, (workspace.scene.dataset, workspace.pane.inputs())
        self.grid, self.scope = RowGrid(tr("Rows")), ScopePicker(workspace)
        self.search, self.count = ui.search_field(tr("Find text"), 200), ui.ElidedLabel("muted")
        self._advice = ui.label(tr(_HOW_TO_TYPE), "small")
        self._remarks = ui.label(kind="small", wrap=True, name=tr("About the other file"))
        self._chosen_others: Rows | None = None  # the selection, among another file's rows
        self.nearest = NearestPanel(workspace, self._chosen_row, self._choose)
        self._export = ui.link(tr("Export these rows…"), self._export_listed)
        self.mid_run = MidRunLine(workspace.playback, _MID_RUN)
        self._centres = ui.button(action(run.TYPE_CENTRES), kind="link")
        self._accept = ui.link(tr("Accept the prediction"), self._accept_predictions)
        self._refresh = ui.link(tr("Refresh the list"), self._let_go)
        filtering = ui.button(action(data.FILTER), kind="link")
        links = ui.row(self._accept, self._export, self._centres, filtering, spacing=14)
        top = ui.row(self.scope, self.search, 4, self.count, self._refresh, None, links)
        card = ui.panel(ui.column(self.grid, margins=(4, 4, 4, 4)), "card")
        # Whatever comes and goes is below the rows, so that they stay put under the mouse.
        below = self.mid_run, self._advice, self._remarks, self.nearest
        self.setLayout(ui.column(top, card, *below, margins=(0, 2, 0, 0), grow=card))
        for part in (self.nearest, self._accept, self._export, self._refresh, self._remarks):
            part.hide()
        self._entry = CellEntry(workspace, self.grid)
        # A click with the brush would spray points over those that were typed.
        self._entry.entered.connect(action(edit.TAKE_TOOL[0]).trigger)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._connect()

    def _connect(self) -> None:
        workspace, header, entry = self.workspace, self.grid.horizontalHeader(), self._entry
        pause = QTimer(self, singleShot=True, interval=TYPING_MS)
        pause.timeout.connect(lambda: self._ask(text=self.search.text()))
        self.search.textChanged.connect(lambda: pause.start())
        header.sectionClicked.connect(self._sort)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_shaping)
        self.grid.chosen.connect(self._select)
        self.grid.typing_ended.connect(self.redraw)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.commanded.connect(self.grid.finish_typing)
        workspace.document.loaded.connect(self._start_over)
        workspace.changed.connect(self._follow_scene)
        ui.connect(self._follow_added_rows, workspace.changed, entry.entered, entry.settled)
        workspace.playback.changed.connect(self.follow)
        workspace.display.changed.connect(self._follow_display)

    def showEvent(self, event: QShowEvent) -> None:
        self._is_held = False
        super().showEvent(event)
        self._follow_selection()
        self.grid.setFocus()

    def request(self) -> Request[Page] | Message:
        workspace, memo = self.workspace, self._memo
        result, step = workspace.result, workspace.step
        query = replace(self._query, within=workspace.display.rows)
        if isinstance(query.within, OtherFile):
            result, step = workspace.live.finished_result, None
        if result is None:
            return WAITING
        pane = replace(result.pane, named_rows=workspace.pane.named_rows)
        is_slow = isinstance(result, RegressionResult) and len(result.space.ids) > QUICK_RANGES
        page, is_held = self._page, self._is_held
        has_ranges = page and page.is_whole and page.listing.source.result is result

        def listed(source: LabelledRows, is_whole: bool = True) -> Page:
            listing = fresh = Listing.of(source, query, memo)
            if page and page.query.within == query.within and not source.new:
                may_move = query != page.query or query == Query()
                listing = fresh.in_place_of(page.listing, may_move=may_move, is_held=is_held)
            is_stale = result.finished and not np.array_equal(listing.ids, fresh.ids)
            return Page(listing, query, step, is_whole, is_stale)

        def pages() -> Iterator[Page]:
            if isinstance(query.within, OtherFile):
                yield listed(memo.call(LabelledRows.of_other, result, pane, query.within.table))
                return
            if is_slow and not has_ranges:
                yield listed(LabelledRows.of(result, pane, step, ranges=False), is_whole=False)
            yield listed(memo.call(LabelledRows.of, result, pane, step))

        key, subject = (result, pane, step, query, is_held), (result.space.dataset, query)
        return Request(key, pages, subject)

    def draw(self, value: Page) -> None:
        listing, (row_id, key) = value.listing, self.grid.cursor_cell
        new_keys, keys = ([one.key for one in of.fields] for of in (listing.source, self.grid.rows))
        rows_stay = value.query == Query() or listing.held is not None
        if self.grid.is_typing and not (rows_stay and new_keys == keys):
            return  # cells may have changed places, and the typing would go to another one
        before, self._page = self._page, value
        is_another_list = before is None or before.query != value.query
        if before is None or before.query.within != value.query.within:
            self._chosen_others = None
        self._show_rows()
        self.scope.refill(listing.source)
        said = [*new.misfits, *new.remarks] if (new := listing.source.new) else []
        lines = [Message.joined(said)] * bool(said) + (new.sizes if new else [])
        ui.say(self._remarks, Message.joined(lines, "\n"))
        is_predicted = isinstance(listing.source.result, Supervised)
        self._export.setVisible(is_predicted or value.query != Query())
        self._refresh.setVisible(value.is_stale)
        self._accept.setEnabled(listing.source.result.finished)
        total, listed = len(listing.source.dataset), len(listing.rows)
        self.count.setText(
            tr("{n:,} of {total:,} rows", n=listed, total=total) if listed < total else ""
        )
        has_centres = "centres" in self.workspace.drawing.tools
        self._centres.setVisible(has_centres and total <= FEW_ROWS and not new)
        self.mid_run.show_step(value.step)
        self.grid.put_cursor(row_id if self._is_held and not is_another_list else None, key)
        if is_another_list:
            self.grid.scrollToTop()
            self._follow_selection()
        if not (listed or self.grid.currentIndex().column() > 0):
            self.grid.start_at(0)
        self.nearest.follow()

    def draw_nothing(self, reason: Message) -> None:
        if reason is not LISTING:
            self._page = None
            self._show_rows()
            for part in (self.mid_run, self._export, self._refresh, self._remarks):
                part.hide()
            self.count.setText(tr(reason))
            if reason is not WAITING and isinstance(self.workspace.display.rows, OtherFile):
                self.workspace.complain(reason)  # the model no longer suits that file
                self.workspace.display.list_rows(None)

    @property
    def _spare_rows(self) -> int:
        """Rows that were typed a moment ago keep their places until the listing has them."""
        page = self._page
        if page is None or page.query.within is not None or page.query.text.strip():
            return 0
        ids = max(len(self.workspace.scene.dataset.alive), self._entry.ids_in_use)
        return 1 + max(ids - len(page.listing.source.dataset.alive), 0)

    def _show_rows(self) -> None:
        page, spare = self._page, self._spare_rows
        if page is None:
            self.grid.show_rows(None)
        else:
            self.grid.show_rows(page.listing, spare, page.query, self._selection)
        self._advice.setVisible(bool(page and spare and len(page.listing.rows) <= FEW_ROWS))

    def _follow_added_rows(self) -> None:
        rows = self.grid.rows
        if self.isVisible() and rows.rowCount() != rows.listed + self._spare_rows:
            self._show_rows()

    def _offer_shaping(self, place: QPoint) -> None:
        header, window = self.grid.horizontalHeader(), self.window()
        dataset, at = self.workspace.scene.dataset, header.logicalIndexAt(place)
        name = self.grid.rows.fields[at - 1].column.name if at > 0 else ""
        can_shape = name in dataset.table.names and not (dataset.photo or self._lists_others)
        if not (can_shape and isinstance(window, Shell)):
            return
        short = shortened(name)
        acts = {tr("Filter by {name}…", name=short): partial(data.ask_for_filter, window, name)}
        if dataset.shaped.original is None:
            group = partial(data.one_row_per, self.workspace, name)
            acts[tr("One row for each {name}", name=short)] = group
        ui.pop_up(self, header.mapToGlobal(place), acts)

    def _sort(self, section: int) -> None:
        """A heading sorts upwards, then downwards, and then gives the rows their own order back.

        A probability sorts downwards first.
        """
        field, query = self.grid.rows.fields[section - 1] if section else None, self._query
        if field and field.key != query.sorted_by:
            self._ask(sorted_by=field.key, descending=field.is_probability)
        elif field and query.descending == field.is_probability:
            self._ask(descending=not query.descending)
        else:
            self._ask(sorted_by=None, descending=False)

    def _ask(self, **changes: object) -> None:
        self._query = replace(self._query, **changes)  # type: ignore[arg-type]
        self._let_go()

    def _let_go(self) -> None:
        self._is_held = False
        self.follow()

    def _follow_scene(self) -> None:
        """Edits of the rows in sight hold the list. Any other change may outdate what it lists."""
        workspace, (was, inputs) = self.workspace, self._seen
        dataset, rows = workspace.scene.dataset, workspace.display.rows
        self._seen = dataset, workspace.pane.inputs()
        if self._seen == (was, inputs):
            return
        parts = [(each.shaped, each.feature_columns, each.table.label) for each in (was, dataset)]
        self._is_held = self.isVisible() and dataset is not was and parts[0] == parts[1]
        if isinstance(rows, Subset) and not (self._is_held or rows.outlasts_result):
            workspace.display.list_rows(None)

    def _follow_display(self) -> None:
        """Rows that another view asks for are listed whole, and in that view's order."""
        is_another = self._page and self._page.query.within != self.workspace.display.rows
        self._is_held &= not is_another
        if is_another and not self.isVisible():
            self._start_over()
        self.follow()

    def _start_over(self) -> None:
        self._query, self._memo = Query(), Memo()
        self.search.clear()
        self.draw_nothing(WAITING)

    @property
    def _lists_others(self) -> bool:
        return bool(self._page and self._page.listing.source.new)

    @property
    def _selection(self) -> Rows | None:
        return self._chosen_others if self._lists_others else self.workspace.selection

    def _chosen_row(self) -> tuple[LabelledRows, int] | None:
        ids = self._selection
        return (self._page.listing.source, int(ids[0])) if self._page and ids is not None else None

    def _choose(self, ids: Rows | None) -> None:
        if self._lists_others:
            self._chosen_others = ids if ids is not None and len(ids) else None
            self._follow_selection()
        else:
            self.workspace.select(ids)

    def _select(self) -> None:
        if self._page:
            ids = self._page.listing.ids[self.grid.marked]
            alive = self.workspace.scene.dataset.alive
            if not self._lists_others:
                ids = ids[ids < len(alive)]  # the grid may lag behind an undo
                ids = ids[alive[ids]]
            self._is_choosing = True
            self._choose(ids)
            self._is_choosing = False

    def _export_listed(self) -> None:
        if self._page and isinstance(window := self.window(), Shell):
            self.workspace.playback.follow(AT_END)  # to show what will be written
            export.export_listed(window, self._page.listing, self._page.query)

    def _accept_predictions(self) -> None:
        """Only what is on show is accepted, so the result must be that of the scene as it is."""
        workspace, result = self.workspace, self._page and self._page.listing.source.result
        if (ids := workspace.selection) is None or not isinstance(result, KnnResult | Labelling):
            return

        def accepted(dataset: Dataset) -> Dataset:
            if dataset is not result.space.dataset:
                raise InputError("The data changed meanwhile. Please try again.")
            return with_predictions_accepted(result, ids)

        workspace.edits.put(
            accepted, partial(workspace.edit_classes, Message("Accept the prediction"))
        )

    def _follow_selection(self) -> None:
        selection = self._selection
        if not (self.isVisible() and self._page):
            return
        can_accept = self.workspace.pane.settings.needs_classes and not self._lists_others
        self._accept.setVisible(selection is not None and can_accept)
        self.nearest.setVisible(selection is not None and len(selection) == 1)
        self.nearest.follow()
        self.scope.refill(self._page.listing.source)
        if self._is_choosing:
            return
        self.grid.mark(self._page.listing.marked(selection))
        if self.grid.marked.any():
            first = self.grid.rows.index(int(self.grid.marked.argmax()), 0)
            self.grid.setCurrentIndex(first)
            self.grid.scrollTo(first, RowGrid.ScrollHint.PositionAtCenter)
