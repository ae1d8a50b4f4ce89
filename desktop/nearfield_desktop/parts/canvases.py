"""The canvas, or two of them when comparing, and the notices that float over them."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from nearfield_desktop.canvas.tools import Toolbox
from nearfield_desktop.canvas.view import Canvas
from nearfield_desktop.modes.comparing import compared_line
from nearfield_desktop.parts.hover import Hover
from nearfield_desktop.text import as_menu_text, tr
from nearfield_desktop.theme import set_icon
from nearfield_desktop.widgets.layout import button, column, label, panel, restyle, row
from nearfield_desktop.workspace import Notice, Workspace

NOTICE_MS = 7000


class Canvases(QWidget):
    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        super().__init__()
        self._workspace = workspace
        self.each = [Canvas(workspace, toolbox, index) for index in range(len(workspace.panes))]
        for canvas in self.each:
            Hover(canvas)
        self._lines = [label(kind="small", wrap=True) for _ in self.each]
        self._halves = [
            panel(column(*pair, spacing=4)) for pair in zip(self.each, self._lines, strict=True)
        ]
        for half, line in zip(self._halves, self._lines, strict=True):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            line.setAlignment(Qt.AlignmentFlag.AlignTop)
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row(*self._halves))
        self.setMinimumSize(420, 240)
        self.notice = NoticeBar(self, workspace)
        for signal in (workspace.changed, *(live.result_changed for live in workspace.panes)):
            signal.connect(self._show)
        self._show()

    @property
    def active(self) -> Canvas:
        return self.each[self._workspace.active]

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A summary's room depends on the width alone, so that no result resizes the canvas."""
        # Measured on a word, since Chinese comes from another font, with taller lines.
        height = self._lines[0].fontMetrics().size(0, tr("Objective")).height()
        for line in self._lines:
            line.setFixedHeight(height * (1 if self.width() > 70 * height else 2))
        self.notice.settle()

    def _show(self) -> None:
        comparing = len(self._workspace.scene.panes) > 1
        self._halves[1].setVisible(comparing)
        results = [canvas.live.result for canvas in self.each]
        both = [result for result in results if result]
        for result, line in zip(results, self._lines, strict=True):
            line.setVisible(comparing)
            line.setText(compared_line(result, both) if comparing and result else "")


class NoticeBar(QFrame):
    """News fades after a while. A problem stays until it is closed or the scene changes."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.shown: Notice | None = None
        self._text, self._offer = label(wrap=True), button(kind="link")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = button(text=tr("Close"))
        set_icon(close, "close", "muted")
        self.setLayout(row(self._text, self._offer, close, spacing=12, margins=(14, 5, 6, 5)))
        self._fade = QTimer(self, singleShot=True, interval=NOTICE_MS)
        for signal in (
            close.clicked,
            self._fade.timeout,
            workspace.document.loaded,
            workspace.document.history.indexChanged,
        ):
            signal.connect(self.dismiss)
        self._offer.clicked.connect(self._accept)
        workspace.noticed.connect(self._show)
        self.hide()

    def dismiss(self) -> None:
        self.shown = None
        self.hide()

    def settle(self) -> None:
        """Sit at the bottom of the canvas, above its axis, as wide as the text needs."""
        room = self.parentWidget()
        assert room is not None
        offer = self._offer.sizeHint().width() + 12 if self.shown and self.shown.offer else 0
        wanted = self._text.fontMetrics().horizontalAdvance(self._text.text()) + offer + 76
        width = min(wanted, room.width() - 40)
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height - 30, width, height)

    def _show(self, notice: Notice) -> None:
        self.shown = notice
        restyle(self, "problem" if notice.is_problem else "notice")
        self._text.setText(tr(notice.message))
        self._offer.setText(as_menu_text(tr(notice.offer[0])) if notice.offer else "")
        self._offer.setVisible(notice.offer is not None)
        self._fade.stop()
        if not (notice.is_problem or notice.offer):
            self._fade.start()
        self.show()
        self.raise_()
        self.settle()

    def _accept(self) -> None:
        notice = self.shown
        self.dismiss()
        if notice and notice.offer:
            notice.offer[1]()
