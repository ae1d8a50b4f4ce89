"""Exporting tables, reports and code from the window."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLocale, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLayout, QPushButton, QRadioButton, QWidget

from nearfield.analysis.result import Result
from nearfield.data.reading import read_table
from nearfield.data.table import Table
from nearfield.export.kinds import (
    EXPORT_KINDS,
    RULE_KINDS,
    Export,
    endings_for,
    table_remarks,
    write_export,
    written_remarks,
)
from nearfield.export.report import Wording
from nearfield.export.results import (
    EXTRAS,
    MAY_BE_WRONG,
    NewRows,
    centres_table,
    labelled_original_rows,
    profiles_table,
)
from nearfield.export.tables import TABLE_FORMATS, table_as_text
from nearfield.messages import InputError, Message
from nearfield.scene.settings import Pane
from nearfield.scene.typed import copied_rows
from nearfield_desktop.commands.command import Command, Reason, Shell, only_in
from nearfield_desktop.dialogs.dialog import Dialog, ask_to_read, ask_to_write
from nearfield_desktop.state.display import TABLE_KINDS
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import LANGUAGES, shown, tr, translated
from nearfield_desktop.widgets.layout import column, label, link, panel, row
from nearfield_desktop.widgets.number_table import NumberTable, table_cells

VERBATIM_KEY, QUOTE_ROWS_KEY = "verbatim", "quote rows"  # the options that are not keys of EXTRAS
MOST_COPIED_CELLS = 2_000_000  # more would stall the window, and the program that takes them


class LabelledDialog(Dialog):
    """Another file's rows with their results, before they are written anywhere."""

    def __init__(self, parent: QWidget, name: str, rows: NewRows) -> None:
        super().__init__(parent, Message("Label another file"))
        columns, count = rows.table.columns, len(rows.table)
        self.rows = NumberTable(tr("Labelled rows"))
        self.rows.show_cells(
            table_cells([*columns[rows.width :], *columns[: rows.width]], range(count))
        )
        heading = label(tr("Results for {name}. Rows: {n:,}.", name=name, n=count), "strong")
        self.remarks = label("\n".join(map(tr, [*rows.remarks, *rows.sizes])), "muted", wrap=True)
        confirm = Message("Export anyway…") if rows.misfits else Message("Export…")
        self.lay_out(column(heading, self.remarks, spacing=4), self.rows, confirm=confirm)
        if rows.misfits:
            self.complain(Message.joined([*rows.misfits, MAY_BE_WRONG], "\n"))
            export, cancel = self.buttons.buttons()
            for each in (export, cancel):
                assert isinstance(each, QPushButton)
                each.setDefault(each is cancel)
        self.resize(780, 520)


class ExportDialog(Dialog):
    """A choice among commands, with their options. Those that do not apply are left out."""

    def __init__(
        self,
        window: Shell,
        title: Message,
        choices: Sequence[Command],
        options: Sequence[Command],
        others: Sequence[Command] = (),
    ) -> None:
        super().__init__(window, title)
        self._window = window
        self._choices = {QRadioButton(tr(c.title)): c for c in choices if not c.blocked(window)}
        next(iter(self._choices)).setChecked(True)
        boxes = [self._box(option) for option in options if not option.blocked(window)]
        self.lay_out(
            column(*self._choices),
            panel(kind="rule"),
            column(*boxes),
            links_instead(self, window, others),
            confirm=Message("Export…"),
        )
        self.setMinimumWidth(380)

    def _box(self, option: Command) -> QCheckBox:
        box = QCheckBox(tr(option.title))
        box.setChecked(bool(option.checked and option.checked(self._window)))
        box.clicked.connect(lambda: option.run(self._window))
        return box

    def confirm(self) -> None:
        next(each for button, each in self._choices.items() if button.isChecked()).run(self._window)


def links_instead(dialog: Dialog, window: Shell, commands: Sequence[Command]) -> QLayout:
    """Return a row of links, each of which leaves the dialog for another command."""

    def leave_for(command: Command) -> None:
        dialog.reject()
        command.run(window)

    usable = (each for each in commands if not each.blocked(window))
    return row(
        *(link(tr(each.title), partial(leave_for, each)) for each in usable), None, spacing=16
    )


