"""The two layouts that charts share: lanes along one axis, and a plot with two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from nearfield.charts.numbers import Ruler
from nearfield.charts.sketch import Patch, Pigment, Point, Sketch, Spot, Stroke, Text, text_width

TICK_ROOM = 20  # below a plot, for its numbers
SIDE_ROOM = 56  # beside one


@dataclass(frozen=True)
class Plot:
    """A rectangle of a sketch, with numbers along either side."""

    sketch: Sketch
    left: float
    top: float
    width: float
    height: float

    def at(self, across: float, up: float) -> Point:
        """Return the place at these shares of the width and the height."""
        return self.left + across * self.width, self.top + (1 - up) * self.height

    def number_across(self, scale: Ruler) -> None:
        widest = max(text_width(text) for _, text in scale.ticks(8))
        for value, text in scale.ticks(min(self.width / (widest + 44), 10)):
            (x, y), half = self.at(scale.share(value), 0), text_width(text) / 2
            self.sketch.add(Stroke([(x, self.top), (x, y)], "hover"))
            self.sketch.write(min(max(x, half), self.sketch.width - half), y + 10, text, "middle")

    def number_up(self, scale: Ruler) -> None:
        for value, text in scale.ticks(self.height / 28):
            x, y = self.at(0, scale.share(value))
            self.sketch.add(Stroke([(x, y), (x + self.width, y)], "hover"))
            self.sketch.write(x - 6, y, text, "end")


@dataclass(frozen=True)
class Lanes:
    """A lane for each group along one scale. They lie down, or if many stand `upright`."""

    plot: Plot
    scale: Ruler
    count: int
    upright: bool = False

    @property
    def pitch(self) -> float:
        return (self.plot.width if self.upright else self.plot.height) / self.count

    def at(self, lane: float, value: float) -> Point:
        middle, along = (lane + 0.5) / self.count, self.scale.share(value)
        return self.plot.at(middle, along) if self.upright else self.plot.at(along, 1 - middle)

    def number(self) -> None:
        (self.plot.number_up if self.upright else self.plot.number_across)(self.scale)

    def name(self, names: Sequence[Text], room: float = 30) -> None:
        """Write the lanes' names, or as many as there is room for."""
        sketch, plot = self.plot.sketch, self.plot
        needed = min(max(text_width(sketch.say(name)) for name in names), room) + 3
        for lane in range(0, self.count, math.ceil((needed if self.upright else 11) / self.pitch)):
            x, y = self.at(lane, self.scale.low)
            if self.upright:
                sketch.write(x, y + 11, names[lane], "middle", room=max(room, self.pitch))
            else:
                sketch.write(plot.left - 9, y, names[lane], "end", room=room)

    def bar(self, lane: float, start: float, stop: float, ink: Pigment, opacity: float = 1) -> None:
        (x0, y0), (x1, y1) = self.at(lane, start), self.at(lane, stop)
        thick, long = min(0.72 * self.pitch, 11), abs(x1 - x0) + abs(y1 - y0)
        radius = min(thick / 2 if opacity < 1 else 2, long / 2)
        if self.upright:
            box = Patch(x0 - thick / 2, min(y0, y1), thick, long, ink, opacity, radius)
        else:
            box = Patch(min(x0, x1), y0 - thick / 2, long, thick, ink, opacity, radius)
        self.plot.sketch.add(box)

    def explain(self, lane: int, tip: Text, choice: object = None) -> None:
        plot, before = self.plot, lane * self.pitch
        if self.upright:
            place = plot.left + before, plot.top, self.pitch, plot.height
        else:
            place = plot.left, plot.top + before, plot.width, self.pitch
        plot.sketch.spots.append(Spot(*place, plot.sketch.say(tip), choice))
