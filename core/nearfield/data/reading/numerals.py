"""What counts as a number in a cell, and which decimal mark a column uses."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.data.cells import TextCells
from nearfield.data.classes import MISSING_CLASS
from nearfield.parallel import checkpoint

if TYPE_CHECKING:
    import polars as pl

MARKS = (".", ",")
SHEET_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
MISSING_NUMBER = MISSING_CLASS | {
    *("none", "nil", "missing", "unknown", "n.a", "n/d", "nd", "n.d.", "-nan", "nat"),
    *("-", "–", "—", ".", "..", "...", "*", "/", "缺失", "无"),
    *(":", "$null$"),  # as Eurostat and SPSS write it
    *map(str.lower, SHEET_ERRORS),
}
_GAPS = ["", "NA", "NaN", "nan", "N/A", "null", "NULL", "?"]  # the usual ones, found at once
_SLICE = 131_072  # cells between two chances to cancel

# These patterns are read both by `re` and by polars. A unit is dropped, never applied: 12% is 12.
_UNIT = r"^([+-]?)[$€£¥₹₩] ?| ?[%$€£¥₹₩]$"
MAGNITUDES = {
    **dict.fromkeys(("k", "thousand", "K"), 1e3),
    **dict.fromkeys(("mn", "million", "M", "m"), 1e6),
    **dict.fromkeys(("bn", "billion", "B"), 1e9),
    **dict.fromkeys(("tn", "trillion"), 1e12),
    **{"万": 1e4, "亿": 1e8},
}
_ALSO_UNITS = ("K", "M", "m", "B")  # magnitudes only beside a currency, or beside a plainer one
_MAGNITUDE = f"^(.*[0-9]) ?({'|'.join(MAGNITUDES)})$"
_FLAG = r" [bcdefnprsuz]{1,3}$| ?[*†]+$"  # a statistical office's remark, such as p for provisional
_NEGATIVE = r"^\(([^()]+)\)$|^([^-]+)-$"  # as accounts write it


def _pattern(decimal: str, groups: str) -> str:
    """A first group of digits never starts with 0, so 0,250 can only be a fraction."""
    whole = rf"[1-9][0-9]{{0,2}}(?:{groups})|[0-9]+"
    digits = rf"(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return rf"^[+-]?(?:{digits})(?:[eE][+-]?[0-9]+)?$"


_NUMBER = {
    ".": _pattern(".", r"(?:[, '’][0-9]{3})+|(?:,[0-9]{2})+,[0-9]{3}"),  # or as in India
    ",": _pattern(",", r"(?:[. '’][0-9]{3})+"),
}
_GROUPING = {".": "[, '’]", ",": "[. '’]"}
_MATCHERS = {mark: re.compile(pattern).match for mark, pattern in _NUMBER.items()}
_UNIT_MATCHER, _FLAG_MATCHER, _NEGATIVE_MATCHER = map(re.compile, (_UNIT, _FLAG, _NEGATIVE))

UNIT_SIGN = "[%$€£¥₹₩\uff05￥]"
_UNIT_WORD = r" ?(?:[°℃℉]|[^\W\d_])[^\s\d]{0,7}"  # kg, °C, km/h
_MEASURE = re.compile(rf"(.*[0-9])({_UNIT_WORD})")
# A cell that says more than its number.
DRESSED = rf"{UNIT_SIGN}|[0-9:](?: [a-z]+| ?[*†]+|{_UNIT_WORD})\s*$"
EITHER_NUMBER = f"{_NUMBER['.']}|{_NUMBER[',']}"


def marks_of(cell: str) -> list[str]:
    """Return the decimal marks under which a cell is a number: none, one or both."""
    if bare := [mark for mark in MARKS if _MATCHERS[mark](cell)]:
        return bare
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if (scaled := re.match(_MAGNITUDE, text)) and (scaled[2] not in _ALSO_UNITS or has_unit(text)):
        text = scaled[1]
    text = _FLAG_MATCHER.sub("", text)
    text = _UNIT_MATCHER.sub(r"\1", _NEGATIVE_MATCHER.sub(r"-\1\2", text))
    return [mark for mark in MARKS if _MATCHERS[mark](text)]


def has_unit(number: str) -> bool:
    return bool(_UNIT_MATCHER.search(number.strip(" ()")))


def shared_unit(cells: Iterable[str]) -> str | None:
    """Return the word that follows the number in every cell, as in 5 kg and 7.5kg."""
    found = [None if _is_scaled(cell) else _MEASURE.fullmatch(cell.strip()) for cell in cells]
    units = {match[2].strip() if match and marks_of(match[1]) else None for match in found}
    return units.pop() if len(units) == 1 else None


def _is_scaled(cell: str) -> bool:
    return bool(re.match(_MAGNITUDE, cell.strip()) and marks_of(cell))


def has_flag(number: str) -> bool:
    return bool(_FLAG_MATCHER.search(number.strip())) and not _is_scaled(number)


def is_missing(cell: str) -> bool:
    text = cell.strip().lower()
    return text in MISSING_NUMBER or (text[:1] == ":" and _FLAG_MATCHER.sub("", text) == ":")


def evident_mark(cells: Iterable[str]) -> str | None:
    """Return the mark that most cells need, or None if all read both ways, as 7 and 1,234 do."""
    needed = [marks[0] for cell in cells if len(marks := marks_of(cell)) == 1]
    return max(MARKS, key=needed.count) if needed else None


@dataclass(frozen=True, eq=False)
class Parsed:
    numbers: Floats
    decimal: str
    strays: Rows  # cells that are neither a finite number nor a word for "missing"


@dataclass(frozen=True, eq=False)
class PlainNumbers:
    """The cells of a long text that were read as it was split, being as plain as -12.5."""

    blocks: Sequence[Floats]  # each is columns × rows, with NaN for any other cell
    decimal: str
    rows: Rows | None = None  # those that are kept, if not all

    def columns(self, span: slice) -> PlainNumbers:
        return replace(self, blocks=[block[span] for block in self.blocks])

    def take(self, rows: Rows) -> PlainNumbers:
        return replace(self, rows=rows if self.rows is None else self.rows[rows])

    def column(self, column: int) -> Floats:
        numbers = np.concatenate([block[column] for block in self.blocks])
        return numbers if self.rows is None else numbers[self.rows]

    def parse(self, column: int, cells: TextCells, decimal: str) -> Parsed:
        """Give what `parse_numbers` gives, with only the other cells left for it to read."""
        others = np.flatnonzero(np.isnan(numbers := self.column(column)))
        if decimal != self.decimal or 2 * len(others) > len(cells):
            return parse_numbers(cells.series, decimal)
        parsed = parse_numbers(cells.take(others).series, decimal)
        numbers[others] = parsed.numbers
        return Parsed(numbers, decimal, others[parsed.strays])


def parse_numbers(texts: pl.Series, decimal: str) -> Parsed:
    """Read a whole column with one decimal mark."""
    numbers = np.empty(len(texts))
    strays = [np.empty(0, np.int64)]
    for start in range(0, len(texts), _SLICE):
        checkpoint()
        part, out = texts[start : start + _SLICE], numbers[start : start + _SLICE]
        out[:] = _cast(part if decimal == "." else _with_point(part))
        rows = np.flatnonzero(~np.isfinite(out))
        if len(rows) == part.null_count():
            continue
        is_gap = part.gather(rows).is_in(_GAPS).fill_null(True).to_numpy()
        if len(rows := rows[~is_gap]):
            tidy = part.gather(rows).str.normalize("NFKC").str.strip_chars()
            tidy, factors = _without_magnitudes(tidy)
            tidy = tidy.str.replace(rf"([0-9:%])(?:{_FLAG})", "${1}")
            out[rows] = _parse_dressed(tidy, decimal) * factors
            missing = tidy.str.to_lowercase().is_in(list(MISSING_NUMBER)).to_numpy()
            strays.append(start + rows[np.isnan(out[rows]) & ~missing])
    return Parsed(numbers, decimal, np.concatenate(strays))


def _without_magnitudes(texts: pl.Series) -> tuple[pl.Series, Floats]:
    """Split 5 bn into 5 and its factor."""
    words = texts.str.extract(_MAGNITUDE, 2)
    if not (
        texts.filter(words.is_not_null()).str.contains(_UNIT)
        | ~words.drop_nulls().is_in(_ALSO_UNITS)
    ).any():
        return texts, np.ones(len(texts))
    factors = words.replace_strict(MAGNITUDES, default=1.0).to_numpy()
    return texts.str.replace(_MAGNITUDE, "${1}"), factors


def _cast(texts: pl.Series) -> Floats:
    import polars as pl

    return texts.cast(pl.Float64, strict=False).to_numpy()


def _with_point(texts: pl.Series) -> pl.Series:
    """Swap a decimal comma for a point. A cell that has a point already no longer casts."""
    return texts.str.replace(".", " ", literal=True).str.replace(",", ".", literal=True)


def _parse_dressed(texts: pl.Series, decimal: str) -> Floats:
    """Read numbers that have thousands marks, a currency or per cent sign, or another minus."""
    signed = texts.str.replace("−", "-", literal=True).str.replace(_NEGATIVE, "-${1}${2}")
    bare = signed.str.replace_all(_UNIT, "${1}")
    digits = bare.str.replace_all(_GROUPING[decimal], "").str.replace(",", ".", literal=True)
    numbers = _cast(digits)
    valid = bare.str.contains(_NUMBER[decimal]).to_numpy() & np.isfinite(numbers)
    return np.where(valid, numbers, np.nan)
