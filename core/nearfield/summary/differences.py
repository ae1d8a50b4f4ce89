"""How groups differ, as charts and as one table with marks where it is beyond chance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from nearfield.arrays import Floats, Rows
from nearfield.charts.groups import MOST_LYING, Series, Shares, Spreads
from nearfield.charts.numbers import Notation, percent
from nearfield.charts.sketch import Text
from nearfield.data.headings import mentions
from nearfield.messages import Message, shortened
from nearfield.scene.dataset import Dataset
from nearfield.summary.content import Cell, Grid, Quantity, Section, first_of
from nearfield.summary.contrasts import MOST_CODES, Contrast, Levels

FIRST_CHARTS, MOST_CHARTS = 8, 100
MOST_PANELS = 5  # values of one column that are charted
LEAST_GAP = 0.02  # from the whole's share, for a value to be worth showing
MOST_VALUES = 4  # that get a line, of a column with more than `MOST_CODES`
FALSE_ALARMS = 0.05  # the chance that any mark of a table is wrong, by Bonferroni's bound
MOST_COLUMNS, CELL_DIGITS, LONGEST_CELL = 5, 6, 90  # that are shown of a row of the data


def is_bare_number(level: Text) -> bool:
    return isinstance(level, str) and level.removesuffix("+").isdigit()


def with_level(column: Text, level: Text) -> Message:
    if is_bare_number(level):
        return Message("{name} = {value}", name=column, value=level)
    return Message("{name}: {value}", name=column, value=level)


def differences(
    title: Message, found: Sequence[Contrast], series: Sequence[Series], note: Text = ""
) -> Section:
    """Chart the columns of clusters, in the order given."""
    return _charted(title, found, [_chart(each, series) for each in found[:MOST_CHARTS]], note)


def class_differences(target: Text, found: Sequence[Contrast], series: Sequence[Series]) -> Section:
    """Chart the columns of classes. A value shows how its rows divide among the classes."""
    shown = sorted(found, key=_class_strength, reverse=True)[:MOST_CHARTS]
    charts = [
        _rates(each.name, each.levels, target, series) if each.levels else _chart(each, series)
        for each in shown
    ]
    rates = (_rate(each.name, each.levels, series) for each in shown[:FIRST_CHARTS] if each.levels)
    _, finding = max(rates, key=lambda pair: pair[0], default=(0, ""))
    section = _charted(Message("How the classes differ"), found, charts, finding)
    headings = [Message("Column"), *(each.name for each in series)]
    figures = [row for each in shown for row in _class_figures(each)]
    return replace(section, figures=Grid(headings, figures))


def _class_strength(contrast: Contrast) -> float:
    """Ranks miss a rate that falls and rises again along a scale. Its steps' tau does not."""
    if not (levels := contrast.levels) or not contrast.amounts:
        return contrast.strength
    (shown, shares), overall = _class_shares(levels), levels.sizes / levels.sizes.sum()
    between = levels.whole[shown] @ np.square(shares - overall).sum(axis=1)
    return max(contrast.strength, float(between / (1 - overall @ overall)))


def _charted(
    title: Message, found: Sequence[Contrast], charts: Sequence[Spreads | Shares], finding: Text
) -> Section:
    if not found:
        return Section(title, Message("No column varies."))
    notes = [finding] if isinstance(finding, Message) else []
    if len(found) > FIRST_CHARTS:
        order = Message(
            "Of the {n:,} columns that vary, the most telling come first.", n=len(found)
        )
        notes.append(order)
    elif len(found) > 1:
        notes.append(Message("The most telling column is first."))
    plain = Message.joined(notes)
    if any(isinstance(chart, Spreads) for chart in charts):
        notes.append(Message("A dot is the mean, and its bar the middle half of the rows."))
    first = FIRST_CHARTS // (1 if len(charts[0].series) <= MOST_LYING else 2)
    return Section(
        title,
        Message.joined(notes),
        charts[:first],
        further=charts[first:],
        note_without_charts=plain,
    )


def _chart(contrast: Contrast, series: Sequence[Series]) -> Spreads | Shares:
    if levels := contrast.levels:
        shown = _telling_levels(levels, MOST_PANELS if len(series) <= MOST_LYING else 3)
        names = [_level_name(contrast.name, levels.names[at]) for at in shown]
        return Shares(contrast.name, series, names, levels.shares[:, shown])
    amounts = contrast.amounts
    assert amounts
    marks = np.insert(amounts.quartiles, 1, amounts.means, axis=1)
    return Spreads(contrast.name, amounts.scale, series, marks, amounts.notation)


def _level_name(column: str, level: Text) -> Text:
    """A bare number could be taken for that of a group."""
    return with_level(shortened(column, 18), level) if is_bare_number(level) else level


def _telling_levels(levels: Levels, most: int) -> list[int]:
    gaps = np.abs(levels.shares - levels.whole).max(axis=0)
    count = min(most, max(np.count_nonzero(gaps >= LEAST_GAP), 1))
    return sorted(np.argsort(-gaps, kind="stable")[:count].tolist())


