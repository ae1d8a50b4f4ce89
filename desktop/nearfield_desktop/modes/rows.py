"""The rows of controls that the modes have in common."""

from collections.abc import Callable

from PySide6.QtWidgets import QLayout, QWidget

from nearfield.messages import Message
from nearfield.metrics import METRICS
from nearfield.scene.changes import setting
from nearfield.scene.settings import Pane
from nearfield_desktop.text import tr
from nearfield_desktop.widgets.controls import Choice, Number, Setting, Slider
from nearfield_desktop.widgets.layout import column, label, row
from nearfield_desktop.workspace import Workspace

PANEL_MARGINS = (15, 10, 15, 10)
P_STOPS = (*(tenths / 10 for tenths in range(1, 31)), 3.5, 4, 5, 6, 8, 10, 15, 20, 50, 100)


def k_row(workspace: Workspace, k: Setting, slider_reaches: int, *beside: QWidget) -> QLayout:
    number = Number(workspace, k)
    number.setProperty("kind", "strong")
    number.setMaximumWidth(60)
    slider = Slider(workspace, k, range(1, slider_reaches + 1))
    return column(
        row(label(tr(k.title), "strong"), None, number, *beside, spacing=14), slider, spacing=6
    )


def metric_rows(
    workspace: Workspace,
    section: str,
    conflict: Callable[[Pane, str], Message | None] = lambda pane, metric: None,
) -> list[tuple[Message, QWidget | QLayout]]:
    """Return the form rows for the metric and p of a pane's `section`, such as "knn"."""

    def has_no_p(pane: Pane) -> Message | None:
        is_minkowski = setting(pane, f"{section}.metric") == "minkowski"
        return None if is_minkowski else Message("Only the Minkowski distance has a power p.")

    metric = Setting(f"{section}.metric", Message("Distance"))
    p = Setting(f"{section}.p", Message("Power p"), blocked=has_no_p)
    titles = {name: kind.title for name, kind in METRICS.items()}
    number = Number(workspace, p, decimals=2)
    number.setMaximumWidth(54)
    return [
        (metric.title, Choice(workspace, metric, titles, conflict)),
        (p.title, row(Slider(workspace, p, P_STOPS), number)),
    ]
