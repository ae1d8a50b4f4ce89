"""The table: named columns with roles, which keep every cell's original text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, Rows
from nearfield.data.cells import Cells, ClassCells
from nearfield.data.column import ROLES, Column, Role
from nearfield.data.kinds import profile
from nearfield.data.limits import check_size
from nearfield.data.photograph import Photo
from nearfield.files import Stamp, digest_of, stamp_of
from nearfield.messages import InputError, Message
from nearfield.parallel import map_chunks, map_items

__all__ = ["ROLES", "Column", "Role", "Source", "Table", "free_names"]


@dataclass(frozen=True)
class Doubt:
    """A reading that was taken, and the keyword of `read_table` that gives the other one."""

    note: Message
    other: Message  # as a command
    keyword: str
    value: object


@dataclass(frozen=True)
class Source:
    """The defaults describe a table that was made here, such as a painted one."""

    path: Path | None = None  # None also in a reopened scene, which keeps only name and size
    name: str = ""  # the file's name
    size: int = 0  # the file's length in bytes
    format: str | None = None  # a key of FORMATS
    encoding: str | None = None  # None where the format is not text
    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str = "."
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header: bool = True
    skipped_lines: int = 0  # above the header, or above the first row where there is none
    overrides: tuple[tuple[str, object], ...] = ()  # the keywords that it was read with
    assumptions: tuple[Message, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # their notes are among the assumptions
    photo: Photo | None = None  # whose pixels the rows are
    stamp: Stamp | None = field(default=None, compare=False)  # of the file, when it was read
    digest: str = ""  # of the file's contents, in a reopened scene
    is_edited: bool = False  # whether rows or cells have been changed by hand since

    def noting(self, *assumptions: Message | Doubt) -> Self:
        notes = (one.note if isinstance(one, Doubt) else one for one in assumptions)
        doubts = (one for one in assumptions if isinstance(one, Doubt))
        return replace(
            self, assumptions=(*self.assumptions, *notes), doubts=(*self.doubts, *doubts)
        )

    def digest_as_read(self) -> str:
        """Return the file's digest, or one that no file has if it was written again meanwhile."""
        if self.path is None or self.stamp is None:
            return self.digest
        return digest_of(self.path, self.stamp) if stamp_of(self.path) == self.stamp else "gone"

    def differs_from(self, path: Path) -> bool:
        """Whether a file holds something else than was read. Older scenes know only its size."""
        if (stamp := stamp_of(path)) is None or stamp == self.stamp:
            return False
        return stamp[1] != self.size or self.digest_as_read() not in ("", digest_of(path, stamp))

    def is_at(self, path: Path) -> bool:
        """Whether `path` is this source's file, by any spelling or link.

        A reopened scene knows only the file's name. Rows may have been added since, so neither
        size nor contents could tell that file from another, and any of that name counts.
        """
        try:
            target = Path(os.path.realpath(path))
            if self.path is not None:
                return target.samefile(self.path)
            names = (path.name.casefold(), target.name.casefold())
            return self.name.casefold() in names and target.is_file()
        except (OSError, ValueError):
            return False


