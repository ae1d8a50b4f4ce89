"""Fitting k nearest neighbours to a pane's labelled rows, labelling every row, and judging it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.examples import Examples, search_options
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space
from nearfield.analysis.stages import Remembered, stages
from nearfield.analysis.supervised import Predictor, Score, Supervised
from nearfield.analysis.views.probe import Probe, probe
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Labels, Rows
from nearfield.data.column import Column
from nearfield.data.matching import read_like
from nearfield.labelling.questions import Estimate
from nearfield.messages import InputError, Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.confusion import Confusion, confusion
from nearfield.neighbors.explain import explain
from nearfield.neighbors.trace import SearchTrace, trace_search
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import KnnSettings, Pane, Pin

MOST_CONFUSED = 1000  # classes; a larger matrix could not be read
MOST_PROBABILITIES = 20  # classes for which a score keeps them, so that it grows only with the rows
RARE = 2  # a class is rare if the commonest has this many times its rows
MOST_CHOSEN = 0.01  # of the labelled rows; so few cannot move an accuracy by more than a point


@dataclass(frozen=True, eq=False, kw_only=True)
class RareClass:
    """How much of the rarest class is found, which an accuracy hides."""

    name: str
    size: int
    recall: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Accuracy(Score):
    balanced: float  # the mean over the classes of the share that was found
    baseline: float  # the accuracy of always naming the commonest class
    predicted: Labels
    confidence: Floats  # the predicted class's probability
    probabilities: Floats | None  # [rows, the model's classes]; None with too many
    sizes: Rows  # how many of `rows` each of the dataset's classes has
    confusion: Confusion | None  # its classes are the dataset's codes; None with too many
    rare: RareClass | None

    def lines(self) -> list[Message]:
        lines = [
            Message("Cross-validated accuracy: {value:.1%}", value=self.value),
            Message("Always the commonest class: {value:.1%}", value=self.baseline),
            Message("Balanced accuracy: {value:.1%}", value=self.balanced),
        ]
        if rare := self.rare:
            words = {"share": rare.recall, "n": rare.size, "name": rare.name}
            lines.append(Message("It finds {share:.0%} of the {n:,} rows of “{name}”.", **words))
        return lines

    def sampling(self) -> Message:
        words = {"n": len(self.rows), "margin": self.margin}
        return Message("Scored on a sample of {n:,} rows, to within ±{margin:.1%}.", **words)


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

    def scored(self) -> Accuracy:
        _check_fair_sample(self)
        validator, classes = self.validator, self.model.classes_
        has_few = len(classes) <= MOST_PROBABILITIES

        def held_out(model: KNeighborsClassifier, Q: Floats | None, rows: Rows) -> list[np.ndarray]:
            votes, shares = model.vote(Q, probabilities=has_few), np.zeros((len(rows), 0))
            if votes.probabilities is not None:
                shares = _among(classes, model, votes.probabilities)
            return [model.classes_[votes.winners], votes.confidence, shares]

        by_fold = validator.map(self.model, held_out, self.settings.k)
        predicted, confidence, shares = map(validator.in_row_order, zip(*by_fold, strict=True))
        (rows, folds), actual, names = (
            self.split.tested,
            validator.actual,
            self.space.dataset.classes,
        )
        right = (predicted == actual).astype(float)
        sizes = np.bincount(actual, minlength=len(names))
        is_sample = len(rows) < len(self.split.rows)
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
            rare=_rare_class(names, sizes, actual[predicted == actual]),
        )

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


def run_knn(pane: Pane, space: Space, memo: Memo, quick: bool) -> Iterator[Result]:
    examples, pin = memo.call(_examples, space, pane.knn.tune), pane.knn.pin
    for result in stages(KnnResult, _estimator, pane, examples, memo, quick):
        if pin and (found := memo.call(_pinned, Remembered(result), pin, pane.knn.show_search)):
            trace = memo.call(trace_search, result.model, found.query, found.left_out)
            result = replace(result, pinned=found, trace=trace)
        yield result


def _examples(space: Space, tune: bool) -> Examples:
    known = np.flatnonzero(space.codes != UNLABELLED)
    if not len(known):
        raise InputError(
            "KNN needs labelled points. Give some points a class, or use the clusters as classes."
        )
    return Examples(space, space.codes, known, space.dataset.table.label, tune)


def _pinned(of: Remembered, pin: Pin, shows_search: bool) -> Probe | None:
    result: KnnResult = of.result
    return result.probe_at(pin)


def _estimator(settings: KnnSettings, examples: Examples) -> KNeighborsClassifier:
    if len(examples.training) < settings.k:
        raise InputError(
            "k = {k} needs that many labelled points, and the data have {n}. Add more, or lower k.",
            k=settings.k,
            n=len(examples.training),
        )
    return KNeighborsClassifier(
        **search_options(settings),
        algorithm=settings.search,
        leaf_size=settings.leaf_size,
        balanced=settings.balanced,
    )


def _rare_class(names: Sequence[str], sizes: Rows, found: Labels) -> RareClass | None:
    """A class's only row is never found, so it tells nothing of the model."""
    code = int(np.where(sizes > 1, sizes, np.inf).argmin())
    carries_the_accuracy = 2 * sizes.max() >= sizes.sum()
    if not (carries_the_accuracy and 1 < sizes[code] <= sizes.max() / RARE):
        return None
    return RareClass(name=names[code], size=sizes[code], recall=np.sum(found == code) / sizes[code])


def _among(classes: Labels, model: KNeighborsClassifier, probabilities: Floats) -> Floats:
    """Give a fold's probabilities a column for each of `classes`, of which it may lack some."""
    shares = np.zeros((len(probabilities), len(classes)))
    shares[:, np.searchsorted(classes, model.classes_)] = probabilities
    return shares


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
