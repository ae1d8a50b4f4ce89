"""Which points a gesture touches. `pixel` is the width and height of one, in the points' units."""

import numpy as np

from nearfield.arrays import Floats, Rows


def along_stroke(xy: Floats, start: Floats, end: Floats, radius: float, pixel: Floats) -> Rows:
    """Return the points within `radius` pixels of the segment from `start` to `end`."""
    reach = radius * pixel
    rows = _in_box(xy, np.minimum(start, end) - reach, np.maximum(start, end) + reach)
    offsets, stroke = (xy[rows] - start) / pixel, (end - start) / pixel
    along = np.clip(offsets @ stroke / max(float(stroke @ stroke), 1e-12), 0, 1)
    return rows.compress(np.hypot(*(offsets - along[:, None] * stroke).T) <= radius)


def nearest(xy: Floats, place: Floats, radius: float, pixel: Floats) -> int | None:
    """Return the point nearest to `place`, if one is within `radius` pixels."""
    rows = along_stroke(xy, place, place, radius, pixel)
    return int(rows[np.hypot(*((xy[rows] - place) / pixel).T).argmin()]) if len(rows) else None


def inside(xy: Floats, outline: Floats) -> Rows:
    """Return the points inside a closed outline, by the even-odd rule."""
    rows = _in_box(xy, outline.min(axis=0), outline.max(axis=0))
    rows = rows[np.argsort(xy[rows, 1])]  # so that each edge meets one run of the points
    x, y = xy[rows, 0], xy[rows, 1]
    odd = np.zeros(len(rows), bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y0 != y1:
            run = slice(*np.searchsorted(y, sorted((y0, y1))))
            odd[run] ^= x[run] > x0 + (y[run] - y0) * ((x1 - x0) / (y1 - y0))
    return np.sort(rows[odd])


def _in_box(xy: Floats, low: Floats, high: Floats) -> Rows:
    rows = np.flatnonzero((xy[:, 0] >= low[0]) & (xy[:, 0] <= high[0]))
    y = xy[rows, 1]
    return rows.compress((y >= low[1]) & (y <= high[1]))
