"""What a format's reader is given, and what it gives back."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from nearfield.arrays import Rows
from nearfield.data import pl
from nearfield.data.cells import Cells, DeclaredType
from nearfield.data.column import Role
from nearfield.data.table import Doubt, Source
from nearfield.messages import InputError, Message
from nearfield.parallel import Cancelled, checkpoint

SPLIT_SHARE = 0.6  # of the progress bar; the rest is for finding the numbers
NO_ROWS = Message("There are no rows of data to read. Choose a table that has some.")


@dataclass(frozen=True)
class Choices:
    """What the caller has decided. None leaves it to be guessed."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_lines: int | None = None
    sheet: str | int | None = None
    all_rows: bool | None = None
    stack: bool | None = None


@dataclass(frozen=True)
class CellGrid:
    """The cells below the header, before they are read as numbers and given roles."""

    columns: Sequence[Cells]
    headings: Sequence[str] | None
    source: Source
    roles: Mapping[int, Role] = field(default_factory=dict)  # those that the file states
    types: Mapping[int, DeclaredType] = field(default_factory=dict)  # likewise
    decimal: str | None = None  # the mark that the format itself writes
    textual: Collection[int] = ()  # columns of text, however like numbers their cells look
    may_have_summaries: bool = False  # whether people lay such a table out, with totals

    def take(self, rows: Rows) -> CellGrid:
        return replace(self, columns=[cells.take(rows) for cells in self.columns])


def only_one_read(name: str, names: Sequence[str]) -> Message:
    others = ", ".join(other for other in names if other != name)[:200]
    return Message("“{name}” is read, and not {others}", name=name, others=others)


def keeping_rows(note: Message) -> Doubt:
    return Doubt(note, Message("Keep those rows"), "all_rows", True)


@contextmanager
def refusing(message: Message) -> Iterator[None]:
    """Turn whatever a parser raises on damaged bytes into one refusal.

    Libraries written in Rust report some damage as a panic, which is not an `Exception`.
    """
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        raise InputError(message) from error


def damaged(source: Source) -> Message:
    return Message(
        "{name} is damaged, or is not the kind of file that its name says. "
        "Save it again from the program that made it.",
        name=source.name,
    )


# Gathering rows of Python strings into columns.


_BATCH_CELLS = 20_000
_FEWEST_ROWS = 64


def columns_of(rows: Iterable[Sequence[str | None]], width: int, count: int) -> list[pl.Series]:
    """Turn about `count` rows of `width` cells into columns, a batch at a time."""
    columns = [pl.Series(dtype=pl.String) for _ in range(width)]
    remaining, size = iter(rows), max(_FEWEST_ROWS, _BATCH_CELLS // width)
    while batch := list(itertools.islice(remaining, size)):
        checkpoint(SPLIT_SHARE * min(1, len(columns[0]) / max(count, 1)))
        for column, cells in zip(columns, zip(*batch, strict=True), strict=True):
            column.append(pl.Series(values=cells, dtype=pl.String))
    return [column.rechunk() for column in columns]
