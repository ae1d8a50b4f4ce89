"""How an exported script comes by its data: from the opened file, or from a file beside it."""

import inspect
import itertools
import os
import pprint
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.regression import RegressionPoints
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Rows
from nearfield.data.reading import read_table
from nearfield.data.table import Column, Role, Table
from nearfield.estimator import Estimator
from nearfield.messages import InputError
from nearfield.pipeline.shaping import Shaping
from nearfield.pipeline.variable import Variable
from nearfield.scene.preparing import source_variables

WIDTH = 88
_INDENT = "    "
# Each array that a script may need: the name that it has there, and where a table keeps it.
_FROM_TABLE = {
    "codes": "table.columns[{column}].classes().codes",
    "classes": "np.array(table.columns[{column}].classes().names)",
    "y": "table.columns[{column}].numbers",
    "sample_weight": "table.columns[{column}].numbers",
}


@dataclass(frozen=True)
class Loading:
    """Lines that define the features, as `table` or as `X`, and the answers."""

    lines: list[str]
    by_row: list[str]  # the names of the answers that have an entry for each row
    table: Table | Mapping[str, NDArray[Any]] | None = None  # what `table` will hold
    companion: Path | None = None  # where they expect `arrays`, under a name that no file has
    arrays: Mapping[str, NDArray[Any]] | None = None


def from_source(result: Result, script: Path) -> Loading | None:
    """Read the opened file, if it lies beside the script and still gives the fitted values.

    Every column's role is spelled out, so that the script does not rest on guesses.
    """
    space, dataset, (answers, column) = result.space, result.space.dataset, _answers(result)
    source, shaping = dataset.table.source, dataset.shaped.shaping
    if source.path is None or dataset.edited or len(dataset.unfiltered) != len(dataset.table):
        return None
    if os.path.realpath(source.path.parent) != os.path.realpath(script.parent):
        return None  # a script is sent on, and a path names its owner's folders
    options: dict[str, Any] = dict(source.overrides)
    roles: list[Role] = [
        "feature" if at in space.columns else "ignored" if role == "feature" else role
        for at, role in enumerate(dataset.table.roles)
    ]
    try:
        table = shaping.apply(read_table(source.path, **options))
        table = table.with_roles(roles[: len(table.columns)])
    except InputError:
        return None
    if max(space.columns) >= len(table.columns) or not _gives(table, answers, column):
        return None
    if not all(map(_is_read_from, all_rows(space), (table.columns[at] for at in space.columns))):
        return None
    named = dict(zip(table.names, table.roles, strict=True))
    lines = [call("table = read_table", [_located(source.path)], options | {"roles": named})]
    if shaping != Shaping():
        lines = [
            call("table = read_table", [_located(source.path)], options),
            call("shaping = Shaping", [], {key: one for key, one in vars(shaping).items() if one}),
            call("table = shaping.apply(table).with_roles", [_literal([*table.roles])], {}),
        ]
    lines += [f"{name} = {_FROM_TABLE[name].format(column=column)}" for name in answers]
    return Loading(lines, _by_row(answers), table)


def columns_beside(result: Result, script: Path) -> Loading:
    """Load the source columns, as `table`, from a file beside the script."""
    table = {variable.name: _cells(variable) for variable in all_rows(result.space)}
    arrays = {f"column_{at}": cells for at, cells in enumerate(table.values())}
    found = arrays_beside(result, script, {}, {**arrays, "names": np.array([*table])})
    line = "table = {name: data[f'column_{at}'] for at, name in enumerate(data['names'])}"
    return replace(found, lines=[*found.lines, line], table=table)


def arrays_beside(
    result: Result,
    script: Path,
    named: Mapping[str, NDArray[Any]],
    others: Mapping[str, NDArray[Any]] | None = None,
) -> Loading:
    """Load the answers and the `named` arrays from a file beside the script."""
    answers, _ = _answers(result)
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (script.with_name(f"{script.stem}-data{ending}.npz") for ending in endings)
    companion, arrays = next(p for p in names if not os.path.lexists(p)), {**named, **answers}
    lines = [f"data = np.load({_located(companion)})"]
    lines += [f"{name} = data[{name!r}]" for name in arrays]
    return Loading(lines, _by_row(answers), None, companion, {**arrays, **(others or {})})


