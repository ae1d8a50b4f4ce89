"""The canvas widget. It shows a pane's newest frame, and hands the mouse to the tool."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from nearfield_desktop.canvas.gesture import CLICK, Gesture, Stage
from nearfield_desktop.canvas.moving import Pan
from nearfield_desktop.canvas.tools import TOOLS, Toolbox
from nearfield_desktop.render import axes
from nearfield_desktop.render.frame import Frame, viewport_for
from nearfield_desktop.render.viewport import Surface, Viewport
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance

ZOOM_A_NOTCH = 1.2
PINCH = Qt.NativeGestureType.ZoomNativeGesture


class Canvas(QWidget):
    def __init__(self, workspace: Workspace, toolbox: Toolbox, index: int) -> None:
        super().__init__(mouseTracking=True, accessibleName=tr("Canvas"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 120)
        self.live = workspace.panes[index]
        self._workspace, self._toolbox, self._index = workspace, toolbox, index
        self._gesture: Gesture | None = None
        self._button, self._pressed = Qt.MouseButton.NoButton, QPointF()
        self._mouse: QPointF | None = None
        self.live.frame_changed.connect(self.update)
        self.live.view_changed.connect(self.update)
        workspace.changed.connect(self._on_scene)
        workspace.document.loaded.connect(self._let_go)
        toolbox.changed.connect(self._on_tool)
        appearance().changed.connect(self._measure)
        self._on_tool()

    @property
    def viewport(self) -> Viewport | None:
        """What the canvas shows now. Under a quick pan, the frame's own is a little behind."""
        frame, pane, surface = self.live.frame, self.live.pane, self.live.surface
        if frame is None or pane is None or surface is None:
            return None
        pane = pane if self.live.current_frame else frame.snapshot.pane
        return viewport_for(pane, frame.snapshot.projection, surface)

    @property
    def stage(self) -> Stage | None:
        frame, viewport = self.live.current_frame, self.viewport
        if frame is None or viewport is None:
            return None
        return Stage(self._workspace, self._toolbox, frame, viewport)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            self._measure()
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == PINCH:
            self.zoom(1 + event.value(), event.position())
        return super().event(event)

    def _measure(self) -> None:
        ratio, zoom = self.devicePixelRatioF(), appearance().zoom
        self.live.surface = Surface(self.width(), self.height(), ratio, zoom)
        self.live.redraw()

    def _on_scene(self) -> None:
        if self._gesture and self.live.current_frame is None:
            self._let_go()  # a key changed the mode or the axes during a drag
        self.update()

    def _on_tool(self) -> None:
        self._let_go()
        self.setCursor(TOOLS[self._toolbox.tool].cursor)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, frame, viewport = appearance().theme, self.live.frame, self.viewport
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            if frame and viewport:
                self._paint_frame(painter, frame, viewport)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_tool(painter)
            marked = len(self._workspace.scene.panes) > 1 and self._workspace.active == self._index
            width = 2 if marked else 1
            painter.setPen(QPen(QColor(theme.accent if marked else theme.line), width))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(self.rect()).adjusted(*[width / 2] * 2, *[-width / 2] * 2))

    def _paint_frame(self, painter: QPainter, frame: Frame, viewport: Viewport) -> None:
        snapshot = frame.snapshot
        if viewport == snapshot.viewport:
            painter.drawImage(QPointF(), frame.image)
        else:
            painter.drawImage(viewport.rect_of(snapshot.viewport.bounds), frame.image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        axes.paint_text(painter, viewport, snapshot, frame.picture)

    def _paint_tool(self, painter: QPainter) -> None:
        if stage := self.stage:
            TOOLS[self._toolbox.tool].paint(painter, stage, self._mouse)
            if self._gesture:
                self._gesture.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._workspace.activate(self._index)
        stage, tool = self.stage, TOOLS[self._toolbox.tool]
        if self._gesture or stage is None:
            return
        self._button, self._pressed = event.button(), event.position()
        if self._button != Qt.MouseButton.LeftButton:
            self._gesture = Pan(stage, self._pressed)
        elif reason := tool.blocked(self._workspace):
            self._workspace.complain(reason)
        else:
            self._gesture = tool.press(stage, self._pressed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        stage = self.stage
        if stage and self._gesture:
            self._gesture.stage = stage
            self._gesture.drag(event.position())
        elif stage:
            self.setCursor(TOOLS[self._toolbox.tool].cursor_at(stage, event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != self._button:
            return
        stage, tool, at = self._gesture and self.stage, TOOLS[self._toolbox.tool], event.position()
        self._let_go()
        if stage and QLineF(self._pressed, at).length() <= CLICK:
            if self._button == Qt.MouseButton.LeftButton:
                tool.click(stage, at)
            elif self._button == Qt.MouseButton.RightButton:
                tool.right_click(stage, at)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._let_go()  # the release may go to a dialog or another window

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._workspace.activate(self._index)
        self.zoom(ZOOM_A_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        if self.stage and not self._gesture:
            about = QRectF(self.rect()).center() if about is None else about
            self._workspace.look_at(self.stage.viewport.zoomed(factor, about))

    def _point_at(self, mouse: QPointF | None) -> None:
        self._mouse, viewport, pane = mouse, self.viewport, self.live.pane
        pointing = mouse is not None and not self._gesture and TOOLS[self._toolbox.tool].points
        place = viewport.to_place(mouse) if viewport and mouse is not None and pointing else None
        if place is not None or self.live.pointer is not None:
            self.live.pointer = place
            if pane and self.live.drawings[pane.mode].follows_pointer(pane):
                self.live.redraw()
        self.update()

    def _let_go(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.release()
            self.update()
