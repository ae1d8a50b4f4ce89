import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from skimage.color import rgb2lab

from nearfield.data.photograph import COLOUR_SPACES
from nearfield.data.reading.photographs import is_photo_file, read_photo
from nearfield.messages import InputError
from tests.core.photo.pictures import flag, saved

ORIENTATION = 0x0112


def pixels_of(path):
    return read_photo(path).source.photo.grid.rgba


@pytest.mark.parametrize("ending", [".png", ".webp", ".bmp", ".tif"])
def test_the_rows_are_the_distinct_colours_weighted_by_their_pixels(tmp_path, ending):
    table = read_photo(saved(flag(), tmp_path / f"flag{ending}", lossless=True))
    colours, counts = np.unique(flag().reshape(-1, 3), axis=0, return_counts=True)
    rows = np.column_stack([column.numbers for column in table.columns])
    assert sorted(rows.tolist()) == np.column_stack([colours, counts]).tolist()
    assert table.roles == ("feature", "feature", "feature", "weight")


@pytest.mark.parametrize("ending", [".jpg", ".png", ".webp", ".tif"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, -1), (8, 1)])
def test_a_picture_is_turned_as_its_camera_meant(tmp_path, ending, orientation, turns):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    found = pixels_of(saved(flag(), tmp_path / f"flag{ending}", exif=exif))[..., :3]
    assert np.abs(found - np.rot90(flag(), turns).astype(int)).mean() < 10


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "CMYK"])
def test_grey_palette_and_printers_pictures_open(tmp_path, mode):
    image = Image.fromarray(flag()).convert(mode)
    image.save(tmp_path / "flag.tif")
    assert np.array_equal(pixels_of(tmp_path / "flag.tif"), image.convert("RGBA"))


@pytest.mark.parametrize("ending", [".png", ".tif"])
def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path, ending):
    deep = np.arange(256, dtype=np.uint16).reshape(16, 16) * 257
    assert np.array_equal(pixels_of(saved(deep, tmp_path / f"deep{ending}"))[..., 0], deep // 257)


def test_transparent_pixels_are_no_rows(tmp_path):
    image = Image.fromarray(np.array([[0, 1, 1, 2]], np.uint8))
    image.putpalette([9, 9, 9, 255, 0, 0, 0, 0, 0])
    image.save(tmp_path / "icon.png", transparency=0)
    table = read_photo(tmp_path / "icon.png")
    assert table.features().tolist() == [[0, 0, 0], [255, 0, 0]]
    assert table.columns[3].numbers.tolist() == [1, 2]
    with pytest.raises(InputError, match="transparent"):
        read_photo(saved(np.zeros((2, 2, 4), np.uint8), tmp_path / "clear.png"))


@pytest.mark.parametrize("side", [9000, 60_000])
def test_a_picture_past_the_limit_is_refused_by_its_header(tmp_path, side):
    data = saved(flag(), tmp_path / "huge.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    checked = header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "huge.png").write_bytes(data[:12] + checked + data[33:])
    with pytest.raises(InputError, match="more than 80 megapixels"):
        read_photo(tmp_path / "huge.png")


@pytest.mark.parametrize("ending", [".png", ".jpg", ".webp", ".bmp", ".tif"])
@pytest.mark.parametrize("share", [0, 0.02, 0.7])
def test_a_picture_that_is_cut_short_is_refused(tmp_path, ending, share):
    path = saved(flag(), tmp_path / f"cut{ending}")
    path.write_bytes((data := path.read_bytes())[: int(share * len(data))])
    with pytest.raises(InputError, match="damaged"):
        read_photo(path)


def test_a_picture_is_known_without_its_ending(tmp_path):
    (tmp_path / "table").write_text("BMI,age\n22,30\n")
    assert is_photo_file(saved(flag(), tmp_path / "picture", format="JPEG"))
    assert not is_photo_file(tmp_path / "table")


def test_another_kind_of_picture_is_refused_as_a_picture(tmp_path):
    path = saved(flag(), tmp_path / "flag.gif")
    assert is_photo_file(path)
    with pytest.raises(InputError, match="is not a PNG"):
        read_photo(path)


def test_cielab_agrees_with_scikit_image_and_leads_back():
    rgb, lab = (
        np.random.default_rng(0).integers(256, size=(999, 3), dtype="u1"),
        COLOUR_SPACES["lab"],
    )
    assert np.allclose(lab.from_rgb(rgb), rgb2lab(rgb), atol=0.05)
    assert np.array_equal(lab.nearest_rgb(lab.from_rgb(rgb)), rgb)
