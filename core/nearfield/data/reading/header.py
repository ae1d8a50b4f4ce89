"""Finding the header and the first row of data among the top rows of a sheet or text file."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from nearfield.data.reading.body import Body, Row, count_filled, kind_of
from nearfield.data.reading.formats import orange
from nearfield.data.reading.grid import Choices, keeping_rows
from nearfield.data.reading.numerals import marks_of
from nearfield.data.source import Doubt
from nearfield.messages import Message

TOP_ROWS = 500  # how many are looked at
COMMENT = re.compile(r"[#%@]|//|```")
_MOST_SETTINGS = 30


@dataclass(frozen=True)
class Layout:
    headings: list[str] | None
    top: int  # the header's row, or the first row of data where there is none
    body: int  # the first row of data
    width: int
    declared: orange.Declarations = field(default_factory=orange.Declarations)
    notes: tuple[Message | Doubt, ...] = ()


def find_layout(rows: Sequence[Row], choices: Choices) -> Layout:
    """Lay out rows of which at least one is filled. Any that `choices` skips are blank."""
    body = Body(rows)
    first = next(index for index, row in enumerate(rows) if count_filled(row))
    start = first if choices.skip_lines is not None else _first_of_table(rows, body, first)
    header = None if choices.header is False else _header_row(rows, body, start)
    if header is not None and choices.skip_lines is not None and header != first:
        header = None
    if header is None and choices.header:
        header = start
    if header is None:
        return Layout(None, start, start, body.width)
    names = list(rows[header])
    if (declared := orange.declarations_below(names, rows[header + 1 : header + 3])) is not None:
        return Layout(names, header, header + 3, _width(names, body), declared)
    notes: list[Message | Doubt] = []
    if choices.header is None and body.is_data(names):
        note = Message("The numbers in the first row are taken for names")
        notes.append(Doubt(note, Message("Read them as data"), "header", False))
    if _lacks_row_names(names, body):
        names.insert(0, "")
        notes.append(Message("The header has no name for the first column"))
    below = header + 1
    end = below if choices.all_rows else min(len(rows) - 1, header + 3)
    while below < end and body.is_units(rows[below]):
        pairs = list(itertools.zip_longest(names, rows[below], fillvalue=""))
        if any(name.strip() and cell.strip() for name, cell in pairs):
            cells = ", ".join(cell for cell in rows[below] if cell.strip())
            note = Message("A row under the header is left out: {cells}", cells=cells[:60])
            notes.append(keeping_rows(note))
        else:  # pandas gives the names of its index a row of their own
            names = [name if name.strip() else cell for name, cell in pairs]
        below += 1
    names, declared = orange.without_prefixes(names)
    return Layout(names, header, below, _width(names, body), declared, tuple(notes))


def _width(names: Row, body: Body) -> int:
    """The header decides, except that separators which only end a line do not count."""
    named = max((at + 1 for at, name in enumerate(names) if name.strip()), default=1)
    if len(names) < body.width and any(map(count_filled, body.columns[len(names) : body.width])):
        return len(names)
    return max(named, body.width)


def _first_of_table(rows: Sequence[Row], body: Body, first: int) -> int:
    """Pass over titles: rows that are too empty to be a header, and hold no data."""
    first = _after_settings(rows, body, first)
    first += _states_size(rows[first], rows[first + 1 :], body)
    for index in range(first, len(rows)):
        values, words = body.values_and_words(rows[index])
        if body.is_full(rows[index]) or (values and not words and len(rows[index]) == body.width):
            return index
    return first


def _states_size(row: Row, below: Sequence[Row], body: Body) -> bool:
    """Whether a line counts the rows and features under it, and then names the classes."""
    counts = [str(sum(bool(count_filled(other)) for other in below)), str(body.width - 1)]
    return len(below) > 8 and list(row[:2]) == counts and body.has_names(row)


def _after_settings(rows: Sequence[Row], body: Body, first: int) -> int:
    """Pass over lines such as "Operator, Ann" that a blank row sets apart from a header."""
    start = first
    for index in range(first + 1, min(first + _MOST_SETTINGS, len(rows) - 1)):
        above, row = rows[index - 1], rows[index]
        if count_filled(above) > 2 or (above and kind_of(above[0]) != "word"):
            break
        is_new = row not in rows[first:index] and len(set(row)) >= count_filled(row)
        if not count_filled(above) and is_new and body.is_full(row) and body.has_names(row):
            start = index
    return start


def _header_row(rows: Sequence[Row], body: Body, start: int) -> int | None:
    if not body.kinds or (list(body.kinds) == [0] and not rows[start][0].strip()):  # row numbers
        return None if _recurs_below(rows[start], rows[start + 1 :]) else start
    end = next((at for at in range(start, len(rows)) if body.is_data(rows[at])), len(rows))
    named = [at for at in range(start, end) if body.is_full(rows[at]) and body.has_names(rows[at])]
    if end < len(rows) - 1 and body.has_periods_as_names(rows[end], fewest=2 if named else 1):
        return end
    if named:
        # Group names above the header and units below it repeat themselves, or leave gaps.
        return max(named, key=lambda at: (_distinct_names(rows[at], body.width), -at))
    later = (at for at in range(start, min(end + 1, len(rows) - 1)) if body.is_full(rows[at]))
    return next((at for at in later if body.has_numbers_as_names(rows[at])), None)


def _distinct_names(row: Row, width: int) -> tuple[bool, int]:
    names = {cell.strip() for cell in row[1:]} - {""} | {row[0].strip()}  # the corner may be blank
    return len(row) >= width - 1 and count_filled(row) <= width, len(names) + (len(row) < width)


def _recurs_below(row: Row, below: Sequence[Row]) -> bool:
    """Whether most of a row's words come again in their columns, as no names would."""
    others = [other for other in below if other != row]
    columns = itertools.zip_longest(*others, fillvalue="")
    recurring = sum(bool(cell) and cell in cells for cell, cells in zip(row, columns, strict=False))
    return 2 * recurring > count_filled(row)


def _lacks_row_names(names: Row, body: Body) -> bool:
    """R writes one name too few, and starts each row with a word or number of its own."""
    if len(names) != body.width - 1 or not count_filled(body.columns[body.width - 1]):
        return False
    if list(body.kinds) == list(range(1, body.width)):
        return True
    keys = body.columns[0]
    return len(set(keys)) == len(keys) and all(key.isdigit() or not marks_of(key) for key in keys)
