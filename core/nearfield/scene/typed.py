"""Typing and pasting into a dataset's cells."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from nearfield.arrays import Floats, Rows, check_range
from nearfield.data import pl
from nearfield.data.cells import ClassCells, TextCells
from nearfield.data.headings import plain_name
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.delimited import guess_separator, split_lines
from nearfield.data.reading.grid import NO_ROWS
from nearfield.data.reading.numerals import evident_mark, is_missing, marks_of, parse_numbers
from nearfield.data.table import Column, Table, has_levels
from nearfield.messages import InputError
from nearfield.scene import edits
from nearfield.scene.dataset import UNLABELLED, Dataset, as_edited
from nearfield.scene.scene import BLANK_CLASSES

# Where typing goes: a column of the table, or the names or classes, which need not have one yet.
Entry: TypeAlias = int | Literal["name", "class"]

FEW_ROWS = 50  # an example to work by hand has no more
NAME = "name"  # of the column that the first typed name adds
MOST_PASTED = 100_000  # cells; a larger table is better opened

_BOOK_POINT = re.compile(r"([^\s(),;:=]*) ?[:=]? ?\(([-+−.,;\d\s]+)\)")  # A1(2, 10)


def name_column(table: Table) -> int | None:
    return table.roles.index("id") if "id" in table.roles else None


def with_cells(
    dataset: Dataset, entries: Sequence[Entry], ids: Rows, cells: Sequence[Sequence[str]]
) -> Dataset:
    """Write a line of cells into each row. An id past the last one adds a row."""
    if (added := int(ids.max()) + 1 - len(dataset.alive)) > 0:
        dataset = _with_blank_rows(dataset, added)
    for entry, column in zip(entries, zip(*cells, strict=True), strict=True):
        texts = [text.strip() for text in column]
        if isinstance(entry, int) and (old := dataset.table.columns[entry]).numbers is not None:
            dataset = edits.set_numbers(dataset, ids, {entry: typed_numbers(texts, old.decimal)})
        else:
            dataset = _with_texts(dataset, entry, ids, texts)
    return dataset


def _with_blank_rows(dataset: Dataset, count: int) -> Dataset:
    check_size(len(dataset) + count, len(dataset.table.columns))
    return edits.add_rows(dataset, count, {}, UNLABELLED)


def _with_texts(dataset: Dataset, entry: Entry, ids: Rows, texts: Sequence[str]) -> Dataset:
    names = tuple(dict.fromkeys(filter(None, texts)))
    codes = ClassCells(tuple(texts), np.arange(len(texts), dtype=np.int32)).recoded(names)
    if entry == "class":
        return _with_classes(dataset, ids, ClassCells(names, codes))
    table = _for_text(dataset)
    column = name_column(table) if entry == "name" else entry
    if column is None:
        blank = Column.of_classes(NAME, (), np.full(len(table), -1), "id")
        column, table = len(table.columns), table.with_columns([blank])
    return replace(dataset, table=table.with_texts(column, ids, names, codes))


def _for_text(dataset: Dataset) -> Table:
    """Text is kept in the table itself, which grows to hold the added rows under their ids."""
    return as_edited(dataset.table.padded(len(dataset.alive) - len(dataset.table)))


def _with_classes(dataset: Dataset, ids: Rows, given: ClassCells) -> Dataset:
    """A new name makes a class. It takes over an unused one of a blank canvas, and its colour."""
    new = (name for name in given.names if name not in dataset.classes)
    spare = set(BLANK_CLASSES).difference(given.names) if dataset.table.label is None else set()
    kept = [
        next(new, name) if name in spare and code not in dataset.codes else name
        for code, name in enumerate(dataset.classes)
    ]
    classes, codes = (*kept, *new), dataset.codes.copy()
    codes[ids] = given.recoded(classes)
    return replace(dataset, codes=codes, classes=classes)


def typed_numbers(texts: Sequence[str], decimal: str = ".") -> Floats:
    """Read numbers as a file's would be read. A blank is NaN."""
    parsed = parse_numbers(pl.Series(texts, dtype=pl.String), evident_mark(texts) or decimal)
    if len(parsed.strays):
        raise InputError("“{text}” is not a number.", text=texts[parsed.strays[0]][:40])
    check_range(parsed.numbers, "X", allow_missing=True)
    return parsed.numbers


