"""The Qt application, and what must be set up once for the whole process."""

import gc
import importlib
import logging
import os
import platform
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal, qVersion
from PySide6.QtGui import QFileOpenEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication

from nearfield.data.samples import GENERATORS
from nearfield.messages import Message
from nearfield.scene.scene import Scene
from nearfield_desktop.app.window import Window
from nearfield_desktop.commands import opening
from nearfield_desktop.commands.command import Shell
from nearfield_desktop.commands.file import offer_recovery
from nearfield_desktop.playback import Cue
from nearfield_desktop.preferences import private_folder
from nearfield_desktop.state.workspace import FIRST_ASSIGNMENT, Notice
from nearfield_desktop.text import install_language
from nearfield_desktop.theme import appearance
from nearfield_resources import FOLDER

WINDOW_SIZE = QSize(1360, 820)
LOG_BYTES = 2**20
QUIET_SECONDS = 60  # an error from one line is reported again only after so long


class ErrorReporter(QObject):
    """Logs an unexpected error and shows it without blocking. The user's work goes on."""

    _caught = Signal(str)

    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self._window = window
        self._reported: dict[object, float] = {}
        # Queued: the error may come from a worker, or from the middle of a paint.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch
        threading.excepthook = lambda raised: self._catch(*raised[:3])

    def _catch(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        places = [(frame.f_code, line) for frame, line in traceback.walk_tb(trace)]
        cause, now = (kind, *places[-1:]), time.monotonic()
        if cause in self._reported and now - self._reported[cause] < QUIET_SECONDS:
            return
        self._reported[cause] = now
        details = "".join([_versions(), *traceback.format_exception(kind, error, trace)])
        _log(details)
        self._caught.emit(details)

    def _show(self, details: str) -> None:
        self._window.autosave.write_now()
        message = Message("Something went wrong in Nearfield. Your work is still here.")
        offer = (Message("Copy details"), lambda: QGuiApplication.clipboard().setText(details))
        self._window.workspace.notify(Notice(message, is_problem=True, offer=offer))


def _versions() -> str:
    return (
        f"Nearfield {version('nearfield')}, Python {platform.python_version()}, "
        f"Qt {qVersion()}, {platform.system()} {platform.release()} {platform.machine()}\n"
    )


def _log(details: str) -> None:
    with suppress(OSError):
        print(details, file=sys.stderr)
    with suppress(OSError):
        path = private_folder("log") / "errors.log"
        handler = RotatingFileHandler(path, "a", LOG_BYTES, 1, "utf-8", errors="backslashreplace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        handler.handle(logging.makeLogRecord({"msg": details}))
        handler.close()


def prepare(application: QApplication) -> None:
    # pyqtgraph and numba both import it, from different ends: on two threads at once, that fails.
    importlib.import_module("colorama")
    application.setOrganizationName("Nearfield")
    application.setApplicationName("Nearfield")
    application.setDesktopFileName("nearfield")
    application.setWindowIcon(QIcon(str(FOLDER / "icons" / "nearfield.svg")))
    application.setStyle("Fusion")
    install_language(application)
    appearance().apply()


class Collector(QObject):
    """Collects garbage on the GUI thread only: a Qt object freed by a worker crashes the app."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._ticks, self._modules = 0, 0
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        self._ticks += 1
        if self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            gc.freeze()  # what imports made is here to stay, and long to walk
        gc.collect(1 if self._ticks % 30 else 2)


class FileOpener(QObject):
    """macOS hands over a double-clicked file in an event to the application."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return False
        # The command line comes this way too, with the launcher's own path, and is dealt with.
        path = Path(event.file())
        if os.path.realpath(path) not in map(os.path.realpath, [*sys.argv, *sys.orig_argv]):
            opening.open_file(self._window, path)
        return True


def sample_window(adjust: Callable[[Scene], Scene]) -> Window:
    """Its run is played from the first assignment, so that the centres move at once."""
    scene = adjust(opening.first_scene())
    pane = scene.panes[0]
    cue = Cue(pane.kmeans.k + FIRST_ASSIGNMENT, True) if pane.mode == "kmeans" else None
    return Window(scene, GENERATORS["blobs"].title, cue)


def show_window(
    file: Path | None, adjust: Callable[[Scene], Scene], read: Callable[[], Scene] | None = None
) -> int:
    """Run the app until it is closed.

    `adjust` applies the command line's settings, and `read` opens `file` as the command line asks.
    """
    sys.setswitchinterval(0.001)  # the window gets its turn sooner while a worker runs Python
    # Python would hear Ctrl+C only between events. This ends even a hung app; the autosave stays.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(["nearfield"])
    Collector(application)
    prepare(application)
    if file:
        window = Window(adjust(Scene.blank()), Message("Untitled"))
        opening.open_file(window, file, read)
    else:
        window = sample_window(adjust)
    ErrorReporter(window)
    if sys.platform == "darwin":  # elsewhere it would only slow every event down
        application.installEventFilter(FileOpener(window))
    window.resize(WINDOW_SIZE.boundedTo(window.screen().availableSize()))
    if window.size() == WINDOW_SIZE:
        window.show()
    else:
        window.showMaximized()  # only the system knows how much room the title bar needs
    window.workspace.tasks.after(["open"], lambda: offer_recovery(window))
    return application.exec()
