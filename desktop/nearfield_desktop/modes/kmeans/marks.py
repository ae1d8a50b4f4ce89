"""The marks of the centres: where each is, and where it has been."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Mask
from nearfield.charts.sketch import legible_on
from nearfield.cluster.problem import Step
from nearfield.scene.columns import ON_THE_GLOBE
from nearfield_desktop.render.marks import (
    Ink,
    Line,
    Mark,
    Rings,
    Segments,
    points_at,
    radius_for,
    set_type,
)
from nearfield_desktop.render.picture import Snapshot
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.theme import Theme

SMALLEST_NUMBERED = 7.0  # the radius below which a number is only a smudge
ASIDE = 0.7  # the size of a disc that stands beside its ring
_MIDDLE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
INSET = 38  # pixels from the edge, to stay clear of the axes' numbers
ARROWHEAD = np.array([4 + 6j, 13, 4 - 6j])  # pixels from the disc's rim, pointing right
MOST_STOPS, MOST_POINTS = 40, 1000  # of one trail, and of all together
MOST_BOLD = 30  # more trails than this are hairlines, which tangle less and are faster to draw


def centre_radius(k: int) -> float:
    return max(4.0, min(13.0, 42 / max(k, 1) ** 0.42))


@dataclass(frozen=True, eq=False)
class Centres:
    """A numbered disc for each, or for a medoid a numbered square. The more, the smaller."""

    xy: Floats
    colours: Sequence[str]  # by number
    theme: Theme
    are_points: bool = False
    numbers: Sequence[int] | None = None  # of those at `xy`, where they are not in order
    few: Floats | None = None  # points not to be hidden: each centre is a ring, with its disc aside

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        zoom = viewport.surface.zoom
        ring = centre_radius(len(self.colours)) * zoom
        radius = ring if self.few is None else ASIDE * ring
        set_type(painter, 0.6 * radius + 4 * zoom, QFont.Weight.DemiBold)
        numbers = self.numbers or range(len(self.colours))
        for point, number in zip(points_at(self.xy, viewport), numbers, strict=False):
            colour = self.colours[number]
            if self.few is not None:
                painter.setPen(Ink(colour, 2.5).pen(viewport))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(point, ring, ring)
                point = _clear_of(viewport.to_pixels(self.few), point, ring)
            painter.setPen(Qt.PenStyle.NoPen)  # filling three discs is faster than stroking one
            for ink, reach in (
                (self.theme.text, radius + 0.55),
                (self.theme.surface, radius - 0.55),
                (colour, 0.84 * radius),
            ):
                box = QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)
                painter.setBrush(QColor(ink))
                if self.are_points:
                    painter.drawRoundedRect(box, reach - 0.65 * radius, reach - 0.65 * radius)
                else:
                    painter.drawEllipse(box)
            if radius >= SMALLEST_NUMBERED * zoom:
                painter.setPen(QColor(legible_on(colour)))
                painter.drawText(box, _MIDDLE, str(number))


def _clear_of(pixels: Floats, centre: QPointF, reach: float) -> QPointF:
    """Return the first corner around a centre with no point near, or else the roomiest."""
    corners = (centre.x(), centre.y()) + reach * np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])
    room = np.linalg.norm(corners[:, None] - pixels, axis=2).min(axis=1, initial=1.2 * reach)
    return QPointF(*corners[room.argmax()])


def signposts(centres: Centres, viewport: Viewport) -> list[Mark]:
    """Draw each centre that is off the canvas again at the edge, with an arrow toward it."""
    bounds, surface = viewport.bounds, viewport.surface
    middle = np.array([bounds.left + bounds.right, bounds.bottom + bounds.top]) / 2
    pixel = viewport.pixel * surface.zoom
    offsets = (centres.xy - middle) / pixel
    half = np.array([surface.width, surface.height]) / surface.zoom / 2
    gone = np.flatnonzero((np.abs(offsets) > half).any(axis=1))
    radius, room = centre_radius(len(centres.colours)), np.maximum(half - INSET, 1)
    angles = _fanned(np.arctan2(offsets[gone, 1], offsets[gone, 0]), (2 * radius + 4) / room.min())
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    posts, numbers = ways / (np.abs(ways) / room).max(axis=1, keepdims=True), gone.tolist()
    marks: list[Mark] = [replace(centres, xy=middle + posts * pixel, numbers=numbers)]
    for post, number in zip(posts @ (1, 1j), numbers, strict=True):
        head = post + (radius + ARROWHEAD) * np.exp(1j * np.angle(offsets[number] @ (1, 1j)))
        corners = middle + np.column_stack([head.real, head.imag]) * pixel
        marks.append(Line(corners, Ink(centres.colours[number]), fill=1))
    return marks


def _fanned(angles: Floats, gap: float) -> Floats:
    """Keep angles `gap` apart, as centres are often driven out the same way."""
    order, room = np.argsort(angles), gap * np.arange(len(angles))
    packed = angles[order] - room
    onward, backward = np.maximum.accumulate(packed), np.minimum.accumulate(packed[::-1])[::-1]
    fanned = np.empty(len(angles))
    fanned[order] = room + (onward + backward) / 2
    return fanned


def unwrapped(snapshot: Snapshot, places: Floats, others: Floats) -> Floats:
    """Return each place on the canvas, moved by a turn of the globe if that nears the other."""
    projection, names = snapshot.projection, snapshot.result.space.names
    is_globe = snapshot.result.pane.kmeans.metric == ON_THE_GLOBE and projection.plane
    if not is_globe or places.shape != others.shape:
        return places
    is_longitude = np.array([name == names[-1] for name in projection.names])
    return np.asarray(places + 360 * is_longitude * np.round((others - places) / 360))


def short_ways(snapshot: Snapshot, starts: Floats, ends: Floats, ink: Ink) -> Segments:
    """Return lines. One that crosses the date line leaves at one edge and enters at the other."""
    near = unwrapped(snapshot, ends, starts)
    cross = (near != ends).any(axis=1)
    entries = unwrapped(snapshot, starts[cross], ends[cross])
    return Segments(np.vstack([starts, entries]), np.vstack([near, ends[cross]]), ink)


@dataclass(frozen=True, eq=False)
class _Past:
    stops: Floats  # [centre, stop, 2] on the canvas
    jumped: Mask  # whether each centre was ever put somewhere new
    leaps_from: Floats  # where it was just before the last time


def trails(
    snapshot: Snapshot, steps: tuple[Step, ...], index: int, xy: Floats, palette: tuple[str, ...]
) -> list[Mark]:
    """Return a line for each centre, ending at `xy`.

    A centre that has jumped shows its last jump alone, dashed: its older path leads nowhere now.
    """
    if steps[index].kind == "pick" or not index or len(xy) > MOST_POINTS / 2:
        return []
    past = snapshot.memo.call(_past, steps[: index + 1], snapshot.projection)
    marks: list[Mark] = []
    is_bold, radius = len(xy) <= MOST_BOLD, radius_for(len(snapshot.projection.xy)) + 3
    for number, colour in enumerate(palette):
        jumped = bool(past.jumped[number])
        path = np.vstack([past.leaps_from[number] if jumped else past.stops[number], xy[number]])
        if is_bold:  # a start is often on a point, which must keep its own colour
            marks.append(Rings(path[:1], radius, Ink(colour, 1.4)))
            path = _outside_ring(snapshot, path, radius)
        ink = Ink(colour, 1.8 if is_bold else 1, dashed=jumped)
        marks.append(short_ways(snapshot, path[:-1], path[1:], ink))
    return marks


def _outside_ring(snapshot: Snapshot, path: Floats, radius: float) -> Floats:
    """Return a path from where it first leaves a ring around its start."""
    ways = unwrapped(snapshot, path, np.broadcast_to(path[0], path.shape)) - path[0]
    reach = np.hypot(*(ways / snapshot.viewport.pixel).T) / radius / snapshot.viewport.surface.zoom
    if reach.max() <= 1:
        return path[:0]
    out = int(np.argmax(reach > 1))
    return np.vstack([path[0] + ways[out] / reach[out], path[out:]])


def _past(steps: tuple[Step, ...], projection: Projection) -> _Past:
    """Trails begin at the start. The competition that comes before it has trails of its own."""
    first = max((at for at, step in enumerate(steps[:-1]) if step.kind == "start"), default=0)
    if steps[first].kind == "pick":
        first = len(steps) - 1
    since, k = steps[first:], len(steps[-1].centres)
    jumped, leaps_from = np.zeros(k, np.bool_), since[0].centres.copy()
    for at, step in enumerate(since):
        if at and step.moved is not None:
            jumped[step.moved], leaps_from[step.moved] = True, since[at - 1].centres[step.moved]
    stops = [since[0].centres, *(step.centres for step in since[1:-1] if step.kind != "assign")]
    # Early moves are the longest, so thinning keeps more of them.
    count = min(len(stops), MOST_STOPS, MOST_POINTS // k)
    kept = np.arange(count) + (np.linspace(0, 1, count) ** 2 * (len(stops) - count)).astype(int)
    xy = projection.to_canvas(np.concatenate([stops[at] for at in kept])).reshape(count, k, 2)
    return _Past(xy.transpose(1, 0, 2), jumped, projection.to_canvas(leaps_from))
