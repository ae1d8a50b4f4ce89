"""One encoder for each kind of column: the numbers that it makes, their scale, and why."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats
from nearfield.data import kinds
from nearfield.data.column import Column
from nearfield.data.dates import PERIODS, Part, date_part
from nearfield.data.kinds import Profile
from nearfield.messages import InputError, Message, listed
from nearfield.pipeline.formula import Formula, date_parts
from nearfield.pipeline.scaling import Spread, is_skewed, median_of, sample_of, without_outliers
from nearfield.pipeline.text import TextEmbedding
from nearfield.pipeline.variable import CYCLES, PLAIN, Choice, Variable

Kind: TypeAlias = Literal[Choice, "degrees", "flag", "unused"]
Reason: TypeAlias = Literal["", "chosen", "blank", "constant", "diverse", "pooled", "describes"]

BLANK = ""  # the level of the rows that have none
ALL = slice(None)
CLIP = 3.0  # deviations; for k-means, whose squares would give a few far rows a cluster
FLAG_STEP = 2**0.5  # as far apart as two levels that have a column each
LEAST_COVERED = 0.1  # of the rows, by the levels that get a column; else they are names
FREQUENT = 3  # rows of a level
HARMONICS = 3  # of a day, for prediction: one wave cannot follow two rush hours
# Fewer singular vectors keep the broad topics, which is what k-means is to find.
TEXT_DIMENSIONS, TEXT_DIMENSIONS_TO_CLUSTER = 100, 32


@dataclass(frozen=True)
class Treatment:
    """What was decided and learned for one source column. Its kind's encoder applies it."""

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()  # or a list's items
    missing_codes: tuple[float, ...] = ()  # numbers that stand for "missing", such as 9999
    knee: float = 0.0  # a log scale is asinh(x / knee), which is straight below the knee
    limits: tuple[float, float] | None = None  # for the model, values stop here; in own units
    reason: Reason = ""  # where the kind does not tell it
    period: float = 0.0  # of a cycle
    written: str = ""  # a date's format, or what stands between a list's items
    parts: tuple[Part, ...] = ()  # of a date
    harmonics: int = 1  # of a date's time of day
    embedding: TextEmbedding | None = None

    @property
    def encoder(self) -> "Encoder":
        return ENCODERS[self.kind]

    @property
    def has_gaps(self) -> bool:
        """Whether a missing value is a gap to fill, and not a value like any other."""
        return self.encoder.has_gaps and BLANK not in self.levels

    @property
    def names(self) -> tuple[str, ...]:
        """The model columns that it makes."""
        return self.encoder.names(self)

    @property
    def profile(self) -> Profile:
        """How to read cells as the fitted ones were read."""
        if self.kind == "date":
            return Profile("date", date_format=self.written)
        if self.kind in ("list", "text"):
            return Profile(self.kind, levels=self.levels, separator=self.written)
        return PLAIN

    def read(self, column: Column) -> Variable:
        return Variable.of(column, self.profile)

    def cleaned(self, variable: Variable) -> Variable:
        """Return the column with its codes for "missing" blank, and ordered levels in order."""
        if self.kind == "ordered":
            ranks = variable.places_among(self.levels, np.nan)
            return Variable(self.name, ranks, self.levels, is_ordered=True)
        if not self.missing_codes or variable.levels is not None:
            return variable
        is_code = np.isin(variable.values, self.missing_codes)
        return replace(variable, values=np.where(is_code, np.nan, variable.values))

    def log_transformed(self, values: Floats) -> Floats:
        """Return own values on the scale along which distances are measured."""
        return np.arcsinh(values / self.knee) if self.knee else values

    def log_inverted(self, values: Floats) -> Floats:
        return np.sinh(values.clip(-700, 700)) * self.knee if self.knee else values


