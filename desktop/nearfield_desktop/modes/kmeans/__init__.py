"""k-means mode. Its charts are imported when first seen, as pyqtgraph is slow to load."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from nearfield.analysis.kmeans import START_TITLES, KMeansResult, start_shown
from nearfield.analysis.result import Result
from nearfield.charts.numbers import figure, fixed
from nearfield.cluster.algorithms import ALGORITHMS
from nearfield.cluster.problem import Step, Stop
from nearfield.messages import Message
from nearfield.scene.changes import awaits_centres
from nearfield.scene.settings import Pane
from nearfield_desktop.modes.controls import k_and_distance
from nearfield_desktop.modes.kmeans.controls import REFINE, KMeansControls
from nearfield_desktop.modes.kmeans.picture import picture
from nearfield_desktop.modes.kmeans.suggestion import ChoosingK
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.playback import Track
from nearfield_desktop.render.frame import Drawing
from nearfield_desktop.render.picture import Snapshot
from nearfield_desktop.state.workspace import Workspace

PACES = {"compete": 0.12, "start": 0.15, "assign": 0.7, "batch": 0.4, "swap": 0.8}
LOOK_AT_SURVIVORS = 4.0
ENDINGS: dict[Stop | None, Message] = {
    "stable": Message("Converged"),
    "swaps": Message("Converged"),
    "limit": Message("Round limit"),
    "batches": Message("Batch limit"),
    "gain": Message("Least gain"),
    "cycle": Message("Cycle"),
}
PHASES = {
    "pick": Message("Picks"),
    "compete": Message("Competition"),
    "move": Message("Assign and move"),
    "batch": Message("Batches"),
    "swap": Message("Swaps"),
}


def track(result: Result) -> Track:
    if not isinstance(result, KMeansResult) or not result.steps:
        return Track(complete=result.finished)
    steps, places = result.steps, defaultdict[str, list[int]](list)
    for at, step in enumerate(steps):
        places[step.kind].append(at)
    names = {  # each phase that is long enough to have a middle for its name
        at[len(at) // 2]: PHASES[kind]
        for kind, at in places.items()
        if kind in PHASES and at[-1] - at[0] >= len(steps) / 6
    }
    names[0] = Message("Start")
    divide = next(iter(places["plain"]), None)
    if divide is not None and places["refine"]:
        names[divide] = Message("Plain k-means ends")
    if steps[-1].survivors is not None:
        names[len(steps) - 1] = Message("Survivors")
    elif result.finished:
        names[len(steps) - 1] = ENDINGS[steps[-1].stop]
    milestones, paces = tuple(sorted(names.items())), _paces(steps, places["refine"])
    return Track(paces, milestones, result.finished, divide, tuple(places["refine"]))


def _paces(steps: tuple[Step, ...], moves: list[int]) -> tuple[float, ...]:
    """A long run plays faster, so refinement's moves are given a share of the whole."""
    paces = [
        PACES.get(step.kind, 1.0) if step.survivors is None else LOOK_AT_SURVIVORS for step in steps
    ]
    each = max(1.5, sum(paces) / max(len(moves), 12))
    for at in moves:
        paces[at] = each
    return tuple(paces)


def summary(result: Result, beside: Sequence[Result]) -> Message | None:
    """Give the objective only if those `beside` it measure the same, and else the agreement."""
    if not isinstance(result, KMeansResult) or result.model is None:
        return None
    if any(_measure(other) != _measure(result) for other in beside):
        if (found := result.agreement) is None or found.adjusted_rand is None:
            return Message("Rounds: {rounds}", rounds=result.model.n_iter_)
        return Message("Agreement with the classes: {x} of 1", x=fixed(found.adjusted_rand))
    return Message(
        "Objective {objective} · Rounds: {rounds} · Distances: {distances:,}",
        objective=figure(result.model.inertia_),
        rounds=result.model.n_iter_,
        distances=result.steps[-1].distances,
    )


def _measure(result: Result) -> object:
    """Return all that an objective's meaning depends on."""
    if not isinstance(result, KMeansResult):
        return None
    features = replace(result.pane.features, basis=None)
    return result.metric, result.pane.kmeans.algorithm == "medoids", features


def main_settings(pane: Pane) -> list[Message]:
    settings = pane.kmeans
    start, refined = START_TITLES[start_shown(pane)], [REFINE.title] * settings.is_refined
    return [*k_and_distance(settings), ALGORITHMS[settings.algorithm].title, start, *refined]


def _result(workspace: Workspace) -> QWidget:
    from nearfield_desktop.modes.kmeans.charts import KMeansResultPanel

    return KMeansResultPanel(workspace)


def _wanted_tool(snapshot: Snapshot, has_chosen: bool) -> str | None:
    is_waiting = awaits_centres(snapshot.pane.kmeans) and len(snapshot.projection.xy)
    return "centres" if is_waiting else None


MODE = Mode(
    Message("k-means"),
    Drawing(
        picture,
        track,
        summary,
        lambda pane: True,
        ("centres",),
        _wanted_tool,
        follows_pointer=lambda pane: pane.kmeans.algorithm == "elkan",
    ),
    KMeansControls,
    _result,
    main_settings,
    ChoosingK,
)
