"""The map, and rows that are images."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QScrollArea, QToolTip

from nearfield.analysis.result import Memo
from nearfield.analysis.run import final_result
from nearfield.analysis.views import projection
from nearfield.messages import Message
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.lessons import lessons
from nearfield_desktop.canvas.pad import Pad
from nearfield_desktop.commands import data, edit, file, view
from nearfield_desktop.modes.knn.probe import VoteCard
from nearfield_desktop.panels.summary import SummaryView
from nearfield_desktop.render.images import Tiles
from nearfield_desktop.state import live_pane
from tests.core.data.pen_strokes import DIGITS
from tests.desktop.user import LEFT


@pytest.fixture(autouse=True)
def quick_new_maps(monkeypatch):
    projection._finished.clear()
    monkeypatch.setattr(live_pane, "LEAST_SECONDS", 0)


def start(user, name):
    user.workspace.document.load(lessons()[name].scene(), name)
    user.wait()


def test_the_map_stays_as_it_is_in_another_mode(user):
    start(user, "map")
    xy = user.frame.snapshot.projection.xy
    assert user.frame.snapshot.projection.is_map
    user.run(view.SWITCH_MODE[0])
    assert np.array_equal(user.frame.snapshot.projection.xy, xy)
    assert user.frame.picture.regions is None and len(user.frame.picture.centres) == 3


@pytest.mark.parametrize(("tool", "row"), [("move", 17), ("lasso", 31)])
def test_hovering_an_embedding_shows_its_sentence_and_none_of_its_numbers(
    user, tmp_path, tool, row
):
    sentence = "Why has my <b>card</b> still not come, when I asked for it {} days ago?"
    lines = [",".join([*(f"e{at}" for at in range(80)), "text"])]
    for n, numbers in enumerate(np.random.default_rng(0).normal(size=(60, 80))):
        lines.append(",".join([*map("{:.4f}".format, numbers), f'"{sentence.format(n)}"']))
    (tmp_path / "embedded.csv").write_text("\n".join(lines))
    user.open(tmp_path / "embedded.csv")
    user.window.toolbox.take(tool)
    user.move(user.frame.snapshot.projection.xy[row])
    user.until(lambda: f"{row} days ago?" in " ".join(QToolTip.text().split()))
    assert "&lt;b&gt;card" in QToolTip.text() and "e0" not in QToolTip.text()


def wide_table(path, rows=120, columns=30):
    """Three groups, 40 rows each, that no plane holds much of."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns)) + 6 * np.eye(3, columns).repeat(rows // 3, axis=0)
    header = ",".join(f"e{at}" for at in range(columns))
    np.savetxt(path, X, "%.3f", ",", header=header, comments="")
    return path


def around(xy):
    (left, bottom), (right, top) = xy.min(axis=0) - 0.02, xy.max(axis=0) + 0.02
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def test_the_map_is_offered_where_the_plane_shows_little_and_changes_no_result(
    user, tmp_path, monkeypatch
):
    monkeypatch.setattr(live_pane, "LEAST_SECONDS", 1)
    offer = user.window.axes.map_offer
    start(user, "iris")
    assert not offer.isVisible()
    user.open(wide_table(tmp_path / "wide.csv"))
    result, seen = user.workspace.result, set()
    user.workspace.frame_changed.connect(
        lambda: seen.add(str(user.frame.snapshot.projection.names[1]))
    )
    user.qtbot.mouseClick(offer, LEFT)
    user.wait()
    assert seen >= {"Unfinished map", "Map of neighbours"} and not offer.isVisible()
    assert user.workspace.result is result and user.frame.picture.regions is None
    assert "the model uses every feature" in str(user.frame.snapshot.projection.names[0])
    user.run(edit.UNDO)
    assert user.frame.snapshot.projection.plane and user.frame.picture.regions


def test_the_map_is_one_of_the_axes(user):
    start(user, "iris")
    user.click("Axes")
    user.choose("Vertical", "Map")
    assert (
        user.frame.snapshot.projection.is_map and user.control("Horizontal").currentText() == "Map"
    )
    names = user.workspace.result.space.names
    user.choose("Vertical", names[0])
    assert user.frame.snapshot.projection.names == (names[1], names[0])
    user.choose("Horizontal", "Map")
    user.choose("Horizontal", user.control("Horizontal").itemText(0))
    assert str(user.frame.snapshot.projection.names[0]).startswith("PC1")


def test_a_cancelled_map_says_so_and_can_be_finished(user, tmp_path, monkeypatch):
    monkeypatch.setattr(live_pane, "LEAST_SECONDS", 100)
    user.open(wide_table(tmp_path / "wide.csv", columns=31))
    user.window.commands.action(data.MAP).trigger()
    user.until(lambda: user.frame.snapshot.projection.is_map)
    user.workspace.cancel_work()
    user.wait()
    assert str(user.frame.snapshot.projection.names[1]) == "Unfinished map"
    assert user.notice == "The map was stopped before it had settled."
    monkeypatch.setattr(live_pane, "LEAST_SECONDS", 0)
    user.window.notice.shown.offer[1]()
    user.wait()
    assert str(user.frame.snapshot.projection.names[1]) == "Map of neighbours"


