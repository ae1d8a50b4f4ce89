"""Fitting the pipeline: each column's treatment, and how the columns weigh together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from nearfield.arrays import Floats, Mask, check_range
from nearfield.data.kinds import missing_codes
from nearfield.data.limits import MOST_COLUMNS
from nearfield.messages import Message
from nearfield.parallel import map_items
from nearfield.pipeline.encoders import BLANK, CLIP, Allowance, Treatment
from nearfield.pipeline.recipe import Recipe, Shapes, as_it_is, unscaled
from nearfield.pipeline.scaling import Preparation, Scaling, Spread, median_of, without_outliers
from nearfield.pipeline.units import have_alike_spreads, share_a_range, share_a_unit
from nearfield.pipeline.variable import Choice, Variable, gaps, location_among

AUTOMATIC = "prepare"  # the preset in which each column gets what it needs, and gaps are filled
# A column with a larger share of blanks is left out. Filling would invent most of its numbers;
# among categories nothing is invented, as blank is a level, so they can bear more.
MOST_FILLED, MOST_BLANK = 0.5, 0.75
OUTNUMBERED_WEIGHT = 0.5  # of categories in k-means, where there are more columns of numbers
MOST_LEVELS, LEAST_LEVELS = 64, 4
# A column keeps all of this many levels, if each has some rows and the table stays quick to tune.
ALL_LEVELS, ROWS_A_LEVEL, QUICK_CELLS = 200, 5, 2_000_000
LEVEL_CELLS = 48_000_000  # all the categories' columns together, where the least levels allow it
FREQUENT_LEVELS, FREQUENT_CELLS = 1_024, 16_000_000  # for prediction, which can use them

Variables: TypeAlias = Sequence[Variable]


@dataclass(frozen=True)
class Preset:
    """A choice in the Preparation list."""

    title: Message
    # Whether each column's treatment, scale and missing codes are inferred from its values.
    # Otherwise cells are taken literally, and the preset's key is the `scale` of a `Preparation`.
    infers: bool = False
    # Whether the algorithms run as a textbook has them: from its start, and on every row as it is.
    is_textbook: bool = True


PRESETS = {
    AUTOMATIC: Preset(Message("Automatic"), infers=True, is_textbook=False),
    "none": Preset(Message("As is")),
    "auto": Preset(Message("Standardise if the spreads are uneven")),
    "standard": Preset(Message("Standard")),
    "range": Preset(Message("Range")),
}


@dataclass(frozen=True)
class Options:
    """All that a fit depends on, apart from the columns."""

    preset: str = AUTOMATIC
    clustering: bool = False
    fill: str | None = None  # for the presets that fill no gaps by themselves
    choices: Mapping[str, Choice] = field(default_factory=dict)  # by name; they overrule the rules
    same_unit: bool | None = None  # whether the numbers share one; None finds out
    shapes: bool = False  # whether each row's level is taken out
    headed: bool = True  # whether the names are real headings
    format_2: bool = False  # whether to decide as the releases that saved that format did

    @property
    def infers(self) -> bool:
        return PRESETS[self.preset].infers

    def describing(self, variables: Variables) -> list[bool]:
        """Say which columns, such as a date in k-means, stand aside because there are others."""
        found = [
            each.profile.describes
            and each.name not in self.choices
            and (self.clustering if self.infers else each.kind != "number")
            for each in variables
        ]
        return [False] * len(found) if all(found) else found

    def usable(self, variables: Variables, rows: int) -> Mask:
        """Return the rows that can be given an answer."""
        pairs = zip(variables, self.describing(variables), strict=True)
        used = [each for each, describes in pairs if not describes]
        needed = [each for each in used if not each.blank_is_an_answer]
        return gaps(needed, rows) <= self.most_gaps(len(used))

    def most_gaps(self, columns: int) -> int:
        """Return how many of its columns a row may lack."""
        return max(columns - 1, 0) if self.infers else columns * bool(self.fill)


def fit_recipe(variables: Variables, options: Options) -> Recipe:
    """Return the recipe for these columns."""
    for variable in variables:
        check_range(variable.values, "X", allow_missing=True)
    allowance, describing = _allowance(variables, options), options.describing(variables)
    treat = _inferred_treatment if options.infers else _literal_treatment

    def treated(at: int) -> Treatment:
        if describing[at]:
            return Treatment(variables[at].name, "unused", reason="describes")
        return treat(variables[at], options, allowance)

    treatments = map_items(treated, range(len(variables)))
    if not any(each.names for each in treatments):  # then blanks and dates are better than nothing
        for at, each in enumerate(treatments):
            if each.reason in ("blank", "describes"):
                treatments[at] = _by_kind(variables[at], options, allowance)
    recipe = unscaled(treatments)
    if not recipe.names or not len(variables[0].values):
        return recipe
    if options.shapes:
        recipe = replace(recipe, shapes=Shapes.fit(treatments, variables))
    if options.infers:
        return _with_inferred_scaling(recipe, variables, options)
    preparation = Preparation(options.preset, options.fill).fit(recipe.own_units(variables))
    return replace(recipe, scaling=preparation.scaling_)


def _allowance(variables: Variables, options: Options) -> Allowance:
    """Return how many levels of one column may get a model column, so that all fit in memory."""
    counts = [len(v.levels) for v in variables if v.levels and v.kind not in ("list", "text")]
    counts += [MOST_LEVELS] * list(options.choices.values()).count("categories")
    counts += [len(each.profile.levels) for each in variables if each.kind == "list"]
    counts += [
        len(np.unique(each.values))
        for each in variables
        if each.levels is None and each.profile.kind == "category"
    ]
    rows = max(len(variables[0].values), 1) if variables else 1

    def largest(caps: range, cells: int) -> int:
        room = min(cells // rows, MOST_COLUMNS // 2)
        return next((cap for cap in caps if np.minimum(counts, cap).sum() <= room), 0)

    most = max([MOST_LEVELS, *(n for n in counts if n <= min(ALL_LEVELS, rows / ROWS_A_LEVEL))])
    most = (
        largest(range(most, most + 1), QUICK_CELLS)
        or largest(range(MOST_LEVELS, LEAST_LEVELS, -1), LEVEL_CELLS)
        or LEAST_LEVELS
    )
    can_use = not (options.clustering or options.format_2)
    frequent = largest(range(FREQUENT_LEVELS, most, -16), FREQUENT_CELLS) if can_use else 0
    return Allowance(options.clustering, most, frequent or most)


def _by_kind(variable: Variable, options: Options, allowance: Allowance) -> Treatment:
    """Flags and log scales are found later, since columns that share a unit get neither."""
    offered, choice = variable.choices(), options.choices.get(variable.name)
    kind = choice if choice in offered else offered[0]
    codes: tuple[float, ...] = ()
    if kind in ("number", "log", "cycle") and choice != "number":
        codes = missing_codes(variable.values)
        codes = tuple(code for code in codes if code % 100 or not options.format_2)
    start = Treatment(variable.name, kind, missing_codes=codes, reason="chosen" if choice else "")
    return start.encoder.fit(start, variable, allowance)


def _inferred_treatment(variable: Variable, options: Options, allowance: Allowance) -> Treatment:
    found = _by_kind(variable, options, allowance)
    is_tick = variable.blank_is_an_answer or (found.kind == "flag" and BLANK in found.levels)
    blanks = np.count_nonzero(np.isnan(found.cleaned(variable).values))
    most = MOST_FILLED if found.has_gaps else MOST_BLANK
    if blanks > most * len(variable.values) and not (variable.name in options.choices or is_tick):
        return Treatment(variable.name, "unused", (), found.missing_codes, reason="blank")
    return found


def _literal_treatment(variable: Variable, options: Options, allowance: Allowance) -> Treatment:
    """Some columns have no literal form: a date, a list, a sentence, a box that is not ticked."""
    if variable.kind in ("date", "list", "text"):
        return _by_kind(variable, options, allowance)
    if variable.blank_is_an_answer:  # taken as anything else, its blanks would be unfilled gaps
        return _by_kind(variable, replace(options, choices={}), allowance)
    return as_it_is(variable.with_levels_in_use())


def _with_inferred_scaling(recipe: Recipe, variables: Variables, options: Options) -> Recipe:
    """Leave numbers that share a unit in it, and else give each column an equal say."""
    treatments, used = list(recipe.treatments), np.unique(recipe.sources).tolist()
    if any(treatments[at].kind != "number" for at in used):
        return _standardised(recipe, variables, options)
    numbers = [treatments[at].cleaned(variables[at]) for at in used]
    levelled = recipe.levelled(variables)
    columns = [treatments[at].cleaned(levelled[at]).values for at in used]
    medians = np.array(map_items(median_of, columns))
    if len(numbers) == 2 and location_among(numbers) == (0, 1):
        for at in used:
            treatments[at] = replace(treatments[at], kind="degrees")
        radians = Scaling("none", np.zeros(2), np.degrees(np.ones(2)), medians)
        return Recipe(tuple(treatments), radians)
    if not _have_one_unit(numbers, options):
        if not recipe.is_plain:
            return _standardised(recipe, variables, options)
        spread = Spread.of_columns(columns)
        unit = np.where(spread.deviation > 0, spread.deviation, 1.0)
        return replace(recipe, scaling=Scaling("standard", spread.mean, unit, medians))
    if options.clustering and not recipe.is_plain and not share_a_range(columns):
        for at, limits in zip(used, _outlier_limits(columns), strict=True):
            treatments[at] = replace(treatments[at], limits=limits)
    scaling = replace(recipe.scaling, fill=medians)
    return replace(recipe, treatments=tuple(treatments), scaling=scaling)


def _have_one_unit(numbers: Variables, options: Options) -> bool:
    if options.same_unit is not None:
        return options.same_unit
    if options.format_2:
        return have_alike_spreads([each.values for each in numbers])
    return share_a_unit(numbers, headed=options.headed)


def _outlier_limits(columns: Sequence[Floats]) -> list[tuple[float, float] | None]:
    """Clip only the columns that have outliers, at CLIP deviations of the widest column or more."""
    inliers = map_items(without_outliers, columns)
    spread = Spread.of_columns(inliers)
    reach = CLIP * float(spread.deviation.max())
    lows = np.minimum(spread.lowest, spread.mean - reach).tolist()
    highs = np.maximum(spread.highest, spread.mean + reach).tolist()
    found = zip(columns, inliers, lows, highs, strict=True)
    return [None if kept is whole else (low, high) for whole, kept, low, high in found]


def _standardised(recipe: Recipe, variables: Variables, options: Options) -> Recipe:
    pairs = list(zip(recipe.treatments, recipe.levelled(variables), strict=True))
    found = map_items(lambda pair: pair[0].encoder.scaled(*pair, options.clustering), pairs)
    recipe = replace(recipe, treatments=tuple(each.treatment for each in found))
    figures = [[np.full(len(fitted.names), one) for one in own] for fitted, *own in found]
    offset, unit, fill = np.hstack(figures)
    used = [each for each in recipe.treatments if each.names]
    numbers = sum(each.encoder.is_number for each in used)
    others = sum(len(t.levels) if t.kind == "list" else not t.encoder.is_number for t in used)
    if options.clustering and numbers > others:
        unit[~recipe.is_number] /= OUTNUMBERED_WEIGHT
    return replace(recipe, scaling=Scaling("standard" if numbers else "none", offset, unit, fill))
