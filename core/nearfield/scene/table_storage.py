"""A table as JSON and bytes, for the scene file. It holds only numbers and text.

The bytes are the columns' parts in order, all little-endian. A column of kind "numbers" has its
float64 values; one of kind "classes" has int32 codes; and one of kind "text" has a line for each
cell, as a one-column CSV file would. Where text stands for numbers, their float64 values follow.
"""

import ast
import io
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import IO, Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray

from nearfield.data import pl
from nearfield.data.cells import UNDECLARED, Cells, ClassCells, DeclaredType, NumberCells, TextCells
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.delimited import is_separator
from nearfield.data.reading.grid import Choices, refusing
from nearfield.data.reading.numerals import MARKS
from nearfield.data.table import Column, Role, Source, Table
from nearfield.messages import Message
from nearfield.parallel import checkpoint
from nearfield.scene.schema import OneOf, decode, encode, require
from nearfield.scene.settings import Index

_TEXT_HEADER = b'"text"\n'
_ROWS_AT_ONCE = 200_000  # no other thread runs while their text is added


@dataclass(frozen=True)
class _StoredSource:
    name: str
    size: Index
    format: str | None
    encoding: str | None
    separator: str | None
    decimal: Annotated[str, OneOf(MARKS)]
    sheet: str | None
    header: bool
    skipped_lines: Index
    digest: str = ""
    is_edited: bool = False


@dataclass(frozen=True)
class _StoredColumn:
    name: str
    role: Role
    decimal: Annotated[str, OneOf(MARKS)]
    heading: str | None
    kind: Literal["numbers", "classes", "text"]
    declared: DeclaredType = UNDECLARED
    whole: bool = False  # of numbers
    names: tuple[str, ...] = ()  # of classes
    bytes: Index = 0  # of text
    numeric: bool = False  # whether numbers follow the classes or the text


def pack_table(table: Table) -> tuple[dict[str, Any], list[memoryview]]:
    """Return the description, and the bytes in parts: joining them would hold up other threads.

    The source keeps its name, dialect and digest, but not its folder, other sheets or assumptions.
    """
    parts: list[memoryview] = []
    source = {field.name: getattr(table.source, field.name) for field in fields(_StoredSource)}
    source |= {"overrides": dict(table.source.overrides), "digest": table.source.digest_as_read()}
    columns = [_pack_column(column, parts) for column in table.columns]
    return {"rows": len(table), "source": source, "columns": columns}, parts


def _pack_column(column: Column, parts: list[memoryview]) -> dict[str, Any]:
    checkpoint()
    entry = {key: getattr(column, key) for key in ("name", "role", "decimal", "heading")}
    if column.declared != UNDECLARED:
        entry["declared"] = encode(column.declared)
    cells = column.cells
    if isinstance(cells, NumberCells):
        parts.append(bytes_of(cells.values, "<f8"))
        return {**entry, "kind": "numbers", "whole": cells.whole}
    if isinstance(cells, ClassCells):
        parts.append(bytes_of(cells.codes, "<i4"))
        entry |= {"kind": "classes", "names": list(cells.names)}
    else:
        lines = list(map(_lines_of, cells.series.to_frame("text").iter_slices(_ROWS_AT_ONCE)))
        parts += lines
        entry |= {"kind": "text", "bytes": sum(map(len, lines))}
    if column.numbers is not None:
        parts.append(bytes_of(column.numbers, "<f8"))
    return {**entry, "numeric": column.numbers is not None}


def bytes_of(values: NDArray[Any], kind: str) -> memoryview:
    return np.ascontiguousarray(values, kind).view(np.uint8).data


def _lines_of(cells: "pl.DataFrame") -> memoryview:
    cells.write_csv(lines := io.BytesIO(), include_header=False)
    return memoryview(lines.getvalue())


def unpack_table(description: Mapping[str, Any], stream: IO[bytes]) -> Table:
    """Rebuild a packed table. Anything amiss is refused before memory is set aside for it.

    It is read a column at a time, since a copy of all the bytes takes as long as parsing them.
    """
    with refusing(Message("The table in this scene is damaged. Open an earlier copy.")):
        rows, entries = decode(Index, description["rows"]), description["columns"]
        check_size(rows, len(entries))
        columns = [_unpack_column(entry, rows, stream) for entry in entries]
        require(not stream.read(1) and len({column.name for column in columns}) == len(columns))
        source = _unpack_source(description["source"])
        return Table(columns, source).with_roles([column.role for column in columns])  # checks them


def _unpack_source(entry: Mapping[str, Any]) -> Source:
    plain = dict(entry)
    overrides = dict(plain.pop("overrides", {}))
    source = Source(**vars(decode(_StoredSource, plain)), overrides=tuple(overrides.items()))
    require(is_separator(source.separator or ",") and overrides.keys() <= vars(Choices()).keys())
    require({*map(type, overrides.values())} <= {str, int, bool})
    return source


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


def _unpack_column(entry: dict[str, Any], rows: int, stream: IO[bytes]) -> Column:
    checkpoint()
    declared = entry.get("declared", {})
    if isinstance(spelled := declared.get("storage", {}), str | None):
        storage = _spelled_storage(ast.parse(spelled, mode="eval").body) if spelled else {}
        entry = entry | {"declared": declared | {"storage": storage}}
    own: _StoredColumn = decode(_StoredColumn, entry)
    cells: Cells
    if own.kind == "numbers":
        cells = NumberCells(_array(stream, "<f8", rows), own.whole)
    elif own.kind == "classes":
        cells = ClassCells(own.names, codes := _array(stream, "<i4", rows))
        require(bool(((codes >= -1) & (codes < len(own.names))).all()))
    else:
        lines = _TEXT_HEADER + stream.read(own.bytes)
        cells = TextCells(pl.read_csv(lines, infer_schema=False, n_rows=rows + 1).to_series())
        require(len(cells) == rows)
    numbers = _array(stream, "<f8", rows) if own.numeric else None
    numbers = cells.values if isinstance(cells, NumberCells) else numbers
    return Column(own.name, own.role, cells, numbers, own.decimal, own.heading, own.declared)


def _array(stream: IO[bytes], kind: str, count: int) -> NDArray[Any]:
    dtype = np.dtype(kind)
    stored = np.frombuffer(stream.read(count * dtype.itemsize), dtype, count)
    return stored.astype(dtype.newbyteorder("="))
