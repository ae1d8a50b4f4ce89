"""The settings of KNN."""

from PySide6.QtWidgets import QWidget

from nearfield.messages import Message
from nearfield.neighbors.weights import WEIGHTS
from nearfield_desktop.modes.rows import PANEL_MARGINS, k_row, metric_rows
from nearfield_desktop.widgets.controls import Choice, Setting
from nearfield_desktop.widgets.layout import column, form, panel
from nearfield_desktop.workspace import Workspace

K = Setting("knn.k", Message("Neighbours, k"))
WEIGHTING = Setting("knn.weights", Message("Weights"))


def controls(workspace: Workspace) -> QWidget:
    weights = Choice(workspace, WEIGHTING, {name: each.title for name, each in WEIGHTS.items()})
    rows = form((WEIGHTING.title, weights), *metric_rows(workspace, "knn"))
    return panel(column(k_row(workspace, K, 50), rows, margins=PANEL_MARGINS))
