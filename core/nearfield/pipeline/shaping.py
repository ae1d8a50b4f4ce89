"""Choosing a table's rows with filters, and making one row for each value of a column."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.data.cells import LARGEST_WHOLE, NumberCells, TextCells, gathered
from nearfield.data.headings import plain_name, words_of
from nearfield.data.kinds import known_numbers, missing_rows, moments, profile
from nearfield.data.reading.numerals import evident_mark, parse_numbers
from nearfield.data.table import Column, Role, Table, free_names
from nearfield.messages import InputError, Message, listed
from nearfield.parallel import map_items

if TYPE_CHECKING:
    import polars as pl

Operator: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]
How: TypeAlias = Literal[
    "rows", "different", "total", "mean", "least", "greatest",
    "since", "first", "last", "commonest", "value", "share",
]  # fmt: skip

OPERATORS: dict[Operator, Message] = {
    "=": Message("is"),
    "!=": Message("is not"),
    ">=": Message("is at least"),
    "<=": Message("is at most"),
    ">": Message("is over"),
    "<": Message("is under"),
}
FOR_DATES: dict[Operator, Message] = OPERATORS | {
    ">=": Message("from"),
    "<=": Message("up to"),
    ">": Message("after"),
    "<": Message("before"),
}
AGGREGATES: dict[How, Message] = {
    "rows": Message("Number of rows"),
    "total": Message("Total"),
    "mean": Message("Mean"),
    "least": Message("Least"),
    "greatest": Message("Greatest"),
    "since": Message("Days since the last"),
    "first": Message("First"),
    "last": Message("Last"),
    "different": Message("Number of different values"),
    "commonest": Message("Commonest value"),
    "value": Message("The same in all its rows"),
    "share": Message("Share of the rows with each value"),
}
MOST_SHARES = 30  # each is a column
_DAY = 86_400
_SEARCHED = 20_000  # rows, from which the default aggregates are chosen
# The values cannot show whether adding them up makes sense.
_NOT_ADDED = {
    *("price", "rate", "rating", "score", "age", "percent", "ratio", "discount", "temperature"),
    *("mean", "average", "单价", "评分", "年龄", "折扣"),
}
_SUFFIXES = {"id", "no", "number", "code", "key", "date", "time"}  # as in "Order ID"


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

    def title(self, table: Table) -> Message:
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
        if column.numbers is None and profile(column).kind != "date":
            found = found | _among(column, self.values)
        else:
            for value in filter(None, self.values):
                found = found | _compared(column, "=", value)
        return found if self.operator == "=" else ~found


def _bare(text: str) -> str:
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", text.strip())


def _texts(column: Column) -> pl.Series:
    return column.cells.texts(0, len(column)).str.strip_chars()


def _among(column: Column, values: Sequence[str]) -> Mask:
    """A value that no cell spells exactly is matched without regard to case."""
    texts = _texts(column).str.normalize()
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
    import polars as pl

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
        ranks = [
            *map({name: at for at, name in enumerate(found.levels)}.get, column.classes().names)
        ]
        rank = found.levels.index(value)
        return gathered(np.array(ranks, float), column.classes().codes, np.nan), rank, rank
    raise InputError(
        "“{text}” has no place in an order of “{name}”. Use = or !=.", name=column.name, text=value
    )


def _period(column: Column, value: str) -> tuple[float, float]:
    """Return the first and last second of an ISO date, or of one written as the column's are."""
    import polars as pl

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


@dataclass(frozen=True)
class Aggregate:
    """One column of a table that has a row for each value of another.

    Parameters
    ----------
    how : str
        "rows", "total", "mean", "least", "greatest", "different" (how many values), "commonest",
        "value" (the commonest, under the column's own name), "share", or for dates "first",
        "last" and "since" (the days from the last date to the last of all rows).
    column : str
        The name of the column that is summed up. "rows" needs none.
    level : str
        The value whose share of the rows is taken.
    """

    how: How
    column: str = ""
    level: str = ""

    @property
    def name(self) -> str:
        *stem, suffix = words_of(self.column) or [""]
        has_suffix = suffix in _SUFFIXES and self.column.isascii()
        thing = " ".join(stem or [suffix]) if has_suffix else self.column
        names = {
            "rows": "Rows",
            "value": self.column,
            "share": f"Share of {self.level} in {self.column}",
            "since": f"Days since last {thing}",
            "first": f"First {thing}",
            "last": f"Last {thing}",
        }
        if self.how == "different" and has_suffix and suffix not in ("date", "time"):
            return f"{thing.capitalize().removesuffix('s')}s"
        return names.get(self.how, f"{self.how.title()} {self.column}")


