"""Turning clusters into classes."""

from dataclasses import replace

from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.messages import InputError, Message
from nearfield.scene.changes import with_setting
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.edits import with_new_classes
from nearfield_desktop.state.workspace import Workspace


def turn_into_classes(workspace: Workspace) -> None:
    """Make the finished run's clusters the classes, and go to KNN, as one undo step."""
    before, index, awaited = workspace.scene, workspace.active, workspace.awaited_result()
    pane, title = workspace.pane, Message("Turn clusters into classes")

    def work() -> Dataset:
        result = awaited()
        if result.hint:
            raise InputError(result.hint)
        assert isinstance(result, KMeansResult) and result.model is not None
        codes = result.space.spread(result.model.labels_, UNLABELLED)
        return with_new_classes(before.dataset, cluster_names(result.named(pane)), codes)

    def done(dataset: Dataset) -> None:
        scene = workspace.scene
        now = [each.inputs() for each in scene.panes[index : index + 1]]
        if scene.dataset is not before.dataset or now != [pane.inputs()]:
            workspace.complain(Message("The clusters changed meanwhile. Try again."))
            return
        scene = scene.with_pane(index, with_setting(scene.panes[index], "mode", "knn"))
        workspace.select(None)
        workspace.apply(title, replace(scene, dataset=dataset), None)

    workspace.tasks.start(title, work, done, slot="classes")
