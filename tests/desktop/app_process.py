"""The real app in a process of its own, with a script at the controls.

python -m tests.desktop.app_process SCRIPT FOLDER
"""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

from nearfield.export.kinds import Export, write_export
from nearfield.messages import Message
from nearfield.scene import edits
from nearfield.scene.scene import Scene
from nearfield_desktop.app import application
from nearfield_desktop.app.window import Window
from nearfield_desktop.commands import opening, saving

BUSY_ROWS = 100_000


@contextmanager
def running(script, folder):
    """Start the app, and kill it when the block ends."""
    command = [sys.executable, "-m", __spec__.name, script.__name__, str(folder)]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as process:
        try:
            yield process
        finally:
            process.kill()


def say(*words):
    print(*words, flush=True)


def _paint(window, points):
    workspace = window.workspace
    workspace.live.computing.stop()  # loading the kernels would only slow the test down
    dataset = edits.add_points(workspace.scene.dataset, (0, 1), np.array(points, float), 0)
    workspace.edit_points(Message("Paint"), dataset)


# A script is a generator. It goes on when the condition that it yields holds.


def paint_three_points(window, folder):
    window.workspace.document.load(Scene.blank(), Message("mine"))
    _paint(window, [(10, 10), (20, 30), (50, 20)])
    yield lambda: window.autosave.idle
    say("painted")


def tell_the_notice(window, folder):
    yield lambda: True
    notice = window.notice.shown
    say(notice and notice.message)


def save_without_end(window, folder):
    document = window.workspace.document
    document.load(Scene.blank(), "busy")
    _paint(window, np.random.default_rng(0).uniform(0, 60, (BUSY_ROWS, 2)))
    document.path = folder / "busy.nearfield"
    for turn in range(10**9):
        saving.save(window)
        document.apply(Message("Edit"), replace(document.scene, notes=str(turn)))
        window.autosave.write_now()
        yield lambda: not window.workspace.tasks.running and window.autosave.idle
        if turn == 0:
            say("saving")


def open_export_save_and_quit(window, folder):
    opening.open_file(window, folder / "table.csv")
    yield lambda: window.workspace.idle
    export = Export.of(window.workspace.scene, None)
    write_export(export, folder / "out.xlsx")
    window.workspace.document.path = folder / "work.nearfield"
    saving.save(window)
    window.close()


def _follow(steps, condition=lambda: True):
    if condition():
        condition = next(steps, None)
    if condition:
        QTimer.singleShot(1, lambda: _follow(steps, condition))


def _tell_of_the_network(event, _):
    # On Windows, `platform.machine()` reads the computer's own name, which sends nothing.
    if event.startswith(("socket.", "urllib.")) and event != "socket.gethostname":
        say(event)


def main(script, folder):
    def start():
        (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
        _follow(globals()[script](window, Path(folder)))

    def when_the_application_exists(scene):
        QTimer.singleShot(0, start)
        return Scene.blank()

    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    sys.addaudithook(_tell_of_the_network)
    status = application.show_window(None, when_the_application_exists)
    say("ended", status, *(name for name in sys.modules if name.endswith("QtNetwork")))


if __name__ == "__main__":
    main(*sys.argv[1:])
