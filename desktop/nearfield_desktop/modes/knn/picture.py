"""The picture of a KNN model: its regions, its points, and the probe or the search over them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nearfield.analysis.knn import Accuracy, KnnResult
from nearfield.analysis.result import Result
from nearfield.analysis.supervised import Score
from nearfield.analysis.views.probe import Probe, pin_at
from nearfield.analysis.views.projection import CanvasPlane
from nearfield.arrays import Labels, Rows
from nearfield.messages import Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.model import SEARCHES
from nearfield.neighbors.regions import vote_regions
from nearfield.neighbors.trace import SearchTrace
from nearfield.neighbors.vote import WEIGHTS
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import Pane
from nearfield_desktop.modes import tracks
from nearfield_desktop.modes.controls import k_and_distance
from nearfield_desktop.modes.knn.probe import with_probe
from nearfield_desktop.modes.knn.search import with_search, with_tree
from nearfield_desktop.playback import Track
from nearfield_desktop.render.frame import (
    MOST_RINGS,
    UNSELECTED_STRENGTH,
    regions_wanted,
    rings_around,
)
from nearfield_desktop.render.picture import Picture, Points, Regions, Snapshot, by_class, two_tones
from nearfield_desktop.render.viewport import Viewport

PACE = 1.5  # each step has a sentence to read


def search_on_show(result: Result) -> SearchTrace | None:
    if not isinstance(result, KnnResult) or not result.pane.knn.show_search:
        return None
    return result.trace if result.trace and result.trace.shape else None


def track(result: Result) -> Track:
    if (trace := search_on_show(result)) is None:
        return tracks.track(result)
    last = len(trace.steps) - 1
    return Track((PACE,) * (last + 1), ((0, Message("Root")), (last, Message("Found"))))


def summary(result: Result, beside: Sequence[Result]) -> Message | None:
    if not isinstance(result, KnnResult) or not isinstance(score := result.score, Accuracy):
        return None
    if result.trace is None:
        return Message("Accuracy {accuracy:.1%}", accuracy=score.value)
    return Message(
        "Accuracy {accuracy:.1%} · Distances for the pin: {distances:,}",
        accuracy=score.value,
        distances=result.trace.steps[-1].computed,
    )


def main_settings(pane: Pane) -> list[Message]:
    settings = pane.knn
    weights, search = WEIGHTS[settings.weights], SEARCHES[settings.search]
    return [*k_and_distance(settings), weights.title, search.title]


def picture(snapshot: Snapshot) -> Picture:
    result, drawn = snapshot.result, by_class(snapshot)
    if not isinstance(result, KnnResult):
        return drawn
    view, codes = snapshot.pane.view, result.space.codes
    drawn = replace(
        drawn,
        points=snapshot.memo.call(_points, codes, result.predicted),
        title=Message("k = {k}", k=result.settings.k),
        invitation=_invitation(snapshot, result),
    )
    if result.replay:
        drawn = tracks.with_learning(snapshot, result.replay, drawn)
        if snapshot.position < len(result.replay.stages) - 1:
            return drawn  # regions and votes are those of the final distance
    elif score := tracks.folds_on_show(result):
        return _with_fold(snapshot, result, score, drawn)
    drawn = _with_regions(snapshot, result.model, drawn)
    if view.mistakes:
        drawn = _with_mistakes(snapshot, result, drawn)
    if result.pane.knn.show_search:
        drawn = with_tree(snapshot, result, drawn)
    if trace := search_on_show(result):
        return with_search(snapshot, result, trace, drawn)
    probed = result.pinned or _hovered(snapshot, result)
    return with_probe(snapshot, result, probed, drawn) if probed else drawn


def _invitation(snapshot: Snapshot, result: KnnResult) -> Message:
    if snapshot.imagery and snapshot.imagery.images.are_drawings:
        return Message(
            "Draw on the pad, or hover over a point with the Move tool, to see the neighbours vote."
        )
    if snapshot.projection.is_slice:
        return Message("Hover over a point with the Move tool to see its true neighbours vote.")
    if len(result.examples.known) < len(result.space.ids):
        return Message("Hollow points are predicted. Hover with the Move tool to see the vote.")
    return Message("Hover with the Move tool to see the neighbours vote. Click to pin the probe.")


def _hovered(snapshot: Snapshot, result: KnnResult) -> Probe | None:
    if snapshot.pointer is None:
        return None
    pin = pin_at(result.space, snapshot.projection, snapshot.pointer, snapshot.viewport.pixel)
    return result.probe_at(pin) if pin else None


def _points(codes: Labels, predicted: Labels) -> Points:
    unlabelled = codes == UNLABELLED
    shown = np.where(unlabelled, predicted, codes)
    return Points(shown, shown, hollow=unlabelled)


def _with_regions(snapshot: Snapshot, model: KNeighborsClassifier, drawn: Picture) -> Picture:
    plane, note = regions_wanted(snapshot, model.predict)
    if plane is None:
        return replace(drawn, note=note)
    shading = snapshot.pane.view.shading
    regions, exact = snapshot.memo.call(_regions, model, plane, snapshot.viewport, shading)
    if not exact:
        width = snapshot.result.space.X.shape[1]
        note = Message("The regions are a coarse slice through {n} dimensions", n=width)
    return replace(drawn, regions=regions, note=note)


def _regions(
    model: KNeighborsClassifier, plane: CanvasPlane, viewport: Viewport, shaded: bool
) -> tuple[Regions, bool]:
    found = vote_regions(model, *plane.grid(*viewport.grid()), margins=shaded)
    codes, labels = model.classes_.astype(np.int32), found.winners
    if codes[-1] != len(codes) - 1:  # some class has no row, so places and codes differ
        labels = codes.take(labels)
    return Regions(labels, found.margins), found.exact


def _with_mistakes(snapshot: Snapshot, result: KnnResult, drawn: Picture) -> Picture:
    """Where there are too many to ring, the other points fade instead."""
    codes = result.space.codes
    rows = snapshot.memo.call(_mistakes, codes, result.predicted)
    if len(rows) <= MOST_RINGS:
        return replace(drawn, over=rings_around(snapshot, rows, snapshot.theme.text))
    strength = snapshot.memo.call(two_tones, len(codes), rows, 255, UNSELECTED_STRENGTH)
    return replace(drawn, points=replace(drawn.points, strength=strength))


def _mistakes(codes: Labels, predicted: Labels) -> Rows:
    return np.flatnonzero((codes != predicted) & (codes != UNLABELLED) & (predicted != UNLABELLED))


def _with_fold(snapshot: Snapshot, result: KnnResult, score: Score, drawn: Picture) -> Picture:
    codes = result.space.codes
    fold = tracks.fold_at(snapshot, result, score, snapshot.memo.call(Points, codes, codes))
    if fold.model and fold.space is result.space:  # or the canvas is in other units
        drawn = _with_regions(snapshot, fold.model, drawn)
    held = score.rows[fold.is_held]
    wrong = held[score.predicted[fold.is_held] != codes[held]]
    right = len(held) - len(wrong)
    tally = {"right": right, "n": len(held), "score": right / max(len(held), 1)}
    if fold.number is None:
        caption = Message(
            "Right in all the folds together: {right:,} of {n:,}, or {score:.1%}.", **tally
        )
    else:
        caption = Message(
            "The hollow points are held out, and the others vote on them. "
            "Right: {right:,} of {n:,}, or {score:.1%}.",
            **tally,
        )
    rings = rings_around(snapshot, wrong, snapshot.theme.text)
    note = Message("Ringed: classed wrongly") if rings else drawn.note
    return replace(
        drawn, points=fold.points, over=rings, title=fold.title, caption=caption, note=note
    )
