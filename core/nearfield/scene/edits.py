"""What can be done to a dataset. Each edit returns a new one, which shares what it can."""

import itertools
import string
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from nearfield.arrays import Floats, Labels, Rows
from nearfield.data.table import Column, Role, Table
from nearfield.messages import InputError
from nearfield.scene.dataset import UNLABELLED, Dataset


def add_rows(dataset: Dataset, count: int, numbers: Mapping[int, Floats], code: int) -> Dataset:
    """Append rows of one class, which are blank but for these columns' numbers."""
    added = {**dict.fromkeys(dataset.edited, np.full(count, np.nan)), **numbers}
    return replace(
        dataset,
        alive=np.append(dataset.alive, np.ones(count, bool)),
        codes=np.append(dataset.codes, np.full(count, code, np.int32)),
        edited={at: np.append(dataset.numbers(at), values) for at, values in added.items()},
    )


def add_points(dataset: Dataset, columns: tuple[int, int], xy: Floats, code: int) -> Dataset:
    """Append a row for each point, with its coordinates in `columns`, and a weight of 1."""
    numbers = dict(zip(columns, xy.T, strict=True))
    if (weight := dataset.table.weight) is not None:
        numbers[weight] = np.ones(len(xy))
    return add_rows(dataset, len(xy), numbers, code)


def places(dataset: Dataset, columns: tuple[int, int], ids: Rows) -> Floats:
    return np.column_stack([dataset.numbers(column)[ids] for column in columns])


def set_numbers(dataset: Dataset, ids: Rows, numbers: Mapping[int, Floats]) -> Dataset:
    """Write numbers into existing rows, by column."""
    edited = dict(dataset.edited)
    for column, values in numbers.items():
        edited[column] = dataset.numbers(column).copy()
        edited[column][ids] = values
    return replace(dataset, edited=edited)


def place_points(dataset: Dataset, columns: tuple[int, int], ids: Rows, xy: Floats) -> Dataset:
    return set_numbers(dataset, ids, dict(zip(columns, xy.T, strict=True)))


def erase(dataset: Dataset, ids: Rows) -> Dataset:
    if not dataset.alive[ids].any():
        return dataset
    alive = dataset.alive.copy()
    alive[ids] = False
    return replace(dataset, alive=alive)


def relabel(dataset: Dataset, ids: Rows, code: int) -> Dataset:
    """A class that has gone since it was chosen is given to no row."""
    if code >= len(dataset.classes) or (dataset.codes[ids] == code).all():
        return dataset
    codes = dataset.codes.copy()
    codes[ids] = code
    return replace(dataset, codes=codes)


def add_class(dataset: Dataset) -> Dataset:
    """Add a class named by the first free letter: A, B, … Z, A2, B2, …"""
    suffixes = itertools.chain([""], map(str, itertools.count(2)))
    names = (letter + suffix for suffix in suffixes for letter in string.ascii_uppercase)
    name = next(name for name in names if name not in dataset.classes)
    return replace(dataset, classes=(*dataset.classes, name))


def delete_class(dataset: Dataset, code: int) -> Dataset:
    """Its rows stay, without a class. The later classes move up, with their chosen colours."""
    codes = np.where(dataset.codes == code, UNLABELLED, dataset.codes - (dataset.codes > code))
    return replace(
        dataset,
        codes=codes.astype(np.int32),
        classes=dataset.classes[:code] + dataset.classes[code + 1 :],
        colours={at - (at > code): colour for at, colour in dataset.colours.items() if at != code},
    )


def rename_classes(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """Give the first classes these names."""
    classes = _renamed(dataset.classes, dict(enumerate(names)))
    return dataset if classes == dataset.classes else replace(dataset, classes=classes)


def recolour_class(dataset: Dataset, code: int, colour: str) -> Dataset:
    return replace(dataset, colours={**dataset.colours, code: colour})


def rename_columns(dataset: Dataset, names: Mapping[int, str]) -> Dataset:
    table = dataset.table
    if (renamed := _renamed(table.names, names)) == table.names:
        return dataset
    columns = (
        old if name == old.name else replace(old, name=name, heading=None)
        for old, name in zip(table.columns, renamed, strict=True)
    )
    return replace(dataset, table=Table(columns, table.source))


def _renamed(names: tuple[str, ...], wanted: Mapping[int, str]) -> tuple[str, ...]:
    changed = {at: name.strip() for at, name in wanted.items() if name != names[at]}
    renamed = tuple(changed.get(at, name) for at, name in enumerate(names))
    for name in changed.values():
        if not name:
            raise InputError("A name cannot be empty.")
        if renamed.count(name) > 1:
            raise InputError("The name “{name}” is used twice. Choose another.", name=name)
    return renamed


def assign_roles(dataset: Dataset, roles: Sequence[Role]) -> Dataset:
    """Give the columns of `dataset.flattened` new roles."""
    return with_table(dataset, dataset.by_id.with_roles(roles))


def with_table(dataset: Dataset, table: Table) -> Dataset:
    """Go on from a table that holds all the edits, and has a row for each id.

    Painted classes that are still its label stay what they were, and become no column of it.
    """
    label = None if table.label is None else table.columns[table.label].cells
    if any(label is each.cells for each in dataset.by_id.columns[len(dataset.table.columns) :]):
        columns = (each for each in table.columns if each.cells is not label)
        return replace(dataset, table=Table(columns, table.source), edited={})
    if table.label is not None and not (present := dataset.unfiltered.alive).all():
        erased = np.flatnonzero(~present)  # their values are no classes
        table = table.with_texts(table.label, erased, (), np.full(len(erased), UNLABELLED))
    fresh = Dataset.of(table)
    chosen = {dataset.classes[code]: colour for code, colour in dataset.colours.items()}
    colours = {code: chosen[name] for code, name in enumerate(fresh.classes) if name in chosen}
    return replace(fresh, alive=dataset.alive, colours=colours, shaped=dataset.shaped)


def with_new_classes(dataset: Dataset, names: Sequence[str], codes: Labels) -> Dataset:
    """Add a label column, with a code for each row of `dataset.flattened`. Equal names merge.

    The classes that there were stay in the table, as an ignored column.
    """
    table, by_id = dataset.by_id, np.full(len(dataset.alive), UNLABELLED, np.int32)
    by_id[dataset.ids] = codes
    table = table.with_roles(["ignored" if role == "label" else role for role in table.roles])
    table = table.with_columns([Column.of_classes("label", names, by_id)])
    merged = table.columns[-1].cells.distinct()
    return Dataset(table, dataset.alive, merged.codes, merged.names, shaped=dataset.shaped)
