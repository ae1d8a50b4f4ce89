"""The objective, and each cluster's size and centre, at the step on screen."""

import numpy as np
from PySide6.QtWidgets import QWidget

from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield_desktop.modes.kmeans.picture import Shown
from nearfield_desktop.modes.rows import PANEL_MARGINS
from nearfield_desktop.text import figure, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.chart import Chart
from nearfield_desktop.widgets.grid import Cells, Grid
from nearfield_desktop.widgets.layout import column, label
from nearfield_desktop.workspace import Workspace


class ResultTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._on_show: tuple[object, ...] = ()
        self._name, self._value = label(kind="small"), label(kind="figure")
        self._chart = Chart(tr("Objective"))
        self._chart.setFixedHeight(105)
        self._chart.hideAxis("left")
        self._chart.getAxis("bottom").setStyle(showValues=False)
        self._curve, self._dot = self._chart.plot(), self._chart.plot()
        self._clusters = Grid(tr("Clusters"))
        self.setLayout(
            column(
                self._name,
                self._value,
                self._chart,
                6,
                self._clusters,
                spacing=0,
                margins=PANEL_MARGINS,
            )
        )
        workspace.frame_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        frame = self._workspace.frame
        result, shown = (frame.look.result, frame.picture.detail) if frame else (None, None)
        if not (frame and isinstance(result, KMeansResult) and isinstance(shown, Shown)):
            self._clear()
            return
        on_show = (result, shown.index, frame.look.pane.cluster_names, frame.look.theme)
        if on_show == self._on_show:
            return
        self._on_show = on_show
        objective = shown.step.objective
        self._name.setText(tr(result.metric.kind.objective))
        self._value.setText("–" if objective is None else figure(objective, 5))
        self._plot(result, shown.index)
        names, sizes = cluster_names(frame.look.pane), shown.sizes
        centres = result.space.scaling.inverse_transform(shown.step.centres)

        def cell(row: int, at: int) -> str:
            if at >= 2:
                return figure(centres[row, at - 2], 3)
            return (names[row], "–" if sizes is None else f"{sizes[row]:,}")[at]

        headers = ["", tr("Points"), *result.space.names]
        self._clusters.show_cells(
            Cells(headers, min(len(centres), len(names)), cell, frame.picture.palette)
        )

    def _plot(self, result: KMeansResult, index: int) -> None:
        accent = appearance().theme.accent
        points = [
            (at, step.objective)
            for at, step in enumerate(result.steps)
            if step.objective is not None
        ]
        whole = np.array(points).reshape(-1, 2)
        past = whole[whole[:, 0] <= index]
        self._curve.setData(past, pen={"color": accent, "width": 2})
        self._dot.setData(
            past[-1:], pen=None, symbol="o", symbolSize=7, symbolPen=None, symbolBrush=accent
        )
        if len(whole):
            (left, low), (right, high) = whole.min(axis=0), whole.max(axis=0)
            self._chart.setRange(xRange=(left, right), yRange=(low, high), padding=0.07)

    def _clear(self) -> None:
        self._on_show = ()
        self._name.setText(tr("Objective"))
        self._value.setText("–")
        self._curve.clear()
        self._dot.clear()
        self._clusters.show_cells(Cells())
