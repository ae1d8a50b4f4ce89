"""Replacing the scene: with an empty canvas, a sample or a file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nearfield.data.generators import GENERATORS, Generator
from nearfield.data.reading import FORMATS
from nearfield.data.samples import Sample
from nearfield.data.table import Table
from nearfield.messages import Message
from nearfield.scene.changes import with_columns_anew
from nearfield.scene.dataset import Dataset
from nearfield.scene.file import ENDING
from nearfield.scene.opening import open_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import FeatureSettings
from nearfield_desktop.dialogs.dialog import ask_to_read
from nearfield_desktop.saving import after_asking
from nearfield_desktop.workspace import Notice

if TYPE_CHECKING:
    from nearfield_desktop.window import Window

SAMPLE_SIZE = 600


def first_scene() -> Scene:
    """Return the sample that the window opens on."""
    return Scene.of(GENERATORS["blobs"].make(SAMPLE_SIZE, 0.45, 0))


def new_canvas(window: "Window") -> None:
    def start() -> None:
        window.workspace.tasks.cancel("open")
        window.workspace.document.load(Scene.blank(window.workspace.pane.mode), Message("Untitled"))
        window.toolbox.take("brush")

    after_asking(window, start)


def load(
    window: "Window",
    name: str | Message,
    make: Callable[[], Scene],
    then: Callable[[], object] = lambda: None,
) -> None:
    """Make a scene on a worker and show it. If that fails, the current work stays."""

    def show(scene: Scene) -> None:
        def replace_scene() -> None:
            window.workspace.document.load(scene, name)
            then()

        after_asking(window, replace_scene)

    window.workspace.tasks.start(Message("Opening {name}…", name=name), make, show, slot="open")


def generate(
    window: "Window",
    generator: Generator,
    size: int = SAMPLE_SIZE,
    noise: float | None = None,
    seed: int = 0,
) -> None:
    spread = generator.noise if noise is None else noise
    load(
        window,
        generator.title,
        _with_these_settings(window, lambda: generator.make(size, spread, seed)),
    )


def open_sample(window: "Window", sample: Sample) -> None:
    make = _with_these_settings(window, sample.load)
    load(window, sample.title, make, lambda: window.workspace.notify(Notice(sample.credit)))


def _with_these_settings(window: "Window", make: Callable[[], Table]) -> Callable[[], Scene]:
    """A sample is something to try the current settings on."""
    panes = tuple(
        with_columns_anew(replace(pane, features=FeatureSettings()))
        for pane in window.workspace.scene.panes
    )
    return lambda: Scene(Dataset.of(make()), panes)


def open_file(
    window: "Window", path: Path, adjust: Callable[[Scene], Scene] = lambda scene: scene
) -> None:
    mode = window.workspace.pane.mode
    load(
        window,
        path.name,
        lambda: adjust(open_scene(path, mode)),
        lambda: window.toolbox.take("move"),
    )


def ask_for_file(window: "Window") -> None:
    each = {kind.title: kind.endings for kind in FORMATS.values()} | {Message("Scenes"): (ENDING,)}
    every = [ending for endings in each.values() for ending in endings]
    kinds = {Message("Tables and scenes"): every, **each, Message("All files"): [""]}
    ask_to_read(window, Message("Open"), kinds, lambda path: open_file(window, path))
