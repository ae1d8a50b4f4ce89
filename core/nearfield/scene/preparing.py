"""Fitting a pane's preparation to a dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nearfield.arrays import Rows
from nearfield.pipeline.automatic import fit_automatic
from nearfield.pipeline.recipe import Recipe, as_it_is, unscaled
from nearfield.pipeline.scaling import Preparation, Scaling
from nearfield.pipeline.variable import Variable, gaps, location_among, names_a_coordinate
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Bounds, FeatureSettings


def chosen_columns(dataset: Dataset, settings: FeatureSettings) -> tuple[int, ...]:
    return settings.only or dataset.feature_columns


def variable_of(dataset: Dataset, column: int) -> Variable:
    """Return a column by id. A painted row has no text."""
    source = dataset.table.columns[column]
    if source.numbers is not None:
        return Variable(source.name, dataset.numbers(column))
    if column == dataset.table.label:  # with the classes as the user has left them
        codes = np.where(dataset.codes < 0, np.nan, dataset.codes)
        return replace(Variable.of(source), values=codes, levels=dataset.classes)
    variable = Variable.of(source)
    painted = np.full(len(dataset.alive) - len(source), np.nan)
    return replace(variable, values=np.append(variable.values, painted))


def location_columns(dataset: Dataset, columns: Sequence[int]) -> tuple[int, int] | None:
    """Return those of these columns that are latitude and longitude."""
    named = (at for at in columns if names_a_coordinate(dataset.table.columns[at].name))
    numeric = [at for at in named if dataset.table.columns[at].numbers is not None]
    found = location_among([variable_of(dataset, at) for at in numeric])
    return (numeric[found[0]], numeric[found[1]]) if found else None


def source_columns(dataset: Dataset, settings: FeatureSettings) -> tuple[int, ...]:
    """Return the columns to prepare, in the model's order: latitude comes before longitude."""
    columns = chosen_columns(dataset, settings)
    if settings.automatic and len(columns) == 2:
        return location_columns(dataset, columns) or columns
    return columns


def usable_rows(
    dataset: Dataset, columns: Sequence[int], settings: FeatureSettings
) -> tuple[Rows, tuple[Variable, ...]]:
    """Return the ids of the rows that can be given an answer, and their values."""
    variables = tuple(variable_of(dataset, at) for at in columns)
    most_gaps = len(columns) if settings.fill else 0
    if settings.automatic:
        most_gaps = max(len(columns) - 1, 0)
    ids = np.flatnonzero(dataset.alive & (gaps(variables, len(dataset.alive)) <= most_gaps))
    if len(ids) == len(dataset.alive):
        return ids, variables
    return ids, tuple(variable.take(ids) for variable in variables)


def fit_recipe(
    dataset: Dataset,
    columns: Sequence[int],
    variables: Sequence[Variable],
    settings: FeatureSettings,
    clustering: bool,
) -> Recipe:
    if settings.automatic:
        names = dataset.table.names
        choices = {names[at]: choice for at, choice in settings.choices if at in columns}
        return fit_automatic(variables, clustering=clustering, choices=choices)
    recipe = unscaled([as_it_is(variable.with_levels_in_use()) for variable in variables])
    is_empty = not variables or not len(variables[0].values)
    if settings.ranges and len(recipe.names) == 2 and (settings.scale == "auto" or is_empty):
        return replace(recipe, scaling=_by_ranges(settings.ranges, settings))
    if not (raw := recipe.own_units(variables)).size:
        return recipe
    return replace(recipe, scaling=Preparation(settings.scale, settings.fill).fit(raw).scaling_)


def feature_sources(dataset: Dataset, settings: FeatureSettings) -> list[tuple[int, str]]:
    """Return each model column's table column and name. A text column can make several."""
    columns = source_columns(dataset, settings)
    _, variables = usable_rows(dataset, columns, settings)
    recipe = (
        settings.basis.recipe
        if settings.basis
        else fit_recipe(dataset, columns, variables, settings, False)
    )
    treatments = recipe.named([variable.name for variable in variables]).treatments
    return [(at, name) for at, each in zip(columns, treatments, strict=True) for name in each.names]


def _by_ranges(ranges: Bounds, settings: FeatureSettings) -> Scaling:
    """A painted canvas is judged by its axis ranges, since its points are still to come."""
    corners = np.array([[ranges.left, ranges.bottom], [ranges.right, ranges.top]], float)
    scaling = Preparation(settings.scale, settings.fill).fit(corners).scaling_
    if settings.scale == "auto" and scaling.kind != "none":
        return Preparation("range", settings.fill).fit(corners).scaling_
    return scaling
