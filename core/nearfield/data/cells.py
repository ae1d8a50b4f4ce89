"""The three ways in which a column holds its text. Only `TextCells` needs polars to exist."""

from __future__ import annotations

import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.data import pl

LARGEST_WHOLE = 2**53  # float64 holds every whole number up to here

# "None", "nil" and "-" are not here: among words they are often a class, as in none, mild, severe.
MISSING_CLASS = frozenset(
    {"", "?", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "\\n", "--", "---"}
)
_PADDING = " \t\r\n\0\xa0\u200b\u3000"
_DIGITS = re.compile(r"([0-9]+)")
_CODE = re.compile(r"[A-Z]{2,4}")
_ANSWERS = {"yes", "y", "ja", "si", "sí", "oui", "ok"}
_REGIONS = {"EMEA", "APAC", "LATAM"}
_SEARCHED, _MOST_CODES = 100_000, 300  # rows, and different values among them


def gathered(values: NDArray[Any], rows: Rows | Labels, blank: float) -> NDArray[Any]:
    """Return `values[rows]`, with `blank` where the row is -1."""
    return np.append(values, np.array(blank, values.dtype))[rows]


@dataclass(frozen=True, eq=False)
class NumberCells:
    """Numbers whose text is written on demand, so that it reads back bit for bit."""

    values: Floats
    whole: bool = False  # write 3, not 3.0

    def __len__(self) -> int:
        return len(self.values)

    def text_at(self, row: int) -> str:
        value = float(self.values[row])
        if math.isnan(value):
            return ""
        return repr(value).removesuffix(".0") if self.whole else repr(value)

    def texts(self, start: int = 0, stop: int | None = None, decimal: str = ".") -> pl.Series:
        texts = pl.Series(self.values[start:stop], nan_to_null=True).cast(pl.String)
        if self.whole:
            texts = texts.str.strip_suffix(".0")
        return texts if decimal == "." else texts.str.replace(".", decimal, literal=True)

    def take(self, rows: Rows) -> NumberCells:
        return NumberCells(gathered(self.values, rows, np.nan), self.whole)

    def distinct(self) -> ClassCells:
        known = ~np.isnan(self.values)
        values, inverse = np.unique(self.values[known], return_inverse=True)
        codes = np.full(len(self), -1, np.int32)
        codes[known] = inverse
        spelled = NumberCells(values, self.whole)
        return ClassCells(tuple(map(spelled.text_at, range(len(values)))), codes)


@dataclass(frozen=True, eq=False)
class ClassCells:
    """Each cell is `names[code]`, or blank where the code is -1."""

    names: tuple[str, ...]
    codes: Labels

    def __len__(self) -> int:
        return len(self.codes)

    def text_at(self, row: int) -> str:
        code = int(self.codes[row])
        return self.names[code] if code >= 0 else ""

    def texts(self, start: int = 0, stop: int | None = None, decimal: str = ".") -> pl.Series:
        names = pl.Series([*(name or None for name in self.names), None], dtype=pl.String)
        return names.gather(self.codes[start:stop])

    def take(self, rows: Rows) -> ClassCells:
        return ClassCells(self.names, gathered(self.codes, rows, -1))

    def distinct(self) -> ClassCells:
        return self

    def replaced(self, rows: Rows, new: ClassCells) -> ClassCells:
        """Rewrite these rows, and forget the names that no row has any more."""
        names = tuple(dict.fromkeys([*self.names, *new.names]))
        codes = self.recoded(names)
        codes[rows] = new.recoded(names)
        used = tuple(itertools.compress(names, np.bincount(codes + 1)[1:]))
        return ClassCells(used, ClassCells(names, codes).recoded(used))

    def recoded(self, names: Sequence[str]) -> Labels:
        """Return each cell's place in `names`, or -1."""
        place = {name: code for code, name in enumerate(names)}
        places = np.array([place.get(name, -1) for name in self.names], np.int32)
        return gathered(places, self.codes, -1)


@dataclass(frozen=True, eq=False)
class TextCells:
    """Text as a file had it. A blank cell is null."""

    series: pl.Series

    def __len__(self) -> int:
        return len(self.series)

    def text_at(self, row: int) -> str:
        return self.series[int(row)] or ""

    def texts(self, start: int = 0, stop: int | None = None, decimal: str = ".") -> pl.Series:
        return self.series[start:stop]

    def take(self, rows: Rows) -> TextCells:
        return TextCells(self.series.extend_constant(None, 1).gather(rows))

    def distinct(self) -> ClassCells:
        names = self.series.drop_nulls().unique(maintain_order=True)
        codes = self.series.cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(-1)
        return ClassCells(tuple(names), codes.to_numpy(writable=True))


