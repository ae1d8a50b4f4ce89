"""Finding the header and the first row of data among the top rows of a sheet or text file."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from nearfield.arrays import Floats
from nearfield.data.cells import DeclaredType
from nearfield.data.column import Role
from nearfield.data.dates import DATE, NUMBERED_PERIOD
from nearfield.data.headings import says_only
from nearfield.data.reading.formats import orange
from nearfield.data.reading.grid import Choices, keeping_rows
from nearfield.data.reading.numerals import is_missing, marks_of
from nearfield.data.table import Doubt
from nearfield.messages import Message

Row: TypeAlias = Sequence[str]

TOP_ROWS = 500  # how many are looked at
COMMENT = re.compile(r"[#%@]|//|```")
_MOST_SETTINGS = 30

# What only a real row says in place of a number: a bound such as <0.1, or why there is none.
_NO_MEASUREMENT = re.compile(r"[<>≤≥~]|(absent|refused|declined|pending|withdrawn|lost|dnf)$", re.I)
_LONG_FRACTION = re.compile(r"-?[0-9]+\.[0-9]{5,}(e-[0-9]+)?")
_PLAIN = re.compile(r"-?[0-9]{1,15}(\.[0-9]*)?")
_RULE = re.compile(r":?[-=]+:?")
_UNIT = re.compile(
    r"[(\[].*|.*[%‰°℃$€£¥²³µμ].*|\w{1,4}/(?i:[dmck]?[lgm][23]?|s|hr?|min|d|day|yr|ha|mol)"
    r"|[kMGcdmnu]?(m[23]?|g|s|[lL]|t|V|A|Wh?|J|N|Pa|Hz)"
    r"|[kMGmn]?(B|M|mol|Gy|Sv|Bq|eV|Nm)"
    r"|(?i:k|h|min|sec|in|ft|lbs?|oz|mi|mph|ha|bar|psi|mmhg|[br]pm|pp[mb]|k?cal|db|usd|eur|gbp|cny"
    r"|deg.*|percent|count|(second|minute|hour|day|week|month|year|yr|meter|metre|gram|unit)s?"
    r"|(int|float)[0-9]*|integer|double|numeric|number|real)|[万亿千厘毫公]?[元米克吨斤人个岁年天秒]"
)
_SHORTEST_SCALE = 6
_RECENT_YEARS = frozenset(range(1950, 2051))
_TYPICAL_CELLS = 2_000


def usual_width(rows: Sequence[Row]) -> int:
    """Return the commonest length of the later rows, which a title cannot outvote."""
    lengths = Counter(map(len, _later_rows(rows)))
    return max(lengths, key=lambda length: (lengths[length], length), default=0)


def count_filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def kind_of(cell: str) -> Literal["number", "date", "word"]:
    return "number" if marks_of(cell) else "date" if DATE.fullmatch(cell.strip()) else "word"


def _later_rows(rows: Sequence[Row]) -> list[Row]:
    filled = [row for row in rows if any(map(str.strip, row))]
    wide = [row for row in filled if len(row) > 1]
    filled = wide if len(wide) > 1 else filled
    return filled[len(filled) // 2 :] if len(filled) > 8 else filled[1:] or filled


class DataRows:
    """The later rows, which are surely data."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.width = usual_width(rows)
        self._top_rows = rows
        later = _later_rows(rows)
        self.rows = later[:: max(1, len(later) // max(8, _TYPICAL_CELLS // self.width))]
        self.filled = statistics.median_high(map(count_filled, self.rows))
        self.columns = list(itertools.zip_longest(*self.rows, fillvalue=""))
        self.kinds: dict[int, str] = {}  # of the columns that hold numbers or dates
        for at, cells in enumerate(self.columns):
            counts = Counter(kind_of(cell) for cell in cells if not is_missing(cell))
            if counts["number"] + counts["date"] >= max(1, counts["word"]):
                self.kinds[at] = "number" if counts["number"] >= counts["date"] else "date"

    def is_full(self, row: Row) -> bool:
        lacks_corner = len(row) == self.width == 2 and not row[0].strip() and bool(row[1].strip())
        return count_filled(row) > self.filled / 2 or lacks_corner

    def values_and_words(self, row: Row) -> tuple[list[str], list[str]]:
        """Sort a row's cells in those columns. A date that stands over numbers is a word."""
        values: list[str] = []
        words: list[str] = []
        for at, kind in self.kinds.items():
            if at < len(row) and not is_missing(row[at]):
                (values if kind_of(row[at]) in (kind, "number") else words).append(row[at].strip())
        return values, words

    def is_data(self, row: Row) -> bool:
        values, words = self.values_and_words(row)
        return self.is_full(row) and bool(values) and not words

    def has_names(self, row: Row) -> bool:
        """Whether a row has words where the data have numbers."""
        values, words = self.values_and_words(row)
        if len(words) == len(values):
            return bool(words) and all(map(str.isdigit, values))
        return len(words) > len(values)

    def has_periods_as_names(self, row: Row, fewest: int) -> bool:
        """Whether years stand beside a word such as "country", which no other row has."""
        values, _ = self.values_and_words(row)
        words = (cell for cell in row if says_only(re.sub("(?i)name$", "", cell), "place", "group"))
        is_alone = any(sum(word in other for other in self._top_rows) == 1 for word in words)
        return is_alone and len(values) >= fewest and _are_periods(values)

    def has_numbers_as_names(self, row: Row) -> bool:
        """Whether a row's numbers make a series that the data do not, or stand beside "id".

        A short series may be chance, so it must also be unlike the columns under it.
        """
        values, _ = self.values_and_words(row)
        below = [self.values_and_words(other)[0] for other in self.rows]
        lacks_corner = not row[0].strip() and all(map(str.strip, self.columns[0]))
        is_apart = len(row) > 1 and (lacks_corner or self._stands_apart(row))
        for is_series, is_sure in (
            (_are_periods, len(values) > 2 or _are_two_years(values)),
            (_is_scale, len(values) >= _SHORTEST_SCALE),
            (_is_ordered, False),
        ):
            is_likely = is_series(values) and (is_sure or is_apart)
            if is_likely and 4 * sum(map(is_series, below)) <= len(below):
                return True
        if len(values) > 1 and values == [*map(str, range(len(values)))]:  # as pandas names them
            has_fractions = any(_are_fractions(_numbers(cells)) for cells in self.columns)
            if lacks_corner or (has_fractions and (len(row) > 2 or self._is_scatter())):
                return True
        return any(self._is_heading(cell, at) for at, cell in enumerate(row))

    def _stands_apart(self, row: Row) -> bool:
        """Whether each number is of another size than its column, or whole among fractions."""
        others = [other for other in self._top_rows if other is not row and self.is_full(other)]
        for at in itertools.islice((at for at in self.kinds if at < len(row)), _SHORTEST_SCALE):
            own = _numbers([row[at]])
            column = _numbers([other[at] for other in others if at < len(other)])
            is_odd = not _are_fractions(own) and len(column) > 4 and _are_fractions(column)
            if not is_odd and _lengths(own) & _lengths(column):
                return False
        return True

    def _is_heading(self, cell: str, at: int) -> bool:
        is_known = says_only(cell, "target") or cell.strip().lower() in ("id", "name")
        if not (is_known and cell.strip().isalpha()):
            return False
        return sum(cell in row[at : at + 1] for row in self._top_rows) == 1

    def _is_scatter(self) -> bool:
        """Whether rows are long fractions in no order, unlike a curve that starts at (0, 1)."""
        if not all(_LONG_FRACTION.fullmatch(cell) for row in self.rows for cell in row):
            return False
        steps = np.diff([float(cell) for cell in self.columns[0] if cell])
        return bool((steps < 0).any() and (steps > 0).any())

    def is_units(self, row: Row) -> bool:
        """Whether a row under the header gives units, explains it or underlines it.

        A real row may have words for its numbers too, but it fills the text columns as others do.
        """
        values, words = self.values_and_words(row)
        filled = [cell.strip() for cell in row if cell.strip()]
        if values or not filled or any(map(_NO_MEASUREMENT.match, words)):
            return False
        if all(map(_RULE.fullmatch, filled)):
            return len(filled) < len(row) or len(filled[0]) > 3
        if row not in self.rows and any(
            not is_missing(cell) and cell in column
            for at, (cell, column) in enumerate(zip(row, self.columns, strict=False))
            if at not in self.kinds
        ):
            return False
        are_units = 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) >= len(words)
        has_gaps = len(words) == len(filled) < self.filled
        is_second_header = len(set(words)) == len(words) >= 4
        return bool(words) and (are_units or has_gaps or is_second_header)


def _numbers(cells: Sequence[str]) -> Floats:
    plain = (cell.strip(" %").replace(",", ".") for cell in cells)
    return np.array([float(cell) for cell in plain if _PLAIN.fullmatch(cell)])


def _are_fractions(numbers: Floats) -> bool:
    return bool(np.count_nonzero(numbers % 1) > 0.7 * len(numbers))


def _lengths(numbers: Floats) -> set[int]:
    return {len(f"{abs(number):.0f}") for number in numbers}


def _is_ordered(cells: Row) -> bool:
    """Whether several numbers rise all the way, or fall."""
    steps = np.diff(_numbers(cells))
    return len(steps) == len(cells) - 1 > 2 and bool((steps * steps[0] > 0).all())


def _is_scale(cells: Row) -> bool:
    """Whether numbers go by even steps, as hours or wavelengths do and measurements do not."""
    steps = np.diff(_numbers(cells))
    if not len(steps) == len(cells) - 1 > 1:
        return False
    steps *= np.sign(steps[0])
    return bool(0 < 0.9 * steps.max() < steps.min())


def _are_periods(cells: Row) -> bool:
    return 0 < len(cells) <= 2 * len(set(cells)) and all(map(NUMBERED_PERIOD.fullmatch, cells))


def _are_two_years(cells: Row) -> bool:
    """Whether two numbers are near each other, or are both years that statistics are kept for."""
    years = sorted(set(_numbers(cells)))
    return len(years) == 2 and (np.ptp(years) in range(1, 11) or _RECENT_YEARS.issuperset(years))


@dataclass(frozen=True)
class Layout:
    headings: list[str] | None
    top: int  # the header's row, or the first row of data where there is none
    body: int  # the first row of data
    width: int
    roles: Mapping[int, Role] = field(default_factory=dict)  # those that the header states
    types: Mapping[int, DeclaredType] = field(default_factory=dict)  # likewise
    notes: tuple[Message | Doubt, ...] = ()


def find_layout(rows: Sequence[Row], choices: Choices) -> Layout:
    """Lay out rows of which at least one is filled. Any that `choices` skips are blank."""
    body = DataRows(rows)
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
        return Layout(names, header, header + 3, _width(names, body), *declared)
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
    return Layout(names, header, below, _width(names, body), *declared, tuple(notes))


def _width(names: Row, body: DataRows) -> int:
    """The header decides, except that separators which only end a line do not count."""
    named = max((at + 1 for at, name in enumerate(names) if name.strip()), default=1)
    if len(names) < body.width and any(map(count_filled, body.columns[len(names) : body.width])):
        return len(names)
    return max(named, body.width)


def _first_of_table(rows: Sequence[Row], body: DataRows, first: int) -> int:
    """Pass over titles: rows that are too empty to be a header, and hold no data."""
    first = _after_settings(rows, body, first)
    first += _states_size(rows[first], rows[first + 1 :], body)
    for index in range(first, len(rows)):
        values, words = body.values_and_words(rows[index])
        if body.is_full(rows[index]) or (values and not words and len(rows[index]) == body.width):
            return index
    return first


def _states_size(row: Row, below: Sequence[Row], body: DataRows) -> bool:
    """Whether a line counts the rows and features under it, and then names the classes."""
    counts = [str(sum(bool(count_filled(other)) for other in below)), str(body.width - 1)]
    return len(below) > 8 and list(row[:2]) == counts and body.has_names(row)


def _after_settings(rows: Sequence[Row], body: DataRows, first: int) -> int:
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


def _header_row(rows: Sequence[Row], body: DataRows, start: int) -> int | None:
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


def _lacks_row_names(names: Row, body: DataRows) -> bool:
    """R writes one name too few, and starts each row with a word or number of its own."""
    if len(names) != body.width - 1 or not count_filled(body.columns[body.width - 1]):
        return False
    if list(body.kinds) == list(range(1, body.width)):
        return True
    keys = body.columns[0]
    return len(set(keys)) == len(keys) and all(key.isdigit() or not marks_of(key) for key in keys)
