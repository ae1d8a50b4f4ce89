"""How an exported script comes by its data: from the opened file, or from a file beside it."""

import itertools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.result import Result
from nearfield.analysis.target import RegressionPoints
from nearfield.data.reading import read_table
from nearfield.data.table import Role, Table, side_by_side
from nearfield.export.source_code import call
from nearfield.messages import InputError

# Each array that a script may need: the name that it has there, and where a table keeps it.
_FROM_TABLE = {
    "X": "table.features()",
    "codes": "table.columns[{column}].classes().codes",
    "classes": "np.array(table.columns[{column}].classes().names)",
    "y": "table.columns[{column}].numbers",
}


@dataclass(frozen=True)
class Loading:
    lines: list[str]
    arrays: Mapping[str, NDArray[Any]]  # what the lines define
    companion: Path | None = None  # where they expect the arrays, under a name that no file has


def loading(result: Result, script: Path) -> Loading:
    """Read the opened file only if doing so now gives the very numbers that were fitted."""
    arrays, column = _arrays(result)
    if lines := _from_source(result, arrays, column, script):
        return Loading(lines, arrays)
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (script.with_name(f"{script.stem}-data{ending}.npz") for ending in endings)
    companion = next(path for path in names if not os.path.lexists(path))
    lines = [f"data = np.load({_located(companion, script)})"]
    return Loading([*lines, *(f"{name} = data[{name!r}]" for name in arrays)], arrays, companion)


def _arrays(result: Result) -> tuple[dict[str, NDArray[Any]], int | None]:
    """Return the arrays for all rows, with the column of the label or target if one is used."""
    space, dataset = result.space, result.space.dataset
    blocks = [dataset.block(column) for column in space.columns]
    X = side_by_side(blocks, len(dataset.alive))[dataset.ids]
    if isinstance(result, RegressionPoints) and result.target:
        y = dataset.flattened.columns[result.target.column].numbers
        assert y is not None
        return {"X": X, "y": y}, result.target.column
    if result.pane.mode == "knn":
        classes = {"codes": dataset.codes[dataset.ids], "classes": np.array(dataset.classes)}
        return {"X": X, **classes}, dataset.table.label
    return {"X": X}, None


def _from_source(
    result: Result, arrays: Mapping[str, NDArray[Any]], column: int | None, script: Path
) -> list[str]:
    dataset, used = result.space.dataset, {*result.space.columns}
    source = dataset.table.source
    if source.path is None or dataset.edited or len(dataset) != len(dataset.table):
        return []
    options: dict[str, Any] = dict(source.overrides)
    try:
        table = read_table(source.path, **options)
        roles: list[Role] = [
            "feature" if at in used else "ignored" if role == "feature" else role
            for at, role in enumerate(table.roles)
        ]
        if not _gives(table.with_roles(roles), arrays, column):
            return []
    except InputError:
        return []
    changes = zip(table.names, table.roles, roles, strict=True)
    if changed := {name: role for name, guess, role in changes if role != guess}:
        options["roles"] = changed
    return [
        call("table = read_table", [_located(source.path, script)], options),
        *(f"{name} = {_FROM_TABLE[name].format(column=column)}" for name in arrays),
    ]


def _gives(table: Table, arrays: Mapping[str, NDArray[Any]], column: int | None) -> bool:
    if not np.array_equal(table.features(), arrays["X"], equal_nan=True):
        return False
    if len(arrays) == 1:
        return True
    if column is None or column >= len(table.columns):
        return False
    if "y" in arrays:
        numbers = table.columns[column].numbers
        return numbers is not None and np.array_equal(numbers, arrays["y"], equal_nan=True)
    classes = table.columns[column].classes()
    return np.array_equal(classes.codes, arrays["codes"]) and np.array_equal(
        classes.names, arrays["classes"]
    )


def _located(file: Path, script: Path) -> str:
    """A file in the script's own folder is found wherever the two are moved to."""
    if file.parent.resolve() == script.parent.resolve():
        return f"Path(__file__).with_name({file.name!r})"
    return f"Path({str(file)!r})"
