"""The sections that describe groups of rows, whether they are clusters or classes."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.charts.groups import MOST_LYING, ColourKey, Series, Shares, Spreads
from nearfield.charts.numbers import Notation
from nearfield.charts.sketch import Drawable, Text
from nearfield.messages import Message, shortened
from nearfield.parallel import map_items
from nearfield.pipeline.variable import Variable
from nearfield.scene.dataset import Dataset
from nearfield.summary.content import Cell, Grid, Quantity, Section

# How each column of the table differs between groups of its rows, in the column's own values.
#
# Numbers are compared by rank, so that neither their scale nor a few far values matter.


FEW_VALUES = 5  # a column of no more different numbers is also told by its shares
MOST_LEVELS = 60  # the commonest; each of the others is too rare to set a group apart
QUARTERS = np.array([0.25, 0.5, 0.75])
BLANK = Message("(blank)")


@dataclass(frozen=True, eq=False)
class Amounts:
    quartiles: Floats  # [groups, 3]; NaN where a group has no value
    median: float  # of all rows
    # From -1 to 1: the chance that a group's row is above any row, less that it is below.
    leans: Floats
    notation: Notation


@dataclass(frozen=True, eq=False)
class Levels:
    names: Sequence[Text]
    shares: Floats  # [groups, levels]
    whole: Floats  # [levels]


@dataclass(frozen=True, eq=False)
class Contrast:
    """A column of numbers has `amounts`, one of categories `levels`, and a short scale both."""

    column: int
    name: str
    strength: float  # the share of the column's variation that lies between the groups
    amounts: Amounts | None = None
    levels: Levels | None = None


def is_bare_number(level: Text) -> bool:
    return isinstance(level, str) and level.removesuffix("+").isdigit()


def with_level(column: Text, level: Text) -> Message:
    if is_bare_number(level):
        return Message("{name} = {value}", name=column, value=level)
    return Message("{name}: {value}", name=column, value=level)


def fitted_variables(space: Space, rows: Rows | slice = slice(None)) -> dict[int, Variable]:
    """Return the columns that the model saw, by their places in the table."""
    used = np.unique(space.recipe.sources).tolist()
    return {space.columns[at]: space.variables[at].take(rows) for at in used}


def contrasts(variables: Mapping[int, Variable], groups: Labels, count: int) -> list[Contrast]:
    """Compare the groups 0 to `count` - 1. The most telling column is first.

    A column that never varies is left out, as is text that hardly ever repeats.
    """

    def contrast(column: int) -> Contrast | None:
        variable = variables[column]
        has_order = variable.levels is None or variable.is_ordered
        return (_of_amounts if has_order else _of_text)(column, variable, groups, count)

    found = filter(None, map_items(contrast, list(variables)))
    return sorted(found, key=lambda each: -each.strength)


def _of_amounts(column: int, variable: Variable, groups: Labels, count: int) -> Contrast | None:
    name, values, steps = variable.name, variable.values, variable.levels
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    if not len(order) or values[order[0]] == values[order[-1]]:
        return None
    ordered, members = values[order], groups[order]
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    repeats, sizes = np.diff(starts, append=len(order)), np.bincount(members, minlength=count)
    ranks = np.repeat((2 * starts + repeats) / len(order) - 1, repeats)  # their mean is 0
    leans = np.bincount(members, ranks, count) / np.maximum(sizes, 1)
    # A stable sort of small integers takes linear time, and keeps each group's values in order.
    by_group = ordered[np.argsort(members.astype(np.min_scalar_type(count)), kind="stable")]
    notation, median = Notation.suiting(ordered), _quartiles(ordered, np.array([len(order)]))[0, 1]
    amounts = Amounts(_quartiles(by_group, sizes), float(median), leans, notation)
    strength = float(sizes @ leans**2 / np.square(ranks).sum()) * len(order) / len(values)
    if steps:
        titles = [steps[int(value)] for value in ordered[starts]]
    else:
        titles = _short_scale(ordered[starts], repeats, notation)
    if not titles:
        return Contrast(column, name, strength, amounts)
    codes = np.repeat(np.arange(len(starts)), repeats).clip(max=len(titles) - 1)
    levels = _levels(titles, codes, members, count)
    return Contrast(column, name, strength, amounts if len(starts) > 2 else None, levels)


def _short_scale(values: Floats, repeats: Rows, notation: Notation) -> list[str]:
    """Name the steps of a column with few values, or of a count that is seldom above two."""
    if repeats.sum() < 4 * len(values):
        return []
    if len(values) <= FEW_VALUES:
        return [*map(notation, values)]
    is_low_count = [*values[:4]] == [0, 1, 2, 3] and repeats[:3].sum() >= 0.9 * repeats.sum()
    return ["0", "1", "2", "3+"] if is_low_count else []


def _quartiles(ordered: Floats, sizes: Rows) -> Floats:
    """Return the quartiles of each of the sorted runs that lie end to end in `ordered`."""
    places = (np.cumsum(sizes) - sizes)[:, None] + QUARTERS * (sizes[:, None] - 1)
    below, above = (
        ordered.take(end(places).astype(int), mode="clip") for end in (np.floor, np.ceil)
    )
    return np.where(sizes[:, None] > 0, below + (above - below) * (places % 1), np.nan)


def _of_text(column: int, variable: Variable, groups: Labels, count: int) -> Contrast | None:
    names, codes = variable.levels or (), np.nan_to_num(variable.values, nan=-1).astype(np.int64)
    totals = np.bincount(codes + 1, minlength=len(names) + 1)  # the blanks come first
    present = np.count_nonzero(totals)
    if present < 2 or present > max(FEW_VALUES, totals[1:].sum() / 2):
        return None
    kept = np.sort(np.argsort(-totals, kind="stable")[: min(present, MOST_LEVELS)])
    places = np.full(len(totals), len(kept))
    places[kept] = np.arange(len(kept))
    titles = [names[at - 1] if at else BLANK for at in kept.tolist()]
    levels = _levels(titles, places[codes + 1], groups, count)
    # Goodman and Kruskal's tau, which is to categories what the correlation ratio is to numbers.
    between = np.bincount(groups, minlength=count) @ np.square(levels.shares - levels.whole)
    variation = len(codes) - np.square(totals, dtype=float).sum() / len(codes)
    return Contrast(column, variable.name, float(between.sum() / variation), levels=levels)


def _levels(names: Sequence[Text], codes: Rows, groups: Labels, count: int) -> Levels:
    """A code past the names counts towards its group's size alone."""
    width = len(names) + 1
    counts = np.bincount(groups.astype(np.int64) * width + codes, minlength=count * width)
    counts = counts.reshape(count, width)
    shares = counts[:, :-1] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return Levels(names, shares, counts[:, :-1].sum(axis=0) / len(codes))


