"""KNN mode."""

from nearfield.messages import Message
from nearfield_desktop.canvas.drawing import Drawing
from nearfield_desktop.modes.knn.controls import controls
from nearfield_desktop.modes.knn.picture import picture
from nearfield_desktop.modes.mode import Mode
from nearfield_desktop.playback import Track

MODE = Mode(
    Message("KNN"),
    Drawing(picture, lambda result: Track(), lambda result: None, colours_classes=True),
    controls,
    (),
)
