"""Dates and times of day: recognising them in cells, and counting their seconds."""

from __future__ import annotations

import re
from typing import Final, Literal, TypeAlias

import numpy as np

from nearfield.arrays import Floats
from nearfield.data import pl

Part: TypeAlias = Literal["trend", "month", "weekday", "hour"]
PERIODS: dict[Part, int] = {"month": 12, "weekday": 7, "hour": 24}

DAY = 86_400  # seconds
_YEAR_LENGTH = 365.2425 * DAY
TIME_OF_DAY = "time"  # the format of cells that hold no date

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"(?:1[89]|2[01])[0-9]{2}"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_PERIOD = r"(?:[QHST][1-4]|[MW][0-9]{1,2})"  # a quarter, half, month or week
_FORMS = (
    r"(?![0-9]{1,2}\.[0-9]+\.[0-9]$)"  # a version
    r"[0-9]{1,4}(?P<mark>[-/.])(?:[0-9]{1,2}|[a-z]{3})(?P=mark)[0-9]{1,4}",
    rf"{_YEAR}[-/](?:[0-9]{{1,2}}|{_YEAR})|[0-9]{{1,2}}[-/]{_YEAR}",
    rf"{_YEAR}[-_ ]?(?:{_PERIOD}|{_MONTH})|(?:{_PERIOD}|[1-4]Q)[-_/ ]{_YEAR}|FY ?[0-9]{{2,4}}",
    r"[0-9]{4}[年년].*|[0-9]{1,2}[月월](?:[0-9]{1,2}日)?",
    r"[0-9]{1,2}:[0-9]{2}(?::[0-9.]+)?",
    rf"[a-z]{{3,9}} {_DAY},? [0-9]{{4}}|{_DAY} [a-z]{{3,9}},? [0-9]{{4}}",
    rf"{_MONTH}(?:-[0-9]{{1,2}})?[- ][0-9]{{2,4}}|[0-9]{{1,2}}[- ]{_MONTH}",
)
# A time, or Eurostat's and the World Bank's own notes, may follow.
_AFTER = r"[T ][0-9\[(].*| [AP]M"
DATE = re.compile(rf"(?:{_WEEKDAY})?(?:{'|'.join(_FORMS)})(?:{_AFTER})?", re.IGNORECASE)
# A year, month or day that is written as one number: 2020, 202001, 2020.01 or 20200131.
NUMBERED_PERIOD = re.compile(
    rf"{_YEAR}(?:\.0|[.]?(?:0[1-9]|1[0-2])(?:[0-2][0-9]|3[01])?)?(?: [a-z]|\*+)?"
)

_CLOCK = r"(?i)T?([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:\.[0-9]+)?))? ?([ap]m)?.*"
_QUARTERS = {"q1": " 1 ", "q2": " 4 ", "q3": " 7 ", "q4": " 10 "}
# The orders in which a date's fields are written. Where several fit, the first is taken.
_ORDERS = (
    *("%Y %m %d", "%m %d %Y", "%d %m %Y", "%d %B %Y", "%B %d %Y", "%Y %B %d", "%d %B %y"),
    *("%m %d %y", "%d %m %y", "%y %m %d", "%Y %m", "%m %Y", "%B %Y", "%Y %B", "%B %y", "%Y"),
)
_EARLIEST = -970 * _YEAR_LENGTH  # a year before 1000 is a field that was taken for the wrong one

# One part of a date, in a column of its own.
CALENDAR_NUMBERS: Final = ("year", "month", "day", "hour")
# Dates that are written as numbers: the least and greatest, and the seconds that they stand for.
NUMBERED = {
    "year": (1000, 2999),
    "month": (1, 12),
    "day": (1, 31),
    "hour": (0, 24),
    "yyyymmdd": (1800_01_01, 2199_12_31),
    "yyyymm": (1800_01, 2199_12),
    "serial": (10_000, 60_000),  # a spreadsheet's days since 1900
    "seconds": (10**8, 10**10),
    "milliseconds": (10**11, 10**13),
}


def best_format(texts: pl.Series, preferred: str = "") -> tuple[str, int]:
    """Return the format that reads the most cells, and how many it reads.

    Where the cells fit both ways, 1/2/2020 is in January, and 1.2.2020 in February.
    """
    orders = list(_ORDERS)
    if not texts.str.contains("/", literal=True).any():
        orders.sort(key=lambda order: order.startswith("%m %d"))
    fields = _fields(texts)
    counts = {order: _count(_midnights(fields, order)) for order in orders}
    counts[TIME_OF_DAY] = _count(_clock(texts.filter(fields == "")))
    best = max(counts, key=lambda order: (counts[order], order == preferred))
    return best, counts[best]


