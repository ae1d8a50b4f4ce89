"""The rows of controls that the modes have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QShowEvent, QValidator
from PySide6.QtWidgets import QLayout, QToolButton, QWidget

from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.analysis.run import final_result
from nearfield.analysis.supervised import Supervised, distance_title
from nearfield.analysis.views.probe import ball_outline, unit_ball
from nearfield.arrays import Floats
from nearfield.messages import InputError, Message
from nearfield.metrics import METRICS, Metric
from nearfield.neighbors.vote import WEIGHTS
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield.scene.changes import setting, with_setting
from nearfield.scene.columns import ON_THE_GLOBE, is_on_the_globe
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.edits import with_new_classes
from nearfield.scene.settings import KMeansSettings, NeighbourSettings, Pane
from nearfield.summary.predictions import headline
from nearfield.tuning.choice import KS
from nearfield_desktop.render.marks import translucent
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance, set_icon
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import (
    Check,
    Choice,
    Number,
    Setting,
    Slider,
    change_of,
    in_use,
)

PANEL_MARGINS = (15, 10, 15, 10)
P_STOPS = (
    *(-20, -10, -5, -3, -2, -1.5, -1, -0.7, -0.5, -0.3),
    *(tenths / 10 for tenths in range(1, 31)),
    *(3.5, 4, 5, 6, 8, 10, 15, 20, 50, 100),
)
K_STOPS = sorted({*range(1, 51), *KS})  # of neighbours, so as to hold whatever tuning chooses
INFINITY = ("inf", "infinity", "∞")
SIDE, FAR = 28, 9.0  # of the unit ball's picture in pixels; well off it, as it reaches just past 1
WEDGE = np.array([[-0.9, -0.9], [FAR, 0.3 * FAR], [0.3 * FAR, FAR]])

K, WEIGHTING, TARGET = Message("Neighbours, k"), Message("Weights"), Message("Target")
DISTANCE = Message("Distance")
_TUNE_TIP = Message(
    "Learn a distance under which like answers lie together, and choose k and the weights. "
    "A setting that you change stays as you set it."
)
_WIDTH_TIP = Message(
    "How far the weights reach, as a distance after scaling. Enter 0 to suit the data."
)
_FIXED = {"k": Message("k"), "metric": DISTANCE, "weights": WEIGHTING}
_MOST_NAMED = 3
_LEARNING = Message("Watch it learn"), Message("Play how the rows move as the distance is learned.")
_FOLDS = (
    Message("Show the folds"),
    Message("Step through the folds of the cross-validation on the timeline."),
)
_TAKEN_BY = {
    "search": Message("The timeline shows the search."),
    "learning": Message("The timeline shows the learning."),
}

Conflict: TypeAlias = Callable[[Pane, Metric], Message | None]  # why a pane cannot have a metric


class BallPicture(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Unit ball"))
        self.setFixedSize(SIDE, SIDE)
        self.shown: Metric | None = None

    def show_metric(self, metric: Metric | None) -> None:
        if metric != self.shown:
            self.shown = metric
            self.setToolTip(as_tooltip(tr(_shape(metric)[1])) if metric else "")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shown is None:
            return
        accent = appearance().theme.accent
        pixels = SIDE / 2 + _shape(self.shown)[0] * (1, -1) * (SIDE / 2 - 3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(accent), 1.3))
            painter.setBrush(translucent(accent, 0.15))
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in pixels.tolist()]))


def _shape(metric: Metric) -> tuple[Floats, Message]:
    """Return an outline and what it means. One without bounds runs off the picture."""
    if (outline := unit_ball(metric)) is not None:
        return outline, Message("The unit ball: every place on it is equally far from its middle.")
    if metric.p > 0:
        return WEDGE, Message("Only the angle from the origin counts, so what is near is a wedge.")
    cross = ball_outline(metric, np.zeros(2), 0.4 * 2 ** (1 / metric.p), FAR)
    assert cross is not None
    return cross, Message(
        "One close column is enough to be near, so the ball is a cross without end."
    )


def titles(kinds: Mapping[str, Any]) -> dict[str, Message]:
    return {name: kind.title for name, kind in kinds.items()}


def k_row(workspace: Workspace, k: Setting, stops: Sequence[int], *beside: QWidget) -> QLayout:
    number = Number(workspace, k)
    number.setProperty("kind", "strong")
    number.setMaximumWidth(60)
    top = ui.row(ui.label(tr(k.title), "strong"), None, number, *beside, spacing=14)
    return ui.column(top, Slider(workspace, k, stops), spacing=6)


def more_button(workspace: Workspace) -> QToolButton:
    """Return the toggle of settings that are folded away, as they are when a scene opens."""
    more = ui.button(text=tr("More"), kind="quiet")
    more.setAccessibleName(more.text())
    more.setCheckable(True)
    more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    icons = "chevron-right", "chevron-down"
    ui.follow(lambda *_: set_icon(more, icons[more.isChecked()], "muted"), more.toggled)
    workspace.document.loaded.connect(partial(more.setChecked, False))
    return more


class _Power(Number):
    """It takes `inf` too, and then chooses the metric that Minkowski's becomes there."""

    def __init__(self, workspace: Workspace, p: Setting, metric: Setting) -> None:
        super().__init__(workspace, p, decimals=2)
        self._workspace, self._metric = workspace, metric

    def validate(self, text: str, at: int) -> tuple[QValidator.State, str, int]:
        if text and any(word.startswith(text.lower()) for word in INFINITY):
            return QValidator.State.Intermediate, text, at
        return super().validate(text, at)

    def fixup(self, text: str) -> str:
        """Qt calls this with a finished entry that is no number."""
        if text.lower() in INFINITY:
            self._workspace.change(change_of(self._metric.title), self._metric.path, "chebyshev")
            return self.textFromValue(self.value())
        return text


