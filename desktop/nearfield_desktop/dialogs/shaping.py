"""Writing a filter, and choosing a further column for one row for each value."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QListWidget, QListWidgetItem, QWidget

from nearfield.data.column import Column
from nearfield.data.kinds import profile
from nearfield.data.table import Table
from nearfield.messages import InputError, Message, shortened
from nearfield.pipeline.filters import FOR_DATES, OPERATORS, Filter, is_date
from nearfield.pipeline.shaping import AGGREGATES, Aggregate, aggregates_of
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Picker

MOST_LISTED = 2_000  # values to tick; among more, one is typed
MOST_SHARES = 30  # of the commonest values, since each is a column
_HINT = Message("A value, or nothing for missing")
_DATE_HINT = Message("2016, 2016-03 or 2016-03-31")
Outcome = Callable[[Message | None], None]  # is told why a change was refused, or None


def _picker_of(columns: Sequence[Column], name: str | None = None) -> Picker:
    at = next((at for at, column in enumerate(columns) if column.name == name), 0)
    names = {at: shortened(column.name, 60) for at, column in enumerate(columns)}
    picker = Picker(Message("Column"), names, at)
    picker.setMinimumContentsLength(20)
    return picker


class FilterDialog(Dialog):
    """It stays open until `then` says that the filter has taken effect."""

    def __init__(
        self,
        parent: QWidget,
        columns: Sequence[Column],
        start: Filter,
        then: Callable[[Filter, Outcome], object],
    ) -> None:
        super().__init__(parent, Message("Keep only some rows"))
        self._columns, self._then, self._is_open = columns, then, True
        self.column = _picker_of(columns, start.column)
        self.operator = Picker(Message("Condition"), OPERATORS, start.operator)
        self.value, self.levels = ui.line_edit("", tr("Value")), QListWidget()
        self.levels.setAccessibleName(tr("Values"))
        self.levels.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self.levels.setSpacing(2)
        self.levels.itemSelectionChanged.connect(self._tick)
        self.value.setMinimumWidth(16 * self.fontMetrics().height())
        fields = ui.row(self.column, self.operator, self.value)
        self.lay_out(fields, self.levels, confirm=Message("Keep these rows"))
        if layout := self.layout():  # it shrinks again when the list goes
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.column.picked.connect(lambda: self._show(()))
        self.operator.picked.connect(lambda: self._show(self._values()))
        self.value.textChanged.connect(self._narrow)
        self._show(start.values)

    def _show(self, values: Sequence[str]) -> None:
        column = self._columns[self.column.value]
        kind, is_dated = profile(column).kind, is_date(column)
        has_order = column.numbers is not None or kind in ("date", "ordered")
        titles = FOR_DATES if is_dated else OPERATORS
        operators = {sign: titles[sign] for sign in titles if has_order or sign in ("=", "!=")}
        chosen = self.operator.value
        self.operator.offer(operators, chosen if chosen in operators else "=")
        is_listed = kind in ("category", "ordered") and self.operator.value in ("=", "!=")
        names = (*column.classes().names, *[""] * bool(column.missing_count)) if is_listed else ()
        self.levels.clear()
        for name in names if len(names) <= MOST_LISTED else ():
            item = QListWidgetItem(name or tr("(missing)"), self.levels)
            item.setData(Qt.ItemDataRole.UserRole, name)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setSelected(name in values)
        self._tick()
        self.levels.setVisible(bool(self.levels.count()))
        hint = tr(_DATE_HINT if is_dated else _HINT)
        self.value.setPlaceholderText(tr("Find a value") if self.levels.count() else hint)
        self.value.setText("" if self.levels.count() else "".join(values[:1]))
        self.value.setFocus()

    def _items(self) -> list[QListWidgetItem]:
        return [self.levels.item(at) for at in range(self.levels.count())]

    def _tick(self) -> None:
        """The ticks show the selection, so that a click anywhere on a line counts."""
        for item in self._items():
            item.setCheckState(
                Qt.CheckState.Checked if item.isSelected() else Qt.CheckState.Unchecked
            )

    def _narrow(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.strip().casefold() not in item.text().casefold())

    def _values(self) -> tuple[str, ...]:
        """With none ticked, what was typed is the value."""
        ticked = [one.data(Qt.ItemDataRole.UserRole) for one in self._items() if one.isSelected()]
        typed = self.value.text().strip()
        return tuple(ticked) or ((typed,) if typed or not self.levels.count() else ())

    def confirm(self) -> None:
        if not (values := self._values()):
            raise InputError("Tick at least one value.")
        name = self._columns[self.column.value].name
        self._then(Filter(name, self.operator.value, values), self._end)

    def accept(self) -> None:
        """Wait for the outcome."""

    def done(self, result: int) -> None:
        self._is_open = False
        super().done(result)

    def _end(self, refusal: Message | None) -> None:
        if self._is_open and refusal:
            self.complain(refusal)
        elif self._is_open:
            super().accept()


class AggregateDialog(Dialog):
    def __init__(
        self, parent: QWidget, table: Table, then: Callable[[Sequence[Aggregate]], object]
    ) -> None:
        super().__init__(parent, Message("Add a column"))
        self._table, self._then = table, then
        features = (one for one in table.columns if one.role == "feature")
        amount = next((one.name for one in features if one.numbers is not None), None)
        self.column = _picker_of(table.columns, amount)
        self.how = Picker(Message("Summed up as"), AGGREGATES, "rows")
        self.how.setMinimumContentsLength(28)
        fields = ui.form(*((one.title, one) for one in (self.column, self.how)))
        self.lay_out(fields, confirm=Message("Add"))
        self.column.picked.connect(self._show)
        self._show()

    def _show(self) -> None:
        ways = [*aggregates_of(self._table.columns[self.column.value]), "rows"]
        self.how.offer({how: AGGREGATES[how] for how in ways}, ways[0])

    def confirm(self) -> None:
        column, how = self._table.columns[self.column.value], self.how.value
        levels = [""]
        if how == "share":
            classes = column.classes()
            commonest = np.argsort(-np.bincount(classes.codes + 1)[1:], kind="stable")[:MOST_SHARES]
            levels = [classes.names[at] for at in np.sort(commonest)]
        self._then([Aggregate(how, column.name * (how != "rows"), level) for level in levels])
