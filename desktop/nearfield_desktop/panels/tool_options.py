"""The options of the tool in hand, above the canvas."""

from PySide6.QtWidgets import QSizePolicy, QSlider, QSpinBox, QWidget

from nearfield.data.shapes import MOST_DRAWN, STENCILS
from nearfield.messages import Message
from nearfield.scene.dataset import UNLABELLED
from nearfield_desktop.base.text import tr
from nearfield_desktop.base.theme import appearance
from nearfield_desktop.canvas.tools import TOOLS, Toolbox
from nearfield_desktop.commands import edit, run
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.dialogs.classes import MOST_LISTED
from nearfield_desktop.render.markers import swatch
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.widgets.controls import Check, DropDown, Setting
from nearfield_desktop.widgets.layout import button, label, panel, row, slider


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
