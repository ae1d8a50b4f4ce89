"""Fitting k nearest neighbours to a pane's labelled rows, labelling every row, and judging it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.examples import Examples
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import prepare
from nearfield.analysis.stages import search_options, stages
from nearfield.analysis.supervised import Score, Supervised
from nearfield.analysis.views.probe import Probe
from nearfield.arrays import Floats, Labels, Rows
from nearfield.data.column import Column
from nearfield.data.matching import read_like
from nearfield.labelling.questions import Estimate
from nearfield.messages import InputError, Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.confusion import Confusion, confusion
from nearfield.neighbors.explain import Explanation, explain
from nearfield.neighbors.trace import SearchTrace, trace_search
from nearfield.scene.dataset import UNLABELLED, Dataset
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
            shares[rows] = _widened(classes, predictor.model, found)
        return self.examples.with_duplicates(shares)

    def probe_at(self, pin: Pin) -> Probe | None:
        """Hold the vote at a pin, unless it does not suit the features or its row has gone."""
        space = self.space
        if pin.row is not None:
            rows = np.flatnonzero(space.ids == pin.row)
            return self._probe_of_row(int(rows[0])) if len(rows) else None
        if len(pin.place) != len(space.names):
            return None
        prepared = space.recipe.from_own_units(np.array([pin.place], float))
        (query,) = space.placed(prepared)
        return Probe(query, None, None, explain(self.model, query), prepared[0])

    def _probe_of_row(self, row: int) -> Probe | None:
        """A known row's vote is the one that predicted it, if enough others are left to hold it."""
        space, examples, left_out = self.space, self.examples, None
        if space.codes[row] != UNLABELLED:
            if len(self.training) == self.settings.k:
                return None
            held = examples.originals[row] if examples.counts_duplicates_once else row
            left_out = int(np.searchsorted(self.training, held))
        if left_out is not None and self.predicts_by_fold and not self.pane.knn.show_search:
            vote = self._held_out_vote(row)
        else:
            vote = explain(self.model, space.X[row], left_out)
        return Probe(space.X[row], row, left_out, vote, (space.plain or space).X[row])

    def _held_out_vote(self, row: int) -> Explanation:
        """Return a fold's vote, with its rows and classes numbered as in the whole model."""
        ((_, predictor),) = self.predictors(np.array([row]))
        vote = explain(predictor.model, predictor.place(self.space.inputs[[row]]))
        places = np.searchsorted(self.model.classes_, predictor.model.classes_)
        return replace(
            vote,
            rows=np.searchsorted(self.training, predictor.training[vote.rows]),
            labels=places[vote.labels],
            shares=_widened(self.model.classes_, predictor.model, vote.shares[None])[0],
            winner=int(places[vote.winner]),
            tied=tuple(places[[*vote.tied]].tolist()),
        )

    def scored(self) -> Accuracy:
        _check_fair_sample(self)
        validator, classes = self.validator, self.model.classes_
        has_few = len(classes) <= MOST_PROBABILITIES

        def held_out(model: KNeighborsClassifier, Q: Floats | None, rows: Rows) -> list[np.ndarray]:
            votes, shares = model.vote(Q, probabilities=has_few), np.zeros((len(rows), 0))
            if votes.probabilities is not None:
                shares = _widened(classes, model, votes.probabilities)
            return [model.classes_[votes.winners], votes.confidence, shares]

        by_fold = validator.map(self.model, held_out, self.settings.k)
        predicted, confidence, shares = map(validator.in_row_order, zip(*by_fold, strict=True))
        rows, folds = self.split.tested
        actual, names = validator.actual, self.space.dataset.classes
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


def run_knn(dataset: Dataset, pane: Pane, memo: Memo, quick: bool) -> Iterator[Result]:
    space, pin = memo.call(prepare, dataset, pane.features), pane.knn.pin
    yield Result(pane, space)
    examples = memo.call(Examples, space, space.codes, space.dataset.table.label, pane.knn.tune)
    if not len(examples.known):
        raise InputError(
            "KNN needs labelled points. Give some points a class, or use the clusters as classes."
        )
    for result in stages(KnnResult, _estimator, pane, examples, memo, quick):
        key = (*result.fit_key, pin, pane.knn.show_search)
        if pin and (found := memo.call(KnnResult.probe_at, result, pin, key=key)):
            trace = memo.call(trace_search, result.model, found.query, found.left_out)
            result = replace(result, pinned=found, trace=trace)
        yield result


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


def _widened(classes: Labels, model: KNeighborsClassifier, probabilities: Floats) -> Floats:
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
