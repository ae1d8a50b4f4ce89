"""What a format's reader is given, and what it gives back."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import BinaryIO

from nearfield.data import pl
from nearfield.data.cells import Cells, DeclaredType
from nearfield.data.column import Role
from nearfield.data.headings import plain_name
from nearfield.data.table import Doubt, Source
from nearfield.messages import InputError, Message
from nearfield.parallel import Cancelled, checkpoint

SPLIT_SHARE = 0.6  # of the progress bar; the rest is for finding the numbers
NO_ROWS = Message("There are no rows of data to read. Choose a table that has some.")
_BATCH_CELLS, _FEWEST_ROWS = 20_000, 64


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

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError("{text!r} is not a decimal mark. Use '.' or ','.", text=self.decimal)
        if not isinstance(self.header, bool | None):
            raise InputError("header must be True or False. Use skip_lines to say where it is.")
        if not isinstance(self.skip_lines, int | None) or (self.skip_lines or 0) < 0:
            raise InputError("skip_lines must be a whole number, 0 or more.")


@dataclass(frozen=True)
class CellGrid:
    """The cells below the header, before they are read as numbers and given roles."""

    columns: Sequence[Cells]
    headings: Sequence[str] | None
    source: Source
    roles: Mapping[int, Role] = field(default_factory=dict)  # those that the file states
    types: Mapping[int, DeclaredType] = field(default_factory=dict)  # likewise
    decimal: str | None = None  # the mark that the format itself writes
    may_have_summaries: bool = False  # whether people lay such a table out, with totals


def start_of(file: BinaryIO) -> bytes:
    """Return the bytes that tell a file's format, and rewind it."""
    file.seek(0)
    start = file.read(2**12)
    file.seek(0)
    return start


def typed_grid(
    columns: Sequence[tuple[Cells, DeclaredType]],
    headings: Sequence[str],
    source: Source,
    roles: Mapping[int, Role],
) -> CellGrid:
    """In a format that has types, strings that could have been stored as numbers are text."""
    types = {at: declared for at, (_, declared) in enumerate(columns)}
    strings = [at for at, one in types.items() if one.storage.name == "String"]
    for at in strings if len(strings) < len(columns) else ():
        texts = columns[at][0].texts()
        if texts.cast(pl.Float64, strict=False).null_count() == texts.null_count():
            types[at] = replace(types[at], kind="text")
    return CellGrid([cells for cells, _ in columns], headings, source, roles, types, ".")


def sheet_named(sheets: Sequence[str], chosen: str | int) -> str:
    """Return the sheet that a name or a number from 0 stands for."""
    if isinstance(chosen, int) and 0 <= chosen < len(sheets):
        return sheets[chosen]
    if alike := [name for name in sheets if plain_name(name) == plain_name(str(chosen))]:
        return str(chosen) if chosen in alike else alike[0]
    raise InputError(
        "There is no sheet {name!r}. Choose from: {choices}.",
        name=chosen,
        choices=", ".join(sheets),
    )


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


def columns_of(rows: Iterable[Sequence[str | None]], width: int, count: int) -> list[pl.Series]:
    """Turn about `count` rows of `width` cells into columns, a batch at a time."""
    columns = [pl.Series(dtype=pl.String) for _ in range(width)]
    remaining, size = iter(rows), max(_FEWEST_ROWS, _BATCH_CELLS // width)
    while batch := list(itertools.islice(remaining, size)):
        checkpoint(SPLIT_SHARE * min(1, len(columns[0]) / max(count, 1)))
        for column, cells in zip(columns, zip(*batch, strict=True), strict=True):
            column.append(pl.Series(values=cells, dtype=pl.String))
    return [column.rechunk() for column in columns]
