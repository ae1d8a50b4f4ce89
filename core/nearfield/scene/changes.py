"""Changing one setting, with all that follows from it.

A setting is named by its path in a pane, such as "kmeans.k". Controls, lessons and the command
line all come through here, so they cannot disagree about what a change clears.
"""

from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar

from nearfield.arrays import Floats
from nearfield.data.table import Table
from nearfield.scene.scene import TEXTBOOK, Scene
from nearfield.scene.settings import (
    BY_HAND,
    TUNED,
    Basis,
    Bounds,
    Centres,
    KMeansSettings,
    ModeSettings,
    NeighbourSettings,
    Pane,
)

Holder = TypeVar("Holder")

# What a change can outdate, by the paths of the settings that then go back to their defaults.
_PINS = tuple(kind.pin_path for kind in ModeSettings.__subclasses__() if kind.pin_path)
_CLUSTERS = ("kmeans.run", "kmeans.format_2", "cluster_names")
_START = (*_CLUSTERS, "kmeans.centres")
_UNITS = (*_START, "features.basis", "view.bounds")  # all that is in the features' units
_RULES = (*_UNITS, "features.format_2")
_AXES = ("view.columns", "regression.feature", *_PINS)
_COLUMNS = (*_RULES, *_AXES, "features.only", "features.aside", "regression.target")

# A setting that is not listed goes by its section.
_OUTDATED_BY: dict[str, tuple[str, ...]] = {
    "kmeans": _CLUSTERS,
    "kmeans.k": _START,
    "kmeans.seed": _START,
    "kmeans.restarts": _START,
    "kmeans.run": ("cluster_names",),
    "features": _UNITS,
    "features.scale": _RULES,
    "features.choices": _RULES,
    "features.only": (*_UNITS, *_AXES),
    # Tuning is handed every setting again, and the weights that it learns turn the picture.
    "knn.tune": ("knn.fixed", "view.bounds"),
    "regression.tune": ("regression.fixed", "view.bounds"),
    "regression.target": ("view.pinned_x", "view.bounds"),
    "regression.feature": ("view.pinned_x", "view.bounds"),
    "view.columns": ("view.map", "view.bounds"),
    "view.map": ("view.columns", "view.bounds"),
}
_DEFAULTS = Pane()


def setting(pane: Pane, path: str) -> Any:
    return attrgetter(path)(pane)


def with_setting(pane: Pane, path: str, value: object) -> Pane:
    """Return the pane with one setting changed, and without what that change outdates."""
    section, _, name = path.partition(".")
    if is_left_to_tuning(pane, path):
        pane = with_value(pane, f"{section}.fixed", (*setting(pane, section).fixed, name))
    if (before := setting(pane, path)) == value:
        return restarted(pane) if path == "kmeans.start" else pane
    changed = with_value(pane, path, value)
    if path == "mode":
        return _after_mode(pane, changed)
    if path == "kmeans.k" and awaits_centres(pane.kmeans):
        placed = pane.kmeans.centres or ()
        return with_value(changed, "kmeans.centres", placed[: changed.kmeans.k])
    if path in ("kmeans.metric", "knn.metric") and before == "minkowski":
        # A negative p that is out of sight would bar the way back, or be refused by a tree.
        changed = with_value(changed, f"{section}.p", abs(setting(pane, section).p))
    if path == "kmeans.start":
        changed = with_value(changed, "kmeans.centres", None)
    elif section == "kmeans" and name != "run":
        changed = restarted(changed)
    return cleared(changed, *_OUTDATED_BY.get(path, _OUTDATED_BY.get(section, ())))


def _after_mode(before: Pane, pane: Pane) -> Pane:
    """A table is prepared otherwise for k-means than for prediction, so a basis suits only one."""
    basis = pane.features.basis
    is_prepared = basis and pane.features.preset.infers and not basis.recipe.is_plain
    if is_prepared and "kmeans" in (before.mode, pane.mode):
        return with_features_anew(pane)
    has_other_axes = before.settings.has_target or pane.settings.has_target
    return cleared(pane, "view.bounds") if has_other_axes else pane


