"""A column at a glance: how much is missing, and how its values are spread."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.charts.numbers import PLAIN
from nearfield.data.column import MOST_CLASSES, Column, distinct_count
from nearfield.data.kinds import known_numbers, missing_rows, moments, profile
from nearfield.messages import Message, listed

BARS = 16
MOST_NAMED = 4


@dataclass(frozen=True, eq=False)
class Outline:
    missing: int
    bars: Rows  # a histogram, or the sizes of the largest categories
    values: Message  # its range, or its commonest values

    @classmethod
    def of(cls, column: Column, rows: Rows) -> Self:
        """Outline these rows of a column, whose kind all its rows decide."""
        found, missing = profile(column), int(np.count_nonzero(missing_rows(column)[rows]))
        is_date = found.kind == "date" and column.numbers is None
        if is_date or (column.numbers is not None and found.kind not in ("category", "id")):
            numbers = (moments if is_date else known_numbers)(column, found)[rows]
            if not len(known := rows[~np.isnan(numbers)]):
                return cls(missing, known, Message("No values"))
            numbers = numbers[~np.isnan(numbers)]
            ends = (known[numbers.argmin()], known[numbers.argmax()])
            low, high = (_written(column, row, found.kind == "date") for row in ends)
            return cls(missing, _histogram(numbers), Message("{low} to {high}", low=low, high=high))
        if found.kind in ("id", "text") or distinct_count(column) > MOST_CLASSES:
            return cls(
                missing, rows[:0], Message("{n:,} different", n=distinct_count(column.take(rows)))
            )
        classes = column.classes()
        sizes = np.bincount(classes.codes[rows] + 1, minlength=len(classes.names) + 1)[1:]
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        names = found.levels or [classes.names[at] for at in order]
        return cls(missing, sizes[order[:BARS]], Message("{name}", name=listed(names, MOST_NAMED)))


def _written(column: Column, row: int, is_date: bool) -> str:
    return column.text_at(row) if is_date or column.numbers is None else PLAIN(column.numbers[row])


def _histogram(numbers: Floats) -> Rows:
    low, high = numbers.min() / 2, numbers.max() / 2  # halved, so that the range cannot overflow
    places = ((numbers / 2 - low) / ((high - low) or 1.0) * BARS).astype(np.int64)
    return np.bincount(np.minimum(places, BARS - 1), minlength=BARS)
