"""The command line: open the window, or export without one."""

import argparse
import csv
import io
import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn, get_args

from nearfield.analysis.doubts import open_doubts, target_answers, with_far_rows_aside
from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.run import ANALYSES, final_result, with_names_carried, with_names_on_rows
from nearfield.analysis.supervised import outcome_lines, with_trusted
from nearfield.cluster.kmeans import LARGEST_K
from nearfield.data.reading import read_table
from nearfield.data.reading.photographs import is_photo_file
from nearfield.data.table import Table
from nearfield.export.kinds import RULE_KINDS, Export, write_export
from nearfield.export.results import EXTRAS, NewRows, labelled_original_rows
from nearfield.export.tables import TABLE_FORMATS
from nearfield.messages import InputError, Message
from nearfield.pipeline.filters import Filter, column_named
from nearfield.pipeline.variable import Choice
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import as_is, with_choice, with_ignored, with_role, with_target
from nearfield.scene.doubts import DECIMAL_MARKS, reading_option
from nearfield.scene.opening import is_scene_file, open_scene, read_again, source_file, table_scene
from nearfield.scene.photos import ONLY_FOR_TABLES, is_true_to_its_photo
from nearfield.scene.scene import Scene
from nearfield.scene.shaping import coverage, with_one_row_per, with_shaping
from nearfield.summary.method import assumptions
from nearfield_desktop.app import warm_up

CHOICES = get_args(Choice)
_OF_THE_TABLE = ("target", "weight", "ignore", "use", "take", "where", "per", "read_again")
# The options that are keywords of `read_table`.
_READING = ("encoding", "sheet", "decimal", "header", "all_rows", "stack")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"nearfield: {message}\n")


def _parser() -> _Parser:
    parser = _Parser(prog="nearfield", description="Watch k-means and k-nearest neighbours run.")
    add = parser.add_argument
    flag, many = partial(add, action="store_true"), partial(add, action="append", default=[])
    path = partial(add, type=Path, metavar="PATH")
    path("file", nargs="?", metavar="FILE", help="a table, a photograph or a scene")
    add("--mode", choices=[*ANALYSES, "none"], help="none exports the data alone")
    add("-k", type=int, metavar="N", help="the number of clusters or neighbours")
    add("--target", metavar="COLUMN", help="the label, or the number to predict")
    add("--weight", metavar="COLUMN", help="how many times each row counts")
    many("--ignore", metavar="A,B", help="leave these columns out")
    many("--use", metavar="COLUMN", help="though it gives the answer")
    many("--take", metavar="COLUMN=KIND", help="as in region=categories")
    many("--where", metavar="FILTER", help='as in "Region = South"')
    add("--per", metavar="COLUMN", help="make one row for each of its values")
    flag("--original-rows", help="with --per, export the rows that were grouped")
    flag("--read-again", help="replay a scene on its table, which lies beside it")
    flag("--shapes", help="take out each row's level")
    flag("--set-aside", help="fit k-means without far rows")
    flag("--as-is", help="take the numbers as they are: no preparing, no tuning")
    path("--apply", metavar="NEW_FILE", help="label this file's rows, and export those")
    flag("--force", help="label NEW_FILE even if it is unlike the fitted rows")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1252")
    add("--sheet", metavar="NAME", help="the sheet, or the member of a zip file")
    flag("--stack", default=None, help="add the sheets with the same header")
    add("--decimal", choices=DECIMAL_MARKS, help="the decimal mark")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names")
    flag("--all-rows", default=None, help="keep rows of totals and of units")
    path("--export", help="write PATH and exit, with no window")
    path("--rule", help="write the clusters as .sql or .xlsx, and exit")
    many("--add", choices=EXTRAS, help="export this column as well")
    flag("--verbatim", help="put no apostrophe before text like a formula")
    flag("--quote-rows", help="show real rows in a report, with their ids")
    add("--title", help="the title of a report or of slides")
    return parser


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    options = (parser := _parser()).parse_args(arguments)
    options.decimal = DECIMAL_MARKS.get(options.decimal)
    options.reading = {key: one for key in _READING if (one := getattr(options, key)) is not None}
    options.reading_flag = reading_option(next(iter(options.reading), ""))  # to name in a refusal
    if options.k is not None and not 1 <= options.k <= LARGEST_K:
        parser.error(f"k must be from 1 to {LARGEST_K:,}.")
    for name in ("export", "rule", *_OF_THE_TABLE, *_READING):
        if getattr(options, name) and not options.file:
            parser.error(f"{reading_option(name)} needs a FILE to run on.")
    is_table = options.export and options.export.suffix.lower() in TABLE_FORMATS
    for name in ("apply", "original_rows"):
        if getattr(options, name) and not is_table:
            flag, endings = reading_option(name), ", ".join(TABLE_FORMATS)
            parser.error(f"{flag} needs --export, with one of: {endings}.")
    if options.shapes and options.as_is:
        parser.error("--shapes changes the numbers, so leave out --as-is.")
    if options.original_rows and (options.apply or options.mode == "none"):
        parser.error("--original-rows needs a mode, and no --apply.")
    if options.rule and options.mode not in (None, "kmeans"):
        parser.error("--rule writes clusters, so it needs --mode kmeans.")
    if options.rule and options.export and options.rule.resolve() == options.export.resolve():
        parser.error("--rule and --export need a file each.")
    if options.apply and options.mode == "none":
        parser.error("--apply needs a result to apply. Choose a mode.")
    if options.reading and options.file and is_scene_file(options.file) and not options.apply:
        parser.error(f"{options.reading_flag} is for tables, and FILE is a scene.")
    return options


