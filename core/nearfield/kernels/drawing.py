"""Points and regions as pixels, and the colours of a photograph's pixels."""

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.kernels.jit import inline, kernel
from nearfield.kernels.vectors import count_bits, lowest_bit, signed

PHASES = 4  # a marker is placed to a quarter of a pixel
RED_AND_BLUE = 0x00FF00FF

Words = NDArray[np.uint32]


# Here a pixel is premultiplied 0xAARRGGBB.


@inline
def _scaled(pixel: int, share: int) -> int:
    """Return a pixel times `share / 256`, two channels at a time."""
    red_blue = (((pixel & RED_AND_BLUE) * share) >> 8) & RED_AND_BLUE
    return red_blue | ((((pixel >> 8) & RED_AND_BLUE) * share) & (RED_AND_BLUE << 8))


@inline
def _mixed(under: int, over: int, share: int) -> int:
    return _scaled(under, 256 - share) + _scaled(over, share)


@kernel
def uncovered(
    xy: Floats,
    start: int,
    stop: int,
    transform: Floats,
    taken: NDArray[np.uint8],
    out: Labels,
    count: int,
) -> int:
    """List the points that show, last row first, as (row, x, y) in quarter pixels.

    Of the points in one pixel only the last can be seen, so however many there are, at most one
    marker a pixel is drawn. `transform` is the left and top of `taken`, and its pixels per unit.
    """
    height, width = taken.shape
    left, top, across, down = transform[0], transform[1], transform[2], transform[3]
    for row in range(stop - 1, start - 1, -1):
        x, y = (xy[row, 0] - left) * across, (top - xy[row, 1]) * down
        if 0 <= x < width and 0 <= y < height:
            fine_x, fine_y = int(x * PHASES), int(y * PHASES)
            # Written either way and kept only if new: a branch here would be mispredicted often.
            out[count, 0], out[count, 1], out[count, 2] = row, fine_x, fine_y
            count += 1 - int(taken[fine_y // PHASES, fine_x // PHASES])
            taken[fine_y // PHASES, fine_x // PHASES] = 1
    return count


@kernel
def stamp(
    image: Words,
    first_line: int,
    last_line: int,
    places: Labels,
    inks: Words,
    shapes: Labels,
    sprites: NDArray[np.uint16],
    background: int,
) -> None:
    """Draw a marker at each of `places`, within a band of lines.

    `sprites[shape, y phase, x phase, y, x]` holds the cover of the ink and of the whole marker,
    out of 256: between the two lies a rim of `background`. A place is a sprite's bottom right
    corner. An ink's alpha is how strongly its marker is drawn.
    """
    side = sprites.shape[3]
    for at in range(len(places) - 1, -1, -1):
        top = places[at, 2] // PHASES - side + 1
        if top >= last_line or top + side <= first_line:
            continue
        left = places[at, 1] // PHASES - side + 1
        shape, phase_y, phase_x = shapes[at], places[at, 2] % PHASES, places[at, 1] % PHASES
        ink, strength = int(inks[at]) | 0xFF000000, (int(inks[at]) >> 24) + 1
        for y in range(max(top, first_line), min(top + side, last_line)):
            for x in range(max(left, 0), min(left + side, image.shape[1])):
                down, across = y - top, x - left
                inked = (int(sprites[shape, phase_y, phase_x, down, across, 0]) * strength) >> 8
                whole = (int(sprites[shape, phase_y, phase_x, down, across, 1]) * strength) >> 8
                marker = _scaled(ink, inked) + _scaled(background, whole - inked)
                image[y, x] = marker + _scaled(int(image[y, x]), 256 - whole)


@kernel
def tint(
    image: Words,
    first_line: int,
    last_line: int,
    labels: Labels,
    margins: NDArray[np.uint8],
    tints: Words,
    border: int,
) -> None:
    """Fill a band of lines with each region's tint, and draw the borders between regions.

    `tints[label]` is the colour at the least and the greatest margin. `margins` may be empty.
    """
    height, width = labels.shape
    for y in range(first_line, last_line):
        above, below = max(y - 1, 0), min(y + 1, height - 1)
        for x in range(width):
            own = labels[y, x]
            colour = int(tints[own, 1])
            if len(margins):
                colour = _mixed(int(tints[own, 0]), colour, int(margins[y, x]) + 1) | 0xFF000000
            sideways = (labels[y, max(x - 1, 0)] ^ own) | (labels[y, min(x + 1, width - 1)] ^ own)
            if sideways | (labels[above, x] ^ own) | (labels[below, x] ^ own):
                colour = _mixed(colour, border, _nearness_to_border(labels, y, x)) | 0xFF000000
            image[y, x] = colour


@inline
def _nearness_to_border(labels: Labels, y: int, x: int) -> int:
    """Judge from the 5 × 5 pixels around how near a border passes, which smooths its steps."""
    height, width = labels.shape
    foreign = 0
    for down in range(-2, 3):
        for across in range(-2, 3):
            near = labels[min(max(y + down, 0), height - 1), min(max(x + across, 0), width - 1)]
            if near != labels[y, x]:
                foreign += (3 - abs(down)) * (3 - abs(across))
    return min(max((foreign - 15) * 11, 0), 256)  # of 81 in all; 27 beside a straight border


# The distinct colours of a picture, found without sorting.
#
# One bit for each of the 2^24 colours says whether it occurs. Those 2 MB stay in the cache, where a
# count for each would not, and a colour's number is how many bits are set before its own.
# A pixel is a uint32 whose top byte is its opacity.


@kernel
def mark(pixels: Words, seen: Words) -> None:
    for pixel in pixels:
        if pixel >> 24:
            seen[pixel >> 5 & 0x7FFFF] |= 1 << (pixel & 31)


@kernel
def count_before(seen: Words, before: Labels) -> int:
    total = 0
    for at in range(len(seen)):
        before[at] = total
        total += count_bits(signed(seen[at]))
    return total


@kernel
def list_seen(seen: Words, colours: Words) -> None:
    count = 0
    for at in range(len(seen)):
        word = signed(seen[at])
        while word:
            colours[count] = 0xFF000000 | at << 5 | lowest_bit(word)
            word, count = word & word - 1, count + 1


@kernel
def number(pixels: Words, seen: Words, before: Labels, clear: int, numbers: Labels) -> None:
    for at in range(len(pixels)):
        pixel = pixels[at]
        word = pixel >> 5 & 0x7FFFF
        found = before[word] + count_bits(signed(seen[word] & (1 << (pixel & 31)) - 1))
        numbers[at] = found if pixel >> 24 else clear


@kernel
def tally(numbers: Labels, counts: Rows) -> None:
    for each in numbers:
        counts[each] += 1
