"""Putting what was fitted into a scene, before that is saved."""

from collections.abc import Sequence
from dataclasses import replace

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Result
from nearfield.analysis.supervised import Supervised
from nearfield.scene.model import SavedModel
from nearfield.scene.scene import Scene


def with_models(scene: Scene, results: Sequence[Result | None]) -> Scene:
    """Give each pane the model of its result, unless that answers an earlier state."""
    dataset = scene.dataset
    models = [
        dataset.models.of(pane)
        or (_model(result) if result and result.answers(dataset, pane) else None)
        for pane, result in zip(scene.panes, results, strict=False)
    ]
    return replace(scene, dataset=dataset.with_models(scene.panes, models))


def _model(result: Result) -> SavedModel | None:
    if result.hint or not result.finished:
        return None
    space = result.space.plain or result.space
    # A basis is in the file already, where the names of erased rows' levels are taken out of it.
    spaces = (each for each in (space.full, space) if each and not each.settings.basis)
    model = SavedModel(tuple((each.columns, each.recipe) for each in spaces))
    if isinstance(result, KMeansResult):  # a run during a drag has no landmarks, and is not final
        if not (result.model and result.landmarks):
            return None
        centres, rounds = result.model.cluster_centers_, result.model.n_iter_
        return replace(model, centres=centres, stop=result.steps[-1].stop, rounds=int(rounds))
    if isinstance(result, Supervised) and result.tuning:
        return replace(model, tuning=result.tuning, folds=result.split.folds.fold_of_row)
    return model
