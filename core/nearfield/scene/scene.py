"""The document. Every result is a pure function of it."""

import re
from dataclasses import dataclass, replace

import numpy as np

from nearfield.data.table import Column, Table
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.preparing import chosen_columns, feature_sources
from nearfield.scene.settings import Basis, Bounds, FeatureSettings, KMeansSettings, ModeName, Pane

BLANK_RANGES = Bounds(0, 100, 0, 60)
BLANK_CLASSES = ("A", "B", "C")
# For drawn points, samples and lessons: one draw for each centre, and a bad start stays bad.
TEXTBOOK = KMeansSettings(start="k-means++-classic", refine=False)


@dataclass(frozen=True)
class Scene:
    dataset: Dataset
    panes: tuple[Pane, ...] = (Pane(),)  # two when comparing
    notes: str = ""  # Markdown

    @classmethod
    def of(cls, table: Table, mode: ModeName = "kmeans") -> "Scene":
        return cls(Dataset.of(table), (Pane(mode),))

    @classmethod
    def blank(cls, mode: ModeName = "kmeans") -> "Scene":
        """Return an empty canvas, with three classes ready to paint."""
        table = Table(tuple(Column.of_numbers(name, np.empty(0)) for name in "xy"))
        dataset = replace(Dataset.of(table), classes=BLANK_CLASSES)
        return cls(dataset, (Pane(mode, FeatureSettings(ranges=BLANK_RANGES), TEXTBOOK),))

    def with_pane(self, index: int, pane: Pane) -> "Scene":
        return replace(self, panes=(*self.panes[:index], pane, *self.panes[index + 1 :]))


# Whether a scene's parts fit each other. Edits keep them so; a file may not.


def is_consistent(scene: Scene) -> bool:
    dataset = scene.dataset
    return (
        1 <= len(scene.panes) <= 2
        and bool(((dataset.codes >= UNLABELLED) & (dataset.codes < len(dataset.classes))).all())
        and all(re.fullmatch("#[0-9a-f]{6}", colour) for colour in dataset.colours.values())
        and all(_fits(pane, dataset) for pane in scene.panes)
    )


def _fits(pane: Pane, dataset: Dataset) -> bool:
    features, table = pane.features, dataset.table
    columns = chosen_columns(dataset, features)
    if not {*columns} <= {*dataset.feature_columns}:
        return False
    if not all(at < len(table.columns) for at, _ in features.choices):
        return False
    centres = pane.kmeans.centres or ()
    if features.basis:
        width = len(features.basis.recipe.names)
    elif not features.preset.infers:
        width = len(feature_sources(dataset, pane)) if centres else 0
    else:  # only a fit would tell, and k-means itself refuses centres that do not suit it
        width = len(centres[0]) if centres else 0
    numeric = (at for at, column in enumerate(table.columns) if column.numbers is not None)
    return (
        pane.regression.target in (None, table.label, *numeric)  # a label can turn into text
        and pane.regression.feature in (None, *dataset.feature_columns)
        and (features.basis is None or _measures(features.basis, len(columns), width))
        and len(centres) <= pane.kmeans.k
        and all(len(centre) == width for centre in centres)
        and all(map(_is_upright, (features.ranges, pane.view.bounds)))
    )


def _measures(basis: Basis, columns: int, width: int) -> bool:
    plane = basis.principal.plane if basis.principal else None
    return (
        basis.recipe.takes(columns)
        and (plane is None or (plane.origin.shape, plane.axes.shape) == ((width,), (2, width)))
        and (plane is None or width > 2)
    )


def _is_upright(bounds: Bounds | None) -> bool:
    return bounds is None or (bounds.left < bounds.right and bounds.bottom < bounds.top)
