"""The strip along the top, and the rail of tools down the left."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtWidgets import (
    QGridLayout,
    QMenu,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from nearfield.geometry import MOST_DRAWN, STENCILS
from nearfield.messages import Message
from nearfield.scene.dataset import UNLABELLED
from nearfield_desktop.canvas.tools import TOOLS, Toolbox
from nearfield_desktop.commands import edit, file, lessons, run, view
from nearfield_desktop.commands.command import ActionOf, Menu
from nearfield_desktop.dialogs.classes import MOST_LISTED
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.state.display import Display, ViewName
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.controls import Check, DropDown, Setting
from nearfield_desktop.widgets.layout import button, column, label, panel, row, slider


def header(action: ActionOf, menu: Callable[[Menu], QMenu]) -> QWidget:
    left = row(
        _titled(button(action(file.OPEN))),
        dropping(menu(file.SAMPLES)),
        _titled(button(action(lessons.GALLERY_BUTTON))),
        dropping(menu(file.EXPORT)),
        12,
        button(action(edit.UNDO)),
        button(action(edit.REDO)),
        None,
        spacing=4,
    )
    segments = (button(action(command), kind="segment") for command in view.SWITCH_MODE)
    layout = QGridLayout()
    layout.setContentsMargins(10, 5, 14, 9)
    layout.addLayout(left, 0, 0)
    layout.addWidget(panel(row(*segments, spacing=2, margins=(3, 3, 3, 3)), "segments"), 0, 1)
    layout.addLayout(row(None, _titled(button(action(view.COMPARE)))), 0, 2)
    for side in (0, 2):
        layout.setColumnStretch(side, 1)
    return panel(layout, "header")


def rail(action: ActionOf) -> QWidget:
    buttons = [button(action(command)) for command in edit.TAKE_TOOL]
    for each in buttons:
        each.setIconSize(QSize(20, 20))
        each.setFixedSize(36, 36)
    return panel(column(*buttons, None, spacing=4))


def _titled(made: QToolButton) -> QToolButton:
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def dropping(menu: QMenu) -> QToolButton:
    made = _titled(button(menu.menuAction()))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    # The menu takes the mouse, so the button never hears it leave and would stay lit.
    menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return made


# The options of the tool in hand, above the canvas.


class ToolOptions(QWidget):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, action: ActionOf) -> None:
        super().__init__()
        self._toolbox, self._title = toolbox, label(kind="strong")
        picker = ClassPicker(workspace, toolbox, action)
        on_selection = (button(action(each), kind="link") for each in edit.ON_SELECTION)
        self._options = {
            "size": _titled_slider(toolbox, Message("Size"), "size", 6, 120),
            "density": _titled_slider(toolbox, Message("Density"), "density", 0, 100),
            "shape": ShapeOptions(toolbox),
            "class": panel(row(label(tr("Class"), "muted"), picker)),
            "grid": Check(workspace, Setting("view.grid", Message("Grid, with snapping"))),
            "typed centres": button(action(run.TYPE_CENTRES), kind="link"),
            "pin": button(action(edit.UNPIN), kind="link"),
            "selection": panel(row(*on_selection, spacing=14)),
        }
        self.setLayout(row(self._title, *self._options.values(), spacing=20, margins=(2, 0, 0, 0)))
        self.setMinimumHeight(picker.sizeHint().height())
        toolbox.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        tool = TOOLS[self._toolbox.tool]
        self._title.setText(tr(tool.title))
        for option, widget in self._options.items():
            widget.setVisible(option in tool.options)


def _slider(toolbox: Toolbox, title: Message, option: str, low: int, high: int) -> QSlider:
    made = slider(tr(title), low, high)
    made.setMinimumWidth(50)
    made.setMaximumWidth(94)
    made.setValue(getattr(toolbox, option))
    made.valueChanged.connect(lambda value: toolbox.adjust(option, value))
    return made


def _titled_slider(toolbox: Toolbox, title: Message, option: str, low: int, high: int) -> QWidget:
    return panel(row(label(tr(title), "muted"), _slider(toolbox, title, option, low, high)))


class ShapeOptions(QWidget):
    def __init__(self, toolbox: Toolbox) -> None:
        super().__init__()
        self._toolbox, stencils = toolbox, DropDown()
        stencils.setAccessibleName(tr("Shape"))
        stencils.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
        stencils.addItems([tr(each.title) for each in STENCILS.values()])
        stencils.activated.connect(lambda index: self._choose(list(STENCILS)[index]))
        count = QSpinBox(minimum=1, maximum=MOST_DRAWN, value=toolbox.count)
        count.setAccessibleName(tr("Points"))
        count.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        count.valueChanged.connect(lambda value: toolbox.adjust("count", value))
        count.editingFinished.connect(count.clearFocus)  # so that the tools' keys work again
        self._noise_title = label(kind="muted")
        self._noise = _slider(toolbox, Message("Noise"), "noise", 0, 100)
        self.setLayout(
            row(stencils, 8, label(tr("Points"), "muted"), count, 8, self._noise_title, self._noise)
        )
        self._choose(toolbox.stencil)

    def _choose(self, stencil: str) -> None:
        self._toolbox.adjust("stencil", stencil)
        self._noise_title.setText(tr(STENCILS[stencil].noise_title))
        self._noise.setAccessibleName(self._noise_title.text())
        self._noise.setValue(self._toolbox.noise)


class ClassPicker(DropDown):
    """The class to paint with, followed by the commands that add and edit classes."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox, action: ActionOf) -> None:
        super().__init__()
        self.setAccessibleName(tr("Class"))
        self.setMinimumContentsLength(9)
        self.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(320)
        self._workspace, self._toolbox = workspace, toolbox
        self._actions = [action(edit.ADD_CLASS), action(edit.CLASSES)]
        self._listed: tuple[object, ...] = ()
        self.activated.connect(self._choose)
        for signal in (workspace.changed, toolbox.changed, appearance().changed):
            signal.connect(self._show)
        self._show()

    def _choose(self, index: int) -> None:
        if (from_end := index - self.count()) >= -len(self._actions):
            self._actions[from_end].trigger()
        else:
            self._toolbox.choose_class(index + UNLABELLED)
        self._show()

    def _show(self) -> None:
        dataset, theme = self._workspace.scene.dataset, appearance().theme
        if self._listed != (listed := (dataset.classes, dataset.colours, theme)):
            self._listed = listed
            self.clear()
            self.addItem(swatch(theme.neutral), tr("Unlabelled"))
            for code, name in enumerate(dataset.classes[:MOST_LISTED]):
                self.addItem(swatch(dataset.colours.get(code) or theme.colour(code), code), name)
            self.insertSeparator(self.count())
            self.addItems([action.text() for action in self._actions])
        self.setCurrentIndex(self._toolbox.code - UNLABELLED)


