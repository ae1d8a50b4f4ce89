"""The row above the canvas: the tools by name, and a chip for each class to paint with."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QLabel, QLayout, QMenu, QSizePolicy, QSlider, QSpinBox, QWidget

from nearfield.geometry import MOST_DRAWN, STENCILS
from nearfield.messages import Message, shortened
from nearfield.scene.dataset import UNLABELLED
from nearfield_desktop.canvas.tools import TOOLS, Toolbox
from nearfield_desktop.commands import edit, run
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.dialogs.classes import MOST_LISTED
from nearfield_desktop.modes.controls import titles
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_menu_text, as_tooltip, tr
from nearfield_desktop.theme import appearance, set_icon
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Check, Picker, Setting
from nearfield_desktop.widgets.sketch_view import colour_of

MOST_CHIPS, LONGEST_NAME = 4, 10  # further classes are in the menu after the chips
BOTH, TEXT_ONLY = Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonTextOnly


class ToolBar(QWidget):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, action: ActionOf) -> None:
        super().__init__()
        self._workspace, self._toolbox = workspace, toolbox
        self._tools = [ui.button(action(command), kind="tool") for command in edit.TAKE_TOOL]
        for tool in self._tools:
            tool.setIconSize(QSize(16, 16))
        self._chips = ClassChips(workspace, toolbox, action)
        clear = ui.while_enabled(action(edit.CLEAR))
        self._row = ui.row(*self._tools, None, self._chips, 6, clear, spacing=1)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fitted: tuple[object, ...] = ()
        enabled = (tool.defaultAction().enabledChanged for tool in self._tools)
        ui.connect(self._fit, workspace.changed, toolbox.changed, *enabled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Show the tools that apply. Where room is short the icons go, and then the names."""
        has_classes = self._workspace.drawing.colours_classes or self._toolbox.tool == "relabel"
        for name, tool in zip(TOOLS, self._tools, strict=True):
            tool.setVisible(tool.defaultAction().isEnabled() and (has_classes or name != "relabel"))
        hidden = [part.isHidden() for part in (*self._tools, self._chips)]
        if self._fitted == (now := (self.width(), self._chips.sizeHint().width(), hidden)):
            return
        self._fitted = now
        for style in (BOTH, TEXT_ONLY, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for tool in self._tools:
                tool.setToolButtonStyle(style)
            self._row.invalidate()
            if self._row.sizeHint().width() <= self.width():
                break


class ClassChips(QWidget):
    """A click chooses the class to paint with. With the Select tool, it relabels the selection."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox, action: ActionOf) -> None:
        super().__init__()
        self._workspace, self._toolbox, self._action = workspace, toolbox, action
        self._chips = [ui.button(kind="chip") for _ in range(1 + MOST_CHIPS)]
        self._codes: list[int] = []
        self._shown: tuple[object, ...] = ()
        for at, chip in enumerate(self._chips):
            chip.setCheckable(True)
            chip.setIconSize(QSize(14, 14))
            chip.setToolButtonStyle(BOTH if at else TEXT_ONLY)
            chip.clicked.connect(lambda _, at=at: self._choose(self._codes[at]))
        self._menu = QMenu(self)
        set_icon(more := ui.menu_button(self._menu, tr("More classes"), "chip"), "plus")
        more.setIconSize(QSize(14, 14))
        more.setMinimumWidth(more.sizeHint().width())  # squeezed, its icon's width is negative
        more.setToolTip(as_tooltip(tr("Add, rename or choose a class")))
        self._menu.aboutToShow.connect(self._list_the_rest)
        self.setLayout(ui.row(*self._chips, more, spacing=4))
        can_paint = action(edit.CLEAR).enabledChanged
        ui.connect(self._show, workspace.changed, toolbox.changed, appearance().changed, can_paint)

    def _choose(self, code: int) -> None:
        edit.paint_with(self._workspace, self._toolbox, code)
        self._shown = ()  # a click on the chosen chip has unchecked it
        self._show()

    def _swatch(self, code: int) -> QIcon:
        return swatch(colour_of(code, self._workspace.scene.dataset.colours), code)

    def _show(self) -> None:
        dataset, chosen = self._workspace.scene.dataset, self._toolbox.code
        can_paint = self._action(edit.CLEAR).isEnabled()
        self.setVisible(can_paint or "class" in TOOLS[self._toolbox.tool].options)
        if self._shown == (now := (dataset.classes, dataset.colours, appearance().theme, chosen)):
            return
        self._shown, self._codes = now, [*range(UNLABELLED, min(len(dataset.classes), MOST_CHIPS))]
        if chosen not in self._codes:
            self._codes[-1] = chosen
        for chip, code in zip(self._chips, self._codes, strict=False):
            name = tr("No class") if code == UNLABELLED else dataset.classes[code]
            chip.setText(as_menu_text(shortened(name, LONGEST_NAME)))
            chip.setAccessibleName(name)
            chip.setToolTip(as_tooltip(f"{name} ({code + 1})" if code < 9 else name))
            chip.setIcon(QIcon() if code == UNLABELLED else self._swatch(code))
            chip.setChecked(code == chosen)
        for at, chip in enumerate(self._chips):
            chip.setVisible(at < len(self._codes))

    def _list_the_rest(self) -> None:
        self._menu.clear()
        self._menu.addActions([self._action(edit.ADD_CLASS), self._action(edit.CLASSES)])
        self._menu.addSeparator()
        for code, name in enumerate(self._workspace.scene.dataset.classes[:MOST_LISTED]):
            if code not in self._codes:
                title = as_menu_text(shortened(name))
                self._menu.addAction(self._swatch(code), title, partial(self._choose, code))


class ToolOptions(QWidget):
    """The options of the tool in hand: a link or two, and a button that drops the rest down."""

    def __init__(self, workspace: Workspace, toolbox: Toolbox, action: ActionOf) -> None:
        super().__init__()
        self._toolbox = toolbox
        stencils = Picker(Message("Shape"), titles(STENCILS), toolbox.stencil)
        stencils.picked.connect(lambda: toolbox.adjust("stencil", stencils.value))
        count = QSpinBox(minimum=1, maximum=MOST_DRAWN, value=toolbox.count)
        count.valueChanged.connect(partial(toolbox.adjust, "count"))
        self._noise = self._slider("noise", 0, 100)
        self._fields: dict[str, tuple[Message, QWidget]] = {
            "size": (Message("Size"), self._slider("size", 6, 120)),
            "density": (Message("Density"), self._slider("density", 0, 100)),
            "stencil": (Message("Shape"), stencils),
            "count": (Message("Points"), count),
            "noise": (Message("Noise"), self._noise),
        }
        for title, field in self._fields.values():
            field.setAccessibleName(tr(title))
        self._form = ui.form(*self._fields.values())
        popup = ui.panel(ui.column(self._form, margins=(14, 12, 14, 12)), "popup")
        popup.setParent(self, Qt.WindowType.Popup)
        self._opener = ui.link(tr("Tool options"), lambda: ui.drop_down(popup, self))
        self._others = {
            "grid": Check(workspace, Setting("view.grid", Message("Grid, with snapping"))),
            "typed centres": ui.button(action(run.TYPE_CENTRES), kind="link"),
            "pin": ui.panel(ui.row(ui.while_enabled(action(edit.UNPIN)))),
        }
        self.setLayout(ui.row(None, *self._others.values(), self._opener))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        ui.follow(self._show, toolbox.changed)

    def _slider(self, option: str, low: int, high: int) -> QSlider:
        made = ui.slider("", low, high)
        made.setMinimumWidth(150)
        made.setValue(getattr(self._toolbox, option))
        made.valueChanged.connect(partial(self._toolbox.adjust, option))
        return made

    def _show(self) -> None:
        options = TOOLS[self._toolbox.tool].options
        for at, option in enumerate(self._fields):
            self._form.setRowVisible(at, option in options)
        for option, widget in self._others.items():
            widget.setVisible(option in options)
        self._opener.setVisible(any(option in self._fields for option in options))
        if isinstance(title := self._form.labelForField(self._noise), QLabel):
            title.setText(tr(STENCILS[self._toolbox.stencil].noise_title))
            self._noise.setAccessibleName(title.text())
        self._noise.setValue(self._toolbox.noise)  # each shape keeps its own
