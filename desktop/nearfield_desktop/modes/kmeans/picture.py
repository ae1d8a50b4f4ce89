"""The picture of a k-means run at the playhead."""

import sys
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.rows.groups import step_of
from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import CanvasPlane, Projection
from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.regions import centre_regions
from nearfield.cluster.steps import Step
from nearfield.messages import Message
from nearfield.metrics import Metric
from nearfield.scene.settings import BY_HAND
from nearfield_desktop.base.playback import step_at
from nearfield_desktop.base.theme import Theme
from nearfield_desktop.modes.kmeans.bubbles import bubbles
from nearfield_desktop.modes.kmeans.date_line import beside, short_ways
from nearfield_desktop.modes.kmeans.fled import signposts
from nearfield_desktop.modes.kmeans.legend import legend
from nearfield_desktop.modes.kmeans.marks import Centres, centre_radius
from nearfield_desktop.modes.kmeans.overlays import raised, with_triangle
from nearfield_desktop.modes.kmeans.shading import shading
from nearfield_desktop.modes.kmeans.trails import trails
from nearfield_desktop.render.frame import MOST_RINGS, Frame, rings_around
from nearfield_desktop.render.marks import Ink, Mark, Rings
from nearfield_desktop.render.photograph import own_inks
from nearfield_desktop.render.picture import (
    Look,
    Picture,
    Points,
    Regions,
)
from nearfield_desktop.render.slices import regions_wanted
from nearfield_desktop.render.tiles import Tiles
from nearfield_desktop.render.viewport import Viewport

MOST_MEMBERSHIP_LINES = 3000
MOST_IMAGED_CENTRES = 100


@dataclass(frozen=True, eq=False)
class Shown:
    """The step on screen, for the panels."""

    result: KMeansResult
    index: int
    step: Step
    labels: Labels | None  # None before the first assignment
    sizes: Floats | None  # in rows, or in their weights


def picture(look: Look) -> Picture:
    result = look.result
    photo, palette = result.space.dataset.photo, _palette(look)
    inks = look.memo.call("own inks", own_inks, photo) if photo else None
    points = Points(shapes=result.space.codes, inks=inks)
    grey = Picture(points, palette, legend=legend(look, palette))
    if not isinstance(result, KMeansResult):
        # Under a refusal they stay in sight, so that one too many can be removed.
        has_room = look.projection.plane or look.projection.is_map
        by_hand = result.hint and result.pane.kmeans.start == BY_HAND and has_room
        return _with_placed_centres(look, grey) if by_hand else grey
    steps = result.steps or tuple(restart.step for restart in result.restarts[-1:])
    if not steps:
        return _with_placed_centres(look, grey)
    index, glide = step_at(look.position, len(steps))
    step, view = steps[index], look.pane.view
    ends = steps[max(index - 1, 0)].centres, step.centres
    centres, shown = _gliding(*ends, glide), _shown(look, result, index, step)
    before, after = look.memo.call("centres' places", _places, look.projection, *ends)
    xy = _gliding(beside(look, before, after), after, glide)
    shaded = look.memo.call("shading", shading, result.space, result.pane.kmeans, step)
    has_regions, small_print = _has_regions(look, shown, steps[-1].centres)
    arguments = (centres, result.metric, look.projection.plane, look.viewport)
    colours = shown.labels if shaded.colours is None else shaded.colours
    weights = bubbles(look, shown.labels, palette)
    drawn = Picture(
        replace(points, colours=colours, strength=shaded.strength),
        palette if shaded.colours is None else (*palette, look.theme.text),
        look.memo.call("regions", _regions, *arguments) if has_regions else None,
        under=[
            *([weights] if weights else ()),
            *(_membership(look, shown.labels, xy, palette) if view.membership else ()),
        ],
        over=[
            *_changed(look, shown),
            *raised(look, step.batch, shown.labels, palette),
            *(trails(look, steps, index, xy, palette) if view.trails else ()),
            *_centres(look, result, step, centres, xy, palette),
        ],
        legend=grey.legend,
        title=step.title,
        caption=step.caption,
        note=_note(shaded.note or (weights.note if weights else None), small_print),
        centres=centres,
        detail=shown,
    )
    return with_triangle(look, result, steps[: index + 1], drawn)


def shown_in(frame: Frame | None) -> Shown | None:
    detail = frame.picture.detail if frame else None
    return detail if isinstance(detail, Shown) else None


def _with_placed_centres(look: Look, grey: Picture) -> Picture:
    result = look.result
    placed = np.array(result.pane.kmeans.centres or ()).reshape(-1, len(result.space.names))
    marks = Centres(look.projection.to_canvas(placed), grey.palette, look.theme)
    return replace(grey, over=[marks], centres=placed)