def current_export(workspace: Workspace) -> Export:
    """Describe the scene as it now stands, with its finished run wherever the playhead is."""
    result = cache(workspace.awaited_result())
    document = workspace.document
    language = QLocale().name() if QLocale().name() in LANGUAGES else "en"
    wording = Wording(shown(document.name), translated, language)
    return Export(workspace.scene, result, workspace.active, document.path, wording=wording)


def _table_export(window: Shell) -> Export:
    options = frozenset(window.export_options)
    return replace(
        current_export(window.workspace),
        extras=options,
        verbatim=VERBATIM_KEY in options,
        quotes_rows=QUOTE_ROWS_KEY in options,
    )


def export_data(window: Shell) -> None:
    export = replace(_table_export(window), data_alone=True)
    ask_to_export(window, Message("Export data"), export, TABLE_FORMATS, "-data")


def export_results(window: Shell) -> None:
    export = _table_export(window)
    ask_to_export(window, Message("Export with results"), export, TABLE_FORMATS, "-labelled")


def export_clusters(
    window: Shell, title: Message, make: Callable[[Result, Pane], Table], suffix: str
) -> None:
    export = replace(_table_export(window), instead=make)
    ask_to_export(window, title, export, TABLE_FORMATS, suffix)


def export_report(window: Shell, endings: Sequence[str] = ()) -> None:
    title, endings = Message("Export a report"), endings or endings_for("report")
    ask_to_export(window, title, _table_export(window), endings, "-report", opens=True)


def export_script(window: Shell) -> None:
    export = replace(current_export(window.workspace), as_rule=True)
    has_rule = export.pane.mode == "kmeans" and not export.scene.dataset.photo
    endings = [*endings_for("code"), *(RULE_KINDS if has_rule else ())]
    ask_to_export(window, Message("Export code"), export, endings, "-labels")


def copy_rows(window: Shell, data_alone: bool) -> None:
    """Copy the selected rows, or all if none is selected."""
    workspace, export = window.workspace, replace(_table_export(window), data_alone=data_alone)
    selection = workspace.selection

    def as_text() -> tuple[str, Table, Message]:
        table = export.table()
        if selection is not None:
            table = table.take(np.isin(export.scene.dataset.ids, selection))
        if len(table) * len(table.columns) > MOST_COPIED_CELLS:
            raise InputError(
                "The clipboard takes up to {limit:,} cells. Export this table to a file.",
                limit=MOST_COPIED_CELLS,
            )
        text, written = table_as_text(table, verbatim=export.verbatim)
        if selection is None:
            remarks = [Message("Copied."), *table_remarks(export, written)]
        else:
            remarks = [Message("Copied the selection."), *written_remarks(written)]
        return text, copied_rows(export.scene.dataset, selection), Message.joined(remarks)

    def copy(made: tuple[str, Table, Message]) -> None:
        text, rows, remarks = made
        QGuiApplication.clipboard().setText(text)
        workspace.copied = text, rows
        workspace.notify(Notice(remarks))

    workspace.tasks.start(Message("Copying…"), as_text, copy, slot="copy")


def label_another_file(window: Shell) -> None:
    """Label the file and show its rows, before a place is asked for."""
    title, export = Message("Label another file"), _table_export(window)

    def label(path: Path) -> None:
        def work() -> tuple[Export, NewRows]:
            rows = NewRows.of(export.result(), export.pane, read_table(path), export.extras)
            return replace(export, instead=lambda result, pane: rows.table), rows

        def preview(made: tuple[Export, NewRows]) -> None:
            title, (labelled, rows) = Message("Export with results"), made
            dialog = LabelledDialog(window, path.name, rows)
            ask = partial(ask_to_export, window, title, labelled, TABLE_FORMATS, "-labelled")
            dialog.accepted.connect(lambda: ask(stem=path.stem, remarks=rows.remarks))
            dialog.open()

        window.workspace.tasks.start(Message("Labelling {name}…", name=path.name), work, preview)

    every = [ending for endings in TABLE_KINDS.values() for ending in endings]
    ask_to_read(window, title, {Message("Tables"): every, Message("All files"): [""]}, label)


