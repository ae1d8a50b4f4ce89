"""A table with the user's edits laid over it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.data.photograph import Photo
from nearfield.data.table import Column, Table

UNLABELLED = -1
_RENAMED = -2  # no row's code


@dataclass(frozen=True, eq=False)
class Dataset:
    """The opened table, which never changes, and what has been done to it since.

    Every row has an id for life: its place in the table, or past the table's end if it was
    painted. The arrays here are indexed by id, and an erased row only stops being `alive`.
    """

    table: Table
    alive: Mask
    codes: Labels  # each row's place in `classes`, or UNLABELLED
    classes: tuple[str, ...]
    colours: Mapping[int, str] = field(default_factory=dict)  # "#rrggbb", where the user chose one
    edited: Mapping[int, Floats] = field(default_factory=dict)  # by column, where numbers changed

    @classmethod
    def of(cls, table: Table) -> "Dataset":
        names, codes = _classes_of(table)
        return cls(table, np.ones(len(table), bool), codes, names)

    def __len__(self) -> int:
        return self._count

    @cached_property
    def _count(self) -> int:
        return int(np.count_nonzero(self.alive))

    @cached_property
    def ids(self) -> Rows:
        """The ids of the rows that have not been erased."""
        return np.flatnonzero(self.alive)

    @property
    def photo(self) -> Photo | None:
        return self.table.source.photo

    @property
    def feature_columns(self) -> tuple[int, ...]:
        return tuple(index for index, role in enumerate(self.table.roles) if role == "feature")

    def numbers(self, column: int) -> Floats:
        """Return a numeric column by id, NaN where a cell is missing."""
        if column in self.edited:
            return self.edited[column]
        numbers = self.table.columns[column].numbers
        assert numbers is not None, "only numeric columns have numbers"
        return self._padded(numbers)

    def _padded(self, values: Floats) -> Floats:
        """A painted row's other cells are blank."""
        painted = len(self.alive) - len(values)
        if not painted:
            return values
        return np.concatenate([values, np.full((painted, *values.shape[1:]), np.nan)])

    @cached_property
    def flattened(self) -> Table:
        """The table as it now stands. Cells that were not edited keep their text."""
        painted = len(self.alive) - len(self.table)
        table = self.table.padded(painted) if painted else self.table
        for column, numbers in self.edited.items():
            before = table.columns[column].numbers
            assert before is not None
            rows = np.flatnonzero(_differ(numbers, before))
            table = table.with_numbers(column, rows, numbers[rows]) if len(rows) else table
        table = self._with_classes(table)
        return table if len(self) == len(table) else table.take(self.ids)

    def _with_classes(self, table: Table) -> Table:
        if table.label is None:
            if (self.codes[self.alive] == UNLABELLED).all():
                return table
            return table.with_columns([Column.of_classes("label", self.classes, self.codes)])
        names, codes = _classes_of(self.table)
        places = {name: code for code, name in enumerate(self.classes)}
        as_named_now = np.array([*(places.get(name, _RENAMED) for name in names), UNLABELLED])
        before = np.pad(codes, (0, len(self.codes) - len(codes)), constant_values=UNLABELLED)
        rows = np.flatnonzero(self.codes != as_named_now[before])
        if not len(rows):
            return table
        return table.with_texts(table.label, rows, self.classes, self.codes[rows])


def _differ(these: Floats, those: Floats) -> Mask:
    return ~np.isclose(these, those, 0, 0, equal_nan=True)


def _classes_of(table: Table) -> tuple[tuple[str, ...], Labels]:
    if table.label is None:
        return (), np.full(len(table), UNLABELLED, np.int32)
    classes = table.columns[table.label].classes()
    return classes.names, classes.codes
