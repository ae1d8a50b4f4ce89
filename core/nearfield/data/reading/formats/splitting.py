"""Splitting blocks of text into columns, and dealing with rows of the wrong length."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Mask
from nearfield.data.reading.formats.blocks import Block
from nearfield.data.reading.grid import SPLIT_SHARE
from nearfield.data.reading.numerals import PlainNumbers
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint, core_count, map_items

if TYPE_CHECKING:
    import polars as pl

_SPARE_THREADS = 2  # each of ours sleeps while polars splits its block


@dataclass(frozen=True)
class _Part:
    frame: pl.DataFrame
    numbers: Floats | None
    short: Mapping[int, int] = field(default_factory=dict)  # the line of each row that lacks cells
    doubled: Sequence[int] = ()  # the lines of rows with doubled tabs


def split_blocks(
    body: Generator[Block, None, None], width: int, length: int, decimal: str | None
) -> tuple[list[pl.Series], PlainNumbers | None, dict[int, int], list[Message]]:
    """Return the columns, their plain numbers, each short row's line, and notes.

    `length` is about the blocks' size. Without a `decimal` mark, no numbers are read.
    """
    import polars as pl

    found: dict[int, _Part] = {}
    turn, done = threading.Lock(), 0

    def work(_: int) -> None:
        """Each thread in its turn reads a block, then splits it while another reads the next."""
        nonlocal done
        try:
            while True:
                with turn:
                    if (block := next(body, None)) is None:
                        return
                    done += len(block.data)
                    checkpoint(SPLIT_SHARE * min(1, done / length))
                found[block.first_line] = _split(block, width, decimal)
        finally:
            with turn:
                body.close()  # so that a refusal stops the other threads too

    threads = core_count() + _SPARE_THREADS
    map_items(work, range(threads), threads)
    parts = [found[line] for line in sorted(found)]
    frames = [part.frame for part in parts] or [_frame(b"", ",", width)]
    starts = zip(itertools.accumulate(map(len, frames), initial=0), parts, strict=False)
    short = {start + row: line for start, part in starts for row, line in part.short.items()}
    numbers = [part.numbers for part in parts if part.numbers is not None]
    plain = PlainNumbers(numbers, decimal) if decimal and numbers else None
    return pl.concat(frames, rechunk=False).get_columns(), plain, short, _notes(parts)


def _split(block: Block, width: int, decimal: str | None) -> _Part:
    import polars as pl

    separators = block.unquoted(block.separator)
    if np.count_nonzero(separators) == block.rows * (width - 1):
        try:
            return _part(block.data, block.separator, width, decimal)
        except pl.exceptions.PolarsError:
            pass  # a long row and a short one made up for each other
    return _split_uneven(block, separators, width, decimal)


def _split_uneven(block: Block, separators: Mask, width: int, decimal: str | None) -> _Part:
    """Pad short rows, and cut long ones where nothing is lost."""
    ends = np.flatnonzero(block.unquoted("\n"))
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
    part = _part(b"".join([*pieces, block.data[at:]]), block.separator, width, decimal)
    has_text = (part.frame.to_series().str.strip_chars().fill_null("") != "").to_numpy()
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


def _part(data: bytes, separator: str, width: int, decimal: str | None) -> _Part:
    frame = _frame(data, separator, width)
    if decimal is None:
        return _Part(frame, None)
    numbers = np.empty((width, len(frame)))
    kernels.decimals.read_rows(np.frombuffer(data, np.uint8), ord(separator), ord(decimal), numbers)
    return _Part(frame, numbers)


def _frame(data: bytes, separator: str, width: int) -> pl.DataFrame:
    import polars as pl

    # Under a header of ours, the first cells cannot be taken for the mark of a compressed file.
    header = separator.join(f"c{index}" for index in range(width)).encode() + b"\n"
    schema = {f"c{index}": pl.String for index in range(width)}
    quote = '"' if b'"' in data else None
    return pl.read_csv(header + data, separator=separator, schema=schema, quote_char=quote)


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
