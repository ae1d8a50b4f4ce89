import os
import random
import shutil
import signal
import sys
import time

import pytest

from nearfield.scene.file import load_scene
from nearfield.scene.scene import Scene
from nearfield_desktop.commands import edit, file
from nearfield_desktop.state import autosave
from tests.desktop import app_process as app

KILLS = int(os.environ.get("NEARFIELD_KILLS", 2))


def paint_and_wait(user):
    user.start_afresh()
    user.drag((20, 20), tool="point")
    user.window.autosave.write_now()
    settle(user)


def settle(user):
    user.until(lambda: user.window.autosave.idle)


def scenes_in(folder):
    return list(folder.glob("autosave/*/scene.nearfield"))


def leave_a_draft(name):
    draft = autosave.Draft.new()
    draft.write(Scene.blank(), name)
    draft.release()


def test_three_points_come_back_after_a_kill_and_ctrl_c(user, tmp_path, state_folder):
    with app.running(app.paint_three_points, tmp_path) as process:
        assert process.stdout.readline() == "painted\n"
        for lock in state_folder.glob("autosave/*.lock"):
            os.utime(lock, (0, 0))
        assert not autosave.abandoned(), "a living window's draft is its own, however old its lock"
    with app.running(app.tell_the_notice, tmp_path) as process:
        assert "stopped before mine" in process.stdout.readline()
        if sys.platform != "win32":  # there Ctrl+C goes to a whole console
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
    file.offer_recovery(user.window)
    user.window.notice.shown.offer[1]()
    user.wait()
    assert user.dataset.numbers(0).tolist() == [10, 20, 50]
    assert user.window.isWindowModified() and user.workspace.document.has_unsaved_work
    settle(user)
    (own,) = scenes_in(state_folder)
    assert len(load_scene(own).dataset) == 3 and not autosave.abandoned()


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_while_saving_leaves_every_scene_whole(seed, tmp_path, state_folder):
    with app.running(app.save_without_end, tmp_path) as process:
        assert process.stdout.readline() == "saving\n"
        time.sleep(random.Random(seed).uniform(0, 0.3))
    (draft,) = autosave.abandoned()
    for path in (draft.path, tmp_path / "busy.nearfield"):
        assert len(load_scene(path).dataset) == app.BUSY_ROWS
    assert not list(state_folder.rglob(".nearfield-*"))


def test_a_draft_is_private_and_goes_with_the_need_for_it(user, state_folder, tmp_path):
    paint_and_wait(user)
    (draft,) = scenes_in(state_folder)
    assert sys.platform == "win32" or not draft.parent.stat().st_mode & 0o077
    user.run(file.SAVE)
    user.pick_file(tmp_path / "work.nearfield")
    settle(user)
    assert not scenes_in(state_folder)
    user.run(edit.UNDO)
    user.until(lambda: scenes_in(state_folder))
    user.window.close_for_good()
    assert not list((state_folder / "autosave").iterdir())


def test_an_ignored_offer_stays_in_the_menu_until_it_is_discarded(user, state_folder):
    leave_a_draft("<b>sales & costs")
    file.offer_recovery(user.window)
    paint_and_wait(user)
    assert not user.notice
    entry, discard = file.RECOVER.changing(user.window)
    assert str(entry.title).startswith("<b>sales & costs")
    user.run(discard)
    user.dialog().buttons.accepted.emit()
    (own,) = scenes_in(state_folder)
    assert len(load_scene(own).dataset) == 1


def test_a_clean_exit_leaves_other_drafts(user):
    leave_a_draft("earlier")
    paint_and_wait(user)
    user.window.close_for_good()
    assert [draft.name for draft in autosave.abandoned()] == ["earlier"]


def test_what_a_kill_left_half_written_is_cleared(state_folder):
    leave_a_draft("whole")
    (scene,) = scenes_in(state_folder)
    (first_write := state_folder / "autosave" / "0123").mkdir()
    for folder in (scene.parent, first_write):
        (folder / ".nearfield-ab.nearfield").touch()
    assert [draft.name for draft in autosave.abandoned()] == ["whole"]
    assert not first_write.exists() and not list(state_folder.rglob(".nearfield-*"))


def test_an_autosave_that_fails_says_so_once(user, state_folder):
    shutil.rmtree(state_folder / "autosave", ignore_errors=True)
    (state_folder / "autosave").write_text("not a folder")
    paint_and_wait(user)
    assert "Autosave failed" in user.notice
    user.drag((40, 20))
    settle(user)
    assert not user.notice and not autosave.abandoned()
