"""Finding the column that says whose rows they are, where each subject has several."""

from collections.abc import Sequence

import numpy as np

from nearfield.arrays import Rows
from nearfield.data.reading import headings
from nearfield.data.reading.traits import GLANCE, Traits, are_amounts

_ROWS, _COLUMNS = 20 * GLANCE, 50  # that are looked at
_EVEN = 0.6  # of the subjects have one number of rows; the others may have dropped out
_FEWEST_NAMED = 5  # fewer schools or plots are a category
_FEWEST_UNNAMED = 15  # more than a rating has steps, or a year has months
_MANY = 50  # so many equal batches of rows are subjects, however they are numbered


def is_subject(table: Sequence[Traits], at: int) -> bool:
    """Whether repeated whole numbers or words name patients, plots or the like.

    A heading is not enough, since "school" may count years. Without such a heading, the subjects
    must have equally many rows, and share out some other column, as chicks do their diets.
    """
    column, is_named = table[at], headings.says_subject(table[at].heading)
    if not column.heading or headings.says_scale(column.heading):
        return False
    if not is_named and headings.says_row_kind(column.heading):
        return False  # new rows will come from the same stores or countries
    if column.wholes is None:
        sizes = np.array([*column.tally.values()])
    else:
        numbers = column.wholes[:_ROWS]
        sizes = np.unique(numbers, return_counts=True)[1]
    if not (_FEWEST_NAMED if is_named else _FEWEST_UNNAMED) <= len(sizes) <= sizes.sum() / 2:
        return False
    is_even = bool(np.bincount(sizes)[2:].max() >= _EVEN * len(sizes))
    if column.wholes is not None:
        is_batched = np.count_nonzero(np.diff(numbers)) == len(sizes) - 1
        if is_named:
            is_spread = len(sizes) >= _FEWEST_UNNAMED and not are_amounts(numbers)
            return bool(is_even or is_batched or is_spread)
        is_counted = numbers.min() in (0, 1) and len(sizes) >= 0.8 * numbers.max()
        is_even = is_even and (is_counted or (is_batched and len(sizes) >= _MANY))
    elif is_named and column.has_digits:
        return True
    return is_even and _shares_out_another(table, _codes(column))


def _shares_out_another(table: Sequence[Traits], subjects: Rows) -> bool:
    """Whether some column varies between the subjects alone, and some of them agree in it."""
    rows = np.flatnonzero(subjects >= 0)
    _, firsts, places = np.unique(subjects[rows], return_index=True, return_inverse=True)
    others = (_codes(other)[rows] for other in table[:_COLUMNS])
    return any(
        0 < one.max(initial=0) < len(firsts) - 1 and (one[firsts][places] == one).all()
        for one in others
    )


def _codes(column: Traits) -> Rows:
    """Number the different values of the first rows from 0. A blank cell is -1."""
    if (numbers := column.column.numbers) is None:
        start = column.column.take(np.arange(min(_ROWS, len(column.column))))
        return start.classes().codes.astype(np.int64)
    numbers = numbers[:_ROWS]
    return np.where(np.isnan(numbers), -1, np.unique(numbers, return_inverse=True)[1])
