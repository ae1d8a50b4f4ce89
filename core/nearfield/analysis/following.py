"""Writing the clusters on show into a changed scene, for its next fit to be matched with.

The result then stays a pure function of the scene, though it looks like the one before.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Result
from nearfield.analysis.run import final_result
from nearfield.scene.dataset import Dataset
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane


def following(before: Scene, results: Sequence[Result | None], after: Scene) -> Scene:
    """Return `after`, with each pane that it changes remembering its finished result."""
    if len(before.panes) != len(after.panes):
        return after
    old, new = before.dataset, after.dataset
    is_new_table = new.table is not old.table
    for index, (was, pane, result) in enumerate(
        zip(before.panes, after.panes, results, strict=False)
    ):
        if _answers(result, old, was) and (new is not old or was.inputs() != pane.inputs()):
            pane = replace(pane, earlier=result.landmarks)
        if is_new_table and len(new.alive) == len(old) < len(old.alive):
            pane = pane.compacted(old.ids)
        after = after.with_pane(index, pane)
    return after


def with_names_on_rows(scene: Scene) -> Scene:
    """Tie names that a scene holds by number to their rows, before any change can move them."""
    for index, pane in enumerate(scene.panes):
        if pane.cluster_names:
            result = final_result(scene.dataset, replace(pane, mode="kmeans"))
            if isinstance(result, KMeansResult) and result.landmarks:
                scene = scene.with_pane(index, result.with_names(pane, pane.cluster_names))
    return scene


def _answers(result: Result | None, dataset: Dataset, pane: Pane) -> TypeGuard[KMeansResult]:
    if not isinstance(result, KMeansResult) or not result.landmarks:
        return False
    return (result.space.dataset, result.pane) == (dataset, pane.inputs())
