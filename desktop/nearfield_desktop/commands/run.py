"""The Run menu."""

import math
from collections.abc import Callable

from nearfield.messages import Message
from nearfield_desktop.base.playback import SPEEDS, Playback
from nearfield_desktop.commands.command import Command, Menu, only_in
from nearfield_desktop.commands.shell import Shell
from nearfield_desktop.dialogs.centres import CentresDialog
from nearfield_desktop.modes.kmeans.controls import run_again


def has_no_steps(window: Shell) -> Message | None:
    return None if window.workspace.playback.track.paces else Message("There are no steps to play.")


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


def _cannot_type_centres(window: Shell) -> Message | None:
    result = window.workspace.result
    has_points = result is not None and result.space.X.size
    return only_in("kmeans")(window) or (None if has_points else Message("Add some points first."))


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
TO_START = _transport(
    Message("To the start"), lambda playback: playback.seek(0), "skip-previous", "Home"
)
TO_END = _transport(
    Message("To the end"), lambda playback: playback.seek(math.inf), "skip-next", "End"
)
SPEED = Menu(Message("Speed"), [_speed(times) for times in SPEEDS])
RUN_AGAIN = Command(
    Message("Run again"),
    lambda window: run_again(window.workspace),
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
        PLAY,
        STEP_FORWARD,
        STEP_BACK,
        TO_START,
        TO_END,
        SPEED,
        None,
        RUN_AGAIN,
        TYPE_CENTRES,
        WORKING,
        PAUSE_AT_START,
        CANCEL,
    ],
)
