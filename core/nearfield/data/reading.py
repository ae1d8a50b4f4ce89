"""Opening a table."""

import os
from pathlib import Path

from nearfield.data.cells import TextCells
from nearfield.data.table import Column, Source, Table
from nearfield.messages import InputError


def read_table(path: str | os.PathLike[str]) -> Table:
    """Read a CSV file that has a header."""
    import polars as pl

    file = Path(path)
    try:
        frame = pl.read_csv(file.read_bytes(), infer_schema=False)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError("{name} could not be read.", name=file.name) from error
    columns = []
    for texts in frame:
        numbers = texts.cast(pl.Float64, strict=False)
        if numbers.null_count() > texts.null_count():
            last = texts.name == frame.columns[-1]
            columns.append(Column(texts.name, "label" if last else "ignored", TextCells(texts)))
        else:
            column = Column(
                texts.name,
                "id" if texts.name.lower() == "id" else "feature",
                TextCells(texts),
                numbers.to_numpy(writable=True),
            )
            columns.append(column)
    return Table(columns, Source(file.resolve(), file.name, format="text", separator=","))
