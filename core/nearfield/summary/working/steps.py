"""Which working belongs to the step on show, and all of it as an answer key."""

from dataclasses import replace

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.knn import KnnResult
from nearfield.analysis.result import Result
from nearfield.analysis.views.probe import Probe, probe
from nearfield.messages import InputError
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import Pin
from nearfield.scene.typed import FEW_ROWS
from nearfield.summary.content import Section, Summary
from nearfield.summary.working import kmeans, knn
from nearfield.summary.working.writing import Writing

MOST_CENTRES, MOST_FEATURES = 8, 4
MOST_ASKED = 10  # unlabelled points, whose votes are all worked
_UNWORKED = ("batch", "compete", "restart")  # there may be hundreds, and no sum to follow in them


def working(result: Result, index: int, probed: Probe | None = None) -> list[Section]:
    """Return the working of the step at `index`. For KNN, `probed` is the vote on show."""
    if result.hint:
        raise InputError(result.hint)
    if isinstance(result, KnnResult):
        return _of_votes(result, index, probed)
    if not isinstance(result, KMeansResult) or not result.steps:
        raise InputError("The working is shown for a run of k-means, or a vote of KNN.")
    if not is_small(result):
        raise InputError(
            "The working is shown for up to {rows} points, {features} features and {k} centres. "
            "Type an example into the Table view of a new canvas.",
            rows=FEW_ROWS,
            features=MOST_FEATURES,
            k=MOST_CENTRES,
        )
    return [_of_step(result, min(index, len(result.steps) - 1), Writing(result.space))]


def with_answer_key(summary: Summary, result: Result) -> Summary:
    """Put the working first among a report's sections."""
    return replace(summary, sections=[*answer_key(result), *summary.sections])


def answer_key(result: Result) -> list[Section]:
    """Return all the working of a small scene, and none of any other."""
    if not is_small(result):
        return []
    writing = Writing(result.space)
    if isinstance(result, KnnResult):
        asked = _unlabelled(result)
        if result.pinned and result.pinned.row not in [each.row for each in asked]:
            asked.insert(0, result.pinned)
        return [section for each in asked for section in knn.voting(result, each, writing)]
    steps = result.steps if isinstance(result, KMeansResult) else ()
    return [
        _of_step(result, index, writing)
        for index, step in enumerate(steps)
        if isinstance(result, KMeansResult) and step.kind not in _UNWORKED
    ]


def is_small(result: Result) -> bool:
    space = result.space
    has_few_centres = not isinstance(result, KMeansResult) or result.pane.kmeans.k <= MOST_CENTRES
    return len(space.ids) <= FEW_ROWS and len(space.names) <= MOST_FEATURES and has_few_centres


def _of_step(result: KMeansResult, index: int, writing: Writing) -> Section:
    step = result.steps[index]
    if step.kind == "pick":
        return kmeans.picking(result, step, writing)
    if step.assigned_to is None:
        return kmeans.starting(result, step, writing)
    if step.kind == "assign":
        return kmeans.assigning(result, index, writing)
    return kmeans.moving(result, step, writing)


def _of_votes(result: KnnResult, index: int, probed: Probe | None) -> list[Section]:
    writing, trace = Writing(result.space), result.trace
    if result.model.n_neighbors > FEW_ROWS:
        raise InputError("The working is shown for k up to {k}.", k=FEW_ROWS)
    if result.pane.knn.show_search and trace and index < len(trace.steps) - 1:
        return [knn.searching(result, trace.steps[index], writing)]
    shown = probed or result.pinned
    if not (asked := [shown] if shown else _unlabelled(result)):
        raise InputError(
            "Point at the canvas with the Probe tool, or add a point without a class, "
            "to see the working of its vote."
        )
    return [section for each in asked for section in knn.voting(result, each, writing)]


def _unlabelled(result: KnnResult) -> list[Probe]:
    space = result.space
    ids = space.ids[np.flatnonzero(space.codes == UNLABELLED)[:MOST_ASKED]].tolist()
    found = (probe(result.model, space, result.examples, Pin(row=row)) for row in ids)
    return [each for each in found if each]
