"""Charts of how well a model does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Rows
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PLAIN, Notation, Ruler
from nearfield.charts.sketch import (
    SMALL,
    TICK_ROOM,
    Bitmap,
    Lanes,
    Patch,
    Pigment,
    Plot,
    Sketch,
    Spot,
    Stroke,
    Text,
    text_width,
)
from nearfield.messages import Message

WIDE_PITCH, LEAST_PITCH = 24, 12  # of bars; where they would be closer, they stand upright
PLOT_HEIGHT = 190
EXAMPLE = 26  # the side of an image in a cell
TWO_LINES = 28  # the pitch of a bar with its name above it


@dataclass(frozen=True, eq=False)
class Bars:
    """A spot's choice is its bar's place."""

    title: Text
    series: Sequence[Series]
    values: Sequence[float]
    scale: Ruler
    notation: Notation = PLAIN  # of the values
    mark: float | None = None  # where a dashed line is drawn
    tallest: float = 280
    has_axis: bool = True  # lying bars can do without, as each has its value

    def draw(self, sketch: Sketch) -> float:
        count, tags = len(self.series), [each.tag for each in self.series]
        room = min(longest := sketch.widest(tags), 0.42 * sketch.width)
        below = TICK_ROOM if self.has_axis or count * LEAST_PITCH > self.tallest - 6 else 4
        texts, tall = [*map(self.notation, self.values)], self.tallest - below - 2
        are_above = longest > room and count * TWO_LINES <= tall  # each name, over its bar
        if upright := count * LEAST_PITCH > tall:
            left = max(text_width(text) for _, text in self.scale.ticks(tall / 28)) + 8
            plot = Plot(sketch, left, 8, sketch.width - left, min(tall - 6, PLOT_HEIGHT))
        else:
            left, pitch = (4, TWO_LINES) if are_above else (room + 10, WIDE_PITCH)
            wide = sketch.width - left - max(map(text_width, texts)) - 16
            plot = Plot(sketch, left, 2, wide, min(pitch * count, tall))
        lanes = Lanes(plot, self.scale, count, upright)
        if self.has_axis or upright:
            lanes.number()
        if not are_above:
            lanes.name(tags, room)
        if self.mark is not None:
            ends = [lanes.at(lane, self.mark) for lane in (-0.5, count - 0.5)]
            sketch.add(Stroke(ends, "muted", dashed=True))
        for lane, (each, value) in enumerate(zip(self.series, self.values, strict=True)):
            text, middle = texts[lane], lane + 0.22 * are_above
            lanes.bar(middle, 0, float(np.nan_to_num(value)), each.ink)
            if are_above:
                sketch.write(*lanes.at(lane - 0.26, 0), each.tag, room=sketch.width - plot.left)
            lanes.explain(lane, Message("{name}: {value}", name=each.name, value=text), lane)
            if not upright:
                sketch.write(sketch.width, lanes.at(middle, 0)[1], text, "end", "text")
        return plot.top + plot.height + below


@dataclass(frozen=True, eq=False)
class Curve:
    """A score against a setting, with a dot on the best. A spot's choice is its setting.

    A score that is NaN leaves a gap.
    """

    title: Text
    setting: Text
    values: Floats  # of the setting, in rising order
    scores: Floats
    best: float | None
    now: float  # the value in use
    notation: Notation = PLAIN
    training_scores: Floats | None = None
    bar: float | None = None  # what a score out of 1 must reach
    height: float = PLOT_HEIGHT

    def draw(self, sketch: Sketch) -> float:
        ends = np.append(self.values, self.now)
        low, high = float(ends.min()), float(ends.max())
        across = Ruler(low, high if high > low else low + 1, whole=not (ends % 1).any())
        curves = [each for each in (self.training_scores, self.scores) if each is not None]
        # A wild fit can have an R² of −1000, which would flatten the rest of the curve.
        known = np.flatnonzero(np.isfinite(self.scores))
        best = max(self.scores[known], default=0)
        floor = min(0, best - 0.5 * max(1, -best))
        up = Ruler(0, 1) if self.bar else Ruler.around(np.maximum(curves, floor), self.notation)
        plot = numbered_plot(sketch, across, up, self.setting, self.title, self.height)
        now, shares = across.share(self.now), [*map(across.share, self.values)]
        sketch.add(Stroke([plot.at(now, 0), plot.at(now, 1)], "faint", 1.5))
        if self.bar:
            sketch.add(Stroke([plot.at(0, self.bar), plot.at(1, self.bar)], "muted", dashed=True))
        for scores, run in product(curves, np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)):
            points = [plot.at(shares[at], up.share(scores[at])) for at in run]
            if scores is not self.scores:
                sketch.add(Stroke(points, "muted", dashed=True))
            elif len(points) == 1:
                sketch.dot(*points[0], 2, "accent")
            elif points:
                sketch.add(Stroke(points, "accent", 2))
        for at in known[self.values[known] == self.best]:
            sketch.dot(*plot.at(shares[at], up.share(self.scores[at])), 4.5, "accent")
        edges = [plot.at(x, 0)[0] for x in (0, *np.convolve(shares, (0.5, 0.5))[1:-1], 1)]
        for at in known:
            value, score = self.values[at].item(), self.scores[at]
            name = Message("{name} = {value}", name=self.setting, value=PLAIN(value))
            tip = sketch.say(Message("{name}: {value}", name=name, value=self.notation(score)))
            width = edges[at + 1] - edges[at]
            sketch.spots.append(Spot(edges[at], plot.top, width, plot.height, tip, value))
        return plot.top + plot.height + 2 * TICK_ROOM


@dataclass(frozen=True, eq=False)
class ErrorPlot:
    """Predictions against the truth. A perfect one lies on the diagonal."""

    title: Text
    names: tuple[Text, Text]  # of the axes
    xy: Floats
    notation: Notation

    def draw(self, sketch: Sketch) -> float:
        scale = Ruler.around(self.xy, self.notation)
        plot = numbered_plot(sketch, scale, scale, *self.names)
        sketch.add(Stroke([plot.at(0, 0), plot.at(1, 1)], "muted", dashed=True))
        opacity = 0.7 if len(self.xy) < 200 else 0.35
        for place in self.xy.tolist():
            sketch.dot(*plot.at(*map(scale.share, place)), 2.2, "accent", opacity)
        return plot.top + plot.height + 2 * TICK_ROOM


@dataclass(frozen=True, eq=False)
class CrossTable:
    """Counts, each shaded by its share of its row. A spot's choice is its (row, column)."""

    title: Text
    names: tuple[Text, Text]  # of the rows and of the columns
    rows: Sequence[Series]
    columns: Sequence[Series]
    counts: Rows
    examples: Mapping[tuple[int, int], NDArray[np.uint8]] = field(default_factory=dict)  # images

    def draw(self, sketch: Sketch) -> float:
        names = self.names[0], *(row.tag for row in self.rows)
        spare = sketch.width - 90 * len(self.columns)
        left = min(sketch.widest(names) + 24, max(0.3 * sketch.width, spare))
        wide = min((sketch.width - left) / len(self.columns), 110)
        top, tall = 38, 32 if len(self.rows) < 6 else 22 if len(self.rows) < 20 else 16
        across, down = self._room_for_examples(wide)
        tall = EXAMPLE + (20 if down else 6) if across or down else tall
        sketch.write(left + wide * len(self.columns) / 2, 7, self.names[1], "middle")
        sketch.write(0, top - 10, self.names[0], room=left)
        for at, column in enumerate(self.columns):
            x = left + (at + 0.5) * wide
            sketch.write(x, top - 10, column.tag, "middle", "text", room=wide - 2)
        for line, (row, counts) in enumerate(zip(self.rows, self.counts.tolist(), strict=True)):
            y, total = top + line * tall, sum(counts)
            sketch.dot(5, y + tall / 2, 4.5, row.ink)
            sketch.write(15, y + tall / 2, row.tag, ink="text", room=left - 19)
            for at, (column, count) in enumerate(zip(self.columns, counts, strict=True)):
                x, text = left + at * wide, f"{count:,}"
                ink: Pigment = "accent" if count else "hover"
                opacity = 0.1 + 0.45 * count / total if count else 0.4
                sketch.add(Patch(x + 1, y + 1, wide - 2, tall - 2, ink, opacity, 3))
                if count and text_width(text) <= wide:
                    middle = x + (wide + across) / 2, y + (tall + down) / 2
                    sketch.write(*middle, text, "middle", "text", SMALL)
                if count and (across or down):
                    corner = x + (3 if across else (wide - EXAMPLE) / 2), y + 3
                    sketch.add(Bitmap(*corner, EXAMPLE, self.examples[line, at], "surface"))
                if count:
                    pair = Message("{first}, {second}", first=row.name, second=column.name)
                    tip = sketch.say(Message("{name}: {value}", name=pair, value=text))
                    sketch.spots.append(Spot(x, y, wide, tall, tip, (line, at)))
        return top + tall * len(self.rows) + 2

    def _room_for_examples(self, wide: float) -> tuple[int, int]:
        """Return the room that an image takes beside its count, or else above it."""
        if not self.examples or wide < EXAMPLE + 4:
            return 0, 0
        is_beside = wide >= EXAMPLE + 8 + text_width(f"{self.counts.max():,}")
        return (EXAMPLE + 2, 0) if is_beside else (0, EXAMPLE + 2)


def numbered_plot(
    sketch: Sketch, across: Ruler, up: Ruler, below: Text, above: Text, height: float = PLOT_HEIGHT
) -> Plot:
    """Return a plot with numbers and a name on both axes."""
    left = max(text_width(text) for _, text in up.ticks(height / 28)) + 8
    plot = Plot(sketch, left, 26, sketch.width - left - 8, height)
    plot.number_across(across)
    plot.number_up(up)
    sketch.write(0, 8, above, ink="text", room=sketch.width)
    middle, bottom = plot.at(0.5, 0)
    sketch.write(middle, bottom + 28, below, "middle", "text", room=plot.width)
    return plot
