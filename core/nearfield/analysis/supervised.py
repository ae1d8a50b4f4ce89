"""What the results of KNN and regression share, and how they are put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.examples import MOST_SCORED, Examples, Split, rows_of
from nearfield.analysis.leaks import FEWEST_ROWS, SAMPLE
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import Projection
from nearfield.analysis.views.replay import Replay
from nearfield.arrays import Floats, Rows
from nearfield.data.column import Column
from nearfield.data.headings import plain_name
from nearfield.data.table import Table
from nearfield.messages import Message, listed
from nearfield.metrics import METRICS, Metric
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.neighbors.validation import CrossValidator, Model
from nearfield.neighbors.vote import WEIGHTS
from nearfield.pipeline.encoders import Treatment, codes_text
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import with_ignored
from nearfield.scene.doubts import Answer, Doubt, option
from nearfield.scene.scene import Scene
from nearfield.scene.settings import NeighbourSettings
from nearfield.tuning.choice import Task, Tuning, nested_predictions, tuned_predictions
from nearfield.tuning.embedding import Embedding
from nearfield.tuning.importance import importances

EVERY_K_UP_TO = 50
MOST_NAMED, MATTERS, LEAST = 5, 0.05, 0.005  # an importance over the greatest, and by itself
# These are shares of a plain guess's error that remain.
WORTH_A_LOOK, PERFECT_CLASSES, PERFECT_AMOUNTS, FAR_WORSE = 0.15, 0.04, 0.015, 0.25
MOST_TRIED, MOST_TOGETHER = 6, 3
# A log has as few independent parts as stretches, so the best of many tunings is partly lucky.
SHORT_LOG, NESTED_FOLDS = 2000, range(3, 11)  # each fold is then tuned apart


@dataclass(frozen=True, eq=False, kw_only=True)
class Score:
    """What came of predicting rows without their folds."""

    rows: Rows  # of the space, ascending: one for all its duplicates; untuned, a sample of many
    folds: Rows  # the one that held each of them out
    value: float  # the accuracy, or R²
    by_fold: Floats  # each fold's
    predicted: Any  # for each of `rows`
    margin: float | None  # with a sample, the half-width of the score's 95% interval

    def lines(self) -> list[Message]:
        """Return the score, and then what to compare it with."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Findings:
    """What is learned about a tuned score by trying it without some columns, or in other folds."""

    importances: dict[str, float] = field(default_factory=dict)  # by column, largest first
    suspects: tuple[str, ...] = ()  # columns that alone make a nearly perfect score
    other_scores: tuple[Message, ...] = ()  # the first is without any suspects


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """A model's score, accuracy or R², at each value of one setting."""

    values: Floats
    scores: Floats
    best: float
    training_scores: Floats | None = None


@dataclass(frozen=True, eq=False)
class Predictor:
    """A fitted model, and the way from prepared rows to its queries."""

    model: Any
    training: Rows  # the rows of the space that it holds
    space: Space
    embedding: Embedding | None  # that of the space, or the one that was learned without a fold

    def place(self, inputs: Floats, without: int | None = None) -> Floats:
        """Return prepared rows as queries, in which the source `without` is made average."""
        if self.embedding:
            return self.embedding.without(without).transform(inputs)
        if without is None:
            return inputs
        return np.where(self.space.recipe.sources == without, self._mean, inputs)

    @cached_property
    def _mean(self) -> Floats:
        return np.asarray(rows_of(self.space.inputs, self.training).mean(axis=0))


