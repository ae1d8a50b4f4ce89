"""Changing which columns are fitted: by their roles, or by narrowing a pane to its two axes."""

from collections.abc import Sequence

from nearfield.data.column import SINGLE_ROLES
from nearfield.data.outline import MOST_CLASSES, distinct_count
from nearfield.data.table import Role, Table
from nearfield.data.weights import check_numeric
from nearfield.messages import InputError
from nearfield.scene.changes import (
    setting,
    with_columns_anew,
    with_grouped_folds,
    with_setting,
    with_tuning,
    with_value,
)
from nearfield.scene.dataset import Dataset
from nearfield.scene.preparing import chosen_columns, feature_sources, location_columns
from nearfield.scene.settings import AUTOMATIC, Pane

ON_THE_GLOBE = "haversine"


def with_role(roles: Sequence[Role], columns: Sequence[int], role: Role) -> tuple[Role, ...]:
    """Give some columns a role. A new label or weight takes the old one's place."""
    is_single = role in SINGLE_ROLES
    changed: list[Role] = ["ignored" if is_single and old == role else old for old in roles]
    for column in columns[:1] if is_single else columns:
        changed[column] = role
    return tuple(changed)


def check_roles(table: Table, roles: Sequence[Role]) -> None:
    """Refuse, before any long work, roles that would make too many classes, or weigh by text."""
    for column, role in zip(table.columns, roles, strict=True):
        if role == "weight":
            check_numeric(column)
        has_classes = role == "label" or (role == "feature" and column.numbers is None)
        if role != column.role and has_classes and (count := distinct_count(column)) > MOST_CLASSES:
            raise InputError(
                "“{name}” has {count:,} different values, and the limit for that role is "
                "{limit:,}. Choose another role.",
                name=column.name,
                count=count,
                limit=MOST_CLASSES,
            )


def is_on_the_globe(pane: Pane, dataset: Dataset) -> bool:
    """Whether the pane's features are latitude and longitude, and are prepared as such."""
    columns = chosen_columns(dataset, pane.features)
    is_pair = pane.features.automatic and len(columns) == 2
    return is_pair and location_columns(dataset, columns) is not None


def with_suited_metric(pane: Pane, dataset: Dataset) -> Pane:
    """Measure on the globe where the features are latitude and longitude, and nowhere else."""
    on_globe = is_on_the_globe(pane, dataset)
    fixed = pane.knn.fixed
    for path in ("kmeans.metric", "knn.metric"):
        if on_globe != (setting(pane, path) == ON_THE_GLOBE):
            pane = with_setting(pane, path, ON_THE_GLOBE if on_globe else "euclidean")
    return with_value(pane, "knn.fixed", fixed)  # it was not the user who chose


def with_roles_anew(pane: Pane, dataset: Dataset) -> Pane:
    """Return the pane for a dataset whose columns have new roles."""
    return with_suited_metric(with_grouped_folds(with_columns_anew(pane)), dataset)


def with_preparation(pane: Pane, dataset: Dataset, scale: str) -> Pane:
    """Prepare automatically, which brings tuning with it; or as is; or only scale in one way."""
    if scale == pane.features.scale:
        return pane
    if scale == "none":
        return as_is(pane, dataset)
    pane = with_tuning(pane, True) if scale == AUTOMATIC else pane
    return with_suited_metric(with_setting(pane, "features.scale", scale), dataset)


def as_is(pane: Pane, dataset: Dataset) -> Pane:
    """Take the numbers as they are, with nothing filled, scaled or learned."""
    pane = with_tuning(with_setting(pane, "features.fill", None), False)
    return with_suited_metric(with_setting(pane, "features.scale", "none"), dataset)


def by_location(pane: Pane, dataset: Dataset) -> Pane:
    """Fit latitude and longitude alone."""
    pane = with_setting(pane, "features.scale", AUTOMATIC)
    only = location_columns(dataset, dataset.feature_columns)
    return with_suited_metric(with_setting(pane, "features.only", only), dataset)


def narrowed(pane: Pane, dataset: Dataset) -> Pane:
    """Fit only the columns on the pane's two axes."""
    assert pane.view.columns is not None
    features = feature_sources(dataset, pane.features)
    return _fitting(pane, dataset, tuple(sorted({features[at][0] for at in pane.view.columns})))


def widened(pane: Pane, dataset: Dataset) -> Pane:
    """Fit every feature again, and keep the axes."""
    return _fitting(pane, dataset, None)


def _fitting(pane: Pane, dataset: Dataset, only: tuple[int, ...] | None) -> Pane:
    changed = with_suited_metric(with_setting(pane, "features.only", only), dataset)
    before, after = (feature_sources(dataset, each.features) for each in (pane, changed))
    if pane.view.columns is None and (len(before) != 2 or pane.kmeans.metric == ON_THE_GLOBE):
        return changed
    axes = [before[at] for at in pane.view.columns or (0, 1)]
    if not {*axes} <= {*after} or changed.kmeans.metric == ON_THE_GLOBE:
        return changed
    return with_value(changed, "view.columns", tuple(map(after.index, axes)))
