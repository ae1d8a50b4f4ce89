"""The sections on a classifier's classes. Rows that are images are shown as images."""

from collections.abc import Sequence

import numpy as np

from nearfield.analysis.knn import Accuracy, KnnResult
from nearfield.analysis.rows import Subset
from nearfield.analysis.views.imagery import Imagery
from nearfield.charts.groups import Series
from nearfield.charts.images import Exhibit, ImageGrid
from nearfield.charts.scores import CrossTable
from nearfield.data.row_images import Greys
from nearfield.messages import Message
from nearfield.summary.content import Grid, Quantity, Section, first_of
from nearfield.summary.contrasts import Contrast
from nearfield.summary.differences import class_differences

MOST_IN_MATRIX, MOST_CLASSES, MOST_MISTAKES = 30, 100, 36


def _series(result: KnnResult, codes: Sequence[int]) -> list[Series]:
    names = result.space.dataset.classes
    return [Series(names[code], names[code], code) for code in codes]


def confusion(result: KnnResult, score: Accuracy, imagery: Imagery | None) -> list[Section]:
    if (matrix := score.confusion) is None:
        return []
    title, totals = Message("Confusion matrix"), matrix.counts.sum(axis=1)
    kept = np.sort(np.argsort(-totals, kind="stable")[:MOST_IN_MATRIX])
    codes = matrix.classes[kept].tolist()
    shown, names = _series(result, codes), (Message("Actual"), Message("Predicted"))
    examples = _examples(result, score, codes, imagery) if imagery else {}
    chart = CrossTable(title, names, shown, shown, matrix.counts[np.ix_(kept, kept)], examples)
    note = Message("What the rows of each class were taken for.")
    if len(kept) < len(totals):
        note = Message.joined([note, Message("These are the {n} largest classes.", n=len(kept))])

    def rows_in(cell: tuple[int, int]) -> Subset:
        actual, predicted = (shown[at].name for at in cell)
        name = Message("{actual}, predicted as {predicted}", actual=actual, predicted=predicted)
        return Subset(name, result.ids_confused(codes[cell[0]], codes[cell[1]]))

    is_small = len(kept) <= 10 and not examples
    return [Section.of_counts(title, note, chart, narrow=is_small, choose=rows_in)]


def _examples(
    result: KnnResult, score: Accuracy, codes: Sequence[int], imagery: Imagery
) -> dict[tuple[int, int], Greys]:
    """Return the first row's image for each cell that has one, in a matrix of these classes."""
    pairs = np.column_stack([result.space.codes[score.rows], score.predicted])
    found, first = np.unique(pairs, axis=0, return_index=True)
    kept = np.isin(found, codes).all(axis=1)
    cells = [(codes.index(actual), codes.index(said)) for actual, said in found[kept].tolist()]
    return dict(zip(cells, imagery.of_rows(score.rows[first[kept]]), strict=True))


def by_class(result: KnnResult, score: Accuracy) -> list[Section]:
    if (matrix := score.confusion) is None:
        return []
    codes, names = matrix.classes.tolist()[:MOST_CLASSES], result.space.dataset.classes
    rows = [
        [names[code], Quantity.count(score.sizes[code]), *map(Quantity.share, shares)]
        for code, *shares in zip(codes, matrix.recall, matrix.precision, strict=False)
    ]
    note = Message(
        "Recall is how much of a class was found. Precision is how often its prediction was right."
    )
    if len(codes) < len(matrix.classes):
        note = Message.joined([note, first_of(len(codes), len(matrix.classes))])
    headings = [Message("Class"), Message("Rows"), Message("Recall"), Message("Precision")]
    return [Section(Message("Class by class"), note, grid=Grid(headings, rows, codes))]


def mistaken_images(result: KnnResult, score: Accuracy, imagery: Imagery) -> list[Section]:
    """Show the rows that the confusion matrix counts as wrong."""
    space, classes = result.space, result.space.dataset.classes
    actual = space.codes[score.rows]
    if not len(wrong := np.flatnonzero(actual != score.predicted)):
        return []
    shown = wrong[np.linspace(0, len(wrong) - 1, min(len(wrong), MOST_MISTAKES)).astype(int)]
    shown = shown[np.lexsort((score.predicted[shown], actual[shown]))]
    rows, title = score.rows[shown], Message("Mistaken images")
    exhibits = [
        Exhibit(grey, code, [classes[code], Message("read as {name}", name=classes[said])])
        for grey, code, said in zip(
            imagery.of_rows(rows), actual[shown].tolist(), score.predicted[shown], strict=True
        )
    ]
    note = Message(
        "{n:,} of the {all:,} rows that were predicted wrongly, each over its own class.",
        n=len(shown),
        all=len(wrong),
    )
    every = Subset(title, space.ids[score.rows[wrong]])
    chart = ImageGrid(title, exhibits)
    return [Section(title, note, [chart], quotes_rows=True, choose=lambda at: every)]


def how_they_differ(
    result: KnnResult, found: Sequence[Contrast], imagery: Imagery | None
) -> list[Section]:
    space, series = result.space, _series(result, result.model.classes_.tolist())
    if not 1 < len(series) <= MOST_CLASSES:
        return []
    if not imagery:
        return [class_differences(result.target_name, found, series)]
    title, X = Message("How the classes differ"), (space.plain or space).X
    means = np.array([X[space.codes == code].mean(axis=0) for code in result.model.classes_])
    pairs = zip(imagery.of_places(means), series, strict=True)
    chart = ImageGrid(title, [Exhibit(grey, each.ink, [each.name]) for grey, each in pairs])
    return [Section(title, Message("The mean image of each class."), [chart])]
