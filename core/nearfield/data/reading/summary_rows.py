"""Finding totals, averages and the like by their arithmetic, whatever they are called."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from nearfield.arrays import Floats, Mask, Rows
from nearfield.data.column import Column
from nearfield.parallel import map_items

_MOST_TOGETHER, _MOST_ABOVE = 8, 4  # summary rows at the ends, and of those at the top
_MOST_COLUMNS = 12  # that are checked
_MOST_ROWS_IN_GROUPS = 20_000  # a longer table is no report with subtotals
_BY_CHANCE = 1e-4  # how seldom a real row would fit so well

# A name can make up for arithmetic that is too short to be sure of.
_TOTAL = re.compile(r"\b(\w*totale?s?|sum|summe|\w*gesamt)\b|合计|总计|小计", re.IGNORECASE)
_MEAN = re.compile(
    r"\b(mean|average|avg|mittel\w*|durchschnitt|moyenne|promedio)\b|平均", re.IGNORECASE
)
_EXTREME = re.compile(
    r"(min|max)(imum|\.)?|(low|high)est|median[ae]?|最[大小]值?|中位数", re.IGNORECASE
)
_OTHERS: tuple[Callable[[Floats], float], ...] = (
    *(np.mean, np.median, np.min, np.max, np.std, np.var, np.ptp, len),
    lambda values: float(np.std(values, ddof=1)),
    lambda values: float(np.var(values, ddof=1)),
    lambda values: float(np.std(values, ddof=1) / len(values) ** 0.5),
    lambda values: float(np.quantile(values, 0.25)),
    lambda values: float(np.quantile(values, 0.75)),
)


def summary_rows(columns: Sequence[Column]) -> list[int]:
    """Return the rows that are worked out from the others."""
    measured = [one for one in columns if one.numbers is not None and not _counts_rows(one.numbers)]
    if not measured or len(measured[0]) < 3:
        return []
    with np.errstate(all="ignore"):
        sums = _Sums(columns, measured[:_MOST_COLUMNS])
        if sums.overflow:
            return []
        found = sums.leave_out_subtotals(1, 2) or sums.leave_out_subtotals(-1, 2)
        for ends in (sums.blocks_at_the_ends, sums.largest_row, sums.middle_row):
            if block := next(filter(sums.are_summaries, ends()), None):
                sums.leave_out(block)
                found += block
        found = found or sums.leave_out_subtotals(1, 1)  # a total that other rows follow
    return sorted(found)


def caption_of(columns: Sequence[Column], row: int) -> str:
    """Return a row's first cell that is not a number, or ""."""
    texts = (
        one.text_at(row) for one in columns if one.numbers is None or np.isnan(one.numbers[row])
    )
    return next(filter(None, map(str.strip, texts)), "")


def _counts_rows(numbers: Floats) -> bool:
    return len(numbers) > 4 and bool((np.diff(numbers[:5]) == 1).all() and numbers[0] in (0, 1))


