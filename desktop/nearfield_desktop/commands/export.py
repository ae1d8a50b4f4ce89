"""Exporting tables, reports and code from the window."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QLocale, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLayout, QRadioButton

from nearfield.analysis.result import Result
from nearfield.analysis.rows import OtherFile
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
    labelled_table,
)
from nearfield.export.tables import TABLE_FORMATS, table_as_text
from nearfield.listing import Listing, Query
from nearfield.messages import InputError, Message
from nearfield.scene.settings import Pane
from nearfield.scene.typed import copied_rows
from nearfield_desktop.commands.command import Command, Shell, only_in
from nearfield_desktop.commands.opening import ask_for_table
from nearfield_desktop.dialogs.dialog import Dialog, ask_to_write
from nearfield_desktop.state.document import DATA_CHANGED
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import LANGUAGES, shown, tr, translated
from nearfield_desktop.widgets import ui

VERBATIM_KEY, QUOTE_ROWS_KEY = "verbatim", "quote rows"  # the options that are not keys of EXTRAS
MOST_COPIED_CELLS = 2_000_000  # more would stall the window, and the program that takes them


class ExportDialog(Dialog):
    """A choice among the commands that apply. Its `options` are keys of `Shell.export_options`."""

    def __init__(
        self,
        window: Shell,
        title: Message,
        choices: Sequence[Command],
        options: Mapping[str, Message],
        others: Sequence[Command] = (),
    ) -> None:
        super().__init__(window, title)
        self._window = window
        usable = (each for each in choices if not each.blocked(window.workspace))
        self._choices = {QRadioButton(tr(each.title)): each for each in usable}
        group = QButtonGroup(self)  # without one, a click clears a lone radio button
        for choice in self._choices:
            group.addButton(choice)
        next(iter(self._choices)).setChecked(True)
        self.lay_out(
            ui.column(*self._choices),
            ui.panel(kind="rule"),
            ui.column(*map(self._box, options, options.values())),
            links_instead(self, window, others),
            confirm=Message("Export…"),
        )
        self.setMinimumWidth(380)

    def _box(self, option: str, title: Message) -> QCheckBox:
        box, ticked = QCheckBox(tr(title)), self._window.export_options
        box.setChecked(option in ticked)
        box.clicked.connect(lambda: ticked.symmetric_difference_update({option}))
        return box

    def confirm(self) -> None:
        next(each for button, each in self._choices.items() if button.isChecked()).run(self._window)


def links_instead(dialog: Dialog, window: Shell, commands: Sequence[Command]) -> QLayout:
    """Return a row of links, each of which leaves the dialog for another command."""

    def leave_for(command: Command) -> None:
        dialog.reject()
        command.run(window)

    usable = (each for each in commands if not each.blocked(window.workspace))
    return ui.row(
        *(ui.link(tr(each.title), partial(leave_for, each)) for each in usable), None, spacing=16
    )


def current_export(workspace: Workspace) -> Export:
    """Describe the scene as it now stands, with its finished run wherever the playhead is."""
    result = cache(workspace.awaited_result())
    document = workspace.document
    language = QLocale().name() if QLocale().name() in LANGUAGES else "en"
    wording = Wording(shown(document.name), translated, language)
    return Export(workspace.scene, result, workspace.active, document.path, wording=wording)


def _table_options(window: Shell) -> dict[str, Message]:
    mode = window.workspace.pane.mode
    extras = {name: extra.title for name, extra in EXTRAS.items() if mode in extra.modes}
    return extras | {VERBATIM_KEY: Message("Keep formula-like text verbatim")}


def _table_export(window: Shell) -> Export:
    """Add the options that are ticked in the dialogs."""
    export, ticked = current_export(window.workspace), frozenset(window.export_options)
    verbatim, quotes_rows = VERBATIM_KEY in ticked, QUOTE_ROWS_KEY in ticked
    return replace(export, extras=ticked, verbatim=verbatim, quotes_rows=quotes_rows)


def export_table(title: Message, suffix: str, window: Shell, **changes: Any) -> None:
    ask_to_export(window, title, replace(_table_export(window), **changes), TABLE_FORMATS, suffix)


def export_original_rows(window: Shell) -> None:
    rows = partial(labelled_original_rows, extras=frozenset(window.export_options))
    export_table(Message("Export with results"), "-rows", window, instead=rows)


def export_report(window: Shell, endings: Sequence[str] = ()) -> None:
    title, endings = Message("Export a report"), endings or endings_for("report")
    suffix = "-questions" if window.workspace.pane.is_practice else "-report"
    ask_to_export(window, title, _table_export(window), endings, suffix)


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
    """List the file's rows in the Table, with their results. If they do not fit, ask first."""
    title, workspace = Message("Label another file"), window.workspace
    export = current_export(workspace)

    def show(found: tuple[OtherFile, list[Message]]) -> None:
        other, misfits = found
        if not misfits:
            workspace.show_rows(other)
            return
        dialog = Dialog(window, title)
        dialog.lay_out(confirm=Message("Cancel"), can_cancel=False)
        dialog.add_destructive(Message("Label it anyway"), partial(workspace.show_rows, other))
        dialog.complain(Message.joined([*misfits, MAY_BE_WRONG], "\n"))
        dialog.setMinimumWidth(520)
        dialog.open()

    def label(path: Path) -> None:
        def work() -> tuple[OtherFile, list[Message]]:
            other = OtherFile(Message("{name}", name=path.name), read_table(path))
            return other, NewRows.of(export.result(), export.pane, other.table).misfits

        workspace.tasks.start(Message("Labelling {name}…", name=path.name), work, show)

    ask_for_table(window, title, label)


