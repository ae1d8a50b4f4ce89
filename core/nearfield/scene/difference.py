"""What turns one scene into another. Undo holds these, not whole datasets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Rows
from nearfield.data.table import Table
from nearfield.scene.dataset import Dataset
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane


@dataclass(frozen=True, eq=False)
class _Patch:
    """The entries in which one array differs from another, and its tail if it is longer."""

    shared: int
    rows: Rows
    values: NDArray[Any]
    tail: NDArray[Any]

    @classmethod
    def between(cls, source: NDArray[Any], target: NDArray[Any]) -> "_Patch":
        shared, bits = min(len(source), len(target)), f"u{target.itemsize}"  # NaN equals NaN
        compared = 0 if source is target else shared
        rows = np.flatnonzero(source[:compared].view(bits) != target[:compared].view(bits))
        return cls(shared, rows, target[rows], target[shared:].copy())

    def applied_to(self, source: NDArray[Any]) -> NDArray[Any]:
        if self.shared == len(source) and not self.nbytes:
            return source
        target = np.concatenate([source[: self.shared], self.tail])
        target[self.rows] = self.values
        return target

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes + self.values.nbytes + self.tail.nbytes


@dataclass(frozen=True, eq=False)
class _DatasetPatch:
    rest: Dataset  # without the arrays that are patched
    alive: _Patch
    codes: _Patch
    edited: Mapping[int, _Patch]
    own_bytes: int  # of the columns, and the filters' outcome, that only this dataset holds

    @classmethod
    def between(cls, source: Dataset, target: Dataset) -> "_DatasetPatch":
        edited = {
            column: _Patch.between(_base(source, target.table, column), numbers)
            for column, numbers in target.edited.items()
        }
        alive = _Patch.between(source.alive, target.alive)
        codes = _Patch.between(source.codes, target.codes)
        shared = {column.cells for column in source.table.columns}
        own = sum(column.nbytes for column in target.table.columns if column.cells not in shared)
        own += target.shaped.hidden.nbytes * (target.shaped is not source.shaped)
        rest = replace(target, alive=alive.tail, codes=codes.tail, edited={})
        return cls(rest, alive, codes, edited, own)

    def applied_to(self, source: Dataset) -> Dataset:
        edited = {
            column: patch.applied_to(_base(source, self.rest.table, column))
            for column, patch in self.edited.items()
        }
        alive, codes = self.alive.applied_to(source.alive), self.codes.applied_to(source.codes)
        return replace(self.rest, alive=alive, codes=codes, edited=edited)

    @property
    def nbytes(self) -> int:
        patches = (self.alive, self.codes, *self.edited.values())
        return self.own_bytes + sum(patch.nbytes for patch in patches)


def _base(source: Dataset, table: Table, column: int) -> Floats:
    """Return the numbers that a column's patch is measured from."""
    numbers = source.edited.get(column, table.columns[column].numbers)
    assert numbers is not None
    return numbers


@dataclass(frozen=True, eq=False)
class Difference:
    data: _DatasetPatch | None  # None where the dataset is the same
    panes: tuple[Pane, ...]
    notes: str

    @classmethod
    def between(cls, source: Scene, target: Scene) -> "Difference":
        same = source.dataset is target.dataset
        data = None if same else _DatasetPatch.between(source.dataset, target.dataset)
        return cls(data, target.panes, target.notes)

    def applied_to(self, source: Scene) -> Scene:
        dataset = self.data.applied_to(source.dataset) if self.data else source.dataset
        return Scene(dataset, self.panes, self.notes)

    @property
    def nbytes(self) -> int:
        centres = sum(len(row) for pane in self.panes for row in pane.kmeans.centres or ())
        return (self.data.nbytes if self.data else 0) + 32 * centres  # a float and its pointer
