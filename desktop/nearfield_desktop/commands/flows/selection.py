"""Edits of the selected points. There can be a million, so each goes on the edit queue."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QGuiApplication

from nearfield.arrays import Floats, Rows
from nearfield.data.shapes import jittered
from nearfield.data.table import Table
from nearfield.messages import InputError, Message
from nearfield.scene import copies, edits
from nearfield.scene.dataset import Dataset
from nearfield.scene.refitting import is_prepared_from_its_rows, prepared_anew
from nearfield_desktop.base.playback import AT_END
from nearfield_desktop.render.paper import grid_steps
from nearfield_desktop.state.workspace import Workspace

ASIDE = 16  # pixels from a point to its copy, right and down


def _change_rows(workspace: Workspace, title: Message, dataset: Dataset) -> None:
    """A table is prepared anew from the rows that it now has. A drawing goes on as it was."""
    scene = replace(workspace.scene, dataset=dataset)
    if is_prepared_from_its_rows(scene):
        workspace.apply(title, prepared_anew(scene), AT_END)
    else:
        workspace.edit_points(title, dataset)


def relabel(workspace: Workspace, code: int) -> None:
    ids, apply = _taken(workspace), partial(workspace.edit_classes, Message("Relabel"))

    def edit(dataset: Dataset) -> Dataset:
        is_class = code < len(dataset.classes)  # an undo may have taken it away
        return edits.relabel(dataset, _among(dataset, ids), code) if is_class else dataset

    workspace.edits.put(edit, apply)


def delete(workspace: Workspace) -> None:
    ids, apply = _taken(workspace), partial(_change_rows, workspace, Message("Delete"))
    workspace.edits.put(lambda dataset: edits.erase(dataset, _among(dataset, ids)), apply)


def duplicate(workspace: Workspace) -> None:
    ids = workspace.selection
    _add_copies(workspace, Message("Duplicate"), lambda dataset: copies.copied_rows(dataset, ids))


def paste_copies(
    workspace: Workspace, otherwise: Callable[[], object], then: Callable[[], object] = lambda: None
) -> None:
    """Add the rows that were copied in this window, if they are on the clipboard and fit."""
    if workspace.copied is None:
        otherwise()
        return
    (text, rows), pasted = workspace.copied, QGuiApplication.clipboard().text()

    def are_pasted(dataset: Dataset) -> bool:
        is_same = pasted == text or pasted.splitlines() == text.splitlines()
        return is_same and len(rows) > 0 and copies.can_take(dataset, rows)

    def paste(is_so: bool) -> None:
        if is_so:
            _add_copies(workspace, Message("Paste"), lambda _: rows)
        (then if is_so else otherwise)()

    workspace.edits.put(are_pasted, paste)


def jitter(workspace: Workspace) -> None:
    title, ids, frame = Message("Jitter"), workspace.selection, workspace.live.current_frame
    if ids is None or frame is None or not (columns := frame.look.projection.editable):
        return
    viewport = frame.look.viewport

    def edit(dataset: Dataset) -> Dataset:
        rows = _among(dataset, ids)
        xy = jittered(edits.places(dataset, columns, rows), viewport.pixel, np.random.default_rng())
        return edits.place_points(dataset, columns, rows, viewport.tidy(xy))

    workspace.edits.put(edit, partial(workspace.edit_points, title))


def _taken(workspace: Workspace) -> Rows:
    """Let go of the selection now: by the time the edit is done, there may be another."""
    ids = workspace.selection
    assert ids is not None
    workspace.select(None)
    return ids


def _among(dataset: Dataset, ids: Rows) -> Rows:
    """An undo that was still under way may have taken some of them away."""
    return ids[ids < len(dataset.alive)]


def _add_copies(workspace: Workspace, title: Message, rows: Callable[[Dataset], Table]) -> None:
    """The copies become the selection. Where points can be moved, they lie beside the others."""
    frame = workspace.live.current_frame
    look = frame.look if frame else None

    def step(xy: Floats) -> Floats:
        assert look is not None
        viewport = look.viewport
        size = np.array(grid_steps(viewport)) if look.pane.view.grid else ASIDE * viewport.pixel
        return viewport.tidy(xy + size * (1, -1))

    def edit(before: Dataset) -> tuple[Dataset, Rows]:
        if not len(copied := rows(before)):
            raise InputError("Select some points first.")  # they were deleted meanwhile
        dataset, columns = copies.with_copies(before, copied), look and look.projection.editable
        added = np.arange(len(before.alive), len(dataset.alive))
        return copies.set_apart(dataset, columns, added, step) if columns else dataset, added

    def apply(made: tuple[Dataset, Rows]) -> None:
        _change_rows(workspace, title, made[0])
        workspace.select(made[1])

    workspace.edits.put(edit, apply)
