"""The small charts beside the canvas."""

from functools import cache
from typing import Any

import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent

from nearfield.charts.numbers import Ruler
from nearfield_desktop.theme import appearance

pyqtgraph.setConfigOptions(antialias=True, mouseRateLimit=0)


@cache
def dot_style(colour: str) -> dict[str, object]:
    """pyqtgraph keeps a picture of the dot for every pen and brush that it is given."""
    pen, brush = pyqtgraph.mkPen(None), pyqtgraph.mkBrush(colour)
    return {"symbol": "o", "symbolSize": 7, "symbolPen": pen, "symbolBrush": brush}


class Chart(pyqtgraph.PlotWidget):  # type: ignore[misc]
    """A plot in the window's theme, without pyqtgraph's menus, buttons and dragging.

    pyqtgraph reads titles and axis labels as HTML, so escape a user's text for them.
    """

    def __init__(self, name: str, height: int) -> None:
        super().__init__(enableMenu=False)
        self._height = height
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the window offers one
        self.viewport().setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        appearance().changed.connect(self._restyle)
        self._restyle()

    def pen(self, colour: str, width: float) -> dict[str, object]:
        """pyqtgraph counts a line's width in the screen's own pixels, however fine they are."""
        return {"color": colour, "width": width * self.devicePixelRatioF()}

    def add_bars(self) -> Any:
        self.addItem(bars := pyqtgraph.BarGraphItem(x=[], height=[], width=0.8, pen=(0, 0, 0, 0)))
        return bars

    def number(self, across: Ruler, up: Ruler, name: str) -> None:
        """Set the range and the ticks of both axes, and the name of the one across."""
        self.setRange(xRange=(across.low, across.high), yRange=(up.low, up.high), padding=0.08)
        self.getAxis("bottom").setTicks([across.ticks(4)])
        ticks = up.ticks(3)  # more, where fewer would not be round
        self.getAxis("left").setTicks([ticks[:: 1 + len(ticks) // 4]])
        size = f"{round(11 * appearance().zoom)}px"
        self.setLabel("bottom", name, color=appearance().theme.muted, **{"font-size": size})

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the panel

    def _restyle(self) -> None:
        theme, font = appearance().theme, self.font()
        font.setPixelSize(round(11 * appearance().zoom))
        self.setFixedHeight(round(self._height * appearance().zoom))
        self.setBackground(theme.surface)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setTickFont(font)
            axis.setStyle(tickLength=0, maxTickLevel=0, maxTextLevel=0)
            axis.enableAutoSIPrefix(False)
        self.getAxis("bottom").setHeight(round(30 * appearance().zoom))  # numbers, and a name
