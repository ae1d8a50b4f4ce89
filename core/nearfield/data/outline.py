"""A column at a glance: how much is missing, and how its values are spread."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.data.cells import TextCells
from nearfield.data.column import Column

BARS = 16
MOST_CLASSES = 20_000  # more are names or measurements, and putting them in order takes seconds


@dataclass(frozen=True, eq=False)
class Outline:
    missing: int
    bars: Rows  # a histogram of numbers, or the sizes of the largest classes of text
    ends: tuple[float, float] | None = None  # the least and greatest number
    distinct: int | None = None  # of text

    @classmethod
    def of(cls, column: Column) -> Self:
        if column.numbers is not None:
            known = column.numbers[~np.isnan(column.numbers)]
            ends = (float(known.min()), float(known.max())) if len(known) else None
            return cls(len(column) - len(known), _histogram(known, ends), ends)
        if (distinct := distinct_count(column)) > MOST_CLASSES:
            return cls(column.missing_count, np.zeros(0, np.int64), distinct=distinct)
        sizes = np.bincount(column.classes().codes + 1, minlength=1)
        largest = np.sort(sizes[1:])[::-1][:BARS]
        return cls(int(sizes[0]), largest, distinct=len(column.classes().names))


def distinct_count(column: Column) -> int:
    """Count a column's different cells, without the cost of naming and ordering them."""
    cells = column.cells
    texts = cells.series if isinstance(cells, TextCells) else cells.texts(0, len(cells))
    return texts.drop_nulls().n_unique()


def _histogram(known: Floats, ends: tuple[float, float] | None) -> Rows:
    if ends is None:
        return np.zeros(0, np.int64)
    low, high = ends[0] / 2, ends[1] / 2  # halved, so that their difference cannot overflow
    places = ((known / 2 - low) / ((high - low) or 1.0) * BARS).astype(np.int64)
    return np.bincount(np.minimum(places, BARS - 1), minlength=BARS)
