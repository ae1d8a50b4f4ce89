"""A k-means run on the timeline."""

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Result
from nearfield.messages import Message
from nearfield_desktop.playback import Track
from nearfield_desktop.text import figure

PACES = {"pick": 0.35, "start": 0.15, "assign": 0.7}  # in these, nothing has to glide


def track(result: Result) -> Track:
    if not isinstance(result, KMeansResult) or not result.steps:
        return Track(complete=result.finished)
    milestones = [(0, Message("Start"))]
    if result.finished:
        milestones.append((len(result.steps) - 1, Message("End")))
    paces = tuple(PACES.get(step.kind, 1.0) for step in result.steps)
    return Track(paces, tuple(milestones), result.finished)


def summary(result: Result) -> Message | None:
    if not isinstance(result, KMeansResult) or result.model is None:
        return None
    return Message(
        "Objective {objective} · Rounds: {rounds} · Distances: {distances:,}",
        objective=figure(result.model.inertia_),
        rounds=result.model.n_iter_,
        distances=result.steps[-1].distances,
    )
