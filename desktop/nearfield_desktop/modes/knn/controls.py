"""The settings of KNN."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from nearfield.analysis.knn import KnnResult
from nearfield.messages import InputError, Message
from nearfield.neighbors.model import SEARCHES, conflict
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield.scene.columns import with_target
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import Pane
from nearfield.summary.predictions import SCHEMES
from nearfield_desktop.modes.controls import (
    DISTANCE,
    K_STOPS,
    PANEL_MARGINS,
    TARGET,
    WEIGHTING,
    K,
    MetricField,
    TuningSwitch,
    WeightsField,
    k_row,
    metric_of,
    more_button,
    titles,
    turn_into_classes,
)
from nearfield_desktop.playback import AT_END
from nearfield_desktop.state.display import VIEWS
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Check, Choice, Number, Picker, Setting, change_of


def _has_no_tree(pane: Pane) -> Message | None:
    if pane.knn.search != "brute":
        return None
    return Message("Brute force has no tree: it measures every point.")


def _has_no_regions(pane: Pane) -> Message | None:
    return None if pane.view.regions else Message("The regions are switched off in the View menu.")


BALANCED = Setting(
    "knn.balanced",
    Message("Treat classes equally"),
    Message("A rare class's votes count for more, so that more of its rows are found."),
)
FOLDS = Setting(
    "knn.folds",
    Message("Scored on"),
    Message("Each class is spread evenly over the folds. All that is learned is learned in each."),
)
SEARCH = Setting("knn.search", Message("Search"), Message("All find the same neighbours."))
LEAF_SIZE = Setting(
    "knn.leaf_size", Message("Leaf size"), Message("The most points in a leaf."), _has_no_tree
)
SHOW_SEARCH = Setting(
    "knn.show_search",
    Message("Show the search"),
    Message("Draw the tree, and step through the search for the pinned probe."),
    _has_no_tree,
)
SHADING = Setting(
    "view.shading",
    Message("Shade by margin"),
    Message("The closer the vote, the paler the region."),
    _has_no_regions,
)
MISTAKES = Setting(
    "view.mistakes",
    Message("Ring errors"),
    Message("Ring each labelled point whose neighbours, without it, vote for another class."),
)
MORE_ROW, FOLDED_ROWS = 4, (5, 6)  # of the form


class KnnControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        leaf_size = Number(workspace, LEAF_SIZE)
        leaf_size.setMaximumWidth(50)
        self._target = Picker(TARGET, {}, None)
        self._target.picked.connect(self._predict)
        self._balanced = Check(workspace, BALANCED)
        metric = MetricField(workspace, "knn", lambda pane, to: conflict(pane.knn.search, to))
        self._form = ui.form(
            (TARGET, self._target),
            (WEIGHTING, WeightsField(workspace, "knn")),
            (DISTANCE, metric),
            (SEARCH.title, Choice(workspace, SEARCH, titles(SEARCHES), _search_conflict)),
            (FOLDS.title, Choice(workspace, FOLDS, SCHEMES)),
        )
        k = k_row(workspace, Setting("knn.k", K), K_STOPS)
        self._form.insertRow(1, ui.column(TuningSwitch(workspace, "knn", self), k))
        self._more = more_button(workspace)
        self._more.toggled.connect(self._show)
        self._form.insertRow(MORE_ROW, ui.row(self._more, self._balanced, None))
        leaves = ui.label(tr(LEAF_SIZE.title), "muted"), leaf_size
        self._searching = ui.panel(ui.row(Check(workspace, SHOW_SEARCH), None, *leaves))
        use_clusters = partial(turn_into_classes, workspace)
        self._offer = ui.push_button(tr("Use the clusters as classes"), use_clusters, "offer")
        ask = partial(workspace.display.show, "label")
        self._ask = ui.link(tr("Or label a few rows yourself"), ask)
        looks = ui.row(Check(workspace, SHADING), None, Check(workspace, MISTAKES))
        parts = self._offer, ui.row(self._ask, None), self._form, self._searching, looks
        self.setLayout(ui.column(*parts, margins=PANEL_MARGINS))
        ui.follow(self._show, workspace.changed, workspace.result_changed)

    def _show(self) -> None:
        """Painted points have no column to choose, and even classes need no balancing."""
        dataset, result = self._workspace.scene.dataset, self._workspace.result
        table = dataset.table
        names = table.roles.count("id") if dataset.classes and table.label is None else 0
        self._form.setRowVisible(0, len(table.columns) - names > MOST_PLAIN)
        is_new = table.label is None and dataset.codes.max(initial=UNLABELLED) != UNLABELLED
        columns = (*table.names, "label") if is_new else table.names  # as in `Dataset.by_id`
        self._target.offer(dict(enumerate(columns)), len(table.names) if is_new else table.label)
        codes = result.space.codes if result and result.hint else ()
        self._offer.setVisible(len(codes) > 0 and int(np.max(codes)) == UNLABELLED)
        is_blocked = VIEWS["label"].blocked(dataset, self._workspace.pane)
        self._ask.setVisible(not (self._offer.isHidden() or is_blocked))
        settings = self._workspace.pane.knn
        is_rare = isinstance(result, KnnResult) and result.has_rare_class
        self._balanced.setVisible(is_rare or settings.balanced)
        self._more.setChecked(is_open := settings.show_search or self._more.isChecked())
        self._searching.setVisible(is_open)
        for at in FOLDED_ROWS:
            self._form.setRowVisible(at, is_open)

    def _predict(self) -> None:
        workspace, title, target = self._workspace, change_of(TARGET), self._target.value
        try:
            workspace.apply(title, with_target(workspace.scene, target, workspace.active), AT_END)
        except InputError as refusal:
            workspace.complain(refusal.message)
            self._show()


def _search_conflict(pane: Pane, search: str) -> Message | None:
    metric = metric_of(pane.knn.metric, pane.knn.p)
    return conflict(search, metric) if metric else None
