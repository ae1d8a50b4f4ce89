"""The settings of k-means."""

from PySide6.QtWidgets import QWidget

from nearfield.cluster.seeding import STARTS
from nearfield.messages import Message
from nearfield.scene.settings import BY_HAND, LARGEST_SEED
from nearfield_desktop.modes.rows import PANEL_MARGINS, k_row, metric_rows
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import set_icon
from nearfield_desktop.widgets.controls import Check, Choice, Number, Setting
from nearfield_desktop.widgets.layout import button, column, form, label, panel, row
from nearfield_desktop.workspace import Workspace

K = Setting("kmeans.k", Message("Clusters, k"))
START = Setting("kmeans.start", Message("Start"))
SEED = Setting("kmeans.seed", Message("Seed"), Message("The same seed always gives the same run."))
REFINE = Setting(
    "kmeans.refine",
    Message("Escape local optima"),
    Message("After k-means stops, move centres to where they help more, and keep what improves."),
)


def run_again(workspace: Workspace) -> None:
    seed = (workspace.pane.kmeans.seed + 1) % (LARGEST_SEED + 1)
    workspace.change(Message("Run again"), SEED.path, seed)


def controls(workspace: Workspace) -> QWidget:
    starts = {name: start.title for name, start in STARTS.items()} | {
        BY_HAND: Message("Placed by hand")
    }
    seed = Number(workspace, SEED)
    seed.setMaximumWidth(50)
    dice = button(text=tr("Run again"))
    dice.setToolTip(as_tooltip(tr("Run again with a new seed")))
    set_icon(dice, "dice-5-outline", "muted")
    dice.clicked.connect(lambda: run_again(workspace))
    return panel(
        column(
            k_row(workspace, K, 20),
            form(
                (START.title, Choice(workspace, START, starts)), *metric_rows(workspace, "kmeans")
            ),
            row(
                Check(workspace, REFINE),
                None,
                label(tr(SEED.title), "muted"),
                seed,
                dice,
                spacing=3,
            ),
            margins=PANEL_MARGINS,
        )
    )
