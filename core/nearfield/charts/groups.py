"""Charts that set clusters or classes side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nearfield.arrays import Floats
from nearfield.charts.numbers import PERCENT, Notation, Ruler, percent
from nearfield.charts.sketch import (
    NORMAL,
    SIDE_ROOM,
    SMALL,
    TICK_ROOM,
    Area,
    Lanes,
    Pigment,
    Plot,
    Sketch,
    Stroke,
    Text,
)
from nearfield.messages import Message

MOST_LYING = 10  # lanes; any more stand upright
PITCH, UPRIGHT_HEIGHT, TITLE_ROOM = 15, 110, 22
SKEWED = 20  # the ratio of the largest value to the smallest, from which a log scale may help


@dataclass(frozen=True)
class Series:
    """A cluster or class, as charts show it."""

    tag: Text  # short enough for an axis
    name: Text
    ink: Pigment


@dataclass(frozen=True, eq=False)
class Spreads:
    """The middle half and the mean of a column of numbers in each group."""

    title: Text
    remark: Text
    series: Sequence[Series]
    marks: Floats  # [groups, 3]: lower quartile, mean, upper quartile. NaN where there is no value
    notation: Notation

    def draw(self, sketch: Sketch) -> float:
        scale = Ruler.around(self.marks, self.notation, self._knee())
        is_whole = not np.any(self.marks[:, ::2] % 1 > 0) and scale.high - scale.low > 2
        scale = replace(scale, whole=is_whole)
        remarks = [self.remark, Message("log scale") if scale.knee else ""]
        (lanes,), height = _panels(sketch, self.title, remarks, self.series, scale, [""])
        for lane, (low, mean, high) in enumerate(self.marks.tolist()):
            each, radius = self.series[lane], min(3.5 if lanes.upright else 5, lanes.pitch / 2)
            if not np.isnan(mean):
                lanes.bar(lane, low, high, each.ink, 0.35)
                sketch.dot(*lanes.at(lane, mean), radius + 0.7, "surface")
                sketch.dot(*lanes.at(lane, mean), radius, each.ink)
                tip = Message(
                    "{name}: mean {mean}, middle half from {low} to {high}",
                    name=each.name,
                    mean=self.notation(mean),
                    low=self.notation(low),
                    high=self.notation(high),
                )
                lanes.explain(lane, tip)
        return height

    def _knee(self) -> float | None:
        """Bend the axis where a straight one would crowd most of the groups at its start."""
        known = self.marks[~np.isnan(self.marks)]
        if not known.any() or known.min() < 0:
            return None
        least, most = known[known > 0].min(), known.max()
        is_crowded = most >= SKEWED * least and np.median(known) < most / 7
        return float(least / 2 if known.all() else least) if is_crowded else None


@dataclass(frozen=True, eq=False)
class Shares:
    """How much of each group has each value of a column, or the other way round."""

    title: Text
    series: Sequence[Series]
    levels: Sequence[Text]
    shares: Floats  # [groups, levels]
    inks: Sequence[Pigment] = ()  # of the levels, in place of the groups' own

    def draw(self, sketch: Sketch) -> float:
        scale = Ruler(0, 1, PERCENT)
        panels, height = _panels(sketch, self.title, [], self.series, scale, self.levels)
        for at, (lanes, level) in enumerate(zip(panels, self.levels, strict=True)):
            for lane, (each, share) in enumerate(zip(self.series, self.shares[:, at], strict=True)):
                lanes.bar(lane, 0, share, self.inks[at] if self.inks else each.ink)
                tip = Message("{name}: {value}", name=level, value=percent(share))
                lanes.explain(lane, Message("{name}: {value}", name=each.name, value=tip))
                if not lanes.upright:
                    x, y = lanes.at(lane, share)
                    sketch.write(x + 4, y, percent(share), ink="text")
        return height


@dataclass(frozen=True, eq=False)
class SilhouettePlot:
    """Each row's silhouette, sorted within its cluster, and a line at their mean."""

    series: Sequence[Series]
    values: Sequence[Floats]  # evenly spaced ones of each cluster, from its highest to its lowest
    mean: float
    title = Message("Silhouette")

    def draw(self, sketch: Sketch) -> float:
        count, bars = len(self.values), sum(map(len, self.values))
        room = sketch.name_room(each.tag for each in self.series)
        plot = Plot(sketch, room + 10, 4, sketch.width - room - 20, min(max(170, 12 * count), 600))
        scale = Ruler(min(0, *(each.min() for each in self.values)), 1)
        plot.number_across(scale)
        gap = min(4, 0.2 * plot.height / count)
        step, y, last_named = (plot.height - gap * (count - 1)) / bars, plot.top, -SMALL * 1.0
        for each, values in zip(self.series, self.values, strict=True):
            xs = [plot.at(scale.share(value), 0)[0] for value in (0, values[0], *values, 0)]
            ys = [y, *(y + step * np.arange(len(values) + 1)), y + step * len(values)]
            sketch.add(Area([*zip(xs, ys, strict=True)], each.ink))
            if (middle := (y + ys[-1]) / 2) - last_named >= SMALL:
                sketch.write(plot.left - 6, last_named := middle, each.tag, "end", room=room)
            y = ys[-1] + gap
        share = scale.share(self.mean)
        sketch.add(Stroke([plot.at(share, 0), plot.at(share, 1)], "text", dashed=True))
        return plot.top + plot.height + TICK_ROOM


def _panels(
    sketch: Sketch,
    title: Text,
    remarks: Sequence[Text],
    series: Sequence[Series],
    scale: Ruler,
    headings: Sequence[Text],
) -> tuple[list[Lanes], float]:
    """Write the title on top. Return numbered lanes for each heading, and the height."""
    count, tags, upright = len(series), [each.tag for each in series], len(series) > MOST_LYING
    head = 16 if any(headings) else 0
    tag_room = sketch.name_room(tags, 120 * max(len(headings), 3))
    left = SIDE_ROOM if upright else max(tag_room + 14, 0.12 * sketch.width)
    tall = UPRIGHT_HEIGHT * (0.55 if head else 1) if upright else PITCH * count
    panels, room, band = [], sketch.width - left - 8, head + tall + TICK_ROOM + 4
    for at, heading in enumerate(headings):
        if upright:
            plot = Plot(sketch, left, at * band + TITLE_ROOM + head, room, tall)
        else:
            each = room / max(len(headings), 2 if head else 1)
            wide = each - (46 if head else 0)
            plot = Plot(sketch, left + at * each, TITLE_ROOM + head, wide, tall)
        panels.append(lanes := Lanes(plot, scale, count, upright))
        lanes.number()
        if upright or not at:
            lanes.name(tags, tag_room)
        if heading:
            reach = plot.width + 38 * (not upright)
            sketch.write(plot.left, plot.top - 10, heading, ink="text", room=reach)
    said = ", ".join(sketch.say(remark) for remark in remarks if remark)
    sketch.write(0, 10, title, ink="text", size=NORMAL, room=sketch.width * (0.6 if said else 1))
    if said:
        sketch.write(sketch.width - 8, 10, said, "end", room=0.35 * sketch.width)
    return panels, TITLE_ROOM + band * (len(headings) if upright else 1)
