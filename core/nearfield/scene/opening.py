"""Any file that Nearfield opens, as a scene."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

import numpy as np

from nearfield.arrays import Rows
from nearfield.data import pl
from nearfield.data.column import SINGLE_ROLES
from nearfield.data.reading import read_table
from nearfield.data.reading.photographs import is_photo_file, read_photo
from nearfield.data.table import Role, Source, Table
from nearfield.files import stamp_of
from nearfield.pipeline.shaping import Shaping
from nearfield.scene.columns import with_roles_anew, with_tuning
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.edits import with_table
from nearfield.scene.file import ENDING, load_scene
from nearfield.scene.photos import photo_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import AUTOMATIC, FeatureSettings, ModeName, Pane
from nearfield.scene.shaping import reshaped, with_dataset
from nearfield.scene.typed import with_cells


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ENDING


def is_opened_table(dataset: Dataset) -> bool:
    """Whether it was read from a file or pasted, and is neither made up nor a photograph."""
    source = dataset.table.source
    return bool(source.format or source.separator) and not source.photo


def table_scene(table: Table, mode: ModeName = "kmeans") -> Scene:
    """Return a table that the user opened, with all that is automatic switched on."""
    dataset, pane = Dataset.of(table), Pane(mode, FeatureSettings(AUTOMATIC))
    return Scene(dataset, (with_roles_anew(with_tuning(pane, True), dataset),))


def open_scene(path: Path, mode: ModeName = "kmeans") -> Scene:
    """Return a saved scene as it was, a photograph, or a table with the defaults of `mode`."""
    if is_scene_file(path):
        return load_scene(path)
    if is_photo_file(path):
        return photo_scene(read_photo(path))
    return table_scene(read_table(path), mode)


def source_file(source: Source, places: Iterable[Path]) -> Path | None:
    """Find the file that a table came from. A reopened scene looks beside each of `places`."""
    if source.path or not source.format or not source.name or source.photo:
        return source.path
    beside = (place.parent / PurePath(source.name).name for place in places)
    return next((path for path in beside if stamp_of(path)), None)


def read_again(
    scene: Scene, read: Callable[..., Table], changes: Mapping[str, object] | None = None
) -> Scene:
    """Read the scene's table again. `read` gets the keywords that it was read with, and these."""
    keywords = {**dict(scene.dataset.table.source.overrides), **(changes or {})}
    return with_reading(scene, read(**keywords))


def with_reading(scene: Scene, table: Table) -> Scene:
    """Replay the scene's roles, shaping, settings and given labels on a new reading of its table.

    One that was asked for with other keywords, and has other columns, starts without shaping.
    """
    old, shaping = scene.dataset, scene.dataset.shaped.shaping
    before = old.shaped.original or old.table
    if table.source.overrides != before.source.overrides and not {*table.names} <= {*before.names}:
        shaping = Shaping()
    dataset = reshaped(Dataset.of(_with_roles_of(before, table)), shaping)
    if shaping.per is not None:
        dataset = with_table(dataset, _with_roles_of(old.table, dataset.table))
    return with_dataset(scene, _with_labels_of(old.unfiltered, dataset), keeps_ids=False)


def _with_labels_of(old: Dataset, new: Dataset) -> Dataset:
    """A row that the file gives no label keeps the one it had, if its other cells are the same.

    A group of rows is known by its key alone. The classes keep their order, and so their keys.
    """
    labelled = old.ids[old.codes[old.ids] != UNLABELLED]
    if not len(labelled) or (new.codes != UNLABELLED).all():
        return new
    names = [one.name for one in old.by_id.columns if one.role != "label"]
    keys = names[:1] if old.shaped.original else names
    if not (shared := [name for name in keys if name in new.table.names]):
        return new
    was, now = (_row_hashes(table, shared) for table in (old.by_id, new.table))
    given = dict(zip(was[labelled].tolist(), old.codes[labelled].tolist(), strict=True))
    ids = np.flatnonzero((new.codes == UNLABELLED) & np.isin(now, was[labelled]))
    cells = [[old.classes[given[row]]] for row in now[ids].tolist()]
    if not cells:
        return new
    kept = {*old.classes} if old.table.label is None else {name for (name,) in cells}
    classes = tuple(dict.fromkeys([*new.classes, *(name for name in old.classes if name in kept)]))
    chosen = {old.classes[code]: colour for code, colour in old.colours.items()}
    colours = {code: chosen[name] for code, name in enumerate(classes) if name in chosen}
    return with_cells(replace(new, classes=classes, colours=colours), ["class"], ids, cells)


def _row_hashes(table: Table, names: Sequence[str]) -> Rows:
    cells = {name: table.columns[table.names.index(name)].cells.texts() for name in names}
    return pl.DataFrame(cells).hash_rows().to_numpy()


def _with_roles_of(old: Table, table: Table) -> Table:
    """A column keeps its role, unless it has turned from numbers into text or back."""
    roles = {(column.name, column.numbers is None): column.role for column in old.columns}
    kept = [roles.get((column.name, column.numbers is None)) for column in table.columns]
    taken = {*kept} & {*SINGLE_ROLES}
    guessed: list[Role] = ["ignored" if role in taken else role for role in table.roles]
    return table.with_roles([role or guess for role, guess in zip(kept, guessed, strict=True)])
