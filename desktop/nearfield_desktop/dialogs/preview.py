"""Overriding the reader's guesses, with the effect in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QTabWidget, QWidget

from nearfield.analysis.space import Space, prepare
from nearfield.data.column import Outline
from nearfield.data.table import Table
from nearfield.messages import Message
from nearfield.scene.columns import check_roles
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import AUTOMATIC, FeatureSettings
from nearfield.summary.method import assumptions
from nearfield_desktop.dialogs.columns import (
    FILL,
    FILL_TITLES,
    PREPARATION,
    PREPARATIONS,
    Picker,
    override_fields,
)
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.state.display import Origin
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets.column_list import ColumnList, outlines_of
from nearfield_desktop.widgets.layout import column, form, label, panel, row
from nearfield_desktop.widgets.number_table import NumberRows, NumberTable, table_cells


@dataclass(frozen=True)
class PreviewedTable:
    """A table as the dialog's choices make it."""

    table: Table
    features: FeatureSettings
    is_new: bool  # else it is the open table, perhaps with other roles
    outlines: Sequence[Outline]
    space: Space


class PreviewDialog(Dialog):
    """`opened` is the dataset that came from `origin`, or None if that was refused."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        origin: Origin,
        opened: Dataset | None,
        then: Callable[[PreviewedTable], object],
    ) -> None:
        super().__init__(parent, Message("How {name} is read", name=origin.name))
        self._tasks, self._origin, self._then = workspace.tasks, origin, then
        self._reading: PreviewedTable | None = None  # the last that succeeded
        self._make: Callable[[], Table] | None = None  # gives a table that is still to be shown
        self._is_new = opened is None
        features = workspace.pane.features if opened is not None else FeatureSettings(AUTOMATIC)
        self._fields = override_fields(origin, None if opened is None else opened.table.source)
        self._scale = Picker(PREPARATION, PREPARATIONS, features.scale)
        self._fill = Picker(FILL.title, FILL_TITLES, features.fill)
        self.rows, self.columns = NumberTable(tr("Rows")), ColumnList()
        self.effect = label(kind="muted", wrap=True)
        self._arrange()
        for field in self._fields.values():
            field.picked.connect(self._read)
        for signal in (self._scale.picked, self._fill.picked, self.columns.roles_chosen):
            signal.connect(self._prepare)
        if opened is None:
            self._read()
        else:
            self._make = lambda: opened.flattened
            self._prepare()

    def _arrange(self) -> None:
        fields = (*self._fields.values(), self._scale, self._fill)
        self._form = form(*((field.title, field) for field in fields))
        choices = panel(column(self._form, None))
        choices.setFixedWidth(23 * self.fontMetrics().height())
        tabs = QTabWidget()
        tabs.tabBar().setDrawBase(False)
        tabs.addTab(self.rows, tr("Rows"))
        tabs.addTab(self.columns, tr("Columns and roles"))
        self.lay_out(row(choices, tabs, spacing=20), self.effect, confirm=Message("OK"))
        self.resize(1040, 560)

    def confirm(self) -> None:
        assert self._reading is not None
        self._then(self._reading)

    def done(self, result: int) -> None:
        self._tasks.cancel("preview")
        super().done(result)

    def _read(self) -> None:
        read, before = self._origin.read, self._reading.table if self._reading else Table(())
        overrides = {name: self._fields[name].value for name in self._origin.overrides}
        self._make, self._is_new = lambda: _with_roles_of(before, read(**overrides)), True
        self._show_table(None)
        self._prepare()

    def _prepare(self) -> None:
        make, last, is_new = self._make, self._reading, self._is_new
        roles = self.columns.table.roles
        features = FeatureSettings(self._scale.value, self._fill.value)
        self._form.setRowVisible(self._fill, not features.automatic)

        def work() -> PreviewedTable:
            if make:
                table = make()
                outlines: Sequence[Outline] = outlines_of(table)
            else:
                assert last is not None
                check_roles(last.table, roles)
                table, outlines = last.table.with_roles(roles), last.outlines
            return PreviewedTable(
                table, features, is_new, outlines, prepare(Dataset.of(table), features)
            )

        self._allow(False)
        self.effect.setText(tr("Reading…"))
        title = Message("Reading {name}…", name=self._origin.name)
        self._tasks.start(title, work, self._show, slot="preview", refuse=self._refuse)

    def _show(self, reading: PreviewedTable) -> None:
        self._reading, self._make = reading, None
        table, space = reading.table, reading.space
        self._show_table(reading)
        for field in self._fields.values():
            field.show_guess(table.source)
        counts = Message(
            "Rows: {rows:,}. Left out for missing values: {n:,}.", rows=len(table), n=space.left_out
        )
        self.effect.setText(tr(Message.joined([counts, *assumptions(table, space)], "\n")))
        self.complain(None)
        self._allow(True)

    def _show_table(self, reading: PreviewedTable | None) -> None:
        table, outlines = (reading.table, reading.outlines) if reading else (Table(()), ())
        self.rows.show_cells(
            table_cells(table.columns, range(len(table))) if reading else NumberRows()
        )
        self.columns.show_table(table, outlines)

    def _refuse(self, message: Message) -> None:
        self.effect.clear()
        if self._reading and not self._make:  # only the roles were at fault, so they are put back
            self._show(self._reading)
        self.complain(message)

    def _allow(self, allowed: bool) -> None:
        self.buttons.buttons()[0].setEnabled(allowed)


def _with_roles_of(before: Table, table: Table) -> Table:
    """Keep the roles while the columns are the same; else they are guessed anew."""

    def layout(each: Table) -> list[tuple[str, bool]]:
        return [(column.name, column.numbers is None) for column in each.columns]

    return table.with_roles(before.roles) if layout(before) == layout(table) else table
