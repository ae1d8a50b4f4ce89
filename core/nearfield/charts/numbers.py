"""Numbers as they are written, and axes that carry them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Floats

YEARS = (1800, 2200)
SAMPLE_VALUES = 2000  # enough to tell how many decimals a column needs


@dataclass(frozen=True)
class Notation:
    """How one column's numbers are written."""

    decimals: int | None = None  # the most; None for `digits` significant ones
    grouped: bool = True  # with a thousands mark
    percent: bool = False
    digits: int = 3
    padded: bool = False  # whether trailing zeros stay, so that a column of numbers lines up

    @classmethod
    def suiting(cls, values: Floats) -> "Notation":
        """Give values the decimals that their spread calls for, however far they are from zero."""
        sample = values[:: 1 + len(values) // SAMPLE_VALUES]
        if not len(ordered := np.sort(sample[np.isfinite(sample)])):
            return cls()
        low, high, tenth = ordered[0], ordered[-1], len(ordered) // 10
        spread = (ordered[-1 - tenth] - ordered[tenth]) or (high - low)
        are_years = YEARS[0] <= low <= high <= YEARS[1] and not (ordered % 1).any()
        if not 1e-6 < spread < 1e12:
            return cls(None, not are_years)
        return cls(max(0, 2 - _magnitude(spread)), not are_years)

    def __call__(self, value: float) -> str:
        if not math.isfinite(value):
            return "–"
        if self.percent:
            return percent(value, self.decimals or 0)
        magnitude = _magnitude(value)
        if magnitude >= 15 or (self.decimals is None and not -5 < magnitude < 12):
            return f"{value:.{self.digits}g}".replace("-", "−")
        decimals = max(0, self.digits - 1 - magnitude) if self.decimals is None else self.decimals
        if not self.padded:  # the small values of a skewed column get up to two more
            decimals = max(decimals, min(1 - magnitude, decimals + 2))
        text = f"{value:z{',' * self.grouped}.{decimals}f}".replace("-", "−")
        return text.rstrip("0").rstrip(".") if decimals and not self.padded else text


PLAIN, PERCENT = Notation(), Notation(percent=True)


def percent(share: float, decimals: int = 0) -> str:
    """Only all reads as 100%, and only none as 0%."""
    least = 0.01 / 10**decimals
    if 0 < share < least / 2:
        return f"<{least:.{decimals}%}"
    return f"{min(share, 1 - least) if share < 1 else share:z.{decimals}%}".replace("-", "−")


def fixed(value: float, decimals: int = 2) -> str:
    """Write a number with just this many decimals."""
    return Notation(decimals, padded=True)(value)


def figure(value: float, digits: int = 4) -> str:
    """Write a number with this many significant digits, and all of its whole ones."""
    return Notation(digits=digits, padded=bool(value))(value)


def round_step(least: float) -> float:
    """Return the smallest of 1, 2 and 5 times a power of ten that is no less than `least`."""
    unit = 10.0 ** _magnitude(least)
    return next(size * unit for size in (1, 2, 5, 10) if size * unit >= least * (1 - 1e-9))


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value else 0


@dataclass(frozen=True)
class Ruler:
    """An axis from `low` to `high`. With a `knee` it is logarithmic above that size."""

    low: float
    high: float
    notation: Notation = PLAIN
    knee: float | None = None
    whole: bool = False  # whether only whole numbers are marked

    @classmethod
    def around(
        cls, values: Floats, notation: Notation = PLAIN, knee: float | None = None
    ) -> "Ruler":
        """Return an axis with a little room beyond the finite values, but none across zero."""
        known = values[np.isfinite(values)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        if knee:
            return cls(low / 1.25, high * 1.25, notation, knee)
        room = 0.05 * (high - low) or 0.1 * abs(high) or 1
        return cls(max(low - room, 0) if low >= 0 else low - room, high + room, notation)

    def share(self, value: float) -> float:
        """Return how far along a value lies, from 0 to 1."""
        low, at, high = (self._transformed(each) for each in (self.low, value, self.high))
        return min(max((at - low) / (high - low), 0), 1)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        """Return at least two round values, and if possible at most `most`.

        Each comes with its text, which has just enough digits to tell it from the next.
        """
        most, write = max(most, 1), replace(self.notation, decimals=None)
        if self.knee:
            values = self._decades(self.knee, most)
        else:
            step = round_step(max((self.high - self.low) / most, self.whole))
            first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
            values = [index * step for index in range(first, last + 1)]
            power, largest = _magnitude(step * 1.5), _magnitude(max(-self.low, self.high))
            if power > -10 and largest < 12:
                write = replace(write, decimals=max(0, -power - 2 * write.percent))
            else:
                write = replace(write, digits=max(largest - power + 1, 1))
        if len(values) < 2 and most < 50:
            return self.ticks(most + 1)
        return [(value, write(value)) for value in values]

    def _transformed(self, value: float) -> float:
        return math.asinh(value / self.knee) if self.knee else value

    def _decades(self, knee: float, most: float) -> list[float]:
        powers = range(_magnitude(knee), math.ceil(math.log10(self.high)) + 1)
        for sizes in ((1, 2, 5), (1, 3), (1,)):
            values = [0, *(size * 10.0**power for power in powers for size in sizes)]
            values = [at for at in values if self.low <= at <= self.high and not 0 < at < knee]
            if len(values) <= most:
                break
        return values[:: math.ceil(len(values) / most) or 1]
