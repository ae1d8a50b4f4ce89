"""The probe on the canvas: its neighbours, the ball through the last of them, and their vote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.views.probe import Probe, ball_outline
from nearfield.arrays import Floats, Rows
from nearfield.messages import Message, shortened
from nearfield.scene.typed import FEW_ROWS
from nearfield_desktop.render.frame import MOST_RINGS, rings_around
from nearfield_desktop.render.images import Tile
from nearfield_desktop.render.marks import (
    Ink,
    Line,
    Mark,
    Rings,
    Segments,
    outline,
    set_type,
    translucent,
)
from nearfield_desktop.render.picture import LegendEntry, Picture, Snapshot, class_entry
from nearfield_desktop.render.viewport import Viewport
from nearfield_desktop.text import tr
from nearfield_desktop.theme import Theme

MOST_BARS = 6
LONGEST_NAME = 24  # characters, within a sentence
# Of the card, in pixels before the window's zoom.
WIDTH, PADDING, LINE = 190, 9, 18  # the width is inside the padding
TOP, LEFT, RIGHT = 28, 48, 10  # clear of the small print and the axis
CLEARANCE = 24  # between the card and a neighbour
MARKER, LONGEST_CLASS, FIGURE = 16, 84, 34
CELL, ACROSS, MOST_TILES = 31, 4, 12  # the grid of the neighbours' images

_MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


@dataclass(frozen=True)
class Bar:
    of: LegendEntry
    share: float
    figure: str


@dataclass(frozen=True, eq=False)
class VoteCard:
    """The vote as bars, and the verdict, in the first corner that hides the fewest neighbours."""

    about: Floats | None  # the places of the probe and its neighbours. None keeps it top right
    bars: Sequence[Bar]
    sentences: Sequence[Message]
    theme: Theme
    tiles: Sequence[Tile] = ()  # the probe's image, and then those of its nearest neighbours

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        zoom = viewport.surface.zoom
        metrics, text = set_type(painter, 12), "\n".join(map(tr, self.sentences))
        lines = max(2, -(-(len(self.tiles) - 1) // ACROSS))
        above = lines * CELL + 5 if self.tiles else 0
        words = QRectF(0, above + LINE * len(self.bars) + 5, WIDTH, 1000)
        words.setHeight(metrics.boundingRect(words, Qt.TextFlag.TextWordWrap, text).height())
        card = QRectF(0, 0, WIDTH, words.bottom()).adjusted(-PADDING, -PADDING, PADDING, PADDING)
        painter.scale(zoom, zoom)
        painter.translate(self._corner(card, viewport) + QPointF(PADDING, PADDING))
        painter.setPen(QColor(self.theme.line))
        painter.setBrush(translucent(self.theme.raised, 0.95))
        painter.drawRoundedRect(card, 8, 8)
        painter.setPen(QColor(self.theme.text))
        painter.drawText(words.adjusted(0, 0, 0, PADDING), Qt.TextFlag.TextWordWrap, text)
        self._draw_tiles(painter)
        painter.translate(0, above)
        names = min(max(metrics.horizontalAdvance(bar.of.name) for bar in self.bars), LONGEST_CLASS)
        for bar in self.bars:
            name = metrics.elidedText(bar.of.name, Qt.TextElideMode.ElideRight, names + 1)
            self._draw_bar(painter, bar, name, MARKER + names + 8)
            painter.translate(0, LINE)

    def _corner(self, card: QRectF, viewport: Viewport) -> QPointF:
        surface, size = viewport.surface, np.array([card.width(), card.height()])
        room = np.array([surface.width, surface.height]) / surface.zoom
        right, bottom = room - size - (RIGHT, TOP)
        if self.about is None:
            return QPointF(right, TOP)
        corners = np.array([(right, TOP), (LEFT, TOP), (right, bottom), (LEFT, bottom)])
        gaps = np.abs(viewport.to_pixels(self.about) / surface.zoom - (corners + size / 2)[:, None])
        hidden = (gaps < size / 2 + CLEARANCE).all(axis=2).sum(axis=1)
        return QPointF(*corners[hidden.argmin()])

    def _draw_tiles(self, painter: QPainter) -> None:
        for at, tile in enumerate(self.tiles):
            if at == 0:
                tile.draw(painter, QPointF(CELL - 1, CELL - 1), 2 * CELL - 2)
            else:
                line, place = divmod(at - 1, ACROSS)
                middle = QPointF(WIDTH - (ACROSS - place - 0.5) * CELL + 1, (line + 0.5) * CELL - 1)
                tile.draw(painter, middle, CELL - 2)

    def _draw_bar(self, painter: QPainter, bar: Bar, name: str, start: float) -> None:
        colour, line = QColor(bar.of.colour), QRectF(MARKER, 0, WIDTH - MARKER, LINE)
        painter.fillPath(outline(bar.of.shape, 4).translated(5, LINE / 2), colour)
        painter.setPen(QColor(self.theme.text))
        painter.drawText(line, _MIDDLE, name)
        painter.drawText(line, _MIDDLE | Qt.AlignmentFlag.AlignRight, bar.figure)
        painter.setPen(Qt.PenStyle.NoPen)
        for share, fill in ((1, QColor(self.theme.hover)), (bar.share, colour)):
            painter.setBrush(fill)
            length = share * (WIDTH - FIGURE - start)
            painter.drawRoundedRect(QRectF(start, LINE / 2 - 4, length, 8), 3, 3)


def with_probe(snapshot: Snapshot, result: KnnResult, probed: Probe, drawn: Picture) -> Picture:
    vote, codes = probed.vote, result.model.classes_
    drawn = with_neighbours(snapshot, result, probed, vote.rows, vote.distances[-1], drawn)
    verdict, remarks = _verdict(result, probed), _remarks(result, probed)
    bars = _bars(result, probed, drawn.palette)
    tiles = _tiles(snapshot, result, probed, drawn.palette)
    is_drawn = bool(tiles) and probed.row is None  # then the pad has the left side
    places = probed.place(snapshot.projection), snapshot.projection.xy[result.training[vote.rows]]
    about = None if is_drawn else np.vstack(places)
    card = VoteCard(about, bars, (verdict, *remarks), snapshot.theme, tiles)
    cross = crosshair(snapshot, probed, drawn.palette[codes[vote.winner]])
    # Beside the working, it would say the same and hide some of the few points.
    is_worked = snapshot.pane.view.working and len(result.space.ids) <= FEW_ROWS and not tiles
    over = [*drawn.over, *cross, *([] if is_worked else [card])]
    return replace(drawn, over=over, caption=verdict, detail=probed)


def with_neighbours(
    snapshot: Snapshot, result: KnnResult, probed: Probe, found: Rows, radius: float, drawn: Picture
) -> Picture:
    """Join the probe to some training rows, and draw the ball of all that is as near as they."""
    rows, theme = result.training[found[:MOST_RINGS]], snapshot.theme
    ends, codes = snapshot.projection.xy[rows], result.space.codes[rows]
    starts = np.broadcast_to(probed.place(snapshot.projection), ends.shape)
    under: list[Mark] = []
    if (ball := _ball(snapshot, result, probed, radius)) is not None:
        under.append(Line(ball, Ink(theme.text, 1.3, 0.75), fill=0.05))
    for code in np.unique(codes).tolist():
        ink = Ink(drawn.palette[code], 1.6 if len(rows) <= 20 else 1.0)
        under.append(Segments(starts[codes == code], ends[codes == code], ink))
    rings = rings_around(snapshot, rows, theme.accent) if snapshot.projection.is_slice else []
    return replace(drawn, under=[*drawn.under, *under], over=[*drawn.over, *rings])


def crosshair(snapshot: Snapshot, probed: Probe, colour: str) -> list[Mark]:
    """Mark the probe in the winner's colour. A point that is probed shows through."""
    theme, place = snapshot.theme, probed.place(snapshot.projection)[None]
    arms = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * snapshot.viewport.pixel
    arms, ink = arms * snapshot.viewport.surface.zoom, Ink(theme.text, 1.6)
    radius, fill = (5, colour) if probed.row is None else (7, None)
    ticks = Segments(place + radius * arms, place + (radius + 4) * arms, ink)
    return [Rings(place, radius, ink, fill), ticks]


