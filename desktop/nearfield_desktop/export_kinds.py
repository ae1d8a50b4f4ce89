"""Everything that can be exported, by file ending: for the Export commands and `--export` alike.

Importing this loads no Qt, so a kind that draws imports it inside its `write`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from nearfield.analysis.result import Result
from nearfield.analysis.run import final_result
from nearfield.data.table import Source, Table
from nearfield.export.results import labelled_table
from nearfield.export.tables import TABLE_FORMATS, check_not_source, write_table
from nearfield.messages import InputError, Message
from nearfield.scene.file import ENDING, save_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane


@dataclass(frozen=True)
class Export:
    """What is to be written. It holds nothing of the window, so a worker can take it."""

    scene: Scene
    result: Callable[[], Result]  # the active pane's finished one; the call may take long
    active: int = 0
    scene_file: Path | None = None  # where the scene was opened from or saved
    data_alone: bool = False
    verbatim: bool = False  # whether text like a formula goes without an apostrophe

    @classmethod
    def of(cls, scene: Scene, scene_file: Path | None = None, *, data_alone: bool = False) -> Self:
        run = partial(final_result, scene.dataset, scene.panes[0])
        return cls(scene, run, scene_file=scene_file, data_alone=data_alone)

    @property
    def pane(self) -> Pane:
        return self.scene.panes[self.active]


@dataclass(frozen=True)
class ExportKind:
    title: Message
    write: Callable[[Export, Path], list[Message]]  # returns what is worth saying about the file


def _write_table(export: Export, path: Path) -> list[Message]:
    dataset = export.scene.dataset
    table = dataset.flattened if export.data_alone else labelled_table(export.result(), export.pane)
    written = write_table(table, path, verbatim=export.verbatim)
    return [Message("Rows: {n:,}.", n=written.rows)]


def _write_scene(export: Export, path: Path) -> list[Message]:
    save_scene(export.scene, path)
    return []


EXPORT_KINDS = {
    **{ending: ExportKind(kind.title, _write_table) for ending, kind in TABLE_FORMATS.items()},
    ENDING: ExportKind(Message("Scene"), _write_scene),
}


def write_export(export: Export, path: Path) -> list[Message]:
    """Write the kind of file that the path's ending names, but never over the data's own."""
    if (kind := EXPORT_KINDS.get(path.suffix.lower())) is None:
        raise InputError(
            "Nothing can be exported as {name}. End the name with one of: {choices}.",
            name=path.name,
            choices=", ".join(EXPORT_KINDS),
        )
    check_not_source(export.scene.dataset.table, path)
    check_not_source(Table((), Source(export.scene_file)), path)
    return kind.write(export, path)
