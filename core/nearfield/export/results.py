"""A result as a table: the same rows, or another table's, with the model's columns added."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.explanations import Queries, Ranges, cell_in_words, rarer_class
from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.analysis.knn import KnnResult
from nearfield.analysis.labelling import Labelling
from nearfield.analysis.regression import RegressionResult
from nearfield.analysis.result import Result
from nearfield.analysis.supervised import Supervised
from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.arrays import Floats, Mask, Rows
from nearfield.cluster.nearest import nearest_distances
from nearfield.cluster.silhouette import silhouette_values
from nearfield.data.cells import ClassCells, gathered
from nearfield.data.limits import check_size
from nearfield.data.matching import Comparison
from nearfield.data.table import Column, Table
from nearfield.messages import InputError, Message
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import ModeName, Pane
from nearfield.scene.shaping import places_of_original_rows, shaped_alike
from nearfield.summary.method import left_out_remarks, reading_notes

LONGEST_MARK, MOST_SIZES, LISTED_NEIGHBOURS = 100, 12, 5
MAY_BE_WRONG = Message("The results may well be wrong. Check the file.")


@dataclass(frozen=True)
class Extra:
    title: Message
    modes: tuple[ModeName, ...]


EXTRAS = {
    "distance": Extra(Message("Distance to the centre"), ("kmeans",)),
    "silhouette": Extra(Message("Silhouette"), ("kmeans",)),
    "probabilities": Extra(Message("Class probabilities"), ("knn",)),
    "reasons": Extra(Message("Main reasons"), ("knn", "regression")),
    "neighbours": Extra(Message("Nearest rows, with their answers"), ("knn", "regression")),
}


@dataclass(frozen=True, eq=False)
class _Rows:
    """The rows to label, in the model's units."""

    X: Floats
    are_new: bool  # else they are those of the result, which has their answers
    places: Rows  # for each row of the table, its row of `X`, or -1 if it gets no result
    queries: Queries | None = None  # the same rows, where a prediction can be explained

    def numbers(self, name: str, values: NDArray[Any]) -> Column:
        return Column.of_numbers(name, values, "ignored").take(self.places)

    def texts(self, name: str, texts: Sequence[str], codes: NDArray[Any]) -> Column:
        return Column.of_classes(name, texts, codes, "ignored").take(self.places)


def _clusters(
    result: KMeansResult, pane: Pane, rows: _Rows, extras: Collection[str]
) -> list[Column]:
    model, pane = result.model, result.named(pane)
    assert model is not None
    labels = model.predict(rows.X) if rows.are_new else model.labels_
    columns = [rows.numbers("cluster", labels)]
    if any(pane.cluster_names):
        columns.append(rows.texts("cluster_name", cluster_names(pane), labels))
    if "distance" in extras:
        distances = nearest_distances(rows.X, model.cluster_centers_, labels, result.metric)
        columns.append(rows.numbers("distance", distances))
    if "silhouette" in extras:
        values = np.full(len(labels), np.nan)  # with one cluster, there is no next one
        if labels.min() < labels.max():
            values = silhouette_values(rows.X, labels, result.metric)
        columns.append(rows.numbers("silhouette", values))
    return columns


def _votes(result: KnnResult, pane: Pane, rows: _Rows, extras: Collection[str]) -> list[Column]:
    model, classes = result.model, result.space.dataset.classes
    if rows.are_new:
        votes = model.vote(rows.X)
        predicted, confidence = model.classes_[votes.winners], votes.confidence
    else:
        check_votes(result)
        predicted, confidence = result.predicted, result.confidence
    columns = [rows.texts("predicted", classes, predicted), rows.numbers("confidence", confidence)]
    wanted = model.classes_.tolist() if "probabilities" in extras else [rarer_class(result)]
    if wanted != [None]:
        check_size(len(rows.X), len(model.classes_))
        shares = model.predict_proba(rows.X) if rows.are_new else result.probabilities()
        for code, share in zip(model.classes_.tolist(), shares.T, strict=True):
            columns += [rows.numbers(f"probability_{classes[code]}", share)] * (code in wanted)
    return columns + _explanations(rows, extras)


def _explanations(rows: _Rows, extras: Collection[str]) -> list[Column]:
    assert rows.queries
    every, result, columns = np.arange(len(rows.X)), rows.queries.result, []
    if "reasons" in extras:
        texts = ["; ".join(str(each.words) for each in own) for own in rows.queries.reasons(every)]
        columns.append(rows.texts("reasons", texts, every))
    if "neighbours" in extras:
        nearest, _ = rows.queries.neighbours(every, LISTED_NEIGHBOURS)
        named = {row: _with_answer(result, row) for row in np.unique(nearest).tolist()}
        texts = ["; ".join(named[row] for row in own) for own in nearest.tolist()]
        columns.append(rows.texts("nearest_rows", texts, every))
    return columns


