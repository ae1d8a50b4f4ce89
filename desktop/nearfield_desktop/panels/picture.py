"""The original beside each pane's recolouring at the playhead, over the active one's palette."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    qGray,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from nearfield.analysis.result import Memo, Result
from nearfield.analysis.rows import Group, step_of
from nearfield.analysis.views.recolouring import Recolouring
from nearfield.charts.sketch import legible_on
from nearfield.data.photograph import COLOUR_SPACES, Photo, PixelFeatures, hex_colours
from nearfield.data.reading.photographs import photo_table
from nearfield.data.table import Table
from nearfield.messages import Message
from nearfield.scene.photos import with_pixel_table
from nearfield_desktop.modes.controls import titles
from nearfield_desktop.playback import AT_END
from nearfield_desktop.render import images
from nearfield_desktop.state.workspace import COMPUTING, Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Picker
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request

GAP, CHECK, PALETTE_HEIGHT = 12, 8, 52
POSITION_WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)
ELIDE = Qt.TextElideMode.ElideRight
_INVITATION = Message("Point at a colour to see where it is. Click to select it.")


@dataclass(frozen=True, eq=False)
class Plate:
    title: Message
    image: QImage | None  # without one, the title says why
    is_active: bool = False  # of two that are compared, the one that the settings belong to


class Plates(QWidget):
    """Pictures of one shape, side by side or one over another, each under its title."""

    pressed = Signal(int)  # a plate's index

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Original and recoloured picture"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plates: Sequence[Plate] = ()
        self._shape = QSize(1, 1)

    def show_plates(self, plates: Sequence[Plate], shape: QSize) -> None:
        self.plates, self._shape = plates, shape
        self.setAccessibleDescription("\n".join(tr(plate.title) for plate in plates))
        self.update()

    def boxes(self, shape: QSize, count: int) -> list[QRectF]:
        """Lay the pictures out in as many columns as makes them largest."""
        title = self._title_height

        def fitted(columns: int) -> QSizeF:
            width = (self.width() + GAP) / columns - GAP
            height = (self.height() + GAP) / -(-count // columns) - GAP - title
            return QSizeF(shape).scaled(width, max(height, 1), Qt.AspectRatioMode.KeepAspectRatio)

        columns = max(range(count, 0, -1), key=lambda columns: fitted(columns).width())
        size = fitted(columns).toSize().expandedTo(QSize(1, 1))
        across, down = size.width() + GAP, size.height() + GAP + title
        left = (self.width() + GAP - columns * across) // 2
        top = (self.height() + GAP - -(-count // columns) * down) // 2 + title
        return [
            QRectF(left + at % columns * across, top + at // columns * down, *size.toTuple())
            for at in range(count)
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at, box in enumerate(self._boxes):
            if box.contains(event.position()):
                self.pressed.emit(at)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = appearance().theme, self._title_height
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for plate, box in zip(self.plates, self._boxes, strict=True):
                painter.setPen(QColor(theme.accent if plate.is_active else theme.muted))
                if plate.is_active:
                    painter.drawRect(box.adjusted(-3, -3, 2, 2))
                if plate.image is None:
                    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                    painter.drawText(box, flags | Qt.TextFlag.TextDontClip, tr(plate.title))
                    continue
                above = QRectF(box.x(), box.y() - line, box.width(), line)
                title = self.fontMetrics().elidedText(tr(plate.title), ELIDE, round(box.width()))
                painter.drawText(above, Qt.AlignmentFlag.AlignVCenter, title)
                painter.fillRect(box, _checks())
                painter.drawImage(box, plate.image)

    @property
    def _boxes(self) -> list[QRectF]:
        return self.boxes(self._shape, len(self.plates)) if self.plates else []

    @property
    def _title_height(self) -> int:
        return self.fontMetrics().height() + 8


def _checks() -> QBrush:
    """What shows through where a picture is transparent."""
    theme, tile = appearance().theme, QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(QColor(theme.surface))
    for at in range(2):
        tile.setPixelColor(at, at, QColor(theme.line))
    return QBrush(tile.scaled(2 * CHECK, 2 * CHECK))


@dataclass(frozen=True)
class Swatch:
    cluster: int
    colour: str
    share: float

    @property
    def words(self) -> Message:
        return Message(
            "Cluster {n} · {colour} · {share:.2%} of the picture",
            n=self.cluster,
            colour=self.colour,
            share=self.share,
        )


class Swatches(QWidget):
    """A palette from dark to light, with each colour's share of the picture."""

    pointed = Signal()  # the mouse is over another colour, or none
    chosen = Signal(int)  # a cluster

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, accessibleName=tr("Palette"))
        self.setFixedHeight(PALETTE_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.swatches: Sequence[Swatch] = ()
        self._lit: int | None = None
        self._mouse: QPointF | None = None

    @property
    def under_mouse(self) -> Swatch | None:
        pairs = zip(self.swatches, self.boxes(), strict=True)
        mouse = self._mouse
        return None if mouse is None else next((s for s, box in pairs if box.contains(mouse)), None)

    def show_swatches(self, swatches: Sequence[Swatch], lit: int | None) -> None:
        self.swatches, self._lit = swatches, lit
        self.setAccessibleDescription("\n".join(tr(each.words) for each in swatches[:50]))
        self.update()

    def boxes(self) -> list[QRectF]:
        """Use as many lines as keeps the cells near to square."""
        count = max(len(self.swatches), 1)
        lines = max(1, round(math.sqrt(count * self.height() / max(self.width(), 1))))
        width, height = self.width() / math.ceil(count / lines), self.height() / lines
        places = (divmod(at, lines) for at in range(len(self.swatches)))
        return [QRectF(x * width, y * height, width, height) for x, y in places]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = appearance().theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for swatch, box in zip(self.swatches, self.boxes(), strict=True):
                gap, is_lit = min(2.0, box.height() / 16), swatch.cluster == self._lit
                rim, width = (theme.text, 2) if is_lit else (theme.line, gap / 2)
                painter.setPen(QPen(QColor(rim), width))
                painter.setBrush(QColor(swatch.colour))
                painter.drawRoundedRect(box.adjusted(gap, gap, -gap, -gap), 2 * gap, 2 * gap)
                if box.height() < self.height():
                    continue  # figures would hide such small colours, and most would be 0% or 1%
                texts = (f"{swatch.share:.{digits}%}" for digits in (1, 0))
                room, measure = box.width() - 4 * gap, self.fontMetrics().horizontalAdvance
                painter.setPen(QColor(legible_on(swatch.colour)))
                text = next((text for text in texts if measure(text) <= room), "")
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and (swatch := self.under_mouse):
            self.chosen.emit(swatch.cluster)

    def _point_at(self, place: QPointF | None) -> None:
        before, self._mouse = self.under_mouse, place
        if self.under_mouse != before:
            self.pointed.emit()


class PixelOptions(QWidget):
    """What k-means knows of a pixel: its colour in one of two spaces, and perhaps its position."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._weight = workspace, ui.label()
        self._space = Picker(Message("Colours"), titles(COLOUR_SPACES), None)
        self._position = ui.slider(tr("Weight of position"), 0, len(POSITION_WEIGHTS) - 1)
        tip = tr("Distances in CIELAB are nearer to what the eye sees.")
        self._space.setToolTip(as_tooltip(tip))
        tip = tr("The more that position counts, the more each cluster is one patch.")
        self._position.setToolTip(as_tooltip(tip))
        self._position.setMinimumWidth(50)
        self._position.setPageStep(1)
        self._position.setTracking(False)  # one drag is one undo step
        self._position.sliderMoved.connect(lambda at: self._show_weight(POSITION_WEIGHTS[at]))
        self._position.valueChanged.connect(self._choose)
        self._space.activated.connect(self._choose)
        colours = ui.label(tr("Colours"), "muted")
        position = ui.label(tr("Weight of position"), "muted")
        self.setLayout(ui.row(colours, self._space, 14, position, self._position, self._weight))
        ui.follow(self._show, workspace.changed)

    def _show(self) -> None:
        photo = self._workspace.scene.dataset.photo
        if photo and not self._position.isSliderDown():
            weight = photo.features.position
            self._space.offer(titles(COLOUR_SPACES), photo.features.colours)
            with QSignalBlocker(self._position):
                self._position.setValue(sum(stop <= weight for stop in POSITION_WEIGHTS) - 1)
            self._show_weight(weight)

    def _show_weight(self, weight: float) -> None:
        self._weight.setText(f"{weight:g}")

    def _choose(self) -> None:
        workspace, title = self._workspace, Message("Change the pixels' features")
        source = workspace.scene.dataset.table.source
        assert source.photo is not None
        grid = source.photo.grid
        features = PixelFeatures(self._space.value, POSITION_WEIGHTS[self._position.value()])

        def show(table: Table) -> None:
            photo = workspace.scene.dataset.photo
            if photo and photo.grid is grid and photo.features != features:
                workspace.select(None)
                workspace.apply(title, with_pixel_table(workspace.scene, table), AT_END)

        read = partial(photo_table, grid, features, source)
        workspace.tasks.start(title, read, show, slot="pixels")


@dataclass(frozen=True, eq=False)
class Page:
    plates: Sequence[Plate]
    shape: QSize
    swatches: Sequence[Swatch] = ()
    lit: int | None = None  # the cluster that stands out


class PictureView(OnDemand[Page]):
    """While a newer picture is on its way the old one stays, which is better than a gap."""

    def __init__(self, workspace: Workspace, export: QWidget) -> None:
        super().__init__(workspace, COMPUTING, tr("Picture"), "card")
        self.plates, self.swatches, self._words = Plates(), Swatches(), ui.ElidedLabel("small")
        options = ui.row(PixelOptions(workspace), None, export)
        parts = options, self.plates, self.swatches, self._words
        self.setLayout(ui.column(*parts, spacing=6, margins=(12, 8, 12, 8), grow=self.plates))
        self.swatches.chosen.connect(lambda code: workspace.select_group(Group("cluster", code)))
        self.plates.pressed.connect(lambda at: workspace.activate(at - 1) if at else None)
        ui.connect(self.follow, *(live.result_changed for live in workspace.panes))
        ui.connect(self.follow, workspace.playback.changed, workspace.selection_changed)
        self.swatches.pointed.connect(self.follow)
        ui.follow(self._start_over, workspace.document.loaded)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.follow()

    def _start_over(self) -> None:
        self._memos = [Memo() for _ in self.workspace.panes]  # for the worker alone
        self.draw(Page((), QSize()))

    def request(self) -> Request[Page] | Message:
        workspace, photo, memos = self.workspace, self.workspace.scene.dataset.photo, self._memos
        results = [live.result for live in workspace.panes[: len(workspace.scene.panes)]]
        if photo is None or (self.plates.plates and any(map(_is_to_come, results))):
            return WAITING
        index, active = math.ceil(workspace.playback.position), workspace.active
        group, pointed = workspace.selected_group, self.swatches.under_mouse
        lit = pointed.cluster if pointed else group.code if group else None
        shape = QSize(*photo.grid.size)
        box = self.plates.boxes(shape, 1 + len(results))[0]
        size = (box.size() * self.devicePixelRatio()).toSize()

        def pages() -> Iterator[Page]:
            made = [*map(partial(_at_step, index), results, memos)]
            plates = [memos[0].call(_original, photo, size)]
            for at, (each, memo) in enumerate(zip(made, memos, strict=False)):
                plates.append(_recoloured(each, size, lit if at == active else None, memo))
            plates[1 + active] = replace(plates[1 + active], is_active=len(made) > 1)
            yield Page(plates, shape, _swatches(made[active]), lit)

        return Request((photo, *results, index, active, lit, size), pages, subject=photo)

    def draw(self, value: Page) -> None:
        self.plates.show_plates(value.plates, value.shape)
        self.swatches.show_swatches(value.swatches, value.lit)
        words = (each.words for each in value.swatches if each.cluster == value.lit)
        self._words.setText(tr(next(words, _INVITATION)))


def _is_to_come(result: Result | None) -> bool:
    return result is None or not (result.hint or step_of(result, 0))


def _at_step(index: int, result: Result | None, memo: Memo) -> Recolouring | Message:
    """Return the recolouring, or say why there is none."""
    if result is None or (step := step_of(result, index)) is None:
        return (result and result.hint) or COMPUTING
    return memo.call(Recolouring.of, result, step)


def _original(photo: Photo, size: QSize) -> Plate:
    width, height = photo.grid.size
    title = Message("Original · {width} × {height}", width=width, height=height)
    return Plate(title, images.original(photo, size))


def _recoloured(made: Recolouring | Message, size: QSize, lit: int | None, memo: Memo) -> Plate:
    if isinstance(made, Message):
        return Plate(made, None)
    title = Message("Colours: {k:,} · {likeness}", k=len(made.palette), likeness=made.likeness)
    return Plate(title, images.recoloured(made, size, lit, memo))


def _swatches(made: Recolouring | Message) -> list[Swatch]:
    if isinstance(made, Message):
        return []
    each = map(Swatch, range(len(made.palette)), hex_colours(made.palette), made.shares.tolist())
    return sorted(each, key=lambda swatch: qGray(QColor(swatch.colour).rgb()))
