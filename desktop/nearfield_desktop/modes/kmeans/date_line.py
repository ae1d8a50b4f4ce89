"""On the globe, the short way between two places may lead over the map's edge."""

import numpy as np

from nearfield.arrays import Floats
from nearfield.scene.columns import ON_THE_GLOBE
from nearfield_desktop.render.marks import Ink, Segments
from nearfield_desktop.render.picture import Look


def beside(look: Look, places: Floats, others: Floats) -> Floats:
    """Return each place on the canvas, moved by a turn of the globe if that nears the other."""
    projection, names = look.projection, look.result.space.names
    is_globe = look.result.pane.kmeans.metric == ON_THE_GLOBE and projection.plane
    if not is_globe or places.shape != others.shape:
        return places
    is_longitude = np.array([name == names[-1] for name in projection.names])
    return np.asarray(places + 360 * is_longitude * np.round((others - places) / 360))


def short_ways(look: Look, starts: Floats, ends: Floats, ink: Ink) -> Segments:
    """Return lines. One that crosses the date line leaves at one edge and enters at the other."""
    near = beside(look, ends, starts)
    cross = (near != ends).any(axis=1)
    entries = beside(look, starts[cross], ends[cross])
    return Segments(np.vstack([starts, entries]), np.vstack([near, ends[cross]]), ink)
