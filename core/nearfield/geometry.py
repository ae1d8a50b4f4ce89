"""The geometry of drawing by hand: shapes to drag out, and which points a gesture touches.

`pixel` is the width and height of a pixel in the data's units. Angles and roundness are measured
in pixels, so a ring looks round and a turned group keeps its look however the axes are scaled.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.data.samples import Points
from nearfield.messages import Message
from nearfield.parallel import checkpoint

MOST_DRAWN = 10_000
JITTER = 3  # pixels, as a deviation
THICKEST = 0.25  # the scatter of a ring or line at full noise, as a share of the drag's length


@dataclass(frozen=True)
class Stencil:
    """A shape, as a drag from 0 to 1 on the complex plane makes it."""

    title: Message
    noise_title: Message
    noise: float  # to begin with, from 0 to 1
    # From even places between 0 and 1, standard normal points and the noise.
    points: Callable[[Floats, Points, float], Points]

    def dragged(
        self, start: Floats, end: Floats, pixel: Floats, count: int, noise: float, seed: int
    ) -> Floats:
        """With one seed, the same points follow the drag."""
        rng = np.random.default_rng(seed)
        scatter = rng.normal(size=2 * count).view(np.complex128)
        points = self.points((np.arange(count) + 0.5) / count, scatter, noise)
        return _placed(points * _seen(end, start, pixel), start, pixel)


def _blob(along: Floats, scatter: Points, width: float) -> Points:
    """The drag ends two deviations from the middle."""
    return np.asarray((scatter.real + 1j * width * scatter.imag) / 2, np.complex128)


def _ring(along: Floats, scatter: Points, noise: float) -> Points:
    points: Points = np.exp(2j * np.pi * along) + THICKEST * noise * scatter
    return points


def _line(along: Floats, scatter: Points, noise: float) -> Points:
    points: Points = along + THICKEST / 2 * noise * scatter
    return points


STENCILS = {
    "blob": Stencil(Message("Gaussian blob"), Message("Roundness"), 1.0, _blob),
    "ring": Stencil(Message("Ring"), Message("Noise"), 0.2, _ring),
    "line": Stencil(Message("Straight line"), Message("Noise"), 0.15, _line),
}


def scaled(xy: Floats, about: Floats, factors: Floats) -> Floats:
    """`factors` has one for each axis."""
    return np.add(about, (xy - about) * factors)


def turned(xy: Floats, about: Floats, angle: float, pixel: Floats) -> Floats:
    """Turn anticlockwise, by `angle` in radians."""
    return _placed(_seen(xy, about, pixel) * np.exp(1j * angle), about, pixel)


def jittered(xy: Floats, pixel: Floats, rng: np.random.Generator) -> Floats:
    return np.add(xy, rng.normal(0, JITTER * pixel, xy.shape))


def _seen(xy: Floats, origin: Floats, pixel: Floats) -> Points:
    return np.asarray((xy - origin) / pixel @ (1, 1j), np.complex128)


def _placed(points: Points, origin: Floats, pixel: Floats) -> Floats:
    return np.add(origin, np.column_stack([points.real, points.imag]) * pixel)


def along_path(xy: Floats, path: Floats, radius: float, pixel: Floats) -> Rows:
    """Return the points within `radius` pixels of the line through two or more places."""
    rows = _in_box(xy, path.min(axis=0) - radius * pixel, path.max(axis=0) + radius * pixel)
    x, y = ((xy[rows, axis] - path[0, axis]) / pixel[axis] for axis in range(2))
    places, touched = (path - path[0]) / pixel, np.zeros(len(rows), bool)
    for start, (across, up) in zip(places, np.diff(places, axis=0), strict=False):
        checkpoint()
        dx, dy = x - start[0], y - start[1]
        along = np.clip((dx * across + dy * up) / max(across**2 + up**2, 1e-12), 0, 1)
        touched |= (dx - along * across) ** 2 + (dy - along * up) ** 2 <= radius**2
    return rows.compress(touched)


def nearest(xy: Floats, place: Floats, radius: float, pixel: Floats) -> int | None:
    """Return the point nearest to `place`, if one is within `radius` pixels."""
    rows = along_path(xy, np.array([place, place]), radius, pixel)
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
