"""The grid of rows: choosing them, and the keys of a spreadsheet."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QStyledItemDelegate, QWidget

from nearfield.arrays import Mask, Rows
from nearfield.charts.numbers import Notation
from nearfield.listing import Field, LabelledRows, Listing, Query
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.text import shown, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.cell_table import (
    ICON,
    LONGEST_CELL,
    PADDING,
    CellModel,
    Cells,
    CellTable,
    Index,
    cell_text,
)
from nearfield_desktop.widgets.sketch_view import colour_of

Role = Qt.ItemDataRole
Keys = Qt.KeyboardModifier
Key, Standard = Qt.Key, QKeySequence.StandardKey
Hint = QAbstractItemDelegate.EndEditHint

ALL = Query()
LONGEST_TIP = 1000
NARROWEST, WIDEST, ROOM = 84, 300, 14
ICON_GAP = 6  # as the style has it, which measures the cells
SHORT_ROW = 10  # columns
MOST_MEASURED = 40  # columns; measuring thousands would take seconds
ROWS_MEASURED = 30
_UP_AND_DOWN = (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown)
_ENTER = (Key.Key_Return, Key.Key_Enter)
_SHARE = Notation(1, percent=True)


class RowModel(CellModel):
    """A listing. The first column has each row's number, and spare rows take new points."""

    listing: Listing | None = None
    fields: Sequence[Field] = ()
    write: Callable[[int, int, str], None] | None = None  # is given a row, a column and the text

    @property
    def listed(self) -> int:
        return len(self.listing.rows) if self.listing else 0

    def show_listing(self, listing: Listing | None, spare: int, query: Query) -> None:
        fields, arrow = listing.source.fields if listing else (), "↓ " if query.descending else "↑ "
        titles = [arrow * (field.key == query.sorted_by) + shown(field.title) for field in fields]
        headers, rows = ([tr("Row"), *titles], len(listing.rows) + spare) if listing else ([], 0)
        self._shrink_to(rows, len(headers))  # what is typed in a cell that goes is for the old rows
        self.listing, self.fields = listing, fields
        self.show(Cells(headers, rows, self._text, self._is_text, self._icon, self._tip))

    def flags(self, index: Index) -> Qt.ItemFlag:
        at = index.column() - 1
        if self.write and at >= 0 and self.fields[at].entry is not None:
            return super().flags(index) | Qt.ItemFlag.ItemIsEditable
        return super().flags(index)

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if self.write and value != self.data(index, Role.EditRole):
            self.write(index.row(), index.column(), str(value))
        return True

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role != Role.EditRole:
            return super().data(index, role)
        field, row = self._at(index.row(), index.column())
        text = field.column.text_at(row) if field else ""
        return text.removesuffix(".0") if field and field.column.numbers is not None else text

    def _at(self, line: int, column: int) -> tuple[Field | None, int]:
        """Return a cell's field and row. A row's number has no field, and a spare row is -1."""
        if self.listing is None or line >= self.listed:
            return None, -1
        return self.fields[column - 1] if column else None, int(self.listing.rows[line])

    def _text(self, line: int, column: int) -> str:
        field, row = self._at(line, column)
        if field is None:
            return f"{row + 1:,}" if row >= 0 else "+" * (not column and line == self._rows - 1)
        if field.is_share and field.column.numbers is not None:
            return _SHARE(field.column.numbers[row])
        return cell_text(field.column, row)

    def _is_text(self, column: int) -> bool:
        if not column:
            return False
        field = self.fields[column - 1]
        return field.column.numbers is None or field.entry == "name" or bool(field.kind)

    def _icon(self, line: int, column: int) -> QIcon | None:
        field, row = self._at(line, column)
        if self.listing is None or field is None or field.codes is None or field.codes[row] < 0:
            return None
        return group_swatch(self.listing.source, field.kind, int(field.codes[row]))

    def _tip(self, line: int, column: int) -> str:
        field, row = self._at(line, column)
        text = field.column.text_at(row) if field else ""
        return text[:LONGEST_TIP] if len(text) > LONGEST_CELL else ""


def group_swatch(source: LabelledRows, kind: str | None, code: int) -> QIcon:
    """As on the canvas, a class has only its shape where the colours are the clusters'."""
    if kind == "cluster":
        return swatch(colour_of(code, source.colours))
    has_clusters = any(field.kind == "cluster" for field in source.fields)
    colour = appearance().theme.neutral if has_clusters else colour_of(code, source.dataset.colours)
    return swatch(colour, max(code, 0))


