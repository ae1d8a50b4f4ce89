"""A widget that is built when it is first seen, so that the window appears sooner."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from nearfield_desktop.widgets.layout import column


class Deferred(QWidget):
    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build, self._layout = build, column()
        self.setLayout(self._layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._layout.isEmpty():
            QTimer.singleShot(0, self, self._fill)

    def _fill(self) -> None:
        if not self._layout.count():
            self._layout.addWidget(self._build())