def _palette(look: Look) -> tuple[str, ...]:
    index, _ = step_at(look.position, sys.maxsize)
    own = cluster_colours(look.result, step_of(look.result, index))
    return look.memo.call("cluster palette", _filled_up, own, look.result.pane.kmeans.k, look.theme)


def _filled_up(own: dict[int, str], k: int, theme: Theme) -> tuple[str, ...]:
    """A photograph's centres that are still to be picked have no colour yet."""
    return tuple(own.get(at, theme.neutral) if own else theme.colour(at) for at in range(k))


def _places(projection: Projection, before: Floats, after: Floats) -> tuple[Floats, Floats]:
    """Centres glide between their places, since on a map they would hop from row to row."""
    return projection.to_canvas(before), projection.to_canvas(after)


def _gliding(before: Floats, after: Floats, share: float) -> Floats:
    if share == 1 or before is after or before.shape != after.shape:
        return after
    return np.add(before, share * (after - before))


def _shown(look: Look, result: KMeansResult, index: int, step: Step) -> Shown:
    if step.assigned_to is None:
        return Shown(result, index, step, None, None)
    return Shown(result, index, step, *_assignment(look, result, step.assigned_to))


def _assignment(look: Look, result: KMeansResult, centres: Floats) -> tuple[Labels, Floats]:
    """Return labels and sizes. A few are kept: a step is compared with the one before."""
    recent = look.memo.call("assignments", _none_yet, result.space, result.metric)
    known = next((each for each in recent if each[0] is centres), None)
    if known is None:
        labels = nearest_centres(result.space.X, centres, result.metric)
        known = centres, labels, result.space.totals(labels, len(centres))
        recent.append(known)
    return known[1:]


def _none_yet(space: Space, metric: Metric) -> deque[tuple[Floats, Labels, Floats]]:
    return deque(maxlen=3)


def _has_regions(look: Look, shown: Shown, last: Floats) -> tuple[bool, Message | None]:
    """Judge a slice by the run's last centres, so that its regions do not flicker as it plays."""
    if shown.labels is None:
        return False, None
    return regions_wanted(look, lambda X: nearest_centres(X, last, shown.result.metric), last)


def _regions(centres: Floats, metric: Metric, plane: CanvasPlane, viewport: Viewport) -> Regions:
    return Regions(centre_regions(centres, metric, *plane.grid(*viewport.grid())))


def _note(first: Message | None, second: Message | None) -> Message | None:
    if first and second:
        return Message("{first} · {second}", first=first, second=second)
    return first or second


def _centres(
    look: Look,
    result: KMeansResult,
    step: Step,
    centres: Floats,
    xy: Floats,
    palette: tuple[str, ...],
) -> list[Mark]:
    """Those that lost the competition are grey, and those that this step places have a halo."""
    theme = look.theme
    if step.survivors is not None:
        palette = tuple(np.where(step.survivors, palette, theme.faint).tolist())
    numbers = list(range(len(palette)))
    if step.kind == "pick" and not result.numbering.is_own:
        numbers = result.numbering.numbers.tolist()
    if look.imagery and 0 < len(palette) <= MOST_IMAGED_CENTRES:
        return [Tiles(xy, look.imagery.of_places(centres), [palette[at] for at in numbers])]
    are_points = result.pane.kmeans.algorithm == "medoids"
    placed = xy[-1:] if step.kind == "pick" else xy[[] if step.moved is None else step.moved]
    halo = Rings(placed, centre_radius(len(palette)) + 5, Ink(theme.text, 5, 0.25))
    marks = Centres(xy, palette, theme, are_points, numbers)
    may_have_fled = result.steps and result.steps[0].kind == "compete"
    return [halo, marks, *(signposts(marks, look.viewport) if may_have_fled else ())]


def _changed(look: Look, shown: Shown) -> list[Rings]:
    """Ring the points that this assignment took from another cluster."""
    earlier = shown.result.steps[shown.index - 1].assigned_to if shown.index else None
    if earlier is None or not 0 < (shown.step.changed or 0) <= MOST_RINGS:
        return []
    before, _ = _assignment(look, shown.result, earlier)
    rows = look.memo.call("changed rows", _differing, before, shown.labels)
    return rings_around(look, rows, look.theme.text)


def _differing(before: Labels, after: Labels) -> Rows:
    return np.flatnonzero(before != after)


def _membership(
    look: Look, labels: Labels | None, ends: Floats, palette: tuple[str, ...]
) -> list[Mark]:
    if labels is None:
        return []
    every = slice(None, None, 1 + len(labels) // MOST_MEMBERSHIP_LINES)
    xy, labels = look.projection.xy[every], labels[every]
    return [
        short_ways(look, xy[labels == at], ends[labels[labels == at]], Ink(palette[at], 1, 0.3))
        for at in np.unique(labels).tolist()
    ]
