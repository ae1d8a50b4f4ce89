"""A field for each of the reader's guesses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Signal

from nearfield.data.reading import SEPARATORS
from nearfield.data.table import Source
from nearfield.messages import Message
from nearfield_desktop.base.text import as_tooltip, shown, tr
from nearfield_desktop.state.origin import Origin
from nearfield_desktop.widgets.controls import DropDown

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


class Picker(DropDown):
    picked = Signal()

    def __init__(self, title: Message, options: Options, value: object) -> None:
        super().__init__()
        self.title = title
        self._values: list[Any] = []
        self.setAccessibleName(tr(title))
        self.offer(options, value)
        self.activated.connect(self.picked)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def offer(self, options: Options, value: object) -> None:
        self._values = list(options)
        self.clear()
        self.addItems([shown(title) for title in options.values()])
        self.setCurrentIndex(self._values.index(value))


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


def override_fields(origin: Origin, source: Source | None) -> dict[str, Override]:
    """Return the fields, set as `source` was read. Those that do not apply are disabled."""
    given = dict(source.overrides if source else ())
    fields = {name: Override(guess, given.get(name)) for name, guess in _GUESSES.items()}
    for name in fields.keys() - origin.overrides:
        fields[name].setEnabled(False)
        fields[name].setToolTip(as_tooltip(tr("This kind of table has no such choice.")))
    return fields