def aggregates_of(column: Column) -> list[How]:
    """Return the ways in which a column can be summed up."""
    if is_date(column):
        return ["since", "first", "last", "different"]
    amounts: list[How] = ["total", "mean", "least", "greatest"] * (column.numbers is not None)
    return [*amounts, "different", "commonest", "share"]


@dataclass(frozen=True, eq=False)
class Groups:
    """The rows that share a value of a column, numbered in the order of their first rows."""

    codes: Rows  # -1 for a row that is in none
    firsts: Rows

    @classmethod
    def of(cls, column: Column) -> Groups:
        import polars as pl

        frame = pl.DataFrame({"key": _keys(column)}).with_row_index("row")
        first = frame.select(pl.col("row").min().over("key")).to_series().to_numpy()
        is_first = first == np.arange(len(first))
        firsts = np.flatnonzero(is_first)
        is_first[firsts[missing_rows(column.take(firsts))]] = False
        return cls(np.where(is_first, np.cumsum(is_first) - 1, -1)[first], np.flatnonzero(is_first))

    @cached_property
    def sizes(self) -> Rows:
        return np.bincount(self.codes + 1, minlength=len(self.firsts) + 1)[1:]

    def among(self, kept: Mask) -> Groups:
        return Groups(np.where(kept, self.codes, -1), self.firsts)

    def settles(self, column: Column) -> bool:
        """Whether the rows of each group agree in a column, where it is filled."""
        return not (self._summed_up(Aggregate("different"), column) > 1).any()

    def column(self, table: Table, aggregate: Aggregate) -> Column:
        how, name = aggregate.how, aggregate.name
        if how == "rows":
            return Column.of_numbers(name, self.sizes)
        source = table.columns[column_named(table.names, aggregate.column)]
        if how != "value" and how not in aggregates_of(source):
            raise InputError(
                "“{made}” cannot be worked out from what “{name}” holds.",
                made=name,
                name=source.name,
            )
        values = self._summed_up(aggregate, source)
        if how in ("first", "last", "commonest", "value"):
            role: Role = "ignored"
            if how == "value" and (source.numbers is not None or source.role == "label"):
                role = source.role
            chosen = source.take(np.nan_to_num(values, nan=-1).astype(np.int64))
            return replace(chosen, name=name, role=role, heading=None)
        if how == "since":
            values = np.floor(np.fmax.reduce(values) / _DAY) - np.floor(values / _DAY)
        is_whole = bool((np.nan_to_num(values) % 1 == 0).all())
        return Column(name, "feature", NumberCells(values, is_whole), values)

    def _summed_up(self, aggregate: Aggregate, column: Column) -> Floats:
        """Return a number for each group. Where a cell is picked, it is that cell's row."""
        import polars as pl

        how, value, row = aggregate.how, pl.col("value"), pl.col("row")
        if how in ("different", "commonest", "value"):
            values = _keys(column).scatter(np.flatnonzero(missing_rows(column)), None)
        elif how == "share":
            values = pl.Series(Filter(column.name, "=", (aggregate.level,)).keeps(Table([column])))
        else:
            read: Callable[..., Floats] = moments if is_date(column) else known_numbers
            values = pl.Series(read(column, profile(column)), nan_to_null=True)
        frame = pl.LazyFrame({"group": self.codes, "value": values}).with_row_index("row")
        frame = frame.filter(pl.col("group") >= 0, value.is_not_null())
        if how in ("different", "commonest", "value"):
            frame = frame.group_by("group", "value").agg(row.min(), pl.len())
        # Sums in polars change their last bits with the number of threads, and numpy's do not.
        if how in ("total", "mean", "share"):
            groups, numbers = (each.to_numpy() for each in frame.select("group", "value").collect())
            counts, totals = (
                np.bincount(groups, each, len(self.firsts)) for each in (None, numbers)
            )
            return _rounded(
                np.where(counts, totals / (1 if how == "total" else counts.clip(1)), np.nan)
            )
        commonest = row.filter(pl.col("len") == pl.col("len").max()).min()
        summary = {
            "different": pl.len(),
            "least": value.min(),
            **dict.fromkeys(("greatest", "since"), value.max()),
            "first": row.filter(value == value.min()).min(),
            "last": row.filter(value == value.max()).min(),
        }.get(how, commonest)
        groups, numbers = (
            each.to_numpy() for each in frame.group_by("group").agg(summary).collect()
        )
        found = np.full(len(self.firsts), 0.0 if how == "different" else np.nan)
        found[groups] = numbers
        return found


def _rounded(values: Floats) -> Floats:
    """Drop the last bits of a sum, so that 0.1 and 0.2 make 0.3."""
    import polars as pl

    return np.where(values % 1, pl.Series(values).round_sig_figs(14).to_numpy(), values)


