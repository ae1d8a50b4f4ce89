"""The strip under the canvas: transport buttons, the caption, and the scrubber."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from nearfield.cluster.problem import Step
from nearfield.messages import Message
from nearfield_desktop.commands import run
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.panels.canvases import caption_of
from nearfield_desktop.playback import AT_END, Playback
from nearfield_desktop.render.marks import outline
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import FONT_PIXELS, appearance, set_icon
from nearfield_desktop.widgets import ui

EDGE = 10  # room for the handle at either end
TRACK_Y = 11
DIAMOND = 3  # among the markers


class Timeline(QFrame):
    def __init__(self, workspace: Workspace, action: ActionOf, speeds: QMenu) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._workspace, self._play = workspace, action(run.PLAY)
        play = ui.button(self._play, kind="play")
        play.setFixedSize(34, 34)
        self._caption = ui.Caption(2, FONT_PIXELS, centred=True)
        self._speed = ui.menu_button(speeds, kind="quiet")
        back, on = ui.button(action(run.STEP_BACK)), ui.button(action(run.STEP_FORWARD))
        transport = ui.panel(ui.row(back, play, on, 10, spacing=4))
        top = ui.row(transport, self._caption, self._speed, spacing=0, grow=self._caption)
        self.scrubber = Scrubber(workspace.playback)
        self._for_steps = (transport, self._speed, self.scrubber)
        self.setLayout(ui.column(top, self.scrubber, spacing=8, margins=(10, 6, 12, 4)))
        workspace.changed.connect(self._arrange)
        workspace.frame_changed.connect(self._show_caption)
        ui.follow(self._show_state, workspace.playback.changed)

    def _arrange(self) -> None:
        """With nothing to play, the caption stands alone. No result changes the canvas's size."""
        workspace, drawings = self._workspace, self._workspace.live.drawings
        plays = any(drawings[pane.mode].plays(pane) for pane in workspace.scene.panes)
        if (kind := "card" if plays else "") != self.property("kind"):
            ui.restyle(self, kind)
            for widget in self._for_steps:
                widget.setVisible(plays)
        self._caption.setVisible(plays or len(workspace.scene.panes) == 1)

    def _show_caption(self) -> None:
        """The halves of a comparison have captions of their own."""
        frame, is_alone = self._workspace.frame, len(self._workspace.scene.panes) == 1
        self._caption.say(*caption_of(frame if is_alone else None))

    def _show_state(self) -> None:
        playback = self._workspace.playback
        self._speed.setText(tr("Speed {times:g}×", times=playback.speed))
        icon = "pause" if playback.playing and playback.track.paces else "play"
        if icon != self._play.property("icon_name"):
            set_icon(self._play, icon, "on_accent")


class Scrubber(QWidget):
    """A dot for each step, and a handle that glides between them."""

    def __init__(self, playback: Playback) -> None:
        super().__init__(accessibleName=tr("Timeline"))
        self._playback = playback
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        playback.changed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(200, 2 * TRACK_Y + self.fontMetrics().height() + 4)

    def point_at(self, position: float) -> QPointF:
        share = position / max(self._playback.track.last, 1)
        return QPointF(EDGE + (self.width() - 2 * EDGE) * share, TRACK_Y)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - EDGE) / (self.width() - 2 * EDGE)
        self._playback.seek(min(max(share, 0), 1) * self._playback.track.last)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._playback.seek(round(self._playback.position))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, track, position = appearance().theme, self._playback.track, self._playback.position
        accent, handle = QColor(theme.accent), self.point_at(position)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.line), 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(self.point_at(0), self.point_at(max(track.last, 1)))
            if not track.paces:
                return
            painter.setPen(QPen(accent, 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(self.point_at(0), handle)
            painter.setPen(Qt.PenStyle.NoPen)
            roomy = self.width() > 12 * track.last
            for step in range(track.last + 1) if roomy else dict(track.milestones):
                painter.setBrush(accent if step <= position else QColor(theme.faint))
                painter.drawEllipse(self.point_at(step), 3.8, 3.8)
            self._paint_landmarks(painter)
            painter.setPen(QPen(accent, 2))
            painter.setBrush(QColor(theme.surface))
            painter.drawEllipse(handle, 7, 7)
            self._paint_milestones(painter)

    def _paint_landmarks(self, painter: QPainter) -> None:
        track, theme = self._playback.track, appearance().theme
        painter.setPen(QPen(QColor(theme.surface), 1))
        painter.setBrush(QColor(theme.colour(1)))
        for step in track.events:
            painter.drawPath(outline(DIAMOND, 5.5).translated(self.point_at(step)))
        if track.divide is not None:
            middle, reach = self.point_at(track.divide), QPointF(0, 8)
            painter.setPen(QPen(QColor(theme.text), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(middle - reach, middle + reach)

    def _paint_milestones(self, painter: QPainter) -> None:
        """The last is written first and the others as room allows, so none overlap."""
        font = painter.font()
        font.setPixelSize(round(11 * appearance().zoom))
        painter.setFont(font)
        painter.setPen(QColor(appearance().theme.muted))
        metrics, limit = painter.fontMetrics(), self.width() - EDGE / 2
        for step, title in reversed(self._playback.track.milestones):
            width, x = metrics.horizontalAdvance(tr(title)), self.point_at(step).x()
            left = max(min(x - width / 2, limit - width), EDGE / 2)
            if x - EDGE <= left + width <= limit:
                painter.drawText(QPointF(left, 2 * TRACK_Y + metrics.ascent()), tr(title))
                limit = left - EDGE


class MidRunLine(QFrame):
    """The line that a view shows while the timeline stands before the run's end."""

    def __init__(self, playback: Playback, wording: Message) -> None:
        """The step's title takes the place of `{step}` in `wording`."""
        super().__init__()
        self.setProperty("kind", "notice")
        self._wording, self.text = wording, ui.ElidedLabel()
        to_end = ui.link(tr("Go to the end"), lambda: playback.follow(AT_END))
        self.setLayout(ui.row(self.text, to_end, None, margins=(12, 2, 12, 2)))
        self.hide()

    def show_step(self, step: Step | None) -> None:
        self.setVisible(step is not None and step.kind != "done")
        if step:
            self.text.setText(tr(self._wording.template, step=step.title))
