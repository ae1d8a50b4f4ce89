"""The Data menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.views.projection import can_be_mapped
from nearfield.data.photograph import draw_balloons
from nearfield.data.reading.photographs import photo_table
from nearfield.data.row_images import possible_shapes
from nearfield.messages import Message
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import by_location, narrowed, widened, with_preparation
from nearfield.scene.dataset import Dataset
from nearfield.scene.photos import ONLY_FOR_TABLES, photo_scene
from nearfield.scene.preparing import chosen_columns, location_columns
from nearfield.scene.settings import Pane
from nearfield_desktop.commands import export as exporting
from nearfield_desktop.commands import opening
from nearfield_desktop.commands.command import Command, Menu, Reason, Shell, toggle
from nearfield_desktop.dialogs.columns import (
    PREPARATIONS,
    ColumnsDialog,
    Picker,
    change_pane,
    why_no_filling,
)
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.text import tr
from nearfield_desktop.widgets.layout import form, label

# The Preparation menu: how a table's columns become the numbers that a model sees.


def changing(title: Message, change: Callable[[Pane, Dataset], Pane]) -> Callable[[Shell], None]:
    return lambda window: change_pane(window.workspace, title, change)


def _preparation(name: str) -> Command:
    return Command(
        PREPARATIONS[name],
        changing(Message("Change the preparation"), partial(with_preparation, scale=name)),
        checked=lambda window: window.workspace.pane.features.scale == name,
    )


def _is_filled(window: Shell) -> bool:
    features = window.workspace.pane.features
    return features.automatic or features.fill is not None


def _fill(window: Shell) -> None:
    window.workspace.change(FILL.title, "features.fill", None if _is_filled(window) else "median")


def far_ids(window: Shell) -> tuple[int, ...]:
    result = window.workspace.live.finished_result
    return result.far if isinstance(result, KMeansResult) else ()


def _set_aside(window: Shell) -> None:
    aside = {*window.workspace.pane.features.aside, *far_ids(window)}
    window.workspace.change(SET_ASIDE.title, "features.aside", tuple(sorted(aside)))


def _why_not_by_location(window: Shell) -> Message | None:
    pane, dataset = window.workspace.pane, window.workspace.scene.dataset
    if pane.settings.has_target or pane.settings.needs_classes:
        return Message("This is for k-means.")
    if (places := location_columns(dataset, dataset.feature_columns)) is None:
        return Message("No two features are latitude and longitude.")
    is_done = pane.features.automatic and {*chosen_columns(dataset, pane.features)} == {*places}
    return Message("Only latitude and longitude are fitted.") if is_done else None


PREPARE = {name: _preparation(name) for name in PREPARATIONS}
FILL = Command(
    Message("Fill missing values with the median"),
    _fill,
    checked=_is_filled,
    blocked=lambda window: why_no_filling(window.workspace.pane),
)
SET_ASIDE = Command(
    Message("Set far rows aside"),
    _set_aside,
    blocked=lambda window: None if far_ids(window) else Message("No far row takes a cluster."),
)
BRING_BACK = Command(
    _BACK := Message("Bring back the rows set aside"),
    changing(_BACK, lambda pane, _: with_setting(pane, "features.aside", ())),
    blocked=lambda window: (
        None if window.workspace.pane.features.aside else Message("No row is set aside.")
    ),
)
BY_LOCATION = Command(
    _LOCATION := Message("Cluster by location"),
    changing(_LOCATION, by_location),
    blocked=_why_not_by_location,
)

ENTRIES = [*PREPARE.values(), None, FILL, SET_ASIDE, BRING_BACK]


# The commands of a photograph.


def for_photos(window: Shell) -> Message | None:
    return None if window.workspace.scene.dataset.photo else Message("This is for a photograph.")


def for_tables(window: Shell) -> Message | None:
    return ONLY_FOR_TABLES if window.workspace.scene.dataset.photo else None


def _export(title: Message, ending: str, suffix: str) -> Command:
    def ask(window: Shell) -> None:
        export = exporting.current_export(window.workspace)
        named = f"-{export.pane.kmeans.k}-{suffix}"
        exporting.ask_to_export(window, Message("Export the picture"), export, [ending], named)

    return Command(title, ask, blocked=for_photos)


SAMPLE = Command(
    _BALLOONS := Message("Balloons (a picture)"),
    partial(opening.load, name=_BALLOONS, make=lambda: photo_scene(photo_table(draw_balloons()))),
)
EXPORT = Menu(
    Message("Export the picture"),
    [
        _export(Message("Recoloured, at full size…"), ".png", "colours"),
        _export(Message("The run, as a GIF…"), ".gif", "colours"),
        _export(Message("The palette…"), ".gpl", "colours"),
        _export(Message("The cluster of each pixel…"), ".npy", "labels"),
    ],
    "image-outline",
)


# Saying what shape of image the rows are.


class ImageShapeDialog(Dialog):
    """`then` gets the width: None to guess it, and 0 where the rows are not images."""

    def __init__(
        self,
        parent: QWidget,
        heights: dict[int, int],
        width: int | None,
        then: Callable[[int | None], object],
    ) -> None:
        super().__init__(parent, Message("Rows as images"))
        options = {None: Message("Automatic"), 0: Message("They are not images")}
        for across, down in heights.items():
            options[across] = Message("{width} wide and {height} high", width=across, height=down)
        self._then = then
        self.shape = Picker(Message("Shape"), options, width if width in options else None)
        note = tr("Each feature is one grey pixel, line by line from the top left.")
        fields = form((self.shape.title, self.shape))
        self.lay_out(fields, label(note, "small", wrap=True), confirm=Message("OK"))

    def confirm(self) -> None:
        self._then(self.shape.value)


# The Data menu.


def _fit(title: Message, change: Callable[[Pane, Dataset], Pane], blocked: Reason) -> Command:
    """Finding the axes again means preparing the table, which is work for a worker."""

    def run(window: Shell) -> None:
        workspace = window.workspace
        dataset, pane = workspace.scene.dataset, workspace.pane

        def apply(changed: Pane) -> None:
            if workspace.scene.dataset is dataset and workspace.pane.inputs() == pane.inputs():
                change_pane(workspace, title, lambda *_: changed)

        workspace.tasks.start(title, lambda: change(pane, dataset), apply, slot="fit")

    return Command(title, run, blocked=blocked)


def _cannot_narrow(window: Shell) -> Message | None:
    pane, result = window.workspace.pane, window.workspace.result
    if pane.settings.has_target:
        return Message("In Regression mode, choose the columns on the right.")
    if result is None or len(result.space.columns) <= 2 or result.pane.features != pane.features:
        return Message("No more than two columns are fitted.")
    unchosen = None if pane.view.columns else Message("Choose two columns as the axes first.")
    return for_tables(window) or unchosen


def _cannot_widen(window: Shell) -> Message | None:
    return None if window.workspace.pane.features.only else Message("All features are fitted.")


def _cannot_read_again(window: Shell) -> Message | None:
    return None if window.workspace.origin else Message("This is for a table that you opened.")


def _cannot_map(window: Shell) -> Message | None:
    result = window.workspace.result
    if window.workspace.pane.settings.has_target:
        return Message("In Regression mode, choose the columns on the right.")
    if result is None or not can_be_mapped(result.space):
        return Message("A map needs more than two features.")
    return None


def _cannot_be_images(window: Shell) -> Message | None:
    if possible_shapes(window.workspace.scene.dataset.table):
        return for_tables(window)
    return Message("The features must be numbers, and as many as fill a rectangle.")


def _choose_image_shape(window: Shell) -> None:
    workspace = window.workspace
    dialog = ImageShapeDialog(
        window,
        possible_shapes(workspace.scene.dataset.table),
        workspace.pane.view.image_width,
        lambda width: workspace.change(Message("Rows as images"), "view.image_width", width),
    )
    workspace.document.loaded.connect(dialog.reject)  # a file may finish opening behind it
    dialog.open()


PASTE = Command(
    Message("Paste cells or a picture as new data"), opening.paste_cells, ("Ctrl+Shift+V",)
)
READ_AGAIN = Command(
    Message("Change how the table is read…"), opening.read_again, blocked=_cannot_read_again
)
COLUMNS = Command(
    Message("Columns…"),
    lambda window: ColumnsDialog(window, window.workspace).open(),
    ("Ctrl+K",),
    blocked=for_tables,
)
PREPARATION = Menu(Message("Preparation"), [*ENTRIES, None, COLUMNS])
AXES = Command(Message("Choose the axes…"), lambda window: window.axes_wanted.emit())
MAP = toggle(Message("Map of neighbours"), "view.map", blocked=_cannot_map)
IMAGES = Command(Message("Rows as images…"), _choose_image_shape, blocked=_cannot_be_images)
NARROW = _fit(Message("Fit these two columns only"), narrowed, _cannot_narrow)
WIDEN = _fit(Message("Fit all features"), widened, _cannot_widen)

MENU = Menu(
    Message("&Data"),
    [
        *(PASTE, READ_AGAIN, None, COLUMNS, PREPARATION, None),
        *(AXES, MAP, NARROW, BY_LOCATION, WIDEN, None, IMAGES),
    ],
)
