"""The commands that change which rows and columns are fitted, and those of a photograph."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from nearfield.analysis.doubts import EDITS_LOST
from nearfield.analysis.run import with_names_carried
from nearfield.analysis.views.projection import can_be_mapped
from nearfield.data.samples import balloons
from nearfield.data.table import Table
from nearfield.messages import InputError, Message
from nearfield.pipeline.filters import Filter
from nearfield.pipeline.shaping import Aggregate
from nearfield.scene.columns import by_location, is_on_the_globe, narrowed, widened
from nearfield.scene.dataset import Dataset
from nearfield.scene.opening import read_again, with_reading
from nearfield.scene.photos import photo_scene
from nearfield.scene.preparing import location_columns
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane
from nearfield.scene.shaping import with_aggregates, with_filter, with_one_row_per
from nearfield_desktop.commands import export as exporting
from nearfield_desktop.commands import opening
from nearfield_desktop.commands.command import Command, Menu, Shell, toggle
from nearfield_desktop.dialogs.dialog import Question
from nearfield_desktop.dialogs.preview import PreviewDialog
from nearfield_desktop.dialogs.shaping import AggregateDialog, FilterDialog, Outcome
from nearfield_desktop.playback import AT_END
from nearfield_desktop.state.display import Origin
from nearfield_desktop.state.document import DATA_CHANGED
from nearfield_desktop.state.workspace import Notice, Reason, Workspace, for_tables

Change = Callable[[Scene], Scene]
PaneChange = Callable[[Pane, Dataset], Pane]


def rework(
    workspace: Workspace,
    title: Message,
    change: Change,
    then: Outcome | None = None,
    names: tuple[str, ...] = (),
) -> None:
    """Change the scene on a worker, as one undo step, after the edits that were made before.

    A change may give columns by their places among `names`, and is refused if they have moved.
    """
    names = names or workspace.scene.dataset.table.names

    def start() -> None:
        before = workspace.scene

        def work(_: Dataset) -> Scene:
            if before.dataset.by_id.names[: len(names)] != names:
                raise InputError(DATA_CHANGED)
            return change(before)

        def end(after: Scene) -> None:
            if workspace.scene is not before:
                start()
                return
            _apply(workspace, title, after)
            if then:
                then(None)

        workspace.edits.put(work, end, refuse=then)

    workspace.edits.then(start)


def _apply(workspace: Workspace, title: Message, scene: Scene) -> None:
    display = workspace.display
    if scene.dataset.shaped is not workspace.scene.dataset.shaped:
        workspace.select(None)
        display.list_rows(None)
        if display.view != "columns":  # no other view shows the filters
            offer = Message("Columns"), partial(display.show, "columns")
            workspace.notify(Notice(Message("Rows: {n:,}.", n=len(scene.dataset)), offer=offer))
    cue = workspace.from_the_start() if display.view == "points" else AT_END
    workspace.apply(title, scene, cue)


def reshape(
    workspace: Workspace, title: Message, change: Change, then: Outcome | None = None
) -> None:
    """Make a change that may bring other rows, and carry the clusters' names over to them."""
    rework(workspace, title, lambda scene: with_names_carried(scene, change(scene)), then)


def one_row_per(workspace: Workspace, name: str | None) -> None:
    reshape(workspace, Message("Change what a row stands for"), partial(with_one_row_per, per=name))


def ask_for_filter(window: Shell, name: str = "", old: Filter | None = None) -> None:
    """Offer the opened table's columns, and after them those that were made from it."""
    workspace, dataset = window.workspace, window.workspace.scene.dataset
    original = dataset.shaped.original or dataset.table
    made = (column for column in dataset.table.columns if column.name not in original.names)
    columns = [*original.columns, *made]
    first = name or next((column.name for column in columns if column.role != "id"), "")

    def keep(new: Filter, then: Outcome) -> None:
        reshape(workspace, Message("Filter the rows"), partial(with_filter, new=new, old=old), then)

    FilterDialog(window, columns, old or Filter(first, "=", ()), keep).open()


def ask_for_aggregate(window: Shell) -> None:
    def add(added: Sequence[Aggregate]) -> None:
        rework(window.workspace, Message("Add a column"), partial(with_aggregates, added=added))

    if original := window.workspace.scene.dataset.shaped.original:
        AggregateDialog(window, original, add).open()


def _with_origin(window: Shell, then: Callable[[Shell, Origin], object]) -> None:
    """A reopened scene does not know its table's folder, so the user may have to show it."""
    workspace, source = window.workspace, window.workspace.scene.dataset.table.source

    def found(path: Path) -> None:
        then(window, Origin.of_file(path, source.format or "text"))

    if workspace.origin:
        then(window, workspace.origin)
    else:
        opening.ask_for_table(window, Message("Find {name}", name=source.name), found)


