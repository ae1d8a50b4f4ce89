"""The summaries of KNN and regression, and the sections that they have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nearfield.analysis.explanations import Ranges
from nearfield.analysis.knn import Accuracy, KnnResult
from nearfield.analysis.regression import Error, RegressionResult
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.supervised import Score, Supervised, score_lines, score_remarks
from nearfield.analysis.views.imagery import imagery_of
from nearfield.arrays import Floats, Rows
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PERCENT, PLAIN, Notation, Ruler, fixed, percent
from nearfield.charts.scores import Bars, Curve, ErrorPlot
from nearfield.messages import InputError, Message
from nearfield.neighbors.vote import WEIGHTS
from nearfield.regression.local_regression import KERNELS
from nearfield.scene.settings import Pane
from nearfield.summary import classification
from nearfield.summary.content import (
    Cell,
    Change,
    Grid,
    Quantity,
    Section,
    Summary,
    first_of,
    sampled,
)
from nearfield.summary.contrasts import Contrast, contrasts, fitted_variables
from nearfield.summary.differences import row_cells
from nearfield.summary.gains import gains
from nearfield.summary.method import distance_name, method, yes_or_no

MOST_BARS, MOST_MISSES, MOST_DOTS = 10, 10, 1000
BANDS, BAND_ROWS = 10, 20  # of the target, that columns are compared across; the fewest in each
ACCURACY = Notation(1, percent=True)
SCHEMES = {5: Message("5 folds"), 10: Message("10 folds"), "loo": Message("Leave one out")}
DEGREES = (Message("Constant"), Message("Line"), Message("Parabola"))
HELD_OUT = Message("Each row was predicted without its own answer.")


def headline(result: Result | None) -> tuple[str, list[Message]]:
    """Return the score and some remarks on it, for where there is room for little else."""
    if not isinstance(result, Supervised):
        return "–", []
    if not isinstance(score := result.score, Score):
        return "–", [score] if score else []
    if isinstance(score, Accuracy):
        return ACCURACY(score.value), [*score_lines(result)[1:], *_caveats(score)]
    return fixed(score.value, 3), score_lines(result)[1:]


def summarise_classes(result: KnnResult, pane: Pane, memo: Memo) -> Iterator[Summary]:
    if not isinstance(score := result.score, Accuracy):
        raise InputError(score or Message("There is no score yet."))
    imagery = imagery_of(result.space, pane.view, memo)
    found = [] if imagery else memo.call(_contrasts, result)
    name, share = result.target_name, ACCURACY(score.value)
    title = Message("“{name}” is predicted correctly for {share} of rows", name=name, share=share)
    if rare := score.rare:
        words = {"name": name, "share": share, "found": rare.recall, "rare": rare.name}
        title = Message(
            "Predicting “{name}” is {share} right, and finds {found:.0%} of “{rare}”", **words
        )
    baseline = Message(
        "Always guessing the commonest class gives {share}.", share=ACCURACY(score.baseline)
    )
    lead = Message.joined([HELD_OUT, baseline, *_caveats(score)])
    scores = [
        (Message("This model"), score.value),
        (Message("Commonest class"), score.baseline),
        (Message("Balanced accuracy"), score.balanced),
    ]
    note = Message(
        "The share of rows that are predicted correctly. Balanced accuracy is the same score "
        "with every class counting alike."
    )
    before = [*gains(result, score, pane.view.top), _baselines(result, note, scores, ACCURACY)]
    before += classification.confusion(result, score, imagery)
    if imagery:
        after = classification.mistaken_images(result, score, imagery)
    else:
        before.append(_columns_that_matter(result, found))
        after = _wrong_votes(result, score, found)
    after += classification.by_class(result, score)
    after += classification.how_they_differ(result, found, imagery)
    summary = Summary(title, lead, colours=result.space.dataset.colours)
    yield from _in_two_steps(result, summary, before, after)


def summarise_estimates(result: RegressionResult, pane: Pane, memo: Memo) -> Iterator[Summary]:
    if not isinstance(score := result.score, Error):
        raise InputError(score or Message("There is no score yet."))
    name, found = result.target.name, memo.call(_contrasts, result)
    actual = result.target.values[score.rows]
    title = Message(
        "“{name}” is predicted with an R² of {score}", name=name, score=fixed(score.value)
    )
    lead = [
        Message("An R² of 1 is perfect, and 0 is no better than guessing the mean."),
        Message(
            "The typical error (RMSE) is {error}. Always guessing the mean gives {baseline}.",
            error=PLAIN(score.rmse),
            baseline=PLAIN(score.baseline_rmse),
        ),
        Message(
            "Half of the estimates are within {median}. Their 80% ranges hold {share} of the "
            "answers.",
            median=PLAIN(float(np.median(np.abs(score.predicted - actual)))),
            share=percent(memo.call(Ranges.of, result).coverage),
        ),
    ]
    errors = [(Message("This model"), score.rmse), (Message("The mean"), score.baseline_rmse)]
    note = Message("The typical error (RMSE), in the units of “{name}”. Less is better.", name=name)
    before = [
        _baselines(result, note, errors, PLAIN),
        _columns_that_matter(result, found),
        _error_plot(name, np.column_stack([actual, score.predicted])),
    ]
    after = _largest_errors(result, score, found)
    yield from _in_two_steps(result, Summary(title, Message.joined(lead)), before, after)


def _in_two_steps(
    result: Supervised, summary: Summary, before: list[Section], after: list[Section]
) -> Iterator[Summary]:
    """The score against k takes longest, so it joins the other sections later."""
    after = [*after, method(result, [(Message("Target"), result.target_name), *_settings(result)])]
    yield replace(summary, sections=[*before, *after])
    yield replace(summary, sections=[*before, against_setting(result), *after])


def _caveats(score: Accuracy) -> list[Message]:
    if np.count_nonzero(score.sizes) == 1:
        return [Message("There is only one class, so every prediction is right.")]
    lone = int(np.count_nonzero(score.sizes == 1))
    caveat = Message(
        "A class's only row cannot be predicted correctly. Such classes: {n:,}.", n=lone
    )
    return [caveat] if lone else []


def _contrasts(result: Supervised) -> list[Contrast]:
    """Compare the columns across the classes, or across equally full bands of the target."""
    space, rows = result.space, result.training
    if isinstance(result, RegressionResult):
        values, count = result.target.values[rows], min(max(len(rows) // BAND_ROWS, 2), BANDS)
        groups = np.searchsorted(np.quantile(values, np.arange(1, count) / count), values)
    else:
        count = len(result.model.classes_)
        groups = np.searchsorted(result.model.classes_, space.codes[rows])
    return contrasts(fitted_variables(space, rows), groups.astype(np.int32), count)


def _baselines(
    result: Supervised, note: Message, scores: Sequence[tuple[Message, float]], notation: Notation
) -> Section:
    """Chart the model's score, which comes first, beside others."""
    title, values = Message("Against a plain guess"), [value for _, value in scores]
    series = [
        Series(name, name, "faint" if at else "accent") for at, (name, _) in enumerate(scores)
    ]
    top = 1 if notation.percent else max(values)
    chart = Bars(title, series, values, Ruler(0, top or 1, notation), notation)
    note = Message.joined([note, *score_remarks(result)])
    return Section.of_bars(title, note, chart, "", Message("Value"))


