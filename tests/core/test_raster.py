"""The kernels that draw points and regions, against slow drawing in floating point."""

import itertools

import numpy as np
import pytest

from nearfield.kernels import drawing
from nearfield.kernels.drawing import PHASES

HEIGHT, WIDTH = 14, 19
BANDS = [(0, 5), (5, 6), (6, HEIGHT)]


def channels(pixels):
    """Return blue, green, red and alpha along a new last axis."""
    return (np.asarray(pixels, np.int64)[..., None] >> [0, 8, 16, 24] & 255).astype(float)


def opaque(rng, shape):
    return rng.integers(1 << 24, size=shape, dtype=np.uint32) | np.uint32(0xFF000000)


def test_only_the_last_point_in_each_pixel_is_listed():
    xy = np.random.default_rng(0).uniform(-6, 8, (900, 2))
    xy[:3] = [np.nan, 0], [1e300, 0], [-4.01, 0]
    left, top, across, down = transform = np.array([-4.0, 5.0, 2.0, 1.5])
    last = {}
    for row, (x, y) in enumerate(((xy - [left, top]) * [across, -down]).tolist()):
        if 0 <= x < WIDTH and 0 <= y < HEIGHT:
            last[int(x), int(y)] = [row, int(x * PHASES), int(y * PHASES)]

    taken, out, count = np.zeros((HEIGHT, WIDTH), np.uint8), np.empty((900, 3), np.int32), 0
    for start, stop in (400, 900), (0, 400):
        count = drawing.uncovered(xy, start, stop, transform, taken, out, count)
    assert out[:count].tolist() == sorted(last.values(), reverse=True)


def test_markers_are_laid_over_each_other_and_cut_at_the_edges():
    rng, side, count, paper = np.random.default_rng(0), 5, 25, 0xFFF0E0D0
    sprites = np.sort(rng.integers(257, size=(2, PHASES, PHASES, side, side, 2), dtype=np.uint16))
    corners = rng.integers(PHASES * np.array([WIDTH + side, HEIGHT + side]), size=(count, 2))
    places = np.column_stack([np.arange(count), corners]).astype(np.int32)
    inks = rng.integers(1 << 32, size=count, dtype=np.uint32)
    shapes = rng.integers(2, size=count, dtype=np.int32)

    expected, layers = np.zeros((HEIGHT, WIDTH, 4)), np.zeros((HEIGHT, WIDTH, 1))
    for (_, right, bottom), ink, shape in zip(places[::-1], inks[::-1], shapes[::-1], strict=True):
        *colour, alpha = channels(ink)
        sprite = sprites[shape, bottom % PHASES, right % PHASES] / 256 * alpha / 255
        for down, across in np.ndindex(side, side):
            y, x = bottom // PHASES - side + 1 + down, right // PHASES - side + 1 + across
            if 0 <= y < HEIGHT and 0 <= x < WIDTH:
                inked, whole = sprite[down, across]
                marker = inked * np.array([*colour, 255]) + (whole - inked) * channels(paper)
                expected[y, x] = marker + (1 - whole) * expected[y, x]
                layers[y, x] += 1

    image = np.zeros((HEIGHT, WIDTH), np.uint32)
    for band in BANDS:
        drawing.stamp(image, *band, places, inks, shapes, sprites, paper)
    assert layers.max() > 2 and layers.min() == 0
    assert (np.abs(channels(image) - expected) <= 4 * layers).all()  # whole numbers round down


@pytest.mark.parametrize("shaded", [False, True])
def test_regions_are_tinted_and_their_borders_drawn(shaded):
    rng, border = np.random.default_rng(0), 0xFF102030
    down, across = np.indices((HEIGHT, WIDTH))
    labels = ((across > 1.3 * down).astype(np.int32) + (across > 14)).astype(np.int32)
    margins = rng.integers(256, size=labels.shape if shaded else (0, 0), dtype=np.uint8)
    tints = opaque(rng, (3, 2))

    strength = margins[..., None] / 255 if shaded else 1
    expected = channels(tints[labels, 0]) * (1 - strength) + channels(tints[labels, 1]) * strength
    padded, bell = np.pad(labels, 2, mode="edge"), np.outer([1, 2, 3, 2, 1], [1, 2, 3, 2, 1])
    for y, x in itertools.product(range(HEIGHT), range(WIDTH)):
        foreign = padded[y : y + 5, x : x + 5] != labels[y, x]
        if foreign[[1, 3, 2, 2], [2, 2, 1, 3]].any():
            share = np.clip((bell[foreign].sum() - 15) * 11 / 256, 0, 1)
            expected[y, x] += share * (channels(border) - expected[y, x])

    image = np.zeros(labels.shape, np.uint32)
    for band in BANDS:
        drawing.tint(image, *band, labels, margins, tints, border)
    np.testing.assert_allclose(channels(image), expected, atol=4)
    assert (channels(image)[..., 3] == 255).all()
