"""What a picture adds to its points: centres, trails, weights, contours, batches and bounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from nearfield import geometry
from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.space import Space
from nearfield.analysis.views.probe import ball_outline
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.charts.sketch import legible_on
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.problem import OVERLAY_ROWS, Step
from nearfield.cluster.seeding import pick_chances
from nearfield.messages import Message, shortened
from nearfield.metrics import Claim, Metric
from nearfield.scene.columns import ON_THE_GLOBE
from nearfield.scene.settings import KMeansSettings
from nearfield.summary.working.kmeans import proof_for
from nearfield_desktop.render.marks import (
    Ink,
    Line,
    Mark,
    Rings,
    Segments,
    Tag,
    points_at,
    radius_for,
    set_type,
    translucent,
)
from nearfield_desktop.render.picture import Picture, Snapshot, two_tones
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.theme import Theme

SMALLEST_NUMBERED = 7.0  # the radius below which a number is only a smudge
ASIDE = 0.7  # the size of a disc that stands beside its ring
_MIDDLE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
INSET = 38  # pixels from the edge, to stay clear of the axes' numbers
ARROWHEAD = np.array([4 + 6j, 13, 4 - 6j])  # pixels from the disc's rim, pointing right
MOST_STOPS, MOST_POINTS = 40, 1000  # of one trail, and of all together
MOST_BOLD = 30  # more trails than this are hairlines, which tangle less and are faster to draw
MOST_MEMBERSHIP_LINES = 3000
MOST_RAISED = 1000  # of a batch: more would take longer than a frame to draw
REACH = 10  # pixels, from the mouse to the point that it means
FAINT, SOLID = 45, 255
COVER = 0.08  # the share of the canvas that all the bubbles together would fill
LARGEST, SMALLEST = 40, 4  # bubbles' radii in pixels; the second bounds how many there can be
CONTOURS, MOST_CONTOURED = 5, 30  # around each centre; the most centres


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


def membership(
    snapshot: Snapshot, labels: Labels | None, ends: Floats, palette: tuple[str, ...]
) -> list[Mark]:
    """Join the points to their centres, which are at `ends`."""
    if labels is None or not snapshot.pane.view.membership:
        return []
    every = slice(None, None, 1 + len(labels) // MOST_MEMBERSHIP_LINES)
    xy, labels = snapshot.projection.xy[every], labels[every]
    return [
        short_ways(snapshot, xy[labels == at], ends[labels[labels == at]], Ink(palette[at], 1, 0.3))
        for at in np.unique(labels).tolist()
    ]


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
    has_past = index and steps[index].kind != "pick"
    if not (snapshot.pane.view.trails and has_past) or len(xy) > MOST_POINTS / 2:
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


@dataclass(frozen=True, eq=False)
class Bubbles:
    """A disc around each point, whose area is in proportion to its row's weight."""

    xy: Floats
    radii: Floats  # in pixels
    colours: list[str]
    note: Message

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        places = points_at(self.xy, viewport)
        for place, radius, colour in zip(places, self.radii.tolist(), self.colours, strict=True):
            painter.setPen(Ink(colour, opacity=0.5).pen(viewport))
            painter.setBrush(translucent(colour, 0.16))
            painter.drawEllipse(place, radius, radius)


def bubbles(snapshot: Snapshot, labels: Labels | None, palette: tuple[str, ...]) -> Bubbles | None:
    """Leave out those that their points would hide. A photograph shows its weights as a picture."""
    space, surface = snapshot.result.space, snapshot.viewport.surface
    table = space.dataset.table
    if table.weight is None or space.dataset.photo or (weights := space.sample_weight) is None:
        return None
    sizes = np.sqrt(weights / weights.max())
    filling = math.sqrt(COVER * surface.width * surface.height / (math.pi * (sizes @ sizes)))
    radii = sizes * min(filling, LARGEST * surface.zoom)
    rows = np.flatnonzero(radii > max(SMALLEST, radius_for(len(radii))) * surface.zoom)
    if not len(rows):
        return None
    colours = [snapshot.theme.neutral if labels is None else palette[labels[row]] for row in rows]
    note = Message("A circle's area shows “{name}”", name=shortened(table.names[table.weight]))
    return Bubbles(snapshot.projection.xy[rows], radii[rows], colours, note)


def contours(
    snapshot: Snapshot, result: KMeansResult, centres: Floats, last: Step, palette: tuple[str, ...]
) -> list[Mark]:
    """Outline equal distances from each centre, as far as it is the nearest: so borders arise."""
    metric, projection = result.metric, snapshot.projection
    is_flat = len(result.space.names) == 2 and projection.plane is not None
    if not (snapshot.pane.view.contours and is_flat):
        return []
    if metric.name == "cosine" or len(centres) > MOST_CONTOURED:
        return []
    gap = snapshot.memo.call(_contour_gap, result.space.X, last.centres, metric)
    marks: list[Mark] = []
    for number, centre in enumerate(centres):
        for level in range(1, CONTOURS + 1):
            if (ring := ball_outline(metric, centre, level * gap, 50 * gap)) is not None:
                is_own = nearest_centres(ring, centres, metric) == number
                xy, kept = projection.to_canvas(ring), is_own[:-1] & is_own[1:]
                marks.append(Segments(xy[:-1][kept], xy[1:][kept], Ink(palette[number], 1.3)))
    return marks