def _ball(snapshot: Snapshot, result: KnnResult, probed: Probe, radius: float) -> Floats | None:
    """With more than two features no outline on the canvas would part near from far."""
    projection, bounds = snapshot.projection, snapshot.viewport.bounds
    metric = result.model.search_.metric
    if projection.is_slice or projection.plane is None or not np.isfinite(radius):
        return None
    if projection.is_line:
        ends = projection.to_canvas(probed.query + np.array([[-radius], [radius]]))[:, 0]
        return None if metric.name == "cosine" else snapshot.viewport.band(ends.tolist())
    corners = np.array([(bounds.left, bounds.bottom), (bounds.right, bounds.top)])
    far = 2 * float(np.abs(projection.plane.to_model(corners) - probed.query).max())
    outline = ball_outline(metric, probed.query, radius, far)
    return None if outline is None else projection.to_canvas(outline)


def _bars(result: KnnResult, probed: Probe, palette: tuple[str, ...]) -> list[Bar]:
    """A few classes keep their order, and so serve as a legend. Of many, the leaders are shown."""
    vote, codes = probed.vote, result.model.classes_
    places = np.arange(len(codes))
    if len(codes) > MOST_BARS:
        leaders = np.lexsort((places != vote.winner, -vote.shares))[:MOST_BARS]
        places = leaders[vote.shares[leaders] > 0]
    counts = np.bincount(vote.labels, minlength=len(codes))
    return [
        Bar(
            class_entry(result.space, code, palette),
            float(vote.shares[at]),
            f"{counts[at]}" if result.settings.weights == "uniform" else f"{vote.shares[at]:.0%}",
        )
        for at, code in zip(places.tolist(), codes[places].tolist(), strict=True)
    ]