def replay(window: Shell, origin: Origin, table: Table | None = None) -> None:
    """Put the table as it now is, or as it was read otherwise, under the scene."""
    workspace, title = window.workspace, READ_AGAIN.title

    def done(refusal: Message | None) -> None:
        said = refusal or Message("{name} was read again.", name=origin.name)
        workspace.origin = workspace.origin if refusal else origin
        workspace.notify(Notice(said, is_problem=refusal is not None))

    def change(scene: Scene) -> Scene:
        return read_again(scene, origin.read) if table is None else with_reading(scene, table)

    start = partial(reshape, workspace, title, change, done)
    if workspace.scene.dataset.is_edited:
        lines = EDITS_LOST, Message("Undo brings them back until you close the scene.")
        Question(window, title, lines, (title, start)).open()
    else:
        start()


def _ask_how_to_read(window: Shell, origin: Origin) -> None:
    source, then = window.workspace.scene.dataset.table.source, partial(replay, window, origin)
    PreviewDialog(window, window.workspace.tasks, origin, source, then).open()


def _has_no_file(workspace: Workspace) -> Message | None:
    source = workspace.scene.dataset.table.source
    has_file = source.format and source.name and not source.photo
    return None if has_file else Message("This is for a table that you opened.")


def _for_photos(workspace: Workspace) -> Message | None:
    return None if workspace.scene.dataset.photo else Message("This is for a photograph.")


def _export(title: Message, ending: str, suffix: str) -> Command:
    def ask(window: Shell) -> None:
        export = exporting.current_export(window.workspace)
        named = f"-{export.pane.kmeans.k}-{suffix}"
        exporting.ask_to_export(window, Message("Export the picture"), export, [ending], named)

    return Command(title, ask, blocked=_for_photos)


def rework_pane(workspace: Workspace, title: Message, change: PaneChange) -> None:
    at = workspace.active
    rework(workspace, title, lambda old: old.with_pane(at, change(old.panes[at], old.dataset)))


def _fit(title: Message, change: PaneChange, blocked: Reason) -> Command:
    return Command(title, lambda it: rework_pane(it.workspace, title, change), blocked=blocked)


def _why_not_by_location(workspace: Workspace) -> Message | None:
    pane, dataset = workspace.pane, workspace.scene.dataset
    if pane.settings.has_target or pane.settings.needs_classes:
        return Message("This is for k-means.")
    if location_columns(dataset, dataset.feature_columns) is None:
        return Message("No two features are latitude and longitude.")
    is_done = is_on_the_globe(pane, dataset)
    return Message("Only latitude and longitude are fitted.") if is_done else None


def _cannot_narrow(workspace: Workspace) -> Message | None:
    pane, result = workspace.pane, workspace.result
    if pane.settings.has_target:
        return Message("In Regression mode, choose the columns on the right.")
    if result is None or len(result.space.columns) <= 2 or result.pane.features != pane.features:
        return Message("No more than two columns are fitted.")
    unchosen = None if pane.view.columns else Message("Choose two columns as the axes first.")
    return for_tables(workspace) or unchosen


def _cannot_widen(workspace: Workspace) -> Message | None:
    return None if workspace.pane.features.only else Message("All features are fitted.")


def _cannot_map(workspace: Workspace) -> Message | None:
    result = workspace.result
    if workspace.pane.settings.has_target:
        return Message("In Regression mode, choose the columns on the right.")
    if result is None or not can_be_mapped(result.space):
        return Message("A map needs more than two features.")
    return None


PASTE = Command(
    Message("Paste cells or a picture as new data"), opening.paste_cells, ("Ctrl+Shift+V",)
)
READ_AGAIN = Command(
    Message("Read it again"), partial(_with_origin, then=replay), blocked=_has_no_file
)
HOW_IT_IS_READ = Command(
    Message("How the file is read"),
    partial(_with_origin, then=_ask_how_to_read),
    blocked=lambda workspace: None if workspace.origin else _has_no_file(workspace),
)
FILTER = Command(Message("Add a filter"), ask_for_filter, blocked=for_tables)
BY_LOCATION = _fit(Message("Cluster by location"), by_location, _why_not_by_location)
MAP = toggle(Message("Map of neighbours"), "view.map", blocked=_cannot_map)
NARROW = _fit(Message("Fit these two columns only"), narrowed, _cannot_narrow)
WIDEN = _fit(Message("Fit all features"), widened, _cannot_widen)
SAMPLE = Command(
    _BALLOONS := Message("Balloons (a picture)"),
    partial(opening.load, name=_BALLOONS, make=lambda: photo_scene(balloons())),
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