def copied_cells(text: str) -> list[list[str]]:
    """Split what a spreadsheet puts on the clipboard into lines of equally many cells."""
    _check_amount(text)
    lines = list(csv.reader(io.StringIO(text, newline=""), "excel-tab"))
    width = max(map(len, lines), default=0)
    return [line + [""] * (width - len(line)) for line in lines] if width else [[""]]


def book_points(text: str) -> list[tuple[str, list[str]]]:
    """Return the name and coordinates of each point written as in a book: A1(2, 10), A2(2, 5)."""
    return [(name, coordinates(inside)) for name, inside in _BOOK_POINT.findall(text)]


def coordinates(text: str) -> list[str]:
    """Split "2, 10", "2 10" or "2,10". Beside a space or a semicolon, a comma is a decimal mark."""
    parts = re.split(r",?[\s;]+", text.strip(" \t,;"))
    return parts if len(parts) > 1 else parts[0].split(",")


def with_pasted_rows(dataset: Dataset, text: str) -> Dataset:
    """Add a row for each line of some text. Only a first line that names the columns is none."""
    lines = _pasted_lines(text)
    if entries := _named_entries(dataset.table, lines[0]):
        lines = lines[1:]
    elif len(lines) > 1 and not dataset.table.source.name and not any(map(marks_of, lines[0])):
        lines = lines[1:]  # drawn points have no headings of their own, so any words are theirs
    if not lines:
        raise InputError(NO_ROWS)
    entries = entries or _entries_in_order(dataset, lines)
    return with_cells(dataset, entries, len(dataset.alive) + np.arange(len(lines)), lines)


def _pasted_lines(text: str) -> list[list[str]]:
    _check_amount(text)
    points = book_points(text)
    if points and re.fullmatch(r"(?:and|[\s,;.])*", _BOOK_POINT.sub("", text)):
        text = "\n".join("\t".join([name, *numbers]).strip() for name, numbers in points)
    lines = [line for line in io.StringIO(text, newline="") if line.strip()]
    if not lines:
        raise InputError(NO_ROWS)
    rows = split_lines(lines, "\t" if "\t" in text else guess_separator(lines)).rows
    width = max(at + 1 for row in rows for at, cell in enumerate(row) if cell.strip() or not at)
    return [[*row, *[""] * width][:width] for row in rows]


def entry_of(table: Table, column: int) -> Entry:
    if column == table.label:
        return "class"
    return "name" if column == name_column(table) else column


def _named_entries(table: Table, line: Sequence[str]) -> list[Entry]:
    """Read a line as headings if most of its cells name columns. One other may head the names."""
    known: dict[str, Entry] = {NAME: "name", "class": "class", "label": "class"}
    known |= {plain_name(name): entry_of(table, at) for at, name in enumerate(table.names)}
    found = [known.get(plain_name(cell)) for cell in line]
    if 2 * len({*found} - {None}) <= len(found):
        return []
    entries = [("class" if at else "name") if one is None else one for at, one in enumerate(found)]
    if len({*entries}) < len(entries) or None in found[1:-1]:
        raise InputError(
            "There is no column named {name}. Choose from: {choices}.",
            name=line[found.index(None)] if None in found else ", ".join(line),
            choices=", ".join(table.names)[:400],
        )
    return entries


