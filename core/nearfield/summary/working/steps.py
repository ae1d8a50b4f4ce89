"""Which working belongs to the step on show, and all of it as an exercise with its key."""

from dataclasses import replace

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.knn import KnnResult
from nearfield.analysis.result import Result
from nearfield.analysis.views.probe import Probe
from nearfield.messages import InputError, Message
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import Pin
from nearfield.scene.typed import FEW_ROWS
from nearfield.summary.content import Section, Summary
from nearfield.summary.working import kmeans, knn, practice
from nearfield.summary.working.practice import Question
from nearfield.summary.working.writing import Writing

MOST_CENTRES, MOST_FEATURES = 8, 4
MOST_ASKED = 10  # unlabelled points, whose votes are all worked
_UNWORKED = ("batch", "compete", "restart")  # there may be hundreds, and no sum to follow in them


def working(result: Result, index: int, probed: Probe | None = None) -> list[Section]:
    """Return the working of the step at `index`. For KNN, `probed` is the vote on show."""
    if isinstance(result, KnnResult) and not result.hint:
        return _of_votes(result, index, probed)
    run = _small_run(result)
    return [_of_step(run, min(index, len(run.steps) - 1), Writing(run.space))]


def exercise(result: Result) -> list[Question]:
    """Return the questions of a finished run, in order."""
    return practice.questions(_settable_run(result))


def question_sheet(result: Result) -> Summary:
    """Return the exercise to print, with nothing of its answers."""
    run = _settable_run(result)
    question, points = practice.posed(run)
    return Summary(Message("Exercise"), question, (), [points, *practice.blank_tables(run)])


def with_answer_key(summary: Summary, result: Result) -> Summary:
    """Put the working first in a report. An exercise's opens with its question and its centres."""
    key = answer_key(result)
    if not (key and isinstance(result, KMeansResult) and practice.can_be_set(result)):
        return replace(summary, sections=[*key, *summary.sections])
    question, points = practice.posed(result)
    answer = replace(key[-1], title=Message("The answer"))
    return Summary(Message("Answer key"), question, (), [answer, points, *key[:-1]])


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
    if not isinstance(result, KMeansResult):
        return []
    worked = (at for at, step in enumerate(result.steps) if step.kind not in _UNWORKED)
    return [_of_step(result, at, writing) for at in worked]


def is_small(result: Result) -> bool:
    space = result.space
    has_few_centres = not isinstance(result, KMeansResult) or result.pane.kmeans.k <= MOST_CENTRES
    return len(space.ids) <= FEW_ROWS and len(space.names) <= MOST_FEATURES and has_few_centres


def _settable_run(result: Result) -> KMeansResult:
    if not (isinstance(result, KMeansResult) and practice.can_be_set(result)):
        raise InputError(
            "Practice is for Lloyd's rounds, with Euclidean, Manhattan or Chebyshev distance."
        )
    return _small_run(result)


def _small_run(result: Result) -> KMeansResult:
    if result.hint:
        raise InputError(result.hint)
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
    return result


def _of_step(result: KMeansResult, index: int, writing: Writing) -> Section:
    step = result.steps[index]
    if step.kind == "pick":
        return kmeans.picking(result, step, writing)
    if step.assigned_to is None:
        return kmeans.starting(step, writing)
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
            "Point at the canvas with the Move tool, or add a point without a class, "
            "to see the working of its vote."
        )
    return [section for each in asked for section in knn.voting(result, each, writing)]


def _unlabelled(result: KnnResult) -> list[Probe]:
    space = result.space
    ids = space.ids[np.flatnonzero(space.codes == UNLABELLED)[:MOST_ASKED]].tolist()
    found = (result.probe_at(Pin(row=row)) for row in ids)
    return [each for each in found if each]
