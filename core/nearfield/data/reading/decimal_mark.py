"""Settling whether a table's decimal mark is a point or a comma."""

import statistics
from collections.abc import Sequence

from nearfield.data.reading.numerals import MARKS, evident_mark
from nearfield.data.source import Doubt
from nearfield.messages import Message

_MIDWAY = 1000**0.5  # a number this many times 1.05 is as near to 1050, going by ratios
_FEWEST_AGAINST = 3  # marked numbers that it takes to outweigh the table's other columns


def likelier_mark(columns: Sequence[list[str]], separator: str | None) -> tuple[str, Doubt | None]:
    """Settle a table whose only marked numbers are like 1,234 or 1.234, and say which way."""
    numbers = [cell for column in columns for cell in column]
    if marked := [cell for cell in numbers if "," in cell]:
        # A fixed count of decimals marks every number, and thousands marks only the large ones.
        is_decimal = separator == ";" or (separator != "," and len(marked) == len(numbers))
        if is_decimal and not any(_groups_thousands(column, ",", None) for column in columns):
            note = Message("The comma in {cell} is taken for a decimal mark", cell=marked[0])
            return ",", _doubt(note, marked[0], ",", ".")
        return _as_thousands(marked, ",")
    for column in columns:
        if _groups_thousands(column, ".", separator):
            return _as_thousands(column, ".")
    if separator == ";" and (cell := next((one for one in numbers if "." in one), "")):
        note = Message("The point in {cell} is taken for a decimal mark", cell=cell)
        return ".", _doubt(note, cell, ".", ",")
    return ".", None


def own_mark(column: list[str], mark: str) -> tuple[str, Doubt | None]:
    """Return the mark of one column. Prices of 850 and 1.050 may stand beside ratings of 4.5."""
    is_clear = sum(mark in cell for cell in column) >= _FEWEST_AGAINST
    if is_clear and _groups_thousands(column, mark, None) and evident_mark(column) is None:
        return _as_thousands(column, mark)
    return mark, None


def _as_thousands(column: list[str], mark: str) -> tuple[str, Doubt]:
    cell = next(cell for cell in column if mark in cell)
    note = (
        Message("The point in {cell} is taken for a thousands mark", cell=cell)
        if mark == "."
        else Message("The comma in {cell} is taken for a thousands mark", cell=cell)
    )
    return next(other for other in MARKS if other != mark), _doubt(note, cell, mark, mark)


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


def _doubt(note: Message, cell: str, mark: str, other: str) -> Doubt:
    """Offer the reading in which `other` is the decimal mark."""
    cell = cell.strip()
    if mark == other:
        return Doubt(note, Message("Read {cell} as a fraction", cell=cell), "decimal", other)
    title = Message("Read {cell} as {value}", cell=cell, value=cell.replace(mark, ""))
    return Doubt(note, title, "decimal", other)