Cells: TypeAlias = NumberCells | ClassCells | TextCells
Kind: TypeAlias = Literal["number", "category", "ordinal", "text", "date"]
SHEET_NUMBER = "Number"  # the storage of a workbook's numbers, which may be whole or not


@dataclass(frozen=True)
class Storage:
    """How a typed format held a column: a type of polars as plain data, which a scene can keep."""

    name: str = ""  # such as "Float32", or `SHEET_NUMBER`; "" for text that has no type
    unit: Literal["ms", "us", "ns"] = "us"  # of a date or a duration
    zone: str | None = None
    sizes: tuple[int, ...] = ()  # a decimal's precision and scale, or an array's length
    fields: tuple[tuple[str, Storage], ...] = ()  # a record's, or the one of a list's items


@dataclass(frozen=True)
class DeclaredType:
    """The defaults describe a column of a CSV file, which says nothing."""

    kind: Kind | None = None  # what the values mean; "ordinal" is a category with ranked levels
    levels: tuple[str, ...] = ()  # a category's values, in the file's order
    storage: Storage = Storage()
    missing: tuple[str, ...] = ()  # cells that stand for no value, such as a survey's 99
    hidden: bool = False  # in the workbook


UNDECLARED = DeclaredType()


def classes_of(cells: Cells, numbers: Floats | None, declared: DeclaredType) -> ClassCells:
    """Group cells in natural order. Spaces around a file's text do not count, and 1 is 1.0.

    A declared level is a class even if it is spelled like a missing value.
    """
    found = cells.distinct()
    names = list(found.names)
    if isinstance(cells, TextCells):
        names = [unicodedata.normalize("NFC", name).strip(_PADDING) for name in names]
        names = _without_missing(names, set(declared.levels))
    names = ["" if name in declared.missing else name for name in names]
    values = np.full(len(names) + 1, np.nan)
    if numbers is not None:
        values[found.codes] = numbers
    spelling: dict[float, str] = {}
    for code, value in enumerate(values[:-1].tolist()):
        if abs(value) < LARGEST_WHOLE:  # not NaN, nor so long that two keys could round alike
            names[code] = spelling.setdefault(value, names[code])
    numeric = [spelling[value] for value in sorted(spelling)]
    ordered = (*numeric, *natural_order(set(names) - {"", *numeric}))
    return ClassCells(ordered, ClassCells(tuple(names), found.codes).recoded(ordered))


def levels_like_missing(cells: TextCells) -> tuple[str, ...]:
    """Return a column's classes if one only looks like a missing value, and else nothing.

    Na is sodium among K and Li, and na is a language among de and en: it is spelled as the other
    short codes are. No program writes Nan for a missing value, so among names it is one of them.
    And null beside just one other word is the second class.
    """
    start = cells.series[:_SEARCHED].drop_nulls().unique()
    names = {name.strip(_PADDING) for name in start} if len(start) <= _MOST_CODES else set()
    others = [name for name in names if name.lower() not in MISSING_CLASS]
    if not others or _ANSWERS.intersection(map(str.lower, others)):
        return ()
    lengths = set(map(len, others))
    is_title = all(name[0].isupper() and not name[1:].isupper() for name in others)
    fits = {
        "Na": is_title and min(lengths) <= 2,
        "na": all(map(str.islower, others)) and lengths == {2},
        "Nan": is_title,
        **dict.fromkeys(("null", "Null"), len(others) == 1),
        "NA": not _REGIONS.isdisjoint(others),  # see also `_without_missing`
    }
    found = [name for name in names if fits.get(name)]
    return tuple(natural_order([*others, *found])) if found else ()


def natural_order(names: Iterable[str]) -> list[str]:
    """Sort as a person would: C2 before C10, and without regard to case."""

    def key(name: str) -> tuple[list[object], str]:
        parts = _DIGITS.split(name.casefold())
        digits = [(len(run := part.lstrip("0")), run) for part in parts[1::2]]
        return [*zip(parts[::2], [*digits, (-1, "")], strict=True)], name

    return sorted(names, key=key)


def _without_missing(names: list[str], levels: set[str]) -> list[str]:
    """Blank the words for "missing". Among codes such as EU and APAC, NA is a place."""
    kept = ["" if name.lower() in MISSING_CLASS and name not in levels else name for name in names]
    codes = [name for name in kept if name]
    if any(len(name) == 2 for name in codes) and all(map(_CODE.fullmatch, codes)):
        return [name if name == "NA" else other for name, other in zip(names, kept, strict=True)]
    return kept
