"""The state that the window's parts share, and the ways in which they change it."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal

from nearfield.analysis.numbering import numbered_by_class
from nearfield.analysis.result import Result
from nearfield.analysis.rows import Group, Scope, members, step_of
from nearfield.analysis.run import final_result, with_previous_clusters
from nearfield.arrays import Rows
from nearfield.cluster.problem import Step
from nearfield.data.table import Table
from nearfield.messages import Message
from nearfield.scene.changes import (
    continued,
    is_continued,
    is_outdated,
    restarted,
    with_setting,
    with_value,
)
from nearfield.scene.dataset import Dataset
from nearfield.scene.photos import ONLY_FOR_TABLES, is_true_to_its_photo
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Bounds, Pane
from nearfield_desktop.playback import AT_END, BRISK_RUN_SECONDS, Cue, Playback
from nearfield_desktop.render.frame import Drawing, Frame
from nearfield_desktop.state.display import VIEWS, Display, Origin
from nearfield_desktop.state.document import DATA_CHANGED, Document, EditQueue
from nearfield_desktop.state.live_pane import LivePane
from nearfield_desktop.workers import Lane, Tasks

FIRST_ASSIGNMENT = 1  # its step, in a run from given centres
# Each edit of a stroke restarts the run this far into the first move, so the centres ease after
# the brush instead of waiting for it to stop.
HEAD_START = 0.25
PANELS_MS = 120
COMPUTING = Message("Computing…")
RUN_CANCELLED = Message("The run was cancelled.")


@dataclass(frozen=True)
class Notice:
    """A line for the user, shown over the canvas, with at most one thing to do about it."""

    message: Message
    is_problem: bool = False
    offer: tuple[Message, Callable[[], object]] | None = None
    step: int = 0  # of the run that it tells of; it goes when an earlier one is shown


class Workspace(QObject):
    changed = Signal()  # the scene, or which pane is active
    result_changed = Signal()  # of the active pane
    frame_changed = Signal()  # of the active pane
    selection_changed = Signal()
    noticed = Signal(object)  # a Notice
    announced = Signal()  # a table has been read from `origin`
    commanded = Signal()  # a command is about to be queued, so what is half typed goes first
    cancelled = Signal()  # the user wants no more of the panels' own work
    work_changed = Signal()  # something has started or stopped being worked on

    def __init__(self, parent: QObject, scene: Scene, drawings: Mapping[str, Drawing]) -> None:
        super().__init__(parent)
        self.panes: tuple[LivePane, ...] = ()
        self.document = Document(self, scene, self._opening_cue)
        self.playback = Playback(self, lambda: any(live.rendering.is_slow for live in self.panes))
        self.tasks = Tasks(self, self.complain)
        self.panes = tuple(LivePane(self, self.playback, drawings, self.complain) for _ in range(2))
        self.display = Display(self)
        self.origin: Origin | None = None  # of the open table, where it can be read again
        self._panel_lanes: dict[Lane, Message] = {}
        self.active = 0
        self.selection: Rows | None = None  # ids
        self.selected_group: Group | None = None  # the cluster or class that the selection is
        self.copied: tuple[str, Table] | None = None  # text put on the clipboard, and its rows
        self.edits = EditQueue(self.document, Lane(self), self.complain)
        self.shows_classes = False  # in place of the mode's own colours
        self.problems = 0  # how many the user has been told of
        self._is_dragging = False
        self._panels_due = QTimer(self, singleShot=True, interval=PANELS_MS)
        self._panels_due.timeout.connect(self.changed)
        self.document.changed.connect(self._follow_document)
        self.document.loaded.connect(self._start_over)
        self.document.travelled.connect(self._after_travel)
        self.playback.changed.connect(self._on_playback)
        self.tasks.changed.connect(self.work_changed)
        for lane in self.findChildren(Lane):
            lane.busy_changed.connect(self.work_changed)
        for live in self.panes:
            live.result_changed.connect(self._on_result)
            live.frame_changed.connect(self._on_frame)
        self._selecting = self.panel_lane()

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def pane(self) -> Pane:
        """The active pane: the one that the settings on the right belong to."""
        return self.scene.panes[self.active]

    @property
    def live(self) -> LivePane:
        return self.panes[self.active]

    @property
    def drawing(self) -> Drawing:
        return self.live.drawings[self.pane.mode]

    @property
    def result(self) -> Result | None:
        return self.live.result

    @property
    def frame(self) -> Frame | None:
        return self.live.frame

    @property
    def step(self) -> Step | None:
        """The active pane's step at the playhead, where its run has steps."""
        return step_of(self.result, math.ceil(self.playback.position)) if self.result else None

    @property
    def idle(self) -> bool:
        is_waiting = self.tasks.running or self.work_under_way or self._panels_due.isActive()
        return not is_waiting and all(live.idle for live in self.panes)

    @property
    def work_under_way(self) -> tuple[Message, Lane] | None:
        """What the user is most likely to be waiting for."""
        lanes = [
            *((task.title, task.lane) for task in reversed(self.tasks.running)),
            (Message("Editing…"), self.edits.lane),
            *((COMPUTING, live.computing) for live in self.panes),
            *((Message("Making the map…"), live.mapping) for live in self.panes),
            *((title, lane) for lane, title in self._panel_lanes.items()),
            *((COMPUTING, live.rendering) for live in self.panes),
        ]
        return next(((title, lane) for title, lane in lanes if lane.busy), None)

    def panel_lane(self, title: Message = COMPUTING) -> Lane:
        """Return a lane for a panel's own work, which the status bar shows and can cancel."""
        lane = Lane(self)
        self._panel_lanes[lane] = title
        lane.busy_changed.connect(self.work_changed)
        return lane

    def announce(self, origin: Origin) -> None:
        self.origin = origin
        self.announced.emit()

    def activate(self, index: int) -> None:
        if index != self.active:
            self.active = index
            for signal in (self.changed, self.result_changed, self.frame_changed):
                signal.emit()

    def notify(self, notice: Notice) -> None:
        self.problems += notice.is_problem
        self.noticed.emit(notice)

    def complain(self, message: Message) -> None:
        self.notify(Notice(message, is_problem=True))

    def select(self, ids: Rows | None, group: Group | None = None) -> None:
        self._selecting.cancel()
        self.selection = ids if ids is not None and len(ids) else None
        self.selected_group = None if self.selection is None else group
        for live in self.panes:
            live.selection = self.selection
            live.redraw()
        self.selection_changed.emit()

    def select_group(self, group: Group) -> None:
        """Select a cluster or class as the canvas shows it, and list it. Again, let go of it."""
        result, step = self.result, self.step
        if result is None or group == self.selected_group:
            self.select(None)
            self.display.list_rows(None)
            return
        self.display.list_rows(group)
        self.select_found(lambda: members(result, step, group), group)

    def select_found(self, find: Callable[[], Rows], group: Group | None = None) -> None:
        """Select the ids that a worker finds, unless something else is selected first."""
        self._selecting.submit(find, lambda ids: self.select(ids, group))

    def show_rows(self, rows: Scope) -> None:
        """Open the Table on some rows of the finished result."""
        self.select(None)
        self.playback.follow(AT_END)
        self.display.list_rows(rows)
        self.display.show("table")

    def from_the_start(self) -> Cue:
        """A photograph goes straight to its new colours. Play shows how it got there."""
        pauses = self.playback.pauses_at_start
        return AT_END if self.scene.dataset.photo and not pauses else Cue(0, not pauses)

    def apply(self, title: Message, scene: Scene, cue: Cue | None) -> None:
        """Make an undoable change. A run that it causes is cued by `cue`, or not at all."""
        if not is_true_to_its_photo(scene):
            self.complain(ONLY_FOR_TABLES)
            return
        results = [live.result for live in self.panes]
        self.document.apply(title, with_previous_clusters(self.scene, results, scene), cue)

    def change(self, title: Message, path: str, value: object) -> None:
        """Change one setting of the active pane. Its run plays if the timeline is in sight."""
        active, seen = self.active, self.scene.dataset.table

        def change() -> None:
            if is_outdated(path, seen, self.scene.dataset.table):
                self.complain(DATA_CHANGED)
                return
            self.show_classes(self.shows_classes and path.startswith("view"))
            index = min(active, len(self.scene.panes) - 1)
            scene = self.scene.with_pane(index, with_setting(self.scene.panes[index], path, value))
            is_played = self.display.has_timeline and not self.document.in_gesture
            self.apply(title, scene, self.from_the_start() if is_played else AT_END)

        self.edits.then(change)

    def edit_classes(self, title: Message, dataset: Dataset) -> None:
        """Change the data in a way that moves no point."""
        self.apply(title, replace(self.scene, dataset=dataset), None)

    def edit_points(self, title: Message, dataset: Dataset) -> None:
        """Add, move or erase points. Each pane goes on from what it has on screen."""
        if dataset is self.scene.dataset:
            return
        panes = tuple(map(_going_on, self.scene.panes, self.panes))
        if not any(is_continued(pane.kmeans) and pane.settings.has_given_start for pane in panes):
            cue = Cue(None, False) if self.playback.paused_midway else AT_END
        elif self.shows_classes:
            cue = AT_END
        elif self.playback.paused_midway:
            cue = Cue(FIRST_ASSIGNMENT, False)
        else:
            start = FIRST_ASSIGNMENT + HEAD_START * self.document.in_gesture
            cue = Cue(start, True, BRISK_RUN_SECONDS)
        with self._dragging(self.document.in_gesture):
            self.apply(title, Scene(dataset, panes, self.scene.notes), cue)

    def restart(self, title: Message) -> None:
        """Show where the named starts lead, in place of runs that went on from an edit."""
        scene = replace(self.scene, panes=tuple(map(restarted, self.scene.panes)))
        self.document.apply(
            title, numbered_by_class(scene) if self.shows_classes else scene, AT_END
        )

    def show_classes(self, shown: bool) -> None:
        """Colour the points by class in any mode, until the user turns to the run again."""
        if shown and not self.drawing.colours_classes:
            self.playback.follow(AT_END)
        self.shows_classes = shown
        for live in self.panes:
            live.shows_classes = shown
            live.redraw()

    def begin_gesture(self) -> None:
        self.edits.last(self.document.begin_gesture)

    def end_gesture(self, cue: Cue | None = None) -> None:
        """Make the gesture one undo step, and finish what was left out during a drag."""

        def end() -> None:
            self.document.end_gesture(cue or Cue(None, not self.playback.paused_midway))

        self.edits.last(end)  # an edit that cuts it short may be ahead of its beginning

    def look_at(self, bounds: Bounds | None) -> None:
        """Pan or zoom the active pane, and the other with it if they have the same axes."""
        scene = self.scene
        for index, (pane, live) in enumerate(zip(scene.panes, self.panes, strict=False)):
            if _axis_names(live) == _axis_names(self.live):
                scene = scene.with_pane(index, with_value(pane, "view.bounds", bounds))
        with self._dragging():
            self.document.amend(scene)

    def awaited_result(
        self, index: int | None = None, work_out: Callable[[Dataset, Pane], Result] = final_result
    ) -> Callable[[], Result]:
        """Return a call, for a worker, that gives the active or another pane's finished result.

        Where that has not arrived, the call works it out: it depends on the scene alone.
        """
        index = self.active if index is None else index
        ready, pane = self.panes[index].finished_result, self.scene.panes[index]
        dataset = self.scene.dataset
        return lambda: ready or work_out(dataset, pane)

    def cancel_work(self) -> None:
        """Cancel the newest task, or else the edits, or else all that is being computed."""
        if self.tasks.running:
            task = self.tasks.running[-1]
            if not task.lane.is_stopping:  # as when its dialog has closed, and it is wanted no more
                task.lane.cancel()
                stopped = Message("Cancelled: {work}", work=task.title)
                self.notify(Notice(stopped, offer=(Message("Try again"), task.again)))
            return
        if self.edits.pending:
            self.edits.cancel()
            self.notify(Notice(Message("The edit was cancelled.")))
            return
        self.cancelled.emit()
        for lane in self._panel_lanes:
            lane.cancel()
        if any(live.mapping.busy for live in self.panes):
            for live in self.panes:
                live.mapping.cancel()
            stopped = Message("The map was stopped before it had settled.")
            self.notify(Notice(stopped, offer=(Message("Finish it"), self._resume_drawing)))
        if any(live.computing.busy for live in self.panes):
            for live in self.panes:
                live.stop_computing()
            self.playback.seek(self.playback.position)
            offer = (Message("Run it"), self.resume_computing)
            self.notify(Notice(RUN_CANCELLED, offer=offer))
        elif any(live.rendering.is_slow for live in self.panes):
            self.playback.seek(self.playback.position)
            for live in self.panes:
                live.stop_drawing()
            stopped = Message("The drawing was stopped, so the picture may be out of date.")
            self.notify(Notice(stopped, offer=(Message("Finish it"), self._resume_drawing)))

    def _resume_drawing(self) -> None:
        for live in self.panes:
            live.resume_drawing()

    def resume_computing(self) -> None:
        self._resume_drawing()
        for live in self.panes:
            live.outdate()
        self._follow_document(self.from_the_start())

    @contextmanager
    def _dragging(self, is_so: bool = True) -> Iterator[None]:
        """Tell the panels of these changes only now and then: it takes longer than a frame."""
        self._is_dragging = is_so
        try:
            yield
        finally:
            self._is_dragging = False

    def _follow_document(self, cue: Cue | None) -> None:
        scene = self.scene
        self.activate(min(self.active, len(scene.panes) - 1))
        for live, pane in zip(self.panes, scene.panes, strict=False):
            live.surface = live.surface or self.panes[0].surface  # until its own canvas is seen
            live.follow(scene.dataset, pane, cue, quick=self.document.in_gesture)
        if VIEWS[self.display.view].blocked(scene.dataset, self.pane):
            self.display.show("points")
        for live in self.panes[len(scene.panes) :]:
            if live.pane:
                live.clear()
        if not self._is_dragging:
            self._panels_due.stop()
            self.changed.emit()
        elif not self._panels_due.isActive():
            self._panels_due.start()

    def _start_over(self) -> None:
        self.active, self.origin = 0, None
        if self.display.aid:
            self.display.toggle("aid")
        self.show_classes(False)
        for live in self.panes:
            live.clear()
        self.select(None)
        self.display.list_rows(None)
        self.display.show("picture" if self.scene.dataset.photo else "points")

    def _opening_cue(self) -> Cue:
        if any(pane.view.opens_paused for pane in self.scene.panes):
            return Cue(0, False)
        is_wide = len(self.scene.dataset.feature_columns) > 2
        is_played = self.pane.features.preset.is_textbook or not is_wide
        return self.from_the_start() if is_played else AT_END

    def _after_travel(self) -> None:
        self.activate(min(self.active, len(self.scene.panes) - 1))
        self.select(None)

    def _on_playback(self) -> None:
        if self.shows_classes and (self.playback.playing or self.playback.paused_midway):
            self.show_classes(False)

    def _on_result(self) -> None:
        tracks = [live.track for live in self.panes]
        longest = max(tracks, key=lambda track: len(track.paces))
        self.playback.set_track(replace(longest, complete=all(track.complete for track in tracks)))
        if self.sender() is self.live:
            self.result_changed.emit()

    def _on_frame(self) -> None:
        if self.sender() is self.live:
            self.frame_changed.emit()


Reason: TypeAlias = Callable[[Workspace], Message | None]  # why a command or tool does not apply


def for_tables(workspace: Workspace) -> Message | None:
    return ONLY_FOR_TABLES if workspace.scene.dataset.photo else None


def _going_on(pane: Pane, live: LivePane) -> Pane:
    frame = live.current_frame
    if frame is None:
        return pane
    pane = with_value(pane, "view.bounds", pane.view.bounds or frame.snapshot.viewport.bounds)
    return continued(pane, frame.snapshot.result.space.basis, frame.picture.centres)


def _axis_names(live: LivePane) -> object:
    return live.frame and live.frame.snapshot.projection.names
