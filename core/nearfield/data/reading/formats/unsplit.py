"""The text of a long table's columns of fractions, kept as the file's lines until it is wanted.

A model needs only their numbers, and splitting off their text takes as long as all else.
"""

from __future__ import annotations

import bisect
import functools
import itertools
import re
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from nearfield.arrays import Rows
from nearfield.data.cells import TextCells, gathered
from nearfield.parallel import map_items

if TYPE_CHECKING:
    import polars as pl

_LINES_KEPT = 256
_CELLS_BY_LINE = 500_000  # after so many, it is quicker to have polars split them all


class Lines:
    """Blocks of whole rows, each with where its rows end. Threads may share it."""

    def __init__(
        self,
        blocks: Sequence[tuple[bytes, Rows]],
        separator: str,
        split: Callable[[bytes], pl.DataFrame],
        width: int,
    ) -> None:
        self._held: Sequence[tuple[bytes, Rows]] | pl.DataFrame = blocks
        self._firsts = list(itertools.accumulate((len(ends) for _, ends in blocks), initial=0))
        self._split, self._turn, self._width = split, threading.Lock(), width
        edge = re.escape(separator)
        self._find_cells = re.compile(rf'("(?:[^"]|"")*+"|[^{edge}\r\n]*)(?:{edge}|\r?\n)').findall
        self._recent: dict[int, list[str]] = {}
        self._lines_split = 0

    def __len__(self) -> int:
        return self._firsts[-1]

    def column(self, column: int) -> pl.Series:
        import polars as pl

        with self._turn:
            if isinstance(self._held, Sequence):
                frames = map_items(lambda block: self._split(block[0]), self._held)
                self._held = pl.concat(frames, rechunk=False)
            return self._held[f"c{column}"]

    def cells(self, column: int, rows: Rows) -> pl.Series:
        """Row -1 is a blank one."""
        import polars as pl

        is_few = (self._lines_split + len(rows)) * self._width <= _CELLS_BY_LINE
        if is_few and isinstance(self._held, Sequence):
            texts = [self.cell(column, row) if row >= 0 else None for row in rows.tolist()]
            return pl.Series(texts, dtype=pl.String)
        return TextCells(self.column(column)).take(rows).series

    def cell(self, column: int, row: int) -> str | None:
        if not isinstance(held := self._held, Sequence):
            cell: str | None = held[f"c{column}"][row]
            return cell
        if (cells := self._recent.get(row)) is None:
            block = bisect.bisect_right(self._firsts, row) - 1
            (data, ends), at = held[block], row - self._firsts[block]
            cells = self._find_cells(data[ends[at - 1] if at else 0 : ends[at]].decode())
            if len(self._recent) > _LINES_KEPT:
                self._recent.clear()
            self._recent[row], self._lines_split = cells, self._lines_split + 1
        text = cells[column] if column < len(cells) else ""
        return text[1:-1].replace('""', '"') if text.startswith('"') else text or None


class UnsplitCells(TextCells):
    """One column of those lines. A few cells are read from their own lines alone."""

    def __init__(self, lines: Lines, column: int, rows: Rows | None = None) -> None:
        self._lines, self._column, self._rows = lines, column, rows

    @functools.cached_property
    def series(self) -> pl.Series:
        if self._rows is None:
            return self._lines.column(self._column)
        return self._lines.cells(self._column, self._rows)

    def __reduce__(self) -> tuple[type[TextCells], tuple[pl.Series]]:
        return TextCells, (self.series,)

    def __len__(self) -> int:
        return len(self._lines if self._rows is None else self._rows)

    def text_at(self, row: int) -> str:
        row = range(len(self))[row] if self._rows is None else int(self._rows[row])
        return (row >= 0 and self._lines.cell(self._column, row)) or ""

    def texts(self, start: int, stop: int, decimal: str = ".") -> pl.Series:
        if len(span := range(len(self))[start:stop]) > _LINES_KEPT:
            return self.series[start:stop]
        return self.take(np.arange(span.start, span.stop)).series

    def take(self, rows: Rows) -> UnsplitCells:
        """`rows` are kept, and shared by the columns that take them, so never write to them."""
        own = rows if self._rows is None else gathered(self._rows, rows, -1)
        return UnsplitCells(self._lines, self._column, np.asarray(own, np.int64))