def _entries_in_order(dataset: Dataset, lines: Sequence[Sequence[str]]) -> list[Entry]:
    """Without headings, a name may come before the features, and a class after them."""
    table, features, width = dataset.table, dataset.feature_columns, len(lines[0])
    is_number = [
        all(is_missing(cell) or marks_of(cell) for cell in cells)
        for cells in zip(*lines, strict=True)
    ]
    whole = [entry_of(table, at) for at in range(len(table.columns))]
    layouts: list[list[Entry]] = [[*features], whole, ["name", *features, "class"]]
    if not is_number[-1]:
        layouts.append([*features, "class"])
    if not is_number[0]:
        layouts.append(["name", *features])
    for entries in (each for each in layouts if len(each) == width):
        pairs = zip(entries, is_number, strict=True)
        if all(
            fits or isinstance(at, str) or table.columns[at].numbers is None for at, fits in pairs
        ):
            return entries
    raise InputError(
        "The pasted cells do not fit this table. Give each row a value for each of the {n} "
        "features, with a name before them or a class after them if you like. Where names or "
        "classes are numbers, add a line of headings.",
        n=len(features),
    )


def _check_amount(text: str) -> None:
    if sum(map(text.count, "\t\n,;")) > MOST_PASTED:
        raise InputError(
            "Up to {n:,} cells can be pasted into a table. Paste more as a new table.",
            n=MOST_PASTED,
        )


# Adding copies of rows, which may come from another scene.


def copied_rows(dataset: Dataset, ids: Rows | None) -> Table:
    """Return these rows as they now stand, or all of them."""
    table = dataset.flattened
    return table if ids is None else table.take(np.isin(dataset.ids, ids))


def can_take(dataset: Dataset, rows: Table) -> bool:
    """Whether the rows have just the dataset's features, and no cell of theirs would be lost."""
    own = {column.name: column for column in dataset.table.columns}
    given = {column.name: column for column in rows.columns}
    return (
        dataset.photo is None
        and all(dataset.table.names[at] in given for at in dataset.feature_columns)
        and all(
            _suits(column, own[name]) if name in own else column.role in ("label", "id")
            for name, column in given.items()
        )
    )


def _suits(given: Column, own: Column) -> bool:
    """A category that a feature has not seen would change the model's columns."""
    if given.role != own.role or own.role != "feature":
        is_number = own.numbers is not None and own.role not in ("label", "id")
        return given.role == own.role and not (is_number and given.numbers is None)
    if has_levels(own):
        return given.numbers is None and {*given.classes().names} <= {*own.classes().names}
    return (given.numbers is None) == (own.numbers is None)


def with_copies(dataset: Dataset, rows: Table) -> Dataset:
    """Append rows that it `can_take`. A copy does not get a name that is in use."""
    ids = len(dataset.alive) + np.arange(len(rows))
    dataset, names = _with_blank_rows(dataset, len(rows)), dataset.table.names
    for column in rows.columns:
        if column.role == "label":  # only the classes in use, in the order of their first rows
            dataset = _with_classes(dataset, ids, TextCells(column.classes().texts()).distinct())
        elif column.role == "id":
            dataset = _with_free_names(dataset, ids, column)
        elif dataset.table.columns[at := names.index(column.name)].numbers is None:
            dataset = replace(dataset, table=_for_text(dataset).with_cells(at, ids, column.cells))
        elif column.numbers is not None:
            dataset = edits.set_numbers(dataset, ids, {at: column.numbers})
    return dataset


def _with_free_names(dataset: Dataset, ids: Rows, column: Column) -> Dataset:
    table, names = dataset.table, column.cells.texts()
    is_free = names.is_not_null()
    if (at := name_column(table)) is not None:
        in_use = table.columns[at].cells.texts().filter(dataset.alive[: len(table)])
        is_free &= ~names.is_in(in_use.implode())
    free = names.filter(is_free).str.strip_chars().to_list()
    return _with_texts(dataset, "name", ids[is_free.to_numpy()], free) if free else dataset


def set_apart(
    dataset: Dataset, columns: tuple[int, int], ids: Rows, step: Callable[[Floats], Floats]
) -> Dataset:
    """Move copies by `step` for as long as the first of them would hide another point."""
    xy = edits.places(dataset, columns, ids)
    others = edits.places(dataset, columns, np.setdiff1d(dataset.ids, ids, assume_unique=True))
    while (others == xy[0]).all(axis=1).any():
        xy, before = step(xy), xy
        if (xy[0] == before[0]).all():  # the step is lost in the rounding
            break
    return edits.place_points(dataset, columns, ids, xy)
