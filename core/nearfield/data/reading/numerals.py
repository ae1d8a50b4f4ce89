"""What counts as a number in a cell, and which decimal mark a column uses."""

from __future__ import annotations

import re
import statistics
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.data import pl
from nearfield.data.cells import MISSING_CLASS, Cells, TextCells
from nearfield.data.table import Doubt
from nearfield.messages import Message
from nearfield.parallel import checkpoint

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
_MIDWAY = 1000**0.5  # a number this many times 1.05 is as near to 1050, going by ratios
_FEWEST_AGAINST = 3  # marked numbers that it takes to outweigh the table's other columns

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
_BOUND = r"^(?:[<>]=?|[≤≥]) ?([0-9.,])"  # a limit of detection: <0.5 counts as half of it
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

UNIT_SIGN = "[%$€£¥₹₩\uff05￥]"
_UNIT_WORD = r" ?(?:[°℃℉]|[^\W\d_])[^\s\d]{0,7}"  # kg, °C, km/h
_MEASURE = re.compile(rf"(.*[0-9])({_UNIT_WORD})")
# A cell that says more than its number.
DRESSED = rf"{UNIT_SIGN}|[<>≤≥]|^[0-9]+:[0-9.]+$|[0-9:](?: [a-z]+| ?[*†]+|{_UNIT_WORD})\s*$"
EITHER_NUMBER = f"{_NUMBER['.']}|{_NUMBER[',']}"


def sample_of(cells: Cells, count: int) -> list[str]:
    """Return filled cells from all along a column."""
    rows = np.linspace(0, len(cells) - 1, min(count, len(cells))).astype(np.int64)
    if (found := cells.take(rows).texts(0, count)).has_nulls():
        return sample_of(TextCells(cells.texts().drop_nulls()), count)
    return [cell.strip() for cell in found.to_list() if not is_missing(cell)]


def marks_of(cell: str) -> list[str]:
    """Return the decimal marks under which a cell is a number: none, one or both."""
    if bare := [mark for mark in MARKS if _MATCHERS[mark](cell)]:
        return bare
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if (scaled := re.match(_MAGNITUDE, text)) and (scaled[2] not in _ALSO_UNITS or has_unit(text)):
        text = scaled[1]
    text = re.sub(_UNIT, r"\1", re.sub(_NEGATIVE, r"-\1\2", re.sub(_FLAG, "", text)))
    return [mark for mark in MARKS if _MATCHERS[mark](text)]


def without_bound(cell: str) -> str:
    """Return 0.5 for <0.5."""
    return re.sub(_BOUND, r"\1", cell) if cell.startswith(("<", ">", "≤", "≥")) else cell


def has_unit(number: str) -> bool:
    return bool(re.search(_UNIT, number.strip(" ()")))


def shared_unit(cells: Sequence[str]) -> str | None:
    """Return the word that follows the number in every cell, as in 5 kg and 7.5kg."""
    units = set()
    for cell in cells:
        if not (match := _MEASURE.fullmatch(cell)) or _is_scaled(cell) or not marks_of(match[1]):
            return None
        units.add(match[2].strip())
    return units.pop() if len(units) == 1 else None


def _is_scaled(cell: str) -> bool:
    return bool(re.match(_MAGNITUDE, cell.strip()) and marks_of(cell))


def has_flag(number: str) -> bool:
    return bool(re.search(_FLAG, number.strip())) and not _is_scaled(number)


def is_missing(cell: str) -> bool:
    text = cell.strip().lower()
    return text in MISSING_NUMBER or (text[:1] == ":" and re.sub(_FLAG, "", text) == ":")


def evident_mark(cells: Iterable[str]) -> str | None:
    """Return the mark that most cells need, or None if all read both ways, as 7 and 1,234 do."""
    needed = [marks[0] for cell in cells if len(marks := marks_of(cell)) == 1]
    return max(MARKS, key=needed.count) if needed else None


@dataclass(frozen=True, eq=False)
class Parsed:
    numbers: Floats
    decimal: str
    strays: Rows  # cells that are neither a finite number nor a word for "missing"


def parse_numbers(texts: pl.Series, decimal: str, unit: str | None = None) -> Parsed:
    """Read a whole column with one decimal mark, and without the unit that its cells share."""
    if unit:
        texts = texts.str.strip_chars().str.strip_suffix(unit).str.strip_chars()
    numbers = np.empty(len(texts))
    strays = [np.empty(0, np.int64)]
    for start in range(0, len(texts), _SLICE):
        checkpoint()
        part, out = texts[start : start + _SLICE], numbers[start : start + _SLICE]
        out[:] = _cast(part if decimal == "." else _with_point(part))
        rows = np.flatnonzero(~np.isfinite(out))
        if len(rows) == part.null_count():
            continue
        if len(rows := rows[~part.gather(rows).is_in(_GAPS).fill_null(True).to_numpy()]):
            out[rows], is_missing = _parse_formatted(part.gather(rows), decimal)
            strays.append(start + rows[np.isnan(out[rows]) & ~is_missing])
    return Parsed(numbers, decimal, np.concatenate(strays))


