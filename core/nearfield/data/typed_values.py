"""Typed values as cells, and cells as typed values again, so that an export keeps each type."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nearfield.arrays import Floats
from nearfield.data import pl
from nearfield.data.cells import LARGEST_WHOLE, Cells, DeclaredType, NumberCells, Storage, TextCells
from nearfield.data.column import Column

DURATION = r"^\s*(-?)([0-9]+):([0-5][0-9]):([0-5][0-9](?:\.[0-9]+)?)\s*$"
MINUTES_AND_SECONDS = r"^\s*([0-9]+):([0-5][0-9](?:\.[0-9]+)?)\s*$"
_AMOUNT = r"([0-9]+(?:\.[0-9]+)?) ?"
# Days, hours, minutes and seconds, as in 1h 25m.
WORDED_DURATION = (
    rf"(?i)^\s*(?:{_AMOUNT}(?:d|days?|天),? ?)?(?:{_AMOUNT}(?:h|hrs?|hours?|小时),? ?)?"
    rf"(?:{_AMOUNT}(?:m|mins?|minutes?|分|分钟),? ?)?(?:{_AMOUNT}(?:s|secs?|seconds?|秒))?\s*$"
)
_SAMPLE = 200  # cells
_PER_SECOND = {"ms": 10**3, "us": 10**6, "ns": 10**9}
# Both a blank and a NaN are missing numbers. As in R, a spare bit tells them apart for an export.
_STORED_NAN = np.uint64(0x7FF8_0000_0000_0001)


def duration_text(nanoseconds: int) -> str:
    seconds, fraction = divmod(abs(nanoseconds), 10**9)
    clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
    return "-" * (nanoseconds < 0) + clock.rstrip("0").removesuffix(".")


def seconds_of(texts: pl.Series) -> Floats:
    """Return NaN for a cell that is no duration."""
    texts = texts.str.replace(MINUTES_AND_SECONDS, "${1}m ${2}s")
    sign, *parts = texts.str.extract_groups(DURATION).struct.unnest()
    hours, minutes, seconds = (part.cast(pl.Float64).to_numpy() for part in parts)
    signs = np.where((sign == "-").fill_null(False).to_numpy(), -1.0, 1.0)
    words = texts.str.extract_groups(WORDED_DURATION).struct.unnest().cast(pl.Float64).to_numpy()
    worded = np.where(np.isnan(words).all(1), np.nan, np.nan_to_num(words) @ [86_400, 3600, 60, 1])
    return np.where(np.isnan(hours), worded, signs * (3600 * hours + 60 * minutes + seconds))


def widened(series: pl.Series) -> pl.Series:
    """Return numbers as float64. A float32 0.13 becomes 0.13, and not 0.12999999523162842.

    That goes through text. An embedding uses every digit of its floats, so it is spared the time.
    """
    if series.dtype == pl.Float32:
        digits = series.drop_nulls()[:_SAMPLE].cast(pl.String).str.strip_chars("-0.")
        if len(series) <= _SAMPLE or 10 * (digits.str.len_bytes() < 7).sum() > len(digits):
            series = series.cast(pl.String)
    return series.cast(pl.Float64)


def _storage_of(dtype: Any) -> Storage:
    storage = Storage(dtype.base_type().__name__)
    if isinstance(dtype, pl.Datetime | pl.Duration):
        return replace(storage, unit=dtype.time_unit, zone=getattr(dtype, "time_zone", None))
    if isinstance(dtype, pl.Decimal):
        return replace(storage, sizes=(dtype.precision, dtype.scale))
    if isinstance(dtype, pl.List | pl.Array):
        sizes = (dtype.size,) if isinstance(dtype, pl.Array) else ()
        return replace(storage, sizes=sizes, fields=(("", _storage_of(dtype.inner)),))
    fields = dtype.fields if isinstance(dtype, pl.Struct) else ()
    return replace(storage, fields=tuple((one.name, _storage_of(one.dtype)) for one in fields))


def _dtype_of(storage: Storage, levels: tuple[str, ...] = ()) -> Any:
    """A storage may come from a scene, so nothing but a type can be named."""
    inner = {name: _dtype_of(field) for name, field in storage.fields}
    match storage.name:
        case "Datetime":
            return pl.Datetime(storage.unit, storage.zone)
        case "Duration":
            return pl.Duration(storage.unit)
        case "Enum":
            return pl.Enum(levels) if levels else pl.String()
        case "Struct":
            return pl.Struct(inner)
    kind = vars(pl.datatypes).get(storage.name)
    if not (isinstance(kind, type) and issubclass(kind, pl.DataType)):
        raise ValueError(storage.name)
    return kind(*inner.values(), *storage.sizes)


def dates_after(counts: pl.Series, epoch: str, unit: str) -> pl.Series:
    """Return the dates that lie so many of numpy's units, such as "M", after the epoch."""
    steps = counts.fill_null(0).to_numpy().astype(f"timedelta64[{unit}]")
    exact = (np.datetime64(epoch) + steps).astype("datetime64[ms]")
    days = exact.astype("datetime64[D]")
    dates = pl.Series(days if (days == exact).all() else exact)
    return dates.scatter(counts.is_null().arg_true(), None)


