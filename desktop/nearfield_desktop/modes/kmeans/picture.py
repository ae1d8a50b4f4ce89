"""The picture of a k-means run at the playhead."""

import sys
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.rows import Group, step_of
from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import CanvasPlane, Projection
from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.arrays import Floats, Labels
from nearfield.cluster.kmeans import centre_regions
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.problem import Step
from nearfield.metrics import Metric
from nearfield.scene.settings import BY_HAND
from nearfield.scene.typed import FEW_ROWS
from nearfield_desktop.modes.kmeans import overlays
from nearfield_desktop.playback import step_at
from nearfield_desktop.render.frame import MOST_RINGS, Frame, regions_wanted, rings_around
from nearfield_desktop.render.images import Tiles, own_inks
from nearfield_desktop.render.marks import Ink, Mark, Rings
from nearfield_desktop.render.picture import (
    LegendEntry,
    Picture,
    Points,
    Regions,
    Snapshot,
    class_legend,
    small_print,
)
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.theme import Theme

MOST_IMAGED_CENTRES = 100


@dataclass(frozen=True, eq=False)
class Shown:
    """The step on screen, for the panels."""

    result: KMeansResult
    index: int
    step: Step
    labels: Labels | None = None  # None before the first assignment
    sizes: Floats | None = None  # in rows, or in their weights


def picture(snapshot: Snapshot) -> Picture:
    result = snapshot.result
    photo, palette = result.space.dataset.photo, _palette(snapshot)
    inks = snapshot.memo.call(own_inks, photo) if photo else None
    points = Points(shapes=result.space.codes, inks=inks)
    names, numbered = snapshot.pane.cluster_names, snapshot.imagery is None
    legend = snapshot.memo.call(_legend, result.space, names, numbered, palette, snapshot.theme)
    grey = Picture(points, palette, legend=legend)
    if not isinstance(result, KMeansResult):
        # Under a refusal they stay in sight, so that one too many can be removed.
        has_room = snapshot.projection.plane or snapshot.projection.is_map
        by_hand = result.hint and result.pane.kmeans.start == BY_HAND and has_room
        return _with_placed_centres(snapshot, grey) if by_hand else grey
    steps = result.steps or result.restarts[-1:]
    if not steps:
        return _with_placed_centres(snapshot, grey)
    index, glide = step_at(snapshot.position, len(steps))
    step = steps[index]
    ends = steps[max(index - 1, 0)].centres, step.centres
    centres, shown = _gliding(*ends, glide), Shown(result, index, step)
    if step.assigned_to is not None:
        shown = Shown(result, index, step, *_assignment(snapshot, result, step.assigned_to))
    before, after = snapshot.memo.call(_places, snapshot.projection, *ends)
    xy = _gliding(overlays.unwrapped(snapshot, before, after), after, glide)
    shaded = snapshot.memo.call(overlays.shading, result.space, result.pane.kmeans, step)
    regions, regions_note = None, None
    if shown.labels is not None:
        # A slice is judged by the last centres, so that its regions do not flicker as it plays.
        last, metric = steps[-1].centres, result.metric
        plane, regions_note = regions_wanted(snapshot, nearest_centres, last, metric)
        if plane:
            regions = snapshot.memo.call(_regions, centres, metric, plane, snapshot.viewport)
    colours = shown.labels if shaded.colours is None else shaded.colours
    weights = overlays.bubbles(snapshot, shown.labels, palette)
    drawn = Picture(
        replace(points, colours=colours, strength=shaded.strength),
        palette if shaded.colours is None else (*palette, snapshot.theme.text),
        regions,
        under=[
            *overlays.contours(snapshot, result, centres, steps[-1], palette),
            *([weights] if weights else ()),
            *overlays.membership(snapshot, shown.labels, xy, palette),
        ],
        over=[
            *_changed(snapshot, shown),
            *overlays.raised(snapshot, step.batch, shown.labels, palette),
            *overlays.trails(snapshot, steps, index, xy, palette),
            *_centres(snapshot, result, step, centres, xy, palette),
        ],
        legend=legend,
        title=step.title,
        caption=step.caption,
        note=small_print(shaded.note or (weights.note if weights else None), regions_note),
        centres=centres,
        detail=shown,
    )
    return overlays.with_triangle(snapshot, result, steps[: index + 1], drawn)