def ask_to_export(
    window: Shell,
    title: Message,
    export: Export,
    endings: Collection[str],
    suffix: str = "",
    *,
    stem: str | None = None,
    remarks: Sequence[Message] = (),
    opens: bool = False,
) -> None:
    """Ask for a file of one of these kinds, by default named after the scene, and write it."""
    workspace = window.workspace

    def write(path: Path) -> None:
        def report(written: list[Message]) -> None:
            done = Message("Exported to {name}.", name=path.name)
            offer = Message("Open it"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))
            said = Message.joined([done, *written, *remarks])
            workspace.notify(Notice(said, offer=offer if opens else None))

        title = Message("Exporting {name}…", name=path.name)
        workspace.tasks.start(title, lambda: write_export(export, path, endings), report)

    kinds = {export.kinds[ending].title: [ending] for ending in endings}
    ask_to_write(window, title, kinds, (stem or workspace.document.stem) + suffix, write)


def _option(name: str, title: Message, blocked: Reason = lambda window: None) -> Command:
    return Command(
        title,
        lambda window: window.export_options.symmetric_difference_update({name}),
        checked=lambda window: name in window.export_options,
        blocked=blocked,
    )


EXTRA = {name: _option(name, extra.title, only_in(extra.mode)) for name, extra in EXTRAS.items()}
VERBATIM = _option(VERBATIM_KEY, Message("Keep formula-like text verbatim"))
QUOTE_ROWS = _option(QUOTE_ROWS_KEY, Message("Quote real rows in a report"))
COPY_RESULTS = Command(
    Message("Copy with results"), partial(copy_rows, data_alone=False), ("Ctrl+C",)
)
COPY_DATA = Command(Message("Copy data"), partial(copy_rows, data_alone=True))
CENTRES = Command(
    Message("The centres"),
    lambda window: export_clusters(window, Message("Export centres"), centres_table, "-centres"),
    blocked=only_in("kmeans"),
)
ORIGINAL_ROWS = Command(
    Message("The file's own rows, each with the result of its group"),
    lambda window: export_clusters(
        window, Message("Export with results"), labelled_original_rows, "-rows"
    ),
    blocked=lambda window: (
        None
        if window.workspace.scene.dataset.shaped.original
        else Message("The rows are the file's own.")
    ),
)
PROFILES = Command(
    Message("Each cluster’s profile"),
    lambda window: export_clusters(window, Message("Export profiles"), profiles_table, "-profiles"),
    blocked=only_in("kmeans"),
)
RESULTS = Command(Message("The rows, with their results"), export_results, ("Ctrl+E",))
DATA = Command(Message("The data alone"), export_data, ("Ctrl+Shift+E",))
REPORT = Command(Message("Export a report…"), export_report, ("Ctrl+Shift+R",))
SCRIPT = Command(Message("Code or rule…"), export_script)
LABEL_ANOTHER = Command(Message("Label another file…"), label_another_file)


def _choose_table(window: Shell) -> None:
    tables, options = (RESULTS, ORIGINAL_ROWS, DATA, CENTRES, PROFILES), (*EXTRA.values(), VERBATIM)
    ExportDialog(
        window, Message("Export a table"), tables, options, (COPY_RESULTS, COPY_DATA)
    ).open()


def _choose_report(window: Shell) -> None:
    kinds = [
        Command(EXPORT_KINDS[ending].title, partial(export_report, endings=[ending]))
        for ending in endings_for("report")
    ]
    ExportDialog(window, Message("Export a report"), kinds, [QUOTE_ROWS]).open()


CHOOSE_TABLE = Command(Message("Table…"), _choose_table)
CHOOSE_REPORT = Command(Message("Report or slides…"), _choose_report)
