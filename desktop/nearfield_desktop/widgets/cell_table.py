"""What the window's tables share. Only the cells in view are ever formatted."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QTableView

from nearfield.charts.numbers import figure
from nearfield.data.cells import NumberCells
from nearfield.data.table import Column
from nearfield.messages import shortened
from nearfield_desktop.text import as_tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LONGEST_CELL = 40  # characters
PADDING, ICON = 11, 15  # pixels; the padding is that of the style sheet's kind "rows"
_WIDEST = 420
_MOST_MEASURED = 120  # columns; measuring thousands would take seconds


@dataclass(frozen=True)
class Cells:
    """What a table shows. The functions take a row and a column."""

    headers: Sequence[str] = ()
    rows: int = 0
    text: Callable[[int, int], str] = lambda row, column: ""
    is_text: Callable[[int], bool] = lambda column: True  # else it is set to the right
    icon: Callable[[int, int], QIcon | None] = lambda row, column: None
    tip: Callable[[int, int], str] = lambda row, column: ""


class CellModel(QAbstractTableModel):
    """It is never reset, as that would close a cell that is being typed in."""

    cells = Cells()
    _rows = _columns = 0

    def show(self, cells: Cells) -> None:
        self._shrink_to(cells.rows, len(cells.headers))
        self.cells = cells
        if len(cells.headers) > self._columns:
            self.beginInsertColumns(ROOT, self._columns, len(cells.headers) - 1)
            self._columns = len(cells.headers)
            self.endInsertColumns()
        if cells.rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, cells.rows - 1)
            self._rows = cells.rows
            self.endInsertRows()
        if cells.headers:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._columns - 1)

    def _shrink_to(self, rows: int, columns: int) -> None:
        if rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        if columns < self._columns:
            self.beginRemoveColumns(ROOT, columns, self._columns - 1)
            self._columns = columns
            self.endRemoveColumns()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._columns

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, column = index.row(), index.column()
        if role == Role.DisplayRole:
            return self.cells.text(row, column)
        if role == Role.DecorationRole:
            return self.cells.icon(row, column)
        if role == Role.ToolTipRole:
            return as_tooltip(self.cells.tip(row, column))
        return self._alignment(column) if role == Role.TextAlignmentRole else None

    def headerData(self, at: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if side != Qt.Orientation.Horizontal or at >= self._columns:
            return None
        if role in (Role.DisplayRole, Role.ToolTipRole):
            header = self.cells.headers[at]
            return header if role == Role.DisplayRole else as_tooltip(header.strip())
        return self._alignment(at) if role == Role.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return LEFT if self.cells.is_text(column) else RIGHT


class CellTable(QTableView):
    def __init__(self, name: str, model: CellModel, kind: str | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._model = model
        self.setModel(model)
        self.setProperty("kind", kind)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(ICON, ICON))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.horizontalHeader().setHighlightSections(False)

    def takes(self, key: QKeyEvent) -> bool:
        """Whether the table gets this key while it has the focus, in place of a command."""
        return False

    def event(self, event: QEvent) -> bool:
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and self.takes(event):
            event.accept()
            return True
        return super().event(event)


class NumberTable(CellTable):
    """A quiet table of results, whose columns fill its width."""

    def __init__(self, name: str) -> None:
        super().__init__(name, CellModel())
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.horizontalHeader().setMinimumSectionSize(48)
        self.horizontalHeader().setResizeContentsPrecision(50)

    def show_cells(self, cells: Cells) -> None:
        def apart(text: str, at: int) -> str:
            """Text that is set to the left would touch a number that is set to the right."""
            follows_number = at and cells.is_text(at) and not cells.is_text(at - 1)
            return textwrap.indent(text, "\N{EM SPACE}") if follows_number else text

        headers = [apart(header, at) for at, header in enumerate(cells.headers)]
        self._model.show(
            replace(cells, headers=headers, text=lambda row, at: apart(cells.text(row, at), at))
        )
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_width()

    def _share_width(self) -> None:
        """Give each column what it needs, and an equal share of any room that is left."""
        header, measured = self.horizontalHeader(), min(self._model.columnCount(), _MOST_MEASURED)
        needs = [
            max(self.sizeHintForColumn(at), header.sectionSizeHint(at)) for at in range(measured)
        ]
        spare = max(self.viewport().width() - sum(needs), 0) // max(measured, 1)
        for at, need in enumerate(needs):
            self.setColumnWidth(at, min(need, _WIDEST) + spare)


def cell_text(column: Column, row: int) -> str:
    """Return a cell as the file had it. A number that was worked out here is rounded."""
    cells = column.cells
    if isinstance(cells, NumberCells) and not cells.whole:
        value = float(cells.values[row])
        if float(short := f"{value:.6g}") == value:  # as it was typed
            return short.replace("-", "−")
        return "" if math.isnan(value) else figure(value)
    return shortened(column.text_at(row), LONGEST_CELL)
