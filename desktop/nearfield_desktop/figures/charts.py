"""Saving and copying the charts beside the canvas."""

from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QGuiApplication, QPainter
from PySide6.QtWidgets import QGraphicsView, QWidget

from nearfield.export.tables import check_not_source
from nearfield.messages import InputError, Message
from nearfield_desktop.canvas.viewport import Surface
from nearfield_desktop.dialogs.dialog import ask_to_write
from nearfield_desktop.figures.devices import FIGURE_FORMATS, as_image, write_drawing
from nearfield_desktop.workspace import Notice, Workspace

SHARPNESS = 4  # device pixels to a logical one, in a PNG


def on_show(window: QWidget) -> list[QGraphicsView]:
    return [chart for chart in window.findChildren(QGraphicsView) if chart.isVisible()]


def ask_to_save(chart: QGraphicsView) -> None:
    owner: QObject = chart
    while not (workspace := owner.findChild(Workspace)):
        owner = cast(QObject, owner.parent())

    def save(path: Path) -> None:
        try:
            if path.suffix.lower() not in FIGURE_FORMATS:
                raise InputError(
                    "End the name with one of: {choices}.", choices=", ".join(FIGURE_FORMATS)
                )
            check_not_source(workspace.scene.dataset.table, path)
            write_drawing(path, _surface(chart), partial(_draw, chart))
        except InputError as refusal:
            workspace.complain(refusal.message)
        else:
            workspace.notify(Notice(Message("Exported to {name}.", name=path.name)))

    kinds = {kind.title: [ending] for ending, kind in FIGURE_FORMATS.items()}
    ask_to_write(
        chart.window(), Message("Export the chart"), kinds, f"{workspace.document.stem}-chart", save
    )


def copy(chart: QGraphicsView) -> None:
    QGuiApplication.clipboard().setImage(as_image(_surface(chart), partial(_draw, chart)))


def _surface(chart: QGraphicsView) -> Surface:
    return Surface(chart.width(), chart.height(), SHARPNESS)


def _draw(chart: QGraphicsView, painter: QPainter, is_vector: bool) -> None:
    """In export mode, pyqtgraph draws its markers as paths and not as cached pixels."""
    items = [item for item in chart.scene().items() if hasattr(item, "setExportMode")]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    try:
        for item in items:
            item.setExportMode(True, {"antialias": True})
        QGraphicsView.render(chart, painter, QRectF(chart.rect()), chart.viewport().rect())
    finally:
        for item in items:
            item.setExportMode(False)
