"""The table that an export would write, to look through: at any step, narrowed and sorted."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from nearfield.analysis.explanations import Queries
from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.analysis.labelling import disputed_rows
from nearfield.analysis.regression import RegressionResult
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.rows import Group, Scope, Subset, clusters_at
from nearfield.analysis.supervised import Supervised
from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.cluster.problem import Step
from nearfield.data import pl
from nearfield.data.cells import ClassCells, NumberCells
from nearfield.data.kinds import moments, profile
from nearfield.data.table import Column, Table
from nearfield.export.results import NewRows, labelled_table
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Pane
from nearfield.scene.typed import FEW_ROWS, NAME, Entry, entry_of, name_column

DISPUTED = Subset(Message("Disputed labels"), np.zeros(0, np.int64), True)  # found in each result
FEW_COLUMNS = 6  # with the results; of more, those at the end would be out of sight

_PROBABILITY = "probability_"
_TITLES = {
    NAME: Message("Name"),
    "label": Message("Class"),
    "cluster": Message("Cluster"),
    "predicted": Message("Predicted"),
    "predicted_low": Message("From"),
    "predicted_high": Message("To"),
    "confidence": Message("Confidence"),
    "final_label": Message("Final label"),
    "label_source": Message("Source"),
}
_NUMERAL = re.compile(r"[-+.,eE\d]+")
_DIGITS = 20  # to which runs of digits are padded, so that C2 comes before C10


def sort_keys(column: Column) -> Floats:
    """Return numbers that put a column's cells in order, with NaN for the blank ones."""
    if column.numbers is not None:
        return column.numbers
    if (found := profile(column)).kind == "date":
        return moments(column, found)
    texts = column.cells.texts()
    distinct = texts.drop_nulls().unique()
    if 2 * len(distinct) > len(texts):
        return _ranks(texts).to_numpy()
    return texts.replace_strict(distinct, _ranks(distinct)).cast(float).to_numpy()


def sorted_rows(keys: Floats, descending: bool) -> Rows:
    """Blanks come last, and equal rows keep their order."""
    return np.argsort(-keys if descending else keys, kind="stable")


def containing(columns: Sequence[Column], text: str, rows: int) -> Mask:
    """Say which rows have a cell with this text in it, in either case."""
    found, may_be_number = np.zeros(rows, bool), _NUMERAL.fullmatch(text)
    for done, column in enumerate(columns):
        checkpoint(done / len(columns))
        if may_be_number or not isinstance(column.cells, NumberCells):
            texts = column.cells.texts().str.to_lowercase()
            found |= texts.str.contains(text.lower(), literal=True).fill_null(False).to_numpy()
    return found


def _ranks(texts: pl.Series) -> pl.Series:
    keys = texts.str.strip_chars().str.to_lowercase()
    keys = keys.str.replace_all("([0-9]+)", "0" * _DIGITS + "${1}")
    checkpoint()
    keys = keys.str.replace_all(f"0*([0-9]{{{_DIGITS}}})", "${1}").replace("", None)
    checkpoint()
    return keys.rank("dense").cast(float)


@dataclass(frozen=True, eq=False)
class Field:
    """A column on show."""

    title: str | Message
    column: Column
    entry: Entry | None = None  # None for a result, which cannot be typed over
    kind: Literal["cluster", "class"] | None = None  # where the cells name groups,
    codes: Labels | None = None  # and each row's group, or -1
    is_share: bool = False  # of a vote

    @property
    def is_probability(self) -> bool:
        return self.is_share and self.column.name.startswith(_PROBABILITY)

    @property
    def key(self) -> object:
        """What it is known by from one listing to the next."""
        return self.title if self.entry is None else self.entry