def seconds_of_texts(texts: pl.Series, date_format: str) -> Floats:
    """Return seconds since 1970, or since midnight for a time of day. The zone is not applied."""
    if date_format == TIME_OF_DAY:
        return _clock(texts)
    fields = _fields(texts)
    days: Floats = _midnights(fields, date_format)
    if np.isnan(days).any():  # a few cells in ISO order are common among those of another
        days = np.where(np.isnan(days), _midnights(fields, _ORDERS[0]), days)
    return days + np.nan_to_num(_clock(texts))


def seconds_of_numbers(numbers: Floats, date_format: str) -> Floats:
    """Return seconds since 1970 for one of the formats in `NUMBERED`. Other numbers give NaN."""
    low, high = NUMBERED[date_format]
    x = np.where((low <= numbers) & (numbers <= high), numbers, np.nan)
    match date_format:
        case "year":
            return _calendar(x, 1, 1)
        case "month":
            return _calendar(1970, x, 1)
        case "yyyymm":
            return _calendar(x // 100, x % 100, 1)
        case "yyyymmdd":
            return _calendar(x // 10_000, x // 100 % 100, x % 100)
        case "serial":
            x -= 25_569  # the serial of 1 January 1970
    return np.multiply(x, {"hour": 3600, "seconds": 1, "milliseconds": 1e-3}.get(date_format, DAY))


def date_part(seconds: Floats, part: Part) -> Floats:
    """Return the year with its fraction, or a place from 0 to `PERIODS[part]`. Monday is 0."""
    if part in ("hour", "weekday"):
        return np.asarray(seconds % DAY / 3600 if part == "hour" else (seconds // DAY + 3) % 7)
    whole = np.nan_to_num(seconds).astype("datetime64[s]")
    month = whole.astype("datetime64[M]")
    start, stop = (one.astype("datetime64[s]").astype(float) for one in (month, month + 1))
    months = month.astype(float) + (seconds - start) / (stop - start)
    found: Floats = months % 12 if part == "month" else 1970 + months / 12
    return found


def varying_parts(seconds: Floats, date_format: str) -> tuple[Part, ...]:
    """Return the parts that tell dates apart. A cycle counts where the dates go well round it."""
    if date_format in (TIME_OF_DAY, "hour", "month"):
        return ("month" if date_format == "month" else "hour",)
    known = seconds[~np.isnan(seconds)]
    span, is_daily = np.ptp(known), len(np.unique(np.floor(date_part(known, "month") * 8) % 8)) > 2
    varies: dict[Part, object] = {
        "trend": True,
        "month": span > _YEAR_LENGTH / 2 and np.ptp(date_part(known, "month")) >= 1,
        "weekday": span >= 7 * DAY and is_daily and np.ptp(date_part(known, "weekday")) > 0,
        "hour": span >= DAY / 2 and np.ptp(np.quantile(known % DAY, (0.05, 0.95))) > 3600,
    }
    return ("trend",) if date_format == "day" else tuple(filter(varies.__getitem__, varies))


def _count(seconds: Floats) -> int:
    return int(np.count_nonzero(~np.isnan(seconds)))


def _fields(texts: pl.Series) -> pl.Series:
    """Reduce a date to its fields with a space between them. A quarter is its first month."""
    dates = texts.str.replace(_CLOCK, "").str.to_lowercase().str.replace_many(_QUARTERS)
    dates = dates.str.replace_all(rf"^{_WEEKDAY}|^fy|([0-9])(?:st|nd|rd|th|m)", "$1 ")
    dates = dates.str.replace(r"sept\b", "sep")
    return dates.str.replace_all("[^0-9a-z]+", " ").str.strip_chars()


def _midnights(fields: pl.Series, order: str) -> Floats:
    lacking = ["%m"] * ("%m" not in order and "%B" not in order) + ["%d"] * ("%d" not in order)
    padded, pattern = fields + " 1" * len(lacking), " ".join([order, *lacking])
    seconds = padded.str.to_date(pattern, strict=False).cast(pl.Float64).to_numpy() * DAY
    return np.where(seconds >= _EARLIEST, seconds, np.nan)


def _clock(texts: pl.Series) -> Floats:
    *parts, half = texts.str.extract_groups(_CLOCK).struct.unnest()
    hours, minutes, seconds = (part.cast(pl.Float64).to_numpy() for part in parts)
    is_pm = (half.str.to_lowercase() == "pm").cast(pl.Float64).to_numpy()
    hours = np.where(np.isnan(is_pm), hours, hours % 12 + 12 * is_pm)
    return np.where(hours <= 24, 3600 * hours + 60 * minutes + np.nan_to_num(seconds), np.nan)


def _calendar(year: Floats | int, month: Floats | int, day: Floats | int) -> Floats:
    months = np.asarray(12 * (year - 1970) + month - 1)
    starts = np.nan_to_num(months).astype("datetime64[M]").astype("datetime64[s]").astype(float)
    is_valid = ~np.isnan(months) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return np.where(is_valid, starts + (day - 1) * DAY, np.nan)
