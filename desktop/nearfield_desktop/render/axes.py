"""The canvas's text: axis numbers and names, the small print, the grid and points' names."""

import math
from itertools import product
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath

from nearfield.analysis.rows import given_names, point_names
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats
from nearfield.charts.numbers import Notation, Ruler, round_step
from nearfield.scene.typed import FEW_ROWS
from nearfield_desktop.render.marks import Ink, Segments, points_at, set_type
from nearfield_desktop.render.picture import Picture, Snapshot
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.text import shown, tr

INSET, EDGE, PITCH = 7, 4, 56  # from the sides; from the top and the foot; between numbers
FARTHEST = 200  # along a log axis: the values beyond would overflow
# In pixels. Whole numbers are kept to for as long as their lines are this far apart.
CLOSEST_WHOLE, FARTHEST_WHOLE, USUAL_GAP = 5, 220, 24
POINT, CENTRE = 5, 14  # the radii that a name keeps clear of
_SIDES = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))

Tick: TypeAlias = tuple[float, str]
Label: TypeAlias = tuple[QRectF, str]

_WHOLE_LINE = Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


def axis_ticks(projection: Projection, axis: int, viewport: Viewport, most: float) -> list[Tick]:
    """Return places along an axis of the canvas, each with the data's own value there."""
    bounds = viewport.bounds
    low, high = (bounds.bottom, bounds.top) if axis else (bounds.left, bounds.right)
    if projection.is_map or (axis and projection.is_line):
        return []
    if knee := projection.knees[axis]:
        return _log_ticks(low, high, knee, most)
    return Ruler(low, high, Notation.suiting(projection.xy[:, axis])).ticks(most)


def _log_ticks(low: float, high: float, knee: float, most: float) -> list[Tick]:
    """Mark the round values of each decade, or even steps where the axis spans less than one."""
    least, largest = (knee * math.sinh(min(max(end, -FARTHEST), FARTHEST)) for end in (low, high))
    if least >= largest:
        return []
    if high - low < math.log(10) or largest < 3 * knee:
        found = Ruler(least, largest).ticks(most)
    else:
        found = Ruler(max(least, 0), largest, knee=knee).ticks(most)
    return [(math.asinh(value / knee), text) for value, text in found]


def paint_text(painter: QPainter, viewport: Viewport, snapshot: Snapshot, picture: Picture) -> None:
    """Write the axes just inside the canvas's edges, so that the picture has all the room.

    The small print goes into the top right corner, and a hint into the middle of an empty canvas.
    """
    surface, projection, theme = viewport.surface, snapshot.projection, snapshot.theme
    wrap = Qt.TextFlag.TextWordWrap
    painter.setPen(QColor(theme.muted))
    for box, text in axis_numbers(viewport, projection, set_type(painter, 11 * surface.zoom)):
        painter.drawText(box, _WHOLE_LINE, text)
    if picture.note:
        room = surface.rect.adjusted(surface.width * 0.42, INSET - 2, -INSET - 2, 0)
        painter.drawText(room, Qt.AlignmentFlag.AlignRight | wrap, tr(picture.note))
    if (hint := snapshot.result.hint) and not len(projection.xy):
        set_type(painter, 15 * surface.zoom)
        room = surface.rect.adjusted(40, 0, -40, 0)
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter | wrap, tr(hint))
    painter.setPen(QColor(theme.text))
    metrics = set_type(painter, 11 * surface.zoom, QFont.Weight.Medium)
    for box, text in axis_titles(viewport, projection, metrics):
        painter.drawText(box, _WHOLE_LINE, text)


def axis_titles(viewport: Viewport, projection: Projection, metrics: QFontMetricsF) -> list[Label]:
    """Each has a line to itself, and an arrow that says which way its values rise."""
    surface = viewport.surface
    room = surface.width * (0.9 if projection.is_map else 0.38)  # a map has no numbers to avoid
    across, up = (
        metrics.elidedText(shown(name), Qt.TextElideMode.ElideRight, room)
        for name in projection.names
    )
    if not projection.is_map:
        across, up = across and f"{across} →", up and f"↑ {up}"
    below, above = _box(metrics, across), _box(metrics, up)
    lines = 0 if projection.is_map else 1.15
    below.moveBottomRight(
        QPointF(surface.width - INSET, surface.height - EDGE - lines * metrics.height())
    )
    return [(below, across), (above.translated(INSET, EDGE), up)]


