"""The rows and numbers that a model sees."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Mask, Rows, distinct_values
from nearfield.data.column import check_numeric, checked_weights
from nearfield.data.matching import Comparison, compared, match_columns
from nearfield.data.table import Table
from nearfield.pipeline.principal import PrincipalPlane, principal_plane
from nearfield.pipeline.recipe import Recipe
from nearfield.pipeline.variable import Variable, gaps
from nearfield.scene.dataset import Dataset
from nearfield.scene.preparing import (
    fitted_recipe,
    held_recipe,
    options_of,
    source_columns,
    usable_rows,
)
from nearfield.scene.settings import Basis, FeatureSettings
from nearfield.tuning.embedding import Embedding


@dataclass(frozen=True, eq=False)
class Space:
    """The usable rows of a dataset, prepared. Every array has one entry for each of `ids`."""

    dataset: Dataset
    settings: FeatureSettings
    clustering: bool  # whether it was prepared for k-means
    columns: tuple[int, ...]  # of the table: one for each of the recipe's treatments
    ids: Rows
    given: tuple[Variable, ...]  # those columns as the table has them
    recipe: Recipe
    X: Floats
    filled: Mask  # the rows in which a gap was filled
    aside: "Space | None" = None  # the rows that are kept out of the fit, yet labelled
    embedding: Embedding | None = None  # a learned distance: `X` then has its columns, not `names`
    plain: "Space | None" = None  # what it was before `embedded`
    full: "Space | None" = None  # what it was before `without`
    target: int | None = None  # the table's column that a regression predicts from these

    @property
    def names(self) -> tuple[str, ...]:
        """One for each model column: a text column can make several."""
        return self.recipe.names

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The source columns in their own values, to word results from."""
        pairs = zip(self.recipe.treatments, self.given, strict=True)
        return tuple(treatment.cleaned(variable) for treatment, variable in pairs)

    @cached_property
    def raw(self) -> Floats:
        """The model columns in the data's own units, NaN where missing."""
        return self.recipe.own_units(self.given)

    @cached_property
    def with_gaps(self) -> Floats:
        """The model's numbers with NaN where a number was missing, to learn a distance from."""
        return self.recipe.transform(self.given, keep_gaps=True) if self.filled.any() else self.X

    @property
    def inputs(self) -> Floats:
        """The prepared rows, as a learned distance takes them. Without one they are `X`."""
        return self.plain.with_gaps if self.plain else self.X

    @cached_property
    def principal(self) -> PrincipalPlane | None:
        """The plane that shows the most, where there are more than two features."""
        basis = self.settings.basis
        if basis and basis.recipe.scaling is self.recipe.scaling and not self.plain:
            return basis.principal
        return principal_plane(self.X) if len(self.X) and self.X.shape[1] > 2 else None

    @property
    def basis(self) -> Basis:
        """What an edit of the points holds on to. What tuning did is no part of it."""
        space = self.full or self.plain or self
        return Basis(space.recipe, space.principal)

    @property
    def left_out(self) -> int:
        """How many rows get no answer, for lack of a value."""
        return len(self.dataset) - len(self.ids) - (len(self.aside.ids) if self.aside else 0)

    @cached_property
    def codes(self) -> Labels:
        return self.dataset.codes[self.ids]

    @cached_property
    def sample_weight(self) -> Floats | None:
        """How many times each row counts in k-means, where a column says so."""
        table = self.dataset.table
        if table.weight is None:
            return None
        check_numeric(column := table.columns[table.weight])
        return checked_weights(column.name, self.dataset.numbers(table.weight)[self.ids])

    def totals(self, labels: Labels, k: int) -> Floats:
        """Return each cluster's weight. Without weights, that is how many rows it has."""
        return np.bincount(labels, self.sample_weight, k).astype(float)

    def repeated(self) -> Rows | slice:
        """Return as many rows as there are, each repeated in proportion to its weight."""
        if self.sample_weight is None:
            return slice(None)
        edges = np.cumsum(self.sample_weight)
        marks: Floats = (np.arange(len(edges)) + 0.5) * (edges[-1] / len(edges))
        return np.searchsorted(edges, marks)

    def drawn_by_weight(self) -> Rows | slice:
        """Return the rows to judge groups by. Duplicates of a heavy row would pass for one."""
        rows = self.repeated()
        return rows if isinstance(rows, slice) else distinct_values(rows)

    def column_of(self, feature: int) -> int:
        """Return the table's column that a model column comes from."""
        return self.columns[int(self.recipe.sources[feature])]

    def spread(self, values: NDArray[Any], blank: float) -> NDArray[Any]:
        """Return one value for each row of the dataset, `blank` for those left out."""
        by_id = np.full(len(self.dataset.alive), blank, values.dtype)
        by_id[self.ids] = values
        return by_id[self.dataset.ids]

    def refitted(self, rows: Rows) -> "Space":
        """Return all the rows, prepared by what these alone show, as a fold needs them."""
        settings, seen = self.settings, [variable.take(rows) for variable in self.given]
        if settings.scale == "auto" and not settings.ranges:
            settings = replace(settings, scale=self.recipe.scaling.kind)  # as it is on screen
        recipe = fitted_recipe(self.dataset, seen, settings, self.clustering)
        return replace(self, recipe=recipe, X=recipe.transform(self.given))

    def without(self, columns: Collection[int]) -> "Space":
        """Return the same rows, prepared without some of the table's columns."""
        kept = [at for at, column in enumerate(self.columns) if column not in columns]
        only, given = tuple(self.columns[at] for at in kept), tuple(self.given[at] for at in kept)
        settings = replace(self.settings, only=only, basis=None)
        recipe = held_recipe(self.dataset, only, settings, self.clustering)
        recipe = recipe or fitted_recipe(self.dataset, given, settings, self.clustering)
        narrowed = replace(self, columns=only, given=given, settings=settings, full=self)
        return replace(narrowed, recipe=recipe, X=recipe.transform(given))

    def embedded(self, embedding: Embedding) -> "Space":
        """Return the rows at their places under a learned distance."""
        return replace(self, X=embedding.transform(self.with_gaps), embedding=embedding, plain=self)

    def placed(self, inputs: Floats) -> Floats:
        """Return rows like those of `inputs` as rows like those of `X`."""
        return self.embedding.transform(inputs) if self.embedding else inputs

    def prepared(self, table: Table) -> tuple[Floats, Mask, dict[str, Comparison]]:
        """Prepare another table as these rows were.

        Return its usable rows as `inputs`, which rows they are, and how each column compares.
        """
        used, own = np.unique(self.recipe.sources).tolist(), self.dataset.flattened
        columns = match_columns(table, own, [self.columns[at] for at in used])
        comparisons, variables = {}, [Variable("", np.full(len(table), np.nan))] * len(self.columns)
        for at, column in zip(used, columns, strict=True):
            treatment, fitted = self.recipe.treatments[at], own.columns[self.columns[at]]
            comparisons[fitted.name] = compared(column, fitted, treatment.missing_codes)
            given = self.given[at]
            variables[at] = replace(treatment.read(column), name=given.name, profile=given.profile)
        X = self.recipe.transform(variables, keep_gaps=self.embedding is not None)
        options = options_of(self.dataset, self.settings, self.clustering)
        usable = options.usable([variables[at] for at in used], len(table))
        if self.recipe.scaling.fill is None:
            usable &= ~np.isnan(X).any(axis=1)
        return X if usable.all() else X[usable], usable, comparisons


