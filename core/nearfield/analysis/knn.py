"""Fitting k nearest neighbours to a pane's labelled rows, labelling every row, and judging it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from nearfield.analysis.cross_validation import CrossValidator, ValidationCurve
from nearfield.analysis.examples import (
    Distance,
    Examples,
    chosen,
    final_distance,
    first_distance,
    provisional,
    rows_of,
    search_options,
    with_suited_width,
)
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space
from nearfield.analysis.supervised import Score, Supervised, score_or_reason
from nearfield.analysis.views.probe import Probe, probe
from nearfield.arrays import Floats, Labels, Rows
from nearfield.data.column import Column
from nearfield.data.matching import read_like
from nearfield.messages import InputError, Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.targets import Confusion, confusion
from nearfield.neighbors.trace import SearchTrace, trace_search
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import KnnSettings, Pane
from nearfield.tuning.choice import Tuning

MOST_CONFUSED = 1000  # classes; a larger matrix could not be read
QUICK_VOTES = 30_000  # rows × k × features that can be voted on between two frames
RARE = 2  # a class is rare if the commonest has this many times its rows

_Votes = tuple[Labels, Floats]


@dataclass(frozen=True, eq=False, kw_only=True)
class Accuracy(Score):
    value: float
    balanced: float  # the mean over the classes of the share that was found
    baseline: float  # the accuracy of always naming the commonest class
    predicted: Labels  # for each of `rows`
    confidence: Floats
    sizes: Rows  # how many of `rows` each of the dataset's classes has
    confusion: Confusion | None  # its classes are the dataset's codes; None with too many

    def lines(self) -> list[Message]:
        lines = [
            Message("Cross-validated accuracy: {value:.1%}", value=self.value),
            Message("Always the commonest class: {value:.1%}", value=self.baseline),
            Message("Balanced accuracy: {value:.1%}", value=self.balanced),
        ]
        sampled = Message(
            "Scored on a sample of {n:,} rows, to within ±{margin:.1%}.",
            n=len(self.rows),
            margin=self.margin,
        )
        return lines if self.margin is None else [*lines, sampled]


@dataclass(frozen=True, eq=False, kw_only=True)
class KnnResult(Supervised):
    model: KNeighborsClassifier  # its classes are the dataset's codes
    settings: KnnSettings  # all that the model depends on
    predicted: Labels  # for each row of the space, UNLABELLED until it is known
    confidence: Floats
    pinned: Probe | None = None
    trace: SearchTrace | None = None  # of the search for the pin
    score: Accuracy | Message | None = None

    @property
    def has_rare_class(self) -> bool:
        return self.examples.imbalance >= RARE

    def ids_confused(self, actual: int, predicted: int) -> Rows:
        """Return the rows of one class for which cross-validation predicted another, or itself."""
        score = self.score
        assert isinstance(score, Accuracy)
        wanted = (self.space.codes[score.rows] == actual) & (score.predicted == predicted)
        return self.space.ids.take(score.rows.compress(wanted))

    def curve(self) -> ValidationCurve:
        return self.judge.against_k(self.fold_model, self.model, self.space.X)

    def fold_model(self, tuning: Tuning | None) -> KNeighborsClassifier:
        return knn_model(chosen(self.pane.knn, tuning) if tuning else self.settings)

    def _score_against(self, truth: Column, predicted: Column) -> Message | None:
        actual, guessed = (_names(each) for each in (read_like(truth, predicted), predicted))
        is_known = (actual != "") & (guessed != "")
        if not is_known.any():
            return None
        return Message(
            "Accuracy on the {n:,} rows that have “{name}”: {value:.1%}",
            n=int(is_known.sum()),
            name=truth.name,
            value=float(np.mean(actual[is_known] == guessed[is_known])),
        )


def knn_model(settings: KnnSettings) -> KNeighborsClassifier:
    """Return the estimator for these settings. Take a result's, whose width is never automatic."""
    return KNeighborsClassifier(
        **search_options(settings),
        algorithm=settings.search,
        leaf_size=settings.leaf_size,
        balanced=settings.balanced,
    )


def run_knn(pane: Pane, space: Space, memo: Memo, quick: bool) -> Iterator[Result]:
    """Label the unlabelled rows first, since they are on show; then the others; then score.

    Each stage is remembered, so moving the pin repeats none of them.
    """
    examples, balanced = memo.call(_examples, space, pane.knn.tune), pane.knn.balanced
    if first := first_distance(examples, balanced, memo, quick):
        yield _fitted(pane, examples, first, memo)
        if quick:
            return
    result = _fitted(pane, examples, final_distance(examples, balanced, memo), memo)
    yield result
    model, count, k = result.model, len(result.training), result.settings.k
    voting = (model, examples, result.predicted, result.confidence)
    is_cheap = count * k * len(space.names) <= QUICK_VOTES
    if count > k and (not quick or is_cheap or memo.holds(_own_votes, *voting)):
        predicted, confidence = memo.call(_own_votes, *voting)
        result = replace(result, predicted=predicted, confidence=confidence)
    result = replace(result, finished=not quick)
    yield result
    scoring = _Scoring(result.judge, model, pane.knn.fixed, result)
    if not quick or memo.holds(_scored, scoring):
        score = memo.call(_scored, scoring)
        yield replace(result, score=score, copies=len(examples.known) - len(result.judge.rows))


