"""A run as an animated GIF. It imports Pillow, so it is imported late itself."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image

from nearfield.files import replacing
from nearfield.messages import InputError
from nearfield.parallel import checkpoint
from nearfield_desktop.figures import Figure
from nearfield_desktop.playback import Track

FRAME_MS = 50
FIRST_MS, LAST_MS = 700, 2500
SLOWER = 1.5  # than the timeline, as a GIF cannot be paused to read its captions


def positions(track: Track) -> list[float]:
    """Return the playhead's place in each frame, at the timeline's own pace."""
    places, frames = [0.0], 0.0
    for step in range(1, track.last + 1):
        due = SLOWER * track.seconds(step) * 1000 / FRAME_MS
        count, frames = math.floor(frames + due) - math.floor(frames), frames + due
        places += [step - 1 + (frame + 1) / count for frame in range(count)]
    return [*places, track.last]


def write_animation(figure: Figure, path: Path) -> None:
    if not figure.track.last:
        raise InputError(
            "There are no steps to animate. Use k-means mode, or show a search in KNN."
        )
    places = positions(figure.track)
    palette = _shared_palette(figure, places)
    colours = _with_exact_paper(palette, figure.options.theme.surface)

    def frames() -> Iterator[Image.Image]:
        for index, place in enumerate(places):
            checkpoint(index / len(places))
            frame = _frame(figure, place).quantize(palette=palette, dither=Image.Dither.NONE)
            frame.putpalette(colours)
            yield frame

    rest, durations = frames(), [FIRST_MS, *[FRAME_MS] * (len(places) - 2), LAST_MS]
    with replacing(path, checkpoint) as temporary:
        next(rest).save(
            temporary, "GIF", save_all=True, append_images=rest, duration=durations, loop=0
        )


def _shared_palette(figure: Figure, places: list[float]) -> Image.Image:
    """With one palette for all frames, only what moves differs between them and is stored."""
    samples = [_frame(figure, places[(len(places) - 1) * share // 3]) for share in range(4)]
    strip = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, sample in enumerate(samples):
        strip.paste(sample, (0, index * sample.height))
    return strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)


def _with_exact_paper(palette: Image.Image, paper: str) -> bytes:
    """Pillow matches colours only roughly, and an off-white would show against a slide."""
    colours = bytearray(palette.getpalette() or ())
    (entry,) = Image.new("RGB", (1, 1), paper).quantize(palette=palette).tobytes()
    colours[3 * entry : 3 * entry + 3] = bytes.fromhex(paper[1:])
    return bytes(colours)


def _frame(figure: Figure, position: float) -> Image.Image:
    return as_pillow_image(replace(figure, position=position))


def as_pillow_image(figure: Figure) -> Image.Image:
    image = figure.image()
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")
