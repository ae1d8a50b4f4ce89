"""Guessing each column's role from its kind, and which column is the target."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from nearfield.arrays import Mask, Rows, distinct_values
from nearfield.data.column import Column, Role
from nearfield.data.headings import is_unnamed, mentions, says, says_only, share_stem, words_of
from nearfield.data.kinds import FEW_LEVELS, GLANCE, profile, whole_numbers
from nearfield.data.limits import MOST_COLUMNS
from nearfield.data.table import Table
from nearfield.parallel import map_items

_FEW_NUMBERS = 10  # the most classes among whole numbers whose heading does not say that they are
_ROWS, _COLUMNS = 10 * GLANCE, 50  # that are searched for subjects
_FEWEST_SUBJECTS = 15  # more than a rating has steps, or a year has months
_EVEN = 0.6  # of the subjects have one number of rows; the others may have dropped out
_PLAIN, _SURE, _GROUP = 6, 4, 3  # how much "label", "wine class" and "segment" hint at a class

_RESULT = re.compile(r"(cluster|predicted|final_label)(_[0-9]+)?")
_DETAIL = re.compile(
    r"(cluster|predicted|probability)_.*"
    r"|(confidence|distance|silhouette|unusual|reasons|nearest_rows|label_source)(_[0-9]+)?"
)


@dataclass(frozen=True)
class Candidates:
    """The columns that could be the target, the likeliest first."""

    columns: tuple[int, ...]
    is_evident: bool  # whether the first can be taken without asking


def guess_roles(columns: Sequence[Column], stated: Mapping[int, Role]) -> list[Role]:
    """Return a role for each column. Those that the file itself states are kept."""
    results = earlier_results([column.name for column in columns])
    guessed = map_items(lambda at: _role(columns, at), range(len(columns)))
    roles = [stated.get(at, "ignored" if at in results else one) for at, one in enumerate(guessed)]
    free = [at for at in range(len(columns)) if at not in stated and at not in results]
    if "label" not in roles and (evident := _evident_classes(columns, roles, free)):
        roles[evident[0]] = "label"
    # With nothing else to measure, what looked like row numbers is one axis of a chart.
    needed = 1 if "label" in roles else 2
    if (count := roles.count("feature")) < needed:
        spare = [at for at in free if roles[at] == "id" and _may_be_axis(columns[at], count == 0)]
        for at in spare[-1:]:
            roles[at] = "feature"
    return roles


def target_candidates(table: Table, *, amounts: bool = False) -> Candidates:
    """Rank the columns that KNN could predict, or with `amounts` those that regression could."""
    results = earlier_results(table.names)
    usable = [at for at, role in enumerate(table.roles) if role != "weight" and at not in results]
    if amounts:
        return _amounts(table, [at for at in usable if table.roles[at] == "feature"])
    roles: list[Role] = ["feature" if role == "label" else role for role in table.roles]
    counts = [_ClassCounts(column) for column in table.columns]
    few = [
        at
        for at in usable
        if roles[at] == "feature"
        and _may_be_class(table.columns[at])
        and counts[at].has_classes(FEW_LEVELS if counts[at].is_text else _FEW_NUMBERS)
    ]
    few.sort(key=lambda at: (len(counts[at].sizes) > 2, not counts[at].is_text))
    label = [] if table.label is None else [table.label]
    ranked = [*label, *_evident_classes(table.columns, roles, usable), *few]
    return Candidates(tuple(dict.fromkeys(ranked)), bool(label))


def guess_amount(table: Table, features: Sequence[int]) -> int | None:
    """Return the likeliest target of a regression, among these features and the label."""
    return next(iter(_amounts(table, features).columns), None)


def repeating_ids(table: Table) -> list[int]:
    """Return the ids that several rows share, those of people first and then the most shared."""
    ids = [at for at, role in enumerate(table.roles) if role == "id"]
    shares = {at: _distinct_share(table.columns[at]) for at in ids}
    repeating = [at for at in ids if shares[at] <= 2 / 3]
    return sorted(repeating, key=lambda at: (not mentions(table.names[at], "subject"), shares[at]))


def earlier_results(names: Sequence[str]) -> set[int]:
    """Return the columns that an export added. They hold our own answers, and so are no data."""
    found: set[int] = set()
    for at, name in enumerate(names):
        if (at and _RESULT.fullmatch(name)) or (at - 1 in found and _DETAIL.fullmatch(name)):
            found.add(at)
    return found


def _role(columns: Sequence[Column], at: int) -> Role:
    """Return a column's role, supposing that it is not the target."""
    column, found = columns[at], profile(columns[at])
    if _is_coordinate(columns, at):
        return "feature"
    if found.kind == "id" or _is_unnamed_key(columns, at) or _is_subject(columns, at):
        return "id"
    return "ignored" if found.kind == "constant" and column.numbers is None else "feature"


