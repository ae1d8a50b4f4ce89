"""The Run menu."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Result
from nearfield.analysis.rows import centres_as_typed, typed_centres
from nearfield.arrays import Floats
from nearfield.cluster.kmeans import LARGEST_K
from nearfield.messages import InputError, Message, shortened
from nearfield.scene.changes import as_centres, with_centres_by_hand
from nearfield_desktop.commands.command import Command, Menu, Shell, only_in
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.modes.kmeans.controls import START_AGAIN, start_again
from nearfield_desktop.playback import SPEEDS, Cue, Playback
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui


class CentresDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, result: Result) -> None:
        super().__init__(parent, Message("Starting centres"))
        self._workspace, self._space = workspace, result.space
        now = centres_as_typed(_start_of(result), result.space)
        self.editor = QPlainTextEdit(now, tabChangesFocus=True)
        self.editor.setAccessibleName(tr("Starting centres"))
        self.editor.selectAll()
        how = tr(
            "Put each centre on a line, as a point's name or as a place ({names}). "
            "This also sets k.",
            names=shortened(", ".join(result.space.names), 80),
        )
        self.lay_out(ui.label(how, wrap=True), self.editor, confirm=Message("Start from these"))
        self.resize(400, 280)

    def confirm(self) -> None:
        """The run waits at its start, for the user to step through it."""
        workspace, centres = self._workspace, typed_centres(self.editor.toPlainText(), self._space)
        if (k := len(centres)) > LARGEST_K:
            raise InputError("k = {k} is over the limit of {limit}. Lower k.", k=k, limit=LARGEST_K)
        pane = with_centres_by_hand(workspace.pane, as_centres(centres), k)
        scene = workspace.scene.with_pane(workspace.active, pane)
        workspace.apply(Message("Type the starting centres"), scene, Cue(0, False))


def _start_of(result: Result) -> Floats:
    steps = result.steps if isinstance(result, KMeansResult) else ()
    given = np.array(result.pane.kmeans.centres or ()).reshape(-1, len(result.space.names))
    return next((step.centres for step in steps if step.kind == "start"), given)


def has_no_steps(workspace: Workspace) -> Message | None:
    return None if workspace.playback.track.paces else Message("There are no steps to play.")


def _transport(
    title: Message, act: Callable[[Playback], None], icon: str | None, *keys: str
) -> Command:
    return Command(
        title,
        lambda window: act(window.workspace.playback),
        keys,
        icon,
        blocked=has_no_steps,
        at_once=True,
    )


def _speed(times: float) -> Command:
    return Command(
        Message("{times:g}×", times=times),
        lambda window: window.workspace.playback.set_speed(times),
        checked=lambda window: window.workspace.playback.speed == times,
    )


def _toggle_pause_at_start(window: Shell) -> None:
    window.workspace.playback.pauses_at_start ^= True


def _cannot_type_centres(workspace: Workspace) -> Message | None:
    result = workspace.result
    no_points = None if result and result.space.X.size else Message("Add some points first.")
    return only_in("kmeans")(workspace) or no_points


def _type_centres(window: Shell) -> None:
    if result := window.workspace.result:
        CentresDialog(window, window.workspace, result).open()


def _toggle_working(window: Shell) -> None:
    workspace = window.workspace
    workspace.change(WORKING.title, "view.working", not workspace.pane.view.working)
    workspace.display.show("points")


PLAY = _transport(Message("Play or pause"), Playback.toggle, "play", "Space")
STEP_FORWARD = _transport(Message("Step forward"), Playback.step_forward, "step-forward", "Right")
STEP_BACK = _transport(Message("Step back"), Playback.step_back, "step-backward", "Left")
TO_START = _transport(Message("To the start"), lambda playback: playback.seek(0), None, "Home")
TO_END = _transport(Message("To the end"), lambda playback: playback.seek(math.inf), None, "End")
SPEED = Menu(Message("Speed"), [_speed(times) for times in SPEEDS])
RUN_AGAIN = Command(
    START_AGAIN,
    lambda window: start_again(window.workspace),
    ("Ctrl+R",),
    blocked=only_in("kmeans"),
)
TYPE_CENTRES = Command(
    Message("Type the starting centres…"), _type_centres, blocked=_cannot_type_centres
)
WORKING = Command(
    Message("Show the working"),
    _toggle_working,
    ("W",),
    checked=lambda window: window.workspace.pane.view.working,
)
PAUSE_AT_START = Command(
    Message("Pause at the start"),
    _toggle_pause_at_start,
    checked=lambda window: window.workspace.playback.pauses_at_start,
)
CANCEL = Command(
    Message("Cancel the work under way"),
    lambda window: window.workspace.cancel_work(),
    ("Ctrl+.",),
    at_once=True,
)

MENU = Menu(
    Message("&Run"),
    [
        *(PLAY, STEP_FORWARD, STEP_BACK, TO_START, TO_END, PAUSE_AT_START, None),
        *(RUN_AGAIN, TYPE_CENTRES, WORKING),
    ],
    unlisted=[CANCEL],
)
