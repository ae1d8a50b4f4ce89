"""The clusters' sizes and the objective, at the step on screen."""

from dataclasses import replace

import numpy as np
import pyqtgraph
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from nearfield.analysis.kmeans import (
    KMeansResult,
    Restart,
    cluster_names,
    objective_name,
    thumbnail_rows,
)
from nearfield.analysis.rows import Group
from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.arrays import Floats
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PERCENT, Notation, Ruler, figure
from nearfield.charts.scores import Bars
from nearfield.cluster.problem import Step
from nearfield.messages import InputError, Message
from nearfield.scene.changes import with_setting
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.edits import with_new_classes
from nearfield_desktop.modes.controls import PANEL_MARGINS
from nearfield_desktop.modes.kmeans.picture import Shown, shown_in
from nearfield_desktop.render.picture import Snapshot
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.chart import Chart
from nearfield_desktop.widgets.layout import ElidedLabel, column, label, link, row
from nearfield_desktop.widgets.number_table import Index
from nearfield_desktop.widgets.sketch_view import SketchView

# Turning clusters into classes.


def turn_into_classes(workspace: Workspace) -> None:
    """Make the finished run's clusters the classes, and go to KNN, as one undo step."""
    before, index, awaited = workspace.scene, workspace.active, workspace.awaited_result()
    pane, title = workspace.pane, Message("Turn clusters into classes")

    def work() -> Dataset:
        result = awaited()
        if result.hint:
            raise InputError(result.hint)
        assert isinstance(result, KMeansResult) and result.model is not None
        codes = result.space.spread(result.model.labels_, UNLABELLED)
        return with_new_classes(before.dataset, cluster_names(result.named(pane)), codes)

    def done(dataset: Dataset) -> None:
        scene = workspace.scene
        now = [each.inputs() for each in scene.panes[index : index + 1]]
        if scene.dataset is not before.dataset or now != [pane.inputs()]:
            workspace.complain(Message("The clusters changed meanwhile. Try again."))
            return
        scene = scene.with_pane(index, with_setting(scene.panes[index], "mode", "knn"))
        workspace.select(None)
        workspace.apply(title, replace(scene, dataset=dataset), None)

    workspace.tasks.start(title, work, done, slot="classes")


# The strip of restarts: a small picture of each outcome, with its objective.


CARD = QSize(68, 70)


