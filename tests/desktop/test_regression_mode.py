import threading

import numpy as np
import pytest

from nearfield.messages import Message
from nearfield.scene.columns import with_ignored
from nearfield_desktop.commands import data, edit, view
from nearfield_desktop.modes.regression import summary


def curve_at(user, x):
    return np.interp(x, *user.frame.picture.over[-1].starts.T)


def test_the_curve_follows_the_brush_and_hovering_shows_its_weights(user):
    user.run(view.SWITCH_MODE[2])
    user.start_afresh()
    user.choose("Method", "Locally weighted")
    user.press((10, 10))
    user.move((90, 50))
    painted = len(user.dataset)  # a brush that is held keeps spraying, so the window never idles
    user.until(
        lambda: user.frame.picture.over and len(user.frame.snapshot.projection.xy) >= painted
    )
    assert user.workspace.result.score is None
    assert curve_at(user, 50) == pytest.approx(30, abs=4)
    user.release((90, 50))
    user.window.toolbox.take("move")
    user.wait()
    user.move((30, 50))
    user.until(lambda: user.frame.picture.detail)
    picture, xs = user.frame.picture, user.frame.snapshot.projection.xy[:, 0]
    assert picture.detail.value == pytest.approx(20, abs=4)
    assert picture.points.strength[np.abs(xs - 30).argmin()] > picture.points.strength[xs.argmax()]
    user.drag((70, 5))
    user.move((20, 5))
    user.wait()
    assert user.frame.picture.detail.value == pytest.approx(40, abs=4)
    user.run(edit.UNPIN)
    assert user.workspace.pane.view.pinned_x is None


def test_a_click_on_the_chart_sets_k_or_the_span(user):
    user.run(view.SWITCH_MODE[2])
    user.summary()
    user.click_chart("R²", 30)
    user.choose("Method", "Locally weighted")
    user.click_chart("R²", 0.5)
    settings = user.workspace.pane.regression
    assert (settings.k, settings.span) == (30, 0.5)
    assert user.control("Cross-validated R²").text() in str(summary(user.workspace.result, ()))


def test_several_features_show_predicted_against_actual(user, tmp_path):
    rows = np.random.default_rng(0).normal(size=(50, 3))
    np.savetxt(tmp_path / "rows.csv", rows, delimiter=",", header="a,b,<i>c", comments="")
    user.run(view.SWITCH_MODE[2])
    user.open(tmp_path / "rows.csv")
    user.choose("Target", "a")
    projection = user.frame.snapshot.projection
    assert np.allclose(
        projection.xy, np.column_stack([rows[:, 0], user.workspace.result.predicted])
    )
    assert projection.editable is None
    user.choose("Predict from", "<i>c")
    projection = user.frame.snapshot.projection
    assert np.allclose(projection.xy, rows[:, [2, 0]]) and projection.editable == (2, 0)


def test_a_fold_with_its_own_scaling_shows_the_curve_that_was_scored(user, tmp_path):
    x = np.random.default_rng(0).uniform(1, 9, 120).round(3)
    np.savetxt(
        tmp_path / "two.csv", np.c_[x, np.sin(x)], "%g", ",", header="dose,response", comments=""
    )
    user.run(view.SWITCH_MODE[2])
    user.open(tmp_path / "two.csv")
    user.workspace.change(view.AXES.title, "regression.show_folds", True)
    user.wait()
    user.workspace.playback.seek(0)
    user.wait()
    result = user.workspace.result
    held = result.score.folds == 0
    on_curve = curve_at(user, user.frame.snapshot.projection.xy[result.score.rows[held], 0])
    assert result.validator.X is None
    assert np.median(np.abs(on_curve - result.score.predicted[held])) < 1e-3


def test_a_column_that_is_chosen_while_the_roles_change_is_refused(user, tmp_path):
    rows = np.random.default_rng(0).normal(size=(30, 4))
    np.savetxt(tmp_path / "four.csv", rows, "%.2f", ",", header="a,b,c,d", comments="")
    user.open(tmp_path / "four.csv")
    user.run(view.SWITCH_MODE[2])
    go_on = threading.Event()  # stands for a large table
    data.rework(
        user.workspace, Message("Change"), lambda scene: go_on.wait() and with_ignored(scene, [0])
    )
    box = user.control("Predict from")
    box.setCurrentIndex(box.findText("a"))
    box.activated.emit(box.currentIndex())
    go_on.set()
    user.wait()
    assert user.notice.startswith("The data changed meanwhile")
    assert user.workspace.result.space.names == ("b", "c")
    assert box.currentText() == "All other features"
