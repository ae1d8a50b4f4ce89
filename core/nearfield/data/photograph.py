"""A picture's pixels, and the rows that stand for them."""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows
from nearfield.messages import Message
from nearfield.parallel import map_chunks

Bytes: TypeAlias = NDArray[np.uint8]  # the last axis is red, green, blue and perhaps opacity

MOST_PLACED = 250_000  # with position no two pixels are alike, so an even grid of them is fitted
WHOLE = slice(None)

_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_TO_XYZ /= _TO_XYZ.sum(axis=1, keepdims=True)  # in shares of the white, which is D65
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], float)
_BLACK = np.array([16.0, 0, 0])
_KNEE = 6 / 29  # below it, CIELAB's cube root gives way to a straight line
_LEVELS = np.arange(256) / 255
_LIGHT = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)


@dataclass(frozen=True)
class ColourSpace:
    title: Message
    names: tuple[str, str, str]
    span: float  # from black to white, along one column
    from_rgb: Callable[[Bytes], Floats]
    to_rgb: Callable[[Floats], Floats]  # from 0 to 255, unless no screen has that colour

    def nearest_rgb(self, colours: Floats) -> Bytes:
        return np.array(np.rint(self.to_rgb(colours)).clip(0, 255), np.uint8)


def _times(matrix: Floats, colours: Floats) -> Floats:
    """BLAS would give a colour other last bits by where it stands in the array."""
    return np.column_stack([sum(each[at] * colours[:, at] for at in range(3)) for each in matrix])


def _lab_from_rgb(rgb: Bytes) -> Floats:
    xyz = _times(_TO_XYZ, _LIGHT[rgb])
    compressed = np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)
    return np.asarray(_times(_TO_LAB, compressed) - _BLACK)


def _rgb_from_lab(lab: Floats) -> Floats:
    compressed = _times(np.linalg.inv(_TO_LAB), lab + _BLACK)
    xyz = np.where(compressed > _KNEE, compressed**3, 3 * _KNEE**2 * (compressed - 4 / 29))
    light = _times(np.linalg.inv(_TO_XYZ), xyz).clip(0, 1)
    levels: Floats = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    return 255 * levels


COLOUR_SPACES = {
    "rgb": ColourSpace(
        Message("RGB"), ("red", "green", "blue"), 255, lambda rgb: rgb.astype(float), np.asarray
    ),
    "lab": ColourSpace(Message("CIELAB"), ("L", "a", "b"), 100, _lab_from_rgb, _rgb_from_lab),
}


def hex_colours(rgb: Bytes) -> tuple[str, ...]:
    """Return each as "#rrggbb"."""
    digits = rgb.tobytes().hex()
    return tuple("#" + digits[at : at + 6] for at in range(0, len(digits), 6))


@dataclass(frozen=True, eq=False)
class PixelGrid:
    """A picture, upright, and nothing else of its file but the meaning of its colours."""

    rgba: Bytes  # [height, width, 4]; a transparent pixel is all zeros
    profile: bytes | None = None  # ICC

    @property
    def size(self) -> tuple[int, int]:
        return self.rgba.shape[1], self.rgba.shape[0]

    @cached_property
    def visible(self) -> int:
        """How many pixels are not transparent."""
        return int(np.count_nonzero(self.rgba[..., 3]))

    @cached_property
    def png(self) -> bytes:
        """Kept, since every autosave needs it."""
        from PIL import Image

        file = io.BytesIO()
        Image.fromarray(self.rgba).save(file, "PNG", compress_level=1, icc_profile=self.profile)
        return file.getvalue()


@dataclass(frozen=True, eq=False)
class PixelRows:
    """Some of a picture's pixels as rows. Pixels that a model cannot tell apart share one."""

    rgb: Bytes
    values: Floats  # the features
    counts: Rows  # of the pixels that each row stands for
    row_of: Labels  # [height, width]; a transparent pixel has the row after the last

    def spread(self, by_row: NDArray[Any], clear: int) -> NDArray[Any]:
        """Return a value for each pixel from one for each row, and `clear` for transparent ones."""
        values = np.append(by_row, np.array(clear, by_row.dtype))
        out = np.empty(self.row_of.shape, by_row.dtype)

        def fill(start: int, stop: int) -> None:
            values.take(self.row_of[start:stop], out=out[start:stop], mode="clip")

        map_chunks(fill, len(out), 16 * out.shape[1])
        return out


@dataclass(frozen=True)
class PixelFeatures:
    """What k-means knows of a pixel."""

    colours: Literal["rgb", "lab"] = "rgb"
    # At 1, the picture's longer side counts for as much as going from none of a colour to all.
    position: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.position <= 100:
            raise ValueError("the weight of position is out of range")

    @property
    def space(self) -> ColourSpace:
        return COLOUR_SPACES[self.colours]

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.space.names, "x", "y") if self.position else self.space.names


@dataclass(frozen=True, eq=False)
class Photo:
    grid: PixelGrid
    features: PixelFeatures

    @cached_property
    def fitted(self) -> PixelRows:
        """The rows of the photograph's table."""
        return self.rows(every := slice(None, None, self._fitted_step), every)

    def thinned(self, step: int) -> PixelRows:
        """Return the rows of one pixel in `step`, both across and down."""
        every = slice(None, None, step)
        return self.fitted if step == self._fitted_step else self.rows(every, every)

    @property
    def is_sampled(self) -> bool:
        """Whether the table leaves some visible pixels out."""
        return self._fitted_step > 1

    def rows(self, down: slice = WHOLE, across: slice = WHOLE) -> PixelRows:
        rgba, space = np.ascontiguousarray(self.grid.rgba[down, across]), self.features.space
        if not self.features.position:
            return _by_colour(rgba, space)
        (width, height), is_visible = self.grid.size, rgba[..., 3] > 0
        unit = self.features.position * space.span / max(width, height)
        y, x = np.nonzero(is_visible)
        rgb, places = rgba[y, x, :3], (np.arange(width)[across][x], np.arange(height)[down][y])
        row_of = np.full(is_visible.shape, len(rgb), np.int32)
        row_of[is_visible] = np.arange(len(rgb))
        values = np.column_stack([space.from_rgb(rgb), *(unit * each for each in places)])
        return PixelRows(rgb, values, np.ones(len(rgb), np.int64), row_of)

    @property
    def _fitted_step(self) -> int:
        if not self.features.position:
            return 1
        return math.ceil(math.sqrt(self.grid.visible / MOST_PLACED))


def _by_colour(rgba: Bytes, space: ColourSpace) -> PixelRows:
    """Return a row for each distinct colour. A photograph has far fewer of those than pixels."""
    find, pixels = kernels.drawing, rgba.view(np.uint32).reshape(-1)
    seen, before = np.zeros(2**19, np.uint32), np.empty(2**19, np.int32)
    map_chunks(lambda a, b: find.mark(pixels[a:b], seen), len(pixels), 4, n_jobs=1)
    count = find.count_before(seen, before)
    colours, counts = np.empty(count, np.uint32), np.zeros(count + 1, np.int64)
    find.list_seen(seen, colours)
    rows = np.empty(len(pixels), np.int32)
    map_chunks(lambda a, b: find.number(pixels[a:b], seen, before, count, rows[a:b]), len(rows), 8)
    map_chunks(lambda a, b: find.tally(rows[a:b], counts), len(rows), 4, n_jobs=1)
    rgb = colours.view(np.uint8).reshape(-1, 4)[:, :3]
    return PixelRows(rgb, space.from_rgb(rgb), counts[:-1], rows.reshape(rgba.shape[:2]))
