"""The summary of a KNN result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nearfield.analysis.knn import Accuracy, KnnResult
from nearfield.analysis.result import Memo
from nearfield.analysis.rows import Subset
from nearfield.analysis.supervised import score_lines
from nearfield.analysis.views.imagery import Imagery, imagery_of
from nearfield.charts.groups import Series
from nearfield.charts.numbers import Notation
from nearfield.charts.scores import CrossTable
from nearfield.charts.sketch import Text
from nearfield.messages import InputError, Message
from nearfield.scene.settings import Pane
from nearfield.summary import images, predictions
from nearfield.summary.content import Cell, Change, Grid, Headline, Quantity, Section, Summary
from nearfield.summary.differences import (
    Contrast,
    class_differences,
    contrasts,
    first_of,
    fitted_variables,
)
from nearfield.summary.gains import gains
from nearfield.summary.method import method, yes_or_no

MOST_IN_MATRIX, MOST_CLASSES = 30, 100
ACCURACY = Notation(1, percent=True)
SCHEMES = {5: Message("5 folds"), 10: Message("10 folds"), "loo": Message("Leave one out")}


def accuracy_headline(result: KnnResult) -> Headline:
    score = result.score
    if not isinstance(score, Accuracy):
        return Headline("–", [score] if score else [])
    return Headline(ACCURACY(score.value), [*score_lines(result)[1:], *_caveats(score)])


def summarise_classes(result: KnnResult, pane: Pane, memo: Memo) -> Iterator[Summary]:
    """The score against k takes longest, and comes last."""
    if not isinstance(score := result.score, Accuracy):
        raise InputError(score or Message("There is no score yet."))
    space, dataset = result.space, result.space.dataset
    series = [Series(name, name, code) for code, name in enumerate(dataset.classes)]
    present = [series[code] for code in result.model.classes_.tolist()]
    found = memo.call(_contrasts, result)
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
    lead = Message.joined(
        [Message("Each row was predicted without its own answer."), baseline, *_caveats(score)]
    )
    imagery = imagery_of(space, pane.view, memo)
    before = [*gains(result, score, pane.view.top), _baselines(result, score)]
    before += _confusion(result, score, series, imagery)
    if imagery:
        after = images.mistaken_images(result, score, imagery)
    else:
        before.append(predictions.columns_that_matter(result.importances, found))
        after = _misses(result, score, found)
    after += _by_class(result, score, series)
    if 1 < len(present) <= MOST_CLASSES:
        after.append(
            images.mean_images(result, present, imagery)
            if imagery
            else class_differences(name, found, present)
        )
    after.append(method(result, _settings(result)))
    summary = Summary(title, lead, (), [*before, *after], dataset.colours)
    yield summary
    yield replace(summary, sections=[*before, against_k(result), *after])


def against_k(result: KnnResult) -> Section:
    title, measure = Message("Accuracy against k"), Message("Accuracy")
    if result.settings.balanced:
        title, measure = Message("Balanced accuracy against k"), Message("Balanced accuracy")
    now = Change("knn.k", result.settings.k)
    return predictions.against_setting(title, (Message("k"), measure), result, now, ACCURACY)


def _caveats(score: Accuracy) -> list[Message]:
    if np.count_nonzero(score.sizes) == 1:
        return [Message("There is only one class, so every prediction is right.")]
    lone = int(np.count_nonzero(score.sizes == 1))
    caveat = Message(
        "A class's only row cannot be predicted correctly. Such classes: {n:,}.", n=lone
    )
    return [caveat] if lone else []


def _contrasts(result: KnnResult) -> list[Contrast]:
    space, rows, classes = result.space, result.training, result.model.classes_
    groups = np.searchsorted(classes, space.codes[rows]).astype(np.int32)
    return contrasts(fitted_variables(space, rows), groups, len(classes))


def _baselines(result: KnnResult, score: Accuracy) -> Section:
    scores = [
        (Message("This model"), score.value),
        (Message("Commonest class"), score.baseline),
        (Message("Balanced accuracy"), score.balanced),
    ]
    note = Message(
        "The share of rows that are predicted correctly. Balanced accuracy is the same score "
        "with every class counting alike."
    )
    return predictions.against_baseline(result, note, scores, ACCURACY)


def _confusion(
    result: KnnResult, score: Accuracy, series: Sequence[Series], imagery: Imagery | None
) -> list[Section]:
    if (matrix := score.confusion) is None:
        return []
    title, totals = Message("Confusion matrix"), matrix.counts.sum(axis=1)
    kept = np.sort(np.argsort(-totals, kind="stable")[:MOST_IN_MATRIX])
    codes = matrix.classes[kept].tolist()
    shown, names = [series[code] for code in codes], (Message("Actual"), Message("Predicted"))
    examples = images.examples_confused(result, score, codes, imagery) if imagery else {}
    chart = CrossTable(title, names, shown, shown, matrix.counts[np.ix_(kept, kept)], examples)
    note = Message("What the rows of each class were taken for.")
    if len(kept) < len(totals):
        note = Message.joined([note, Message("These are the {n} largest classes.", n=len(kept))])

    def rows_in(cell: tuple[int, int]) -> Subset:
        actual, predicted = (shown[at].name for at in cell)
        name = Message("{actual}, predicted as {predicted}", actual=actual, predicted=predicted)
        return Subset(name, result.ids_confused(codes[cell[0]], codes[cell[1]]))

    grid, narrow = Grid.of_counts(chart), len(kept) <= 10 and not examples
    return [Section(title, note, [chart], figures=grid, narrow=narrow, choose=rows_in)]


def _by_class(result: KnnResult, score: Accuracy, series: Sequence[Series]) -> list[Section]:
    if (matrix := score.confusion) is None:
        return []
    codes = matrix.classes.tolist()[:MOST_CLASSES]
    rows = [
        [series[code].name, Quantity.count(score.sizes[code]), *map(Quantity.share, shares)]
        for code, *shares in zip(codes, matrix.recall, matrix.precision, strict=False)
    ]
    note = Message(
        "Recall is how much of a class was found. Precision is how often its prediction was right."
    )
    if len(codes) < len(matrix.classes):
        note = Message.joined([note, first_of(len(codes), len(matrix.classes))])
    headings = [Message("Class"), Message("Rows"), Message("Recall"), Message("Precision")]
    return [Section(Message("Class by class"), note, grid=Grid(headings, rows, codes))]


def _misses(result: KnnResult, score: Accuracy, found: Sequence[Contrast]) -> list[Section]:
    space, classes, rows = result.space, result.space.dataset.classes, score.rows
    predicted, confidence = score.predicted, score.confidence
    wrong = np.flatnonzero(predicted != space.codes[rows])
    worst = wrong[np.argsort(-confidence[wrong], kind="stable")[: predictions.MOST_MISSES]]
    answers: dict[Text, Sequence[Cell]] = {
        Message("Actual"): [classes[code] for code in space.codes[rows[worst]]],
        Message("Predicted"): [classes[code] for code in predicted[worst]],
        Message("Vote"): [*map(Quantity.share, confidence[worst])],
    }
    note = Message("The model was surest of these, and wrong.")
    if 1 - score.value < (1 - score.baseline) / 2:  # a weak model is the likelier culprit
        note = Message.joined([note, Message("Their labels may be worth a check.")])
    return predictions.misses(note, space, rows[worst], found, answers)


def _settings(result: KnnResult) -> list[tuple[Message, Cell]]:
    return [
        (Message("Target"), result.target_name),
        *predictions.neighbour_settings(result),
        (Message("Treat classes equally"), yes_or_no(result.settings.balanced)),
        (Message("Cross-validation"), SCHEMES[result.pane.knn.folds]),
    ]
