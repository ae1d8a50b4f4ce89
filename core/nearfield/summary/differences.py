"""The sections that describe groups of rows, whether they are clusters or classes."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import numpy as np

from nearfield.analysis.assumptions import shortened
from nearfield.arrays import Rows
from nearfield.charts.groups import MOST_LYING, ColourKey, Series, Shares, Spreads
from nearfield.charts.numbers import Notation
from nearfield.charts.sketch import Drawable, Text
from nearfield.messages import Message
from nearfield.scene.dataset import Dataset
from nearfield.summary.content import Cell, Grid, Quantity, Section
from nearfield.summary.contrasts import Contrast, Levels, is_bare_number, with_level

FIRST_CHARTS, MOST_CHARTS = 8, 100
MOST_PANELS = 5  # values of one column that are charted
LEAST_GAP = 0.02  # from the whole's share, for a value to be worth showing
CELL_DIGITS = 6
MOST_COLUMNS = 5  # that are shown of a row
LONGEST_CELL = 90


def differences(
    title: Message,
    found: Sequence[Contrast],
    series: Sequence[Series],
    fitted: Container[int],
    weight: int | None = None,
) -> Section:
    """Chart the columns in the order given. The model saw `fitted`, and the `weight`."""

    def remark(column: int) -> Text:
        if column == weight:
            return Message("weighs the rows")
        return "" if column in fitted else Message("not in the fit")

    charts = [_chart(each, series, remark(each.column)) for each in found[:MOST_CHARTS]]
    notes = []
    if any(isinstance(chart, Spreads) for chart in charts):
        notes.append(Message("Numbers show their middle half and median, in their own units."))
    if any(isinstance(chart, Shares) for chart in charts):
        notes.append(Message("Categories show their shares."))
    order = Message("The most telling column is first.")
    if len(found) > FIRST_CHARTS:
        order = Message(
            "Of the {n:,} columns that vary, the most telling come first.", n=len(found)
        )
    if len(found) > 1:
        notes.append(order)
    if not found:
        return Section(title, Message("No column varies."))
    legend = [ColourKey(series)] if len(series) <= MOST_LYING else []
    first = FIRST_CHARTS if legend else FIRST_CHARTS // 2
    headings = [Message("Column"), Message("All rows"), *(each.name for each in series)]
    return Section(
        title,
        Message.joined(notes),
        [*legend, *charts[:first]],
        further=charts[first:],
        figures=Grid(headings, [row for each in found[:MOST_CHARTS] for row in _figures(each)]),
        note_without_charts=order,
    )


def first_of(shown: int, count: int) -> Message:
    return Message("These are the first {n:,} of {count:,}.", n=shown, count=count)


def row_cells(
    dataset: Dataset, ids: Rows, columns: Sequence[int]
) -> tuple[list[Text], list[list[Cell]]]:
    """Return headings and cells that say which rows these are, and show their first `columns`."""
    table = dataset.table
    naming = [at for at, role in enumerate(table.roles) if role == "id"][:1]
    shown = [*dict.fromkeys([*naming, *columns])][:MOST_COLUMNS]
    amounts = [at for at in shown if table.columns[at].numbers is not None and at not in naming]
    numbers = {at: dataset.numbers(at) for at in amounts}
    notations = {at: Notation.suiting(values) for at, values in numbers.items()}

    def cell(row: int, column: int) -> Cell:
        if column in numbers:
            if np.isnan(value := numbers[column][row]):
                return ""
            whole_digits = len(f"{abs(value):.0f}")
            decimals = max(CELL_DIGITS - whole_digits, notations[column].decimals or 0)
            return Quantity(value, replace(notations[column], decimals=decimals))
        source = table.columns[column]
        text = " ".join(source.text_at(row).split()) if row < len(table) else ""
        return shortened(text, LONGEST_CELL)

    places = np.searchsorted(dataset.ids, ids).tolist()
    cells = [
        [Quantity.count(place + 1), *(cell(row, at) for at in shown)]
        for place, row in zip(places, ids.tolist(), strict=True)
    ]
    return [Message("Row"), *(table.names[at] for at in shown)], cells


def _chart(contrast: Contrast, series: Sequence[Series], remark: Text) -> Drawable:
    if levels := contrast.levels:
        shown = _telling_levels(levels, MOST_PANELS if len(series) <= MOST_LYING else 3)
        names = [_level_name(contrast.name, levels.names[at]) for at in shown]
        return Shares(contrast.name, remark, series, names, levels.shares[:, shown])
    amounts = contrast.amounts
    assert amounts
    return Spreads(contrast.name, remark, series, amounts.quartiles, amounts.notation)


def _level_name(column: str, level: Text) -> Text:
    """A bare number could be taken for that of a group."""
    return with_level(shortened(column, 18), level) if is_bare_number(level) else level


def _telling_levels(levels: Levels, most: int) -> list[int]:
    gaps = np.abs(levels.shares - levels.whole).max(axis=0)
    count = min(most, max(np.count_nonzero(gaps >= LEAST_GAP), 1))
    return sorted(np.argsort(-gaps, kind="stable")[:count].tolist())


def _figures(contrast: Contrast) -> Iterator[list[Cell]]:
    if levels := contrast.levels:
        for at in _telling_levels(levels, 2 * MOST_PANELS):
            name = with_level(contrast.name, levels.names[at])
            yield [name, *map(Quantity.share, [levels.whole[at], *levels.shares[:, at]])]
    elif amounts := contrast.amounts:
        medians = [amounts.median, *amounts.quartiles[:, 1].tolist()]
        name = Message("{name}, median", name=contrast.name)
        yield [name, *(Quantity(median, amounts.notation) for median in medians)]
