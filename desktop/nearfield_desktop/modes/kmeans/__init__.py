"""k-means mode."""

from PySide6.QtWidgets import QWidget

from nearfield.messages import Message
from nearfield_desktop.canvas.drawing import Drawing
from nearfield_desktop.modes.kmeans.controls import controls
from nearfield_desktop.modes.kmeans.picture import picture
from nearfield_desktop.modes.kmeans.track import summary, track
from nearfield_desktop.modes.mode import Mode, Tab
from nearfield_desktop.workspace import Workspace


def _result_tab(workspace: Workspace) -> QWidget:
    from nearfield_desktop.modes.kmeans.result_tab import ResultTab  # pyqtgraph is slow to import

    return ResultTab(workspace)


MODE = Mode(
    Message("k-means"),
    Drawing(picture, track, summary),
    controls,
    (Tab(Message("Result"), _result_tab),),
)
