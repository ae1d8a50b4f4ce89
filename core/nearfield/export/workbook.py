"""Writing an Excel workbook: a table on its first sheet, and a summary on the second."""

import datetime
import io
import math
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any, BinaryIO, Literal, TypeAlias

from nearfield.data.table import Column, Table
from nearfield.data.typed_values import DURATION
from nearfield.export.arrays import bare_numbers
from nearfield.export.delimited import batches, headings_of
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint
from nearfield.summary.content import Cell, Grid, Quantity, Summary, cell_text

Moment: TypeAlias = datetime.date | datetime.time | datetime.timedelta
SheetValue: TypeAlias = str | float | bool | Moment | None
SheetWriter: TypeAlias = Callable[[Any], None]  # adds to an XlsxWriter workbook
Style: TypeAlias = Literal["title", "heading", "note", "columns", "cells"]
_Line: TypeAlias = tuple[Style, Sequence[Cell], set[int]]  # with the columns set to the left

MOST_ROWS = 1_048_575  # under the header
LONGEST_TEXT = 32_767
FIRST_WIDTH, OTHER_WIDTH = 44, 18  # of columns, in characters
_FORMATS: dict[type, str] = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_STYLES: dict[Style, dict[str, object]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 13},
    "note": {"font_color": "#626c7e"},
    "columns": {"bold": True, "bottom": 1, "text_wrap": True},
    "cells": {},
}
_TRUTHS = {"true": True, "false": False}
_CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{3}0*)?"  # a workbook counts to the millisecond
_DAY = r"(19|[2-9][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}"  # and from 1900
_MOMENTS: dict[re.Pattern[str], Callable[[str], Moment]] = {
    re.compile(_DAY): datetime.date.fromisoformat,
    re.compile(f"{_DAY} {_CLOCK}"): datetime.datetime.fromisoformat,
    re.compile(_CLOCK): datetime.time.fromisoformat,
}


class SheetColumn:
    """Cells that came with a type keep it. Of the others, only bare amounts become numbers."""

    def __init__(self, column: Column, from_workbook: bool) -> None:
        self._column = column
        self._storage = column.declared.storage.name
        self._is_text = from_workbook and self._storage == "String"
        self._numbers = bare_numbers(column)

    def values(self, start: int, stop: int) -> list[SheetValue]:
        texts = self._column.cells.texts(start, stop).to_list()
        if self._is_text:
            return texts
        pairs = zip(self._numbers[start:stop].tolist(), texts, strict=True)
        if self._storage in ("Boolean", "Date", "Datetime", "Time", "Duration"):
            return [text and self._typed(text, number) for number, text in pairs]
        if self._column.numbers is not None and re.match(DURATION, next(filter(None, texts), "")):
            return [text and self._typed(text, number, True) for number, text in pairs]
        return [number if math.isfinite(number) else text for number, text in pairs]

    def _typed(self, text: str, number: float, is_duration: bool = False) -> SheetValue:
        if math.isfinite(number):
            if not (is_duration or self._storage == "Duration"):
                return number
            return datetime.timedelta(seconds=number) if 0 <= number < 1e9 else text
        for pattern, parse in _MOMENTS.items():
            if pattern.fullmatch(text):
                try:
                    return parse(text)
                except ValueError:
                    break
        return _TRUTHS.get(text.lower(), text)


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, one fewer than a float may need."""

    def __format__(self, specification: str) -> str:
        return repr(self).removesuffix(".0").upper()


class _CancellableFile:
    """XlsxWriter packs a workbook in one call, which takes many seconds at a million rows."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._is_done = file, False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, data: bytes) -> int:
        if not self._is_done:
            checkpoint()
        return self._file.write(data)

    def close(self) -> None:
        """A failed archive still writes its ending when it is collected. Send that nowhere."""
        self._file, self._is_done = io.BytesIO(), True


