"""Shaping a dataset, so that its edits outlast every change of the filters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nearfield.arrays import Rows
from nearfield.data.cells import gathered
from nearfield.data.headings import plain_name
from nearfield.data.kinds import missing_rows
from nearfield.data.matching import match_columns
from nearfield.data.table import Column, Table
from nearfield.messages import InputError, Message
from nearfield.pipeline.filters import Filter, column_named
from nearfield.pipeline.shaping import Aggregate, Shaping, default_aggregates
from nearfield.scene.changes import cleared, with_features_anew, with_value
from nearfield.scene.columns import with_roles_anew
from nearfield.scene.dataset import Dataset, Shaped
from nearfield.scene.edits import with_table
from nearfield.scene.photos import ONLY_FOR_TABLES
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pane

_NAMING_ROWS = ("features.aside", "named_rows", "earlier", "label.answers")


def with_filter(scene: Scene, new: Filter | None, old: Filter | None = None) -> Scene:
    """Add a filter, remove one, or put one in another's place."""
    shaping = scene.dataset.shaped.shaping
    filters = [new if each == old else each for each in shaping.filters]
    distinct = tuple(dict.fromkeys(filter(None, [*filters, new])))
    return with_shaping(scene, replace(shaping, filters=distinct))


def with_one_row_per(scene: Scene, per: str | None) -> Scene:
    """Group by a column of the opened table with the default aggregates, or by none."""
    table = original_rows(scene.dataset)
    shaping = scene.dataset.shaped.shaping.of_rows(table)
    if per is not None:
        per = table.names[column_named(table.names, per)]
        shaping = replace(shaping, per=per, aggregates=default_aggregates(table, per))
    return scene if per == scene.dataset.shaped.shaping.per else with_shaping(scene, shaping)


def with_aggregates(
    scene: Scene, added: Sequence[Aggregate] = (), removed: Sequence[Aggregate] = ()
) -> Scene:
    shaping = scene.dataset.shaped.shaping
    aggregates = (one for one in (*shaping.aggregates, *added) if one not in removed)
    return with_shaping(scene, replace(shaping, aggregates=tuple(dict.fromkeys(aggregates))))


def with_shaping(scene: Scene, shaping: Shaping) -> Scene:
    if scene.dataset.photo:
        raise InputError(ONLY_FOR_TABLES)
    dataset = reshaped(scene.dataset, shaping)
    return with_dataset(scene, dataset, shaping.per == scene.dataset.shaped.shaping.per)


def with_dataset(scene: Scene, dataset: Dataset, keeps_ids: bool) -> Scene:
    """Fit afresh to other rows. What the panes say of a column follows its name."""
    old, new = scene.dataset.table.names, dataset.table.names
    places = {at: new.index(name) for at, name in enumerate(old) if name in new}
    features, columns = dataset.feature_columns, dataset.table.columns
    numeric = {at for at in features if columns[at].numbers is not None}
    is_alike = (old, scene.dataset.table.roles) == (new, dataset.table.roles)

    def suited(before: Pane) -> Pane:
        pane = with_features_anew(before) if is_alike else with_roles_anew(before, dataset)
        choices = tuple((places[at], one) for at, one in before.features.choices if at in places)
        pane = with_value(pane, "features.choices", choices)
        if (target := before.regression.target) is not None and places.get(target) in numeric:
            pane = with_value(pane, "regression.target", places[target])
        if choices or len(numeric) < len(features):  # a category may now make fewer columns
            pane = cleared(pane, "view.columns", "knn.pin")
        elif pane.knn.pin and pane.knn.pin.row is not None:
            pane = cleared(pane, "knn.pin")
        return pane if keeps_ids else cleared(pane, *_NAMING_ROWS)

    return replace(scene, dataset=dataset, panes=tuple(map(suited, scene.panes)))


def reshaped(dataset: Dataset, shaping: Shaping) -> Dataset:
    """Rows keep their ids for as long as they stand for the same thing."""
    was, whole = dataset.shaped, dataset.unfiltered
    if shaping.per != was.shaping.per:
        whole, was = Dataset.of(original_rows(dataset)), Shaped()
    if shaping.per is None:
        shaped, kept = Shaped(shaping), shaping.kept(whole.by_id, whole.alive)
    else:
        original = whole.table if was.original is None else was.original
        made, has_rows = shaping.grouped(original)
        whole = Dataset.of(made) if was.made is None else _with_edits_of(whole, made, shaping)
        shaped = Shaped(shaping, original=original, made=made)
        has_rows = np.pad(has_rows, (0, len(whole.alive) - len(made)), constant_values=True)
        kept = shaping.of_groups(original).kept(whole.by_id, whole.alive & has_rows)
    hidden = np.flatnonzero(whole.alive & ~kept)
    return replace(whole, alive=kept, shaped=replace(shaped, hidden=hidden))


