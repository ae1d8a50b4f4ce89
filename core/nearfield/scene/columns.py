"""Changing which columns are fitted: by their roles, or by narrowing a pane to its two axes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from nearfield.data.column import MOST_CLASSES, SINGLE_ROLES, check_numeric, distinct_count
from nearfield.data.kinds import FEW_LEVELS
from nearfield.data.roles import guess_roles
from nearfield.data.table import Role, Table, has_levels
from nearfield.messages import InputError
from nearfield.pipeline.variable import Choice
from nearfield.scene.changes import setting, with_columns_anew, with_setting, with_value
from nearfield.scene.dataset import Dataset
from nearfield.scene.doubts import settled
from nearfield.scene.edits import assign_roles
from nearfield.scene.preparing import (
    feature_sources,
    location_columns,
    on_the_globe,
    treatments_of,
    variable_of,
)
from nearfield.scene.scene import Scene
from nearfield.scene.settings import AUTOMATIC, LabelSettings, Pane

ON_THE_GLOBE = "haversine"
CLASSES_CHOSEN = "target"  # among a pane's settled doubts, once the user has named the label


def is_on_the_globe(pane: Pane, dataset: Dataset) -> bool:
    """Whether the pane's features are latitude and longitude, and are prepared as such."""
    return on_the_globe(dataset, pane.features) is not None


def with_suited_metric(pane: Pane, dataset: Dataset) -> Pane:
    """Measure on the globe where the features are latitude and longitude, and nowhere else."""
    on_globe, fixed = is_on_the_globe(pane, dataset), pane.knn.fixed
    for path in ("kmeans.metric", "knn.metric"):
        if on_globe != (setting(pane, path) == ON_THE_GLOBE):
            pane = with_setting(pane, path, ON_THE_GLOBE if on_globe else "euclidean")
    return with_value(pane, "knn.fixed", fixed)  # it was not the user who chose


def with_roles_anew(pane: Pane, dataset: Dataset) -> Pane:
    """Return the pane for columns that have new roles. A subject's rows then share a fold."""
    pane = with_value(with_value(pane, "knn.grouped", True), "regression.grouped", True)
    return with_suited_metric(with_columns_anew(pane), dataset)


def with_tuning(pane: Pane, tune: bool) -> Pane:
    """Switch tuning on or off, in each mode that has it."""
    return with_setting(with_setting(pane, "knn.tune", tune), "regression.tune", tune)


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
    features = feature_sources(dataset, pane)
    return _with_only(pane, dataset, tuple(sorted({features[at][0] for at in pane.view.columns})))


def widened(pane: Pane, dataset: Dataset) -> Pane:
    """Fit every feature again, and keep the axes."""
    return _with_only(pane, dataset, None)


def _with_only(pane: Pane, dataset: Dataset, only: tuple[int, ...] | None) -> Pane:
    """Change which columns are fitted, and keep the same two on the axes if they are among them."""
    changed = with_suited_metric(with_setting(pane, "features.only", only), dataset)
    before, after = (feature_sources(dataset, each) for each in (pane, changed))
    if pane.view.columns is None and (len(before) != 2 or pane.kmeans.metric == ON_THE_GLOBE):
        return changed
    axes = [before[at] for at in pane.view.columns or (0, 1)]
    if not {*axes} <= {*after} or changed.kmeans.metric == ON_THE_GLOBE:
        return changed
    return with_value(changed, "view.columns", tuple(map(after.index, axes)))


def with_choice(scene: Scene, columns: Sequence[int], choice: Choice | None) -> Scene:
    """Use these columns in this way, as far as each allows it. None leaves it to their values."""
    dataset, table = scene.dataset, scene.dataset.table  # which lacks a new label
    offered = {at: variable_of(dataset, at).choices() for at in columns if at < len(table.names)}
    able = [at for at, choices in offered.items() if choice in (None, *choices)]
    if offered and not able:
        at, choices = next(iter(offered.items()))
        raise InputError(
            "“{name}” can be taken as: {choices}.", name=table.names[at], choices=", ".join(choices)
        )
    idle = [at for at in able if choice and table.roles[at] in ("ignored", "id")]
    return _with_choices(with_role(scene, idle, "feature"), dict.fromkeys(able, choice))


