import threading
from typing import get_args

import pytest

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.run import ANALYSES
from nearfield.export.results import RESULT_COLUMNS
from nearfield.export.script import MODEL_LINES
from nearfield.messages import Message
from nearfield.scene.settings import ModeName, ModeSettings, Pane
from nearfield.summary.run import SUMMARIES
from nearfield_desktop.modes import MODES


@pytest.mark.parametrize("mode", get_args(ModeName))
def test_each_mode_has_its_settings_and_its_line_in_every_table(mode):
    assert isinstance(Pane(mode).settings, ModeSettings)
    assert mode in ANALYSES
    assert mode in SUMMARIES
    assert mode in RESULT_COLUMNS
    assert mode in MODEL_LINES
    assert mode in MODES


def switch(user, mode):
    """Without waiting for the new mode's result."""
    user.workspace.change(Message("Switch mode"), "mode", mode)


@pytest.mark.parametrize(("tool", "own", "other"), [("centres", "kmeans", "regression")])
def test_a_tool_is_put_down_the_moment_that_its_mode_ends(user, tool, own, other):
    switch(user, own)
    user.wait()
    user.window.toolbox.take(tool)
    switch(user, other)
    assert user.window.toolbox.tool == "move"


@pytest.mark.parametrize("mode", ["knn", "regression"])
def test_cancelling_after_a_change_of_mode_leaves_nothing_of_the_old_one(user, mode):
    assert user.frame.picture.centres is not None
    go_on = threading.Event()  # stands for a kernel that is compiling, and cannot be stopped
    user.workspace.live.computing.submit(go_on.wait, print)
    switch(user, mode)
    user.workspace.cancel_work()
    go_on.set()
    user.wait()
    assert not isinstance(user.workspace.result, KMeansResult)
    assert not user.workspace.playback.track.paces
    assert user.frame is None or user.frame.picture.centres is None


def test_a_stroke_ends_though_a_change_of_mode_that_was_waiting_cuts_it_short(user):
    go_on = threading.Event()  # stands for a slow edit
    user.workspace.edits.put(lambda dataset: go_on.wait(), print)
    switch(user, "regression")
    user.window.toolbox.take("brush")
    user.press((0, 0))
    go_on.set()
    user.wait()
    user.release((0, 0))
    user.wait()
    assert user.workspace.pane.mode == "regression" and not user.workspace.document.in_gesture
