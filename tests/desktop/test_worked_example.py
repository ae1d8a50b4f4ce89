"""A lecturer's exercise, from an empty canvas to the answer key."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from nearfield.export.kinds import write_export
from nearfield_desktop.commands import file, run, view
from nearfield_desktop.commands.export import current_export
from nearfield_desktop.commands.run import CentresDialog
from nearfield_desktop.modes.knn.probe import VoteCard
from nearfield_desktop.panels.table import ScopePicker
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.controls import Choice, Picker
from tests.core.summary.test_report import Page
from tests.core.summary.test_working import BOOK, POINTS, TISSUES
from tests.desktop.sheet import Sheet

GIVEN = ((2, 10), (5, 8), (1, 2))


def paste(user, text):
    user.start_afresh()
    sheet = Sheet(user)
    QGuiApplication.clipboard().setText(text)
    sheet.press(Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    return sheet


def type_centres(user, text):
    user.run(run.TYPE_CENTRES)
    dialog = user.dialog(CentresDialog)
    dialog.editor.setPlainText(text)
    dialog.buttons.buttons()[0].click()
    user.wait()
    return dialog


def working(user):
    """Return the panel's text, as it is read."""
    labels = user.control("The working").findChildren(QLabel)
    return " ".join(
        QTextDocumentFragment.fromHtml(each.text()).toPlainText()
        if each.textFormat() == Qt.TextFormat.RichText
        else each.text()
        for each in labels
        if each.isVisible()
    )


@pytest.fixture
def book(user):
    sheet = paste(user, BOOK)
    type_centres(user, "A1\n5, 8\nC1")
    return sheet


def test_the_working_follows_the_timeline_and_the_report_has_every_round(user, book, tmp_path):
    book.click(1, "Name")
    book.type("<b>A2\n")
    assert user.workspace.pane.kmeans.centres == GIVEN  # typing does not move the start
    user.run(run.WORKING)
    assert working(user).count("On the point") == 1
    user.run(run.STEP_FORWARD)
    assert all(text in working(user) for text in ("Round 1, assign", "<b>A2 (2, 5)", "4.24"))
    user.run(run.STEP_FORWARD)
    assert "x = (8 + 5 + 7 + 6 + 4) / 5 = 6" in working(user)
    write_export(current_export(user.workspace), tmp_path / "key.html")
    texts = Page((tmp_path / "key.html").read_text("utf-8")).texts
    opening = [*filter(None, texts[texts.index("Answer key") :])]
    assert opening[1].startswith("Cluster these 8 points") and opening[2] == "The answer"
    assert opening.index("(3.67, 9)") < opening.index("The points")
    assert sum(text.startswith("Round ") and "," in text for text in texts) == 7
    assert {"(3.67, 9)", "<b>A2 (2, 5)"} <= {*texts}


def answer(user, clusters):
    for (name, place), number in zip(POINTS.items(), clusters, strict=True):
        user.click(f"{name} {place}: {number}")
    user.click("Check")


def test_practice_shows_a_step_only_once_it_is_given(user, book, tmp_path):
    playback = user.workspace.playback
    user.workspace.display.show("points")
    user.click("Practice")
    user.key(Qt.Key.Key_End)
    assert user.frame.picture.points.colours is None and playback.track.last == 0
    answer(user, "01111121")
    assert "Centre 1 is 4.24 away" in working(user) and "put right: 1" in working(user)
    assert playback.track.last == 0
    answer(user, "02111121")
    assert user.frame.picture.points.colours.tolist() == [0, 2, 1, 1, 1, 1, 2, 1]
    for at, text in enumerate(("2", "10", "30/5", "6", "1.5", "3")):
        user.control(f"Centre {at // 2}, {'xy'[at % 2]}").setText(text)
    user.click("Check")
    assert "these values: 5, 2" in working(user) and playback.track.last == 1
    user.control("Centre 2, y").setText("3.5")
    user.click("Check")
    assert user.frame.picture.centres.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]

    write_export(current_export(user.workspace), tmp_path / "sheet.html")
    sheet = " ".join(Page((tmp_path / "sheet.html").read_text("utf-8")).texts)
    assert "centre 1 at (5, 8)" in sheet and "3.67" not in sheet and "3.5" not in sheet
    assert user.summary() is None

    user.workspace.display.show("points")
    user.choose("Distance", "Manhattan")  # another exercise, which starts from its beginning
    assert playback.track.last == 0 and "Manhattan" in working(user)
    while "last step" not in working(user):
        user.click("Show me")
    assert user.frame.picture.detail.step.kind == "done"


