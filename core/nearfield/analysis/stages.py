"""The run of KNN or regression: tune, fit, predict, score, and examine the score.

Each stage is remembered, so a change such as moving the pin repeats none of them.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any, TypeVar

import numpy as np

from nearfield.analysis.examples import Examples, Split, rows_of, without_leaks
from nearfield.analysis.result import Memo, Value
from nearfield.analysis.space import Space
from nearfield.analysis.supervised import Predictor, Score, Supervised, findings
from nearfield.analysis.views.replay import Replay
from nearfield.arrays import Floats, Rows
from nearfield.messages import InputError, Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.vote import WEIGHTS
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import TUNED, NeighbourSettings, Pane
from nearfield.tuning.choice import Tuning, best_vote, tune, typical_distance

FOLDS = 5  # unless the settings offer a choice
QUICK_VOTES = 30_000  # rows × k × features that can be voted on between two frames
FIRST_ANSWER_ROWS = 50_000  # with more, a first answer would take longer than tuning does
WIDTH_SAMPLE, NEAREST_FEW = 256, 5
NOT_FOR_FITTING = ("folds", "pin", "show_search", "show_folds", "show_learning")

Fitted = TypeVar("Fitted", bound=Supervised)
_Answers = dict[str, Any]  # a result's `predicted`, and any `confidence`
_Estimator = Callable[[Any, Examples], Any]  # from settings; it refuses too few examples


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

    def fitted(tuning: Tuning | None, is_final: bool) -> Fitted:
        space, wanted = examples.space, _as_tuned(replace(asked, **defaults), tuning)
        if tuning and tuning.learning:
            space = memo.call(Space.embedded, space, tuning.learning.embedding)
        if not is_final and "k" not in asked.fixed:  # tuning will choose a k that suits the rows
            wanted = replace(wanted, k=min(wanted.k, len(examples.training) - 1))
        model, settings, answers = memo.call(_fit, estimator, space, examples, wanted)
        return kind(
            pane,
            space,
            split=split,
            model=model,
            settings=settings,
            tuning=tuning if is_final else None,
            fold_predictors=memo.call(dict[int, Predictor], key=(model, split)),
            **answers,
        )

    must_tune = examples.tunes and not split.saved and not memo.holds(_tuned, split)
    if must_tune and (quick or len(examples.y) <= FIRST_ANSWER_ROWS):
        # Meanwhile the last tuning stands in, so that the picture does not flicker after an edit.
        names, last = memo.last(_tuned) or ((), None)
        result = fitted(last if names == examples.space.names else None, is_final=False)
        yield _with_known_rows(result, memo, quick) if result.plots_predictions else result
        if quick:
            return
    result = fitted(_tuning(split, asked, memo) if examples.tunes else None, is_final=True)
    if not result.plots_predictions:
        yield result
    yield (result := replace(_with_known_rows(result, memo, quick), finished=not quick))
    if result.score is None and (score := _stage(_score, result, memo, quick)):
        yield (result := replace(result, score=score))
    is_examined = result.is_tuned and isinstance(result.score, Score)
    if is_examined and (found := _stage(findings, result, memo, quick)):
        yield (result := replace(result, findings=found))
    is_watched = asked.timeline == "learning" and result.can_be_watched
    if is_watched and (not quick or memo.holds(Replay.of, split, result.model)):
        yield replace(result, replay=memo.call(Replay.of, split, result.model))


def _stage(
    work: Callable[[Supervised], Value], result: Supervised, memo: Memo, can_wait: bool
) -> Value | None:
    """Do some work once for each fit. If it can wait, return it only if it has been done."""
    if can_wait and not memo.holds(work, *result.fit_key):
        return None
    return memo.call(work, result, key=result.fit_key)


def _tuned(split: Split) -> tuple[tuple[str, ...], Tuning]:
    """Return the tuning, after the names of the features that it is for."""
    tuning = split.saved[0] if split.saved else tune(split.task, learns=split.examples.learns)
    return split.examples.space.names, tuning


def _tuning(split: Split, settings: NeighbourSettings, memo: Memo) -> Tuning:
    """What the user has fixed changes the vote, and never the distance."""
    _, tuning = memo.call(_tuned, split)
    if split.saved or not settings.fixed:
        return tuning
    fixed = [getattr(settings, name) if name in settings.fixed else None for name in TUNED]
    return memo.call(_with_best_vote, split, tuning, search_options(settings)["p"], *fixed)


def _with_best_vote(split: Split, tuning: Tuning, p: float, *fixed: Any) -> Tuning:
    return replace(tuning, vote=best_vote(split.task.sample(), tuning.learning, p, *fixed))


def _as_tuned(settings: NeighbourSettings, tuning: Tuning | None) -> NeighbourSettings:
    """Take tuning's choice for each setting that the user has not fixed."""
    if tuning is None:
        return settings
    vote, keeps_width = tuning.vote, settings.width and "weights" in settings.fixed
    choice = {name: getattr(vote, name) for name in TUNED if name not in settings.fixed}
    return replace(settings, **choice, width=settings.width if keeps_width else vote.width)


