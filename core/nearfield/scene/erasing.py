"""Taking every trace of the erased rows out of a scene, before it is saved."""

from dataclasses import replace

import numpy as np

from nearfield.data.cells import ClassCells
from nearfield.data.column import Column
from nearfield.data.table import Table
from nearfield.scene.changes import with_value
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.edits import delete_class
from nearfield.scene.preparing import source_columns
from nearfield.scene.scene import BLANK_CLASSES, Scene
from nearfield.scene.settings import Pane, Pin


def without_erased_rows(scene: Scene) -> Scene:
    """Return a scene with the same result, whose table holds the edits and only the living rows."""
    dataset = scene.dataset
    if dataset.photo:
        return scene
    flat, columns, lost = dataset.flattened, list(dataset.flattened.columns), {}
    for at, column in enumerate(dataset.table.columns if len(dataset) < len(dataset.alive) else ()):
        if column.numbers is None:
            columns[at], lost[at] = _without_lost_values(columns[at], column)
    used, had_rows = (
        set(np.unique(codes)) for codes in (dataset.codes[dataset.ids], dataset.codes)
    )
    for code in sorted(had_rows - used - {UNLABELLED}, reverse=True):
        if dataset.classes[code] not in BLANK_CLASSES:
            dataset = delete_class(dataset, int(code))
    codes, table = dataset.codes[dataset.ids], Table(columns, flat.source)
    kept = Dataset(table, np.ones(len(table), bool), codes, dataset.classes, dataset.colours)
    panes = (
        _keeping_target(_renumbered(pane, scene.dataset), scene.dataset) for pane in scene.panes
    )
    return replace(scene, dataset=kept, panes=tuple(_unnamed(pane, kept, lost) for pane in panes))


def _without_lost_values(column: Column, whole: Column) -> tuple[Column, set[str]]:
    """Return a column without the values that only erased rows had, and those values."""
    if not (
        column.role == "feature" or column.declared.levels or isinstance(column.cells, ClassCells)
    ):
        return column, set()
    found = column.classes()
    present = {found.names[code] for code in np.unique(found.codes) if code >= 0}
    lost, cells = {*whole.classes().names} - present, column.cells
    if isinstance(cells, ClassCells):
        names = tuple(name for name in cells.names if name not in lost)
        cells = ClassCells(names, cells.recoded(names))
    levels = tuple(level for level in column.declared.levels if level not in lost)
    return replace(column, cells=cells, declared=replace(column.declared, levels=levels)), lost


def _unnamed(pane: Pane, dataset: Dataset, lost: dict[int, set[str]]) -> Pane:
    """A lost level keeps its place among the columns that the saved centres are measured in."""
    if (basis := pane.features.basis) is None or not lost:
        return pane
    treatments = tuple(
        replace(
            each,
            levels=tuple(
                f"(erased {at})" if level in lost.get(column, ()) else level
                for at, level in enumerate(each.levels)
            ),
        )
        for each, column in zip(
            basis.recipe.treatments, source_columns(dataset, pane.features), strict=True
        )
    )
    return with_value(pane, "features.basis.recipe.treatments", treatments)


def _renumbered(pane: Pane, dataset: Dataset) -> Pane:
    """Without the erased rows, one that is pinned, set aside or remembered has another id."""
    aside = np.flatnonzero(np.isin(dataset.ids, pane.features.aside))
    pane = with_value(pane.compacted(dataset.ids), "features.aside", tuple(aside.tolist()))
    if pane.knn.pin is None or pane.knn.pin.row is None:
        return pane
    places = np.flatnonzero(dataset.ids == pane.knn.pin.row)
    return with_value(pane, "knn.pin", Pin(row=int(places[0])) if len(places) else None)


def _keeping_target(pane: Pane, dataset: Dataset) -> Pane:
    """A label of numbers is the default target, and stays it when a class is named by a word."""
    label = dataset.table.label
    if label is None or pane.regression.target is not None:
        return pane
    was, now = (table.columns[label].numbers for table in (dataset.table, dataset.flattened))
    return with_value(pane, "regression.target", label) if was is not None and now is None else pane
