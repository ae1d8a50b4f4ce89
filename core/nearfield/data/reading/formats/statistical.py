"""SPSS and Stata files, with their value labels, dates, codes for "missing" and case weight."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from nearfield.data import pl
from nearfield.data.cells import Cells, DeclaredType, Kind, NumberCells, TextCells
from nearfield.data.kinds import FEW_LEVELS
from nearfield.data.limits import MOST_CELLS, MOST_ROWS, check_size
from nearfield.data.reading.formats.text import as_text, check_decoded
from nearfield.data.reading.grid import CellGrid, Choices, damaged, refusing, typed_grid
from nearfield.data.reading.isolated import parse_in_isolation
from nearfield.data.table import Source
from nearfield.data.typed_values import dates_after, typed_cells, widened

# By display format: the moment that counts as 0, and what is counted, as numpy spells it.
_CALENDARS = {
    r"[AESJ]?DATE|YMDHMS|MOYR|QYR|WKYR": ("1582-10-14", "s"),
    r"%-?t[cC]": ("1960", "ms"),
    r"%-?t?d": ("1960", "D"),
    r"%-?tw": ("1960", "W"),
    r"%-?tm": ("1960", "M"),
    r"%-?tq": ("1960", "3M"),
    r"%-?th": ("1960", "6M"),
}
_DURATION = r"[DM]?TIME"
_LAYOUT_AT, _WEIGHT_AT = 64, 76  # bytes into an SPSS file


def read_statistical(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    """One damaged byte in an SPSS file can crash pyreadstat 1.3.9, so it runs apart."""
    with refusing(damaged(source)):
        return parse_in_isolation(partial(_read, source, choices), file)


def _read(source: Source, choices: Choices, path: Path) -> CellGrid:
    import pyreadstat

    is_spss = source.format == "spss"
    reader: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    read = partial(reader, path, output_format="polars", disable_datetime_conversion=True)
    read = partial(read, user_missing=is_spss, encoding=choices.encoding if is_spss else "latin1")
    with refusing(damaged(source)):
        _, about = read(metadataonly=True)
        width = len(about.column_names)
        check_size(about.number_rows or 0, width)
        # A file need not state its length, and then one row past the limit is enough to refuse it.
        frame, about = read(row_limit=about.number_rows or min(MOST_ROWS, MOST_CELLS // width) + 1)
        if not is_spss:
            stored = io.BytesIO(_all_text(frame, about).encode("latin1"))
            with as_text(stored, source, choices.encoding) as (text, source):
                check_decoded(text.read(), 1)
            frame, about = read(row_limit=len(frame), encoding=source.encoding)
        columns = [_typed(series, about) for series in frame]
        weight = _weight_column(path, about) if is_spss else None
    return typed_grid(columns, frame.columns, source, {} if weight is None else {weight: "weight"})


def _all_text(frame: pl.DataFrame, about: Any) -> str:
    """Before Stata 14 a file did not name its encoding. Latin-1 has a letter for each byte."""
    labels = [text for one in about.value_labels.values() for text in one.values()]
    cells = [one.unique().str.join("\n").item() for one in frame.select(pl.col(pl.String))]
    others = filter(None, [about.file_label, *about.notes, *about.column_labels])
    return "\n".join([*frame.columns, *others, *labels, *cells])


def _weight_column(path: Path, about: Any) -> int | None:
    """The header counts to it from 1 in units of 8 bytes. pyreadstat does not pass it on."""
    with path.open("rb") as file:
        header = file.read(_WEIGHT_AT + 4)
    place, start = int.from_bytes(header[_WEIGHT_AT:], "little" if header[_LAYOUT_AT] else "big"), 1
    for at, name in enumerate(about.column_names):
        if start == place and about.readstat_variable_types[name] == "double":
            return at
        size = about.variable_storage_width[name]
        pieces, rest = divmod(size - 1, 252) if size > 256 else (0, size - 1)  # of a long string
        start += 32 * pieces + rest // 8 + 1
    return None


def _typed(series: pl.Series, about: Any) -> tuple[Cells, DeclaredType]:
    """Codes give way to their labels. An amount that labels only its ends stays an amount."""
    name = series.name
    series = _as_displayed(series, about.original_variable_types[name] or "")
    if series.dtype.is_temporal():
        return typed_cells(series)
    if about.readstat_variable_types[name] == "float":
        series = widened(series.cast(pl.Float32))
    values = series.drop_nulls().unique()
    missing = {
        code: _spelled(code)
        for ends in about.missing_ranges.get(name, ())
        for code in values.filter((values >= ends["lo"]) & (values <= ends["hi"]))
    }
    values = values.filter(~values.is_in([*missing])) if missing else values
    labels: Mapping[Any, str] = about.variable_value_labels.get(name, {})
    measure, codes_missing = about.variable_measure.get(name), tuple(sorted(missing.values()))
    few = set(values) if len(values) <= max(FEW_LEVELS, len(labels)) else set()
    is_whole = series.dtype.is_numeric() and bool((values % 1 == 0).all())
    if not few or not (few <= labels.keys() or (measure == "nominal" and is_whole)):
        cells, declared = typed_cells(series)
        if isinstance(cells, NumberCells):
            cells = NumberCells(cells.values, is_whole or bool(missing))
            cells = TextCells(cells.texts()) if missing else cells
            return cells, DeclaredType(missing=codes_missing)
        return cells, replace(declared, missing=codes_missing)
    unused = {code for code in labels if isinstance(code, str) != is_whole and code not in missing}
    codes = sorted(few | unused, key=lambda code: (isinstance(code, str), code))
    names = {code: labels.get(code) or _spelled(code) for code in codes}
    texts = pl.Series([names.get(code) or missing.get(code) for code in series], dtype=pl.String)
    levels = tuple(dict.fromkeys(name.strip() for name in names.values()))
    kind: Kind = "ordinal" if measure in ("ordinal", "scale") and len(levels) > 2 else "category"
    return TextCells(texts), DeclaredType(kind, levels, missing=codes_missing)


def _as_displayed(series: pl.Series, display: str) -> pl.Series:
    """Dates and durations are stored as numbers, and only their display format tells."""
    if series.dtype == pl.String:
        return series.replace("", None)
    if re.match(_DURATION, display):
        return (series * 1e6).round().cast(pl.Int64).cast(pl.Duration("us"))
    for pattern, (epoch, unit) in _CALENDARS.items():
        if re.match(pattern, display):
            counts = series.cast(pl.Int64)
            if unit == "W":  # Stata gives every year 52
                years = dates_after(counts // 52, epoch, "Y")
                return years.dt.offset_by((counts % 52).cast(str) + "w")
            return dates_after(counts, epoch, unit)
    return series


def _spelled(code: float | str) -> str:
    return code if isinstance(code, str) else repr(float(code)).removesuffix(".0")
