"""Writing a table out, with its rows, columns and cells as they came in."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from nearfield.data.table import Source, Table
from nearfield.export.arrays import write_npz, write_parquet
from nearfield.export.delimited import write_csv, write_delimited
from nearfield.export.workbook import SheetWriter, write_workbook
from nearfield.files import replacing
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint


@dataclass(frozen=True)
class Written:
    rows: int
    escaped: int = 0  # cells that gained an apostrophe, so that no spreadsheet runs them


@dataclass(frozen=True)
class TableFormat:
    title: Message
    write: Callable[[Table, BinaryIO, bool], int]  # takes `verbatim`, and returns `escaped`


TABLE_FORMATS = {
    ".csv": TableFormat(Message("CSV"), write_csv),
    ".tsv": TableFormat(Message("Tab-separated text"), write_delimited),
    ".xlsx": TableFormat(Message("Excel workbook"), write_workbook),
    ".parquet": TableFormat(Message("Parquet"), write_parquet),
    ".npz": TableFormat(Message("NumPy archive"), write_npz),
}


def write_table(
    table: Table,
    path: str | os.PathLike[str],
    *,
    verbatim: bool = False,
    more_sheets: SheetWriter | None = None,
) -> Written:
    """Write a table in the format of the path's ending, but never over its own source.

    In CSV and TSV, text that a spreadsheet would run as a formula gains a leading apostrophe,
    unless `verbatim` is set. `more_sheets` is called only for a workbook.
    """
    path = Path(path)
    if (kind := TABLE_FORMATS.get(path.suffix.lower())) is None:
        raise InputError(
            "A table cannot be written as {name}. End the name with one of: {choices}.",
            name=path.name,
            choices=", ".join(TABLE_FORMATS),
        )
    check_not_source(table.source, path)
    has_sheets = kind.write is write_workbook
    write = partial(write_workbook, more_sheets=more_sheets) if has_sheets else kind.write
    with replacing(path, checkpoint) as temporary, temporary.open("wb") as file:
        return Written(len(table), write(table, file, verbatim))


def check_not_source(source: Source, path: Path) -> None:
    """Refuse to write anything over the file that a table came from."""
    if source.is_at(path):
        raise InputError(
            "The data came from {name}, so it is not overwritten. Choose a name such as {other}.",
            name=path.name,
            other=f"{path.stem}-labelled{path.suffix}",
        )


def table_as_text(table: Table, *, verbatim: bool = False) -> tuple[str, Written]:
    """Return a table as a spreadsheet takes it from the clipboard."""
    buffer = io.BytesIO()
    escaped = write_delimited(table, buffer, verbatim)
    return buffer.getvalue().decode("utf-8-sig"), Written(len(table), escaped)
