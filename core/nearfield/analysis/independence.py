"""Finding rows that give each other away: duplicates, one subject's rows, and a log's.

A shuffled score counts such a row as predicted, which says nothing about a new one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows
from nearfield.data import pl
from nearfield.data.column import Column
from nearfield.data.headings import says
from nearfield.data.kinds import moments, profile
from nearfield.data.table import Table
from nearfield.neighbors.folds import Folds, folds
from nearfield.neighbors.regressor import KNeighborsRegressor

# Where the columns have few values, different cases agree in all of them, and so will a new one.
# Repeats are put down to chance if independent columns would give this share of them, or if
# this share of the sets of rows with the same features disagree on the target.
EXPECTED_SHARE, DISAGREEING_SHARE = 0.25, 0.15
FINE_TARGET = 0.02  # two rows share such a target by chance more seldom than this

FEWEST_SUBJECTS, FEW_REPEATS = 5, 0.01
_LAST_PART = r"[\W_]+[^\W_]+$|\B[a-zA-Z]$"  # of an id such as P07_1 or P07a
FEWEST_TO_TEST, MOST_QUERIES, MOST_CELLS = 100, 1000, 4_000_000
NEARBY = 1 / 200  # of the file
DEPENDENT = 0.15  # the share of rows, beyond chance, whose nearest neighbour gives them away
RUNNING_ON, FEWEST_TO_RUN_ON = 0.5, 30  # an autocorrelation, and the rows that can show it
FEWEST_TIMES, IN_ORDER = 5, 0.98  # of the steps from one row's time to the next


def first_duplicates(
    table: Table, rows: Rows, features: Sequence[int], target: int | None, format_2: bool = False
) -> Rows:
    """Return for each of `rows` the place among them of the first that equals it.

    Ids are overlooked, since saving a table with its row numbers makes every row differ.
    With `format_2`, decide as the release that saved that format did.
    """
    firsts, columns = np.arange(len(rows)), table.columns
    used = sorted((columns[at] for at in features), key=lambda column: column.numbers is None)
    places, groups = _repeated(used, rows, firsts, np.zeros(len(rows), np.int64))
    answer = None if target is None else columns[target]
    if not len(places) or _repeat_by_chance(used, answer, rows, places, groups, format_2):
        return firsts
    others = (each for at, each in enumerate(columns) if at not in features)
    telling = (each for each in others if not _is_id(each, format_2))
    places, groups = _repeated(telling, rows, places, groups)
    _, first, numbers = np.unique(groups, return_index=True, return_inverse=True)
    firsts[places] = places[first[numbers]]
    return firsts


def _repeat_by_chance(
    features: Sequence[Column],
    target: Column | None,
    rows: Rows,
    places: Rows,
    groups: Rows,
    format_2: bool,
) -> bool:
    """Judge `groups` of the rows at `places`, each of which agrees in all the features."""
    is_expected = _chance_pairs(features, rows) >= EXPECTED_SHARE * _pairs(groups)
    if target is None:
        return is_expected
    alike = _split(groups, target, rows[places])
    members = groups[np.unique(alike, return_index=True)[1]]
    disagreeing = np.mean(np.unique(members, return_counts=True)[1] > 1)
    # A finely graded target that the features do not fix is a fingerprint of its row.
    agreeing = _chance_pairs([target], rows) / _pairs(np.zeros(len(rows), np.int64))
    is_fine = agreeing < FINE_TARGET and not format_2
    if is_fine and disagreeing > (FINE_TARGET if is_expected else DISAGREEING_SHARE):
        return agreeing * _pairs(groups) >= EXPECTED_SHARE * _pairs(alike)
    return bool(is_expected or disagreeing > DISAGREEING_SHARE)


def _is_id(column: Column, format_2: bool) -> bool:
    if column.role != "ignored":
        return column.role == "id"
    return says(column.name, "id") if format_2 else profile(column).kind == "id"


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


@dataclass(frozen=True, eq=False)
class Subjects:
    """Whose rows they are, by an id that repeats, or by the stem that ids share."""

    name: str  # of the column
    of_row: Rows  # numbered from 0. A row without an id is a subject of its own.
    is_stem: bool = False

    def folds(self, cv: int | str, classes: Labels | None, seed: int) -> Folds:
        """Deal whole subjects into the folds. Each counts for the class of its first row."""
        firsts = np.unique(self.of_row, return_index=True)[1]
        dealt = folds(len(firsts), cv, None if classes is None else classes[firsts], seed)
        return Folds(dealt.fold_of_row[self.of_row], len(dealt))


def possible_subjects(table: Table, rows: Rows, classes: int) -> Iterator[Subjects]:
    """Yield the ids that repeat among `rows`, and then the stems that do.

    A class needs two subjects to be learned, so an id with fewer values than that is passed over.
    """
    fewest, most = max(FEWEST_SUBJECTS, 2 * classes), (1 - FEW_REPEATS) * len(rows)
    ids = [(each, _ids_of(each, rows)) for each in table.columns if each.role == "id"]
    for is_stem in (False, True):
        for column, cells in ids:
            if is_stem and column.numbers is not None:
                continue
            names = cells.str.replace(_LAST_PART, "") if is_stem else cells
            blanks = names.null_count()
            if fewest <= names.n_unique() - bool(blanks) <= most - blanks:
                codes = names.rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1
                codes[codes < 0] = codes.max() + 1 + np.arange(blanks)
                yield Subjects(column.name, codes, is_stem)


def _ids_of(column: Column, rows: Rows) -> "pl.Series":
    return column.take(rows).cells.texts(0, len(rows)).str.strip_chars().replace("", None)


@dataclass(frozen=True, eq=False)
class NearestPairs:
    """Some rows with their nearest neighbours, and the same pairs after a shuffle of each class."""

    rows: Rows  # [2, pairs]
    shuffled: Rows
    count: int  # of all rows

    @classmethod
    def of(cls, X: Floats, classes: Labels | None) -> "NearestPairs":
        """Of a long table, take its first rows: a sample would part those that belong together."""
        random, X = np.random.default_rng(0), X[: max(MOST_QUERIES, MOST_CELLS // X.shape[1])]
        asking = random.permutation(len(X))[:MOST_QUERIES]
        order = random.permutation(len(X))  # or a tie would go to the earliest row
        model = KNeighborsRegressor(algorithm="brute").fit(X[order], np.zeros(len(X)))
        first, second = order[model.kneighbors(X[asking], 2, return_distance=False)].T
        rows = np.stack([asking, np.where(first == asking, second, first)])
        groups = np.zeros(len(X), np.int32) if classes is None else classes[: len(X)]
        moved = np.empty(len(X), np.int64)
        moved[np.argsort(groups, kind="stable")] = np.lexsort((random.random(len(X)), groups))
        return cls(rows, moved[rows], len(X))

    def share_a_subject(self, subjects: Subjects) -> bool:
        found, by_chance = (np.equal(*subjects.of_row[each]) for each in (self.rows, self.shuffled))
        return bool(found.mean() - by_chance.mean() > DEPENDENT)

    def lie_nearby(self) -> bool:
        reach = max(1, round(NEARBY * self.count))
        found, by_chance = (np.ptp(each, axis=0) <= reach for each in (self.rows, self.shuffled))
        return bool(found.mean() - by_chance.mean() > DEPENDENT)


def answers_run_on(y: NDArray[Any]) -> bool:
    """Whether copying the answer of the row before would do far better than chance.

    The time alone then gives a row away, however unlike its neighbour the other columns are.
    """
    if len(y) < FEWEST_TO_RUN_ON or not np.ptp(y):
        return False
    if y.dtype.kind == "i":
        steps, by_chance = np.mean(y[1:] != y[:-1]), 1 - np.sum((np.bincount(y) / len(y)) ** 2)
    else:
        y = y / np.ptp(y)
        steps, by_chance = np.mean(np.diff(y) ** 2), 2 * y.var()
    return bool(1 - steps / by_chance > RUNNING_ON)


def time_in_order(table: Table, rows: Rows) -> str | None:
    """Return the name of a column of dates or times that rises or falls along the rows."""
    for column in table.columns:
        if (found := profile(column)).kind == "date":
            steps = np.diff(moments(column, found)[rows])
        elif column.numbers is not None and says(column.name, "date", "day", "year"):
            steps = np.diff(column.numbers[rows])
        else:
            continue
        rising, falling = np.sum(steps > 0), np.sum(steps < 0)
        if max(rising, falling) >= max(FEWEST_TIMES, IN_ORDER * (rising + falling)):
            return column.name
    return None


def stretches(count: int, parts: int, classes: Labels | None) -> Folds:
    """Cut the rows of each class into unbroken stretches, one for each fold."""
    groups = np.zeros(count, np.int32) if classes is None else classes
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    ranks = np.empty(count, np.int64)
    ranks[order] = np.arange(count) - (sizes.cumsum() - sizes)[groups[order]]
    used, fold_of_row = np.unique(ranks * parts // sizes[groups], return_inverse=True)
    return Folds(fold_of_row, len(used))
