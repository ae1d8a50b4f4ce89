"""The one way from a scene to a result, and what a later or a saved scene keeps of that."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from nearfield.analysis.kmeans import KMeansResult, run_kmeans
from nearfield.analysis.knn import run_knn
from nearfield.analysis.labelling import run_labelling
from nearfield.analysis.numbering import landmarks
from nearfield.analysis.regression import run_regression
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.supervised import Supervised
from nearfield.messages import InputError
from nearfield.scene.columns import ON_THE_GLOBE
from nearfield.scene.dataset import Dataset
from nearfield.scene.model import SavedModel
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane

_MOSTLY = 2 / 3  # of the rows were there before, so names can follow the rows that they have
_NAMINGS_KEPT = 4  # under earlier filters, whose rows may come back

# Each yields the points alone, and is resumed only if they can be used.
ANALYSES: dict[str, Callable[[Dataset, Pane, Memo, bool], Iterator[Result]]] = {
    "kmeans": run_kmeans,
    "knn": run_knn,
    "regression": run_regression,
    "label": run_labelling,
}


def analyse(dataset: Dataset, pane: Pane, memo: Memo, *, quick: bool = False) -> Iterator[Result]:
    """Yield ever fuller results, starting with the points alone.

    `quick` is for during a drag: it leaves out refinement and scores.
    """
    results = ANALYSES[pane.mode](dataset, pane.inputs(), memo, quick)
    yield (points := next(results))
    try:
        _check_usable(points)
        yield from results
    except InputError as refusal:
        yield replace(points, hint=refusal.message, finished=True)


def final_result(dataset: Dataset, pane: Pane) -> Result:
    """Return the first finished result: only its score, which no table needs, could follow."""
    return next(result for result in analyse(dataset, pane, Memo()) if result.finished)


def scored_result(dataset: Dataset, pane: Pane) -> Result:
    """Return the last result, which has the cross-validated score of a mode that has one."""
    return deque(analyse(dataset, pane, Memo()), maxlen=1).pop()


def _check_usable(points: Result) -> None:
    space = points.space
    if points.hint:
        raise InputError(points.hint)
    if not space.names and [one.numbers is None for one in space.dataset.table.columns] == [True]:
        raise InputError(
            "The data are a single column of text. Check that they are a table, "
            "and that the right separator is chosen."
        )
    if not space.names:
        raise InputError("No column is a feature. Give at least one column that role.")
    if not len(space.dataset):
        raise InputError("There are no points yet. Paint some, or open a table.")
    metric = getattr(points.pane.settings, "metric", None)
    if metric == ON_THE_GLOBE and not space.recipe.is_location:
        raise InputError(
            "The distance on the globe needs just two features, named latitude and longitude, "
            "and the automatic preparation. Choose another distance."
        )
    if not len(space.ids):
        raise InputError("Every row lacks a value. Fill the missing values, or use fewer columns.")


def with_previous_clusters(before: Scene, results: Sequence[Result | None], after: Scene) -> Scene:
    """Return `after`, with each pane that it changes remembering its finished result.

    The next result then looks like that one, and is still a pure function of the scene.
    """
    if len(before.panes) != len(after.panes):
        return after
    old, new = before.dataset, after.dataset
    for index, (was, result) in enumerate(zip(before.panes, results, strict=False)):
        pane = after.panes[index]
        if not (isinstance(result, KMeansResult) and result.landmarks and result.answers(old, was)):
            continue
        if new is not old or was.inputs() != pane.inputs():
            after = after.with_pane(index, replace(pane, earlier=result.landmarks))
    return after


def with_names_on_rows(scene: Scene) -> Scene:
    """Tie names that a scene holds by number to their rows, before any change can move them."""
    for index, pane in enumerate(scene.panes):
        if pane.cluster_names:
            result = final_result(scene.dataset, replace(pane, mode="kmeans"))
            if isinstance(result, KMeansResult) and result.landmarks:
                scene = scene.with_pane(index, result.with_names(pane, pane.cluster_names))
    return scene


def with_names_carried(before: Scene, after: Scene) -> Scene:
    """Where a change brings other rows, name those that the named clusters would have taken."""
    old, new = before.dataset, after.dataset
    are_mostly_old = np.isin(new.ids, old.ids).sum() >= _MOSTLY * len(new)
    for index, (was, pane) in enumerate(zip(before.panes, after.panes, strict=True)):
        if not was.named_rows or (pane.named_rows and are_mostly_old):
            continue
        result = final_result(old, replace(was, mode="kmeans"))
        if not (isinstance(result, KMeansResult) and result.model):
            continue
        with suppress(InputError):  # the columns are others, so the names mean nothing there
            X, usable, _ = result.space.prepared(new.flattened)
            labels = result.model.predict(X)
            found = landmarks(new.ids[usable], labels, was.kmeans.k, len(new.alive))
            pairs = zip(found, result.named(was).cluster_names, strict=False)
            named = (replace(cluster, name=name) for cluster, name in pairs if name and cluster.ids)
            kept = pane.named_rows[-_NAMINGS_KEPT * was.kmeans.k :]
            after = after.with_pane(index, replace(pane, named_rows=(*kept, *named)))
    return after


def with_models(scene: Scene, results: Sequence[Result | None]) -> Scene:
    """Give each pane the model of its result, unless that answers an earlier state."""
    dataset = scene.dataset
    models = [
        dataset.models.of(pane)
        or (_saved_model(result) if result and result.answers(dataset, pane) else None)
        for pane, result in zip(scene.panes, results, strict=False)
    ]
    return replace(scene, dataset=dataset.with_models(scene.panes, models))


def _saved_model(result: Result) -> SavedModel | None:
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
