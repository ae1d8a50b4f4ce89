"""A sweep over k: charts that fill in, and then advice."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSpinBox

from nearfield.analysis.space import prepare
from nearfield.charts.scores import Curve
from nearfield.cluster.stability import STABLE
from nearfield.cluster.suggest import RESAMPLED_KS, Suggestion, sweep
from nearfield.messages import InputError, Message
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Pane
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.on_demand import OnDemand, Request
from nearfield_desktop.widgets.sketch_view import SketchView

USUAL_REACH, FARTHEST_REACH = 30, 200
PLOT_HEIGHT = 104
K = Message("k")
SCORES = {
    "silhouette": (
        Message("Silhouette at each k"),
        Message("How far apart the groups are. Look for a peak."),
    ),
    "stability": (
        Message("Stability at each k"),
        Message("How well the least steady group comes back. Above the line is stable."),
    ),
    "objective": (
        Message("Spread within groups"),
        Message("It falls as k rises. Look for an elbow, after which it falls slowly."),
    ),
    "gap": (
        Message("Gap"),
        Message("How much tighter the groups are than in evenly spread points."),
    ),
}


class ChoosingK(OnDemand[Suggestion]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Message("Trying each k…"), tr("Choosing k"))
        self._reach = QSpinBox(minimum=2, maximum=FARTHEST_REACH, value=USUAL_REACH)
        self._reach.setAccessibleName(tr("Largest k to try"))
        self._reach.setKeyboardTracking(False)
        self._sample = ui.label(kind="small")
        self._reason = ui.label(wrap=True, name=tr("Recommendation"))
        self._reason.setMinimumHeight(40)  # so that the charts stay put when the advice arrives
        self._accept = ui.push_button("", self._take_advice, "primary")
        self._accept.setMinimumWidth(120)
        shut = ui.icon_button(tr("Close the suggestion"), "close", self._close)
        self._charts = {name: SketchView(clickable=True) for name in SCORES}
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        for at, (name, chart) in enumerate(self._charts.items()):
            hint = ui.label(tr(SCORES[name][1]), "small", wrap=True)
            grid.addLayout(ui.column(chart, hint, None, spacing=0), *divmod(at, 2))
            chart.chosen.connect(self._use)
        title, reach = ui.label(tr("Choosing k"), "strong"), ui.label(tr("Try k up to"), "muted")
        advice = ui.row(self._reason, self._accept, spacing=24, grow=self._reason)
        top = ui.row(title, self._sample, None, reach, self._reach, shut)
        card = ui.panel(ui.column(top, advice, 4, grid, margins=(14, 8, 12, 12)), "card")
        self.setLayout(ui.column(card))
        self._reach.valueChanged.connect(self.follow)
        workspace.changed.connect(self.redraw)

    def request(self) -> Request[Suggestion] | Message:
        dataset, pane = self.workspace.scene.dataset, self.workspace.pane
        reach = self._reach.value()
        key = dataset, pane.features, pane.kmeans.metric, pane.kmeans.p, pane.kmeans.seed, reach
        if self.workspace.document.in_gesture and key != self._asked:
            return Message("Waiting for the edit to end…")
        return Request(key, lambda: _sweep(dataset, pane, reach))

    def draw_nothing(self, reason: Message) -> None:
        self.draw(Suggestion(0, False, reason))

    def draw(self, found: Suggestion) -> None:
        self._reason.setText(tr(found.reason))
        self._sample.setText(tr("On a sample of {n:,} rows", n=found.rows) * found.sampled)
        self._accept.setVisible(found.advised is not None)
        ui.retitle(self._accept, tr("Use k = {k}", k=found.advised))
        now, reach = self.workspace.pane.kmeans.k, self._reach.value()
        for name, chart in self._charts.items():
            scores = dict(zip(found.ks, getattr(found, name), strict=True))
            last, bar = reach, None
            if name == "stability":  # which is measured for fewer ks
                tested = (k for k, score in scores.items() if score >= 0)
                last, bar = max([min(reach, RESAMPLED_KS + 1), *tested]), STABLE
            ks, title = np.arange(1.0, last + 1), SCORES[name][0]
            values = np.array([scores.get(k, np.nan) for k in ks.tolist()])
            curve = Curve(title, K, ks, values, found.advised, now, bar=bar, height=PLOT_HEIGHT)
            chart.show_chart(curve)

    def _use(self, k: float) -> None:
        self.workspace.change(Message("Choose k"), "kmeans.k", int(k))

    def _take_advice(self) -> None:
        """Make way for the summary of the groups that it leads to."""
        if self.value and self.value.advised:
            self._use(self.value.advised)
            self._close()

    def _close(self) -> None:
        self.workspace.display.toggle("aid")


def _sweep(dataset: Dataset, pane: Pane, reach: int) -> Iterator[Suggestion]:
    space, settings = prepare(dataset, pane.features, clustering=True), pane.kmeans
    if not space.X.size:
        raise InputError("There are no points to cluster.")
    X = space.X[space.drawn_by_weight()]
    return sweep(X, range(1, reach + 1), settings.seed, metric=settings.metric, p=settings.p)
