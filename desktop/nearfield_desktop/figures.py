"""Pictures for slides: the canvas as an image, a drawing or an animation."""

import math
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from nearfield.analysis.result import Memo, Result
from nearfield.analysis.run import scored_result
from nearfield.files import replacing
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane
from nearfield_desktop.modes import MODES, SEPARATOR, compared_outcome, compared_title
from nearfield_desktop.modes.knn.probe import VoteCard
from nearfield_desktop.render import axes, frame, marks
from nearfield_desktop.render.legend import Legend
from nearfield_desktop.render.picture import Picture, Snapshot
from nearfield_desktop.render.viewport import Surface
from nearfield_desktop.text import tr
from nearfield_desktop.theme import LIGHT, Theme, use_font

if TYPE_CHECKING:
    from PIL.Image import Image

LAYOUT_SIDE = 960  # logical pixels along the longer side: a larger figure is only sharper
THUMBNAIL_SIDE = 460
MOST_VECTOR_POINTS = 20_000  # past this, a vector file is too slow to open and holds an image
GAP, LEGEND_HEIGHT, CAPTION_HEIGHT, TEXT_PIXELS = 8, 26, 24, 13
PIXELS_AN_INCH = 96
FRAME_MS, FIRST_MS, LAST_MS = 50, 700, 2500
SLOWER = 1.5  # than the timeline, as a GIF cannot be paused to read its captions
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # Qt writes them as they come

Draw = Callable[[QPainter, bool], None]  # in logical pixels; the flag says that the file is vector


@dataclass(frozen=True)
class FigureOptions:
    width: int = 1920
    height: int = 1080
    legend: bool = True
    caption: bool = True
    theme: Theme = LIGHT
    is_thumbnail: bool = False  # with larger markers, and no words


STILL, ANIMATED = FigureOptions(), FigureOptions(960, 540)


@dataclass(frozen=True, eq=False)
class Figure:
    results: Sequence[Result]  # finished ones
    panes: Sequence[Pane]
    options: FigureOptions
    position: float = math.inf  # of the playhead
    _memos: tuple[Memo, Memo] = field(default_factory=lambda: (Memo(), Memo()))

    @property
    def surface(self) -> Surface:
        side = THUMBNAIL_SIDE if self.options.is_thumbnail else LAYOUT_SIDE
        ratio = max(self.options.width, self.options.height) / side
        return Surface(self.options.width / ratio, self.options.height / ratio, ratio)

    def draw(self, painter: QPainter, is_vector: bool) -> None:
        whole, count = self.surface, len(self.results)
        painter.fillRect(whole.rect.adjusted(0, 0, 1, 1), QColor(self.options.theme.surface))
        width = (whole.width - GAP * (count - 1)) / count
        below = LEGEND_HEIGHT * self.options.legend + CAPTION_HEIGHT * count * self.options.caption
        surface = Surface(width, max(whole.height - below, 1), whole.ratio)
        halves = zip(self.results, self.panes, self._memos, strict=False)
        for index, (result, pane, memo) in enumerate(halves):
            snapshot = frame.look_at(result, pane, self.position, surface, self.options.theme, memo)
            picture = frame.with_filled_faint(snapshot, MODES[pane.mode].drawing.picture(snapshot))
            if self.options.is_thumbnail:
                wordless = [mark for mark in picture.over if not isinstance(mark, VoteCard)]
                picture = replace(picture, over=wordless)
            with marks.restored(painter):
                painter.translate(round(index * (width + GAP) * whole.ratio) / whole.ratio, 0)
                _paint_canvas(painter, snapshot, picture, is_vector)
                if not self.options.is_thumbnail:
                    self._paint_words(painter, snapshot, picture)

    def image(self) -> QImage:
        return as_image(self.surface, self.draw)

    def write(self, path: Path) -> None:
        """Write a still or an animation, by the path's ending."""
        if path.suffix.lower() == ".gif":
            _write_animation(self, path)
        else:
            write_drawing(path, self.surface, self.draw, ".gif")

    def _paint_words(self, painter: QPainter, snapshot: Snapshot, picture: Picture) -> None:
        surface = snapshot.viewport.surface
        axes.paint_text(painter, snapshot.viewport, snapshot, picture)
        room = QRectF(GAP, surface.height, surface.width - 2 * GAP, LEGEND_HEIGHT)
        marks.set_type(painter, TEXT_PIXELS if len(self.results) == 1 else TEXT_PIXELS - 2)
        painter.setPen(QColor(snapshot.theme.text))
        if self.options.legend:
            Legend.of(picture.legend or (), room, painter.font()).paint(painter, snapshot.theme)
            room.translate(0, LEGEND_HEIGHT)
        if self.options.caption:
            room.setHeight(CAPTION_HEIGHT * len(self.results))
            _paint_fitted(painter, room, self.caption(snapshot.result, picture))

    def caption(self, result: Result, picture: Picture) -> str:
        """Say what the step did. A picture with no step or probe to tell of gives its score."""
        told = picture.caption or MODES[result.pane.mode].drawing.summary(result, ())
        line = SEPARATOR.join(tr(part) for part in (picture.title, told) if part)
        if len(self.results) == 1:
            return line
        parts = compared_title(result, self.results), compared_outcome(result, self.results)
        compared = SEPARATOR.join(filter(None, parts))
        return f"{compared}\n{line}" if picture.caption else compared


