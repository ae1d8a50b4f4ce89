"""The Table view: looking through the rows, and typing into them."""

import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from nearfield.analysis import regression
from nearfield.analysis.rows import Group, Subset
from nearfield.messages import Message
from nearfield.parallel import checkpoint
from nearfield.scene.scene import Scene
from nearfield.scene.shaping import with_one_row_per
from nearfield_desktop.commands import edit, view
from nearfield_desktop.modes.kmeans.picture import shown_in
from nearfield_desktop.state.document import DATA_CHANGED
from tests.desktop.sheet import Sheet
from tests.desktop.user import LEFT

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def sort_by(user, sheet, title):
    header = sheet.grid.horizontalHeader()
    at = QPoint(header.sectionViewportPosition(sheet.place(title)) + 20, 8)
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=at)
    user.wait()


def test_the_table_and_the_canvas_share_the_selection(user, shop):
    user.workspace.select(np.array([0]))
    user.run(edit.DELETE)
    sheet = Sheet(user)
    assert sheet.column("id")[:2] == ["00002", "00003"]
    sheet.click(0)
    sheet.click(2, keys=SHIFT)
    sheet.click(1, keys=CTRL)
    assert user.workspace.selection.tolist() == [1, 3]
    user.run(view.SHOW_VIEW["points"])
    user.drag(user.frame.snapshot.projection.xy[-1], tool="lasso")
    user.run(view.SHOW_VIEW["table"])
    assert np.flatnonzero(sheet.grid.marked).tolist() == [28]
    assert sheet.grid.verticalScrollBar().value() > 0
    user.choose("Rows to list", "Selected rows")
    assert sheet.column("id") == ["00030"]


def test_a_heading_sorts_up_then_down_then_not_at_all(user, shop):
    sheet = Sheet(user)
    written = sheet.column("income")
    numbers = sorted((text for text in written if text != "N/A"), key=float)
    for expected in ([*numbers, "N/A"], [*numbers[::-1], "N/A"], written):
        sort_by(user, sheet, "income")
        assert sheet.column("income") == expected


def test_typing_down_a_sorted_column_skips_no_row(user, shop):
    sheet = Sheet(user)
    sort_by(user, sheet, "income")
    first = sheet.column("id")[:3]
    sheet.click(0, "income")
    for value in ("9000001", "9000002", "9000003"):
        sheet.type(value + "\n")
    typed = dict(zip(sheet.column("id"), sheet.column("income"), strict=True))
    assert [typed[name] for name in first] == ["9000001", "9000002", "9000003"]


@pytest.fixture
def tuning(user, shop, monkeypatch):
    """A regression that gives only a first answer for as long as this event is cleared."""
    go_on, stages = threading.Event(), regression.stages

    def held_up(*given):
        yield replace(next(stages(*given)), finished=False)
        while not go_on.wait(0.01):
            checkpoint()
        yield from stages(*given)

    go_on.set()
    monkeypatch.setattr(regression, "stages", held_up)
    user.run(view.SWITCH_MODE[2])
    yield go_on
    go_on.set()


def enter(user, sheet, text):
    """Type into a cell, and wait only until the rows show it."""
    before = sheet.model.listing.source.dataset
    user.qtbot.keyClick(sheet.grid, text[0])
    user.qtbot.keyClicks(user.window.focusWidget(), text[1:])
    user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)
    user.until(lambda: sheet.model.listing.source.dataset is not before)


@pytest.mark.parametrize("order", ["Row", "Predicted"])
def test_typing_goes_on_down_its_column_while_the_results_are_awaited(user, tuning, order):
    sheet = Sheet(user)
    sort_by(user, sheet, order)
    names, place = sheet.column("id"), sheet.place("<b>x</b>")
    sheet.click(3, "<b>x</b>")
    tuning.clear()
    for value in ("901.5", "902.5"):
        enter(user, sheet, value)
    assert sheet.column("id") == names and sheet.place("<b>x</b>") == place
    assert set(sheet.column("Predicted")) == {""}
    tuning.set()
    user.wait()
    sheet.type("903.5\n")
    typed = dict(zip(sheet.column("id"), sheet.column("<b>x</b>"), strict=True))
    assert [typed[name] for name in names[3:6]] == ["901.5", "902.5", "903.5"]


def test_sorting_moves_no_column_while_the_results_are_awaited(user, tuning):
    sheet = Sheet(user)
    place, header = sheet.place("<b>x</b>"), sheet.grid.horizontalHeader()
    sheet.click(3, "<b>x</b>")
    tuning.clear()
    enter(user, sheet, "901.5")
    header.sectionClicked.emit(place)
    user.until(lambda: sheet.column("<b>x</b>")[-1] == "901.5")
    assert sheet.place("<b>x</b>") == place


