"""What a mode wants drawn, as data. The window and exported figures both draw this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.result import Memo, Result
from nearfield.analysis.rows import Group
from nearfield.analysis.space import Space
from nearfield.analysis.views.imagery import Imagery
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.messages import Message
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Pane
from nearfield.summary.differences import is_bare_number
from nearfield_desktop.render.marks import Mark
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.theme import Theme


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that a picture is made from. Making it runs on a worker."""

    result: Result
    pane: Pane  # the current one, for its view and names; `result.pane` has what was computed
    position: float  # of the playhead
    projection: Projection
    viewport: Viewport
    theme: Theme
    pointer: Floats | None  # the place on the canvas under the mouse
    memo: Memo  # a layer is drawn again only if its arrays are new objects, so get them from here
    imagery: Imagery | None = None  # where the rows are images


@dataclass(frozen=True, eq=False)
class Points:
    """How each point of the projection is drawn. None draws them all in the plainest way."""

    colours: Labels | None = None  # places in the palette; -1 is the neutral colour
    shapes: Labels | None = None  # class codes
    hollow: Mask | None = None
    strength: NDArray[np.uint8] | None = None  # 255 is solid
    inks: NDArray[np.uint32] | None = None  # 0xFFRRGGBB, in place of `colours`


@dataclass(frozen=True, eq=False)
class Regions:
    """A place in the palette for each device pixel."""

    labels: Labels
    margins: NDArray[np.uint8] | None = None


@dataclass(frozen=True)
class LegendEntry:
    name: str
    colour: str
    group: Group
    column: str = ""  # heads the entries, where their names alone would say nothing

    @property
    def shape(self) -> int:
        return self.group.code if self.group.kind == "class" else 0


@dataclass(frozen=True, eq=False)
class Picture:
    points: Points
    palette: tuple[str, ...]
    regions: Regions | None = None
    under: Sequence[Mark] = ()  # between the regions and the points
    over: Sequence[Mark] = ()
    legend: Sequence[LegendEntry] | None = None  # None in a mode that never has one
    title: Message | None = None  # with the caption, the timeline's account of what is on show
    caption: Message | None = None
    invitation: Message | None = None  # in the window, where there is no caption: what to try
    note: Message | None = None  # small print in the canvas's corner
    is_about_pointer: bool = False  # whether a tooltip there would hide what it shows
    centres: Floats | None = None  # on screen, in the model's units, for an edit to go on from
    detail: object = None  # for the mode's own panels, so that they match the screen


def two_tones(count: int, rows: Rows, theirs: int, others: int) -> NDArray[np.uint8]:
    """Return a strength for each of `count` points: one for some rows, and one for the others."""
    strength = np.full(count, others, np.uint8)
    strength[rows] = theirs
    return strength


def small_print(*notes: Message | None) -> Message | None:
    given = [note for note in notes if note]
    return Message.joined(given, " · ") if len(given) > 1 else next(iter(given), None)


def class_palette(dataset: Dataset, theme: Theme) -> tuple[str, ...]:
    return tuple(
        dataset.colours.get(code) or theme.colour(code) for code in range(len(dataset.classes))
    )


def by_class(snapshot: Snapshot) -> Picture:
    """Return the points alone, in their classes' colours and shapes."""
    space = snapshot.result.space
    palette = snapshot.memo.call(class_palette, space.dataset, snapshot.theme)
    legend = snapshot.memo.call(class_legend, space, palette)
    return Picture(Points(space.codes, space.codes), palette, legend=legend)


def with_class_colours(compose: Callable[[Snapshot], Picture], snapshot: Snapshot) -> Picture:
    """Show the classes that are being painted. The mode's panels still follow its own picture."""
    caption = Message("Colours show your classes. Play the run to see its clusters.")
    own = compose(snapshot)
    return replace(by_class(snapshot), caption=caption, centres=own.centres, detail=own.detail)


def class_legend(space: Space, palette: Sequence[str]) -> list[LegendEntry]:
    present = np.flatnonzero(np.bincount(space.codes + 1)[1:]).tolist()
    return [class_entry(space, code, palette) for code in present]


def class_entry(space: Space, code: int, palette: Sequence[str]) -> LegendEntry:
    name, table = space.dataset.classes[code], space.dataset.table
    column = table.names[table.label] if table.label is not None and is_bare_number(name) else ""
    return LegendEntry(name, palette[code], Group("class", code), column)
