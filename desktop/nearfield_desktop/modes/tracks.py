"""What KNN and regression both play on the timeline: the folds, or the learning of a distance."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.analysis.supervised import Score, Supervised
from nearfield.analysis.views.replay import Replay
from nearfield.arrays import Mask
from nearfield.charts.numbers import fixed, percent
from nearfield.messages import Message
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield_desktop.playback import Track, step_at
from nearfield_desktop.render.picture import Picture, Points, Snapshot

PACE = 3.0
MOST_SHOWN = 300  # folds; leaving one out makes as many as there are rows
MOST_NAMED, NAMED_STAGES = 10, 5  # folds, and stages of the learning, on the timeline
TRAINING_STRENGTH = 100
ALL_FOLDS = Message("All folds")


@dataclass(frozen=True, eq=False)
class Fold:
    """One step. The last has no `number`, and sums up all the folds."""

    number: int | None
    title: Message
    is_held: Mask  # for each of the score's rows
    points: Points
    model: Any  # of the other folds, where the canvas shows all the features
    space: Space  # as it is prepared for that model


def folds_on_show(result: Supervised) -> Score | None:
    is_wanted = getattr(result.pane, result.pane.mode).timeline == "folds"
    return result.score if is_wanted and isinstance(result.score, Score) else None


def track(result: Result) -> Track:
    if not isinstance(result, Supervised):
        return Track()
    written = percent if result.examples.are_classes else fixed
    if result.replay:
        scores = result.replay.scores
        named = np.unique(np.linspace(0, len(scores) - 1, NAMED_STAGES).round()).astype(int)
        names = [(at, Message("{score}", score=written(scores[at]))) for at in named.tolist()]
        return Track((1.0,) * len(scores), tuple(names))
    if (score := folds_on_show(result)) is None:
        return Track()
    count = min(len(score.by_fold), MOST_SHOWN)
    names = [
        (at, Message("Fold {n}: {score}", n=at + 1, score=written(value)))
        for at, value in enumerate(score.by_fold.tolist() if count <= MOST_NAMED else ())
    ]
    return Track((PACE,) * (count + 1), (*names, (count, ALL_FOLDS)))


def with_learning(snapshot: Snapshot, replay: Replay, drawn: Picture) -> Picture:
    """Say which step is on show, and how well its distance predicts held-out rows."""
    index, _ = step_at(snapshot.position, len(replay.stages))
    are_classes, value = replay.predicted.dtype.kind == "i", replay.scores[index]
    if index == len(replay.stages) - 1:
        said = Message("This distance did best on the held-out rows, and is kept.")
    elif not index:
        said = Message("At first the distance is a random mix of all the columns.")
    elif are_classes:
        said = Message("Each step draws rows towards their own class.")
    else:
        said = Message("Each step draws rows with like answers together.")
    score = Message("Held-out R²: {score:z.2f}.", score=value)
    if are_classes:
        score = Message("Held-out accuracy: {score:.1%}.", score=value)
    sampled = Message("This is from a sample of {n:,} rows.", n=len(replay.rows))
    title = Message(
        "Step {n} of {count}", n=replay.stages[index].steps, count=replay.stages[-1].steps
    )
    caption = Message.joined([said, score, *[sampled] * replay.is_sample])
    return replace(drawn, title=title, caption=caption)


def fold_at(snapshot: Snapshot, result: Supervised, score: Score, points: Points) -> Fold:
    count = min(len(score.by_fold), MOST_SHOWN)
    index, _ = step_at(snapshot.position, count + 1)
    return snapshot.memo.call(_fold, result, score, index if index < count else None, points)


def _fold(result: Supervised, score: Score, number: int | None, points: Points) -> Fold:
    if number is None:
        return Fold(None, ALL_FOLDS, score.folds >= 0, points, result.model, result.space)
    is_held, hollow = score.folds == number, np.zeros(len(result.space.ids), np.bool_)
    hollow[score.rows[is_held]] = True
    strength = np.where(hollow, 255, TRAINING_STRENGTH).astype(np.uint8)
    title = Message("Fold {n} of {count}", n=number + 1, count=len(score.by_fold))
    points = replace(points, hollow=hollow, strength=strength)
    space, rows = result.space, result.split.rows[result.split.folds.fold_of_row != number]
    if len(space.names) > MOST_PLAIN:
        return Fold(number, title, is_held, points, None, space)
    if not result.is_tuned and result.validator.X is None:
        space = space.refitted(rows)
    model = result.refitted(space.X[rows], rows) if space.names == result.space.names else None
    return Fold(number, title, is_held, points, model, space)
