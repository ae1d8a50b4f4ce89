"""The live charts of k-means: the sizes and the objective at each step, and a hundred starts."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from nearfield.analysis.kmeans import cluster_names, objective_name
from nearfield.analysis.rows import Group
from nearfield.analysis.starts import BINS, COMPARED, Starts, one_try, try_starts
from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PERCENT, Notation, Ruler, figure
from nearfield.charts.scores import Bars
from nearfield.cluster.problem import Step
from nearfield.messages import Message
from nearfield.scene.changes import with_value
from nearfield_desktop.modes.controls import PANEL_MARGINS, turn_into_classes
from nearfield_desktop.modes.kmeans.picture import Shown, shown_in
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.chart import Chart, dot_style
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView

REST_MS = 100  # while steps fly past, the canvas has the first call on the GUI thread
CHART_HEIGHT, HISTOGRAM_HEIGHT, LEAST_BARS = 82, 150, 44
TALLIES = (  # in the order of COMPARED
    Message("Random points: {n} of {tried} reach the best"),
    Message("k-means++: {n} of {tried} reach the best"),
)


class StepPanel(QWidget):
    """A panel that shows the step on screen, but only now and then while the run plays."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._on_show: object = None
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._refresh)
        workspace.frame_changed.connect(self._follow)
        workspace.display.changed.connect(self._refresh)
        workspace.document.loaded.connect(lambda: setattr(self, "_on_show", None))

    @abstractmethod
    def show_step(self, shown: Shown | None) -> None: ...

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _follow(self) -> None:
        if not (self.workspace.playback.playing or self.workspace.document.in_gesture):
            self._refresh()
        elif not self._rest.isActive():
            self._rest.start()

    def _refresh(self) -> None:
        workspace, shown = self.workspace, shown_in(frame := self.workspace.frame)
        step = frame and shown and (shown.result, shown.index, frame.snapshot.pane)
        on_show = step, appearance().theme, self.height(), workspace.display.view
        if self.isVisible() and on_show != self._on_show:
            self._on_show = on_show
            self.show_step(shown)


class ObjectivePanel(StepPanel):
    """The objective's name, its value, and its curve up to the playhead."""

    def __init__(self, workspace: Workspace, height: int) -> None:
        super().__init__(workspace)
        self._name, self._value = ui.ElidedLabel("small"), ui.label(kind="strong")
        self._value.setAccessibleName(tr("Value of the objective"))
        self.chart = Chart(tr("Objective in each round"), height)
        self._plain, self._refined, self._dot = (self.chart.plot() for _ in range(3))
        self.setLayout(ui.column(ui.row(self._name, None, self._value), self.chart, spacing=0))

    def show_step(self, shown: Shown | None) -> None:
        name, value, steps = Message("Objective"), None, list[Step]()
        if shown:
            result, value = shown.result, shown.step.objective
            name = objective_name(result.pane.kmeans.algorithm, result.metric)
            if shown.step.kind == "batch":
                name = Message("{objective}, estimated", objective=name)
            steps = [*result.steps[: self.workspace.playback.track.last + 1]]
        self._name.setText(tr(name))
        self._value.setText("–" if value is None else figure(value, 5))
        self._plot(steps, shown.index if shown else 0)

    def _plot(self, steps: Sequence[Step], index: int) -> None:
        """A round falls in two halves: assign, then move. Refinement has the timeline's colour."""
        chart, theme = self.chart, appearance().theme
        known = [(at, step) for at, step in enumerate(steps) if step.objective is not None]
        places = np.array([at for at, _ in known])
        points = np.array([(s.round - (s.kind == "assign") / 2, s.objective) for _, s in known])
        points = points.reshape(-1, 2)
        divide = next((at for at, step in known if step.kind == "plain"), len(steps))
        is_past = places <= index
        # A line wider than a pixel is slow to draw through hundreds of points.
        pen = chart.pen(theme.accent, 2) if len(points) < 100 else theme.accent
        self._plain.setData(points[is_past & (places <= divide)], pen=pen)
        refined = points[is_past & (places >= divide)]
        self._refined.setData(refined, pen=chart.pen(theme.colour(1), 2))
        self._dot.setData(points[is_past][-1:], pen=None, **dot_style(theme.accent))
        rounds = Ruler(0, points[:, 0].max(initial=1), whole=True)
        in_batches = any(step.kind == "batch" for _, step in known)
        chart.getPlotItem().setVisible(len(points) > 1)
        chart.number(rounds, Ruler.around(points[:, 1]), tr("Batch") if in_batches else tr("Round"))


