"""Preparing a table as an expert would: what each column needs, and how they weigh together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Floats, check_range
from nearfield.data.limits import MOST_COLUMNS
from nearfield.parallel import map_items
from nearfield.pipeline.encoders import Choice, Treatment, diagnosed, sample_of
from nearfield.pipeline.recipe import Recipe, unscaled
from nearfield.pipeline.scaling import ScaleKind, Scaling, Spread, automatic_scale, median_of
from nearfield.pipeline.variable import Variable, location_among

SKEWED = 2.0  # the skewness past which an amount goes on a log scale
FEW_VALUES = 5  # with no more different values than this, a column is a count or a grade
DWARFING = 3.0  # times the median column; an amount so wide may not be in the others' unit
CLIP = 3.0  # deviations; for k-means, whose squares would give a few far rows a cluster
WILD = 5.0  # widths of a column's middle nine tenths; a value further out does not set the scale
OUTNUMBERED_WEIGHT = 0.5  # of categories in k-means, where there are more columns of numbers
FLAG_STEP = 2**0.5  # as far apart as two levels that have a column each
MANY_COLUMNS, NEARLY_ALL = 16, 0.95
MOST_LEVELS, LEAST_LEVELS = 64, 4
# A column keeps all of this many levels, if each has some rows and the table stays quick to tune.
ALL_LEVELS, ROWS_A_LEVEL, QUICK_CELLS = 200, 5, 2_000_000
LEVEL_CELLS = 48_000_000  # all the categories' columns together, where the least levels allow it


def fit_automatic(
    variables: Sequence[Variable], *, clustering: bool, choices: Mapping[str, Choice]
) -> Recipe:
    """Return the recipe for these columns. `choices` overrule it, by a column's name."""
    for variable in variables:
        check_range(variable.values, "X", allow_missing=True)
    treatments = _diagnoses(variables, choices)
    used = [at for at, treatment in enumerate(treatments) if treatment.names]
    if not used or not len(variables[0].values):
        return unscaled(treatments)
    if all(treatments[at].kind == "number" for at in used):
        numbers = [treatments[at].understood(variables[at]) for at in used]
        if recipe := _in_their_own_unit(treatments, used, numbers, clustering):
            return recipe
    return _in_deviations(treatments, variables, clustering)


def _diagnoses(variables: Sequence[Variable], choices: Mapping[str, Choice]) -> list[Treatment]:
    most = _most_levels(variables, choices)
    found = map_items(lambda each: diagnosed(each, choices.get(each.name), most), variables)
    if any(treatment.names for treatment in found):
        return found
    return [diagnosed(each, None, most, keep_blank=True) for each in variables]