def test_an_edited_row_stays_in_a_narrowed_list_until_that_is_refreshed(user, shop, tmp_path):
    sheet = Sheet(user)
    user.choose("Rows to list", "Class plain")
    sort_by(user, sheet, "income")
    names = sheet.column("id")
    sheet.click(1, "class")
    sheet.press(Qt.Key.Key_Backspace)
    sheet.type("other\n")
    assert sheet.column("id") == names and sheet.column("class")[:3] == ["plain", "other", "plain"]
    sheet.click(2)
    user.run(edit.DELETE)
    user.run(edit.UNDO)
    assert sheet.column("id") == names
    user.click("Export these rows…")
    user.dialog().buttons.accepted.emit()
    user.pick_file(tmp_path / "listed.csv")
    assert [*pd.read_csv(tmp_path / "listed.csv", sep=";", dtype=str)["id"]] == names
    user.click("Refresh the list")
    assert sheet.column("id") == [names[0], *names[2:]]


def test_a_list_that_was_taken_from_a_result_ends_with_it(user, shop):
    sheet = Sheet(user)
    user.workspace.show_rows(Subset(Message("Typical"), np.array([7, 3, 5])))
    user.wait()
    sheet.click(0, "income")
    sheet.type("1\n")
    assert len(sheet.column("id")) == 3
    user.enter("Clusters, k", 4)
    assert len(sheet.column("id")) == 30


def test_the_cursor_stays_in_its_column_when_another_one_goes(user, shop):
    user.run(view.SWITCH_MODE[1])
    sheet = Sheet(user)
    place = sheet.place("class")
    sheet.click(0, "class")
    sheet.type("third\n")  # only two classes have a column of probability
    sheet.type("fourth\n")
    assert sheet.place("class") != place and sheet.column("class")[:2] == ["third", "fourth"]


def test_a_class_and_some_text_narrow_the_rows_together(user, shop):
    sheet = Sheet(user)
    user.choose("Rows to list", "Class plain")
    assert sheet.column("id") == [f"{row:05}" for row in range(2, 31, 2)]
    user.qtbot.keyClicks(user.control("Find text"), "n/a")
    user.until(lambda: sheet.column("id") == ["00002"])
    assert sheet.view.count.text() == "1 of 30 rows"


def test_mid_run_the_clusters_are_the_canvases_and_the_table_says_so(user):
    sheet, steps = Sheet(user), user.workspace.result.steps
    final = sheet.column("Cluster")
    assert not sheet.view.mid_run.isVisible()
    user.workspace.playback.seek(0)
    user.wait()
    assert set(sheet.column("Cluster")) == {""}
    user.workspace.playback.seek(next(at for at, it in enumerate(steps) if it.kind == "assign"))
    user.wait()
    assert final != sheet.column("Cluster") == list(map(str, shown_in(user.frame).labels))
    assert sheet.view.mid_run.isVisible() and "Round 1, assign" in sheet.view.mid_run.text.text()


def test_a_cluster_that_is_exported_mid_run_is_that_of_the_finished_run(user, tmp_path):
    workspace, _ = user.workspace, Sheet(user)
    workspace.display.list_rows(Group("cluster", 1))
    workspace.playback.seek(0)
    user.wait()
    user.click("Export these rows…")
    user.dialog().buttons.accepted.emit()
    user.pick_file(tmp_path / "one.csv")
    exported = pd.read_csv(tmp_path / "one.csv").cluster
    assert exported.tolist() == [1] * np.count_nonzero(workspace.result.model.labels_ == 1)


def test_a_run_is_not_played_where_there_is_no_timeline(user):
    sheet = Sheet(user)
    user.workspace.change(Message("k"), "kmeans.k", 6)
    user.until(lambda: user.workspace.live.finished_result)
    assert not user.workspace.playback.playing
    user.wait()
    assert len(set(sheet.column("Cluster"))) > 1 and not sheet.view.mid_run.isVisible()


def test_other_parts_select_a_group_or_open_the_table_on_some_rows(user):
    workspace, labels = user.workspace, user.workspace.result.model.labels_
    workspace.select_group(Group("cluster", 1))
    user.wait()
    assert workspace.selection.tolist() == np.flatnonzero(labels == 1).tolist()
    workspace.select_group(Group("cluster", 1))
    assert workspace.selection is None
    sheet = Sheet(user)
    workspace.playback.seek(0)
    workspace.show_rows(Group("cluster", 2))
    user.wait()
    assert sheet.column("Row") == [str(row + 1) for row in np.flatnonzero(labels == 2)]
    workspace.change(Message("k"), "kmeans.k", 2)
    user.wait()
    assert sheet.view.scope.currentText() == "All rows" and len(sheet.column("Row")) == 600
    sort_by(user, sheet, "x")
    user.run(view.SHOW_VIEW["points"])
    workspace.show_rows(Subset(Message("Typical"), np.array([7, 3, 5])))
    user.wait()
    assert sheet.column("Row") == ["8", "4", "6"] and sheet.view.scope.currentText() == "Typical"


