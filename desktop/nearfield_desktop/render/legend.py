"""The legend: one line under the canvas, in the window and in a figure alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from nearfield.analysis.rows import Group
from nearfield.messages import Message
from nearfield_desktop.render import marks
from nearfield_desktop.render.marks import translucent
from nearfield_desktop.render.picture import LegendEntry
from nearfield_desktop.text import tr
from nearfield_desktop.theme import Theme

HEADINGS = {"cluster": Message("Clusters"), "class": Message("Classes")}
MOST_SHOWN = 12  # of one kind: past that, colours are too alike to look up
PADDING, MARKER, SHORTEST_NAME = 0.5, 1.1, 10  # in sizes of type

_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


@dataclass(frozen=True)
class LegendItem:
    """A heading, an entry, or the count of the entries that there was no room for."""

    box: QRectF
    text: str
    entry: LegendEntry | None = None
    rest: Sequence[LegendEntry] = ()


@dataclass(frozen=True)
class Legend:
    items: Sequence[LegendItem]
    font: QFont

    @classmethod
    def of(cls, entries: Sequence[LegendEntry], room: QRectF, font: QFont) -> "Legend":
        """Lay clusters and classes out side by side. The first leave room for the second."""
        kinds = [list(same) for _, same in groupby(entries, lambda entry: entry.group.kind)]
        items: list[LegendItem] = []
        for same in kinds:
            free = QRectF(room)
            if items:
                free.setLeft(items[-1].box.right() + font.pixelSize())
            elif len(kinds) > 1:
                needed = _laid_out(kinds[-1], room, font)[-1].box.right() - room.left()
                free.setWidth(room.width() - min(needed + font.pixelSize(), room.width() / 2))
            items += _laid_out(same, free, font)
        return cls(items, font)

    def paint(self, painter: QPainter, theme: Theme, chosen: Group | None = None) -> None:
        size = self.font.pixelSize()
        painter.save()
        painter.setFont(self.font)
        for item in self.items:
            box = item.box.adjusted(PADDING * size, 0, 0, 0)
            if entry := item.entry:
                if entry.group == chosen:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(translucent(theme.accent, 0.16))
                    painter.drawRoundedRect(item.box.adjusted(0, 3, 0, -3), 5, 5)
                marker = marks.outline(entry.shape, 0.36 * size)
                marker.translate(box.left() + 0.4 * size, box.center().y())
                painter.fillPath(marker, QColor(entry.colour))
                box.adjust(MARKER * size, 0, 0, 0)
            painter.setPen(QColor(theme.text if entry else theme.muted))
            painter.drawText(box, _LINE, item.text)
        painter.restore()


def _laid_out(entries: Sequence[LegendEntry], room: QRectF, font: QFont) -> list[LegendItem]:
    """Shorten long names, and then count the entries that still do not fit."""
    metrics, size, shown = QFontMetricsF(font), font.pixelSize(), entries[:MOST_SHOWN]

    def item(left: float, text: str, entry: LegendEntry | None = None) -> LegendItem:
        width = metrics.horizontalAdvance(text) + size * (2 * PADDING + MARKER * bool(entry))
        return LegendItem(QRectF(left, room.top(), width, room.height()), text, entry)

    column = metrics.elidedText(entries[0].column, Qt.TextElideMode.ElideRight, room.width() / 3)
    heading = item(room.left(), column or tr(HEADINGS[entries[0].group.kind]))
    longest = room.width() / 2
    while True:
        items = [heading]
        for entry in shown:
            name = metrics.elidedText(entry.name, Qt.TextElideMode.ElideRight, longest)
            items.append(item(items[-1].box.right(), name, entry))
        if items[-1].box.right() <= room.right() or longest <= SHORTEST_NAME * size:
            break
        longest *= 0.85
    for count in range(len(shown), -1, -1):
        line = items[: count + 1]
        if rest := entries[count:]:
            more = item(line[-1].box.right(), f"+{len(rest):,}")
            line.append(replace(more, rest=rest))
        if line[-1].box.right() <= room.right():
            break
    return line
