"""The column that regression predicts, and the points that it makes with the features."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space, prepare, prepare_columns
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Rows, check_range
from nearfield.data.kinds import missing_codes
from nearfield.data.roles import guess_amount
from nearfield.messages import Message
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield.scene.dataset import Dataset
from nearfield.scene.preparing import chosen_columns
from nearfield.scene.settings import FeatureSettings, Pane, View


@dataclass(frozen=True, eq=False)
class Target:
    column: int  # of the table
    name: str
    values: Floats  # for each row of the space, NaN where it has none
    missing_codes: tuple[float, ...] = ()  # numbers such as 9999 that were read as missing

    @cached_property
    def known(self) -> Rows:
        return np.flatnonzero(~np.isnan(self.values))


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionPoints(Result):
    """With one feature the target is drawn against it. With more, against its prediction."""

    target: Target | None
    predicted: Floats | None = None  # for each row of the space, NaN until it is known

    def projection(self, view: View, memo: Memo) -> Projection:
        return memo.call(_project, self.space, self.target, self.predicted)


def target_column(dataset: Dataset, pane: Pane) -> int | None:
    if pane.regression.target is not None:
        return pane.regression.target
    return guess_amount(dataset.table, chosen_columns(dataset, pane.features))


def predictor_columns(dataset: Dataset, pane: Pane) -> tuple[int, ...]:
    """Where the table is prepared automatically, its label is one more column to predict from."""
    target, only = target_column(dataset, pane), pane.regression.feature
    if only is not None and only != target:
        return (only,)
    columns, label = chosen_columns(dataset, pane.features), dataset.table.label
    is_whole_table = pane.features.automatic and not pane.features.only
    if is_whole_table and label is not None and len(columns) > MOST_PLAIN:
        columns = tuple(sorted((*columns, label)))
    return tuple(at for at in columns if at != target)


def regression_points(dataset: Dataset, pane: Pane, memo: Memo) -> RegressionPoints:
    column, columns = target_column(dataset, pane), predictor_columns(dataset, pane)
    features = replace(pane.features, only=columns, ranges=None, basis=None)
    space = memo.call(_space, dataset, features, column)
    target = None if column is None else memo.call(_target, space, column)
    hint = None
    if target is None:
        hint = Message("Regression needs a column of numbers to predict. Choose one as the target.")
    elif not columns:
        hint = Message(
            "Nothing is left to predict “{name}” from. Make another column a feature.",
            name=target.name,
        )
    return RegressionPoints(pane, space, hint, target=target)


def _space(dataset: Dataset, features: FeatureSettings, target: int | None) -> Space:
    space = prepare(dataset, features) if features.only else prepare_columns(dataset, (), features)
    return replace(space, target=target)


def _target(space: Space, column: int) -> Target | None:
    dataset = space.dataset
    if column == dataset.table.label:  # relabelling and renaming rewrite its cells too
        if (numbers := dataset.flattened.columns[column].numbers) is None:
            return None
        values = numbers[np.searchsorted(dataset.ids, space.ids)]
    else:
        values = dataset.numbers(column)[space.ids]
    check_range(values, "y", allow_missing=True)
    codes = missing_codes(values) if space.settings.automatic else ()
    codes = tuple(code for code in codes if code % 100 or not space.settings.format_2)
    values = np.where(np.isin(values, codes), np.nan, values)
    return Target(column, dataset.table.names[column], values, codes)


def _project(space: Space, target: Target | None, predicted: Floats | None) -> Projection:
    """A row without a target stands at its prediction."""
    if target is None or not space.names:
        return Projection(np.empty((0, 2)), ("", ""))
    known = target.values[target.known]
    guess = (known.mean() if len(known) else 0.0) if predicted is None else predicted
    values = np.where(np.isnan(target.values), guess, target.values)
    if len(space.names) > 1:
        xy = np.empty((0, 2)) if predicted is None else np.column_stack([values, predicted])
        actual = Message("Actual {name}", name=target.name)
        return Projection(xy, (actual, Message("Predicted {name}", name=target.name)))
    recipe = space.recipe
    xs = recipe.treatment_of(0).log_inverted(recipe.one_column(space.given, 0))
    return Projection(
        np.column_stack([xs, values]),
        (space.names[0], target.name),
        editable=(space.column_of(0), target.column) if recipe.is_plain else None,
    )
