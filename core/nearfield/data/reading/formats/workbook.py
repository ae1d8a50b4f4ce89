"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import datetime
import itertools
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

from nearfield.data.cells import TextCells
from nearfield.data.declared import SHEET_NUMBER, DeclaredType
from nearfield.data.durations import duration_text
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.archives import Merge, check_workbook
from nearfield.data.reading.formats.rows import columns_of
from nearfield.data.reading.grid import NO_ROWS, CellGrid, Choices, damaged, refusing
from nearfield.data.reading.header import TOP_ROWS, find_layout
from nearfield.data.reading.headings import plain_name
from nearfield.data.reading.margins import trimmed_grid
from nearfield.data.reading.numerals import marks_of
from nearfield.data.source import Source
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_TEXT: dict[type, Callable[[Any], str]] = {
    float: lambda number: repr(number).removesuffix(".0"),
    bool: lambda truth: "TRUE" if truth else "FALSE",
    datetime.datetime: lambda moment: moment.isoformat(" "),
    datetime.timedelta: lambda length: duration_text(
        1000 * (length // datetime.timedelta.resolution)
    ),
}
# A column has the first of these types that any of its cells has.
_STORAGES: dict[type, str] = {
    datetime.timedelta: "Duration(time_unit='us')",
    datetime.datetime: "Datetime(time_unit='us', time_zone=None)",
    datetime.date: "Date",
    datetime.time: "Time",
    bool: "Boolean",
    float: SHEET_NUMBER,
    int: SHEET_NUMBER,
}


def read_workbook(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    import python_calamine

    with refusing(damaged(source)):
        merges = None
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                merges = check_workbook(archive, source.size)
        file.seek(0)
        try:
            with python_calamine.CalamineWorkbook.from_filelike(file) as book:
                sheet, source = _choose_sheet(book, source, choices.sheet, merges is None)
        except python_calamine.PasswordError as error:
            raise InputError("The workbook has a password. Save a copy without one.") from error
        merged = sheet.merged_cell_ranges if merges is None else merges.get(sheet.name, [])
        return _read_sheet(sheet, merged, source, choices)


def _choose_sheet(
    book: CalamineWorkbook, source: Source, chosen: str | int | None, with_merges: bool
) -> tuple[CalamineSheet, Source]:
    """Take the chosen sheet, else the first that looks like a table, else the fullest."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    listed = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    source = replace(source, sheets=tuple(one.name for one in listed))
    shown = [one.name for one in listed if one.visible == SheetVisibleEnum.Visible]
    names = (shown or source.sheets) if chosen is None else [sheet_named(source, chosen)]
    best = None
    for name in names:
        checkpoint()
        sheet = book.get_sheet_by_name(name, load_merged_cells=with_merges)
        if _looks_like_table(sheet):
            best = sheet
            break
        if sheet.height and (best is None or sheet.height * sheet.width > best.height * best.width):
            best = sheet
    if best is None:
        raise InputError(NO_ROWS)
    source = replace(source, sheet=best.name)
    if chosen is None and len(source.sheets) > 1:
        source = source.noting(Message("The sheet “{name}” is read", name=best.name))
    return best, source


def sheet_named(source: Source, chosen: str | int) -> str:
    """Return the sheet that a name or a number from 0 stands for."""
    if chosen in source.sheets:
        return str(chosen)
    if isinstance(chosen, int) and 0 <= chosen < len(source.sheets):
        return source.sheets[chosen]
    if alike := [name for name in source.sheets if plain_name(name) == plain_name(str(chosen))]:
        return alike[0]
    raise InputError(
        "There is no sheet {name!r}. Choose from: {choices}.",
        name=chosen,
        choices=", ".join(source.sheets),
    )


def _looks_like_table(sheet: CalamineSheet) -> bool:
    """A sheet of notes has few numbers, and a table has a column of them."""
    top = [_texts(row[:100]) for row in itertools.islice(_rows(sheet, []), 30)]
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


def _read_sheet(
    sheet: CalamineSheet, merges: Sequence[Merge], source: Source, choices: Choices
) -> CellGrid:
    check_size(sheet.height - 1, sheet.width)
    skipped = max(choices.skip_lines or 0, sheet.start[0] if sheet.start else 0)
    rows = itertools.islice(_rows(sheet, merges), skipped, None)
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
    stored = dict(enumerate(map(_stored_as, zip(*patterns, strict=True))))
    declared = replace(layout.declared, types=stored | dict(layout.declared.types))
    source = replace(source, skipped_lines=skipped + layout.top)
    grid = trimmed_grid([*map(TextCells, columns)], replace(layout, declared=declared), source)
    return replace(grid, decimal="." if has_fractions else None)


def _stored_as(types: Sequence[type]) -> DeclaredType:
    """Only the storage is taken at its word, as sheets often hold numbers in text cells."""
    return DeclaredType(
        storage=next((name for one, name in _STORAGES.items() if one in types), "String")
    )
