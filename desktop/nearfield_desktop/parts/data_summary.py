"""The axes and the scaling in use, above the canvas."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from nearfield.messages import Message
from nearfield_desktop.commands import view
from nearfield_desktop.commands.command import Command
from nearfield_desktop.text import tr
from nearfield_desktop.widgets.layout import button, label, row
from nearfield_desktop.workspace import Workspace

SCALINGS = {
    "none": Message("Scaling: none"),
    "standard": Message("Scaling: standard"),
    "range": Message("Scaling: range"),
}


class DataSummary(QWidget):
    def __init__(self, workspace: Workspace, action: Callable[[Command], QAction]) -> None:
        super().__init__()
        self._workspace, self._scaling = workspace, label(kind="muted")
        self.setLayout(row(button(action(view.AXES), kind="quiet"), self._scaling, spacing=14))
        workspace.result_changed.connect(self._show)

    def _show(self) -> None:
        if result := self._workspace.result:
            self._scaling.setText(tr(SCALINGS[result.space.scaling.kind]))