class Allowance(NamedTuple):
    """What an encoder needs to know of the task and of the other columns."""

    clustering: bool
    levels: int  # that get a model column each
    frequent_levels: int  # as many or more, counting only those with FREQUENT rows


class Scaled(NamedTuple):
    """A treatment, with the figures that its model columns are scaled by."""

    treatment: Treatment
    offset: float | Floats = 0.0
    unit: float | Floats = 1.0
    fill: float | Floats = 0.0


@dataclass(frozen=True)
class Encoder:
    """How one kind of column becomes model columns. This base class makes none."""

    title: Message
    remark: Message | None = None  # why a column is of this kind, if the user did not say so
    is_number = False  # whether its model columns are measurements, and not indicators
    has_gaps = False

    def fit(self, start: Treatment, variable: Variable, allowance: Allowance) -> Treatment:
        """Learn what the column holds. That may show it to be of another kind."""
        return start

    def scaled(self, fitted: Treatment, variable: Variable, clustering: bool) -> Scaled:
        """Give it as much say as a standardised number has."""
        return Scaled(fitted)

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        return ()

    def encode(self, fitted: Treatment, variable: Variable) -> NDArray[Any]:
        """Return an entry for each row, in a compact form that `expand` takes a piece of."""
        raise NotImplementedError

    def expand(self, fitted: Treatment, entries: NDArray[Any], which: slice = ALL) -> Floats:
        """Return [model columns, rows] in own units, with NaN for a gap."""
        return np.atleast_2d(entries.T)[which].astype(float, copy=False)

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        """Say what `encode` and `expand` do to a cell's number, level (-1 if unseen) or text."""
        raise InputError(
            "“{name}” is free text, which cannot be written as a rule. Leave that column out.",
            name=fitted.name,
        )

    def describe(self, fitted: Treatment) -> list[Message]:
        return []


class Number(Encoder):
    is_number = has_gaps = True

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        return (fitted.name,)

    def encode(self, fitted: Treatment, variable: Variable) -> Floats:
        if variable.levels is not None and not np.isnan(variable.values).all():
            raise InputError(
                "“{name}” holds text in the other table, but numbers are needed. "
                "Correct that column.",
                name=variable.name,
            )
        return fitted.cleaned(variable).values

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        return [value.unless(*fitted.missing_codes)]

    def scaled(self, fitted: Treatment, variable: Variable, clustering: bool) -> Scaled:
        """Two values make a flag, and a long tail of amounts calls for a log scale."""
        values = self.encode(fitted, variable)
        if fitted.kind == "number" and fitted.reason != "chosen":
            is_few = len(np.unique(sample_of(values))) <= 2
            if is_few and len(levels := fitted.cleaned(variable).as_levels().levels or ()) == 2:
                flag = replace(fitted, kind="flag", levels=levels)
                return flag.encoder.scaled(flag, variable, clustering)
            fitted = replace(fitted, kind="log") if is_skewed(values) else fitted
        if fitted.kind == "log":
            sizes = np.abs(sample_of(values))
            knee = float(np.quantile(sizes[sizes > 0], 0.25)) if sizes.any() else 1.0
            fitted = replace(fitted, knee=knee)
        values = fitted.log_transformed(values)
        mean, deviation, fill = _standardising(values)
        reach = np.array([mean - CLIP * deviation, mean + CLIP * deviation])
        if clustering and deviation and ((values < reach[0]) | (values > reach[1])).any():
            low, high = fitted.log_inverted(reach).tolist()
            fitted = replace(fitted, limits=(low, high))
        return Scaled(fitted, mean, deviation or 1.0, fill)


class Ordered(Number):
    """The rank of a level, from 1."""

    def fit(self, start: Treatment, variable: Variable, allowance: Allowance) -> Treatment:
        return replace(start, levels=variable.order() or tuple(variable.level_counts()))

    def encode(self, fitted: Treatment, variable: Variable) -> Floats:
        return variable.places_among(fitted.levels, np.nan) + 1

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        return [value.unless(-1) + 1]

    def describe(self, fitted: Treatment) -> list[Message]:
        levels = fitted.levels or (BLANK,)
        return [Message("It rises from “{low}” to “{high}”.", low=levels[0], high=levels[-1])]


