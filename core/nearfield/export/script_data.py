"""How an exported script comes by its data: from the opened file, or from a file beside it."""

import inspect
import os
import pprint
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.regression import RegressionPoints
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Mask, Rows
from nearfield.data.reading import read_table
from nearfield.data.table import Role, Table
from nearfield.estimator import Estimator
from nearfield.messages import InputError
from nearfield.pipeline.encoders import KIND_TITLES, Kind, reasons
from nearfield.pipeline.recipe import unscaled
from nearfield.pipeline.scaling import Preparation
from nearfield.pipeline.shaping import Shaping
from nearfield.pipeline.transformer import TablePreparation
from nearfield.pipeline.variable import Choice, Variable
from nearfield.scene.preparing import source_variables

Lines = list[str]
Arrays = dict[str, NDArray[Any]]

WIDTH, INDENT = 88, "    "
_SPELLED_OUT: dict[Kind, Choice] = {"log": "log", "ordered": "ordered", "categories": "categories"}


class ScriptData:
    """Writes the lines that define `X`, and the answers: the classes, target or weights."""

    def __init__(self, result: Result, script: Path) -> None:
        self._script = script
        self._space = space = result.space.plain or result.space
        self._keeps_gaps = result.space.embedding is not None and bool(space.filled.any())
        self._answers, self._answers_column = _answers(result)
        self._by_row = [name for name in self._answers if name != "classes"]
        found = source_variables(space.dataset, space.columns, space.settings, space.clustering)
        self._variables = [each.take(space.dataset.ids) for each in found]  # of all rows
        self._aside = np.flatnonzero(_rows_of(space.aside)).tolist() if space.aside else []
        names = (f"{script.stem}-data{f'-{n}' if n > 1 else ''}.npz" for n in count(1))
        self.companion = next(p for p in map(script.with_name, names) if not os.path.lexists(p))
        self.stored: Arrays = {}  # what the lines expect in the companion

    def lines(self) -> tuple[Lines, Lines]:
        """Return the lines that load the data, and those that prepare them."""
        loading, preparing = self._refitted() or self._by_figures()
        if self._aside:
            rows = "np.flatnonzero(usable)" if self._space.left_out else "np.arange(len(X))"
            preparing = [
                f"aside = {self._aside}  # these rows are labelled, but not fitted",
                *preparing,
                *(f"{name} = {name}[~np.isin({rows}, aside)]" for name in self._by_row),
                f"all_rows, X = X, X[~np.isin({rows}, aside)]",
            ]
        return loading, preparing

    def _refitted(self) -> tuple[Lines, Lines] | None:
        """Load a table and fit its preparation again, if that gives the same numbers."""
        prepare = self._automatic if self._space.settings.preset.infers else self._as_chosen
        if (table := self._read_again()) is not None:
            return (self._reading(table), lines) if (lines := prepare(table)) else None
        columns = {each.name: _cells(each) for each in self._variables}
        if not (self._space.settings.preset.infers and (lines := self._automatic(columns))):
            return None
        arrays = {f"column_{at}": cells for at, cells in enumerate(columns.values())}
        loading = self._storing({}, {**arrays, "names": np.array([*columns])})
        line = "table = {name: data[f'column_{at}'] for at, name in enumerate(data['names'])}"
        return [*loading, line], lines

    def _read_again(self) -> Table | None:
        """Read the opened file, if it lies beside the script and still gives the fitted values."""
        space, dataset = self._space, self._space.dataset
        source = dataset.table.source
        if source.path is None or dataset.edited or len(dataset.unfiltered) != len(dataset.table):
            return None
        if os.path.realpath(source.path.parent) != os.path.realpath(self._script.parent):
            return None  # a script is sent on, and a path names its owner's folders
        options: dict[str, Any] = dict(source.overrides)
        roles: list[Role] = [
            "feature" if at in space.columns else "ignored" if role == "feature" else role
            for at, role in enumerate(dataset.table.roles)
        ]
        with suppress(InputError):
            table = dataset.shaped.shaping.apply(read_table(source.path, **options))
            table = table.with_roles(roles[: len(table.columns)])
            if self._has_features(table) and self._has_answers(table):
                return table
        return None

    def _has_features(self, table: Table) -> bool:
        return all(
            table.names[at : at + 1] == (fitted.name,)
            and _same(_cells(Variable.of(table.columns[at], fitted.profile)), _cells(fitted))
            for at, fitted in zip(self._space.columns, self._variables, strict=True)
        )

    def _has_answers(self, table: Table) -> bool:
        if self._answers_column is None or self._answers_column >= len(table.columns):
            return not self._answers
        column, wanted = table.columns[self._answers_column], self._answers.values()
        if "codes" not in self._answers:
            return column.numbers is not None and _same(column.numbers, *wanted)
        classes = column.classes()
        return all(map(_same, (classes.codes, np.array(classes.names)), wanted))

    def _reading(self, table: Table) -> Lines:
        """Every column's role is spelled out, so that the script does not rest on guesses."""
        dataset = self._space.dataset
        source, shaping = dataset.table.source, dataset.shaped.shaping
        file, options = _beside(source.name), dict(source.overrides)
        roles = dict(zip(table.names, table.roles, strict=True))
        lines = [_call("table = read_table", [file], options | {"roles": roles})]
        if shaping != Shaping():
            steps = {name: step for name, step in vars(shaping).items() if step}
            lines = [
                _call("table = read_table", [file], options),
                _call("shaping = Shaping", [], steps),
                _call("table = shaping.apply(table).with_roles", [_literal([*table.roles])], {}),
            ]
        column = f"table.columns[{self._answers_column}]"
        code = {"codes": "{}.classes().codes", "classes": "np.array({}.classes().names)"}
        return lines + [
            f"{name} = {code.get(name, '{}.numbers').format(column)}" for name in self._answers
        ]

    def _storing(self, named: Arrays, others: Arrays) -> Lines:
        """Put arrays in the companion. The `named` ones and the answers become variables."""
        named = named | self._answers
        self.stored = named | others
        loading = f"data = np.load({_beside(self.companion.name)})"
        return [loading, *(f"{name} = data[{name!r}]" for name in named)]

    def _automatic(self, table: Table | Arrays) -> Lines | None:
        space, settings = self._space, self._space.settings
        names, treatments = space.dataset.table.names, space.recipe.treatments
        chosen = {names[at]: choice for at, choice in settings.choices if at in space.columns}
        found = {it.name: _SPELLED_OUT[it.kind] for it in treatments if it.kind in _SPELLED_OUT}
        units = settings.same_unit, space.recipe.scaling.kind == "none"
        for same_unit, choices in product(units, (found | chosen, chosen)):
            tried = TablePreparation(space.clustering, choices or None, same_unit, settings.shapes)
            with suppress(InputError):
                X = tried.fit(table, without=self._aside).transform(table)
                if np.array_equal(X[_rows_of(space)], space.X):
                    break
        else:
            return None
        without, gaps = ", without=aside" * bool(self._aside), ", keep_gaps=True" * self._keeps_gaps
        return [
            *(
                f"# {each.name!r}: {' '.join([f'{KIND_TITLES[each.kind]}.', *map(str, why)])!r}"
                for each in treatments
                if (why := reasons(each))
            ),
            constructed("preparation", tried),
            f"X = preparation.fit(table{without}).transform(table{gaps})",
            *self._leaving_out("preparation.has_features(table)"),
        ]

    def _as_chosen(self, table: Table) -> Lines | None:
        space, recipe = self._space, self._space.recipe
        if self._keeps_gaps or self._aside or recipe.shapes or table.feature_names != space.names:
            return None
        if any(each.kind not in ("number", "categories") for each in recipe.treatments):
            return None
        lines = ["X = table.features()", *self._leaving_out("~np.isnan(X).any(axis=1)")]
        if np.array_equal(space.X, space.raw):
            return lines
        tried = Preparation(recipe.scaling.kind, None if recipe.scaling.fill is None else "median")
        if not np.array_equal(tried.fit_transform(space.raw), space.X):
            return None
        return [*lines, constructed("preparation", tried), "X = preparation.fit_transform(X)"]

    def _by_figures(self) -> tuple[Lines, Lines]:
        """Store the columns ready for filling and scaling, and give the figures for those."""
        space, recipe, scaling = self._space, self._space.recipe, self._space.recipe.scaling
        X = unscaled(recipe.treatments).transform(recipe.levelled(self._variables))
        usable = _rows_of(space)
        usable[self._aside] = True
        lines = self._leaving_out("data['usable']")
        if scaling.fill is not None:
            lines += [array("fill", scaling.fill)]
            if self._keeps_gaps:
                lines += [f"fill[{np.flatnonzero(recipe.is_number).tolist()}] = np.nan"]
            lines += ["X = np.where(np.isnan(X), fill, X)"]
        if scaling.offset.any() or (scaling.unit != 1).any():
            lines += [array("offset", scaling.offset), array("unit", scaling.unit)]
            lines += ["X = (X - offset) / unit"]
        return self._storing({"X": X}, {"usable": usable}), lines

    def _leaving_out(self, usable: str) -> Lines:
        lines = [f"usable = {usable}  # the other rows lack values"]
        lines += [f"{name} = {name}[usable]" for name in ("X", *self._by_row)]
        return lines if self._space.left_out else []