class MetricField(QWidget):
    """The metric with its ball, and under them p, for as long as the metric has one."""

    def __init__(
        self, workspace: Workspace, section: str, conflict: Conflict = lambda pane, metric: None
    ) -> None:
        super().__init__()
        self._workspace, self._section, self._conflict = workspace, section, conflict
        metric = Setting(f"{section}.metric", DISTANCE)
        p = Setting(f"{section}.p", Message("Power p"), refusal=self._refusal)
        self._choice = choice = Choice(workspace, metric, titles(METRICS), self._why_not)
        number = _Power(workspace, p, metric)
        number.setMaximumWidth(54)
        self._ball = BallPicture()
        slider = Slider(workspace, p, P_STOPS)
        self._power = ui.panel(ui.row(ui.label(tr("p"), "muted"), slider, number))
        self._warning = ui.label(tr("Negative p is not a true distance."), "small", wrap=True)
        self._warning.setToolTip(as_tooltip(tr("One equal coordinate is enough to make it 0.")))
        self.setFocusProxy(choice)
        top = ui.row(choice, self._ball, spacing=5)
        self.setLayout(ui.column(top, self._power, self._warning, spacing=5))
        ui.follow(self._show, workspace.changed, workspace.result_changed)

    def _why_not(self, pane: Pane, name: str) -> Message | None:
        if name == ON_THE_GLOBE and not is_on_the_globe(pane, self._workspace.scene.dataset):
            return Message("The features are not latitude and longitude.")
        metric = metric_of(name, setting(pane, self._section).p)
        return self._conflict(pane, metric) if metric else None

    def _refusal(self, pane: Pane, p: float) -> Message | None:
        if (metric := metric_of("minkowski", p)) is None:
            return Message("p cannot be between −0.1 and 0.1.")
        return self._conflict(pane, metric)

    def _show(self) -> None:
        name, p = (in_use(self._workspace, f"{self._section}.{each}") for each in ("metric", "p"))
        result = self._workspace.result
        is_learned = result is not None and result.space.embedding is not None
        for index, each in enumerate(METRICS):
            self._choice.setItemText(index, tr(distance_title(each, is_learned)))
        self._power.setVisible(name == "minkowski")
        self._warning.setVisible(name == "minkowski" and p < 0)
        self._ball.show_metric(metric_of(name, p))


def metric_of(name: str, p: float) -> Metric | None:
    """Return None for a p that is not offered, which only a scene's file can hold."""
    try:
        return Metric.named(name, p)
    except InputError:
        return None


def turn_into_classes(workspace: Workspace) -> None:
    """Make the clusters of k-means the classes, and go to KNN, as one undo step."""
    before, index, pane = workspace.scene, workspace.active, workspace.pane
    title, clustering = Message("Turn clusters into classes"), with_setting(pane, "mode", "kmeans")
    anew = partial(final_result, before.dataset, clustering)
    awaited = workspace.awaited_result() if pane == clustering else anew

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


def k_and_distance(settings: KMeansSettings | NeighbourSettings) -> list[Message]:
    metric = METRICS[settings.metric]
    distance = metric.title if metric.p else Message("p = {p:g}", p=settings.p)
    return [Message("k = {k}", k=settings.k), distance]


