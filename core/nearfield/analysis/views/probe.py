"""The probe: one place or one row, the vote that was held there, and a metric's ball around it."""

from dataclasses import dataclass

import numpy as np

from nearfield import geometry
from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats
from nearfield.metrics import Metric
from nearfield.neighbors.explain import Explanation
from nearfield.scene.columns import ON_THE_GLOBE
from nearfield.scene.settings import Pin

ON_A_POINT, NEAR_A_POINT = 4, 40  # pixels
CROWD = 5000  # among more points than this, nearly every place would be on one
ABOVE_THE_LINE = 1.0  # the height of a probe where there is one feature
EIGHTH = 33  # places on an eighth of the unit ball
ARC = 64  # places on each curve of an outline


@dataclass(frozen=True, eq=False)
class Probe:
    query: Floats  # in the model's units
    row: int | None  # of the space, where a point is probed
    left_out: int | None  # that point's place among the training rows
    vote: Explanation
    prepared: Floats  # the query before any learned distance

    def place(self, projection: Projection) -> Floats:
        """Return where on the canvas it is drawn."""
        if self.row is not None:
            return np.asarray(projection.xy[self.row])
        xy = projection.to_canvas(self.query[None]).ravel()
        return np.add(xy, (0, ABOVE_THE_LINE * projection.is_line))


def pin_at(space: Space, projection: Projection, place: Floats, pixel: Floats) -> Pin | None:
    """Return the point under a place on the canvas, or else that place.

    With more than two features a place does not say what the others are, so only points count.
    """
    xy, row = projection.xy, None
    if projection.is_slice or len(xy) <= CROWD:
        row = geometry.nearest(
            xy, place, NEAR_A_POINT if projection.is_slice else ON_A_POINT, pixel
        )
    if row is not None:
        return Pin(row=int(space.ids[row]))
    if projection.is_slice or projection.plane is None:
        return None
    return Pin(
        tuple(space.recipe.inverse_transform(projection.plane.to_model(place[None]))[0].tolist())
    )


def unit_ball(metric: Metric) -> Floats | None:
    """Return the ball's outline in two columns, anticlockwise and ending where it starts.

    Cosine and negative p have none: what is near under them reaches to infinity.
    """
    if metric.name == "cosine" or metric.p < 0:
        return None
    p, along = metric.p, np.linspace(0, 1, EIGHTH)
    # From the axis to the diagonal. Below p = 1, even steps in y would cut across the star's point.
    y = along ** max(1, 1 / p) * 0.5 ** (1 / p)
    x = np.ones(EIGHTH) if np.isinf(p) else (1 - y**p) ** (1 / p)
    quarter = np.concatenate([x + 1j * y, (y + 1j * x)[-2:0:-1]])
    outline = np.append(np.outer([1, 1j, -1, -1j], quarter), 1)
    return np.column_stack([outline.real, outline.imag])


def ball_outline(metric: Metric, centre: Floats, radius: float, far: float) -> Floats | None:
    """Outline all places in two features within `radius` of `centre`, in the model's units.

    Where they reach to infinity, the outline closes at least `far` from `centre`.
    """
    if metric.name == ON_THE_GLOBE:
        return _small_circle(centre, radius)
    if (ball := unit_ball(metric)) is not None:
        return np.add(centre, radius * ball)
    if metric.name == "cosine":
        return _wedge(centre, radius, 2 * (far + np.hypot(*centre))) if centre.any() else None
    return np.add(centre, radius * _cross(metric.p, far / radius)) if radius else None


def _small_circle(centre: Floats, radius: float) -> Floats | None:
    """Return the places at one angle from a place, unless they go round a pole."""
    latitude, bearings = centre[0], np.linspace(0, 2 * np.pi, 2 * ARC)
    if abs(latitude) + radius >= np.pi / 2:
        return None
    north, east = np.sin(radius) * np.cos(bearings), np.sin(radius) * np.sin(bearings)
    height = np.sin(latitude) * np.cos(radius) + np.cos(latitude) * north
    outwards = np.cos(latitude) * np.cos(radius) - np.sin(latitude) * north
    return np.column_stack([np.arcsin(height), centre[1] + np.arctan2(east, outwards)])


def _wedge(direction: Floats, radius: float, reach: float) -> Floats:
    half = np.arccos(max(1 - radius, -1))
    angles = np.arctan2(direction[1], direction[0]) + np.linspace(-half, half, ARC)
    return np.vstack([np.zeros(2), reach * np.column_stack([np.cos(angles), np.sin(angles)])])


def _cross(p: float, reach: float) -> Floats:
    """Under negative p the unit ball is a cross, whose arms narrow to a half-width of 1."""
    corner = 0.5 ** (1 / p)
    x = corner * max(2, reach / corner) ** np.linspace(1, 0, ARC) ** 3
    y = (1 - x**p) ** (1 / p)
    outline = np.outer([1, 1j, -1, -1j], np.concatenate([x + 1j * y, (y + 1j * x)[::-1]])).ravel()
    return np.column_stack([outline.real, outline.imag])
