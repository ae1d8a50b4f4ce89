"""Fitting a regression to the rows that have a target, predicting every row, and judging it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.examples import (
    MOST_SCORED,
    Distance,
    Examples,
    Split,
    final_distance,
    first_distance,
    provisional,
    rows_of,
    search_options,
    with_suited_width,
    without_leaks,
)
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space
from nearfield.analysis.supervised import (
    Remembered,
    Score,
    Supervised,
    ValidationCurve,
    score_or_reason,
)
from nearfield.analysis.target import RegressionPoints, Target, regression_points
from nearfield.arrays import Floats
from nearfield.charts.numbers import PLAIN
from nearfield.data.column import Column
from nearfield.data.matching import read_like
from nearfield.messages import InputError, Message
from nearfield.neighbors.explain import neighbourhood
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.neighbors.targets import r_squared_of, unit_of
from nearfield.pipeline.encoders import Treatment, codes_text
from nearfield.regression.local_regression import LocalRegression, predict_at_spans, score_spans
from nearfield.regression.polynomial import Polynomial, straight_line
from nearfield.scene.settings import Pane, RegressionSettings
from nearfield.tuning.choice import Task

FOLDS = 5
SPANS = (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Error(Score):
    """How far the cross-validated predictions are from the targets."""

    rmse: float
    r_squared: float
    baseline_rmse: float  # of always predicting the mean
    predicted: Floats

    def lines(self) -> list[Message]:
        lines = [
            Message("Cross-validated R²: {value:z.2f}", value=self.r_squared),
            Message("Typical error (RMSE): {value}", value=PLAIN(self.rmse)),
            Message("Always the mean: {value}", value=PLAIN(self.baseline_rmse)),
        ]
        sampled = Message(
            "Scored on a sample of {n:,} rows, to within ±{margin:.3f}.",
            n=len(self.rows),
            margin=self.margin,
        )
        return lines if self.margin is None else [*lines, sampled]


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionResult(Supervised, RegressionPoints):
    target: Target
    predicted: Floats  # once finished, a known row's is made without its own answer
    model: KNeighborsRegressor | LocalRegression
    settings: RegressionSettings
    line: Polynomial | None = None  # the straight one through all rows, with one feature
    score: Error | Message | None = None

    @property
    def predicts_by_fold(self) -> bool:
        return super().predicts_by_fold or (self.is_tuned and self.settings.method == "local")

    def curve(self) -> ValidationCurve:
        if isinstance(self.model, KNeighborsRegressor):
            return super().curve()
        validator = self.validator
        folds = (
            validator.folds.testing_at_most(MOST_SCORED, 0) if self.is_tuned else validator.folds
        )
        found = score_spans(self.model, validator.y, SPANS, folds, validator.prepare)
        return ValidationCurve(np.array(SPANS), found.scores, found.best_span, rmse=found.rmse)

    def model_for(self, settings: RegressionSettings) -> KNeighborsRegressor | None:
        model = regression_model(settings)
        return model if isinstance(model, KNeighborsRegressor) else None

    def other_score(self, task: Task, predicted: Floats, how: Message) -> Message:
        value = 1 - task.error_share(predicted)
        return Message("Cross-validated R² {how}: {value:z.2f}", how=how, value=value)

    def choices(self) -> Message:
        if self.settings.method == "knn":
            return super().choices()
        return Message("Span {span:g}", span=self.settings.span)

    def target_notes(self) -> list[Message]:
        coded = Treatment(self.target.name, missing_codes=self.target.missing_codes)
        names = f"{coded.name} = {codes_text(coded)}"
        return [Message("Read as missing: {names}.", names=names)] if coded.missing_codes else []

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
            value=_r_squared(truth.numbers[is_known], predicted.numbers[is_known]),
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


def regression_model(settings: RegressionSettings) -> KNeighborsRegressor | LocalRegression:
    """Return the estimator that these settings describe."""
    if settings.method == "knn":
        return KNeighborsRegressor(**search_options(settings))
    return LocalRegression(
        settings.span,
        degree=settings.degree,
        kernel=settings.kernel,
        robust_iterations=settings.robust_passes,
    )


def run_regression(pane: Pane, space: Space, memo: Memo, quick: bool) -> Iterator[Result]:
    """The curve comes first, then each fitted row's prediction, then the score."""
    target = regression_points(space.dataset, pane, memo).target
    assert target is not None
    settings = pane.regression
    examples = memo.call(_examples, space, target, settings.tune)
    examples = memo.call(without_leaks, examples, settings.trusted)
    split = memo.call(Split, examples, FOLDS, settings.grouped, space.dataset.models.of(pane))
    if first := first_distance(split, memo, quick):
        yield _with_own_predictions(_fitted(pane, target, split, first))
        if quick:
            return
    result = _fitted(pane, target, split, final_distance(split, settings, memo))
    if len(result.space.names) == 1:
        X, y = rows_of(result.space.X, result.training), target.values[result.training]
        result = replace(result, line=straight_line(X, y))
        yield result
        if quick:
            return
    if result.predicts_by_fold:
        result = replace(result, score=score_or_reason(_score, Remembered(result)))
    yield (result := replace(_with_own_predictions(result), finished=not quick))
    if not quick and result.score is None:
        yield (result := replace(result, score=score_or_reason(_score, Remembered(result))))
    yield from () if quick else result.examined(memo)


