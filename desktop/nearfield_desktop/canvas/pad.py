"""A pad in the canvas's corner. What is drawn on it becomes the probe."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QEnterEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QFrame, QWidget

from nearfield.analysis.views.imagery import Imagery
from nearfield.messages import Message
from nearfield.scene.settings import Pin
from nearfield_desktop.canvas.view import Canvas
from nearfield_desktop.render.marks import round_pen
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui

PIN = "knn.pin"
SIDE, PEN = 132, 9  # pixels
ROOMY = 480  # a narrower canvas has it folded away, until the user opens it
# From the left and the bottom, away from the vote's card. A map has no numbers to keep clear of.
BESIDE_AXES, IN_CORNER = (52, 26), (6, 6)
_SKIPS_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents


class DrawingArea(QWidget):
    pressed = Signal()
    drawn = Signal()
    released = Signal()

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Drawing pad"))
        self.setFixedSize(SIDE, SIDE)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.strokes: list[list[QPointF]] = []
        self.is_held = False
        self._skips_elsewhere = QCoreApplication.testAttribute(_SKIPS_MOVES)  # by platform

    def clear(self) -> None:
        self.strokes, self.is_held = [], False
        self.update()

    def enterEvent(self, event: QEnterEvent) -> None:
        """While the window is busy Qt keeps only the last move, which cuts a digit's corners."""
        QCoreApplication.setAttribute(_SKIPS_MOVES, False)

    def leaveEvent(self, event: QEvent) -> None:
        QCoreApplication.setAttribute(_SKIPS_MOVES, self._skips_elsewhere)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit()
            self.strokes.append([event.position()])
            self.is_held = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.is_held:
            self.strokes[-1].append(event.position())
            self.update()
            self.drawn.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def event(self, event: QEvent) -> bool:
        if ui.loses_the_mouse(event):
            self._let_go()
        return super().event(event)

    def _let_go(self) -> None:
        if self.is_held:
            self.is_held = False
            self.released.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = appearance().theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.desk))
            painter.drawRoundedRect(QRectF(self.rect()), 5, 5)
            if not self.strokes:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("Draw here"))
            painter.setPen(round_pen(QColor(theme.text), PEN))
            for stroke in self.strokes:
                painter.drawPoint(stroke[0])
                painter.drawPolyline(QPolygonF(stroke))


class Pad(QFrame):
    """It shows itself where the rows are drawings and the mode can be asked about one."""

    def __init__(self, canvas: Canvas, workspace: Workspace) -> None:
        super().__init__(canvas)
        self.setProperty("kind", "card")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._live, self._workspace = canvas.live, workspace
        self._lane = workspace.panel_lane()
        self._pin: Pin | None = None  # what the strokes came to
        self._is_in_gesture = False
        self._is_open: bool | None = None  # once the user has chosen
        self.area = DrawingArea()
        self.fold = ui.button(text=tr("Pad"), kind="quiet")
        self.clear = ui.link(tr("Clear"), self._clear)
        self.fold.setToolTip(as_tooltip(tr("Show or hide the drawing pad")))
        heading = ui.row(self.fold, None, self.clear)
        self.setLayout(ui.column(heading, self.area, spacing=0, margins=(6, 2, 6, 6)))
        self.fold.clicked.connect(self._fold)
        self.area.pressed.connect(self._begin)
        self.area.drawn.connect(self._read)
        self.area.released.connect(self._end)
        self._lane.busy_changed.connect(self._end)
        self._live.frame_changed.connect(self._show)
        canvas.installEventFilter(self)
        self._show()

    @property
    def _imagery(self) -> Imagery | None:
        frame, pane = self._live.frame, self._live.pane
        if frame is None or pane is None or pane.settings.pin_path != PIN:
            return None
        imagery = frame.snapshot.imagery
        return imagery if imagery and imagery.images.are_drawings else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._show()
        return False

    def _show(self) -> None:
        pane, canvas = self._live.pane, self.parentWidget()
        self.setVisible(self._imagery is not None)
        if self.isHidden() or not (self._is_in_gesture or (pane and pane.knn.pin == self._pin)):
            self.area.clear()  # the probe has gone elsewhere, or was undone
            self._end()
        self.clear.setVisible(bool(self.area.strokes))
        assert canvas is not None
        self.area.setVisible(canvas.width() >= ROOMY if self._is_open is None else self._is_open)
        self.adjustSize()
        frame = self._live.frame
        left, bottom = IN_CORNER if frame and frame.snapshot.projection.is_map else BESIDE_AXES
        self.move(left, canvas.height() - self.height() - bottom)

    def _fold(self) -> None:
        self._is_open = self.area.isHidden()
        self._show()

    def _begin(self) -> None:
        self._workspace.activate(self._workspace.panes.index(self._live))
        if not self._is_in_gesture:
            self._is_in_gesture = True
            self._workspace.begin_gesture()

    def _read(self) -> None:
        strokes = [np.array([at.toTuple() for at in stroke]) for stroke in self.area.strokes]
        if imagery := self._imagery:
            self._lane.submit(lambda: imagery.pin(strokes), self._ask, interrupt=False)

    def _ask(self, pin: Pin) -> None:
        if self.area.strokes:
            self._pin = pin
            self._workspace.change(Message("Draw on the pad"), PIN, pin)

    def _end(self) -> None:
        """A stroke is one undo step, which ends once its last reading has come back."""
        if self._is_in_gesture and not (self.area.is_held or self._lane.busy):
            self._is_in_gesture = False
            self._workspace.end_gesture(self._workspace.from_the_start())

    def _clear(self) -> None:
        self._workspace.activate(self._workspace.panes.index(self._live))
        self.area.clear()
        self._workspace.change(Message("Remove the pin"), PIN, None)
