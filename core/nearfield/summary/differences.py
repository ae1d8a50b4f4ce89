"""How each column differs between groups of rows, be they clusters or classes, and its chart.

Columns are ordered by their numbers' ranks, so that neither scale nor a few far values matter.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.charts.groups import MOST_LYING, Series, Shares, Spreads
from nearfield.charts.numbers import Notation, percent
from nearfield.charts.sketch import Text
from nearfield.messages import Message, shortened
from nearfield.parallel import map_items
from nearfield.pipeline.encoders import item_flags
from nearfield.pipeline.variable import Variable
from nearfield.scene.dataset import Dataset
from nearfield.summary.content import Cell, Grid, Quantity, Section

FEW_VALUES = 5  # a column of no more different numbers is also told by its shares
MOST_CODES = 12  # the same, for whole numbers that only describe
LEAST_RATINGS = 3  # columns in a row with one short scale, which are then told by their means
MOST_LEVELS = 60  # the commonest; each of the others is too rare to set a group apart
QUARTERS = np.array([0.25, 0.75])
BLANK = Message("(blank)")

FIRST_CHARTS, MOST_CHARTS = 8, 100
MOST_PANELS = 5  # values of one column that are charted
LEAST_GAP = 0.02  # from the whole's share, for a value to be worth showing
CELL_DIGITS = 6
MOST_COLUMNS = 5  # that are shown of a row
LONGEST_CELL = 90


@dataclass(frozen=True, eq=False)
class Amounts:
    sizes: Rows  # how many of each group's rows have a value
    means: Floats  # NaN where none has
    mean: float  # of all rows
    deviation: float
    quartiles: Floats  # [groups, 2]: the ends of the middle half
    # From -1 to 1: the chance that a group's row is above any row, less that it is below.
    leans: Floats
    z: Floats  # of each group against the rest: the lesser of its mean's and its ranks'
    notation: Notation
    scale: Text = ""  # which words the numbers stand for


@dataclass(frozen=True, eq=False)
class Levels:
    names: Sequence[Text]
    sizes: Rows  # of the groups
    shares: Floats  # [groups, levels]
    whole: Floats  # [levels]

    def z(self, level: int) -> Floats:
        """The normal approximation flatters a rare value's excess, and the arcsine its absence."""
        shares, whole = self.shares[:, level], self.whole[level]
        normal = (shares - whole) / np.sqrt(whole * (1 - whole))
        arcsine = 2 * (np.arcsin(np.sqrt(shares)) - np.arcsin(np.sqrt(whole)))
        return _z_scores(normal, arcsine, self.sizes)


def _z_scores(effects: Floats, others: Floats, sizes: Rows) -> Floats:
    """Test groups against the rest by two standardised effects, and return the more cautious z."""
    least = np.sign(effects) * np.minimum(np.abs(effects), np.abs(others)) * (effects * others > 0)
    precision = sizes * sizes.sum() / np.maximum(sizes.sum() - sizes, 1)
    return np.asarray(np.nan_to_num(least * np.sqrt(precision)))


@dataclass(frozen=True, eq=False)
class Contrast:
    """A column of numbers has `amounts`, one of categories `levels`, and a short scale both."""

    column: int
    name: str
    strength: float  # the share of the column's variation that lies between the groups
    amounts: Amounts | None = None
    levels: Levels | None = None
    is_rating: bool = False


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


def contrasts(
    variables: Mapping[int, Variable], groups: Labels, count: int, describing: Container[int] = ()
) -> list[Contrast]:
    """Compare the groups 0 to `count` - 1. The most telling column is first.

    A column that never varies is left out, as is text that hardly ever repeats.
    """
    ratings = _ratings(variables)

    def contrast(part: tuple[int, Variable]) -> Contrast | None:
        column, variable = part
        if variable.kind == "category":
            return _of_text(column, variable, groups, count)
        found = _of_amounts(column, variable, groups, count, column in describing)
        is_rating = found and found.amounts and column in ratings
        return replace(found, levels=None, is_rating=True) if found and is_rating else found

    parts = [(column, part) for column, whole in variables.items() for part in _parts(whole)]
    found = filter(None, map_items(contrast, parts))
    return sorted(found, key=lambda each: -each.strength)


def _parts(variable: Variable) -> list[Variable]:
    """A list is told by its items, a date by its years, months or days, and a text not at all."""
    if variable.kind == "list":
        return [replace(each, levels=("no", "yes")) for each in item_flags(variable)]
    if variable.kind == "date":
        known = ~np.isnan(variable.values)
        moments = variable.values[known].astype("datetime64[s]")
        for unit in "YMDh":
            periods, codes = np.unique(moments.astype(f"datetime64[{unit}]"), return_inverse=True)
            if len(periods) > 2:
                break
        values = np.full(len(known), np.nan)
        values[known] = codes
        names = (str(each).removeprefix("1970-01-01T") for each in periods)  # a bare time of day
        return [Variable(variable.name, values, tuple(names))]
    if variable.profile.kind == "category":
        return [variable.as_levels()]
    return [] if variable.kind == "text" else [variable]