class KMeansResultPanel(StepPanel):
    """It fits the room that the settings leave by shrinking the bars."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._sizes = SketchView(clickable=True)
        self._sizes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._sizes.chosen.connect(lambda number: workspace.select_group(Group("cluster", number)))
        self._objective = ObjectivePanel(workspace, CHART_HEIGHT)
        self._saved = ui.label(kind="small")
        self._starts = ui.link(tr("Try 100 starts"), self._try_starts)
        self._to_classes = ui.link(
            tr("Turn into classes for KNN"),
            lambda: turn_into_classes(workspace),
            tr("Label each point with its cluster. Any known classes stay as a column."),
        )
        links = ui.row(self._starts, None, self._to_classes, spacing=0)
        parts = self._sizes, self._objective, self._saved, links
        layout = ui.column(*parts, None, spacing=2, margins=(*PANEL_MARGINS[:3], 0))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)

    def show_step(self, shown: Shown | None) -> None:
        workspace, zoom = self.workspace, appearance().zoom
        has_timeline = workspace.display.view in ("points", "picture")
        for each in (self._starts, self._to_classes):
            each.setEnabled(shown is not None and not workspace.pane.is_practice)
            each.setVisible(workspace.scene.dataset.photo is None)
        # Beside the elbow, the curve by round would be taken for it.
        has_chart = has_timeline and workspace.pane.view.chart != "k"
        self._objective.chart.setVisible(has_chart)
        steps = shown.result.steps if shown else ()
        self._saved.setVisible(is_elkan := any(step.saved is not None for step in steps))
        lines = (self.fontMetrics().height() + 6) * (2 + is_elkan)
        taken = lines + PANEL_MARGINS[1] + CHART_HEIGHT * zoom * has_chart
        self.setMinimumHeight(round(taken + LEAST_BARS * zoom))
        if shown is None:
            self._sizes.show_chart(None)
            return
        saved = [step.saved for step in steps[: shown.index + 1] if step.saved is not None]
        self._saved.setText(tr("Distances saved this round: {share:.0%}", share=[0, *saved][-1]))
        self._show_sizes(shown, max((self.height() - taken) / zoom, LEAST_BARS))

    def _show_sizes(self, shown: Shown, room: float) -> None:
        assert self.workspace.frame is not None
        names = cluster_names(self.workspace.frame.snapshot.pane)
        sizes = [0] * len(names) if shown.sizes is None else shown.sizes.tolist()[: len(names)]
        series = [Series(name, name, number) for number, name in enumerate(names[: len(sizes)])]
        title = Message("Sizes of the groups")
        scale, notation = Ruler(0, max(*sizes, 1), whole=True), Notation(0)
        if shown.result.space.sample_weight is not None and any(sizes):
            sizes = np.divide(sizes, sum(sizes)).tolist()
            scale, notation = Ruler(0, max(sizes), PERCENT), PERCENT
        chart = Bars(title, series, sizes, scale, notation, tallest=room, has_axis=False)
        self._sizes.colours = cluster_colours(shown.result, shown.step)
        self._sizes.show_chart(chart)

    def _try_starts(self) -> None:
        """The chart takes the place of the working."""
        view = replace(self.workspace.pane.view, chart="starts", working=False)
        self.workspace.change(Message("Try 100 starts"), "view", view)
        self.workspace.display.show("points")


class Histogram(Chart):
    """The final objectives, with a bar in each bin for each kind of start."""

    chosen = Signal(int, int)  # the kind of start and the bin of a bar that was clicked

    def __init__(self) -> None:
        super().__init__(tr("Final objectives of 100 starts"), HISTOGRAM_HEIGHT)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._bars = [self.add_bars() for _ in COMPARED]
        self.middles: dict[tuple[int, int], float] = {}  # of the bars, by kind and bin

    def show_starts(self, starts: Starts, colours: Sequence[str]) -> None:
        edges, self.middles = starts.edges, {}
        share = (edges[1] - edges[0]) / (len(COMPARED) + 0.5)
        counts = [np.bincount(bins, minlength=BINS) for bins in starts.bins.T]
        for kind, (bars, colour) in enumerate(zip(self._bars, colours, strict=True)):
            middles, filled = edges[:-1] + (kind + 0.75) * share, np.flatnonzero(counts[kind])
            tall = np.maximum(counts[kind][filled], np.max(counts) / 40)  # so that one start shows
            bars.setOpts(x=middles[filled], height=tall, width=share, brush=colour)
            self.middles |= {(kind, at): middles[at] for at in filled.tolist()}
        up = Ruler(0, int(np.max(counts)), whole=True)
        self.number(Ruler(edges[0], edges[-1]), up, tr("Final objective"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The nearest bar is meant, as one start's is too low to hit."""
        x = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())).x()
        if event.button() == Qt.MouseButton.LeftButton and self.middles:
            self.chosen.emit(*min(self.middles, key=lambda bar: abs(self.middles[bar] - x)))


