"""The settings of k-means."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from nearfield.analysis.kmeans import centre_in_use
from nearfield.arrays import Floats
from nearfield.cluster.algorithms import ALGORITHMS, conflict
from nearfield.cluster.seeding import STARTS
from nearfield.messages import Message
from nearfield.scene.changes import as_centres, with_setting, with_value
from nearfield.scene.settings import BY_HAND, LARGEST_SEED, KMeansSettings, Pane
from nearfield_desktop.modes.controls import (
    PANEL_MARGINS,
    k_row,
    metric_of,
    metric_rows,
    more_button,
)
from nearfield_desktop.modes.kmeans.picture import shown_in
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import set_icon
from nearfield_desktop.widgets.controls import Check, Choice, Number, Setting
from nearfield_desktop.widgets.layout import button, column, form, label, link, panel, row

# Offering the number of centres that survive competitive learning as k.


class SurvivorsOffer(QObject):
    """Speaks each time that the playhead reaches or passes the end of the competition."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._offered: object = None
        workspace.frame_changed.connect(self._watch)

    def _watch(self) -> None:
        workspace, shown = self._workspace, shown_in(self._workspace.frame)
        if shown is None:
            return
        result, asked = shown.result, (workspace.scene.dataset, workspace.pane.inputs())
        if workspace.document.in_gesture or asked != (result.space.dataset, result.pane):
            return
        offered, self._offered = self._offered, None
        for at, step in enumerate(result.steps[: shown.index + 1]):
            if step.survivors is not None:
                self._offered = asked
                if asked != offered:
                    notice = self._notice(step.centres[step.survivors], len(step.centres))
                    workspace.notify(replace(notice, step=at))

    def _notice(self, centres: Floats, k: int) -> Notice:
        if len(centres) == k:
            return Notice(
                Message("No centre was driven out. Raise k to see if there are more groups.")
            )
        message = Message(
            "Centres that survived the competition: {n} of {k}. The run goes on with all.",
            n=len(centres),
            k=k,
        )
        accept = partial(self._accept, self._workspace.active, centres)
        return Notice(message, offer=(Message("Use k = {k}", k=len(centres)), accept))

    def _accept(self, index: int, centres: Floats) -> None:
        """Go on from the survivors: a new competition among fewer could end elsewhere."""
        workspace = self._workspace
        pane = with_setting(workspace.scene.panes[index], "kmeans.k", len(centres))
        pane = with_value(pane, "kmeans.centres", as_centres(centres))
        scene = workspace.scene.with_pane(index, pane)
        workspace.apply(Message("Keep the survivors"), scene, workspace.from_the_start())


# The settings of k-means.


def _has_one_start(pane: Pane) -> Message | None:
    by_hand = pane.kmeans.start == BY_HAND
    return Message("Centres placed by hand give only one start.") if by_hand else None


def _has_no_batches(pane: Pane) -> Message | None:
    in_batches = pane.kmeans.algorithm == "minibatch"
    return None if in_batches else Message("Only the mini-batch algorithm has batches.")


K = Setting("kmeans.k", Message("Clusters, k"))
ALGORITHM = Setting("kmeans.algorithm", Message("Algorithm"))
START = Setting("kmeans.start", Message("Start"))
SEED = Setting("kmeans.seed", Message("Seed"), Message("The same seed always gives the same run."))
REFINE = Setting(
    "kmeans.refine",
    Message("Escape local optima"),
    Message("After k-means stops, move centres to where they help more, and keep what improves."),
)
RESTARTS = Setting(
    "kmeans.restarts",
    Message("Restarts"),
    Message("Make this many runs from different starts, and keep the best."),
    _has_one_start,
)
ROUND_LIMIT = Setting(
    "kmeans.max_rounds",
    Message("Round limit"),
    Message("Stop after this many rounds. For mini-batch, it is the number of batches."),
)
LEAST_GAIN = Setting(
    "kmeans.least_gain",
    Message("Least gain"),
    Message("Stop when a round lowers the objective by less than this share: 0.01 is 1%."),
)
BATCH_SIZE = Setting(
    "kmeans.batch_size", Message("Batch size"), Message("Points in each batch."), _has_no_batches
)
START_TITLES = {name: start.title for name, start in STARTS.items()} | {
    BY_HAND: Message("Placed by hand")
}


