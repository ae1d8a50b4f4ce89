"""Writing a table as an Excel workbook."""

import datetime
import io
import math
import re
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, BinaryIO, TypeAlias

from nearfield.arrays import Floats
from nearfield.data.table import Column, Table
from nearfield.data.typed_values import DURATION
from nearfield.export.arrays import bare_numbers
from nearfield.export.delimited import batches, headings_of
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

Moment: TypeAlias = datetime.date | datetime.time | datetime.timedelta
SheetValue: TypeAlias = str | float | bool | Moment | None
SheetWriter: TypeAlias = Callable[[Any], None]  # adds to an XlsxWriter workbook

MOST_ROWS = 1_048_575  # under the header
LONGEST_TEXT = 32_767
_FORMATS: dict[type, str] = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_TRUTHS = {"true": True, "false": False}
_CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{3}0*)?"  # a workbook counts to the millisecond
_DAY = r"(19|[2-9][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}"  # and from 1900
_MOMENTS: dict[re.Pattern[str], Callable[[str], Moment]] = {
    re.compile(_DAY): datetime.date.fromisoformat,
    re.compile(f"{_DAY} {_CLOCK}"): datetime.datetime.fromisoformat,
    re.compile(_CLOCK): datetime.time.fromisoformat,
}


def _sheet_values(
    column: Column, numbers: Floats, from_workbook: bool, start: int, stop: int
) -> list[SheetValue]:
    """Cells that came with a type keep it. Of the others, only bare `numbers` become numbers."""
    texts, storage = column.cells.texts(start, stop).to_list(), column.declared.storage.name
    if from_workbook and storage == "String":
        return texts
    pairs = zip(numbers[start:stop].tolist(), texts, strict=True)
    if storage in ("Boolean", "Date", "Datetime", "Time", "Duration"):
        return [text and _typed(text, number, storage == "Duration") for number, text in pairs]
    if column.numbers is not None and re.match(DURATION, next(filter(None, texts), "")):
        return [text and _typed(text, number, True) for number, text in pairs]
    return [number if math.isfinite(number) else text for number, text in pairs]


def _typed(text: str, number: float, is_duration: bool) -> SheetValue:
    if math.isfinite(number):
        if not is_duration:
            return number
        return datetime.timedelta(seconds=number) if 0 <= number < 1e9 else text
    for pattern, parse in _MOMENTS.items():
        if pattern.fullmatch(text):
            with suppress(ValueError):
                return parse(text)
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
    columns = [(column, bare_numbers(column)) for column in table.columns]
    from_workbook = table.source.format == "workbook"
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
            batch = [_sheet_values(*each, from_workbook, start, stop) for each in columns]
            for row, cells in enumerate(zip(*batch, strict=True), start + 1):
                write(row, cells)
        if more_sheets:
            more_sheets(book)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
    return 0
