"""Finding the rows of a sheet or text file that are no data: blanks, notes, totals and means."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from nearfield.arrays import Floats, Mask
from nearfield.data.cells import TextCells
from nearfield.data.column import Column
from nearfield.data.reading.grid import CellGrid
from nearfield.data.reading.header import COMMENT, Layout
from nearfield.data.reading.numerals import is_missing, marks_of
from nearfield.data.table import Source
from nearfield.messages import Message
from nearfield.parallel import checkpoint, map_items

_FOOTNOTE = re.compile(r"[*†]|(sources?|notes?)\b|.*(: |\uff1a)", re.IGNORECASE)
_MOST_FOOTNOTES = 20

_MOST_BELOW, _MOST_ABOVE = 8, 4  # summary rows at the two ends
_MOST_COLUMNS = 12  # that are added up
_LONGEST_REPORT = 20_000  # rows; a longer table has summaries only at its ends
_ROUNDING = 0.005  # by which a total may differ from the sum of its rounded parts
_LEAST_RATIO = 3  # of a total to its largest part; a real row is seldom that, and their sum too
_FEWEST_CHOICES = 10_000  # values that a mean could have had; with fewer, a row fits by chance
# A caption makes up for arithmetic that is too short to be sure of.
_TOTAL = r"(?i)\b(\w*totale?s?|sum|summe|\w*gesamt)\b|合计|总计|小计"
_MEAN = r"(?i)\b(mean|average|avg|mittel\w*|durchschnitt|moyenne|promedio)\b|平均"
_STATISTIC = r"(?i)(min|max)(imum|\.)?|median[ae]?|s(t|td)?\.? ?d(ev)?\.?|count|n|最[大小]值|中位数"


def trimmed_grid(
    columns: Sequence[TextCells],
    layout: Layout,
    source: Source,
    short: Mapping[int, int] | None = None,
) -> CellGrid:
    """Drop blank rows, repeated headers, footnotes and empty edge columns.

    `short` gives the line of each row that had too few cells.
    """
    names = layout.headings and [*layout.headings, *[""] * len(columns)][: len(columns)]
    used = [
        index
        for index, texts in enumerate(columns)
        if (names and names[index].strip()) or _has_text(texts)
    ] or [0]
    span = slice(used[0], used[-1] + 1)
    columns, names = columns[span], names and names[span]
    keep, notes = _data_rows(columns, names)
    if lines := [line for row, line in (short or {}).items() if keep[row]]:
        note = Message(
            "Short rows, whose last cells count as missing: {n}, first on line {line}",
            n=len(lines),
            line=lines[0],
        )
        notes.append(note)
    if not keep.all():
        rows = np.flatnonzero(keep)
        if keep[: len(rows)].all():
            columns = [TextCells(one.series[: len(rows)]) for one in columns]
        else:
            columns = map_items(lambda one: one.take(rows), columns)
    roles = {index - span.start: role for index, role in layout.roles.items()}
    types = {index - span.start: kind for index, kind in layout.types.items()}
    source = source.noting(*layout.notes, *notes)
    return CellGrid(columns, names, source, roles, types, may_have_summaries=True)


def _has_text(texts: TextCells) -> bool:
    return any((texts.texts(0, rows).str.strip_chars() != "").any() for rows in (10, len(texts)))


def _rows_equal_to(columns: Sequence[TextCells], cells: Sequence[str]) -> Mask:
    """Find the rows that hold just these cells. Most are ruled out by their first one."""
    # Blank text sorts before "!", and comparing is far quicker than stripping.
    first = columns[0].series == cells[0] if cells[0].strip() else columns[0].series < "!"
    found = first.fill_null(not cells[0].strip()).to_numpy(writable=True)
    for texts, cell in zip(columns, cells, strict=True):
        checkpoint()
        rows = np.flatnonzero(found)
        if not len(rows):
            break
        left = (texts if found.all() else texts.take(rows)).series
        same = left == cell if cell.strip() else left.str.strip_chars().fill_null("") == ""
        found[rows] = same.fill_null(False).to_numpy()
    return found


def _data_rows(columns: Sequence[TextCells], names: list[str] | None) -> tuple[Mask, list[Message]]:
    blank = _rows_equal_to(columns, [""] * len(columns))
    keep = ~blank
    notes: list[Message] = []
    if not keep.any():
        return keep, notes
    end = _end_of_data(columns, blank)
    if footnotes := np.count_nonzero(keep[end:]):
        notes.append(Message("Notes under the table are left out: {n}", n=footnotes))
    keep[end:] = False
    end = int(np.flatnonzero(keep)[-1]) + 1
    if len(columns) == 1:  # in a single column, a blank row is a missing value
        keep[keep.argmax() : end] = True
        return keep, notes
    if gaps := np.count_nonzero(blank[keep.argmax() : end]):
        notes.append(Message("Blank rows are left out: {n}", n=gaps))
    if names and (again := _rows_equal_to(columns, names) & keep).any():
        notes.append(Message("Repeats of the header are left out: {n}", n=int(again.sum())))
        keep &= ~again
    return keep, notes


def _end_of_data(columns: Sequence[TextCells], blank: Mask) -> int:
    """A footnote is text alone in the first column: set apart, under numbers, or unlike a name."""
    filled = np.flatnonzero(~blank)
    lone: list[int] = []
    for row in filled[:0:-1][:_MOST_FOOTNOTES].tolist() if len(columns) > 1 else []:
        cell = columns[0].text_at(row)
        if marks_of(cell) or is_missing(cell) or any(one.text_at(row) for one in columns[1:]):
            break
        lone.insert(0, row)
    is_under_numbers = bool(marks_of(columns[0].text_at(filled[-1 - len(lone)])))
    above = range(lone[0] if lone else 0)[-200:]
    longest = max((len(columns[0].text_at(row)) for row in above), default=0)

    def is_note(cell: str) -> bool:
        return bool(COMMENT.match(cell) or _FOOTNOTE.match(cell)) or len(cell) > 2 * longest + 20

    apart = (row for row in lone if blank[row - 1] or is_note(columns[0].text_at(row)))
    return lone[0] if lone and is_under_numbers else next(apart, len(blank))


def summary_rows(columns: Sequence[Column]) -> list[int]:
    """Return the rows that are sums or means of the others, whatever they are called."""
    measured = [one for one in columns if one.numbers is not None and not _counts_rows(one.numbers)]
    if not measured or len(measured[0]) < 3:
        return []
    with np.errstate(all="ignore"):
        finder = _SummaryFinder(columns, measured[:_MOST_COLUMNS])
        finder.leave_out(finder.subtotals(1) or finder.subtotals(-1))
        finder.leave_out(next(filter(finder.are_summaries, finder.ends()), []))
        for row in finder.suspects():
            finder.leave_out([row] if finder.are_summaries([row]) else [])
    return np.flatnonzero(~finder.is_data).tolist()


def caption_of(columns: Sequence[Column], row: int) -> str:
    """Return a row's first cell that is not a number, or ""."""
    words = (one for one in columns if one.numbers is None or np.isnan(one.numbers[row]))
    return next(filter(None, (one.text_at(row).strip() for one in words)), "")


