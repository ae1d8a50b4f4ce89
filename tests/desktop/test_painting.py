import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QSlider

from nearfield.analysis.run import final_result
from nearfield_desktop.commands import edit, export, view
from nearfield_desktop.state import document
from tests.desktop.user import RIGHT


def xy(user):
    return user.workspace.result.space.raw


def turn_wheel(widget, at):
    plain = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase)
    QApplication.sendEvent(widget, QWheelEvent(at, at, QPoint(), QPoint(0, 240), *plain, False))


def test_paint_undo_export_gives_the_rows_on_screen(user, tmp_path):
    user.start_afresh()
    for key, x in zip("123", (20, 50, 80), strict=True):
        user.key(key)
        user.drag((x, 20), (x, 40))
    user.run(edit.UNDO)
    user.run(export.DATA)
    user.pick_file(tmp_path / "painted.csv")
    exported = pd.read_csv(tmp_path / "painted.csv")
    assert list(exported) == ["x", "y", "label"]
    assert exported[["x", "y"]].to_numpy() == pytest.approx(xy(user))
    assert exported.label.tolist() == np.where(exported.x < 35, "A", "B").tolist()


def test_a_quick_stroke_has_no_gaps_and_is_one_undo_step(user):
    user.start_afresh()
    user.drag((10, 30), (90, 30))
    painted = xy(user)
    assert np.histogram(painted[:, 0], 5, (10, 90))[0].min() > 5
    user.run(edit.UNDO)
    assert len(user.dataset) == 0
    user.run(edit.REDO)
    assert np.array_equal(xy(user), painted)


def test_a_click_adds_a_point_under_the_mouse(user):
    user.start_afresh()
    user.drag((31, 47), tool="point")
    assert xy(user) == pytest.approx(np.array([[31, 47]]), abs=user.canvas.viewport.pixel[0])


def test_a_stroke_goes_on_from_the_centres_on_screen(user):
    user.workspace.playback.seek(4)
    user.wait()
    on_screen, bounds = user.frame.picture.centres, user.canvas.viewport.bounds
    user.drag((90, 5), tool="point")
    assert np.array_equal(user.workspace.result.steps[0].centres, on_screen)
    assert user.canvas.viewport.bounds.left == pytest.approx(bounds.left)
    afresh = final_result(user.dataset, user.workspace.pane)
    assert np.array_equal(afresh.model.labels_, user.workspace.result.model.labels_)


def test_the_eraser_and_the_relabel_brush_reach_as_far_as_their_rim(user):
    before, reach = xy(user), user.window.toolbox.size * user.canvas.viewport.pixel[0]
    user.drag((22, 40), tool="eraser")
    gaps = np.hypot(*(before - (22, 40)).T)
    assert (gaps > 1.05 * reach).sum() <= len(user.dataset) <= (gaps > 0.95 * reach).sum() < 600
    user.drag((77, 41), tool="relabel")
    near = np.hypot(*(xy(user) - (77, 41)).T) < 0.95 * reach
    assert set(user.workspace.result.space.codes[near]) == {0}


def test_the_lasso_moves_relabels_and_deletes(user):
    user.start_afresh()
    for place in ((20, 20), (24, 24), (70, 40)):
        user.drag(place, tool="point")
    user.drag((10, 10), (35, 10), (35, 35), (10, 35), tool="lasso")
    user.drag((22, 22), (32, 42))
    assert xy(user) == pytest.approx(np.array([[30, 40], [34, 44], [70, 40]]), abs=0.4)
    user.run(edit.RELABEL)
    assert user.dataset.codes.tolist() == [0, 0, -1]
    user.drag((70, 40))
    user.key(Qt.Key.Key_Delete)
    assert user.dataset.ids.tolist() == [0, 1]


def test_the_brush_lets_go_of_a_selection(user):
    user.drag((0, 20), (45, 20), (45, 60), (0, 60), tool="lasso")
    user.key("V")
    assert user.frame.picture.points.strength.min() < 255
    user.key("B")
    assert user.workspace.selection is user.frame.picture.points.strength is None