class TuningSwitch(QWidget):
    """The switch, and under it what has come of tuning. With few features there is neither."""

    def __init__(self, workspace: Workspace, section: str, parent: QWidget) -> None:
        super().__init__(parent)  # or showing it would open a window
        self._workspace, self._section = workspace, section
        tune = Setting(f"{section}.tune", Message("Tune automatically"), _TUNE_TIP)
        switch, self._outcome = Check(workspace, tune), ui.ElidedLabel("small")
        reset = Message("Tune every setting")
        free = partial(workspace.change, reset, f"{section}.fixed", ())
        self._reset = ui.link(tr("Reset"), free, tr(reset))
        self._reset.setAccessibleName(tr(reset))
        self._outcome.setAccessibleName(tr("What tuning found"))
        switch.setMinimumHeight(self._reset.sizeHint().height())
        self.setLayout(ui.column(ui.row(switch, None, self._reset), self._outcome, spacing=2))
        ui.follow(self._show, workspace.changed, workspace.result_changed, workspace.work_changed)

    def _show(self) -> None:
        result, settings = self._workspace.result, setting(self._workspace.pane, self._section)
        if isinstance(result, Supervised):
            self.setVisible(not result.examples.is_plain)
        else:
            self.setVisible(result is not None and len(result.space.names) > MOST_PLAIN)
        self._reset.setVisible(bool(settings.tune and settings.fixed))
        self._outcome.setVisible(settings.tune)
        self._outcome.setText(self._found(settings.fixed))

    def _found(self, fixed: tuple[str, ...]) -> str:
        result = self._workspace.result
        if not (isinstance(result, Supervised) and result.is_tuned):
            is_busy = self._workspace.panes[self._workspace.active].computing.busy
            return tr("Tuning…") if is_busy else tr("Not tuned.")
        if fixed:
            return tr("Set by you: {names}", names=", ".join(tr(_FIXED[name]) for name in fixed))
        names = ", ".join(result.weightiest[:_MOST_NAMED])
        if not result.space.embedding:
            return tr("The plain distance did best.")
        return tr("Learned, mostly from {names}", names=names) if names else tr("Learned")


class WeightsField(QWidget):
    """The weights, and under them the width, where the user has chosen weights that have one."""

    def __init__(self, workspace: Workspace, section: str) -> None:
        super().__init__()
        self._workspace, self._section = workspace, section
        choice = Choice(workspace, Setting(f"{section}.weights", WEIGHTING), titles(WEIGHTS))
        width = Number(workspace, Setting(f"{section}.width", Message("Width"), _WIDTH_TIP), 6)
        width.setSpecialValueText(tr("Auto"))
        width.setMaximumWidth(70)
        self._suited = ui.label(kind="small")
        self._width = ui.panel(ui.row(ui.label(tr("Width"), "muted"), width, self._suited, None))
        self.setFocusProxy(choice)
        self.setLayout(ui.column(choice, self._width, spacing=5))
        ui.follow(self._show, workspace.changed, workspace.result_changed)

    def _show(self) -> None:
        settings, result = setting(self._workspace.pane, self._section), self._workspace.result
        is_tuned = isinstance(result, Supervised) and result.examples.tunes
        is_own = not is_tuned or "weights" in settings.fixed
        self._width.setVisible(is_own and WEIGHTS[settings.weights].has_width)
        used = result.settings.width if isinstance(result, Supervised) else 0
        self._suited.setText(f"{used:g}" if used and not settings.width else "")


class ScorePanel(QWidget):
    """The small result of a mode that predicts. While a score is awaited, the last one fades."""

    def __init__(self, workspace: Workspace, section: str, name: Message) -> None:
        super().__init__()
        self._workspace, self._section = workspace, section
        title, self._figure = ui.label(tr(name), "small"), ui.label("–", "figure", name=tr(name))
        self._remarks = ui.label(kind="small", wrap=True)
        self._learning = self._switch("learning", *_LEARNING)
        switches = ui.panel(ui.row(self._switch("folds", *_FOLDS), None, self._learning))
        parts = title, self._figure, self._remarks, 4, switches
        self.setLayout(ui.column(*parts, None, spacing=2, margins=PANEL_MARGINS))
        ui.follow(self._follow, workspace.result_changed)

    def _switch(self, name: str, title: Message, tip: Message) -> Check:
        """Return a box that has the timeline play something, unless another has it already."""

        def taken(pane: Pane) -> Message | None:
            playing = setting(pane, self._section).timeline
            return None if playing == name else _TAKEN_BY.get(playing)

        return Check(self._workspace, Setting(f"{self._section}.show_{name}", title, tip, taken))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        workspace, result = self._workspace, self._workspace.result
        can_watch = isinstance(result, Supervised) and result.can_be_watched
        self._learning.setVisible(can_watch or setting(workspace.pane, self._section).show_learning)
        if not self.isVisible() or (result and result.pane.mode != workspace.pane.mode):
            return
        has_model = result is not None and result.hint is None
        awaited = has_model and getattr(result, "score", None) is None
        self.setEnabled(not awaited or workspace.document.in_gesture)
        if not awaited:
            figure, remarks = headline(result if has_model else None)
            self._figure.setText(figure)
            self._remarks.setText("\n".join(map(tr, remarks)))
