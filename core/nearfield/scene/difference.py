"""What turns one scene into another. Undo holds these, not whole datasets."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Rows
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
    def between(cls, source: NDArray[Any], target: NDArray[Any]) -> Self:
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
class Difference:
    panes: tuple[Pane, ...]
    notes: str
    nbytes: int  # of all that it does not share with the source
    rest: Dataset | None = None  # the target's, less the patched arrays; None if it is the source's
    patches: tuple[_Patch, ...] = ()  # of `alive`, `codes` and each edited column

    @classmethod
    def between(cls, source: Scene, target: Scene) -> Self:
        centres = sum(len(row) for pane in target.panes for row in pane.kmeans.centres or ())
        old, new, nbytes = source.dataset, target.dataset, 32 * centres  # a float and its pointer
        if old is new:
            return cls(target.panes, target.notes, nbytes)
        patches = tuple(map(_Patch.between, _patched_arrays(old, new), _patched_arrays(new, new)))
        shared = {column.cells for column in old.table.columns}
        nbytes += sum(column.nbytes for column in new.table.columns if column.cells not in shared)
        nbytes += new.shaped.hidden.nbytes * (new.shaped is not old.shaped)
        nbytes += sum(patch.nbytes for patch in patches)
        rest = _with_arrays(new, *(patch.tail for patch in patches))
        return cls(target.panes, target.notes, nbytes, rest, patches)

    def applied_to(self, source: Scene) -> Scene:
        dataset = source.dataset
        if self.rest is not None:
            arrays = map(_Patch.applied_to, self.patches, _patched_arrays(dataset, self.rest))
            dataset = _with_arrays(self.rest, *arrays)
        return Scene(dataset, self.panes, self.notes)


def _patched_arrays(source: Dataset, target: Dataset) -> list[Any]:
    """Return the arrays of `source` that those of `target` are measured from."""
    numbers = (source.edited.get(at, target.table.columns[at].numbers) for at in target.edited)
    return [source.alive, source.codes, *numbers]


def _with_arrays(dataset: Dataset, *arrays: NDArray[Any]) -> Dataset:
    edited = dict(zip(dataset.edited, arrays[2:], strict=True))
    return replace(dataset, alive=arrays[0], codes=arrays[1], edited=edited)
