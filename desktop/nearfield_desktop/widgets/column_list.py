"""A table's columns, each with its role, its preparation, its missing cells and a histogram."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from nearfield.analysis.space import Space
from nearfield.data.column import BARS, Outline
from nearfield.data.table import Role, Table
from nearfield.messages import Message
from nearfield.parallel import map_items
from nearfield.pipeline.encoders import KIND_TITLES, Choice, Treatment, reasons
from nearfield.scene.columns import with_role
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.number_table import Index, NumberRows, NumberTable

NAME, ROLE, MISSING, HISTOGRAM, VALUES, TREATMENT, WHY = range(7)
_WIDTHS = {ROLE: 6, MISSING: 4.5, HISTOGRAM: 7, VALUES: 9, TREATMENT: 7.5}  # in lines' heights
_NAME_WIDTH = 11

_FOR_NUMBERS: tuple[Choice, ...] = ("number", "log", "categories")
_FOR_TEXT: tuple[Choice, ...] = ("ordered", "categories")
_TITLES: dict[Role, Message] = {
    "feature": Message("Feature"),
    "label": Message("Label"),
    "weight": Message("Weight"),
    "id": Message("Id"),
    "ignored": Message("Ignored"),
}


def outlines_of(table: Table) -> list[Outline]:
    """Return what the list shows of each column. This is work for a worker."""
    return map_items(Outline.of, table.columns)


class ColumnList(NumberTable):
    """A click on a role, or Space, offers the roles for all the selected columns.

    The same goes for a treatment, where they are shown.
    """

    roles_chosen = Signal(object)  # a role for each column
    treatment_chosen = Signal(object, object)  # some columns, and a choice or None for automatic

    def __init__(self, *, shows_preparation: bool = False) -> None:
        super().__init__(tr("Columns"))
        self.table = Table(())
        self.outlines: Sequence[Outline] = ()
        self._shows_preparation, self._can_treat, self._is_scaled = shows_preparation, False, False
        self._treatments: Mapping[int, Treatment] = {}
        self.setSelectionMode(NumberTable.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(NumberTable.SelectionBehavior.SelectRows)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.setItemDelegate(_Painter(self))
        self.pressed.connect(self._on_press)

    def show_table(self, table: Table, outlines: Sequence[Outline]) -> None:
        self.table, self.outlines = table, outlines
        headers = [tr("Column"), tr("Role"), tr("Missing"), "", tr("Values")]
        headers += [tr("Prepared as"), tr("Why")] * self._shows_preparation
        words = (NAME, ROLE, VALUES, TREATMENT, WHY)
        self.show_cells(NumberRows(headers, len(table.columns), self._text, words=words))
        for column, width in (_WIDTHS | {NAME: _NAME_WIDTH}).items():
            self.setColumnWidth(column, round(width * self.fontMetrics().height()))
        widest = WHY if self._shows_preparation else NAME
        self.horizontalHeader().setSectionResizeMode(widest, QHeaderView.ResizeMode.Stretch)

    def show_treatments(self, space: Space) -> None:
        self._treatments = dict(zip(space.columns, space.recipe.treatments, strict=True))
        self._can_treat = space.settings.automatic
        self._is_scaled = space.recipe.scaling.kind != "none"
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() != Qt.Key.Key_Space or not index.isValid():
            super().keyPressEvent(event)
        elif index.column() < TREATMENT:
            self._offer_roles(index.row())
        else:
            self._offer_treatments(index.row())

    def viewportEvent(self, event: QEvent) -> bool:
        """A long name or reason is cut short in its cell, and whole in its tooltip."""
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        index = self.indexAt(event.pos())
        text = self._text(index.row(), index.column()) if index.column() in (NAME, WHY) else ""
        QToolTip.showText(event.globalPos(), as_tooltip(text) if text else "", self)
        return True

    def _text(self, row: int, at: int) -> str:
        column, outline = self.table.columns[row], self.outlines[row]
        if at < TREATMENT:
            missing = f"{outline.missing:,}" if outline.missing else "–"
            return (column.name, tr(_TITLES[column.role]) + " ▾", missing, "", _values(outline))[at]
        if (treatment := self._treatments.get(row)) is None:
            return ""
        if at == TREATMENT:
            return tr(KIND_TITLES[treatment.kind]) + " ▾" * self._can_treat
        filled = outline.missing * (self._can_treat and not treatment.missing_codes)
        return tr(Message.joined(reasons(treatment, filled, is_scaled=self._is_scaled)))

    def _on_press(self, index: Index) -> None:
        if index.column() == ROLE:
            self._offer_roles(index.row())
        elif index.column() == TREATMENT:
            self._offer_treatments(index.row())

    def _offer_roles(self, row: int) -> None:
        choose = partial(self._choose, self._selected_with(row))
        self._offer(row, ROLE, _TITLES, self.table.columns[row].role, choose)

    def _offer_treatments(self, row: int) -> None:
        if not self._can_treat or (treatment := self._treatments.get(row)) is None:
            return
        columns = self.table.columns
        is_text = columns[row].numbers is None
        alike = [at for at in self._selected_with(row) if (columns[at].numbers is None) == is_text]
        titles: dict[str | None, Message] = {None: Message("Automatic")}
        titles |= {kind: KIND_TITLES[kind] for kind in (_FOR_TEXT if is_text else _FOR_NUMBERS)}
        chosen = treatment.kind if treatment.reason == "chosen" else None
        self._offer(row, TREATMENT, titles, chosen, partial(self.treatment_chosen.emit, alike))

    def _selected_with(self, row: int) -> list[int]:
        spans = self.selectionModel().selection().toList()
        selected = {at for span in spans for at in range(span.top(), span.bottom() + 1)}
        return [row, *(selected - {row})]

    def _offer(
        self,
        row: int,
        at: int,
        titles: Mapping[Any, Message],
        chosen: object,
        choose: Callable[[Any], object],
    ) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for value, title in titles.items():
            action = menu.addAction(tr(title), partial(choose, value))
            action.setCheckable(True)
            action.setChecked(value == chosen)
        corner = self.visualRect(self.model().index(row, at)).bottomLeft()
        menu.popup(self.viewport().mapToGlobal(corner))

    def _choose(self, rows: list[int], role: Role) -> None:
        if (roles := with_role(self.table.roles, rows, role)) != self.table.roles:
            self.show_table(self.table.with_roles(roles), self.outlines)
            self.roles_chosen.emit(roles)


def _values(outline: Outline) -> str:
    if outline.ends:
        low, high = (f"{end:.6g}".replace("-", "−") for end in outline.ends)
        return tr("{low} to {high}", low=low, high=high)
    return tr("Text, {n:,} different", n=outline.distinct) if outline.distinct else ""


class _Painter(QStyledItemDelegate):
    def __init__(self, columns: ColumnList) -> None:
        super().__init__(columns)
        self._columns = columns

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() in (ROLE, TREATMENT):
            option.palette.setColor(QPalette.ColorRole.Text, QColor(appearance().theme.accent))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        bars, theme = self._columns.outlines[index.row()].bars, appearance().theme
        if index.column() != HISTOGRAM or not bars.any():
            return
        in_use = self._columns.table.columns[index.row()].role in ("feature", "label")
        room = QRectF(option.rect).adjusted(20, 5, -12, -6)
        step = room.width() / BARS
        for at, share in enumerate(bars / bars.max()):
            height = max(1.0, share * room.height()) if share else 0.0
            bar = QRectF(room.left() + at * step, room.bottom() - height, step - 1, height)
            painter.fillRect(bar, QColor(theme.accent if in_use else theme.faint))
