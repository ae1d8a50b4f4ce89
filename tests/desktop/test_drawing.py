"""Shapes, and what can be done with a selection."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QComboBox, QSlider

from nearfield.analysis.rows import Group
from nearfield_desktop.canvas import moving
from nearfield_desktop.commands import data, edit, export
from nearfield_desktop.dialogs.classes import ClassesDialog
from tests.desktop.user import LEFT

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
CORNERS = np.array([[40.0, 25], [60, 25], [60, 35], [40, 35]])


def xy(user):
    return user.dataset.flattened.features()


def steps(user):
    return user.workspace.document.history.count()


@pytest.fixture
def drawn(user):
    """Four selected corners of class B, and one point of class A that is left out."""
    user.start_afresh()
    user.key("g", SHIFT)
    for key, places in (("2", CORNERS), ("1", [(10, 10)])):
        user.key(key)
        for place in places:
            user.drag(place, tool="point")
    user.key("g", SHIFT)
    user.drag((30, 20), (70, 20), (70, 40), (30, 40), tool="lasso")
    return user


def drag_handle(user, handle, to):
    at, qtbot = moving.handles(user.canvas.stage)[handle].toPoint(), user.qtbot
    qtbot.mousePress(user.canvas, LEFT, pos=at)
    for stop in (at + QPoint(9, 30), to(at)):
        qtbot.mouseMove(user.canvas, stop)
    qtbot.mouseRelease(user.canvas, LEFT, pos=to(at))
    user.wait()


def test_each_shape_is_one_undo_step_with_the_count_noise_and_class_asked_for(user):
    user.start_afresh()
    user.key("d")
    user.key("2")
    user.click("Tool options")
    user.enter("Points", 300)
    user.control("Roundness", QSlider).setValue(20)
    QApplication.activePopupWidget().close()
    user.drag((20, 30), (25, 20), (30, 40))
    assert np.corrcoef(xy(user).T)[0, 1] > 0.85
    user.click("Tool options")
    stencils = user.control("Shape", QComboBox)
    user.qtbot.keyClick(stencils, Qt.Key.Key_Down)
    user.control("Noise", QSlider).setValue(0)
    QApplication.activePopupWidget().close()
    user.drag((70, 30), (75, 30), (85, 30))
    assert np.hypot(*(xy(user)[300:] - (70, 30)).T) == pytest.approx(15, abs=0.3)
    assert (steps(user), user.dataset.codes.tolist()) == (2, [1] * 600)
    user.run(edit.UNDO)
    user.drag((50, 30))
    assert len(user.dataset) == 600 and xy(user)[300:].mean(axis=0) == pytest.approx((50, 30), 0.01)


@pytest.mark.parametrize(
    ("handle", "by", "factors"),
    [((1, 0), (10, 7), (2, 1)), ((0, -1), (3, 10), (1, 3)), ((1, 1), (-5, 2.5), (0.5, 0.5))],
)
def test_a_handle_scales_the_selection_about_its_middle(drawn, handle, by, factors):
    before = steps(drawn)
    drag_handle(drawn, handle, lambda at: at + drawn.pixel(by) - drawn.pixel((0, 0)))
    assert xy(drawn)[:4] == pytest.approx((CORNERS - (50, 30)) * factors + (50, 30), abs=0.3)
    assert xy(drawn)[4].tolist() == [10, 10] and steps(drawn) == before + 1


def test_the_knob_turns_the_selection_and_on_the_grid_by_whole_steps(drawn):
    drawn.key("g", SHIFT)
    drag_handle(drawn, moving.TURN, lambda at: drawn.pixel((20, 31)))
    assert xy(drawn).tolist() == [[55, 20], [55, 40], [45, 40], [45, 20], [10, 10]]
    drawn.run(edit.UNDO)
    assert np.array_equal(xy(drawn)[:4], CORNERS)


def test_jitter_shakes_only_the_selection(drawn):
    drawn.run(edit.JITTER)
    shifts = np.hypot(*(xy(drawn)[:4] - CORNERS).T)
    assert 0 < shifts.max() < 3 and xy(drawn)[4].tolist() == [10, 10]


def test_copies_lie_beside_each_other_and_undo_is_kept(drawn):
    before = steps(drawn)
    drawn.key("c", CONTROL)
    drawn.key("v", CONTROL)
    drawn.key("v", CONTROL)
    drawn.run(edit.DUPLICATE)
    shifts = xy(drawn)[5:].reshape(3, 4, 2) - CORNERS
    assert shifts == pytest.approx(
        np.ones((3, 4, 2)) * [[[1]], [[2]], [[3]]] * shifts[0, 0], abs=0.05
    )
    assert shifts[0, 0, 0] > 1 and drawn.dataset.codes[5:].tolist() == [1] * 12
    assert drawn.workspace.selection.tolist() == [13, 14, 15, 16] and steps(drawn) == before + 3
    for _ in range(3):
        drawn.run(edit.UNDO)
    assert len(drawn.dataset) == 5


def test_copied_points_paste_exactly_on_a_new_canvas_and_other_text_is_a_new_table(drawn):
    drawn.run(export.COPY_RESULTS)
    drawn.start_afresh()
    drawn.run(edit.PASTE)
    assert np.array_equal(xy(drawn), CORNERS) and steps(drawn) == 1
    for command in (data.PASTE, edit.PASTE):
        drawn.workspace.document.history.setClean()
        drawn.run(command)
        assert steps(drawn) == 0
        QGuiApplication.clipboard().setText("a\tb\n1.5\t2.5\n3.5\t4.5\n5.5\t7.5\n")
    assert drawn.dataset.table.names == ("a", "b")


def test_rows_of_a_wide_table_are_copied_whole(user, tmp_path):
    rows = [f"{n / 7},{n * n % 11 / 3},{n % 5 / 3},{'ab'[n % 2]}" for n in range(30)]
    (tmp_path / "wide.csv").write_text("\n".join(["p,q,r,kind", *rows]))
    user.open(tmp_path / "wide.csv")
    user.workspace.select(np.array([3, 4]))
    user.run(export.COPY_RESULTS)
    user.run(edit.PASTE)
    X = user.workspace.result.space.X
    assert len(X) == 32 and np.array_equal(X[30:], X[3:5])


def test_a_class_is_deleted_and_its_name_is_free_at_once(drawn):
    drawn.workspace.select_group(Group("class", 1))
    drawn.run(edit.CLASSES)
    dialog = drawn.dialog(ClassesDialog)
    drawn.click("Delete A")
    dialog.names[2].setText("A")
    dialog.buttons.accepted.emit()
    drawn.wait()
    assert (drawn.dataset.classes, drawn.dataset.codes.tolist()) == (("B", "A"), [0, 0, 0, 0, -1])
    drawn.run(edit.UNDO)
    assert drawn.dataset.classes == ("A", "B", "C") and drawn.dataset.codes[4] == 0