@dataclass(frozen=True, eq=False, kw_only=True)
class Supervised(Result):
    """A model of the rows whose answer is known. Its space carries any learned distance."""

    split: Split
    model: Any
    predicted: Any  # for each row of the space. Once finished, never from a row's own answer.
    settings: NeighbourSettings  # those in use: tuning's choices, and an automatic width
    tuning: Tuning | None = None  # once it is final
    score: Score | Message | None = None  # or why there is none; it comes after `finished`
    replay: Replay | None = None  # if the learning is to be shown; it comes last
    findings: Findings = Findings()  # they come after the score
    fold_predictors: dict[int, Predictor] = field(default_factory=dict)  # made when asked for

    @property
    def examples(self) -> Examples:
        return self.split.examples

    @property
    def fit_key(self) -> tuple[object, ...]:
        """All that its score and its predictions depend on, as the key for a `Memo`."""
        return self.model, self.split, self.tuning

    @property
    def metric(self) -> Metric:
        return Metric.named(self.settings.metric, self.settings.p)

    @property
    def is_tuned(self) -> bool:
        return self.tuning is not None

    @property
    def training(self) -> Rows:
        """The rows of the space that the model holds."""
        return self.examples.training

    @property
    def duplicates(self) -> int:
        """How many known rows repeat an earlier one, and are not scored."""
        return len(self.examples.known) - len(self.split.rows)

    @property
    def importances(self) -> dict[str, float]:
        """The held-out loss that is added without each column, largest first."""
        return self.findings.importances

    @property
    def weightiest(self) -> list[str]:
        """The few columns that matter most."""
        least = max(LEAST, MATTERS * max(self.importances.values(), default=0))
        return [name for name, value in self.importances.items() if value > least][:MOST_NAMED]

    @property
    def target_name(self) -> str:
        return self.examples.name

    @property
    def validator(self) -> CrossValidator:
        return self.split.validator(self.tuning)

    @property
    def predicts_by_fold(self) -> bool:
        """Whether a known row's prediction is its held-out one, or else leaves out only itself.

        What tuning learns has seen every answer, so leaving a row out would not be enough.
        """
        return self.is_tuned and self.settings.k <= self.split.folds.fewest_training_rows

    @property
    def plots_predictions(self) -> bool:
        """Whether there is no picture until the known rows have been predicted."""
        return False

    @property
    def can_be_watched(self) -> bool:
        return self.space.embedding is not None and isinstance(self.model, Model)

    @cached_property
    def predictor(self) -> Predictor:
        """The model of all known rows."""
        return Predictor(self.model, self.training, self.space, self.space.embedding)

    def predictors(self, rows: Rows) -> Iterator[tuple[Rows, Predictor]]:
        """Divide rows of the space by the model that made their predictions."""
        fold_of_row = np.full(len(self.space.ids), -1)
        if self.predicts_by_fold:
            fold_of_row[self.training] = self.split.folds.fold_of_row
        folds = self.examples.with_duplicates(fold_of_row)[rows]
        for fold in np.unique(folds).tolist():
            if fold >= 0 and fold not in self.fold_predictors:
                self.fold_predictors[fold] = self._without_fold(fold)
            yield rows[folds == fold], self.fold_predictors.get(fold, self.predictor)

    def _without_fold(self, fold: int) -> Predictor:
        training = self.training[self.split.folds.fold_of_row != fold]
        learning = self.tuning.learning if self.tuning else None
        unfitted = replace(self.predictor, embedding=learning.member(fold) if learning else None)
        model = self.refitted(unfitted.place(self.space.inputs[training]), training)
        return replace(unfitted, model=model, training=training)

    def refitted(self, X: Floats, rows: Rows) -> Any:
        """Return a model like this one, of some rows of the space at the places `X`."""
        return replace(self.model).fit(X, self.examples.y[rows])

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        names = self.space.dataset.table.names
        found = []
        for leak in self.examples.leaks:
            own = [names[at] for at in leak.columns]
            change = partial(with_trusted, own)
            use = Answer(Message("Use it anyway"), change, _options("--use", own))
            key = f"gives the answer away: {', '.join(own)}"
            found.append(Doubt(key, leak.remark, (Answer(Message("That is right")), use)))
        if own := [*self.findings.suspects]:
            question = Message(
                "{names} alone: a nearly perfect score. Is that known before “{target}” is?",
                names=listed(own),
                target=self.target_name,
            )
            question = Message.joined([question, self.findings.other_scores[0]])
            change = partial(with_ignored, columns=[*map(names.index, own)])
            ignore = Answer(Message("No, leave it out"), change, _options("--ignore", own))
            key = f"known beforehand: {', '.join(own)}"
            found.append(Doubt(key, question, (Answer(Message("Yes, keep it")), ignore)))
        return tuple(found)

    def at(self, position: float, projection: Projection) -> Projection:
        return self.replay.at(position, projection) if self.replay else projection

    def curve(self) -> ValidationCurve:
        """Cross-validate every small k and some larger ones. This is work for a worker."""
        validator, k = self._sweep_validator, self.settings.k
        # The largest k seldom changes with the one in use, so that a chart stays as it is.
        reach = EVERY_K_UP_TO if k <= EVERY_K_UP_TO else 1 << k.bit_length()
        reach = min(reach, validator.folds.fewest_training_rows)
        small = np.arange(1, min(reach, EVERY_K_UP_TO) + 1)
        large = np.append(np.geomspace(small[-1], reach, 20).round().astype(int), min(k, reach))
        found = validator.against_k(
            self.model,
            rows_of(self.space.X, self.split.rows),
            np.union1d(small, large),
            balanced=getattr(self.settings, "balanced", False),
        )
        ks = found.ks.astype(float)
        return ValidationCurve(ks, found.scores, found.best_k, found.training_scores)

    @property
    def _sweep_validator(self) -> CrossValidator:
        """A tuned score is of every row, which would be too slow for many values of a setting."""
        if not self.is_tuned:
            return self.validator
        return replace(self.validator, folds=self.split.folds.testing_at_most(MOST_SCORED, 0))

    def scored(self) -> Score:
        """Cross-validate the model. This is work for a worker."""
        raise NotImplementedError

    def choices(self) -> Message:
        """Word the settings that tuning chooses."""
        settings = self.settings
        return Message(
            "k = {k}, distance: {metric}, weights: {weights}",
            k=settings.k,
            metric=distance_title(settings.metric, self.space.embedding is not None),
            weights=WEIGHTS[settings.weights].title,
        )

    def score_on(self, other: Table, predicted: Column) -> list[Message]:
        """Word how well another table's rows were predicted, if it holds their answers."""
        name = plain_name(self.target_name)
        truth = next((each for each in other.columns if plain_name(each.name) == name), None)
        score = None if truth is None else self._score_against(truth, predicted)
        return [score] if score else []

    def _score_against(self, truth: Column, predicted: Column) -> Message | None:
        raise NotImplementedError