def typed_cells(series: pl.Series) -> tuple[Cells, DeclaredType]:
    """A type of number does not say whether it is an amount, a code or a class."""
    cells, dtype, storage = _cells_of(series), series.dtype, _storage_of(series.dtype)
    if isinstance(dtype, pl.Enum):
        return cells, DeclaredType("ordinal", tuple(dtype.categories), storage)
    if dtype in (pl.Boolean, pl.Categorical):
        return cells, DeclaredType("category", storage=storage)
    if dtype.is_temporal():
        return cells, DeclaredType("number" if dtype == pl.Duration else "date", storage=storage)
    is_text = dtype.is_nested() or dtype == pl.Binary
    return cells, DeclaredType("text" if is_text else None, storage=storage)


def _cells_of(series: pl.Series) -> Cells:
    """A list or record becomes JSON, and bytes become hexadecimal digits."""
    dtype, series = series.dtype, series.alias("")
    if isinstance(dtype, pl.Duration):
        scale = 10**9 // _PER_SECOND[dtype.time_unit]
        return _written(series.to_physical(), lambda count: duration_text(count * scale))
    if dtype.is_float() or dtype.is_integer():
        numbers = widened(series).to_numpy(writable=True)
        if dtype.is_float():
            numbers.view(np.uint64)[series.is_nan().arg_true().to_numpy()] = _STORED_NAN
        if dtype.is_float() or not (np.abs(numbers) >= LARGEST_WHOLE).any():
            return NumberCells(numbers, dtype.is_integer())
    if dtype.is_nested():
        return _written(series, partial(json.dumps, ensure_ascii=False, default=str))
    if dtype == pl.Time:
        return TextCells(series.dt.to_string("%H:%M:%S%.f"))
    return TextCells(series.bin.encode("hex") if dtype == pl.Binary else series.cast(pl.String))


def _written(series: pl.Series, write: Callable[[Any], str]) -> TextCells:
    texts = [None if value is None else write(value) for value in series.to_list()]
    return TextCells(pl.Series(texts, dtype=pl.String))


def as_stored(column: Column) -> pl.Series | None:
    """Return a column in its declared type, or None if it has none, or edits no longer fit it."""
    try:
        return _cast(column, _dtype_of(column.declared.storage, column.declared.levels))
    except (ValueError, TypeError, pl.exceptions.PolarsError):
        return None


def _cast(column: Column, dtype: pl.DataType) -> pl.Series:
    if isinstance(dtype, pl.Duration) and column.numbers is not None:
        if column.missing_count > column.cells.texts().null_count():
            raise ValueError("some cells are words")
        counts = np.round(column.numbers * _PER_SECOND[dtype.time_unit])
        return pl.Series(counts, nan_to_null=True).cast(pl.Int64).cast(dtype)
    if isinstance(column.cells, NumberCells):
        values = column.cells.values
        blanks = np.flatnonzero(np.isnan(values) & (values.view(np.uint64) != _STORED_NAN))
        numbers = pl.Series(values).scatter(blanks, None)
        typed = numbers.cast(dtype)
        if not (typed.cast(pl.Float64).equals(numbers) or widened(typed).equals(numbers)):
            raise ValueError("the type cannot hold these numbers")
        return typed
    texts = column.cells.texts()
    if isinstance(dtype, pl.Datetime):
        whole = (texts + " 00:00:00").zip_with(texts.str.len_bytes() == len("2000-01-01"), texts)
        pattern = "%Y-%m-%d %H:%M:%S%.f" + "%:z" * bool(dtype.time_zone)
        return whole.str.strptime(dtype, pattern)
    if dtype in (pl.Date, pl.Time):
        return texts.str.to_date("%Y-%m-%d") if dtype == pl.Date else texts.str.to_time("%T%.f")
    if dtype == pl.Boolean:
        return texts.str.to_lowercase().replace_strict({"true": True, "false": False})
    if dtype.is_nested():
        return texts.str.json_decode(_without_arrays(dtype)).cast(dtype)
    return texts.str.decode("hex") if dtype == pl.Binary else texts.cast(dtype)


def _without_arrays(dtype: Any) -> Any:
    """JSON has only lists."""
    is_sequence = isinstance(dtype, pl.Array | pl.List)
    return pl.List(_without_arrays(dtype.inner)) if is_sequence else dtype