def _tiles(
    snapshot: Snapshot, result: KnnResult, probed: Probe, palette: tuple[str, ...]
) -> list[Tile]:
    if snapshot.imagery is None:
        return []
    rows = result.training[probed.vote.rows[:MOST_TILES]]
    colours = [palette[code] for code in result.space.codes[rows]]
    asked = Tile(snapshot.imagery.of_places(probed.prepared[None])[0], snapshot.theme.text)
    return [asked, *map(Tile, snapshot.imagery.of_rows(rows), colours)]


def _name(result: KnnResult, code: int) -> str:
    return shortened(" ".join(result.space.dataset.classes[code].split()), LONGEST_NAME)


def _verdict(result: KnnResult, probed: Probe) -> Message:
    vote = probed.vote
    name = _name(result, result.model.classes_[vote.winner])
    if result.settings.weights != "uniform":
        share = float(vote.shares[vote.winner])
        return Message("“{name}” wins with {share:.0%} of the weight.", name=name, share=share)
    votes = int(np.count_nonzero(vote.labels == vote.winner))
    return Message("“{name}” wins the vote: {n} of {k}.", name=name, n=votes, k=len(vote.rows))


def _remarks(result: KnnResult, probed: Probe) -> list[Message]:
    remarks = [probed.vote.tie_break] if probed.vote.tie_break else []
    if probed.vote.last_place_tied:
        remarks.append(Message("Points tie for the last place, so the earlier row takes it."))
    if probed.row is not None and probed.left_out is not None:
        actual = _name(result, result.space.codes[probed.row])
        remarks.append(Message("This point is “{name}”. It has no vote of its own.", name=actual))
    return remarks