@dataclass(frozen=True, eq=False)
class LabelledRows:
    result: Result
    dataset: Dataset
    fields: tuple[Field, ...]
    colours: Mapping[int, str]  # of the clusters, where they have their own
    new: NewRows | None = None  # where they are another file's

    @classmethod
    def of(cls, result: Result, pane: Pane, step: Step | None, *, ranges: bool = True) -> Self:
        """Without `ranges`, which take a search for every row, their columns are blank."""
        dataset = result.space.dataset
        own, added = _own_fields(dataset), _result_fields(result, pane, step, ranges)
        numbered = [field.entry for field in own if isinstance(field.entry, int)]
        is_wide = len(numbered) + (1 if isinstance(result, KMeansResult) else 3) > FEW_COLUMNS
        order = (None, _answer(result)) if is_wide else (*numbered, None)
        fields = _ordered([*own, *added], ["name", *order, "class"])
        return cls(result, dataset, fields, cluster_colours(result, step))

    @classmethod
    def of_other(cls, result: Result, pane: Pane, other: Table) -> Self:
        """Label another file's rows. None of their cells can be typed over."""
        new = NewRows.of(result, pane, other)
        own, added = new.table.columns[: new.width], new.table.columns[new.width :]
        fields = [_result_field(column, result.space.dataset) for column in added]
        fields += [Field(column.name, column) for column in own]
        return cls(result, Dataset.of(Table(own)), tuple(fields), {}, new)

    @classmethod
    def known(cls, result: Supervised, leading: Sequence[int]) -> Self:
        """Return the rows without results: their answers first, and then these columns."""
        dataset = result.space.dataset
        return cls(result, dataset, _ordered(_own_fields(dataset), [_answer(result), *leading]), {})

    @cached_property
    def queries(self) -> Queries | None:
        """The rows as their predictions can be explained, if they have any."""
        if self.new:
            return self.new.queries
        result = self.result
        return Queries.own(result) if isinstance(result, Supervised) and result.finished else None

    def disputed(self) -> tuple[LabelledRows, Subset]:
        """Return the rows whose label is outvoted, with that label and the neighbours' in front."""
        space, (rows, suggested) = self.result.space, disputed_rows(self.result)
        codes = np.full(len(space.ids), -1, np.int32)
        codes[rows] = suggested
        column = Column.of_classes("neighbours", self.dataset.classes, space.spread(codes, -1))
        vote = replace(_result_field(column, self.dataset), title=Message("Neighbours say"))
        own = [field for field in self.fields if field.entry == "class"]
        rest = [field for field in self.fields if field.entry not in ("class", None)]
        return replace(self, fields=(*own, vote, *rest)), Subset(DISPUTED.title, space.ids[rows])

    def laid_out_as(self, other: LabelledRows) -> Self:
        """Put the columns where the other's are, with blanks in place of the results."""
        own = {field.key: field for field in self.fields if field.entry is not None}
        blank = Column.of_numbers("", np.full(len(self.dataset), np.nan))
        kept = [
            own.pop(field.key)
            if field.entry is not None
            else replace(field, column=replace(blank, name=field.column.name), codes=None)
            for field in other.fields
            if field.entry is None or field.key in own
        ]
        return replace(self, fields=(*kept, *own.values()))

    @property
    def columns(self) -> tuple[Column, ...]:
        """The result's columns, and then the table's own."""
        added = (field.column for field in self.fields if field.entry is None)
        return (*added, *self.dataset.flattened.columns)

    def places(self, ids: Rows) -> Rows:
        """Return the rows that have these ids, leaving out those that are gone."""
        alive = self.dataset.alive
        ids = ids[ids < len(alive)]
        return np.searchsorted(self.dataset.ids, ids[alive[ids]])

    def in_group(self, group: Group) -> Mask:
        codes: Labels | None = self.dataset.codes[self.dataset.ids]
        if group.kind == "cluster":
            codes = next((field.codes for field in self.fields if field.kind == "cluster"), None)
        return np.zeros(len(self.dataset), bool) if codes is None else np.equal(codes, group.code)


@dataclass(frozen=True)
class Query:
    within: Scope = None
    text: str = ""
    sorted_by: object = None  # a field's key
    descending: bool = False


