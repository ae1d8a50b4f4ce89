"""Replacing the scene: with an empty canvas, a sample, a file or what is pasted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QSpinBox

from nearfield.analysis.numbering import numbered_by_class
from nearfield.analysis.run import with_names_on_rows
from nearfield.data.limits import MOST_ROWS
from nearfield.data.reading import FORMATS, PACKED_ENDINGS
from nearfield.data.reading.numerals import marks_of
from nearfield.data.reading.photographs import PHOTO_ENDINGS, is_photo_file, photo_table
from nearfield.data.samples import GENERATORS, Generator, Sample
from nearfield.data.table import Table
from nearfield.files import stamp_of
from nearfield.messages import Message
from nearfield.scene.changes import cleared, with_setting
from nearfield.scene.columns import as_is, with_roles_anew
from nearfield.scene.dataset import Dataset
from nearfield.scene.file import ENDING
from nearfield.scene.opening import is_scene_file, open_scene, source_file, table_scene
from nearfield.scene.photos import photo_scene
from nearfield.scene.scene import TEXTBOOK, Scene
from nearfield.scene.settings import KMeansSettings, Pane
from nearfield_desktop import preferences
from nearfield_desktop.commands.command import Shell
from nearfield_desktop.commands.saving import after_asking
from nearfield_desktop.dialogs.dialog import Dialog, ask_to_read
from nearfield_desktop.dialogs.preview import PreviewDialog
from nearfield_desktop.render.images import grid_of
from nearfield_desktop.state.display import Origin
from nearfield_desktop.state.workspace import Notice
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.controls import Picker
from nearfield_desktop.workers import Refusal

SAMPLE_SIZE = 600
TABLE_KINDS = {kind.title: kind.endings for kind in FORMATS.values()}
TABLE_KINDS[Message("Packed tables")] = PACKED_ENDINGS


class GenerateDialog(Dialog):
    def __init__(self, window: Shell) -> None:
        super().__init__(window, Message("Generate a sample"))
        titles = {name: generator.title for name, generator in GENERATORS.items()}
        self._window, self.shape = window, Picker(Message("Shape"), titles, next(iter(titles)))
        self.count = QSpinBox(minimum=1, maximum=MOST_ROWS, value=SAMPLE_SIZE)
        self.count.setMinimumWidth(220)
        self.noise = ui.slider(tr("Noise"), 0, 100)
        self.seed = QSpinBox(maximum=99_999)
        self.shape.currentIndexChanged.connect(self._suggest_noise)
        self._suggest_noise()
        rows = ui.form(
            (Message("Shape"), self.shape),
            (Message("Points"), self.count),
            (Message("Noise"), self.noise),
            (Message("Seed"), self.seed),
        )
        self.lay_out(rows, confirm=Message("Generate"))

    def confirm(self) -> None:
        settings = (self.count.value(), self.noise.value() / 100, self.seed.value())
        generate(self._window, GENERATORS[self.shape.value], *settings)

    def _suggest_noise(self) -> None:
        self.noise.setValue(round(100 * GENERATORS[self.shape.value].noise))


def first_scene() -> Scene:
    """Return the sample that the window opens on."""
    table = GENERATORS["blobs"].make(SAMPLE_SIZE, 0.45, 0)
    return numbered_by_class(Scene(Dataset.of(table), (Pane(kmeans=TEXTBOOK),)))


def new_canvas(window: Shell) -> None:
    def start() -> None:
        (workspace := window.workspace).tasks.cancel("open")
        workspace.document.load(Scene.blank(workspace.pane.algorithm), Message("Untitled"))
        window.toolbox.take("brush")

    after_asking(window, start)


def load(
    window: Shell,
    name: str | Message,
    make: Callable[[], Scene],
    then: Callable[[], object] = lambda: None,
    refuse: Refusal | None = None,
) -> None:
    """Make a scene on a worker and show it. If that fails, the current work stays."""

    def show(scene: Scene) -> None:
        def replace_scene() -> None:
            window.workspace.document.load(scene, name)
            then()

        after_asking(window, replace_scene)

    title, tasks = Message("Opening {name}…", name=name), window.workspace.tasks
    tasks.start(title, lambda: with_names_on_rows(make()), show, slot="open", refuse=refuse)


def generate(
    window: Shell,
    generator: Generator,
    size: int = SAMPLE_SIZE,
    noise: float | None = None,
    seed: int = 0,
) -> None:
    make = partial(generator.make, size, generator.noise if noise is None else noise, seed)
    load(window, generator.title, _with_these_settings(window, make))


def open_sample(window: Shell, sample: Sample) -> None:
    make = _with_these_settings(window, sample.load)
    load(window, sample.title, make, lambda: window.workspace.notify(Notice(sample.credit)))


def _with_these_settings(window: Shell, make: Callable[[], Table]) -> Callable[[], Scene]:
    """A sample is something to try the current settings on, with nothing prepared or refined."""
    shown = window.workspace.scene
    panes = (Pane(kmeans=TEXTBOOK),) if shown.dataset.photo else [*map(_by_the_book, shown.panes)]

    def scene() -> Scene:
        dataset = Dataset.of(make())
        return Scene(dataset, tuple(_for_sample(pane, dataset) for pane in panes))

    return scene


def _for_sample(pane: Pane, dataset: Dataset) -> Pane:
    """Drop all that a pane says of another table's rows and columns."""
    pane = replace(as_is(pane, dataset), mode=pane.algorithm)
    pane = cleared(pane, "features", "named_rows", "earlier", "label", "settled")
    return with_roles_anew(cleared(pane, "view.title", "view.top"), dataset)


