"""Deciding which columns of a grid are numbers."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.data import pl
from nearfield.data.cells import (
    UNDECLARED,
    Cells,
    DeclaredType,
    NumberCells,
    TextCells,
    levels_like_missing,
)
from nearfield.data.column import Column, Role
from nearfield.data.headings import mentions
from nearfield.data.ordinals import in_order
from nearfield.data.reading.grid import SPLIT_SHARE, CellGrid
from nearfield.data.reading.numerals import (
    MARKS,
    SHEET_ERRORS,
    UNIT_SIGN,
    Parsed,
    evident_mark,
    has_flag,
    has_unit,
    is_missing,
    likelier_mark,
    marks_of,
    own_mark,
    parse_numbers,
    shared_unit,
    without_bound,
)
from nearfield.data.table import Doubt
from nearfield.data.typed_values import DURATION, MINUTES_AND_SECONDS, WORDED_DURATION, seconds_of
from nearfield.messages import Message
from nearfield.parallel import checkpoint, map_items

# A column is numeric when this share of its filled cells are numbers. The others count as missing.
NUMERIC_SHARE = 0.8
_SAMPLED_CELLS = 4_000
_MOST_NOTES = 5
_MOST_BANDS = 12


@dataclass(frozen=True)
class Typed:
    columns: list[Column]
    decimal: str
    notes: list[Message | Doubt]
    doubts: dict[int, Message]  # about the columns that mix numbers and text, or units

    def notes_for(self, roles: Sequence[Role]) -> list[Message | Doubt]:
        """Return what is worth saying. A word among numbers is missing only from a feature."""
        doubts = [
            note
            for at, note in self.doubts.items()
            if roles[at] == "feature" or self.columns[at].numbers is None
        ]
        if (more := len(doubts) - _MOST_NOTES) > 0:
            doubts[_MOST_NOTES:] = [Message("More columns that mix numbers and text: {n}", n=more)]
        return [*self.notes, *doubts]


class _Glance:
    """What a sample of one column's cells shows."""

    def __init__(self, grid: CellGrid, at: int, name: str, count: int) -> None:
        self.name, self.cells = name, grid.columns[at]
        self.declared = grid.types.get(at, UNDECLARED)
        # A format's own mark holds for its numbers, but not for those that someone typed as text.
        self.mark = None if self.declared.storage.name == "String" else grid.decimal
        written = _sample(self.cells, count)
        self.sample = [without_bound(cell) for cell in written]
        self.bounds = [cell for cell in written if without_bound(cell) != cell]
        may_be_numeric = _may_be_numeric(self.declared)
        self.unit = _unit_of(self.cells, self.sample) if may_be_numeric else None
        bare = (cell.removesuffix(self.unit or "").strip() for cell in self.sample)
        self.numbers = [cell for cell in bare if marks_of(cell)]
        self.is_numeric = bool(self.unit) or (
            may_be_numeric and at not in grid.textual and 3 * len(self.numbers) >= len(self.sample)
        )

    def column(self, marks: Sequence[str]) -> tuple[Column, Message | None]:
        """Read the whole column with the better of these marks, and say what is odd in it."""
        name, cells, declared = self.name, self.cells, self.declared
        if isinstance(cells, TextCells) and _are_durations(name, declared, self.sample):
            column, doubt = Column(name, "feature", cells, seconds_of(cells.series)), None
        elif self.unit:
            column, doubt = _read(name, _without(self.unit, cells), marks)
            column = replace(column, cells=cells)
        else:
            column, doubt = _read(name, cells, marks if self.is_numeric else [])
        if column.numbers is not None and self.bounds:
            column, doubt = self._with_bounds(column, doubt)
        if column.numbers is not None and any(map(has_unit, self.numbers)):
            column, doubt = _with_units_named(column, doubt)
        if column.numbers is None and not declared.levels and isinstance(cells, TextCells):
            errors = cells.series.filter(cells.series.is_in(SHEET_ERRORS)).unique().sort()
            missing = (*declared.missing, *errors)
            declared = replace(declared, missing=missing, levels=levels_like_missing(cells))
        elif column.numbers is not None and declared.missing:
            is_code = cells.texts(0, len(cells)).is_in(declared.missing).fill_null(False)
            column = replace(column, numbers=np.where(is_code.to_numpy(), np.nan, column.numbers))
        return replace(column, declared=declared), doubt

    def _with_bounds(self, column: Column, doubt: Message | None) -> tuple[Column, Message | None]:
        """Among measurements <0.5 is a limit of detection. Among a few answers it is one more."""
        as_text = Column(self.name, "ignored", self.cells)
        if len(self.bounds) == len(self.sample) or _are_bands(as_text):
            return as_text, None
        return column, doubt or Message(
            "“{name}” has limits such as {cell}. A value below a limit counts as half of it",
            name=self.name,
            cell=self.bounds[0][:40],
        )


