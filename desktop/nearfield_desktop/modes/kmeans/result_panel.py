"""The clusters' sizes and the objective, at the step on screen."""

import numpy as np
from PySide6.QtWidgets import QLayout, QSizePolicy

from nearfield.analysis.kmeans import cluster_names
from nearfield.analysis.rows import Group
from nearfield.analysis.views.recolouring import cluster_colours
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PERCENT, Notation, Ruler
from nearfield.charts.scores import Bars
from nearfield.messages import Message
from nearfield_desktop.modes.controls import PANEL_MARGINS, turn_into_classes
from nearfield_desktop.modes.kmeans.charts import ObjectivePanel, StepPanel
from nearfield_desktop.modes.kmeans.picture import Shown
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.layout import ElidedLabel, column, label, link, row
from nearfield_desktop.widgets.sketch_view import SketchView

CHART_HEIGHT, LEAST_BARS = 82, 44


class KMeansResultPanel(StepPanel):
    """It fits the room that the settings leave by shrinking the bars."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._sizes, self._passing = SketchView(clickable=True), ElidedLabel("small")
        self._sizes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._sizes.chosen.connect(lambda number: workspace.select_group(Group("cluster", number)))
        self._passing.setAccessibleName(tr("Step of the sizes"))
        self._objective = ObjectivePanel(workspace, CHART_HEIGHT)
        self._saved = label(kind="small")
        self._starts = link(tr("Try 100 starts"), self._try_starts)
        self._to_classes = link(
            tr("Turn into classes for KNN"), lambda: turn_into_classes(workspace)
        )
        self._to_classes.setToolTip(
            as_tooltip(tr("Label each point with its cluster. Any known classes stay as a column."))
        )
        layout = column(
            *(self._passing, self._sizes, self._objective, self._saved),
            *(row(self._starts, None, self._to_classes, spacing=0), None),
            spacing=2,
            margins=(*PANEL_MARGINS[:3], 0),
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)

    def show_step(self, shown: Shown | None) -> None:
        workspace, zoom = self.workspace, appearance().zoom
        has_timeline = workspace.display.view in ("points", "picture")
        for each in (self._starts, self._to_classes):
            each.setEnabled(shown is not None and not workspace.pane.is_practice)
            each.setVisible(workspace.scene.dataset.photo is None)
        is_passing = shown is not None and shown.step.kind != "done" and not has_timeline
        self._passing.setText(tr("Still changing: {step}", step=shown.step.title) if shown else "")
        self._passing.setVisible(is_passing)
        # Beside the elbow, the curve by round would be taken for it.
        has_chart = has_timeline and workspace.pane.view.chart != "k"
        self._objective.chart.setVisible(has_chart)
        steps = shown.result.steps if shown else ()
        self._saved.setVisible(is_elkan := any(step.saved is not None for step in steps))
        lines = (self.fontMetrics().height() + 6) * (2 + is_passing + is_elkan)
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
        self.workspace.change(Message("Try 100 starts"), "view.chart", "starts")
        self.workspace.display.show("points")
