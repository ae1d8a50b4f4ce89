"""Labelling: the map in the labels' colours, and the progress beside it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from nearfield.analysis.labelling import Labelling
from nearfield.analysis.result import Result
from nearfield.data.table import free_names
from nearfield.labelling.spreading import Spread
from nearfield.messages import InputError, Message
from nearfield.scene.columns import with_ignored, with_target
from nearfield.scene.dataset import NEW_LABEL
from nearfield.scene.settings import Asking
from nearfield.summary.labelling import accuracy_lines
from nearfield_desktop.modes.controls import PANEL_MARGINS
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.playback import Track
from nearfield_desktop.render.frame import MOST_RINGS, Drawing
from nearfield_desktop.render.marks import Ink, Rings
from nearfield_desktop.render.picture import Picture, Points, Snapshot, by_class
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Picker, change_of

PREDICTED_STRENGTH = 130
CHECKS = 30  # at a time: if all are right, at least 88% of the labels are
ASKING: dict[Asking, Message] = {
    "useful": Message("Most useful rows"),
    "disputed": Message("Disputed labels"),
    "random": Message("Rows at random"),
}
ASK_ABOUT, LABELS_IN = Message("Ask about"), Message("Labels in")


def picture(snapshot: Snapshot) -> Picture:
    """Given labels are bold and predicted ones faint. The row in question has a ring."""
    result, drawn = snapshot.result, replace(by_class(snapshot), legend=None)
    if not isinstance(result, Labelling):
        return drawn
    xy, theme, spread = snapshot.projection.xy, snapshot.theme, result.spread
    over = [
        Rings(xy[spread.given == code], 5, Ink(theme.surface, 1.2), drawn.palette[code])
        for code in (spread.classes.tolist() if result.given_count <= MOST_RINGS / 2 else ())
    ]
    if result.question and result.asking != "random":  # its colour would give the prediction away
        over.append(Rings(xy[[result.question.row]], 11, Ink(theme.text, 2)))
    return replace(drawn, points=snapshot.memo.call(_points, spread), over=over)


def _points(spread: Spread) -> Points:
    strength = np.where(spread.is_given, 255, PREDICTED_STRENGTH).astype(np.uint8)
    return Points(spread.labels, strength=strength)


def _ask_about(workspace: Workspace, asking: Asking) -> None:
    """Rows at random come in batches, and then the questions go on as they were."""

    def change() -> None:
        settings = workspace.pane.label
        done = settings.checked
        if asking == "random":
            workspace.change(ASK_ABOUT, "label.checks", done + CHECKS)
        else:
            workspace.change(ASK_ABOUT, "label", replace(settings, asks=asking, checks=done))
        workspace.display.show("label")

    workspace.edits.then(change)


class Progress(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._title, self._total = ui.label(kind="muted"), ui.label(kind="muted")
        self._count, self._effect = ui.label(kind="figure"), ui.label(kind="muted", wrap=True)
        self._effect.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self._asking = Picker(ASK_ABOUT, ASKING, "useful")
        self._column = Picker(LABELS_IN, {}, None)
        self._column.picked.connect(lambda: self._label_in(self._column.value))
        self._asking.picked.connect(lambda: _ask_about(workspace, self._asking.value))
        counts = ui.row(self._count, ui.column(None, self._total, 4, spacing=0), None)
        top = ui.column(self._title, counts, self._effect, spacing=2, margins=PANEL_MARGINS)
        asking = ui.form((ASK_ABOUT, self._asking), (LABELS_IN, self._column))
        asking.setContentsMargins(*PANEL_MARGINS)
        self.setLayout(ui.column(top, ui.panel(kind="rule"), asking, spacing=0))
        ui.follow(self._show, workspace.result_changed)

    def _label_in(self, at: int | None) -> None:
        """For a new column the old labels are left out, since they would give the answers away."""
        workspace, scene = self._workspace, self._workspace.scene
        try:
            if at is not None:
                scene = with_target(scene, at, workspace.active)
            elif (old := scene.dataset.table.label) is not None:
                scene = with_ignored(scene, [old])
            workspace.apply(change_of(LABELS_IN), scene, None)
        except InputError as refusal:
            workspace.complain(refusal.message)
            self._show()

    def _show(self) -> None:
        table = self._workspace.scene.dataset.table
        result, new = self._workspace.result, tr("A new column")
        if table.label is None and isinstance(result, Labelling) and result.given_count:
            (new,) = free_names([NEW_LABEL], table.names)
        self._column.offer({None: new, **dict(enumerate(table.names))}, table.label)
        if not isinstance(result, Labelling):
            return
        answers = result.answered(*ASKING)
        is_own = result.spread.is_given[np.unique(answers)].sum() == result.given_count
        self._title.setText(tr("Labelled by you") if is_own else tr("Labelled so far"))
        self._count.setText(f"{result.given_count:,}")
        self._total.setText(tr("of {n:,}", n=len(result.space.ids)))
        self._asking.setCurrentIndex([*ASKING].index(result.asking))
        if result.finished:
            self._effect.setText(tr(effect) if (effect := _effect(result)) else "")


def _effect(result: Labelling) -> Message | None:
    n, changed = result.recent, result.changed
    if result.asking == "disputed":
        return Message("Labels still in dispute: {n:,}.", n=len(result.disputes.rows))
    if n < 2:
        return None
    if changed == 1:
        return Message("Your last {n} answers changed one other row.", n=n)
    return Message("Your last {n} answers changed {changed:,} other rows.", n=n, changed=changed)


class Trust(QWidget):
    """An accuracy is claimed only from rows that were drawn at random."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._figure, self._words = ui.label(kind="figure"), ui.label(kind="muted", wrap=True)
        title = ui.label(tr("How good are the other labels?"), "muted")
        text = tr("Check {n} rows at random", n=CHECKS)
        check = ui.link(text, lambda: _ask_about(workspace, "random"))
        self._check = ui.panel(ui.row(check, None))
        self._predicted = ui.panel(
            ui.column(title, self._figure, self._words, self._check, spacing=4)
        )
        plain = partial(workspace.change, Message("Switch mode"), "mode", "knn")
        back = ui.link(tr("Back to plain KNN"), plain)
        self.setLayout(ui.column(self._predicted, None, ui.row(back, None), margins=PANEL_MARGINS))
        self._predicted.hide()
        ui.follow(self._show, workspace.result_changed)

    def _show(self) -> None:
        if not (isinstance(result := self._workspace.result, Labelling) and result.finished):
            return
        is_checking = result.asking == "random"
        estimate = None if is_checking else result.estimate
        left = Message("Rows still to check: {n}.", n=result.checks_left)
        lines = [left] if is_checking else accuracy_lines(result)
        ui.say(self._figure, f"{estimate.value:.0%}" if estimate else None)
        ui.say(self._words, Message.joined(lines))
        self._check.setVisible(not is_checking)
        self._predicted.setVisible(0 < result.given_count < len(result.space.ids))


def _summary(result: Result, beside: Sequence[Result]) -> Message | None:
    if not isinstance(result, Labelling):
        return None
    return Message("Given labels: {n:,}", n=result.given_count)


MODE = Mode(
    Message("Labelling"),
    Drawing(picture, lambda result: Track(), _summary, colours_classes=True),
    Progress,
    Trust,
    lambda pane: [],
)