class StartsPanel(OnDemand[Starts]):
    """A click on a bar makes one of its starts the scene's own, and plays it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Message("Trying 100 starts…"))
        self._chart, self._hint = Histogram(), ui.label(kind="small", wrap=True)
        pairs = [(ui.label("■"), ui.label()) for _ in COMPARED]
        self._keys, self._tallies = zip(*pairs, strict=True)
        lines = (ui.row(*pair, None, spacing=5) for pair in pairs)
        self.setLayout(ui.column(*lines, self._chart, self._hint, spacing=1))
        self._chart.chosen.connect(self._play)

    def request(self) -> Request[Starts] | Message:
        if (result := self.workspace.result) is None or self.workspace.document.in_gesture:
            return WAITING
        space, settings = result.space, one_try(result.pane.kmeans, 0, 0)
        key = space.dataset, result.pane.features, settings
        return Request(key, lambda: try_starts(space, settings))

    def draw(self, value: Starts) -> None:
        theme = appearance().theme
        colours, tried = (theme.neutral, theme.accent), len(value.objectives)
        for kind, count in enumerate(value.successes):
            self._keys[kind].setStyleSheet(f"color: {colours[kind]}")
            self._tallies[kind].setText(tr(Message(TALLIES[kind].template, n=count, tried=tried)))
        self._chart.show_starts(value, colours)
        self._show_parts(True, Message("Click a bar to play one of its starts."))

    def draw_nothing(self, reason: Message) -> None:
        self._show_parts(False, reason)

    def _show_parts(self, has_value: bool, hint: Message) -> None:
        self._hint.setText(tr(hint))
        for widget in (self._chart, *self._keys, *self._tallies):
            widget.setVisible(has_value)

    def _play(self, kind: int, bin_: int) -> None:
        """Each further click plays the bar's next start, in the half that has its kind, if any."""
        workspace, panes = self.workspace, self.workspace.scene.panes
        assert self.value is not None
        seeds = np.flatnonzero(self.value.bins[:, kind] == bin_).tolist()
        asked = one_try(workspace.pane.kmeans, 0, 0), workspace.pane.features
        for index, pane in enumerate(panes):
            is_alike = (one_try(pane.kmeans, 0, 0), pane.features) == asked
            if is_alike and (pane.mode, pane.kmeans.start) == ("kmeans", COMPARED[kind]):
                workspace.activate(index)
        pane = workspace.pane
        seed = next((seed for seed in seeds if seed > pane.kmeans.seed), seeds[0])
        pane = with_value(pane, "kmeans", one_try(pane.kmeans, kind, seed))
        scene, cue = workspace.scene.with_pane(workspace.active, pane), workspace.from_the_start()
        workspace.playback.follow(cue)
        workspace.apply(Message("Show a run"), scene, cue)
