"""The rows nearest to the one that is chosen."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QModelIndex

from nearfield.analysis.result import Result
from nearfield.analysis.rows.nearest import nearest_rows
from nearfield.data.table import Column
from nearfield.export.listing import Field, LabelledRows, Listing
from nearfield.messages import Message
from nearfield_desktop.base.text import tr
from nearfield_desktop.panels.table.grid import RowGrid
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.widgets.layout import ElidedLabel, button, column, label, panel, row
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request

COUNT, IN_SIGHT = 20, 5


@dataclass(frozen=True, eq=False)
class Neighbouring:
    title: Message
    note: Message
    listing: Listing


class NearestPanel(OnDemand[Neighbouring]):
    def __init__(self, workspace: Workspace, source: Callable[[], LabelledRows | None]) -> None:
        super().__init__(workspace, Message("Measuring…"))
        self._source = source
        self._title, self._note = label(kind="strong"), ElidedLabel("small")
        self.grid = RowGrid(tr("Nearest rows"))
        self.grid.horizontalHeader().setSectionsClickable(False)
        self.grid.setFixedHeight(
            (IN_SIGHT + 1) * self.grid.verticalHeader().defaultSectionSize() + 8
        )
        self.grid.doubleClicked.connect(self._go_to)
        close = button(text=tr("Close"), kind="link")
        close.clicked.connect(lambda: workspace.select(None))
        top = row(self._title, self._note, None, close, spacing=12, margins=(10, 0, 10, 0))
        self.setLayout(
            column(panel(column(top, self.grid, spacing=2, margins=(4, 6, 4, 4)), "card"))
        )
        workspace.selection_changed.connect(self.follow)

    def request(self) -> Request[Neighbouring] | Message:
        result, source, chosen = self.workspace.result, self._source(), self.workspace.selection
        if result is None or source is None or chosen is None:
            return WAITING
        if source.dataset is not result.space.dataset:
            return WAITING
        row_id = int(chosen[0])
        return Request((result, source, row_id), lambda: [_around(result, source, row_id)])

    def draw(self, value: Neighbouring) -> None:
        self._title.setText(tr(value.title))
        self._note.setText(tr(value.note))
        self.grid.show_rows(value.listing)
        self.grid.mark(value.listing.marked(None))

    def draw_nothing(self, reason: Message) -> None:
        self._title.setText(tr("Nearest rows"))
        self._note.setText(tr(reason))
        self.grid.show_rows(None)

    def _go_to(self, index: QModelIndex) -> None:
        if listing := self.grid.rows.listing:
            self.workspace.select(listing.ids_at(index.row(), 1))


def _around(result: Result, source: LabelledRows, row_id: int) -> Neighbouring:
    found = nearest_rows(result, row_id, COUNT)
    rows, distances = source.places(found.ids), np.full(len(source.dataset), np.nan)
    distances[rows] = found.distances
    first = Field(Message("Distance"), Column.of_numbers("distance", distances))
    (own,) = source.places(np.array([row_id])).tolist()
    note = Message(
        "{metric} distance, between the rows as the model sees them. Double-click to go to one.",
        metric=found.metric.kind.title,
    )
    listing = Listing(replace(source, fields=(first, *source.fields)), rows, found.ids)
    return Neighbouring(Message("Nearest to row {n:,}", n=own + 1), note, listing)
