"""The run of KNN or regression: tune, fit, predict, score, and examine the score.

Each stage is remembered, so a change such as moving the pin repeats none of them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.examples import (
    Distance,
    Examples,
    Split,
    final_distance,
    first_distance,
    rows_of,
    settings_under,
    with_suited_width,
    without_leaks,
)
from nearfield.analysis.result import Memo
from nearfield.analysis.space import Space
from nearfield.analysis.supervised import Predictor, Score, Supervised, findings
from nearfield.analysis.views.replay import Replay
from nearfield.arrays import Floats
from nearfield.messages import InputError, Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.model import NeighbourModel
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import Pane

FOLDS = 5  # unless the settings offer a choice
QUICK_VOTES = 30_000  # rows × k × features that can be voted on between two frames
NOT_FOR_FITTING = ("folds", "pin", "show_search", "show_folds", "show_learning")

Fitted = TypeVar("Fitted", bound=Supervised)
_Answers = dict[str, NDArray[Any]]  # a result's `predicted`, and any `confidence`
_Estimator = Callable[[Any, Examples], Any]  # from settings; it refuses too few examples


@dataclass(frozen=True, eq=False)
class Remembered:
    """A result as an argument for a `Memo`: equal to any other with the same model and folds."""

    result: Any

    def __eq__(self, other: Any) -> bool:
        parts = "model", "split", "tuning"
        return all(getattr(self.result, name) is getattr(other.result, name) for name in parts)


def stages(
    kind: Callable[..., Fitted],
    estimator: _Estimator,
    pane: Pane,
    examples: Examples,
    memo: Memo,
    quick: bool,
) -> Iterator[Fitted]:
    """Predict the unknown rows first, since they are on show; then the others; then score."""
    asked = getattr(pane, pane.mode)
    examples = memo.call(without_leaks, examples, asked.trusted)
    saved = examples.space.dataset.models.of(pane)
    split = memo.call(Split, examples, getattr(asked, "folds", FOLDS), asked.grouped, saved)
    defaults = {each.name: each.default for each in fields(asked) if each.name in NOT_FOR_FITTING}

    def fitted(distance: Distance) -> Fitted:
        space = distance.space
        wanted = settings_under(distance, replace(asked, **defaults), len(examples.training))
        model, settings, answers = memo.call(_fit, estimator, space, examples, wanted)
        return kind(
            pane,
            space,
            split=split,
            model=model,
            settings=settings,
            tuning=distance.tuning if distance.is_final else None,
            fold_predictors=memo.call(_no_predictors_yet, model, split),
            **answers,
        )

    if first := first_distance(split, memo, quick):
        result = fitted(first)
        yield _with_known_rows(result, memo, quick) if result.plots_predictions else result
        if quick:
            return
    result = fitted(final_distance(split, asked, memo))
    if not result.plots_predictions:
        yield result
    yield (result := replace(_with_known_rows(result, memo, quick), finished=not quick))
    if result.score is None and (not quick or memo.holds(_score, Remembered(result))):
        yield (result := replace(result, score=memo.call(_score, Remembered(result))))
    if result.tuning and isinstance(result.score, Score):
        evidence = split, result.tuning, result.score.predicted, asked.trusted
        if not quick or memo.holds(findings, *evidence):
            yield (result := replace(result, findings=memo.call(findings, *evidence)))
    is_watched = asked.timeline == "learning" and result.can_be_watched
    if is_watched and (not quick or memo.holds(Replay.of, split, result.model)):
        yield replace(result, replay=memo.call(Replay.of, split, result.model))


def _fit(
    estimator: _Estimator, space: Space, examples: Examples, settings: Any
) -> tuple[Any, Any, _Answers]:
    """Return the model, its settings with a suited width, and the unknown rows' predictions."""
    X, y = rows_of(space.X, examples.training), examples.y
    model = estimator(settings, examples).fit(X, y[examples.training])
    if isinstance(model, NeighbourModel):
        settings = with_suited_width(model, X, settings)
    answers = {"predicted": np.full(len(y), np.nan)}
    if examples.are_classes:
        answers = {"predicted": np.full_like(y, UNLABELLED), "confidence": answers["predicted"]}
    if len(unknown := np.delete(np.arange(len(y)), examples.known)):
        for name, values in _answers(model, space.X[unknown]).items():
            answers[name][unknown] = values
    return model, settings, answers


def _answers(model: Any, X: Floats | None) -> _Answers:
    if not isinstance(model, KNeighborsClassifier):
        return {"predicted": model.predict(X)}
    votes = model.vote(X)
    return {"predicted": model.classes_[votes.winners], "confidence": votes.confidence}


def _no_predictors_yet(*key: object) -> dict[int, Predictor]:
    return {}


def _score(of: Remembered) -> Score | Message:
    result: Supervised = of.result
    try:
        return result.scored()
    except InputError as refusal:
        return refusal.message


def _with_known_rows(result: Fitted, memo: Memo, quick: bool) -> Fitted:
    """Predict the known rows too. During a drag that waits, unless it is cheap or needed."""
    key, can_wait = Remembered(result), quick and not result.plots_predictions
    if result.predicts_by_fold:
        if can_wait and not memo.holds(_score, key):
            return result
        result = replace(result, score=memo.call(_score, key))
    else:
        rows, k = len(result.training), getattr(result.model, "n_neighbors", 1)
        is_cheap = rows * k * len(result.space.names) <= QUICK_VOTES
        if rows <= k or (can_wait and not (is_cheap or memo.holds(_all_answers, key))):
            return result
    answers: dict[str, Any] = memo.call(_all_answers, Remembered(result))
    return replace(result, **answers)


def _all_answers(of: Remembered) -> _Answers:
    """A known row's answer is that of the score, or else is made without the row itself."""
    result: Supervised = of.result
    if isinstance(result.score, Score):
        names = ("predicted", "confidence") if result.examples.are_classes else ("predicted",)
        own = {name: getattr(result.score, name) for name in names}
    else:
        own = _answers(result.model, None)
    answers = {name: getattr(result, name).copy() for name in own}
    for name, values in own.items():
        answers[name][result.training] = values
    return {name: result.examples.with_duplicates(each) for name, each in answers.items()}