def _with_options(options: argparse.Namespace, scene: Scene) -> Scene:
    pane = scene.panes[0]
    if options.mode in ANALYSES:
        pane = with_setting(pane, "mode", options.mode)
    if options.title:
        pane = with_setting(pane, "view.title", options.title)
    if options.as_is:
        pane = as_is(pane, scene.dataset)
    if options.shapes:
        pane = with_setting(pane, "features.shapes", True)
    if options.k is not None and pane.mode == "label":
        raise InputError("Labelling has no k to choose.")
    if options.k is not None:
        # A picture with fewer colours than were asked for keeps them all.
        k = min(options.k, len(scene.dataset)) if scene.dataset.photo else options.k
        pane = with_setting(pane, f"{pane.mode}.k", k)
    return scene.with_pane(0, pane)


def _open(options: argparse.Namespace) -> Scene:
    """Return FILE with every option applied."""
    if options.reading and is_photo_file(options.file):
        raise InputError("{option}: {reason}", option=options.reading_flag, reason=ONLY_FOR_TABLES)
    if options.reading and not is_scene_file(options.file):
        scene = table_scene(read_table(options.file, **options.reading))
    else:
        scene = open_scene(options.file)
    if options.read_again:
        scene = _read_again(scene, options.file)
    scene = _with_columns(options, _with_options(options, _shaped(options, scene)))
    if not is_true_to_its_photo(scene):
        raise InputError(
            "A photograph is clustered as it is. Leave out --mode and the columns' roles."
        )
    result = final_result(scene.dataset, scene.panes[0]) if options.set_aside else None
    return with_far_rows_aside(scene, 0, result.far) if isinstance(result, KMeansResult) else scene


def _read_again(scene: Scene, file: Path) -> Scene:
    if (path := source_file(scene.dataset.table.source, [file])) is None:
        raise InputError("The table that this scene was made from is not beside it. Put it there.")
    scene = with_names_on_rows(scene)
    return with_names_carried(scene, read_again(scene, partial(read_table, path)))


def _shaped(options: argparse.Namespace, scene: Scene) -> Scene:
    """Two filters that each name a value of the same column keep the rows with either."""
    if not options.where and options.per is None:
        return scene
    before = scene = with_names_on_rows(scene)
    if options.per is not None:
        scene = with_one_row_per(scene, options.per)
    shaping, original = scene.dataset.shaped.shaping, scene.dataset.shaped.original
    names = [*dict.fromkeys((*(original.names if original else ()), *scene.dataset.by_id.names))]
    filters: dict[object, Filter] = {}
    for new in (Filter.parse(text, names) for text in options.where):
        key = new.column if new.operator == "=" else new
        earlier = filters[key].values if key in filters and new.operator == "=" else ()
        filters[key] = replace(new, values=(*earlier, *new.values))
    if filters:
        scene = with_shaping(scene, replace(shaping, filters=(*shaping.filters, *filters.values())))
    return with_names_carried(before, scene)


def _with_columns(options: argparse.Namespace, scene: Scene) -> Scene:
    table, settings = scene.dataset.by_id, scene.panes[0].settings
    place = partial(column_named, table.names)
    ignored = [place(name) for text in options.ignore for name in _names_in(text, table)]
    target = None if options.target is None else place(options.target)
    scene = with_ignored(scene, ignored)
    if used := [table.names[place(name)] for name in options.use]:
        scene = with_trusted(used, scene)
    for name, _, choice in (text.rpartition("=") for text in options.take):
        if choice not in CHOICES:
            raise InputError(
                "Write --take COLUMN=KIND, with one of: {choices}.", choices=", ".join(CHOICES)
            )
        scene = with_choice(scene, [place(name.strip())], choice)
    if (weight := options.weight) is not None:
        if settings.has_target or settings.needs_classes:
            raise InputError("--weight is for k-means. KNN and regression count each row once.")
        if place(weight) in (*ignored, target):
            raise InputError("“{name}” cannot be the weight and have another role.", name=weight)
        scene = with_role(scene, [place(weight)], "weight")
    if target in ignored:
        raise InputError("“{name}” cannot be both the target and ignored.", name=options.target)
    return scene if target is None else with_target(scene, target)


def _names_in(text: str, table: Table) -> list[str]:
    """Split a list at its commas. A name that holds one is given alone, or in double quotes."""
    names = [text] if text in table.names else next(csv.reader([text], skipinitialspace=True))
    return [name for name in names if name]


