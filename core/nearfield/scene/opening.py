"""Any file that Nearfield opens, as a scene."""

from pathlib import Path

from nearfield.data.reading import read_table
from nearfield.scene.file import ENDING, load_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import ModeName


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ENDING


def open_scene(path: Path, mode: ModeName = "kmeans") -> Scene:
    """Return a saved scene as it was, or a table with the default settings of `mode`."""
    return load_scene(path) if is_scene_file(path) else Scene.of(read_table(path), mode)
