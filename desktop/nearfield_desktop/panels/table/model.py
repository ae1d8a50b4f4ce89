"""A listing as Qt's model. Only the cells in view are ever formatted."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QIcon

from nearfield.export.listing import Field, LabelledRows, Listing, Query
from nearfield_desktop.base.text import as_tooltip, shown, tr
from nearfield_desktop.base.theme import appearance
from nearfield_desktop.render.markers import swatch
from nearfield_desktop.widgets.number_table import ROOT, Index
from nearfield_desktop.widgets.table_cells import LONGEST_CELL, cell_text

Role = Qt.ItemDataRole
LONGEST_TIP = 1000

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RowModel(QAbstractTableModel):
    """The first column has each row's number. Spare rows at the end take new points."""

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
