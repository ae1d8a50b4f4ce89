"""Reading another table's columns as the fitted ones were read, and finding what does not fit."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Floats, Mask
from nearfield.data.cells import TextCells, classes_of
from nearfield.data.column import Column, number_in
from nearfield.data.dates import CALENDAR_NUMBERS
from nearfield.data.headings import plain_name
from nearfield.data.kinds import item_flags, missing_rows, moments, profile
from nearfield.data.reading import numerals
from nearfield.data.reading.numerals import MARKS, marks_of, parse_numbers, shared_unit
from nearfield.data.table import Table
from nearfield.data.typed_values import seconds_of
from nearfield.messages import InputError, Message

_SAMPLE = 200  # cells that show how a column is written
_ANSWERS = (
    {"no", "n", "false", "f", "0", "0.0", "nein", "non", "否"},
    {"yes", "y", "true", "t", "1", "1.0", "ja", "oui", "si", "sí", "是"},
)
FAR_BEYOND = 0.5  # widths of the fitted range
FAR_BELOW = 5.0  # times smaller than the least of amounts that are all positive
OPEN_ENDED = 0.1  # where this share of the rows have a value of their own, new values are usual


def match_columns(table: Table, like: Table, columns: Sequence[int]) -> list[Column]:
    """Return the columns of `table` that stand for these columns of `like`, read as those were.

    Names match exactly, or else without regard to case and spacing.
    """
    models = [like.columns[index] for index in columns]
    exact = {column.name: [column] for column in table.columns}
    loose: dict[str, list[Column]] = {}
    for column in table.columns:
        if column.name not in like.names:  # else it is another column's match
            loose.setdefault(plain_name(column.name), []).append(column)
    matches = [exact.get(one.name) or loose.get(plain_name(one.name), []) for one in models]
    if absent := [one.name for one, found in zip(models, matches, strict=True) if len(found) != 1]:
        raise InputError(
            "The other table needs exactly one column with each of these names: {names}. "
            "Add or rename them.",
            names=", ".join(absent),
        )
    mark = dict(table.source.overrides).get("decimal")
    return [read_like(new, old, mark) for (new,), old in zip(matches, models, strict=True)]


def read_like(column: Column, fitted: Column, decimal: object = None) -> Column:
    """Read a column as `fitted` was read, unless its own cells or a given mark show otherwise."""
    like = profile(fitted)
    if like.kind in ("date", "list", "text") and like.date_format not in CALENDAR_NUMBERS:
        return column  # their readers are given the fitted profile
    if fitted.numbers is None:
        return _as_levels(column, fitted.classes().names)
    sample, known = _sample(column), _sample(fitted)
    if column.numbers is None and sample and all(_answer(cell) is not None for cell in sample):
        classes = column.classes()
        answers = np.array([*map(_answer, classes.names), None], float)
        return replace(column, numbers=answers[classes.codes])
    if sample and _holds_durations(fitted) and not all(map(marks_of, sample)):
        return replace(column, numbers=seconds_of(column.cells.texts()))
    readings = _readings(column, fitted, sample, decimal)
    if any("%" in cell for cell in sample) != (was_percent := any("%" in cell for cell in known)):
        readings += [numbers * 100 if was_percent else numbers / 100 for numbers in readings]
    elif was_percent and not all("%" in cell for cell in (*sample, *known)):  # mixed with fractions
        readings += [readings[0] * 100, readings[0] / 100]
    size = _size(fitted.numbers)
    # Readings differ by 100 or 1,000 times, so the first is kept unless it is far off.
    best = min(readings, key=lambda one: abs(_size(one) - size) - (one is readings[0]))
    return replace(column, numbers=best)


def _holds_durations(column: Column) -> bool:
    start = column.take(np.arange(min(_SAMPLE, len(column))))
    seconds = seconds_of(start.cells.texts())
    return bool(2 * np.sum(seconds == start.numbers) > len(start) - start.missing_count)


def _readings(column: Column, fitted: Column, sample: list[str], decimal: object) -> list[Floats]:
    """Return the numbers that the cells could be, the likeliest first."""
    is_typed = column.declared.storage.name not in ("", "String") or column.declared.missing
    is_settled = decimal or is_typed or not isinstance(column.cells, TextCells)
    unit = shared_unit(sample)
    mark = numerals.evident_mark(cell.removesuffix(unit or "").strip() for cell in sample)
    texts = column.cells.texts()
    has_marks = texts.str.contains_any(list(MARKS)).any()
    if column.numbers is not None and (is_settled or mark == column.decimal or not has_marks):
        return [column.numbers]
    marks = [mark] if mark else sorted(MARKS, key=lambda one: one != fitted.decimal)
    return [parse_numbers(texts, one, unit).numbers for one in marks]


def _size(numbers: Floats) -> float:
    """Return the log of a typical number's size."""
    sizes = np.abs(numbers[:: 1 + len(numbers) // 10_000])
    return float(np.log(np.median(sizes[sizes > 0]))) if (sizes > 0).any() else 0.0


def _sample(column: Column) -> list[str]:
    return numerals.sample_of(column.cells, _SAMPLE)


def _answer(text: str) -> int | None:
    return next((at for at, words in enumerate(_ANSWERS) if text.strip().lower() in words), None)


def _as_levels(column: Column, levels: Sequence[str]) -> Column:
    """Spell each value as the one level that it can mean: Y for yes, M for Male, 1.0 for 01."""
    declared = replace(column.declared, kind=None, levels=tuple(levels))
    found = classes_of(column.cells, None, declared)
    meanings: list[Callable[[str], object]] = [str, _letters, number_in, _answer]
    if len(levels) == 2 and all(len(name) == 1 for name in found.names):
        meanings.append(lambda name: name[:1].casefold())
    spelled: dict[str, str] = {}
    for meaning in reversed(meanings):  # the strictest has the last word
        keys = Counter(map(meaning, levels))
        known = {key: one for one in levels if keys[key := meaning(one)] == 1 and key is not None}
        spelled |= {name: known[key] for name in found.names if (key := meaning(name)) in known}
    names = [spelled.get(name, name) for name in found.names]
    return Column.of_classes(column.name, names, found.codes, column.role)


def _letters(name: str) -> str:
    return plain_name(name).removesuffix(".")


@dataclass(frozen=True, eq=False)
class Comparison:
    """How a column of new rows compares with the fitted one."""

    unusual: Mask  # the rows whose value the fitted column gives no ground to answer for
    misfit: Message | None  # where that is so for most of them


def compared(new: Column, fitted: Column, codes: Sequence[float] = ()) -> Comparison:
    """Compare a column that was read like `fitted`. `codes` are numbers that mean "missing"."""
    like = profile(fitted)
    if like.kind in ("date", "list", "text"):
        blank = new.known_texts().is_null().to_numpy()
        found = _compared_cells(new, fitted, blank)
    elif new.numbers is not None and fitted.numbers is not None and like.kind != "category":
        old, values = (
            np.where(np.isin(x, codes), np.nan, x) for x in (fitted.numbers, new.numbers)
        )
        found, blank = _compared_numbers(new, fitted, values, old), np.isnan(values)
    else:
        found, blank = _compared_levels(new, fitted), new.classes().codes < 0
    gaps = np.count_nonzero(missing_rows(fitted))
    is_answer = like.is_tick or like.kind == "list"  # nothing was ticked
    if is_answer or codes or 4 * gaps >= len(fitted):
        return found
    if found.misfit or 2 * blank.sum() <= len(blank):
        return Comparison(found.unusual | (blank & (not gaps)), found.misfit)
    said = Message(
        "“{name}” is blank in {n:,} of {rows:,} new rows.",
        name=fitted.name,
        n=int(blank.sum()),
        rows=len(blank),
    )
    return Comparison(found.unusual | blank, said)


def _compared_cells(new: Column, fitted: Column, blank: Mask) -> Comparison:
    """Any text will do, and so will a later date. A list needs one of the fitted items."""
    like, is_unread = profile(fitted), np.zeros(len(new), bool)
    if like.kind == "date":
        is_unread = np.isnan(moments(new, like)) & ~blank
    elif like.kind == "list":
        is_unread = ~item_flags(new, like).any(axis=1) & ~blank
    if 2 * is_unread.sum() <= np.count_nonzero(~blank):
        return Comparison(is_unread, None)
    cells = [new.text_at(row) for row in np.flatnonzero(is_unread)[:3]]
    return Comparison(is_unread, _now_holds(fitted, _sample(fitted)[:3], cells))


def _compared_numbers(new: Column, fitted: Column, values: Floats, old: Floats) -> Comparison:
    low, high = np.fmin.reduce(old), np.fmax.reduce(old)
    reach = FAR_BEYOND * (high - low) or np.inf  # a constant column decides nothing
    is_far = (
        (values < low - reach) | (values > high + reach) | ((low > 0) & (values < low / FAR_BELOW))
    )
    gaps = np.flatnonzero(np.isnan(values))
    words = [cell for cell in _sample(new.take(gaps)) if not marks_of(cell)]
    units = [None if _holds_durations(one) else _unit(_sample(one)) for one in (fitted, new)]
    misfit = None
    if all(units) and units[0] != units[1]:
        is_far[:] = True
        misfit = Message(
            "“{name}” was fitted in {old}, and is now in {new}.",
            name=fitted.name,
            old=units[0],
            new=units[1],
        )
    elif words and 2 * len(gaps) > len(values):
        misfit = Message(
            "“{name}” was fitted on numbers, and now holds “{cell}”.",
            name=fitted.name,
            cell=words[0][:40],
        )
    elif 2 * is_far.sum() > len(values) - len(gaps):
        misfit = Message(
            "“{name}” was fitted from {low:.9g} to {high:.9g}, "
            "and is now from {least:.9g} to {most:.9g}.",
            name=fitted.name,
            low=low,
            high=high,
            least=np.nanmin(values),
            most=np.nanmax(values),
        )
    return Comparison(is_far, misfit)


def _unit(sample: list[str]) -> str | None:
    signs = {sign for cell in sample for sign in re.findall(numerals.UNIT_SIGN, cell)}
    unit = signs.pop() if len(signs) == 1 else shared_unit(sample)
    return unit and unit.casefold()


def _compared_levels(new: Column, fitted: Column) -> Comparison:
    old, found = fitted.classes(), new.classes()
    sizes = np.bincount(old.codes + 1)[1:]
    is_unseen = (found.codes >= 0) & (found.recoded(old.names) < 0)
    if new.numbers is not None and fitted.numbers is not None:  # 501 is the code 00501
        is_unseen &= ~np.isin(new.numbers, fitted.numbers)
    is_unseen &= np.count_nonzero(sizes == 1) <= OPEN_ENDED * sizes.sum() or len(sizes) < 20
    if 2 * is_unseen.sum() <= np.count_nonzero(found.codes >= 0):
        return Comparison(is_unseen, None)
    unseen = [found.names[code] for code in np.unique(found.codes[is_unseen])[:5]]
    return Comparison(is_unseen, _now_holds(fitted, old.names[:5], unseen))


def _now_holds(fitted: Column, old: Sequence[str], new: Sequence[str]) -> Message:
    return Message(
        "“{name}” was fitted on {old}, and now holds {new}.",
        name=fitted.name,
        old=", ".join(old)[:100],
        new=", ".join(new)[:100],
    )
