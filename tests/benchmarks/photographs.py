"""Recolouring a photograph, against imagequant. The photographs come with scikit-image."""

import math

import imagequant
import numpy as np
from PIL import Image
from skimage import data
from skimage.metrics import peak_signal_noise_ratio

from nearfield.analysis.run import final_result
from nearfield.analysis.views.recolouring import Recolouring
from nearfield.data.photograph import PixelGrid
from nearfield.data.reading.photographs import photo_table
from nearfield.scene.changes import with_setting
from nearfield.scene.photos import photo_scene
from tests.benchmarks.workload import Contest, Peer

LEAST_SIDE = 128


def astronaut(size):
    side = max(math.isqrt(size(512 * 512)), LEAST_SIDE)
    return Image.fromarray(data.astronaut()).resize((side, side))


def collage(size):
    """Four photographs enlarged to 12 megapixels. Grain gives them a camera's count of colours."""
    side = max(math.isqrt(size(3_000_000)), LEAST_SIDE // 2)
    each = (data.astronaut(), data.coffee(), data.chelsea(), data.rocket())
    a, b, c, d = (np.asarray(Image.fromarray(one).resize((side, side))) for one in each)
    smooth = np.vstack([np.hstack([a, b]), np.hstack([c, d])])
    grain = np.random.default_rng(0).integers(-3, 4, smooth.shape, np.int16)
    return Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8))


def recolour(image, k):
    """Each side goes from the decoded pixels to a palette and an index for every pixel."""
    rgba = np.array(image.convert("RGBA"))
    raw = rgba.tobytes()

    def ours():
        scene = photo_scene(photo_table(PixelGrid(rgba)))
        pane = with_setting(scene.panes[0], "kmeans.k", k)
        made = Recolouring.of(final_result(scene.dataset, pane))
        return made.palette, made.pixel_labels()

    def theirs():
        return imagequant.quantize_raw_rgba_bytes(raw, *image.size, dithering_level=0, max_colors=k)

    def psnrs(made, quantized):
        indices = np.frombuffer(quantized[0], np.uint8).reshape(rgba.shape[:2])
        palette = np.array(quantized[1], np.uint8).reshape(-1, 4)[:, :3]
        pictures = made[0][made[1]], palette[indices]
        return [peak_signal_noise_ratio(rgba[..., :3], each) for each in pictures]

    note = "(PSNR {:.2f} dB against {:.2f})".format(*psnrs(ours(), theirs()))
    peer = Peer("imagequant", theirs, lambda *answers: np.greater(*psnrs(*answers)))
    return Contest(ours, [peer], note=note)
