"""Keeping only the rows that meet a condition."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from nearfield.arrays import Floats, Mask
from nearfield.data import pl
from nearfield.data.cells import TextCells, gathered
from nearfield.data.headings import plain_name
from nearfield.data.kinds import known_numbers, missing_rows, moments, profile
from nearfield.data.reading.numerals import evident_mark, parse_numbers
from nearfield.data.table import Column, Table
from nearfield.messages import InputError, Message, listed

Operator: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]

OPERATORS: dict[Operator, Message] = {
    "=": Message("is"),
    "!=": Message("is not"),
    ">=": Message("is at least"),
    "<=": Message("is at most"),
    ">": Message("is over"),
    "<": Message("is under"),
}
FOR_DATES: dict[Operator, Message] = OPERATORS | {
    ">=": Message("since"),
    "<=": Message("up to"),
    ">": Message("after"),
    "<": Message("before"),
}


def column_named(names: Sequence[str], name: str) -> int:
    """Find a column by its exact name, or else without regard to case and spacing."""
    if name in names:
        return names.index(name)
    found = [at for at, other in enumerate(names) if plain_name(other) == plain_name(name)]
    if len(found) != 1:
        raise InputError(
            "There is no column named {name}. Choose from: {choices}.",
            name=name,
            choices=", ".join(names)[:400],
        )
    return found[0]


def is_date(column: Column) -> bool:
    """Whether it holds days of the calendar, and not years or times of day."""
    found = profile(column)
    return found.kind == "date" and column.numbers is None and "trend" in found.parts


@dataclass(frozen=True)
class Filter:
    """A condition that the rows to keep must meet.

    Parameters
    ----------
    column : str
        The column's name.
    operator : {"=", "!=", "<", "<=", ">", ">="}
    values : tuple of str
        "=" keeps the rows that have any of them, and "!=" the other rows. "" is a missing value.
        Among dates, "2016" and "2016-03" stand for the whole year and the whole month.
    """

    column: str
    operator: Operator
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str, names: Sequence[str]) -> Filter:
        """Read "Region = South". A name or a value may itself hold a sign."""
        signs = list(re.finditer("[!<>=]=|[<>=]", text))
        if not signs:
            raise InputError(
                "“{text}” is no filter. Write a column, one of = != < <= > >=, and a value.",
                text=text,
            )
        sign = next((one for one in signs if _bare(text[: one.start()]) in names), signs[0])
        name = names[column_named(names, _bare(text[: sign.start()]))]
        operator = next(one for one in OPERATORS if one == sign[0].replace("==", "="))
        return cls(name, operator, (_bare(text[sign.end() :]),))

    def in_words(self, table: Table) -> Message:
        is_dated = any(one.name == self.column and is_date(one) for one in table.columns)
        values = listed([value or "–" for value in self.values], 3)
        operator = (FOR_DATES if is_dated else OPERATORS)[self.operator]
        return Message(
            "{name} {operator} {values}", name=self.column, operator=operator, values=values
        )

    def keeps(self, table: Table) -> Mask:
        column = table.columns[column_named(table.names, self.column)]
        if self.operator not in ("=", "!="):
            return _compared(column, self.operator, "".join(self.values[:1]))
        found = missing_rows(column) if "" in self.values else np.zeros(len(column), bool)
        if column.numbers is None and profile(column).kind in ("category", "ordered"):
            is_named = _among(pl.Series(column.classes().names, dtype=pl.String), self.values)
            found = found | gathered(is_named, column.classes().codes, False)
        elif column.numbers is None and profile(column).kind != "date":
            found = found | _among(stripped(column), self.values)
        else:
            for value in filter(None, self.values):
                found = found | _compared(column, "=", value)
        return found if self.operator == "=" else ~found


def _bare(text: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip())


def stripped(column: Column) -> pl.Series:
    return column.cells.texts().str.strip_chars()


def _among(texts: pl.Series, values: Sequence[str]) -> Mask:
    """A value that no cell spells exactly is matched without regard to case."""
    exact = set(texts.filter(found := texts.is_in(values).fill_null(False)).unique())
    if loose := [value.lower() for value in values if value and value not in exact]:
        found |= texts.str.to_lowercase().is_in(loose).fill_null(False)
    return found.to_numpy()


def _compared(column: Column, operator: Operator, value: str) -> Mask:
    cells, first, last = _on_a_scale(column, value, operator == "=")
    is_before, is_after, is_known = cells < first, cells > last, ~np.isnan(cells)
    sides = {"<": is_before, ">": is_after, "=": is_known & ~is_before & ~is_after}
    found: Mask = np.any([sides[sign] for sign in operator], axis=0)
    return found


def _on_a_scale(column: Column, value: str, with_codes: bool) -> tuple[Floats, float, float]:
    """Return the cells as numbers, and the first and last number that `value` stands for."""
    found, cell = profile(column), pl.Series([value])
    if column.numbers is not None:
        number = parse_numbers(cell, evident_mark([value]) or column.decimal).numbers[0]
        if np.isnan(number):
            raise InputError(
                "“{name}” holds numbers, and “{text}” is none.", name=column.name, text=value
            )
        return column.numbers if with_codes else known_numbers(column, found), number, number
    if found.kind == "date":
        return moments(column, found), *_period(column, value)
    if found.kind == "ordered" and value in found.levels:
        ranks, rank = column.classes().recoded(found.levels), found.levels.index(value)
        return np.where(ranks < 0, np.nan, ranks), rank, rank
    raise InputError(
        "“{text}” has no place in an order of “{name}”. Use = or !=.", name=column.name, text=value
    )


def _period(column: Column, value: str) -> tuple[float, float]:
    """Return the first and last second of an ISO date, or of one written as the column's are."""
    if re.fullmatch(r"\d{4}(-\d\d){0,2}", value):
        with suppress(ValueError):
            start = np.datetime64(value)
            first, after = np.array([start, start + 1], "datetime64[s]").astype(float)
            return first, after - 1e-3
    (moment,) = moments(Column("", "feature", TextCells(pl.Series([value]))), profile(column))
    if np.isnan(moment):
        raise InputError(
            "“{name}” holds dates, and “{text}” is none. Write 2016, 2016-03 or 2016-03-31.",
            name=column.name,
            text=value,
        )
    return moment, moment