def _answers(result: Result) -> tuple[Arrays, int | None]:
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


def _cells(variable: Variable) -> NDArray[Any]:
    if variable.kind == "date":
        return (1000 * variable.values).astype("datetime64[ms]")
    if variable.levels is None:
        return variable.values
    return np.take([*variable.levels, ""], variable.codes)


def _same(one: NDArray[Any], other: NDArray[Any]) -> bool:
    kind = one.dtype.kind
    return kind == other.dtype.kind and np.array_equal(one, other, equal_nan=kind != "U")


def _rows_of(space: Space) -> Mask:
    return np.isin(space.dataset.ids, space.ids)


def _beside(name: str) -> str:
    return f"Path(__file__).with_name({name!r})"


def _call(start: str, sources: Sequence[str], keywords: Mapping[str, object]) -> str:
    """Return `start(sources, keywords)`, on one line if it fits. `sources` are code already."""
    arguments = [*sources, *(f"{name}={_literal(value)}" for name, value in keywords.items())]
    line = f"{start}({', '.join(arguments)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    body = "".join(f"{argument},\n" for argument in arguments)
    return f"{start}(\n{textwrap.indent(body, INDENT)})"


def array(name: str, values: Floats | Rows) -> str:
    return _call(f"{name} = np.array", [_literal(values.tolist())], {})


