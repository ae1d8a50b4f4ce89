"""Parquet, and checks on its pages that are made before polars unpacks them.

polars sets aside whatever memory a page's header asks for, and a request that cannot be met ends
the process. With polars 2.2.0 and no such check, one damaged byte in a page's count of values
aborts with "memory allocation of 2305843009213693944 bytes failed", and unsaved work is lost.
"""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, BinaryIO

from nearfield.data import pl
from nearfield.data.column import Role
from nearfield.data.limits import MOST_CELLS, check_size
from nearfield.data.reading.formats.archives import check_unpacked_size
from nearfield.data.reading.grid import (
    SPLIT_SHARE,
    CellGrid,
    Choices,
    damaged,
    refusing,
    typed_grid,
)
from nearfield.data.table import Source
from nearfield.data.typed_values import dates_after, typed_cells
from nearfield.parallel import checkpoint

_BATCH_CELLS = 2_000_000
# The frequencies of pandas' periods, as numpy spells them. Period 0 starts with 1970.
_PERIODS = {"Y": "Y", "A": "Y", "Q": "3M", "M": "M", "D": "D", "h": "h", "min": "m", "s": "s"}

# The headers are Thrift structures in the compact encoding, with numbered fields.
_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _LIST, _STRUCTURE = 1, 2, 3, 7, 8, 9, 12
_INTEGERS = (4, 5, 6)

_ROW_GROUPS, _CHUNKS, _CHUNK = 4, 1, 3  # the way from the footer down to a column's chunk
_CHUNK_VALUES, _CHUNK_BYTES, _FIRST_DATA, _DICTIONARY = 5, 7, 9, 11
_UNPACKED_BYTES, _PACKED_BYTES, _PAGE_VALUES = 2, 3, 1
_PATH, _CODEC, _DICTIONARY_PAGE = 3, 4, 7
_PAGE_KINDS = (5, _DICTIONARY_PAGE, 8)  # the others hold data
_CODECS = {
    1: "snappy.decompress_raw_into",
    2: "gzip.decompress_into",
    4: "brotli.decompress_into",
    6: "zstd.decompress_into",
    7: "lz4.decompress_block_into",
}


