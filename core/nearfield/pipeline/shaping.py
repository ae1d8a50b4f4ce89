"""Making one row for each value of a column, and the whole shaping of a table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.data import pl
from nearfield.data.cells import LARGEST_WHOLE, Cells, NumberCells
from nearfield.data.headings import words_of
from nearfield.data.kinds import known_numbers, missing_rows, moments, profile
from nearfield.data.table import Column, Role, Table, free_names
from nearfield.messages import InputError, Message
from nearfield.parallel import map_items
from nearfield.pipeline.filters import Filter, column_named, is_date, stripped

How: TypeAlias = Literal[
    "rows", "different", "total", "mean", "least", "greatest",
    "since", "first", "last", "commonest", "value", "share",
]  # fmt: skip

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
_DAY = 86_400
_GROUPS_SEARCHED, _ROWS_SEARCHED = 300, 10_000  # for the default aggregates
# The values cannot show whether adding them up makes sense.
_NOT_ADDED = {
    *("price", "rate", "rating", "score", "age", "percent", "ratio", "discount", "temperature"),
    *("mean", "average", "单价", "评分", "年龄", "折扣"),
}
_GROUPS: WeakKeyDictionary[Cells, Groups] = WeakKeyDictionary()  # each change of filter needs them
_SUFFIXES = {"id", "no", "number", "code", "key", "date", "time"}  # as in "Order ID"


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
        if column.cells in _GROUPS:
            return _GROUPS[column.cells]
        frame = pl.DataFrame({"key": _keys(column)}).with_row_index("row")
        first = frame.select(pl.col("row").min().over("key")).to_series().to_numpy()
        is_first = first == np.arange(len(first))
        firsts = np.flatnonzero(is_first)
        is_first[firsts[missing_rows(column.take(firsts))]] = False
        codes = np.where(is_first, np.cumsum(is_first) - 1, -1)[first]
        return _GROUPS.setdefault(column.cells, cls(codes, np.flatnonzero(is_first)))

    @cached_property
    def sizes(self) -> Rows:
        return np.bincount(self.codes + 1, minlength=len(self.firsts) + 1)[1:]

    def among(self, kept: Mask) -> Groups:
        return Groups(np.where(kept, self.codes, -1), self.firsts)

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
        how, count = aggregate.how, len(self.firsts)
        if how in ("different", "commonest", "value"):
            groups, rows, values = self._tallies(column)
        else:
            values = _numbers(aggregate, column)
            rows = np.flatnonzero((self.codes >= 0) & ~np.isnan(values))
            groups, values = self.codes[rows], values[rows]
        sizes = np.bincount(groups, minlength=count)
        if how == "different":
            return sizes.astype(float)
        if how in ("total", "mean", "share"):  # polars' sums would change with the threads
            totals = np.bincount(groups, values, count) / (1 if how == "total" else sizes.clip(1))
            return _rounded(np.where(sizes, totals, np.nan))
        best, first = np.full(count, np.nan), np.full(count, np.nan)
        (np.fmin if how in ("least", "first") else np.fmax).at(best, groups, values)
        if how in ("least", "greatest", "since"):
            return best
        is_best = values == best[groups]
        np.fmin.at(first, groups[is_best], rows[is_best].astype(float))
        return first

    def _tallies(self, column: Column) -> tuple[Rows, Rows, Floats]:
        """Return, for each value within each group, the group, its first row and its count."""
        keys, is_known = _keys(column), (self.codes >= 0) & ~missing_rows(column)
        levels = len(column.classes().names) + 1 if keys.dtype == pl.Int32 else 0  # with blank
        if 0 < (cells := len(self.firsts) * levels) <= 2 * len(keys):  # a full table of counts
            rows = np.flatnonzero(is_known)
            places = self.codes[rows] * levels + column.classes().codes[rows] + 1
            np.minimum.at(first := np.full(cells, len(keys)), places, rows)
            filled = np.flatnonzero(counts := np.bincount(places, minlength=cells))
            return filled // levels, first[filled], counts[filled].astype(float)
        frame = pl.LazyFrame({"group": self.codes, "value": keys}).with_row_index("row")
        pairs = frame.filter(pl.Series(is_known)).group_by("group", "value")
        found = pairs.agg(pl.col("row").min(), pl.len().cast(float)).collect()
        return found["group"].to_numpy(), found["row"].to_numpy(), found["len"].to_numpy()


def _numbers(aggregate: Aggregate, column: Column) -> Floats:
    if aggregate.how == "share":
        return Filter(column.name, "=", (aggregate.level,)).keeps(Table([column])).astype(float)
    return (moments if is_date(column) else known_numbers)(column, profile(column))


def _rounded(values: Floats) -> Floats:
    """Drop the last bits of a sum, so that 0.1 and 0.2 make 0.3."""
    return np.where(values % 1, pl.Series(values).round_sig_figs(14).to_numpy(), values)


def _keys(column: Column) -> pl.Series:
    """Return what tells a column's values apart. Long ids would round alike as numbers."""
    if column.numbers is not None and not (np.abs(column.numbers) >= LARGEST_WHOLE).any():
        return pl.Series(column.numbers, nan_to_null=True)
    is_category = profile(column).kind in ("category", "ordered")
    return pl.Series(column.classes().codes) if is_category else stripped(column)


def default_aggregates(table: Table, per: str) -> tuple[Aggregate, ...]:
    """Return how lately, how often and how much, and the categories as description."""
    every = Groups.of(table.columns[column_named(table.names, per)])
    telling = np.flatnonzero(every.sizes > 1)[:_GROUPS_SEARCHED]
    is_searched = np.isin(every.codes, telling, kind="table") | (not len(telling))
    rows = np.flatnonzero(is_searched)[:_ROWS_SEARCHED]
    groups = pl.Series(every.codes[rows])
    dates, orders, amounts, others = [], [], [], []
    date = next(filter(is_date, table.columns), None)
    seconds = None if date is None else moments(date.take(rows), profile(date))
    for whole in (one for one in table.columns if one.name != per):
        column, kind, name = whole.take(rows), profile(whole).kind, whole.name
        numbers = column.numbers
        cells = stripped(column) if numbers is None else pl.Series(numbers, nan_to_null=True)
        if kind != "constant" and _determines(groups, cells):
            others.append(Aggregate("value", name))
        elif whole is date:
            dates = [Aggregate("since", name), Aggregate("first", name)]
        elif kind == "id" or column.role == "id":
            if cells.drop_nulls().is_duplicated().any() and _determines(cells, groups):
                orders.append(Aggregate("different", name))
        elif kind in ("category", "ordered") and not profile(whole).describes:
            others.append(Aggregate("commonest", name))
        elif kind == "number" and column.role != "ignored":
            numbers = known_numbers(column, profile(whole))
            if seconds is None or not _rise_together(numbers, seconds):
                is_rate = np.fmax.reduce(np.abs(numbers)) <= 1 or _NOT_ADDED & {*words_of(name)}
                amounts.append(Aggregate("mean" if is_rate else "total", name))
    return (*dates[:1], *(orders[:1] or [Aggregate("rows")]), *amounts, *dates[1:], *others)


def _determines(these: pl.Series, those: pl.Series) -> bool:
    """Whether the rows that agree in one column agree in the other, where both are filled."""
    pairs = these.to_frame("these").with_columns(those=those).drop_nulls().unique()
    return not pairs["these"].is_duplicated().any()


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
                    filter=each.in_words(table),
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