def test_centres_are_dragged_placed_and_removed(user):
    user.drag(user.frame.picture.centres[0], (90, 10), tool="centres")
    settings = user.workspace.pane.kmeans
    assert (settings.start, settings.refine) == ("hand", False)
    assert settings.centres[0] == pytest.approx((90, 10), abs=0.4)
    user.drag((10, 10))
    assert len(user.frame.picture.centres) == user.workspace.pane.kmeans.k == 4
    user.drag(user.frame.picture.centres[1], button=RIGHT)
    assert len(user.frame.picture.centres) == user.workspace.pane.kmeans.k == 3


def test_a_start_by_hand_waits_for_all_its_centres(user):
    user.choose("Start", "Placed by hand")
    for place in ((10, 10), (50, 50)):
        user.drag(place)
    assert "Still to place: 1" in str(user.workspace.result.hint)
    user.drag((90, 10))
    assert user.workspace.result.model.cluster_centers_.shape == (3, 2)


def test_a_centre_too_many_stays_in_sight_and_can_be_removed(user):
    user.start_afresh()
    for x in (20, 50, 80):
        user.drag((x, 20), tool="point")
    user.drag((50, 50), tool="centres")
    assert "k = 4 is more than" in str(user.workspace.result.hint)
    assert len(user.frame.picture.centres) == 4
    user.drag((50, 50), button=RIGHT)
    assert sorted(user.workspace.result.model.labels_) == [0, 1, 2]


def test_panning_and_zooming_are_no_edits(user):
    at, width = QPointF(user.pixel((30, 30))), user.canvas.viewport.pixel[0]
    under_mouse = user.canvas.viewport.to_place(at)
    turn_wheel(user.canvas, at)
    for kind in (QSlider, QAbstractSpinBox):  # these pass under it as the panel scrolls
        turn_wheel(user.control("Clusters, k", kind), QPointF(5, 5))
    assert user.canvas.viewport.pixel == pytest.approx(width / 1.44)
    assert user.canvas.viewport.to_place(at) == pytest.approx(under_mouse)
    user.drag((30, 30), (40, 30), button=RIGHT)
    assert user.pixel((30, 30)).x() > at.x() + 50
    user.key("F")
    assert user.canvas.viewport.pixel[0] == pytest.approx(width)
    assert not user.workspace.document.modified


def test_classes_are_added_renamed_and_recoloured(user):
    user.run(view.SWITCH_MODE[1])
    user.run(edit.CLASSES)
    dialog = user.dialog()
    dialog.add_class()
    dialog.recolour(0, QColor("#123456"))
    dialog.names[0].setText("B")
    dialog.buttons.accepted.emit()
    assert "used twice" in dialog.problem.text()
    dialog.names[0].setText("<b>=1+1")
    dialog.buttons.accepted.emit()
    user.wait()
    assert user.dataset.classes == ("<b>=1+1", "B", "C", "D")
    assert user.frame.picture.palette[0] == "#123456"


def test_axes_take_names_and_ranges(user):
    user.start_afresh()
    user.run(view.AXES)
    dialog, texts = user.dialog(), ("age", "pay", "20", "70", "0", "9e4")
    for field, text in zip(dialog.names + dialog.limits, texts, strict=True):
        field.setText(text)
    dialog.buttons.accepted.emit()
    user.wait()
    user.drag((45, 60_000), tool="point")
    assert user.dataset.flattened.names == ("age", "pay")
    assert xy(user)[0] == pytest.approx((45, 60_000), rel=0.01)
    assert user.workspace.result.space.recipe.scaling.kind == "range"


def test_undo_forgets_the_oldest_steps_past_its_cap(user, monkeypatch):
    monkeypatch.setattr(document, "UNDO_BYTES", 10)
    for place in ((22, 40), (50, 17), (77, 41)):
        before = len(user.dataset)
        user.drag(place, tool="eraser")
    for _ in range(3):
        user.run(edit.UNDO)
    assert len(user.dataset) == before < 600
    assert user.workspace.document.modified
