"""Opening a table: the formats, and the steps that they all share."""

import io
import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np

from nearfield.data.headings import UNNAMED, plain_name
from nearfield.data.limits import check_size
from nearfield.data.reading.column_types import Typed, typed_columns
from nearfield.data.reading.formats import archives, delimited
from nearfield.data.reading.formats.delimited import SEPARATORS
from nearfield.data.reading.formats.numpy_files import read_npy, read_npz
from nearfield.data.reading.formats.parquet import read_parquet
from nearfield.data.reading.formats.records import read_json
from nearfield.data.reading.formats.statistical import read_statistical
from nearfield.data.reading.formats.weka import read_arff
from nearfield.data.reading.formats.workbook import read_workbook
from nearfield.data.reading.grid import (
    NO_ROWS,
    CellGrid,
    Choices,
    keeping_rows,
    only_one_read,
    sheet_named,
    start_of,
)
from nearfield.data.reading.margins import caption_of, summary_rows
from nearfield.data.roles import guess_roles
from nearfield.data.table import Doubt, Role, Source, Table, free_names
from nearfield.files import opened, stamp_of
from nearfield.messages import InputError, Message

__all__ = ["FORMATS", "PACKED_ENDINGS", "SEPARATORS", "read_table", "read_text"]

Roles: TypeAlias = Sequence[Role] | Mapping[str, Role]