def run_again(workspace: Workspace) -> None:
    seed = (workspace.pane.kmeans.seed + 1) % (LARGEST_SEED + 1)
    workspace.change(Message("Run again"), SEED.path, seed)


def _conflict(settings: KMeansSettings) -> Message | None:
    metric = metric_of(settings.metric, settings.p)
    return conflict(settings.algorithm, metric) if metric else None


class KMeansControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._offer = SurvivorsOffer(self, workspace)
        self._centre = label(kind="small", wrap=True)
        self._centre.setAccessibleName(tr("Centre in use"))
        suggest = link(tr("Suggest…"), self._suggest)
        suggest.setToolTip(as_tooltip(tr("Try each k, and recommend one")))
        self._more = more_button(Message("More: seed, restarts, limits"))
        self._limits = _limits(workspace)
        self._more.toggled.connect(self._limits.setVisible)
        self._layout = column(
            k_row(workspace, K, 20, suggest),
            _choices(workspace),
            self._centre,
            3,
            Check(workspace, REFINE),
            row(self._more, None, _dice(workspace)),
            self._limits,
            spacing=5,
            margins=(*PANEL_MARGINS[:3], 5),
        )
        # Or it is drawn squashed for a moment, until the panel around it has grown.
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(self._layout)
        workspace.changed.connect(self._show)
        self._show()
        self._limits.hide()

    def _show(self) -> None:
        settings = self._workspace.pane.kmeans
        metric = metric_of(settings.metric, settings.p)
        self._centre.setText(tr(centre_in_use(settings.algorithm, metric)) if metric else "")
        self._centre.setVisible(settings.metric != "euclidean" or settings.algorithm == "medoids")

    def _suggest(self) -> None:
        display = self._workspace.display
        if not display.aid or display.view == "summary":
            display.toggle("aid")
        display.show("summary")


def _choices(workspace: Workspace) -> QLayout:
    algorithm = Choice(
        workspace,
        ALGORITHM,
        {name: algorithm.title for name, algorithm in ALGORITHMS.items()},
        lambda pane, name: _conflict(replace(pane.kmeans, algorithm=name)),
    )
    return form(
        (ALGORITHM.title, algorithm),
        (START.title, Choice(workspace, START, START_TITLES)),
        *metric_rows(
            workspace, "kmeans", lambda pane, name: _conflict(replace(pane.kmeans, metric=name))
        ),
    )


def _dice(workspace: Workspace) -> QWidget:
    dice = button(text=tr("Run again"))
    dice.setAccessibleName(dice.text())
    dice.setToolTip(as_tooltip(tr("Run again with a new seed")))
    set_icon(dice, "dice-5-outline", "muted")
    dice.clicked.connect(lambda: run_again(workspace))
    return dice


def _limits(workspace: Workspace) -> QWidget:
    def field(setting: Setting, decimals: int = 0) -> tuple[Message, QWidget]:
        number = Number(workspace, setting, decimals)
        number.setSingleStep(0.001 if decimals else 1)
        number.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        number.setMinimumWidth(44)
        return setting.title, number

    halves = (
        form(field(SEED), field(RESTARTS), field(BATCH_SIZE)),
        form(field(ROUND_LIMIT), field(LEAST_GAIN, 6)),
    )
    for half in halves:
        half.setHorizontalSpacing(6)
        half.setVerticalSpacing(3)
    return panel(row(*halves, spacing=10, margins=(0, 0, 0, 5)))
