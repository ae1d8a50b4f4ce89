"""Tuning: learn a distance, hold it against the plain one, and choose the vote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.folds import Fold, Folds
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.neighbors.targets import r_squared_of, unit_of
from nearfield.neighbors.validation import CrossValidator, Model
from nearfield.neighbors.vote import WEIGHTS, Weighting
from nearfield.parallel import map_chunks
from nearfield.tuning.learning import Learning, learn

KS = (1, 2, 3, 4, 5, 7, 9, 11, 15, 19, 25, 31, 40, 50, 70, 100)
PLAIN_WEIGHTS = ("uniform", "distance", "exponential")
WIDTHS = 0.7 ** np.arange(-1, 10)  # of a vote, in typical distances to the nearest few
NEAREST_FEW = 10
MOST_QUERIES, MOST_ROWS, MOST_CELLS = 3000, 20_000, 4_000_000
MANHATTAN_WORK = 100_000_000  # rows² × columns; it takes many times as long as Euclidean
# The plain distance must do clearly better. It has many more votes to choose from, and the joined
# distance is better than the members that are scored in its place.
CLEARLY = 2.0  # over the root of the number of rows, as a share of the loss
# The best of many votes saves about the loss of this many rows by luck, even on pure noise.
LUCK, MOST_LUCK = 8, 0.2
THRIFT = 0.001  # a larger k must lower the loss by this share for each factor of e


@dataclass(frozen=True)
class Vote:
    """A way to vote, and its held-out loss: the Brier score, or the squared error."""

    k: int
    metric: str
    weights: str  # a key of WEIGHTS
    width: float
    loss: float

    def model(self, are_classes: bool) -> Model:
        kind = KNeighborsClassifier if are_classes else KNeighborsRegressor
        weights = WEIGHTS[self.weights].parameter(self.width)
        return kind(self.k, weights=weights, metric=self.metric)


@dataclass(frozen=True, eq=False)
class Task:
    """Rows to learn from, in their folds."""

    X: Floats  # under the plain distance
    inputs: Floats  # the same, with NaN where a gap was filled
    sources: Rows  # the table's column that each of theirs comes from, counted from 0
    y: NDArray[Any]  # class numbers, or amounts as floats
    folds: Folds

    @property
    def are_classes(self) -> bool:
        return self.y.dtype.kind == "i"

    def take(self, rows: Rows, folds: Folds) -> "Task":
        return Task(self.X[rows], self.inputs[rows], self.sources, self.y[rows], folds)

    def sampled_rows(self, most: int) -> Rows:
        order = np.random.default_rng(0).permutation(len(self.y))
        return order[: min(most, max(MOST_QUERIES, MOST_CELLS // self.X.shape[1]))]

    def sample(self, most: int = MOST_ROWS) -> "Task":
        """Return few enough rows to try many votes on. Only some of them are tested."""
        rows = self.sampled_rows(most)
        folds = Folds(self.folds.fold_of_row[rows], len(self.folds))
        return self.take(rows, folds.testing_at_most(MOST_QUERIES, 0))

    def without(self, sources: Sequence[int] | Rows) -> "Task":
        """Return the same rows, all alike in these sources."""
        is_kept = ~np.isin(self.sources, sources)
        return replace(self, X=self.X * is_kept, inputs=np.where(is_kept, self.inputs, 0.0))

    def score(self, predicted: NDArray[Any]) -> float:
        """Return the accuracy or the R² of the tested rows' predictions."""
        y = self.y[self.folds.tested]
        return float(np.mean(predicted == y)) if self.are_classes else r_squared_of(predicted, y)

    def error_share(self, predicted: NDArray[Any]) -> float:
        """Return the error of the tested rows' predictions, over that of a plain guess."""
        y = self.y[self.folds.tested]
        guessed = np.bincount(y).max() / len(y) if self.are_classes else 0
        return float((1 - self.score(predicted)) / (1 - guessed)) if guessed < 1 else 1.0

    def validator(self, learning: Learning | None) -> CrossValidator:
        """Return the folds, each under the distance that was learned without it."""

        def prepare(fold: Fold) -> tuple[Floats, Floats]:
            X = learning.member(fold.number).transform(self.inputs) if learning else self.X
            return X[fold.train], X[fold.test]

        return CrossValidator(self.folds, self.y, prepare)


@dataclass(frozen=True, eq=False)
class Tuning:
    """The distance and the vote that did best on held-out rows."""

    learning: Learning | None  # None where the plain distance did better
    vote: Vote


