"""The one fitted object that turns a table's columns into the numbers that a model sees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nearfield.arrays import Floats, Rows, check_range
from nearfield.data.limits import check_size
from nearfield.parallel import map_chunks
from nearfield.pipeline.encoders import Treatment
from nearfield.pipeline.scaling import Scaling
from nearfield.pipeline.variable import Variable

MOST_PLAIN = 2  # features that a picture shows whole
_LEAST_WEIGHT = 1e-9  # so that a weighted column can still be read back


@dataclass(frozen=True, eq=False)
class Recipe:
    """Each source column is encoded, held within its limits and bent; then all are scaled."""

    treatments: tuple[Treatment, ...]  # one for each source column
    scaling: Scaling  # of the model columns, once bent
    weights: Floats | None = None  # learned, one for each model column

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the model columns."""
        return tuple(name for treatment in self.treatments for name in treatment.names)

    @cached_property
    def sources(self) -> Rows:
        """For each model column, the source column that it comes from."""
        widths = [len(treatment.names) for treatment in self.treatments]
        return np.repeat(np.arange(len(widths)), widths)

    @property
    def used_count(self) -> int:
        """How many source columns the model sees. To the user, these are the features."""
        return sum(treatment.kind != "unused" for treatment in self.treatments)

    def treatment_of(self, feature: int) -> Treatment:
        return self.treatments[int(self.sources[feature])]

    @property
    def is_plain(self) -> bool:
        """Whether it is the textbook's case: one or two columns of numbers, not bent."""
        used = [each for each in self.treatments if each.kind != "unused"]
        return len(used) <= MOST_PLAIN and all(each.kind in ("number", "degrees") for each in used)

    @property
    def is_location(self) -> bool:
        """Whether the model columns are latitude and longitude, in radians."""
        return any(treatment.kind == "degrees" for treatment in self.treatments)

    def weighted(self, weights: Floats) -> "Recipe":
        """Multiply each model column by its weight, in place of any that it had."""
        return replace(self, weights=np.maximum(weights, _LEAST_WEIGHT))

    def origin_and_unit(self, feature: int) -> tuple[float, float]:
        """Return what 0 and a step of 1 are in a model column, in own units or on its log scale."""
        weight = 1.0 if self.weights is None else self.weights[feature]
        return float(self.scaling.offset[feature]), float(self.scaling.unit[feature] / weight)

    def named(self, names: Sequence[str]) -> "Recipe":
        """Return the recipe for the same columns, some of which may have been renamed."""
        pairs = list(zip(self.treatments, names, strict=True))
        if all(treatment.name == name for treatment, name in pairs):
            return self
        return replace(self, treatments=tuple(replace(each, name=name) for each, name in pairs))

    def transform(self, variables: Sequence[Variable]) -> Floats:
        """Return the model's numbers for these source columns. A gap that is not filled is NaN."""
        return self._gathered(variables, self.from_own_units)

    def own_units(self, variables: Sequence[Variable]) -> Floats:
        """Return the model columns before any filling, bending or scaling."""
        return self._gathered(variables, lambda rows: rows)

    def one_column(self, variables: Sequence[Variable], feature: int) -> Floats:
        """Return one model column, filled and bent, but neither held within limits nor scaled."""
        source = int(self.sources[feature])
        treatment, first = self.treatments[source], np.searchsorted(self.sources, source)
        values = treatment.bent(treatment.encoded(variables[source]))
        if treatment.kind == "categories":
            values = np.where(np.isnan(values), np.nan, values == feature - first)
        fill = self.scaling.fill
        return values if fill is None else np.where(np.isnan(values), fill[feature], values)

    def from_own_units(self, rows: Floats) -> Floats:
        """Return rows like those of `own_units` in the model's units."""
        if self._shaped:
            rows = rows.copy(order="K")
        for at, treatment in self._shaped:
            values = rows[..., at]
            rows[..., at] = treatment.bent(
                values.clip(*treatment.limits) if treatment.limits else values
            )
        X = self.scaling.transform(rows)
        return X if self.weights is None else X * self.weights

    def inverse_transform(self, X: Floats) -> Floats:
        """Return rows, such as centres, in the data's own units."""
        X = X if self.weights is None else X / self.weights
        rows = np.array(self.scaling.inverse_transform(X))
        for at, treatment in self._shaped:
            rows[..., at] = treatment.unbent(rows[..., at])
        return rows

    @cached_property
    def _shaped(self) -> list[tuple[int, Treatment]]:
        """The model columns that have limits or a log scale."""
        treatments = enumerate(self.treatments[source] for source in self.sources.tolist())
        return [(at, each) for at, each in treatments if each.limits or each.knee]

    def _gathered(
        self, variables: Sequence[Variable], finish: Callable[[Floats], Floats]
    ) -> Floats:
        """Work in pieces, so that the only large array is the one that is returned."""
        count, width = len(variables[0].values) if variables else 0, len(self.names)
        check_size(count, width)
        pairs = zip(self.treatments, variables, strict=True)
        encoded = [(each, each.encoded(variable)) for each, variable in pairs if each.names]
        out = np.empty((count, width))

        def gather(start: int, stop: int) -> None:
            columns = np.vstack([_columns(each, values[start:stop]) for each, values in encoded])
            check_range(columns, "X", allow_missing=True)
            out[start:stop] = finish(columns.T)

        if width:
            map_chunks(gather, count, min(16 * width, 512))
        return out


def _columns(treatment: Treatment, values: Floats) -> Floats:
    if treatment.kind != "categories":
        return values
    columns: Floats = (values == np.arange(len(treatment.levels))[:, None]).astype(float)
    columns[:, np.isnan(values)] = np.nan
    return columns


def unscaled(treatments: Sequence[Treatment]) -> Recipe:
    width = sum(len(treatment.names) for treatment in treatments)
    return Recipe(tuple(treatments), Scaling("none", np.zeros(width), np.ones(width)))


def as_it_is(variable: Variable) -> Treatment:
    """Take numbers as they are, and give every level of text a column."""
    if variable.levels is None:
        return Treatment(variable.name)
    return Treatment(variable.name, "categories", variable.levels)
