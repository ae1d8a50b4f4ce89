"""The command line: open the window, or export without one."""

import argparse
import csv
import io
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from nearfield.analysis.kmeans import KMeansResult, far_rows_remark
from nearfield.analysis.run import ANALYSES
from nearfield.analysis.supervised import outcome_lines
from nearfield.cluster.kmeans import LARGEST_K
from nearfield.data.reading import read_table
from nearfield.data.reading.photographs import is_photo_file
from nearfield.data.table import Table
from nearfield.export.kinds import Export, write_export
from nearfield.export.results import EXTRAS, NewRows
from nearfield.export.tables import TABLE_FORMATS
from nearfield.messages import InputError, Message
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import as_is, column_named, with_ignored, with_target, with_weight
from nearfield.scene.opening import is_scene_file, open_scene, table_scene
from nearfield.scene.photos import ONLY_FOR_TABLES, is_true_to_its_photo
from nearfield.scene.scene import Scene
from nearfield.summary.method import assumptions
from nearfield_desktop.app import warm_up

# The options that are keywords of `read_table`.
_READING = ("encoding", "sheet", "decimal", "header", "all_rows", "stack")
_MARKS = {"point": ".", "comma": ","}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"nearfield: {message}\n")


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(prog="nearfield", description="Watch k-means and k-nearest neighbours run.")
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table, a photograph or a scene"
    )
    parser.add_argument("--mode", choices=[*ANALYSES, "none"], help="none exports the data alone")
    parser.add_argument("-k", type=int, metavar="N", help="the number of clusters or neighbours")
    parser.add_argument("--target", metavar="COLUMN", help="the label, or the number to predict")
    parser.add_argument("--weight", metavar="COLUMN", help="how many times each row counts")
    parser.add_argument(
        "--ignore", action="append", default=[], metavar="A,B", help="leave these columns out"
    )
    parser.add_argument(
        "--as-is", action="store_true", help="take the numbers as they are: no preparing, no tuning"
    )
    parser.add_argument(
        "--apply", type=Path, metavar="NEW_FILE", help="label this file's rows, and export those"
    )
    parser.add_argument(
        "--force", action="store_true", help="label NEW_FILE even if it is unlike the fitted rows"
    )
    parser.add_argument("--encoding", metavar="NAME", help="of a text file, such as cp1252")
    parser.add_argument("--sheet", metavar="NAME", help="the sheet, or the member of a zip file")
    parser.add_argument(
        "--stack", action="store_true", default=None, help="add the sheets with the same header"
    )
    parser.add_argument("--decimal", choices=_MARKS, help="the decimal mark")
    parser.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names"
    )
    parser.add_argument(
        "--all-rows", action="store_true", default=None, help="keep rows of totals and of units"
    )
    parser.add_argument(
        "--export", type=Path, metavar="PATH", help="write PATH and exit, with no window"
    )
    parser.add_argument(
        "--add", action="append", default=[], choices=EXTRAS, help="export this column as well"
    )
    parser.add_argument(
        "--verbatim", action="store_true", help="put no apostrophe before text like a formula"
    )
    parser.add_argument(
        "--quote-rows", action="store_true", help="show real rows in a report, with their ids"
    )
    options = parser.parse_args(arguments)
    options.decimal = _MARKS.get(options.decimal)
    if options.k is not None and not 1 <= options.k <= LARGEST_K:
        parser.error(f"k must be from 1 to {LARGEST_K:,}.")
    for name in ("export", "target", "weight", "ignore", *_READING):
        if getattr(options, name) and not options.file:
            parser.error(f"{_flag(name)} needs a FILE to run on.")
    if options.apply and not (options.export and options.export.suffix.lower() in TABLE_FORMATS):
        parser.error(f"--apply needs --export, with one of: {', '.join(TABLE_FORMATS)}.")
    if options.apply and options.mode == "none":
        parser.error("--apply needs a result to apply. Choose a mode.")
    if _choices(options) and is_scene_file(options.file) and not options.apply:
        parser.error(f"{_flag(next(iter(_choices(options))))} is for tables, and FILE is a scene.")
    return options


def _flag(keyword: str, value: object = True) -> str:
    """Spell a keyword of `read_table` as an option."""
    words = {mark: f" {word}" for word, mark in _MARKS.items()}
    return "--" + "no-" * (value is False) + keyword.replace("_", "-") + words.get(str(value), "")


def _other_readings(table: Table) -> list[Message]:
    flags = {_flag(doubt.keyword, doubt.value): doubt.other for doubt in table.source.doubts}
    return [
        Message("{other}: add {flag}.", other=other, flag=flag) for flag, other in flags.items()
    ]


def _choices(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in _READING if (value := getattr(options, name)) is not None}


def _with_options(options: argparse.Namespace, scene: Scene) -> Scene:
    pane = scene.panes[0]
    if options.mode in ANALYSES:
        pane = with_setting(pane, "mode", options.mode)
    if options.as_is:
        pane = as_is(pane, scene.dataset)
    if options.k is not None:
        # A picture with fewer colours than were asked for keeps them all.
        k = min(options.k, len(scene.dataset)) if scene.dataset.photo else options.k
        pane = with_setting(pane, f"{pane.mode}.k", k)
    return scene.with_pane(0, pane)