def _keys(column: Column) -> pl.Series:
    """Return what tells a column's values apart. Long ids would round alike as numbers."""
    import polars as pl

    if column.numbers is None or (np.abs(column.numbers) >= LARGEST_WHOLE).any():
        return _texts(column)
    return pl.Series(column.numbers, nan_to_null=True)


def default_aggregates(table: Table, per: str) -> tuple[Aggregate, ...]:
    """Return how lately, how often and how much, and the categories as description."""
    key = table.columns[column_named(table.names, per)]
    rows = np.argsort(Groups.of(key).codes, kind="stable")[-_SEARCHED:]  # of whole groups
    groups = Groups.of(key := key.take(rows))
    dates, orders, amounts, others = [], [], [], []
    date = next(filter(is_date, table.columns), None)
    for whole in (one for one in table.columns if one.name != per):
        column, kind, name = whole.take(rows), profile(whole).kind, whole.name
        if kind != "constant" and groups.settles(column):
            others.append(Aggregate("value", name))
        elif whole is date:
            dates = [Aggregate("since", name), Aggregate("first", name)]
        elif kind == "id" or column.role == "id":
            if len((own := Groups.of(column)).firsts) < len(rows) and own.settles(key):
                orders.append(Aggregate("different", name))
        elif kind in ("category", "ordered") and not profile(whole).describes:
            others.append(Aggregate("commonest", name))
        elif kind == "number" and column.role != "ignored":
            numbers = known_numbers(column, profile(whole))
            if date is None or not _rise_together(numbers, moments(date, profile(date))[rows]):
                is_rate = np.fmax.reduce(np.abs(numbers)) <= 1 or _NOT_ADDED & {*words_of(name)}
                amounts.append(Aggregate("mean" if is_rate else "total", name))
    return (*dates[:1], *(orders[:1] or [Aggregate("rows")]), *amounts, *dates[1:], *others)


def _rise_together(numbers: Floats, seconds: Floats) -> bool:
    """Whether a number is only the date again, as a spreadsheet's count of days is."""
    known = ~np.isnan(numbers + seconds)
    return bool((np.diff(numbers[known][np.argsort(seconds[known], kind="stable")]) >= 0).all())


@dataclass(frozen=True)
class Shaping:
    """Which rows to keep, and what one row stands for.

    Parameters
    ----------
    filters : tuple of Filter
        A row must pass them all. One that names an aggregate applies after the grouping.
    per : str, optional
        The column for each of whose values one row is made. Rows that lack it are left out.
    aggregates : tuple of Aggregate
        The other columns of those rows.
    """

    filters: tuple[Filter, ...] = ()
    per: str | None = None
    aggregates: tuple[Aggregate, ...] = ()

    def apply(self, table: Table) -> Table:
        """Return the shaped table, or raise `InputError` if it would have no rows."""
        if self.per is None:
            return table.take(self.kept(table)) if self.filters else table
        made, has_rows = self.grouped(table)
        return made.take(self.of_groups(table).kept(made, has_rows))

    def of_rows(self, table: Table) -> Shaping:
        """Return the filters that apply before a table is grouped."""
        made = {*self.names} - {*table.names}
        return Shaping(tuple(one for one in self.filters if one.column not in made))

    def of_groups(self, table: Table) -> Shaping:
        return Shaping(tuple(one for one in self.filters if one not in self.of_rows(table).filters))

    @property
    def names(self) -> list[str]:
        """Of the columns that the grouping makes."""
        return free_names([self.per, *(one.name for one in self.aggregates)]) if self.per else []

    def kept(self, table: Table, among: Mask | None = None) -> Mask:
        kept = np.ones(len(table), bool) if among is None else among
        for each in self.filters:
            if not (kept := kept & each.keeps(table)).any():
                raise InputError(
                    "No rows would be left with “{filter}”. Choose another filter.",
                    filter=each.title(table),
                )
        return kept

    def groups(self, table: Table) -> Groups:
        assert self.per is not None
        return Groups.of(table.columns[column_named(table.names, self.per)])

    def grouped(self, table: Table) -> tuple[Table, Mask]:
        """Return a row for every value, and which of those have rows that pass the filters."""
        assert self.per is not None
        groups = self.groups(table).among(self.of_rows(table).kept(table))
        if not groups.sizes.any():
            raise InputError(
                "No row has a value in “{name}”. Choose another column.", name=self.per
            )
        key = table.columns[column_named(table.names, self.per)].take(groups.firsts)
        columns = map_items(lambda aggregate: groups.column(table, aggregate), self.aggregates)
        made = Table([replace(key, role="id")], table.source).with_columns(columns)
        return made, groups.sizes > 0
