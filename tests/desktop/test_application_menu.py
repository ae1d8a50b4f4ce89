import shutil
import subprocess
import sys

import pytest
from PySide6.QtGui import QAction, QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMenu

from nearfield.scene.file import save_scene
from nearfield.scene.scene import Scene
from nearfield_desktop.app.application import FileOpener
from nearfield_desktop.commands.help import ADD_TO_MENU

AWKWARD = 'my "apps" $HOME `id` back\\slash é'


def needs(*programs):
    missing = sys.platform != "linux" or not all(map(shutil.which, programs))
    return pytest.mark.skipif(missing, reason=f"needs Linux with {' and '.join(programs)}")


@needs("desktop-file-validate", "update-mime-database", "gio")
@pytest.mark.parametrize("frozen", [True, False])
def test_the_entry_is_valid_and_starts_this_copy(user, tmp_path, monkeypatch, frozen):
    program, heard = tmp_path / AWKWARD / "nearfield", tmp_path / "heard"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >{heard}.new && mv {heard}.new {heard}\n')
    program.chmod(0o755)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(program))
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    user.run(ADD_TO_MENU)
    entry, scene = tmp_path / "applications/nearfield.desktop", tmp_path / "a scene.nearfield"
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""
    assert "application/x-nearfield:*.nearfield" in (tmp_path / "mime/globs2").read_text()
    subprocess.run(["gio", "launch", entry, scene], check=True)
    user.qtbot.waitUntil(heard.exists)
    before = [] if frozen else ["-P", "-m", "nearfield_desktop"]
    assert heard.read_text().splitlines() == [*before, str(scene)]


def test_a_file_open_event_opens_the_scene(user, tmp_path):
    save_scene(Scene.blank(), path := tmp_path / "clicked.nearfield")
    assert FileOpener(user.window).eventFilter(QApplication.instance(), QFileOpenEvent(str(path)))
    user.wait()
    assert user.workspace.document.path == path


def test_the_launcher_s_own_path_is_not_opened(user, tmp_path, monkeypatch):
    (launcher := tmp_path / "nearfield").write_text("x,y\n1,2\n3,4\n")
    monkeypatch.setattr(sys, "argv", [str(launcher)])
    FileOpener(user.window).eventFilter(QApplication.instance(), QFileOpenEvent(str(launcher)))
    user.wait()
    assert len(user.dataset) == 600 and not user.notice


def test_macos_moves_only_quit_and_about_to_its_application_menu(user):
    entries = [each for menu in user.window.findChildren(QMenu) for each in menu.actions()]
    moved = {each.text() for each in entries if each.menuRole() != QAction.MenuRole.NoRole}
    assert moved - {""} == {"Quit", "About Nearfield"}