def _columns_that_matter(result: Supervised, found: Sequence[Contrast]) -> Section:
    """Show what the model loses without each column, or else what each says by itself."""
    title, weights = Message("Which columns matter"), result.importances
    note = Message(
        "How much the held-out error grows without each column, as a share of a plain guess's."
    )
    if not weights:
        weights = {each.name: each.strength for each in found}
        note = Message(
            "The model weighs all columns alike. This is how much of each one's variation goes "
            "with the answer."
        )
    if not weights:
        return Section(title, Message("No column varies."), narrow=True)
    names, values = [*weights][:MOST_BARS], [*weights.values()][:MOST_BARS]
    if len(weights) > MOST_BARS:
        note = Message.joined([note, first_of(MOST_BARS, len(weights))])
    series = [Series(name, name, "accent") for name in names]
    chart = Bars(title, series, values, Ruler(0, max(values) or 1, PERCENT), PERCENT)
    return Section.of_bars(title, note, chart, Message("Column"), Message("Share"))


def against_setting(result: Supervised) -> Section:
    """Chart the score against k, or against the span of a local regression."""
    title, score, notation = Message("R² against k"), Message("R²"), Notation(3)
    setting, path = Message("k"), f"{result.pane.mode}.k"
    used: float = result.settings.k
    if isinstance(result, KnnResult):
        title, score, notation = Message("Accuracy against k"), Message("Accuracy"), ACCURACY
        if result.settings.balanced:
            title, score = Message("Balanced accuracy against k"), Message("Balanced accuracy")
    elif isinstance(result, RegressionResult) and result.settings.method != "knn":
        title, setting = Message("R² against the span"), Message("Span")
        path, used = "regression.span", float(result.settings.span)
    try:
        curve = result.curve()
    except InputError as refusal:
        return Section(title, refusal.message, narrow=True)
    best = float(curve.scores[np.searchsorted(curve.values, curve.best)])
    choice = Message("{name} = {value}", name=setting, value=PLAIN(curve.best))
    notes = [Message("The best is {choice}, with {score}.", choice=choice, score=notation(best))]
    is_tuned = result.is_tuned and path.endswith(".k") and "k" not in result.settings.fixed
    if is_tuned and curve.best != used:
        notes.append(Message("Tuning goes by a steadier measure, and chose k = {k}.", k=used))
    if curve.training_scores is not None:
        notes.append(Message("The dashed line scores the rows that the model has seen."))
    points = curve.values, curve.scores, curve.best, used, notation, curve.training_scores
    pairs = zip(curve.values.tolist(), curve.scores.tolist(), strict=True)
    rows = [[Quantity(value), Quantity(scored, notation)] for value, scored in pairs]

    def change(value: float) -> Change:
        return Change(path, type(used)(value))

    offer = Message("Use {choice}", choice=choice), change(curve.best)
    return Section(
        title,
        Message.joined(notes),
        [Curve(score, setting, *points)],
        figures=Grid([setting, score], rows),
        note_without_charts=notes[0],
        narrow=True,
        choose=change,
        offer=None if curve.best == used or is_tuned else offer,
    )


