"""The active pane's settings and its small result, on the right."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from nearfield.messages import Message
from nearfield.scene.settings import ModeName
from nearfield_desktop.commands.command import ActionOf, Command
from nearfield_desktop.commands.export import REPORT, RESULTS
from nearfield_desktop.modes import MODES
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui

WIDTH = 300


class SidePanel(QFrame):
    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__()
        self.setProperty("kind", "side")
        self._workspace, self._action = workspace, action
        self._pages = ui.Pages(self._page_soon)
        self.setLayout(ui.column(self._pages))
        workspace.display.changed.connect(lambda: self.setVisible(workspace.display.shows_settings))
        ui.follow(self._show, workspace.changed, appearance().changed)

    def _show(self) -> None:
        self.setMinimumWidth(round(WIDTH * appearance().zoom))
        self._pages.turn_to(self._workspace.pane.mode)

    def _next_step(self) -> tuple[Message, Command]:
        """Who opened a file wants it explained. Who drew points wants those points."""
        dataset = self._workspace.scene.dataset
        if self._workspace.pane.mode == "label":
            return Message("Export labelled rows…"), RESULTS
        if dataset.table.source.format or dataset.photo:
            return REPORT.title, REPORT
        return Message("Export labelled points…"), RESULTS

    def _page_soon(self, mode: ModeName) -> QWidget:
        """Building a page in the same turn as a change of mode would stall the window."""
        return ui.Deferred(partial(self._page, mode)) if self.isVisible() else self._page(mode)

    def _page(self, name: ModeName) -> QWidget:
        workspace, mode = self._workspace, MODES[name]
        result = ui.Deferred(partial(mode.result, workspace))
        controls, rule = mode.controls(workspace), ui.panel(kind="rule")
        parts = ui.column(controls, rule, result, spacing=0, grow=result)
        export = ui.push_button("", lambda: self._action(self._next_step()[1]).trigger(), "primary")
        ui.follow(lambda: ui.retitle(export, tr(self._next_step()[0])), workspace.changed)
        foot = ui.column(export, margins=(15, 4, 15, 12))
        return ui.panel(ui.column(ui.scrolling(ui.panel(parts)), foot, spacing=0))
