"""One column of a table: its cells, the numbers they stand for, and its role."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, Rows, as_weights
from nearfield.data import pl
from nearfield.data.cells import (
    LARGEST_WHOLE,
    MISSING_CLASS,
    UNDECLARED,
    Cells,
    ClassCells,
    DeclaredType,
    NumberCells,
    TextCells,
    classes_of,
    gathered,
)
from nearfield.data.limits import MOST_COLUMNS
from nearfield.messages import InputError

Role: TypeAlias = Literal["feature", "label", "weight", "id", "ignored"]
ROLES: tuple[Role, ...] = get_args(Role)
SINGLE_ROLES: tuple[Role, ...] = ("label", "weight")  # which only one column can have

MOST_CLASSES = 20_000  # more are names or measurements, and putting them in order takes seconds

_PLAIN_NUMBER = re.compile(r"\s*[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?\s*")


@dataclass(frozen=True, eq=False)
class Column:
    """Immutable: its arrays are shared between tables, so never write to them."""

    name: str
    role: Role
    cells: Cells
    numbers: Floats | None = None  # NaN where missing; None for a text column
    decimal: str = "."  # the decimal mark in the cells' text
    heading: str | None = None  # the file's own spelling, where `name` had to differ from it
    declared: DeclaredType = UNDECLARED
    _classes: dict[tuple[Cells, DeclaredType], ClassCells] = field(default_factory=dict, repr=False)

    @classmethod
    def of_numbers(cls, name: str, values: ArrayLike, role: Role = "feature") -> Column:
        """Floats read back bit for bit, and integers are written whole. Masked cells are blank."""
        given = np.asanyarray(values)
        whole = given.dtype.kind in "iub"
        numbers = np.array(given, np.float64, order="C")
        if isinstance(given, np.ma.MaskedArray):
            numbers[np.ma.getmaskarray(given)] = np.nan
        if whole and (np.abs(numbers) >= LARGEST_WHOLE).any():
            texts = pl.Series(np.asarray(given)).cast(pl.String)
            texts = texts.scatter(np.flatnonzero(np.isnan(numbers)), None)
            return cls(name, role, TextCells(texts), numbers)
        return cls(name, role, NumberCells(numbers, whole), numbers)

    @classmethod
    def of_classes(
        cls, name: str, names: Sequence[str], codes: ArrayLike, role: Role = "label"
    ) -> Column:
        """Each cell is `names[code]`, or blank for -1. A name that no row has is still a class.

        Codes that have the same name become one class.
        """
        cells = ClassCells(tuple(names), np.array(codes, np.int32))
        if len(distinct := tuple(dict.fromkeys(names))) < len(names):
            cells = ClassCells(distinct, cells.recoded(distinct))
        return cls(name, role, cells)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def nbytes(self) -> int:
        """About what a changed copy takes. It shares its long texts, and has a view of each."""
        cell = 16 if isinstance(self.cells, TextCells) else 4
        return len(self) * (cell + 8 * (self.numbers is not None))

    def text_at(self, row: int) -> str:
        """Return a cell as the source had it."""
        return self.cells.text_at(row)

    def classes(self) -> ClassCells:
        """Return the column's distinct values. Columns that differ in role or name share them."""
        key = self.cells, self.declared
        if key not in self._classes:
            self._classes[key] = classes_of(self.cells, self.numbers, self.declared)
        return self._classes[key]

    @functools.cached_property
    def missing_count(self) -> int:
        if self.numbers is not None:
            return int(np.count_nonzero(np.isnan(self.numbers)))
        if isinstance(self.cells, TextCells) and self.cells.series.n_unique() > MOST_COLUMNS:
            return self.known_texts().null_count()  # too many to be worth sorting into classes
        return int(np.count_nonzero(self.classes().codes < 0))

    def known_texts(self) -> pl.Series:
        """Return the cells without their padding, and null for the words that mean "missing"."""
        texts, declared = self.cells.texts().str.strip_chars(), self.declared
        is_word = texts.str.to_lowercase().is_in([*MISSING_CLASS]) & ~texts.is_in(declared.levels)
        return texts.scatter((is_word | texts.is_in(declared.missing)).arg_true(), None)

    def take(self, rows: Rows) -> Column:
        """Return these rows. Row -1 is a blank one."""
        cells = self.cells.take(rows)
        if isinstance(cells, NumberCells):
            return self._holding(cells, cells.values)
        numbers = None if self.numbers is None else gathered(self.numbers, rows, np.nan)
        return self._holding(cells, numbers)

    def with_numbers(self, rows: Rows, values: Floats) -> Column:
        """Rewrite these cells as numbers, with the column's own decimal mark."""
        numbers = self._numbers_with(rows, values)
        if isinstance(self.cells, NumberCells) and numbers is not None:
            return self._holding(replace(self.cells, values=numbers), numbers)
        is_whole = numbers is not None and not (np.floor(numbers) < numbers).any()
        return self._holding(self._text_with(rows, NumberCells(values, is_whole)), numbers)

    def with_texts(self, rows: Rows, new: ClassCells) -> Column:
        """Rewrite these cells. A column of numbers becomes text if one of them is no number."""
        values = gathered(np.array([*map(number_in, new.names)], np.float64), new.codes, np.nan)
        is_text = np.isnan(values[new.codes >= 0]).any()
        numbers = None if is_text else self._numbers_with(rows, values)
        return replace(self.with_cells(rows, new), numbers=numbers)

    def with_cells(self, rows: Rows, new: Cells) -> Column:
        """Rewrite these cells of a column of text."""
        if isinstance(self.cells, TextCells):
            return self._holding(self._text_with(rows, new), None)
        return self._holding(self.cells.distinct().replaced(rows, new.distinct()), None)

    def _text_with(self, rows: Rows, new: Cells) -> TextCells:
        return TextCells(self.cells.texts().clone().scatter(rows, new.texts(decimal=self.decimal)))

    def _numbers_with(self, rows: Rows, values: Floats) -> Floats | None:
        if self.numbers is None:
            return None
        numbers = self.numbers.copy()
        numbers[rows] = values
        return numbers

    def _holding(self, cells: Cells, numbers: Floats | None) -> Column:
        return replace(self, cells=cells, numbers=numbers, _classes={})


def number_in(name: str) -> float | None:
    """Read plain digits, with either decimal mark."""
    return float(name.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(name) else None


def check_numeric(column: Column) -> None:
    if column.numbers is None:
        raise InputError(
            "“{name}” holds text, and a weight must be a number. Choose another role.",
            name=column.name,
        )


def checked_weights(name: str, weights: Floats) -> Floats:
    """Refuse missing, negative and all-zero weights, in the column's name."""
    if missing := int(np.isnan(weights).sum()):
        raise InputError(
            "Rows with no weight in “{name}”: {n:,}. Fill it in, or give 0 to leave a row out.",
            name=name,
            n=missing,
        )
    return as_weights(weights, len(weights), f"“{name}”")


def distinct_count(column: Column) -> int:
    """Count a column's different cells, without the cost of naming and ordering them."""
    return column.cells.texts().drop_nulls().n_unique()
