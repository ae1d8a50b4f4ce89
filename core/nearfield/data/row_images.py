"""Tables whose features are the pixels of a small image, written line by line."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Rows
from nearfield.data.kinds import profile
from nearfield.data.table import Table

Greys: TypeAlias = NDArray[np.uint8]  # [images, height, width]; 0 is black

SHORTEST_SIDE = 2
_SHORTEST_GUESSED_SIDE = 5
_SAMPLED_CELLS = 400_000
_LEAST_LIKENESS = 0.25  # how much more a pixel follows those beside it than those far from it
_LEAST_BLANK = 1 / 3  # the share of pixels that are blank in pictures drawn with a pen


@dataclass(frozen=True, eq=False)
class RowImages:
    """How to see a table's rows as images."""

    table: Table
    columns: tuple[int, ...]  # of the table, one for each pixel
    width: int

    @property
    def height(self) -> int:
        return len(self.columns) // self.width

    def pixels(self, rows: Rows) -> Floats:
        """Return these rows of the table, in its own units."""
        columns = (self.table.columns[at].numbers for at in self.columns)
        return np.column_stack([numbers[rows] for numbers in columns if numbers is not None])

    @cached_property
    def sample(self) -> Floats:
        """Some rows, as [images, height, width], that stand for all."""
        count = min(len(self.table), max(50, _SAMPLED_CELLS // len(self.columns)))
        pixels = self.pixels(np.random.default_rng(0).choice(len(self.table), count, replace=False))
        known = pixels[~np.isnan(pixels)]
        filled = np.nan_to_num(pixels, nan=np.median(known) if len(known) else 0.0)
        return filled.reshape(count, self.height, self.width)

    @cached_property
    def levels(self) -> tuple[float, float]:
        """The values that are drawn white and black. Where most pixels are blank, that is white."""
        low, high = np.quantile(self.sample, [0.001, 0.999]).tolist()
        high = high if high > low else low + max(1.0, abs(low))
        is_blank = self.sample <= low + 0.05 * (high - low)
        return (low, high) if is_blank.mean() >= _LEAST_BLANK else (high, low)

    @cached_property
    def are_drawings(self) -> bool:
        """Whether they are strokes on blank paper, and not photographs."""
        ink = self.ink(self.sample)
        return bool((ink <= 0.05).mean() >= _LEAST_BLANK and (ink > 0.5).any())

    def ink(self, pixels: Floats) -> Floats:
        """Return how dark each pixel is drawn, from 0 to 1. A missing one is white."""
        white, black = self.levels
        return np.nan_to_num((pixels - white) / (black - white)).clip(0, 1)

    def greys(self, pixels: Floats) -> Greys:
        """Return rows in the table's own units as images."""
        greys: Greys = np.rint(255 * (1 - self.ink(pixels))).astype(np.uint8)
        return greys.reshape(-1, self.height, self.width)


def possible_shapes(table: Table) -> dict[int, int]:
    """Return each width at which the features would fill a rectangle, with its height."""
    count = len(_pixel_columns(table))
    widths = range(SHORTEST_SIDE, count // SHORTEST_SIDE + 1)
    return {width: count // width for width in widths if count % width == 0}


def find_images(table: Table, width: int | None = None) -> RowImages | None:
    """Return the rows as images of this width; without one, if they look like square images."""
    columns = _pixel_columns(table)
    if width is not None:
        return RowImages(table, columns, width) if width in possible_shapes(table) else None
    side = math.isqrt(len(columns))
    if side < _SHORTEST_GUESSED_SIDE or side * side != len(columns):
        return None
    images = RowImages(table, columns, side)
    return images if _look_like_images(images.sample) else None


def _pixel_columns(table: Table) -> tuple[int, ...]:
    columns = tuple(at for at, role in enumerate(table.roles) if role == "feature")
    columns = tuple(at for at in columns if not profile(table.columns[at]).describes)
    are_numbers = all(table.columns[at].numbers is not None for at in columns)
    return columns if are_numbers and len(table) else ()


def _look_like_images(sample: Floats) -> bool:
    """In an image, a pixel follows both the next one and the one a whole line further on.

    In a series, a spectrum or a questionnaire, likeness only fades with the gap between columns:
    half a line on is then at least as alike as a whole line on.
    """
    flat = sample.reshape(len(sample), -1)
    flat = flat / (np.abs(flat).max() or 1.0)
    flat = flat - flat.mean(axis=0)
    flat = flat - flat.mean(axis=1, keepdims=True)  # or a bright and a dark row make all alike

    def likeness(gap: int) -> float:
        a, b = flat[:, :-gap], flat[:, gap:]
        return float((a * b).sum() / (math.sqrt((a * a).sum() * (b * b).sum()) or 1.0))

    side = sample.shape[2]
    return likeness(side) - max(likeness(side // 2), 0) > _LEAST_LIKENESS and likeness(1) > 0.1