# The sections that describe groups of rows, whether they are clusters or classes.


FIRST_CHARTS, MOST_CHARTS = 8, 100
MOST_PANELS = 5  # values of one column that are charted
LEAST_GAP = 0.02  # from the whole's share, for a value to be worth showing
CELL_DIGITS = 6
MOST_COLUMNS = 5  # that are shown of a row
LONGEST_CELL = 90


def differences(
    title: Message,
    found: Sequence[Contrast],
    series: Sequence[Series],
    fitted: Container[int],
    weight: int | None = None,
) -> Section:
    """Chart the columns in the order given. The model saw `fitted`, and the `weight`."""

    def remark(column: int) -> Text:
        if column == weight:
            return Message("weighs the rows")
        return "" if column in fitted else Message("not in the fit")

    charts = [_chart(each, series, remark(each.column)) for each in found[:MOST_CHARTS]]
    notes = []
    if any(isinstance(chart, Spreads) for chart in charts):
        notes.append(Message("Numbers show their middle half and median, in their own units."))
    if any(isinstance(chart, Shares) for chart in charts):
        notes.append(Message("Categories show their shares."))
    order = Message("The most telling column is first.")
    if len(found) > FIRST_CHARTS:
        order = Message(
            "Of the {n:,} columns that vary, the most telling come first.", n=len(found)
        )
    if len(found) > 1:
        notes.append(order)
    if not found:
        return Section(title, Message("No column varies."))
    legend = [ColourKey(series)] if len(series) <= MOST_LYING else []
    first = FIRST_CHARTS if legend else FIRST_CHARTS // 2
    headings = [Message("Column"), Message("All rows"), *(each.name for each in series)]
    return Section(
        title,
        Message.joined(notes),
        [*legend, *charts[:first]],
        further=charts[first:],
        figures=Grid(headings, [row for each in found[:MOST_CHARTS] for row in _figures(each)]),
        note_without_charts=order,
    )


