"""Arithmetic on one row's cells, held as a tree so that it can be written in another language.

A gap is a null that spreads through every operation but `or_else`.
"""

from dataclasses import dataclass
from functools import partialmethod
from typing import Any


@dataclass(frozen=True, eq=False)
class Formula:
    """An operation that every dialect in `export.dialects` can write, on formulas and constants."""

    operation: str
    arguments: tuple[Any, ...] = ()

    def call(self, operation: str, *others: object) -> "Formula":
        is_idle = (operation, *others) in (("+", 0), ("-", 0), ("*", 1), ("/", 1))
        return self if is_idle else Formula(operation, (self, *others))

    __add__, __sub__ = partialmethod(call, "+"), partialmethod(call, "-")
    __mul__, __truediv__ = partialmethod(call, "*"), partialmethod(call, "/")
    or_else = partialmethod(call, "or else")

    def named(self) -> "Formula":
        """Return the same value, to be worked out once in a column of its own."""
        return self if self.operation == "named" else self.call("named")

    def floor(self, divisor: float) -> "Formula":
        return (self / divisor).call("floor")

    def equals(self, value: float) -> "Formula":
        """Return 1 or 0."""
        return self.call("=", value).call("if", 1, 0) + self * 0

    def unless(self, *values: float) -> "Formula":
        """Return a gap in place of these values."""
        return self.call("unless", values[0]).named().unless(*values[1:]) if values else self

    def on_circle(self, period: float) -> list["Formula"]:
        return [(self * (6.283185307179586 / period)).call(name) for name in ("sin", "cos")]

    def without(self, characters: str) -> "Formula":
        for character in characters:
            self = self.call("replace", character, "")
        return self


def total(terms: list[Formula]) -> Formula:
    """Add by halves, since databases limit how deep an expression may be."""
    half = len(terms) // 2
    return total(terms[:half]) + total(terms[half:]) if half else terms[0]


def date_parts(text: Formula) -> dict[str, Formula]:
    """Return what `data.dates.date_part` does, from text such as 2024-03-08 15:00:00."""
    places = ((1, 4), (6, 2), (9, 2), (12, 2), (15, 2), (18, 2))
    year, month, day, *clock = (text.call("part", *at).call("number").named() for at in places)
    hours = total([each.or_else(0) / 60**at for at, each in enumerate(clock)]) + day * 0
    start, stop = (_days_before(year, each) for each in (month, month + 1))
    months = (month - 1 + (day - 1 + hours / 24) / (stop - start)).named()
    return {"trend": year + months / 12, "month": months, "weekday": start + day + 2, "hour": hours}


def _days_before(year: Formula, month: Formula) -> Formula:
    """Count from 1970 to a month's start, in years that begin in March (Fliegel, 1968)."""
    early = month.call("<", 3).call("if", 1, 0)
    year, month = (year - early).named(), month + early * 12 - 3
    leap_days = year.floor(4) - year.floor(100) + year.floor(400)
    return (year * 365 + leap_days + (month * 153 + 2).floor(5) - 719_468).named()
