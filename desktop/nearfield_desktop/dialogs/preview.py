"""Overriding the reader's guesses, with the effect in view."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from nearfield.data.reading import SEPARATORS
from nearfield.data.table import Source, Table
from nearfield.messages import Message, shortened
from nearfield.summary.method import assumptions
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.state.display import Origin
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.cell_table import Cells, NumberTable, cell_text
from nearfield_desktop.widgets.controls import Picker
from nearfield_desktop.workers import Tasks

Options = Mapping[Any, str | Message]

SKIPS: Options = {count: str(count) for count in range(201)}
ENCODINGS: Options = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": Message("Western European (Windows)"),
    "mac-roman": Message("Western European (Mac)"),
    "cp850": Message("Western European (DOS)"),
    "cp1250": Message("Central European (Windows)"),
    "iso8859-2": Message("Central European (ISO)"),
    "cp1257": Message("Baltic"),
    "cp1251": Message("Cyrillic (Windows)"),
    "koi8-r": Message("Cyrillic (KOI8-R)"),
    "cp1253": Message("Greek"),
    "cp1254": Message("Turkish"),
    "cp1255": Message("Hebrew"),
    "cp1256": Message("Arabic"),
    "cp874": Message("Thai"),
    "cp1258": Message("Vietnamese"),
    "gb18030": Message("Simplified Chinese (GBK)"),
    "big5hkscs": Message("Traditional Chinese (Big5)"),
    "cp932": Message("Japanese (Shift JIS)"),
    "euc_jp": Message("Japanese (EUC)"),
    "cp949": Message("Korean"),
}


# By the keywords of `read_table`: the title, the field of `Source` with the guess, and the options.
_GUESSES: dict[str, tuple[Message, str, Options]] = {
    "sheet": (Message("Sheet"), "sheet", {}),
    "stack": (Message("Other sheets"), "", {True: Message("Stack those like it")}),
    "encoding": (Message("Encoding"), "encoding", ENCODINGS),
    "separator": (Message("Separator"), "separator", {**SEPARATORS, ":": Message("Colon")}),
    "decimal": (Message("Decimal mark"), "decimal", {".": Message("Dot"), ",": Message("Comma")}),
    "header": (Message("First row"), "header", {True: Message("Names"), False: Message("Data")}),
    "skip_lines": (Message("Lines to skip"), "skipped_lines", SKIPS),
    "all_rows": (Message("Totals and units"), "", {True: Message("Keep as rows")}),
}


class Override(Picker):
    """Its first option, whose value is None, leaves the choice to the reader."""

    def __init__(self, keyword: str, value: object) -> None:
        title, self._field, self._known = _GUESSES[keyword]
        super().__init__(title, self._options(Message("Guess"), (value,)), value)

    def show_guess(self, source: Source) -> None:
        first, found = Message("Guess"), getattr(source, self._field, None)
        if self.value is None and found is not None:
            first = Message("Guess: {what}", what=self._known.get(found, found))
        sheets = source.sheets if self._field == "sheet" else ()
        self.offer(self._options(first, (*sheets, self.value)), self.value)

    def _options(self, first: Message, more: tuple[object, ...]) -> Options:
        known = {None: first, **self._known}
        return known | {value: str(value) for value in more if value not in known}


class PreviewDialog(Dialog):
    """`source` says how the open table was read from `origin`, and is None if that was refused."""

    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        origin: Origin,
        source: Source | None,
        then: Callable[[Table], object],
    ) -> None:
        super().__init__(parent, Message("How {name} is read", name=origin.name))
        self._tasks, self._origin, self._then = tasks, origin, then
        self._table: Table | None = None
        given = dict(source.overrides if source else ())
        self._fields = {name: Override(name, given.get(name)) for name in _GUESSES}
        for name, each in self._fields.items():
            each.picked.connect(self._read)
            if name not in origin.overrides:
                each.setEnabled(False)
                each.setToolTip(as_tooltip(tr("This kind of table has no such choice.")))
        self.rows, self.effect = NumberTable(tr("Rows")), ui.label(kind="muted", wrap=True)
        choices = ui.panel(
            ui.column(ui.form(*((each.title, each) for each in self._fields.values())), None)
        )
        choices.setFixedWidth(23 * self.fontMetrics().height())
        self.lay_out(ui.row(choices, self.rows, spacing=20), self.effect, confirm=Message("OK"))
        self.resize(1040, 560)
        self._read()

    def confirm(self) -> None:
        assert self._table is not None
        self._then(self._table)

    def done(self, result: int) -> None:
        self._tasks.cancel("preview")
        super().done(result)

    def _read(self) -> None:
        overrides = {name: self._fields[name].value for name in self._origin.overrides}
        self.rows.show_cells(Cells())
        self.buttons.buttons()[0].setEnabled(False)
        self.effect.setText(tr("Reading…"))
        title = Message("Reading {name}…", name=self._origin.name)
        read = partial(self._origin.read, **overrides)
        self._tasks.start(title, read, self._show, slot="preview", refuse=self._refuse)

    def _show(self, table: Table) -> None:
        self._table = table
        self.rows.show_cells(_cells(table))
        for each in self._fields.values():
            each.show_guess(table.source)
        lines = [Message("Rows: {n:,}.", n=len(table)), *assumptions(table, None)]
        self.effect.setText(tr(Message.joined(lines, "\n")))
        self.complain(None)
        self.buttons.buttons()[0].setEnabled(True)

    def _refuse(self, message: Message) -> None:
        self.effect.clear()
        self.complain(message)


def _cells(table: Table) -> Cells:
    columns = table.columns
    return Cells(
        [tr("Row"), *(shortened(each.name) for each in columns)],
        len(table),
        lambda row, at: cell_text(columns[at - 1], row) if at else f"{row + 1:,}",
        lambda at: not at or columns[at - 1].numbers is None,
    )
