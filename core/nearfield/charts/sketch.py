"""The few shapes that every chart is made of. Lengths are in pixels, from the top left."""

import colorsys
import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.charts.numbers import Ruler
from nearfield.messages import Message

Text: TypeAlias = str | Message  # a user's own words, or ours to translate
Point: TypeAlias = tuple[float, float]
# A number is the colour of that cluster or class. The painter knows the theme.
Pigment: TypeAlias = int | Literal["text", "muted", "faint", "line", "hover", "accent", "surface"]
Anchor: TypeAlias = Literal["start", "middle", "end"]

SMALL, NORMAL = 11, 13  # sizes of type
TICK_ROOM, SIDE_ROOM = 20, 56  # for numbers below a plot, and beside one

# Okabe and Ito's colours for colour-blind readers come first, then some of Paul Tol's.
SERIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#332288", "#999933", "#882255", "#44aa99"),
)
ON_PAPER = {
    **{"text": "#1b2130", "muted": "#626c7e", "faint": "#aab1bd", "line": "#dde1e7"},
    **{"hover": "#eceef2", "surface": "#ffffff", "accent": "#2563eb"},
}


@dataclass(frozen=True)
class Patch:
    x: float
    y: float
    width: float
    height: float
    ink: Pigment
    opacity: float = 1
    radius: float = 0


@dataclass(frozen=True)
class Stroke:
    points: Sequence[Point]
    ink: Pigment
    width: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Area:
    points: Sequence[Point]
    ink: Pigment


@dataclass(frozen=True)
class Words:
    x: float
    y: float  # of the baseline
    text: str
    anchor: Anchor
    ink: Pigment
    size: int


@dataclass(frozen=True, eq=False)
class Bitmap:
    """A grey image, fitted into a square with a frame."""

    x: float
    y: float
    side: float
    grey: NDArray[np.uint8]
    ink: Pigment


@dataclass(frozen=True)
class Spot:
    """A place that explains itself under the pointer, and may be chosen."""

    x: float
    y: float
    width: float
    height: float
    tip: str
    choice: object = None


Shape: TypeAlias = Patch | Stroke | Area | Words | Bitmap


@dataclass
class Sketch:
    """A chart laid out at one width, in one language."""

    width: float
    translate: Callable[[str], str] = str
    height: float = 0
    shapes: list[Shape] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    is_cut: bool = False  # whether some text did not fit

    @classmethod
    def of(cls, chart: "Drawable", width: float, translate: Callable[[str], str] = str) -> "Sketch":
        sketch = cls(width, translate)
        sketch.height = chart.draw(sketch)
        return sketch

    def say(self, text: Text) -> str:
        return text if isinstance(text, str) else text.render(self.translate)

    def widest(self, texts: Iterable[Text]) -> float:
        return max(text_width(self.say(text)) for text in texts)

    def name_room(self, names: Iterable[Text], beside: float = 360) -> float:
        """Names may take about a third of the width, and more while `beside` is left."""
        return min(self.widest(names), max(0.36 * self.width, self.width - beside))

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def dot(self, x: float, y: float, radius: float, ink: Pigment, opacity: float = 1) -> None:
        self.add(Patch(x - radius, y - radius, 2 * radius, 2 * radius, ink, opacity, radius))

    def write(
        self,
        x: float,
        y: float,
        text: Text,
        anchor: Anchor = "start",
        ink: Pigment = "muted",
        size: int = SMALL,
        room: float = 1e9,
    ) -> None:
        """Write one line with its middle at the height `y`, cut short to fit in `room`."""
        line = " ".join(self.say(text).split())
        if text_width(line, size) > room:
            line = line[: int(max(room, 0) / 3)]
            while line and text_width(line + "…", size) > room:
                line = line[:-1]
            line, self.is_cut = line + "…", True
        self.add(Words(x, y + 0.35 * size, line, anchor, ink, size))


class Drawable(Protocol):
    @property
    def title(self) -> Text: ...

    def draw(self, sketch: Sketch) -> float:
        """Add the chart's shapes, and return its height."""


def text_width(text: str, size: int = SMALL) -> float:
    """A generous guess, since the font that a reader of the report has cannot be known."""
    return size * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "…%MWmw":
        return 1
    if letter in " ,.:;'|iljtfrI":
        return 0.35
    return 0.72 if letter.isupper() else 0.62


def series_colour(index: int, first: Sequence[str] = SERIES) -> str:
    """After the `first`, hues a golden angle apart in three lightnesses keep any run distinct."""
    if index < len(first):
        return first[index]
    parts = colorsys.hls_to_rgb(index * 0.381966 % 1, (0.42, 0.56, 0.66)[index % 3], 0.58)
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


def legible_on(colour: str) -> str:
    """Return white or near black, whichever is easier to read on "#rrggbb"."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return "#1b2130" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.3 else "#ffffff"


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
        needed = min(sketch.widest(names), room) + 3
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
