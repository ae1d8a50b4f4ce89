"""A source column as the pipeline sees it: numbers, or the codes of named levels."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from numbers import Real
from typing import Any, Literal, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Mask, Rows, as_matrix, distinct_values
from nearfield.data import kinds, pl
from nearfield.data.cells import UNDECLARED, Cells, DeclaredType, TextCells
from nearfield.data.column import Column
from nearfield.data.dates import CALENDAR_NUMBERS, PERIODS
from nearfield.data.headings import words_of
from nearfield.data.kinds import Profile
from nearfield.data.ordinals import in_order
from nearfield.data.table import Table
from nearfield.messages import InputError

Choice: TypeAlias = Literal[
    "number", "log", "ordered", "categories", "cycle", "date", "list", "text"
]

CYCLES = (7, 12, 24, 31, 60, 360, 366)  # the periods that a column of numbers may have
PLAIN = Profile("number")  # takes a column for the numbers or the classes that its cells are
_LATITUDE = frozenset({"lat", "latitude", "latitud", "breitengrad", "纬度"})
_LONGITUDE = frozenset({"lon", "long", "lng", "longitude", "longitud", "经度"})


@dataclass(frozen=True, eq=False)
class Variable:
    """A date's values are seconds since 1970. A list's or a text's levels are its whole cells."""

    name: str
    values: Floats  # NaN where missing
    levels: tuple[str, ...] | None = None  # what the values index; None where they are numbers
    is_ordered: bool = False  # whether the levels are known to rise
    profile: Profile = PLAIN

    @classmethod
    def of(cls, column: Column, like: Profile | None = None) -> "Variable":
        """Read a column as its own kind, or as the fitted one that it is `like`."""
        name, profile = column.name, like or kinds.profile(column)
        if _is_date(profile) or profile.kind in ("list", "text"):
            found = _parsed.get(column.cells)
            if found is None or found.profile is not profile:
                found = _parsed[column.cells] = _parse(column, profile)
            return replace(found, name=name)
        if column.numbers is not None:
            return cls(name, column.numbers, profile=profile)
        classes, declared = column.classes(), column.declared
        values = np.where(classes.codes < 0, np.nan, classes.codes)
        found = cls(name, values, classes.names, profile=profile)
        if declared.kind == "ordinal" and {*classes.names} <= {*declared.levels}:
            ranks = found.places_among(declared.levels, np.nan)
            return replace(found, values=ranks, levels=declared.levels, is_ordered=True)
        return found

    @property
    def kind(self) -> Literal["number", "category", "ordered", "date", "list", "text"]:
        """What its values are. Postal codes are numbers here, until they are encoded."""
        if self.levels is None:
            return "date" if _is_date(self.profile) else "number"
        if self.profile.kind in ("list", "text"):
            return self.profile.kind
        return "ordered" if self.is_ordered else "category"

    @property
    def blank_is_an_answer(self) -> bool:
        """Whether a blank means that nothing was ticked."""
        return self.profile.is_tick or self.kind == "list"

    @property
    def codes(self) -> Rows:
        """Each row's place in `levels`, or -1 where it is blank."""
        return np.nan_to_num(self.values, nan=-1).astype(np.intp)

    def by_row(self, by_level: NDArray[Any]) -> NDArray[Any]:
        """Return each row's line of a table by level. A blank row's is all 0."""
        found: NDArray[Any] = np.pad(by_level, ((0, 1), (0, 0)))[self.codes]
        return found

    def take(self, rows: Rows | Mask | slice) -> "Variable":
        return replace(self, values=self.values[rows])

    def with_levels_in_use(self) -> "Variable":
        if self.levels is None:
            return self
        is_used = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:] > 0
        places = np.append(np.cumsum(is_used) - 1, np.nan)[self.codes]
        return replace(self, values=places, levels=tuple(compress(self.levels, is_used.tolist())))

    def as_levels(self) -> "Variable":
        """Return numbers as categories, one for each different value."""
        if self.levels is not None:
            return self
        present = distinct_values(self.values[~np.isnan(self.values)])
        codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(present, self.values))
        names = tuple(repr(value + 0.0).removesuffix(".0") for value in present.tolist())
        return Variable(self.name, codes, names, profile=self.profile)

    def places_among(self, levels: Sequence[str], other: float) -> Floats:
        """Return each row's place in `levels`: `other` if it has none, and NaN if it is missing."""
        named = self.as_levels()
        places = {spelling(level): at for at, level in enumerate(levels)}
        exact = {level: at for at, level in enumerate(levels)}
        found = [exact.get(name, places.get(spelling(name), other)) for name in named.levels or ()]
        return np.array([*found, np.nan], float)[named.codes]

    def level_counts(self) -> Counter[str]:
        """Count the rows of each level that has any, under its commonest spelling."""
        named = self.as_levels()
        levels = named.levels or ()
        sizes = np.bincount(named.codes + 1, minlength=len(levels) + 1)[1:]
        commonest = {spelling(levels[at]): levels[at] for at in np.argsort(sizes, stable=True)}
        counts: Counter[str] = Counter()
        for at in np.flatnonzero(sizes).tolist():
            counts[commonest[spelling(levels[at])]] += int(sizes[at])
        return counts

    def order(self) -> tuple[str, ...] | None:
        """Return the levels that the rows have, rising, if they have a known order."""
        levels = tuple(self.level_counts())
        return levels if self.is_ordered and len(levels) > 2 else in_order(levels)

    def choices(self) -> tuple[Choice, ...]:
        """Return what the column can be treated as. The first is what it is taken for."""
        if self.kind in ("date", "list", "text"):
            return ("date",) if self.kind == "date" else (self.kind, "categories")
        if self.levels is not None:
            either: tuple[Choice, ...] = ("ordered", "categories")
            return (*(either if self.order() else either[::-1]), "text")
        offered: list[Choice] = ["number", "log", "ordered", "categories"]
        if not ((self.values < 0) | (self.values > CYCLES[-1])).any():
            offered.append("cycle")
        if self.profile.date_format in PERIODS:
            offered.insert(0, "cycle")
        elif self.profile.kind == "category":
            offered.insert(0, "categories")
        return tuple(dict.fromkeys(offered))


