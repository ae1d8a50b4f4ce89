"""The classes that a column's cells stand for."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats, Labels
from nearfield.data.cells import LARGEST_WHOLE, Cells, ClassCells, TextCells
from nearfield.data.declared import DeclaredType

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


@dataclass(frozen=True, eq=False)
class Classes:
    names: tuple[str, ...]  # in natural order
    codes: Labels  # each row's place in `names`, or -1 where it is missing


def classes_of(cells: Cells, numbers: Floats | None, declared: DeclaredType) -> Classes:
    """Group cells. Spaces around a file's text do not count, and neither does 1 against 1.0.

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
    return Classes(ordered, ClassCells(tuple(names), found.codes).recoded(ordered))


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
