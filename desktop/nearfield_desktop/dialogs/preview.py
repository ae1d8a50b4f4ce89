"""Overriding the reader's guesses, with the effect in view."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any

from PySide6.QtWidgets import QWidget

from nearfield.data.reading import SEPARATORS
from nearfield.data.table import Source, Table
from nearfield.messages import Message
from nearfield.summary.method import assumptions
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.state.display import Origin
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.widgets.controls import Picker
from nearfield_desktop.widgets.layout import column, form, label, panel, row
from nearfield_desktop.widgets.number_table import NumberRows, NumberTable, table_cells
from nearfield_desktop.workers import Tasks

Options = Mapping[Any, str | Message]

MOST_SKIPPED = 200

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


@dataclass(frozen=True)
class _Guess:
    title: Message
    found: Callable[[Source], Any]
    options: Options = field(default_factory=dict)
    more: Callable[[Source], tuple[str, ...]] = lambda source: ()  # options that the file offers


# By the keywords of `read_table`.
_GUESSES = {
    "sheet": _Guess(Message("Sheet"), attrgetter("sheet"), more=attrgetter("sheets")),
    "stack": _Guess(
        Message("Other sheets"), lambda source: None, {True: Message("Stack those like it")}
    ),
    "encoding": _Guess(Message("Encoding"), attrgetter("encoding"), ENCODINGS),
    "separator": _Guess(
        Message("Separator"), attrgetter("separator"), {**SEPARATORS, ":": Message("Colon")}
    ),
    "decimal": _Guess(
        Message("Decimal mark"),
        attrgetter("decimal"),
        {".": Message("Dot"), ",": Message("Comma")},
    ),
    "header": _Guess(
        Message("First row"), attrgetter("header"), {True: Message("Names"), False: Message("Data")}
    ),
    "skip_lines": _Guess(
        Message("Lines to skip"),
        attrgetter("skipped_lines"),
        {count: str(count) for count in range(MOST_SKIPPED + 1)},
    ),
    "all_rows": _Guess(
        Message("Totals and units"), lambda source: None, {True: Message("Keep as rows")}
    ),
}


class Override(Picker):
    """Its first option, whose value is None, leaves the choice to the reader."""

    def __init__(self, guess: _Guess, value: object) -> None:
        self._guess = guess
        super().__init__(guess.title, self._options(Message("Guess"), (value,)), value)

    def show_guess(self, source: Source) -> None:
        first, found = Message("Guess"), self._guess.found(source)
        if self.value is None and found is not None:
            first = Message("Guess: {what}", what=self._guess.options.get(found, found))
        self.offer(self._options(first, (*self._guess.more(source), self.value)), self.value)

    def _options(self, first: Message, more: tuple[object, ...]) -> Options:
        known = {None: first, **self._guess.options}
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
        self._fields = {name: Override(guess, given.get(name)) for name, guess in _GUESSES.items()}
        for name, each in self._fields.items():
            each.picked.connect(self._read)
            if name not in origin.overrides:
                each.setEnabled(False)
                each.setToolTip(as_tooltip(tr("This kind of table has no such choice.")))
        self.rows, self.effect = NumberTable(tr("Rows")), label(kind="muted", wrap=True)
        choices = panel(column(form(*((each.title, each) for each in self._fields.values())), None))
        choices.setFixedWidth(23 * self.fontMetrics().height())
        self.lay_out(row(choices, self.rows, spacing=20), self.effect, confirm=Message("OK"))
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
        self.rows.show_cells(NumberRows())
        self.buttons.buttons()[0].setEnabled(False)
        self.effect.setText(tr("Reading…"))
        title, read = (
            Message("Reading {name}…", name=self._origin.name),
            partial(self._origin.read, **overrides),
        )
        self._tasks.start(title, read, self._show, slot="preview", refuse=self._refuse)

    def _show(self, table: Table) -> None:
        self._table = table
        self.rows.show_cells(table_cells(table.columns, range(len(table))))
        for each in self._fields.values():
            each.show_guess(table.source)
        lines = [Message("Rows: {n:,}.", n=len(table)), *assumptions(table, None)]
        self.effect.setText(tr(Message.joined(lines, "\n")))
        self.complain(None)
        self.buttons.buttons()[0].setEnabled(True)

    def _refuse(self, message: Message) -> None:
        self.effect.clear()
        self.complain(message)
