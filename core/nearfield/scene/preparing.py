"""Fitting a pane's preparation to a dataset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nearfield.arrays import Rows
from nearfield.data.cells import NumberCells
from nearfield.data.kinds import Profile, profile
from nearfield.data.roles import guess_amount
from nearfield.pipeline.encoders import Treatment
from nearfield.pipeline.fitting import Options, fit_recipe
from nearfield.pipeline.recipe import Recipe
from nearfield.pipeline.scaling import Preparation, Scaling
from nearfield.pipeline.variable import PLAIN, Variable, location_among, names_a_coordinate
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Bounds, FeatureSettings, Pane


def chosen_columns(dataset: Dataset, settings: FeatureSettings) -> tuple[int, ...]:
    return settings.only or dataset.feature_columns


def target_column(dataset: Dataset, pane: Pane) -> int | None:
    if pane.regression.target is not None:
        return pane.regression.target
    return guess_amount(dataset.table, chosen_columns(dataset, pane.features))


def variable_of(dataset: Dataset, column: int, like: Profile | None = None) -> Variable:
    """Return a column by id. A painted row has no text."""
    is_label = column == dataset.table.label  # whose classes are as the user has left them
    source = (dataset.by_id if is_label else dataset.table).columns[column]
    if source.numbers is not None:
        numbers = source.numbers if is_label else dataset.numbers(column)
        edited = replace(source, cells=NumberCells(numbers), numbers=numbers)
        return Variable.of(edited, like or profile(source))
    if is_label:
        codes = np.where(dataset.codes < 0, np.nan, dataset.codes)
        return replace(Variable.of(source, PLAIN), values=codes, levels=dataset.classes)
    variable = Variable.of(source, like)
    painted = np.full(len(dataset.alive) - len(source), np.nan)
    return replace(variable, values=np.append(variable.values, painted))


def source_variables(
    dataset: Dataset, columns: tuple[int, ...], settings: FeatureSettings, clustering: bool
) -> tuple[Variable, ...]:
    """Return the columns by id. Painted points and pixels are numbers, whatever they look like."""
    is_plain = settings.format_2 or dataset.photo or settings.drawn_within
    found = [variable_of(dataset, at, PLAIN if is_plain else None) for at in columns]
    held = held_recipe(dataset, columns, settings, clustering)
    for at, each in enumerate(held.treatments if held else ()):
        # Other rows, or a later release, could make a date of what was none, or read it otherwise.
        like, is_date = each.profile, "date" in (each.kind, found[at].kind)
        if each.names and is_date and found[at].profile.date_format != like.date_format:
            found[at] = variable_of(dataset, columns[at], like)
    return tuple(found)


def options_of(dataset: Dataset, settings: FeatureSettings, clustering: bool) -> Options:
    names = dataset.table.names
    return Options(
        settings.scale,
        clustering,
        settings.fill,
        {names[at]: choice for at, choice in settings.choices},
        settings.same_unit,
        settings.shapes,
        format_2=settings.format_2,
    )


def location_columns(dataset: Dataset, columns: Sequence[int]) -> tuple[int, int] | None:
    """Return those of these columns that are latitude and longitude."""
    named = (at for at in columns if names_a_coordinate(dataset.table.columns[at].name))
    numeric = [at for at in named if dataset.table.columns[at].numbers is not None]
    found = location_among([variable_of(dataset, at, PLAIN) for at in numeric])
    return (numeric[found[0]], numeric[found[1]]) if found else None


def on_the_globe(dataset: Dataset, settings: FeatureSettings) -> tuple[int, int] | None:
    """Return latitude and longitude, if they are all the features and are prepared as a place."""
    columns = chosen_columns(dataset, settings)
    may_be_place = settings.preset.infers and len(columns) == 2
    return location_columns(dataset, columns) if may_be_place else None


def source_columns(dataset: Dataset, settings: FeatureSettings) -> tuple[int, ...]:
    """Return the columns to prepare, in the model's order."""
    return on_the_globe(dataset, settings) or chosen_columns(dataset, settings)


def held_recipe(
    dataset: Dataset, columns: tuple[int, ...], settings: FeatureSettings, clustering: bool
) -> Recipe | None:
    """Return the recipe that an edit has fixed, or that was saved with the scene."""
    basis = settings.basis
    return basis.recipe if basis else dataset.models.recipe(columns, settings, clustering)


def usable_rows(
    dataset: Dataset, columns: tuple[int, ...], settings: FeatureSettings, clustering: bool
) -> tuple[Rows, tuple[Variable, ...]]:
    """Return the ids of the rows that can be given an answer, and their values."""
    variables = source_variables(dataset, columns, settings, clustering)
    usable = options_of(dataset, settings, clustering).usable(variables, len(dataset.alive))
    ids = np.flatnonzero(dataset.alive & usable)
    if len(ids) == len(dataset.alive):
        return ids, variables
    return ids, tuple(variable.take(ids) for variable in variables)


def fitted_recipe(
    dataset: Dataset, variables: Sequence[Variable], settings: FeatureSettings, clustering: bool
) -> Recipe:
    recipe = fit_recipe(variables, options_of(dataset, settings, clustering))
    is_by_ranges = settings.scale == "auto" or not (variables and len(variables[0].values))
    if settings.drawn_within and len(recipe.names) == 2 and is_by_ranges:
        return replace(recipe, scaling=_by_ranges(settings.drawn_within, settings))
    return recipe


def treatments_of(dataset: Dataset, pane: Pane) -> list[tuple[int, Treatment]]:
    """Return each feature's place in the table, and what is done to it."""
    settings, clustering = pane.features, pane.mode == "kmeans"
    columns = source_columns(dataset, settings)
    _, variables = usable_rows(dataset, columns, settings, clustering)
    recipe = held_recipe(dataset, columns, settings, clustering)
    recipe = recipe or fitted_recipe(dataset, variables, settings, clustering)
    treatments = recipe.named([variable.name for variable in variables]).treatments
    return list(zip(columns, treatments, strict=True))


def feature_sources(dataset: Dataset, pane: Pane) -> list[tuple[int, str]]:
    """Return each model column's table column and name. A text column can make several."""
    return [(at, name) for at, each in treatments_of(dataset, pane) for name in each.names]


def _by_ranges(ranges: Bounds, settings: FeatureSettings) -> Scaling:
    """A painted canvas is judged by its axis ranges, since its points are still to come."""
    corners = np.array([[ranges.left, ranges.bottom], [ranges.right, ranges.top]], float)
    scaling = Preparation(settings.scale, settings.fill).fit(corners).scaling_
    if settings.scale == "auto" and scaling.kind != "none":
        return Preparation("range", settings.fill).fit(corners).scaling_
    return scaling