def test_the_groups_of_one_scene_are_not_offered_in_the_next(user):
    picker = Sheet(user).view.scope
    assert picker.count() > 1
    user.workspace.document.load(Scene.blank("kmeans"), "blank")
    assert picker.count() == 0


def test_choosing_a_row_shows_its_nearest_rows(user):
    sheet, X = Sheet(user), user.workspace.result.space.X
    sheet.click(4)
    nearest, distances = Sheet(user, "Nearest rows"), np.hypot(*(X - X[4]).T)
    order = np.argsort(distances)[1:21]
    assert nearest.column("Row") == [str(row + 1) for row in order]
    assert np.array(nearest.column("Distance"), float) == pytest.approx(distances[order], 1e-3)
    nearest.grid.doubleClicked.emit(nearest.model.index(2, 0))
    assert user.workspace.selection.tolist() == [order[2]]


def test_points_are_typed_as_fast_as_one_likes_and_undone_cell_by_cell(user):
    user.start_afresh()
    sheet = Sheet(user)
    sheet.type("B1\t2\t10\tred\nS2\t-1,5\t5\n")  # these letters are also shortcuts
    assert [sheet.column(title) for title in ("Name", "x", "y", "Class")] == [
        ["B1", "S2"],
        ["2", "−1.5"],
        ["10", "5"],
        ["red", ""],
    ]
    assert user.workspace.result.space.X.tolist() == [[2, 10], [-1.5, 5]]
    assert user.workspace.pane.view.bounds.right < 4
    sheet.click(0, "x")
    sheet.type("two\n")
    assert user.notice == "“two” is not a number." and sheet.column("x")[0] == "2"
    user.run(edit.UNDO)
    assert sheet.column("y") == ["10", ""]


def test_pasting_adds_points_below_the_rows_and_overwrites_among_them(user):
    user.start_afresh()
    sheet = Sheet(user)
    QGuiApplication.clipboard().setText("P\t1\t2\nQ\t3\t4\n")
    sheet.press(Qt.Key.Key_V, CTRL)
    sheet.click(1, "x")
    QGuiApplication.clipboard().setText("7\t8\n9\t10\n")
    sheet.press(Qt.Key.Key_V, CTRL)
    assert sheet.column("Name") == ["P", "Q", ""]
    assert user.workspace.result.space.X.tolist() == [[1, 2], [7, 8], [9, 10]]
    sheet.click(0, "Cluster")
    sheet.press(Qt.Key.Key_V, CTRL)
    assert "cannot be typed over" in user.notice


def test_typing_stays_with_its_row_though_the_sort_would_move_it(user):
    user.start_afresh()
    sheet = Sheet(user)
    sheet.type("P\t1\t1\nQ\t2\t2\nR\t3\t3\n")
    sort_by(user, sheet, "x")
    sheet.click(0, "x")
    sheet.type("9\t")
    sheet.type("8\n")
    assert sheet.column("Name") == ["P", "Q", "R"]
    user.click("Refresh the list")
    assert sheet.column("Name") == ["Q", "R", "P"] and sheet.column("y") == ["2", "3", "8"]


def test_typing_over_the_rows_of_a_table_that_has_just_gone_is_refused(user, shop):
    sheet = Sheet(user)
    rows = sheet.grid.rows
    user.workspace.document.apply(Message("Group"), with_one_row_per(user.workspace.scene, "town"))
    grouped = user.workspace.scene.dataset
    with user.qtbot.waitSignal(user.workspace.noticed) as noticed:
        rows.setData(rows.index(0, sheet.place("town")), "7")
        user.wait()
    assert user.workspace.scene.dataset is grouped and noticed.args[0].message == DATA_CHANGED


def test_a_new_category_can_be_typed_into_a_feature_under_given_centres(user, shop):
    user.drag(user.frame.snapshot.projection.xy[0], tool="centres")
    sheet, before = Sheet(user), user.workspace.result.space.names
    sheet.click(0, "town")
    sheet.type("d\n")
    result = user.workspace.result
    assert {*result.space.names} - {*before} == {"town=d"} and result.model is not None
