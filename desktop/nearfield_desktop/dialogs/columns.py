"""Choosing what each column is for, and how the features are prepared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nearfield.data.column import Outline
from nearfield.data.reading import SEPARATORS
from nearfield.data.table import Role, Source, Table
from nearfield.messages import InputError, Message
from nearfield.scene import edits
from nearfield.scene.columns import check_roles, with_preparation, with_roles_anew
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import AUTOMATIC, Pane
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.state.display import Origin
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, shown, tr
from nearfield_desktop.widgets.column_list import ColumnList, outlines_of
from nearfield_desktop.widgets.controls import Choice, DropDown, Setting
from nearfield_desktop.widgets.layout import button, form, label, panel, row
from nearfield_desktop.workers import Refusal

# A field for each of the reader's guesses.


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


# Choosing what each column is for, and how the features are prepared.


PREPARATION = Message("Preparation")
PREPARATIONS = {
    AUTOMATIC: Message("Automatic"),
    "none": Message("As is"),
    "auto": Message("Standardise if the spreads are uneven"),
    "standard": Message("Standard (mean 0, deviation 1)"),
    "range": Message("Range (0 to 1)"),
}


def why_no_filling(pane: Pane) -> Message | None:
    return Message("The automatic preparation fills them.") if pane.features.automatic else None


FILL = Setting("features.fill", Message("Missing values"), blocked=why_no_filling)
FILL_TITLES = {None: Message("Leave the row out"), "median": Message("Fill with the median")}
_OUTDATED = Message("The data changed meanwhile, so the roles did not.")


def change_pane(
    workspace: Workspace, title: Message, change: Callable[[Pane, Dataset], Pane]
) -> None:
    scene = workspace.scene
    scene = scene.with_pane(workspace.active, change(workspace.pane, scene.dataset))
    workspace.apply(title, scene, workspace.from_the_start())


def change_roles(
    workspace: Workspace,
    roles: Sequence[Role],
    refuse: Refusal | None = None,
    adjust: Callable[[Pane, Dataset], Pane] = lambda pane, dataset: pane,
) -> None:
    """Give the columns new roles, on a worker, as one undo step with what `adjust` does."""
    before = workspace.scene.dataset

    def assign() -> Dataset:
        if tuple(roles) == before.flattened.roles:
            return before
        if len(roles) != len(before.flattened.columns):
            raise InputError(_OUTDATED)
        check_roles(before.flattened, roles)
        return edits.assign_roles(before, roles)

    def apply(dataset: Dataset) -> None:
        scene = workspace.scene
        if scene.dataset is not before:
            workspace.complain(_OUTDATED)
            return
        panes = (
            each if dataset is before else with_roles_anew(each, dataset) for each in scene.panes
        )
        scene = replace(
            scene, dataset=dataset, panes=tuple(adjust(pane, dataset) for pane in panes)
        )
        workspace.select(None)  # the rows have new ids
        workspace.apply(Message("Change the columns"), scene, workspace.from_the_start())

    title = Message("Changing the columns…")
    workspace.tasks.start(title, assign, apply, slot="roles", refuse=refuse)


class ColumnsDialog(Dialog):
    """Each change takes effect at once, behind the dialog."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, Message("Columns"))
        self._workspace, self.columns = workspace, ColumnList(shows_preparation=True)
        self._is_open = True
        workspace.document.loaded.connect(self.reject)  # a file may finish opening behind it
        how = tr(
            "Click a role or a preparation to change it. "
            "Select several columns to change them together."
        )
        self.preparation = Picker(PREPARATION, PREPARATIONS, workspace.pane.features.scale)
        self.as_is = button(text=tr("Take every column as is"), kind="link")
        self._filling = panel(form((FILL.title, Choice(workspace, FILL, FILL_TITLES))))
        self.preparation.setMinimumContentsLength(26)
        self.lay_out(
            row(form((PREPARATION, self.preparation)), self._filling, self.as_is, None, spacing=24),
            self.columns,
            label(how, "small", wrap=True),
            confirm=Message("Done"),
            can_cancel=False,
        )
        self.resize(1180, 560)
        self.columns.roles_chosen.connect(self._change)
        self.columns.treatment_chosen.connect(self._treat)
        self.preparation.picked.connect(lambda: self._prepare(self.preparation.value))
        self.as_is.clicked.connect(lambda: self._prepare("none"))
        workspace.result_changed.connect(self._show_preparation)
        self._show_preparation()
        self._survey()

    def done(self, result: int) -> None:
        self._is_open = False
        self._workspace.tasks.cancel("outlines")
        super().done(result)

    def _survey(self) -> None:
        dataset = self._workspace.scene.dataset

        def survey() -> tuple[Table, list[Outline]]:
            return dataset.flattened, outlines_of(dataset.flattened)

        self._workspace.tasks.start(
            Message("Looking through the columns…"),
            survey,
            lambda found: self.columns.show_table(*found),
            slot="outlines",
        )

    def _show_preparation(self) -> None:
        features, result = self._workspace.pane.features, self._workspace.result
        self.preparation.offer(PREPARATIONS, features.scale)
        self._filling.setVisible(not features.automatic)
        self.as_is.setVisible(features.scale != "none")
        if result:
            self.columns.show_treatments(result.space)

    def _prepare(self, scale: str) -> None:
        title = Message("Change the preparation")
        change_pane(self._workspace, title, partial(with_preparation, scale=scale))

    def _treat(self, columns: Sequence[int], choice: str | None) -> None:
        choices = dict(self._workspace.pane.features.choices) | dict.fromkeys(columns, choice)
        chosen = tuple(sorted(pair for pair in choices.items() if pair[1]))
        self._workspace.change(Message("Change the preparation"), "features.choices", chosen)

    def _change(self, roles: Sequence[Role]) -> None:
        self.complain(None)
        change_roles(self._workspace, roles, self._refuse)

    def _refuse(self, message: Message) -> None:
        if self._is_open:
            self.complain(message)
            self._survey()  # the list has run ahead of the scene
        else:
            self._workspace.complain(message)
