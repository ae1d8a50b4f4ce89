"""Exporting tables from the window."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from nearfield.data.table import Table
from nearfield.export.results import labelled_table
from nearfield.export.tables import Written, write_table
from nearfield.messages import Message
from nearfield_desktop.dialogs.dialog import ask_to_write
from nearfield_desktop.workspace import Notice

if TYPE_CHECKING:
    from nearfield_desktop.window import Window


def export_data(window: "Window") -> None:
    dataset = window.workspace.scene.dataset
    _export(window, Message("Export data"), lambda: dataset.flattened)


def export_results(window: "Window") -> None:
    result, pane = window.workspace.awaited_result(), window.workspace.pane
    _export(window, Message("Export with results"), lambda: labelled_table(result(), pane))


def _export(window: "Window", title: Message, table: Callable[[], Table]) -> None:
    workspace = window.workspace

    def write(path: Path) -> None:
        def report(written: Written) -> None:
            workspace.notify(
                Notice(Message("Exported to {name}. Rows: {n:,}.", name=path.name, n=written.rows))
            )

        workspace.tasks.start(
            Message("Exporting {name}…", name=path.name), lambda: write_table(table(), path), report
        )

    ask_to_write(
        window, title, {Message("CSV"): [".csv"]}, f"{workspace.document.stem}-labelled", write
    )
