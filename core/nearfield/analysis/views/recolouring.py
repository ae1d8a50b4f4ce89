"""The way back from a photograph's clusters to its pixels."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Result
from nearfield.arrays import Floats, Labels
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.problem import Step
from nearfield.data.photograph import Bytes, Photo, PixelRows, hex_colours
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint

PixelLabels: TypeAlias = NDArray[np.int16]  # [height, width]

TRANSPARENT = -1  # in place of a cluster
BAND_PIXELS = 500_000


def palette_of(photo: Photo, centres: Floats) -> Bytes:
    return photo.features.space.nearest_rgb(centres[:, :3])


def painted(palette: Bytes, labels: PixelLabels, opacity: Bytes) -> Bytes:
    """Return pixels with these clusters as red, green, blue and opacity."""
    words = np.pad(palette, ((0, 1), (0, 1))).ravel().view(np.uint32)
    rgba: Bytes = words[labels].view(np.uint8).reshape(*labels.shape, 4)
    rgba[..., 3] = opacity
    return rgba


def cluster_colours(result: Result, step: Step | None = None) -> dict[int, str]:
    """Return the colours of a photograph's clusters, by default at the end. A table's have none."""
    photo = result.space.dataset.photo
    if photo is None or not isinstance(result, KMeansResult) or not (step or result.steps):
        return {}
    step = step or result.steps[-1]
    colours = hex_colours(palette_of(photo, step.centres))
    is_in_order = step.kind != "pick" or result.numbering.is_own
    numbers = range(len(colours)) if is_in_order else result.numbering.numbers.tolist()
    return dict(zip(numbers, colours, strict=False))


@dataclass(frozen=True, eq=False)
class Recolouring:
    """A photograph in which each pixel has its centre's colour, at one step of a run.

    While the starting centres are picked, the pixels take the nearest of those so far.
    """

    photo: Photo
    result: KMeansResult
    step: Step

    @classmethod
    def of(cls, result: Result, step: Step | None = None) -> Self:
        """Without a step, take the last."""
        if result.hint:
            raise InputError(result.hint)
        photo = result.space.dataset.photo
        assert photo is not None and isinstance(result, KMeansResult)
        return cls(photo, result, step or result.steps[-1])

    @cached_property
    def palette(self) -> Bytes:
        return palette_of(self.photo, self.step.centres)

    @cached_property
    def labels(self) -> Labels:
        """The cluster of each row of the table."""
        if self.step.kind == "done" and self.result.model:
            return self.result.model.labels_
        return self._nearest(self.photo.fitted)

    @cached_property
    def shares(self) -> Floats:
        """Each colour's share of the visible pixels."""
        totals = self.result.space.totals(self.labels, len(self.palette))
        return totals / float(totals.sum())

    @cached_property
    def psnr(self) -> float:
        """The peak signal-to-noise ratio in decibels, over red, green and blue."""
        rows = self.photo.fitted
        gaps = np.subtract(self.palette.take(self.labels, axis=0), rows.rgb, dtype=np.int32)
        squares = int(np.einsum("ij,ij->i", gaps, gaps) @ rows.counts)
        return (
            10 * math.log10(3 * 255**2 * int(rows.counts.sum()) / squares) if squares else math.inf
        )

    @property
    def likeness(self) -> Message:
        if self.psnr == math.inf:
            return Message("No colour was changed")
        return Message("PSNR {psnr:.1f} dB", psnr=self.psnr)

    def labels_in(self, rows: PixelRows) -> PixelLabels:
        """Return the cluster of each pixel that these rows stand for."""
        labels = self.labels if rows is self.photo.fitted else self._nearest(rows)
        return rows.spread(labels.astype(np.int16), TRANSPARENT)

    def pixel_labels(self) -> PixelLabels:
        """Return the cluster of every pixel, at full size."""
        if not self.photo.is_sampled:
            return self.labels_in(self.photo.fitted)
        width, height = self.photo.grid.size
        labels, lines = np.empty((height, width), np.int16), 1 + BAND_PIXELS // width
        for top in range(0, height, lines):
            checkpoint(top / height)
            band = slice(top, top + lines)
            labels[band] = self.labels_in(self.photo.rows(band))
        return labels

    def _nearest(self, rows: PixelRows) -> Labels:
        centres = self.step.centres if self.step.assigned_to is None else self.step.assigned_to
        return nearest_centres(rows.values, centres, self.result.metric)