def cleared(pane: Pane, *paths: str) -> Pane:
    """Put settings back to their defaults. A start by hand goes with its centres."""
    if "kmeans.centres" in paths and pane.kmeans.start == BY_HAND:
        usual = TEXTBOOK if pane.features.preset.is_textbook else _DEFAULTS.kmeans
        pane = with_value(pane, "kmeans.start", usual.start)
    for path in paths:
        pane = with_value(pane, path, setting(_DEFAULTS, path))
    return pane


def is_left_to_tuning(pane: Pane, path: str) -> bool:
    section, _, name = path.partition(".")
    held = getattr(pane, section)
    return isinstance(held, NeighbourSettings) and held.tune and name in {*TUNED} - {*held.fixed}


def with_value(holder: Holder, path: str, value: object) -> Holder:
    """Set a value and nothing else."""
    name, _, rest = path.partition(".")
    inner = with_value(getattr(holder, name), rest, value) if rest else value
    return replace(holder, **{name: inner})  # type: ignore[type-var]


def with_features_anew(pane: Pane) -> Pane:
    """Forget all that was measured in the old features' units."""
    return cleared(pane, *_UNITS)


def with_columns_anew(pane: Pane) -> Pane:
    """Also forget all that names a column, for a table whose columns or roles are new."""
    return cleared(pane, *_COLUMNS)


def is_outdated(path: str, seen: Table, now: Table) -> bool:
    """Whether a value that was chosen for one table may mean something else in the other."""
    return path in _COLUMNS and (seen.names, seen.roles) != (now.names, now.roles)


def with_ranges(pane: Pane, ranges: Bounds) -> Pane:
    """Show these axis ranges. On a painted canvas they also decide the scaling anew."""
    if pane.features.ranges:
        return with_setting(pane, "features.ranges", ranges)
    return with_value(pane, "view.bounds", ranges)


def with_centres_by_hand(pane: Pane, centres: Centres, k: int) -> Pane:
    """Start from these centres, unrefined, so that the user sees where their start leads."""
    kmeans = replace(pane.kmeans, k=k, start=BY_HAND, centres=centres, refine=False, run=None)
    kmeans = replace(kmeans, format_2=False)
    return replace(pane, kmeans=kmeans, cluster_names=pane.cluster_names * (k == pane.kmeans.k))


def continued(pane: Pane, basis: Basis, centres: Floats | None) -> Pane:
    """Write what is on screen into the pane, so that an edit of the points goes on from there.

    Centres that were placed by hand remain the start. Refining may regroup the rows, which
    clusters that have names are spared.
    """
    if pane.settings.has_target:
        return pane  # its features are not the other modes', so neither is its basis
    pane = with_value(pane, "features.basis", basis)
    if centres is None or len(centres) != pane.kmeans.k or pane.kmeans.start == BY_HAND:
        return pane
    kmeans = replace(pane.kmeans, centres=as_centres(centres), run=None, format_2=False)
    return replace(pane, kmeans=replace(kmeans, holds_groups=bool(pane.named_rows)))


def is_continued(settings: KMeansSettings) -> bool:
    """Whether the run goes on from where an edit found it, in place of the start that is named."""
    return settings.centres is not None and settings.start != BY_HAND


def restarted(pane: Pane) -> Pane:
    """Return the pane with its run back at the start that is named."""
    return with_value(pane, "kmeans.centres", None) if is_continued(pane.kmeans) else pane


def as_centres(centres: Floats) -> Centres:
    return tuple(map(tuple, centres.tolist()))


def awaits_centres(settings: KMeansSettings) -> bool:
    """Whether the user has still to place some of the starting centres."""
    return settings.start == BY_HAND and len(settings.centres or ()) < settings.k


# After rows are deleted from a table, the rest give the result that they would give alone.


def is_prepared_from_its_rows(scene: Scene) -> bool:
    """Whether it is a table, and not painted or made-up points or an example worked by hand."""
    dataset = scene.dataset
    if len(dataset.feature_columns) <= 2 and any(p.kmeans.start == BY_HAND for p in scene.panes):
        return False
    is_read = dataset.table.source.format is not None
    return is_read or not all(pane.features.preset.is_textbook for pane in scene.panes)


def prepared_anew(scene: Scene) -> Scene:
    return replace(scene, panes=tuple(map(with_features_anew, scene.panes)))