def _error_plot(name: str, xy: Floats) -> Section:
    title, rows = Message("Predicted against actual"), len(xy)
    if rows > MOST_DOTS:
        xy = np.random.default_rng(0).choice(xy, MOST_DOTS, replace=False)
    names = Message("Actual {name}", name=name), Message("Predicted {name}", name=name)
    chart = ErrorPlot(title, names, xy, Notation.suiting(xy[:, 0]))
    return Section(title, sampled(HELD_OUT, len(xy), rows), [chart], narrow=True)


def _wrong_votes(result: KnnResult, score: Accuracy, found: Sequence[Contrast]) -> list[Section]:
    classes, actual = result.space.dataset.classes, result.space.codes[score.rows]
    wrong = np.flatnonzero(score.predicted != actual)
    worst = wrong[np.argsort(-score.confidence[wrong], kind="stable")[:MOST_MISSES]]
    answers: list[list[Cell]] = [
        [classes[actual[at]], classes[score.predicted[at]], Quantity.share(score.confidence[at])]
        for at in worst
    ]
    note = Message("The model was surest of these, and wrong.")
    if 1 - score.value < (1 - score.baseline) / 2:  # a weak model is the likelier culprit
        note = Message.joined([note, Message("Their labels may be worth a check.")])
    return _mistakes(result, note, score.rows[worst], found, answers)


def _largest_errors(
    result: RegressionResult, score: Error, found: Sequence[Contrast]
) -> list[Section]:
    actual, predicted = result.target.values[score.rows], score.predicted
    gaps, notation = np.abs(predicted - actual), Notation.suiting(actual)
    worst = np.argsort(-gaps, kind="stable")[: min(MOST_MISSES, np.count_nonzero(gaps))]
    answers = [[Quantity(each[at], notation) for each in (actual, predicted)] for at in worst]
    note = Message("These rows are the farthest from their predictions.")
    return _mistakes(result, note, score.rows[worst], found, answers)


def _mistakes(
    result: Supervised,
    note: Message,
    rows: Rows,
    found: Sequence[Contrast],
    answers: Sequence[Sequence[Cell]],
) -> list[Section]:
    """List some rows of the space, each with its actual and predicted answer, and any vote."""
    if not len(rows):
        return []
    ids, columns = result.space.ids[rows], [each.column for each in found[:4]]
    (first, *headings), cells = row_cells(result.space.dataset, ids, columns)
    lines = [[place, *said, *rest] for (place, *rest), said in zip(cells, answers, strict=True)]
    names = [Message("Actual"), Message("Predicted"), Message("Vote")][: len(answers[0])]
    grid = Grid([first, *names, *headings], lines, ids=ids.tolist())
    return [Section(Message("The worst mistakes"), note, grid=grid, quotes_rows=True)]


def _settings(result: Supervised) -> Iterator[tuple[Message, Cell]]:
    if isinstance(result, RegressionResult) and (local := result.settings).method != "knn":
        yield Message("Method"), Message("Locally weighted")
        yield Message("Span"), f"{local.span:g}"
        yield Message("Local fit"), DEGREES[local.degree]
        yield Message("Weights"), KERNELS[local.kernel].title
        yield Message("Robust passes"), str(local.robust_passes)
        return
    settings, weights = result.settings, WEIGHTS[result.settings.weights]
    yield Message("Tune automatically"), yes_or_no(result.is_tuned)
    yield Message("Neighbours, k"), str(settings.k)
    yield Message("Distance"), distance_name(settings.metric, settings.p)
    if result.is_tuned:
        yield Message("Learned distance"), yes_or_no(bool(result.space.embedding))
    yield Message("Weights"), weights.title
    if weights.has_width:
        yield Message("Width"), f"{settings.width:g}"
    if isinstance(result, KnnResult):
        yield Message("Treat classes equally"), yes_or_no(result.settings.balanced)
        yield Message("Cross-validation"), SCHEMES[result.pane.knn.folds]
