"""Driving the window with real mouse and key events."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QWidget,
)

from nearfield_desktop.commands import file
from nearfield_desktop.panels.summary import SummaryView
from nearfield_desktop.widgets.sketch_view import SketchView

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
COLD_COMPILE_MS = 120_000
LAYOUT_DEPTH = 12


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.workspace = qtbot, window, window.workspace

    @property
    def canvas(self):
        return self.window.canvas

    @property
    def dataset(self):
        return self.workspace.scene.dataset

    @property
    def frame(self):
        return self.workspace.frame

    @property
    def notice(self):
        shown = self.window.notice.shown
        return str(shown.message) if shown else ""

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=COLD_COMPILE_MS)

    def wait(self):
        """Wait until all is computed and drawn. A run that is playing skips to its end."""
        workspace, playback = self.workspace, self.workspace.playback

        def settled():
            if playback.playing:
                playback.seek(math.inf)
            return workspace.idle and not playback.moving

        self.until(settled)
        for _ in range(LAYOUT_DEPTH):  # a change of size climbs one widget in each turn
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.window.commands.refresh()

    def run(self, command):
        self.window.commands.refresh()
        self.window.commands.action(command).trigger()
        self.wait()

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.commands.refresh()
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        self.qtbot.keyClick(self.canvas, key, modifier)
        self.wait()

    def control(self, name, kind=QWidget):
        """Return the visible widget with this accessible name."""

        def found():
            named = (w for w in self.window.findChildren(kind) if w.accessibleName() == name)
            return next((widget for widget in named if widget.isVisible()), None)

        self.qtbot.waitUntil(lambda: found() is not None, timeout=10_000)
        return found()

    def choose(self, name, text):
        self.until(lambda: self.control(name).findText(text) >= 0)  # a worker may fill the list
        box = self.control(name)
        index = box.findText(text)
        assert box.isEnabled() and box.model().item(index).isEnabled()
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.wait()

    def enter(self, name, value):
        box = self.control(name, QAbstractSpinBox)
        box.selectAll()
        self.qtbot.keyClicks(box, str(value))
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self.wait()

    def click(self, name):
        self.qtbot.mouseClick(self.control(name), LEFT)
        self.wait()

    def summary(self):
        """Open the Summary, and return what it shows once that is whole."""
        self.workspace.display.show("summary")
        page = self.control("Summary", SummaryView)
        self.wait()
        return page.value

    def click_chart(self, name, choice):
        """Click the spot of a chart that stands for this choice."""
        chart = self.control(name, SketchView)
        spot = next(each for each in chart.sketch.spots if each.choice == choice)
        at = QPointF(spot.x + spot.width / 2, spot.y + spot.height / 2)
        self.qtbot.mouseClick(chart, LEFT, pos=at.toPoint())
        self.wait()

    def dialog(self, kind=QDialog):
        windows = QApplication.topLevelWidgets()
        (dialog,) = (each for each in windows if isinstance(each, kind) and each.isVisible())
        return dialog

    def pick_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait()

    def start_afresh(self):
        self.workspace.document.history.setClean()
        self.run(file.NEW)

    def open(self, path):
        self.workspace.document.history.setClean()
        self.run(file.OPEN)
        self.pick_file(path)

    def pixel(self, place):
        x, y = self.canvas.viewport.to_pixels(np.array(place, float))
        return QPoint(round(x), round(y))

    def press(self, place, button=LEFT):
        self.qtbot.mousePress(self.canvas, button, pos=self.pixel(place))

    def move(self, place):
        self.qtbot.mouseMove(self.canvas, self.pixel(place))

    def release(self, place, button=LEFT):
        self.qtbot.mouseRelease(self.canvas, button, pos=self.pixel(place))

    def drag(self, *places, tool=None, button=LEFT):
        """Press at the first place on the canvas, pass through the rest, and let go."""
        if tool:
            self.window.toolbox.take(tool)
        self.press(places[0], button)
        for place in places[1:]:
            self.move(place)
        self.release(places[-1], button)
        self.wait()
