"""What a picture adds to points and centres: weights, contours, chances, batches and bounds."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QPainter

from nearfield import geometry
from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.space import Space
from nearfield.analysis.views.probe import ball_outline
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.problem import OVERLAY_ROWS, Step
from nearfield.cluster.seeding import pick_chances
from nearfield.messages import Message, shortened
from nearfield.metrics import Claim, Metric
from nearfield.scene.settings import KMeansSettings
from nearfield.summary.working.kmeans import proof_for
from nearfield_desktop.modes.kmeans.marks import Centres
from nearfield_desktop.render.marks import (
    Ink,
    Line,
    Mark,
    Rings,
    Segments,
    Tag,
    points_at,
    radius_for,
    translucent,
)
from nearfield_desktop.render.picture import Picture, Snapshot, two_tones
from nearfield_desktop.render.viewport import Viewport

MOST_RAISED = 1000  # of a batch: more would take longer than a frame to draw
REACH = 10  # pixels, from the mouse to the point that it means
FAINT, SOLID = 45, 255
COVER = 0.08  # the share of the canvas that all the discs together would fill
LARGEST, SMALLEST = 40, 4  # radii in pixels; the second bounds how many there can be
CONTOURS, MOST_CONTOURED = 5, 30  # around each centre; the most centres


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
