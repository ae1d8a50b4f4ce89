"""Writing CSV and TSV."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from nearfield.data import pl
from nearfield.data.cells import ClassCells, NumberCells
from nearfield.data.reading.formats.text import SPACES
from nearfield.data.reading.numerals import EITHER_NUMBER
from nearfield.data.table import Column, Table
from nearfield.parallel import checkpoint, map_items

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_HARMLESS = rf"^[+\-= ]+$|^[+-][$€£¥]?[0-9.,]+ ?[%$€£¥]?$|{EITHER_NUMBER}"
_BATCH_CELLS = 200_000


def write_csv(table: Table, file: BinaryIO, verbatim: bool) -> int:
    """Use the source's separator. Spaces cannot set off a blank cell, so they give way."""
    source = table.source
    if source.format is None or source.separator is None or source.separator == SPACES:
        return write_delimited(table, file, verbatim, ";" if source.decimal == "," else ",")
    return write_delimited(table, file, verbatim, source.separator)


def write_delimited(table: Table, file: BinaryIO, verbatim: bool, separator: str = "\t") -> int:
    """Write UTF-8 with one header row, and return how many cells gained an apostrophe."""
    header = [pl.Series([name or None], dtype=pl.String) for name in headings_of(table)]
    if not all(map(_is_ascii, header)) or not all(map_items(_has_only_ascii, table.columns)):
        file.write(codecs.BOM_UTF8)  # without it, Excel reads a legacy encoding

    def write(columns: list[tuple[pl.Series, int]]) -> int:
        frame = pl.DataFrame({f"c{index}": texts for index, (texts, _) in enumerate(columns)})
        blank = '""' if len(columns) == 1 else ""  # most readers pass over an empty line
        frame.write_csv(file, include_header=False, separator=separator, null_value=blank)
        return sum(count for _, count in columns)

    escaped = write([(name, 0) if verbatim else _defused(name) for name in header])
    for start, stop in batches(table, 5 * _BATCH_CELLS):  # long enough for polars to share out
        escaped += write([_texts(table, one, start, stop, verbatim) for one in table.columns])
    return escaped


def headings_of(table: Table) -> list[str]:
    """Return the columns' names as the source spelled them."""
    return [column.name if column.heading is None else column.heading for column in table.columns]


def batches(table: Table, cells: int = _BATCH_CELLS) -> Iterator[tuple[int, int]]:
    """Yield ranges of rows, reporting progress and heeding a cancel between them."""
    step = max(256, cells // max(1, len(table.columns)))
    for start in range(0, len(table), step):
        checkpoint(start / len(table))
        yield start, min(start + step, len(table))


def _texts(
    table: Table, column: Column, start: int, stop: int, verbatim: bool
) -> tuple[pl.Series, int]:
    texts = column.cells.texts(start, stop, table.source.decimal)
    if verbatim or isinstance(column.cells, NumberCells):
        return texts, 0
    if column.numbers is None:
        return _defused(texts)
    words = np.flatnonzero(np.isnan(column.numbers[start:stop]))
    if not len(words):
        return texts, 0
    safe, count = _defused(texts.gather(words))
    return (texts.clone().scatter(words, safe) if count else texts), count


def _defused(texts: pl.Series) -> tuple[pl.Series, int]:
    """Put an apostrophe before each cell that a spreadsheet would run, and count them."""
    risky = texts.str.contains(_FORMULA).fill_null(False)
    if risky.any():
        risky &= ~texts.str.strip_chars(" ").str.contains(_HARMLESS).fill_null(False)
    count = int(risky.sum())
    return (("'" + texts).zip_with(risky, texts) if count else texts), count


def _has_only_ascii(column: Column) -> bool:
    cells = column.cells
    if isinstance(cells, NumberCells):
        return True
    if isinstance(cells, ClassCells):
        foreign = [code for code, name in enumerate(cells.names) if not name.isascii()]
        return not (foreign and np.isin(cells.codes, foreign).any())
    return _is_ascii(cells.series)


def _is_ascii(texts: pl.Series) -> bool:
    return bool((texts.str.len_bytes() == texts.str.len_chars()).all())
