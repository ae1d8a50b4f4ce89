"""The picture of a k-means run at the playhead."""

from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.analysis.projection import Projection
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.regions import centre_regions
from nearfield.cluster.steps import Step
from nearfield.messages import Message
from nearfield.metrics import Metric
from nearfield_desktop.canvas.frame import MOST_RINGS, rings_around
from nearfield_desktop.canvas.marks import Ink, Line, Mark, Rings, Segments
from nearfield_desktop.canvas.picture import LegendEntry, Look, Picture, Points, Regions
from nearfield_desktop.canvas.viewport import Viewport
from nearfield_desktop.modes.kmeans.marks import Centres
from nearfield_desktop.playback import step_at

MOST_MEMBERSHIP_LINES = 3000
MOST_TRAIL_POINTS = 1500  # of all centres together


@dataclass(frozen=True, eq=False)
class Shown:
    """The step on screen, for the panels."""

    index: int
    step: Step
    labels: Labels | None  # None before the first assignment
    sizes: Rows | None


def picture(look: Look) -> Picture:
    result = look.result
    palette = tuple(look.theme.colour(number) for number in range(result.pane.kmeans.k))
    grey = Picture(Points(shapes=result.space.codes), palette)
    if not isinstance(result, KMeansResult):
        return grey
    if not result.steps:
        placed = np.array(result.pane.kmeans.centres or ()).reshape(-1, len(result.space.names))
        return replace(grey, over=[_centres(look, placed, palette)], centres=placed)
    index, glide = step_at(look.position, len(result.steps))
    step = result.steps[index]
    centres = _gliding(result.steps[max(index - 1, 0)].centres, step.centres, glide)
    shown = _shown(look, result, index)
    view, has_regions = look.pane.view, look.pane.view.regions and shown.labels is not None
    arguments = (centres, result.metric, look.projection, look.viewport)
    return Picture(
        Points(shown.labels, result.space.codes),
        palette,
        look.memo.call("regions", _regions, *arguments) if has_regions else None,
        under=_membership(look, shown.labels, centres, palette) if view.membership else (),
        over=[
            *_changed(look, result, shown),
            *(_trails(look, result.steps[:index], centres, palette) if view.trails else ()),
            _centres(look, centres, palette),
        ],
        legend=lambda: list(map(LegendEntry, cluster_names(look.pane), palette)),
        title=step.title,
        caption=step.caption,
        note=_slice_note(look) if has_regions else None,
        centres=centres,
        detail=shown,
    )


def _gliding(before: Floats, after: Floats, share: float) -> Floats:
    if share == 1 or before is after or before.shape != after.shape:
        return after
    return np.add(before, share * (after - before))


def _shown(look: Look, result: KMeansResult, index: int) -> Shown:
    step = result.steps[index]
    if step.assigned_to is None:
        return Shown(index, step, None, None)
    labels = look.memo.call(
        "labels", nearest_centres, result.space.X, step.assigned_to, result.metric
    )
    sizes = look.memo.call("sizes", np.bincount, labels, None, len(step.centres))
    return Shown(index, step, labels, sizes)


def _regions(
    centres: Floats, metric: Metric, projection: Projection, viewport: Viewport
) -> Regions:
    return Regions(centre_regions(centres, metric, *projection.grid(*viewport.grid())))


def _slice_note(look: Look) -> Message | None:
    if not look.projection.is_slice:
        return None
    width = len(look.result.space.names)
    return Message("The regions are a slice through {n} features", n=width)


def _centres(look: Look, centres: Floats, palette: tuple[str, ...]) -> Mark:
    return Centres(look.projection.to_canvas(centres), palette, look.theme)


def _changed(look: Look, result: KMeansResult, shown: Shown) -> list[Rings]:
    """Ring the points that this assignment took from another cluster."""
    earlier = result.steps[shown.index - 1].assigned_to if shown.index else None
    if (
        shown.step.kind != "assign"
        or earlier is None
        or not 0 < (shown.step.changed or 0) <= MOST_RINGS
    ):
        return []
    before = look.memo.call(
        "labels before", nearest_centres, result.space.X, earlier, result.metric
    )
    return rings_around(look, np.flatnonzero(before != shown.labels), look.theme.text)


def _trails(
    look: Look, past: tuple[Step, ...], centres: Floats, palette: tuple[str, ...]
) -> list[Mark]:
    stops = [step.centres for step in past if step.kind in ("start", "move", "batch", "swap")]
    stops = [*stops[:: 1 + len(stops) * len(centres) // MOST_TRAIL_POINTS], centres]
    if len(stops) < 2 or len(centres) > MOST_TRAIL_POINTS / 2:
        return []
    paths = look.projection.to_canvas(np.concatenate(stops)).reshape(len(stops), -1, 2)
    marks: list[Mark] = []
    for path, colour in zip(paths.transpose(1, 0, 2), palette, strict=True):
        marks.append(Line(path, Ink(colour, 1.8)))
        marks.append(Rings(path[:1], 4, Ink(colour, 1.6), fill=look.theme.surface))
    return marks


def _membership(
    look: Look, labels: Labels | None, centres: Floats, palette: tuple[str, ...]
) -> list[Mark]:
    if labels is None:
        return []
    every = slice(None, None, 1 + len(labels) // MOST_MEMBERSHIP_LINES)
    xy, labels, ends = look.projection.xy[every], labels[every], look.projection.to_canvas(centres)
    return [
        Segments(xy[labels == number], ends[labels[labels == number]], Ink(palette[number], 1, 0.3))
        for number in np.unique(labels).tolist()
    ]