def shown_in(frame: Frame | None) -> Shown | None:
    detail = frame.picture.detail if frame else None
    return detail if isinstance(detail, Shown) else None


def _legend(
    space: Space, names: tuple[str, ...], numbered: bool, palette: tuple[str, ...], theme: Theme
) -> list[LegendEntry]:
    """A name follows its number, unless the centres show images in place of numbers."""
    given = {at: f"{at}  {name}" if numbered else name for at, name in enumerate(names) if name}
    clusters = [
        LegendEntry(given.get(number, str(number)), colour, Group("cluster", number))
        for number, colour in enumerate(palette)
    ]
    classes = class_legend(space, (theme.neutral,) * len(space.dataset.classes))
    return clusters + classes if len(space.ids) else []


def _with_placed_centres(snapshot: Snapshot, grey: Picture) -> Picture:
    result = snapshot.result
    placed = np.array(result.pane.kmeans.centres or ()).reshape(-1, len(result.space.names))
    xy = snapshot.projection.to_canvas(placed)
    marks = overlays.Centres(xy, grey.palette, snapshot.theme, few=_few(snapshot))
    return replace(grey, over=[marks], centres=placed)


def _few(snapshot: Snapshot) -> Floats | None:
    return snapshot.projection.xy if len(snapshot.projection.xy) <= FEW_ROWS else None


def _palette(snapshot: Snapshot) -> tuple[str, ...]:
    index, _ = step_at(snapshot.position, sys.maxsize)
    own = cluster_colours(snapshot.result, step_of(snapshot.result, index))
    return snapshot.memo.call(_filled_up, own, snapshot.result.pane.kmeans.k, snapshot.theme)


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


def _assignment(snapshot: Snapshot, result: KMeansResult, centres: Floats) -> tuple[Labels, Floats]:
    """Return labels and sizes. A few are kept: a step is compared with the one before."""
    recent = snapshot.memo.call(_none_yet, result.space, result.metric)
    known = next((each for each in recent if each[0] is centres), None)
    if known is None:
        labels = nearest_centres(result.space.X, centres, result.metric)
        known = centres, labels, result.space.totals(labels, len(centres))
        recent.append(known)
    return known[1:]


def _none_yet(space: Space, metric: Metric) -> deque[tuple[Floats, Labels, Floats]]:
    return deque(maxlen=3)


def _regions(centres: Floats, metric: Metric, plane: CanvasPlane, viewport: Viewport) -> Regions:
    return Regions(centre_regions(centres, metric, *plane.grid(*viewport.grid())))


def _centres(
    snapshot: Snapshot,
    result: KMeansResult,
    step: Step,
    centres: Floats,
    xy: Floats,
    palette: tuple[str, ...],
) -> list[Mark]:
    """Those that lost the competition are grey, and those that this step places have a halo."""
    theme = snapshot.theme
    if step.survivors is not None:
        palette = tuple(np.where(step.survivors, palette, theme.faint).tolist())
    numbers = list(range(len(palette)))
    if step.kind == "pick" and not result.numbering.is_own:
        numbers = result.numbering.numbers.tolist()
    if snapshot.imagery and 0 < len(palette) <= MOST_IMAGED_CENTRES:
        return [Tiles(xy, snapshot.imagery.of_places(centres), [palette[at] for at in numbers])]
    are_points = result.pane.kmeans.algorithm == "medoids"
    placed = xy[-1:] if step.kind == "pick" else xy[[] if step.moved is None else step.moved]
    halo = Rings(placed, overlays.centre_radius(len(palette)) + 5, Ink(theme.text, 5, 0.25))
    marks = overlays.Centres(xy, palette, theme, are_points, numbers, _few(snapshot))
    has_competition = result.steps and result.steps[0].kind == "compete"
    return [halo, marks, *(overlays.signposts(marks, snapshot.viewport) if has_competition else ())]


def _changed(snapshot: Snapshot, shown: Shown) -> list[Rings]:
    """Ring the points that this assignment took from another cluster."""
    earlier = shown.result.steps[shown.index - 1].assigned_to if shown.index else None
    if earlier is None or shown.labels is None or not 0 < (shown.step.changed or 0) <= MOST_RINGS:
        return []
    before, _ = _assignment(snapshot, shown.result, earlier)
    switched = snapshot.memo.call(np.not_equal, before, shown.labels)
    return rings_around(snapshot, snapshot.memo.call(np.flatnonzero, switched), snapshot.theme.text)
