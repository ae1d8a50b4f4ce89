"""Guessing each column's role from its values, its declared type and its name."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from nearfield.data.column import Column, Role
from nearfield.data.limits import MOST_COLUMNS
from nearfield.data.reading import headings
from nearfield.data.reading.label import guess_label
from nearfield.data.reading.subjects import is_subject
from nearfield.data.reading.traits import FEW_WORDS, GLANCE, Traits, is_coordinate
from nearfield.parallel import map_items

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
    return is_rising and not (headings.may_be_id(heading) or headings.says_subject(heading))


def _role(table: Sequence[Traits], at: int) -> Role:
    """Return a column's role, supposing that it is not the label."""
    column = table[at]
    if column.is_date:
        return "ignored"
    if column.is_text:
        if headings.says_id(column.heading) or column.is_unique or is_subject(table, at):
            return "id"
        return "feature" if _is_category(column) else "ignored"
    if column.wholes is None or is_coordinate(table, at):
        return "feature"
    is_series = headings.says_scale(column.heading) and column.wholes[0] not in (0, 1)
    if (column.is_running and not is_series) or _is_key(table, at) or is_subject(table, at):
        return "id"
    if column.is_code:
        return "id" if column.is_unique else "ignored"
    return "feature"


def _is_category(column: Traits) -> bool:
    if kind := column.column.declared.kind:
        return kind in ("category", "ordinal") and 2 <= len(column.tally) <= MOST_COLUMNS
    if column.is_prose or headings.says_name(column.heading):
        return False
    return column.has_classes(FEW_WORDS) or column.has_classes(_MOST_LEVELS, rows_each=10)


def _may_be_measured(table: Sequence[Traits], at: int) -> bool:
    return not (table[at].is_text or table[at].is_code or _is_key(table, at))


def _is_key(table: Sequence[Traits], at: int) -> bool:
    """Whether whole numbers name the rows: by heading, or by leading and dwarfing the rest."""
    column, others = table[at], table[1:]
    if headings.says_id(column.heading):
        return True
    if at or column.wholes is None:
        return False
    if any(other.heading for other in others):
        return headings.may_be_id(column.heading) and column.is_unique
    numbers = [other.column.numbers for other in others]
    sizes = [np.fmax.reduce(np.abs(one[:GLANCE])) for one in numbers if one is not None]
    if len(sizes) < 3 or len(column.tally) < 0.9 * column.filled:
        return False
    return bool(np.median(column.wholes[:GLANCE]) > max(100_000, 100 * max(sizes)))
