"""A table as JSON and bytes, for the scene file. It holds only numbers and text.

The bytes are the columns' parts in order, all little-endian. A column of kind "numbers" has its
float64 values; one of kind "classes" has int32 codes; and one of kind "text" has a line for each
cell, as a one-column CSV file would. Where text stands for numbers, their float64 values follow.
"""

import ast
import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nearfield.data import pl
from nearfield.data.cells import UNDECLARED, Cells, ClassCells, DeclaredType, NumberCells, TextCells
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.delimited import is_separator
from nearfield.data.reading.grid import Choices, refusing
from nearfield.data.reading.numerals import MARKS
from nearfield.data.table import Column, Source, Table
from nearfield.messages import Message
from nearfield.parallel import checkpoint
from nearfield.scene.schema import decode, encode

Value = TypeVar("Value")

_SOURCE_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("name", "decimal"), (str,)),
    **dict.fromkeys(("format", "encoding", "separator", "sheet"), (str, type(None))),
    **dict.fromkeys(("size", "skipped_lines"), (int,)),
    "header": (bool,),
}
_TEXT_HEADER = b'"text"\n'
_ROWS_AT_ONCE = 200_000  # no other thread runs while their text is added


def pack_table(table: Table) -> tuple[dict[str, Any], list[memoryview]]:
    """Return the description, and the bytes in parts: joining them would hold up other threads.

    The source keeps its name, dialect and digest, but not its folder, other sheets or assumptions.
    """
    parts: list[memoryview] = []
    description = {
        "rows": len(table),
        "source": _pack_source(table.source),
        "columns": [_pack_column(column, parts) for column in table.columns],
    }
    return description, parts


def _pack_source(source: Source) -> dict[str, Any]:
    entry = {name: getattr(source, name) for name in _SOURCE_TYPES}
    return entry | {"overrides": dict(source.overrides), "digest": source.digest_as_read()}


def _pack_column(column: Column, parts: list[memoryview]) -> dict[str, Any]:
    checkpoint()
    entry: dict[str, Any] = {
        key: getattr(column, key) for key in ("name", "role", "decimal", "heading")
    }
    if column.declared != UNDECLARED:
        entry["declared"] = encode(column.declared)
    cells = column.cells
    if isinstance(cells, NumberCells):
        parts.append(_bytes_of(cells.values, "<f8"))
        return {**entry, "kind": "numbers", "whole": cells.whole}
    if isinstance(cells, ClassCells):
        parts.append(_bytes_of(cells.codes, "<i4"))
        entry |= {"kind": "classes", "names": list(cells.names)}
    else:
        lines = list(map(_lines_of, cells.series.to_frame("text").iter_slices(_ROWS_AT_ONCE)))
        parts += lines
        entry |= {"kind": "text", "bytes": sum(map(len, lines))}
    if column.numbers is not None:
        parts.append(_bytes_of(column.numbers, "<f8"))
    return {**entry, "numeric": column.numbers is not None}


def _bytes_of(values: NDArray[Any], kind: str) -> memoryview:
    return np.ascontiguousarray(values, kind).view(np.uint8).data


def _lines_of(cells: "pl.DataFrame") -> memoryview:
    cells.write_csv(lines := io.BytesIO(), include_header=False)
    return memoryview(lines.getvalue())


def unpack_table(description: Mapping[str, Any], data: bytes) -> Table:
    """Rebuild a packed table. Anything amiss is refused before memory is set aside for it."""
    with refusing(Message("The table in this scene is damaged. Open an earlier copy.")):
        rows, entries = _typed(description["rows"], int), _typed(description["columns"], list)
        check_size(rows, len(entries))
        stream = io.BytesIO(data)
        columns = [_unpack_column(entry, rows, stream) for entry in entries]
        _require(not stream.read(1) and len({column.name for column in columns}) == len(columns))
        source = _unpack_source(description["source"])
        return Table(columns, source).with_roles([column.role for column in columns])  # checks them