def _ratings(variables: Mapping[int, Variable]) -> set[int]:
    """Find the runs of neighbouring columns that end at the same step of a short scale."""

    def top(column: int) -> object:
        one = variables[column]
        return one.levels or float(np.fmax.reduce(one.values, initial=-np.inf))

    runs = (list(run) for _, run in groupby(sorted(variables), top))
    return {column for run in runs if len(run) >= LEAST_RATINGS for column in run}


def _of_amounts(
    column: int, variable: Variable, groups: Labels, count: int, describes: bool
) -> Contrast | None:
    name, values, steps = variable.name, variable.values, variable.levels
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    if not len(order) or values[order[0]] == values[order[-1]]:
        return None
    ordered, members = values[order] + bool(steps), groups[order]  # words count from 1
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    repeats, sizes = np.diff(starts, append=len(order)), np.bincount(members, minlength=count)
    ranks = np.repeat((2 * starts + repeats) / len(order) - 1, repeats)  # their mean is 0
    leans = np.bincount(members, ranks, count) / np.maximum(sizes, 1)
    unit = np.abs(ordered[[0, -1]]).max()  # in which no square overflows
    mean, deviation = float((ordered / unit).mean() * unit), float((ordered / unit).std() * unit)
    means = np.bincount(members, ordered, count) / np.where(sizes, sizes, np.nan)
    z = _z_scores((means - mean) / deviation, leans / ranks.std(), sizes)
    # A stable sort of small integers takes linear time, and keeps each group's values in order.
    by_group = ordered[np.argsort(members.astype(np.min_scalar_type(count)), kind="stable")]
    notation = Notation.suiting(ordered)
    scale = f"1 = {steps[0]}, {len(steps)} = {steps[-1]}" if steps else ""
    amounts = Amounts(
        sizes, means, mean, deviation, _quartiles(by_group, sizes), leans, z, notation, scale
    )
    strength = float(sizes @ leans**2 / np.square(ranks).sum()) * len(order) / len(values)
    if steps:
        titles = [steps[int(value) - 1] for value in ordered[starts]]
    else:
        titles = _short_scale(ordered[starts], repeats, notation, describes)
    if not titles:
        return Contrast(column, name, strength, amounts)
    codes = np.repeat(np.arange(len(starts)), repeats).clip(max=len(titles) - 1)
    levels = _levels(titles, codes, members, count)
    return Contrast(column, name, strength, amounts if len(starts) > 2 else None, levels)


def _short_scale(values: Floats, repeats: Rows, notation: Notation, describes: bool) -> list[str]:
    """Name the steps of a column with few values, or of a count that is seldom above two."""
    if repeats.sum() < 4 * len(values):
        return []
    are_codes = describes and {*values[: MOST_CODES + 1]} <= {*range(1, MOST_CODES + 1)}
    if are_codes or len(values) <= FEW_VALUES:
        return [*map(notation, values)]
    is_low_count = [*values[:4]] == [0, 1, 2, 3] and repeats[:3].sum() >= 0.9 * repeats.sum()
    return ["0", "1", "2", "3+"] if is_low_count else []


def _quartiles(ordered: Floats, sizes: Rows) -> Floats:
    """Return the outer quartiles of each of the sorted runs that lie end to end in `ordered`."""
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
    sizes = counts.sum(axis=1)
    shares = counts[:, :-1] / np.maximum(sizes, 1)[:, None]
    return Levels(names, sizes, shares, counts[:, :-1].sum(axis=0) / len(codes))


def differences(
    title: Message, found: Sequence[Contrast], series: Sequence[Series], note: Text = ""
) -> Section:
    """Chart the columns of clusters, in the order given."""
    return _charted(title, found, [_chart(each, series) for each in found[:MOST_CHARTS]], note)


def class_differences(target: Text, found: Sequence[Contrast], series: Sequence[Series]) -> Section:
    """Chart the columns of classes. A value shows how its rows divide among the classes."""
    shown = sorted(found, key=_class_strength, reverse=True)[:MOST_CHARTS]
    charts = [
        _rates(each.name, each.levels, target, series) if each.levels else _chart(each, series)
        for each in shown
    ]
    rates = (_rate(each.name, each.levels, series) for each in shown[:FIRST_CHARTS] if each.levels)
    _, finding = max(rates, key=lambda pair: pair[0], default=(0, ""))
    section = _charted(Message("How the classes differ"), found, charts, finding)
    headings = [Message("Column"), *(each.name for each in series)]
    figures = [row for each in shown for row in _class_figures(each)]
    return replace(section, figures=Grid(headings, figures))


def _class_strength(contrast: Contrast) -> float:
    """Ranks miss a rate that falls and rises again along a scale. Its steps' tau does not."""
    if not (levels := contrast.levels) or not contrast.amounts:
        return contrast.strength
    (shown, shares), overall = _class_shares(levels), levels.sizes / levels.sizes.sum()
    between = levels.whole[shown] @ np.square(shares - overall).sum(axis=1)
    return max(contrast.strength, float(between / (1 - overall @ overall)))


