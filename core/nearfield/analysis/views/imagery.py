"""Seeing a space's rows and centres as images, and an image that was drawn as a place in it."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearfield.analysis.result import Memo
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Rows
from nearfield.data.row_images import Greys, RowImages, find_images
from nearfield.metrics import EUCLIDEAN
from nearfield.scene.settings import Pin, View

_FINE_SIDE = 112  # strokes are drawn about this large, and then averaged down
_PEN_WIDTHS = (0.11, 0.14, 0.17)  # as shares of the drawing's longer side
# How far a drawing goes from its own proportions to the data's usual ones. Some collections
# stretch every character to one box, and others keep its shape.
_STRETCHES = (0.0, 1.0)
_MOST_STRETCH = 2.0  # or the wobble of a straight stroke would be blown up into a shape
_SLANTS = (0.0, -0.15, 0.15, 0.35)  # the last sets a hand that leans to the right upright
_COMPARED_WITH = 3  # nearest images


@dataclass(frozen=True, eq=False)
class Framing:
    """Where the ink lies in a table's images. Pairs are (x, y), in pixels from the top left."""

    images: RowImages
    size: Floats  # of the box around the ink
    centre: Floats
    by_mass: bool  # whether `centre` holds the ink's centre of mass, or else the middle of its box

    @classmethod
    def of(cls, images: RowImages) -> "Framing":
        ink = images.ink(images.sample)
        sizes, middles, masses = _measured(ink[ink.max(axis=(1, 2)) > 0.5])
        by_mass = bool(masses.var(axis=0).sum() < middles.var(axis=0).sum())
        centre = (masses if by_mass else middles).mean(axis=0)
        return cls(images, np.median(sizes, axis=0), centre, by_mass)

    def row(self, strokes: Sequence[Floats]) -> Floats:
        """Return the pixels of a drawing, in the table's own units.

        A stroke is one or more places (x, y), with y downwards, at any scale. It is drawn with
        several pens, proportions and slants, and the attempt that is most like the data is kept.
        No label has a say in that.
        """
        styles = itertools.product(_PEN_WIDTHS, _STRETCHES, _SLANTS)
        attempts = np.array([self._drawn(strokes, *style).ravel() for style in styles])
        known = self.images.ink(self.images.sample).reshape(-1, attempts.shape[1])
        gaps = np.sort(EUCLIDEAN.pairwise(attempts, known), axis=1)
        white, black = self.images.levels
        best: Floats = attempts[gaps[:, :_COMPARED_WITH].sum(axis=1).argmin()]
        return white + (black - white) * best

    def _drawn(
        self, strokes: Sequence[Floats], pen_share: float, stretch: float, slant: float
    ) -> Floats:
        strokes = [stroke @ np.array([[1, 0], [slant, 1]]) for stroke in strokes]
        places, pen = np.vstack(strokes), pen_share * self.size.max()
        extent, room = np.ptp(places, axis=0), np.maximum(self.size - pen, 0.1)
        even = room.max() / (extent.max() or 1.0)
        to_usual = (room / np.maximum(even * extent, 1e-9)).clip(1 / _MOST_STRETCH, _MOST_STRETCH)
        scale = even * to_usual**stretch
        middle = places.min(axis=0) + extent / 2
        lines = [(stroke - middle) * scale + self.centre for stroke in strokes]
        ink = self._inked(lines, pen)
        if not self.by_mass:
            return ink
        shift = self.centre - _measured(ink[None])[2][0]
        return self._inked([line + shift for line in lines], pen)

    def _inked(self, lines: Sequence[Floats], pen: float) -> Floats:
        from PIL import Image, ImageDraw

        width, height = self.images.width, self.images.height
        fineness = -(-_FINE_SIDE // max(width, height))
        image = Image.new("L", (width * fineness, height * fineness))
        draw, radius = ImageDraw.Draw(image), pen * fineness / 2
        for line in lines:
            places = [(x, y) for x, y in (line * fineness - 0.5).tolist()]
            draw.line(places, 255, max(1, round(2 * radius)))
            for place in places:
                draw.circle(place, radius, 255)
        return np.asarray(image.reduce(fineness), np.float64) / 255


def _measured(ink: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each image's size of box, middle of box and centre of mass."""
    measures = []
    for darkest, totals in ((ink.max(axis=axis), ink.sum(axis=axis)) for axis in (1, 2)):
        # A faint line of pixels at an end is only partly within the box.
        covered = np.sqrt(darkest / darkest.max(axis=1, keepdims=True).clip(1e-9))
        places = np.arange(darkest.shape[1]) + 0.5
        middle, mass = (each @ places / each.sum(axis=1).clip(1e-9) for each in (covered, totals))
        measures.append([covered.sum(axis=1), middle, mass])
    sizes, middles, masses = np.stack(measures, axis=-1)
    return sizes, middles, masses


@dataclass(frozen=True, eq=False)
class Imagery:
    space: Space
    images: RowImages

    def of_rows(self, rows: Rows) -> Greys:
        return self.images.greys(self.images.pixels(self.space.ids[rows]))

    def of_places(self, X: Floats) -> Greys:
        """Return centres or queries, given as prepared rows."""
        pixels = np.tile(self._usual, (len(X), 1))
        pixels[:, self.space.recipe.sources] = self.space.recipe.inverse_transform(X)
        return self.images.greys(pixels)

    def pin(self, strokes: Sequence[Floats]) -> Pin:
        """Return the probe's place for a drawing."""
        return Pin(tuple(self._framing.row(strokes)[self.space.recipe.sources].tolist()))

    @cached_property
    def _usual(self) -> Floats:
        """For the pixels that the model leaves out, such as a corner that is always blank."""
        return np.ravel(self.images.sample.mean(axis=0))

    @cached_property
    def _framing(self) -> Framing:
        return Framing.of(self.images)


def imagery_of(space: Space, view: View, memo: Memo) -> Imagery | None:
    """Return None unless the model's features are the pixels of an image."""
    images = memo.call(find_images, space.dataset.table, view.image_width)
    return memo.call(_imagery, space, images) if images else None


def _imagery(space: Space, images: RowImages) -> Imagery | None:
    dataset, recipe = space.dataset, space.recipe
    is_painted_on = bool(dataset.edited) or len(dataset.alive) > len(dataset.table)
    is_spread_out = any(treatment.kind == "categories" for treatment in recipe.treatments)
    if space.columns != images.columns or is_painted_on or is_spread_out:
        return None
    return Imagery(space, images)
