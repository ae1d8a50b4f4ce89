"""Placing, dragging and removing k-means centres and the probe."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from nearfield import geometry
from nearfield.arrays import Floats
from nearfield.messages import Message
from nearfield.scene.changes import as_centres, awaits_centres, setting, with_centres_by_hand
from nearfield.scene.typed import FEW_ROWS
from nearfield_desktop.canvas.gesture import CLICK, Edit, Stage
from nearfield_desktop.playback import Cue
from nearfield_desktop.state.workspace import FIRST_ASSIGNMENT, Workspace

GRIP, ON_A_POINT, PROBE_GRIP = 14, 7, 10  # pixels


def _on_screen(stage: Stage) -> Floats:
    settings, centres = stage.workspace.pane.kmeans, stage.frame.picture.centres
    if awaits_centres(settings) or centres is None:
        return np.array(settings.centres or ()).reshape(-1, len(stage.space.names))
    return centres


def centre_at(stage: Stage, at: QPointF) -> int | None:
    if stage.frame.picture.centres is None:
        return None
    xy = stage.projection.to_canvas(_on_screen(stage))
    return stage.nearest(xy, at, GRIP * stage.viewport.surface.zoom)


class _CentreEdit(Edit):
    """The run waits at its first assignment until the hand lets go."""

    def start_from(self, title: Message, centres: Floats, k: int) -> None:
        workspace = self.stage.workspace
        pane = with_centres_by_hand(workspace.pane, as_centres(centres), k)
        scene = workspace.scene.with_pane(workspace.active, pane)
        workspace.apply(title, scene, Cue(FIRST_ASSIGNMENT, False))

    def release(self) -> None:
        workspace = self.stage.workspace
        workspace.end_gesture(Cue(FIRST_ASSIGNMENT, not workspace.playback.pauses_at_start))


class DragCentre(_CentreEdit):
    """Drags the centre under the mouse, or a new one if there is none."""

    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at)
        self._centres, self._grabbed = _on_screen(stage), self._in_model(at)
        self._title, self._k = Message("Move a centre"), stage.workspace.pane.kmeans.k
        index = centre_at(stage, at)
        self._pressed, self._is_new = at, index is None
        self._index = len(self._centres) if index is None else index
        if index is None:
            self._centres = np.vstack([self._centres, self._grabbed])
            self._title, self._k = Message("Place a centre"), max(self._k, len(self._centres))
            self.drag(at)

    def drag(self, to: QPointF) -> None:
        centres = self._centres.copy()
        centres[self._index] += self._in_model(to) - self._grabbed
        centres[self._index] = self._settled(centres[self._index], to)
        self.start_from(self._title, centres, self._k)

    def _settled(self, centre: Floats, mouse: QPointF) -> Floats:
        """Put a centre exactly on the point that it is over, or else on the grid.

        Among many points only a click does that, or a dragged centre would hop about.
        """
        stage, projection = self.stage, self.stage.projection
        place = projection.to_canvas(centre[None])[0]
        is_click = self._is_new and QLineF(self._pressed, mouse).length() <= CLICK
        if is_click or len(projection.xy) <= FEW_ROWS:
            row = geometry.nearest(projection.xy, place, ON_A_POINT, stage.viewport.pixel)
            if row is not None:
                return stage.space.X[row, :]
        if stage.has_grid and projection.plane:
            return projection.plane.to_model(stage.snapped(place)[None]).ravel()
        return centre

    def _in_model(self, at: QPointF) -> Floats:
        """A map cannot be inverted, so there the centre goes to the nearest row."""
        projection, place = self.stage.projection, self.stage.viewport.to_place(at)
        if projection.plane:
            return projection.plane.to_model(place[None]).ravel()
        return self.stage.space.X[np.square(projection.xy - place).sum(axis=1).argmin(), :]


def remove_centre(stage: Stage, at: QPointF) -> None:
    if (index := centre_at(stage, at)) is not None:
        centres, k, edit = _on_screen(stage), stage.workspace.pane.kmeans.k, _CentreEdit(stage, at)
        fewer = max(k - 1, 1) if len(centres) == k else k
        edit.start_from(Message("Remove a centre"), np.delete(centres, index, axis=0), fewer)
        edit.release()


def pin(stage: Stage, at: QPointF) -> None:
    """Pin the probe here, in a mode that has one."""
    if (probe := stage.workspace.drawing.probe) and not probe.blocked(stage.frame.snapshot):
        DragPin(stage, at).release()


def is_pinned(workspace: Workspace) -> bool:
    path = workspace.pane.settings.pin_path
    return path is not None and setting(workspace.pane, path) is not None


def unpin(workspace: Workspace) -> None:
    if path := workspace.pane.settings.pin_path:
        workspace.change(Message("Remove the pin"), path, None)


def grips_pin(stage: Stage, at: QPointF) -> bool:
    probe = stage.workspace.drawing.probe
    xy = probe.pinned_place(stage.frame.snapshot) if probe else None
    return xy is not None and stage.nearest(xy[None], at, PROBE_GRIP) is not None


class DragPin(Edit):
    """Pins the probe under the mouse. A search that is on show plays when the hand lets go."""

    def __init__(self, stage: Stage, at: QPointF) -> None:
        super().__init__(stage, at)
        self.drag(at)

    def drag(self, to: QPointF) -> None:
        stage, workspace = self.stage, self.stage.workspace
        probe, path = workspace.drawing.probe, workspace.pane.settings.pin_path
        place = stage.snapped(stage.viewport.to_place(to))
        if probe and path and (pinned := probe.pin_at(stage.frame.snapshot, place)) is not None:
            workspace.change(Message("Pin the probe"), path, pinned)

    def release(self) -> None:
        workspace = self.stage.workspace
        workspace.end_gesture(workspace.from_the_start())