def _charted(
    title: Message, found: Sequence[Contrast], charts: Sequence[Spreads | Shares], finding: Text
) -> Section:
    if not found:
        return Section(title, Message("No column varies."))
    notes = [finding] if isinstance(finding, Message) else []
    if len(found) > FIRST_CHARTS:
        order = Message(
            "Of the {n:,} columns that vary, the most telling come first.", n=len(found)
        )
        notes.append(order)
    elif len(found) > 1:
        notes.append(Message("The most telling column is first."))
    plain = Message.joined(notes)
    if any(isinstance(chart, Spreads) for chart in charts):
        notes.append(Message("A dot is the mean, and its bar the middle half of the rows."))
    first = FIRST_CHARTS // (1 if len(charts[0].series) <= MOST_LYING else 2)
    return Section(
        title,
        Message.joined(notes),
        charts[:first],
        further=charts[first:],
        note_without_charts=plain,
    )


def first_of(shown: int, count: int) -> Message:
    return Message("These are the first {n:,} of {count:,}.", n=shown, count=count)


def sampled(note: Message, used: int, rows: int) -> Message:
    said = Message("This is from a sample of {n:,} rows.", n=used)
    return note if used == rows else Message.joined([note, said])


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


def _chart(contrast: Contrast, series: Sequence[Series]) -> Spreads | Shares:
    if levels := contrast.levels:
        shown = telling_levels(levels, MOST_PANELS if len(series) <= MOST_LYING else 3)
        names = [_level_name(contrast.name, levels.names[at]) for at in shown]
        return Shares(contrast.name, "", series, names, levels.shares[:, shown])
    amounts = contrast.amounts
    assert amounts
    marks = np.insert(amounts.quartiles, 1, amounts.means, axis=1)
    return Spreads(contrast.name, amounts.scale, series, marks, amounts.notation)


def _level_name(column: str, level: Text) -> Text:
    """A bare number could be taken for that of a group."""
    return with_level(shortened(column, 18), level) if is_bare_number(level) else level


def telling_levels(levels: Levels, most: int) -> list[int]:
    gaps = np.abs(levels.shares - levels.whole).max(axis=0)
    count = min(most, max(np.count_nonzero(gaps >= LEAST_GAP), 1))
    return sorted(np.argsort(-gaps, kind="stable")[:count].tolist())


def _class_shares(levels: Levels) -> tuple[list[int], Floats]:
    """Return the commonest values, and the share of each one's rows that each class has."""
    shown = sorted(np.argsort(-levels.whole, kind="stable")[:MOST_LYING].tolist())
    counts = levels.shares[:, shown].T * levels.sizes
    return shown, counts / counts.sum(axis=1, keepdims=True)


def _rates(column: str, levels: Levels, target: Text, classes: Sequence[Series]) -> Shares:
    """Of two classes the rarer is charted, and of many the largest."""
    shown, shares = _class_shares(levels)
    by_size = np.argsort(-levels.sizes, kind="stable").tolist()
    charted = by_size[1:] if len(classes) == 2 else sorted(by_size[:MOST_PANELS])
    counts = np.rint(levels.whole * levels.sizes.sum()).astype(int).tolist()
    tags = [Message("{name} ({n:,})", name=levels.names[at], n=counts[at]) for at in shown]
    values = [Series(tag, levels.names[at], "faint") for tag, at in zip(tags, shown, strict=True)]
    names = [_level_name(str(target), classes[at].name) for at in charted]
    inks = [classes[at].ink for at in charted]
    return Shares(column, "", values, names, shares[:, charted], inks)


def _rate(column: str, levels: Levels, classes: Sequence[Series]) -> tuple[float, Message]:
    """Find the rate that stands out most surely, of the rarer class if there are two."""
    shown, shares = _class_shares(levels)
    excess = (shares - levels.sizes / levels.sizes.sum()) * np.sqrt(levels.whole[shown])[:, None]
    if len(classes) == 2:
        excess[:, levels.sizes.argmax()] = -np.inf
    value, at = divmod(int(excess.argmax()), len(classes))
    return float(excess.max()), Message(
        "Of the rows with {value}, {share} are “{name}”.",
        value=with_level(column, levels.names[shown[value]]),
        share=percent(shares[value, at]),
        name=classes[at].name,
    )


def _class_figures(contrast: Contrast) -> Iterator[list[Cell]]:
    if levels := contrast.levels:
        for at, shares in zip(*_class_shares(levels), strict=True):
            name = Message(
                "Of the rows with {value}", value=with_level(contrast.name, levels.names[at])
            )
            yield [name, *map(Quantity.share, shares)]
    elif amounts := contrast.amounts:
        name = Message("{name}, mean", name=contrast.name)
        yield [name, *(Quantity(mean, amounts.notation) for mean in amounts.means)]