def typed_columns(grid: CellGrid, names: Sequence[str], decimal: str | None) -> Typed:
    """Read each column as numbers where it is. `decimal` overrides the guess of the mark."""
    count = min(200, max(12, _SAMPLED_CELLS // len(names)))
    glances = [_Glance(grid, at, name, count) for at, name in enumerate(names)]
    flagged = [one for one in glances if any(map(has_flag, one.numbers))]
    if len(flagged) == 1 and 2 * sum(map(has_flag, flagged[0].numbers)) > len(flagged[0].numbers):
        flagged[0].is_numeric = False  # names such as "1 b" and "1 c"
    voters = [one for one in glances if one.is_numeric and not one.mark]
    mark, notes = (decimal, []) if decimal else _table_mark(voters, grid.source.separator)
    evidence = [cell for one in glances if one.is_numeric for cell in one.numbers]
    if priced := [*filter(has_unit, evidence), *(one.sample[0] for one in glances if one.unit)]:
        notes.append(Message("Units are dropped from numbers such as {cell}", cell=priced[0]))
    if noted := next(filter(has_flag, evidence), None):
        notes.append(Message("Flags are dropped from numbers such as {cell}", cell=noted))
    apart = {} if decimal else {one: own_mark(one.numbers, mark) for one in voters}
    done = itertools.count(1)

    def read(one: _Glance) -> tuple[Column, Message | None]:
        checkpoint(SPLIT_SHARE + (1 - SPLIT_SHARE) * next(done) / len(names))
        first = one.mark or apart.get(one, (mark,))[0]
        is_given = decimal and not one.mark
        return one.column([first] if is_given else sorted(MARKS, key=first.__ne__))

    outcomes = dict(zip(glances, map_items(read, glances), strict=True))
    columns = [column for column, _ in outcomes.values()]
    doubts = {at: note for at, (_, note) in enumerate(outcomes.values()) if note}
    taken = (note for one, (own, note) in apart.items() if outcomes[one][0].decimal == own)
    notes += itertools.islice(filter(None, taken), 1)
    used = {column.decimal for column in columns if column.numbers is not None}
    return Typed(columns, used.pop() if len(used) == 1 else mark, notes, doubts)


def _table_mark(voters: list[_Glance], separator: str | None) -> tuple[str, list[Message | Doubt]]:
    """If the samples show no decimal mark, look for the few marked numbers that they missed."""
    if mark := evident_mark(cell for one in voters for cell in one.numbers):
        return mark, []
    fuller = map_items(lambda one: one.numbers + _marked(one.cells), voters)
    if mark := evident_mark(itertools.chain(*fuller)):
        return mark, []
    mark, doubt = likelier_mark(fuller, separator)
    return mark, [doubt] if doubt else []


def _may_be_numeric(declared: DeclaredType) -> bool:
    """A category of 0 and 1 is the same flag whether it is read as numbers or as classes."""
    return declared.kind in (None, "number") or set(declared.levels) == {"0", "1"}


def _sample(cells: Cells, count: int) -> list[str]:
    """Return filled cells from all along a column."""
    if not isinstance(cells, TextCells):
        return []
    if (found := _spread(cells, count)).has_nulls():
        found = _spread(TextCells(cells.series.drop_nulls()), count)
    return [cell.strip() for cell in found.to_list() if not is_missing(cell)]


def _spread(cells: TextCells, count: int) -> pl.Series:
    rows = np.linspace(0, len(cells) - 1, min(count, len(cells))).astype(np.int64)
    return cells.take(rows).series


def _marked(cells: Cells) -> list[str]:
    """Return the first numbers that hold a point or a comma."""
    if not isinstance(cells, TextCells) or not (cells.series.str.len_bytes() >= len("1.050")).any():
        return []
    marked = cells.series.filter(cells.series.str.contains_any(list(MARKS)))
    return [cell for cell in marked[:50] if marks_of(cell)]


def _are_durations(name: str, declared: DeclaredType, sample: list[str]) -> bool:
    """1:30:00 is a time of day, unless the file, the name or an hour past 24 says otherwise."""
    clocks = (cell for cell in sample if re.match(f"{DURATION}|{MINUTES_AND_SECONDS}", cell))
    hours = [int(cell.lstrip("-").partition(":")[0][:9]) for cell in clocks]
    if declared.storage.name == "Duration":
        return bool(hours)
    worded = [match for cell in sample if (match := re.match(WORDED_DURATION, cell))]
    units = {at for match in worded for at, amount in enumerate(match.groups()) if amount}
    if len(units) > 1 and len(worded) >= NUMERIC_SHARE * len(sample):
        is_spelled_out = any(len(match[0]) > 4 for match in worded)  # 2d and 3h may be names
        return not declared.kind and (is_spelled_out or mentions(name, "duration", "series"))
    if not hours or len(hours) < NUMERIC_SHARE * len(sample) or declared.kind:
        return False
    return max(hours) > 24 or mentions(name, "duration")


def _unit_of(cells: Cells, sample: list[str]) -> str | None:
    """One letter may be part of a name: a few that repeat, as 1A and 2A do, stay a category."""
    if not (unit := shared_unit(sample)) or len(unit) > 1:
        return unit
    texts = cells.texts(0, len(cells)).drop_nulls()
    return unit if texts.n_unique() > min(_MOST_BANDS, len(texts) // 2) else None


def _without(unit: str, cells: Cells) -> TextCells:
    texts = cells.texts(0, len(cells))
    return TextCells(texts.str.strip_chars().str.strip_suffix(unit).str.strip_chars())


def _with_units_named(column: Column, doubt: Message | None) -> tuple[Column, Message | None]:
    """Point out a mix of units. Among fractions such as 0.15, 12% is 0.12."""
    assert column.numbers is not None
    numbers, texts = column.numbers, column.cells.texts(0, len(column))
    signs = texts.str.extract(f"({UNIT_SIGN})").str.normalize("NFKC")
    units = signs.drop_nulls().unique(maintain_order=True).to_list()
    bare = np.abs(numbers[signs.is_null().to_numpy()])
    if units == ["%"] and 0 < np.nanmax(bare, initial=0) <= 1:
        is_percent = signs.is_not_null().to_numpy()
        if np.nanmedian(np.abs(numbers[is_percent])) > 1:
            note = Message(
                "“{name}” mixes percentages and fractions, so 1% is read as 0.01", name=column.name
            )
            return replace(column, numbers=np.where(is_percent, numbers / 100, numbers)), note
    if len(units) < 2:
        return column, doubt
    return column, Message(
        "“{name}” mixes units, which are not converted: {units}",
        name=column.name,
        units=", ".join(units),
    )


def _read(name: str, cells: Cells, marks: Sequence[str]) -> tuple[Column, Message | None]:
    if isinstance(cells, NumberCells):
        return _finite(name, cells)
    as_text = Column(name, "ignored", cells)
    if not marks or not isinstance(cells, TextCells):
        return as_text, None
    parsed = _best_reading(cells, marks)
    known, strays = np.count_nonzero(~np.isnan(parsed.numbers)), len(parsed.strays)
    if not known or known < strays:
        return as_text, None
    as_numbers = Column(name, "feature", cells, parsed.numbers, parsed.decimal)
    if not strays:
        return as_numbers, None
    if _are_bands(as_text):
        return as_text, None
    row = int(parsed.strays[0])
    if known >= NUMERIC_SHARE * (known + strays):
        return as_numbers, _counted_missing(as_numbers, strays, row)
    return as_text, Message(
        "“{name}” is read as text. Cells that are not numbers: {n}, first “{cell}” in row {row}",
        name=name,
        n=strays,
        cell=cells.text_at(row)[:40],
        row=row + 1,
    )


def _are_bands(column: Column) -> bool:
    """Whether cells are ordered answers, such as 0, 1, 2 and 3+."""
    is_few = column.cells.texts(0, len(column)).n_unique() <= _MOST_BANDS
    return is_few and in_order(column.classes().names) is not None


def _best_reading(cells: TextCells, marks: Sequence[str]) -> Parsed:
    """Use the table's mark, unless the other one reads more of this column."""
    best = parse_numbers(cells.series, marks[0])
    for mark in marks[1:]:
        if len(best.strays) and any(marks_of(cells.text_at(row)) for row in best.strays[:100]):
            best = min(best, parse_numbers(cells.series, mark), key=lambda one: len(one.strays))
    return best


def _finite(name: str, cells: NumberCells) -> tuple[Column, Message | None]:
    infinite = np.isinf(cells.values)
    if not infinite.any():
        return Column(name, "feature", cells, cells.values), None
    as_text = TextCells(cells.texts(0, len(cells)))
    column = Column(name, "feature", as_text, np.where(infinite, np.nan, cells.values))
    return column, _counted_missing(column, int(infinite.sum()), int(infinite.argmax()))


def _counted_missing(column: Column, count: int, row: int) -> Message:
    return Message(
        "Cells of “{name}” that are not numbers count as missing: {n}, first “{cell}” in row {row}",
        name=column.name,
        n=count,
        cell=column.text_at(row)[:40],
        row=row + 1,
    )
