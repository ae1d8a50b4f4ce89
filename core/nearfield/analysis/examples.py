"""The rows that KNN and regression learn from, and the settings that tuning draws from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.result import Memo
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Rows
from nearfield.data.column import Column
from nearfield.data.reading.traits import says_id
from nearfield.data.table import Table
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.vote import WEIGHTS
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield.scene.settings import NeighbourSettings
from nearfield.tuning.choice import NEAREST_FEW, Tuning, typical_distance

# Finding rows that were entered more than once, or that come from one subject.
#
# A copy predicts its original perfectly, which says nothing about a new row. But where the columns
# have few values, different cases agree in all of them by chance, and so will a new one.


# Repeats are put down to chance if independent columns would give this share of them, or if
# this share of the sets of rows with the same features disagree on the target.
EXPECTED_SHARE, DISAGREEING_SHARE = 0.25, 0.15


def first_copies(table: Table, rows: Rows, features: Sequence[int], target: int | None) -> Rows:
    """Return for each of `rows` the place among them of the first that equals it.

    Ids are overlooked, since saving a table with its row numbers makes every row differ.
    """
    firsts, columns = np.arange(len(rows)), table.columns
    used = sorted((columns[at] for at in features), key=lambda column: column.numbers is None)
    places, groups = _repeated(used, rows, firsts, np.zeros(len(rows), np.int64))
    if not len(places) or _chance_pairs(used, rows) >= EXPECTED_SHARE * _pairs(groups):
        return firsts
    if target is not None:
        _, members = np.unique(_split(groups, columns[target], rows[places]), return_index=True)
        if np.mean(np.unique(groups[members], return_counts=True)[1] > 1) > DISAGREEING_SHARE:
            return firsts
    others = (each for at, each in enumerate(columns) if at not in features and not _is_id(each))
    places, groups = _repeated(others, rows, places, groups)
    _, first, numbers = np.unique(groups, return_index=True, return_inverse=True)
    firsts[places] = places[first[numbers]]
    return firsts


@dataclass(frozen=True, eq=False)
class Subjects:
    """Whose rows they are, where an id repeats."""

    name: str  # of the column
    of_row: Rows  # numbered from 0. A row without an id is a subject of its own.


def subjects_of(table: Table, rows: Rows, fewest: int, most: float) -> Subjects | None:
    """Take the first id that has from `fewest` to `most` different values among `rows`."""
    for column in (each for each in table.columns if each.role == "id"):
        cells = column.take(rows).cells.texts(0, len(rows)).str.strip_chars().replace("", None)
        if fewest <= cells.n_unique() - bool(cells.null_count()) <= most - cells.null_count():
            codes = cells.rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1
            codes[codes < 0] = codes.max() + 1 + np.arange(cells.null_count())
            return Subjects(column.name, codes)
    return None


def _is_id(column: Column) -> bool:
    return column.role == "id" or (column.role == "ignored" and says_id(column.name))


def _repeated(
    columns: Iterable[Column], rows: Rows, places: Rows, groups: Rows
) -> tuple[Rows, Rows]:
    """Split the groups by one column after another, and drop each row that is left alone."""
    for column in columns:
        if not len(places):
            break
        groups = _split(groups, column, rows[places])
        has_company = np.bincount(groups)[groups] > 1
        places, groups = places[has_company], groups[has_company]
    return places, groups


def _split(groups: Rows, column: Column, rows: Rows) -> Rows:
    codes = _codes(column, rows)
    return np.unique(groups * (codes.max() + 1) + codes, return_inverse=True)[1]


def _codes(column: Column, rows: Rows) -> Rows:
    """Number the different values from 0. Blank cells are equal."""
    if column.numbers is None:
        return column.take(rows).classes().codes.astype(np.int64) + 1
    return np.unique(column.numbers[rows], return_inverse=True)[1]


def _pairs(groups: Rows) -> float:
    sizes = np.bincount(groups).astype(float)
    return float(sizes @ (sizes - 1) / 2)


def _chance_pairs(columns: Sequence[Column], rows: Rows) -> float:
    """Return how many pairs of rows would agree in all these columns, were they independent."""
    every = len(rows) * (len(rows) - 1) / 2
    return every * float(np.prod([_pairs(_codes(column, rows)) / every for column in columns]))


# The rows that KNN and regression learn from, and the settings that tuning draws from them.


Settings = TypeVar("Settings", bound=NeighbourSettings)

FEWEST_TO_TUNE = 4
FIRST_ANSWER_ROWS = 50_000  # with more, a first answer would take longer than tuning does
WIDTH_SAMPLE = 256


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows of a space whose answer is known."""

    space: Space  # without learned weights
    y: NDArray[Any]  # for each row of the space: a class's code, or an amount
    known: Rows
    column: int | None  # of the table, which holds the answers; painted classes have none
    tune: bool

    @property
    def are_classes(self) -> bool:
        return self.y.dtype.kind == "i"

    @cached_property
    def originals(self) -> Rows:
        """For each row of the space, the known row that it is a copy of, or else itself."""
        space, originals = self.space, np.arange(len(self.y))
        table = space.dataset.flattened
        rows = np.searchsorted(space.dataset.ids, space.ids[self.known])
        target = table.label if self.column is None else self.column
        originals[self.known] = self.known[first_copies(table, rows, space.columns, target)]
        return originals

    @cached_property
    def distinct(self) -> Rows:
        return self.known.compress(self.originals[self.known] == self.known)

    @property
    def is_plain(self) -> bool:
        """Whether it is the textbook's case of two features, one of which may be the target."""
        is_feature = self.column in self.space.dataset.feature_columns
        return len(self.space.names) + is_feature <= MOST_PLAIN

    @property
    def counts_copies_once(self) -> bool:
        """Whether the model leaves copies out. In the textbook's algorithm every row votes."""
        is_automatic = self.tune or self.space.settings.automatic
        return is_automatic and not self.is_plain and len(self.distinct) >= FEWEST_TO_TUNE

    @property
    def training(self) -> Rows:
        return self.distinct if self.counts_copies_once else self.known

    @property
    def tunes(self) -> bool:
        return self.tune and self.counts_copies_once

    @cached_property
    def imbalance(self) -> float:
        """The size of the commonest class over that of the rarest."""
        sizes = np.bincount(self.y[self.known])
        return float(sizes.max() / sizes[sizes > 0].min())

    def k_to_check(self, settings: NeighbourSettings) -> int:
        """Return the k that every fold must have rows for. Tuning keeps within what there is."""
        return 1 if self.tunes and "k" not in settings.fixed else settings.k

    def with_copies(self, answers: NDArray[Any]) -> NDArray[Any]:
        """Give each copy that was left out of the model its original's answer."""
        return answers[self.originals] if len(self.training) < len(self.known) else answers

    def tuning(self, space: Space, rows: Rows, balanced: bool) -> Tuning:
        """Learn from some rows alone, as `space` has prepared them."""
        X, y = rows_of(space.X, rows), self.y[rows]
        sources = (
            None if space.recipe.is_location else space.recipe.sources
        )  # a globe is not stretched
        return Tuning.of(X, y, sources, are_classes=self.are_classes, balanced=balanced)