def _class_shares(levels: Levels) -> tuple[list[int], Floats]:
    """Return the commonest values, and the share of each one's rows that each class has."""
    shown = sorted(np.argsort(-levels.whole, kind="stable")[:MOST_LYING].tolist())
    counts = levels.shares[:, shown].T * levels.sizes
    return shown, counts / counts.sum(axis=1, keepdims=True)


def _rates(column: str, levels: Levels, target: Text, classes: Sequence[Series]) -> Shares:
    """Of two classes the rarer is charted, and of many the largest."""
    shown, shares = _class_shares(levels)
    by_size = np.argsort(-levels.sizes, kind="stable").tolist()
    charted = by_size[1:] if len(classes) == 2 else sorted(by_size[:MOST_PANELS])
    counts = np.rint(levels.whole * levels.sizes.sum()).astype(int).tolist()
    tags = [Message("{name} ({n:,})", name=levels.names[at], n=counts[at]) for at in shown]
    values = [Series(tag, levels.names[at], "faint") for tag, at in zip(tags, shown, strict=True)]
    names = [_level_name(str(target), classes[at].name) for at in charted]
    inks = [classes[at].ink for at in charted]
    return Shares(column, values, names, shares[:, charted], inks)


def _rate(column: str, levels: Levels, classes: Sequence[Series]) -> tuple[float, Message]:
    """Find the rate that stands out most surely, of the rarer class if there are two."""
    shown, shares = _class_shares(levels)
    excess = (shares - levels.sizes / levels.sizes.sum()) * np.sqrt(levels.whole[shown])[:, None]
    if len(classes) == 2:
        excess[:, levels.sizes.argmax()] = -np.inf
    value, at = divmod(int(excess.argmax()), len(classes))
    return float(excess.max()), Message(
        "Of the rows with {value}, {share} are “{name}”.",
        value=with_level(column, levels.names[shown[value]]),
        share=percent(shares[value, at]),
        name=classes[at].name,
    )


def _class_figures(contrast: Contrast) -> Iterator[list[Cell]]:
    if levels := contrast.levels:
        for at, shares in zip(*_class_shares(levels), strict=True):
            name = Message(
                "Of the rows with {value}", value=with_level(contrast.name, levels.names[at])
            )
            yield [name, *map(Quantity.share, shares)]
    elif amounts := contrast.amounts:
        name = Message("{name}, mean", name=contrast.name)
        yield [name, *(Quantity(mean, amounts.notation) for mean in amounts.means)]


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
    totals = [(it, sums) for it in found if (sums := _totals(it)) is not None and sums.sum() > 0]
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
    if total[least] < 0:
        return [brings, loses]  # only the first names the column
    return [brings] if total[top] / total.sum() >= 1.5 * shares[top] else []


def _lines(contrast: Contrast) -> Iterator[tuple[Message, list[Quantity], Floats | None]]:
    """Yield a line's name, its figure for all rows and for each group, and the groups' z-scores."""
    name = contrast.name
    if levels := contrast.levels:
        every = range(len(levels.names) == 2, len(levels.names))  # one of two says it all
        for at in every if len(every) <= MOST_CODES else _telling_levels(levels, MOST_VALUES):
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
            parts = [*map(Quantity.share, sums / totals.sum())]
            yield Message("{name}, share of the total", name=name), parts, None


def _totals(contrast: Contrast) -> Floats | None:
    """Only its heading tells a sum of money, which adds up, from a price or an age."""
    name = contrast.name
    if not contrast.amounts or not mentions(name, "sum") or mentions(name, "rate"):
        return None
    return np.nan_to_num(contrast.amounts.means) * contrast.amounts.sizes


def _total(value: float, among: Floats) -> Quantity:
    return Quantity(round(value), Notation(0)) if np.abs(among).max() >= 1000 else Quantity(value)


def row_cells(
    dataset: Dataset, ids: Rows, columns: Sequence[int]
) -> tuple[list[Text], list[Sequence[Cell]]]:
    """Return headings and cells that say which rows these are, and show their first `columns`."""
    table = dataset.table
    naming = [at for at, role in enumerate(table.roles) if role == "id"][:1]
    shown = [*dict.fromkeys([*naming, *columns])][:MOST_COLUMNS]

    def cells(at: int) -> Sequence[Cell]:
        if table.columns[at].numbers is None or at in naming:
            texts = (table.columns[at].text_at(row) if row < len(table) else "" for row in ids)
            return [shortened(" ".join(text.split()), LONGEST_CELL) for text in texts]
        notation = Notation.suiting(numbers := dataset.numbers(at))
        return ["" if np.isnan(value) else _in_full(value, notation) for value in numbers[ids]]

    places = map(Quantity.count, (np.searchsorted(dataset.ids, ids) + 1).tolist())
    rows = zip(places, *map(cells, shown), strict=True)
    return [Message("Row"), *(table.names[at] for at in shown)], [*rows]


def _in_full(value: float, notation: Notation) -> Quantity:
    decimals = max(CELL_DIGITS - len(f"{abs(value):.0f}"), notation.decimals or 0)
    return Quantity(value, replace(notation, decimals=decimals))