class Categories(Encoder):
    """One-hot. A level that has no column of its own is 0 in all."""

    has_gaps = True
    other = -1.0  # the entry of such a level

    def fit(self, start: Treatment, variable: Variable, allowance: Allowance) -> Treatment:
        counts, is_chosen = variable.level_counts(), start.reason == "chosen"
        levels, known = tuple(counts), counts.total()
        blank = (BLANK,) * (known < len(variable.values))
        if len(levels + blank) < 2:
            return Treatment(start.name, "unused", reason="constant")
        if len(levels + blank) == 2:
            return replace(start, kind="flag", levels=blank + levels)
        if len(levels) <= allowance.levels:
            return replace(start, levels=levels + blank)
        ranked = counts.most_common(allowance.frequent_levels)
        common = {level for level, count in ranked[: allowance.levels] if count > 1 or is_chosen}
        common |= {level for level, count in ranked if count >= FREQUENT}
        if not is_chosen and sum(counts[level] for level in common) < LEAST_COVERED * known:
            return Treatment(start.name, "unused", reason="diverse")
        kept = tuple(level for level in levels if level in common)
        reason: Reason = start.reason or ("pooled" if len(kept) < len(levels) else "")
        return replace(start, levels=kept + blank, reason=reason)

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        return tuple(f"{fitted.name}={level or '?'}" for level in fitted.levels)

    def encode(self, fitted: Treatment, variable: Variable) -> Floats:
        places = variable.places_among(fitted.levels, self.other)
        if BLANK in fitted.levels:
            places[np.isnan(variable.values)] = fitted.levels.index(BLANK)
        return places

    def expand(self, fitted: Treatment, entries: Floats, which: slice = ALL) -> Floats:
        columns: Floats = (entries == np.arange(len(fitted.levels))[which, None]).astype(float)
        columns[:, np.isnan(entries)] = np.nan
        return columns

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        return [self._or_blank(fitted, value).equals(at) for at in range(len(fitted.levels))]

    def _or_blank(self, fitted: Treatment, value: Formula) -> Formula:
        return value.or_else(fitted.levels.index(BLANK)) if BLANK in fitted.levels else value

    def describe(self, fitted: Treatment) -> list[Message]:
        count = sum(map(bool, fitted.levels))
        if fitted.reason == "pooled":
            return [Message("The {n:,} commonest values are told apart.", n=count)]
        return [Message("Its {n:,} values have no order.", n=count)]


class Flag(Categories):
    """1 at the second of two levels."""

    other = np.nan
    expand, describe = Encoder.expand, Encoder.describe

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        return (fitted.name,) if fitted.levels == ("0", "1") else super().names(fitted)[1:]

    def scaled(self, fitted: Treatment, variable: Variable, clustering: bool) -> Scaled:
        return Scaled(fitted, unit=1 / FLAG_STEP, fill=0.5)

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        return [self._or_blank(fitted, value).unless(-1)]


class Cycle(Number):
    """A point on the unit circle, so that 23 o'clock is next to 0. A gap is at its centre."""

    def scaled(self, fitted: Treatment, variable: Variable, clustering: bool) -> Scaled:
        """k-means standardises the sine and the cosine, whose deviation round a circle is √½."""
        return Scaled(fitted, unit=0.5**0.5 if clustering else 1.0)

    def fit(self, start: Treatment, variable: Variable, allowance: Allowance) -> Treatment:
        most = np.fmax.reduce(start.cleaned(variable).values, initial=0)
        fitting = next((period for period in CYCLES if most <= period), most)
        by_name: dict[Any, int] = PERIODS
        return replace(start, period=float(by_name.get(variable.profile.date_format, fitting)))

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        return f"{fitted.name} (sin)", f"{fitted.name} (cos)"

    def expand(self, fitted: Treatment, entries: Floats, which: slice = ALL) -> Floats:
        return _on_circle(entries, fitted.period)[which]

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        return value.unless(*fitted.missing_codes).on_circle(fitted.period)

    def describe(self, fitted: Treatment) -> list[Message]:
        return [Message("It comes round again after {n:g}.", n=fitted.period)]


