"""k-means segments as a rule that assigns new rows without Nearfield."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.arrays import Floats
from nearfield.data.cells import MISSING_CLASS
from nearfield.data.column import Column
from nearfield.data.matching import read_like
from nearfield.data.table import free_names
from nearfield.export.delimited import headings_of
from nearfield.export.dialects import CENTRE, COORDINATE, Rule, write_sql, write_workbook
from nearfield.export.results import check_model
from nearfield.files import replacing
from nearfield.messages import InputError, Message
from nearfield.metrics import Metric
from nearfield.parallel import checkpoint
from nearfield.pipeline.encoders import Treatment
from nearfield.pipeline.formula import Formula, total
from nearfield.pipeline.recipe import Recipe, Shapes
from nearfield.pipeline.shaping import AGGREGATES
from nearfield.pipeline.variable import PLAIN, Variable, spelling
from nearfield.scene.preparing import options_of
from nearfield.scene.settings import Pane
from nearfield.scene.shaping import coverage

_UNSEEN, _MISSING = -1, -2  # in place of a level's number
_TRUTHS = ("true", "false", "1", "0", "yes", "no", "y", "n")  # a database rewrites these
_MOST_SIGNS = 8  # characters such as $ and %, each of which takes a step to remove
_SAMPLE = 2_000  # cells that show how a column's numbers are written
_USE = {
    ".sql": Message("Run this in SQLite or DuckDB, on a table called data."),
    ".xlsx": Message(
        "Paste rows under the headings of the sheet “data”, in that order. Other headings give "
        "#N/A. For more rows, select the whole last row that has formulas, and copy it down."
    ),
}


def write_rule(
    result: Result, pane: Pane, path: Path, translate: Callable[[str], str]
) -> list[Message]:
    """Write the rule in the dialect that the path's ending names. Return what it expects."""
    check_model(result)
    space, ending = result.space, path.suffix.lower()
    if not (isinstance(result, KMeansResult) and result.model) or space.dataset.photo:
        raise InputError("A rule needs the clusters of a table. Choose k-means.")
    table, recipe = space.dataset.flattened, space.recipe
    notes, formats = [_USE[ending], *_expectations(space)], {}
    values: dict[int, Formula] = {}
    for at in np.unique(recipe.sources).tolist():
        place, treatment = space.columns[at], recipe.treatments[at]
        values[at], formats[place], said = _read(place, table.columns[place], treatment)
        notes += said
    needed = [values[at] for at in values if not space.given[at].blank_is_an_answer]
    gaps = [value.call("lacks") for value in needed] or [Formula("+", (0, 0))]
    most_gaps = options_of(space.dataset, space.settings, True).most_gaps(len(values))
    coordinates, term, centres = _measuring(
        _transformed(recipe, values), result.model.cluster_centers_, result.metric
    )
    headings = headings_of(table)
    rule = Rule(
        [note.render(translate) for note in notes],
        [one if headings.count(one) == 1 else table.names[at] for at, one in enumerate(headings)],
        free_names([*table.names, "cluster", "cluster_name"])[-2:],
        coordinates,
        total(gaps).call("<", most_gaps + 1),
        term,
        centres,
        cluster_names(result.named(pane)),
        formats,
    )
    with replacing(path, checkpoint) as temporary:
        (write_sql if ending == ".sql" else write_workbook)(rule, temporary)
    return notes[:1] + notes[2:]


def _expectations(space: Space) -> list[Message]:
    """Say which table the rule takes, since it neither filters nor groups rows."""
    shaping, table = space.dataset.shaped.shaping, space.dataset.flattened
    used = [table.names[space.columns[at]] for at in np.unique(space.recipe.sources)]
    said = [Message("It needs these columns: {names}.", names=", ".join(used))]
    if shaping.per is not None:
        said.append(Message("Give it one row for each {name}, made as follows.", name=shaping.per))
        said += [
            Message(
                "{name}: {how} ({of}).", name=name, how=AGGREGATES[one.how], of=one.column or "*"
            )
            for name, one in zip(shaping.names[1:], shaping.aggregates, strict=True)
            if name in used
        ]
    if shaping.filters:
        said += [Message("It labels every row, but was fitted on some."), *coverage(space.dataset)]
    return said


