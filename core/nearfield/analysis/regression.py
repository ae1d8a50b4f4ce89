"""Fitting a regression to the rows that have a target, predicting every row, and judging it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from nearfield.analysis.examples import Examples, rows_of
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space, prepare, prepare_columns
from nearfield.analysis.stages import search_options, stages
from nearfield.analysis.supervised import Score, Supervised, ValidationCurve
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, check_range
from nearfield.charts.numbers import PLAIN
from nearfield.data.column import Column
from nearfield.data.kinds import missing_codes
from nearfield.data.matching import read_like
from nearfield.messages import InputError, Message
from nearfield.neighbors.explain import neighbourhood
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.neighbors.targets import r_squared_of, unit_of
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield.regression.local_regression import LocalRegression, predict_at_spans, score_spans
from nearfield.regression.polynomial import Polynomial, straight_line
from nearfield.scene.dataset import Dataset
from nearfield.scene.preparing import chosen_columns, target_column
from nearfield.scene.settings import FeatureSettings, Pane, RegressionSettings, View

SPANS = (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)

Regressor = KNeighborsRegressor | LocalRegression


class Target(Examples):
    """Amounts to predict, which always come from a column."""

    column: int

    @property
    def values(self) -> Floats:
        return self.y


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionPoints(Result):
    """With one feature the target is drawn against it. With more, against its prediction."""

    target: Target | None
    predicted: Floats | None = None  # for each row of the space, NaN until it is known

    def projection(self, view: View, memo: Memo) -> Projection:
        return memo.call(_project, self.space, self.target, self.predicted)


@dataclass(frozen=True, eq=False, kw_only=True)
class Error(Score):
    """How far the cross-validated predictions are from the targets."""

    rmse: float
    baseline_rmse: float  # of always predicting the mean
    predicted: Floats

    @property
    def r_squared(self) -> float:
        return self.value

    def lines(self) -> list[Message]:
        return [
            Message("Cross-validated R²: {value:z.2f}", value=self.value),
            Message("Typical error (RMSE): {value}", value=PLAIN(self.rmse)),
            Message("Always the mean: {value}", value=PLAIN(self.baseline_rmse)),
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionResult(Supervised, RegressionPoints):
    target: Target
    predicted: Floats
    model: Regressor
    settings: RegressionSettings
    line: Polynomial | None = None  # the straight one through all rows, with one feature
    score: Error | Message | None = None

    @property
    def predicts_by_fold(self) -> bool:
        return super().predicts_by_fold or (self.is_tuned and self.settings.method == "local")

    @property
    def plots_predictions(self) -> bool:
        return len(self.space.names) > 1

    def curve(self) -> ValidationCurve:
        if isinstance(self.model, KNeighborsRegressor):
            return super().curve()
        found = score_spans(self.model, self._sweep_validator, SPANS)
        return ValidationCurve(np.array(SPANS), found.scores, found.best_span)

    def scored(self) -> Error:
        model, validator, (rows, folds) = self.model, self.validator, self.split.tested
        if isinstance(model, LocalRegression):
            (predicted,) = predict_at_spans(model, validator, [model.span])
        else:
            predicted = validator.predict(model)
        y = validator.actual
        fit, unit = r_squared_of(predicted, y), unit_of(y)
        errors, spreads = (((guess - y) / unit) ** 2 for guess in (predicted, y.mean()))
        parts = (errors - (1 - fit) * spreads) / (spreads.mean() or 1.0)  # their mean is R²'s error
        by_fold = [r_squared_of(predicted[folds == at], y[folds == at]) for at in np.unique(folds)]
        is_sample = len(y) < len(validator.y)
        return Error(
            rows=rows,
            folds=folds,
            value=fit,
            by_fold=np.array(by_fold),
            predicted=predicted,
            margin=float(1.96 * parts.std() / np.sqrt(len(y))) if is_sample else None,
            rmse=float(unit * np.sqrt(errors.mean())),
            baseline_rmse=float(unit * np.sqrt(spreads.mean())),
        )

    def choices(self) -> Message:
        if self.settings.method == "knn":
            return super().choices()
        return Message("Span {span:g}", span=self.settings.span)

    def _score_against(self, truth: Column, predicted: Column) -> Message | None:
        truth = read_like(truth, self.space.dataset.flattened.columns[self.target.column])
        if truth.numbers is None or predicted.numbers is None:
            return None
        is_known = np.isfinite(truth.numbers - predicted.numbers)
        is_known &= ~np.isin(truth.numbers, self.target.missing_codes)
        if is_known.sum() < 2:
            return None
        return Message(
            "R² on the {n:,} rows that have “{name}”: {value:z.2f}",
            n=int(is_known.sum()),
            name=truth.name,
            value=r_squared_of(predicted.numbers[is_known], truth.numbers[is_known]),
        )

    def in_model_units(self, xs: Floats) -> Floats:
        """Return values of the only feature as rows for the model."""
        return self.space.recipe.from_own_units(xs[:, None])


@dataclass(frozen=True, eq=False)
class Influence:
    """What lies behind the curve at one place, in the data's own units."""

    value: float
    radius: float
    weights: Floats  # from 0 to 1, for each row of the space
    xy: Floats  # the local constant, line or parabola, across the radius