# The middle of the window: one view at a time, under a row of tabs.


def view_tabs(action: ActionOf) -> QWidget:
    tabs = [button(action(command), kind="tab") for command in view.SHOW_VIEW.values()]
    for tab in tabs:
        tab.defaultAction().enabledChanged.connect(tab.setVisible)
    return panel(row(*tabs, spacing=14, margins=(6, 0, 0, 0)))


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


# The full-screen mode, with larger points and type and nothing else around the canvas.


LEAST_ZOOM, MOST_ZOOM = 1.1, 1.5
# The room, before zooming, for a lesson's notes beside two halves; and the same with the settings.
LESSON, WITH_SETTINGS = QSize(910, 510), QSize(1160, 600)


class Presentation(QObject):
    def __init__(self, window: QWidget, display: Display, trimmings: Sequence[QWidget]) -> None:
        super().__init__(window)
        self._window, self._display, self._trimmings = window, display, trimmings
        self._is_running = False
        display.changed.connect(self._follow)

    def _follow(self) -> None:
        if (running := self._display.presenting) != self._is_running:
            self._switch(running)
        if (zoom := self._zoom() if running else 1.0) != appearance().zoom:
            appearance().zoom = zoom
            appearance().apply()

    def _zoom(self) -> float:
        screen = self._window.screen().size()
        needed = WITH_SETTINGS if self._display.side_panel else LESSON
        fitting = min(screen.width() / needed.width(), screen.height() / needed.height())
        return min(max(fitting, LEAST_ZOOM), MOST_ZOOM)

    def _switch(self, running: bool) -> None:
        self._is_running = running
        for widget in self._trimmings:
            widget.setVisible(not running)
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if running else state & ~full)