def write_workbook(
    table: Table, file: BinaryIO, verbatim: bool, more_sheets: SheetWriter | None = None
) -> int:
    """Write the rows as the first sheet. Text goes into text cells, so it needs no apostrophe."""
    import xlsxwriter

    if len(table) > MOST_ROWS:
        raise InputError(
            "A workbook holds {limit:,} rows, but the table has {rows:,}. Export CSV or Parquet.",
            limit=MOST_ROWS,
            rows=len(table),
        )
    columns = [SheetColumn(one, table.source.format == "workbook") for one in table.columns]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        closing(_CancellableFile(file)) as target,
    ):
        book = xlsxwriter.Workbook(
            target, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        )
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)

        for index, column in enumerate(table.columns):
            is_date = column.declared.storage.name in ("Date", "Datetime")
            if is_date or column.declared.hidden:  # a date that does not fit shows as ####
                sheet.set_column(index, index, 19, None, {"hidden": column.declared.hidden})
        styles = {kind: book.add_format({"num_format": code}) for kind, code in _FORMATS.items()}

        def write(row: int, cells: tuple[SheetValue, ...], style: object = None) -> None:
            for index, cell in enumerate(cells):
                if isinstance(cell, float):
                    sheet.write_number(row, index, _Exact(cell))
                elif isinstance(cell, bool):
                    sheet.write_boolean(row, index, cell)
                elif type(cell) in styles:
                    sheet.write_datetime(row, index, cell, styles[type(cell)])
                elif cell and sheet.write_string(row, index, cell, style):
                    raise InputError(
                        "A cell in row {row} is longer than the {limit:,} characters that a "
                        "workbook holds. Export CSV or Parquet.",
                        row=row,
                        limit=LONGEST_TEXT,
                    )

        write(0, tuple(headings_of(table)), book.add_format({"bold": True}))
        for start, stop in batches(table, 4_000):
            batch = [one.values(start, stop) for one in columns]
            for row, cells in enumerate(zip(*batch, strict=True), start + 1):
                write(row, cells)
        if more_sheets:
            more_sheets(book)
        close_book(book)
    return 0


def close_book(book: Any) -> None:
    from xlsxwriter.exceptions import FileCreateError

    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps


def add_summary_sheet(book: Any, summary: Summary, translate: Callable[[str], str] = str) -> None:
    """Add the sheet to an XlsxWriter workbook. Text goes into text cells, so none is a formula."""
    name = Message("Summary").render(translate)
    taken = {each.name.casefold() for each in book.worksheets()}
    sheet = book.add_worksheet(None if name.casefold() in taken else name)
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, FIRST_WIDTH)
    sheet.set_column(1, 300, OTHER_WIDTH)
    formats: dict[tuple[Style, str, bool], object] = {}
    for row, (style, cells, worded) in enumerate(_lines(summary, translate)):
        for at, cell in enumerate(cells):
            key = style, _number_format(cell), at in worded
            if key not in formats:
                looks = {"num_format": key[1], "align": "left" if at in worded else "right"}
                formats[key] = book.add_format(_STYLES[style] | looks)
            if isinstance(cell, Quantity) and math.isfinite(cell.value):
                sheet.write_number(row, at, cell.value, formats[key])
            else:
                text = cell_text(cell, translate).replace("\n", "; ")
                sheet.write_string(row, at, text, formats[key])


def _lines(summary: Summary, translate: Callable[[str], str]) -> Iterator[_Line]:
    def text(style: Style, cell: Cell) -> Iterator[_Line]:
        return ((style, [line], {0}) for line in cell_text(cell, translate).split("\n"))

    yield from text("title", summary.title)
    yield from text("cells", summary.lead)
    if summary.cards:
        yield from text("cells", "")
        yield from _table(summary.cards_grid)
        yield from text("note", summary.cards_note)
    for section in summary.sections:
        yield from text("cells", "")
        yield from text("heading", section.title)
        yield from text("note", section.note_without_charts or section.note)
        if grid := section.grid or section.figures:
            yield from _table(grid)


def _table(grid: Grid) -> Iterator[_Line]:
    worded = grid.worded_columns
    yield "columns", grid.headings, worded
    yield from (("cells", row, worded) for row in grid.rows)


def _number_format(cell: Cell) -> str:
    """Show as many decimals as the window does."""
    if not isinstance(cell, Quantity) or "e" in (text := str(cell)):
        return "General"
    decimals = len(text.removesuffix("%").partition(".")[2])
    whole = "#,##0" if cell.notation.grouped else "0"
    digits = whole + ("." + "0" * decimals) * bool(decimals) + "%" * cell.notation.percent
    return f'"{cell.mark}"{digits};"{cell.mark}"-{digits}' if cell.side else digits