class _Cards(QStyledItemDelegate):
    restarts: tuple[Restart, ...] = ()
    places: Floats  # of the thumbnails' rows, from 0 to 1

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return CARD * appearance().zoom

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, card = appearance().theme, QRectF(option.rect).adjusted(1, 1, -3, -1)
        is_shown = QStyle.StateFlag.State_Selected in option.state
        font = painter.font()
        font.setPixelSize(round(11 * appearance().zoom))
        painter.save()
        painter.setFont(font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.accent if is_shown else theme.line), 1 + is_shown))
        painter.drawRoundedRect(card, 6, 6)
        plot = card.adjusted(6, 6, -6, -painter.fontMetrics().height() - 5)
        xy = self.places * (plot.width(), -plot.height()) + (plot.left(), plot.bottom())
        labels = self.restarts[index.row()].labels
        for number in np.unique(labels).tolist():
            painter.setPen(QPen(QColor(theme.colour(number)), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(
                QPolygonF([QPointF(*each) for each in xy[labels == number].tolist()])
            )
        painter.setPen(QColor(theme.text))
        below = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
        painter.drawText(card.adjusted(0, 0, 0, -2), below, index.data())
        painter.restore()


class RestartStrip(QListWidget):
    """Choosing a run writes it into the scene, so that it is also the one exported."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName(tr("Outcomes of the restarts"))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._workspace, self._cards, self._best = workspace, _Cards(self), 0
        self._on_show: object = None
        self.setItemDelegate(self._cards)
        self.currentRowChanged.connect(self._choose)
        self.hide()

    def show_restarts(self, snapshot: Snapshot | None) -> None:
        result = snapshot.result if snapshot else None
        if not (snapshot and isinstance(result, KMeansResult) and result.restarts):
            self.hide()
            return
        self.show()
        if (on_show := (result.restarts, result.run, snapshot.projection)) == self._on_show:
            return
        self._on_show, self._best = on_show, result.best
        xy = snapshot.projection.xy[thumbnail_rows(result.space)]
        spans = np.ptp(xy, axis=0)
        self._cards.places = (xy - xy.min(axis=0)) / np.where(spans > 0, spans, 1)
        self.setFixedHeight(round(CARD.height() * appearance().zoom) + 12)
        with QSignalBlocker(self):
            if result.restarts != self._cards.restarts:
                self._cards.restarts = result.restarts
                self._list(result)
            self.setCurrentRow(result.run)
        self.scrollToItem(self.currentItem())

    def _list(self, result: KMeansResult) -> None:
        self.clear()
        for number, restart in enumerate(result.restarts):
            objective = restart.objective
            text = figure(objective) if 1e-3 < objective < 1e6 else f"{objective:.3g}"
            tip = Message(
                "{run}: {objective}", run=restart.step.title, objective=figure(objective, 8)
            )
            if number == self._best:
                text, tip = f"★ {text}", Message("{outcome}, the best", outcome=tip)
            item = QListWidgetItem(text, self)
            item.setToolTip(as_tooltip(tr(tip)))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, tr(tip))

    def _choose(self, number: int) -> None:
        settings = self._workspace.pane.kmeans
        if 0 <= number < settings.restarts and settings.centres is None:
            is_best = number == self._best and self.count() == settings.restarts
            self._workspace.change(Message("Show a run"), "kmeans.run", None if is_best else number)


# The clusters' sizes and the objective, at the step on screen.


REST_MS = 100  # while steps fly past, the canvas has the first call on the GUI thread
CHART_HEIGHT, LEAST_BARS = 84, 50


class KMeansResultPanel(QWidget):
    """It fits the room that the settings leave: the chart goes first, and then the bars shrink."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._on_show: tuple[object, ...] = ()
        self._strip, self._sizes = RestartStrip(workspace), SketchView(clickable=True)
        self._sizes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._sizes.chosen.connect(lambda number: workspace.select_group(Group("cluster", number)))
        self._passing, self._name, self._value = (
            ElidedLabel("small"),
            ElidedLabel("small"),
            label(kind="strong"),
        )
        self._passing.setAccessibleName(tr("Step of the sizes"))
        self._value.setAccessibleName(tr("Value of the objective"))
        self._objective, self._savings = _ObjectiveChart(), _SavingsChart()
        self._saved = label(kind="small")
        self._to_classes = link(
            tr("Turn into classes for KNN"), lambda: turn_into_classes(workspace)
        )
        self._to_classes.setToolTip(
            as_tooltip(tr("Label each point with its cluster. Any known classes stay as a column."))
        )
        layout = column(
            *(self._strip, row(label(tr("Groups"), "small"), None, self._passing), self._sizes, 4),
            *(row(self._name, None, self._value), self._objective, self._saved, self._savings),
            *(row(self._to_classes, None), None),
            spacing=2,
            margins=(*PANEL_MARGINS[:3], 0),
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(LEAST_BARS + 80)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._show)
        workspace.frame_changed.connect(self._follow)
        workspace.display.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _follow(self) -> None:
        workspace = self._workspace
        if not (workspace.playback.playing or workspace.document.in_gesture):
            self._show()
        elif not self._rest.isActive():
            self._rest.start()

    def _show(self) -> None:
        if not self.isVisible():
            return
        frame, view = self._workspace.frame, self._workspace.display.view
        self._strip.show_restarts(frame.snapshot if frame else None)
        shown = shown_in(frame)
        self._to_classes.setEnabled(shown is not None)
        self._to_classes.setVisible(self._workspace.scene.dataset.photo is None)
        if frame is None or shown is None:
            self._clear()
            return
        result, names, step = shown.result, cluster_names(frame.snapshot.pane), shown.step
        # Beside the elbow, the curve by step would be taken for it.
        has_charts = view in ("points", "picture") and frame.snapshot.pane.view.chart != "k"
        on_show = (result, shown.index, names, frame.snapshot.theme, self.height(), has_charts)
        if on_show == self._on_show:
            return
        self._on_show = on_show
        name = objective_name(result.pane.kmeans.algorithm, result.metric)
        if step.kind == "batch":
            name = Message("{objective}, estimated", objective=name)
        self._name.setText(tr(name))
        self._value.setText("–" if step.objective is None else figure(step.objective, 5))
        passing = Message("Still changing: {step}", step=step.title)
        self._passing.setText("" if step.kind == "done" else tr(passing))
        self._show_sizes(shown, names, self._show_charts(shown, has_charts))

    def _show_charts(self, shown: Shown, wanted: bool) -> float:
        """Show as many charts as there is room for, and return the height left for the bars."""
        steps, line = shown.result.steps, self.fontMetrics().height() + 6
        saved = [step.saved for step in steps[: shown.index + 1] if step.saved is not None]
        rounds = sum(step.saved is not None for step in steps)
        self._saved.setVisible(rounds > 0)
        self._saved.setText(tr("Distances saved this round: {share:.0%}", share=[0, *saved][-1]))
        room = self.height() - line * (4 + bool(rounds)) - PANEL_MARGINS[1]
        room -= 0 if self._strip.isHidden() else self._strip.height()
        for chart, has_data in ((self._savings, rounds > 0), (self._objective, True)):
            fits = wanted and has_data and room - CHART_HEIGHT >= LEAST_BARS + 20
            chart.setVisible(fits)
            room -= CHART_HEIGHT * fits
        if self._savings.isVisible():
            self._savings.show_shares(saved, rounds)
        if self._objective.isVisible():
            self._objective.show_steps(steps, shown.index)
        return max(room / appearance().zoom, LEAST_BARS)

    def _show_sizes(self, shown: Shown, names: tuple[str, ...], room: float) -> None:
        sizes = [0] * len(names) if shown.sizes is None else shown.sizes.tolist()[: len(names)]
        series = [Series(name, name, number) for number, name in enumerate(names[: len(sizes)])]
        scale, notation = Ruler(0, max(*sizes, 1), whole=True), Notation(0)
        if shown.result.space.sample_weight is not None and any(sizes):
            sizes = np.divide(sizes, sum(sizes)).tolist()
            scale, notation = Ruler(0, max(sizes), PERCENT), PERCENT
        chart = Bars(Message("Sizes of the groups"), series, sizes, scale, notation, tallest=room)
        self._sizes.colours = cluster_colours(shown.result, shown.step)
        self._sizes.show_chart(chart)

    def _clear(self) -> None:
        self._on_show = ()
        self._name.setText(tr("Objective"))
        self._value.setText("–")
        self._passing.clear()
        self._sizes.show_chart(None)
        for widget in (self._objective, self._savings, self._saved):
            widget.hide()


class _StepChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFixedHeight(CHART_HEIGHT - 2)

    def number(self, across: Ruler, up: Ruler) -> None:
        self.setRange(xRange=(across.low, across.high), yRange=(up.low, up.high), padding=0.08)
        self.getAxis("bottom").setTicks([across.ticks(5)])
        ticks = up.ticks(3)  # more, where fewer would not be round
        self.getAxis("left").setTicks([ticks[:: 1 + len(ticks) // 4]])


class _ObjectiveChart(_StepChart):
    """The curve up to the playhead, with refinement in the colour that it has on the timeline."""

    def __init__(self) -> None:
        super().__init__(tr("Objective at each step"))
        self._plain, self._refined, self._dot = self.plot(), self.plot(), self.plot()

    def show_steps(self, steps: tuple[Step, ...], index: int) -> None:
        theme = appearance().theme
        points = [
            (at, step.objective) for at, step in enumerate(steps) if step.objective is not None
        ]
        whole = np.array(points).reshape(-1, 2)
        past = whole[whole[:, 0] <= index]
        divide = next(
            (at - 1 for at, step in enumerate(steps) if step.kind == "refine"), len(steps)
        )
        # A line wider than a pixel is slow to draw through hundreds of points.
        pen = self.pen(theme.accent, 2) if len(whole) < 100 else theme.accent
        self._plain.setData(past[past[:, 0] <= divide], pen=pen)
        self._refined.setData(past[past[:, 0] >= divide], pen=self.pen(theme.colour(1), 2))
        self._dot.setData(
            past[-1:], pen=None, symbol="o", symbolSize=7, symbolPen=None, symbolBrush=theme.accent
        )
        if len(whole):
            self.number(Ruler(0, max(len(steps) - 1, 1), whole=True), Ruler.around(whole[:, 1]))


class _SavingsChart(_StepChart):
    """A bar for each of Elkan's rounds, as tall as the share of distances that it saved."""

    def __init__(self) -> None:
        super().__init__(tr("Distances saved in each round"))
        self._bars = pyqtgraph.BarGraphItem(x=[], height=[], width=0.8, pen=pyqtgraph.mkPen(None))
        self.addItem(self._bars)

    def show_shares(self, saved: list[float], rounds: int) -> None:
        colour = appearance().theme.colour(2)
        self._bars.setOpts(x=1 + np.arange(len(saved)), height=np.array(saved), brush=colour)
        self.number(Ruler(1, max(rounds, 12), whole=True), Ruler(0, 1, PERCENT))
