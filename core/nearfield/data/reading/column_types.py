"""Deciding which columns of a grid are numbers."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Rows
from nearfield.data.cells import UNDECLARED, NumberCells, TextCells, levels_like_missing
from nearfield.data.column import Column, Role
from nearfield.data.headings import mentions
from nearfield.data.ordinals import in_order
from nearfield.data.reading import numerals
from nearfield.data.reading.grid import SPLIT_SHARE, CellGrid
from nearfield.data.reading.numerals import MARKS, has_flag, has_unit, marks_of, parse_numbers
from nearfield.data.table import Doubt
from nearfield.data.typed_values import DURATION, MINUTES_AND_SECONDS, WORDED_DURATION, seconds_of
from nearfield.messages import Message
from nearfield.parallel import checkpoint, map_items

# A column is numeric when this share of its filled cells are numbers. The others count as missing.
NUMERIC_SHARE = 0.8
_SAMPLED_CELLS = 4_000
_MOST_NOTES = 5
_MOST_BANDS = 12
_CLOCK, _WORDED = re.compile(f"{DURATION}|{MINUTES_AND_SECONDS}"), re.compile(WORDED_DURATION)
_BARE = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")


@dataclass(frozen=True)
class Typed:
    columns: list[Column]
    decimal: str
    notes: list[Message | Doubt]
    mixed: dict[int, Message]  # about the columns that mix numbers and text, or units

    def notes_for(self, roles: Sequence[Role]) -> list[Message | Doubt]:
        """Return what is worth saying. A word among numbers is missing only from a feature."""
        mixed = [
            note
            for at, note in self.mixed.items()
            if roles[at] == "feature" or self.columns[at].numbers is None
        ]
        if (more := len(mixed) - _MOST_NOTES) > 0:
            mixed[_MOST_NOTES:] = [Message("More columns that mix numbers and text: {n}", n=more)]
        return [*self.notes, *mixed]


def typed_columns(grid: CellGrid, names: Sequence[str], decimal: str | None) -> Typed:
    """Read each column as numbers where it is. `decimal` overrides the guess of the mark."""
    count = min(200, max(12, _SAMPLED_CELLS // len(names)))
    readers = [_ColumnReader(grid, at, name, count) for at, name in enumerate(names)]
    flagged = [one for one in readers if one.flagged]
    if len(flagged) == 1 and 2 * len(flagged[0].flagged) > len(flagged[0].numbers):
        flagged[0].is_numeric = False  # names such as "1 b" and "1 c"
    numeric = [one for one in readers if one.is_numeric]
    voters = [] if decimal else [one for one in numeric if not one.mark]
    mark, doubt = (decimal, None) if decimal else _table_mark(voters, grid.source.separator)
    notes: list[Message | Doubt] = [doubt] if doubt else []
    if priced := [cell for one in numeric for cell in (one.sample if one.unit else one.priced)]:
        notes.append(Message("Units are dropped from numbers such as {cell}", cell=priced[0]))
    if noted := [cell for one in numeric for cell in one.flagged]:
        notes.append(Message("Flags are dropped from numbers such as {cell}", cell=noted[0]))
    own_marks = {one: numerals.own_mark(one.numbers, mark) for one in voters}
    done = itertools.count(1)

    def read(one: _ColumnReader) -> tuple[Column, Message | None]:
        checkpoint(SPLIT_SHARE + (1 - SPLIT_SHARE) * next(done) / len(names))
        first = one.mark or own_marks.get(one, (mark,))[0]
        return one.read([first] if decimal and not one.mark else sorted(MARKS, key=first.__ne__))

    outcomes = dict(zip(readers, map_items(read, readers), strict=True))
    columns = [column for column, _ in outcomes.values()]
    mixed = {at: note for at, (_, note) in enumerate(outcomes.values()) if note}
    taken = (note for one, (own, note) in own_marks.items() if outcomes[one][0].decimal == own)
    notes += itertools.islice(filter(None, taken), 1)
    used = {column.decimal for column in columns if column.numbers is not None}
    return Typed(columns, used.pop() if len(used) == 1 else mark, notes, mixed)


def _table_mark(voters: list[_ColumnReader], separator: str | None) -> tuple[str, Doubt | None]:
    """If the samples show no decimal mark, look for the few marked numbers that they missed."""
    if mark := numerals.evident_mark(cell for one in voters for cell in one.numbers):
        return mark, None
    fuller = map_items(lambda one: one.numbers + one.first_marked(), voters)
    mark = numerals.evident_mark(itertools.chain(*fuller))
    return (mark, None) if mark else numerals.likelier_mark(fuller, separator)


class _ColumnReader:
    """Samples one column's cells, and reads them all once the table's decimal mark is known."""

    def __init__(self, grid: CellGrid, at: int, name: str, count: int) -> None:
        self.name, self.cells = name, grid.columns[at]
        self.declared = declared = grid.types.get(at, UNDECLARED)
        # A format's own mark holds for its numbers, but not for those that someone typed as text.
        self.mark = None if declared.storage.name == "String" else grid.decimal
        written = numerals.sample_of(self.cells, count) if isinstance(self.cells, TextCells) else []
        self.sample = [*map(numerals.without_bound, written)]
        self.bounds = [old for old, new in zip(written, self.sample, strict=True) if old != new]
        # A category of 0 and 1 is the same flag whether it is read as numbers or as classes.
        may_be_numeric = declared.kind in (None, "number") or set(declared.levels) == {"0", "1"}
        self.unit = self._shared_unit() if may_be_numeric else None
        bare = (cell.removesuffix(self.unit or "").strip() for cell in self.sample)
        self.numbers = [cell for cell in bare if _BARE.fullmatch(cell) or marks_of(cell)]
        formatted = [*itertools.filterfalse(_BARE.fullmatch, self.numbers)]
        self.priced, self.flagged = [*filter(has_unit, formatted)], [*filter(has_flag, formatted)]
        self.is_numeric = may_be_numeric and 3 * len(self.numbers) >= len(self.sample)

    def _shared_unit(self) -> str | None:
        """One letter may be part of a name: a few that repeat, as 1A and 2A do, stay a category."""
        if not (unit := numerals.shared_unit(self.sample)) or len(unit) > 1:
            return unit
        texts = self.cells.texts().drop_nulls()
        return unit if texts.n_unique() > min(_MOST_BANDS, len(texts) // 2) else None

    def first_marked(self) -> list[str]:
        """Return the first numbers that hold a point or a comma."""
        texts = self.cells.texts()
        if not (texts.str.len_bytes() >= len("1.050")).any():
            return []
        return [*filter(marks_of, texts.filter(texts.str.contains_any(list(MARKS)))[:50])]

    def read(self, marks: Sequence[str]) -> tuple[Column, Message | None]:
        """Read the whole column with the better of these marks, and say what is odd in it."""
        (column, note), cells, declared = self._parse(marks), self.cells, self.declared
        if column.numbers is not None and self.priced:
            column, note = _with_units_named(column, note)
        if column.numbers is None and not declared.levels and isinstance(cells, TextCells):
            errors = cells.series.filter(cells.series.is_in(numerals.SHEET_ERRORS)).unique().sort()
            missing = (*declared.missing, *errors)
            declared = replace(declared, missing=missing, levels=levels_like_missing(cells))
        elif column.numbers is not None and declared.missing:
            is_code = cells.texts().is_in(declared.missing).fill_null(False)
            column = replace(column, numbers=np.where(is_code.to_numpy(), np.nan, column.numbers))
        return replace(column, declared=declared), note

    def _parse(self, marks: Sequence[str]) -> tuple[Column, Message | None]:
        name, cells = self.name, self.cells
        if isinstance(cells, NumberCells):
            return _finite(name, cells)
        if self._are_durations():
            return Column(name, "feature", cells, seconds_of(cells.texts())), None
        as_text = Column(name, "ignored", cells)
        if not self.is_numeric or (self.bounds and len(self.bounds) == len(self.sample)):
            return as_text, None
        parsed = parse_numbers(cells.texts(), marks[0], self.unit)
        # The other mark is taken if it reads more of this column.
        unread = (cells.text_at(row).strip() for row in parsed.strays[:100])
        if marks[1:] and any(marks_of(cell.removesuffix(self.unit or "")) for cell in unread):
            other = parse_numbers(cells.texts(), marks[1], self.unit)
            parsed = min(parsed, other, key=lambda one: len(one.strays))
        strays = parsed.strays
        column = Column(name, "feature", cells, parsed.numbers, parsed.decimal)
        known = len(column) - column.missing_count
        # Among measurements <0.5 is a limit of detection. Among a few answers it is one more.
        is_mixed = len(strays) or self.bounds
        if not known or known < len(strays) or (is_mixed and _are_bands(as_text)):
            return as_text, None
        if known < NUMERIC_SHARE * (known + len(strays)):
            return as_text, _about_strays(as_text, strays)
        if len(strays) or not self.bounds:
            return column, _about_strays(column, strays)
        return column, Message(
            "“{name}” has limits such as {cell}. A value below a limit counts as half of it",
            name=name,
            cell=self.bounds[0][:40],
        )

    def _are_durations(self) -> bool:
        """1:30:00 is a time of day, unless the file, the name or an hour past 24 says otherwise."""
        clocks, enough = filter(_CLOCK.match, self.sample), NUMERIC_SHARE * len(self.sample)
        hours = [int(cell.lstrip("-").partition(":")[0][:9]) for cell in clocks]
        if self.declared.kind or self.declared.storage.name == "Duration":
            return bool(hours) and self.declared.storage.name == "Duration"
        worded = [*filter(None, map(_WORDED.match, self.sample))]
        units = {at for match in worded for at, amount in enumerate(match.groups()) if amount}
        if len(units) > 1 and len(worded) >= enough:
            is_spelled_out = any(len(match[0]) > 4 for match in worded)  # 2d and 3h may be names
            return is_spelled_out or mentions(self.name, "duration", "series")
        return len(hours) >= max(1, enough) and (max(hours) > 24 or mentions(self.name, "duration"))


def _with_units_named(column: Column, note: Message | None) -> tuple[Column, Message | None]:
    """Point out a mix of units. Among fractions such as 0.15, 12% is 0.12."""
    assert column.numbers is not None
    numbers, texts = column.numbers, column.cells.texts()
    signs = texts.str.extract(f"({numerals.UNIT_SIGN})").str.normalize("NFKC")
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
        return column, note
    return column, Message(
        "“{name}” mixes units, which are not converted: {units}",
        name=column.name,
        units=", ".join(units),
    )


def _are_bands(column: Column) -> bool:
    """Whether cells are ordered answers, such as 0, 1, 2 and 3+."""
    is_few = column.cells.texts().n_unique() <= _MOST_BANDS
    return is_few and in_order(column.classes().names) is not None


def _finite(name: str, cells: NumberCells) -> tuple[Column, Message | None]:
    infinite = np.isinf(cells.values)
    if not infinite.any():
        return Column(name, "feature", cells, cells.values), None
    as_text = TextCells(cells.texts())
    column = Column(name, "feature", as_text, np.where(infinite, np.nan, cells.values))
    return column, _about_strays(column, np.flatnonzero(infinite))


def _about_strays(column: Column, rows: Rows) -> Message | None:
    """The count is a `note` within the message, so that a report can say it without the cell."""
    if not len(rows):
        return None
    name, count, row = column.name, len(rows), int(rows[0])
    note = (
        Message("“{name}” is read as text. Cells that are not numbers: {n}", name=name, n=count)
        if column.numbers is None
        else Message(
            "Cells of “{name}” that are not numbers count as missing: {n}", name=name, n=count
        )
    )
    cell = column.text_at(row)[:40]
    return Message("{note}, first “{cell}” in row {row}", note=note, cell=cell, row=row + 1)
