"""Opening a photograph as a table."""

import re
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np

from nearfield.data.limits import MOST_ROWS
from nearfield.data.photograph import Bytes, Photo, PixelFeatures, PixelGrid
from nearfield.data.reading.grid import refusing
from nearfield.data.table import Column, Source, Table
from nearfield.files import opened
from nearfield.messages import InputError, Message

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 80_000_000
PHOTO_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")

_BITS, _PHOTOMETRIC, _ORIENTATION = 258, 262, 274  # the numbers of TIFF and EXIF tags
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF")
_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*"
    rb"|GIF8[79]a|....ftyp(hei[cx]|mif1|avif)",  # these are refused, but as pictures
    re.DOTALL,
)


def is_photo_file(path: Path) -> bool:
    """Go by the file's ending, or else by its first bytes."""
    if path.suffix.lower() in PHOTO_ENDINGS:
        return True
    with suppress(InputError), opened(path) as file:
        return bool(_SIGNATURE.match(file.read(12)))
    return False


def read_photo(path: Path) -> Table:
    with opened(path) as file:
        source = Source(path.resolve(), path.name, path.stat().st_size)
        return photo_table(decoded(file, path.name), source=source)


def photo_table(
    grid: PixelGrid, features: PixelFeatures | None = None, source: Source | None = None
) -> Table:
    """Return a row for each colour, weighted by its pixels; with position, one for each pixel."""
    photo = Photo(grid, features or PixelFeatures())
    if not len((rows := photo.fitted).values):
        raise InputError("Every pixel of this picture is transparent. Choose another.")
    if len(rows.values) > MOST_ROWS:
        raise InputError(
            "The picture has more than {limit:,} different colours, which is the limit. "
            "Make it smaller.",
            limit=MOST_ROWS,
        )
    values = rows.rgb if photo.features == PixelFeatures() else rows.values  # to be written whole
    columns = [*map(Column.of_numbers, photo.features.names, values.T)]
    if not photo.features.position:
        columns.append(Column.of_numbers("pixels", rows.counts, "weight"))
    return Table(columns, replace(source or Source(), photo=photo))


def decoded(file: IO[bytes], name: str | Message) -> PixelGrid:
    """Return a file's first picture, turned as its camera meant. Its size is checked first."""
    from PIL import Image, ImageOps

    damaged = Message(
        "{name} is damaged, or is not a PNG, JPEG, WebP, BMP or TIFF picture. "
        "Save it as one of those.",
        name=name,
    )
    # Pillow warns of sizes and of odd camera notes. The first are refused, the second not used.
    with refusing(damaged), warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=_FORMATS)
        except Image.DecompressionBombError as error:
            raise _too_large(name) from error
        check_pixels(name, *image.size)
        notes = image.getexif()
        # Turning writes the tags again, and fails on a faulty one.
        for tag in {*notes} - {_ORIENTATION}:
            del notes[tag]
        ImageOps.exif_transpose(image, in_place=True)
        profile = image.info.get("icc_profile")
        is_rgb = isinstance(profile, bytes) and profile[16:20] == b"RGB "
        return pixel_grid(_as_rgba(image), profile if is_rgb else None)


def check_pixels(name: str | Message, width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise _too_large(name)


def pixel_grid(rgba: Bytes, profile: bytes | None = None) -> PixelGrid:
    """Take over an array, and wipe the colours that its transparent pixels hide."""
    rgba[rgba[..., 3] == 0] = 0
    return PixelGrid(rgba, profile)


def _too_large(name: str | Message) -> InputError:
    return InputError(
        "{name} has more than {limit} megapixels, which is the limit. Make it smaller.",
        name=name,
        limit=MOST_PIXELS // 10**6,
    )


def _as_rgba(image: "Image") -> Bytes:
    """Pillow would clip deep greys at 255. Those of 32 bits have no set range, so are stretched."""
    if not image.mode.startswith(("I", "F")):
        return np.array(image.convert("RGBA"))
    deep = np.asarray(image)
    is_visible = np.isfinite(deep) & (deep != image.info.get("transparency", np.nan))
    shown = deep[is_visible].astype(np.float32)
    tags = getattr(image, "tag_v2", {})
    low, high = 0, 2 ** tags.get(_BITS, [16])[0] - 1
    if deep.itemsize > 2 and len(shown):
        low, high = shown.min(), shown.max()
    if tags.get(_PHOTOMETRIC) == 0:  # white is zero
        low, high = high, low
    rgba = np.zeros((*deep.shape, 4), np.uint8)
    rgba[is_visible, :3] = np.rint((shown - low) * (255 / (high - low or 1)))[:, None]
    rgba[is_visible, 3] = 255
    return rgba
