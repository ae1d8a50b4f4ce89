"""Drawing one thing to a PNG, SVG or PDF file."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from nearfield.files import replacing
from nearfield.messages import Message
from nearfield.parallel import checkpoint
from nearfield_desktop.render.viewport import Surface

PIXELS_AN_INCH = 96
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # Qt writes them as they come

Draw = Callable[[QPainter, bool], None]  # in logical pixels; the flag says that the file is vector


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


@dataclass(frozen=True)
class FigureFormat:
    title: Message
    encode: Callable[[QBuffer, Surface, Draw], None]


FIGURE_FORMATS = {
    ".png": FigureFormat(Message("PNG image"), _png),
    ".svg": FigureFormat(Message("SVG drawing"), _svg),
    ".pdf": FigureFormat(Message("PDF"), _pdf),
}
FIGURE_KINDS = {kind.title: [ending] for ending, kind in FIGURE_FORMATS.items()}


def write_drawing(path: Path, surface: Surface, draw: Draw) -> None:
    """Qt draws into memory and Python writes the file, since Qt would not say if that failed."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    FIGURE_FORMATS[path.suffix.lower()].encode(buffer, surface, draw)
    with replacing(path, checkpoint) as temporary:
        temporary.write_bytes(buffer.data().data())
