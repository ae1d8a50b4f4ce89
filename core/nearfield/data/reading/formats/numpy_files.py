"""NumPy's .npy and .npz. Nothing is ever unpickled."""

import math
import zipfile
from dataclasses import replace
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from nearfield.data import pl
from nearfield.data.cells import Cells, TextCells
from nearfield.data.column import Column, Role
from nearfield.data.headings import UNNAMED
from nearfield.data.limits import check_size
from nearfield.data.reading.formats.archives import check_unpacked_size, unpacked_size
from nearfield.data.reading.grid import NO_ROWS, CellGrid, Choices, damaged, refusing, sheet_named
from nearfield.data.table import Source
from nearfield.messages import InputError, Message
from nearfield.parallel import checkpoint, map_items

_FEATURES = ("X", "x", "data", "features")
_LABELS = ("y", "Y", "target", "labels", "label")


def read_npy(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    with refusing(damaged(source)):
        array = _load(file, source.size)
        return CellGrid(_columns(array), array.dtype.names, source, decimal=".")


def read_npz(file: BinaryIO, source: Source, choices: Choices) -> CellGrid:
    """Read X, or else the widest array, beside y and any other array with one value a row."""
    with refusing(damaged(source)), zipfile.ZipFile(file) as archive:
        check_unpacked_size(unpacked_size(archive))
        members = {
            one.filename[:-4]: one for one in archive.infolist() if one.filename[-4:] == ".npy"
        }
        shapes = {name: _header(archive.open(member))[0] for name, member in members.items()}

        def load(name: str) -> NDArray[Any]:
            return _load(archive.open(members[name]), members[name].file_size)

        if not (arrays := tuple(name for name, shape in shapes.items() if shape)):
            raise InputError(NO_ROWS)
        main = max(arrays, key=lambda name: (len(shapes[name]) == 2, name in _FEATURES))
        main = main if choices.sheet is None else sheet_named(arrays, choices.sheet)
        source = replace(source, sheet=main, sheets=arrays)
        rows = shapes[main][0]
        others = [name for name in shapes if name not in (main, "feature_names")]
        beside = [name for name in others if shapes[name] in ((rows,), (rows, 1))]
        check_size(rows, math.prod(shapes[main][1:]) + len(beside))
        array = load(main)
        columns = _columns(array)
        names = list(array.dtype.names or [main if array.ndim == 1 else ""] * len(columns))
        if shapes.get("feature_names") == (len(columns),):
            names = load("feature_names").astype(str).tolist()
        declared: dict[int, Role] = {}
        if array.ndim == 2 and (beside or main in _FEATURES):
            declared = dict.fromkeys(range(len(columns)), "feature")
            for at, name in enumerate(beside, len(columns)):
                is_label = name in _LABELS and "label" not in declared.values()
                declared[at] = "label" if is_label else "ignored"
        columns += [_columns(load(name))[0] for name in beside]
    if unread := [name for name in others if name not in beside]:
        source = source.noting(Message("Arrays left out: {names}", names=", ".join(unread)[:80]))
    names = [name or UNNAMED.format(number=at + 1) for at, name in enumerate([*names, *beside])]
    return CellGrid(columns, names, source, declared, decimal=".")


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    formats = np.lib.format
    is_first = formats.read_magic(file) == (1, 0)
    read = formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
    shape, _, dtype = read(file)
    return shape, dtype


def _load(file: IO[bytes], size: int) -> NDArray[Any]:
    """Check what the header promises before any memory is set aside for it."""
    checkpoint()
    shape, dtype = _header(file)
    if len(shape) not in ((1,) if dtype.names else (1, 2)):
        raise InputError(
            "The array's shape is {shape}, but a table is rows by columns. Reshape it.", shape=shape
        )
    kinds = {dtype[name].kind for name in dtype.names} if dtype.names else {dtype.kind}
    if not kinds <= set("fiubUSM"):
        raise InputError(
            "The array holds {kind}, which cannot be read. Save it as real numbers or text.",
            kind=str(dtype)[:80],
        )
    check_size(shape[0], len(dtype.names) if dtype.names else math.prod(shape[1:]))
    if math.prod(shape) * dtype.itemsize > size:
        raise ValueError("the header promises more than the file holds")
    check_unpacked_size(math.prod(shape) * dtype.itemsize)
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def _columns(array: NDArray[Any]) -> list[Cells]:
    if array.dtype.names:
        return map_items(lambda name: _cells(array[name]), array.dtype.names)
    return map_items(_cells, list(array.T) if array.ndim == 2 else [array])


def _cells(values: NDArray[Any]) -> Cells:
    if values.dtype.kind in "fiub":
        return Column.of_numbers("", values).cells
    texts = np.char.decode(values, "utf-8") if values.dtype.kind == "S" else values.astype(str)
    return TextCells(pl.Series(texts, dtype=pl.String))
