"""Any file that Nearfield opens, as a scene."""

from pathlib import Path

from nearfield.data.reading import read_table
from nearfield.data.reading.photographs import is_photo_file, read_photo
from nearfield.data.table import Table
from nearfield.scene.changes import with_grouped_folds, with_tuning
from nearfield.scene.columns import with_suited_metric
from nearfield.scene.dataset import Dataset
from nearfield.scene.file import ENDING, load_scene
from nearfield.scene.photos import photo_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import AUTOMATIC, FeatureSettings, ModeName, Pane


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ENDING


def table_scene(table: Table, mode: ModeName = "kmeans") -> Scene:
    """Return a table that the user opened, with all that is automatic switched on."""
    dataset, pane = Dataset.of(table), Pane(mode, FeatureSettings(AUTOMATIC))
    pane = with_grouped_folds(with_tuning(pane, True))
    return Scene(dataset, (with_suited_metric(pane, dataset),))


def open_scene(path: Path, mode: ModeName = "kmeans") -> Scene:
    """Return a saved scene as it was, a photograph, or a table with the defaults of `mode`."""
    if is_scene_file(path):
        return load_scene(path)
    return (
        photo_scene(read_photo(path))
        if is_photo_file(path)
        else table_scene(read_table(path), mode)
    )