class _Sums:
    """The columns of numbers, with the total of the rows that are still taken for data."""

    def __init__(self, table: Sequence[Column], measured: Sequence[Column]) -> None:
        self._table = table
        self._numbers = [one.numbers for one in measured if one.numbers is not None]
        self._rows: Rows = np.arange(len(measured[0]))
        self._caption = functools.cache(functools.partial(caption_of, table))
        self._units = functools.cache(functools.partial(_units_of, measured))
        self._counts, self._totals, least, most = np.array(map_items(_tally, self._numbers)).T
        self._largest = np.maximum(most, -least)
        self.overflow = self._largest.max() > 1e150  # an infinite sum or variance would fit any row

    def _at(self, rows: Sequence[int] | Rows) -> Floats:
        return np.array([one.take(rows) for one in self._numbers]).T.copy()

    def leave_out(self, rows: list[int]) -> None:
        self._totals = self._totals - np.nansum(self._at(rows), axis=0)
        self._counts = self._counts - np.isfinite(self._at(rows)).sum(axis=0)
        self._rows = np.setdiff1d(self._rows, rows, assume_unique=True)

    def blocks_at_the_ends(self) -> Iterator[list[int]]:
        """Yield the last and first rows, most first."""
        for size in range(min(_MOST_TOGETHER, len(self._rows) - 2), 0, -1):
            for above in range(min(size, _MOST_ABOVE) + 1):
                yield [
                    *self._rows[:above].tolist(),
                    *self._rows[len(self._rows) - size + above :].tolist(),
                ]

    def largest_row(self) -> Iterator[list[int]]:
        """Sorting by name puts a total anywhere, but it is half of its column.

        Any row might be that by chance, so one column is not enough without the name.
        """
        for numbers, total, top in zip(
            self._numbers[:3], self._totals, self._largest, strict=False
        ):
            if top < 0.49 * abs(total):
                continue
            for row in np.flatnonzero(np.abs(numbers - total / 2) < 0.005 * abs(total))[
                :1
            ].tolist():
                has_more = np.isfinite(self._at([row])).sum() > 1
                if row in self._rows and (has_more or _TOTAL.search(self._caption(row))):
                    yield [row]

    def middle_row(self) -> Iterator[list[int]]:
        """A ranking puts the average among the rows, and it is the mean of its column."""
        if len(self._numbers) > 1 and len(self._rows) <= _MOST_ROWS_IN_GROUPS:
            X, mean = self._at(self._rows), self._totals / self._counts
            row = int(self._rows[np.nansum(np.abs(X / mean - 1), axis=1).argmin()])
            is_likely = self._chance_of_mean([row], row, mean) * len(X) < _BY_CHANCE
            if self._fits(row, mean).all() and (is_likely or _MEAN.search(self._caption(row))):
                yield [row]

    def leave_out_subtotals(self, step: int, least: int) -> list[int]:
        """Find `least` rows or more that each add up those since the last, down the table or up."""
        if len(self._rows) > _MOST_ROWS_IN_GROUPS:
            return []
        rows = self._rows[::step]
        X = self._at(rows)
        found: list[int] = []
        start, chance = 0, 1.0
        while len(group := X[start : start + _MOST_ROWS_IN_GROUPS // 10]) > 1:
            adds_up = np.isclose(group[1:], np.nancumsum(group, axis=0)[:-1], 1e-9, 0)
            ends = np.flatnonzero(2 * adds_up.sum(axis=1) > np.isfinite(group[1:]).sum(axis=1))
            if not len(ends) or (len(found) > 20 and chance > _BY_CHANCE):
                break
            size = int(ends[0]) + 1
            found.append(int(rows[start + size]))
            chance *= self._chance_of_sum(found[-1], group[:size], adds_up[size - 1])
            start += size + 1
        is_whole_table = len(X) - start <= min(_MOST_TOGETHER, max(len(found), start // 4))
        if len(found) < least or not is_whole_table or chance > _BY_CHANCE:
            return []
        self.leave_out(found)
        return found

    def are_summaries(self, block: list[int]) -> bool:
        """Whether each row is some statistic of the rest, and one at least not by chance."""
        if len(self._rows) - len(block) < max(2, len(block) // 2):
            return False
        cells = self._at(block)
        if not np.nan_to_num(cells).any(axis=1).all():
            return False
        total = self._totals - np.nansum(cells, axis=0)
        mean = total / (self._counts - np.isfinite(cells).sum(axis=0))
        sure = [self._is_sure(row, block, total, mean) for row in block]
        is_short = len(self._rows) <= _MOST_ROWS_IN_GROUPS
        if not any(sure) and not (is_short and all(map(self._caption, block))):
            return False
        chance, are_ordinary = 1.0, not all(sure)
        for row in (row for row, is_sure in zip(block, sure, strict=True) if not is_sure):
            if not self._is_statistic(row, rest := self._rest(block)):
                return False
            chance *= _chance_of_tie(own := self._at([row])[0], rest)
            is_usual = ((rest == own) | np.isnan(own)).any(axis=0).all()
            are_ordinary &= bool(is_usual) and not _EXTREME.fullmatch(self._caption(row))
        if are_ordinary and chance > _BY_CHANCE**0.5:
            return False  # a real row that lies beside a total, and shares the least value, say
        are_named = all(_EXTREME.fullmatch(self._caption(row)) for row in block)
        return any(sure) or (np.isfinite(cells).sum() > 1 and (are_named or chance < _BY_CHANCE))

    def _is_sure(self, row: int, block: list[int], total: Floats, mean: Floats) -> bool:
        cells, caption = self._at([row])[0], self._caption(row)
        filled = np.isfinite(cells).sum()
        is_near = np.abs(cells - total) < 0.005 * np.abs(total)  # the parts may have been rounded
        is_mean = self._fits(row, mean)
        if (_TOTAL.search(caption) and is_near.any()) or (
            _MEAN.search(caption) and 2 * is_mean.sum() >= filled
        ):
            return True
        if is_near.any():
            rest = self._rest(block)
            dwarfs = np.abs(total) > 3 * np.fmax.reduce(np.abs(rest))
            chance = self._chance_of_sum(row, rest, self._fits(row, total) | (is_near & dwarfs))
            if 2 * (is_near | is_mean).sum() > filled:
                return len(rest) > 2 and chance < _BY_CHANCE
            # A column that does not add up must be a ratio, which lies among those of the parts.
            is_ratio = (np.fmin.reduce(rest) < cells) & (cells < np.fmax.reduce(rest))
            is_explained = (is_near | is_ratio).sum() == filled
            return bool(caption and is_explained) and chance < _BY_CHANCE / 20
        if is_mean.sum() != filled:
            return False
        is_marked = bool(caption) or not all(one.text_at(row) for one in self._table)
        return is_marked and self._chance_of_mean(block, row, mean) < _BY_CHANCE

    def _chance_of_mean(self, block: list[int], row: int, mean: Floats) -> float:
        """A mean is the less likely the more digits it has, unless a real row has that value."""
        rest = self._rest(block)
        spread = np.fmax.reduce(rest) - np.fmin.reduce(rest)
        is_new = self._fits(row, mean) & ~(rest == self._at([row])).any(axis=0)
        return float(np.minimum(1, 3 * self._units(row) / spread)[is_new].prod())

    def _chance_of_sum(self, row: int, parts: Floats, fits: Mask) -> float:
        """A sum is the less likely the more digits it has, and the more it dwarfs its parts."""
        cells = np.abs(self._at([row])[0])
        share = np.fmax.reduce(np.abs(parts)) / cells
        steps = np.fmax([*map(_last_digit, cells)], 2 * np.abs(cells - np.abs(np.nansum(parts, 0))))
        return float((steps / cells * share**3)[fits & (share < 1)].prod())

    def _is_statistic(self, row: int, rest: Floats) -> bool:
        cells, slack = self._at([row])[0], 0.5 * self._units(row)
        known = [(at, one[np.isfinite(one)]) for at, one in enumerate(rest.T)]

        def fits(statistic: Callable[[Floats], float]) -> bool:
            return all(
                len(one) > 1 and np.isclose(cells[at], statistic(one), 1e-9, slack[at])
                for at, one in known
                if not np.isnan(cells[at])
            )

        return any(map(fits, _OTHERS))

    def _rest(self, block: list[int]) -> Floats:
        return self._at(np.setdiff1d(self._rows, block, assume_unique=True))

    def _fits(self, row: int, values: Floats) -> Mask:
        """Mark the cells that are these values, to the digits that they show."""
        slack = 0.5 * self._units(row) + 1e-9 * np.abs(values)
        fits: Mask = np.abs(self._at([row])[0] - values) <= slack
        return fits


def _units_of(columns: Sequence[Column], row: int) -> Floats:
    """Return the worth of each cell's last decimal."""
    fractions = (one.text_at(row).partition(one.decimal)[2] for one in columns)
    return np.array([0.1 ** sum(map(str.isdigit, fraction)) for fraction in fractions])


def _tally(numbers: Floats) -> tuple[int, float, float, float]:
    """Return the count, sum, least and greatest of the known numbers."""
    known, total = numbers, numbers.sum()
    if np.isnan(total):
        known = numbers[~np.isnan(numbers)]
        total = known.sum()
    return len(known), total, known.min(initial=np.inf), known.max(initial=-np.inf)


def _chance_of_tie(cells: Floats, rest: Floats) -> float:
    """A real row meets a given value once in as many rows, unless values or rows often repeat."""
    counts = np.array([len(np.unique(one)) for one in rest.T])
    if ((rest == cells) | np.isnan(cells)).all(axis=1).any():
        return 1.0
    return float((1 / counts[np.isfinite(cells) & (2 * counts > len(rest))]).prod())


def _last_digit(number: float) -> float:
    """Return the worth of a number's last digit that is not 0."""
    digits, _, power = np.format_float_scientific(number, trim="-").partition("e")
    return float(np.power(10.0, int(power or 0) - len(digits.partition(".")[2])))
