"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import datetime
import itertools
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO

from nearfield.data import pl
from nearfield.data.cells import SHEET_NUMBER, DeclaredType, Storage, TextCells
from nearfield.data.headings import plain_name
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.archives import Merge, SheetLayout, check_workbook
from nearfield.data.reading.grid import (
    NO_ROWS,
    CellGrid,
    Choices,
    columns_of,
    damaged,
    only_one_read,
    refusing,
    sheet_named,
)
from nearfield.data.reading.header import TOP_ROWS, find_layout
from nearfield.data.reading.margins import trimmed_grid
from nearfield.data.reading.numerals import marks_of
from nearfield.data.table import Doubt, Source, free_names
from nearfield.data.typed_values import duration_text
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_TOP = 30  # rows that tell what a sheet holds
_LONG_TIME = re.compile(r"(-?)PT([0-9]+)H([0-9]+)M([0-9.]+)S")  # OpenDocument's, past a day
_TEXT: dict[type, Callable[[Any], str]] = {
    float: lambda number: repr(number).removesuffix(".0"),
    bool: lambda truth: "TRUE" if truth else "FALSE",
    datetime.datetime: lambda moment: moment.isoformat(" "),
    datetime.timedelta: lambda length: duration_text(1000 * (length // length.resolution)),
}
# A column has the first of these types that any of its cells has.
_STORAGES: dict[type, str] = {
    datetime.timedelta: "Duration",
    datetime.datetime: "Datetime",
    datetime.date: "Date",
    datetime.time: "Time",
    bool: "Boolean",
    float: SHEET_NUMBER,
    int: SHEET_NUMBER,
}


def read_workbook(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    import python_calamine
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with refusing(damaged(source)):
        layouts = check_workbook(zipfile.ZipFile(file), source) if zipfile.is_zipfile(file) else {}
        file.seek(0)
        try:
            book = python_calamine.CalamineWorkbook.from_filelike(file)
        except python_calamine.PasswordError as error:
            raise InputError("The workbook has a password. Save a copy without one.") from error
        with book:
            with_merges = all(layout.merges is None for layout in layouts.values())
            load = partial(book.get_sheet_by_name, load_merged_cells=with_merges)
            listed = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
            source = replace(source, sheets=tuple(one.name for one in listed))
            shown = [one.name for one in listed if one.visible == SheetVisibleEnum.Visible]
            chosen = [] if choices.sheet is None else [sheet_named(source.sheets, choices.sheet)]
            sheet = _choose_sheet(map(load, chosen or shown or source.sheets))
            source = replace(source, sheet=sheet.name)

            def read(one: CalamineSheet) -> CellGrid:
                return _read_sheet(one, layouts.get(one.name, SheetLayout()), source, choices)

            grid = read(sheet)
            others = (load(name) for name in shown if name != sheet.name)
            alike = (one for one in others if _has_header(one, grid.headings))
            if choices.stack:
                return _stacked({sheet.name: grid} | {one.name: read(one) for one in alike})
            if chosen or len(source.sheets) == 1:
                return grid
            note = only_one_read(sheet.name, source.sheets)
            offer = Doubt(note, Message("Stack the sheets with this header"), "stack", True)
            return replace(grid, source=grid.source.noting(offer if next(alike, None) else note))


def _has_header(sheet: CalamineSheet, headings: Sequence[str] | None) -> bool:
    def names(cells: Sequence[str]) -> list[str]:
        return sorted(filter(None, map(plain_name, cells)))

    top = itertools.islice(_rows(sheet, []), _TOP)
    return bool(headings) and any(names(_texts(row)) == names(headings or ()) for row in top)


def _stacked(grids: Mapping[str, CellGrid]) -> CellGrid:
    """Put the sheets' rows under one another, by heading, and add a column that names the sheet."""
    first, parts = next(iter(grids.values())), []
    for name, grid in grids.items():
        keys = free_names([*map(plain_name, grid.headings or [""] * len(grid.columns)), "sheet"])
        texts = [cells.texts() for cells in grid.columns]
        texts.append(pl.repeat(name, len(texts[0]), eager=True))
        parts.append(pl.DataFrame(dict(zip(keys, texts, strict=True))))
    whole = pl.concat(parts, how="diagonal").select(pl.nth(range(parts[0].width)))
    note = Message("These sheets are stacked: {names}", names=", ".join(grids)[:200])
    return replace(
        first,
        columns=[*map(TextCells, whole)],
        headings=first.headings and [*first.headings, "sheet"],
        source=first.source.noting(note),
        roles={**first.roles, len(first.columns): "ignored"},
        decimal=next((grid.decimal for grid in grids.values() if grid.decimal), None),
    )


def _choose_sheet(sheets: Iterator[CalamineSheet]) -> CalamineSheet:
    """Take the first that looks like a table, or else the fullest."""
    best = None
    for sheet in sheets:
        checkpoint()
        if _looks_like_table(sheet):
            return sheet
        if sheet.height and (best is None or sheet.height * sheet.width > best.height * best.width):
            best = sheet
    if best is None:
        raise InputError(NO_ROWS)
    return best


def _looks_like_table(sheet: CalamineSheet) -> bool:
    """A sheet of notes has few numbers, and a table has a column of them."""
    top = [_texts(row[:100]) for row in itertools.islice(_rows(sheet, []), _TOP)]
    counts = [sum(bool(marks_of(cell)) for cell in cells) for cells in zip(*top, strict=True)]
    return max(counts, default=0) >= max(3, len(top) / 2)


def _rows(sheet: CalamineSheet, merges: Sequence[Merge]) -> Iterator[list[object]]:
    """Yield the rows from the top. A cell that is merged down over several is in each of them."""
    if not sheet.height or sheet.end is None:
        return
    starting = defaultdict(list)
    for (first, column), (last, _) in merges:
        starting[first].append((column, last))
    merged: dict[int, tuple[object, int]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row = list(cells)
        left = sheet.end[1] + 1 - len(row)
        for column, last in starting.get(number, ()):
            if 0 <= column - left < len(row):
                merged[column - left] = row[column - left], last
        merged = {at: one for at, one in merged.items() if one[1] >= number}
        for at, (value, _) in merged.items():
            row[at] = value
        yield row


def _texts(row: Sequence[object]) -> list[str]:
    """Return text that reads back to the same values. An error, such as #N/A, has a `value`."""
    return [
        _TEXT[type(cell)](cell) if type(cell) in _TEXT else str(getattr(cell, "value", cell))
        for cell in row
    ]


def _with_durations(row: list[object]) -> list[object]:
    for at, cell in enumerate(row):
        if isinstance(cell, str) and (time := _LONG_TIME.fullmatch(cell)):
            hours, minutes, seconds = map(float, time.groups()[1:])
            length = datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds)
            row[at] = -length if time[1] else length
    return row


def _read_sheet(
    sheet: CalamineSheet, found: SheetLayout, source: Source, choices: Choices
) -> CellGrid:
    check_size(sheet.height - 1, sheet.width)
    skipped = max(choices.skip_lines or 0, sheet.start[0] if sheet.start else 0)
    if found.merges is None:
        every = _rows(sheet, sheet.merged_cell_ranges or [])
    else:
        every = map(_with_durations, _rows(sheet, found.merges))
    rows = itertools.islice(every, skipped, None)
    top = list(itertools.islice(rows, min(TOP_ROWS, max(16, 50_000 // sheet.width))))
    texts = list(map(_texts, top))
    if not any(cell.strip() for row in texts for cell in row):
        raise InputError(NO_ROWS)
    layout = find_layout(texts, choices)
    patterns: set[tuple[type, ...]] = set()
    has_fractions = False  # without any, every point or comma is one that someone typed

    def body() -> Iterator[list[str | None]]:
        nonlocal has_fractions
        for row in itertools.chain(top[layout.body :], rows):
            has_fractions = has_fractions or any(type(one) is float and one % 1 for one in row)
            patterns.add(tuple(map(type, row)))
            yield [cell or None for cell in _texts(row)]

    columns = columns_of(body(), len(top[0]), sheet.height)
    left = (sheet.end or (0, 0))[1] + 1 - len(top[0])
    types = dict(enumerate(map(_stored_as, zip(*patterns, strict=True)))) | {**layout.types}
    for at, declared in types.items():
        types[at] = replace(declared, hidden=any(left + at in one for one in found.hidden_columns))
    source = replace(source, skipped_lines=skipped + layout.top)
    first, last = skipped + layout.body, skipped + layout.body + len(columns[0])
    spans = (range(max(one.start, first), min(one.stop, last)) for one in found.hidden_rows)
    if unseen := [*itertools.chain(*spans)]:
        note = Message(
            "Hidden rows are read too: {n}, first row {row}", n=len(unseen), row=unseen[0] + 1
        )
        source = source.noting(note)
    grid = trimmed_grid([*map(TextCells, columns)], replace(layout, types=types), source)
    return replace(grid, decimal="." if has_fractions else None)


def _stored_as(types: Sequence[type]) -> DeclaredType:
    """Only the storage is taken at its word, as sheets often hold numbers in text cells."""
    name = next((name for one, name in _STORAGES.items() if one in types), "String")
    return DeclaredType(storage=Storage(name))
