"""What kind of values a column holds, and which of them are missing. Each is decided once, here.

The evidence is what the file declares, and then what the values show. A heading only breaks ties.
"""

from __future__ import annotations

import itertools
import re
import weakref
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from nearfield.arrays import Floats, Mask, distinct_values
from nearfield.data import dates, pl
from nearfield.data.cells import LARGEST_WHOLE, Cells, TextCells
from nearfield.data.column import Column
from nearfield.data.dates import Part
from nearfield.data.headings import is_unnamed, mentions, says, says_only, words_of
from nearfield.data.limits import check_size
from nearfield.data.ordinals import in_order

Kind: TypeAlias = Literal["number", "category", "ordered", "date", "list", "text", "id", "constant"]
_Values = TypeVar("_Values", "pl.Series", Floats)

GLANCE = 2_000  # cells that settle most questions before a whole column is looked at
FEW_LEVELS = 50  # of a category. With more, each needs ten rows on average to shape clusters.
_MANY_LEVELS = 200  # more only describe clusters
_MOSTLY = 0.8  # of the filled cells
_NEARLY_ALL = 0.9
_PHRASE = 3  # words, that a quarter of the cells have; a name has two
_MOST_ITEMS = 500  # of a list
_SEPARATORS = (";", "|", ",", "\uff1b", "\uff0c", "、", "\n", "/")
_FEWEST_SUBJECTS, _MOST_SITES = 5, 30  # a store_id with no more values is a category
_SURPRISING = 7.0  # coincidences that amounts would have; none at all has a chance under 0.001

_LEAST_OTHERS = 20  # rows, before a 99 among them can be told from a measurement
_CODE_GAP = 1.5  # how far a code lies from all other values, in widths of their range
_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_SIZES = [size for nines in _NINES for size in (nines, nines - 1, nines - 2, nines + 0.9)]
_SIZES += [digit * ones for digit in (7.0, 8.0) for ones in (111, 1111, 11111)]
_CODES = frozenset([-1.0, -9.0, 999.99, 9999.99, *_SIZES, *(-size for size in _SIZES)])


@dataclass(frozen=True)
class Profile:
    """What a column is, and all that it takes to read another column in the same way.

    Attributes
    ----------
    kind
        A category may be written in numbers, as postal codes are.
    missing_codes
        Numbers that stand for no value, such as 9999.
    levels
        Ordered levels from least to most, or a list's items from commonest to rarest.
    separator
        What stands between a list's items.
    date_format, parts
        How a date is read, and which of its parts vary.
    is_tick
        Whether a category has one value, so that a blank means "not ticked".
    describes
        Whether k-means, given other columns, should only describe its clusters by this one.
    """

    kind: Kind
    missing_codes: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()
    separator: str = ""
    date_format: str = ""
    parts: tuple[Part, ...] = ()
    is_tick: bool = False
    describes: bool = False


# Columns that differ only in role share their cells, and so their profile.
_known: weakref.WeakKeyDictionary[Cells, tuple[object, Floats | None, Profile]]
_known = weakref.WeakKeyDictionary()


def profile(column: Column) -> Profile:
    """Return what a column is. The answer is kept for as long as its cells are."""
    key, kept = (column.name, column.declared), _known.get(column.cells)
    if kept is None or kept[0] != key or kept[1] is not column.numbers:
        found = _of_text(column) if column.numbers is None else _of_numbers(column, column.numbers)
        kept = _known[column.cells] = (key, column.numbers, found)
    return kept[2]


def missing_rows(column: Column) -> Mask:
    """Return the rows that have no value: blanks, words such as NA, and codes such as 9999."""
    found = profile(column)
    if found.kind == "date":
        return np.isnan(moments(column, found))
    if column.numbers is not None:
        return np.isnan(known_numbers(column, found))
    if found.kind in ("text", "id", "list"):
        return column.known_texts().is_null().to_numpy()
    is_missing: Mask = column.classes().codes < 0
    return is_missing & (not found.is_tick)


def known_numbers(column: Column, like: Profile) -> Floats:
    """Return a column's numbers, with NaN for the codes of `like`. Text is all NaN."""
    if (numbers := column.numbers) is None:
        return np.full(len(column), np.nan)
    if not like.missing_codes:
        return numbers
    return np.where(np.isin(numbers, like.missing_codes), np.nan, numbers)