def export_listed(window: Shell, listing: Listing, query: Query) -> None:
    """Export the rows that the Table lists, in its order, as they are at the run's end."""
    other = query.within.table if isinstance(query.within, OtherFile) else None
    title = Message("Export these rows")

    def ask(window: Shell) -> None:
        export = _table_export(window)

        def listed(result: Result, pane: Pane) -> Table:
            if result.space.dataset is not listing.source.result.space.dataset:
                raise InputError(DATA_CHANGED)
            if other is not None:
                return NewRows.of(result, pane, other, export.extras).table.take(listing.rows)
            rows = listing.at_the_end(result, pane, query).rows
            return labelled_table(result, pane, export.extras).take(rows)

        stem = None if other is None else Path(other.source.name).stem
        ask_to_export(
            window, title, replace(export, instead=listed), TABLE_FORMATS, "-labelled", stem=stem
        )

    rows = Command(Message("The listed rows, in this order"), ask)
    ExportDialog(window, title, [rows], _table_options(window)).open()


def ask_to_export(
    window: Shell,
    title: Message,
    export: Export,
    endings: Collection[str],
    suffix: str,
    stem: str | None = None,
) -> None:
    """Ask for a file of one of these kinds, by default named after the scene, and write it."""
    kinds = {export.kinds[ending].title: [ending] for ending in endings}
    write = partial(start_export, window.workspace, partial(write_export, export, endings=endings))
    ask_to_write(window, title, kinds, (stem or window.workspace.document.stem) + suffix, write)


def start_export(
    workspace: Workspace, write: Callable[[Path], list[Message] | None], path: Path
) -> None:
    """Call `write` on a worker. It may return remarks on the file."""
    title = Message("Exporting {name}…", name=path.name)

    def refuse(reason: Message) -> None:
        workspace.complain(Message.joined([Message("Nothing was exported."), reason]))

    done = partial(report_export, workspace, path)
    workspace.tasks.start(title, partial(write, path), done, refuse=refuse)


def report_export(workspace: Workspace, path: Path, remarks: list[Message] | None = None) -> None:
    said = Message.joined([Message("Exported to {name}.", name=path.name), *(remarks or ())])
    offer = Message("Open it"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))
    is_report = path.suffix.lower() in endings_for("report")
    workspace.notify(Notice(said, offer=offer if is_report else None))


def _is_not_grouped(workspace: Workspace) -> Message | None:
    is_grouped = workspace.scene.dataset.shaped.original
    return None if is_grouped else Message("The rows are the file's own.")


COPY_RESULTS = Command(
    Message("Copy with results"), partial(copy_rows, data_alone=False), ("Ctrl+C",)
)
COPY_DATA = Command(Message("Copy data"), partial(copy_rows, data_alone=True))
CENTRES = Command(
    Message("The centres"),
    partial(export_table, Message("Export centres"), "-centres", instead=centres_table),
    blocked=only_in("kmeans"),
)
ORIGINAL_ROWS = Command(
    Message("The file's own rows, each with the result of its group"),
    export_original_rows,
    blocked=_is_not_grouped,
)
RESULTS = Command(
    Message("The rows, with their results"),
    partial(export_table, Message("Export with results"), "-labelled"),
    ("Ctrl+E",),
)
DATA = Command(
    Message("The data alone"),
    partial(export_table, Message("Export data"), "-data", data_alone=True),
    ("Ctrl+Shift+E",),
)
REPORT = Command(Message("Export a report…"), export_report, ("Ctrl+Shift+R",))
SCRIPT = Command(Message("Code or rule…"), export_script)
LABEL_ANOTHER = Command(Message("Label another file…"), label_another_file)


def _choose_table(window: Shell) -> None:
    tables, copies = (RESULTS, ORIGINAL_ROWS, DATA, CENTRES), (COPY_RESULTS, COPY_DATA)
    ExportDialog(window, Message("Export a table"), tables, _table_options(window), copies).open()


def _choose_report(window: Shell) -> None:
    kinds = [
        Command(EXPORT_KINDS[ending].title, partial(export_report, endings=[ending]))
        for ending in endings_for("report")
    ]
    options = {QUOTE_ROWS_KEY: Message("Quote real rows in a report")}
    ExportDialog(window, Message("Export a report"), kinds, options).open()


CHOOSE_TABLE = Command(Message("Table…"), _choose_table)
CHOOSE_REPORT = Command(Message("Report or slides…"), _choose_report)
