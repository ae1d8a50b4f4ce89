"""Changing which columns are fitted: by their roles, or by narrowing a pane to its two axes."""

from collections.abc import Sequence

from nearfield.data.limits import MOST_COLUMNS, check_size
from nearfield.data.outline import MOST_CLASSES, distinct_count
from nearfield.data.table import Role, Table
from nearfield.messages import InputError
from nearfield.scene.changes import with_setting, with_value
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Pane


def with_role(roles: Sequence[Role], columns: Sequence[int], role: Role) -> tuple[Role, ...]:
    """Give some columns a role. There is one label, so a new one takes the old one's place."""
    changed: list[Role] = ["ignored" if old == role == "label" else old for old in roles]
    for column in columns[:1] if role == "label" else columns:
        changed[column] = role
    return tuple(changed)


def check_roles(table: Table, roles: Sequence[Role]) -> None:
    """Refuse, before any long work, roles that would make too many classes or features."""
    for column, role in zip(table.columns, roles, strict=True):
        one_hot = role == "feature" and column.numbers is None
        if role != column.role and (one_hot or role == "label"):
            limit = MOST_COLUMNS if one_hot else MOST_CLASSES
            if (count := distinct_count(column)) > limit:
                raise InputError(
                    "“{name}” has {count:,} different values, and the limit for that role is "
                    "{limit:,}. Choose another role.",
                    name=column.name,
                    count=count,
                    limit=limit,
                )
    check_size(len(table), len(table.with_roles(roles).feature_names))


def narrowed(pane: Pane, dataset: Dataset) -> Pane:
    """Fit only the columns on the pane's two axes."""
    assert pane.view.columns is not None
    features = _features(dataset, pane.features.only)
    return _fitting(pane, dataset, tuple(sorted({features[at][0] for at in pane.view.columns})))


def widened(pane: Pane, dataset: Dataset) -> Pane:
    """Fit every feature again, and keep the axes."""
    return _fitting(pane, dataset, None)


def _fitting(pane: Pane, dataset: Dataset, only: tuple[int, ...] | None) -> Pane:
    before, after = _features(dataset, pane.features.only), _features(dataset, only)
    changed = with_setting(pane, "features.only", only)
    if pane.view.columns is None and len(before) != 2:
        return changed
    first, second = (after.index(before[at]) for at in pane.view.columns or (0, 1))
    return with_value(changed, "view.columns", (first, second))


def _features(dataset: Dataset, only: tuple[int, ...] | None) -> list[tuple[int, str]]:
    """Return each feature's column and name. A text column makes several features."""
    columns = only or dataset.feature_columns
    return [(at, name) for at in columns for name in dataset.table.columns[at].feature_names]
