"""The `.nearfield` file: a zip of versioned JSON, the table, and each row's class.

A photograph's table follows from its pixels, so they are stored in place of its rows.
"""

import io
import json
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from nearfield.data.cells import ClassCells
from nearfield.data.column import Column
from nearfield.data.kinds import item_flags, profile
from nearfield.data.photograph import PixelFeatures
from nearfield.data.reading.formats.archives import check_unpacked_size, unpacked_size
from nearfield.data.reading.grid import refusing
from nearfield.data.reading.photographs import decoded, photo_table
from nearfield.data.table import Table
from nearfield.files import opened, replacing
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint
from nearfield.pipeline.shaping import Shaping
from nearfield.scene.changes import with_value
from nearfield.scene.dataset import UNLABELLED, Dataset, Shaped
from nearfield.scene.edits import delete_class, erase
from nearfield.scene.migration import VERSION, migrate
from nearfield.scene.model import SavedModel
from nearfield.scene.photos import is_true_to_its_photo
from nearfield.scene.preparing import source_columns, target_column
from nearfield.scene.scene import BLANK_CLASSES, Scene, is_consistent
from nearfield.scene.schema import decode, encode, require
from nearfield.scene.settings import Index, Pane
from nearfield.scene.shaping import original_rows
from nearfield.scene.table_storage import bytes_of, pack_table, unpack_table

ENDING = ".nearfield"
MEDIA_TYPE = "application/x-nearfield"

# Members are stored as they are, so a scene of ours never swells. The slack is for one that
# somebody unpacked and zipped again.
_MOST_SWELLING, _ALWAYS_ALLOWED = 20, 32 * 2**20
_PIECE = 8 * 2**20
_MODELS = "models.json"
_EXPORTED = b"exported"  # the archive's comment, until somebody saves the scene


@dataclass(frozen=True)
class _Contents:
    rows: Index  # before format 3, further rows held the categories of erased ones
    classes: tuple[str, ...]
    colours: tuple[str | None, ...]
    panes: tuple[Pane, ...]
    notes: str
    photo: PixelFeatures | None = None
    shaping: Shaping | None = None


def export_scene(scene: Scene, path: Path) -> None:
    """Write a scene without asking, and so replace only one that was written in the same way."""
    if _may_hold_work(path):
        raise InputError(
            "{name} may hold saved work, so it is not overwritten. "
            "Choose another name, or delete it first.",
            name=path.name,
        )
    save_scene(scene, path, _EXPORTED)


def _may_hold_work(path: Path) -> bool:
    try:
        if not (path.is_file() and path.stat().st_size):
            return False
        with zipfile.ZipFile(path) as archive:
            return archive.comment != _EXPORTED
    except zipfile.BadZipFile:
        return True
    except OSError:  # then it cannot be written either, and saving says why
        return False


def save_scene(scene: Scene, path: Path, comment: bytes = b"") -> None:
    """Write a scene. Erased rows, the undo history and the source's folder are not in it.

    The rows that filters leave out are, so that the filters can be changed.
    """
    dataset = scene.dataset
    if dataset.table.source.is_at(path):
        raise InputError(
            "{name} is the file that the data came from. Choose another name.", name=path.name
        )
    models = tuple(map(dataset.models.of, scene.panes))
    scene = _without_erased_rows(scene)
    dataset, photo, shaped = scene.dataset.unfiltered, scene.dataset.photo, scene.dataset.shaped
    colours = tuple(dataset.colours.get(code) for code in range(len(dataset.classes)))
    ids, features = (dataset.ids[:0], photo.features) if photo else (dataset.ids, None)
    shaping = None if shaped.shaping == Shaping() else shaped.shaping
    classes, notes = dataset.classes, scene.notes
    contents = _Contents(len(ids), classes, colours, scene.panes, notes, features, shaping)
    document = {"version": VERSION, "scene": encode(contents)}
    members = {"classes.bin": [bytes_of(dataset.codes[ids], "<i4")]}
    own = dataset.table.take([]) if photo else dataset.table
    for name, table in (("table", own), ("original", shaped.original), ("made", shaped.made)):
        if table is not None:
            document[name], members[f"{name}.bin"] = pack_table(table)
    if shaping:
        members["hidden.bin"] = [bytes_of(shaped.hidden, "<i8")]
    if photo:
        members["photo.png"] = [memoryview(photo.grid.png)]
    members["scene.json"] = [memoryview(json.dumps(document, allow_nan=False).encode())]
    with replacing(path, checkpoint) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.comment = comment
        for name, parts in members.items():
            pieces = [one[at : at + _PIECE] for one in parts for at in range(0, len(one), _PIECE)]
            with archive.open(name, "w", force_zip64=sum(map(len, parts)) > 2**30) as member:
                for done, piece in enumerate(pieces):
                    checkpoint(done / len(pieces))
                    member.write(piece)
        if any(models):
            fitted = {"checksums": _checksums(archive), "models": encode(models)}
            archive.writestr(zipfile.ZipInfo(_MODELS), json.dumps(fitted, allow_nan=False))


