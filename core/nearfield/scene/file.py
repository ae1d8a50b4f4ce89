"""The `.nearfield` file: a zip of versioned JSON, the table, and each row's class.

A photograph's table follows from its pixels, so they are stored in place of its rows.
"""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nearfield.data.photo.pixels import PixelFeatures
from nearfield.data.photo.reading import decoded, photo_table
from nearfield.data.reading.formats.archives import check_unpacked_size, unpacked_size
from nearfield.data.reading.grid import refusing
from nearfield.data.table import Table
from nearfield.files import real_path, replacing, unreadable
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint
from nearfield.scene.consistency import is_consistent
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.erasing import without_erased_rows
from nearfield.scene.migration import VERSION, migrate
from nearfield.scene.photos import is_true_to_its_photo
from nearfield.scene.scene import Scene
from nearfield.scene.schema import decode, encode
from nearfield.scene.settings import Index, Pane
from nearfield.scene.table_storage import pack_table, unpack_table

ENDING = ".nearfield"
MEDIA_TYPE = "application/x-nearfield"

# Members are stored as they are, so a scene of ours never swells. The slack is for one that
# somebody unpacked and zipped again.
_MOST_SWELLING, _ALWAYS_ALLOWED = 20, 32 * 2**20
_PIECE = 8 * 2**20
_EXPORTED = b"exported"  # the archive's comment, until somebody saves the scene


@dataclass(frozen=True)
class _Contents:
    rows: Index  # before format 3, further rows held the categories of erased ones
    classes: tuple[str, ...]
    colours: tuple[str | None, ...]
    panes: tuple[Pane, ...]
    notes: str
    photo: PixelFeatures | None = None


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
    """Write a scene. Erased rows, the undo history and the source's folder are not in it."""
    dataset = scene.dataset
    if dataset.table.source.is_at(path):
        raise InputError(
            "{name} is the file that the data came from. Choose another name.", name=path.name
        )
    scene = without_erased_rows(scene)
    dataset, photo = scene.dataset, scene.dataset.photo
    description, cells = pack_table(dataset.table.take([]) if photo else dataset.table)
    colours = tuple(dataset.colours.get(code) for code in range(len(dataset.classes)))
    panes = scene.panes
    ids, features = (dataset.ids[:0], photo.features) if photo else (dataset.ids, None)
    contents = _Contents(len(ids), dataset.classes, colours, panes, scene.notes, features)
    document = {"version": VERSION, "scene": encode(contents), "table": description}
    members = {
        "scene.json": [memoryview(json.dumps(document, allow_nan=False).encode())],
        "table.bin": cells,
        "classes.bin": [memoryview(dataset.codes[ids].astype("<i4").tobytes())],
        **({"photo.png": [memoryview(photo.grid.png)]} if photo else {}),
    }
    with replacing(path, checkpoint) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.comment = comment
        for name, parts in members.items():
            pieces = [
                part[at : at + _PIECE] for part in parts for at in range(0, len(part), _PIECE)
            ]
            with archive.open(name, "w", force_zip64=sum(map(len, parts)) > 2**30) as member:
                for done, piece in enumerate(pieces):
                    checkpoint(done / len(pieces))
                    member.write(piece)


def load_scene(path: Path) -> Scene:
    damaged = Message("{name} is damaged, or is not a scene. Open an earlier copy.", name=path.name)
    try:
        file = real_path(path).open("rb")
    except OSError as error:
        raise unreadable(path, error) from error
    with file, refusing(damaged), zipfile.ZipFile(file) as archive:
        check_unpacked_size(
            unpacked_size(archive), max(_ALWAYS_ALLOWED, _MOST_SWELLING * path.stat().st_size)
        )
        document = json.loads(archive.read("scene.json"))
        if document["version"] > VERSION:
            raise InputError(
                "{name} was saved by a newer Nearfield. Update Nearfield to open it.",
                name=path.name,
            )
        table = unpack_table(document["table"], _read(archive, "table.bin"))
        migrate(document["scene"], document["version"], table)
        contents: _Contents = decode(_Contents, document["scene"])
        if contents.photo:
            grid = decoded(io.BytesIO(archive.read("photo.png")), path.name)
            dataset = Dataset.of(photo_table(grid, contents.photo, table.source))
        else:
            dataset = _dataset(contents, table, archive.read("classes.bin"))
        scene = Scene(dataset, contents.panes, contents.notes)
        if not (is_consistent(scene) and is_true_to_its_photo(scene)):
            raise InputError(damaged)
    return scene


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    """In pieces, so that it can be cancelled, and no long copy holds up other threads."""
    pieces = []
    with archive.open(name) as member:
        while piece := member.read(_PIECE):
            checkpoint()
            pieces.append(piece)
    return b"".join(pieces)


def _dataset(contents: _Contents, table: Table, classes: bytes) -> Dataset:
    codes = np.full(len(table), UNLABELLED, np.int32)
    codes[: contents.rows] = np.frombuffer(classes, "<i4", contents.rows)
    pairs = enumerate(zip(contents.classes, contents.colours, strict=True))
    colours = {code: colour for code, (_, colour) in pairs if colour is not None}
    return Dataset(table, np.arange(len(table)) < contents.rows, codes, contents.classes, colours)
