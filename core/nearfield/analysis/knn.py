"""Fitting k nearest neighbours to a pane's labelled rows, labelling every row, and judging it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.examples import (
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
from nearfield.analysis.supervised import Predictor, Remembered, Score, Supervised, score_or_reason
from nearfield.analysis.views.probe import Probe, probe
from nearfield.analysis.views.projection import Projection
from nearfield.analysis.views.replay import Replay
from nearfield.arrays import Floats, Labels, Rows
from nearfield.data.column import Column
from nearfield.data.matching import read_like
from nearfield.labelling.questions import Estimate
from nearfield.messages import InputError, Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.explain import explain
from nearfield.neighbors.targets import Confusion, confusion
from nearfield.neighbors.trace import SearchTrace, trace_search
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import KnnSettings, Pane, Pin
from nearfield.tuning.choice import Task

MOST_CONFUSED = 1000  # classes; a larger matrix could not be read
MOST_PROBABILITIES = 20  # classes for which a score keeps them, so that it grows only with the rows
QUICK_VOTES = 30_000  # rows × k × features that can be voted on between two frames
RARE = 2  # a class is rare if the commonest has this many times its rows
MOST_CHOSEN = 0.01  # of the labelled rows; so few cannot move an accuracy by more than a point

_Votes = tuple[Labels, Floats]


@dataclass(frozen=True, eq=False, kw_only=True)
class Accuracy(Score):
    value: float
    balanced: float  # the mean over the classes of the share that was found
    baseline: float  # the accuracy of always naming the commonest class
    predicted: Labels
    confidence: Floats  # the predicted class's probability
    probabilities: Floats | None  # [rows, the model's classes]; None with too many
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
    replay: Replay | None = None  # if the learning is to be shown; it comes after the score

    @property
    def has_rare_class(self) -> bool:
        return self.examples.imbalance >= RARE

    def ids_confused(self, actual: int, predicted: int) -> Rows:
        """Return the rows of one class for which cross-validation predicted another, or itself."""
        score = self.score
        assert isinstance(score, Accuracy)
        wanted = (self.space.codes[score.rows] == actual) & (score.predicted == predicted)
        return self.space.ids.take(score.rows.compress(wanted))

    @property
    def rare_class_found(self) -> Message | None:
        """Say how much of the rarest class is found, since an accuracy hides that."""
        score = self.score
        if not (isinstance(score, Accuracy) and self.has_rare_class):
            return None
        sizes = np.where(score.sizes > 0, score.sizes, score.sizes.max())
        code = int(sizes.argmin())
        if np.count_nonzero(score.sizes) > 2 and 2 * score.sizes.max() < len(score.rows):
            return None  # no class is so common as to carry the accuracy
        return Message(
            "It finds {share:.0%} of the {n:,} rows of “{name}”.",
            share=len(self.ids_confused(code, code)) / sizes[code],
            n=sizes[code],
            name=self.space.dataset.classes[code],
        )

    def target_notes(self) -> list[Message]:
        return [*filter(None, [self.rare_class_found])]

    def at(self, position: float, projection: Projection) -> Projection:
        return self.replay.moved(self.space, projection, position) if self.replay else projection

    def probabilities(self) -> Floats:
        """Return each row's probability of each of the model's classes, as it was predicted."""
        classes, inputs = self.model.classes_, self.space.inputs
        shares, rest = np.empty((len(inputs), len(classes))), np.arange(len(inputs))
        held_out = self.score.probabilities if isinstance(self.score, Accuracy) else None
        if not self.predicts_by_fold or held_out is not None:
            own = held_out if self.predicts_by_fold else self.model.predict_proba(None)
            shares[self.training], rest = own, np.flatnonzero(self.space.codes == UNLABELLED)
        for rows, predictor in self.predictors(rest):
            found = predictor.model.predict_proba(predictor.place(inputs[rows]))
            shares[rows] = _among(classes, predictor.model, found)
        return self.examples.with_duplicates(shares)

    def probe_at(self, pin: Pin) -> Probe | None:
        """Hold the vote at a pin. That of a known row is the one that predicted it."""
        found = probe(self.model, self.space, self.examples, pin)
        if found is None or found.row is None or self.pane.knn.show_search:
            return found
        ((_, predictor),) = self.predictors(np.array([found.row]))
        return found if predictor is self.predictor else self._held_out(found, found.row, predictor)

    def _held_out(self, found: Probe, row: int, predictor: Predictor) -> Probe:
        vote = explain(predictor.model, predictor.place(self.space.inputs[[row]]))
        places = np.searchsorted(self.model.classes_, predictor.model.classes_)
        vote = replace(
            vote,
            rows=np.searchsorted(self.training, predictor.training[vote.rows]),
            labels=places[vote.labels],
            shares=_among(self.model.classes_, predictor.model, vote.shares[None])[0],
            winner=int(places[vote.winner]),
            tied=tuple(places[[*vote.tied]].tolist()),
        )
        return replace(found, vote=vote)

    def model_for(self, settings: KnnSettings) -> KNeighborsClassifier:
        return knn_model(settings)

    def other_score(self, task: Task, predicted: Labels, how: Message) -> Message:
        value = np.mean(predicted == task.y[np.sort(task.folds.tested)])
        return Message("Cross-validated accuracy {how}: {value:.1%}", how=how, value=value)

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
    examples = memo.call(_examples, space, pane.knn.tune)
    examples = memo.call(without_leaks, examples, pane.knn.trusted)
    split = memo.call(
        Split, examples, pane.knn.folds, pane.knn.grouped, space.dataset.models.of(pane)
    )
    if first := first_distance(split, memo, quick):
        yield _fitted(pane, split, first, memo)
        if quick:
            return
    result = _fitted(pane, split, final_distance(split, pane.knn, memo), memo)
    yield result
    scoring = _score, Remembered(result)
    is_scored = not quick or memo.holds(score_or_reason, *scoring)
    count, k = len(result.training), result.settings.k
    voting = result.model, examples, result.predicted, result.confidence
    is_cheap = count * k * len(space.names) <= QUICK_VOTES
    if result.predicts_by_fold:
        if is_scored:
            score = memo.call(score_or_reason, *scoring)
            predicted, confidence = memo.call(_own_votes, *voting, score)
            result = replace(result, predicted=predicted, confidence=confidence, score=score)
    elif count > k and (not quick or is_cheap or memo.holds(_own_votes, *voting, None)):
        predicted, confidence = memo.call(_own_votes, *voting, None)
        result = replace(result, predicted=predicted, confidence=confidence)
    yield (result := replace(result, finished=not quick))
    if is_scored and result.score is None:
        yield (result := replace(result, score=memo.call(score_or_reason, *scoring)))
    is_watched = pane.knn.show_learning and not pane.knn.show_search and result.space.embedding
    if is_watched and (not quick or memo.holds(Replay.of, split, result.model)):
        yield (result := replace(result, replay=memo.call(Replay.of, split, result.model)))
    yield from result.examined(memo)


def _examples(space: Space, tune: bool) -> Examples:
    known = np.flatnonzero(space.codes != UNLABELLED)
    if not len(known):
        raise InputError(
            "KNN needs labelled points. Give some points a class, or use the clusters as classes."
        )
    return Examples(space, space.codes, known, space.dataset.table.label, tune)


def _fitted(pane: Pane, split: Split, distance: Distance, memo: Memo) -> KnnResult:
    space, settings = distance.space, provisional(pane.knn, split.examples, distance)
    fitting = replace(
        settings,
        folds=KnnSettings.folds,
        pin=None,
        show_search=False,
        show_folds=False,
        show_learning=False,
    )
    model, settings = memo.call(_fit, space, split.examples.training, fitting)
    predicted, confidence = memo.call(_unlabelled_votes, model, space)
    result = KnnResult(
        pane,
        space,
        split=split,
        model=model,
        settings=settings,
        tuning=distance.tuning if distance.is_final else None,
        fold_predictors=memo.call(_no_predictors_yet, model, split),
        predicted=predicted,
        confidence=confidence,
    )
    pin = pane.knn.pin
    pinned = memo.call(_pinned, Remembered(result), pin, pane.knn.show_search) if pin else None
    trace = memo.call(trace_search, model, pinned.query, pinned.left_out) if pinned else None
    return replace(result, pinned=pinned, trace=trace)


def _no_predictors_yet(*key: object) -> dict[int, Predictor]:
    return {}


def _pinned(of: Remembered, pin: Pin, shows_search: bool) -> Probe | None:
    result: KnnResult = of.result
    return result.probe_at(pin)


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
    model: KNeighborsClassifier,
    examples: Examples,
    predicted: Labels,
    confidence: Floats,
    score: Accuracy | Message | None,
) -> _Votes:
    """Add the known rows' votes: those of a score, or else each without the row itself."""
    own = (
        (score.predicted, score.confidence) if isinstance(score, Accuracy) else _votes(model, None)
    )
    predicted, confidence = predicted.copy(), confidence.copy()
    predicted[examples.training], confidence[examples.training] = own
    return examples.with_duplicates(predicted), examples.with_duplicates(confidence)


