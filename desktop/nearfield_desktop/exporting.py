"""Exporting from the window."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nearfield.export.tables import TABLE_FORMATS
from nearfield.messages import Message
from nearfield_desktop.dialogs.dialog import ask_to_write
from nearfield_desktop.export_kinds import EXPORT_KINDS, Export, write_export
from nearfield_desktop.workspace import Notice, Workspace

if TYPE_CHECKING:
    from nearfield_desktop.window import Window


def current_export(workspace: Workspace) -> Export:
    """Describe the scene as it now stands, with its finished run wherever the playhead is."""
    result = workspace.awaited_result()
    return Export(workspace.scene, result, workspace.active, workspace.document.path)


def export_data(window: "Window") -> None:
    export = replace(current_export(window.workspace), data_alone=True)
    ask_to_export(window, Message("Export data"), export, TABLE_FORMATS, "-data")


def export_results(window: "Window") -> None:
    export = current_export(window.workspace)
    ask_to_export(window, Message("Export with results"), export, TABLE_FORMATS, "-labelled")


def ask_to_export(
    window: "Window", title: Message, export: Export, endings: Iterable[str], suffix: str = ""
) -> None:
    """Ask for a file of one of these kinds, named after the scene, and write it on a worker."""
    workspace = window.workspace

    def write(path: Path) -> None:
        def report(remarks: list[Message]) -> None:
            done = Message("Exported to {name}.", name=path.name)
            workspace.notify(Notice(Message.joined([done, *remarks])))

        title = Message("Exporting {name}…", name=path.name)
        workspace.tasks.start(title, lambda: write_export(export, path), report)

    kinds = {EXPORT_KINDS[ending].title: [ending] for ending in endings}
    ask_to_write(window, title, kinds, workspace.document.stem + suffix, write)
