import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QByteArray, QPoint, QSettings, QTimer
from PySide6.QtGui import QGuiApplication

from nearfield.messages import Message
from nearfield_desktop import preferences
from nearfield_desktop.app import cli
from nearfield_desktop.app.application import ErrorReporter
from nearfield_desktop.commands import file
from nearfield_desktop.theme import appearance
from tests.desktop import app_process as app


def fail():
    raise ZeroDivisionError("the cause")


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("place", ["window", "job", "thread"])
def test_an_error_is_shown_and_logged_once_and_the_work_stays(
    user, place, state_folder, monkeypatch
):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)  # put back afterwards
    ErrorReporter(user.window)
    user.drag((0, 0), tool="point")
    start = {
        "window": lambda: QTimer.singleShot(0, fail),
        "job": lambda: user.workspace.tasks.start(Message("Working"), fail, print),
        "thread": lambda: (thread := threading.Thread(target=fail), thread.start(), thread.join()),
    }[place]
    for _ in range(20):
        start()
    user.until(lambda: "went wrong" in user.notice)
    user.wait()
    user.window.notice.shown.offer[1]()
    assert "ZeroDivisionError: the cause" in QGuiApplication.clipboard().text()
    assert (state_folder / "log" / "errors.log").read_text().count("Error: the cause") == 1
    assert user.workspace.problems == 1 and len(user.dataset) == 601
    user.until(lambda: list(state_folder.glob("autosave/*/scene.nearfield")))


def test_running_out_of_memory_leaves_a_usable_window(user):
    user.workspace.tasks.start(Message("Working"), lambda: np.empty(2**57), print)
    user.wait()
    assert "not enough memory" in user.notice
    user.drag((0, 0), tool="point")
    assert len(user.workspace.result.space.ids) == 601


def test_settings_of_the_wrong_type_are_ignored(user):
    for value in (7, QPoint(1, 2), QByteArray(b"\xff\0"), [3, None, "/a\0b"], {}):
        for key in ("theme", "folder", "recent"):
            QSettings().setValue(key, value)
        assert appearance().apply() is None and appearance().choice is None
        assert preferences.files() == []
        user.run(file.RECENT.changing(user.window)[0])
        user.run(file.OPEN)
        user.dialog().reject()


def test_a_run_with_garbage_for_settings_works_and_opens_no_connection(tmp_path):
    settings = Path(tmp_path, "Nearfield", "Nearfield.ini")
    settings.parent.mkdir()
    garbage = b"theme=@Variant(\\0\\0\\0\\x7f\\xff)\nrecent=@Invalid(\n"
    settings.write_bytes(garbage + np.random.default_rng(0).bytes(2000))
    (tmp_path / "table.csv").write_text("a,b\n1.5,2\n3.5,5\n8.5,1\n9.5,4\n")
    with app.running(app.open_export_save_and_quit, tmp_path) as process:
        assert process.communicate(timeout=240)[0] == "ended 0\n"  # it tells of any socket
    assert (tmp_path / "out.xlsx").exists() and (tmp_path / "work.nearfield").exists()
    assert b"work.nearfield" in settings.read_bytes()


def test_a_windowed_build_has_no_streams(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert cli.main([str(tmp_path / "absent.csv"), "--export", str(tmp_path / "out.csv")]) == 2
    assert "absent.csv" in sys.stderr.getvalue()
