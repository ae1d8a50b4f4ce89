"""The bottom line, and the notice that takes its place."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar, QWidget

from nearfield.messages import Message
from nearfield_desktop.canvas.tools import TOOLS, Toolbox
from nearfield_desktop.render.frame import Frame
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import as_menu_text, tr
from nearfield_desktop.widgets import ui

PROGRESS_MS = 250  # work that ends sooner is never announced
NOTICE_MS = 7000
KEPT_CLEAR = 0.3  # of the line, at its left: the counts, and Cancel


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace, self._toolbox = workspace, toolbox
        self._counts, self._doing = ui.label(kind="small"), ui.label(kind="small")
        self._hint = ui.ElidedLabel("small")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedWidth(120)
        self.cancel = ui.link(tr("Cancel"), workspace.cancel_work)
        self._work = ui.panel(ui.row(self._doing, self._bar, self.cancel))
        self._work.hide()
        parts = self._counts, 24, self._work, None, self._hint
        line = ui.panel(ui.row(*parts, margins=(12, 0, 12, 0)))
        line.setMinimumHeight(self._work.sizeHint().height())
        self.addWidget(line, 1)
        self._clock = QTimer(self, interval=PROGRESS_MS)
        self._clock.timeout.connect(self._show_work)
        workspace.work_changed.connect(self._watch)
        workspace.frame_changed.connect(self._show_hint)
        counted = workspace.result_changed, workspace.selection_changed
        ui.follow(self._show, *counted, workspace.display.changed, toolbox.changed)

    def _watch(self) -> None:
        if self._workspace.work_under_way is None:
            self._clock.stop()
            self._work.hide()
        elif not self._clock.isActive():
            self._clock.start()

    def _show_work(self) -> None:
        if (current := self._workspace.work_under_way) and not self._workspace.document.in_gesture:
            title, lane = current
            is_drawing = any(lane is live.rendering for live in self._workspace.panes)
            self._doing.setText(tr(title))
            self._bar.setMaximum(0 if lane.progress is None else 100)
            self._bar.setValue(round(100 * (lane.progress or 0)))
            self._work.setVisible(lane.is_slow or not is_drawing)

    def _show(self) -> None:
        parts = []
        if result := self._workspace.result:
            space = result.space
            if photo := space.dataset.photo:
                parts.append(tr("Pixels: {n:,}", n=photo.grid.visible))
            if photo and not photo.features.position:
                parts.append(tr("Different colours: {n:,}", n=len(space.ids)))
            else:
                parts.append(tr("Points: {n:,}", n=len(space.ids)))
            parts.append(tr("Features: {n:,}", n=space.recipe.used_count))
            if space.left_out:
                parts.append(tr("Left out for missing values: {n:,}", n=space.left_out))
        if (selection := self._workspace.selection) is not None:
            parts.append(tr("Selected: {n:,}", n=len(selection)))
        self._counts.setText(" · ".join(parts))
        self._hint.setVisible(self._workspace.display.view == "points")
        self._show_hint()

    def _show_hint(self) -> None:
        tool, frame = TOOLS[self._toolbox.tool], self._workspace.frame
        is_fixed = frame is not None and not frame.snapshot.projection.editable
        hint = tool.fixed_hint if is_fixed and tool.fixed_hint else tool.hint
        drawing = self._workspace.drawing
        if tool.points and drawing.probe:
            hint = Message("Click to pin the probe, right-click to remove the pin · Drag to pan")
        keys = [Message("Space plays · ← → step")] * drawing.plays(self._workspace.pane)
        self._hint.setText(" · ".join(map(tr, [hint, *keys])))


class NoticeBar(QFrame):
    """It lies over the bottom line, where it hides no point and moves none.

    News fades after a while. A problem stays until it is closed or the scene changes.
    """

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.shown: Notice | None = None
        parent.installEventFilter(self)
        self._text, self._offer = ui.label(wrap=True), ui.button(kind="link")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = ui.icon_button(tr("Close"), "close", self.dismiss)
        self.setLayout(ui.row(self._text, self._offer, close, spacing=12, margins=(12, 0, 2, 0)))
        self._fade = QTimer(self, singleShot=True, interval=NOTICE_MS)
        document = workspace.document
        ui.connect(self.dismiss, self._fade.timeout, document.loaded, document.history.indexChanged)
        self._offer.clicked.connect(self._accept)
        workspace.noticed.connect(self._show)
        workspace.frame_changed.connect(lambda: self._follow(workspace.frame))
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._settle()
        return False

    def dismiss(self) -> None:
        self.shown = None
        self.hide()

    def _follow(self, frame: Frame | None) -> None:
        if self.shown and frame and frame.snapshot.position <= self.shown.step - 1:
            self.dismiss()

    def _settle(self) -> None:
        """Sit in the window's bottom right corner, as wide as the text needs."""
        room = self.parentWidget()
        assert room is not None
        offer = self._offer.sizeHint().width() + 12 if self.shown and self.shown.offer else 0
        wanted = self._text.fontMetrics().horizontalAdvance(self._text.text()) + offer + 76
        width = min(wanted, round(room.width() * (1 - KEPT_CLEAR)))
        height = self.heightForWidth(width)
        self.setGeometry(room.width() - width - 6, room.height() - height - 3, width, height)

    def _show(self, notice: Notice) -> None:
        self.shown = notice
        ui.restyle(self, "problem" if notice.is_problem else "notice")
        self._text.setText(tr(notice.message))
        self._offer.setText(as_menu_text(tr(notice.offer[0])) if notice.offer else "")
        self._offer.setVisible(notice.offer is not None)
        self._fade.stop()
        if not (notice.is_problem or notice.offer):
            self._fade.start()
        self.show()
        self.raise_()
        self._settle()

    def _accept(self) -> None:
        notice = self.shown
        self.dismiss()
        if notice and notice.offer:
            notice.offer[1]()
