"""A small run of k-means as an exercise: its questions, checked one by one or set on paper."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.rows import clusters_at
from nearfield.arrays import Floats
from nearfield.charts.numbers import Ruler
from nearfield.charts.sketch import SIDE_ROOM, TICK_ROOM, Plot, Sketch, Text
from nearfield.cluster.problem import Step
from nearfield.messages import InputError, Message
from nearfield.scene.typed import typed_numbers
from nearfield.summary.content import Cell, Grid, Section
from nearfield.summary.working.writing import Writing

BY_HAND_METRICS = ("euclidean", "manhattan", "chebyshev")
BLANK_ROUNDS = 5  # on the sheet, unless the run has more: so their number gives nothing away
PLOT_SIDE = 300


@dataclass(frozen=True, eq=False)
class Blank:
    """One thing to give: a point's cluster, or a value of a centre."""

    name: Text
    choices: int  # the number of clusters to choose among; 0 where a number is typed
    fault: Callable[[str], Message | None]  # says what is wrong with an answer, and never the right


@dataclass(frozen=True, eq=False)
class Question:
    """One step of the run, as the student is asked for it."""

    index: int  # of the step
    title: Message
    task: Message
    blanks: Sequence[Blank]


def can_be_set(result: KMeansResult) -> bool:
    """Whether the run assigns and moves by rules that can be followed by hand."""
    settings = result.pane.kmeans
    return settings.metric in BY_HAND_METRICS and settings.algorithm not in ("medoids", "minibatch")


def questions(result: KMeansResult) -> list[Question]:
    """Return a question for each assignment and each move, but for those that rescue a cluster."""
    writing, ask = Writing(result.space), {"assign": _assignment, "move": _move}
    return [
        Question(index, step.title, *ask[step.kind](result, step, writing))
        for index, step in enumerate(result.steps)
        if step.kind in ask and step.moved is None
    ]


def _assignment(result: KMeansResult, step: Step, writing: Writing) -> tuple[Message, list[Blank]]:
    distances = result.metric.pairwise(result.space.X, step.centres)
    labels = clusters_at(result, step)
    assert labels is not None

    def fault(row: int, answer: str) -> Message | None:
        given, right = int(answer), labels[row]
        if given == right:
            return None
        if distances[row, given] == distances[row, right]:
            return Message("A tie goes to the centre with the lower number.")
        away = writing.notation(distances[row, given])
        return Message("Centre {n} is {distance} away. Another is nearer.", n=given, distance=away)

    task = Message(
        "Give each point to its nearest centre by {metric} distance: {centres}.",
        metric=result.metric.kind.title,
        centres=_listed(step.centres, writing),
    )
    blanks = [
        Blank(writing.point(row), len(step.centres), partial(fault, row))
        for row in range(len(labels))
    ]
    return writing.note(task), blanks


def _move(result: KMeansResult, step: Step, writing: Writing) -> tuple[Message, list[Blank]]:
    space, labels = result.space, clusters_at(result, step)
    assert labels is not None
    # A value may be given to one decimal fewer than the working shows.
    tolerance = 5.001 / 10 ** (writing.notation.decimals or 0)

    def fault(number: int, column: int, answer: str) -> Message | None:
        if math.isnan(value := _typed_fraction(answer)):
            return Message("Type a number, such as 3.67 or 11/3.")
        if abs(value - step.centres[number, column]) <= tolerance:
            return None
        values = ", ".join(map(writing.notation, space.X[labels == number, column].tolist()))
        return Message("Not yet. Its points have these values: {values}.", values=values)

    blanks = [
        Blank(Message("Centre {n}, {name}", n=number, name=name), 0, partial(fault, number, column))
        for number in range(len(step.centres))
        for column, name in enumerate(space.names)
    ]
    lines = [result.metric.kind.move]
    for number in range(len(step.centres)):
        points = ", ".join(map(writing.point, np.flatnonzero(labels == number).tolist()))
        lines.append(Message("Centre {n}: {points}", n=number, points=points))
    return Message.joined(lines, "\n"), blanks


def _typed_fraction(text: str) -> float:
    top, bar, bottom = text.partition("/")
    try:
        over, under = typed_numbers([top.strip(), bottom.strip() if bar else "1"]).tolist()
    except InputError:
        return math.nan
    return float(over / under) if under else math.nan


def _listed(centres: Floats, writing: Writing) -> Message:
    each = (
        Message("centre {n} at {place}", n=number, place=writing.place(centre))
        for number, centre in enumerate(centres)
    )
    return Message.joined([*each], ", ")


def posed(result: KMeansResult) -> tuple[Message, Section]:
    """Return the question in words, and the points that it is about."""
    space, writing = result.space, Writing(result.space)
    start = next(step.centres for step in result.steps if step.kind == "start")
    question = Message(
        "Cluster these {n} points by k-means with {metric} distance, starting from {centres}. "
        "Give the clusters and the new centres of each round, until no point changes cluster.",
        n=len(space.ids),
        metric=result.metric.kind.title,
        centres=_listed(start, writing),
    )
    rules = [result.metric.kind.move, Message("A tie goes to the centre with the lower number.")]
    rows: list[list[Cell]] = [
        [name, *map(writing.number, x)] for name, x in zip(writing.names, space.X, strict=True)
    ]
    title, grid = Message("The points"), Grid([Message("Data point"), *space.names], rows)
    charts = [PointsPlot(title, writing.names, space.X, start)] * (len(space.names) == 2)
    return question, Section(title, writing.note(*rules), charts, grid)


def blank_tables(result: KMeansResult) -> list[Section]:
    """Return tables to fill in, with a column for each round."""
    count = max(BLANK_ROUNDS, result.steps[-1].round)
    rounds = [Message("Round {round}", round=number + 1) for number in range(count)]

    def table(title: Message, heading: Message, names: Sequence[str]) -> Section:
        rows = [[name, *["…"] * count] for name in names]
        return Section(title, grid=Grid([heading, *rounds], rows))

    numbers = [*map(str, range(result.pane.kmeans.k))]
    return [
        table(Message("Each point's cluster"), Message("Data point"), Writing(result.space).names),
        table(Message("The new centres"), Message("Centre"), numbers),
    ]


@dataclass(frozen=True, eq=False)
class PointsPlot:
    """Named points on squared paper, with a disc around each starting centre."""

    title: Text
    names: Sequence[str]
    xy: Floats
    centres: Floats

    def draw(self, sketch: Sketch) -> float:
        across, up = (Ruler.around(axis) for axis in np.vstack([self.xy, self.centres]).T)
        spans = np.array([across.high - across.low, up.high - up.low])
        width, height = (PLOT_SIDE * spans / spans.max()).clip(PLOT_SIDE / 4).tolist()
        plot = Plot(sketch, SIDE_ROOM, 12, width, height)
        plot.number_across(across)
        plot.number_up(up)
        for number, (x, y) in enumerate(self.centres.tolist()):
            sketch.dot(*plot.at(across.share(x), up.share(y)), 8, number, 0.45)
        for name, (x, y) in zip(self.names, self.xy.tolist(), strict=True):
            left, top = plot.at(across.share(x), up.share(y))
            sketch.dot(left, top, 3, "text")
            sketch.write(left + 9, top - 6, name, ink="text")
        return plot.top + plot.height + TICK_ROOM
