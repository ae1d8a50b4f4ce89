"""Writing a table."""

import os
from dataclasses import dataclass
from pathlib import Path

from nearfield.data.table import Table
from nearfield.files import replacing
from nearfield.messages import InputError


@dataclass(frozen=True)
class Written:
    rows: int
    escaped: int = 0  # cells that gained an apostrophe


def write_table(table: Table, path: str | os.PathLike[str], *, verbatim: bool = False) -> Written:
    """Write a table as CSV."""
    import polars as pl

    if table.source.is_at(Path(path)):
        raise InputError("The data came from {name}. Choose another name.", name=Path(path).name)
    frame = pl.DataFrame({each.name: each.cells.texts(0, len(table)) for each in table.columns})
    with replacing(Path(path)) as temporary, temporary.open("wb") as file:
        frame.write_csv(file)
    return Written(len(table))
