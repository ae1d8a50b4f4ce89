"""Lines, rings and markers. Places are in the canvas's units, and widths in pixels."""

import functools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QIcon,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from nearfield.arrays import Floats, Mask
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.theme import Theme

SECTOR = 10 * 16  # of a ring, in Qt's sixteenths of a degree
PHASES = 4  # as in the kernel: a marker is placed to a quarter of a pixel


class Mark(Protocol):
    """It may leave the painter in any state."""

    def draw(self, painter: QPainter, viewport: Viewport) -> None: ...


@contextmanager
def restored(painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        yield
    finally:
        painter.restore()


def set_type(
    painter: QPainter, pixels: float, weight: QFont.Weight = QFont.Weight.Normal
) -> QFontMetricsF:
    font = painter.font()
    font.setPixelSize(round(pixels))
    font.setWeight(weight)
    painter.setFont(font)
    return QFontMetricsF(font)


def translucent(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


@dataclass(frozen=True)
class Ink:
    colour: str
    width: float = 1.0
    opacity: float = 1.0
    dashed: bool = False

    def pen(self, viewport: Viewport) -> QPen:
        colour = translucent(self.colour, self.opacity)
        return round_pen(colour, self.width * viewport.surface.zoom, dashed=self.dashed)


def round_pen(colour: QColor, width: float, *, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(colour, width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def points_at(xy: Floats, viewport: Viewport) -> list[QPointF]:
    return [QPointF(x, y) for x, y in viewport.to_pixels(xy).tolist()]


@dataclass(frozen=True, eq=False)
class Segments:
    starts: Floats
    ends: Floats
    ink: Ink

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        ends = np.hstack([viewport.to_pixels(self.starts), viewport.to_pixels(self.ends)])
        painter.setPen(self.ink.pen(viewport))
        painter.drawLines([QLineF(*line) for line in ends.tolist()])


@dataclass(frozen=True, eq=False)
class Line:
    """A line through places. With a `fill` opacity it is closed, and filled with its colour."""

    xy: Floats
    ink: Ink
    fill: float | None = None

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        polygon = QPolygonF(points_at(self.xy, viewport))
        painter.setPen(self.ink.pen(viewport))
        if self.fill is None:
            painter.drawPolyline(polygon)
        else:
            painter.setBrush(translucent(self.ink.colour, self.fill))
            painter.drawPolygon(polygon)


@dataclass(frozen=True, eq=False)
class Tag:
    """A few characters outside a triangle, by the side between its first two corners."""

    corners: Sequence[Floats]
    text: str
    theme: Theme

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        zoom = viewport.surface.zoom
        width = set_type(painter, 11 * zoom).horizontalAdvance(self.text)
        start, end, other = viewport.to_pixels(np.array(self.corners))
        size = np.array([width + 6 * zoom, 15 * zoom])
        place, way = (start + end) / 2, (end - start)[::-1] * (1, -1)
        way *= np.copysign(1 / max(float(np.hypot(*way)), 1e-9), way @ (place - other))
        box = QRectF(*(place + way * (size / 2 + 4 * zoom) - size / 2), *size)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(self.theme.surface, 0.9))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(self.theme.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)


@dataclass(frozen=True, eq=False)
class Rings:
    """Rings that overlap merge into one outline, where they would otherwise make a smear."""

    xy: Floats
    radius: float
    ink: Ink
    fill: str | None = None

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        painter.setPen(self.ink.pen(viewport))
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        radius = self.radius * viewport.surface.zoom
        places = viewport.to_pixels(self.xy) @ (1, -1j)  # upward, as Qt counts angles
        places = places[np.unique(places.round(), return_index=True)[1]]
        for place, shows in zip(places.tolist(), _uncovered(places, radius), strict=True):
            box = QRectF(place.real - radius, -place.imag - radius, 2 * radius, 2 * radius)
            if self.fill or shows.all():
                painter.drawEllipse(box)
                continue
            edges = np.flatnonzero(np.diff(shows, prepend=False, append=False)) * SECTOR
            for start, stop in edges.reshape(-1, 2).tolist():
                painter.drawArc(box, start, stop - start)


def _uncovered(places: NDArray[Any], radius: float) -> Mask:
    """Return which sectors of each ring lie outside all the other rings."""
    angles = np.radians(np.arange(SECTOR / 2, 360 * 16, SECTOR) / 16)
    gaps = places[:, None] - places
    own, other = np.nonzero((np.abs(gaps) < 2 * radius) & (gaps != 0))
    pair, sector = np.nonzero(
        np.abs(gaps[own, other, None] + radius * np.exp(1j * angles)) < radius
    )
    shows = np.ones((len(places), len(angles)), np.bool_)
    shows[own[pair], sector] = False
    return shows


def _polygon(turn: float, *reaches: float) -> tuple[tuple[float, float], ...]:
    """Corners at even angles, the first `turn` degrees from straight up."""
    angles = (math.radians(turn) + math.tau * at / len(reaches) for at in range(len(reaches)))
    return tuple((r * math.sin(a), -r * math.cos(a)) for r, a in zip(reaches, angles, strict=True))


# Each has about the area of the unit circle, which comes first.
SHAPES = (
    (),
    _polygon(45, *[1.24] * 4),
    _polygon(0, *[1.45] * 3),
    _polygon(0, *[1.28] * 4),
    _polygon(180, *[1.45] * 3),
    _polygon(0, *[1.5, 0.68] * 5),
    _polygon(-20, *[1.3, 1.3, 0.55] * 4),
    _polygon(90, *[1.45] * 3),
)


def outline(shape: int, radius: float, hollow: bool = False) -> QPainterPath:
    """Return a class's marker around the origin. An unlabelled point's is a circle."""
    radius *= 0.85 if hollow else 1  # half of its stroke lies outside
    path, corners = QPainterPath(), SHAPES[max(shape, 0) % len(SHAPES)]
    if corners:
        path.addPolygon(QPolygonF([QPointF(x * radius, y * radius) for x, y in corners]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path


def draw_marker(
    painter: QPainter, path: QPainterPath, ink: QColor, ground: QColor, rim: float, hollow: bool
) -> None:
    """Draw a marker with a rim of the ground around it, which sets it off from its neighbours."""
    join = Qt.PenJoinStyle.RoundJoin
    if rim:
        painter.strokePath(path, QPen(ground, 2 * rim, j=join))
    painter.fillPath(path, ground if hollow else ink)
    if hollow:
        painter.strokePath(path, QPen(ink, path.boundingRect().width() / 4.5, j=join))


def radius_for(count: int) -> float:
    """Return a marker's radius in logical pixels: the more points, the smaller."""
    radius = np.interp(math.log10(count + 1), (2, 2.8, 3.7, 5), (4.5, 3.5, 2.2, 0.8))
    return round(4 * float(radius)) / 4


def rim_for(radius: float) -> float:
    return radius / 4 if radius > 2 else 0.0


@functools.lru_cache(maxsize=8)
def sprites(radius: float, rim: float) -> NDArray[np.uint16]:
    """Return the cover of every shape, solid and then hollow, at each sub-pixel position."""
    side = math.ceil(3 * radius + 2 * rim + 0.5) | 1
    fine = PHASES * (side + 1)
    covers = np.empty((2 * len(SHAPES), PHASES, PHASES, side, side, 2), np.uint16)
    for index in range(len(covers)):
        image = QImage(fine, fine, QImage.Format.Format_RGBA8888_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(*[PHASES * (side // 2 + 1) - 0.5] * 2)
            painter.scale(PHASES, PHASES)
            hollow = index >= len(SHAPES)
            path = outline(index, radius, hollow)
            draw_marker(painter, path, QColor("white"), QColor("black"), rim, hollow)
        ink_and_whole = np.frombuffer(image.constBits(), np.uint8).reshape(fine, fine, 4)[..., 2:]
        for y, x in np.ndindex(PHASES, PHASES):
            top, left = PHASES - 1 - y, PHASES - 1 - x
            shifted = ink_and_whole[top : top + PHASES * side, left : left + PHASES * side]
            mean = shifted.reshape(side, PHASES, side, PHASES, 2).mean(axis=(1, 3))
            covers[index, y, x] = np.round(mean * (256 / 255))
    return covers


@functools.lru_cache(maxsize=256)
def swatch(colour: str, shape: int = 0) -> QIcon:
    """Return a marker as an icon, for lists and menus."""
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(24, 24)
        painter.fillPath(outline(shape, 15), QColor(colour))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