def _with_choices(scene: Scene, new: Mapping[int, Choice | None]) -> Scene:
    """Only the automatic preparation heeds them."""

    def chosen(pane: Pane) -> Pane:
        choices = {**dict(pane.features.choices), **new}
        pairs = tuple(sorted(pair for pair in choices.items() if pair[1]))
        pane = with_preparation(pane, scene.dataset, AUTOMATIC) if any(new.values()) else pane
        return with_setting(pane, "features.choices", pairs)

    return replace(scene, panes=tuple(map(chosen, scene.panes)))


def with_use(scene: Scene, columns: Sequence[int], pane: int = 0) -> Scene:
    """Fit these columns, even those that the automatic preparation would pass over."""
    scene = with_role(scene, columns, "feature")
    dataset, own = scene.dataset, scene.panes[pane]
    own = widened(own, dataset) if own.features.only else own
    found = {at: how for at, how in treatments_of(dataset, own) if at in columns}
    unused = [at for at, how in found.items() if how.kind == "unused"]
    choices = {at: variable_of(dataset, at).choices()[0] for at in unused}
    return _with_choices(scene.with_pane(pane, own), choices)


def with_role(scene: Scene, columns: Sequence[int], role: Role) -> Scene:
    """Give some columns a role. A new label or weight takes the old one's place."""
    is_single, before = role in SINGLE_ROLES, scene.dataset.by_id.roles
    roles: list[Role] = ["ignored" if is_single and old == role else old for old in before]
    for column in columns[:1] if is_single else columns:
        roles[column] = role
    return with_roles(scene, roles)


def with_ignored(scene: Scene, columns: Sequence[int]) -> Scene:
    return with_role(scene, columns, "ignored")


def with_target(scene: Scene, target: int, pane: int = 0) -> Scene:
    """Make a column a pane's target in regression, and the label in the other modes.

    The label that it displaces takes the role that its values suggest, which is often feature.
    """
    table, is_amount = scene.dataset.by_id, scene.panes[pane].settings.has_target
    _check_target(table, target, is_amount)
    if target != table.label:
        stated = {at: role for at, role in enumerate(table.roles) if role != "label"}
        roles = guess_roles(table.columns, stated | {target: "label"})
        roles[target] = "feature" if is_amount else "label"
        scene = with_roles(scene, roles)
    if is_amount:
        return scene.with_pane(pane, with_setting(scene.panes[pane], "regression.target", target))
    return settled(scene, CLASSES_CHOSEN)


def _check_target(table: Table, target: int, is_amount: bool) -> None:
    column = table.columns[target]
    if is_amount and column.numbers is None:
        raise InputError(
            "“{name}” holds text, and regression predicts numbers. Use KNN to predict classes.",
            name=column.name,
        )
    has_fractions = column.numbers is not None and (column.numbers % 1 > 0).any()
    if not is_amount and has_fractions and distinct_count(column) > FEW_LEVELS:
        raise InputError(
            "“{name}” holds measurements, not classes. Use regression to predict it.",
            name=column.name,
        )


def with_roles(scene: Scene, roles: Sequence[Role]) -> Scene:
    """Give the columns new roles. A target stays the target while its role allows."""
    table = scene.dataset.by_id
    if tuple(roles) == table.roles:
        return scene
    _check_roles(table, roles)
    dataset = assign_roles(scene.dataset, roles)

    def suited(pane: Pane) -> Pane:
        target = pane.regression.target
        is_kept = target is not None and roles[target] in ("feature", "label")
        pane = with_roles_anew(pane, dataset)
        if dataset.by_id.label != table.label:  # the answers were about other labels
            pane = replace(pane, label=LabelSettings())
        return with_value(pane, "regression.target", target) if is_kept else pane

    return replace(scene, dataset=dataset, panes=tuple(map(suited, scene.panes)))


def _check_roles(table: Table, roles: Sequence[Role]) -> None:
    """Refuse, before any long work, roles that would make too many classes, or weigh by text."""
    for column, role in zip(table.columns, roles, strict=True):
        if role == "weight":
            check_numeric(column)
        has_classes = role == "label" or (role == "feature" and has_levels(column))
        if role != column.role and has_classes and (count := distinct_count(column)) > MOST_CLASSES:
            raise InputError(
                "“{name}” has {count:,} different values, and the limit for that role is "
                "{limit:,}. Choose another role.",
                name=column.name,
                count=count,
                limit=MOST_CLASSES,
            )
