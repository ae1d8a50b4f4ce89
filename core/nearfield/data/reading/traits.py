"""What a column's values look like: dates, codes, a few classes."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats, Mask
from nearfield.data.cells import LARGEST_WHOLE, TextCells
from nearfield.data.column import Column
from nearfield.data.limits import MOST_COLUMNS
from nearfield.data.reading import headings
from nearfield.data.reading.dates import DATE

FEW_WORDS = 50  # the most classes in text whose name does not say that it has classes
GLANCE = 1_000  # rows that settle most questions before a whole column is looked at

_HEAPED = 0.4  # of the range holds the middle half: 0.5 if evenly spread, about 0.3 for a bell
_PADDED = r"^0[0-9]+$"
_WITH_DIGIT = re.compile(r".{0,20}[0-9].{0,20}")
_ADDRESS = re.compile(
    r"\S+@\S+\.\S+|https?://\S+|[0-9]+\w?,? .+ (st|street|rd|road|ave|avenue|lane|drive|blvd)\b.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Traits:
    """Each is worked out when first asked for."""

    column: Column

    @property
    def heading(self) -> str:
        return headings.given_name(self.column.name)

    @property
    def is_text(self) -> bool:
        return self.column.numbers is None

    @functools.cached_property
    def _texts(self) -> list[str]:
        """The first filled cells."""
        cells = self.column.cells
        if not isinstance(cells, TextCells):
            return []
        return [text.strip() for text in cells.series[:GLANCE].drop_nulls()[:50].to_list()]

    def _is_mostly(self, pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(text)) for text in self._texts) > len(self._texts)

    @functools.cached_property
    def wholes(self) -> Floats | None:
        """The column's numbers, if all are whole."""
        numbers = self.column.numbers
        if numbers is None or any((np.floor(x) < x).any() for x in (numbers[:GLANCE], numbers)):
            return None
        known = numbers[~np.isnan(numbers)]
        return known if len(known) else None

    @functools.cached_property
    def tally(self) -> dict[float | str, int]:
        """How often each text or whole number occurs. Fractions have no tally.

        A long column that has more values than any label could is judged by its start.
        """
        if not self.is_text and self.wholes is None:
            return {}
        start = self._tally(2 * MOST_COLUMNS)
        is_settled = len(start) > MOST_COLUMNS or len(self.column) <= 2 * MOST_COLUMNS
        return start if is_settled else self._tally(len(self.column))

    def _tally(self, rows: int) -> dict[float | str, int]:
        if self.wholes is not None:
            values, counts = np.unique(self.wholes[:rows], return_counts=True)
            return dict(zip(values.tolist(), counts.tolist(), strict=True))
        column = self.column.take(np.arange(rows)) if rows < len(self.column) else self.column
        names = column.classes().names
        counts = np.bincount(column.classes().codes + 1, minlength=len(names) + 1)[1:]
        return dict(zip(names, counts.tolist(), strict=True))

    @property
    def filled(self) -> int:
        return sum(self.tally.values())

    @property
    def is_unique(self) -> bool:
        return self.filled == len(self.tally) > 1

    def has_classes(self, most: int, rows_each: int = 2) -> bool:
        """Whether it has from 2 to `most` values, which repeat so often on average."""
        room = max(self.filled // rows_each, min(3, self.filled - 1) if rows_each == 2 else 0)
        return 2 <= len(self.tally) <= min(most, room)

    @property
    def flag(self) -> Mask | None:
        """Where a column of 0 and 1, or of true and false, is set."""
        values = [str(value).lower() for value in self.tally]
        if values not in (["0.0", "1.0"], ["false", "true"]):
            return None
        numbers = self.column.numbers
        return np.equal(self.column.classes().codes if numbers is None else numbers, 1)

    @property
    def is_date(self) -> bool:
        if kind := self.column.declared.kind:
            return kind == "date" or (kind == "text" and self._is_mostly(DATE))
        if self.is_text:
            return self._is_mostly(DATE)
        span = headings.date_range(self.heading)
        if span is None or self.wholes is None:
            return False
        return bool(span[0] <= self.wholes.min() and self.wholes.max() <= span[1])

    @property
    def is_prose(self) -> bool:
        """Addresses and remarks, which are no categories even where they repeat."""
        return headings.says_prose(self.heading) or self._is_mostly(_ADDRESS)

    @property
    def has_digits(self) -> bool:
        """Whether text is like P01, and not like Physics."""
        return self._is_mostly(_WITH_DIGIT)

    @property
    def is_running(self) -> bool:
        """1, 2, 3, …; or in a longer column any unbroken run of numbers, in any order."""
        values = self.wholes
        if values is None or len(values) < 3 or np.ptp(values) != len(values) - 1:
            return False
        if (np.diff(values) == 1).all():
            return values[0] in (0, 1) or len(values) >= 10
        return len(values) >= 20 and self.is_unique

    @property
    def is_code(self) -> bool:
        """Digits that are a name, not an amount.

        They are padded as 00501 is, or longer than a float holds, or else both named like a code
        and of about the one length that such a code has. A name alone is not enough.
        """
        cells = self.column.cells
        if self.wholes is None or self.column.declared.kind == "number":
            return False
        if isinstance(cells, TextCells) and (
            cells.series[: 100 * GLANCE].str.contains(_PADDED).any()
            or (self.wholes.max() >= LARGEST_WHOLE and all(map(str.isdigit, self._texts)))
        ):
            return True
        if (least := headings.least_code(self.heading)) is None:
            return False
        if headings.may_be_count(self.heading) and are_amounts(self.wholes[:GLANCE]):
            return False
        low, high = np.quantile(self.wholes[:GLANCE], [0.15, 0.95], method="nearest")
        return bool(low >= least and len(f"{high:.0f}") - len(f"{low:.0f}") <= (low >= 10**6))

    @property
    def may_be_amount(self) -> bool:
        """Whether a code is one only by the word "number" and the even spread of its values."""
        if not (headings.may_be_count(self.heading) and self.is_code) or self.is_running:
            return False
        return not (headings.says_subject(self.heading) or self._is_mostly(re.compile(_PADDED)))


def are_amounts(wholes: Floats) -> bool:
    """Amounts are rounded, or they heap up around a typical size. Codes are handed out evenly."""
    least, low, high, most = np.quantile(wholes, [0, 0.25, 0.75, 1])
    is_heaped = 0.1 * low < high - low < _HEAPED * (most - least)
    return bool(is_heaped or not (wholes % 100).any())


def is_coordinate(table: Sequence[Traits], at: int) -> bool:
    """x beside y is a coordinate, whatever its values."""
    partner = {"x": "y", "y": "x", "X": "Y", "Y": "X"}.get(table[at].heading)
    return partner is not None and any(column.heading == partner for column in table)
