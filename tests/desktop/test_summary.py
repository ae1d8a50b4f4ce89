import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QScrollArea
from python_calamine import CalamineWorkbook

from nearfield import read_table
from nearfield.analysis.rows import Group
from nearfield.data.table import Column
from nearfield.export.results import labelled_table
from nearfield.parallel import checkpoint
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import edit, export, view
from nearfield_desktop.panels.summary import SectionCard, SummaryView
from nearfield_desktop.panels.timeline import MidRunLine
from nearfield_desktop.widgets.on_demand import OnDemand
from nearfield_desktop.widgets.sketch_view import SketchView
from tests.desktop.test_kmeans_mode import FOUR, NOISE, blobs, load


def name_label(user, number):
    return user.control(f"Name of group {number}", QLabel)


def rename(user, number, text, key=Qt.Key.Key_Return):
    user.click(f"Rename group {number}")
    editor = user.control(f"Name of group {number}", QLineEdit)
    user.qtbot.keyClicks(editor, text)
    user.qtbot.keyClick(editor, key)
    user.wait()


def exported_names(user):
    table = labelled_table(user.workspace.result, user.workspace.pane)
    return {*table.columns[-1].classes().names} if "cluster_name" in table.names else None


def test_only_names_that_were_given_or_accepted_are_exported(user):
    load(user, FOUR, k=4)
    suggested = [str(card.name) for card in user.summary().cards]
    assert name_label(user, 1).text() == suggested[1] and exported_names(user) is None
    rename(user, 0, "no", Qt.Key.Key_Escape)
    assert exported_names(user) is None
    rename(user, 1, "")
    rename(user, 2, "<b>west")
    assert exported_names(user) == {"0", suggested[1], "<b>west", "3"}
    rename(user, 3, "<b>west")
    assert exported_names(user) == {"0", suggested[1], "<b>west"}
    user.run(edit.UNDO)
    user.click("Keep these names")
    assert exported_names(user) == {*suggested[:2], "<b>west", suggested[3]}
    user.run(edit.UNDO)
    assert exported_names(user) == {"0", suggested[1], "<b>west", "3"}


def test_the_page_stays_where_it_is_when_a_cluster_is_named_but_not_in_a_new_mode(user):
    load(user, FOUR, k=4)
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.summary()
    bar = user.control("Summary", SummaryView).findChild(QScrollArea).verticalScrollBar()
    user.until(lambda: bar.maximum() > 60)
    bar.setValue(60)
    for number in range(4):
        rename(user, number, f"group {number}")
        user.qtbot.wait(20)  # for the page to be laid out
    user.enter("Clusters, k", 3)
    assert bar.value() == 60
    user.run(view.SWITCH_MODE[2])
    assert bar.value() == 0 < bar.maximum()


def test_taking_the_advice_on_k_leaves_the_headline_in_sight(user):
    load(user, FOUR, k=4)
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    user.click("Suggest")
    user.enter("Largest k to try", 5)
    bar = user.control("Summary", SummaryView).findChild(QScrollArea).verticalScrollBar()
    user.control("Use k = 4").setFocus()
    user.click("Use k = 4")
    user.qtbot.wait(20)  # for the page to be laid out
    assert bar.value() == 0 < bar.maximum()


def test_paused_midway_it_says_that_it_describes_the_finished_run(user):
    load(user, NOISE, k=4)
    user.workspace.playback.seek(5)
    sizes, step = [card.size for card in user.summary().cards], user.workspace.step
    line = user.control("Summary", SummaryView).findChild(MidRunLine)
    assert sizes == np.bincount(user.workspace.result.model.labels_).tolist()
    assert line.isVisible() and str(step.title) in line.text.text()
    user.click("Go to the end")
    assert user.workspace.step.kind == "done" and not line.isVisible()