def _examples(space: Space, target: Target, tune: bool) -> Examples:
    return Examples(space, target.values, target.known, target.column, tune)


def _fitted(pane: Pane, target: Target, split: Split, distance: Distance) -> RegressionResult:
    """Fit the model, and predict the rows that have no target."""
    space, rows = distance.space, split.examples.training
    settings = provisional(pane.regression, split.examples, distance)
    _check_enough(target.name, len(rows), settings)
    X = rows_of(space.X, rows)
    model, predicted = regression_model(settings), np.full(len(space.X), np.nan)
    model.fit(X, target.values[rows])
    if isinstance(model, KNeighborsRegressor):
        settings = with_suited_width(model, X, settings)
    if len(unknown := np.flatnonzero(np.isnan(target.values))):
        predicted[unknown] = model.predict(space.X[unknown])
    return RegressionResult(
        pane,
        space,
        split=split,
        settings=settings,
        tuning=distance.tuning if distance.is_final else None,
        target=target,
        predicted=predicted,
        model=model,
    )


def _with_own_predictions(result: RegressionResult) -> RegressionResult:
    predicted, score = result.predicted.copy(), result.score
    predicted[result.training] = (
        score.predicted if isinstance(score, Error) else result.model.predict(None)
    )
    return replace(result, predicted=result.examples.with_duplicates(predicted))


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


def _check_enough(name: str, rows: int, settings: RegressionSettings) -> None:
    """Each row is also predicted from the others, so there must be one to spare."""
    if rows < 2:
        raise InputError(
            "Regression needs at least two points with a value of “{name}”. Add more.",
            name=name,
        )
    if settings.method == "knn" and rows <= settings.k:
        raise InputError(
            "k = {k} needs more than that many points with a value of “{name}”, and there are {n}. "
            "Add more, or lower k.",
            k=settings.k,
            name=name,
            n=rows,
        )


def _score(result: RegressionResult) -> Error:
    model, validator = result.model, result.validator
    if isinstance(model, LocalRegression):
        by_span = predict_at_spans(
            model, validator.y, [model.span], validator.folds, validator.prepare
        )
        predicted = validator.in_row_order(by_span)
    else:
        predicted = validator.predict(model)
    tested = np.sort(validator.folds.tested)
    y, folds = validator.y[tested], validator.folds.fold_of_row[tested]
    (unit,) = unit_of(y[:, None])
    errors, spreads = (((guess - y) / unit) ** 2 for guess in (predicted, y.mean()))
    fit = _r_squared(y, predicted)
    parts = (errors - (1 - fit) * spreads) / (spreads.mean() or 1.0)  # their mean is R²'s error
    is_sample = len(y) < len(validator.y)
    return Error(
        rows=result.split.rows[tested],
        folds=folds,
        by_fold=np.array(
            [_r_squared(y[folds == at], predicted[folds == at]) for at in np.unique(folds)]
        ),
        margin=float(1.96 * parts.std() / np.sqrt(len(y))) if is_sample else None,
        rmse=float(unit * np.sqrt(errors.mean())),
        r_squared=fit,
        baseline_rmse=float(unit * np.sqrt(spreads.mean())),
        predicted=predicted,
    )


def _r_squared(actual: Floats, predicted: Floats) -> float:
    return r_squared_of(predicted[:, None], actual[:, None], np.ones(len(actual)))