def prepare(dataset: Dataset, settings: FeatureSettings, clustering: bool = False) -> Space:
    return prepare_columns(dataset, source_columns(dataset, settings), settings, clustering)


def prepare_columns(
    dataset: Dataset, columns: tuple[int, ...], settings: FeatureSettings, clustering: bool = False
) -> Space:
    """Fit the recipe, unless one is held, and apply it."""
    ids, given = usable_rows(dataset, columns, settings, clustering)
    is_aside = np.isin(ids, settings.aside) if clustering and settings.aside else None
    fitted = given if is_aside is None else tuple(each.take(~is_aside) for each in given)
    if held := held_recipe(dataset, columns, settings, clustering):
        recipe = held.named([variable.name for variable in given])
    else:
        recipe = fitted_recipe(dataset, fitted, settings, clustering)

    def space_of(ids: Rows, variables: tuple[Variable, ...]) -> Space:
        X = recipe.transform(variables) if columns else np.empty((len(ids), 0))
        pairs = zip(recipe.treatments, variables, strict=True)
        filled = gaps([each.cleaned(values) for each, values in pairs if each.has_gaps], len(ids))
        return Space(dataset, settings, clustering, columns, ids, variables, recipe, X, filled > 0)

    if is_aside is None or not is_aside.any():
        return space_of(ids, given)
    aside = space_of(ids[is_aside], tuple(each.take(is_aside) for each in given))
    return replace(space_of(ids[~is_aside], fitted), aside=aside)
