import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent

from nearfield.messages import Message
from nearfield.parallel import checkpoint
from nearfield_desktop.app.application import sample_window
from nearfield_desktop.commands import edit, export, run, view
from nearfield_desktop.render.viewport import Surface, Viewport
from nearfield_desktop.state import live_pane
from nearfield_desktop.workers import Lane


def table_at(path, columns=2, rows=40):
    values = np.random.default_rng(0).normal(size=(rows, columns)).round(3)
    pd.DataFrame(values).add_prefix("v").to_csv(path, index=False)
    return path


def test_the_window_can_appear_before_the_slow_imports():
    code = "import sys; from nearfield_desktop.app import application, cli; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "polars", "pyqtgraph", "chardet", "PIL"} & set(imported)


def test_the_first_thing_played_at_launch_is_a_move(qtbot, monkeypatch):
    """Even when the steps arrive one at a time."""
    analyse, played = live_pane.analyse, []

    def slowly(*arguments, **options):
        for result in analyse(*arguments, **options):
            yield result
            time.sleep(0.06)

    monkeypatch.setattr(live_pane, "analyse", slowly)
    window = sample_window(lambda scene: scene)
    playback = window.workspace.playback
    playback.changed.connect(lambda: playback.playing and played.append(playback.position))
    qtbot.waitUntil(lambda: window.workspace.live.finished_result is not None, timeout=60_000)
    kinds = [step.kind for step in window.workspace.result.steps]
    window.close_for_good()
    window.deleteLater()
    assert played[0] + 1 == kinds.index("move")


def test_assign_and_move_are_separate_steps(user):
    user.workspace.playback.set_speed(8)
    user.key(Qt.Key.Key_Home)
    while user.frame.picture.detail.step.kind != "assign":
        user.key(Qt.Key.Key_Right)
    assigned = user.frame.picture
    user.key(Qt.Key.Key_Right)
    moved = user.frame.picture
    assert np.array_equal(moved.points.colours, assigned.points.colours)
    X, labels = user.workspace.result.space.X, moved.points.colours
    assert moved.centres == pytest.approx(np.array([X[labels == n].mean(axis=0) for n in range(3)]))
    user.key(Qt.Key.Key_Left)
    assert np.array_equal(user.frame.picture.centres, assigned.centres)


def test_a_run_plays_by_itself_unless_told_to_pause(user):
    playback = user.workspace.playback
    playback.set_speed(8)
    was_playing = []
    playback.changed.connect(lambda: was_playing.append(playback.playing))
    user.window.commands.action(run.RUN_AGAIN).trigger()
    user.until(lambda: any(was_playing) and not playback.playing)
    assert playback.position == playback.track.last > 0
    user.run(run.PAUSE_AT_START)
    user.run(run.RUN_AGAIN)
    assert playback.position == 0


@pytest.mark.parametrize("mode", [0, 1])
@pytest.mark.parametrize("distance", ["Euclidean", "Chebyshev"])
def test_every_pixel_has_the_colour_of_its_prediction(user, mode, distance):
    user.run(view.SWITCH_MODE[mode])
    user.choose("Distance", distance)
    user.canvas.zoom(1.7)
    user.wait()
    xs, ys = (axis[::5] for axis in user.canvas.viewport.grid())
    predicted = user.workspace.result.model.predict(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2))
    assert np.array_equal(user.frame.picture.regions.labels[::5, ::5].ravel(), predicted)