_MADE_HERE = Source()


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Table:
    """Immutable. Each `with_` method returns a table that shares the columns it left alone."""

    columns: tuple[Column, ...]
    source: Source

    def __init__(self, columns: Iterable[Column], source: Source = _MADE_HERE) -> None:
        object.__setattr__(self, "columns", tuple(columns))
        object.__setattr__(self, "source", source)
        if len({len(column) for column in self.columns}) > 1:
            raise InputError("The columns differ in length. Give each one cell for every row.")

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {dict(zip(self.names, self.roles, strict=True))}>"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def roles(self) -> tuple[Role, ...]:
        return tuple(column.role for column in self.columns)

    @property
    def label(self) -> int | None:
        """The index of the label column."""
        return self.roles.index("label") if "label" in self.roles else None

    @property
    def weight(self) -> int | None:
        """The index of the column that says how many times each row counts in k-means."""
        return self.roles.index("weight") if "weight" in self.roles else None

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The names of the columns of `features()`."""
        return tuple(name for column in self._features() for name in _feature_names(column))

    def features(self, rows: slice = slice(None)) -> Floats:
        """Return a new float64 array of rows by features, with NaN where a cell is missing.

        A category has a 0/1 column for each value. Dates, lists, free text and categories of very
        many values are left out, as they need `TablePreparation`. A slice of the `rows` has the
        same columns as all of them.
        """
        check_size(len(self), width := len(self.feature_names))
        X = np.empty((len(range(len(self))[rows]), width))
        blocks = [_block(column, rows) for column in self._features()]

        def join(start: int, stop: int) -> None:  # in pieces that fit the cache
            np.concatenate([block[start:stop] for block in blocks], axis=1, out=X[start:stop])

        map_chunks(join, len(X) if blocks else 0, min(16 * width, 1024))
        return X

    def _features(self) -> list[Column]:
        features = (column for column in self.columns if column.role == "feature")
        return [one for one in features if one.numbers is not None or has_levels(one)]

    def with_roles(self, roles: Sequence[Role]) -> Table:
        """Give each column a role: "feature", "label", "weight", "id" or "ignored"."""
        if len(roles) != len(self.columns) or any(role not in ROLES for role in roles):
            raise InputError(
                "Give one role for each column ({count} in all). Choose from: {choices}.",
                count=len(self.columns),
                choices=", ".join(ROLES),
            )
        if list(roles).count("label") > 1:
            raise InputError("Only one column can be the label. Give the others another role.")
        if list(roles).count("weight") > 1:
            raise InputError("Only one column can be the weight. Give the others another role.")
        pairs = zip(self.columns, roles, strict=True)
        columns = (old if old.role == role else replace(old, role=role) for old, role in pairs)
        return Table(columns, self.source)

    def padded(self, count: int) -> Table:
        """Append `count` blank rows."""
        return self.take(np.append(np.arange(len(self)), np.full(count, -1))) if count else self

    def take(self, rows: ArrayLike) -> Table:
        """Return these rows, given by number or as a mask. Row -1 is a blank one."""
        given = np.asarray(rows)
        order = np.flatnonzero(given) if given.dtype == bool else given.astype(np.int64)
        return Table(map_items(lambda column: column.take(order), self.columns), self.source)

    def with_numbers(self, column: int, rows: ArrayLike, values: ArrayLike) -> Table:
        """Rewrite these cells of a column as numbers. NaN is blank."""
        new = np.ascontiguousarray(values, np.float64)
        edited = self.columns[column].with_numbers(np.asarray(rows, np.int64), new)
        return self._with(column, edited)

    def with_texts(
        self, column: int, rows: ArrayLike, names: Sequence[str], codes: ArrayLike
    ) -> Table:
        """Rewrite these cells of a column as `names[code]`. Code -1 is blank."""
        new = ClassCells(tuple(names), np.asarray(codes, np.int32))
        return self._with(column, self.columns[column].with_texts(np.asarray(rows, np.int64), new))

    def with_cells(self, column: int, rows: Rows, new: Cells) -> Table:
        """Rewrite these cells of a column of text."""
        return self._with(column, self.columns[column].with_cells(rows, new))

    def with_columns(self, new_columns: Iterable[Column]) -> Table:
        """Append columns. A name that is already taken gets a suffix."""
        new = list(new_columns)
        names = free_names([column.name for column in new], self.names)
        renamed = (replace(column, name=name) for column, name in zip(new, names, strict=True))
        return Table([*self.columns, *renamed], self.source)

    def _with(self, index: int, column: Column) -> Table:
        columns = list(self.columns)
        columns[index] = column
        return Table(columns, self.source)


def has_levels(column: Column) -> bool:
    """Whether a column is text that makes a 0/1 column for each of its values."""
    if column.numbers is not None:
        return False
    return profile(column).kind != "list" and not profile(column).describes


def _feature_names(column: Column) -> list[str]:
    if column.numbers is not None:
        return [column.name]
    return [f"{column.name}={level}" for level in column.classes().names]


def _block(column: Column, rows: slice) -> Floats:
    if column.numbers is not None:
        return column.numbers[rows, None]
    codes, count = column.classes().codes[rows], len(column.classes().names)
    block: Floats = (codes[:, None] == np.arange(count)).astype(float)
    block[codes < 0] = 0.0 if profile(column).is_tick else np.nan
    return block


def free_names(wanted: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """Return the wanted names, with _2, _3, … on those that are taken or repeated."""
    used, reserved, names = set(taken), set(wanted), []
    suffixes: dict[str, int] = {}
    for stem in wanted:
        name = stem
        while name in used or (name != stem and name in reserved):
            suffixes[stem] = suffixes.get(stem, 1) + 1
            name = f"{stem}_{suffixes[stem]}"
        used.add(name)
        names.append(name)
    return names