# A label, and then pairs of index:value that are not times of day.
_LIBSVM = rb"(#[^\n]*\n)*[-+0-9.,e]+( qid:\d+)?( +(?!\d\d?:[0-5]\d\s)\d+:[-+0-9.e]+){2}"
# The kinds of file that people try to open and that are not read.
_FOREIGN = {
    rb"%PDF-": Message("a PDF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.*\0|RIFF....WEBP": Message("a picture"),
    rb"SQLite format 3\0": Message("an SQLite database"),
    rb"\x89HDF|MATLAB [57]\.\d MAT": Message("an HDF5 or MATLAB file"),
    rb"ARROW1\0|FEA1\0": Message("an Arrow or Feather file"),
    rb"RD[XA][23]\n|X\n\0\0\0": Message("an R data file"),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": Message("a SAS file"),
    rb"\x80[\x02-\x05][\x95c(\]}]": Message("a Python pickle"),
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": Message(
        "a tar, 7z, RAR or zstd archive"
    ),
    rb"PK\x03\x04.*(word|ppt)/|\{\\rtf": Message("a document"),
    _LIBSVM: Message("in the sparse format of LIBSVM"),
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON = (b"[{", b'{"', b"[\n", b"[\r\n", b"{\n", b"{\r\n")


@dataclass(frozen=True)
class Format:
    title: Message
    endings: tuple[str, ...]
    read: Callable[[BinaryIO, Source, Choices], CellGrid]
    signatures: tuple[bytes, ...] = ()  # how a binary file starts


FORMATS = {
    "text": Format(
        Message("Text tables"),
        (".csv", ".tsv", ".tab", ".txt", ".data", ".dat"),
        delimited.read_delimited,
    ),
    "workbook": Format(
        Message("Workbooks"),
        (".xlsx", ".xlsm", ".xls", ".ods"),
        read_workbook,
        (archives.ZIP, _OLD_OFFICE),
    ),
    "arff": Format(Message("ARFF files"), (".arff",), read_arff),
    "parquet": Format(Message("Parquet files"), (".parquet", ".pq"), read_parquet, (b"PAR1\x15",)),
    "npy": Format(Message("NumPy arrays"), (".npy",), read_npy, (b"\x93NUMPY",)),
    "npz": Format(Message("NumPy archives"), (".npz",), read_npz, (archives.ZIP,)),
    "json": Format(Message("JSON records"), (".json", ".jsonl", ".ndjson"), read_json, _JSON),
    "spss": Format(Message("SPSS files"), (".sav", ".zsav"), read_statistical, (b"$FL2", b"$FL3")),
    "stata": Format(Message("Stata files"), (".dta",), read_statistical, (b"<stata_dta>",)),
}
PACKED_ENDINGS = (".zip", ".gz", ".bz2", ".xz")  # such a file holds a table in any of the formats


def read_table(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    sheet: str | int | None = None,
    all_rows: bool | None = None,
    stack: bool | None = None,
    roles: Roles | None = None,
) -> Table:
    """Read a file as a table. Each keyword overrides a guess, and `table.source` tells the rest.

    Parameters
    ----------
    encoding
        Any name that Python knows.
    separator
        One character; " " stands for any run of spaces and tabs.
    decimal
        "." or ",".
    header
        Whether a row names the columns.
    skip_lines
        How many lines or rows lie above the table.
    sheet
        A sheet or an array, by name or by number from 0, or the name of a zip file's member.
    all_rows
        Whether to keep rows that look like units or totals.
    stack
        Whether to add the rows of the other sheets that have the same header.
    roles
        A role for every column, or a mapping from some columns' names to theirs.
    """
    choices = Choices(encoding, separator, decimal, header, skip_lines, sheet, all_rows, stack)
    with opened(path := Path(path)) as file:
        if not (size := path.stat().st_size):
            raise InputError("{name} is empty. Choose a table that has data.", name=path.name)
        source = Source(path.resolve(), path.name, size, stamp=stamp_of(path))
        read = _read_packed if archives.is_packed(file) else _read
        grid = read(file, source, choices)
    return _table(grid, choices, roles)


def read_text(
    text: str,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    all_rows: bool | None = None,
    roles: Roles | None = None,
) -> Table:
    """Read cells pasted from a spreadsheet, or any delimited text, as `read_table` would."""
    choices = Choices(None, separator, decimal, header, skip_lines, None, all_rows)
    grid = delimited.split_text(io.StringIO(text, newline=""), Source(), choices)
    return _table(grid, choices, roles)


def _read_packed(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    """Members are chosen as sheets are, unless the likeliest one has sheets of its own."""
    endings = [ending for kind in FORMATS.values() for ending in kind.endings]
    name, *others = names = archives.members(file, source, endings)
    has_sheets = name.lower().endswith((*FORMATS["workbook"].endings, ".npz"))
    if choices.sheet is not None and (choices.sheet in names or (others and not has_sheets)):
        name, choices = sheet_named(names, choices.sheet), replace(choices, sheet=None)
    with tempfile.TemporaryFile() as copy:
        size = archives.unpack(file, source, name, copy)
        grid = _read(copy, replace(source, size=size), choices, name)
    found = replace(grid.source, size=source.size)
    if others:
        found = replace(found, sheet=found.sheet or name, sheets=(*found.sheets, *names))
        found = found.noting(only_one_read(name, names))
    return replace(grid, source=found)


def _read(file: BinaryIO, source: Source, choices: Choices, member: str = "") -> CellGrid:
    """A file's first bytes count for more than its ending. Many an .xls file is really text."""
    start, ending = start_of(file), Path(member or source.name).suffix.lower()
    for pattern, foreign in _FOREIGN.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(
                "{name} is {kind}, which cannot be read as a table. Save the table as CSV.",
                name=source.name,
                kind=foreign,
            )
    named = [key for key, kind in FORMATS.items() if ending in kind.endings and ending != ".xls"]
    signed = [key for key, kind in FORMATS.items() if start.startswith(kind.signatures)]
    key = next((key for key in named if key in signed), [*signed, *named, "text"][0])
    return FORMATS[key].read(file, replace(source, format=key), choices)


def _table(grid: CellGrid, choices: Choices, roles: Roles | None) -> Table:
    if grid.may_have_summaries and len(grid.columns[0]):
        grid = delimited.split_again(grid, choices)
    if not grid.columns or not len(grid.columns[0]):
        raise InputError(NO_ROWS)
    check_size(len(grid.columns[0]), len(grid.columns))
    headings = grid.headings or [""] * len(grid.columns)
    wanted = [
        " ".join(name.split()) or UNNAMED.format(number=at + 1) for at, name in enumerate(headings)
    ]
    names = free_names(wanted)
    typed = _typed_data(grid, names, choices)
    columns = [
        replace(column, heading=heading) if grid.headings and heading != column.name else column
        for column, heading in zip(typed.columns, headings, strict=True)
    ]
    given = tuple((name, value) for name, value in vars(choices).items() if value is not None)
    has_header = grid.headings is not None
    source = replace(grid.source, decimal=typed.decimal, header=has_header, overrides=given)
    hidden = [at for at, column in enumerate(columns) if column.declared.hidden]
    if roles is None or isinstance(roles, Mapping):
        guessed = guess_roles(columns, {**grid.roles, **dict.fromkeys(hidden, "ignored")})
        roles = _overridden(guessed, names, roles or {})
    table = Table(columns).with_roles(roles)
    if unused := ", ".join(names[at] for at in hidden if roles[at] == "ignored"):
        source = source.noting(Message("Hidden columns are not used: {names}", names=unused[:200]))
    notes = *_layout_notes(source, wanted, names), *typed.notes_for(roles), *_label_notes(table)
    return Table(table.columns, source.noting(*notes))


def _typed_data(grid: CellGrid, names: list[str], choices: Choices) -> Typed:
    """Find the numbers, and then again without the rows that only summarise the others."""
    typed = typed_columns(grid, names, choices.decimal)
    if choices.all_rows or not grid.may_have_summaries or not (rows := summary_rows(typed.columns)):
        return typed
    captions = ", ".join(caption_of(typed.columns, row) or str(row + 1) for row in rows[:8])
    note = Message("Rows that summarise the others are left out: {names}", names=captions[:80])
    kept = np.delete(np.arange(len(grid.columns[0])), rows)
    grid = replace(grid, columns=[cells.take(kept) for cells in grid.columns])
    typed = typed_columns(grid, names, choices.decimal)
    return replace(typed, notes=[*typed.notes, keeping_rows(note)])


def _layout_notes(source: Source, wanted: list[str], names: list[str]) -> list[Message | Doubt]:
    notes: list[Message | Doubt] = []
    if source.skipped_lines:
        notes.append(Message("Lines above the table are left out: {n}", n=source.skipped_lines))
    if not source.header and (source.separator or source.sheet):
        note = Message("There is no header, so the first row is data")
        is_given = "header" in dict(source.overrides)
        notes.append(note if is_given else Doubt(note, Message("Read it as names"), "header", True))
    if renamed := [name for name, stem in zip(names, wanted, strict=True) if name != stem]:
        notes.append(Message("Repeated names are numbered: {names}", names=", ".join(renamed)[:80]))
    return notes


def _label_notes(table: Table) -> list[Message]:
    """Point out classes that look like slips. None are merged: a and A may well differ."""
    if table.label is None or (label := table.columns[table.label]).numbers is not None:
        return []
    seen: dict[str, str] = {}
    for name in label.classes().names:
        if (twin := seen.setdefault(plain_name(name).rstrip("."), name)) != name:
            return [Message("“{one}” and “{other}” count as two classes", one=twin, other=name)]
    return []


def _overridden(guessed: list[Role], names: list[str], given: Mapping[str, Role]) -> list[Role]:
    if unknown := [str(name) for name in given if name not in names]:
        raise InputError(
            "There is no column named {name}. Choose from: {choices}.",
            name=", ".join(unknown),
            choices=", ".join(names)[:400],
        )
    if "label" in given.values():
        guessed = ["ignored" if role == "label" else role for role in guessed]
    return [given.get(name, role) for name, role in zip(names, guessed, strict=True)]
