"""A table's columns at a glance: each one's role, how it is taken, and its values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Rows
from nearfield.charts.numbers import Notation
from nearfield.data.cells import Cells
from nearfield.data.column import MOST_CLASSES, Column, distinct_count
from nearfield.data.kinds import known_numbers, missing_rows, moments, profile
from nearfield.data.roles import repeating_ids, target_candidates
from nearfield.messages import Message, listed
from nearfield.parallel import map_items
from nearfield.pipeline.encoders import KIND_TITLES, codes_text, reasons
from nearfield.scene.dataset import Dataset
from nearfield.scene.shaping import places_of_original_rows
from nearfield.summary.method import reading_notes

BARS = 16
MOST_NAMED = 4
USE, DESCRIBE, TARGET = Message("Use"), Message("Describe"), Message("Target")
ROLES = {"label": Message("Label"), "weight": Message("Weight"), "id": Message("Id")}
_KINDS: dict[str, Message] = dict([*KIND_TITLES.items(), ("category", KIND_TITLES["categories"])])


@dataclass(frozen=True, eq=False)
class Outline:
    missing: int
    bars: Rows  # a histogram, or the sizes of the largest categories
    values: Message  # its range, or its commonest values

    @classmethod
    def of(cls, column: Column, rows: Rows) -> Self:
        """Outline these rows of a column, whose kind all its rows decide."""
        found, missing = profile(column), int(np.count_nonzero(missing_rows(column)[rows]))
        is_date = found.kind == "date" and column.numbers is None
        if is_date or (column.numbers is not None and found.kind not in ("category", "id")):
            numbers = (moments if is_date else known_numbers)(column, found)[rows]
            if not len(known := rows[~np.isnan(numbers)]):
                return cls(missing, known, Message("No values"))
            numbers = numbers[~np.isnan(numbers)]
            ends = (known[numbers.argmin()], known[numbers.argmax()])
            notation = Notation(grouped=Notation.suiting(numbers).grouped)
            low, high = (_written(column, row, found.kind == "date", notation) for row in ends)
            span = Message("{low} to {high}", low=low, high=high)
            span = Message("{name}", name=low) if low == high else span
            return cls(missing, _histogram(numbers), span)
        if found.kind in ("id", "text") or distinct_count(column) > MOST_CLASSES:
            count = distinct_count(column.take(rows))
            return cls(missing, rows[:0], Message("{n:,} different", n=count))
        classes = column.classes()
        sizes = np.bincount(classes.codes[rows] + 1, minlength=len(classes.names) + 1)[1:]
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        names = found.levels or [classes.names[at] for at in order]
        return cls(missing, sizes[order[:BARS]], Message("{name}", name=listed(names, MOST_NAMED)))


def _written(column: Column, row: int, is_date: bool, notation: Notation) -> str:
    numbers = column.numbers
    return column.text_at(row) if is_date or numbers is None else notation(numbers[row])


def _histogram(numbers: Floats) -> Rows:
    low, high = numbers.min() / 2, numbers.max() / 2  # halved, so that the range cannot overflow
    places = ((numbers / 2 - low) / ((high - low) or 1.0) * BARS).astype(np.int64)
    return np.bincount(np.minimum(places, BARS - 1), minlength=BARS)


@dataclass(frozen=True, eq=False)
class Line:
    """What is said of one column."""

    column: int
    name: str
    role: Message
    is_used: bool | None  # None for a target, a label, an id or a weight
    taken_as: Message
    why: Message  # it is so taken
    bars: Rows
    values: Message


@dataclass(frozen=True, eq=False)
class Survey:
    """All that takes a look through a dataset's rows, and holds for any fit."""

    dataset: Dataset
    outlines: Mapping[Cells, Outline]  # for the columns of `dataset.by_id`
    keys: Sequence[str]  # the columns that one row could stand for, the likeliest first
    targets: Mapping[bool, Sequence[int]]  # by whether an amount is wanted; the likeliest first
    facts: Message

    @classmethod
    def of(cls, dataset: Dataset, last: "Survey | None" = None) -> Self:
        """A change of roles keeps the outlines, which for a wide table are most of the work."""
        table, original = dataset.by_id, dataset.shaped.original or dataset.by_id
        known = last.outlines if last and last.dataset.alive is dataset.alive else {}

        def outlined(column: Column) -> tuple[Cells, Outline]:
            return column.cells, known.get(column.cells) or Outline.of(column, dataset.ids)

        kinds = ("category", "ordered", "date")
        keys = [original.names[at] for at in repeating_ids(original)]
        keys += [one.name for one in original.columns if profile(one).kind in kinds]
        targets = {each: target_candidates(table, amounts=each).columns for each in (False, True)}
        facts = Message.joined([*_sizes(dataset), *reading_notes(table.source)])
        return cls(dataset, dict(map_items(outlined, table.columns)), keys, targets, facts)

    def lines(self, space: Space | None, target: int | None) -> list[Line]:
        """A column counts as used if the fit took it. Until there is a fit, its role says."""
        treatments = dict(zip(space.columns, space.recipe.treatments, strict=True)) if space else {}
        is_current = bool(space and space.dataset is self.dataset and space.columns)
        lines = []
        for at, column in enumerate(self.dataset.by_id.columns):
            outline, treatment = self.outlines[column.cells], treatments.get(at)
            is_left_out = treatment.kind == "unused" if treatment else is_current
            plainly = _KINDS["text" if column.numbers is None else "number"]
            kind = _KINDS.get(profile(column).kind, plainly)
            why, values = [], [outline.values]
            values += [Message("{n:,} missing", n=outline.missing)] * bool(outline.missing)
            if treatment and space:
                scaling = space.recipe.scaling
                filled = 0 if scaling.fill is None else outline.missing
                why = reasons(treatment, filled, is_scaled=scaling.kind != "none")
                kind = kind if is_left_out else KIND_TITLES[treatment.kind]
                if codes := codes_text(treatment):
                    values.append(Message("{codes} is read as missing.", codes=codes))
                elif is_left_out and treatment.reason != "describes":
                    values += why[:1]
            role = TARGET if at == target else ROLES.get(column.role)
            is_used = None if role else column.role == "feature" and not is_left_out
            role = role or (USE if is_used else DESCRIBE)
            said = Message.joined(why), outline.bars, Message.joined(values, " · ")
            lines.append(Line(at, column.name, role, is_used, kind, *said))
        return lines


def _sizes(dataset: Dataset) -> list[Message]:
    """Say how many rows were opened, how many the filters keep, and how many those make."""
    original, per = dataset.shaped.original, dataset.shaped.shaping.per
    rows, kept = len(dataset.unfiltered), len(dataset)
    if original is not None:
        rows, kept = len(original), int(np.count_nonzero(places_of_original_rows(dataset) >= 0))
    name = ("" if dataset.is_edited else dataset.table.source.name) or Message("The table")
    said = [Message("{name} has {n:,} rows.", name=name, n=rows)]
    if kept < rows:
        said.append(Message("{n:,} are kept.", n=kept))
    if per is not None:
        said.append(Message("They make {n:,}, one for each {name}.", n=len(dataset), name=per))
    return said
