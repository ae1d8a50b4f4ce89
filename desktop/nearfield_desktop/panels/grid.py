"""The grid of rows: choosing them, and the keys of a spreadsheet."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, QSize, Qt, Signal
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
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from nearfield.arrays import Mask
from nearfield.charts.numbers import Notation
from nearfield.listing import Field, LabelledRows, Listing, Query
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.text import as_tooltip, shown, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.number_table import LONGEST_CELL, ROOT, Index, cell_text

Role = Qt.ItemDataRole
Keys = Qt.KeyboardModifier
Key, Standard = Qt.Key, QKeySequence.StandardKey
Hint = QAbstractItemDelegate.EndEditHint

LONGEST_TIP = 1000
NARROWEST, WIDEST, ROOM = 84, 300, 14
PADDING, ICON, ICON_GAP = 11, 15, 6  # as the style has them, which measures the cells
SHORT_ROW = 10  # columns
MOST_MEASURED = 40  # columns; measuring thousands would take seconds
ROWS_MEASURED = 30
_ELIDED, _DECORATION = Qt.TextElideMode.ElideRight, Qt.ItemDataRole.DecorationRole
_UP_AND_DOWN = (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown)
_ENTER = (Key.Key_Return, Key.Key_Enter)
_SHARE = Notation(1, percent=True)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RowModel(QAbstractTableModel):
    """A listing. The first column has each row's number, and spare rows take new points."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listing: Listing | None = None
        self.fields: Sequence[Field] = ()
        self.query = Query()  # for the arrow on the heading that the rows are sorted by
        self.write: Callable[[int, int, str], None] | None = None  # a row, a column, the text
        self._rows = 0

    @property
    def listed(self) -> int:
        return len(self.listing.rows) if self.listing else 0

    def show(self, listing: Listing | None, spare: int) -> None:
        """The model is never reset, as that would close a cell that is being typed in."""
        fields = listing.source.fields if listing else ()
        rows = len(listing.rows) + spare if listing else 0
        before, after = self.columnCount(), len(fields) + bool(fields)
        if rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        if after < before:
            self.beginRemoveColumns(ROOT, after, before - 1)
        elif after > before:
            self.beginInsertColumns(ROOT, before, after - 1)
        self.listing, self.fields = listing, fields
        if after < before:
            self.endRemoveColumns()
        elif after > before:
            self.endInsertColumns()
        if rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        if after:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, after - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.fields) + bool(self.fields)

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
        return self.cell(index.row(), index.column(), role)

    def cell(self, line: int, column: int, role: int = Role.DisplayRole) -> object:
        at = column - 1
        if self.listing is None or line >= self.listed:
            is_last = at < 0 and line == self._rows - 1
            return {Role.DisplayRole: "+" * is_last, Role.EditRole: ""}.get(Role(role))
        row = int(self.listing.rows[line])
        if at < 0:
            return f"{row + 1:,}" if role in (Role.DisplayRole, Role.EditRole) else None
        return self._cell(self.fields[at], row, role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        if role == Role.TextAlignmentRole:
            return _LEFT if self.is_text(section) else _RIGHT
        title = shown(self.fields[section - 1].title) if section else tr("Row")
        if section and self.fields[section - 1].key == self.query.sorted_by:
            title = f"{'↓' if self.query.descending else '↑'} {title}"
        return {Role.DisplayRole: title, Role.ToolTipRole: as_tooltip(title)}.get(Role(role))

    def is_text(self, column: int) -> bool:
        """Text is set to the left, and numbers to the right."""
        field = self.fields[column - 1] if column else None
        is_number = field and field.column.numbers is not None and field.entry != "name"
        return not (field is None or (is_number and not field.kind))

    def _cell(self, field: Field, row: int, role: int) -> object:
        if role == Role.DisplayRole:
            if field.is_share and field.column.numbers is not None:
                return _SHARE(field.column.numbers[row])
            return cell_text(field.column, row)
        if role == Role.EditRole:
            text = field.column.text_at(row)
            return text.removesuffix(".0") if field.column.numbers is not None else text
        if role == Role.ToolTipRole and len(text := field.column.text_at(row)) > LONGEST_CELL:
            return as_tooltip(text[:LONGEST_TIP])
        if role == Role.DecorationRole and field.codes is not None and field.codes[row] >= 0:
            assert self.listing is not None
            code, theme = int(field.codes[row]), appearance().theme
            if field.kind == "cluster":
                return swatch(self.listing.source.colours.get(code) or theme.colour(code))
            return class_swatch(self.listing.source, code)
        return None


def class_swatch(source: LabelledRows, code: int) -> QIcon:
    """As on the canvas, a class has only its shape where the colours are the clusters'."""
    theme = appearance().theme
    if any(field.kind == "cluster" for field in source.fields):
        return swatch(theme.neutral, code)
    return swatch(source.dataset.colours.get(code) or theme.colour(code), code)


class RowGrid(QTableView):
    """Its selection is a mask. Qt's own, a list of ranges, takes minutes over scattered rows."""

    chosen = Signal()  # rows, by the user
    paste_wanted = Signal()
    typing_ended = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.rows = RowModel(self)
        self.marked: Mask = np.zeros(0, bool)
        self._anchor, self._kept = 0, self.marked
        self._measured: object = None
        self.setModel(self.rows)
        self.setProperty("kind", "rows")
        self.setAccessibleName(name)
        self.setItemDelegate(_CellEditing(self))
        self.setIconSize(QSize(ICON, ICON))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.horizontalHeader().setHighlightSections(False)

    @property
    def is_typing(self) -> bool:
        return self.state() == QTableView.State.EditingState

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, Hint.NoHint)

    def show_rows(self, listing: Listing | None, spare: int = 0) -> None:
        """A run lists the same rows at every step, so only changed columns are measured."""
        before, seen = self.rows.fields, self._rows_in_sight()
        self.rows.show(listing, spare)
        titles = [field.title for field in self.rows.fields]
        widen_only, self._measured = titles == self._measured, titles
        header, fields = self.horizontalHeader(), self.rows.fields
        is_same_view = widen_only and seen == self._rows_in_sight()
        for at in range(min(self.rows.columnCount(), MOST_MEASURED)):
            is_same = is_same_view and at and before[at - 1].column is fields[at - 1].column
            need = max(0 if is_same else self._widest_cell(at) + ROOM, header.sectionSizeHint(at))
            need = min(max(need, NARROWEST if at else 0), WIDEST)
            self.setColumnWidth(at, max(need, self.columnWidth(at) * widen_only))
        self.viewport().update()

    def _rows_in_sight(self) -> list[int]:
        listing, top = self.rows.listing, max(self.rowAt(0), 0)
        return listing.rows[top : top + ROWS_MEASURED].tolist() if listing else []

    def _widest_cell(self, column: int) -> int:
        """Go by the text in sight. Qt would lay out each cell, which is slow enough to feel."""
        top, advance = max(self.rowAt(0), 0), self.fontMetrics().horizontalAdvance
        rows = range(top, self.rows.rowCount())[:ROWS_MEASURED]
        widest = max(rows, key=lambda row: advance(str(self.rows.cell(row, column))), default=None)
        return (
            0 if widest is None else self.sizeHintForIndex(self.rows.index(widest, column)).width()
        )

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
        metrics, height, is_text = self.fontMetrics(), self.rowHeight(0), self.rows.is_text(column)
        start = self.columnViewportPosition(column) + PADDING
        right = start + self.columnWidth(column) - 2 * PADDING
        baseline = (height - metrics.height()) // 2 + metrics.ascent()
        for row in rows:
            left, top = start, self.rowViewportPosition(row)
            if isinstance(icon := self.rows.cell(row, column, _DECORATION), QIcon):
                icon.paint(painter, left, top + (height - ICON) // 2, ICON, ICON)
                left += ICON + ICON_GAP
            line = " ".join(str(self.rows.cell(row, column)).splitlines())
            text = metrics.elidedText(line, _ELIDED, right - left)
            x = left if is_text else right - metrics.horizontalAdvance(text)
            painter.drawText(x, top + baseline, text)

    def event(self, event: QEvent) -> bool:
        """While it has the focus, letters are typed and do not take tools."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_own = event.key() in (*_UP_AND_DOWN, Key.Key_Backspace) or _is_typed(event)
            if is_own or any(map(event.matches, (Standard.Paste, Standard.SelectAll))):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Standard.Paste):
            self.paste_wanted.emit()
        elif event.matches(Standard.SelectAll):
            self.mark(np.ones_like(self.marked))
            self.chosen.emit()
        elif event.key() == Key.Key_Backspace and self._is_editable(self.currentIndex()):
            self.rows.setData(self.currentIndex(), "")
        elif event.key() in _ENTER and not self.is_typing:
            self.edit(self.currentIndex(), QTableView.EditTrigger.EditKeyPressed, event)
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


def _is_typed(event: QKeyEvent) -> bool:
    is_command = event.modifiers() & (Keys.ControlModifier | Keys.AltModifier | Keys.MetaModifier)
    return bool(event.text()) and event.text().isprintable() and not is_command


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