def moments(column: Column, like: Profile) -> Floats:
    """Return dates as seconds since 1970, read as those of `like` unless they do not fit that."""
    if column.numbers is not None:
        numbers = known_numbers(column, like)
        known = numbers[~np.isnan(numbers)]
        formats = (like.date_format, "yyyymmdd", "serial", "seconds", "milliseconds", "year")
        fitting = (one for one in formats if one in dates.NUMBERED and _are_dates(known, one, 0.5))
        found = next(fitting, None)
        return dates.seconds_of_numbers(numbers, found) if found else np.full(len(column), np.nan)
    cells = column.cells.texts()
    if len(cells) > 10 * GLANCE and len(days := cells.unique().drop_nulls()) < len(cells) / 4:
        seconds = moments(replace(column, cells=TextCells(days)), like)  # each is read once
        return cells.replace_strict(days, seconds, default=None).to_numpy(writable=True)
    texts = column.known_texts()
    date_format, _ = dates.best_format(_spread(texts.drop_nulls()), like.date_format)
    return dates.seconds_of_texts(texts, date_format)


def item_flags(column: Column, like: Profile) -> Floats:
    """Return a 0/1 column for each item of the list `like`. Other items are passed over."""
    check_size(len(column), len(like.levels))
    items = _items(column.known_texts(), like.separator)
    places = {item.lower(): at for at, item in enumerate(like.levels)}
    found = items["item"].str.to_lowercase().replace_strict(places, default=-1).to_numpy()
    flags = np.zeros((len(column), len(like.levels)))
    flags[items["row"].to_numpy()[found >= 0], found[found >= 0]] = 1.0
    return flags


def missing_codes(values: Floats) -> tuple[float, ...]:
    """Return the values such as 9999 or -200 that lie far from all the others."""
    if not len(values):
        return ()
    least, most = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    is_round = least < 0 and least % 100 == 0 and np.count_nonzero(values == least) >= 3
    if not is_round and _CODES.isdisjoint((least, most)):
        return ()
    is_suspect = np.isin(values, [*_CODES, least if is_round else -1.0])
    others = values[~is_suspect & ~np.isnan(values)]
    if len(others) < _LEAST_OTHERS or (low := others.min()) == (high := others.max()):
        return ()
    gap, is_rounded = _CODE_GAP * (high - low), not (others % 10).any()
    return tuple(
        code
        for code in np.unique(values[is_suspect]).tolist()
        if (code in _CODES or not is_rounded)
        and (not low - gap <= code <= high + gap or (code <= -97 and low >= 0))
    )


def whole_numbers(column: Column) -> Floats | None:
    """Return a column's known numbers, if it has some and all are whole."""
    numbers = column.numbers
    if numbers is None or any((np.floor(x) < x).any() for x in (numbers[:GLANCE], numbers)):
        return None
    known = numbers[~np.isnan(numbers)]
    return known if len(known) else None


def _of_numbers(column: Column, numbers: Floats) -> Profile:
    least, most = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
    if most >= LARGEST_WHOLE and _is_written(column, r"^[0-9]+$").all():  # too long to be amounts
        return _of_text(column)
    if not least < most:
        gaps = np.isnan(numbers)
        is_tick = bool(gaps.any() and (numbers == 1).any())
        return Profile("category", is_tick=True) if is_tick else Profile("constant")
    codes = missing_codes(numbers)
    if (wholes := whole_numbers(column)) is None:
        return Profile("number", codes)
    wholes = wholes[~np.isin(wholes, codes)] if codes else wholes
    if column.declared.kind != "number" and (form := _numbered_date(column.name, wholes)):
        parts = dates.varying_parts(dates.seconds_of_numbers(_spread(wholes), form), form)
        return Profile("date", codes, date_format=form, parts=parts, describes=form != "hour")
    kind = _of_wholes(column, wholes)
    is_many = kind == "category" and _has_many_levels(len(distinct_values(wholes)), len(wholes))
    return Profile(kind, codes, describes=is_many)


def _numbered_date(name: str, wholes: Floats) -> str | None:
    """Small numbers are years, months or hours only under such a heading. 20240131 needs none."""
    formats = [one for one in dates.CALENDAR_NUMBERS if says_only(name, one)]
    if says(name, "date") or words_of(name)[:1] == ("date",):
        formats += ["seconds", "milliseconds"]
        formats += [] if says(name, "series") else ["year", "yyyymm", "serial"]
    if says(name, "date") or (len(wholes) >= 10 and not says(name, "id", "number", "code")):
        formats.append("yyyymmdd")
    if len(wholes) >= 10 and 1800 <= wholes[0] < wholes[-1] <= 2100 and not _says_id(name):
        formats += ["year"] * bool((np.diff(wholes) == 1).all())
    if "hour" in formats and np.ptp(wholes) < 20:
        formats.remove("hour")  # they do not go round the clock, or are a count of hours
    return next((one for one in formats if _are_dates(wholes, one, 1.0)), None)


