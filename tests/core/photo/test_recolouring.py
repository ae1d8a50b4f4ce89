import zipfile

import numpy as np
import pytest
from PIL import Image, ImageSequence
from skimage.metrics import peak_signal_noise_ratio

from nearfield import KMeans
from nearfield.data import photograph
from nearfield.data.photograph import PixelFeatures
from nearfield.data.reading.photographs import photo_table
from nearfield.export import pictures
from nearfield.messages import InputError
from nearfield.scene.file import save_scene
from nearfield.scene.opening import open_scene
from nearfield.scene.photos import with_pixel_table
from tests.core.photo.pictures import STRIPES, flag, recoloured, saved

GPS, MAKE = 0x8825, 0x010F


@pytest.fixture
def scene(tmp_path):
    return open_scene(saved(flag(), tmp_path / "flag.png"))


def with_features(scene, *features):
    grid = scene.dataset.photo.grid
    return with_pixel_table(scene, photo_table(grid, PixelFeatures(*features)))


def written(made, path, write=pictures.write_picture):
    write(made.result, path)
    return Image.open(path)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_the_fit_is_that_of_all_the_pixels(scene, metric):
    made, every = recoloured(scene, 3, metric), flag().reshape(-1, 3)
    centres = made.result.model.cluster_centers_
    plain = KMeans(3, init=centres, metric=metric, refine=False).fit(every)
    assert np.allclose(plain.cluster_centers_, centres)
    assert np.array_equal(made.pixel_labels().ravel(), plain.labels_)
    assert np.allclose(sorted(made.shares), [1 / 6, 1 / 3, 1 / 2])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("colours", ["rgb", "lab"])
def test_the_palette_has_the_stripes_colours(scene, colours, metric):
    palette = recoloured(with_features(scene, colours), 3, metric).palette
    assert np.abs(np.sort(palette, axis=0) - np.sort(STRIPES, axis=0)).max() <= 3


@pytest.mark.parametrize(("k", "mode"), [(3, "P"), (256, "P"), (257, "RGB")])
def test_the_png_is_indexed_where_k_allows_and_has_the_stated_psnr(scene, tmp_path, k, mode):
    image = written(made := recoloured(scene, k), tmp_path / "out.png")
    assert (image.mode, len(image.getcolors(999))) == (mode, k)
    rgb = np.asarray(image.convert("RGB"))
    assert made.psnr == pytest.approx(peak_signal_noise_ratio(flag(), rgb))


@pytest.mark.parametrize(("edge", "mode"), [(255, "P"), (100, "RGBA")])
def test_transparency_is_kept_and_what_it_hides_is_not_fitted(tmp_path, edge, mode):
    opacity = np.tile(np.repeat([0, edge, 255], [30, 1, 29]).astype(np.uint8), (40, 1))
    made = recoloured(open_scene(saved(np.dstack([flag(), opacity]), tmp_path / "in.png")), 2)
    image = written(made, tmp_path / "out.png")
    assert image.mode == mode and np.array_equal(image.convert("RGBA").getchannel("A"), opacity)
    assert np.abs(np.sort(made.palette, axis=0) - STRIPES[1:]).max() <= 1
    assert (made.pixel_labels()[:, :30] == -1).all()


@pytest.mark.parametrize("most", [250_000, 200])
def test_position_parts_two_patches_of_one_colour(tmp_path, monkeypatch, most):
    monkeypatch.setattr(photograph, "MOST_PLACED", most)
    bands = np.tile(np.repeat([0, 1, 0], 20), (10, 1))
    scene = open_scene(saved(STRIPES[bands].astype(np.uint8), tmp_path / "bands.png"))
    labels = recoloured(with_features(scene, "rgb", 1), 3).pixel_labels()
    assert len(set(labels[0])) == 3
    assert np.array_equal(labels, np.tile(labels[0, ::20].repeat(20), (10, 1)))


def test_the_gif_goes_from_one_colour_to_the_result(scene, tmp_path):
    gif = written(made := recoloured(scene, 3), tmp_path / "run.gif", pictures.write_run)
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    assert [len(frame.getcolors()) for frame in frames[:3]] == [1, 2, 3]
    assert np.array_equal(frames[-1], made.palette[made.pixel_labels()])
    with pytest.raises(InputError, match="256 colours"):
        pictures.write_run(recoloured(scene, 257).result, tmp_path / "many.gif")


def test_the_palette_and_the_labels_make_the_picture(scene, tmp_path):
    image = written(made := recoloured(scene, 5), tmp_path / "out.png")
    pictures.write_palette(made.result, tmp_path / "out.gpl")
    pictures.write_labels(made.result, tmp_path / "out.npy")
    palette = np.loadtxt(tmp_path / "out.gpl", skiprows=2, usecols=(0, 1, 2))
    assert np.array_equal(palette[np.load(tmp_path / "out.npy")], image.convert("RGB"))


def test_a_scene_holds_the_picture_and_nothing_holds_its_location(tmp_path):
    exif = Image.Exif()
    exif[MAKE], exif[GPS] = "Harbourside", {2: (51.0, 30.0, 0.0), 28: "Harbourside"}
    source = saved(
        flag(), tmp_path / "in.jpg", exif=exif, xmp=b"Harbourside", comment="Harbourside"
    )
    assert source.read_bytes().count(b"Harbourside") == 4
    scene = with_features(open_scene(source), "lab", 0.5)
    made = recoloured(scene, 4)
    save_scene(scene, tmp_path / "kept.nearfield")
    source.unlink()
    again = recoloured(open_scene(tmp_path / "kept.nearfield"), 4)
    assert np.array_equal(again.pixel_labels(), made.pixel_labels())
    assert not written(made, tmp_path / "out.png").getexif()
    pictures.write_run(made.result, tmp_path / "out.gif")
    with zipfile.ZipFile(tmp_path / "kept.nearfield") as archive:
        files = [
            *map(archive.read, archive.namelist()),
            *(p.read_bytes() for p in tmp_path.glob("out*")),
        ]
    assert not any(b"Harbourside" in data for data in files)
