"""A student's first job: draw points, watch k-means, and export them, with what is on screen."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRect, Qt, QUrl
from PySide6.QtWidgets import QAbstractButton, QComboBox

from nearfield.analysis.run import final_result
from nearfield.data.samples import SAMPLES
from nearfield_desktop import preferences
from nearfield_desktop.commands import edit, export, file, help, opening, view
from nearfield_desktop.dialogs.manual import Manual
from nearfield_desktop.modes.kmeans.controls import AlgorithmLines
from nearfield_desktop.theme import appearance
from tests.desktop.user import LEFT, RIGHT

BLOBS = {"A": (15, 45), "B": (85, 45), "C": (50, 12)}
EIGHT = [(10, 10), (14, 12), (50, 50), (54, 48), (90, 10), (86, 14), (12, 16), (88, 6)]


def press(user, text, within=None):
    """Click the button that says this."""
    buttons = (within or user.window).findChildren(QAbstractButton)
    (button,) = (each for each in buttons if each.text() == text and each.isVisible())
    user.qtbot.mouseClick(button, LEFT, pos=QRect(0, 0, 16, button.height()).center())
    user.wait()


def start(user):
    return user.control("Start", QComboBox).currentText()


def click_eight_points(user):
    user.start_afresh()
    for place in EIGHT:
        user.drag(place, tool="point")


def test_three_classes_are_drawn_and_exported_in_nine_actions(user, tmp_path):
    press(user, "New")
    for code, (name, place) in enumerate(BLOBS.items()):
        press(user, name)
        user.drag(place, np.add(place, 3))
        picture = user.frame.picture
        assert picture.palette[picture.points.colours[-1]] == appearance().theme.colour(code)
    press(user, "Export labelled points…")
    user.pick_file(tmp_path / "points.csv")
    rows = pd.read_csv(tmp_path / "points.csv")
    assert list(rows) == ["x", "y", "label", "cluster"] and set(rows.label) == set(BLOBS)


def test_playing_shows_the_clusters_in_their_classes_colours(user):
    user.start_afresh()
    user.window.toolbox.adjust("size", 8)  # so tight that no start splits a blob
    for name, place in BLOBS.items():
        press(user, name)
        user.drag(place, np.add(place, 1))
    assert user.frame.picture.regions is None
    user.key(Qt.Key.Key_Space)
    assert user.frame.picture.regions is not None
    assert (user.frame.picture.points.colours == user.dataset.codes).all()


@pytest.mark.parametrize(
    "act",
    [
        lambda user: user.click("Start again"),
        lambda user: user.choose("Start", "k-means++"),
        lambda user: user.choose("Distance", "Manhattan"),
    ],
)
def test_start_admits_a_continued_run_and_any_setting_ends_it(user, act):
    click_eight_points(user)
    assert start(user) == "Centres before the edit"
    assert user.workspace.result.steps[0].kind == "start"
    act(user)
    assert start(user) == "k-means++"
    assert [step.kind for step in user.workspace.result.steps[:4]] == [*["pick"] * 3, "start"]


def test_centres_placed_by_hand_stay_the_start_when_points_are_added(user):
    user.choose("Start", "Placed by hand")
    for place in BLOBS.values():
        user.drag(place)
    placed = user.workspace.pane.kmeans.centres
    user.drag((30, 30), tool="point")
    assert start(user) == "Placed by hand"
    assert np.array_equal(user.workspace.result.steps[0].centres, placed)


def test_drawings_and_samples_get_the_textbook_and_tables_the_librarys_defaults(user, request):
    def method():
        settings = user.workspace.result.model.get_params()
        return settings["init"], settings["refine"]

    assert method() == ("k-means++-classic", False)
    request.getfixturevalue("shop")
    assert (method(), start(user)) == (("k-means++", True), "Greedy k-means++")
    opening.open_sample(user.window, SAMPLES["iris"])
    user.wait()
    assert method() == ("k-means++-classic", False)


def test_variants_are_under_more(user):
    box = user.control("Algorithm")
    assert box.view().isRowHidden(box.findText("Lloyd, every distance"))
    user.click("More")
    press(user, "Lloyd, every distance")
    assert user.workspace.pane.kmeans.algorithm == "lloyd"
    assert box.currentText() == "Lloyd, every distance"


def test_the_line_of_the_step_on_show_lights_up(user):
    lines = user.window.findChild(AlgorithmLines).lines
    kinds = [step.kind for step in user.workspace.result.steps]
    for kind, word in {"pick": "Pick", "assign": "Give", "move": "mean", "done": "Repeat"}.items():
        user.workspace.playback.seek(kinds.index(kind))
        user.wait()
        (lit,) = (line for line in lines if line.property("kind") == "current line")
        assert word in lit.text()
    user.choose("Distance", "Manhattan")
    assert "median" in lines[2].text()


def test_an_infinite_power_is_chebyshev(user):
    user.choose("Distance", "Minkowski")
    user.enter("Power p", "inf")
    assert user.workspace.result.metric.p == np.inf


def test_clear_is_one_undo_step_and_leaves_no_centres_behind(user):
    before = user.workspace.scene
    press(user, "Clear")
    assert not len(user.dataset) and user.dataset.classes and start(user) == "k-means++"
    user.run(edit.UNDO)
    assert len(user.dataset) == 600 and user.workspace.pane.kmeans == before.panes[0].kmeans


def test_a_chip_relabels_what_was_just_selected(user):
    user.window.toolbox.take("lasso")
    user.run(edit.SELECT_ALL)
    press(user, "B")
    assert set(user.dataset.codes) == {1}


def test_knn_offers_the_clusters_as_classes(user):
    click_eight_points(user)
    clusters = final_result(user.dataset, user.workspace.pane).model.labels_
    user.run(view.SWITCH_MODE[1])
    user.click("Use the clusters as classes")
    assert user.workspace.result.hint is None and (user.dataset.codes == clusters).all()


def test_move_pins_the_probe_with_a_click_but_not_with_a_drag(user):
    user.run(view.SWITCH_MODE[1])
    user.drag((0, 10), (5, 15), tool="move")
    assert user.workspace.pane.knn.pin is None
    user.drag((0, 10))
    assert user.workspace.pane.knn.pin is not None
    user.drag((100, 10), button=RIGHT)
    assert user.workspace.pane.knn.pin is None


def test_a_notice_lies_clear_of_the_canvas(user):
    user.run(export.COPY_RESULTS)
    canvas = QRect(user.canvas.mapTo(user.window, user.canvas.rect().topLeft()), user.canvas.size())
    assert user.notice and not user.window.notice.geometry().intersects(canvas)


def test_the_menus_are_short(user):
    def listed(menu):
        return [each for each in menu.actions() if each.isVisible() and not each.isSeparator()]

    assert sum(len(listed(each.menu())) for each in user.window.menuBar().actions()) <= 50
    assert len(listed(user.window.commands.menu(file.EXPORT))) == 5


def test_the_table_dialog_has_the_other_tables(user, tmp_path):
    user.run(export.CHOOSE_TABLE)
    press(user, "The centres", user.dialog())
    press(user, "Export…", user.dialog())
    user.pick_file(tmp_path / "centres.csv")
    assert len(pd.read_csv(tmp_path / "centres.csv")) == 3


def test_help_opens_the_manual_and_follows_its_links(user):
    user.run(help.MANUAL)
    manual = user.dialog(Manual)
    assert manual.page.toPlainText().startswith("Using the window")
    manual.follow(QUrl("modes.md#knn-mode"))
    assert "KNN mode" in manual.page.toPlainText() and manual.page.verticalScrollBar().value() > 0
    manual.close()


def test_the_first_file_dialog_opens_in_the_documents_folder(user, tmp_path, monkeypatch):
    monkeypatch.setattr(preferences.QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    user.run(file.SAVE)
    assert user.dialog().directory().path() == str(tmp_path)
    user.dialog().reject()
