"""The card under the Table: the chosen row's nearest rows, and the reasons for its prediction."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QModelIndex

from nearfield.analysis.explanations import Queries
from nearfield.analysis.rows import nearest_rows
from nearfield.arrays import Floats, Rows
from nearfield.charts.numbers import Notation
from nearfield.data.table import Column
from nearfield.listing import Field, LabelledRows, Listing
from nearfield.messages import InputError, Message
from nearfield.summary.content import Grid, Quantity
from nearfield_desktop.panels.grid import RowGrid
from nearfield_desktop.panels.summary import copy_table
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request

COUNT, IN_SIGHT = 20, 5


@dataclass(frozen=True, eq=False)
class Nearest:
    title: Message
    note: Message
    listing: Listing

    @property
    def grid(self) -> Grid:
        fields, rows = self.listing.source.fields, self.listing.rows.tolist()

        def cell(column: Column, at: int) -> str | Quantity:
            if column.numbers is None or np.isnan(column.numbers[at]):
                return column.text_at(at)
            return Quantity(column.numbers[at], Notation(6, grouped=False))

        cells = [[str(at + 1), *(cell(each.column, at) for each in fields)] for at in rows]
        return Grid([Message("Row"), *(each.title for each in fields)], cells)


class NearestPanel(OnDemand[Nearest]):
    def __init__(
        self,
        workspace: Workspace,
        chosen: Callable[[], tuple[LabelledRows, int] | None],
        choose: Callable[[Rows | None], None],
    ) -> None:
        super().__init__(workspace, Message("Measuring…"), kind="card")
        self._chosen, self._choose = chosen, choose
        self._title = ui.label(kind="strong")
        self._note = ui.label(wrap=True, name=tr("Main reasons"))
        self.grid = RowGrid(tr("Nearest rows"))
        self.grid.horizontalHeader().setSectionsClickable(False)
        row_height = self.grid.verticalHeader().defaultSectionSize()
        self.grid.setFixedHeight((IN_SIGHT + 1) * row_height + 18)
        self.grid.doubleClicked.connect(self._go_to)
        links = ui.link(tr("Copy"), self._copy), ui.link(tr("Close"), lambda: choose(None))
        heading = ui.row(self._title, None, *links, spacing=12)
        top = ui.column(heading, self._note, spacing=0, margins=(10, 0, 10, 0))
        self.setLayout(ui.column(top, self.grid, spacing=2, margins=(4, 6, 4, 4)))

    def request(self) -> Request[Nearest] | Message:
        result, chosen = self.workspace.result, self._chosen()
        if not (result and chosen) or chosen[0].result.space.dataset is not result.space.dataset:
            return WAITING
        return Request(chosen, lambda: [_around(*chosen)])

    def draw(self, value: Nearest) -> None:
        self._title.setText(tr(value.title))
        self._note.setText(tr(value.note))
        self.grid.show_rows(value.listing)

    def draw_nothing(self, reason: Message) -> None:
        self._title.setText(tr("Nearest rows"))
        self._note.setText(tr(reason))
        self.grid.show_rows(None)

    def _copy(self) -> None:
        if found := self.value:
            copy_table(found.grid, [found.title, found.note])
            self.workspace.notify(Notice(Message("Copied.")))

    def _go_to(self, index: QModelIndex) -> None:
        chosen, listing = self._chosen(), self.grid.rows.listing
        if listing and chosen and not chosen[0].new:
            self._choose(listing.ids_at(index.row(), 1))


def _around(source: LabelledRows, row_id: int) -> Nearest:
    if not len(places := source.places(np.array([row_id]))):
        raise InputError("The data changed meanwhile. Please try again.")
    place = int(places[0])
    if queries := source.queries:
        return _explained(source, queries, place)
    if source.new:
        raise InputError("Only a prediction of KNN or regression has reasons to show.")
    found = nearest_rows(source.result, row_id, COUNT)
    note = Message(
        "{metric} distance, between the rows as the model sees them. Double-click to go to one.",
        metric=found.metric.kind.title,
    )
    listing = _listed(source, found.ids, Message("Distance"), found.distances)
    return Nearest(Message("Nearest to row {n:,}", n=place + 1), note, listing)


def _explained(source: LabelledRows, queries: Queries, place: int) -> Nearest:
    """The neighbours' true answers come first, and then the columns that the reasons name."""
    if not len(query := np.flatnonzero(queries.places == place)):
        raise InputError("This row lacks a value, so no distance to it can be measured.")
    result = queries.result
    (reasons,), ((rows,), (weights,)) = queries.reasons(query), queries.neighbours(query, COUNT)
    known = LabelledRows.known(result, [each.column for each in reasons])
    note = Message("No single column moves this prediction much.")
    if reasons:
        note = Message(
            "{what}: {reasons}.",
            what=queries.subject,
            reasons=Message.joined([each.words for each in reasons], "; "),
        )
    title = Message("Why row {n:,} gets its prediction", n=place + 1)
    listing = _listed(known, result.space.ids[rows], Message("% of vote"), (100 * weights).round(1))
    return Nearest(title, note, listing)


def _listed(source: LabelledRows, ids: Rows, title: Message, values: Floats) -> Listing:
    rows, by_row = source.places(ids), np.full(len(source.dataset), np.nan)
    by_row[rows] = values
    first = Field(title, Column.of_numbers("nearness", by_row))
    return Listing(replace(source, fields=(first, *source.fields)), rows, ids)