def test_leaving_practice_gives_the_whole_timeline_back(user, book):
    playback, last = user.workspace.playback, user.workspace.playback.track.last
    user.workspace.display.show("points")
    for _ in range(2):
        user.click("Practice")
        assert playback.track.last == 0 and "Round 1, assign" in working(user)
        user.click("Show me")
        user.click("Show me")
        user.run(run.WORKING)
        appearance().changed.emit()
        assert playback.track.last == last


def test_a_scene_saved_as_paused_waits_at_its_start(user, book, tmp_path):
    user.run(file.OPEN_PAUSED)
    user.run(run.TO_END)
    user.run(file.SAVE_AS)
    user.pick_file(tmp_path / "homework.nearfield")
    user.start_afresh()
    user.open(tmp_path / "homework.nearfield")
    assert user.workspace.playback.position == 0 and user.frame.picture.points.colours is None
    assert user.workspace.pane.kmeans.centres == GIVEN


def test_a_click_on_a_point_puts_a_centre_exactly_there(user):
    paste(user, BOOK)
    user.run(view.SHOW_VIEW["points"])
    user.choose("Start", "Placed by hand")
    for place in GIVEN:
        user.drag(np.add(place, 0.05), tool="centres")
    assert user.workspace.pane.kmeans.centres == GIVEN


def test_points_centres_and_the_probe_snap_to_the_grid(user):
    user.start_afresh()
    user.workspace.change(run.WORKING.title, "view.grid", True)
    user.workspace.change(run.WORKING.title, "kmeans.k", 1)
    user.wait()
    for place in ((20.3, 9.8), (40.2, 30.3), (69.7, 20.3)):
        user.drag(place, tool="point")
    user.drag((70, 20), (60, 40), (61.3, 44.8), tool="move")
    assert user.workspace.result.space.X.tolist() == [[20, 10], [40, 30], [61, 45]]
    user.choose("Start", "Placed by hand")
    user.drag((10.3, 49.8), tool="centres")
    assert user.workspace.pane.kmeans.centres == ((10, 50),)
    user.run(view.SWITCH_MODE[1])
    user.workspace.change(run.WORKING.title, "knn.k", 1)
    user.drag((80, 10), tool="point")
    user.drag((30.2, 49.7), tool="move")
    assert user.workspace.pane.knn.pin.place == (30, 50)


def test_names_are_drawn_beside_few_points_only(user):
    def ink():
        image, (x, y) = user.frame.image, user.pixel((8, 4)).toTuple()
        around = [(x + dx, y + dy) for dx in range(-40, 40) for dy in range(-30, 30)]
        return sum(image.pixelColor(*at).value() < 110 for at in around)

    paste(user, BOOK)
    user.run(view.SHOW_VIEW["points"])
    named = ink()
    user.workspace.change(run.WORKING.title, "view.names", False)
    user.wait()
    assert named > ink()


def test_the_working_of_knn_is_that_of_the_unlabelled_point_or_the_probe(user):
    user.run(view.SWITCH_MODE[1])
    paste(user, TISSUES)
    shown = (each for each in user.window.findChildren(Picker) if each.isVisible())
    assert all(isinstance(each, Choice | ScopePicker) for each in shown)  # no question is asked
    user.workspace.change(run.WORKING.title, "knn.k", 3)
    user.run(run.WORKING)
    assert "The neighbours of Q (3, 7)" in working(user) and "1 + 1 = 2" in working(user)
    user.drag((7, 4), tool="move")
    assert "The neighbours of P2 (7, 4)" in working(user)
    assert not any(isinstance(mark, VoteCard) for mark in user.frame.picture.over)
    user.run(run.WORKING)
    assert any(isinstance(mark, VoteCard) for mark in user.frame.picture.over)


def test_centres_that_cannot_be_read_leave_the_dialog_open(user, book):
    dialog = type_centres(user, "A1\nZ9")
    assert dialog.isVisible() and "“Z9” is no centre" in dialog.problem.text()
    dialog.reject()
