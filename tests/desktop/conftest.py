import gc
import sys
from traceback import walk_stack

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QSettings, QStandardPaths

from nearfield_desktop.app import application
from nearfield_desktop.app.window import Window
from nearfield_desktop.commands import opening
from nearfield_desktop.workers import Lane
from tests.desktop.user import User


@pytest.fixture(scope="session", autouse=True)
def prepared(qapp, tmp_path_factory):
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    folder = str(tmp_path_factory.mktemp("settings"))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    QSettings().setValue("language", "en")  # whatever the system speaks
    application.prepare(qapp)


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """Autosaves and logs, of this process and those that it starts, stay out of the user's own."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("NEARFIELD_STATE_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def collected_on_this_thread(qapp):
    """As in the app, no worker may be the one to free a Qt object."""
    gc.disable()
    yield
    QSettings().clear()
    qapp.clipboard().clear()  # offscreen, Qt would free what is on it after Python has ended
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()


@pytest.fixture
def user(qtbot):
    """Someone at a window that has just opened. The test fails if it leaves a worker behind."""
    window = Window(opening.first_scene(), "sample")
    window.resize(1100, 700)
    with qtbot.waitActive(window):
        window.show()
    user = User(qtbot, window)
    user.wait()
    yield user
    window.close_for_good()
    window.deleteLater()
    running = (frame for top in sys._current_frames().values() for frame, _ in walk_stack(top))
    assert not [frame for frame in running if frame.f_code is Lane._work.__code__]


@pytest.fixture
def shop(user, tmp_path):
    """An open table with an id, three uneven measurements, a gap and two text columns."""
    rng, lines = np.random.default_rng(0), ["id;<b>x</b>;income;visits;town;class"]
    for row in range(30):
        x, income, visits = rng.normal(row % 2 * 8, 1, 3) * (1, 900, 1)
        cells = [
            f"{row + 1:05}",
            f"{x:.2f}",
            "N/A" if row == 1 else f"{income:.0f}",
            f"{visits:.2f}",
        ]
        lines.append(";".join([*cells, "abc"[row % 3], ("=1+1", "plain")[row % 2]]))
    (tmp_path / "shop.csv").write_text("\n".join(lines))
    user.open(tmp_path / "shop.csv")
    return tmp_path / "shop.csv"