def findings(result: Supervised) -> Findings:
    """Examine the score of a tuned result."""
    split, tuning, score = result.split, result.tuning, result.score
    assert tuning and isinstance(score, Score)
    space, learns, task = split.examples.space, split.examples.learns, split.task
    names = [space.dataset.table.names[at] for at in space.columns]
    ranked = importances(task, tuning.learning)
    is_good = task.error_share(score.predicted) <= WORTH_A_LOOK
    perfect = _nearly_perfect_sources(task, tuning, [*ranked]) if is_good else []
    doubted = [source for source in perfect if names[source] not in result.settings.trusted]
    suspects: tuple[str, ...] = ()
    scores = []
    if doubted and len(perfect) < space.recipe.used_count:
        rest = replace(task.without(doubted), folds=task.folds.testing_at_most(MOST_SCORED, 0))
        if rest.error_share(other := tuned_predictions(rest, learns=learns)) >= FAR_WORSE:
            suspects = tuple(names[source] for source in doubted)
            how = Message("without {names}", names=listed(suspects))
            scores.append(_score_line(rest, other, how))
    if split.time and len(task.y) <= SHORT_LOG and len(task.folds) in NESTED_FOLDS:
        how = Message("if each stretch is also left out of tuning")
        scores.append(_score_line(task, nested_predictions(task, learns=learns), how))
    if split.is_in_order and not split.time and len(split.stretches) > 1:
        unbroken = replace(task, folds=split.stretches.testing_at_most(MOST_SCORED, 0))
        how = Message("in unbroken stretches of the file")
        scores.append(_score_line(unbroken, tuned_predictions(unbroken, learns=learns), how))
    return Findings({names[at]: value for at, value in ranked.items()}, suspects, tuple(scores))


