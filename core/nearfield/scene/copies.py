"""Adding copies of rows, which may come from another scene."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.data.table import Classes, Column, Table
from nearfield.scene import edits, typed
from nearfield.scene.dataset import Dataset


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
    return {*given.feature_names} <= {*own.feature_names}


def with_copies(dataset: Dataset, rows: Table) -> Dataset:
    """Append rows that it `can_take`. A copy does not get a name that is in use."""
    ids = len(dataset.alive) + np.arange(len(rows))
    dataset, names = typed.with_blank_rows(dataset, len(rows)), dataset.table.names
    for column in rows.columns:
        if column.role == "label":
            dataset = _with_classes(dataset, ids, column.classes())
        elif column.role == "id":
            dataset = _with_free_names(dataset, ids, column)
        elif dataset.table.columns[at := names.index(column.name)].numbers is None:
            table = dataset.table.padded(len(dataset.alive) - len(dataset.table))
            dataset = replace(dataset, table=table.with_cells(at, ids, column.cells))
        else:
            numbers = dataset.numbers(at).copy()
            numbers[ids] = column.numbers
            dataset = replace(dataset, edited={**dataset.edited, at: numbers})
    return dataset


def _with_classes(dataset: Dataset, ids: Rows, classes: Classes) -> Dataset:
    """Type each class into the first row that has it, and let the others follow."""
    _, firsts, like = np.unique(classes.codes, return_index=True, return_inverse=True)
    rows, names = np.sort(firsts), (*classes.names, "")
    cells = [[names[code]] for code in classes.codes[rows]]
    dataset = typed.with_cells(dataset, ["class"], ids[rows], cells)
    codes = dataset.codes.copy()
    codes[ids] = codes[ids[firsts]][like]
    return replace(dataset, codes=codes)


def _with_free_names(dataset: Dataset, ids: Rows, column: Column) -> Dataset:
    table, names = dataset.table, column.cells.texts(0, len(column))
    is_free = names.is_not_null()
    if (at := typed.name_column(table)) is not None:
        in_use = table.columns[at].cells.texts(0, len(table)).filter(dataset.alive[: len(table)])
        is_free &= ~names.is_in(in_use.implode())
    cells = [[name] for name in names.filter(is_free)]
    return typed.with_cells(dataset, ["name"], ids[is_free.to_numpy()], cells) if cells else dataset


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