def _cast(texts: pl.Series) -> Floats:
    return texts.cast(pl.Float64, strict=False).to_numpy()


def _with_point(texts: pl.Series) -> pl.Series:
    """Swap a decimal comma for a point. A cell that has a point already no longer casts."""
    return texts.str.replace(".", " ", literal=True).str.replace(",", ".", literal=True)


def _parse_formatted(texts: pl.Series, decimal: str) -> tuple[Floats, Mask]:
    """Read cells such as <0.5, 5 bn, 2850 p, (3) and $1,200. Mark the words for "missing" too."""
    texts = texts.str.normalize("NFKC").str.strip_chars()
    factors = np.where(texts.str.contains("^[<≤]").to_numpy(), 0.5, 1.0)
    texts = texts.str.replace(_BOUND, "${1}")
    words = texts.str.extract(_MAGNITUDE, 2)
    if (words.is_not_null() & (texts.str.contains(_UNIT) | ~words.is_in(_ALSO_UNITS))).any():
        factors *= words.replace_strict(MAGNITUDES, default=1.0).to_numpy()
        texts = texts.str.replace(_MAGNITUDE, "${1}")
    texts = texts.str.replace(rf"([0-9:%])(?:{_FLAG})", "${1}")
    signed = texts.str.replace("−", "-", literal=True).str.replace(_NEGATIVE, "-${1}${2}")
    bare = signed.str.replace_all(_UNIT, "${1}")
    digits = bare.str.replace_all(_GROUPING[decimal], "").str.replace(",", ".", literal=True)
    numbers = _cast(digits) * factors
    is_valid = bare.str.contains(_NUMBER[decimal]).to_numpy() & np.isfinite(numbers)
    is_missing = texts.str.to_lowercase().is_in([*MISSING_NUMBER]).to_numpy()
    return np.where(is_valid, numbers, np.nan), is_missing


def likelier_mark(columns: Sequence[list[str]], separator: str | None) -> tuple[str, Doubt | None]:
    """Settle a table whose only marked numbers are like 1,234 or 1.234, and say which way."""
    numbers = [cell for column in columns for cell in column]
    if marked := [cell for cell in numbers if "," in cell]:
        # A fixed count of decimals marks every number, and thousands marks only the large ones.
        is_decimal = separator == ";" or (separator != "," and len(marked) == len(numbers))
        is_decimal &= not any(_groups_thousands(column, ",", None) for column in columns)
        return _taking(marked, ",", is_decimal)
    for column in columns:
        if _groups_thousands(column, ".", separator):
            return _taking(column, ".", is_decimal=False)
    if separator == ";" and any("." in cell for cell in numbers):
        return _taking(numbers, ".", is_decimal=True)
    return ".", None


def own_mark(column: list[str], mark: str) -> tuple[str, Doubt | None]:
    """Return the mark of one column. Prices of 850 and 1.050 may stand beside ratings of 4.5."""
    is_clear = sum(mark in cell for cell in column) >= _FEWEST_AGAINST
    if is_clear and _groups_thousands(column, mark, None) and evident_mark(column) is None:
        return _taking(column, mark, is_decimal=False)
    return mark, None


def _taking(cells: list[str], mark: str, is_decimal: bool) -> tuple[str, Doubt]:
    """Return the decimal mark that follows from this reading, and the offer of the other one."""
    cell, other = next(cell for cell in cells if mark in cell), "," if mark == "." else "."
    note = {
        (".", True): Message("The point in {cell} is taken for a decimal mark", cell=cell),
        (",", True): Message("The comma in {cell} is taken for a decimal mark", cell=cell),
        (".", False): Message("The point in {cell} is taken for a thousands mark", cell=cell),
        (",", False): Message("The comma in {cell} is taken for a thousands mark", cell=cell),
    }[mark, is_decimal]
    if is_decimal:
        offer = Message("Read {cell} as {value}", cell=cell, value=cell.replace(mark, ""))
        return mark, Doubt(note, offer, "decimal", other)
    return other, Doubt(note, Message("Read {cell} as a fraction", cell=cell), "decimal", mark)


def _groups_thousands(column: list[str], mark: str, separator: str | None) -> bool:
    """Whether the marked numbers are the large ones, as 1.050 is beside 850."""
    plain = [number for cell in column if mark not in cell and (number := _digits(cell))]
    if not plain or max(plain) >= 1000:
        return False
    if not (marked := [_digits(cell) for cell in column if mark in cell]):
        return False
    # Whoever writes 12 without decimals would not write 1.200 with zeros.
    has_zeros = separator == ";" and any(number % 10 == 0 for number in marked)
    return has_zeros or statistics.median_high(plain) > _MIDWAY * min(marked) / 1000


def _digits(cell: str) -> int:
    return int("".join(filter(str.isdecimal, cell))[:30] or 0)
