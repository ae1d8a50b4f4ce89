"""How each column differs between groups of rows, be they clusters or classes.

Columns are ordered by their numbers' ranks, so that neither scale nor a few far values matter.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.charts.numbers import Notation
from nearfield.charts.sketch import Text
from nearfield.messages import Message
from nearfield.parallel import map_items
from nearfield.pipeline.encoders import item_flags
from nearfield.pipeline.variable import Variable

FEW_VALUES = 5  # a column of no more different numbers is also told by its shares
MOST_CODES = 12  # the same, for whole numbers that only describe
LEAST_RATINGS = 3  # columns in a row with one short scale, which are then told by their means
MOST_LEVELS = 60  # the commonest; each of the others is too rare to set a group apart
QUARTERS = np.array([0.25, 0.75])
BLANK = Message("(blank)")


@dataclass(frozen=True, eq=False)
class Amounts:
    sizes: Rows  # how many of each group's rows have a value
    means: Floats  # NaN where none has
    mean: float  # of all rows
    spread: float  # the mean absolute deviation: a long tail swells it less than the standard one
    quartiles: Floats  # [groups, 2]: the ends of the middle half
    # Cliff's delta: the chance that a group's row is above any row, less that it is below.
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

    @property
    def effects(self) -> Floats:
        """How each group departs from all rows: [groups, 1] in rank, or [groups, levels] in share.

        Either is 1 - s for a group that holds all of a share s of the rows, those with the
        highest numbers or those with one value.
        """
        if self.amounts:
            return self.amounts.leans[:, None]
        assert self.levels
        return np.asarray(self.levels.shares - self.levels.whole)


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
    scaled = ordered / unit
    mean, deviation = float(scaled.mean() * unit), float(scaled.std() * unit)
    spread = float(np.abs(scaled - mean / unit).mean() * unit)
    means = np.bincount(members, ordered, count) / np.where(sizes, sizes, np.nan)
    z = _z_scores((means - mean) / deviation, leans / ranks.std(), sizes)
    # A stable sort of small integers takes linear time, and keeps each group's values in order.
    by_group = ordered[np.argsort(members.astype(np.min_scalar_type(count)), kind="stable")]
    notation = Notation.suiting(ordered)
    scale = f"1 = {steps[0]}, {len(steps)} = {steps[-1]}" if steps else ""
    amounts = Amounts(
        sizes, means, mean, spread, _quartiles(by_group, sizes), leans, z, notation, scale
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
    names, codes = variable.levels or (), variable.codes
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
