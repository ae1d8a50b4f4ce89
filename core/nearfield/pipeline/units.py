"""Whether columns of numbers share a unit, in which case their spreads must stay as they are."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from nearfield.arrays import Floats
from nearfield.data.headings import is_unnamed, words_of
from nearfield.parallel import map_items
from nearfield.pipeline.scaling import (
    Spread,
    automatic_scale,
    is_skewed,
    sample_of,
    without_outliers,
)
from nearfield.pipeline.variable import Variable

MOST_PLAIN = 2  # features that a picture shows whole
EXERCISE_ROWS = 40  # so few, in two columns, are an exercise that a book answers unscaled
MANY_COLUMNS, NEARLY_ALL = 16, 0.95
DWARFING = 3.0  # times the median column; an amount so wide may not be in the others' unit
LONGEST_SCALE = 10  # of ratings, from 0 or 1
_UNITS = (
    "nm um mm cm m km inch inches ft mi miles mg g kg lb lbs oz ml l ms s sec seconds min mins "
    "minutes h hours days w kw mw kwh mwh hz db ppm ppb pct percent usd eur gbp cny 元 厘米 毫米"
)
_BRACKETED = re.compile(r"[(\[\uff08]([^()\[\]]+)[)\]\uff09]\s*$|([%$€£¥])\s*$")
_CALENDAR = re.compile(
    r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
    r"(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|day|sday|nesday|rsday|urday)?\b"
)


def share_a_unit(variables: Sequence[Variable], *, headed: bool = True) -> bool:
    """Whether it is plain that they do. Alike spreads are not enough, since they may be chance."""
    columns, names = [each.values for each in variables], [each.name for each in variables]
    if len(columns) == 1 or share_a_range(columns) or _are_ratings(columns):
        return True
    headed = headed and not all(map(is_unnamed, names))
    are_axes = len(names) <= 3 and {name.strip().lower() for name in names} <= {*"xyz"}
    is_exercise = len(columns) == MOST_PLAIN and (not headed or len(columns[0]) <= EXERCISE_ROWS)
    is_named = headed and any(_is_one({*map(key, names)}) for key in (_unit_in, _run_of))
    is_suggested = are_axes or is_exercise or is_named or _is_embedding(columns, headed)
    return is_suggested and have_alike_spreads(columns)


def largest_family(variables: Sequence[Variable]) -> list[int]:
    """Return the most columns that are of one rating scale, unit or run, if there are three."""
    if len(variables) > 2 and share_a_unit(variables):
        return list(range(len(variables)))
    families: dict[object, list[int]] = defaultdict(list)
    for at, each in enumerate(variables):
        if key := rating_scale(each.values) or _unit_in(each.name) or _run_of(each.name):
            families[key].append(at)
    return max((family for family in families.values() if len(family) > 2), key=len, default=[])


def have_alike_spreads(columns: Sequence[Floats]) -> bool:
    """Whether nothing in the values speaks against one unit."""
    if share_a_range(columns):
        return True
    is_plain = len(columns) <= MOST_PLAIN
    columns = columns if is_plain else map_items(without_outliers, columns)
    spread = Spread.of_columns(columns)
    return automatic_scale(spread) == "none" and (is_plain or not _one_dwarfs(columns, spread))


def share_a_range(columns: Sequence[Floats]) -> bool:
    """Whether most of many columns span the whole range of all, as pixels do.

    Those that seldom leave one end, such as a picture's margins, still have the others' unit.
    """
    if len(columns) < MANY_COLUMNS:
        return False
    ends = np.array([(np.fmin.reduce(each), np.fmax.reduce(each)) for each in columns])
    ends = ends[ends[:, 0] < ends[:, 1]]
    if not len(ends):
        return False
    return bool(np.median(ends[:, 1] - ends[:, 0]) >= NEARLY_ALL * np.ptp(ends))


def rating_scale(values: Floats) -> tuple[float, float] | None:
    """Return the ends of a column of small whole numbers."""
    sample = sample_of(values)
    if not len(sample) or np.abs(sample).max() > LONGEST_SCALE or (sample % 1).any():
        return None
    return float(sample.min()), float(sample.max())


def _are_ratings(columns: Sequence[Floats]) -> bool:
    """Most must reach both ends of the scale, or they could be counts of different things."""
    if not all(map(rating_scale, columns)):
        return False
    ends = np.array([*map(rating_scale, columns)])
    return bool(np.mean((ends == (ends.min(), ends.max())).all(axis=1)) > 0.5)


def _is_embedding(columns: Sequence[Floats], headed: bool) -> bool:
    """Whether many columns lie around 0, and either have no names or make rows of one length."""
    if len(columns) < MANY_COLUMNS:
        return False
    rows = np.nan_to_num([column[:: 1 + len(column) // 500] for column in columns])
    lengths = np.linalg.norm(rows, axis=0)
    is_centred = np.mean((rows.min(axis=1) < 0) & (rows.max(axis=1) > 0)) > 0.75
    return bool(is_centred and (not headed or np.ptp(lengths) < 0.01 * lengths.max()))


def _one_dwarfs(columns: Sequence[Floats], spread: Spread) -> bool:
    """Whether the widest column dwarfs the rest, as an income or an age does among ratings.

    Width alone does not tell, since clusters that lie along one axis widen it too.
    """
    deviation, widest = spread.deviation, int(spread.deviation.argmax())
    if deviation[widest] <= DWARFING * np.median(deviation):
        return False
    outweighs_all = np.sum((deviation / deviation[widest]) ** 2) < 2
    is_larger = spread.lowest.min() >= 0 and spread.mean[widest] > DWARFING * np.median(spread.mean)
    return bool(outweighs_all and is_larger) or is_skewed(columns[widest])


def _is_one(keys: set[str]) -> bool:
    return len(keys) == 1 and all(keys)


def _unit_in(name: str) -> str:
    """Return the cm of "length (cm)", "length_cm" or "LengthCm"."""
    if found := _BRACKETED.search(name):
        return found[found.lastindex or 0].strip().lower()
    words = words_of(name)
    return words[-1] if len(words) > 1 and words[-1] in _UNITS.split() else ""


def _run_of(name: str) -> str:
    """Return what h00, h01 and h02 have in common, or Jan, Feb and Mar."""
    stem = re.sub(r"[0-9]+([._][0-9]+)*", "#", _CALENDAR.sub("0", name.replace("_", " ")))
    return stem.lower() if "#" in stem and not is_unnamed(name) else ""
