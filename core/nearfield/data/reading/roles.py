"""Guessing each column's role from its values, its declared type and its name."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

import numpy as np

from nearfield.arrays import Rows
from nearfield.data.column import Column, Role
from nearfield.data.limits import MOST_COLUMNS
from nearfield.data.reading import traits
from nearfield.data.reading.traits import (
    FEW_WORDS,
    GLANCE,
    Traits,
    are_amounts,
    class_rank,
    date_range,
    is_coordinate,
    words_of,
)
from nearfield.data.table import Table
from nearfield.parallel import map_items

# Guessing which column, if any, holds the class.


_FEW_NUMBERS = 10  # the most classes among whole numbers whose name does not say that they are
_SURE = (0, 1, 3)  # the ranks of names such as "label", "species" and "wine class"


def guess_label(table: Sequence[Traits], roles: Sequence[Role], free: list[int]) -> int | None:
    """Take a column that is plainly named so, else the last, else one that a name hints at.

    Without a header the first column may be the class too, as in many published data sets.
    """
    spare = roles.count("feature") - 1
    ranks = {at: rank for at in free if (rank := traits.class_rank(table[at].heading)) is not None}
    named = sorted(
        (rank, -at)
        for at, rank in ranks.items()
        if (rank == 0 or spare or roles[at] != "feature") and _suits_name(table, at, rank)
    )
    if ranks.get(len(table) - 1) == 0 and not (named and named[0][0] == 0):
        return None  # the "target" is an amount
    if sure := [-at for rank, at in named if rank in _SURE]:
        return sure[0]
    # Words may be followed by ids, dates and remarks. Numbers are a class only at the very end.
    used = [at for at in free if roles[at] == "feature" or _is_few_words(table[at])]
    ends = [at for at in used[-1:] if table[at].is_text]
    if (last := len(table) - 1) in free and not (table[last].is_text or table[last].is_date):
        ends = [last] if last in used else [*ends, last]  # though it looks like an id or a code
    if not any(column.heading for column in table):
        ends += used[:1]
        ends.sort(key=lambda at: not table[at].is_text and len(table[at].tally) > _FEW_NUMBERS)
    ends = [at for at in ends if _looks_like_class(table, at, spare + (at not in used))]
    hinted = [-at for _, at in named]
    is_weak_end = bool(ends and named) and table[ends[0]].is_text and named[0][0] < max(_SURE)
    return next(iter(hinted + ends if is_weak_end else ends + hinted), None)


def _suits_name(table: Sequence[Traits], at: int, rank: int) -> bool:
    """A column called "label" is believed even where few rows, or none, are labelled yet."""
    column = table[at]
    if (not column.is_text and column.wholes is None) or is_coordinate(table, at):
        return False
    if rank == 0 and len(column.tally) <= FEW_WORDS:
        return True
    if column.is_text:
        has_classes = column.has_classes(MOST_COLUMNS)
    else:
        has_classes = column.has_classes(*((FEW_WORDS, 2) if rank else (MOST_COLUMNS, 5)))
    return has_classes and not _is_dummy(table, at)


def _is_few_words(column: Traits) -> bool:
    is_other = column.is_date or column.is_prose or traits.says_id(column.heading)
    is_free_text = column.column.declared.kind == "text"
    return column.is_text and not (is_other or is_free_text) and column.has_classes(FEW_WORDS)


def _looks_like_class(table: Sequence[Traits], at: int, other_features: int) -> bool:
    column = table[at]
    if column.is_text:
        return _is_few_words(column) and not _is_in_run(table, at)
    if column.column.declared.kind == "number" or is_coordinate(table, at):
        return False
    if other_features < (2 if column.flag is None else 1):
        return False
    is_few = column.has_classes(_FEW_NUMBERS, rows_each=3) or (
        not column.heading and column.has_classes(FEW_WORDS, rows_each=10)
    )
    # A count trails off into values that occur once, and a few odd rows do not make a class.
    sizes = sorted(column.tally.values())
    is_grouped = sizes.count(1) <= max(1, 0.05 * column.filled)
    is_grouped &= sum(sizes[:-1]) >= min(10, max(2, 0.02 * column.filled))
    return is_few and is_grouped and not _is_in_run(table, at)


def _is_in_run(table: Sequence[Traits], at: int) -> bool:
    """Whether a column ends a run of like ones, as a survey's last answer or a last dummy does."""
    column = table[at]

    def follows(count: int) -> bool:
        return count <= at and all(_are_alike(column, one) for one in table[at - count : at])

    if at and traits.share_stem(column.heading, table[at - 1].heading) and follows(1):
        return True
    if len(column.tally) > 2:
        return follows(2)
    return follows(max(2, (len(table) + 1) // 2)) or _is_dummy(table, at)  # any two flags are alike


def _are_alike(one: Traits, other: Traits) -> bool:
    shared = one.tally.keys() & other.tally.keys()
    return len(shared) > 0.7 * max(len(one.tally), len(other.tally))


def _is_dummy(table: Sequence[Traits], at: int) -> bool:
    """Whether a flag and the flags beside it spell out one category: no row has two of them set."""
    if (flag := table[at].flag) is None:
        return False
    for step in (-1, 1):
        taken = flag
        for count, other in enumerate(table[at::step][1:], 2):
            if other.flag is None or (taken & other.flag).any():
                break
            taken = taken | other.flag
            if count > 2 or traits.share_stem(table[at].heading, other.heading):
                return True
    return False


# Finding the column that says whose rows they are, where each subject has several.


_ROWS, _COLUMNS = 20 * GLANCE, 50  # that are looked at
_EVEN = 0.6  # of the subjects have one number of rows; the others may have dropped out
_FEWEST_NAMED = 5  # fewer schools or plots are a category
_FEWEST_UNNAMED = 15  # more than a rating has steps, or a year has months
_MANY = 50  # so many equal batches of rows are subjects, however they are numbered


def is_subject(table: Sequence[Traits], at: int) -> bool:
    """Whether repeated whole numbers or words name patients, plots or the like.

    A heading is not enough, since "school" may count years. Without such a heading, the subjects
    must have equally many rows, and share out some other column, as chicks do their diets.
    """
    column, is_named = table[at], traits.says_subject(table[at].heading)
    if not column.heading or traits.says_scale(column.heading):
        return False
    if not is_named and traits.says_row_kind(column.heading):
        return False  # new rows will come from the same stores or countries
    if column.wholes is None:
        sizes = np.array([*column.tally.values()])
    else:
        numbers = column.wholes[:_ROWS]
        sizes = np.unique(numbers, return_counts=True)[1]
    if not (_FEWEST_NAMED if is_named else _FEWEST_UNNAMED) <= len(sizes) <= sizes.sum() / 2:
        return False
    is_even = bool(np.bincount(sizes)[2:].max() >= _EVEN * len(sizes))
    if column.wholes is not None:
        is_batched = np.count_nonzero(np.diff(numbers)) == len(sizes) - 1
        if is_named:
            is_spread = len(sizes) >= _FEWEST_UNNAMED and not are_amounts(numbers)
            return bool(is_even or is_batched or is_spread)
        is_counted = numbers.min() in (0, 1) and len(sizes) >= 0.8 * numbers.max()
        is_even = is_even and (is_counted or (is_batched and len(sizes) >= _MANY))
    elif is_named and column.has_digits:
        return True
    return is_even and _shares_out_another(table, _codes(column))


def _shares_out_another(table: Sequence[Traits], subjects: Rows) -> bool:
    """Whether some column varies between the subjects alone, and some of them agree in it."""
    rows = np.flatnonzero(subjects >= 0)
    _, firsts, places = np.unique(subjects[rows], return_index=True, return_inverse=True)
    others = (_codes(other)[rows] for other in table[:_COLUMNS])
    return any(
        0 < one.max(initial=0) < len(firsts) - 1 and (one[firsts][places] == one).all()
        for one in others
    )


def _codes(column: Traits) -> Rows:
    """Number the different values of the first rows from 0. A blank cell is -1."""
    if (numbers := column.column.numbers) is None:
        start = column.column.take(np.arange(min(_ROWS, len(column.column))))
        return start.classes().codes.astype(np.int64)
    numbers = numbers[:_ROWS]
    return np.where(np.isnan(numbers), -1, np.unique(numbers, return_inverse=True)[1])


# Guessing each column's role from its values, its declared type and its name.


_MOST_LEVELS = 200  # of a category. Past `FEW_WORDS`, each needs ten rows on average.

_RESULT = re.compile(r"(cluster|predicted)(_[0-9]+)?")
_DETAIL = re.compile(
    r"(cluster|predicted|probability)_.*|(confidence|distance|silhouette|unusual)(_[0-9]+)?"
)


def guess_roles(columns: Sequence[Column], stated: Mapping[int, Role]) -> list[Role]:
    """Return a role for each column. Those that the file itself states are kept."""
    results = earlier_results([column.name for column in columns])
    places = [at for at in range(len(columns)) if at not in results]
    own = [Traits(columns[at]) for at in places]
    guessed = map_items(lambda at: _role(own, at), range(len(own)))
    roles = [stated.get(place, role) for place, role in zip(places, guessed, strict=True)]
    free = [at for at, place in enumerate(places) if place not in stated]
    if "label" not in stated.values() and (label := guess_label(own, roles, free)) is not None:
        roles[label] = "label"
    # With nothing else to measure or predict from, what looked like row numbers or years does.
    spare = [at for at in free if roles[at] in ("id", "ignored") and _may_be_measured(own, at)]
    if spare and "feature" not in roles:
        roles[spare[-1]] = "feature"
    elif roles.count("feature") == 1 and "label" not in roles:
        for at in [at for at in spare if _is_a_series(own[at])][-1:]:
            roles[at] = "feature"
    found = dict(zip(places, roles, strict=True))
    return [found.get(at) or stated.get(at, "ignored") for at in range(len(columns))]


def earlier_results(names: Sequence[str]) -> set[int]:
    """Return the columns that an export added. They hold our own answers, and so are no data."""
    found: set[int] = set()
    for at, name in enumerate(names):
        if (at and _RESULT.fullmatch(name)) or (at - 1 in found and _DETAIL.fullmatch(name)):
            found.add(at)
    return found


def _is_a_series(column: Traits) -> bool:
    """Whether a column rises step by step, as doses or ages do, and is not named like a key."""
    is_rising = column.wholes is not None and bool((np.diff(column.wholes) > 0).all())
    heading = column.heading
    return is_rising and not (traits.may_be_id(heading) or traits.says_subject(heading))


def _role(table: Sequence[Traits], at: int) -> Role:
    """Return a column's role, supposing that it is not the label."""
    column = table[at]
    if column.is_date:
        return "ignored"
    if column.is_text:
        if traits.says_id(column.heading) or column.is_unique or is_subject(table, at):
            return "id"
        return "feature" if _is_category(column) else "ignored"
    if column.wholes is None or is_coordinate(table, at):
        return "feature"
    is_series = traits.says_scale(column.heading) and column.wholes[0] not in (0, 1)
    if (column.is_running and not is_series) or _is_key(table, at) or is_subject(table, at):
        return "id"
    if column.is_code:
        return "id" if column.is_unique else "ignored"
    return "feature"


def _is_category(column: Traits) -> bool:
    if kind := column.column.declared.kind:
        return kind in ("category", "ordinal") and 2 <= len(column.tally) <= MOST_COLUMNS
    if column.is_prose or traits.says_name(column.heading):
        return False
    return column.has_classes(FEW_WORDS) or column.has_classes(_MOST_LEVELS, rows_each=10)


def _may_be_measured(table: Sequence[Traits], at: int) -> bool:
    return not (table[at].is_text or table[at].is_code or _is_key(table, at))


def _is_key(table: Sequence[Traits], at: int) -> bool:
    """Whether whole numbers name the rows: by heading, or by leading and dwarfing the rest."""
    column, others = table[at], table[1:]
    if traits.says_id(column.heading):
        return True
    if at or column.wholes is None:
        return False
    if any(other.heading for other in others):
        return traits.may_be_id(column.heading) and column.is_unique
    numbers = [other.column.numbers for other in others]
    sizes = [np.fmax.reduce(np.abs(one[:GLANCE])) for one in numbers if one is not None]
    if len(sizes) < 3 or len(column.tally) < 0.9 * column.filled:
        return False
    return bool(np.median(column.wholes[:GLANCE]) > max(100_000, 100 * max(sizes)))


# Guessing which column of numbers a regression is meant to predict.


_TARGET_WORDS = {"target", "response", "outcome", "label", "目标"}
_OUTCOME_WORDS = {
    "price",
    "charges",
    "salary",
    "sales",
    "revenue",
    "价格",
    "房价",
    "销量",
    "销售额",
}
_NO_OUTCOME = {"year", "month", "年份", "latitude", "longitude", "lat", "lon", "纬度", "经度"}


def guess_amount(table: Table, features: Sequence[int]) -> int | None:
    """Go by a column's name, else take a numeric label, else the last feature that is an amount.

    Of two features the second is predicted from the first, as in any chart.
    """
    numeric = [
        at
        for at in (table.label, *reversed(features))
        if at is not None and table.columns[at].numbers is not None
    ]
    if len(features) <= 2:
        return next(iter(numeric), None)
    in_file_name = set(words_of(PurePath(table.source.name).stem))

    def evidence(at: int) -> tuple[bool, ...]:
        name, is_label = table.names[at], at == table.label
        words = words_of(name)
        is_amount = date_range(name) is None and not _NO_OUTCOME.intersection(words[-1:])
        return (
            bool(_TARGET_WORDS.intersection(words[-1:])) or (is_label and class_rank(name) == 0),
            is_amount and len(name) > 2 and bool(words) and in_file_name.issuperset(words),
            bool(_OUTCOME_WORDS.intersection(words[-1:])),
            " ".join(words) in _OUTCOME_WORDS,  # "price" before "highest price"
            is_label,
            is_amount and not _is_flag(table.columns[at]),
        )

    return max(numeric, key=evidence, default=None)


def _is_flag(column: Column) -> bool:
    assert column.numbers is not None
    start = column.numbers[:GLANCE]
    return set(start[~np.isnan(start)]) == {0, 1}