def all_rows(space: Space) -> list[Variable]:
    """Return the source columns, with the rows that were left out or set aside."""
    variables = source_variables(space.dataset, space.columns, space.settings, space.clustering)
    return [variable.take(space.dataset.ids) for variable in variables]


def _by_row(answers: Mapping[str, NDArray[Any]]) -> list[str]:
    return [name for name in answers if name != "classes"]


def _cells(variable: Variable) -> NDArray[Any]:
    if variable.kind == "date":
        return (1000 * variable.values).astype("datetime64[ms]")
    if variable.levels is None:
        return variable.values
    return np.take([*variable.levels, ""], np.nan_to_num(variable.values, nan=-1).astype(int))


def _answers(result: Result) -> tuple[dict[str, NDArray[Any]], int | None]:
    """Return the label, target or weight of all rows, if one is used, with its column."""
    dataset = result.space.dataset
    if isinstance(result, RegressionPoints) and result.target:
        y = dataset.flattened.columns[result.target.column].numbers
        assert y is not None
        y = np.where(np.isin(y, result.target.missing_codes), np.nan, y)
        return {"y": y}, result.target.column
    if result.pane.settings.needs_classes:
        classes = {"codes": dataset.codes[dataset.ids], "classes": np.array(dataset.classes)}
        return classes, dataset.table.label
    if (weight := dataset.table.weight) is not None:
        return {"sample_weight": dataset.numbers(weight)[dataset.ids]}, weight
    return {}, None


def _is_read_from(variable: Variable, column: Column) -> bool:
    found = Variable.of(column, variable.profile)
    if (found.name, found.levels is None) != (variable.name, variable.levels is None):
        return False
    return np.array_equal(_cells(found), _cells(variable), equal_nan=found.levels is None)


def _gives(table: Table, answers: Mapping[str, NDArray[Any]], column: int | None) -> bool:
    if not answers:
        return True
    if column is None or column >= len(table.columns):
        return False
    if "codes" not in answers:
        numbers, (wanted,) = table.columns[column].numbers, answers.values()
        return numbers is not None and np.array_equal(numbers, wanted, equal_nan=True)
    classes = table.columns[column].classes()
    return np.array_equal(classes.codes, answers["codes"]) and np.array_equal(
        classes.names, answers["classes"]
    )


def _located(file: Path) -> str:
    return f"Path(__file__).with_name({file.name!r})"


def call(start: str, sources: Sequence[str], keywords: Mapping[str, object]) -> str:
    """Return `start(sources, keywords)`, on one line if it fits. `sources` are code already."""
    arguments = [*sources, *(f"{name}={_literal(value)}" for name, value in keywords.items())]
    line = f"{start}({', '.join(arguments)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    body = "".join(f"{argument},\n" for argument in arguments)
    return f"{start}(\n{textwrap.indent(body, _INDENT)})"


def array(name: str, values: Floats | Rows) -> str:
    return call(f"{name} = np.array", [_literal(values.tolist())], {})


def constructed(name: str, model: Estimator) -> str:
    """Leave out the defaults. An array is expected under its parameter's name."""
    defaults, given = inspect.signature(type(model)).parameters, model.get_params()
    arrays = [key for key, value in given.items() if isinstance(value, np.ndarray)]
    always = ("n_clusters", "n_neighbors", "span")
    keywords = {
        key: value
        for key, value in given.items()
        if key not in arrays and (key in always or value != defaults[key].default)
    }
    return call(f"{name} = {type(model).__name__}", [f"{key}={key}" for key in arrays], keywords)


def _literal(value: object) -> str:
    """Text becomes source through `repr` alone, and floats read back exactly."""
    if isinstance(value, dict):  # pprint would give each of a wide table's columns a line
        lines = [""]
        for item in (f"{key!r}: {each!r}, " for key, each in value.items()):
            if lines[-1] and len(lines[-1] + item) > WIDTH - 2 * len(_INDENT):
                lines.append("")
            lines[-1] += item
        return "{" + f"\n{_INDENT}".join(map(str.rstrip, lines)).removesuffix(",") + "}"
    return pprint.pformat(value, width=WIDTH - len(_INDENT), compact=True, sort_dicts=False)
