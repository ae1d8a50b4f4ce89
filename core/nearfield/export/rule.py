"""k-means segments as a rule that assigns new rows without Nearfield."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True, eq=False)
class _Reading:
    """How a rule reads the cells of one column."""

    value: Formula  # for the column's encoder
    format: str = "@"  # in a workbook, where this one keeps pasted text as it is
    is_unread: Formula | None = None  # 1 for a cell that is no gap, and that it would get wrong
    notes: Sequence[Message] = ()


def write_rule(
    result: Result, pane: Pane, path: Path, translate: Callable[[str], str]
) -> list[Message]:
    """Write the rule in the dialect that the path's ending names. Return what it expects."""
    check_model(result)
    space, ending = result.space, path.suffix.lower()
    if not (isinstance(result, KMeansResult) and result.model) or space.dataset.photo:
        raise InputError("A rule needs the clusters of a table. Choose k-means.")
    table, recipe = space.dataset.flattened, space.recipe
    read = {
        at: _read(space.columns[at], table.columns[space.columns[at]], recipe.treatments[at])
        for at in np.unique(recipe.sources).tolist()
    }
    values = {at: each.value for at, each in read.items()}
    notes = [_USE[ending], *_expectations(space), *(n for it in read.values() for n in it.notes)]
    gaps = [values[at].call("lacks") for at in values if not space.given[at].blank_is_an_answer]
    most_gaps = options_of(space.dataset, space.settings, True).most_gaps(len(values))
    gaps += [each.is_unread * (most_gaps + 1) for each in read.values() if each.is_unread]
    coordinates, term, centres = _measuring(
        _transformed(recipe, values), result.model.cluster_centers_, result.metric
    )
    headings = headings_of(table)
    rule = Rule(
        [note.render(translate) for note in notes],
        [one if headings.count(one) == 1 else table.names[at] for at, one in enumerate(headings)],
        free_names([*table.names, "cluster", "cluster_name"])[-2:],
        coordinates,
        total(gaps or [Formula("+", (0, 0))]).call("<", most_gaps + 1),
        term,
        centres,
        cluster_names(result.named(pane)),
        {space.columns[at]: each.format for at, each in read.items()},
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
        said.append(
            Message(
                "It does not group rows. Give it one row for each {name}, made as follows.",
                name=shaping.per,
            )
        )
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


def _read(place: int, column: Column, treatment: Treatment) -> _Reading:
    cell = Formula("cell", (place,))
    if treatment.kind == "date":
        if treatment.written != "%Y %m %d":
            raise InputError(
                "A rule reads only dates such as 2024-03-31, and those of “{name}” are not. "
                "Let that column only describe.",
                name=column.name,
            )
        text = cell.call("date").named()
        return _Reading(text, "General", _is_unread(cell, text.call("part", 1, 4).call("number")))
    if treatment.kind in ("list", "text"):
        return _Reading(cell.call("text").named())
    if column.numbers is None:
        return _Reading(_level(cell.call("text").named(), column, treatment))
    found = _amount(cell, column, column.numbers)
    if not treatment.levels:
        return found
    places = {float(level): at for at, level in enumerate(treatment.levels) if level}
    place_found = found.value.unless(*treatment.missing_codes).call("look up", places)
    return replace(found, value=place_found.or_else(found.value * 0 + _UNSEEN).named())


def _is_unread(cell: Formula, value: Formula) -> Formula:
    """Words such as "n/a" are gaps. A cell with a digit may mean something to Nearfield."""
    return cell.call("text").call("has digit").call("if", value.call("lacks"), 0)


def _amount(cell: Formula, column: Column, numbers: Floats) -> _Reading:
    """Drop the signs, such as $ and %, that the fitted cells show to leave a number unchanged."""
    rows, has_comma = np.flatnonzero(~np.isnan(numbers))[:_SAMPLE], column.decimal == ","
    texts = column.cells.take(rows).texts(0, len(rows)).to_list()
    meant = dict(zip(texts, numbers[rows].tolist(), strict=True))

    def signs_in(text: str) -> str:
        return "".join(sorted({*re.sub(rf"[-+0-9eE.:{column.decimal}]", "", text)}))

    def is_right(text: str, signs: str) -> bool | None:
        """Return None if no number is left."""
        digits = text.translate(dict.fromkeys(map(ord, signs + "." * has_comma)))
        try:
            return math.isclose(
                float(digits.replace(column.decimal, ".")), meant[text], rel_tol=1e-6
            )
        except ValueError:
            return None

    signs = signs_in("".join(text for text in meant if is_right(text, signs_in(text))))
    if len(signs) > _MOST_SIGNS or any(is_right(text, signs) is False for text in meant):
        signs = ""
    unread = [text for text in texts if not is_right(text, signs)]
    if 2 * len(unread) > len(texts):
        raise InputError(
            "A rule cannot read “{name}”, which holds cells such as {cell}. Give that column "
            "plain numbers, or let it only describe.",
            name=column.name,
            cell=unread[0],
        )
    notes = [
        Message(
            "A row gets no cluster if “{name}” holds a cell such as {cell}.",
            name=column.name,
            cell=text,
        )
        for text in unread[:1]
    ]
    text, is_text = cell.call("text").without(signs).named(), cell.call("is text")
    dotted = [each for each in meant if has_comma and "." in each]
    digits = text
    if has_comma:  # "?" spoils a number, where the fitted cells do not show what a point means
        grouped = text.call("has thousands").call(
            "if", text.call("replace", ".", "" if dotted else "?"), text
        )
        digits = is_text.call("if", grouped, text).call("replace", ",", ".").named()
    value = cell.call("typed or", digits.call("number"), 100 if "%" in signs else 1).named()
    is_unread = _is_unread(cell, value)
    if all("," in each for each in dotted):
        return _Reading(value, "0.0%" if "%" in signs else "General", is_unread, notes)
    # Another program may have taken 1.050 for a fraction.
    notes.append(Message("Keep “{name}” as text, or as whole numbers.", name=column.name))
    return _Reading(
        value,
        "@",
        is_text.call("if", is_unread, text.call("contains", ".").call("if", 1, 0)),
        notes,
    )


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
