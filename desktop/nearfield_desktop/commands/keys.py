"""Letting the control that has the focus keep the keys that operate it."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QSlider,
    QTabBar,
    QWidget,
)

_ALONG = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)
# Page Up and Page Down are never among them, so that a clicker always steps the timeline.
OWN_KEYS = {
    QAbstractButton: (Qt.Key.Key_Space,),
    QComboBox: (Qt.Key.Key_Space,),
    QSlider: _ALONG,
    QTabBar: _ALONG,
    QAbstractItemView: (Qt.Key.Key_Space, *_ALONG),
}


class FocusKeys(QObject):
    """Space and the arrows are the timeline's shortcuts, which Qt would serve first."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if new is not None and isinstance(new, tuple(OWN_KEYS)):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            owned = (keys for kind, keys in OWN_KEYS.items() if isinstance(watched, kind))
            if event.key() in next(owned, ()):
                event.accept()
        return False