def _checksums(archive: zipfile.ZipFile) -> dict[str, int]:
    return {each.filename: each.CRC for each in archive.infolist() if each.filename != _MODELS}


def load_scene(path: Path) -> Scene:
    damaged = Message("{name} is damaged, or is not a scene. Open an earlier copy.", name=path.name)
    with opened(path) as file, refusing(damaged), zipfile.ZipFile(file) as archive:
        allowed = max(_ALWAYS_ALLOWED, _MOST_SWELLING * path.stat().st_size)
        check_unpacked_size(unpacked_size(archive), allowed)
        document = json.loads(archive.read("scene.json"))
        if document["version"] > VERSION:
            raise InputError(
                "{name} was saved by a newer Nearfield. Update Nearfield to open it.",
                name=path.name,
            )
        table = _table("table", document, archive)
        migrate(document["scene"], document["version"], table)
        contents: _Contents = decode(_Contents, document["scene"])
        if contents.photo:
            grid = decoded(io.BytesIO(archive.read("photo.png")), path.name)
            dataset = Dataset.of(photo_table(grid, contents.photo, table.source))
        else:
            dataset = _dataset(contents, table, archive.read("classes.bin"))
        if contents.shaping:
            dataset = _shaped(dataset, contents.shaping, document, archive)
        scene = Scene(dataset, contents.panes, contents.notes)
        require(is_consistent(scene) and is_true_to_its_photo(scene))
        return _with_models(scene, archive)


def _with_models(scene: Scene, archive: zipfile.ZipFile) -> Scene:
    """Where another program has changed the rows or the settings, they are fitted afresh."""
    fitted = json.loads(archive.read(_MODELS)) if _MODELS in archive.namelist() else None
    if fitted is None or fitted["checksums"] != _checksums(archive):
        return scene
    models = decode(tuple[SavedModel | None, ...], fitted["models"])
    for pane, model in zip(scene.panes, models, strict=True):
        require(model is None or model.suits(pane, len(scene.dataset.table.columns)))
    return replace(scene, dataset=scene.dataset.with_models(scene.panes, models))


def _table(name: str, document: dict[str, Any], archive: zipfile.ZipFile) -> Table:
    with archive.open(f"{name}.bin") as member:
        return unpack_table(document[name], member)


def _dataset(contents: _Contents, table: Table, classes: bytes) -> Dataset:
    codes = np.full(len(table), UNLABELLED, np.int32)
    codes[: contents.rows] = np.frombuffer(classes, "<i4", contents.rows)
    pairs = enumerate(zip(contents.classes, contents.colours, strict=True))
    colours = {code: colour for code, (_, colour) in pairs if colour is not None}
    return Dataset(table, np.arange(len(table)) < contents.rows, codes, contents.classes, colours)


def _shaped(
    dataset: Dataset, shaping: Shaping, document: dict[str, Any], archive: zipfile.ZipFile
) -> Dataset:
    """The filters are not run again, since a row that was edited since then may now fail them."""
    shaped = Shaped(shaping, np.frombuffer(archive.read("hidden.bin"), "<i8").astype(np.int64))
    if shaping.per is not None:
        original, made = (_table(name, document, archive) for name in ("original", "made"))
        require(len(shaping.groups(original).firsts) == len(made) <= len(dataset))
        require(len(shaping.names) == len(made.columns) <= len(dataset.table.columns))
        shaped = replace(shaped, original=original, made=made)
    return replace(erase(dataset, shaped.hidden), shaped=shaped)