def _examples(space: Space, tune: bool) -> Examples:
    known = np.flatnonzero(space.codes != UNLABELLED)
    if not len(known):
        raise InputError(
            "KNN needs labelled points. Choose a target, or lasso some points and relabel them."
        )
    return Examples(space, space.codes, known, space.dataset.table.label, tune)


def _fitted(pane: Pane, examples: Examples, distance: Distance, memo: Memo) -> KnnResult:
    space, settings = distance.space, provisional(pane.knn, examples, distance)
    fitting = replace(settings, folds=KnnSettings.folds, pin=None, show_search=False)
    model, settings = memo.call(_fit, space, examples.training, fitting)
    predicted, confidence = memo.call(_unlabelled_votes, model, space)
    pin = pane.knn.pin
    pinned = memo.call(probe, model, space, examples, pin) if pin else None
    trace = memo.call(trace_search, model, pinned.query, pinned.left_out) if pinned else None
    return KnnResult(
        pane,
        space,
        examples=examples,
        judge=memo.call(
            CrossValidator, examples, pane.knn.folds, pane.knn.balanced, pane.knn.grouped
        ),
        model=model,
        settings=settings,
        is_tuned=distance.is_final and distance.tuning is not None,
        predicted=predicted,
        confidence=confidence,
        pinned=pinned,
        trace=trace,
    )


def _fit(
    space: Space, training: Rows, settings: KnnSettings
) -> tuple[KNeighborsClassifier, KnnSettings]:
    if len(training) < settings.k:
        raise InputError(
            "k = {k} needs that many labelled points, and the data have {n}. Add more, or lower k.",
            k=settings.k,
            n=len(training),
        )
    X = rows_of(space.X, training)
    model = knn_model(settings).fit(X, space.codes[training])
    return model, with_suited_width(model, X, settings)


def _votes(model: KNeighborsClassifier, X: Floats | None) -> _Votes:
    votes = model.vote(X)
    return model.classes_[votes.winners], votes.confidence


def _unlabelled_votes(model: KNeighborsClassifier, space: Space) -> _Votes:
    predicted, confidence = (
        np.full(len(space.X), UNLABELLED, np.int32),
        np.full(len(space.X), np.nan),
    )
    if len(rows := np.flatnonzero(space.codes == UNLABELLED)):
        predicted[rows], confidence[rows] = _votes(model, space.X[rows])
    return predicted, confidence


def _own_votes(
    model: KNeighborsClassifier, examples: Examples, predicted: Labels, confidence: Floats
) -> _Votes:
    predicted, confidence = predicted.copy(), confidence.copy()
    predicted[examples.training], confidence[examples.training] = _votes(model, None)
    return examples.with_copies(predicted), examples.with_copies(confidence)


@dataclass(frozen=True)
class _Scoring:
    """A result, compared by what its score depends on."""

    judge: CrossValidator
    model: object
    fixed: tuple[str, ...]
    result: KnnResult = field(compare=False)


def _scored(scoring: _Scoring) -> Accuracy | Message:
    return score_or_reason(lambda: _score(scoring.result))


def _score(result: KnnResult) -> Accuracy:
    judge, k = result.judge, result.examples.k_to_check(result.pane.knn)
    by_fold = judge.map(result.fold_model, lambda model, Q, _: _votes(model, Q), k)
    order = np.argsort(judge.scored)
    predicted, confidence = (np.concatenate(each)[order] for each in zip(*by_fold, strict=True))
    rows = judge.scored[order]
    actual = result.space.codes[rows]
    right = (predicted == actual).astype(float)
    sizes = np.bincount(actual, minlength=len(result.space.dataset.classes))
    return Accuracy(
        rows=rows,
        margin=_margin(float(right.mean()), len(rows)) if len(rows) < len(judge.rows) else None,
        value=float(right.mean()),
        balanced=float(np.average(right, weights=1 / sizes[actual])),
        baseline=float(sizes.max() / len(rows)),
        predicted=predicted,
        confidence=confidence,
        sizes=sizes,
        confusion=confusion(actual, predicted)
        if len(result.model.classes_) <= MOST_CONFUSED
        else None,
    )


def _margin(share: float, n: int) -> float:
    """Return how far Wilson's 95% interval reaches from a share, rounded up to a tenth of a point.

    The normal interval has no width at 0% and 100%.
    """
    prior = 1.96**2 / n
    reach = prior * abs(0.5 - share) + math.sqrt(prior * share * (1 - share) + prior**2 / 4)
    return math.ceil(1000 * reach / (1 + prior)) / 1000


def _names(column: Column) -> np.ndarray:
    classes = column.classes()
    return np.array([*classes.names, ""], object)[classes.codes]
