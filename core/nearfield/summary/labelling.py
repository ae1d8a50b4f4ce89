"""How far the labelling has come, and how far its labels can be trusted."""

from collections.abc import Iterator

import numpy as np

from nearfield.analysis.labelling import Labelling
from nearfield.analysis.result import Memo
from nearfield.charts.groups import Series
from nearfield.charts.numbers import Notation, Ruler
from nearfield.charts.scores import Bars
from nearfield.labelling.spreading import NEIGHBOURS
from nearfield.messages import Message
from nearfield.scene.settings import Pane
from nearfield.summary.content import Cell, Grid, Quantity, Section, Summary
from nearfield.summary.method import method

MOST_CLASSES = 50
MOST_CHARTED = 60  # characters in the names under the bars


def accuracy_lines(result: Labelling) -> list[Message]:
    """Word the estimate. The rows that were chosen for their use say nothing about accuracy."""
    if (estimate := result.estimate) is None:
        return []
    low, high = estimate.interval
    lines = [
        Message(
            "Rows checked at random: {n:,}, of which {right:,} were predicted rightly. "
            "So {low:.0%} to {high:.0%} of the predicted labels are right, with 95% confidence.",
            n=estimate.checked,
            right=estimate.right,
            low=np.floor(100 * low) / 100,
            high=np.ceil(round(100 * high, 6)) / 100,
        )
    ]
    if not result.spread.is_given[result.answered("random")].all():
        lines.append(Message("A skipped row counts as wrong."))
    return lines


def summarise_labelling(result: Labelling, pane: Pane, memo: Memo) -> Iterator[Summary]:
    result.check_labels()
    space, spread, count = result.space, result.spread, result.given_count
    classes, rest = space.dataset.classes, len(space.ids) - count
    given = np.bincount(spread.given[spread.is_given], minlength=len(classes))
    sizes = np.bincount(spread.labels, minlength=len(classes))
    order = np.argsort(-sizes, kind="stable")[:MOST_CLASSES].tolist()
    series = [Series(classes[at], classes[at], at) for at in order]
    title, whole = Message("Rows in each class"), Notation(0)
    bars = Bars(title, series, sizes[order].tolist(), Ruler(0, sizes.max(), whole), whole)
    rows: list[list[Cell]] = [
        [classes[at], Quantity.count(given[at]), Quantity.count(sizes[at] - given[at])]
        for at in order
    ]
    grid = Grid([Message("Class"), Message("Given"), Message("Predicted")], rows, order)
    unchecked = Message("Their accuracy is unknown until some rows are checked at random.")
    disputed = Message(
        "Given labels that the neighbours dispute: {n:,}.", n=len(result.disputes.rows)
    )
    lead = [
        Message("Given labels: {n:,}. Predicted from them: {rest:,}.", n=count, rest=rest),
        *(accuracy_lines(result) or [unchecked] * bool(rest)),
        disputed,
    ]
    settings: list[tuple[Message, Cell]] = [
        (Message("Method"), Message("Label spreading")),
        (Message("Neighbours"), Quantity.count(NEIGHBOURS)),
    ]
    fits_a_chart = sum(len(classes[at]) + 1 for at in order) <= MOST_CHARTED
    sections = [
        *[Section(title, charts=[bars], narrow=True)] * fits_a_chart,
        Section(Message("Where the labels come from"), grid=grid, narrow=True),
        method(result, settings),
    ]
    heading = Message("Labels for {n:,} rows", n=len(space.ids))
    yield Summary(heading, Message.joined(lead), (), sections, space.dataset.colours)