def _are_dates(numbers: Floats, date_format: str, share: float) -> bool:
    seconds = dates.seconds_of_numbers(_spread(numbers), date_format)
    return bool(len(seconds) and np.mean(~np.isnan(seconds)) >= share)


def _of_wholes(column: Column, wholes: Floats) -> Kind:
    """Tell amounts from numbers that only name something."""
    name, sample = column.name, wholes[:GLANCE]
    is_unique = all(len(distinct_values(each)) == len(each) for each in (sample, wholes))
    if _says_id(name):
        return _id_or_category(name, len(distinct_values(wholes)), len(wholes))
    if is_unique and (_never_repeats(name, wholes) or _may_be_id(name, wholes)):
        return "id"
    if column.declared.kind == "number":
        return "number"
    if _is_written(column, r"^0[0-9]{2,}$").any():  # padded, as 00501 is
        return "id" if is_unique else "category"
    if _says_subject(name):
        is_id = len(distinct_values(sample)) >= _FEWEST_SUBJECTS and not _are_amounts(sample)
        return "id" if is_id else "number"
    if not says(name, "code", "number"):
        return "number"
    # A code has about one length, and a name such as "cell number" may still head amounts.
    low, high = np.quantile(sample, [0.15, 0.95], method="nearest")
    has_one_length = len(f"{high:.0f}") - len(f"{low:.0f}") <= (low >= 10**6)
    if mentions(name, "code") and low >= 1000 and has_one_length:
        return "id" if is_unique else "category"
    is_key = low >= 10**5 and has_one_length and not _are_amounts(sample)
    return "id" if is_key else "number"


def _says_id(name: str) -> bool:
    words = words_of(name)
    if words[:1] == ("unnamed",):  # pandas read its own index back, and saved it again
        return words[1:2] == ("0",)
    is_run_together = len(words) == 1 and name.lower().endswith("id") and says(name[:-2], "subject")
    return says(name, "id") or is_run_together or (words[:1] == ("id",) and says(name, "subject"))


def _says_subject(name: str) -> bool:
    return says_only(name, "subject") or (says(name, "number") and mentions(name, "subject"))


def _id_or_category(name: str, distinct: int, filled: int) -> Kind:
    """Under a heading such as store_id, a few values that repeat often are categories."""
    is_subject = mentions(name, "subject") or says(name[:-2], "subject") or says_only(name, "id")
    most = _FEWEST_SUBJECTS - 1 if is_subject else _MOST_SITES
    return "category" if distinct <= min(most, filled / 3) else "id"


def _never_repeats(name: str, wholes: Floats) -> bool:
    """Whether numbers that all differ are too dense for that to be chance."""
    count, steps = len(wholes), np.diff(wholes)
    if (steps == 1).all() and wholes[0] in (0, 1):
        return count >= 3
    if (steps == steps[0]).all():  # doses, ages or minutes, unless they are counted from far up
        return steps[0] == 1 and count >= 10 and wholes[0] >= 100 and not says(name, "series")
    return bool(count**2 / (2 * np.ptp(wholes)) > _SURPRISING and not says(name, "series"))


def _may_be_id(name: str, wholes: Floats) -> bool:
    """Whether numbers that all differ are handed out evenly, under a heading like RESPID."""
    if says_only(name, "number", "subject"):
        return len(wholes) >= 3
    is_hinted = says(name, "number") or re.search(r"(?i)^id[\W_]|(id|num|no)$", name)
    typical = float(np.median(wholes))
    is_long = wholes.min() >= 10**8 and np.ptp(wholes) < wholes.min() and len(wholes) >= 20
    is_even = not _are_amounts(wholes[:GLANCE])
    return is_even and bool((is_hinted and typical >= 1000) or (is_long and not is_unnamed(name)))


def _are_amounts(wholes: Floats) -> bool:
    """Amounts are rounded, or they heap up around a typical size. Codes are handed out evenly."""
    least, low, high, most = np.quantile(wholes, [0, 0.25, 0.75, 1])
    # The middle half takes 0.5 of the range if evenly spread, and about 0.3 under a bell.
    return bool(0.1 * low < high - low < 0.4 * (most - least) or not (wholes % 100).any())


def _is_written(column: Column, pattern: str) -> Mask:
    """Match the first filled cells, if a file gave their text."""
    if not isinstance(column.cells, TextCells):
        return np.zeros(1, bool)
    return column.cells.series[: 50 * GLANCE].drop_nulls().str.contains(pattern).to_numpy()