def _with_edits_of(dataset: Dataset, made: Table, shaping: Shaping) -> Dataset:
    """Lay the roles, the edited cells and the added rows and columns over new aggregates."""
    was, edited = dataset.shaped, dataset.by_id
    assert was.made is not None
    added = len(edited) - len(made)
    pairs = zip(was.made.padded(added).columns, edited.columns, strict=False)
    before = dict(zip(was.shaping.names, pairs, strict=True))
    columns = [
        _edited_alike(column, *before[name]) if name in before else column
        for name, column in zip(shaping.names, made.padded(added).columns, strict=True)
    ]
    table = Table(columns, edited.source).with_columns(edited.columns[len(before) :])
    return with_table(dataset, table)


def _edited_alike(column: Column, before: Column, after: Column) -> Column:
    column = replace(column, role=after.role)
    if after.cells is before.cells:
        return column
    rows = np.flatnonzero(before.cells.texts().ne_missing(after.cells.texts()).to_numpy())
    if after.numbers is None or column.numbers is None:
        return column.with_cells(rows, after.cells.take(rows)) if len(rows) else column
    return column.with_numbers(rows, after.numbers[rows])


def original_rows(dataset: Dataset) -> Table:
    """Return the rows before any shaping. A group that was erased takes its rows with it."""
    shaped, whole = dataset.shaped, dataset.unfiltered
    if shaped.original is None:
        return whole.flattened
    if whole.alive.all():
        return shaped.original
    codes = shaped.shaping.groups(shaped.original).codes
    return shaped.original.take(gathered(whole.alive, codes, True))


def places_of_original_rows(dataset: Dataset) -> Rows:
    """Return, for each row that was grouped, its group's place in `flattened`, or -1 for none."""
    shaping, original = dataset.shaped.shaping, dataset.shaped.original
    assert original is not None
    codes = shaping.groups(original).among(shaping.of_rows(original).kept(original)).codes
    return gathered(np.where(dataset.alive, np.cumsum(dataset.alive) - 1, -1), codes, -1)


def shaped_alike(dataset: Dataset, other: Table) -> Table:
    """Shape another table as the dataset's was, with its cells read in the same way.

    A filter on a column that it lacks, such as the answer, is passed over. So is the grouping of a
    table that has the aggregates already.
    """
    shaping, own = dataset.shaped.shaping, dataset.shaped.original or dataset.table
    if shaping == Shaping():
        return other
    filled = {plain_name(one.name) for one in other.columns if not missing_rows(one).all()}
    features = {dataset.table.names[at] for at in dataset.feature_columns}
    is_grouped = features <= {*other.names} and not features <= {*own.names}
    known = filled | {*map(plain_name, shaping.names)} if shaping.per and not is_grouped else filled
    filters = tuple(one for one in shaping.filters if plain_name(one.column) in known)
    if shaping.per is None or is_grouped:
        return Shaping(filters).apply(other)
    made = zip(shaping.names[1:], shaping.aggregates, strict=True)
    aggregates = [
        one
        for name, one in made
        if name in features or plain_name(one.column) in filled or one.how == "rows"
    ]
    needed = {shaping.per, *(one.column for one in aggregates), *(one.column for one in filters)}
    places = [at for at, name in enumerate(own.names) if name in needed]
    matched = zip(places, match_columns(other, own, places), strict=True)
    table = Table((replace(one, name=own.names[at]) for at, one in matched), other.source)
    return Shaping(filters, shaping.per, tuple(aggregates)).apply(table)


def coverage(dataset: Dataset) -> list[Message]:
    """Say which of the opened rows a result covers. Without any shaping, say nothing."""
    shaped, shaping = dataset.shaped, dataset.shaped.shaping
    table = dataset.table if shaped.original is None else shaped.original
    rows, kept, said = len(dataset.unfiltered), len(dataset), []
    if shaping.filters:
        titles = Message.joined([each.in_words(table) for each in shaping.filters], "; ")
        said.append(Message("Only these rows: {filters}.", filters=titles))
    if shaped.original is None:
        return said + [Message("{n:,} of {rows:,} rows are kept.", n=kept, rows=rows)] * bool(said)
    made = Message(
        "One row for each {name}: {n:,}, made from {kept:,} of {rows:,} rows.",
        name=shaping.per,
        n=kept,
        kept=int(np.count_nonzero(places_of_original_rows(dataset) >= 0)),
        rows=len(table),
    )
    return [*said, made]
