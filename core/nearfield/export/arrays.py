"""Writing Parquet and NumPy archives, for use from code."""

from __future__ import annotations

import io
import re
import zipfile
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats
from nearfield.data import pl
from nearfield.data.cells import LARGEST_WHOLE, SHEET_NUMBER, NumberCells, TextCells
from nearfield.data.reading.numerals import DRESSED, MISSING_NUMBER
from nearfield.data.table import Column, Table, free_names
from nearfield.data.typed_values import as_stored
from nearfield.export.delimited import batches
from nearfield.parallel import checkpoint, map_items

# Written the shortest way, and with no more digits than a spreadsheet keeps.
_CANONICAL = r"^(0|-?[1-9][0-9]{0,14}|-?(0|[1-9][0-9]{0,6})\.[0-9]{0,7}[1-9])$"
_NOT_PADDED = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[+-][0-9]+)?$"
# In a workbook's column of these, a cell that reads as a number was one.
_AMONG_NUMBERS = (SHEET_NUMBER, "Date", "Datetime", "Time", "Boolean")


def _amounts(column: Column) -> Floats | None:
    """A feature's numbers are amounts. Another column's are only if none is like 00501."""
    if column.numbers is None or column.role == "feature" or isinstance(column.cells, NumberCells):
        return column.numbers
    return column.numbers if column.cells.texts().str.contains(_CANONICAL).all() else None


def bare_numbers(column: Column) -> Floats:
    """Return the number of each cell that says nothing more, and NaN for 12%, $100 or 2850 p."""
    cells = column.cells
    if (amounts := _amounts(column)) is not None:
        if not isinstance(cells, TextCells):
            return amounts
        is_dressed = cells.series.str.contains(DRESSED).fill_null(False).to_numpy()
        return np.where(is_dressed, np.nan, amounts)
    if column.declared.storage.name not in _AMONG_NUMBERS:
        return np.full(len(column), np.nan)
    texts = cells.texts()  # they were numbers in the workbook, whatever their role
    numbers = texts.cast(pl.Float64, strict=False).to_numpy()
    is_number = texts.str.contains(_NOT_PADDED).fill_null(False).to_numpy(writable=True)
    for row in np.flatnonzero(np.abs(numbers) >= 1e15).tolist():
        is_number[row] &= repr(float(numbers[row])).removesuffix(".0") == texts[row]
    return np.where(is_number, numbers, np.nan)


def write_parquet(table: Table, file: BinaryIO, verbatim: bool) -> int:
    from_parquet = table.source.format == "parquet"
    frame = pl.DataFrame(map_items(lambda column: _series(column, from_parquet), table.columns))
    frame.write_parquet(packed := io.BytesIO())  # polars would hide why a file cannot be written
    file.write(packed.getbuffer())
    return 0


def _series(column: Column, from_parquet: bool) -> pl.Series:
    """Return a column in the type that it came in, or else as numbers if no text is lost."""
    is_kept = from_parquet or column.declared.storage.name != "String"
    if is_kept and (stored := as_stored(column)) is not None:
        return stored.alias(column.name)
    if (amounts := _amounts(column)) is None or _has_strays(column):
        return column.cells.texts().alias(column.name)
    numbers = pl.Series(column.name, amounts, nan_to_null=True)
    return numbers.cast(pl.Int64) if _is_whole(column, amounts) else numbers


def _has_strays(column: Column) -> bool:
    if not isinstance(column.cells, TextCells):
        return False
    words = column.cells.series.gather(np.flatnonzero(np.isnan(bare_numbers(column))))
    words = words.drop_nulls()
    return not words.str.strip_chars().str.to_lowercase().is_in(list(MISSING_NUMBER)).all()


def _is_whole(column: Column, numbers: Floats) -> bool:
    """Whether a column's numbers are whole, and were not floats to begin with."""
    if isinstance(column.cells, NumberCells) and not column.cells.whole:
        return False
    return not ((np.floor(numbers) < numbers) | (np.abs(numbers) >= LARGEST_WHOLE)).any()


def write_npz(table: Table, file: BinaryIO, verbatim: bool) -> int:
    """Write X, its feature_names, y, and each column that was made here, such as cluster.

    y is the label, or else the first of those columns.
    """
    made = [
        column
        for column in table.columns
        if column.role == "ignored" and not isinstance(column.cells, TextCells)
    ]
    arrays = {"feature_names": np.array(table.feature_names, str)}
    if label := made[:1] if table.label is None else [table.columns[table.label]]:
        arrays["y"] = _array(label[0])
    keys = free_names([re.sub(r"\W", "_", column.name) for column in made], [*arrays, "X", "y"])
    arrays |= dict(zip(keys, map(_array, made), strict=True))
    with zipfile.ZipFile(file, "w") as archive:
        with archive.open("X.npy", "w", force_zip64=True) as member:
            _write_features(table, member)
        for key, array in arrays.items():
            checkpoint()
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    return 0


def _write_features(table: Table, file: IO[bytes]) -> None:
    """Write X in batches. Memory for all of it costs the system as much time as the file does."""
    shape = len(table), len(table.feature_names)
    header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    for start, stop in batches(table):
        file.write(table.features(slice(start, stop)).tobytes())


def _array(column: Column) -> NDArray[Any]:
    """Return integers, floats where any is missing or a fraction, or else text."""
    if (amounts := _amounts(column)) is None:
        classes = column.classes()
        return np.array([*classes.names, ""], str)[classes.codes]
    is_integer = _is_whole(column, amounts) and not column.missing_count
    return amounts.astype(np.int64) if is_integer else amounts
