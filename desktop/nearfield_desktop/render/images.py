"""Rows, centres and photographs as Qt's images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, qGray

from nearfield.analysis.result import Memo
from nearfield.analysis.views.recolouring import PixelLabels, Recolouring, painted
from nearfield.arrays import Floats
from nearfield.charts.images import enlarged, png_address
from nearfield.data.photograph import Bytes, Photo, PixelGrid
from nearfield.data.reading.photographs import check_pixels, pixel_grid
from nearfield.data.row_images import Greys
from nearfield.messages import InputError, Message
from nearfield_desktop.render.marks import points_at, restored
from nearfield_desktop.render.viewport import Viewport

SMALL = QSize(200, 160)
RARE = 0.005  # as a share of the picture
CRISP_FROM = 3  # enlarged this many times, pixels show as squares
KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


def tile_html(grey: NDArray[np.uint8], side: int) -> str:
    """Return an `img` element that holds the image."""
    height, width = (round(side * length / max(grey.shape)) for length in grey.shape)
    return f'<img src="{png_address(grey)}" width={width} height={height}>'


@dataclass(frozen=True, eq=False)
class Tile:
    grey: NDArray[np.uint8]
    colour: str  # of its frame

    def draw(self, painter: QPainter, middle: QPointF, side: float) -> None:
        """Fill a square, frame included."""
        rim, large = min(3.0, side / 13), enlarged(self.grey)
        height, width = large.shape
        image = QImage(large.data, width, height, width, QImage.Format.Format_Grayscale8).copy()
        room = QSizeF(side - 2 * rim, side - 2 * rim)
        box = QRectF(QPointF(), QSizeF(width, height).scaled(room, KEEP_SHAPE))
        box.moveCenter(middle)
        with restored(painter):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(QPen(QColor(self.colour), 2 * rim, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
            painter.drawImage(box, image)


@dataclass(frozen=True, eq=False)
class Tiles:
    """A mark: an image at each place. The more there are, the smaller."""

    xy: Floats
    greys: Greys
    colours: Sequence[str]

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        side = max(20.0, min(44.0, 150 / max(len(self.colours), 1) ** 0.5))
        places = points_at(self.xy, viewport)
        for place, grey, colour in zip(places, self.greys, self.colours, strict=False):
            Tile(grey, colour).draw(painter, place, side * viewport.surface.zoom)


def own_inks(photo: Photo) -> NDArray[np.uint32]:
    """Return the colour of each row of the table, as 0xFFRRGGBB."""
    red, green, blue = photo.fitted.rgb.T.astype(np.uint32)
    inks: NDArray[np.uint32] = 0xFF000000 | red << 16 | green << 8 | blue
    return inks


def grid_of(image: QImage, name: Message) -> PixelGrid:
    if image.isNull():
        raise InputError("The picture could not be read. Save it as a file, and open that.")
    check_pixels(name, image.width(), image.height())
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.constBits(), np.uint8)
    return pixel_grid(pixels.reshape(image.height(), image.width(), 4).copy())


def original(photo: Photo, size: QSize) -> QImage:
    return _scaled(photo.grid.rgba[:: (step := _step(photo, size)), ::step], size)


def recoloured(made: Recolouring, size: QSize, lit: int | None, memo: Memo) -> QImage:
    """With a cluster `lit`, all the others fade to black or white, whichever it is less like."""
    photo, step = made.photo, _step(made.photo, size)
    rows = memo.call(Photo.thinned, photo, step)
    labels, palette = memo.call(Recolouring.labels_in, made, rows), made.palette
    if lit is not None and lit < len(palette):
        palette = palette // 7 + np.uint8(0 if qGray(*palette[lit].tolist()) > 128 else 219)
        palette[lit] = made.palette[lit]
        labels = _widened(labels, lit) if made.shares[lit] < RARE else labels
    return _scaled(painted(palette, labels, photo.grid.rgba[::step, ::step, 3]), size)


def _widened(labels: PixelLabels, cluster: int) -> PixelLabels:
    """Give a cluster the pixels around its own, since lone ones vanish as a picture shrinks."""
    own = np.pad(labels == cluster, 1)
    near = own[:-2] | own[1:-1] | own[2:]
    return np.where(near[:, :-2] | near[:, 1:-1] | near[:, 2:], np.int16(cluster), labels)


def where_html(made: Recolouring, cluster: int, memo: Memo) -> str:
    """Return a paragraph with a small picture of where a cluster is."""
    size = QSize(*made.photo.grid.size).scaled(SMALL, KEEP_SHAPE)
    file = QBuffer()
    recoloured(made, size.expandedTo(QSize(1, 1)), cluster, memo).save(file, "PNG")  # type: ignore[call-overload]
    return f'<p><img src="data:image/png;base64,{file.data().toBase64().toStdString()}"></p>'


def _step(photo: Photo, size: QSize) -> int:
    """Keep one and a half pixels for each of the screen's, so that fine detail does not shimmer."""
    return max(1, 2 * photo.grid.size[0] // (3 * max(size.width(), 1)))


def _scaled(rgba: Bytes, size: QSize) -> QImage:
    pixels, (height, width) = np.ascontiguousarray(rgba), rgba.shape[:2]
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888)
    modes, is_crisp = Qt.TransformationMode, size.width() >= CRISP_FROM * width
    mode = modes.FastTransformation if is_crisp else modes.SmoothTransformation
    own = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)  # a copy
    return own.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, mode)