def constructed(name: str, model: Estimator) -> str:
    """Leave out defaults, and what has no effect. An array is expected under its own name."""
    defaults, given = inspect.signature(type(model)).parameters, model.get_params()
    if given.get("algorithm") != "minibatch":
        given.pop("batch_size", None)
    arrays = [key for key, value in given.items() if isinstance(value, np.ndarray)]
    always = ("n_clusters", "n_neighbors", "span")
    keywords = {
        key: value
        for key, value in given.items()
        if key not in arrays and (key in always or value != defaults[key].default)
    }
    return _call(f"{name} = {type(model).__name__}", [f"{key}={key}" for key in arrays], keywords)


def _literal(value: object) -> str:
    """Text becomes source through `repr` alone, and floats read back exactly."""
    width = WIDTH - len(INDENT)
    if not isinstance(value, dict):
        return pprint.pformat(value, width=width, compact=True, sort_dicts=False)
    # pprint would give each of a wide table's columns a line. No repr holds a NUL, so those can
    # stand for the spaces at which a line must not break.
    items = ", ".join(f"{key!r}: {each!r}".replace(" ", "\0") for key, each in value.items())
    lines = textwrap.wrap(items, width - 5, break_long_words=False, break_on_hyphens=False)
    return "{" + f"\n{INDENT}".join(lines).replace("\0", " ") + "}"