class Date(Number):
    """The year with its fraction, and a circle for each of month, weekday and hour that varies."""

    def fit(self, start: Treatment, variable: Variable, allowance: Allowance) -> Treatment:
        found, harmonics = variable.profile, 1 if allowance.clustering else HARMONICS
        return replace(start, written=found.date_format, parts=found.parts, harmonics=harmonics)

    def scaled(self, fitted: Treatment, variable: Variable, clustering: bool) -> Scaled:
        figures = np.tile([[0.0], [1.0], [0.0]], len(fitted.names))
        if fitted.parts[:1] == ("trend",):
            mean, deviation, fill = _standardising(date_part(variable.values, "trend"))
            figures[:, 0] = mean, deviation or 1.0, fill
        return Scaled(fitted, *figures)

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        endings = (
            [f" ({part} {wave}{f' {n}' * (n > 1)})" for wave in ("sin", "cos")] if n else [""]
            for part, n in self._waves(fitted)
        )
        return tuple(fitted.name + ending for each in endings for ending in each)

    def _waves(self, fitted: Treatment) -> list[tuple[Part, int]]:
        """Return each part with how often it goes round in its period. The trend never does."""
        turns = {"trend": [0], "hour": [*range(1, fitted.harmonics + 1)]}
        return [(part, n) for part in fitted.parts for n in turns.get(part, [1])]

    def expand(self, fitted: Treatment, entries: Floats, which: slice = ALL) -> Floats:
        x, waves = {part: date_part(entries, part) for part in fitted.parts}, self._waves(fitted)
        return np.vstack([_on_circle(x[p], PERIODS[p] / n) if n else x[p] for p, n in waves])[which]

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        x, waves = date_parts(value), self._waves(fitted)
        return [one for p, n in waves for one in (x[p].on_circle(PERIODS[p] / n) if n else [x[p]])]

    def describe(self, fitted: Treatment) -> list[Message]:
        parts = Message.joined([_PART_TITLES[part] for part in fitted.parts], ", ")
        return [Message("It is used as: {parts}.", parts=parts)]


class List(Encoder):
    """A 0/1 column for each item."""

    def fit(self, start: Treatment, variable: Variable, allowance: Allowance) -> Treatment:
        found = replace(start, levels=variable.profile.levels, written=variable.profile.separator)
        in_use = self._by_level(found, variable.with_levels_in_use()).any(axis=0)
        items = sorted(np.array(found.levels)[in_use][: allowance.frequent_levels].tolist())
        return replace(found, levels=tuple(items))

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        return tuple(f"{fitted.name}={item}" for item in fitted.levels)

    def encode(self, fitted: Treatment, variable: Variable) -> NDArray[Any]:
        return variable.by_row(self._by_level(fitted, variable).astype(np.int8))

    def formulas(self, fitted: Treatment, value: Formula) -> list[Formula]:
        mark, padding = fitted.written, " []{}\"'"
        cell = Formula("join", (mark, value.without(padding))).call("join", mark).call("lower")
        cell, dropped = cell.named(), dict.fromkeys(map(ord, padding))
        items = (Formula("lower", (f"{mark}{x.translate(dropped)}{mark}",)) for x in fitted.levels)
        return [cell.call("contains", item).call("if", 1, 0) for item in items]

    def _by_level(self, fitted: Treatment, variable: Variable) -> Floats:
        levels = variable.levels or ()
        cells = Column.of_classes(fitted.name, levels, np.arange(len(levels)))
        return kinds.item_flags(cells, fitted.profile)

    def describe(self, fitted: Treatment) -> list[Message]:
        return [Message("Each item is a yes or no: {names}.", names=listed(fitted.levels))]


