"""Splitting blocks of text into columns, and dealing with rows of the wrong length."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.data.cells import TextCells
from nearfield.data.reading.formats.blocks import Block
from nearfield.data.reading.formats.unsplit import Lines, UnsplitCells
from nearfield.data.reading.grid import SPLIT_SHARE
from nearfield.data.reading.numerals import PlainNumbers
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint, core_count, map_items

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Fractions:
    """The columns of a long text that seem to hold plain fractions, and so are left unsplit."""

    columns: Collection[int]
    decimal: str


@dataclass(frozen=True)
class _Part:
    frame: pl.DataFrame  # all columns but the fractions
    numbers: Floats | None = None
    lines: tuple[bytes, Rows] | None = None
    short: Mapping[int, int] = field(default_factory=dict)  # the line of each row that lacks cells
    doubled: Sequence[int] = ()  # the lines of rows with doubled tabs


def split_blocks(
    body: Generator[Block, None, None], width: int, length: int, fractions: Fractions | None
) -> tuple[list[TextCells], PlainNumbers | None, dict[int, int], list[Message]]:
    """Return the columns, their plain numbers, each short row's line, and notes.

    `length` is about the blocks' size. Without `fractions`, no numbers are read.
    """
    import polars as pl

    found: dict[int, _Part] = {}
    turn, done, separator = threading.Lock(), 0, ","

    def work(_: int) -> None:
        """Each thread in its turn reads a block, then splits it while another reads the next."""
        nonlocal done, separator
        try:
            while True:
                with turn:
                    if (block := next(body, None)) is None:
                        return
                    done, separator = done + len(block.data), block.separator
                    checkpoint(SPLIT_SHARE * min(1, done / length))
                part = _part(block, width, fractions, padded=False)
                found[block.first_line] = part or _split_uneven(block, width, fractions)
        finally:
            with turn:
                body.close()  # so that a refusal stops the other threads too

    map_items(work, range(core_count()))
    parts = [found[line] for line in sorted(found)]
    frame = pl.concat([part.frame for part in parts] or [_frame(b"", ",", width)], rechunk=False)
    columns = {int(texts.name[1:]): TextCells(texts) for texts in frame}
    sizes = (len(part.lines[1] if part.lines else part.frame) for part in parts)
    starts = zip(itertools.accumulate(sizes, initial=0), parts, strict=False)
    short = {start + row: line for start, part in starts for row, line in part.short.items()}
    plain = None
    if fractions and parts:
        numbers = [part.numbers for part in parts if part.numbers is not None]
        plain, wanted = PlainNumbers(numbers, fractions.decimal), sorted(fractions.columns)
        split = partial(_frame, separator=separator, width=width, wanted=wanted)
        lines = Lines([part.lines for part in parts if part.lines], separator, split, width)
        columns |= {column: UnsplitCells(lines, column) for column in wanted}
    return [columns[column] for column in range(width)], plain, short, _notes(parts)


def _split_uneven(block: Block, width: int, fractions: Fractions | None) -> _Part:
    """Pad short rows, and cut long ones where nothing is lost."""
    separators, ends = block.unquoted(block.separator), np.flatnonzero(block.unquoted("\n"))
    starts = np.append(0, ends[:-1] + 1)
    widths = 1 + np.diff(np.searchsorted(np.flatnonzero(separators), ends), prepend=0)
    lines = block.first_line + np.searchsorted(
        np.flatnonzero(np.frombuffer(block.data, np.uint8) == ord("\n")), starts
    )
    pieces, doubled, at = [], [], 0
    for row in np.flatnonzero(widths > width).tolist():
        start, end = int(starts[row]), int(ends[row])
        cuts = [start - 1, *(start + np.flatnonzero(separators[start:end])).tolist(), end]
        cells = [block.data[left + 1 : right] for left, right in itertools.pairwise(cuts)]
        if any(cell.strip(b' "\r') for cell in cells[width:]):
            cells = _without_doubled_tabs(cells, block.separator, width, int(lines[row]))
            doubled.append(int(lines[row]))
        pieces += [block.data[at:start], block.separator.encode().join(cells[:width])]
        at = end
    mended = replace(block, data=b"".join([*pieces, block.data[at:]]))
    part = _part(mended, width, fractions, padded=True)
    assert part is not None
    firsts = _frame(mended.data, block.separator, width, [0]) if fractions else part.frame
    has_text = (firsts.to_series().str.strip_chars().fill_null("") != "").to_numpy()
    short = np.flatnonzero((widths < width) & (has_text | (widths > 1)))
    short_lines = dict(zip(short.tolist(), lines[short].tolist(), strict=True))
    return replace(part, short=short_lines, doubled=doubled)


def _without_doubled_tabs(cells: list[bytes], separator: str, width: int, line: int) -> list[bytes]:
    """Tabs typed to line columns up leave empty cells, without which the row fits exactly."""
    filled = [cell for cell in cells if cell.strip()]
    if separator != "\t" or len(filled) != width:
        raise InputError(
            "Line {line} has {count} cells, but the table's width is {width}. "
            "Put quotes around any cell that holds the separator, or choose another separator.",
            line=line,
            count=len(cells),
            width=width,
        )
    return filled


def _part(block: Block, width: int, fractions: Fractions | None, padded: bool) -> _Part | None:
    """Return None if a row has too many cells, or too few and is not to be `padded`."""
    import polars as pl

    data, separator, rows = block.data, block.separator, block.rows
    if fractions:
        text, numbers = np.frombuffer(data, np.uint8), np.empty((width, rows))
        marks, ends = (ord(separator), ord(fractions.decimal)), np.empty(rows, np.int64)
        if not (kernels.decimals.read_rows(text, *marks, numbers, ends) or padded):
            return None
        others = [column for column in range(width) if column not in fractions.columns]
        frame = _frame(data, separator, width, others) if others else pl.DataFrame()
        return _Part(frame, numbers, (data, ends))
    if padded:
        return _Part(_frame(data, separator, width))
    if np.count_nonzero(block.unquoted(separator)) == rows * (width - 1):
        with suppress(pl.exceptions.PolarsError):  # a long row and a short one may make up
            return _Part(_frame(data, separator, width))
    return None


def _frame(
    data: bytes, separator: str, width: int, wanted: list[int] | None = None
) -> pl.DataFrame:
    import polars as pl

    # Under a header of ours, the first cells cannot be taken for the mark of a compressed file.
    header = separator.join(f"c{index}" for index in range(width)).encode() + b"\n"
    schema = {f"c{index}": pl.String for index in range(width)}
    quote = '"' if b'"' in data else None
    return pl.read_csv(
        header + data, separator=separator, schema=schema, columns=wanted, quote_char=quote
    )


def _notes(parts: Sequence[_Part]) -> list[Message]:
    if not (doubled := [line for part in parts for line in part.doubled]):
        return []
    return [
        Message(
            "Rows whose doubled tabs are read as one: {n}, first on line {line}",
            n=len(doubled),
            line=doubled[0],
        )
    ]
