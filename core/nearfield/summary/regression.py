"""The summary of a regression."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nearfield.analysis.explanations import Ranges
from nearfield.analysis.regression import Error, RegressionResult
from nearfield.analysis.result import Memo
from nearfield.analysis.supervised import score_lines
from nearfield.arrays import Floats, Rows
from nearfield.charts.numbers import PLAIN, Notation, fixed, percent
from nearfield.charts.scores import ErrorPlot
from nearfield.charts.sketch import Text
from nearfield.messages import InputError, Message
from nearfield.regression.local_regression import KERNELS
from nearfield.scene.settings import Pane
from nearfield.summary import predictions
from nearfield.summary.content import Cell, Change, Headline, Quantity, Section, Summary
from nearfield.summary.differences import Contrast, contrasts, fitted_variables, sampled
from nearfield.summary.method import method

DEGREES = (Message("Constant"), Message("Line"), Message("Parabola"))
MOST_DOTS = 1000
BANDS, BAND_ROWS = 10, 20  # of the target, that columns are compared across; the fewest in each


def error_headline(result: RegressionResult) -> Headline:
    score = result.score
    if not isinstance(score, Error):
        return Headline("–", [score] if score else [])
    return Headline(fixed(score.r_squared, 3), score_lines(result)[1:])


def summarise_estimates(result: RegressionResult, pane: Pane, memo: Memo) -> Iterator[Summary]:
    """The score against k or the span takes longest, and comes last."""
    if not isinstance(score := result.score, Error):
        raise InputError(score or Message("There is no score yet."))
    name, found = result.target.name, memo.call(_contrasts, result)
    rows, predicted = score.rows, score.predicted
    title = Message(
        "“{name}” is predicted with an R² of {score}", name=name, score=fixed(score.r_squared)
    )
    lead = Message.joined(
        [
            Message("An R² of 1 is perfect, and 0 is no better than guessing the mean."),
            Message(
                "The typical error (RMSE) is {error}. Always guessing the mean gives {baseline}.",
                error=PLAIN(score.rmse),
                baseline=PLAIN(score.baseline_rmse),
            ),
            Message(
                "Half of the estimates are within {median}. Their 80% ranges hold {share} of the "
                "answers.",
                median=PLAIN(float(np.median(np.abs(predicted - result.target.values[rows])))),
                share=percent(memo.call(Ranges.of, result).coverage),
            ),
        ]
    )
    errors = [(Message("This model"), score.rmse), (Message("The mean"), score.baseline_rmse)]
    note = Message("The typical error (RMSE), in the units of “{name}”. Less is better.", name=name)
    before = [
        predictions.against_baseline(result, note, errors, PLAIN),
        predictions.columns_that_matter(result.importances, found),
        _errors(result, rows, predicted),
    ]
    after = [*_misses(result, rows, predicted, found), method(result, _settings(result))]
    summary = Summary(title, lead, (), [*before, *after])
    yield summary
    yield replace(summary, sections=[*before, against_setting(result), *after])


def _contrasts(result: RegressionResult) -> list[Contrast]:
    """Compare the columns across equally full bands of the target."""
    space, rows = result.space, result.training
    values, count = result.target.values[rows], min(max(len(rows) // BAND_ROWS, 2), BANDS)
    bands = np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)
    return contrasts(fitted_variables(space, rows), bands.astype(np.int32), count)


def _errors(result: RegressionResult, rows: Rows, predicted: Floats) -> Section:
    title, name = Message("Predicted against actual"), result.target.name
    xy = np.column_stack([result.target.values[rows], predicted])
    note = Message("Each row was predicted without its own answer.")
    if len(xy) > MOST_DOTS:
        xy = np.random.default_rng(0).choice(xy, MOST_DOTS, replace=False)
    names = Message("Actual {name}", name=name), Message("Predicted {name}", name=name)
    chart = ErrorPlot(title, names, xy, Notation.suiting(xy[:, 0]))
    return Section(title, sampled(note, len(xy), len(rows)), [chart], narrow=True)


def against_setting(result: RegressionResult) -> Section:
    settings, score = result.settings, Message("R²")
    if settings.method == "knn":
        title, name, now = Message("R² against k"), Message("k"), Change("regression.k", settings.k)
    else:
        title, name = Message("R² against the span"), Message("Span")
        now = Change("regression.span", float(settings.span))
    return predictions.against_setting(title, (name, score), result, now, Notation(3))


def _misses(
    result: RegressionResult, rows: Rows, predicted: Floats, found: Sequence[Contrast]
) -> list[Section]:
    actual = result.target.values[rows]
    gaps, notation = np.abs(predicted - actual), Notation.suiting(actual)
    worst = np.argsort(-gaps, kind="stable")[: min(predictions.MOST_MISSES, np.count_nonzero(gaps))]
    answers: dict[Text, Sequence[Cell]] = {
        Message("Actual"): [Quantity(value, notation) for value in actual[worst]],
        Message("Predicted"): [Quantity(value, notation) for value in predicted[worst]],
    }
    note = Message("These rows are the farthest from their predictions.")
    return predictions.misses(note, result.space, rows[worst], found, answers)


def _settings(result: RegressionResult) -> list[tuple[Message, Cell]]:
    settings = result.settings
    target = (Message("Target"), result.target.name)
    if settings.method == "knn":
        return [target, *predictions.neighbour_settings(result)]
    return [
        target,
        (Message("Method"), Message("Locally weighted")),
        (Message("Span"), f"{settings.span:g}"),
        (Message("Local fit"), DEGREES[settings.degree]),
        (Message("Weights"), KERNELS[settings.kernel].title),
        (Message("Robust passes"), str(settings.robust_passes)),
    ]
