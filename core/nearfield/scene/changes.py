"""Changing one setting, with all that follows from it.

A setting is named by its path in a pane, such as "kmeans.k". Controls, lessons and the command
line all come through here, so they cannot disagree about what a change clears.
"""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar

from nearfield.arrays import Floats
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

_PINS = [kind.pin_path for kind in ModeSettings.__subclasses__() if kind.pin_path]
_NAMING_COLUMNS = ("features.only", "view.columns", "regression.target", "regression.feature")


def setting(pane: Pane, path: str) -> Any:
    return attrgetter(path)(pane)


def with_setting(pane: Pane, path: str, value: object) -> Pane:
    """Return the pane with one setting changed, and without what that change outdates."""
    if is_left_to_tuning(pane, path):
        section, _, name = path.partition(".")
        pane = with_value(pane, f"{section}.fixed", (*setting(pane, section).fixed, name))
    if setting(pane, path) == value:
        return restarted(pane) if path == "kmeans.start" else pane
    changed = with_value(pane, path, value)
    if path == "mode":
        return _after_mode(pane, changed)
    consequence = _CONSEQUENCES.get(path) or _CONSEQUENCES.get(path.partition(".")[0])
    return consequence(pane, changed) if consequence else changed


def is_left_to_tuning(pane: Pane, path: str) -> bool:
    section, _, name = path.partition(".")
    held = getattr(pane, section)
    return isinstance(held, NeighbourSettings) and held.tune and name in {*TUNED} - {*held.fixed}


def with_tuning(pane: Pane, tune: bool) -> Pane:
    """Switch tuning on or off, in each mode that has it."""
    return with_setting(with_setting(pane, "knn.tune", tune), "regression.tune", tune)


def with_grouped_folds(pane: Pane) -> Pane:
    """Score the rows of one subject together, in each mode that has a score."""
    return with_value(with_value(pane, "knn.grouped", True), "regression.grouped", True)


def with_value(holder: Holder, path: str, value: object) -> Holder:
    """Set a value and nothing else."""
    name, _, rest = path.partition(".")
    inner = with_value(getattr(holder, name), rest, value) if rest else value
    return replace(holder, **{name: inner})  # type: ignore[type-var]


def with_features_anew(pane: Pane) -> Pane:
    """Forget all that was measured in the old features' units."""
    pane = with_value(_started_afresh(pane), "features.basis", None)
    return _refitted(pane)


def with_columns_anew(pane: Pane) -> Pane:
    """Also forget all that names a column, for a table whose columns or roles are new."""
    for path in (*_NAMING_COLUMNS, *_PINS):
        pane = with_value(pane, path, None)
    return _by_todays_rules(with_value(pane, "features.aside", ()))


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


def _refitted(pane: Pane) -> Pane:
    return with_value(pane, "view.bounds", None)


def _started_afresh(pane: Pane) -> Pane:
    """Clear the centres. With none to start from, a start by hand gives way to the default."""
    usual = TEXTBOOK.start if pane.features.preset.is_textbook else KMeansSettings.start
    start = usual if pane.kmeans.start == BY_HAND else pane.kmeans.start
    return _other_clusters(replace(pane, kmeans=replace(pane.kmeans, start=start, centres=None)))


def _other_clusters(pane: Pane) -> Pane:
    """Run from the named start. Names and a chosen restart belong to the clusters before."""
    kmeans = replace(restarted(pane).kmeans, run=None, format_2=False)
    return replace(pane, kmeans=kmeans, cluster_names=())


def _by_todays_rules(pane: Pane) -> Pane:
    return with_features_anew(with_value(pane, "features.format_2", False))


def _after_mode(before: Pane, pane: Pane) -> Pane:
    """A table is prepared otherwise for k-means than for prediction, so a basis suits only one."""
    basis = pane.features.basis
    is_prepared = basis and pane.features.preset.infers and not basis.recipe.is_plain
    if is_prepared and "kmeans" in (before.mode, pane.mode):
        return with_features_anew(pane)
    return _refitted(pane) if before.settings.has_target or pane.settings.has_target else pane


def _other_axes(before: Pane, pane: Pane) -> Pane:
    return _refitted(with_value(pane, "view.pinned_x", None))


def _after_k(before: Pane, pane: Pane) -> Pane:
    if not awaits_centres(before.kmeans):
        return _started_afresh(pane)
    return with_value(pane, "kmeans.centres", (pane.kmeans.centres or ())[: pane.kmeans.k])


def _after_start(before: Pane, pane: Pane) -> Pane:
    return _other_clusters(with_value(pane, "kmeans.centres", None))


def _other_features(before: Pane, pane: Pane) -> Pane:
    for path in ("view.columns", "regression.feature", *_PINS):
        pane = with_value(pane, path, None)
    return with_features_anew(pane)


def _after_knn_metric(before: Pane, pane: Pane) -> Pane:
    """As below: a tree could be chosen while a negative p is out of sight."""
    return with_value(pane, "knn.p", abs(pane.knn.p)) if before.knn.metric == "minkowski" else pane


def _after_metric(before: Pane, pane: Pane) -> Pane:
    """A negative p that is out of sight would bar the way back to Minkowski."""
    if before.kmeans.metric == "minkowski":
        pane = with_value(pane, "kmeans.p", abs(pane.kmeans.p))
    return _other_clusters(pane)


def _after_tune(section: str) -> Callable[[Pane, Pane], Pane]:
    """Switching tuning on hands it every setting again. Learned weights turn the picture."""
    return lambda _, pane: _refitted(with_value(pane, f"{section}.fixed", ()))


_CONSEQUENCES: dict[str, Callable[[Pane, Pane], Pane]] = {
    "kmeans.k": _after_k,
    "kmeans.start": _after_start,
    "kmeans.metric": _after_metric,
    "kmeans.seed": lambda _, pane: _started_afresh(pane),
    "kmeans.restarts": lambda _, pane: _started_afresh(pane),
    "kmeans.run": lambda _, pane: replace(pane, cluster_names=()),
    "kmeans": lambda _, pane: _other_clusters(pane),
    "features.only": _other_features,
    **dict.fromkeys(("features.scale", "features.choices"), lambda _, pane: _by_todays_rules(pane)),
    "features": lambda _, pane: with_features_anew(pane),
    "knn.metric": _after_knn_metric,
    **{f"{section}.tune": _after_tune(section) for section in ("knn", "regression")},
    "regression.target": _other_axes,
    "regression.feature": _other_axes,
    "view.columns": lambda _, pane: _refitted(with_value(pane, "view.map", False)),
    "view.map": lambda _, pane: _refitted(with_value(pane, "view.columns", None)),
}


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
