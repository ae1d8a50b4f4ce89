"""The commands that export the canvas and the charts as pictures."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QGuiApplication, QImage, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QCheckBox, QGraphicsView, QLabel, QSpinBox, QWidget

from nearfield.analysis.run import scored_result
from nearfield.messages import InputError, Message
from nearfield_desktop.commands.command import Command, Shell
from nearfield_desktop.commands.export import (
    current_export,
    links_instead,
    report_export,
    start_export,
)
from nearfield_desktop.dialogs.dialog import Dialog, FileKinds, ask_to_write
from nearfield_desktop.figures import (
    ANIMATED,
    FIGURE_KINDS,
    STILL,
    Draw,
    Figure,
    FigureOptions,
    as_image,
    write_drawing,
)
from nearfield_desktop.render.viewport import Surface
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import DARK, LIGHT, appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.sketch_view import SketchView

PREVIEW_WIDTH, PREVIEW_HEIGHT = 560, 315
MOST_CHARTS = 3  # that the dialog links to. A right-click exports any chart
SMALLEST_SIDE, LARGEST_STILL, LARGEST_ANIMATED = 200, 8000, 1920
SHARPNESS, MARGIN = 4, 8  # of a chart: device pixels to a logical one in a PNG; the room around it
CHART_KINDS = (QGraphicsView, SketchView)


class FigureDialog(Dialog):
    """Shows the canvas as it would be written, and then asks for a file of one of the `kinds`."""

    def __init__(
        self,
        window: Shell,
        title: Message,
        kinds: FileKinds,
        usual: FigureOptions,
        largest_side: int,
        others: Sequence[Command] = (),
    ) -> None:
        super().__init__(window, title)
        self._workspace, self._figure = window.workspace, _figure_as_shown(window)
        self._ask = partial(ask_to_write, window, title, kinds, window.workspace.document.stem)
        self._lane = window.previews
        self.finished.connect(self._lane.cancel)
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setFixedSize(PREVIEW_WIDTH, PREVIEW_HEIGHT)
        self.across = self._side(tr("Width"), usual.width, largest_side)
        self.down = self._side(tr("Height"), usual.height, largest_side)
        self.legend = self._check(tr("Legend"), usual.legend)
        self.caption = self._check(tr("Caption"), usual.caption)
        self.dark = self._check(tr("Dark"), appearance().theme is DARK)
        size = ui.row(
            ui.label(tr("Pixels"), "muted"), self.across, ui.label("×", "muted"), self.down
        )
        self.lay_out(
            self.picture,
            ui.row(size, None, self.legend, self.caption, self.dark, spacing=14),
            links_instead(self, window, others),
            confirm=Message("Export…"),
        )
        self._redraw()

    @property
    def options(self) -> FigureOptions:
        ticks = (self.legend.isChecked(), self.caption.isChecked())
        return FigureOptions(
            self.across.value(), self.down.value(), *ticks, DARK if self.dark.isChecked() else LIGHT
        )

    def confirm(self) -> None:
        export, figure, options = current_export(self._workspace), self._figure, self.options

        def write(path: Path) -> None:
            export.check_target(path)
            figure(options).write(path)

        self._ask(partial(start_export, self._workspace, write))

    def _side(self, name: str, value: int, largest: int) -> QSpinBox:
        box = QSpinBox(minimum=SMALLEST_SIDE, maximum=largest, value=value)
        box.setAccessibleName(name)
        box.valueChanged.connect(self._redraw)
        return box

    def _check(self, name: str, is_on: bool) -> QCheckBox:
        box = QCheckBox(name)
        box.setChecked(is_on)
        box.toggled.connect(self._redraw)
        return box

    def _redraw(self) -> None:
        options, figure = self.options, self._figure
        fitting = min(PREVIEW_WIDTH / options.width, PREVIEW_HEIGHT / options.height)
        scale = fitting * self.devicePixelRatioF()
        width, height = round(options.width * scale), round(options.height * scale)
        small = replace(options, width=width, height=height)
        self._lane.submit(lambda: figure(small).image(), self._show, self.complain, interrupt=False)

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(image))


def export_figure(window: Shell) -> None:
    others = [ANIMATION, *_charts_on_show(window)[:MOST_CHARTS], COPY_FIGURE]
    title = Message("Export a figure")
    FigureDialog(window, title, FIGURE_KINDS, STILL, LARGEST_STILL, others).open()


def export_animation(window: Shell) -> None:
    kinds = {Message("Animated GIF"): [".gif"]}
    FigureDialog(window, Message("Export an animation"), kinds, ANIMATED, LARGEST_ANIMATED).open()


def copy_figure(window: Shell) -> None:
    def done(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        window.workspace.notify(Notice(Message("The figure is on the clipboard.")))

    figure, options = _figure_as_shown(window), replace(STILL, theme=appearance().theme)
    title = Message("Drawing the figure…")
    window.workspace.tasks.start(title, lambda: figure(options).image(), done)


def _figure_as_shown(window: Shell) -> Callable[[FigureOptions], Figure]:
    """Return a call, for a worker, that lays out the canvas as it is at this moment."""
    workspace = window.workspace
    panes, position = workspace.scene.panes, workspace.playback.position
    awaited = [cache(workspace.awaited_result(at, scored_result)) for at in range(len(panes))]
    return lambda options: Figure([result() for result in awaited], panes, options, position)


def export_chart(window: Shell, chart: QWidget) -> None:
    workspace = window.workspace

    def save(path: Path) -> None:
        try:
            current_export(workspace).check_target(path)
            write_drawing(path, *_chart_drawing(chart))
        except InputError as refusal:
            workspace.complain(refusal.message)
        else:
            report_export(workspace, path)

    name = f"{workspace.document.stem}-chart"
    ask_to_write(window, Message("Export the chart"), FIGURE_KINDS, name, save)


def _chart_drawing(chart: QWidget) -> tuple[Surface, Draw]:
    """Lay out a chart under its title."""
    theme, title, wrapped = appearance().theme, chart.accessibleName(), Qt.TextFlag.TextWordWrap
    room = QRectF(MARGIN, MARGIN, chart.width(), 0)
    top = QFontMetricsF(chart.font()).boundingRect(room, wrapped, title).bottom() + MARGIN
    height = chart.sizeHint().height() if isinstance(chart, SketchView) else chart.height()
    surface = Surface(chart.width() + 2 * MARGIN, top + height + MARGIN, SHARPNESS)

    def draw(painter: QPainter, is_vector: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(surface.rect.adjusted(0, 0, 1, 1), QColor(theme.surface))
        painter.setFont(chart.font())
        painter.setPen(QColor(theme.text))
        painter.drawText(surface.rect.adjusted(MARGIN, MARGIN, -MARGIN, 0), wrapped, title)
        painter.translate(MARGIN, round(top))
        if isinstance(chart, SketchView):
            chart.paint(painter)
        else:
            _draw_plot(chart, painter)

    return surface, draw


def _draw_plot(chart: Any, painter: QPainter) -> None:
    """Lines are stroked here, in the chart's pixels.

    pyqtgraph's own are in the data's units, with pens that must not scale. That is a hairline in a
    sharp PNG, and a blot in the many programs that ignore the rule in an SVG.
    """
    items = [item for item in chart.scene().items() if item.isVisible()]
    lines = [item for item in items if hasattr(item, "getPath") and item.opts["pen"] is not None]
    markers = [item for item in items if hasattr(item, "setExportMode")]
    with ExitStack() as restoring:
        for item in markers:  # as paths, and not as cached pixels
            item.setExportMode(True, {"antialias": True})
            restoring.callback(item.setExportMode, False)
        for item in lines:
            item.setOpacity(0)
            restoring.callback(item.setOpacity, 1)
        QGraphicsView.render(chart, painter, QRectF(chart.rect()), chart.viewport().rect())
    painter.setClipRect(chart.mapFromScene(chart.getViewBox().sceneBoundingRect()).boundingRect())
    for item in reversed(lines):
        path, pen = item.getPath(), QPen(item.opts["pen"])
        pen.setCosmetic(False)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(item.deviceTransform(chart.viewportTransform()).map(path), pen)


def _has_no_steps(workspace: Workspace) -> Message | None:
    return None if workspace.playback.track.last else Message("There are no steps to play.")


def _is_in_sight(chart: QWidget) -> bool:
    """A plot is covered by its own viewport."""
    return any(not part.visibleRegion().isEmpty() for part in (chart, *chart.findChildren(QWidget)))


def _charts_on_show(window: Shell) -> list[Command]:
    return [
        Command(Message("{name}…", name=chart.accessibleName()), partial(export_chart, chart=chart))
        for chart in window.findChildren(QWidget)
        if isinstance(chart, CHART_KINDS) and _is_in_sight(chart)
    ]


def offer_chart_menu(window: Shell, at: QPoint) -> None:
    """Offer to export or copy the chart at this place on the screen, if there is one."""
    under = window.childAt(window.mapFromGlobal(at))
    near = (under, under.parentWidget()) if under else ()
    if chart := next((each for each in near if isinstance(each, CHART_KINDS)), None):
        clipboard = QGuiApplication.clipboard()
        acts = {
            tr("Export the chart…"): lambda: export_chart(window, chart),
            tr("Copy the chart"): lambda: clipboard.setImage(as_image(*_chart_drawing(chart))),
        }
        ui.pop_up(chart, at, acts)


FIGURE = Command(Message("Figure or animation…"), export_figure, ("Ctrl+Shift+F",))
ANIMATION = Command(
    Message("Animation…"), export_animation, ("Ctrl+Shift+G",), blocked=_has_no_steps
)
COPY_FIGURE = Command(Message("Copy the figure"), copy_figure, ("Ctrl+Shift+C",))
