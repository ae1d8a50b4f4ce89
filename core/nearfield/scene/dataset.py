"""A table with the user's edits laid over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.data.photograph import Photo
from nearfield.data.table import Column, Table
from nearfield.pipeline.shaping import Shaping
from nearfield.scene.model import SavedModel, SavedModels
from nearfield.scene.settings import Pane

UNLABELLED = -1
NEW_LABEL = "label"  # the column that classes get in a table that has none for them
_RENAMED = -2  # no row's code


@dataclass(frozen=True, eq=False)
class Shaped:
    """A dataset's shaping, and what it takes to change that without loss."""

    shaping: Shaping = field(default_factory=Shaping)
    hidden: Rows = field(default_factory=lambda: np.zeros(0, np.int64))  # ids that filters left out
    original: Table | None = None  # the rows that were grouped
    made: Table | None = None  # from those, before any edit: a row for each id


@dataclass(frozen=True, eq=False)
class Dataset:
    """The opened table, which never changes, and what has been done to it since.

    Every row has an id for life: its place in the table, or past the table's end if it was
    painted. The arrays here are indexed by id, and a row that is erased or filtered out only
    stops being `alive`.
    """

    table: Table
    alive: Mask
    codes: Labels  # each row's place in `classes`, or UNLABELLED
    classes: tuple[str, ...]
    colours: Mapping[int, str] = field(default_factory=dict)  # "#rrggbb", where the user chose one
    edited: Mapping[int, Floats] = field(default_factory=dict)  # by column, where numbers changed
    shaped: Shaped = field(default_factory=Shaped)
    # Fitted on exactly these rows. It is no argument, so that `replace`, and any edit, drops it.
    models: SavedModels = field(default_factory=SavedModels, init=False)

    @classmethod
    def of(cls, table: Table) -> "Dataset":
        names, codes = _classes_of(table)
        return cls(table, np.ones(len(table), bool), codes, names)

    def with_models(self, panes: Sequence[Pane], models: Sequence[SavedModel | None]) -> "Dataset":
        pairs = (
            (pane.inputs(), model) for pane, model in zip(panes, models, strict=False) if model
        )
        dataset = replace(self)
        object.__setattr__(dataset, "models", SavedModels(tuple(pairs)))
        return dataset

    def __len__(self) -> int:
        return self._count

    @cached_property
    def _count(self) -> int:
        return int(np.count_nonzero(self.alive))

    @cached_property
    def ids(self) -> Rows:
        """The ids of the rows that are neither erased nor filtered out."""
        return np.flatnonzero(self.alive)

    @property
    def unfiltered(self) -> "Dataset":
        """The same, with the rows that filters left out."""
        if not len(self.shaped.hidden):
            return self
        alive = self.alive.copy()
        alive[self.shaped.hidden] = True
        return replace(self, alive=alive, shaped=replace(self.shaped, hidden=self.ids[:0]))

    @property
    def is_edited(self) -> bool:
        """Whether rows or cells were changed by hand. Labelling a blank row is no such change."""
        return self.by_id.source.is_edited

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
        painted = len(self.alive) - len(numbers)  # their other cells are blank
        return np.append(numbers, np.full(painted, np.nan)) if painted else numbers

    @cached_property
    def flattened(self) -> Table:
        """The table as it now stands. Cells that were not edited keep their text."""
        return self.by_id if len(self) == len(self.alive) else self.by_id.take(self.ids)

    @cached_property
    def by_id(self) -> Table:
        """The edited table, with a row for every id."""
        painted = len(self.alive) - len(self.table)
        table = self.table.padded(painted)
        for column, numbers in self.edited.items():
            before = table.columns[column].numbers
            assert before is not None
            rows = np.flatnonzero(~np.isclose(numbers, before, 0, 0, equal_nan=True))
            table = table.with_numbers(column, rows, numbers[rows]) if len(rows) else table
        is_edited = self.edited or painted or len(self.unfiltered) < len(self.alive)
        return self._with_classes(as_edited(table) if is_edited else table)

    def _with_classes(self, table: Table) -> Table:
        if table.label is None:
            if (self.codes[self.unfiltered.alive] == UNLABELLED).all():
                return table
            return table.with_columns([Column.of_classes(NEW_LABEL, self.classes, self.codes)])
        names, codes = _classes_of(self.table)
        places = {name: code for code, name in enumerate(self.classes)}
        as_named_now = np.array([*(places.get(name, _RENAMED) for name in names), UNLABELLED])
        before = np.pad(codes, (0, len(self.codes) - len(codes)), constant_values=UNLABELLED)
        rows = np.flatnonzero(self.codes != as_named_now[before])
        if not len(rows):
            return table
        is_corrected = (before[rows] != UNLABELLED).any()
        table = table.with_texts(table.label, rows, self.classes, self.codes[rows])
        return as_edited(table) if is_corrected else table


def as_edited(table: Table) -> Table:
    """Note that the table no longer holds just what was read."""
    return Table(table.columns, replace(table.source, is_edited=True))


def _classes_of(table: Table) -> tuple[tuple[str, ...], Labels]:
    if table.label is None:
        return (), np.full(len(table), UNLABELLED, np.int32)
    classes = table.columns[table.label].classes()
    return classes.names, classes.codes
