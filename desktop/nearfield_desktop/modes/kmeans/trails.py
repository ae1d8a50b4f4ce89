"""Where the centres have been."""

from dataclasses import dataclass

import numpy as np

from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Mask
from nearfield.cluster.steps import Step
from nearfield_desktop.modes.kmeans.date_line import beside, short_ways
from nearfield_desktop.render.markers import radius_for
from nearfield_desktop.render.marks import Ink, Mark, Rings
from nearfield_desktop.render.picture import Look

MOST_STOPS, MOST_POINTS = 40, 1000  # of one trail, and of all together
MOST_BOLD = 30  # more trails than this are hairlines, which tangle less and are faster to draw


@dataclass(frozen=True, eq=False)
class _Past:
    stops: Floats  # [centre, stop, 2] on the canvas
    jumped: Mask  # whether each centre was ever put somewhere new
    leaps_from: Floats  # where it was just before the last time


def trails(
    look: Look, steps: tuple[Step, ...], index: int, xy: Floats, palette: tuple[str, ...]
) -> list[Mark]:
    """Return a line for each centre, ending at `xy`.

    A centre that has jumped shows its last jump alone, dashed: its older path leads nowhere now.
    """
    if steps[index].kind == "pick" or not index or len(xy) > MOST_POINTS / 2:
        return []
    past = look.memo.call("trails", _past, steps[: index + 1], look.projection)
    marks: list[Mark] = []
    is_bold, radius = len(xy) <= MOST_BOLD, radius_for(len(look.projection.xy)) + 3
    for number, colour in enumerate(palette):
        jumped = bool(past.jumped[number])
        path = np.vstack([past.leaps_from[number] if jumped else past.stops[number], xy[number]])
        if is_bold:  # a start is often on a point, which must keep its own colour
            marks.append(Rings(path[:1], radius, Ink(colour, 1.4)))
            path = _outside_ring(
                look, path, radius * look.viewport.surface.zoom * look.viewport.pixel
            )
        ink = Ink(colour, 1.8 if is_bold else 1, dashed=jumped)
        marks.append(short_ways(look, path[:-1], path[1:], ink))
    return marks


def _outside_ring(look: Look, path: Floats, radii: Floats) -> Floats:
    """Return a path from where it first leaves a ring around its start."""
    ways = beside(look, path, np.broadcast_to(path[0], path.shape)) - path[0]
    reach = np.hypot(*(ways / radii).T)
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