@dataclass(frozen=True, eq=False)
class Listing:
    """Some rows of the dataset, in the order in which they are listed."""

    source: LabelledRows
    rows: Rows
    ids: Rows
    held: Rows | None = None  # while edits move no row: the ids in their order, erased ones too

    @classmethod
    def of(cls, source: LabelledRows, query: Query, memo: Memo) -> Self:
        count, within = len(source.dataset), query.within
        if within is DISPUTED:
            source, within = memo.call(LabelledRows.disputed, source)
        rows = source.places(within.ids) if isinstance(within, Subset) else np.arange(count)
        wanted = source.in_group(within) if isinstance(within, Group) else np.ones(count, bool)
        if text := query.text.strip():
            found = memo.call(containing, source.dataset.flattened.columns, text, count)
            named = [field.column for field in source.fields if field.entry is None and field.kind]
            wanted &= found | containing(named, text, count)
        if field := next((each for each in source.fields if each.key == query.sorted_by), None):
            wanted &= np.bincount(rows, minlength=count) > 0
            if field.kind == "cluster" and field.codes is not None:  # by number, not by name
                keys = np.where(field.codes < 0, np.nan, field.codes)
            else:
                keys = memo.call(sort_keys, field.column)
            rows = memo.call(sorted_rows, keys, query.descending)
        rows = rows.compress(wanted[rows])
        return cls(source, rows, source.dataset.ids[rows])

    def in_place_of(self, before: Listing, *, may_move: bool, is_held: bool) -> Listing:
        """Leave the columns and the rows where they were until results come, or the rows for good.

        Rows that have been added since then follow the others. With `may_move`, only columns stay.
        """
        source, was = self.source, before.source
        result, dataset = source.result, source.dataset
        if dataset.shaped is not was.dataset.shaped or result.pane.mode != was.result.pane.mode:
            return self
        if is_awaited := not (result.finished or isinstance(result, KMeansResult)):
            source = source.laid_out_as(was)
        if may_move or not (is_held or is_awaited):
            return replace(self, source=source)
        order = before.ids if before.held is None else before.held
        added = self.ids[~np.isin(self.ids, np.append(order, was.dataset.ids))]
        rows = source.places(order := np.append(order, added))
        return Listing(source, rows, dataset.ids[rows], order if is_held else None)

    def at_the_end(self, result: Result, pane: Pane, query: Query) -> Listing:
        """List again for a finished run, as this may be of an earlier step or stage."""
        last = result.steps[-1] if isinstance(result, KMeansResult) else None
        if self.held is not None or (last is None and result is self.source.result):
            return self
        return Listing.of(LabelledRows.of(result, pane, last), query, Memo())

    def ids_at(self, start: int, count: int) -> Rows:
        """A place past the last row has the id that a point added there gets, or has just got."""
        listed = self.ids[start : start + count]
        first = len(self.source.dataset.alive) + max(start - len(self.rows), 0)
        return np.append(listed, first + np.arange(count - len(listed)))

    def marked(self, ids: Rows | None) -> Mask:
        """Say which of the listed rows have these ids."""
        if ids is None or not len(ids):
            return np.zeros(len(self.ids), bool)
        by_id = np.zeros(len(self.source.dataset.alive), bool)
        by_id[ids[ids < len(by_id)]] = True
        return by_id[self.ids]


def _ordered(fields: Sequence[Field], first: Sequence[Entry | None]) -> tuple[Field, ...]:
    """Put the fields with these entries first. The others keep their order."""
    return tuple(sorted(fields, key=lambda field: [*first, field.entry].index(field.entry)))


def _answer(result: Result) -> Entry:
    column = result.examples.column if isinstance(result, Supervised) else None
    return "class" if column is None or column == result.space.dataset.table.label else column


def _own_fields(dataset: Dataset) -> list[Field]:
    table, flat, codes = dataset.table, dataset.flattened, dataset.codes[dataset.ids]
    fields = [
        Field(_TITLES[NAME] if column.name == NAME else column.name, column, entry_of(table, at))
        for at, column in enumerate(flat.columns[: len(table.columns)])
        if at != table.label
    ]
    is_small = len(dataset) <= FEW_ROWS
    if is_small and name_column(table) is None:
        blank = Column.of_classes(NAME, (), np.full(len(dataset), -1))
        fields.append(Field(_TITLES[NAME], blank, "name"))
    if table.label is not None:
        column = flat.columns[table.label]
        fields.append(Field(_TITLES.get(column.name, column.name), column, "class", "class", codes))
    elif is_small or flat.label is not None:
        column = Column.of_classes("label", dataset.classes, codes)
        fields.append(Field(_TITLES["label"], column, "class", "class", codes))
    return fields


def _result_fields(result: Result, pane: Pane, step: Step | None, ranges: bool) -> list[Field]:
    space = result.space
    if isinstance(result, KMeansResult):
        codes = np.full(len(space.dataset), -1, np.int32)
        for part in filter(None, (space, space.aside)):
            if (labels := clusters_at(result, step, part)) is not None:
                codes = np.maximum(codes, part.spread(labels, -1))
        named = result.named(replace(pane, kmeans=result.pane.kmeans))  # its k may be a newer one
        column = Column.of_classes("cluster", cluster_names(named), codes)
        return [Field(_TITLES["cluster"], column, None, "cluster", codes)]
    if isinstance(result, RegressionResult) and result.finished and not ranges:
        estimates = space.spread(result.predicted, np.nan)
        blank = estimates * np.nan
        figures = {"predicted": estimates, "predicted_low": blank, "predicted_high": blank}
        return [_result_field(Column.of_numbers(*each), space.dataset) for each in figures.items()]
    if result.finished:
        with suppress(InputError):  # the canvas says why there is no result
            added = labelled_table(result, pane).columns[len(space.dataset.flattened.columns) :]
            return [_result_field(column, space.dataset) for column in added]
    return []


def _result_field(column: Column, dataset: Dataset) -> Field:
    title, cells = _TITLES.get(column.name, column.name), column.cells
    if isinstance(cells, ClassCells) and cells.names == dataset.classes:
        return Field(title, column, None, "class", cells.codes)
    if column.name.startswith(_PROBABILITY):
        title = Message("Probability of “{name}”", name=column.name.removeprefix(_PROBABILITY))
    return Field(title, column, is_share=column.name.startswith((_PROBABILITY, "confidence")))