def axis_numbers(viewport: Viewport, projection: Projection, metrics: QFontMetricsF) -> list[Label]:
    """Leave out a number that would touch another, a title or the canvas's edge."""
    surface, line = viewport.surface, metrics.height()
    sizes = (metrics.horizontalAdvance(text) for _, text in axis_ticks(projection, 0, viewport, 12))
    pitch = max(PITCH * surface.zoom, max(sizes, default=0) + PITCH / 2)
    wanted = []
    for value, text in axis_ticks(projection, 0, viewport, surface.width / pitch):
        box, x = _box(metrics, text), viewport.to_pixels(np.array([value, 0]))[0]
        wanted.append((box.translated(x - box.width() / 2, surface.height - EDGE - line), text))
    for value, text in axis_ticks(projection, 1, viewport, surface.height / PITCH / surface.zoom):
        y = viewport.to_pixels(np.array([0, value]))[1]
        if y < surface.height - EDGE - 2 * line:
            wanted.append((_box(metrics, text).translated(INSET, y - line / 2), text))
    room, labels = surface.rect.adjusted(EDGE, EDGE + 1.6 * line, -EDGE, 0), list[Label]()
    for box, text in wanted:
        around = box.adjusted(-INSET, 0, INSET, 0)
        if room.contains(box) and not any(around.intersects(other) for other, _ in labels):
            labels.append((box, text))
    return labels


def _box(metrics: QFontMetricsF, text: str) -> QRectF:
    return QRectF(0, 0, metrics.horizontalAdvance(text), metrics.height())


def grid_steps(viewport: Viewport) -> list[float]:
    """Return the distance between the grid's lines along each axis."""
    return [
        1.0 if CLOSEST_WHOLE <= 1 / pixel <= FARTHEST_WHOLE else round_step(USUAL_GAP * pixel)
        for pixel in viewport.pixel.tolist()
    ]


def on_grid(xy: Floats, viewport: Viewport) -> Floats:
    """Return the nearest crossings, as the numbers that one would type for them."""
    axes = []
    for values, step in zip(xy.T, grid_steps(viewport), strict=True):
        axes.append((np.round(values / step) * step).round(-math.floor(math.log10(step))) + 0.0)
    return np.column_stack(axes)


def paint_grid(painter: QPainter, snapshot: Snapshot) -> None:
    if not (snapshot.pane.view.grid and snapshot.projection.editable):
        return
    bounds = snapshot.viewport.bounds
    limits = np.array([[bounds.left, bounds.bottom], [bounds.right, bounds.top]])
    for axis, step in enumerate(grid_steps(snapshot.viewport)):
        low, high = limits[:, axis] / step
        numbers = np.arange(math.ceil(low), math.floor(high) + 1)
        for lines, opacity in ((numbers, 0.09), (numbers[numbers % 5 == 0], 0.12)):
            starts, ends = np.repeat(limits[:, None], len(lines), axis=1)
            starts[:, axis] = ends[:, axis] = lines * step
            ink = Ink(snapshot.theme.text, 1, opacity)
            Segments(starts, ends, ink).draw(painter, snapshot.viewport)


def paint_names(painter: QPainter, snapshot: Snapshot, picture: Picture) -> None:
    """Write each name beside its point, on the first side where it covers nothing."""
    space, view, xy = snapshot.result.space, snapshot.pane.view, snapshot.projection.xy
    if not (view.names and 0 < len(xy) <= FEW_ROWS):
        return
    viewport, zoom = snapshot.viewport, snapshot.viewport.surface.zoom
    metrics, points, path = set_type(painter, 12 * zoom), points_at(xy, viewport), QPainterPath()
    taken = [_around(point, POINT * zoom) for point in points]
    if picture.centres is not None and len(picture.centres):
        centres = points_at(snapshot.projection.to_canvas(picture.centres), viewport)
        taken += [_around(centre, CENTRE * zoom * 0.8) for centre in centres]
    names = zip(points, given_names(space), point_names(space), strict=True)
    for point, name in ((at, name) for at, given, name in names if given or view.working):
        size = QRectF(0, 0, metrics.horizontalAdvance(name), metrics.capHeight() + 4)
        choices = [
            _beside(size, point, side, gap * zoom)
            for gap, side in product((POINT + 1, CENTRE), _SIDES)
        ]
        free = (box for box in choices if not any(map(box.intersects, taken)))
        box = next((box for box in free if viewport.surface.rect.contains(box)), choices[0])
        taken.append(box)
        path.addText(box.bottomLeft() - QPointF(0, 2), painter.font(), name)
    painter.strokePath(path, Ink(snapshot.theme.surface, 3, 0.7).pen(viewport))
    painter.fillPath(path, QColor(snapshot.theme.text))


def _around(point: QPointF, radius: float) -> QRectF:
    return QRectF(point.x() - radius, point.y() - radius, 2 * radius, 2 * radius)


def _beside(size: QRectF, point: QPointF, side: tuple[int, int], gap: float) -> QRectF:
    across, down = side[0] * (gap + size.width() / 2), side[1] * (gap + size.height() / 2)
    return size.translated(point + QPointF(across, down) - size.center())
