"""The table of modes. Each has a folder for its controls, its picture and its results."""

from nearfield.scene.settings import ModeName
from nearfield_desktop.modes import kmeans, knn, regression
from nearfield_desktop.modes.mode import Mode

MODES: dict[ModeName, Mode] = {
    "kmeans": kmeans.MODE,
    "knn": knn.MODE,
    "regression": regression.MODE,
}
DRAWINGS = {str(name): mode.drawing for name, mode in MODES.items()}