def _by_the_book(pane: Pane) -> Pane:
    """What an opened table had by default was not the user's choice."""
    if pane.features.preset.is_textbook:
        return pane
    if pane.kmeans.start == KMeansSettings.start:
        pane = with_setting(pane, "kmeans.start", TEXTBOOK.start)
    return with_setting(pane, "kmeans.refine", TEXTBOOK.refine)


def open_file(window: Shell, path: Path, read: Callable[[], Scene] | None = None) -> None:
    stamp = stamp_of(path)  # before reading, to miss no change
    workspace, mode = window.workspace, window.workspace.pane.algorithm

    def then() -> None:
        preferences.remember(path)
        if is_scene_file(path):  # Save goes back to it
            workspace.document.path, workspace.document.stamp = path.absolute(), stamp
        window.toolbox.take("move")
        source = workspace.scene.dataset.table.source
        if source.format and (found := source_file(source, [path])):
            workspace.announce(Origin.of_file(found, source.format))

    refuse = _offering_preview(window, Origin.of_file(path), then) if _may_be_text(path) else None
    load(window, path.name, read or partial(open_scene, path, mode), then, refuse)


def _may_be_text(path: Path) -> bool:
    """Whether a file that was refused could be read with another separator, header or encoding."""
    others = {end for name, kind in FORMATS.items() if name != "text" for end in kind.endings}
    if is_scene_file(path) or is_photo_file(path):
        return False
    try:
        return path.suffix.lower() not in others and path.is_file() and path.stat().st_size > 0
    except OSError:
        return False


def offered(data: QMimeData) -> Path | Literal["picture"] | None:
    """Say what a drop or the clipboard has to open. Spreadsheets add a picture to their cells."""
    if url := next((url for url in data.urls() if url.isLocalFile()), None):
        return Path(url.toLocalFile())
    are_cells = any(mark in data.text() for mark in "\t\n") or marks_of(data.text())
    return "picture" if data.hasImage() and not are_cells else None


def open_offered(window: Shell, data: QMimeData) -> bool:
    what, name = offered(data), Message("Pasted picture")
    if isinstance(what, Path):
        open_file(window, what)
    elif what:
        image = QImage(data.imageData())
        load(window, name, lambda: photo_scene(photo_table(grid_of(image, name))))
    return what is not None


def paste_cells(window: Shell) -> None:
    data = QGuiApplication.clipboard().mimeData()
    if data and open_offered(window, data):
        return
    text, mode = QGuiApplication.clipboard().text(), window.workspace.pane.algorithm
    if not text.strip():
        window.workspace.complain(Message("There is nothing to paste. Copy some cells first."))
        return
    origin = Origin.of_text(text)

    def then() -> None:
        window.toolbox.take("move")
        window.workspace.announce(origin)

    refuse = _offering_preview(window, origin, then)
    load(window, origin.name, lambda: table_scene(origin.read(), mode), then, refuse)


def _offering_preview(window: Shell, origin: Origin, then: Callable[[], object]) -> Refusal:
    workspace = window.workspace

    def take(table: Table) -> None:
        load(window, origin.name, partial(table_scene, table, workspace.pane.algorithm), then)

    preview = partial(PreviewDialog, window, workspace.tasks, origin, None, take)
    offer = Message("Choose how to read it…"), lambda: preview().open()
    return lambda message: workspace.notify(Notice(message, is_problem=True, offer=offer))


def ask_for_file(window: Shell) -> None:
    each = TABLE_KINDS | {Message("Photographs"): PHOTO_ENDINGS, Message("Scenes"): (ENDING,)}
    every = [ending for endings in each.values() for ending in endings]
    kinds = {Message("Tables, photographs and scenes"): every, **each, Message("All files"): [""]}
    ask_to_read(window, Message("Open"), kinds, lambda path: open_file(window, path))


def ask_for_table(window: Shell, title: Message, then: Callable[[Path], object]) -> None:
    every = [ending for endings in TABLE_KINDS.values() for ending in endings]
    ask_to_read(window, title, {Message("Tables"): every, Message("All files"): [""]}, then)
