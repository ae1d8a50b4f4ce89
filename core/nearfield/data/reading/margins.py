"""Trimming what surrounds the data in a sheet or text file, and saying what went."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from nearfield.arrays import Mask
from nearfield.data.cells import TextCells
from nearfield.data.reading.grid import CellGrid
from nearfield.data.reading.header import COMMENT, Layout
from nearfield.data.reading.numerals import PlainNumbers, is_missing, marks_of
from nearfield.data.table import Source
from nearfield.messages import Message
from nearfield.parallel import checkpoint, map_items

_FOOTNOTE = re.compile(r"[*†]|(sources?|notes?)\b|.*(: |\uff1a)", re.IGNORECASE)
_MOST_FOOTNOTES = 20


def trimmed_grid(
    columns: Sequence[TextCells],
    layout: Layout,
    source: Source,
    short: Mapping[int, int] | None = None,
    plain: PlainNumbers | None = None,
) -> CellGrid:
    """Drop blank rows, repeated headers, footnotes and empty edge columns.

    `short` gives the line of each row that had too few cells.
    """
    names = layout.headings and [*layout.headings, *[""] * len(columns)][: len(columns)]
    used = [
        index
        for index, texts in enumerate(columns)
        if (names and names[index].strip()) or _has_text(texts)
    ] or [0]
    span = slice(used[0], used[-1] + 1)
    columns, names = columns[span], names and names[span]
    plain = plain and plain.columns(span)
    keep, notes = _data_rows(columns, names, np.isnan(plain.column(0)) if plain else None)
    if lines := [line for row, line in (short or {}).items() if keep[row]]:
        notes.append(
            Message(
                "Short rows, whose last cells count as missing: {n}, first on line {line}",
                n=len(lines),
                line=lines[0],
            )
        )
    if not keep.all():
        rows = np.flatnonzero(keep)
        if not plain and keep[: len(rows)].all():
            columns = [TextCells(one.series[: len(rows)]) for one in columns]
        else:
            columns = map_items(lambda one: one.take(rows), columns)
        plain = plain and plain.take(rows)
    return CellGrid(
        columns,
        names,
        source.noting(*layout.notes, *notes),
        {index - span.start: role for index, role in layout.declared.roles.items()},
        {index - span.start: kind for index, kind in layout.declared.types.items()},
        may_have_summaries=True,
        plain=plain,
    )


def _has_text(texts: TextCells) -> bool:
    return any((texts.texts(0, rows).str.strip_chars() != "").any() for rows in (10, len(texts)))


def _rows_equal_to(columns: Sequence[TextCells], cells: Sequence[str], words: Mask | None) -> Mask:
    """Find the rows that hold just these cells. Most are ruled out by their first one.

    Outside `words`, the first cell is known to be a number.
    """
    if words is not None and not marks_of(cells[0]) and 2 * words.sum() < len(words):
        found = words.copy()
    else:  # blank text sorts before "!", and comparing is far quicker than stripping
        first = columns[0].series == cells[0] if cells[0].strip() else columns[0].series < "!"
        found = first.fill_null(not cells[0].strip()).to_numpy(writable=True)
    for texts, cell in zip(columns, cells, strict=True):
        checkpoint()
        rows = np.flatnonzero(found)
        if not len(rows):
            break
        left = (texts if found.all() else texts.take(rows)).series
        same = left == cell if cell.strip() else left.str.strip_chars().fill_null("") == ""
        found[rows] = same.fill_null(False).to_numpy()
    return found


def _data_rows(
    columns: Sequence[TextCells], names: list[str] | None, words: Mask | None
) -> tuple[Mask, list[Message]]:
    blank = _rows_equal_to(columns, [""] * len(columns), words)
    keep = ~blank
    notes: list[Message] = []
    if not keep.any():
        return keep, notes
    end = _end_of_data(columns, blank)
    if footnotes := np.count_nonzero(keep[end:]):
        notes.append(Message("Notes under the table are left out: {n}", n=footnotes))
    keep[end:] = False
    end = int(np.flatnonzero(keep)[-1]) + 1
    if len(columns) == 1:  # in a single column, a blank row is a missing value
        keep[keep.argmax() : end] = True
        return keep, notes
    if gaps := np.count_nonzero(blank[keep.argmax() : end]):
        notes.append(Message("Blank rows are left out: {n}", n=gaps))
    if names and (again := _rows_equal_to(columns, names, words) & keep).any():
        notes.append(Message("Repeats of the header are left out: {n}", n=int(again.sum())))
        keep &= ~again
    return keep, notes


def _end_of_data(columns: Sequence[TextCells], blank: Mask) -> int:
    """A footnote is text alone in the first column: set apart, under numbers, or unlike a name."""
    filled = np.flatnonzero(~blank)
    lone: list[int] = []
    for row in filled[:0:-1][:_MOST_FOOTNOTES].tolist() if len(columns) > 1 else []:
        cell = columns[0].text_at(row)
        if marks_of(cell) or is_missing(cell) or any(one.text_at(row) for one in columns[1:]):
            break
        lone.insert(0, row)
    is_under_numbers = bool(marks_of(columns[0].text_at(filled[-1 - len(lone)])))
    above = range(lone[0] if lone else 0)[-200:]
    longest = max((len(columns[0].text_at(row)) for row in above), default=0)

    def is_note(cell: str) -> bool:
        return bool(COMMENT.match(cell) or _FOOTNOTE.match(cell)) or len(cell) > 2 * longest + 20

    apart = (row for row in lone if blank[row - 1] or is_note(columns[0].text_at(row)))
    return lone[0] if lone and is_under_numbers else next(apart, len(blank))