def _contour_gap(X: Floats, centres: Floats, metric: Metric) -> float:
    """Three contours hold nearly all points at the run's end. They keep that size as it plays."""
    distances = metric.pairwise(X[:: 1 + len(X) // 1000], centres).min(axis=1)
    return float(np.quantile(distances, 0.9)) / 3


def raised(
    snapshot: Snapshot, batch: Rows | None, labels: Labels | None, palette: tuple[str, ...]
) -> list[Mark]:
    """Draw a batch again over the other points, which would bury it."""
    if batch is None or labels is None or len(batch) > MOST_RAISED:
        return []
    xy, labels = snapshot.projection.xy[batch], labels[batch]
    radius, rim = radius_for(len(batch) * 5), Ink(snapshot.theme.text, 0.9)
    return [Rings(xy[labels == at], radius, rim, palette[at]) for at in np.unique(labels).tolist()]


def with_triangle(
    snapshot: Snapshot, result: KMeansResult, steps: tuple[Step, ...], drawn: Picture
) -> Picture:
    """Show why the point under the mouse was skipped: two known sides bound the dashed one."""
    step, projection = steps[-1], snapshot.projection
    is_assigned = step.skipped is not None or (
        step.kind == "done" and not result.pane.kmeans.refine
    )
    if snapshot.pointer is None or not is_assigned or not result.metric.claims(Claim.P_NORM):
        return drawn
    row = geometry.nearest(projection.xy, snapshot.pointer, REACH, snapshot.viewport.pixel)
    if row is None or projection.is_map:
        return drawn
    proof = proof_for(result.space.X[row], steps, result.metric)
    if proof is None:
        return drawn
    places = np.array([*step.centres[[proof.own, proof.rival]], proof.corner])
    (own, rival, corner), point = projection.to_canvas(places), projection.xy[row]
    theme, ink = snapshot.theme, Ink(snapshot.theme.text, 1.6)
    sides: list[Mark] = [
        Line(snapshot.viewport.band(), Ink(theme.surface, 0, 0), fill=0.7),
        Line(np.array([own, point, corner, rival]), ink),
        Segments(point[None], rival[None], replace(ink, dashed=True)),
    ]
    tags: list[Mark] = [
        Rings(point[None], 4, ink, drawn.palette[proof.own]),
        Tag((point, own, rival), f"≤ {proof.written(proof.upper)}", theme),
        Tag((point, rival, own), f"≥ {proof.written(proof.lower)}", theme),
    ]
    note = Message("Dashed: not measured")
    if proof.is_by_drift:
        tags.append(Rings(corner[None], 4, ink, theme.surface))
        note = Message("Hollow: that centre when last measured")
    else:
        tags.append(Tag((own, rival, point), proof.written(proof.onward), theme))
    centres = (mark for mark in drawn.over if isinstance(mark, Centres))
    over, title = [*sides, *centres, *tags], Message("Skipped")
    return replace(
        drawn, over=over, title=title, caption=proof.sentence, note=note, is_about_pointer=True
    )


@dataclass(frozen=True, eq=False)
class Shading:
    """The points that a step brings forward: likely picks, a batch, or those Elkan measured."""

    strength: NDArray[np.uint8] | None = None
    note: Message | None = None
    colours: Labels | None = None  # in place of the clusters': k, the one after theirs


def shading(space: Space, settings: KMeansSettings, step: Step) -> Shading:
    count = len(space.ids)
    if step.kind == "pick" and len(step.centres) < settings.k:
        return _by_chance(space, settings, step)
    if step.batch is not None:
        strength = two_tones(count, step.batch, SOLID, FAINT)
        if len(step.batch) > MOST_RAISED:
            return Shading(strength, Message("Solid: this batch"))
        # In a crowd, faint colours add up to solid ones.
        return Shading(strength, Message("In colour: this batch"), np.full(count, -1, np.int32))
    if step.skipped is not None:
        note = Message("Faint: skipped, as their bounds prove that they stay")
        return Shading(two_tones(count, step.skipped, FAINT, SOLID), note)
    if count > OVERLAY_ROWS and (step.kind == "batch" or step.saved is not None):
        note = Message("Batches and skipped points show up to {n:,} rows", n=OVERLAY_ROWS)
        return Shading(note=note)
    return Shading()


def _by_chance(space: Space, settings: KMeansSettings, step: Step) -> Shading:
    metric = Metric.named(settings.metric, settings.p)
    chances = pick_chances(space.X, step.centres, metric, settings.start)
    if chances is not None and space.sample_weight is not None:
        chances *= space.sample_weight
    if chances is None or not chances.any():
        return Shading()
    chances *= (SOLID - FAINT) / chances.max()
    return Shading(
        chances.astype(np.uint8) + np.uint8(FAINT),
        Message("The stronger a point, the likelier it is to be picked next"),
        np.full(len(chances), settings.k, np.int32),
    )
