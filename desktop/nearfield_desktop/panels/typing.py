"""Typing and pasting in the grid."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.space import Space
from nearfield.messages import InputError, Message
from nearfield.scene import typed
from nearfield.scene.changes import continued, with_columns_anew, with_value
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Bounds, Pane
from nearfield_desktop.commands.edit import paste_copies
from nearfield_desktop.panels.grid import RowGrid
from nearfield_desktop.playback import AT_END
from nearfield_desktop.render.viewport import with_margin
from nearfield_desktop.state.document import DATA_CHANGED
from nearfield_desktop.state.live_pane import LivePane
from nearfield_desktop.state.workspace import Workspace


class CellEntry(QObject):
    entered = Signal()
    settled = Signal()  # all that was typed has taken effect, or has been refused

    def __init__(self, workspace: Workspace, grid: RowGrid) -> None:
        super().__init__(grid)
        self._workspace, self._grid = workspace, grid
        self.ids_in_use = 0  # how many there will be once the typing so far has taken effect
        grid.rows.write = self._type
        workspace.edits.lane.busy_changed.connect(self._settle)
        grid.paste_wanted.connect(lambda: paste_copies(workspace, self._cell_paster()))

    def _cell_paster(self) -> Callable[[], None]:
        """Over the rows, cells go right and down from the cursor. Below them, they add points."""
        text, index = QGuiApplication.clipboard().text(), self._grid.currentIndex()
        row, column, is_valid = index.row(), index.column(), index.isValid()

        def paste() -> None:
            words = len(text.split(maxsplit=1))
            if not words:
                nothing = Message("There is nothing to paste. Copy some cells first.")
                self._workspace.complain(nothing)
            elif is_valid and (row < self._grid.rows.listed or (words == 1 and "," not in text)):
                self._write(Message("Paste"), row, column, lambda: typed.copied_cells(text))
            else:
                self._put(Message("Paste"), lambda old: typed.with_pasted_rows(old, text))

        return paste

    def _type(self, row: int, column: int, text: str) -> None:
        if listing := self._grid.rows.listing:
            self.ids_in_use = max(self.ids_in_use, int(listing.ids_at(row, 1)[0]) + 1)
            self._write(Message("Edit a cell"), row, column, lambda: [[text]])

    def _write(
        self, title: Message, row: int, column: int, read: Callable[[], list[list[str]]]
    ) -> None:
        listing, fields = self._grid.rows.listing, self._grid.rows.fields[column - 1 :]

        def written(dataset: Dataset) -> Dataset:
            cells = read()
            width = len(cells[0])
            entries = [field.entry for field in fields[:width] if field.entry is not None]
            if listing is None or not column or len(entries) < width:
                raise InputError(
                    "The cells do not fit there. Results and row numbers cannot be typed over."
                )
            names = listing.source.dataset.table.names
            if dataset.table.names[: len(names)] != names:  # old rows stay until new ones arrive
                raise InputError(DATA_CHANGED)
            return typed.with_cells(dataset, entries, listing.ids_at(row, len(cells)), cells)

        own = listing.source.dataset if listing and not listing.source.new else None
        self._put(title, written, own)

    def _put(
        self, title: Message, edit: Callable[[Dataset], Dataset], seen: Dataset | None = None
    ) -> None:
        workspace = self._workspace

        def work(before: Dataset) -> tuple[Dataset, bool]:
            dataset = edit(before)
            table, old = dataset.table, before.table
            return dataset, table is not old and table.feature_names != old.feature_names

        def apply(made: tuple[Dataset, bool]) -> None:
            scene, (dataset, has_other_levels) = workspace.scene, made
            panes = tuple(
                with_columns_anew(pane) if has_other_levels else _ready_for(dataset, pane, live)
                for pane, live in zip(scene.panes, workspace.panes, strict=False)
            )
            cue = None if workspace.playback.paused_midway else AT_END
            workspace.apply(title, replace(scene, dataset=dataset, panes=panes), cue)

        workspace.select(None)
        workspace.edits.put(work, apply, seen=seen)
        self.entered.emit()

    def _settle(self) -> None:
        if self.ids_in_use and not self._workspace.edits.pending:
            self.ids_in_use = 0
            self.settled.emit()


def _ready_for(dataset: Dataset, pane: Pane, live: LivePane) -> Pane:
    """Unlike a stroke, typing keeps the start: the run is worked again from the same centres.

    That may end in other groups, so clusters that have names go on from where they are.
    """
    result = live.finished_result if pane.named_rows else None
    if isinstance(result, KMeansResult) and result.model and _outlasts(result.space, dataset):
        pane = continued(pane, result.space.basis, result.model.cluster_centers_)
    elif pane.settings.has_given_start and pane.features.basis is None and live.result:
        pane = continued(pane, live.result.space.basis, None)  # the centres are in its units
    if pane.features.ranges and not pane.settings.has_target and len(dataset) <= typed.FEW_ROWS:
        return _framing(pane, dataset)
    return pane


def _outlasts(space: Space, dataset: Dataset) -> bool:
    """Whether a preparation still suits. Typed words may be new to a list or a text."""
    has_words = any(one.kind in ("list", "text") for one in space.recipe.treatments)
    return dataset.table is space.dataset.table or not has_words


def _framing(pane: Pane, dataset: Dataset) -> Pane:
    """An empty canvas's axes know nothing of the numbers that will be typed into it."""
    axes = pane.view.columns or (0, 1)
    xy = np.column_stack([dataset.numbers(at)[dataset.ids] for at in axes])
    xy = xy[~np.isnan(xy).any(axis=1)]
    if not len(xy):
        return pane
    roomy = with_margin(with_margin(Bounds.around(xy), 1), 1)  # for the names, too
    return with_value(pane, "view.bounds", roomy)
