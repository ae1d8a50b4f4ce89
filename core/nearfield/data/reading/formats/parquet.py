"""Parquet."""

import json
import re
from typing import TYPE_CHECKING, Any, BinaryIO

from nearfield.data.cells import Cells
from nearfield.data.column import Role
from nearfield.data.declared import DeclaredType
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.parquet_pages import check_pages, dictionary_of
from nearfield.data.reading.grid import SPLIT_SHARE, CellGrid, Choices, damaged, refusing
from nearfield.data.source import Source
from nearfield.data.typed_values import cells_of, declared_type, has_plain_numbers, moments
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

if TYPE_CHECKING:
    import polars as pl

_BATCH_CELLS = 2_000_000
# The frequencies of pandas' periods, as numpy spells them. Period 0 starts with 1970.
_PERIODS = {"Y": "Y", "A": "Y", "Q": "3M", "M": "M", "D": "D", "h": "h", "min": "m", "s": "s"}


def read_parquet(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    import polars as pl

    with refusing(damaged(source)):
        check_pages(file)
        # An open file, since polars would take a path for a pattern or an address.
        scan = pl.scan_parquet(file)
        schema = scan.collect_schema()
        rows = scan.select(pl.len()).collect().item()
        check_size(rows, len(schema))
        pandas = json.loads(pl.read_parquet_metadata(file).get("pandas", "{}"))
        described = {one["field_name"]: one for one in pandas.get("columns", ())}
        columns: list[Cells] = []
        types: list[DeclaredType] = []
        step = max(1, _BATCH_CELLS // max(rows, 1))
        for start in range(0, len(schema), step):
            checkpoint(SPLIT_SHARE * start / len(schema))
            batch = scan.select(pl.nth(range(start, min(start + step, len(schema))))).collect()
            for series in batch:
                series = _as_in_pandas(series, described.get(series.name, {}), file)
                columns.append(cells_of(series))
                types.append(declared_type(series.dtype))
        if any(len(cells) != rows for cells in columns):
            raise InputError(damaged(source))
    index = [at for at, name in enumerate(schema) if name in pandas.get("index_columns", ())]
    index += [at for at, name in enumerate(schema) if name.startswith("__index_level_")]
    roles: dict[int, Role] = {at: "id" for at in index if types[at].kind != "date"}
    strings = [at for at, dtype in enumerate(schema.dtypes()) if dtype == pl.String]
    textual = [
        at for at in strings if len(strings) < len(schema) and has_plain_numbers(columns[at])
    ]
    return CellGrid(columns, schema.names(), source, roles, dict(enumerate(types)), ".", textual)


def _as_in_pandas(series: "pl.Series", described: dict[str, Any], file: BinaryIO) -> "pl.Series":
    """Restore the periods and the order of categories, which only pandas' own notes tell."""
    import polars as pl

    if isinstance(series.dtype, pl.Extension):
        series = series.ext.storage()
    if period := re.fullmatch(r"period\[(\w+).*\]", described.get("numpy_type", "")):
        if period[1] == "W":
            return moments(series * 7, "1969-12-22", "D")
        return moments(series, "1970", _PERIODS[period[1]]) if period[1] in _PERIODS else series
    if (described.get("metadata") or {}).get("ordered") and series.dtype == pl.Categorical:
        levels = [*dictionary_of(file, series.name), *series.drop_nulls().unique().cast(str)]
        return series.cast(str).cast(pl.Enum([*dict.fromkeys(levels)]))
    return series