def _is_coordinate(columns: Sequence[Column], at: int) -> bool:
    """x beside y is a coordinate, whatever its numbers."""
    partner = {"x": "y", "y": "x", "X": "Y", "Y": "X"}.get(columns[at].name)
    is_paired = partner is not None and any(column.name == partner for column in columns)
    return is_paired and columns[at].numbers is not None


def _may_be_axis(column: Column, is_last_resort: bool) -> bool:
    if (wholes := whole_numbers(column)) is None or says(column.name, "id", "code"):
        return False
    is_rising = bool((np.diff(wholes) > 0).all())
    return is_last_resort or (is_rising and not says(column.name, "number", "subject"))


def _is_unnamed_key(columns: Sequence[Column], at: int) -> bool:
    """Whether a first column without a heading holds keys: unnamed by R, or far the largest."""
    if at or not is_unnamed(columns[0].name) or (wholes := whole_numbers(columns[0])) is None:
        return False
    share = _distinct_share(columns[0])
    if not all(is_unnamed(other.name) for other in columns):
        return share == 1
    others = (other.numbers for other in columns[1:])
    sizes = [np.fmax.reduce(np.abs(one[:GLANCE])) for one in others if one is not None]
    typical = float(np.median(wholes))
    return len(sizes) >= 3 and share >= 0.9 and typical > max(1e5, 100 * float(max(sizes)))


def _is_subject(columns: Sequence[Column], at: int) -> bool:
    """Whether values name the subjects of an experiment, such as chicks.

    They have equally many rows, and share out some other column, as the chicks do their diets.
    """
    column, kind = columns[at], profile(columns[at]).kind
    if kind not in ("number", "category") or is_unnamed(column.name):
        return False
    if mentions(column.name, "series", "place", "year", "month", "day", "hour"):
        return False  # new rows will come from the same weeks or stores
    highest = 0.0
    if kind == "number":  # counted from 0 or 1
        if (wholes := whole_numbers(column)) is None or wholes.min() not in (0, 1):
            return False
        if not _FEWEST_SUBJECTS - 1 <= wholes.max() <= len(wholes):
            return False
        highest = wholes[:_ROWS].max()
    rows = np.flatnonzero((subjects := _codes(column)) >= 0)
    _, firsts, places, sizes = np.unique(subjects[rows], True, True, True)
    if not max(_FEWEST_SUBJECTS, 0.8 * highest) <= len(sizes) <= len(rows) / 2:
        return False
    if np.bincount(sizes)[2:].max() < _EVEN * len(sizes):
        return False
    others = (_codes(other)[rows] for other in columns[:_COLUMNS])
    return any(
        0 < one.max(initial=0) < len(sizes) - 1 and (one[firsts][places] == one).all()
        for one in others
    )


def _codes(column: Column) -> Rows:
    """Number the different values of the first rows from 0. A blank cell is -1."""
    if column.numbers is None:
        start = column if len(column) <= _ROWS else column.take(np.arange(_ROWS))
        return start.classes().codes.astype(np.int64)
    numbers = column.numbers[:_ROWS]
    return np.where(np.isnan(numbers), -1, np.unique(numbers, return_inverse=True)[1])


def _distinct_share(column: Column) -> float:
    if column.numbers is not None:
        known = column.numbers[~np.isnan(column.numbers)]
        return len(distinct_values(known)) / len(known) if len(known) else 1.0
    texts = column.cells.texts().drop_nulls()
    return texts.n_unique() / len(texts) if len(texts) else 1.0