def _other_table(options: argparse.Namespace) -> Table:
    """The choices hold for both files, but a sheet is FILE's unless that is a scene."""
    choices = dict(options.reading)
    if not is_scene_file(options.file):
        choices.pop("sheet", None)
    return read_table(options.apply, **choices)


def _draw(scene: Scene, path: Path) -> None:
    from nearfield_desktop.figures import write_without_a_window  # only a figure needs Qt

    write_without_a_window(scene, path)


def _export(options: argparse.Namespace) -> list[Message]:
    """Write the file, and return what was assumed and what was written."""
    scene = _open(options)
    scene_file = options.file if is_scene_file(options.file) else None
    export = Export.of(scene, scene_file, data_alone=options.mode == "none")
    for name in options.add:
        if export.data_alone or export.pane.mode not in EXTRAS[name].modes:
            modes = " or ".join(EXTRAS[name].modes)
            raise InputError("--add {name} needs --mode {mode}.", name=name, mode=modes)
    export = replace(export, extras=options.add, verbatim=options.verbatim)
    export = replace(export, quotes_rows=options.quote_rows, draw=_draw)
    if options.original_rows:
        export = replace(export, instead=partial(labelled_original_rows, extras=export.extras))
    applied: list[Message] = []
    sizes: list[Message] = []
    is_fitted = options.rule or not (export.data_alone or is_scene_file(options.export))
    asked = _doubts(options, scene, export.result() if is_fitted else None)
    if is_fitted and export.pane.mode == "knn" and "target" in asked and export.result().hint:
        raise InputError(asked["target"])
    if options.apply:
        rows = NewRows.of(export.result(), export.pane, _other_table(options), export.extras)
        if rows.misfits and not options.force:
            way_on = Message(
                "Check {name}, or add --force to label it anyway.", name=options.apply.name
            )
            raise InputError(Message.joined([*rows.misfits, way_on]))
        export = replace(export, instead=lambda result, pane: rows.table)
        applied, sizes = [*rows.misfits, *rows.remarks], rows.sizes
    written = []
    if options.rule:  # first, as it is the likelier to be refused
        written.append(_written(replace(export, as_rule=True), options.rule, RULE_KINDS))
    if options.export:
        written.append(Message.joined([_written(export, options.export), *applied]))
    table, questions = scene.dataset.table, " ".join(map(str, asked.values()))
    notes = tuple(note for note in table.source.assumptions if str(note) not in questions)
    table = replace(table, source=replace(table.source, assumptions=notes))
    assumed = assumptions(table, export.result().space if is_fitted else None)
    outcome = outcome_lines(export.result()) if is_fitted else []
    said = [*([] if scene_file else assumed), *coverage(scene.dataset)]
    return [*said, *asked.values(), *outcome, *sizes, *written]


def _written(export: Export, path: Path, endings: Collection[str] = ()) -> Message:
    remarks = write_export(export, path, endings)
    return Message.joined([Message("Exported to {name}.", name=path.name), *remarks])


def _doubts(options: argparse.Namespace, scene: Scene, result: Result | None) -> dict[str, Message]:
    """Return each open doubt with the options that settle it, and a guessed target's rivals."""
    table, pane, lines = scene.dataset.table, scene.panes[0], {}
    path = source_file(table.source, [options.file])
    read = partial(read_table, path) if path else None
    for doubt in open_doubts(scene, 0, result, Memo(), read, path):
        others = [one for one in doubt.answers if one.option]
        ways = [Message("{other}: add {flag}.", other=one.title, flag=one.option) for one in others]
        if options.mode != "none" or doubt.key.startswith("read"):
            lines[doubt.key] = Message.joined([doubt.question, *ways])
    is_guessed = options.target is None and not is_scene_file(options.file)
    is_asked = any(key.startswith("target") for key in lines)
    if is_guessed and pane.mode in ("knn", "regression") and not is_asked:
        rivals = ", ".join(one.option for one in target_answers(table, 0, pane.mode != "knn")[1:])
        said = Message("To predict another column, add one of: {choices}.", choices=rivals)
        lines |= {"rivals": said} if rivals else {}
    return lines


def _one_line(message: Message) -> str:
    """A file's text may hold line breaks, or codes that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in str(message))


def main(arguments: Sequence[str] | None = None) -> int:
    # A windowed program on Windows has neither stream.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe gets the system's code page, which may lack a column's name.
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")
    options = _parse(arguments)
    if not (options.export or options.rule):
        _warming = warm_up.start()  # held, so that its pipe stays open until the app ends
        from nearfield_desktop.app.application import show_window

        return show_window(options.file, partial(_with_options, options), partial(_open, options))
    try:
        remarks = _export(options)
    except InputError as refusal:
        print("nearfield:", _one_line(refusal.message), file=sys.stderr)
        return 2
    print(*map(_one_line, remarks), sep="\n")
    return 0
