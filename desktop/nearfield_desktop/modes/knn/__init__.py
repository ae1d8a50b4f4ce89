"""KNN mode."""

from dataclasses import replace

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.views.probe import pin_at
from nearfield.arrays import Floats
from nearfield.messages import Message
from nearfield.scene.settings import Pane, Pin
from nearfield.summary.classification import accuracy_headline
from nearfield_desktop.modes.controls import ScorePanel
from nearfield_desktop.modes.folds import SHOW_FOLDS
from nearfield_desktop.modes.knn.controls import KnnControls
from nearfield_desktop.modes.knn.picture import main_settings, picture, summary, track
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.render.frame import Drawing, ProbeRules
from nearfield_desktop.render.picture import Snapshot
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.widgets.controls import Check, Setting
from nearfield_desktop.widgets.layout import follow, panel, row


def _searching(pane: Pane) -> Message | None:
    return Message("The timeline shows the search.") if pane.knn.show_search else None


def _searching_or_learning(pane: Pane) -> Message | None:
    learning = Message("The timeline shows the learning.") if pane.knn.show_learning else None
    return _searching(pane) or learning


SHOW_LEARNING = Setting(
    "knn.show_learning",
    Message("Watch it learn"),
    Message("Play the rows drawing apart by class as the distance is learned."),
    _searching,
)


def _wanted_tool(snapshot: Snapshot, has_chosen: bool) -> str | None:
    """There are labelled points, and the user has shown no wish to paint more."""
    dataset = snapshot.result.space.dataset
    return None if has_chosen or dataset.edited or dataset.table.label is None else "move"


def _pin_at(snapshot: Snapshot, place: Floats) -> Pin | None:
    return pin_at(snapshot.result.space, snapshot.projection, place, snapshot.viewport.pixel)


def _pinned_place(snapshot: Snapshot) -> Floats | None:
    pinned = snapshot.result.pinned if isinstance(snapshot.result, KnnResult) else None
    return None if pinned is None else pinned.place(snapshot.projection)


def _score_panel(workspace: Workspace) -> ScorePanel:
    name = Message("Cross-validated accuracy")
    learning = Check(workspace, SHOW_LEARNING)
    folds = Check(workspace, replace(SHOW_FOLDS, blocked=_searching_or_learning))
    shown = panel(row(folds, None, learning))

    def offer() -> None:
        is_learned = workspace.result is not None and workspace.result.space.embedding is not None
        learning.setVisible(is_learned or workspace.pane.knn.show_learning)

    follow(offer, workspace.result_changed)
    return ScorePanel(workspace, name, accuracy_headline, shown)


MODE = Mode(
    Message("KNN"),
    Drawing(
        picture,
        track,
        summary,
        plays=lambda pane: pane.knn.show_search or pane.knn.show_folds or pane.knn.show_learning,
        wanted_tool=_wanted_tool,
        probe=ProbeRules(_pin_at, _pinned_place),
        follows_pointer=lambda pane: True,
        colours_classes=True,
    ),
    KnnControls,
    _score_panel,
    main_settings,
)