class Text(Encoder):
    def fit(self, start: Treatment, variable: Variable, allowance: Allowance) -> Treatment:
        size = TEXT_DIMENSIONS_TO_CLUSTER if allowance.clustering else TEXT_DIMENSIONS
        texts = variable.with_levels_in_use().levels or ()
        return replace(start, embedding=TextEmbedding.fit(texts, size))

    def names(self, fitted: Treatment) -> tuple[str, ...]:
        width = fitted.embedding.vectors.shape[1] if fitted.embedding else 0
        return tuple(f"{fitted.name} ({at + 1})" for at in range(width))

    def encode(self, fitted: Treatment, variable: Variable) -> NDArray[Any]:
        assert fitted.embedding is not None
        variable = variable.with_levels_in_use()
        return variable.by_row(fitted.embedding.transform(variable.levels or ()).astype(np.float32))

    def describe(self, fitted: Treatment) -> list[Message]:
        return [Message("Rows are near if they share words or parts of words.")]


ENCODERS: dict[Kind, Encoder] = {
    "number": Number(Message("Number")),
    "log": Number(Message("Log scale"), Message("A few values are far larger than most.")),
    "degrees": Number(Message("Location"), Message("These are degrees on the globe.")),
    "flag": Flag(Message("Yes or no"), Message("It has two values, so it is not standardised.")),
    "ordered": Ordered(Message("Ordered")),
    "categories": Categories(Message("Categories")),
    "cycle": Cycle(Message("Circle")),
    "date": Date(Message("Date")),
    "list": List(Message("List")),
    "text": Text(Message("Text")),
    "unused": Encoder(Message("Left out")),
}
KIND_TITLES = {kind: encoder.title for kind, encoder in ENCODERS.items()}
_PART_TITLES: dict[Part, Message] = {
    "trend": Message("a trend"),
    "month": Message("the time of year"),
    "weekday": Message("the weekday"),
    "hour": Message("the time of day"),
}
_BY_REASON: dict[Reason, Message] = {
    "chosen": Message("You chose this."),
    "blank": Message("It is mostly blank."),
    "constant": Message("Every row has the same value."),
    "diverse": Message("Nearly every row has a value of its own."),
    "describes": Message("It only describes the result."),
}


def item_flags(variable: Variable) -> list[Variable]:
    """Return a 0/1 variable for each item of a list."""
    profile = variable.profile
    found = Treatment(variable.name, "list", profile.levels, written=profile.separator)
    flags = found.encoder.expand(found, found.encoder.encode(found, variable))
    return [Variable(name, values) for name, values in zip(found.names, flags, strict=True)]


def reasons(treatment: Treatment, missing: int = 0, *, is_scaled: bool = False) -> list[Message]:
    """Return a sentence for each thing that is done to a column that has `missing` gaps."""
    first = _BY_REASON.get(treatment.reason) or treatment.encoder.remark
    said = [first] if first else []
    if treatment.kind == "number" and is_scaled and not said:
        said.append(Message("It is scaled, so that its unit does not matter."))
    said += treatment.encoder.describe(treatment)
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


def _standardising(values: Floats) -> tuple[float, float, float]:
    """Return the mean and deviation that a column has once filled, and its median to fill with."""
    fill = median_of(values)
    spread = Spread.of(without_outliers(np.where(np.isnan(values), fill, values))[:, None])
    return float(spread.mean[0]), float(spread.deviation[0]), fill


def _on_circle(values: Floats, period: float) -> Floats:
    angles = values * (2 * np.pi / period)
    return np.array([np.sin(angles), np.cos(angles)])
