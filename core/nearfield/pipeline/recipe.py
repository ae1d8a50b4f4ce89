"""The one fitted object that turns a table's columns into the numbers that a model sees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nearfield.arrays import Floats, Mask, Rows, check_range
from nearfield.data.limits import check_size
from nearfield.parallel import map_chunks
from nearfield.pipeline.encoders import Treatment
from nearfield.pipeline.scaling import Scaling, sample_of
from nearfield.pipeline.units import MOST_PLAIN as MOST_PLAIN
from nearfield.pipeline.units import largest_family, rating_scale
from nearfield.pipeline.variable import Variable

_MEASURED = ("number", "log", "ordered")


@dataclass(frozen=True)
class Shapes:
    """Moves each row to the level of the average row, over some columns, so only its shape is left.

    Amounts are divided by the row's level, and ratings and signed numbers have it subtracted.
    """

    columns: tuple[int, ...]  # among the source columns
    means: tuple[float, ...]
    divides: bool

    @classmethod
    def fit(cls, treatments: Sequence[Treatment], variables: Sequence[Variable]) -> "Shapes | None":
        """Take the largest family of like columns, or else all that have more than two values."""
        numbers = measurements(treatments, variables)
        places = list(numbers)
        family = [places[at] for at in largest_family([*numbers.values()])] or places
        columns = [numbers[at].values for at in family]
        if len(family) < 2:
            return None
        are_amounts = all(np.nanmin(each) >= 0 for each in columns)
        divides = are_amounts and not all(map(rating_scale, columns))
        return cls(tuple(family), tuple(float(np.nanmean(each)) for each in columns), divides)

    def levelled(self, columns: Sequence[Floats]) -> list[Floats]:
        """A row's level is judged by the values that it has. A row of zeros has no shape."""
        total, expected, count = np.zeros((3, len(columns[0])))
        for values, mean in zip(columns, self.means, strict=True):
            known = ~np.isnan(values)
            total += np.where(known, values, 0)
            expected += known * mean
            count += known
        if self.divides:
            factor = expected / np.where(total == 0, np.nan, total)
            return [values * factor for values in columns]
        return [values - (total - expected) / count.clip(1) for values in columns]


def measurements(
    treatments: Sequence[Treatment], variables: Sequence[Variable]
) -> dict[int, Variable]:
    """Return the columns of numbers or ranks that have more than two values, by their places."""
    found = {
        at: Variable(each.name, each.encoder.encode(each, variable))
        for at, (each, variable) in enumerate(zip(treatments, variables, strict=True))
        if each.kind in _MEASURED
    }
    return {at: each for at, each in found.items() if len(np.unique(sample_of(each.values))) > 2}