def test_an_unlabelled_point_shows_its_predicted_class(user):
    user.run(view.SWITCH_MODE[1])
    user.key("0")
    user.drag((95, 55), tool="point")
    points = user.frame.picture.points
    assert (points.colours[-1], points.hollow[-1], points.hollow[0]) == (2, True, False)


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
def test_a_point_is_drawn_and_picked_at_its_place_at_any_scale(user, ratio):
    user.start_afresh()
    live, usual = user.workspace.live, user.canvas.viewport
    live.surface = Surface(usual.surface.width, usual.surface.height, ratio)
    user.drag((31, 47), tool="point")
    viewport, image, place = (
        user.frame.snapshot.viewport,
        user.frame.image,
        user.frame.snapshot.projection.xy[0],
    )
    assert viewport.pixel == pytest.approx(Viewport(usual.bounds, live.surface).pixel)
    assert place == pytest.approx(usual.to_place(QPointF(user.pixel((31, 47)))), abs=0.01)
    red = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., 2]
    ink = np.where(red < 250, 255.0 - red, 0)
    middle = [(ink * (at + 0.5)).sum() / ink.sum() / ratio for at in np.indices(ink.shape)[::-1]]
    assert middle == pytest.approx(viewport.to_pixels(place), abs=0.2)
    assert red.min() == pytest.approx(QColor(user.frame.snapshot.theme.neutral).red(), abs=2)


def test_a_wide_table_is_shown_by_pca_and_exported_with_its_clusters(user, tmp_path):
    user.open(table_at(tmp_path / "wide.csv", columns=4))
    assert "PC1" in str(user.frame.snapshot.projection.names[0])
    assert not user.window.commands.action(edit.TAKE_TOOL[2]).isEnabled()
    user.workspace.playback.seek(0)
    user.run(export.RESULTS)
    user.pick_file(tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv")
    assert list(exported) == ["v0", "v1", "v2", "v3", "cluster"]
    assert np.array_equal(exported.cluster, user.workspace.result.model.labels_)


def test_a_dropped_file_opens(user, tmp_path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(table_at(tmp_path / "dropped.csv"))])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys))
    user.wait()
    assert len(user.dataset) == 40
    assert user.window.windowTitle() == "dropped.csv[*] – Nearfield"


def test_an_unreadable_file_leaves_the_work_alone(user, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 and no more")
    scene = user.workspace.scene
    user.open(tmp_path / "broken.xlsx")
    assert "broken.xlsx is damaged" in user.notice
    assert user.workspace.scene is scene


def test_nothing_of_one_files_result_appears_with_the_next(user, tmp_path):
    frames = []
    user.workspace.frame_changed.connect(lambda: frames.append(user.frame))
    user.workspace.document.loaded.connect(frames.clear)
    user.window.commands.action(run.RUN_AGAIN).trigger()
    user.open(table_at(tmp_path / "second.csv"))
    assert {len(frame.snapshot.projection.xy) for frame in frames if frame} == {40}


def test_comparing_shares_the_data_and_the_view_but_not_the_settings(user):
    user.run(view.COMPARE)
    user.run(view.SWITCH_MODE[1])
    user.drag((50, 55), tool="point")
    user.canvas.zoom(2)
    user.wait()
    left, right = (live.frame.snapshot for live in user.workspace.panes)
    assert (left.pane.mode, right.pane.mode) == ("kmeans", "knn")
    assert len(left.projection.xy) == len(right.projection.xy) == 601
    assert left.pane.view.bounds == right.pane.view.bounds
    user.run(view.COMPARE)
    assert [pane.mode for pane in user.workspace.scene.panes] == ["knn"]


def test_a_drag_lets_the_running_job_show_and_keeps_only_the_newest_waiting(user):
    lane, shown, go = Lane(user.window), [], threading.Event()
    for number in range(5):
        lane.submit(lambda number=number: go.wait() and number, shown.append, interrupt=False)
    go.set()
    user.until(lambda: not lane.busy)
    assert shown == [0, 4]


def test_cancel_stops_a_task(user):
    def forever():
        while True:
            checkpoint()

    done = []
    user.workspace.tasks.start(Message("Working"), forever, done.append)
    user.until(user.window.status.cancel.isVisible)
    user.qtbot.mouseClick(user.window.status.cancel, Qt.MouseButton.LeftButton)
    user.wait()
    assert not done and not user.window.status.cancel.isVisible()


def test_running_out_of_memory_in_a_job_is_a_notice(user):
    user.workspace.tasks.start(Message("Working"), lambda: np.empty(2**58), print)
    user.wait()
    assert "not enough memory" in user.notice
