"""Tuning as the side panel and the command line show it."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QCheckBox

from nearfield.analysis.supervised import score_lines
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import edit, export, view
from tests.core.analysis.test_tuned_analysis import MODES, mixed
from tests.desktop.sheet import Sheet


def open_in(user, tmp_path, mode, frame):
    frame.to_csv(tmp_path / "table.csv", index=False)
    user.open(tmp_path / "table.csv")
    user.run(view.SWITCH_MODE[1 + MODES.index(mode)])


@pytest.mark.parametrize("mode", MODES)
def test_the_panel_shows_what_was_chosen_and_keeps_what_is_picked(user, tmp_path, mode):
    open_in(user, tmp_path, mode, mixed(mode, noise=1.2))
    tuned, found = user.workspace.result, user.control("What tuning found")
    assert user.control("Target").currentText() == "target" and "plan" in found.text()
    assert user.control("Neighbours, k").value() == tuned.settings.k != 5
    assert user.control("Distance").currentText() == "Learned"
    assert user.control("Axes").text().endswith("· Learned distance")
    user.enter("Neighbours, k", 5)
    assert user.workspace.result.model.n_neighbors == 5 and found.text() == "Set by you: k"
    assert user.workspace.result.space is tuned.space  # the weights were not learned again
    user.click("Tune every setting")
    assert user.control("Neighbours, k").value() == tuned.settings.k
    user.control("Tune automatically").click()
    user.wait()
    assert (
        not user.workspace.result.is_tuned and user.control("Distance").currentText() == "Euclidean"
    )


def test_the_folds_are_under_more(user, tmp_path):
    open_in(user, tmp_path, "knn", mixed("knn", 320))
    user.click("More")
    user.choose("Scored on", "Leave one out")
    result = user.workspace.result
    assert len(result.score.by_fold) == 10 and "only 10" in " ".join(map(str, score_lines(result)))


def test_the_timeline_plays_the_rows_drawing_apart(user, tmp_path):
    def overlap():
        xy, is_yes = user.frame.snapshot.projection.xy, result.space.codes == 0
        gap = np.linalg.norm(xy[is_yes].mean(axis=0) - xy[~is_yes].mean(axis=0))
        return (xy[is_yes].std(axis=0) + xy[~is_yes].std(axis=0)).max() / gap

    open_in(user, tmp_path, "knn", mixed("knn"))
    user.control("Watch it learn").click()
    user.wait()
    result, playback, seen = user.workspace.result, user.workspace.playback, []
    for position in (0, playback.track.last):
        playback.seek(position)
        user.wait()
        seen.append(overlap())
    assert seen[1] < seen[0] / 1.5
    assert f"Held-out accuracy: {result.score.value:.1%}" in str(user.frame.picture.caption)


def test_a_regression_can_be_watched_and_its_folds_shown(user, tmp_path):
    open_in(user, tmp_path, "regression", mixed("regression"))
    user.control("Watch it learn").click()
    user.wait()
    score, playback, errors = user.workspace.result.score, user.workspace.playback, []
    for position in (0, playback.track.last):
        playback.seek(position)
        user.wait()
        actual, predicted = user.frame.snapshot.projection.xy.T
        errors.append(np.sqrt(np.mean((predicted - actual) ** 2)))
    assert errors[0] > 1.2 * errors[1] and errors[1] == pytest.approx(score.rmse)
    assert f"Held-out R²: {score.value:.2f}" in str(user.frame.picture.caption)
    assert not user.control("Show the folds").isEnabled()
    for box in ("Watch it learn", "Show the folds"):
        user.control(box).click()
        user.wait()
    playback.seek(1)
    user.wait()
    assert (np.flatnonzero(user.frame.picture.points.hollow) == score.rows[score.folds == 1]).all()


def test_the_target_is_one_choice_away(user, tmp_path):
    open_in(user, tmp_path, "knn", mixed("knn"))
    user.choose("Target", "b")
    assert "measurements" in user.notice and user.control("Target").currentText() == "target"
    user.choose("Target", "plan")
    result = user.workspace.result
    assert result.target_name == "plan" and "target" in result.importances
    user.run(edit.UNDO)
    assert user.control("Target").currentText() == "target"


def test_classes_can_be_treated_equally_where_one_is_rare(user, tmp_path):
    def offered():
        boxes = user.window.findChildren(QCheckBox)
        return any(box.isVisible() and box.text() == "Treat classes equally" for box in boxes)

    frame = mixed("knn")
    open_in(user, tmp_path, "knn", frame)
    assert not offered()
    open_in(user, tmp_path, "knn", frame[(frame.target == "no") | (frame.index < 40)])
    user.control("Treat classes equally").click()
    user.wait()
    assert offered() and user.workspace.result.model.balanced


def test_another_file_is_previewed_with_its_score(user, tmp_path):
    frame = mixed("knn")
    frame[200:].assign(target=frame.target.str.upper()).to_csv(tmp_path / "new.csv", index=False)
    open_in(user, tmp_path, "knn", frame[:200])
    user.run(export.LABEL_ANOTHER)
    user.pick_file(tmp_path / "new.csv")
    said, shown = user.control("About the other file").text(), Sheet(user).column("Predicted")[0]
    user.click("Export these rows…")
    user.dialog().buttons.accepted.emit()
    user.pick_file(tmp_path / "out.csv")
    out = pd.read_csv(tmp_path / "out.csv")
    accuracy = (out.predicted == out.target.str.lower()).mean()
    assert f"100 rows that have “target”: {accuracy:.1%}" in said and accuracy > 0.8
    assert shown == out.predicted[0]


@pytest.mark.parametrize(
    ("mode", "line"),
    [
        ("knn", r"Cross-validated accuracy: 9\d\.\d%"),
        ("regression", r"Cross-validated R²: 0\.[89]\d"),
    ],
)
def test_the_command_line_names_the_target_and_agrees_with_the_window(
    user, tmp_path, capsys, mode, line
):
    open_in(user, tmp_path, mode, mixed(mode))
    source, out = str(tmp_path / "table.csv"), str(tmp_path / "out.csv")
    assert main([source, "--mode", mode, "--export", out]) == 0
    printed, result = capsys.readouterr().out.splitlines(), user.workspace.result
    assert "Target: target." in printed and any(re.fullmatch(line, each) for each in printed)
    assert str(result.score.lines()[0]) in printed
    expected = pd.Series(result.predicted)
    if mode == "knn":
        expected = expected.map(dict(enumerate(user.dataset.classes)))
    assert pd.read_csv(out).predicted.tolist() == pytest.approx(expected.tolist())
    assert main([source, "--mode", mode, "--apply", source, "--export", out]) == 0
    assert "on the 300 rows that have “target”" in capsys.readouterr().out


def test_a_regression_that_is_left_with_one_column_draws_its_curve(user, tmp_path):
    frame = mixed("regression")[[*"abc"]]
    open_in(user, tmp_path, "regression", frame.assign(target=(frame.b + frame.c).round(3)))
    user.workspace.display.show("points")
    user.wait()
    assert user.workspace.result.space.names == ("a",) and user.frame.picture.over
