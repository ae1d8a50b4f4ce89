"""Finding rows that were entered more than once, or that come from one subject.

A copy predicts its original perfectly, which says nothing about a new row. But where the columns
have few values, different cases agree in all of them by chance, and so will a new one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Rows
from nearfield.data.column import Column
from nearfield.data.reading.headings import says_id
from nearfield.data.table import Table

# Repeats are put down to chance if independent columns would give this share of them, or if
# this share of the sets of rows with the same features disagree on the target.
EXPECTED_SHARE, DISAGREEING_SHARE = 0.25, 0.15


def first_copies(table: Table, rows: Rows, features: Sequence[int], target: int | None) -> Rows:
    """Return for each of `rows` the place among them of the first that equals it.

    Ids are overlooked, since saving a table with its row numbers makes every row differ.
    """
    firsts, columns = np.arange(len(rows)), table.columns
    used = sorted((columns[at] for at in features), key=lambda column: column.numbers is None)
    places, groups = _repeated(used, rows, firsts, np.zeros(len(rows), np.int64))
    if not len(places) or _chance_pairs(used, rows) >= EXPECTED_SHARE * _pairs(groups):
        return firsts
    if target is not None:
        _, members = np.unique(_split(groups, columns[target], rows[places]), return_index=True)
        if np.mean(np.unique(groups[members], return_counts=True)[1] > 1) > DISAGREEING_SHARE:
            return firsts
    others = (each for at, each in enumerate(columns) if at not in features and not _is_id(each))
    places, groups = _repeated(others, rows, places, groups)
    _, first, numbers = np.unique(groups, return_index=True, return_inverse=True)
    firsts[places] = places[first[numbers]]
    return firsts


@dataclass(frozen=True, eq=False)
class Subjects:
    """Whose rows they are, where an id repeats."""

    name: str  # of the column
    of_row: Rows  # numbered from 0. A row without an id is a subject of its own.


def subjects_of(table: Table, rows: Rows, fewest: int, most: float) -> Subjects | None:
    """Take the first id that has from `fewest` to `most` different values among `rows`."""
    for column in (each for each in table.columns if each.role == "id"):
        cells = column.take(rows).cells.texts(0, len(rows)).str.strip_chars().replace("", None)
        if fewest <= cells.n_unique() - bool(cells.null_count()) <= most - cells.null_count():
            codes = cells.rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1
            codes[codes < 0] = codes.max() + 1 + np.arange(cells.null_count())
            return Subjects(column.name, codes)
    return None


def _is_id(column: Column) -> bool:
    return column.role == "id" or (column.role == "ignored" and says_id(column.name))


def _repeated(
    columns: Iterable[Column], rows: Rows, places: Rows, groups: Rows
) -> tuple[Rows, Rows]:
    """Split the groups by one column after another, and drop each row that is left alone."""
    for column in columns:
        if not len(places):
            break
        groups = _split(groups, column, rows[places])
        has_company = np.bincount(groups)[groups] > 1
        places, groups = places[has_company], groups[has_company]
    return places, groups


def _split(groups: Rows, column: Column, rows: Rows) -> Rows:
    codes = _codes(column, rows)
    return np.unique(groups * (codes.max() + 1) + codes, return_inverse=True)[1]


def _codes(column: Column, rows: Rows) -> Rows:
    """Number the different values from 0. Blank cells are equal."""
    if column.numbers is None:
        return column.take(rows).classes().codes.astype(np.int64) + 1
    return np.unique(column.numbers[rows], return_inverse=True)[1]


def _pairs(groups: Rows) -> float:
    sizes = np.bincount(groups).astype(float)
    return float(sizes @ (sizes - 1) / 2)


def _chance_pairs(columns: Sequence[Column], rows: Rows) -> float:
    """Return how many pairs of rows would agree in all these columns, were they independent."""
    every = len(rows) * (len(rows) - 1) / 2
    return every * float(np.prod([_pairs(_codes(column, rows)) / every for column in columns]))