def _most_levels(variables: Sequence[Variable], choices: Mapping[str, Choice]) -> int:
    """Return how many levels of one column may get a model column, so that all fit in memory."""
    counts = [len(each.levels) for each in variables if each.levels]
    counts += [MOST_LEVELS] * list(choices.values()).count("categories")
    rows = len(variables[0].values) if variables else 0
    whole = [count for count in counts if count <= min(ALL_LEVELS, rows / ROWS_A_LEVEL)]
    most = max([MOST_LEVELS, *whole])
    if np.minimum(counts, most).sum() <= min(QUICK_CELLS / max(rows, 1), MOST_COLUMNS // 2):
        return most
    caps = range(MOST_LEVELS, LEAST_LEVELS, -1)
    room = min(LEVEL_CELLS // max(rows, 1), MOST_COLUMNS // 2)
    return next((cap for cap in caps if np.minimum(counts, cap).sum() <= room), LEAST_LEVELS)


def _in_their_own_unit(
    treatments: list[Treatment], used: list[int], numbers: list[Variable], clustering: bool
) -> Recipe | None:
    """Return the recipe for numbers that need no bending: at most two, or all in one unit."""
    recipe, shaped = unscaled(treatments), list(treatments)
    medians = np.array(map_items(median_of, [each.values for each in numbers]))
    if len(numbers) == 2 and location_among(numbers) == (0, 1):
        for at in used:
            shaped[at] = replace(shaped[at], kind="degrees")
        return Recipe(tuple(shaped), Scaling("none", np.zeros(2), np.degrees(np.ones(2)), medians))
    columns = [each.values for each in numbers]
    if _share_a_range(columns):
        return replace(recipe, scaling=replace(recipe.scaling, fill=medians))
    if not recipe.is_plain:
        columns = map_items(_tame, columns)
    spread = _spread(columns)
    if automatic_scale(spread) != "none":
        unit = np.where(spread.deviation > 0, spread.deviation, 1.0)
        scaling = Scaling("standard", spread.mean, unit, medians)
        return Recipe(recipe.treatments, scaling) if recipe.is_plain else None
    if not recipe.is_plain and _one_has_another_unit(columns, spread):
        return None
    if clustering and not recipe.is_plain:
        reach = CLIP * float(spread.deviation.max())
        for place, at in enumerate(used):
            if columns[place] is not numbers[place].values:  # it has wild values
                low = min(spread.lowest[place], spread.mean[place] - reach)
                high = max(spread.highest[place], spread.mean[place] + reach)
                shaped[at] = replace(shaped[at], limits=(float(low), float(high)))
    return Recipe(tuple(shaped), replace(recipe.scaling, fill=medians))


def _one_has_another_unit(columns: Sequence[Floats], spread: Spread) -> bool:
    """Whether the widest column dwarfs the rest, as an income or an age does among ratings.

    Width alone does not tell, since clusters that lie along one axis widen it too.
    """
    deviation, widest = spread.deviation, int(spread.deviation.argmax())
    if deviation[widest] <= DWARFING * np.median(deviation):
        return False
    outweighs_all = np.sum((deviation / deviation[widest]) ** 2) < 2
    is_larger = spread.lowest.min() >= 0 and spread.mean[widest] > DWARFING * np.median(spread.mean)
    return bool(outweighs_all and is_larger) or _is_skewed_amount(columns[widest])


def _share_a_range(columns: Sequence[Floats]) -> bool:
    """Whether most of many columns span the whole range of all, as pixels and ratings do.

    Those that seldom leave one end, such as a picture's margins, still have the others' unit.
    """
    if len(columns) < MANY_COLUMNS:
        return False
    ends = np.array([(np.fmin.reduce(each), np.fmax.reduce(each)) for each in columns])
    ends = ends[ends[:, 0] < ends[:, 1]]
    if not len(ends):
        return False
    return bool(np.median(ends[:, 1] - ends[:, 0]) >= NEARLY_ALL * np.ptp(ends))


def _spread(columns: Sequence[Floats]) -> Spread:
    """Measure a few columns at a time, so that a long table is never copied whole."""
    step = max(2, 4_000_000 // len(columns[0]))
    parts = [
        vars(Spread.of(np.array(columns[at : at + step]).T)) for at in range(0, len(columns), step)
    ]
    return Spread(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


@dataclass(frozen=True)
class _Measured:
    """A treatment, with the figures that each of its model columns is scaled by."""

    treatment: Treatment
    offset: float = 0.0
    unit: float = 1.0
    fill: float = 0.0


def _in_deviations(
    treatments: list[Treatment], variables: Sequence[Variable], clustering: bool
) -> Recipe:
    measured = map_items(
        lambda at: _measured(treatments[at], variables[at], clustering), range(len(variables))
    )
    recipe = unscaled([each.treatment for each in measured])
    figures = np.array([(each.offset, each.unit, each.fill) for each in measured])
    offset, unit, fill = figures[recipe.sources].T.copy()
    kinds = np.array([treatment.kind for treatment in recipe.treatments])
    is_category = np.isin(kinds, ("flag", "categories"))
    if clustering and np.count_nonzero(~is_category & (kinds != "unused")) > is_category.sum():
        unit[is_category[recipe.sources]] /= OUTNUMBERED_WEIGHT
    kind: ScaleKind = "none" if is_category[recipe.sources].all() else "standard"
    return Recipe(recipe.treatments, Scaling(kind, offset, unit, fill))


def _measured(treatment: Treatment, variable: Variable, clustering: bool) -> _Measured:
    if treatment.kind == "number" and treatment.reason != "chosen":
        treatment = _by_shape(treatment, treatment.understood(variable))
    if treatment.kind == "flag":
        return _Measured(treatment, unit=1 / FLAG_STEP, fill=0.5)
    if treatment.kind in ("categories", "unused"):
        return _Measured(treatment)
    values = treatment.encoded(variable)
    if treatment.kind == "log":
        sizes = np.abs(sample_of(values))
        knee = float(np.quantile(sizes[sizes > 0], 0.25)) if sizes.any() else 1.0
        treatment = replace(treatment, knee=knee)
    values = treatment.bent(values)
    fill = median_of(values)
    tame = _tame(np.where(np.isnan(values), fill, values))
    spread = Spread.of(tame[:, None])
    mean, deviation = float(spread.mean[0]), float(spread.deviation[0])
    reach = np.array([mean - CLIP * deviation, mean + CLIP * deviation])
    if clustering and deviation and ((values < reach[0]) | (values > reach[1])).any():
        low, high = treatment.unbent(reach).tolist()
        treatment = replace(treatment, limits=(low, high))
    return _Measured(treatment, mean, deviation or 1.0, fill)


def _by_shape(treatment: Treatment, variable: Variable) -> Treatment:
    """Two values make a flag, and a long tail of amounts calls for a log scale."""
    distinct = len(np.unique(sample_of(variable.values)))
    if distinct <= 2 and len(levels := variable.as_levels().levels or ()) == 2:
        return replace(treatment, kind="flag", levels=levels)
    return replace(treatment, kind="log") if _is_skewed_amount(variable.values) else treatment


def _is_skewed_amount(values: Floats) -> bool:
    sample = sample_of(values)
    if len(np.unique(sample)) <= FEW_VALUES or np.nanmin(values) < 0:
        return False
    centred = (sample - sample.mean()) / sample.max()
    skewness = np.mean(centred * centred * centred) / np.mean(centred * centred) ** 1.5
    return bool(skewness > SKEWED)


def _tame(values: Floats) -> Floats:
    """Return a column with its wild values blank: the same array, if it has none."""
    if not len(sample := sample_of(values)):
        return values
    low, high = np.quantile(sample, (0.05, 0.95), method="nearest")
    wild = (values < low - WILD * (high - low)) | (values > high + WILD * (high - low))
    return np.where(wild, np.nan, values) if high > low and wild.any() else values
