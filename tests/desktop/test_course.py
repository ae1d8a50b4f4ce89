"""Going from lesson to lesson."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from nearfield.scene.file import save_scene
from nearfield.scene.lessons import lessons
from nearfield_desktop.commands import opening, view
from nearfield_desktop.commands.lessons import CLICK_ON, NEXT, OPEN_FOLDER, PREVIOUS, open_lesson
from nearfield_desktop.dialogs.dialog import Question

DOWN, UP = Qt.Key.Key_PageDown, Qt.Key.Key_PageUp


def name(user):
    return str(user.workspace.document.name)


@pytest.fixture
def week(user, tmp_path):
    """A teacher's folder, of which the first scene is open."""
    scene = replace(opening.first_scene(), notes="[More](try:kmeans.k=6)")
    for stem in ("part 10", "Part 2", "part 1", "._part 1"):
        save_scene(scene, tmp_path / f"{stem}.nearfield")
    (tmp_path / "marks.csv").write_text("x,y\n1,2\n")
    user.run(OPEN_FOLDER)
    user.pick_file(tmp_path)
    assert name(user) == "part 1.nearfield"
    return tmp_path


def test_a_clicker_steps_and_then_turns_to_the_next_lesson(user):
    first, second = list(lessons().values())[:2]
    open_lesson(user.window, first)
    user.wait()
    user.key(DOWN)
    assert user.workspace.playback.position == 1
    user.key(Qt.Key.Key_End)
    user.key(UP)
    user.key(DOWN)
    assert name(user) == first.title
    user.key(DOWN)
    assert name(user) == second.title
    user.key(Qt.Key.Key_Right)
    assert name(user) == second.title
    user.key(Qt.Key.Key_Home)
    user.key(UP)
    assert name(user) == first.title
    user.run(PREVIOUS)
    assert name(user) == first.title and "first lesson" in user.notice


def test_a_click_ends_a_run_that_is_playing(user):
    playback = user.workspace.playback
    playback.toggle()
    user.window.commands.action(CLICK_ON).trigger()
    assert not playback.playing and playback.position == playback.track.last


def test_a_lesson_without_steps_turns_at_once(user):
    open_lesson(user.window, lessons()["vote"])
    user.wait()
    user.key(DOWN)
    assert name(user) == lessons()["overfitting"].title


def test_a_folder_goes_in_the_order_of_its_names_and_past_a_damaged_scene(user, week):
    (week / "part 3.nearfield").write_text("damaged")
    user.click("More")  # which is no work to ask about
    user.key(DOWN)
    assert name(user) == "Part 2.nearfield"
    user.key(DOWN)
    assert name(user) == "Part 2.nearfield" and "part 3" in user.notice
    user.key(DOWN)
    assert name(user) == "part 10.nearfield"
    user.key(DOWN)
    assert "last lesson" in user.notice
    user.run(PREVIOUS)
    assert name(user) == "Part 2.nearfield"


@pytest.mark.parametrize("is_built_in", [False, True])
def test_turning_asks_before_it_loses_work(user, week, is_built_in):
    if is_built_in:
        open_lesson(user.window, lessons()["rings"])
        user.wait()
    before = name(user)
    user.drag((30, 30), (40, 40), tool="brush")
    painted = user.dataset
    user.run(NEXT)
    user.dialog(Question).reject()
    assert name(user) == before and user.dataset is painted


def test_paging_leaves_a_plain_scene_open_unless_presenting(user, week):
    save_scene(opening.first_scene(), week / "part 0.nearfield")
    user.open(week / "part 0.nearfield")
    user.key(DOWN)
    assert name(user) == "part 0.nearfield"
    user.run(view.PRESENT)
    user.key(DOWN)
    user.run(view.PRESENT)
    assert name(user) == "part 1.nearfield"


def test_a_folder_without_scenes_says_so(user, tmp_path):
    user.run(OPEN_FOLDER)
    user.pick_file(tmp_path)
    assert "holds no scenes" in user.notice