# Parsing takes seconds at a million rows, and an edit of one column leaves the others' cells.
_parsed: WeakKeyDictionary[Cells, Variable] = WeakKeyDictionary()


def _parse(column: Column, profile: Profile) -> Variable:
    if profile.kind == "date":
        return Variable(column.name, kinds.moments(column, profile), profile=profile)
    cells = column.cells.distinct()
    values = np.where(kinds.missing_rows(column) | (cells.codes < 0), np.nan, cells.codes)
    return Variable(column.name, values, cells.names, profile=profile)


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


def _is_date(profile: Profile) -> bool:
    return profile.kind == "date" and profile.date_format not in CALENDAR_NUMBERS


def location_among(variables: Sequence[Variable]) -> tuple[int, int] | None:
    """Return the first columns that are latitude and longitude, by name and by range."""

    def first(words: frozenset[str], low: float, high: float) -> int | None:
        named = (at for at, one in enumerate(variables) if _is_named(one.name, words))
        return next((at for at in named if _lies_within(variables[at], low, high)), None)

    latitude, longitude = first(_LATITUDE, -90, 90), first(_LONGITUDE, -180, 360)
    if latitude is None or longitude is None or latitude == longitude:
        return None
    return latitude, longitude


def names_a_coordinate(name: str) -> bool:
    return _is_named(name, _LATITUDE | _LONGITUDE)


def _is_named(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(name)) or any(w in name for w in words if not w.isascii())


def _lies_within(variable: Variable, low: float, high: float) -> bool:
    known = variable.values[~np.isnan(variable.values)]
    return variable.levels is None and len(known) > 0 and low <= known.min() <= known.max() <= high


def has_names(X: object) -> bool:
    is_sparse = hasattr(X, "toarray")  # one of scipy's formats is a dict
    return (isinstance(X, Table | Mapping) and not is_sparse) or hasattr(X, "columns")


def columns_of(X: Any, *, features_only: bool) -> dict[str, Column]:
    """Return the columns of a table, a data frame, a dict or an array (x0, x1, …) by name."""
    if isinstance(X, Table):
        columns = {c.name: c for c in X.columns if c.role == "feature" or not features_only}
    elif has_names(X):
        names = list(getattr(X, "columns", X))
        columns = {str(name): _column_from(str(name), X[name]) for name in names}
        if len(columns) < len(names):
            raise InputError("Two columns of X have the same name. Rename one.")
    else:
        rows = np.array(X, object) if isinstance(X, list | tuple) else np.asarray(X)
        if rows.ndim != 2 or not rows.size or rows.dtype.kind == "c":
            as_matrix(X, allow_missing=True)  # which says what is wrong
        columns = {f"x{at}": _column_from(f"x{at}", cells) for at, cells in enumerate(rows.T)}
    lengths = {len(column) for column in columns.values()}
    if len(lengths) != 1 or 0 in lengths:
        raise InputError("X must be a table with at least one row and one feature column.")
    return columns


def _column_from(name: str, cells: Any) -> Column:
    kind = getattr(cells, "dtype", None)
    if kind is not None and getattr(kind, "ordered", False):
        levels = tuple(map(_text, kind.categories))
        column = Column.of_classes(name, levels, cells.cat.codes, "feature")
        return replace(column, declared=DeclaredType("ordinal", levels))
    values = np.asarray(cells, object if kind is None else None)
    is_category = str(kind) == "category"
    if values.dtype.kind in "iuf" and not is_category:
        return Column.of_numbers(name, values.astype(np.float64))
    if values.dtype.kind == "m":
        return Column.of_numbers(name, values / np.timedelta64(1, "s"))
    declared = DeclaredType("date") if values.dtype.kind == "M" else UNDECLARED
    values = np.datetime_as_string(values, "ms") if values.dtype.kind == "M" else values
    cells = [None if str(cell) in ("nan", "<NA>", "NaT") else cell for cell in values.tolist()]
    if not is_category and all(cell is None or _is_number(cell) for cell in cells):
        return Column.of_numbers(name, np.array(cells, np.float64))
    texts = pl.Series([None if cell is None else _text(cell) for cell in cells], dtype=pl.String)
    return Column(name, "feature", TextCells(texts), declared=declared)


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real) and not isinstance(cell, bool)


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
