"""A photograph's scene. Its rows follow from its pixels, so they are never edited or prepared."""

from dataclasses import replace

from nearfield.data.table import Table
from nearfield.messages import Message
from nearfield.scene.changes import with_columns_anew
from nearfield.scene.dataset import Dataset
from nearfield.scene.scene import Scene
from nearfield.scene.settings import FeatureSettings, KMeansSettings, Pane

ONLY_FOR_TABLES = Message("This is for tables. A photograph is clustered as it is, by k-means.")
USUAL_K = 8
LEAST_GAIN = 0.0002  # on photographs, the many rounds after this add under 0.05 dB

_AS_IT_IS = FeatureSettings("none")


def photo_scene(table: Table) -> Scene:
    """Return the table of a photograph, with plain k-means."""
    kmeans = KMeansSettings(min(USUAL_K, len(table)), refine=False, least_gain=LEAST_GAIN)
    return Scene(Dataset.of(table), (Pane(features=_AS_IT_IS, kmeans=kmeans),))


def with_pixel_table(scene: Scene, table: Table) -> Scene:
    """Return the scene with another table of the same picture."""
    return Scene(Dataset.of(table), tuple(map(with_columns_anew, scene.panes)), scene.notes)


def is_true_to_its_photo(scene: Scene) -> bool:
    """Whether the model still sees the very rows that lead back to the pixels, if there are any."""
    dataset, photo = scene.dataset, scene.dataset.photo
    if photo is None:
        return True
    table, names = dataset.table, photo.features.names
    return (
        len(dataset) == len(dataset.alive) == len(table) == len(photo.fitted.values)
        and not (dataset.edited or dataset.classes)
        and table.feature_names == names
        and table.roles[len(names) :] == ("weight",) * (not photo.features.position)
        and not any(pane.settings.has_target or pane.settings.needs_classes for pane in scene.panes)
        and all(replace(p.features, basis=None, format_2=False) == _AS_IT_IS for p in scene.panes)
    )
