"""What is learned about a tuned score by trying it without some columns, or in other folds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.examples import MOST_SCORED, Split
from nearfield.analysis.leaks import FEWEST_ROWS, SAMPLE
from nearfield.messages import Message, listed
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.tuning.choice import Task, Tuning, nested_predictions, tuned_predictions
from nearfield.tuning.importance import importances

# These are shares of a plain guess's error that remain.
WORTH_A_LOOK, PERFECT_CLASSES, PERFECT_AMOUNTS, FAR_WORSE = 0.15, 0.04, 0.015, 0.25
MOST_TRIED, MOST_TOGETHER = 6, 3
# A log has as few independent parts as stretches, so the best of many tunings is partly lucky.
SHORT_LOG, NESTED_FOLDS = 2000, range(3, 11)  # each fold is then tuned apart


@dataclass(frozen=True, eq=False)
class Findings:
    importances: dict[str, float] = field(default_factory=dict)  # by column, largest first
    suspects: tuple[str, ...] = ()  # columns that alone make a nearly perfect score
    other_scores: tuple[Message, ...] = ()  # the first is without any suspects


def findings(
    split: Split, tuning: Tuning, predicted: NDArray[Any], trusted: tuple[str, ...]
) -> Findings:
    """Examine the held-out predictions that a tuning gave."""
    space, learns, task = split.examples.space, split.examples.learns, split.task
    names = [space.dataset.table.names[at] for at in space.columns]
    ranked = importances(task, tuning.learning)
    is_good = task.error_share(predicted) <= WORTH_A_LOOK
    perfect = _nearly_perfect_sources(task, tuning, [*ranked]) if is_good else []
    doubted = [source for source in perfect if names[source] not in trusted]
    suspects: tuple[str, ...] = ()
    scores = []
    if doubted and len(perfect) < space.recipe.used_count:
        rest = replace(task.without(doubted), folds=task.folds.testing_at_most(MOST_SCORED, 0))
        if rest.error_share(other := tuned_predictions(rest, learns=learns)) >= FAR_WORSE:
            suspects = tuple(names[source] for source in doubted)
            scores.append(_worded(rest, other, Message("without {names}", names=listed(suspects))))
    if split.time and len(task.y) <= SHORT_LOG and len(task.folds) in NESTED_FOLDS:
        how = Message("if each stretch is also left out of tuning")
        scores.append(_worded(task, nested_predictions(task, learns=learns), how))
    if split.is_in_order and not split.time and len(split.stretches) > 1:
        unbroken = replace(task, folds=split.stretches.testing_at_most(MOST_SCORED, 0))
        how = Message("in unbroken stretches of the file")
        scores.append(_worded(unbroken, tuned_predictions(unbroken, learns=learns), how))
    return Findings({names[at]: value for at, value in ranked.items()}, suspects, tuple(scores))


def _worded(task: Task, predicted: NDArray[Any], how: Message) -> Message:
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
