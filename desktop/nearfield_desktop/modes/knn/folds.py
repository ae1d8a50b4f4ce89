"""Cross-validation on the timeline: a step for each fold, and then one for them all."""

from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.knn import Accuracy, KnnResult, knn_model
from nearfield.analysis.result import Result
from nearfield.arrays import Rows
from nearfield.messages import Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield_desktop.playback import Track, step_at
from nearfield_desktop.render.frame import UNSELECTED_STRENGTH, rings_around
from nearfield_desktop.render.picture import Picture, Points, Snapshot

PACE = 3.0
MOST_SHOWN = 300  # folds; leaving one out makes as many as there are rows
MOST_NAMED = 10  # on the timeline


@dataclass(frozen=True, eq=False)
class Fold:
    points: Points
    wrong: Rows  # of the space
    title: Message
    caption: Message
    model: KNeighborsClassifier | None  # what voted, unless the fold was prepared in its own way


def folds_on_show(result: Result) -> Accuracy | None:
    if isinstance(result, KnnResult) and isinstance(result.score, Accuracy):
        settings = result.pane.knn
        return result.score if settings.show_folds and not settings.show_search else None
    return None


def folds_track(score: Accuracy) -> Track:
    count = min(len(score.by_fold), MOST_SHOWN)
    names = [
        (at, Message("Fold {n}: {score:.0%}", n=at + 1, score=value))
        for at, value in enumerate(score.by_fold.tolist() if count <= MOST_NAMED else ())
    ]
    return Track((PACE,) * (count + 1), (*names, (count, Message("All folds"))))


def fold_at(snapshot: Snapshot, result: KnnResult, score: Accuracy) -> Fold:
    count = min(len(score.by_fold), MOST_SHOWN)
    index, _ = step_at(snapshot.position, count + 1)
    return snapshot.memo.call(_fold, result, score, index if index < count else None)


def with_fold(snapshot: Snapshot, fold: Fold, drawn: Picture) -> Picture:
    rings = rings_around(snapshot, fold.wrong, snapshot.theme.text)
    note = Message("Ringed: classed wrongly") if rings else drawn.note
    return replace(
        drawn, points=fold.points, over=rings, title=fold.title, caption=fold.caption, note=note
    )


def _fold(result: KnnResult, score: Accuracy, number: int | None) -> Fold:
    """Without a `number`, sum up all the folds."""
    space, split = result.space, result.split
    is_held = score.folds >= 0 if number is None else score.folds == number
    held, codes = score.rows[is_held], space.codes
    wrong = held[score.predicted[is_held] != codes[held]]
    right = len(held) - len(wrong)
    tally = {"right": right, "n": len(held), "score": right / max(len(held), 1)}
    if number is None:
        caption = Message(
            "Right in all the folds together: {right:,} of {n:,}, or {score:.1%}.", **tally
        )
        return Fold(Points(codes, codes), wrong, Message("All folds"), caption, result.model)
    hollow = np.zeros(len(codes), np.bool_)
    hollow[held] = True
    strength = np.where(hollow, 255, UNSELECTED_STRENGTH + 30).astype(np.uint8)
    title = Message("Fold {n} of {count}", n=number + 1, count=len(score.by_fold))
    caption = Message(
        "The hollow points are held out, and the others vote on them. "
        "Right: {right:,} of {n:,}, or {score:.1%}.",
        **tally,
    )
    model = None
    if not result.is_tuned and result.validator.X is not None and len(space.names) <= 2:
        voters = split.rows[split.folds.fold_of_row != number]
        model = knn_model(result.settings).fit(space.X[voters], codes[voters])
    return Fold(Points(codes, codes, hollow, strength), wrong, title, caption, model)
