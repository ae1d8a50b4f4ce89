"""What one column is by itself, what is done to it, and why."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from nearfield.arrays import Floats
from nearfield.data.ordinals import in_order
from nearfield.messages import InputError, Message
from nearfield.pipeline.variable import Variable, spelling

Kind: TypeAlias = Literal["number", "log", "degrees", "flag", "ordered", "categories", "unused"]
Reason: TypeAlias = Literal["", "chosen", "blank", "constant", "diverse", "pooled"]

BLANK = ""  # the level of the rows that have none


@dataclass(frozen=True)
class Treatment:
    """Numbers stay one column, and so do ordered levels, counted from 1.

    A flag is 1 at the second of its two levels. Categories get a 0/1 column for each level.
    """

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    missing_codes: tuple[float, ...] = ()  # numbers that stand for "missing", such as 9999
    knee: float = 0.0  # a log scale is asinh(x / knee), which is straight below the knee
    limits: tuple[float, float] | None = None  # for the model, values stop here; in own units
    reason: Reason = ""  # where the kind does not tell it

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "log", "degrees")

    @property
    def has_gaps(self) -> bool:
        """Whether a missing value is a gap to fill, and not a level like any other."""
        return self.kind != "unused" and BLANK not in self.levels

    @property
    def names(self) -> tuple[str, ...]:
        """The model columns that it makes."""
        if self.kind == "categories":
            return tuple(f"{self.name}={level or '?'}" for level in self.levels)
        if self.kind == "flag" and self.levels != ("0", "1"):
            return (f"{self.name}={self.levels[1]}",)
        return () if self.kind == "unused" else (self.name,)

    def understood(self, variable: Variable) -> Variable:
        """Return the column with its codes for "missing" blank, and ordered levels in order."""
        if self.kind == "ordered":
            return Variable(
                self.name, variable.places_among(self.levels, np.nan), self.levels, True
            )
        if not self.missing_codes or variable.levels is not None:
            return variable
        is_code = np.isin(variable.values, self.missing_codes)
        return replace(variable, values=np.where(is_code, np.nan, variable.values))

    def encoded(self, variable: Variable) -> Floats:
        """Return a number for each row. For categories it is the level's place, or -1."""
        if self.kind == "ordered":
            return variable.places_among(self.levels, np.nan) + 1
        if not self.is_numeric:
            places = variable.places_among(self.levels, np.nan if self.kind == "flag" else -1)
            if BLANK in self.levels:
                places[np.isnan(variable.values)] = self.levels.index(BLANK)
            return places
        if variable.levels is not None and not np.isnan(variable.values).all():
            raise InputError(
                "“{name}” holds text in the other table, but numbers are needed. "
                "Correct that column.",
                name=variable.name,
            )
        return self.understood(variable).values

    def bent(self, values: Floats) -> Floats:
        """Return own values on the scale along which distances are measured."""
        return np.arcsinh(values / self.knee) if self.knee else values

    def unbent(self, values: Floats) -> Floats:
        return np.sinh(values.clip(-700, 700)) * self.knee if self.knee else values


# What one column is by itself: a number, a flag, ordered answers, categories, or no use.


Choice: TypeAlias = Literal["number", "log", "ordered", "categories"]

SAMPLE_ROWS = 50_000  # enough to tell a column's shape
# A column with a larger share of blanks is left out. Filling would invent most of its numbers;
# among categories nothing is invented, as blank is a level, so they can bear more.
MOST_FILLED, MOST_BLANK = 0.5, 0.75
LEAST_COVERED = 0.1  # of the rows, by the levels that get a column; else they are names
LEAST_OTHERS = 20  # rows, before a 99 among them can be told from a measurement
CODE_GAP = 1.5  # how far a code lies from all other values, in widths of their range

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_SIZES = [size for nines in _NINES for size in (nines, nines - 1, nines - 2, nines + 0.9)]
_SIZES += [digit * ones for digit in (7.0, 8.0) for ones in (111, 1111, 11111)]
_CODES = frozenset([-1.0, -9.0, 999.99, 9999.99, *_SIZES, *(-size for size in _SIZES)])


def diagnosed(
    variable: Variable, choice: Choice | None, most_levels: int, *, keep_blank: bool = False
) -> Treatment:
    """Whether numbers are a flag or go on a log scale depends on the other columns too."""
    if variable.levels is not None or choice in ("ordered", "categories"):
        found = _of_levels(variable.as_levels(), choice, most_levels)
    elif choice == "number":
        found = Treatment(variable.name)
    else:
        found = Treatment(variable.name, choice or "number", (), missing_codes(variable.values))
    if choice:
        return replace(found, reason="chosen")
    blanks = np.count_nonzero(np.isnan(found.understood(variable).values))
    is_tick = found.kind == "flag" and BLANK in found.levels
    most = MOST_FILLED if found.has_gaps else MOST_BLANK
    if blanks > most * len(variable.values) and not (keep_blank or is_tick):
        return Treatment(variable.name, "unused", (), found.missing_codes, reason="blank")
    return found