class _ClassCounts:
    """How often each class of a column occurs. Fractions and thousands of values have none."""

    def __init__(self, column: Column) -> None:
        self.column, self.is_text = column, column.numbers is None

    @functools.cached_property
    def sizes(self) -> dict[object, int]:
        if self.is_text:
            if self.column.cells.texts(0, 2 * MOST_COLUMNS).n_unique() > MOST_COLUMNS:
                return {}
            classes = self.column.classes()
            sizes = np.bincount(classes.codes + 1, minlength=len(classes.names) + 1)[1:]
            return dict(zip(classes.names, sizes.tolist(), strict=True))
        wholes = whole_numbers(self.column)
        if wholes is None or len(np.unique(wholes[: 2 * MOST_COLUMNS])) > MOST_COLUMNS:
            return {}
        return dict(zip(*(one.tolist() for one in np.unique_counts(wholes)), strict=True))

    def has_classes(self, most: int, rows_each: int = 2) -> bool:
        """Whether it has from 2 to `most` values, which repeat so often on average."""
        filled = sum(self.sizes.values())
        room = max(filled // rows_each, min(3, filled - 1) if rows_each == 2 else 0)
        return 2 <= len(self.sizes) <= min(most, room)

    @property
    def flag(self) -> Mask | None:
        """Where a column of 0 and 1, or of true and false, is set."""
        if (numbers := self.column.numbers) is not None and (numbers[:GLANCE] > 1).any():
            return None  # without counting the values of a long column
        if [str(value).lower() for value in self.sizes] not in (["0.0", "1.0"], ["false", "true"]):
            return None
        return np.equal(self.column.classes().codes if numbers is None else numbers, 1)


def _evident_classes(
    columns: Sequence[Column], roles: Sequence[Role], free: list[int]
) -> list[int]:
    """Rank the columns of few classes that a heading names, or that stand last."""
    counts, spare = [_ClassCounts(column) for column in columns], roles.count("feature") - 1
    free = [at for at in free if not _is_coordinate(columns, at)]
    hints = {at: hint for at in free if (hint := _hint(columns[at].name))}
    named = [at for at in hints if hints[at] == _PLAIN or spare or roles[at] != "feature"]
    named = [at for at in named if _fits_hint(counts, at, hints[at])]
    named.sort(key=lambda at: (-hints[at], -at))
    used = [at for at in free if roles[at] == "feature" and _may_be_class(columns[at])]
    ends = [at for at in _by_position(columns, used) if _looks_like_class(counts, at, spare)]
    ends.sort(key=lambda at: not counts[at].is_text and len(counts[at].sizes) > _FEW_NUMBERS)
    is_weak_end = bool(ends) and counts[ends[0]].is_text
    sure = [at for at in named if hints[at] >= (_GROUP if is_weak_end else _SURE)]
    if hints.get(len(columns) - 1) == _PLAIN and not (named and hints[named[0]] == _PLAIN):
        return []  # the "target" is an amount
    return [*sure, *ends, *named]


def _hint(name: str) -> int:
    """Return how much a heading sounds like a class's, from 0."""
    if says(name, "target"):
        return _PLAIN if len(words_of(name)) == 1 else _SURE
    if says(name, "outcome"):
        return 5 if len(words_of(name)) == 1 else 2 * (words_of(name)[-1] != "y")
    return (_GROUP if len(words_of(name)) == 1 else 1) if says(name, "group") else 0


def _fits_hint(counts: Sequence[_ClassCounts], at: int, hint: int) -> bool:
    """A column called "label" is believed even where few rows, or none, are labelled yet."""
    one, is_plain = counts[at], hint == _PLAIN
    if is_plain and len(one.sizes) <= FEW_LEVELS:
        return bool(one.sizes) or one.column.missing_count == len(one.column)
    if one.is_text:
        return one.has_classes(MOST_COLUMNS) and not _is_dummy(counts, at)
    limits = (MOST_COLUMNS, 5) if is_plain else (FEW_LEVELS, 2)
    return one.has_classes(*limits) and not _is_dummy(counts, at)


def _may_be_class(column: Column) -> bool:
    found = profile(column)
    return found.kind in ("number", "category", "ordered") and not found.is_tick


def _by_position(columns: Sequence[Column], used: list[int]) -> list[int]:
    """Words may be followed by ids, dates and remarks. Numbers are a class only at the very end.

    Without a header the first column may be the class too, as in many published data sets.
    """
    last = len(columns) - len(earlier_results([column.name for column in columns])) - 1
    plain = [at for at in used if not profile(columns[at]).describes]
    plain = [at for at in plain if not says(columns[at].name, "id")]
    ends = [at for at in plain[-1:] if columns[at].numbers is None]
    ends += [last] if last in used and columns[last].numbers is not None else []
    return ends + [0] * (
        0 in used and all(is_unnamed(column.name) for column in columns[: last + 1])
    )


def _looks_like_class(counts: Sequence[_ClassCounts], at: int, other_features: int) -> bool:
    one = counts[at]
    if one.is_text:
        return one.has_classes(FEW_LEVELS) and not _is_in_run(counts, at)
    if one.column.declared.kind == "number" or other_features < (2 if one.flag is None else 1):
        return False
    is_few = one.has_classes(_FEW_NUMBERS, rows_each=3) or (
        is_unnamed(one.column.name) and one.has_classes(FEW_LEVELS, rows_each=10)
    )
    # A count trails off into values that occur once, and a few odd rows do not make a class.
    sizes = sorted(one.sizes.values())
    is_grouped = sizes.count(1) <= max(1, 0.05 * sum(sizes))
    is_grouped &= sum(sizes[:-1]) >= min(10, max(2, 0.02 * sum(sizes)))
    return is_few and is_grouped and not _is_in_run(counts, at)


def _is_in_run(counts: Sequence[_ClassCounts], at: int) -> bool:
    """Whether a column ends a run of like ones, as a survey's last answer or a last dummy does."""
    own = counts[at].sizes.keys()

    def follows(count: int) -> bool:
        before = (one.sizes.keys() for one in counts[at - count : at])
        return count <= at and all(len(own & x) > 0.7 * max(len(own), len(x)) for x in before)

    if at and share_stem(counts[at].column.name, counts[at - 1].column.name) and follows(1):
        return True
    if len(own) > 2:
        return follows(2)
    # Any two flags are alike, so a run of them must fill half of the table.
    return follows(max(2, (len(counts) + 1) // 2)) or _is_dummy(counts, at)


def _is_dummy(counts: Sequence[_ClassCounts], at: int) -> bool:
    """Whether a flag and the flags beside it spell out one category: no row has two of them set."""
    if (flag := counts[at].flag) is None:
        return False
    for step in (-1, 1):
        taken = flag
        for count, other in enumerate(counts[at::step][1:], 2):
            if other.flag is None or (taken & other.flag).any():
                break
            taken = taken | other.flag
            if count > 2 or share_stem(counts[at].column.name, other.column.name):
                return True
    return False


def _amounts(table: Table, features: Sequence[int]) -> Candidates:
    """Rank numbers by their heading, then a numeric label, then from the last to the first.

    Of two features the second is predicted from the first, as in any chart.
    """
    places = dict.fromkeys(at for at in (table.label, *reversed(features)) if at is not None)
    numeric = [at for at in places if table.columns[at].numbers is not None]
    if len(features) <= 2:
        return Candidates(tuple(numeric), bool(numeric))
    numeric = [at for at in numeric if profile(table.columns[at]).kind != "constant"] or numeric
    label, in_file_name = table.label, set(words_of(PurePath(table.source.name).stem))

    def evidence(at: int) -> tuple[bool, ...]:
        column, words = table.columns[at], words_of(table.names[at])
        is_position = says(column.name, "coordinate", "year")  # in space or in time
        is_amount = profile(column).kind == "number" and not is_position
        return (
            says(column.name, "response") or (at == label and _hint(column.name) == _PLAIN),
            says(column.name, "amount"),
            is_amount and len(column.name) > 2 and bool(words) and in_file_name.issuperset(words),
            says_only(column.name, "amount"),  # "price" before "highest price"
            at == label,
            is_amount and _ClassCounts(column).flag is None,
        )

    ranked = sorted(numeric, key=evidence, reverse=True)
    is_evident = bool(ranked) and (any(evidence(ranked[0])[:-1]) or ranked[0] == features[-1])
    return Candidates(tuple(ranked), is_evident)
