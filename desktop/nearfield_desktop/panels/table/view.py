"""The Table view: the rows with the result that the canvas shows, to look through and edit."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy

from nearfield.analysis.memo import Memo
from nearfield.analysis.result import Result
from nearfield.cluster.steps import Step
from nearfield.export.listing import LabelledRows, Listing, Query
from nearfield.messages import Message
from nearfield.scene.settings import Pane
from nearfield.scene.typed import FEW_ROWS
from nearfield_desktop.base.text import tr
from nearfield_desktop.commands import data, edit, run
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.panels.mid_run import MidRunLine
from nearfield_desktop.panels.table.entry import CellEntry
from nearfield_desktop.panels.table.grid import RowGrid
from nearfield_desktop.panels.table.nearest import NearestPanel
from nearfield_desktop.panels.table.scope import ScopePicker
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.widgets.layout import (
    ElidedLabel,
    button,
    column,
    label,
    line_edit,
    panel,
    row,
)
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request

TYPING_MS = 150  # the pause after which a search starts
LISTING = Message("Listing the rows…")


@dataclass(frozen=True, eq=False)
class Page:
    listing: Listing
    query: Query
    step: Step | None


class TableView(OnDemand[Page]):
    """While newer rows are on their way the old ones stay, under the name of their own step."""

    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__(workspace, LISTING)
        self._query, self._memo, self._is_choosing = Query(), Memo(), False
        self._page: Page | None = None
        self.grid, self.scope = RowGrid(tr("Rows")), ScopePicker(workspace)
        self.search = line_edit("", tr("Find text"))
        self.search.setPlaceholderText(tr("Find text"))
        self.search.setClearButtonEnabled(True)
        self.search.setMaximumWidth(200)
        self.count = ElidedLabel("muted")
        self._advice = label(
            tr("Type over a cell to change it. To add points, type or paste in the row marked +."),
            "small",
        )
        self.nearest = NearestPanel(
            workspace, lambda: self._page.listing.source if self._page else None
        )
        self.mid_run = MidRunLine(workspace.playback, _passing)
        self._centres = button(action(run.TYPE_CENTRES), kind="link")
        links = row(self._centres, button(action(data.COLUMNS), kind="link"), spacing=14)
        top = row(self.scope, self.search, 4, self.count, None, links)
        card = panel(column(self.grid, margins=(4, 4, 4, 4)), "card")
        # Whatever comes and goes is below the rows, so that they stay put under the mouse.
        layout = column(top, card, self.mid_run, self._advice, self.nearest, margins=(0, 2, 0, 0))
        layout.setStretchFactor(card, 1)
        self.setLayout(layout)
        self.nearest.hide()
        self._entry = CellEntry(workspace, self.grid)
        # A click with the brush would spray points over those that were typed.
        self._entry.entered.connect(action(edit.TAKE_TOOL[0]).trigger)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._connect()

    def _connect(self) -> None:
        workspace, header = self.workspace, self.grid.horizontalHeader()
        pause = QTimer(self, singleShot=True, interval=TYPING_MS)
        pause.timeout.connect(lambda: self._ask(text=self.search.text()))
        self.search.textChanged.connect(lambda: pause.start())
        header.sectionClicked.connect(self._sort)
        self.grid.chosen.connect(self._select)
        self.grid.typing_ended.connect(self.redraw)
        workspace.selection_changed.connect(self._follow_selection)
        workspace.commanded.connect(self.grid.finish_typing)
        workspace.document.loaded.connect(self._start_over)
        for signal in (workspace.changed, self._entry.entered, self._entry.settled):
            signal.connect(self._follow_added_rows)
        workspace.playback.changed.connect(self.follow)
        workspace.display.changed.connect(self._follow_display)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_selection()
        self.grid.setFocus()

    def request(self) -> Request[Page] | Message:
        workspace, memo = self.workspace, self._memo
        result, step = workspace.result, workspace.step
        if result is None:
            return WAITING
        query = replace(self._query, within=workspace.display.rows)
        pane = replace(result.pane, named_rows=workspace.pane.named_rows)
        return Request(
            (result, pane, step, query),
            lambda: [_page(result, pane, step, query, memo)],
            subject=(result.space.dataset, query),
        )

    def draw(self, value: Page) -> None:
        if self.grid.is_typing and value.query != Query():
            return  # the rows may have changed places, and the typing would go to another one
        before, self._page, listing = self._page, value, value.listing
        is_another_list = before is None or before.query != value.query
        self._show_rows()
        self.scope.refill(listing.source)
        total, listed = len(listing.source.dataset), len(listing.rows)
        self.count.setText(
            tr("{n:,} of {total:,} rows", n=listed, total=total) if listed < total else ""
        )
        self._centres.setVisible(total <= FEW_ROWS and "centres" in self.workspace.drawing.tools)
        self.mid_run.show_step(value.step)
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
            self.mid_run.hide()
            self.count.setText(tr(reason))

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
        self.grid.rows.query = page.query if page else Query()
        self.grid.show_rows(page.listing if page else None, spare)
        self.grid.mark(page.listing.marked(self.workspace.selection) if page else np.zeros(0, bool))
        self._advice.setVisible(bool(page and spare and len(page.listing.rows) <= FEW_ROWS))

    def _follow_added_rows(self) -> None:
        rows = self.grid.rows
        if self.isVisible() and rows.rowCount() != rows.listed + self._spare_rows:
            self._show_rows()

    def _sort(self, section: int) -> None:
        """A heading sorts upwards, then downwards, and then gives the rows their own order back."""
        key, query = self.grid.rows.fields[section - 1].key if section else None, self._query
        is_again = key is not None and key == query.sorted_by
        if is_again and query.descending:
            self._ask(sorted_by=None, descending=False)
        else:
            self._ask(sorted_by=key, descending=is_again)

    def _ask(self, **changes: object) -> None:
        self._query = replace(self._query, **changes)  # type: ignore[arg-type]
        self.follow()

    def _follow_display(self) -> None:
        """Rows that another view asks for are listed whole, and in that view's order."""
        if (
            self._page
            and self._page.query.within != self.workspace.display.rows
            and not self.isVisible()
        ):
            self._start_over()
        self.follow()

    def _start_over(self) -> None:
        self._query, self._memo = Query(), Memo()
        self.search.clear()
        self.draw_nothing(WAITING)

    def _select(self) -> None:
        if self._page:
            ids, alive = (
                self._page.listing.ids[self.grid.marked],
                self.workspace.scene.dataset.alive,
            )
            ids = ids[ids < len(alive)]  # the grid may lag behind an undo
            self._is_choosing = True
            self.workspace.select(ids[alive[ids]])
            self._is_choosing = False

    def _follow_selection(self) -> None:
        selection = self.workspace.selection
        if not (self.isVisible() and self._page):
            return
        self.nearest.setVisible(selection is not None and len(selection) == 1)
        self.scope.refill(self._page.listing.source)
        if self._is_choosing:
            return
        self.grid.mark(self._page.listing.marked(selection))
        if self.grid.marked.any():
            first = self.grid.rows.index(int(self.grid.marked.argmax()), 0)
            self.grid.setCurrentIndex(first)
            self.grid.scrollTo(first, RowGrid.ScrollHint.PositionAtCenter)


def _passing(step: Message) -> Message:
    return Message("These are the clusters at “{step}”, before the run's end.", step=step)


def _page(result: Result, pane: Pane, step: Step | None, query: Query, memo: Memo) -> Page:
    source = memo.call("rows", LabelledRows.of, result, pane, step)
    return Page(Listing.of(source, query, memo), query, step)
