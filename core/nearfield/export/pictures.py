"""A recoloured photograph as files. They are made from its pixels, so no camera note is copied."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nearfield.analysis.result import Result
from nearfield.analysis.views.recolouring import TRANSPARENT, PixelLabels, Recolouring, painted
from nearfield.data.photograph import Bytes, hex_colours
from nearfield.messages import InputError
from nearfield.parallel import checkpoint

if TYPE_CHECKING:
    from PIL.Image import Image

INDEXED_COLOURS = 256
GIF_SIDE, MOST_FRAMES = 960, 60
PICK_MS, ROUND_MS, LAST_MS = 350, 200, 2500


def write_picture(result: Result, path: Path) -> None:
    """Write a PNG at full size. It is indexed unless that would lose colours or soft edges."""
    from PIL import Image

    made = Recolouring.of(result)
    labels, grid = made.pixel_labels(), made.photo.grid
    opacity, is_opaque = grid.rgba[..., 3], grid.visible == labels.size
    has_soft_edges = np.count_nonzero(opacity == 255) < grid.visible
    if len(made.palette) + (not is_opaque) <= INDEXED_COLOURS and not has_soft_edges:
        image = _indexed(labels, made.palette)
    else:
        image = Image.fromarray(painted(made.palette, labels, opacity))
        image = image.convert("RGB") if is_opaque and not has_soft_edges else image
    image.save(path, "PNG", icc_profile=grid.profile)


def write_labels(result: Result, path: Path) -> None:
    """Write each pixel's cluster as a NumPy array of height by width."""
    with path.open("wb") as file:
        np.save(file, Recolouring.of(result).pixel_labels())


def write_palette(result: Result, path: Path) -> None:
    """Write GIMP's format, which Inkscape, Krita and Aseprite read too."""
    palette = Recolouring.of(result).palette
    pairs = zip(palette.tolist(), hex_colours(palette), strict=True)
    lines = [f"{red:3} {green:3} {blue:3}\t{name}\n" for (red, green, blue), name in pairs]
    path.write_text("".join(["GIMP Palette\n#\n", *lines]), "ascii")


def write_run(result: Result, path: Path) -> None:
    """Write a GIF of the picture as the centres are picked, and after each of their moves."""
    last = Recolouring.of(result)
    photo = last.photo
    if len(last.palette) + (photo.grid.visible < math.prod(photo.grid.size)) > INDEXED_COLOURS:
        raise InputError("A GIF has room for 256 colours, and transparency is one. Lower k.")
    rows = photo.thinned(math.ceil(max(photo.grid.size) / GIF_SIDE))
    steps = [step for step in last.result.steps if step.kind not in ("start", "assign", "plain")]
    kept = np.linspace(len(steps) - 1, 0, min(len(steps), MOST_FRAMES)).round().astype(int)
    steps = [steps[at] for at in kept[::-1]]
    frames = []
    for index, step in enumerate(steps):
        checkpoint(index / len(steps))
        made = Recolouring.of(result, step)
        frames.append(_indexed(made.labels_in(rows), made.palette))
    times = [*(PICK_MS if step.kind == "pick" else ROUND_MS for step in steps[:-1]), LAST_MS]
    first, *rest = frames
    first.save(path, "GIF", save_all=True, append_images=rest, duration=times, loop=0)


def _indexed(labels: PixelLabels, palette: Bytes) -> "Image":
    """A pixel's index is its cluster. Transparent ones take the index after the last."""
    from PIL import Image

    indices, has_gaps = labels.astype(np.uint8), bool(labels.min() == TRANSPARENT)
    if has_gaps:
        indices[labels == TRANSPARENT] = len(palette)
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes() + bytes(3 * has_gaps))
    if has_gaps:
        image.info["transparency"] = len(palette)
    return image