def first_of(shown: int, count: int) -> Message:
    return Message("These are the first {n:,} of {count:,}.", n=shown, count=count)


def row_cells(
    dataset: Dataset, ids: Rows, columns: Sequence[int]
) -> tuple[list[Text], list[list[Cell]]]:
    """Return headings and cells that say which rows these are, and show their first `columns`."""
    table = dataset.table
    naming = [at for at, role in enumerate(table.roles) if role == "id"][:1]
    shown = [*dict.fromkeys([*naming, *columns])][:MOST_COLUMNS]
    amounts = [at for at in shown if table.columns[at].numbers is not None and at not in naming]
    numbers = {at: dataset.numbers(at) for at in amounts}
    notations = {at: Notation.suiting(values) for at, values in numbers.items()}

    def cell(row: int, column: int) -> Cell:
        if column in numbers:
            if np.isnan(value := numbers[column][row]):
                return ""
            whole_digits = len(f"{abs(value):.0f}")
            decimals = max(CELL_DIGITS - whole_digits, notations[column].decimals or 0)
            return Quantity(value, replace(notations[column], decimals=decimals))
        source = table.columns[column]
        text = " ".join(source.text_at(row).split()) if row < len(table) else ""
        return shortened(text, LONGEST_CELL)

    places = np.searchsorted(dataset.ids, ids).tolist()
    cells = [
        [Quantity.count(place + 1), *(cell(row, at) for at in shown)]
        for place, row in zip(places, ids.tolist(), strict=True)
    ]
    return [Message("Row"), *(table.names[at] for at in shown)], cells


def _chart(contrast: Contrast, series: Sequence[Series], remark: Text) -> Drawable:
    if levels := contrast.levels:
        shown = _telling_levels(levels, MOST_PANELS if len(series) <= MOST_LYING else 3)
        names = [_level_name(contrast.name, levels.names[at]) for at in shown]
        return Shares(contrast.name, remark, series, names, levels.shares[:, shown])
    amounts = contrast.amounts
    assert amounts
    return Spreads(contrast.name, remark, series, amounts.quartiles, amounts.notation)


def _level_name(column: str, level: Text) -> Text:
    """A bare number could be taken for that of a group."""
    return with_level(shortened(column, 18), level) if is_bare_number(level) else level


def _telling_levels(levels: Levels, most: int) -> list[int]:
    gaps = np.abs(levels.shares - levels.whole).max(axis=0)
    count = min(most, max(np.count_nonzero(gaps >= LEAST_GAP), 1))
    return sorted(np.argsort(-gaps, kind="stable")[:count].tolist())


def _figures(contrast: Contrast) -> Iterator[list[Cell]]:
    if levels := contrast.levels:
        for at in _telling_levels(levels, 2 * MOST_PANELS):
            name = with_level(contrast.name, levels.names[at])
            yield [name, *map(Quantity.share, [levels.whole[at], *levels.shares[:, at]])]
    elif amounts := contrast.amounts:
        medians = [amounts.median, *amounts.quartiles[:, 1].tolist()]
        name = Message("{name}, median", name=contrast.name)
        yield [name, *(Quantity(median, amounts.notation) for median in medians)]
