"""The frame around the views: the strip along the top, the tabs, and the full-screen mode."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QStackedWidget, QToolButton, QWidget

from nearfield_desktop.commands import edit, file, lessons, view
from nearfield_desktop.commands.command import ActionOf, Menu
from nearfield_desktop.state.display import Display, ViewName
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui

LEAST_ZOOM, MOST_ZOOM = 1.1, 1.5
# The room, before zooming, for a lesson's notes beside two halves; and the same with the settings.
LESSON, WITH_SETTINGS = QSize(910, 510), QSize(1160, 600)


def header(action: ActionOf, menu: Callable[[Menu], QMenu]) -> QWidget:
    new, open_ = ui.button(action(file.NEW)), ui.button(action(file.OPEN))
    opening = new, open_, dropping(menu(file.SAMPLES)), ui.button(action(lessons.GALLERY_BUTTON))
    compare, export = ui.button(action(view.COMPARE)), dropping(menu(file.EXPORT))
    for named in (*opening, compare, export):
        named.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    history = ui.button(action(edit.UNDO)), ui.button(action(edit.REDO))
    segments = (ui.button(action(command), kind="segment") for command in view.SWITCH_MODE)
    layout = QGridLayout()
    layout.setContentsMargins(8, 3, 8, 7)
    layout.addLayout(ui.row(*opening, 4, *history, None, spacing=2), 0, 0)
    layout.addWidget(ui.panel(ui.row(*segments, spacing=2, margins=(3, 3, 3, 3)), "segments"), 0, 1)
    layout.addLayout(ui.row(None, compare, export, spacing=2), 0, 2)
    for side in (0, 2):
        layout.setColumnStretch(side, 1)
    return ui.panel(layout, "header")


def dropping(menu: QMenu) -> QToolButton:
    made = ui.menu_button(menu)
    made.setDefaultAction(menu.menuAction())
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def view_tabs(action: ActionOf) -> QWidget:
    tabs = [ui.while_enabled(action(command), "tab") for command in view.SHOW_VIEW.values()]
    return ui.panel(ui.row(*tabs, spacing=14, margins=(6, 0, 0, 0)))


class Views(QStackedWidget):
    def __init__(self, display: Display, pages: Mapping[ViewName, QWidget]) -> None:
        super().__init__()
        for page in pages.values():
            self.addWidget(page)
        display.changed.connect(lambda: self._show(pages[display.view]))

    def _show(self, page: QWidget) -> None:
        """A stack would keep room for its widest page, at the cost of what stands beside it."""
        ignored, preferred = QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred
        if current := self.currentWidget():
            current.setSizePolicy(ignored, ignored)
        page.setSizePolicy(preferred, preferred)
        self.setCurrentWidget(page)


class Presentation(QObject):
    """The full-screen mode, with larger points and type and nothing else around the canvas."""

    def __init__(self, window: QWidget, display: Display, trimmings: Sequence[QWidget]) -> None:
        super().__init__(window)
        self._window, self._display, self._trimmings = window, display, trimmings
        self._is_running = False
        display.changed.connect(self._follow)

    def _follow(self) -> None:
        if (running := self._display.presenting) != self._is_running:
            self._is_running = running
            for widget in self._trimmings:
                widget.setVisible(not running)
            state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
            self._window.setWindowState(state | full if running else state & ~full)
        if (zoom := self._zoom() if running else 1.0) != appearance().zoom:
            appearance().zoom = zoom
            appearance().apply()

    def _zoom(self) -> float:
        screen = self._window.screen().size()
        needed = WITH_SETTINGS if self._display.side_panel else LESSON
        fitting = min(screen.width() / needed.width(), screen.height() / needed.height())
        return min(max(fitting, LEAST_ZOOM), MOST_ZOOM)