def predictor_columns(dataset: Dataset, pane: Pane) -> tuple[int, ...]:
    """Where the table is prepared automatically, its label is one more column to predict from."""
    target, only = target_column(dataset, pane), pane.regression.feature
    if only is not None and only != target:
        return (only,)
    columns, label = chosen_columns(dataset, pane.features), dataset.table.label
    is_whole_table = not (pane.features.preset.is_textbook or pane.features.only)
    if is_whole_table and label is not None and len(columns) > MOST_PLAIN:
        columns = tuple(sorted((*columns, label)))
    return tuple(at for at in columns if at != target)


def run_regression(dataset: Dataset, pane: Pane, memo: Memo, quick: bool) -> Iterator[Result]:
    column, columns = target_column(dataset, pane), predictor_columns(dataset, pane)
    features = replace(pane.features, only=columns, ranges=None, basis=None)
    space = memo.call(_space, dataset, features, column)
    target = None if column is None else memo.call(_target, space, column, pane.regression.tune)
    hint = None
    if target is None:
        hint = Message("Regression needs a column of numbers to predict. Choose one as the target.")
    elif not columns:
        hint = Message(
            "Nothing is left to predict “{name}” from. Make another column a feature.",
            name=target.name,
        )
    yield RegressionPoints(pane, space, hint, target=target)
    assert target is not None
    kind = partial(RegressionResult, target=target)
    for result in stages(kind, _estimator, pane, target, memo, quick):
        line = None if result.plots_predictions else memo.call(_line, result.examples)
        yield replace(result, line=line)


def _space(dataset: Dataset, features: FeatureSettings, target: int | None) -> Space:
    space = prepare(dataset, features) if features.only else prepare_columns(dataset, (), features)
    return replace(space, target=target)


def _target(space: Space, column: int, tune: bool) -> Target | None:
    dataset = space.dataset
    if column == dataset.table.label:  # relabelling and renaming rewrite its cells too
        if (numbers := dataset.by_id.columns[column].numbers) is None:
            return None
        values = numbers[space.ids]
    else:
        values = dataset.numbers(column)[space.ids]
    check_range(values, "y", allow_missing=True)
    codes = missing_codes(values) if space.settings.preset.infers else ()
    codes = tuple(code for code in codes if code % 100 or not space.settings.format_2)
    values = np.where(np.isin(values, codes), np.nan, values)
    return Target(space, values, column, tune, codes)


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


def _estimator(settings: RegressionSettings, examples: Examples) -> Regressor:
    """Each row is also predicted from the others, so there must be one to spare."""
    rows, name = len(examples.training), examples.name
    if rows < 2:
        raise InputError(
            "Regression needs at least two points with a value of “{name}”. Add more.",
            name=name,
        )
    if settings.method == "local":
        return LocalRegression(
            settings.span,
            degree=settings.degree,
            kernel=settings.kernel,
            robust_iterations=settings.robust_passes,
        )
    if rows <= settings.k:
        raise InputError(
            "k = {k} needs more than that many points with a value of “{name}”, and there are {n}. "
            "Add more, or lower k.",
            k=settings.k,
            name=name,
            n=rows,
        )
    return KNeighborsRegressor(**search_options(settings))


def _line(examples: Examples) -> Polynomial:
    rows = examples.training
    return straight_line(rows_of(examples.space.X, rows), examples.y[rows])


def influence(result: RegressionResult, x: float) -> Influence:
    """Return the weights and the local fit at one value of the only feature."""
    model, query = result.model, result.in_model_units(np.array([x]))
    weights = np.zeros(len(result.space.ids))
    across = np.linspace(-1, 1, 41)
    if isinstance(model, LocalRegression):
        fit = model.local_fit(query)
        weights[result.training] = fit.weights
        value, radius = fit.value, fit.radius
        heights = fit.predict(query + fit.radius * across[:, None])
    else:
        near = neighbourhood(model, query)
        weights[result.training[near.rows]] = near.weights
        value, radius = float(model.predict(query)[0]), float(near.distances[-1])
        heights = np.full(len(across), value)
    xs = result.space.recipe.inverse_transform(query + radius * across[:, None])[:, 0]
    xy = np.column_stack([xs, heights])
    return Influence(value, float(xs[-1] - xs[0]) / 2, weights / (weights.max() or 1.0), xy)
