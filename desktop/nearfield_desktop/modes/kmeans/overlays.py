"""What shows how a fast algorithm saves work: its batch, or the triangle that skips a point."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nearfield import geometry
from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.space import Space
from nearfield.arrays import Labels, Rows
from nearfield.cluster.problem import OVERLAY_ROWS, Step
from nearfield.cluster.seeding import pick_chances
from nearfield.messages import Message
from nearfield.metrics import Claim, Metric
from nearfield.scene.settings import KMeansSettings
from nearfield.summary.working.kmeans import proof_for
from nearfield_desktop.modes.kmeans.marks import Centres
from nearfield_desktop.render.marks import Ink, Line, Mark, Rings, Segments, Tag, radius_for
from nearfield_desktop.render.picture import Picture, Snapshot

MOST_RAISED = 1000  # of a batch: more would take longer than a frame to draw
REACH = 10  # pixels, from the mouse to the point that it means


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
    box = snapshot.viewport.bounds
    veil = np.array(
        [[box.left, box.left, box.right, box.right], [box.bottom, box.top, box.top, box.bottom]]
    ).T
    sides: list[Mark] = [
        Line(veil, Ink(theme.surface, 0, 0), fill=0.7),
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


# The points that a step brings forward: likely picks, a batch, or those that Elkan measured.


FAINT, SOLID = 45, 255


@dataclass(frozen=True, eq=False)
class Shading:
    strength: NDArray[np.uint8] | None = None
    note: Message | None = None
    colours: Labels | None = None  # in place of the clusters': k, the one after theirs


def shading(space: Space, settings: KMeansSettings, step: Step) -> Shading:
    count = len(space.ids)
    if step.kind == "pick" and len(step.centres) < settings.k:
        return _by_chance(space, settings, step)
    if step.batch is not None:
        strength = _two_tones(count, step.batch, SOLID, FAINT)
        if len(step.batch) > MOST_RAISED:
            return Shading(strength, Message("Solid: this batch"))
        # In a crowd, faint colours add up to solid ones.
        return Shading(strength, Message("In colour: this batch"), np.full(count, -1, np.int32))
    if step.skipped is not None:
        note = Message("Faint: skipped, as their bounds prove that they stay")
        return Shading(_two_tones(count, step.skipped, FAINT, SOLID), note)
    if count > OVERLAY_ROWS and (step.kind == "batch" or step.saved is not None):
        return Shading(
            note=Message("Batches and skipped points show up to {n:,} rows", n=OVERLAY_ROWS)
        )
    return Shading()


def _two_tones(count: int, rows: Rows, theirs: int, others: int) -> NDArray[np.uint8]:
    strength = np.full(count, others, np.uint8)
    strength[rows] = theirs
    return strength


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