@dataclass(frozen=True, eq=False)
class Distance:
    """The space that a model is fitted in, and the tuning that goes with it."""

    space: Space
    tuning: Tuning | None = None
    is_final: bool = True  # else it only stands in until tuning has ended


def first_distance(examples: Examples, balanced: bool, memo: Memo, quick: bool) -> Distance | None:
    """Return what to answer with until tuning has ended, where that is worth showing.

    After an edit it is the last tuning, so that the picture does not flicker.
    """
    space = examples.space
    if not examples.tunes or memo.holds(_tuned, examples, balanced):
        return None
    if len(space.X) > FIRST_ANSWER_ROWS and not quick:
        return None
    last = memo.last(_tuned)
    if last and last.space.names == space.names and last.tuning:
        return replace(_weighted(space, last.tuning), is_final=False)
    return Distance(space, is_final=False)


def final_distance(examples: Examples, balanced: bool, memo: Memo) -> Distance:
    if not examples.tunes:
        return Distance(examples.space)
    return memo.call(_tuned, examples, balanced)


def _tuned(examples: Examples, balanced: bool) -> Distance:
    return _weighted(examples.space, examples.tuning(examples.space, examples.training, balanced))


def _weighted(space: Space, tuning: Tuning) -> Distance:
    weights = tuning.column_weights
    return Distance(space if weights is None else space.weighted(weights), tuning)


def chosen(settings: Settings, tuning: Tuning | None) -> Settings:
    """Return the settings with tuning's choice for each one that the user has not fixed."""
    if tuning is None:
        return settings
    fixed = {name: getattr(settings, name) for name in settings.fixed}
    best = tuning.best(**fixed)
    choice: dict[str, Any] = {"k": best.k, "metric": best.metric, "weights": best.weights, **fixed}
    keeps_width = settings.width and "weights" in fixed
    return replace(settings, **choice, width=settings.width if keeps_width else best.width)


def provisional(settings: Settings, examples: Examples, distance: Distance) -> Settings:
    """Return the settings to fit with. A k that tuning is about to replace is never too large."""
    settings = chosen(settings, distance.tuning)
    if distance.is_final or "k" in settings.fixed:
        return settings
    return replace(settings, k=min(settings.k, len(examples.training) - 1))


def search_options(settings: NeighbourSettings) -> dict[str, Any]:
    """Return the keywords of either neighbour model. An automatic width is still to be suited."""
    return {
        "n_neighbors": settings.k,
        "weights": WEIGHTS[settings.weights].parameter(settings.width or 1.0),
        "metric": settings.metric,
        "p": settings.p if settings.metric == "minkowski" else 2,
    }


def with_suited_width(model: NeighbourModel, X: Floats, settings: Settings) -> Settings:
    """Give a model fitted on `X` an automatic width: the typical distance to the nearest few."""
    if settings.width or not WEIGHTS[settings.weights].has_width:
        return settings
    distances, _ = model.kneighbors(X[:: 1 + len(X) // WIDTH_SAMPLE], min(NEAREST_FEW + 1, len(X)))
    settings = replace(settings, width=typical_distance(distances))
    model.set_params(weights=search_options(settings)["weights"])
    return settings


def rows_of(X: Floats, rows: Rows) -> Floats:
    """Return some of the rows, given in order, and no copy where that is all of them."""
    return X if len(rows) == len(X) else X.take(rows, axis=0)
