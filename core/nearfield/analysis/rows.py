"""The rows of a result: their groups, their names, and the nearest to one of them."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.problem import Step
from nearfield.data.table import Table
from nearfield.messages import InputError, Message, shortened
from nearfield.metrics import Metric
from nearfield.scene.typed import FEW_ROWS, book_points, coordinates, name_column, typed_numbers


@dataclass(frozen=True)
class Group:
    kind: Literal["cluster", "class"]
    code: int  # the cluster's number, or the class's place among the dataset's


@dataclass(frozen=True, eq=False)
class Subset:
    """Some rows, in the order in which to list them."""

    title: Message
    ids: Rows
    outlasts_result: bool = False  # else it is true only of the result that it was taken from


@dataclass(frozen=True, eq=False)
class OtherFile:
    """Rows that are labelled by the result, and are no part of the scene."""

    title: Message
    table: Table


Scope: TypeAlias = Group | Subset | OtherFile | None  # what the Table lists; None is all rows


def step_of(result: Result, index: int) -> Step | None:
    """Return a step of a result that has steps. Past the end, it is the last."""
    steps = result.steps if isinstance(result, KMeansResult) else ()
    return steps[min(index, len(steps) - 1)] if steps else None


def clusters_at(result: Result, step: Step | None, space: Space | None = None) -> Labels | None:
    """Return the cluster of each fitted row, or each of `space`, unless none is assigned yet."""
    space = space or result.space
    if not isinstance(result, KMeansResult) or step is None or step.assigned_to is None:
        return None
    if step.kind == "done" and result.model is not None and space is result.space:
        return result.model.labels_
    return nearest_centres(space.X, step.assigned_to, result.metric)


def members(result: Result, step: Step | None, group: Group) -> Rows:
    """Return the ids of a group's rows at a step."""
    space, dataset = result.space, result.space.dataset
    if group.kind == "class":
        return dataset.ids.compress(dataset.codes[dataset.ids] == group.code)
    clusters = clusters_at(result, step)
    return space.ids[:0] if clusters is None else space.ids.compress(clusters == group.code)


# What points are called, and starting centres that are typed by name or by place.


LONGEST_NAME = 16


def given_names(space: Space, rows: Rows | None = None) -> list[str]:
    """Return the names of all or some of the space's rows, "" where there is none."""
    dataset, ids = space.dataset, space.ids if rows is None else space.ids[rows]
    if (column := name_column(dataset.table)) is None:
        return [""] * len(ids)
    names = dataset.flattened.columns[column]
    return [" ".join(names.text_at(row).split()) for row in np.searchsorted(dataset.ids, ids)]


def point_names(space: Space, rows: Rows | None = None) -> list[str]:
    """Return short names. A point without one goes by its number in the Table."""
    numbers = np.searchsorted(space.dataset.ids, space.ids if rows is None else space.ids[rows]) + 1
    pairs = zip(given_names(space, rows), numbers.tolist(), strict=True)
    return [shortened(name, LONGEST_NAME) or f"#{number}" for name, number in pairs]


def typed_centres(text: str, space: Space) -> Floats:
    """Read a centre from each line: its values in the data's own units, or a point's name.

    A line may also list several names, or several places in brackets.
    """
    rows = {name.casefold(): row for row, name in _unique_names(space).items()}
    centres: list[Floats] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        words = [line] if line.casefold() in rows else re.split(r"[,;\s]+", line.strip(",;"))
        is_place = len(words) == len(space.names) and not any(map(str.isalpha, line))
        if not is_place and all(word.casefold() in rows for word in words):
            centres += [space.X[rows[word.casefold()]] for word in words]
        else:
            places = [place for _, place in book_points(line)] or [coordinates(line)]
            centres += [_at_place(place, line, space) for place in places]
    if not centres:
        raise InputError("Type at least one centre.")
    return np.array(centres)


def centres_as_typed(centres: Floats, space: Space) -> str:
    """Return text that `typed_centres` reads as these centres."""
    names = {space.X[row].tobytes(): name for row, name in _unique_names(space).items()}
    pairs = zip(centres, space.recipe.inverse_transform(centres), strict=True)
    return "\n".join(
        names.get(centre.tobytes()) or ", ".join(f"{value:.12g}" for value in place)
        for centre, place in pairs
    )


def _unique_names(space: Space) -> dict[int, str]:
    """By row, the names that the canvas shows and that one point alone has, in either case."""
    names = given_names(space) if len(space.ids) <= FEW_ROWS else []
    counts = Counter(name.casefold() for name in names)
    return {row: name for row, name in enumerate(names) if name and counts[name.casefold()] == 1}


def _at_place(texts: list[str], line: str, space: Space) -> Floats:
    refusal = InputError(
        "“{line}” is no centre. Give a point's name, or a number for each of these: {names}.",
        line=shortened(line),
        names=shortened(", ".join(space.names), 80),
    )
    try:
        values = typed_numbers(texts)
    except InputError:
        raise refusal from None
    if len(values) != len(space.names) or np.isnan(values).any():
        raise refusal
    return np.asarray(space.recipe.from_own_units(values[None])[0])


# The rows nearest to one of them, as the model measures.


@dataclass(frozen=True, eq=False)
class NearestRows:
    ids: Rows  # nearest first; of equally near rows, the earlier
    distances: Floats  # between prepared rows
    metric: Metric


def nearest_rows(result: Result, row_id: int, count: int) -> NearestRows:
    space, metric = result.space, result.metric
    row = int(np.searchsorted(space.ids, row_id))
    if row_id not in space.ids[row : row + 1]:
        raise InputError("This row lacks a value, so no distance to it can be measured.")
    if not (count := min(count, len(space.ids) - 1)):
        raise InputError("There is no other row.")
    distances = metric.pairwise(space.X, space.X[row : row + 1])[:, 0]
    distances[row] = np.nan  # which sorts last
    near = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    near = near[np.argsort(distances[near], kind="stable")[:count]]
    return NearestRows(space.ids[near], distances[near], metric)
