"""The window: the assembly of its parts."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QSplitter, QWidget

from nearfield.messages import Message
from nearfield.scene.scene import Scene
from nearfield_desktop.canvas.tools import ToolHandover
from nearfield_desktop.commands import data, edit, figures, opening, run, saving, view
from nearfield_desktop.commands.command import Shell
from nearfield_desktop.commands.menus import MENUS, Actions, FocusKeys
from nearfield_desktop.panels.axes import AxesBar
from nearfield_desktop.panels.canvases import Canvases
from nearfield_desktop.panels.columns import ColumnsView
from nearfield_desktop.panels.header import Presentation, Views, dropping, header, view_tabs
from nearfield_desktop.panels.notes_panel import NotesPanel, WithNotes
from nearfield_desktop.panels.picture import PictureView
from nearfield_desktop.panels.question import WithQuestion
from nearfield_desktop.panels.sentence import Doubts
from nearfield_desktop.panels.side_panel import SidePanel
from nearfield_desktop.panels.status import NoticeBar, StatusBar
from nearfield_desktop.panels.summary import SummaryView
from nearfield_desktop.panels.table import TableView
from nearfield_desktop.panels.timeline import Timeline
from nearfield_desktop.panels.toolbar import ToolBar, ToolOptions
from nearfield_desktop.panels.working import WorkingPanel
from nearfield_desktop.playback import Cue
from nearfield_desktop.state.display import ViewName
from nearfield_desktop.text import shown
from nearfield_desktop.widgets import ui
from nearfield_desktop.workers import Lane


class Window(Shell):
    def __init__(self, scene: Scene, name: str | Message, cue: Cue | None = None) -> None:
        super().__init__(scene)
        self.setAcceptDrops(True)
        workspace, document = self.workspace, self.workspace.document
        self.commands = Actions(self)
        for menu in MENUS:
            self.menuBar().addMenu(self.commands.menu(menu))
        self.status = StatusBar(workspace, self.toolbox)
        self.setStatusBar(self.status)
        self.setCentralWidget(self._assemble())
        self.notice = NoticeBar(self, workspace)
        ui.connect(
            self.commands.refresh_soon,
            *(workspace.changed, workspace.result_changed, workspace.selection_changed),
            *(workspace.display.changed, self.toolbox.changed, document.history.indexChanged),
            workspace.edits.lane.busy_changed,
            ToolHandover(workspace, self.toolbox).situation_changed,
        )
        document.revised.connect(self._show_title)
        workspace.display.changed.connect(self._show_view)
        workspace.commanded.connect(self._finish_typing)
        document.loaded.connect(lambda: self.canvas.setFocus())
        FocusKeys(self)
        document.load(scene, name, cue)
        self.commands.refresh()

    def _assemble(self) -> QWidget:
        workspace, action, menu = self.workspace, self.commands.action, self.commands.menu
        self.axes, self.doubts = AxesBar(workspace, action), Doubts(workspace)
        self.doubts.changed.connect(self._count_doubts)
        self.notes, self.side = NotesPanel(workspace, action), SidePanel(workspace, action)
        self.timeline = Timeline(workspace, action, menu(run.SPEED))
        canvases = Canvases(workspace, self.canvases)
        points = WithQuestion(workspace, canvases, action(edit.TAKE_TOOL[0]))
        pages: dict[ViewName, QWidget] = {
            "points": points,
            "label": points,
            "columns": ui.Deferred(lambda: ColumnsView(self, action, self.doubts)),
            "summary": ui.Deferred(lambda: SummaryView(workspace)),
            "table": ui.Deferred(lambda: TableView(workspace, action)),
            "picture": ui.Deferred(lambda: PictureView(workspace, dropping(menu(data.EXPORT)))),
        }
        self.views = Views(workspace.display, pages)
        working = WorkingPanel(workspace, action)
        tools = ToolBar(workspace, self.toolbox, action)
        options = ToolOptions(workspace, self.toolbox, action)
        offers = ui.panel(ui.row(self.notes.offer, working.offer, spacing=14))
        self._for_points = (tools, options, offers, self.axes)
        tabs = ui.row(view_tabs(action), None, options, offers, self.axes, spacing=14, grow=options)
        above = ui.panel(ui.column(tabs, tools, spacing=6))
        views = ui.column(self.views, self.timeline, spacing=6, grow=self.views)
        stage = WithNotes(workspace, self.notes, views, working)
        middle = ui.column(above, stage, spacing=6, margins=(12, 6, 10, 6), grow=stage)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=2)
        splitter.addWidget(ui.panel(middle, "desk"))
        splitter.addWidget(self.side)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([1, self.side.minimumWidth()])
        top = header(action, menu)
        Presentation(self, workspace.display, [self.menuBar(), top, above, self.status])
        return ui.panel(ui.column(top, splitter, spacing=0, grow=splitter))

    def _finish_typing(self) -> None:
        """A field hands over what is in it when it loses the focus."""
        if isinstance(field := self.focusWidget(), QLineEdit | QAbstractSpinBox):
            field.clearFocus()

    def _show_view(self) -> None:
        is_points = self.workspace.display.view == "points"
        if is_points and self._for_points[0].isHidden():
            self.canvas.setFocus()  # or Qt passes it to New, which Enter would then press
        for widget in self._for_points:
            widget.setVisible(is_points)
        self.timeline.setVisible(self.workspace.display.has_timeline)

    def _count_doubts(self) -> None:
        tab, count = self.commands.action(view.SHOW_VIEW["columns"]), len(self.doubts.open)
        tab.setIconText(f"{tab.text()} ({count})" if count else tab.text())

    def _show_title(self) -> None:
        document = self.workspace.document
        self.setWindowTitle(f"{shown(document.name).replace('[*]', '[*][*]')}[*] – Nearfield")
        self.setWindowModified(document.modified)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        figures.offer_chart_menu(self, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc backs out of whatever there is to back out of."""
        if not event.matches(QKeySequence.StandardKey.Cancel):
            super().keyPressEvent(event)
            return
        if self.workspace.display.presenting:
            self.workspace.display.toggle("presenting")
        else:
            self.workspace.select(None)
        self.canvas.setFocus()
        self.commands.refresh_soon()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(opening.offered(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        opening.open_offered(self, event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.commanded.emit()
        if not (self.may_close or saving.is_safe_to_close(self)):
            event.ignore()
            # Qt drops a `close` that is called from here.
            QTimer.singleShot(0, self, lambda: saving.close_when_safe(self))
            return
        self.workspace.playback.seek(0)
        lanes = self.findChildren(Lane)
        for lane in lanes:
            lane.cancel()
        self.hide()  # a worker that is compiling cannot stop at once
        self.autosave.close()
        for lane in lanes:
            lane.stop()
