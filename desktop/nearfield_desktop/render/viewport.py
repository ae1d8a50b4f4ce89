"""The mapping between the canvas's units and its pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nearfield.arrays import LARGEST_VALUE, Floats
from nearfield.scene.settings import Bounds


@dataclass(frozen=True)
class Surface:
    """Something to draw on. Its size is in logical pixels, each `ratio` device pixels wide."""

    width: float
    height: float
    ratio: float = 1.0
    zoom: float = 1.0  # of type and markers

    @property
    def device_size(self) -> tuple[int, int]:
        return round(self.width * self.ratio), round(self.height * self.ratio)

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)


@dataclass(frozen=True)
class Viewport:
    bounds: Bounds  # exactly what the surface shows
    surface: Surface

    @classmethod
    def showing(cls, wanted: Bounds, aspect: float | None, surface: Surface) -> "Viewport":
        """Show all of `wanted`, and more in one direction if that keeps a circle round."""
        across = (wanted.right - wanted.left) / surface.width
        down = (wanted.top - wanted.bottom) / surface.height
        if aspect is not None:
            across = max(across, down / aspect)
            down = across * aspect
        x, y = (wanted.left + wanted.right) / 2, (wanted.bottom + wanted.top) / 2
        # A pixel must stay wide enough for float64 to tell it from the next.
        half_width = max(across, abs(x) * 1e-14, 1e-150) * surface.width / 2
        half_height = max(down, abs(y) * 1e-14, 1e-150) * surface.height / 2
        bounds = Bounds(x - half_width, x + half_width, y - half_height, y + half_height)
        return cls(bounds, surface)

    @property
    def pixel(self) -> Floats:
        """The width and height of a logical pixel."""
        bounds, surface = self.bounds, self.surface
        across = (bounds.right - bounds.left) / surface.width
        return np.array([across, (bounds.top - bounds.bottom) / surface.height])

    def to_pixels(self, xy: Floats) -> Floats:
        offsets: Floats = (xy - (self.bounds.left, self.bounds.top)) / (self.pixel * (1, -1))
        return offsets.clip(-1e7, 1e7)  # Qt's painter overflows beyond

    def to_place(self, point: QPointF) -> Floats:
        corner = (self.bounds.left, self.bounds.top)
        return np.add(corner, self.pixel * (point.x(), -point.y()))

    def tidy(self, xy: Floats) -> Floats:
        """Round places to a tenth of a pixel or so, which keeps an exported table readable."""
        decimals = (1 - math.floor(math.log10(size)) for size in self.pixel)
        return np.column_stack([xy[:, axis].round(n) for axis, n in enumerate(decimals)])

    def rect_of(self, bounds: Bounds) -> QRectF:
        corners = np.array([[bounds.left, bounds.top], [bounds.right, bounds.bottom]])
        top_left, bottom_right = self.to_pixels(corners).tolist()
        return QRectF(QPointF(*top_left), QPointF(*bottom_right))

    def band(self, ends: Sequence[float] | None = None) -> Floats:
        """Return the corners of an upright strip, by default as wide as the canvas."""
        left, right = (self.bounds.left, self.bounds.right) if ends is None else ends
        height = self.bounds.top - self.bounds.bottom
        low, high = self.bounds.bottom - height, self.bounds.top + height
        return np.array([(left, low), (right, low), (right, high), (left, high)])

    def grid(self) -> tuple[Floats, Floats]:
        """Return the middle of each device pixel: columns from the left, lines from the top."""
        (width, height), (across, down) = self.surface.device_size, self.pixel / self.surface.ratio
        xs = self.bounds.left + (np.arange(width) + 0.5) * across
        return xs, self.bounds.top - (np.arange(height) + 0.5) * down

    def panned(self, shift: QPointF) -> Bounds:
        x, y = (self.pixel * (-shift.x(), shift.y())).tolist()
        old = self.bounds
        return Bounds(old.left + x, old.right + x, old.bottom + y, old.top + y)

    def zoomed(self, factor: float, about: QPointF) -> Bounds:
        (x, y), old = self.to_place(about).tolist(), self.bounds
        left, right = (x + (side - x) / factor for side in (old.left, old.right))
        bottom, top = (y + (side - y) / factor for side in (old.bottom, old.top))
        too_far = max(-left, right, -bottom, top) > LARGEST_VALUE / 1e6
        return old if too_far and factor < 1 else Bounds(left, right, bottom, top)


def with_margin(extent: Bounds, aspect: float | None) -> Bounds:
    """Return the data's extent with some room around it, also where it is a point or a line."""
    width, height = extent.right - extent.left, extent.top - extent.bottom
    if aspect is not None:
        width, height = width or height / aspect, height or width * aspect
    across, down = 0.07 * width or 1.0, 0.09 * height or aspect or 1.0
    return Bounds(
        extent.left - across, extent.right + across, extent.bottom - down, extent.top + down
    )