def test_circle_a_few_rows_on_the_map_and_knn_labels_the_rest(user, tmp_path):
    user.open(wide_table(tmp_path / "wide.csv"))
    user.run(data.MAP)
    xy, groups = user.frame.snapshot.projection.xy, np.arange(120) // 40
    user.workspace.edit_classes(Message("Classes"), replace(user.dataset, classes=("a", "b", "c")))
    for code in range(3):
        own = xy[groups == code]
        user.window.toolbox.choose_class(code)
        user.drag(*around(own[np.argsort(own[:, 0])[:12]]), tool="lasso")
        user.run(edit.RELABEL)
    user.run(view.SWITCH_MODE[1])
    assert 36 <= len(user.workspace.result.training) < 100
    assert np.array_equal(user.frame.picture.points.colours, groups)
    assert np.array_equal(user.frame.snapshot.projection.xy, xy)
    user.drag(xy[7], tool="move")
    assert user.workspace.result.pinned.row == 7


def test_erasing_moves_no_other_point_and_a_saved_scene_has_the_same_map(user, tmp_path):
    user.open(wide_table(tmp_path / "wide.csv"))
    user.run(data.MAP)
    xy = user.frame.snapshot.projection.xy
    save_scene(user.workspace.scene, tmp_path / "map.nearfield")
    user.drag(xy[0], tool="eraser")
    left = xy[user.dataset.ids]
    assert len(left) < len(xy) and np.array_equal(user.frame.snapshot.projection.xy, left)
    projection._finished.clear()
    scene = load_scene(tmp_path / "map.nearfield")
    (pane,) = scene.panes
    assert np.array_equal(final_result(scene.dataset, pane).projection(pane.view, Memo()).xy, xy)


def marks(user, kind):
    return [mark for mark in user.frame.picture.over if isinstance(mark, kind)]


def test_centres_are_images_that_follow_the_playhead(user):
    start(user, "digits")
    user.workspace.playback.seek(np.inf)  # a lesson opens paused
    user.wait()
    (last,) = marks(user, Tiles)
    centres = user.workspace.result.model.cluster_centers_
    assert np.abs(last.greys.reshape(10, 64) - 255 * (1 - centres / 16)).max() <= 0.5
    user.workspace.playback.seek(11)
    user.wait()
    assert not np.array_equal(marks(user, Tiles)[0].greys, last.greys)
    user.move(user.frame.snapshot.projection.xy[0])
    user.until(lambda: "<img" in QToolTip.text())
    assert "pixel_0" not in QToolTip.text()


def test_a_drawn_digit_is_voted_on_and_is_one_step_to_undo(user):
    start(user, "digits")
    (pad,) = user.canvas.findChildren(Pad)
    assert not pad.isVisible()
    user.run(view.SWITCH_MODE[1])
    first, *rest = (QPoint(round(x) + 30, round(y) + 15) for x, y in DIGITS["3"][0])
    user.qtbot.mousePress(pad.area, LEFT, pos=first)
    for place in rest:
        user.qtbot.mouseMove(pad.area, place)
    user.qtbot.mouseRelease(pad.area, LEFT, pos=rest[-1])
    user.wait()
    (card,) = marks(user, VoteCard)
    assert str(card.sentences[0]).startswith("“3” wins") and len(card.tiles) == 1 + 5
    user.run(edit.UNDO)
    assert user.workspace.pane.mode == "knn" and user.workspace.pane.knn.pin is None
    assert pad.area.strokes == []


@pytest.mark.parametrize("command", [view.SHOW_VIEW["table"], file.OPEN])
def test_the_pad_lets_go_when_a_key_takes_the_mouse_from_it(user, command):
    start(user, "digits")
    user.run(view.SWITCH_MODE[1])
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.qtbot.mousePress(user.control("Drawing pad"), LEFT)
    user.run(command)
    user.qtbot.waitUntil(lambda: not user.workspace.document.in_gesture)
    assert user.workspace.pane.knn.pin is not None


def test_the_user_can_give_the_images_shape_or_switch_them_off(user, tmp_path):
    user.open(wide_table(tmp_path / "wide.csv"))
    user.click("Axes")
    for choice, shapes in (("6 wide and 5 high", [(3, 5, 6)]), ("They are not images", [])):
        user.choose("Rows as images", choice)
        assert [mark.greys.shape for mark in marks(user, Tiles)] == shapes


def test_both_halves_of_a_comparison_have_the_same_map(user):
    start(user, "map")
    user.run(view.COMPARE)
    user.run(view.SWITCH_MODE[0])
    left, right = (live.frame.snapshot for live in user.workspace.panes)
    assert (left.pane.mode, right.pane.mode) == ("knn", "kmeans")
    assert right.projection.is_map and np.array_equal(left.projection.xy, right.projection.xy)
    (pad,) = user.window.canvases[0].findChildren(Pad)
    assert pad.isVisible() and not pad.area.isVisible()
    user.qtbot.mouseClick(pad.fold, LEFT)
    assert pad.area.isVisible() and pad.rect().contains(pad.area.geometry())


def test_the_summary_of_another_mode_opens_at_its_top(user):
    start(user, "digits")
    for mode in view.SWITCH_MODE[:2]:
        user.run(view.SHOW_VIEW["points"])
        user.run(mode)
        user.canvas.setFocus()
        user.run(view.SHOW_VIEW["summary"])
        user.summary()
    bar = user.window.findChild(SummaryView).findChild(QScrollArea).verticalScrollBar()
    assert bar.value() == 0 < bar.maximum()
