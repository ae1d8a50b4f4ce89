"""A picture's points and regions as images, at the screen's own resolution."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from nearfield import kernels
from nearfield.arrays import Floats, Labels
from nearfield.parallel import CHUNK_WORK, checkpoint, core_count, map_items
from nearfield_desktop.render import marks
from nearfield_desktop.render.picture import Picture, Regions, Snapshot
from nearfield_desktop.render.viewport import Surface, Viewport
from nearfield_desktop.theme import Theme

Pixels = NDArray[np.uint32]

TINT = 0.12  # of a region's colour, over the ground
SHADED_TINTS = (0.02, 0.24)  # for a tied vote and a unanimous one


def as_image(pixels: Pixels, surface: Surface) -> QImage:
    """Wrap pixels without copying them. The image is good for as long as they are kept."""
    height, width = pixels.shape
    image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(surface.ratio)
    return image


def _pixel(colour: str) -> int:
    return 0xFF000000 | int(colour[1:], 16)


def _pixels(colours: tuple[str, ...]) -> Pixels:
    return np.array([_pixel(colour) for colour in colours], np.uint32)


def _in_bands(kernel: Callable[..., None], pixels: Pixels, *arguments: object) -> Pixels:
    edges = np.linspace(0, len(pixels), min(2 * core_count(), 8) + 1).astype(int).tolist()
    map_items(lambda band: kernel(pixels, *band, *arguments), list(pairwise(edges)))
    return pixels


def region_pixels(regions: Regions, palette: tuple[str, ...], theme: Theme) -> Pixels:
    labels, margins = regions.labels, regions.margins
    shares = np.array((TINT, TINT) if margins is None else SHADED_TINTS)[:, None]
    inks, ground = (
        _pixels(each).view(np.uint8).reshape(-1, 1, 4) for each in (palette, (theme.surface,))
    )
    tints = np.round(inks * shares + ground * (1 - shares)).astype(np.uint8).view(np.uint32)
    tints, border = tints.reshape(-1, 2), _pixel(theme.neutral)
    shading = np.empty((0, 0), np.uint8) if margins is None else margins
    pixels = np.empty(labels.shape, np.uint32)
    return _in_bands(kernels.drawing.tint, pixels, labels, shading, tints, border)


def _sprites(count: int, surface: Surface) -> NDArray[np.uint16]:
    radius, scale = marks.radius_for(count), surface.zoom * surface.ratio
    return marks.sprites(radius * scale, marks.rim_for(radius) * scale)


def uncovered_points(xy: Floats, viewport: Viewport) -> Labels:
    """Return (row, x, y) for each point that shows, as the stamping kernel wants them."""
    surface, bounds = viewport.surface, viewport.bounds
    reach = _sprites(len(xy), surface).shape[3] // 2  # a marker just outside still shows
    (width, height), (across, down) = surface.device_size, viewport.pixel / surface.ratio
    taken = np.zeros((height + 2 * reach, width + 2 * reach), np.uint8)
    transform = np.array(
        [bounds.left - reach * across, bounds.top + reach * down, 1 / across, 1 / down]
    )
    places, count = np.empty((min(len(xy), taken.size) + 1, 3), np.int32), 0
    for stop in range(len(xy), 0, -CHUNK_WORK):
        checkpoint()
        start = max(stop - CHUNK_WORK, 0)
        count = kernels.drawing.uncovered(xy, start, stop, transform, taken, places, count)
    return places[:count]


def point_pixels(snapshot: Snapshot, picture: Picture, places: Labels) -> Pixels:
    """Stamp the points at `places` on a clear background."""
    points, theme, surface = picture.points, snapshot.theme, snapshot.viewport.surface
    rows, none = places[:, 0].astype(np.intp), np.zeros(len(places), np.int32)
    codes = none - 1 if points.colours is None else points.colours.take(rows)
    palette = _pixels((*picture.palette, theme.neutral))
    inks = palette.take(codes) if points.inks is None else points.inks[rows]
    if points.strength is not None:
        inks = inks & np.uint32(0xFFFFFF) | points.strength.take(rows) * np.uint32(1 << 24)
    kinds = none if points.shapes is None else points.shapes.take(rows).clip(0) % len(marks.SHAPES)
    if points.hollow is not None:
        kinds = kinds + points.hollow.take(rows) * np.int32(len(marks.SHAPES))
    sprites, ground = _sprites(len(snapshot.projection.xy), surface), _pixel(theme.surface)
    pixels = np.zeros(surface.device_size[::-1], np.uint32)
    return _in_bands(kernels.drawing.stamp, pixels, places, inks, kinds, sprites, ground)
