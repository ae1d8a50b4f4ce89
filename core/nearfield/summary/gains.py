"""Whom to call first: how much of the rarer of two classes the likeliest rows hold."""

from dataclasses import dataclass

import numpy as np

from nearfield.analysis.explanations import rarer_class
from nearfield.analysis.knn import Accuracy, KnnResult
from nearfield.analysis.rows import Subset
from nearfield.arrays import Floats, Rows
from nearfield.charts.numbers import Notation, Ruler, fixed, percent
from nearfield.charts.scores import numbered_plot
from nearfield.charts.sketch import TICK_ROOM, Sketch, Spot, Stroke
from nearfield.messages import Message
from nearfield.summary.content import Cell, Change, Grid, Quantity, Section

STOPS = 200  # places of the threshold, about


@dataclass(frozen=True, eq=False)
class Gains:
    """A cumulative gains curve with a threshold. A spot's choice is a number of rows."""

    name: str
    probabilities: Floats  # falling
    found: Floats  # among the first 0, 1, 2, … rows
    top: int
    title = Message("Gains")

    @property
    def finding(self) -> Message:
        return Message(
            "The top {top:,} hold about {found:,.0f} of the {all:,.0f} “{name}”. "
            "Their probability is {least} or more.",
            top=self.top,
            found=self.found[self.top],
            all=self.found[-1],
            name=self.name,
            least=percent(self.probabilities[self.top - 1]),
        )

    def draw(self, sketch: Sketch) -> float:
        rows, whole = len(self.probabilities), Notation(0)
        across, up = Ruler(0, rows, whole, whole=True), Ruler(0, self.found[-1], whole, whole=True)
        plot = numbered_plot(sketch, across, up, Message("Rows, from the likeliest"), self.finding)
        step = _rounded(rows / STOPS)
        stops = [*range(0, rows, step), rows]
        points = [plot.at(top / rows, up.share(self.found[top])) for top in (self.top, *stops)]
        sketch.add(
            Stroke([plot.at(0, 0), plot.at(1, 1)], "muted", dashed=True),
            Stroke(points[1:], "accent", 2),
            Stroke([plot.at(self.top / rows, end) for end in (0, 1)], "text", 1.5),
        )
        sketch.dot(*points[0], 6, "text")
        wide = plot.width * step / rows
        for top, (x, _) in zip(stops[1:], points[2:], strict=True):
            sketch.spots.append(Spot(x - wide / 2, plot.top, wide, plot.height, "", top))
        return plot.top + plot.height + TICK_ROOM + 18


def gains(result: KnnResult, score: Accuracy, top: int | None) -> list[Section]:
    """Rank the held-out rows. Without a `top`, about half as many are taken as the class has."""
    if (code := rarer_class(result)) is None or score.probabilities is None:
        return []
    chances = score.probabilities[:, np.searchsorted(result.model.classes_, code)]
    order, name = np.argsort(-chances, kind="stable"), result.space.dataset.classes[code]
    chances, is_hit = chances[order], result.space.codes[score.rows[order]] == code
    if not 0 < (hits := int(is_hit.sum())) < len(order):
        return []
    # Equally likely rows share their hits, so that the order of the file gains nothing.
    ends: Rows = np.append(0, np.flatnonzero(np.append(np.diff(chances), 1)) + 1)
    found = np.interp(np.arange(len(order) + 1), ends, np.append(0, is_hit.cumsum())[ends])
    area = np.trapezoid(found, np.arange(len(found)) - found) / hits / (len(order) - hits)
    chart = Gains(name, chances, found, min(top or _rounded(hits / 2), len(order)))
    note = Message(
        "The rows are in order of their probability of “{name}”, each predicted without its own "
        "answer. The AUC is {area}: 1 is a perfect order, and 0.5 is the dashed line of chance.",
        name=name,
        area=fixed(area, 3),
    )
    tops = sorted({chart.top, *(max(1, len(order) * tenth // 10) for tenth in range(1, 11))})
    rows: list[list[Cell]] = [
        [
            *map(Quantity.count, (n, round(found[n]))),
            *map(Quantity.share, (found[n] / hits, chances[n - 1])),
        ]
        for n in tops
    ]
    headings = Message("Top rows"), Message("Found"), Message("Share"), Message("Least probability")
    listed = Subset(
        Message("The top {n:,}", n=chart.top), result.space.ids[score.rows[order[: chart.top]]]
    )
    section = Section(
        Message("Which rows to take first"),
        note,
        [chart],
        figures=Grid(headings, rows),
        note_without_charts=Message.joined(
            [chart.finding, Message("AUC: {area}.", area=fixed(area, 3))]
        ),
        choose=lambda top: Change("view.top", top),
        offer=(Message("List the top {n:,}", n=chart.top), listed),
    )
    return [section]


def _rounded(count: float) -> int:
    """Return the greatest of 1, 2, 5, 10, 20, … that is within a count, or else 1."""
    power = 10 ** (len(str(int(count))) - 1)
    return int(max([1, *(step * power for step in (1, 2, 5) if step * power <= count)]))