@dataclass(frozen=True, eq=False)
class Recipe:
    """Source columns are encoded, levelled, clipped and log-transformed, and then scaled."""

    treatments: tuple[Treatment, ...]  # one for each source column
    scaling: Scaling  # of the model columns, once log-transformed
    shapes: Shapes | None = None

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the model columns."""
        return tuple(name for treatment in self.treatments for name in treatment.names)

    @cached_property
    def sources(self) -> Rows:
        """For each model column, the source column that it comes from."""
        widths = [len(treatment.names) for treatment in self.treatments]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def is_number(self) -> Mask:
        """Which model columns are measurements, and not indicators or a text's dimensions."""
        return np.array([each.encoder.is_number for each in self.treatments], bool)[self.sources]

    @property
    def used_count(self) -> int:
        """How many source columns the model sees. To the user, these are the features."""
        return len(np.unique(self.sources))

    def takes(self, columns: int) -> bool:
        """Whether it is whole, and for so many source columns. One from a file may not be."""
        scaling, family = self.scaling, self.shapes.columns if self.shapes else ()
        vectors = [scaling.offset, scaling.unit, *([] if scaling.fill is None else [scaling.fill])]
        return (
            len(self.treatments) == columns
            and all(vector.shape == (len(self.names),) for vector in vectors)
            and bool((scaling.unit > 0).all())
            and all(each.period > 0 for each in self.treatments if each.kind == "cycle")
            and all(len(self.treatments[at].names) == 1 for at in family)
            and len(family) == len(self.shapes.means if self.shapes else ())
        )

    def treatment_of(self, feature: int) -> Treatment:
        return self.treatments[int(self.sources[feature])]

    @property
    def is_plain(self) -> bool:
        """Whether it is the textbook's case: one or two columns of numbers, as they are."""
        used = [each for each in self.treatments if each.kind != "unused"]
        are_numbers = all(each.kind in ("number", "degrees") for each in used)
        return len(used) <= MOST_PLAIN and are_numbers and not self.shapes

    @property
    def is_location(self) -> bool:
        """Whether the model columns are latitude and longitude, in radians."""
        return any(treatment.kind == "degrees" for treatment in self.treatments)

    def origin_and_unit(self, feature: int) -> tuple[float, float]:
        """Return what 0 and a step of 1 are in a model column, in own units or on its log scale."""
        return float(self.scaling.offset[feature]), float(self.scaling.unit[feature])

    def named(self, names: Sequence[str]) -> "Recipe":
        """Return the recipe for the same columns, some of which may have been renamed."""
        pairs = list(zip(self.treatments, names, strict=True))
        if all(treatment.name == name for treatment, name in pairs):
            return self
        return replace(self, treatments=tuple(replace(each, name=name) for each, name in pairs))

    def transform(self, variables: Sequence[Variable], *, keep_gaps: bool = False) -> Floats:
        """Return the model's numbers for these source columns. A gap that is not filled is NaN."""
        recipe = self
        if keep_gaps and (fill := self.scaling.fill) is not None:
            scaling = replace(self.scaling, fill=np.where(self.is_number, np.nan, fill))
            recipe = replace(self, scaling=scaling)
        return self._encoded(variables, recipe.from_own_units)

    def own_units(self, variables: Sequence[Variable]) -> Floats:
        """Return the model columns before any filling, clipping, log scale or scaling."""
        return self._encoded(variables, lambda rows: rows)

    def one_column(self, variables: Sequence[Variable], feature: int) -> Floats:
        """Return one model column, filled and log-transformed, but neither clipped nor scaled."""
        source = int(self.sources[feature])
        treatment, at = self.treatments[source], feature - np.searchsorted(self.sources, source)
        entries = treatment.encoder.encode(treatment, self.levelled(variables)[source])
        (values,) = treatment.encoder.expand(treatment, entries, slice(at, at + 1))
        values, fill = treatment.log_transformed(values), self.scaling.fill
        return values if fill is None else np.where(np.isnan(values), fill[feature], values)

    def levelled(self, variables: Sequence[Variable]) -> Sequence[Variable]:
        """Return the source columns without each row's level, where shapes are compared."""
        if self.shapes is None:
            return variables
        found, family = list(variables), {at: self.treatments[at] for at in self.shapes.columns}
        columns = [each.encoder.encode(each, found[at]) for at, each in family.items()]
        for at, values in zip(family, self.shapes.levelled(columns), strict=True):
            found[at] = Variable(family[at].name, values)
        return found

    def from_own_units(self, rows: Floats) -> Floats:
        """Return rows like those of `own_units` in the model's units."""
        if self._nonlinear:
            rows = rows.copy(order="K")
        for at, treatment in self._nonlinear:
            values = rows[..., at].clip(*treatment.limits) if treatment.limits else rows[..., at]
            rows[..., at] = treatment.log_transformed(values)
        return self.scaling.transform(rows)

    def inverse_transform(self, X: Floats) -> Floats:
        """Return rows, such as centres, in the data's own units."""
        rows = self.scaling.inverse_transform(X)
        for at, treatment in self._nonlinear:
            rows[..., at] = treatment.log_inverted(rows[..., at])
        return rows

    @cached_property
    def _nonlinear(self) -> list[tuple[int, Treatment]]:
        """The model columns that have limits or a log scale."""
        treatments = enumerate(self.treatments[source] for source in self.sources.tolist())
        return [(at, each) for at, each in treatments if each.limits or each.knee]

    def _encoded(self, variables: Sequence[Variable], finish: Callable[[Floats], Floats]) -> Floats:
        """Work in pieces, so that the only large array is the one that is returned."""
        count, width = len(variables[0].values) if variables else 0, len(self.names)
        check_size(count, width)
        pairs = zip(self.treatments, self.levelled(variables), strict=True)
        encoded = [(one, one.encoder.encode(one, source)) for one, source in pairs if one.names]
        out = np.empty((count, width))

        def gather(start: int, stop: int) -> None:
            columns = np.vstack([one.encoder.expand(one, x[start:stop]) for one, x in encoded])
            check_range(columns, "X", allow_missing=True)
            out[start:stop] = finish(columns.T)

        if width:
            map_chunks(gather, count, min(16 * width, 512))
        return out


def unscaled(treatments: Sequence[Treatment]) -> Recipe:
    width = sum(len(treatment.names) for treatment in treatments)
    return Recipe(tuple(treatments), Scaling("none", np.zeros(width), np.ones(width)))


def as_it_is(variable: Variable) -> Treatment:
    """Take numbers as they are, and give every level of text a column."""
    if variable.levels is None:
        return Treatment(variable.name)
    return Treatment(variable.name, "categories", variable.levels)
