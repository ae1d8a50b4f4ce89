"""A source column as preparation sees it: numbers, or the codes of named levels."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.data.column import Column
from nearfield.data.declared import DeclaredType


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Floats  # NaN where missing
    levels: tuple[str, ...] | None = None  # what the values index; None where they are numbers
    is_ordered: bool = False  # whether the levels are known to rise

    @classmethod
    def of(cls, column: Column) -> "Variable":
        if column.numbers is not None:
            return cls(column.name, column.numbers)
        classes = column.classes()
        values = np.where(classes.codes < 0, np.nan, classes.codes)
        found, declared = cls(column.name, values, classes.names), column.declared
        if declared.kind == "ordinal" and {*classes.names} <= {*declared.levels}:
            ranks = found.places_among(declared.levels, np.nan)
            return cls(column.name, ranks, declared.levels, is_ordered=True)
        return found

    def as_column(self) -> Column:
        if self.levels is None:
            return Column.of_numbers(self.name, self.values)
        column = Column.of_classes(
            self.name, self.levels, np.nan_to_num(self.values, nan=-1), "feature"
        )
        return (
            replace(column, declared=DeclaredType("ordinal", self.levels))
            if self.is_ordered
            else column
        )

    def take(self, rows: Rows | Mask | slice) -> "Variable":
        return replace(self, values=self.values[rows])

    def with_levels_in_use(self) -> "Variable":
        if self.levels is None:
            return self
        used = np.unique(self.values[~np.isnan(self.values)]).astype(int)
        levels = tuple(self.levels[at] for at in used)
        return replace(self, values=self.places_among(levels, np.nan), levels=levels)

    def as_levels(self) -> "Variable":
        """Return numbers as categories, one for each different value."""
        if self.levels is not None:
            return self
        distinct = np.unique(self.values[~np.isnan(self.values)])
        codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(distinct, self.values))
        names = tuple(repr(value + 0.0).removesuffix(".0") for value in distinct.tolist())
        return Variable(self.name, codes, names)

    def places_among(self, levels: Sequence[str], other: float) -> Floats:
        """Return each row's place in `levels`: `other` if it has none, and NaN if it is missing."""
        named = self.as_levels()
        places = {spelling(level): at for at, level in enumerate(levels)}
        exact = {level: at for at, level in enumerate(levels)}
        found = [exact.get(name, places.get(spelling(name), other)) for name in named.levels or ()]
        codes = np.nan_to_num(named.values, nan=-1).astype(np.intp)
        return np.array([*found, np.nan], float)[codes]


def spelling(level: str) -> str:
    """Return what "Male" and "male." share. In a short code, such as Aa, the case may matter."""
    level = unicodedata.normalize("NFKC", level).removesuffix(".") or level
    return " ".join(level.casefold().split()) if len(level) > 2 or level.lower() == "no" else level


def gaps(variables: Sequence[Variable], rows: int) -> Rows:
    """Count each row's missing values."""
    counts = np.zeros(rows, np.int64)
    for variable in variables:
        if (missing := np.isnan(variable.values)).any():
            counts += missing
    return counts
