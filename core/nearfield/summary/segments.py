"""The clusters side by side in one table: means, shares and totals, marked where beyond chance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PERCENT, Notation, percent
from nearfield.data.headings import mentions
from nearfield.messages import Message
from nearfield.summary.content import Cell, Grid, Quantity, Section
from nearfield.summary.differences import (
    MOST_CHARTS,
    MOST_CODES,
    Contrast,
    first_of,
    telling_levels,
    with_level,
)

MOST_VALUES = 4  # that get a line, of a column with more than `MOST_CODES`
FALSE_ALARMS = 0.05  # the chance that any mark of a table is wrong, by Bonferroni's bound


def segment_table(
    fitted: Sequence[Contrast],
    describing: Sequence[Contrast],
    series: Sequence[Series],
    sizes: Rows,
) -> Section:
    """The columns that were `fitted` come first, and cannot crowd out those that only describe."""
    shown = [*fitted[: MOST_CHARTS // 2], *describing[:MOST_CHARTS]]
    lines = [line for each in shown for line in _lines(each)]
    tests = len(series) * sum(z is not None for _, _, z in lines)
    bar = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / max(tests, 1))
    rows: list[list[Cell]] = [
        [Message("Rows"), *map(Quantity.count, [sizes.sum(), *sizes])],
        [Message("Share of the rows"), *map(Quantity.share, [1, *sizes / sizes.sum()])],
    ]
    for name, (whole, *own), z in lines:
        sides = np.zeros(len(own)) if z is None else np.sign(z) * (np.abs(z) >= bar)
        marked = (replace(cell, side=int(side)) for cell, side in zip(own, sides, strict=True))
        rows.append([name, whole, *marked])
    notes = [Message("▲ and ▼ mark a group that is above or below the rest, beyond chance.")]
    if describing:
        notes.append(Message("The first columns made the groups, so they differ in those."))
    if len(shown) < (count := len(fitted) + len(describing)):
        notes.append(first_of(len(shown), count))
    headings = [Message("Column"), Message("All rows"), *(each.name for each in series)]
    title = Message("The groups side by side")
    return Section(title, Message.joined(notes), grid=Grid(headings, rows))


def concentration(
    found: Sequence[Contrast], series: Sequence[Series], sizes: Rows
) -> list[Message]:
    """Say which group brings most of an amount for its size, and which makes a loss."""
    totals = [(each, total) for each in found if (total := _totals(each)) is not None]
    totals = [(each, total) for each, total in totals if total.sum() > 0]
    if not totals:
        return []
    shares = sizes / sizes.sum()
    column, total = max(totals, key=lambda pair: (pair[1] / pair[1].sum() - shares).max())
    top, least = int((total / total.sum() - shares).argmax()), int(total.argmin())
    brings = Message(
        "“{group}” has {rows} of the rows and {share} of all “{name}”.",
        group=series[top].name,
        rows=percent(shares[top]),
        share=percent(total[top] / total.sum()),
        name=column.name,
    )
    loses = Message(
        "In “{group}” it totals {total}.",
        group=series[least].name,
        total=str(_total(total[least], total)),
    )
    is_notable = total[top] / total.sum() >= 1.5 * shares[top]
    return [brings] * bool(is_notable) + [loses] * bool(total[least] < 0)


def _lines(contrast: Contrast) -> Iterator[tuple[Message, list[Quantity], Floats | None]]:
    """Yield a line's name, its figure for all rows and for each group, and the groups' z-scores."""
    name = contrast.name
    if levels := contrast.levels:
        every = range(len(levels.names) == 2, len(levels.names))  # one of two says it all
        for at in every if len(every) <= MOST_CODES else telling_levels(levels, MOST_VALUES):
            shares = [levels.whole[at], *levels.shares[:, at]]
            yield with_level(name, levels.names[at]), [*map(Quantity.share, shares)], levels.z(at)
    elif amounts := contrast.amounts:
        means = [Quantity(mean, amounts.notation) for mean in (amounts.mean, *amounts.means)]
        title = Message("{name}, mean", name=name)
        if amounts.scale:
            title = Message("{name} ({scale})", name=title, scale=amounts.scale)
        yield title, means, amounts.z
    if (totals := _totals(contrast)) is not None:
        sums = np.append(totals.sum(), totals)
        yield Message("{name}, total", name=name), [_total(each, sums) for each in sums], None
        if totals.sum() > 0:
            parts = [Quantity(each / totals.sum(), PERCENT) for each in sums]
            yield Message("{name}, share of the total", name=name), parts, None


def _totals(contrast: Contrast) -> Floats | None:
    """Only its heading tells a sum of money, which adds up, from a price or an age."""
    name = contrast.name
    if not contrast.amounts or not mentions(name, "sum") or mentions(name, "rate"):
        return None
    return np.nan_to_num(contrast.amounts.means) * contrast.amounts.sizes


def _total(value: float, among: Floats) -> Quantity:
    return Quantity(round(value), Notation(0)) if np.abs(among).max() >= 1000 else Quantity(value)