def _of_text(column: Column) -> Profile:
    name, declared = column.name, column.declared
    texts = column.known_texts().drop_nulls()
    distinct, sample = texts.n_unique(), _spread(texts)
    if distinct <= 2 * FEW_LEVELS:  # only the classes know that NA may be North America
        sizes = np.bincount(column.classes().codes + 1, minlength=1)
        in_use = [*itertools.compress(column.classes().names, sizes[1:])]
        if (distinct := len(in_use)) <= 1:
            is_tick = bool(distinct and sizes[0]) and not _look_like_dates(sample)
            return Profile("category", is_tick=True) if is_tick else Profile("constant")
    if declared.kind == "ordinal" and {*column.classes().names} <= {*declared.levels}:
        return Profile("ordered", levels=declared.levels) if distinct > 2 else Profile("category")
    if declared.kind != "category":
        if found := _as_date(sample, declared.kind == "date") or _as_list(sample, texts):
            return found
        is_diverse = distinct > min(len(texts) / 2, _MANY_LEVELS * 10)
        if is_diverse and not says(name, "id", "name") and _are_sentences(sample):
            return Profile("text", describes=True)
        most = 0.5 if says(name, "name") else _NEARLY_ALL
        if distinct > most * len(texts) or _is_text_id(name, sample, distinct, len(texts)):
            return Profile("id")
    if distinct <= FEW_LEVELS and (levels := in_order(in_use)):
        return Profile("ordered", levels=levels)
    return Profile("category", describes=_has_many_levels(distinct, len(texts)))


def _has_many_levels(distinct: int, filled: int) -> bool:
    return distinct > min(_MANY_LEVELS, max(filled / 10, FEW_LEVELS), max(filled / 2, 3))


def _is_text_id(name: str, sample: pl.Series, distinct: int, filled: int) -> bool:
    if _says_id(name):
        return _id_or_category(name, distinct, filled) == "id"
    is_numbered = 2 * sample.str.contains("[0-9]").sum() > len(sample)  # P01, and not Physics
    return _says_subject(name) and is_numbered and distinct >= _FEWEST_SUBJECTS


def _look_like_dates(sample: pl.Series) -> bool:
    cells = _spread(sample, 50).to_list()
    return 2 * sum(bool(dates.DATE.fullmatch(cell)) for cell in cells) > len(cells)


def _as_date(sample: pl.Series, is_declared: bool) -> Profile | None:
    if not (is_declared or _look_like_dates(sample)):
        return None
    form, count = dates.best_format(sample)
    if count < _MOSTLY * len(sample) or not count:
        return None
    parts = dates.varying_parts(dates.seconds_of_texts(sample, form), form)
    return Profile("date", date_format=form, parts=parts, describes=True)


def _as_list(sample: pl.Series, texts: pl.Series) -> Profile | None:
    """A list draws on fewer items than it has combinations, and an item has no fixed place.

    "Austin, TX" fails the first test, and "Smith, John" the second.
    """
    for separator in _SEPARATORS:
        if 10 * sample.str.contains(separator, literal=True).sum() < len(sample):
            continue
        if separator == "/" and 2 * sample.str.contains("[0-9]/[0-9]").sum() > len(sample):
            continue  # a ratio, such as a blood pressure
        items = _items(sample, separator)
        is_first, count = items["row"].is_first_distinct(), items["item"].n_unique()
        movers = set(items["item"].filter(is_first)) & set(items["item"].filter(~is_first))
        if movers and count <= min(sample.n_unique() - 1, len(items) / 3, _MOST_ITEMS):
            sizes = _items(texts, separator)["item"].value_counts(name="rows")
            ranked = sizes.sort("rows", "item", descending=[True, False])["item"][:_MOST_ITEMS]
            levels = {item.lower(): item for item in ranked.reverse()}
            kept = tuple(item for item in ranked if levels[item.lower()] == item)
            return Profile("list", levels=kept, separator=separator)
    return None


def _items(texts: pl.Series, separator: str) -> pl.DataFrame:
    """Return each item beside its row. The brackets and quotes of ["a", "b"] do not count."""
    lists = texts.str.split(separator).to_frame("item").with_row_index("row")
    items = lists.explode("item").with_columns(pl.col("item").str.strip_chars(" \t\r[]{}\"'"))
    return items.filter(pl.col("item") != "")


def _are_sentences(sample: pl.Series) -> bool:
    """Chinese has no spaces, so two of its characters count as a word."""
    words = sample.str.count_matches(r"\p{Han}{1,2}|[\p{L}--\p{Han}]{2,}[^\s\p{Han}]*").to_numpy()
    return bool(words.mean() >= _PHRASE - 1 and np.quantile(words, 0.75) >= _PHRASE)


def _spread(values: _Values, count: int = GLANCE) -> _Values:
    """Return values from all along a column. They are drawn, so as not to keep step with it."""
    if len(values) <= count:
        return values
    return values[np.sort(np.random.default_rng(0).integers(len(values), size=count))]