def _paint_canvas(painter: QPainter, snapshot: Snapshot, picture: Picture, is_vector: bool) -> None:
    viewport = snapshot.viewport
    as_shapes = is_vector and len(snapshot.projection.xy) <= MOST_VECTOR_POINTS
    with marks.restored(painter):
        painter.setClipRect(viewport.surface.rect)
        frame.paint(painter, snapshot, picture, _paint_shapes if as_shapes else frame.paint_points)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(snapshot.theme.line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(viewport.surface.rect.adjusted(0.5, 0.5, -0.5, -0.5))


def _paint_shapes(painter: QPainter, snapshot: Snapshot, picture: Picture) -> None:
    """Draw each point as a path of its own."""
    points, theme, count = picture.points, snapshot.theme, len(snapshot.projection.xy)
    radius, ground = marks.radius_for(count), QColor(theme.surface)
    inks = [QColor(colour) for colour in (*picture.palette, theme.neutral)]
    room, rim = snapshot.viewport.surface.rect.adjusted(-10, -10, 10, 10), marks.rim_for(radius)
    for row, place in enumerate(marks.points_at(snapshot.projection.xy, snapshot.viewport)):
        if room.contains(place):
            hollow = points.hollow is not None and bool(points.hollow[row])
            shape = 0 if points.shapes is None else int(points.shapes[row])
            path = marks.outline(shape, radius, hollow).translated(place)
            ink = inks[-1 if points.colours is None else int(points.colours[row])]
            ink = ink if points.inks is None else QColor.fromRgb(int(points.inks[row]))
            painter.setOpacity(1 if points.strength is None else int(points.strength[row]) / 255)
            marks.draw_marker(painter, path, ink, ground, rim, hollow)
    painter.setOpacity(1)


def _paint_fitted(painter: QPainter, room: QRectF, text: str) -> None:
    """Shrink the type until the whole text fits."""
    flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
    for pixels in range(painter.font().pixelSize(), 7, -1):
        needed = marks.set_type(painter, pixels).boundingRect(room, flags, text)
        if needed.height() <= room.height():
            break
    painter.drawText(room, flags, text)


def as_image(surface: Surface, draw: Draw) -> QImage:
    image = QImage(*surface.device_size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise MemoryError
    image.setDevicePixelRatio(surface.ratio)
    with QPainter(image) as painter:
        draw(painter, False)
    image.setDevicePixelRatio(1)
    return image


def _png(buffer: QBuffer, surface: Surface, draw: Draw) -> None:
    if not as_image(surface, draw).save(buffer, "PNG"):  # type: ignore[call-overload]
        raise MemoryError


def _svg(buffer: QBuffer, surface: Surface, draw: Draw) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first version that can clip
    generator.setOutputDevice(buffer)
    generator.setResolution(PIXELS_AN_INCH)
    generator.setSize(QSize(round(surface.width), round(surface.height)))
    generator.setViewBox(surface.rect)
    with QPainter(generator) as painter:
        draw(painter, True)
    text = _NOT_IN_XML.sub("\ufffd", bytes(buffer.data().data()).decode(errors="replace"))
    buffer.close()
    buffer.setData(text.encode())


def _pdf(buffer: QBuffer, surface: Surface, draw: Draw) -> None:
    writer, inches = QPdfWriter(buffer), QSizeF(surface.width, surface.height) / PIXELS_AN_INCH
    writer.setCreator("Nearfield")
    writer.setResolution(PIXELS_AN_INCH)
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        draw(painter, True)


ENCODERS = {".png": _png, ".svg": _svg, ".pdf": _pdf}
FIGURE_KINDS = {
    Message("PNG image"): [".png"],
    Message("SVG drawing"): [".svg"],
    Message("PDF"): [".pdf"],
}


def write_drawing(path: Path, surface: Surface, draw: Draw, *other_endings: str) -> None:
    """Qt draws into memory and Python writes the file, since Qt would not say if that failed."""
    if (encode := ENCODERS.get(path.suffix.lower())) is None:
        choices = ", ".join([*ENCODERS, *other_endings])
        raise InputError("End the name with one of: {choices}.", choices=choices)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    encode(buffer, surface, draw)
    with replacing(path, checkpoint) as temporary:
        temporary.write_bytes(buffer.data().data())


def write_without_a_window(scene: Scene, path: Path) -> None:
    """Write the finished run's figure, with the default options. It needs no display."""
    results = [scored_result(scene.dataset, pane) for pane in scene.panes]
    if hint := next((result.hint for result in results if result.hint), None):
        raise InputError(hint)
    if QGuiApplication.instance() is None:
        if sys.platform == "linux":  # elsewhere there is always a display, and only it has fonts
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication(["nearfield"])
        use_font()
    options = ANIMATED if path.suffix.lower() == ".gif" else STILL
    Figure(results, scene.panes, options).write(path)


def as_pillow_image(figure: Figure) -> "Image":
    from PIL import Image

    image = figure.image()
    return Image.frombytes("RGB", (image.width(), image.height()), image.constBits(), "raw", "BGRX")


def _write_animation(figure: Figure, path: Path) -> None:
    from PIL import Image

    stills = [replace(figure, position=position) for position in _frame_positions(figure)]
    # With one palette for all frames, only what moves differs between them and is stored.
    samples = [as_pillow_image(stills[(len(stills) - 1) * share // 3]) for share in range(4)]
    strip = Image.fromarray(np.vstack([np.asarray(sample) for sample in samples]))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    # Pillow matches colours only roughly, and an off-white background would show against a slide.
    colours, background = bytearray(palette.getpalette() or ()), figure.options.theme.surface
    (entry,) = Image.new("RGB", (1, 1), background).quantize(palette=palette).tobytes()
    colours[3 * entry : 3 * entry + 3] = bytes.fromhex(background[1:])

    def frames() -> Iterator[Image.Image]:
        for index, still in enumerate(stills):
            checkpoint(index / len(stills))
            image = as_pillow_image(still).quantize(palette=palette, dither=Image.Dither.NONE)
            image.putpalette(bytes(colours))
            yield image

    rest, times = frames(), [FIRST_MS, *[FRAME_MS] * (len(stills) - 2), LAST_MS]
    with replacing(path, checkpoint) as temporary:
        next(rest).save(temporary, "GIF", save_all=True, append_images=rest, duration=times, loop=0)


def _frame_positions(figure: Figure) -> list[float]:
    """Return the playhead's place in each frame, at the timeline's own pace."""
    tracks = (MODES[result.pane.mode].drawing.track(result) for result in figure.results)
    track = max(tracks, key=lambda track: track.last)
    if not track.last:
        raise InputError(
            "There are no steps to animate. Use k-means mode, or show a search in KNN."
        )
    places, frames = [0.0], 0.0
    for step in range(1, track.last + 1):
        due = SLOWER * track.seconds(step) * 1000 / FRAME_MS
        count, frames = math.floor(frames + due) - math.floor(frames), frames + due
        places += [step - 1 + (frame + 1) / count for frame in range(count)]
    return [*places, track.last]
