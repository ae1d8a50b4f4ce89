"""A chart of the library's, painted in the window's theme."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from nearfield.charts.sketch import (
    Area,
    Bitmap,
    Drawable,
    Patch,
    Pigment,
    Shape,
    Sketch,
    Spot,
    Stroke,
)
from nearfield.summary.gains import Gains
from nearfield_desktop.render.images import Tile
from nearfield_desktop.text import as_tooltip, shown, translated
from nearfield_desktop.theme import appearance

LEAST_WIDTH = 200
_BEFORE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}  # shares of a text's width


def colour_of(ink: Pigment, chosen: Mapping[int, str]) -> str:
    theme = appearance().theme
    if isinstance(ink, str):
        return str(getattr(theme, ink))
    return chosen.get(ink) or theme.colour(ink)


class SketchView(QWidget):
    """It takes the width that it is given, and the height that its chart then needs."""

    chosen = Signal(object)  # the choice of a spot that was clicked

    def __init__(
        self,
        colours: Mapping[int, str] | None = None,
        *,
        clickable: bool = False,
        chart: Drawable | None = None,
    ) -> None:
        super().__init__()
        self.setMouseTracking(clickable)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._held: object = None  # the choice during a drag
        self.sketch, self.colours = Sketch(0), colours or {}
        appearance().changed.connect(self._lay_out)
        self.show_chart(chart)

    def show_chart(self, chart: Drawable | None) -> None:
        self.chart = chart
        if chart:
            self.setAccessibleName(shown(chart.title))
        self._lay_out()

    def sizeHint(self) -> QSize:
        return QSize(LEAST_WIDTH, round(self.sketch.height * appearance().zoom))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(appearance().zoom, appearance().zoom)
        for shape in self.sketch.shapes:
            _paint(painter, shape, QColor(colour_of(shape.ink, self.colours)))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            spot = self._spot_at(QPointF(event.pos()))
            QToolTip.showText(
                event.globalPos(), as_tooltip(spot.tip) if spot and spot.tip else "", self
            )
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._drag(event)
        is_over = self.hasMouseTracking() and self._spot_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and spot and spot.choice is not None:
            if isinstance(self.chart, Gains):
                self._drag(event)
            else:
                self.chosen.emit(spot.choice)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        choice, self._held = self._held, None
        if choice is not None:
            self.chosen.emit(choice)

    def _drag(self, event: QMouseEvent) -> None:
        """A threshold follows the pointer, and is chosen on release."""
        x = event.position().x() / appearance().zoom
        self._held = min(self.sketch.spots, key=lambda it: abs(it.x + it.width / 2 - x)).choice
        assert isinstance(self.chart, Gains) and isinstance(self._held, int)
        self.show_chart(replace(self.chart, top=self._held))

    def _spot_at(self, place: QPointF) -> Spot | None:
        at = place / appearance().zoom
        spots = self.sketch.spots
        return next((s for s in spots if QRectF(s.x, s.y, s.width, s.height).contains(at)), None)

    def _lay_out(self) -> None:
        width = max(self.width() / appearance().zoom, LEAST_WIDTH)
        self.sketch = Sketch.of(self.chart, width, translated) if self.chart else Sketch(width)
        self.setAccessibleDescription("\n".join(spot.tip for spot in self.sketch.spots).strip())
        self.updateGeometry()
        self.update()


def _paint(painter: QPainter, shape: Shape, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    if isinstance(shape, Patch):
        colour.setAlphaF(shape.opacity)
        painter.setBrush(colour)
        box = QRectF(shape.x, shape.y, shape.width, shape.height)
        painter.drawRoundedRect(box, shape.radius, shape.radius)
    elif isinstance(shape, Bitmap):
        middle = QRectF(shape.x, shape.y, shape.side, shape.side).center()
        Tile(shape.grey, colour.name()).draw(painter, middle, shape.side)
    elif isinstance(shape, Area):
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([QPointF(*point) for point in shape.points]))
    elif isinstance(shape, Stroke):
        style = Qt.PenStyle.DashLine if shape.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour, shape.width, style, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF([QPointF(*point) for point in shape.points]))
    else:
        font = painter.font()
        font.setPixelSize(shape.size)
        painter.setFont(font)
        painter.setPen(colour)
        before = _BEFORE_ANCHOR[shape.anchor] * QFontMetricsF(font).horizontalAdvance(shape.text)
        painter.drawText(QPointF(shape.x - before, shape.y), shape.text)