def _unpack_source(entry: Mapping[str, Any]) -> Source:
    _require(all(type(entry[name]) in types for name, types in _SOURCE_TYPES.items()))
    source = Source(**{name: entry[name] for name in _SOURCE_TYPES})
    _require(source.decimal in MARKS and is_separator(source.separator or ","))
    overrides = tuple(_typed(entry.get("overrides", {}), dict).items())
    _require(
        all(name in vars(Choices()) and type(one) in (str, int, bool) for name, one in overrides)
    )
    return replace(source, overrides=overrides, digest=_text(entry.get("digest", "")))


def _unpack_declared(entry: Mapping[str, Any]) -> DeclaredType:
    if not isinstance(storage := entry.get("storage") or {}, dict):
        storage = _spelled_storage(ast.parse(storage, mode="eval").body)
    declared: DeclaredType = decode(DeclaredType, {**entry, "storage": storage})
    return declared


def _spelled_storage(node: Any) -> dict[str, Any]:
    """Format 2 spelled a storage as polars prints it, such as Array(Float32, shape=(3,))."""
    if isinstance(node, ast.Name):
        return {"name": node.id}
    given = {one.arg: ast.literal_eval(one.value) for one in node.keywords}
    storage = {"name": node.func.id, "unit": given.get("time_unit", "us")}
    storage["zone"] = given.get("time_zone")
    storage["sizes"] = [given[key] for key in ("precision", "scale") if key in given]
    for inner in node.args:
        is_record = isinstance(inner, ast.Dict)
        names, types = (inner.keys, inner.values) if is_record else ([ast.Constant("")], [inner])
        pairs = zip(names, types, strict=True)
        storage["fields"] = [[name.value, _spelled_storage(one)] for name, one in pairs]
    for size in reversed(given.get("shape", ())):  # an array of arrays has one shape
        items = [["", storage]] if storage["sizes"] else storage["fields"]
        storage = {"name": "Array", "sizes": [size], "fields": items}
    return storage


def _unpack_column(entry: Mapping[str, Any], rows: int, stream: io.BytesIO) -> Column:
    checkpoint()
    cells = _UNPACKERS[entry["kind"]](entry, rows, stream)
    numbers = cells.values if isinstance(cells, NumberCells) else None
    if numbers is None and _typed(entry["numeric"], bool):
        numbers = _array(stream, "<f8", rows)
    heading = None if entry["heading"] is None else _text(entry["heading"])
    _require(len(cells) == rows and entry["decimal"] in MARKS)
    declared = _unpack_declared(entry.get("declared", {}))
    name = _text(entry["name"])
    return Column(name, entry["role"], cells, numbers, entry["decimal"], heading, declared)


def _unpack_numbers(entry: Mapping[str, Any], rows: int, stream: io.BytesIO) -> Cells:
    return NumberCells(_array(stream, "<f8", rows), _typed(entry["whole"], bool))


def _unpack_classes(entry: Mapping[str, Any], rows: int, stream: io.BytesIO) -> Cells:
    names, codes = tuple(map(_text, _typed(entry["names"], list))), _array(stream, "<i4", rows)
    _require(bool(((codes >= -1) & (codes < len(names))).all()))
    return ClassCells(names, codes)


def _unpack_text(entry: Mapping[str, Any], rows: int, stream: io.BytesIO) -> Cells:
    lines = _TEXT_HEADER + stream.read(_typed(entry["bytes"], int))
    return TextCells(pl.read_csv(lines, infer_schema=False, n_rows=rows + 1).to_series())


_UNPACKERS = {"numbers": _unpack_numbers, "classes": _unpack_classes, "text": _unpack_text}


def _array(stream: io.BytesIO, kind: str, count: int) -> NDArray[Any]:
    dtype = np.dtype(kind)
    stored = np.frombuffer(stream.read(count * dtype.itemsize), dtype, count)
    return stored.astype(dtype.newbyteorder("="))


def _text(value: object) -> str:
    """JSON can spell half of a surrogate pair, which could never be written out again."""
    return _typed(value, str).encode().decode()


def _typed(value: object, kind: type[Value]) -> Value:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("inconsistent")