def _among(classes: Labels, model: KNeighborsClassifier, probabilities: Floats) -> Floats:
    """Give a fold's probabilities a column for each of `classes`, of which it may lack some."""
    shares = np.zeros((len(probabilities), len(classes)))
    shares[:, np.searchsorted(classes, model.classes_)] = probabilities
    return shares


def _score(result: KnnResult) -> Accuracy:
    _check_fair_sample(result)
    validator, classes = result.validator, result.model.classes_
    has_few = len(classes) <= MOST_PROBABILITIES

    def held_out(model: KNeighborsClassifier, Q: Floats | None, rows: Rows) -> list[np.ndarray]:
        votes, shares = model.vote(Q, probabilities=has_few), np.zeros((len(rows), 0))
        if votes.probabilities is not None:
            shares = _among(classes, model, votes.probabilities)
        return [model.classes_[votes.winners], votes.confidence, shares]

    by_fold = validator.map(result.model, held_out, result.settings.k)
    predicted, confidence, shares = map(validator.in_row_order, zip(*by_fold, strict=True))
    tested = np.sort(validator.folds.tested)
    rows, folds = result.split.rows[tested], validator.folds.fold_of_row[tested]
    actual = result.space.codes[rows]
    right = (predicted == actual).astype(float)
    sizes = np.bincount(actual, minlength=len(result.space.dataset.classes))
    is_sample = len(rows) < len(result.split.rows)
    return Accuracy(
        rows=rows,
        folds=folds,
        by_fold=np.bincount(folds, right) / np.bincount(folds).clip(1),
        margin=Estimate(int(right.sum()), len(rows)).margin if is_sample else None,
        value=float(right.mean()),
        balanced=float(np.average(right, weights=1 / sizes[actual])),
        baseline=float(sizes.max() / len(rows)),
        predicted=predicted,
        confidence=confidence,
        probabilities=shares if has_few else None,
        sizes=sizes,
        confusion=confusion(actual, predicted) if len(classes) <= MOST_CONFUSED else None,
    )


def _check_fair_sample(result: KnnResult) -> None:
    """The rows that the Label view chose are the hard ones, and say little about the others."""
    space, answers = result.space, result.pane.label.answers
    known = space.ids[space.codes != UNLABELLED]
    chosen = np.isin(known, [each.row for each in answers if each.asked == "useful"])
    if len(known) < len(space.ids) and chosen.mean() > MOST_CHOSEN:
        raise InputError(
            "The rows that the Label view chose are no fair sample, so there is no score. "
            "Check some rows at random there."
        )


def _names(column: Column) -> np.ndarray:
    classes = column.classes()
    return np.array([*classes.names, ""], object)[classes.codes]