def tune(task: Task, *, learns: bool = True) -> Tuning:
    """Tune on rows in at least two folds. Without `learns`, only the vote is chosen."""
    sample = task.sample()
    plain = Tuning(None, best_vote(sample, None))
    if not learns:
        return plain
    learning = learn(task.inputs, task.sources, task.y, task.folds)
    learned = Tuning(learning, best_vote(sample, learning))
    margin = min(0.5, CLEARLY / np.sqrt(len(sample.y)))
    return plain if plain.vote.loss <= (1 - margin) * learned.vote.loss else learned


def tuned_predictions(task: Task, *, learns: bool) -> NDArray[Any]:
    """Tune on the folds, and return the tested rows' held-out predictions."""
    tuning = tune(task, learns=learns)
    return task.validator(tuning.learning).predict(tuning.vote.model(task.are_classes))


def nested_predictions(task: Task, *, learns: bool) -> NDArray[Any]:
    """Predict each of at least three folds by a tuning that has only the others to choose on."""

    def predict(fold: Fold) -> NDArray[Any]:
        names, others = np.unique(task.folds.fold_of_row[fold.train], return_inverse=True)
        tuning = tune(task.take(fold.train, Folds(others, len(names))), learns=learns)
        X = tuning.learning.embedding.transform(task.inputs) if tuning.learning else task.X
        model = tuning.vote.model(task.are_classes).fit(X[fold.train], task.y[fold.train])
        return model.predict(X[fold.test])

    return task.validator(None).in_row_order(map(predict, task.folds))


def best_vote(
    sample: Task,
    learning: Learning | None,
    p: float = 2,
    k: int | None = None,
    metric: str | None = None,
    weights: str | None = None,
) -> Vote:
    """Return the vote with the least held-out loss, among those that keep what is decided."""
    is_small = not learning and len(sample.y) * sample.X.size <= MANHATTAN_WORK
    metrics = [metric] if metric else ["euclidean", "manhattan"][: 1 + is_small]
    weightings = [weights] if weights else ["exponential"] if learning else PLAIN_WEIGHTS
    most = sample.folds.fewest_training_rows
    ks = [min(k, most)] if k else [each for each in KS if each <= most]
    if learning and sample.are_classes:  # the far voters tell the unlikely from the impossible
        ks = ks[-1:]
    validator = sample.validator(learning)
    votes = [vote for name in metrics for vote in _votes(validator, name, p, weightings, ks)]
    best = min(votes, key=lambda vote: round(vote.loss * vote.k**THRIFT, 6))
    smoothest = max(votes, key=lambda vote: (vote.k, vote.width))
    luck = min(MOST_LUCK, LUCK / len(sample.y))
    return best if best.loss <= (1 - luck) * smoothest.loss else smoothest


def typical_distance(distances: Floats) -> float:
    """Return the median of the distances that are not 0, to two figures."""
    apart = distances[distances > 0]
    return float(f"{np.median(apart):.2g}") if len(apart) else 1.0


def _standardised(y: Floats) -> Floats:
    centred = (y - np.median(y)) / unit_of(y)
    return np.asarray(centred / (centred.std() or 1.0))


def _votes(
    validator: CrossValidator, metric: str, p: float, weightings: Sequence[str], ks: Sequence[int]
) -> list[Vote]:
    """Try every weighting and k on one search in each fold."""
    y = validator.y
    classes = int(y.max()) + 1 if y.dtype.kind == "i" else 0
    targets = y.astype(float) if classes else _standardised(y)
    by_fold = []
    for fold, X, Q in validator:
        model = KNeighborsRegressor(ks[-1], metric=metric, p=p).fit(X, np.zeros(len(X)))
        distances, found = model.kneighbors(Q)
        by_fold.append((distances, fold.train[found], targets[fold.test]))
    distances, rows, answers = map(np.concatenate, zip(*by_fold, strict=True))
    typical = typical_distance(distances[:, :NEAREST_FEW])

    def tried(name: str, width: float) -> list[Vote]:
        weighting = Weighting.checked(WEIGHTS[name].parameter(width))

        def part(start: int, stop: int) -> Floats:
            losses, weights = np.zeros(ks[-1]), weighting.of(distances[start:stop])
            kernels.neighbors.learning.vote_losses(
                targets, classes, answers[start:stop], rows[start:stop], weights, losses
            )
            return losses

        losses = np.sum(map_chunks(part, len(rows), 20 * ks[-1]), axis=0) / len(rows)
        return [Vote(k, metric, name, width, float(losses[k - 1])) for k in ks]

    widths = [float(f"{typical * share:.2g}") for share in WIDTHS]
    return [
        vote
        for name in weightings
        for width in (widths if WEIGHTS[name].has_width else [0.0])
        for vote in tried(name, width)
    ]