def sample_of(values: Floats) -> Floats:
    """Return the known values, or a fixed sample of very many."""
    if len(values) > SAMPLE_ROWS:
        sample = values[np.random.default_rng(0).integers(len(values), size=SAMPLE_ROWS)]
        values = values if np.isnan(sample).all() else sample
    return values[~np.isnan(values)]


def missing_codes(values: Floats) -> tuple[float, ...]:
    """Return the values such as 9999 or -99 that lie far from all the others."""
    if not len(values) or _CODES.isdisjoint((np.fmin.reduce(values), np.fmax.reduce(values))):
        return ()
    is_suspect = np.isin(values, list(_CODES))
    others = values[~is_suspect & ~np.isnan(values)]
    if len(others) < LEAST_OTHERS or (low := others.min()) == (high := others.max()):
        return ()
    gap = CODE_GAP * (high - low)
    return tuple(
        code
        for code in np.unique(values[is_suspect]).tolist()
        if not low - gap <= code <= high + gap or (code <= -97 and low >= 0)
    )


def _of_levels(variable: Variable, choice: Choice | None, most: int) -> Treatment:
    name, counts = variable.name, _counts(variable)
    levels, known = tuple(counts), counts.total()
    if choice != "categories" and (ordered := _order(variable, levels, choice)):
        return Treatment(name, "ordered", ordered)
    blank = (BLANK,) * (known < len(variable.values))
    if len(levels + blank) < 2:
        return Treatment(name, "unused", reason="constant")
    if len(levels + blank) == 2:
        return Treatment(name, "flag", blank + levels)
    if len(levels) <= most:
        return Treatment(name, "categories", levels + blank)
    common = {level for level, count in counts.most_common(most) if count > 1 or choice}
    if not choice and sum(counts[level] for level in common) < LEAST_COVERED * known:
        return Treatment(name, "unused", reason="diverse")
    kept = tuple(level for level in levels if level in common)
    return Treatment(name, "categories", kept + blank, reason="pooled")


def _order(
    variable: Variable, levels: tuple[str, ...], choice: Choice | None
) -> tuple[str, ...] | None:
    if variable.is_ordered and len(levels) > 2:
        return levels
    return in_order(levels) or (levels if choice == "ordered" else None)


def _counts(variable: Variable) -> Counter[str]:
    """Count the rows of each level that has any, under its commonest spelling."""
    levels = variable.levels or ()
    codes = variable.values[~np.isnan(variable.values)].astype(np.intp)
    sizes = np.bincount(codes, minlength=len(levels))
    commonest = {spelling(levels[at]): levels[at] for at in np.argsort(sizes, stable=True).tolist()}
    counts: Counter[str] = Counter()
    for at in np.flatnonzero(sizes).tolist():
        counts[commonest[spelling(levels[at])]] += int(sizes[at])
    return counts


# What was done to a column and why, in words.


KIND_TITLES: dict[Kind, Message] = {
    "number": Message("Number"),
    "log": Message("Log scale"),
    "degrees": Message("Location"),
    "flag": Message("Yes or no"),
    "ordered": Message("Ordered"),
    "categories": Message("Categories"),
    "unused": Message("Left out"),
}
_BY_REASON: dict[Reason, Message] = {
    "chosen": Message("You chose this."),
    "blank": Message("It is mostly blank."),
    "constant": Message("Every row has the same value."),
    "diverse": Message("Nearly every row has a value of its own."),
}
_BY_KIND: dict[Kind, Message] = {
    "log": Message("A few values are far larger than most."),
    "degrees": Message("These are degrees on the globe."),
    "flag": Message("It has two values, so it is not standardised."),
}


def reasons(treatment: Treatment, missing: int = 0, *, is_scaled: bool = False) -> list[Message]:
    """Return a sentence for each thing that is done to a column that has `missing` gaps."""
    first = _BY_REASON.get(treatment.reason) or _BY_KIND.get(treatment.kind)
    said, count = [first] if first else [], sum(map(bool, treatment.levels))
    if treatment.kind == "number" and is_scaled and not said:
        said.append(Message("It is scaled, so that its unit does not matter."))
    elif treatment.kind == "ordered":
        low, high = treatment.levels[0], treatment.levels[-1]
        said.append(Message("It rises from “{low}” to “{high}”.", low=low, high=high))
    elif treatment.reason == "pooled":
        said.append(Message("The {n:,} commonest values are told apart.", n=count))
    elif treatment.kind == "categories":
        said.append(Message("Its {n:,} values have no order.", n=count))
    if BLANK in treatment.levels:
        said.append(Message("Blank counts as a value."))
    if treatment.missing_codes:
        said.append(Message("{codes} is read as missing.", codes=codes_text(treatment)))
    if missing and treatment.has_gaps:
        said.append(Message("Gaps filled: {n:,}.", n=missing))
    if treatment.limits:
        said.append(Message("Extremes are capped."))
    return said


def codes_text(treatment: Treatment) -> str:
    return ", ".join(f"{code:.12g}" for code in treatment.missing_codes)
