"""KNN mode."""

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.views.probe import pin_at
from nearfield.arrays import Floats
from nearfield.messages import Message
from nearfield.scene.settings import Pin
from nearfield_desktop.modes.controls import ScorePanel
from nearfield_desktop.modes.knn.controls import KnnControls
from nearfield_desktop.modes.knn.picture import main_settings, picture, summary, track
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.render.frame import Drawing, ProbeRules
from nearfield_desktop.render.picture import Snapshot


def _wanted_tool(snapshot: Snapshot, has_chosen: bool) -> str | None:
    """There are labelled points, and the user has shown no wish to paint more."""
    dataset = snapshot.result.space.dataset
    return None if has_chosen or dataset.edited or dataset.table.label is None else "move"


def _pin_at(snapshot: Snapshot, place: Floats) -> Pin | None:
    return pin_at(snapshot.result.space, snapshot.projection, place, snapshot.viewport.pixel)


def _pinned_place(snapshot: Snapshot) -> Floats | None:
    pinned = snapshot.result.pinned if isinstance(snapshot.result, KnnResult) else None
    return None if pinned is None else pinned.place(snapshot.projection)


MODE = Mode(
    Message("KNN"),
    Drawing(
        picture,
        track,
        summary,
        plays=lambda pane: pane.knn.timeline is not None,
        wanted_tool=_wanted_tool,
        probe=ProbeRules(_pin_at, _pinned_place),
        follows_pointer=lambda pane: True,
        colours_classes=True,
    ),
    KnnControls,
    lambda workspace: ScorePanel(workspace, "knn", Message("Cross-validated accuracy")),
    main_settings,
)