class RowGrid(CellTable):
    """Its selection is a mask. Qt's own, a list of ranges, takes minutes over scattered rows."""

    chosen = Signal()  # rows, by the user
    paste_wanted = Signal()
    typing_ended = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name, model := RowModel(), "rows")
        self.rows = model
        self.marked: Mask = np.zeros(0, bool)
        self._anchor, self._kept = 0, self.marked
        self.setItemDelegate(_CellEditing(self))

    @property
    def is_typing(self) -> bool:
        return self.state() == CellTable.State.EditingState

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, Hint.NoHint)

    def show_rows(
        self, listing: Listing | None, spare: int = 0, query: Query = ALL, ids: Rows | None = None
    ) -> None:
        """Mark `ids`. A run lists the same rows at each step, so only changes are measured."""
        before, seen = self.rows.fields, self._rows_in_sight()
        self.rows.show_listing(listing, spare, query)
        header, fields = self.horizontalHeader(), self.rows.fields
        widen_only = [field.title for field in before] == [field.title for field in fields]
        is_same_view = widen_only and seen == self._rows_in_sight()
        for at in range(min(self.rows.columnCount(), MOST_MEASURED)):
            is_same = is_same_view and at and before[at - 1].column is fields[at - 1].column
            need = max(0 if is_same else self._widest_cell(at) + ROOM, header.sectionSizeHint(at))
            need = min(max(need, NARROWEST if at else 0), WIDEST)
            self.setColumnWidth(at, max(need, self.columnWidth(at) * widen_only))
        self.mark(listing.marked(ids) if listing else np.zeros(0, bool))

    @property
    def cursor_cell(self) -> tuple[int | None, object]:
        """The id of the cursor's row and the key of its field, which outlast their places."""
        here, rows = self.currentIndex(), self.rows
        key = rows.fields[here.column() - 1].key if here.column() > 0 else None
        if rows.listing and 0 <= here.row() < rows.listed:
            return int(rows.listing.ids[here.row()]), key
        return None, key

    def put_cursor(self, row_id: int | None, key: object) -> None:
        """Follow a row and a field to their new places, as far as they are still listed."""
        here, listing = self.currentIndex(), self.rows.listing
        if listing and here.isValid() and not self.is_typing:
            lines = [] if row_id is None else np.flatnonzero(listing.ids == row_id).tolist()
            columns = (at for at, field in enumerate(self.rows.fields, 1) if field.key == key)
            self.setCurrentIndex(here.sibling(next(iter(lines), here.row()), next(columns, 0)))

    def _rows_in_sight(self) -> list[int]:
        listing, top = self.rows.listing, max(self.rowAt(0), 0)
        return listing.rows[top : top + ROWS_MEASURED].tolist() if listing else []

    def _widest_cell(self, column: int) -> int:
        """Go by the text in sight. Qt would lay out each cell, which is slow enough to feel."""
        top, advance = max(self.rowAt(0), 0), self.fontMetrics().horizontalAdvance
        rows = range(top, self.rows.rowCount())[:ROWS_MEASURED]
        widest = max(rows, key=lambda row: advance(self.rows.cells.text(row, column)), default=0)
        return self.sizeHintForIndex(self.rows.index(widest, column)).width() if rows else 0

    def mark(self, marked: Mask) -> None:
        self.marked = marked
        if len(self._kept) != len(marked):
            self._anchor, self._kept = 0, np.zeros_like(marked)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """While a worker runs, each callback from Qt and each freed Qt value waits for the GIL.

        So the cells are painted here, with none of either.
        """
        area, current, theme = event.rect(), self.currentIndex(), appearance().theme
        rows = _in_sight(self.verticalHeader(), area.top(), area.bottom())
        wash, rule = QColor(theme.accent_wash), QColor(theme.hover)
        width, height = self.horizontalHeader().length(), self.rowHeight(0)
        with QPainter(self.viewport()) as painter:
            for row in rows:
                top = self.rowViewportPosition(row)
                if row < len(self.marked) and self.marked[row]:
                    painter.fillRect(0, top, width, height, wash)
                painter.fillRect(0, top + height - 1, width, 1, rule)
            for column in _in_sight(self.horizontalHeader(), area.left(), area.right()):
                painter.setPen(QColor(theme.text if column else theme.muted))
                self._paint_column(painter, column, rows)
            if self.hasFocus() and current.isValid():
                painter.setPen(QColor(theme.accent))
                painter.drawRect(self.visualRect(current).adjusted(0, 0, -1, -1))

    def _paint_column(self, painter: QPainter, column: int, rows: range) -> None:
        metrics, height, cells = self.fontMetrics(), self.rowHeight(0), self.rows.cells
        is_text = cells.is_text(column)
        start = self.columnViewportPosition(column) + PADDING
        right = start + self.columnWidth(column) - 2 * PADDING
        baseline = (height - metrics.height()) // 2 + metrics.ascent()
        for row in rows:
            left, top = start, self.rowViewportPosition(row)
            if (icon := cells.icon(row, column)) is not None:
                icon.paint(painter, left, top + (height - ICON) // 2, ICON, ICON)
                left += ICON + ICON_GAP
            line = " ".join(cells.text(row, column).splitlines())
            text = metrics.elidedText(line, Qt.TextElideMode.ElideRight, right - left)
            x = left if is_text else right - metrics.horizontalAdvance(text)
            painter.drawText(x, top + baseline, text)

    def takes(self, key: QKeyEvent) -> bool:
        """Letters are typed, and do not take tools."""
        is_command = key.modifiers() & (Keys.ControlModifier | Keys.AltModifier | Keys.MetaModifier)
        is_typed = bool(key.text()) and key.text().isprintable() and not is_command
        is_own = is_typed or key.key() in (*_UP_AND_DOWN, Key.Key_Backspace)
        return is_own or key.matches(Standard.Paste) or key.matches(Standard.SelectAll)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Standard.Paste):
            self.paste_wanted.emit()
        elif event.matches(Standard.SelectAll):
            self.mark(np.ones_like(self.marked))
            self.chosen.emit()
        elif event.key() == Key.Key_Backspace and self._is_editable(self.currentIndex()):
            self.rows.setData(self.currentIndex(), "")
        elif event.key() in _ENTER and not self.is_typing:
            self.edit(self.currentIndex(), CellTable.EditTrigger.EditKeyPressed, event)
        else:
            before = self.currentIndex().row()
            super().keyPressEvent(event)
            if (row := self.currentIndex().row()) != before:
                self._choose(row, event.modifiers() & Keys.ShiftModifier)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab goes along a short row before it leaves the grid."""
        here = self.currentIndex()
        there = self._editable_from(here, 1 if forward else -1)
        is_along = here.isValid() and there != here and there.row() == here.row()
        if not (is_along and self.hasFocus() and self.rows.columnCount() <= SHORT_ROW):
            return super().focusNextPrevChild(forward)
        self.setCurrentIndex(there)
        return True

    def keyboardSearch(self, search: str) -> None:
        """Qt would look through every row."""

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """Tab goes on to the next cell that takes typing, and Enter to the next row."""
        super().closeEditor(editor, Hint.NoHint)
        here = self.currentIndex()
        if hint in (Hint.EditNextItem, Hint.EditPreviousItem):
            self.setCurrentIndex(self._editable_from(here, 1 if hint == Hint.EditNextItem else -1))
            if self.currentIndex() != here:
                self.edit(self.currentIndex())
        elif hint == Hint.SubmitModelCache and here.row() + 1 < self.rows.rowCount():
            is_new = here.row() + 2 == self.rows.rowCount() and self.rows.write
            self.start_at(here.row() + 1, None if is_new else here.column())
        if not self.is_typing:
            self.typing_ended.emit()

    def start_at(self, row: int, column: int | None = None) -> None:
        """Put the cursor in a row, by default on its first cell that takes typing."""
        index = self.rows.index(row, column or 0)
        self.setCurrentIndex(index if column else self._editable_from(index, 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The row under the cursor stays in sight when its nearest rows appear below."""
        super().resizeEvent(event)
        if self.marked[self.currentIndex().row() :][:1].any():
            self.scrollTo(self.currentIndex())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        row = self.rowAt(event.position().toPoint().y())
        if row >= self.rows.listed and not self._is_editable(self.currentIndex()):
            self.start_at(row)
        self._choose(row, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        row = self.rowAt(event.position().toPoint().y())
        if event.buttons() and row >= 0 and not (row == self._anchor and event.modifiers()):
            self._choose(row, Keys.ShiftModifier)

    def _is_editable(self, index: QModelIndex) -> bool:
        return index.isValid() and bool(self.rows.flags(index) & Qt.ItemFlag.ItemIsEditable)

    def _editable_from(self, start: QModelIndex, direction: int) -> QModelIndex:
        width = self.rows.columnCount()
        for steps in range(1, width + 1):
            index = self.rows.index(
                *divmod(start.row() * width + start.column() + direction * steps, width)
            )
            if self._is_editable(index):
                return index
        return start

    def _choose(self, row: int, keys: Keys) -> None:
        """Shift reaches from the last row that was chosen, and Ctrl adds or takes away one."""
        if row < 0:
            return
        if not keys & Keys.ShiftModifier:
            adding = bool(keys & Keys.ControlModifier)
            self._anchor, self._kept = row, self.marked & adding
        marked = self._kept.copy()
        if keys & Keys.ShiftModifier:
            marked[min(row, self._anchor) : max(row, self._anchor) + 1] = True
        else:
            marked[row : row + 1] ^= True
        self.mark(marked)
        self.chosen.emit()


def _in_sight(header: QHeaderView, start: int, stop: int) -> range:
    first, last = header.logicalIndexAt(start), header.logicalIndexAt(stop)
    return range(first, header.count() if last < 0 else last + 1) if first >= 0 else range(0)


class _CellEditing(QStyledItemDelegate):
    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Qt would queue what Enter does, and a quick typist's next keys would join this cell."""
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _ENTER:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, Hint.SubmitModelCache)
            return True
        return super().eventFilter(editor, event)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Only once: rows that arrive while a cell is being typed in must not overwrite it."""
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)