def _with_answer(result: Supervised, row: int) -> str:
    """Name a known row by its id, or else by its number in the Table."""
    table, place = result.space.dataset.flattened, int(result.examples.in_table(np.array(row)))
    naming = next((one.text_at(place) for one in table.columns if one.role == "id"), "")
    answers = table.label if result.examples.column is None else result.examples.column
    assert answers is not None
    return f"{naming or place + 1} ({cell_in_words(table.columns[answers], place)})"


def check_votes(result: KnnResult) -> None:
    """Refuse where the labelled rows have no prediction."""
    if len(result.training) == result.settings.k:
        raise InputError(
            "A labelled row is predicted from the others, and there are only {n} of them. "
            "Choose a smaller k.",
            n=len(result.training) - 1,
        )


def _estimates(
    result: RegressionResult, pane: Pane, rows: _Rows, extras: Collection[str]
) -> list[Column]:
    predicted = result.model.predict(rows.X) if rows.are_new else result.predicted
    assert rows.queries
    low, high = Ranges.of(result).around(rows.queries, predicted)
    figures = {"predicted": predicted, "predicted_low": low, "predicted_high": high}
    return [*(rows.numbers(*each) for each in figures.items()), *_explanations(rows, extras)]


def _labels(result: Labelling, pane: Pane, rows: _Rows, extras: Collection[str]) -> list[Column]:
    """A given label stands even in a row that lacks a value, and so has no prediction."""
    result.check_labels()
    dataset, spread = result.space.dataset, result.spread
    if rows.are_new:
        labels, shares = result.predict(rows.X)
        return [
            rows.texts("predicted", dataset.classes, labels),
            rows.numbers("confidence", shares),
        ]
    given = dataset.codes[dataset.ids]
    is_given = given != UNLABELLED
    labels = np.where(is_given, given, gathered(spread.labels, rows.places, UNLABELLED))
    shares = np.where(is_given, 1.0, gathered(spread.confidence, rows.places, np.nan))
    sources = np.select([is_given, labels != UNLABELLED], [0, 1], -1)
    return [
        Column.of_classes("final_label", dataset.classes, labels, "ignored"),
        Column.of_numbers("confidence", shares, "ignored"),
        Column.of_classes("label_source", ("given", "predicted"), sources, "ignored"),
    ]


RESULT_COLUMNS: dict[str, Callable[[Any, Pane, _Rows, Collection[str]], list[Column]]] = {
    "kmeans": _clusters,
    "knn": _votes,
    "regression": _estimates,
    "label": _labels,
}


def check_model(result: Result) -> None:
    """Refuse a finished result that has no model, for the reason that the canvas gives."""
    if result.hint:
        raise InputError(result.hint)


def labelled_table(result: Result, pane: Pane, extras: Collection[str] = ()) -> Table:
    """Return the data with a finished result's columns. `extras` are keys of `EXTRAS`."""
    check_model(result)
    space, X = result.space, result.space.X
    if aside := space.aside:
        space, X = replace(space, ids=np.append(space.ids, aside.ids)), np.vstack([X, aside.X])
    queries = Queries.own(result) if isinstance(result, Supervised) else None
    rows = _Rows(X, bool(aside), space.spread(np.arange(len(X)), -1), queries)
    columns = RESULT_COLUMNS[pane.mode](result, pane, rows, extras)
    return space.dataset.flattened.with_columns(columns)


def labelled_original_rows(result: Result, pane: Pane, extras: Collection[str] = ()) -> Table:
    """Return the rows that were grouped, each with the result of its group."""
    dataset = result.space.dataset
    if (original := dataset.shaped.original) is None:
        raise InputError(
            "The rows are the file's own. Make one row for each value of a column first."
        )
    places = places_of_original_rows(dataset)
    added = labelled_table(result, pane, extras).columns[len(dataset.flattened.columns) :]
    return original.take(places >= 0).with_columns(one.take(places[places >= 0]) for one in added)