def _score_line(task: Task, predicted: NDArray[Any], how: Message) -> Message:
    value = task.score(predicted)
    if task.are_classes:
        return Message("Cross-validated accuracy {how}: {value:.1%}", how=how, value=value)
    return Message("Cross-validated R² {how}: {value:z.2f}", how=how, value=value)


def _nearly_perfect_sources(task: Task, tuning: Tuning, ranked: Sequence[int]) -> list[int]:
    """Return the sources that each make a nearly perfect score, or else a few that do together.

    `ranked` lists the sources that matter most, and only those are tried.
    """
    sample, limit = task.sample(SAMPLE), PERFECT_CLASSES if task.are_classes else PERFECT_AMOUNTS
    model = KNeighborsClassifier() if task.are_classes else KNeighborsRegressor()

    def suffice(sources: Sequence[int]) -> bool:
        alone = sample.without(np.setdiff1d(task.sources, sources))
        return alone.error_share(alone.validator(tuning.learning).predict(model)) <= limit

    if len(sample.y) < FEWEST_ROWS:
        return []
    if singles := [source for source in ranked[:MOST_TRIED] if suffice([source])]:
        return singles
    most = min(MOST_TOGETHER, len(np.unique(task.sources)) // 2)
    return next(([*ranked[:n]] for n in range(2, most + 1) if suffice(ranked[:n])), [])


def distance_title(metric: str, is_learned: bool) -> Message:
    """Name a metric, which under a learned distance is measured between the learned places."""
    if not is_learned:
        return METRICS[metric].title
    if metric == "euclidean":
        return Message("Learned")
    return Message("Learned, {metric}", metric=METRICS[metric].title)


def _options(flag: str, names: list[str]) -> str:
    return " ".join(option(flag, name) for name in names)


def with_trusted(names: list[str], scene: Scene) -> Scene:
    """Return a scene that uses these columns, even if they seem to give the answer away."""
    for index, pane in enumerate(scene.panes):
        for mode in ("knn", "regression"):
            pane = with_setting(pane, f"{mode}.trusted", (*getattr(pane, mode).trusted, *names))
        scene = scene.with_pane(index, pane)
    return scene


def outcome_lines(result: Result) -> list[Message]:
    """Return what was predicted, how, and how well. A mode without a target has none of this."""
    if not isinstance(result, Supervised):
        return []
    lines = [Message("Target: {name}.", name=result.target_name)]
    if result.tuning:
        lines.append(Message("Tuned: {choices}.", choices=result.choices()))
        if result.examples.learns and not result.tuning.learning:
            lines.append(Message("Learning a distance did not help, so the plain one is used."))
    if names := result.weightiest:
        lines.append(Message("Columns that matter most: {names}.", names=", ".join(names)))
    return lines + score_lines(result)


def score_lines(result: Supervised) -> list[Message]:
    """Return the score and what to compare it with, or why there is none; and the remarks."""
    score = result.score
    lines = score.lines() if isinstance(score, Score) else [score] if score else []
    return lines + score_remarks(result)


def score_remarks(result: Supervised) -> list[Message]:
    """Return the scores that were taken in other ways, and say what all were measured on."""
    lines = [*result.findings.other_scores, *(leak.remark for leak in result.examples.leaks)]
    if isinstance(score := result.score, Score):
        if score.margin is not None:
            lines.append(_sampling(len(score.rows), score.margin, result.examples.are_classes))
        if remark := result.split.remark():
            lines.append(remark)
        if n := result.duplicates:
            lines.append(Message("Rows that are copies of another, and count once: {n:,}.", n=n))
    if codes := result.examples.missing_codes:
        names = f"{result.target_name} = {codes_text(Treatment('', missing_codes=codes))}"
        lines.append(Message("Read as missing: {names}.", names=names))
    return lines


def _sampling(n: int, margin: float, are_classes: bool) -> Message:
    words = {"n": n, "margin": margin}
    if are_classes:
        return Message("Scored on a sample of {n:,} rows, to within ±{margin:.1%}.", **words)
    return Message("Scored on a sample of {n:,} rows, to within ±{margin:.3f}.", **words)