def _counts_rows(numbers: Floats) -> bool:
    return len(numbers) > 4 and bool((np.diff(numbers[:5]) == 1).all() and numbers[0] in (0, 1))


def _sum_and_count(numbers: Floats) -> tuple[float, int]:
    if np.isnan(total := numbers.sum()):
        total = (numbers := numbers[~np.isnan(numbers)]).sum()
    return total, len(numbers)


class _SummaryFinder:
    """The columns of numbers, and the rows that are still taken for data."""

    def __init__(self, table: Sequence[Column], measured: Sequence[Column]) -> None:
        self._table, self._measured = table, measured
        self._numbers = [one.numbers for one in measured if one.numbers is not None]
        self.is_data = np.ones(len(measured[0]), bool)
        self._totals, self._counts = np.array([*map(_sum_and_count, self._numbers)]).T

    def _at(self, rows: Sequence[int] | Mask) -> Floats:
        return np.column_stack([one[rows] for one in self._numbers])

    def leave_out(self, rows: list[int]) -> None:
        self._totals -= np.nansum(self._at(rows), axis=0)
        self._counts -= np.isfinite(self._at(rows)).sum(axis=0)
        self.is_data[rows] = False

    def subtotals(self, step: int) -> list[int]:
        """Return the rows that each add up those since the last, down the table or up it."""
        if len(self.is_data) > _LONGEST_REPORT:
            return []
        found: list[int] = []
        X, start, evident = self._at(self.is_data)[::step], 0, 0
        while len(group := X[start : start + _LONGEST_REPORT // 10]) > 1:
            adds_up = np.isclose(group[1:], np.nancumsum(group, axis=0)[:-1], 1e-9, 0)
            ends = np.flatnonzero(2 * adds_up.sum(axis=1) > np.isfinite(group[1:]).sum(axis=1))
            if not len(ends) or len(found) > 20 + 10 * evident:
                break
            size = int(ends[0]) + 1
            found.append(range(len(X))[::step][start + size])
            is_large = np.abs(group[size]) > _LEAST_RATIO * np.fmax.reduce(np.abs(group[:size]))
            is_named = re.search(_TOTAL, caption_of(self._table, found[-1]))
            evident += bool(is_named or np.count_nonzero(is_large & adds_up[size - 1]) > 1)
            start += size + 1
        is_whole_table = len(X) - start <= min(_MOST_BELOW, max(len(found), start // 4))
        return found if is_whole_table and 4 * evident >= len(found) else []

    def ends(self) -> Iterator[list[int]]:
        """Yield sets of the first and last rows, the largest first."""
        rows = np.flatnonzero(self.is_data)
        for size in range(min(_MOST_BELOW, len(rows) - 2, 2 * len(rows) // 3), 0, -1):
            for above in range(min(size, _MOST_ABOVE) + 1):
                yield [*rows[:above].tolist(), *rows[len(rows) - size + above :].tolist()]

    def suspects(self) -> list[int]:
        """Sorting puts a summary anywhere, but a total is the largest row, and a mean is named."""
        rows = [int(np.fmax(np.abs(self._numbers[0]) * self.is_data, 0).argmax())]
        captions = next((one.cells for one in self._table if one.numbers is None), None)
        if captions is not None and len(captions) <= _LONGEST_REPORT:
            rows += captions.texts().str.contains(_MEAN).arg_true()[:3].to_list()
        return [row for row in dict.fromkeys(rows) if self.is_data[row]]

    def are_summaries(self, block: list[int]) -> bool:
        """Whether these are sums and means of the rest, or rows such as "Max" that go with them."""
        cells = self._at(block)
        total = self._totals - np.nansum(cells, axis=0)
        mean = total / (self._counts - np.isfinite(cells).sum(axis=0))
        rows = [row for row in block if not re.fullmatch(_STATISTIC, caption_of(self._table, row))]
        return bool(rows) and all(self._is_summary(row, block, total, mean) for row in rows)

    def _is_summary(self, row: int, block: list[int], total: Floats, mean: Floats) -> bool:
        cells, caption = self._at([row])[0], caption_of(self._table, row)
        decimals = (one.text_at(row).partition(one.decimal)[2] for one in self._measured)
        steps = np.array([0.1 ** sum(map(str.isdigit, digits)) for digits in decimals])
        is_mean = np.isclose(cells, mean, 1e-9, 0.5 * steps)  # never where a sum overflowed
        is_sum, blank = np.abs(cells - total) < _ROUNDING * np.abs(total), np.isnan(cells)
        if not is_sum.any() and not (is_mean.any() and 2 * is_mean.sum() >= (~blank).sum()):
            return False
        if re.search(_TOTAL if is_sum.any() else _MEAN, caption):
            return True
        rest = self._at(self.is_data & ~np.isin(np.arange(len(self.is_data)), block))
        low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
        if (is_large := is_sum & (np.abs(total) > _LEAST_RATIO * np.fmax(-low, high))).any():
            # A column that does not add up must be a ratio, which lies among those of the parts.
            is_exact = np.isclose(cells, total, 1e-9, 0.5 * steps)
            is_sure = is_large.sum() > 1 or (is_large & is_exact).any()
            return bool(is_sure and (is_sum | blank | ((low < cells) & (cells < high))).all())
        is_marked = bool(caption) or not all(one.text_at(row) for one in self._table)
        choices = ((high - low) / (3 * steps))[is_mean & ~(rest == cells).any(axis=0)]
        return bool(is_marked and (is_mean | blank).all() and choices.prod() > _FEWEST_CHOICES)