def read_parquet(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    with refusing(damaged(source)):
        _check_pages(file)
        # An open file, since polars would take a path for a pattern or an address.
        pandas = json.loads(pl.read_parquet_metadata(file).get("pandas", "{}"))
        file.seek(0)  # on Windows, polars reads on from wherever the file stands
        scan = pl.scan_parquet(file)
        names, rows = scan.collect_schema().names(), scan.select(pl.len()).collect().item()
        check_size(rows, len(names))
        described = {one["field_name"]: one for one in pandas.get("columns", ())}
        columns, step = [], max(1, _BATCH_CELLS // max(rows, 1))
        for start in range(0, len(names), step):
            checkpoint(SPLIT_SHARE * start / len(names))
            for series in scan.select(pl.nth(range(len(names))[start : start + step])).collect():
                if len(series) != rows:
                    raise ValueError("a column has another length than the table")
                series = _as_in_pandas(series, described.get(series.name, {}), file)
                columns.append(typed_cells(series))
    index = pandas.get("index_columns", ())
    roles: dict[int, Role] = {
        at: "id"
        for at, name in enumerate(names)
        if (name in index or name.startswith("__index_level_")) and columns[at][1].kind != "date"
    }
    return typed_grid(columns, names, source, roles)


def _as_in_pandas(series: pl.Series, described: dict[str, Any], file: BinaryIO) -> pl.Series:
    """Restore the periods and the order of categories, which only pandas' own notes tell."""
    if isinstance(series.dtype, pl.Extension):
        series = series.ext.storage()
    if period := re.fullmatch(r"period\[(\w+).*\]", described.get("numpy_type", "")):
        if period[1] == "W":
            return dates_after(series * 7, "1969-12-22", "D")
        return dates_after(series, "1970", _PERIODS[period[1]]) if period[1] in _PERIODS else series
    if (described.get("metadata") or {}).get("ordered") and series.dtype == pl.Categorical:
        levels = [*_dictionary_of(file, series.name), *series.drop_nulls().unique().cast(str)]
        return series.cast(str).cast(pl.Enum([*dict.fromkeys(levels)]))
    return series


def _check_pages(file: BinaryIO) -> None:
    """Raise ValueError for sizes that cannot be right, and refuse a file that unpacks too far."""
    unpacked = 0
    for chunk in _chunks(file):
        checkpoint()
        unpacked += _unpacked_size(file, chunk)
        check_unpacked_size(unpacked)
    file.seek(0)


def _dictionary_of(file: BinaryIO, name: str) -> Iterator[str]:
    """Yield a text column's values in the order of its first dictionary, which polars drops."""
    import cramjam

    chunk = next(one for one in _chunks(file) if one[_PATH] == [name.encode()])
    file.seek(chunk.get(_DICTIONARY) or chunk[_FIRST_DATA])
    if _DICTIONARY_PAGE not in (page := _structure(file)):
        return
    values = file.read(page[_PACKED_BYTES])
    if codec := chunk[_CODEC]:
        unpacked = bytearray(page[_UNPACKED_BYTES])
        attrgetter(_CODECS[codec])(cramjam)(values, unpacked)
        values = bytes(unpacked)
    stream = io.BytesIO(values)
    while length := stream.read(4):
        yield stream.read(int.from_bytes(length, "little")).decode()


def _chunks(file: BinaryIO) -> list[dict[int, Any]]:
    end = file.seek(-8, io.SEEK_END)
    file.seek(end - int.from_bytes(file.read(4), "little"))
    return [column[_CHUNK] for group in _structure(file)[_ROW_GROUPS] for column in group[_CHUNKS]]


def _unpacked_size(file: BinaryIO, chunk: dict[int, Any]) -> int:
    start = file.seek(chunk.get(_DICTIONARY) or chunk[_FIRST_DATA])
    unpacked = 0
    while chunk[_CHUNK_VALUES] and file.tell() < start + chunk[_CHUNK_BYTES]:
        page = _structure(file)
        counts = [page[kind][_PAGE_VALUES] for kind in _PAGE_KINDS if kind in page]
        sizes = page[_UNPACKED_BYTES], page[_PACKED_BYTES]
        if min(*sizes, *counts) < 0 or max(counts, default=0) > MOST_CELLS:
            raise ValueError("a page has an impossible size")
        unpacked += page[_UNPACKED_BYTES]
        file.seek(page[_PACKED_BYTES], io.SEEK_CUR)
    return unpacked


def _structure(file: BinaryIO) -> dict[int, Any]:
    fields, number = {}, 0
    while head := file.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _signed(file)
        fields[number] = None if kind in (_TRUE, _FALSE) else _value(file, kind)
    return fields


def _value(file: BinaryIO, kind: int) -> Any:
    """Return an integer, bytes, a list or a structure. Anything else is passed over."""
    if kind in _INTEGERS:
        return _signed(file)
    if kind == _STRUCTURE:
        return _structure(file)
    if kind == _LIST:
        count, kind = divmod(file.read(1)[0], 16)
        return [_value(file, kind) for _ in range(count if count < 15 else _unsigned(file))]
    if kind in (_TRUE, _FALSE, _BYTE, _DOUBLE):
        return file.read(8 if kind == _DOUBLE else 1)[0]
    if kind == _BINARY:
        return file.read(min(_unsigned(file), 2**28))
    raise ValueError("a field has an unknown type")


def _unsigned(file: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        more, bits = divmod(file.read(1)[0], 128)
        value |= bits << shift
        if not more:
            return value
    raise ValueError("a number does not end")


def _signed(file: BinaryIO) -> int:
    value = _unsigned(file)
    return (value >> 1) ^ -(value & 1)