@dataclass(frozen=True, eq=False)
class NewRows:
    """Another table's rows, labelled by a fitted model."""

    table: Table  # with the results after its own columns
    width: int  # how many are its own
    misfits: list[Message]  # about columns so unlike the fitted ones that no label can be trusted
    remarks: list[Message]
    sizes: list[Message]  # of each class or cluster, among the fitted rows and the new ones
    queries: Queries | None

    @classmethod
    def of(cls, result: Result, pane: Pane, other: Table, extras: Collection[str] = ()) -> Self:
        check_model(result)
        given, other = len(other), shaped_alike(result.space.dataset, other)
        inputs, usable, comparisons = result.space.prepared(other)
        misfits = [each.misfit for each in comparisons.values() if each.misfit]
        if not usable.any():
            lacking = Message(
                "Every row of the other table lacks a value. Fill the missing values."
            )
            raise InputError(Message.joined([*misfits, lacking]))
        rows = _Rows(result.space.placed(inputs), True, np.where(usable, usable.cumsum() - 1, -1))
        if isinstance(result, Supervised):
            rows = replace(rows, queries=Queries(result, inputs, np.flatnonzero(usable), other))
        columns = RESULT_COLUMNS[pane.mode](result, pane, rows, extras)
        remarks = result.score_on(other, columns[0]) if isinstance(result, Supervised) else []
        remarks += left_out_remarks(columns[0].missing_count)
        marks = _unusual(comparisons, usable)
        if count := len(other) - marks.missing_count:
            columns.append(marks)
            remarks.append(
                Message("Rows unlike any that were fitted, marked in “unusual”: {n:,}.", n=count)
            )
        if len(other) != given:
            shaped = Message(
                "Shaped as the fitted rows were, {given:,} rows make {n:,}.",
                given=given,
                n=len(other),
            )
            remarks.append(shaped)
        remarks += reading_notes(other.source)
        sizes = _sizes(result, pane, columns[0])
        return cls(
            other.with_columns(columns), len(other.columns), misfits, remarks, sizes, rows.queries
        )


def _unusual(comparisons: Mapping[str, Comparison], usable: Mask) -> Column:
    """Name in each row the first few columns whose value is unusual."""
    names, codes = [""], np.zeros(len(usable), np.int64)
    for name, each in comparisons.items():
        rows = np.flatnonzero(each.unusual & usable)
        before, places = np.unique(codes[rows], return_inverse=True)
        codes[rows] = len(names) + places
        names += [f"{names[at]}, {name}".removeprefix(", ")[:LONGEST_MARK] for at in before]
    used, codes = np.unique(np.append(0, codes), return_inverse=True)
    return Column.of_classes("unusual", [names[at] for at in used[1:]], codes[1:] - 1, "ignored")


def _sizes(result: Result, pane: Pane, predicted: Column) -> list[Message]:
    if isinstance(result, KMeansResult) and result.model and predicted.numbers is not None:
        names, old = cluster_names(result.named(pane)), result.model.labels_
        new = np.nan_to_num(predicted.numbers, nan=-1).astype(np.int32)
    elif isinstance(predicted.cells, ClassCells):
        names, old, new = predicted.cells.names, result.space.codes, predicted.cells.codes
    else:
        return []
    were, are = (np.bincount(codes[codes >= 0], minlength=len(names)) for codes in (old, new))
    return [
        Message(
            "{name}: {old:,} fitted rows ({was:.0%}), {new:,} new ({now:.0%}).",
            name=names[at],
            old=were[at],
            was=were[at] / were.sum(),
            new=are[at],
            now=are[at] / are.sum(),
        )
        for at in np.sort(np.argsort(-(were / were.sum() + are / are.sum()))[:MOST_SIZES])
    ]


def centres_table(result: Result, pane: Pane) -> Table:
    """Return a row for each cluster, with its centre in the data's own units."""
    check_model(result)
    assert isinstance(result, KMeansResult) and result.model is not None
    space, labels = result.space, result.model.labels_
    pane, numbers = result.named(pane), np.arange(pane.kmeans.k)
    columns = [Column.of_numbers("cluster", numbers, "id")]
    if any(pane.cluster_names):
        columns.append(Column.of_classes("cluster_name", cluster_names(pane), numbers, "ignored"))
    if colours := cluster_colours(result):
        columns.append(Column.of_classes("colour", [*colours.values()], numbers, "ignored"))
    columns.append(Column.of_numbers("rows", np.bincount(labels, None, len(numbers)), "ignored"))
    if colours or space.sample_weight is not None:
        totals = space.totals(labels, len(numbers))
        columns.append(Column.of_numbers("share", totals / totals.sum(), "ignored"))
    centres = space.recipe.inverse_transform(result.model.cluster_centers_)
    return Table(columns, space.dataset.table.source).with_columns(
        map(Column.of_numbers, space.names, centres.T)
    )
