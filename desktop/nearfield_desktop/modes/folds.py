"""Cross-validation on the timeline: a step for each fold, and then one for them all."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.supervised import Score, Supervised
from nearfield.arrays import Mask, Rows
from nearfield.messages import Message
from nearfield_desktop.playback import Track, step_at
from nearfield_desktop.render.picture import Points, Snapshot
from nearfield_desktop.widgets.controls import Setting

PACE = 3.0
MOST_SHOWN = 300  # folds; leaving one out makes as many as there are rows
MOST_NAMED = 10  # on the timeline
TRAINING_STRENGTH = 100
ALL_FOLDS = Message("All folds")
SHOW_FOLDS = Setting(
    "knn.show_folds",
    Message("Show the folds"),
    Message("Step through the folds of the cross-validation on the timeline."),
)


@dataclass(frozen=True, eq=False)
class Fold:
    """One step. The last has no `number`, and sums up all the folds."""

    number: int | None
    title: Message
    is_held: Mask  # for each of the score's rows
    points: Points
    training: Rows | None  # of the space, unless the fold was prepared in its own way


def folds_track(score: Score, written: Callable[[float], str]) -> Track:
    count = min(len(score.by_fold), MOST_SHOWN)
    names = [
        (at, Message("Fold {n}: {score}", n=at + 1, score=written(value)))
        for at, value in enumerate(score.by_fold.tolist() if count <= MOST_NAMED else ())
    ]
    return Track((PACE,) * (count + 1), (*names, (count, ALL_FOLDS)))


def fold_at(snapshot: Snapshot, result: Supervised, score: Score, points: Points) -> Fold:
    count = min(len(score.by_fold), MOST_SHOWN)
    index, _ = step_at(snapshot.position, count + 1)
    return snapshot.memo.call(_fold, result, score, index if index < count else None, points)


def _fold(result: Supervised, score: Score, number: int | None, points: Points) -> Fold:
    if number is None:
        return Fold(None, ALL_FOLDS, score.folds >= 0, points, result.training)
    is_held, hollow = score.folds == number, np.zeros(len(result.space.ids), np.bool_)
    hollow[score.rows[is_held]] = True
    strength = np.where(hollow, 255, TRAINING_STRENGTH).astype(np.uint8)
    title = Message("Fold {n} of {count}", n=number + 1, count=len(score.by_fold))
    training = None
    if not result.is_tuned and result.validator.X is not None and len(result.space.names) <= 2:
        training = result.split.rows[result.split.folds.fold_of_row != number]
    points = replace(points, hollow=hollow, strength=strength)
    return Fold(number, title, is_held, points, training)
