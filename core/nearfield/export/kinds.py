"""Everything that can be exported, by file ending: for the Export dialogs and `--export` alike."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal, Self, TypeAlias

from nearfield.analysis.result import Result
from nearfield.analysis.run import final_result, scored_result, with_models
from nearfield.analysis.views.recolouring import Recolouring
from nearfield.data.table import Source, Table
from nearfield.export import pictures
from nearfield.export.report import Wording, add_summary_sheet, report_html
from nearfield.export.results import labelled_table
from nearfield.export.rule import write_rule
from nearfield.export.script import write_script
from nearfield.export.tables import TABLE_FORMATS, Written, check_not_source, write_table
from nearfield.files import replacing
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint
from nearfield.scene.file import ENDING, export_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane
from nearfield.summary.content import Summary
from nearfield.summary.method import left_out_remarks
from nearfield.summary.run import final_summary
from nearfield.summary.working.steps import question_sheet, with_answer_key

# What a file is for. The window has one entry for each, whose dialog lists the kinds of file.
Purpose: TypeAlias = Literal["table", "report", "code", "figure", "scene", "photo"]


@dataclass(frozen=True)
class Export:
    """What is to be written. It holds nothing of the window, so a worker can take it."""

    scene: Scene
    result: Callable[[], Result]  # the active pane's finished one; the call may take long
    active: int = 0
    scene_file: Path | None = None  # where the scene was opened from or saved
    data_alone: bool = False
    as_rule: bool = False
    verbatim: bool = False  # whether text like a formula goes without an apostrophe
    quotes_rows: bool = False  # whether a report shows real rows, with their ids and text
    extras: Collection[str] = ()  # the optional columns, as keys of EXTRAS
    # Makes another table than the scene's own rows, such as the centres.
    instead: Callable[[Result, Pane], Table] | None = None
    wording: Wording = field(default_factory=Wording)  # of a summary
    draw: Callable[[Scene, Path], None] | None = None  # writes a figure, which takes Qt

    @classmethod
    def of(cls, scene: Scene, scene_file: Path | None = None, *, data_alone: bool = False) -> Self:
        run = cache(partial(scored_result, scene.dataset, scene.panes[0]))
        return cls(scene, run, scene_file=scene_file, data_alone=data_alone)

    @property
    def pane(self) -> Pane:
        return self.scene.panes[self.active]

    @property
    def kinds(self) -> dict[str, "ExportKind"]:
        """By ending. Of a photograph, some endings stand for the picture in place of its rows."""
        if self.as_rule:
            return EXPORT_KINDS | RULE_KINDS
        if self.scene.dataset.photo is None or self.data_alone:
            return EXPORT_KINDS
        tables = {ending: EXPORT_KINDS[ending] for ending in TABLE_FORMATS if self.instead}
        return EXPORT_KINDS | PHOTO_KINDS | tables

    def check_target(self, path: Path) -> None:
        """Refuse to write over the data's file or the scene's."""
        check_not_source(self.scene.dataset.table.source, path)
        check_not_source(Source(self.scene_file), path)

    def table(self) -> Table:
        if self.data_alone:
            return self.scene.dataset.flattened
        if self.instead:
            return self.instead(self.result(), self.pane)
        return labelled_table(self.result(), self.pane, self.extras)

    def summary(self) -> Summary:
        return final_summary(self.result(), self.pane)


@dataclass(frozen=True)
class ExportKind:
    title: Message
    purpose: Purpose
    write: Callable[[Export, Path], list[Message]]  # returns what is worth saying about the file


def table_remarks(export: Export, written: Written) -> list[Message]:
    has_results = not (export.data_alone or export.instead)
    left_out = export.result().space.left_out if has_results else 0
    return [*written_remarks(written), *left_out_remarks(left_out)]


def written_remarks(written: Written) -> list[Message]:
    escaped = Message(
        "Cells that look like formulas and gained an apostrophe: {n:,}.", n=written.escaped
    )
    return [Message("Rows: {n:,}.", n=written.rows), *[escaped] * bool(written.escaped)]


def _write_table(export: Export, path: Path) -> list[Message]:
    left_out: list[Message] = []

    def add_summary(book: object) -> None:
        try:
            add_summary_sheet(book, export.summary(), export.wording.translate)
        except InputError as refusal:  # the rows are still wanted
            left_out.extend([Message("It has no summary sheet."), refusal.message])

    more = None if export.data_alone or export.instead else add_summary
    written = write_table(export.table(), path, verbatim=export.verbatim, more_sheets=more)
    return [*table_remarks(export, written), *left_out]


def _write_report(export: Export, path: Path) -> list[Message]:
    if export.data_alone:
        raise InputError("A report needs a result to explain. Choose a mode.")
    source = export.scene_file or export.scene.dataset.table.source
    wording = replace(export.wording, source=export.wording.source or source.name)
    pane, is_table = export.pane, export.scene.dataset.table.source.format is not None
    if pane.is_practice:
        summary = question_sheet(export.result())
    elif pane.view.working or not is_table:
        summary = with_answer_key(export.summary(), export.result())
    else:
        summary = export.summary()
    summary = summary if export.quotes_rows else summary.without_rows()
    with replacing(path, checkpoint) as temporary:
        if path.suffix.lower() == ".pptx":
            from nearfield.export.slides import write_slides  # python-pptx loads slowly

            write_slides(summary, temporary, wording)
        else:
            temporary.write_text(report_html(summary, wording), "utf-8", errors="replace")
    return []


def _write_script(export: Export, path: Path) -> list[Message]:
    if export.data_alone:
        raise InputError("A script needs a result to reproduce. Choose a mode.")
    if companion := write_script(export.result(), path):
        return [Message("Its data are in {name}, beside it.", name=companion.name)]
    return [Message("It reads {name}.", name=export.scene.dataset.table.source.name)]


def _write_rule(export: Export, path: Path) -> list[Message]:
    return write_rule(export.result(), export.pane, path, export.wording.translate)


def _write_scene(export: Export, path: Path) -> list[Message]:
    scene, results = export.scene, []
    for at, pane in enumerate(() if export.data_alone else scene.panes):
        results.append(
            export.result() if at == export.active else final_result(scene.dataset, pane)
        )
    export_scene(with_models(scene, results), path)
    return []


def _write_figure(export: Export, path: Path) -> list[Message]:
    if export.draw is None:
        raise InputError("Figures are drawn by the Nearfield app, and not by the library.")
    scene = export.scene
    if path.suffix.lower() == ".gif":  # it shows the run, and a saved model holds only its end
        scene = replace(scene, dataset=scene.dataset.with_models((), ()))
    export.draw(scene, path)
    return []


def _of_pixels(title: Message, write: Callable[[Result, Path], None]) -> ExportKind:
    def write_and_judge(export: Export, path: Path) -> list[Message]:
        with replacing(path, checkpoint) as temporary:
            write(export.result(), temporary)
        return [Message("{note}.", note=Recolouring.of(export.result()).likeness)]

    return ExportKind(title, "photo", write_and_judge)


RULE_KINDS = {
    ".sql": ExportKind(Message("Rule in SQL"), "code", _write_rule),
    ".xlsx": ExportKind(Message("Rule as a workbook of formulas"), "code", _write_rule),
}
PHOTO_KINDS = {
    ".png": _of_pixels(Message("Picture"), pictures.write_picture),
    ".gif": _of_pixels(Message("Animated GIF"), pictures.write_run),
    ".gpl": _of_pixels(Message("GIMP palette"), pictures.write_palette),
    ".npy": _of_pixels(Message("Cluster of each pixel"), pictures.write_labels),
}
EXPORT_KINDS = {
    **{
        ending: ExportKind(kind.title, "table", _write_table)
        for ending, kind in TABLE_FORMATS.items()
    },
    ".html": ExportKind(Message("Report"), "report", _write_report),
    ".pptx": ExportKind(Message("Slides"), "report", _write_report),
    ".py": ExportKind(Message("Python script"), "code", _write_script),
    **dict.fromkeys(
        (".png", ".svg", ".pdf", ".gif"), ExportKind(Message("Figure"), "figure", _write_figure)
    ),
    ENDING: ExportKind(Message("Scene"), "scene", _write_scene),
}


def endings_for(purpose: Purpose) -> list[str]:
    return [ending for ending, kind in EXPORT_KINDS.items() if kind.purpose == purpose]


def write_export(export: Export, path: Path, endings: Collection[str] = ()) -> list[Message]:
    """Write the kind of file that the path's ending names, but never over the data's own."""
    if (ending := path.suffix.lower()) not in (endings := endings or export.kinds):
        raise InputError(
            "This cannot be exported as {name}. End the name with one of: {choices}.",
            name=path.name,
            choices=", ".join(endings),
        )
    export.check_target(path)
    return export.kinds[ending].write(export, path)