# Erased rows leave no trace in the file, not even the categories that only they had.


def _without_erased_rows(scene: Scene) -> Scene:
    """Return a scene with the same result, whose table holds the edits and only the living rows."""
    dataset = whole = scene.dataset.unfiltered
    if dataset.photo:
        return scene
    flat, lost = dataset.flattened, {}
    columns = list(flat.columns[: len(dataset.table.columns)])  # painted classes stay no column
    for at, column in enumerate(dataset.table.columns if len(dataset) < len(dataset.alive) else ()):
        if column.numbers is None:
            columns[at], lost[at] = _without_lost_values(columns[at], column)
    emptied = np.setdiff1d(dataset.codes, np.append(dataset.codes[dataset.ids], UNLABELLED))
    for code in emptied[::-1].tolist():
        if dataset.classes[code] not in BLANK_CLASSES:
            dataset = delete_class(dataset, code)
    codes, table = dataset.codes[dataset.ids], Table(columns, flat.source)
    shaped = _compacted(scene.dataset.shaped, whole)
    alive = scene.dataset.alive[whole.ids]
    kept = Dataset(table, alive, codes, dataset.classes, dataset.colours, shaped=shaped)
    panes = (_keeping_target(pane.compacted(whole.ids), whole, kept) for pane in scene.panes)
    return replace(
        scene, dataset=kept, panes=tuple(_anonymised(pane, kept, lost) for pane in panes)
    )


def _compacted(shaped: Shaped, whole: Dataset) -> Shaped:
    shaped = replace(shaped, hidden=np.searchsorted(whole.ids, shaped.hidden))
    if shaped.original is None or shaped.made is None or whole.alive.all():
        return shaped

    def scrubbed(kept: Table, before: Table) -> Table:
        pairs = zip(kept.columns, before.columns, strict=True)
        return Table((_without_lost_values(*pair)[0] for pair in pairs), kept.source)

    made = scrubbed(shaped.made.take(whole.alive[: len(shaped.made)]), shaped.made)
    return replace(shaped, original=scrubbed(original_rows(whole), shaped.original), made=made)


def _without_lost_values(column: Column, whole: Column) -> tuple[Column, set[str]]:
    """Return a column without the values that only erased rows had, and those values."""
    has_levels = column.role == "feature" and profile(whole).kind not in ("date", "text")
    if not (has_levels or column.declared.levels or isinstance(column.cells, ClassCells)):
        return column, set()
    found = column.classes()
    present = {found.names[code] for code in np.unique(found.codes) if code >= 0}
    lost, cells = {*whole.classes().names} - present, column.cells
    if (like := profile(whole)).kind == "list":
        lost |= {like.levels[at] for at in np.flatnonzero(~item_flags(column, like).any(axis=0))}
    if isinstance(cells, ClassCells):
        names = tuple(name for name in cells.names if name not in lost)
        cells = ClassCells(names, cells.recoded(names))
    levels = tuple(level for level in column.declared.levels if level not in lost)
    return replace(column, cells=cells, declared=replace(column.declared, levels=levels)), lost


def _anonymised(pane: Pane, dataset: Dataset, lost: dict[int, set[str]]) -> Pane:
    """Rename the basis's levels that only erased rows had. The saved centres need their columns."""
    if (basis := pane.features.basis) is None or not lost:
        return pane
    treatments, columns = [], source_columns(dataset, pane.features)
    for each, column in zip(basis.recipe.treatments, columns, strict=True):
        gone = lost.get(column, ())
        levels = (f"(erased {at})" if one in gone else one for at, one in enumerate(each.levels))
        treatments.append(replace(each, levels=tuple(levels)))
    return with_value(pane, "features.basis.recipe.treatments", tuple(treatments))


def _keeping_target(pane: Pane, before: Dataset, after: Dataset) -> Pane:
    """The default target stays, though the table with its edits would suggest another."""
    was, now = (target_column(dataset, pane) for dataset in (before, after))
    return pane if was == now else with_value(pane, "regression.target", was)
