"""One pane kept up to date: scene → job → result → job → frame."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from nearfield.analysis.regression import RegressionPoints
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.run import analyse
from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import RowMap, map_inputs, shows_map, unfolding
from nearfield.arrays import Floats, Rows
from nearfield.scene.changes import with_value
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Pane
from nearfield_desktop.playback import AT_END, Cue, Playback, Track
from nearfield_desktop.render.frame import Drawing, Frame, look_at, render
from nearfield_desktop.render.picture import with_class_colours
from nearfield_desktop.render.viewport import Surface
from nearfield_desktop.theme import appearance
from nearfield_desktop.workers import Lane, Refusal

LEAST_SECONDS = 1.2  # a small table's map would be over before the eye could follow it
# In seconds. A photograph's rounds would flicker past, and drawing them takes as long as the run.
PHOTO_PATIENCE = 1.5


@dataclass(frozen=True, eq=False)
class Request:
    """A run that was asked for, and where the playhead goes when its first steps arrive."""

    dataset: Dataset
    inputs: Pane
    quick: bool
    cue: Cue | None

    def asks(self, dataset: Dataset, inputs: Pane) -> bool:
        return (self.dataset, self.inputs) == (dataset, inputs)


class LivePane(QObject):
    result_changed = Signal()
    frame_changed = Signal()
    view_changed = Signal()

    def __init__(
        self, parent: QObject, playback: Playback, drawings: Mapping[str, Drawing], refuse: Refusal
    ) -> None:
        super().__init__(parent)
        self.drawings = drawings  # by mode
        self.pane: Pane | None = None  # None while it is not in use
        self.result: Result | None = None
        self.frame: Frame | None = None
        self.track = Track()
        # A map unfolds on a lane of its own while the model runs.
        self.computing, self.mapping, self.rendering = Lane(self), Lane(self), Lane(self)
        self.is_cancelled = False  # the user stopped the run, and no other has started
        self.surface: Surface | None = None
        self.pointer: Floats | None = None
        self.selection: Rows | None = None
        self.shows_classes = False  # in place of the mode's own colours
        self._playback, self._refuse = playback, refuse
        self._map: RowMap | None = None
        self._mapped: tuple[object, ...] | None = None  # the inputs of the last map asked for
        self._request: Request | None = None  # the newest
        self._begun: Request | None = None  # the newest whose steps have been shown
        self._computed, self._drawn = Memo(), Memo()
        # One frame for all that changes in a turn of the event loop, never one for half of it.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw)
        playback.changed.connect(self.redraw)
        appearance().changed.connect(self.redraw)

    @property
    def idle(self) -> bool:
        lanes = self.computing, self.mapping, self.rendering
        return not (any(lane.busy for lane in lanes) or self._soon.isActive())

    @property
    def finished_result(self) -> Result | None:
        """The whole answer to the scene as it is now, if that has arrived."""
        result, request = self.result, self._request
        if not (result and result.finished and request) or request.quick or self.computing.busy:
            return None
        return result if request.asks(result.space.dataset, result.pane) else None

    @property
    def current_frame(self) -> Frame | None:
        """The frame on screen, unless its rows or axes are no longer the scene's."""
        if self.frame is None or self._request is None or self.pane is None:
            return None
        snapshot = self.frame.snapshot
        shown = _layout(
            snapshot.result.space.dataset, replace(snapshot.result.pane, view=snapshot.pane.view)
        )
        return self.frame if shown == _layout(self._request.dataset, self.pane) else None

    def clear(self) -> None:
        self.computing.cancel()
        self.rendering.cancel()
        self._follow_map(None)
        self.pane = self.result = self.frame = self._request = self._begun = None
        self.track, self._computed, self._drawn = Track(), Memo(), Memo()
        self.result_changed.emit()
        self.frame_changed.emit()

    def follow(self, dataset: Dataset, pane: Pane, cue: Cue | None, *, quick: bool) -> None:
        """Show this pane, computing again only if its inputs changed."""
        if self.pane and self.pane.mode != pane.mode:
            self._leave_mode(pane)
        before, self.pane, last = self.pane, pane, self._request
        if not (last and last.asks(dataset, pane.inputs())) or (last.quick and not quick):
            # A run that is replaced before it has shown a step hands its cue on.
            unplayed = last.cue if last and last is not self._begun else None
            if unplayed and (cue is None or cue.position is None):
                cue = unplayed
            self._request, memo = Request(dataset, pane.inputs(), quick, cue), self._computed
            self.is_cancelled = False
            self.computing.stream(
                lambda: analyse(dataset, pane, memo, quick=quick),
                partial(self._show_result, self._request),
                self._refuse,
                interrupt=not (quick and last and last.quick),
                patience=PHOTO_PATIENCE if dataset.photo and cue is AT_END else 0.0,
            )
            if before and before.view == pane.view:
                return  # drawing the old result again would only hold up the new one
        self.view_changed.emit()
        self.redraw()

    def outdate(self) -> None:
        """Have the next `follow` compute again, whatever it is given."""
        self._request = None

    def redraw(self) -> None:
        if not self._soon.isActive():  # restarting it would let a busy brush put it off for good
            self._soon.start()

    def stop_computing(self) -> None:
        self.is_cancelled = self.computing.busy
        self.computing.cancel()

    def stop_drawing(self) -> None:
        self._soon.stop()
        self.rendering.cancel()

    def resume_drawing(self) -> None:
        self._mapped = None
        self.redraw()

    def _leave_mode(self, pane: Pane) -> None:
        """Drop all that the old mode made. Its points stay, if the new one has the same."""
        old = self.result
        if old is None or old.pane.settings.has_target or pane.settings.has_target:
            self.clear()
            return
        self.computing.cancel()
        self.rendering.cancel()
        self.result, self.track = Result(replace(old.pane, mode=pane.mode), old.space), Track()
        self.result_changed.emit()
        self.redraw()

    def _show_result(self, request: Request, result: Result) -> None:
        frame = self.current_frame
        if _is_points_alone(result) and frame and not _is_points_alone(frame.snapshot.result):
            return  # the old picture is better than a flash of grey
        self.result, self.track = result, self.drawings[result.pane.mode].track(result)
        self.result_changed.emit()
        is_early = request.cue and request.cue.is_ahead_of(self.track)
        if self.track.paces and request is not self._begun and not is_early:
            self._begun = request
            if request.cue:
                self._playback.follow(request.cue)
        self.redraw()

    def _follow_map(self, space: Space | None) -> None:
        """Map this space, unless that is done, under way or cancelled. None drops the map."""
        if space is None:
            self.mapping.cancel()
            self._map = self._mapped = None
        elif (inputs := map_inputs(space)) != self._mapped:
            self._mapped = inputs
            self.mapping.stream(lambda: _paced(unfolding(space)), self._show_map, self._refuse)

    def _show_map(self, row_map: RowMap) -> None:
        self._map = row_map
        self.redraw()

    def _draw(self) -> None:
        result, pane, surface = self.result, self.pane, self.surface
        if result is None or pane is None or surface is None:
            return
        is_mapped = shows_map(result.space, pane.view) and not result.pane.settings.has_target
        self._follow_map(result.space if is_mapped else None)
        if (row_map := self._map) is None and is_mapped:
            pane = with_value(pane, "view.map", False)  # the plane from which it will unfold
        view = (self._playback.position, surface, appearance().theme, self._drawn, self.pointer)
        mode = self.drawings[result.pane.mode]
        hides_mode = self.shows_classes and not mode.colours_classes
        compose = partial(with_class_colours, mode.picture) if hides_mode else mode.picture
        selection = self.selection
        self.rendering.submit(
            lambda: render(look_at(result, pane, *view, row_map), compose, selection),
            self._show_frame,
            self._refuse,
            interrupt=False,
        )

    def _show_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.frame_changed.emit()


def _paced(steps: Iterator[RowMap]) -> Iterator[RowMap]:
    """A map that is ready at its first step is not held back."""
    yield next(steps)
    began = time.monotonic()
    for step in steps:
        time.sleep(max(0.0, began + LEAST_SECONDS * step.progress - time.monotonic()))
        yield step


def _is_points_alone(result: Result) -> bool:
    return type(result) in (Result, RegressionPoints) and not result.finished


def _layout(dataset: Dataset, pane: Pane) -> tuple[object, ...]:
    """What decides which row has which id, and where it is drawn."""
    features = replace(pane.features, basis=None)
    predicting = pane.regression.target, pane.regression.feature
    return dataset.table, pane.mode, features, predicting, pane.view.columns, pane.view.map