def _read(place: int, column: Column, treatment: Treatment) -> tuple[Formula, str, list[Message]]:
    """Return a cell's value for its encoder, its format in a workbook, and what it must hold."""
    cell, name = Formula("cell", (place,)), column.name
    if treatment.kind == "date":
        if treatment.written == "%Y %m %d":
            return cell.call("date").named(), "General", []
        raise InputError(
            "A rule reads only dates such as 2024-03-31, and those of “{name}” are not. "
            "Let that column only describe.",
            name=name,
        )
    if treatment.kind in ("list", "text"):
        return cell.call("text").named(), "@", []
    if column.numbers is None:
        return _level(cell.call("text").named(), column, treatment), "@", []
    rows = np.flatnonzero(~np.isnan(column.numbers))[:_SAMPLE]
    texts = column.cells.take(rows).texts(0, len(rows)).to_list()
    signs = "".join(sorted({*re.sub(rf"[-+0-9eE.{column.decimal}]", "", "".join(texts))}))
    bare = [text.translate(dict.fromkeys(map(ord, signs))).replace(",", ".") for text in texts]
    said = []
    pairs = zip(texts, bare, column.numbers[rows].tolist(), strict=True)
    unread = [f"{text} = {x:.12g}" for text, digits, x in pairs if not _stands_for(digits, x)]
    if unread or len(signs) > _MOST_SIGNS:
        signs, example = "", unread[0] if unread else f"{texts[0]} = {bare[0]}"
        said = [Message("“{name}” must hold plain numbers: {example}.", name=name, example=example)]
    text = cell.call("text").without(signs)
    text = text.call("replace", ",", ".") if column.decimal == "," else text
    is_percent = "%" in signs
    value = cell.call("typed or", text.named().call("number"), 100 if is_percent else 1).named()
    if treatment.levels:
        places = {float(level): at for at, level in enumerate(treatment.levels) if level}
        value = (
            value.unless(*treatment.missing_codes)
            .call("look up", places)
            .or_else(value * 0 + _UNSEEN)
        )
    return value.named(), "0.0%" if is_percent else "General", said


def _stands_for(text: str, number: float) -> bool:
    try:
        return bool(np.isclose(float(text), number, 1e-6, 0))
    except ValueError:
        return False


def _level(text: Formula, column: Column, treatment: Treatment) -> Formula:
    """Try the likely spellings on the app's own reading of another file, and keep its answers."""
    kept = {*map(spelling, treatment.levels)}
    own = [name for name in column.classes().names if spelling(name) in kept]
    numbers = [float(name) for name in own if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", name)]
    likely = [*own, *(" ".join(name.split()) for name in own), *map(str.lower, own), *_TRUTHS]
    likely = [*dict.fromkeys([*likely, *map(str, numbers), *(f"{x:.15g}" for x in numbers)])]
    tried = read_like(Column.of_classes(column.name, likely, np.arange(len(likely))), column)
    places = Variable.of(tried, PLAIN).places_among(treatment.levels, _UNSEEN)
    found = {name: int(at) for name, at in zip(likely, places, strict=True) if at >= 0}
    loose = dict.fromkeys(sorted({*MISSING_CLASS, *column.declared.missing}), _MISSING)
    loose |= {name: at for name, at in found.items() if name == name.lower() and name not in loose}
    # SQLite changes the case of ASCII letters only.
    exact = {k: at for k, at in found.items() if loose.get(k.lower()) != at or _has_capital(k)}
    level = text.call("lower").call("look up", loose).or_else(_UNSEEN)
    level = text.call("look up", exact).or_else(level) if exact else level
    return level.named().unless(_MISSING)


def _has_capital(name: str) -> bool:
    return any(letter.isupper() and not letter.isascii() for letter in name)


def _transformed(recipe: Recipe, values: Mapping[int, Formula]) -> list[Formula]:
    """Say what `Recipe.transform` does to one row, given the value of each used source column."""
    pairs = ((at, recipe.treatments[at]) for at in values)
    own = {at: each.encoder.formulas(each, values[at]) for at, each in pairs}
    if shapes := recipe.shapes:
        family = _levelled(shapes, [own[at][0].named() for at in shapes.columns])
        own |= {at: [x] for at, x in zip(shapes.columns, family, strict=True)}
    found, scaling = [], recipe.scaling
    for feature, x in enumerate(x for columns in own.values() for x in columns):
        treatment = recipe.treatment_of(feature)
        if treatment.limits:
            x, (low, high) = x.named(), treatment.limits
            x = x.call("<", low).call("if", low, x.call(">", high).call("if", high, x))
        x = (x / treatment.knee).named().call("asinh") if treatment.knee else x
        x = x if scaling.fill is None else x.or_else(float(scaling.fill[feature]))
        found.append((x - float(scaling.offset[feature])) / float(scaling.unit[feature]))
    return found


def _levelled(shapes: Shapes, values: Sequence[Formula]) -> list[Formula]:
    means = [value * 0 + mean for value, mean in zip(values, shapes.means, strict=True)]
    found, expected, count = (
        total([each.or_else(0) for each in terms]).named()
        for terms in (values, means, [value * 0 + 1 for value in values])
    )
    if shapes.divides:
        return [value * expected / found.call("unless", 0) for value in values]
    return [value - (found - expected) / count.call("unless", 0) for value in values]


def _measuring(
    row: Sequence[Formula], centres: Floats, metric: Metric
) -> tuple[Sequence[Formula], Formula, Floats]:
    """Return a row's coordinates, one coordinate's part in its distance, and the centres'."""
    if metric.name == "haversine":
        (north, east), (up, round_) = (each.named() for each in row), centres.T
        row = [north.call("cos") * east.call(name) for name in ("cos", "sin")] + [north.call("sin")]
        centres = np.c_[np.cos(up) * np.cos(round_), np.cos(up) * np.sin(round_), np.sin(up)]
    if metric.name in ("cosine", "haversine"):
        lengths = np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-300)
        return row, COORDINATE * CENTRE * -1, centres / lengths
    if not 0 < metric.p < np.inf:
        raise InputError("A rule cannot be written for this distance. Choose another.")
    return row, (COORDINATE - CENTRE).call("abs").call("power", metric.p), centres