def test_named_clusters_turn_into_classes(user):
    load(user, FOUR, Column.of_classes("side", ["p", "q"], np.arange(400) // 200), k=4)
    labels = user.workspace.result.model.labels_
    user.summary()
    rename(user, 1, "west")
    user.click("Turn into classes for KNN")
    assert user.workspace.pane.mode == "knn" and (user.dataset.codes == labels).all()
    assert user.dataset.classes == ("0", "west", "2", "3")
    assert user.dataset.flattened.names == ("x0", "x1", "side", "label")
    user.run(edit.UNDO)
    assert (user.workspace.pane.mode, user.dataset.classes) == ("kmeans", ("p", "q"))


def test_a_card_lists_its_rows_and_its_typical_ones(user):
    load(user, FOUR, k=1)
    user.summary()
    user.click("Show rows")
    display = user.workspace.display
    assert (display.view, display.rows) == ("table", Group("cluster", 0))
    user.summary()
    user.click("Typical rows")
    assert display.rows.ids[0] == np.linalg.norm(FOUR - FOUR.mean(axis=0), axis=1).argmin()


def test_many_groups_and_columns_come_on_request(user):
    def on_show(kind, start):
        widgets = user.window.views.findChildren(kind)
        return sum(each.isVisible() and each.accessibleName().startswith(start) for each in widgets)

    load(user, blobs(np.eye(14), size=10), k=14)
    user.summary()
    assert (on_show(QLabel, "Name of group"), on_show(SketchView, "x")) == (8, 4)
    user.click("Show all groups")
    user.click("Show more columns")
    QApplication.processEvents()
    assert (on_show(QLabel, "Name of group"), on_show(SketchView, "x")) == (14, 14)


@pytest.mark.parametrize(
    ("X", "settings"),
    [(np.zeros((1, 2)), {"k": 1, "metric": "cosine"}), (np.arange(4.0)[:, None], {"k": 4})],
)
def test_it_copes_with_a_point_for_each_cluster_and_names_a_refusal(user, X, settings):
    load(user, X + 1, restarts=2, **settings)
    assert [card.size for card in user.summary().cards] == [1] * len(X)
    user.window.grab()
    user.enter("Clusters, k", 5)
    assert user.summary() is None and "k = 5 is more than" in user.control("Finding").text()


@pytest.mark.parametrize(
    ("name", "work"),
    [("Summary", "panels.summary.summarise"), ("Choosing k", "modes.kmeans.suggestion.sweep")],
)
def test_the_status_bar_cancels_a_view_and_it_can_be_tried_again(user, monkeypatch, name, work):
    def endless(*_, **__):
        while True:
            checkpoint()
            time.sleep(0.01)

    load(user, FOUR[::10], k=4)
    user.summary()
    user.workspace.display.show("points")
    user.enter("Clusters, k", 3)
    with monkeypatch.context() as patch:
        patch.setattr(f"nearfield_desktop.{work}", endless)
        user.workspace.display.toggle("aid")
        user.workspace.display.show("summary")
        page, cancel = user.control(name, OnDemand), user.window.status.cancel
        user.until(cancel.isVisible)
        user.qtbot.mouseClick(cancel, Qt.MouseButton.LeftButton)
        user.wait()
    assert page.value is None and "cancelled" in user.notice
    user.window.notice.shown.offer[1]()
    user.wait()
    assert page.value is not None


def test_the_window_and_the_command_line_write_the_same_report(user, tmp_path):
    np.savetxt(tmp_path / "rows.csv", NOISE, delimiter=",", header="a,b", comments="")
    user.open(tmp_path / "rows.csv")
    names = [str(card.name) for card in user.summary().cards]
    user.run(export.REPORT)
    user.pick_file(tmp_path / "window.html")
    assert main([str(tmp_path / "rows.csv"), "--export", str(tmp_path / "line.html")]) == 0
    page = (tmp_path / "window.html").read_text("utf-8")
    assert page == (tmp_path / "line.html").read_text("utf-8")
    assert all(name in page for name in names)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_workbook_has_the_rows_and_then_the_summary(tmp_path, capsys):
    source, path = tmp_path / "rows.csv", tmp_path / "out.xlsx"
    np.savetxt(source, FOUR, delimiter=",", header="=1+1,b", comments="")
    assert main([str(source), "-k", "4", "--export", str(path)]) == 0
    with CalamineWorkbook.from_path(path) as book:
        rows, summary = (book.get_sheet_by_index(at).to_python() for at in range(2))
    assert rows[0] == ["=1+1", "b", "cluster"] and summary[0][0] == "400 rows in 4 groups"
    assert [row[1:4] for row in summary[6:10]] == [[at, 100, 0.25] for at in range(4)]
    means = next(row for row in summary if row[0] == "=1+1, mean")
    assert means[2 + int(rows[1][2])] == pytest.approx(np.mean(FOUR[:100, 0]))
    assert len(read_table(path)) == 400
    for options in (["--mode", "none"], ["-k", "300"]):
        assert main([str(source), *options, "--export", str(path)]) == 0
        with CalamineWorkbook.from_path(path) as book:
            assert len(book.sheet_names) == 1
    assert "no summary sheet" in capsys.readouterr().out


def test_a_name_that_followed_its_cluster_survives_the_naming_of_another(user):
    load(user, FOUR, k=4)
    user.summary()
    rename(user, 0, "first")
    user.click("Start again")
    rename(user, 1, "second")
    assert [card.name for card in user.summary().cards[:2]] == ["first", "second"]


def test_a_card_that_is_painted_before_the_page_has_grown_asks_for_no_empty_icon(user, qtlog):
    user.summary()
    card = user.window.findChild(SectionCard)
    for height in range(1, 120, 2):
        card.resize(card.width(), height)
        card.grab()
    assert not [each.message for each in qtlog.records if "QPainter" in each.message]