def _open(options: argparse.Namespace) -> Scene:
    """Return FILE with every option applied."""
    if _choices(options) and is_photo_file(options.file):
        raise InputError(
            "{option}: {reason}",
            option=_flag(next(iter(_choices(options)))),
            reason=ONLY_FOR_TABLES,
        )
    if _choices(options) and not is_scene_file(options.file):
        scene = table_scene(read_table(options.file, **_choices(options)))
    else:
        scene = open_scene(options.file)
    scene = _with_columns(options, _with_options(options, scene))
    if not is_true_to_its_photo(scene):
        raise InputError(
            "A photograph is clustered as it is. Leave out --mode and the columns' roles."
        )
    return scene


def _with_columns(options: argparse.Namespace, scene: Scene) -> Scene:
    table = scene.dataset.flattened
    names = [one for text in options.ignore for one in _names_in(text, table)]
    scene = with_ignored(scene, ignored := [column_named(table, name) for name in names])
    if options.weight is not None:
        scene = with_weight(scene, _weight_column(options, scene, ignored))
    if options.target is None:
        return scene
    if (target := column_named(table, options.target)) in ignored:
        raise InputError("“{name}” cannot be both the target and ignored.", name=options.target)
    return with_target(scene, target)


def _weight_column(options: argparse.Namespace, scene: Scene, ignored: list[int]) -> int:
    table, settings = scene.dataset.flattened, scene.panes[0].settings
    if settings.has_target or settings.needs_classes:
        raise InputError("--weight is for k-means. KNN and regression count each row once.")
    target = None if options.target is None else column_named(table, options.target)
    if (weight := column_named(table, options.weight)) in (*ignored, target):
        raise InputError(
            "“{name}” cannot be the weight and have another role.", name=options.weight
        )
    return weight


def _names_in(text: str, table: Table) -> list[str]:
    """Split a list at its commas. A name that holds one is given alone, or in double quotes."""
    names = [text] if text in table.names else next(csv.reader([text], skipinitialspace=True))
    return [name for name in names if name]


def _other_table(options: argparse.Namespace) -> Table:
    """The choices hold for both files, but a sheet is FILE's unless that is a scene."""
    choices = _choices(options)
    if not is_scene_file(options.file):
        choices.pop("sheet", None)
    return read_table(options.apply, **choices)


def _draw(scene: Scene, path: Path) -> None:
    from nearfield_desktop.commands.figures import write_without_a_window  # only a figure needs Qt

    write_without_a_window(scene, path)


def _export(options: argparse.Namespace) -> list[Message]:
    """Write the file, and return what was assumed and what was written."""
    scene = _open(options)
    scene_file = options.file if is_scene_file(options.file) else None
    export = Export.of(scene, scene_file, data_alone=options.mode == "none")
    for name in options.add:
        if export.data_alone or EXTRAS[name].mode != export.pane.mode:
            raise InputError("--add {name} needs --mode {mode}.", name=name, mode=EXTRAS[name].mode)
    export = replace(
        export,
        extras=options.add,
        verbatim=options.verbatim,
        quotes_rows=options.quote_rows,
        draw=_draw,
    )
    applied: list[Message] = []
    sizes: list[Message] = []
    if options.apply:
        rows = NewRows.of(export.result(), export.pane, _other_table(options), export.extras)
        if rows.misfits and not options.force:
            way_on = Message(
                "Check {name}, or add --force to label it anyway.", name=options.apply.name
            )
            raise InputError(Message.joined([*rows.misfits, way_on]))
        export = replace(export, instead=lambda result, pane: rows.table)
        applied, sizes = [*rows.misfits, *rows.remarks], rows.sizes
    written = [*write_export(export, options.export), *applied]
    is_fitted = not (export.data_alone or is_scene_file(options.export))
    assumed = assumptions(scene.dataset.table, export.result().space if is_fitted else None)
    assumed += _other_readings(scene.dataset.table)
    if is_fitted and isinstance(result := export.result(), KMeansResult) and result.far:
        advice = Message("Open the file in the window to set far rows aside.")
        written += [far_rows_remark(len(result.far)), advice]
    outcome = outcome_lines(export.result()) if is_fitted else []
    done = Message("Exported to {name}.", name=options.export.name)
    return [*([] if scene_file else assumed), *outcome, *sizes, Message.joined([done, *written])]


def _one_line(message: Message) -> str:
    """A file's text may hold line breaks, or codes that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in str(message))


def main(arguments: Sequence[str] | None = None) -> int:
    # A windowed program on Windows has neither stream.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    options = _parse(arguments)
    if not options.export:
        _warming = warm_up.start()  # held, so that its pipe stays open until the app ends
        from nearfield_desktop.app.application import show_window

        return show_window(options.file, partial(_with_options, options), partial(_open, options))
    try:
        remarks = _export(options)
    except InputError as refusal:
        print("nearfield:", _one_line(refusal.message), file=sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a column's name may not fit the console
    print(*map(_one_line, remarks), sep="\n")
    return 0
