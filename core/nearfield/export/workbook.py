"""Writing an Excel workbook."""

import datetime
import io
import tempfile
from collections.abc import Callable
from contextlib import closing
from typing import Any, BinaryIO

from nearfield.data.table import Table
from nearfield.export.delimited import batches, headings_of
from nearfield.export.sheet_cells import SheetColumn, SheetValue
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

MOST_ROWS = 1_048_575  # under the header
LONGEST_TEXT = 32_767
_FORMATS: dict[type, str] = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}

SheetWriter = Callable[[Any], None]  # adds to an XlsxWriter workbook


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
            is_date = (column.declared.storage or "").startswith("Date")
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
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
    return 0
