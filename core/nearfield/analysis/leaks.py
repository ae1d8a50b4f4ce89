"""Finding columns that give the answer away, and so could not be known before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Rows
from nearfield.data.kinds import missing_rows
from nearfield.data.table import Table
from nearfield.messages import Message, listed

FEWEST_ROWS, SAMPLE = 30, 2000
FILLED_SHARE, BY_CHANCE = 0.5, 1e-6  # of its one class; and how unlikely that must be
MOST_PARTS, ROUNDING = 12, 0.005  # of a sum; and what may be left of the target's deviation


@dataclass(frozen=True)
class Leak:
    """Columns that are left out, and why."""

    columns: tuple[int, ...]  # of the table
    remark: Message


def find_leaks(
    table: Table, rows: Rows, columns: Sequence[int], y: NDArray[Any]
) -> tuple[Leak, ...]:
    """Look among some of a table's columns. `y` holds the classes or the amounts of its `rows`."""
    if len(rows) < FEWEST_ROWS:
        return ()
    find = _filled_for_one_class if y.dtype.kind == "i" else _parts_of_the_target
    return tuple(find(table, rows, columns, y))


def _filled_for_one_class(
    table: Table, rows: Rows, columns: Sequence[int], y: NDArray[Any]
) -> Iterator[Leak]:
    sizes = np.bincount(y)
    for at in columns:
        classes = y[~missing_rows(table.columns[at])[rows]]
        if not len(classes) or np.ptp(classes) or len(classes) < FILLED_SHARE * sizes[classes[0]]:
            continue
        if (sizes[classes[0]] / len(y)) ** len(classes) < BY_CHANCE:
            remark = Message(
                "“{name}” is left out: it is filled in for one class only.", name=table.names[at]
            )
            yield Leak((at,), remark)


def _parts_of_the_target(
    table: Table, rows: Rows, columns: Sequence[int], y: Floats
) -> Iterator[Leak]:
    """A blank part counts as 0. There may be several sums, such as by item and by month."""
    step = 1 + len(rows) // SAMPLE
    numbers = {
        at: np.nan_to_num(values[rows[::step]], posinf=0, neginf=0)
        for at in columns
        if (values := table.columns[at].numbers) is not None
    }
    while numbers and (parts := _adding_up_to(y[::step], np.array([*numbers.values()]))):
        found = tuple([*numbers][place] for place in sorted(parts))
        names = listed([table.names[at] for at in found])
        remark = Message("Left out, as they add up to the target: {names}.", names=names)
        if len(found) == 1:
            remark = Message("“{name}” is left out: it repeats the target.", name=names)
        yield Leak(found, remark)
        numbers = {at: values for at, values in numbers.items() if at not in found}


def _adding_up_to(y: Floats, columns: Floats) -> list[int]:
    """Return the columns that give `y` when added or subtracted, or one that is a multiple.

    They are found by forward selection.
    """
    scale = np.abs(y).max() or 1.0
    y, columns = y / scale, (columns / scale).clip(-1e100, 1e100)
    left, rest = y - y.mean(), columns - columns.mean(axis=1, keepdims=True)
    taken: list[int] = []
    tolerance, floors = ROUNDING * y.std(), 1e-12 * np.einsum("ij,ij->i", rest, rest)
    while len(taken) < min(MOST_PARTS, len(y) // 4) and left.std() > 1e-9 * tolerance:
        squares = np.einsum("ij,ij->i", rest, rest)
        gains = (rest @ left) ** 2 / np.where(squares > floors, squares, np.inf)
        if not gains.any():
            break
        taken.append(best := int(gains.argmax()))
        along = rest[best] / np.sqrt(squares[best])
        left, rest = left - (left @ along) * along, rest - np.outer(rest @ along, along)
        if left.std() <= tolerance and len(taken) == 1:
            return taken
        if left.std() <= tolerance:
            signs = np.linalg.lstsq(columns[taken].T, y)[0].round().clip(-1, 1)
            if np.sqrt(np.mean((y - signs @ columns[taken]) ** 2)) <= tolerance:
                return [at for at, sign in zip(taken, signs, strict=True) if sign]
    return []
