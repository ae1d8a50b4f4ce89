"""A quiet table of results. Only the cells in view are ever formatted."""

import math
import textwrap
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

from nearfield.arrays import Rows
from nearfield.charts.numbers import figure
from nearfield.data.cells import NumberCells
from nearfield.data.table import Column
from nearfield.messages import shortened
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.text import as_tooltip, tr

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_DISPLAY, _DECORATION = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.DecorationRole
_ALIGNMENT, _TOOLTIP = Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.ToolTipRole
_NAME = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_NUMBER = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LONGEST_CELL = 40
_GAP = "\N{EM SPACE}"
_WIDEST = 420
_MOST_MEASURED = 120  # columns; measuring thousands would take seconds


@dataclass(frozen=True)
class NumberRows:
    """The first column names the rows, and the others hold numbers."""

    headers: Sequence[str] = ()
    rows: int = 0
    text: Callable[[int, int], str] = lambda row, column: ""
    colours: Sequence[str] = ()  # of the marker before each row's name
    shapes: Sequence[int] = ()
    words: Container[int] = (0,)  # the columns that hold text, which is set to the left

    def apart(self, text: str, column: int) -> str:
        """Text that is set to the left would touch a number that is set to the right."""
        follows_number = column > 0 and column in self.words and column - 1 not in self.words
        return textwrap.indent(text, _GAP) if follows_number else text


class _NumberModel(QAbstractTableModel):
    cells = NumberRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.cells.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.cells.headers)

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self.cells.apart(self.cells.text(index.row(), index.column()), index.column())
        if role == _ALIGNMENT:
            return _NAME if index.column() in self.cells.words else _NUMBER
        if role == _DECORATION and index.column() == 0 and index.row() < len(self.cells.colours):
            shape = self.cells.shapes[index.row()] if self.cells.shapes else 0
            return swatch(self.cells.colours[index.row()], shape)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.cells.headers):
            return None
        if role in (_DISPLAY, _TOOLTIP):
            header = self.cells.headers[section]
            return self.cells.apart(header, section) if role == _DISPLAY else as_tooltip(header)
        alignment = _NAME if section in self.cells.words else _NUMBER
        return alignment if role == _ALIGNMENT else None


class NumberTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(15, 15))
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.horizontalHeader().setMinimumSectionSize(48)
        self.horizontalHeader().setResizeContentsPrecision(50)
        self._model = _NumberModel(self)
        self.setModel(self._model)

    def fit_rows(self, rows: int) -> None:
        """Be as tall as this many rows. Any more scroll."""
        header = self.horizontalHeader()
        is_wide = header.length() > self.width()
        self.setFixedHeight(
            header.sizeHint().height()
            + rows * self.verticalHeader().defaultSectionSize()
            + is_wide * self.horizontalScrollBar().sizeHint().height()
        )

    def show_cells(self, cells: NumberRows) -> None:
        before = self._model.cells
        if (before.rows, before.headers) == (cells.rows, cells.headers):
            self._model.cells = cells
            self.viewport().update()
            if self.columnWidth(0) < min(self.sizeHintForColumn(0), _WIDEST):  # a longer name
                self._share_width()
            return
        self._model.beginResetModel()
        self._model.cells = cells
        self._model.endResetModel()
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


def table_cells(columns: Sequence[Column], rows: Rows | range) -> NumberRows:
    """Show these rows, each after its number in the table."""

    def text(row: int, at: int) -> str:
        return cell_text(columns[at - 1], rows[row]) if at else f"{rows[row] + 1:,}"

    words = {0, *(at for at, column in enumerate(columns, 1) if column.numbers is None)}
    names = (shortened(column.name) for column in columns)
    return NumberRows([tr("Row"), *names], len(rows), text, words=words)