def search_options(settings: NeighbourSettings) -> dict[str, Any]:
    """Return the keywords of either neighbour model. An automatic width is set after the fit."""
    return {
        "n_neighbors": settings.k,
        "weights": WEIGHTS[settings.weights].parameter(settings.width or 1.0),
        "metric": settings.metric,
        "p": settings.p if settings.metric == "minkowski" else 2,
    }


def _fit(
    estimator: _Estimator, space: Space, examples: Examples, settings: NeighbourSettings
) -> tuple[Any, NeighbourSettings, _Answers]:
    """Return the model, its settings, and the unknown rows' predictions.

    An automatic width becomes the typical distance to the nearest few rows.
    """
    X, y = rows_of(space.X, examples.training), examples.y
    model = estimator(settings, examples).fit(X, y[examples.training])
    lacks_width = WEIGHTS[settings.weights].has_width and not settings.width
    if lacks_width and isinstance(model, NeighbourModel):
        near, _ = model.kneighbors(X[:: 1 + len(X) // WIDTH_SAMPLE], min(NEAREST_FEW + 1, len(X)))
        settings = replace(settings, width=typical_distance(near))
        model.set_params(weights=search_options(settings)["weights"])
    answers = {"predicted": np.full(len(y), np.nan)}
    if examples.are_classes:
        answers = {"predicted": np.full_like(y, UNLABELLED), "confidence": answers["predicted"]}
    if len(unknown := np.delete(np.arange(len(y)), examples.known)):
        _enter(answers, unknown, _answers(model, space.X[unknown]))
    return model, settings, answers


def _answers(model: Any, X: Floats | None) -> _Answers:
    if not isinstance(model, KNeighborsClassifier):
        return {"predicted": model.predict(X)}
    votes = model.vote(X)
    return {"predicted": model.classes_[votes.winners], "confidence": votes.confidence}


def _enter(answers: _Answers, rows: Rows, found: _Answers) -> None:
    for name, values in found.items():
        answers[name][rows] = values


def _score(result: Supervised) -> Score | Message:
    try:
        return result.scored()
    except InputError as refusal:
        return refusal.message


def _with_known_rows(result: Fitted, memo: Memo, quick: bool) -> Fitted:
    """Predict the known rows too. During a drag that waits, unless it is cheap or needed."""
    can_wait = quick and not result.plots_predictions
    if result.predicts_by_fold:
        result = replace(result, score=_stage(_score, result, memo, can_wait))
        can_wait = result.score is None
    else:
        rows, k = len(result.training), getattr(result.model, "n_neighbors", 1)
        if rows <= k:
            return result
        can_wait = can_wait and rows * k * len(result.space.names) > QUICK_VOTES
    return replace(result, **_stage(_all_answers, result, memo, can_wait) or {})


def _all_answers(result: Supervised) -> _Answers:
    """A known row's answer is made without its fold, or else without the row itself."""
    names = ("predicted", "confidence") if result.examples.are_classes else ("predicted",)
    answers, known = {name: getattr(result, name).copy() for name in names}, result.training
    if isinstance(result.score, Score):
        _enter(answers, known, {name: getattr(result.score, name) for name in names})
    elif result.predicts_by_fold:  # though the rows are no fair sample to score
        for rows, fold in result.predictors(known):
            _enter(answers, rows, _answers(fold.model, fold.place(result.space.inputs[rows])))
    else:
        _enter(answers, known, _answers(result.model, None))
    return {name: result.examples.with_duplicates(each) for name, each in answers.items()}
