from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from nearfield.scene.file import load_scene, save_scene
from nearfield_desktop.commands import help, lessons, view
from nearfield_desktop.panels.notes_panel import as_plain_html
from nearfield_desktop.widgets.ui import Caption


def write_notes(user, text):
    user.run(lessons.EDIT_NOTES)
    user.dialog().editor.setPlainText(text)
    user.dialog().buttons.accepted.emit()
    user.wait()


def click(user, name):
    user.qtbot.mouseClick(user.control(name), Qt.MouseButton.LeftButton)
    user.wait()


def test_a_lesson_is_two_clicks_away(user):
    user.run(lessons.GALLERY_BUTTON)
    cells = user.dialog().list
    for item in (cells.item(0), cells.item(1)):  # a heading, and then a lesson
        assert cells.isVisible()
        place = cells.visualItemRect(item).center()
        user.qtbot.mouseClick(cells.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.wait()
    assert user.window.notes.isVisible() and user.window.windowTitle().startswith(
        "How k-means works"
    )
    assert user.workspace.result.model is not None
    assert user.workspace.playback.position == 0  # it waits to be played


def test_a_teachers_button_changes_a_setting_and_is_handed_out(user, tmp_path):
    write_notes(user, "Look.\n\n[More](try:kmeans.k=6&kmeans.metric=manhattan)")
    click(user, "More")
    assert user.control("More").isChecked()
    assert user.workspace.result.model.get_params()["n_clusters"] == 6
    save_scene(user.workspace.scene, tmp_path / "handout.nearfield")
    assert load_scene(tmp_path / "handout.nearfield").notes == user.workspace.scene.notes


def test_a_wrong_button_says_so_and_changes_nothing(user):
    changes = ["kmeans.k=0", "__class__=1", "right.knn.k=3", "kmeans.centres=[[1]]"]
    write_notes(user, "\n".join(f"[Go {n}](try:{change})" for n, change in enumerate(changes)))
    before = replace(user.workspace.scene)
    for n in range(len(changes)):
        user.window.notice.dismiss()
        click(user, f"Go {n}")
        assert user.notice and user.workspace.scene == before


def test_a_long_button_is_whole_and_brings_its_half_to_the_panel(user):
    user.window.resize(1280, 720)  # where the notes are a column
    user.run(view.COMPARE)
    title = (
        "Measure the left half along the axes, as a taxi must drive between the blocks of a town"
    )
    write_notes(user, f"[{title}](try:left.kmeans.metric=manhattan)")
    click(user, title)
    words = user.control(title).findChild(QLabel)
    assert (
        words.height() >= words.heightForWidth(words.width()) > 1.5 * words.fontMetrics().height()
    )
    assert user.control("Distance").currentText() == "Manhattan"
    lines = [line.text() for line in user.window.views.findChildren(Caption)]
    assert [line.split()[0] for line in lines[::3]] == ["Manhattan", "Euclidean"]
    assert not any("Objective" in line for line in lines)  # the two measure different things


@pytest.mark.parametrize(
    "markdown",
    [
        "![x](a.png)",
        "![](a.png)",
        "![x][r]\n\n[r]: a.png",
        '<img src="a.png">',
        "|a|\n|-|\n|![x](a.png)|",
    ],
)
def test_notes_load_nothing(markdown):
    html = as_plain_html(f"**bold**\n\n{markdown}")
    assert "<img" not in html and "font-weight" in html


def test_presenting_enlarges_the_points_and_a_clicker_steps(user):
    usual = user.frame.snapshot.viewport.surface
    user.run(view.PRESENT)
    assert user.window.isFullScreen() and not user.window.side.isVisible()
    assert user.frame.snapshot.viewport.surface.zoom > usual.zoom
    last = user.workspace.playback.position
    user.key(Qt.Key.Key_PageUp)
    assert user.workspace.playback.position == last - 1
    user.key(Qt.Key.Key_PageDown)
    assert user.workspace.playback.position == last
    user.key(Qt.Key.Key_Escape)
    assert user.window.side.isVisible() and user.frame.snapshot.viewport.surface.zoom == usual.zoom


def test_notes_do_not_reach_a_scene_that_opens_behind_their_dialog(user):
    user.run(lessons.EDIT_NOTES)
    dialog = user.dialog()
    user.workspace.document.load(user.workspace.scene, "another")
    assert not dialog.isVisible()


def test_help_lists_every_shortcut_and_none_is_taken_twice(user):
    keys = [key.toString() for action in user.window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    user.run(help.SHORTCUTS)
    listed = {word for text in user.dialog().findChildren(QLabel) for word in text.text().split()}
    assert set(keys) <= listed
    user.dialog().close()


@pytest.mark.parametrize("name", ["More", "Algorithm", "Clusters, k"])
def test_space_plays_wherever_the_focus_is(user, name):
    control = user.control(name)
    control.setFocus()
    user.qtbot.keyClick(control, Qt.Key.Key_Space)
    assert user.workspace.playback.playing


def test_enter_presses_the_control_that_has_the_focus(user):
    for name in ("More", "Refinement"):
        user.control(name).setFocus()
        user.qtbot.keyClick(user.control(name), Qt.Key.Key_Return)
    assert user.workspace.pane.kmeans.refine
