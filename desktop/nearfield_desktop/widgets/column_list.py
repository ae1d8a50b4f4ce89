"""A table's columns, each with its role, how it is taken, and its values at a glance."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from nearfield.summary.outline import BARS, DESCRIBE, USE, Line
from nearfield_desktop.text import shown, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.cell_table import LEFT, PADDING, CellModel, Cells, CellTable, Index

NAME, ROLE, TAKEN_AS, HISTOGRAM, VALUES = range(5)
_WIDTHS = {NAME: 13, ROLE: 11, TAKEN_AS: 9, HISTOGRAM: 8.5}  # in lines' heights


class ColumnList(CellTable):
    """What is done to a selected column is done to all of them."""

    use_chosen = Signal(object, bool)  # some columns, and whether to use them
    roles_wanted = Signal(object, QPoint)  # some columns, and where to offer the choices
    treatments_wanted = Signal(object, QPoint)

    def __init__(self) -> None:
        super().__init__(tr("Columns"), CellModel(), "rows")
        self.lines: Sequence[Line] = ()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(CellTable.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(CellTable.SelectionBehavior.SelectRows)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 18)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setSectionsClickable(False)
        self.setItemDelegate(_Painter(self))

    def show_lines(self, lines: Sequence[Line]) -> None:
        if [line.name for line in lines] != [line.name for line in self.lines]:
            self.clearSelection()
        self.lines, headers = lines, [tr("Column"), tr("Role"), tr("Taken as"), tr("Values"), ""]
        self._model.show(Cells(headers, len(lines), self.text_at, tip=self._tip))
        for at, width in _WIDTHS.items():
            self.setColumnWidth(at, round(width * self.fontMetrics().height()))
        self.viewport().update()

    def text_at(self, row: int, at: int) -> str:
        line = self.lines[row]
        return shown((line.name, line.role, line.taken_as, "", line.values)[at])

    def _tip(self, row: int, at: int) -> str:
        """A long text is cut short in its cell, and whole in its tooltip."""
        line = self.lines[row]
        return shown((line.name, "", line.why, "", line.values)[at])

    def segments(self, cell: QRectF) -> dict[bool, tuple[str, QRectF]]:
        """Return the title and place of Use and of Describe in a cell."""
        left, found = cell.left() + PADDING, {}
        for is_used, title in ((True, tr(USE)), (False, tr(DESCRIBE))):
            width = self.fontMetrics().horizontalAdvance(title) + 20
            found[is_used] = title, QRectF(left, cell.top() + 7, width, cell.height() - 15)
            left += width
        return found

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, is_right = event.position(), event.button() == Qt.MouseButton.RightButton
        index = self.indexAt(place.toPoint())
        is_on_choice = is_right or index.column() in (ROLE, TAKEN_AS)
        if not (index.isValid() and is_on_choice) or event.modifiers():
            super().mousePressEvent(event)
            return
        if not self.selectionModel().isSelected(index):
            self.clearSelection()
        segments = self.segments(QRectF(self.visualRect(index))).items()
        hits = [use for use, (_, at) in segments if at.left() <= place.x() < at.right()]
        self._act(index, hits[0] if hits and not is_right else None)

    def takes(self, key: QKeyEvent) -> bool:
        """Here Ctrl+A selects the columns, and not the table's rows as it does elsewhere."""
        return key.matches(QKeySequence.StandardKey.SelectAll)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space switches between Use and Describe, and Enter offers all the choices."""
        index, is_space = self.currentIndex(), event.key() == Qt.Key.Key_Space
        if index.isValid() and (is_space or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            self._act(index, not self.lines[index.row()].is_used if is_space else None)
        else:
            super().keyPressEvent(event)

    def _act(self, index: Index, use: bool | None) -> None:
        """Flip the switch, or else offer the choices, for this column and the selected ones."""
        row, at = index.row(), TAKEN_AS if index.column() > ROLE else ROLE
        spans = self.selectionModel().selection().toList()
        others = {each for span in spans for each in range(span.top(), span.bottom() + 1)} - {row}
        columns = [self.lines[each].column for each in (row, *sorted(others))]
        if at == ROLE and use is not None and self.lines[row].is_used is not None:
            self.use_chosen.emit(columns, use)
        else:
            corner = self.visualRect(self.model().index(row, at)).bottomLeft()
            wanted = self.roles_wanted if at == ROLE else self.treatments_wanted
            wanted.emit(columns, self.viewport().mapToGlobal(corner))


class _Painter(QStyledItemDelegate):
    def __init__(self, columns: ColumnList) -> None:
        super().__init__(columns)
        self._columns = columns

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        line, at, cell = self._columns.lines[index.row()], index.column(), QRectF(option.rect)
        theme, room = appearance().theme, cell.adjusted(PADDING, 0, -PADDING, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if at == HISTOGRAM:
            _paint_bars(painter, room.adjusted(0, 7, 0, -8), line)
        elif at == ROLE and line.is_used is not None:
            _paint_chevron(painter, self._paint_switch(painter, cell, line.is_used), room)
        elif text := self._columns.text_at(index.row(), at):
            is_idle = at == VALUES or (at == TAKEN_AS and line.is_used is False)
            ink = theme.muted if is_idle else theme.text
            right = _paint_text(painter, room, text, ink, at == NAME)
            if at in (ROLE, TAKEN_AS):
                _paint_chevron(painter, right, room)
        painter.restore()

    def _paint_switch(self, painter: QPainter, cell: QRectF, is_used: bool) -> float:
        theme, segments = appearance().theme, self._columns.segments(cell)
        track = segments[True][1].united(segments[False][1]).adjusted(-2, -2, 2, 2)
        painter.setPen(Qt.PenStyle.NoPen)
        for place, colour in ((track, theme.hover), (segments[is_used][1], theme.surface)):
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(place, 5, 5)
        for each, (title, place) in segments.items():
            ink = theme.muted if each != is_used else theme.accent if is_used else theme.text
            _paint_text(painter, place.adjusted(9, 0, 0, 0), title, ink, each == is_used)
        return track.right()


def _paint_text(painter: QPainter, room: QRectF, text: str, ink: str, is_strong: bool) -> float:
    """Return where the text ends."""
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold if is_strong else QFont.Weight.Normal)
    painter.setFont(font)
    painter.setPen(QColor(ink))
    cut = Qt.TextElideMode.ElideMiddle if is_strong else Qt.TextElideMode.ElideRight
    text = painter.fontMetrics().elidedText(text, cut, int(room.width()))
    painter.drawText(room, LEFT | Qt.TextFlag.TextSingleLine, text)
    return room.left() + painter.fontMetrics().horizontalAdvance(text)


def _paint_chevron(painter: QPainter, after: float, room: QRectF) -> None:
    painter.setPen(QPen(QColor(appearance().theme.muted), 1.2))
    corners = ((6, -1), (9, 2), (12, -1))
    painter.drawPolyline([QPointF(after + x, room.center().y() + y) for x, y in corners])


def _paint_bars(painter: QPainter, room: QRectF, line: Line) -> None:
    theme, step = appearance().theme, room.width() // BARS
    painter.setOpacity(0.55)
    for at, share in enumerate(line.bars / line.bars.max(initial=1)):
        height = max(1, round(share * room.height())) if share else 0
        bar = QRectF(room.left() + at * step, room.bottom() - height, step - 1, height)
        painter.fillRect(bar, QColor(theme.faint if line.is_used is False else theme.accent))
