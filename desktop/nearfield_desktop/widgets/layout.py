"""Short ways to make the plain widgets, in the style sheet's kinds."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QPoint, QPointF, QSize, Qt, QTimer, SignalInstance
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextLayout,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from nearfield.messages import Message
from nearfield_desktop.text import as_menu_text, as_tooltip, tr
from nearfield_desktop.theme import appearance, set_icon

Item = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
Margins = tuple[int, int, int, int]
Button = TypeVar("Button", bound=QAbstractButton)
NO_MARGINS = (0, 0, 0, 0)
PITCH, BASELINE = 1.3, 1.0  # of a caption, in sizes of type, whichever font a character comes from


def label(text: str = "", kind: str | None = None, *, wrap: bool = False) -> QLabel:
    """Return a label that never reads its text as HTML."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


class ElidedLabel(QLabel):
    """One line of plain text that gives way, and then has the whole as its tooltip."""

    def __init__(self, kind: str | None = None) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, room.width() + 1
        )
        self.setToolTip("" if text == self.text() else as_tooltip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment() | Qt.TextFlag.TextSingleLine, text)


def button(action: QAction | None = None, text: str = "", kind: str | None = None) -> QToolButton:
    """Return a flat button that a click does not focus, so the keys stay with the canvas."""
    made = QToolButton()
    made.setText(text)
    made.setIconSize(QSize(18, 18))
    made.setProperty("kind", kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        made.setDefaultAction(action)
    return made


class _TextButton(QToolButton):
    """No wider than its words, so that they line up with the text above them."""

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text())
        return QSize(text.width() + 4, text.height() + 8)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


def link(text: str, act: Callable[[], object], tip: str = "") -> QToolButton:
    return _acting(_TextButton(), text, act, "link", tip)


def push_button(text: str, act: Callable[[], object], kind: str | None = None) -> QPushButton:
    return _acting(QPushButton(), text, act, kind)


def icon_button(name: str, icon: str, act: Callable[[], object], ink: str = "muted") -> QToolButton:
    set_icon(made := button(), icon, ink)
    return _acting(made, name, act, "quiet", name)


def _acting(
    made: Button, text: str, act: Callable[[], object], kind: str | None, tip: str = ""
) -> Button:
    retitle(made, text)
    made.setToolTip(as_tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setProperty("kind", kind)
    made.clicked.connect(lambda: act())
    return made


def retitle(made: QAbstractButton, text: str) -> None:
    made.setText(as_menu_text(text))
    made.setAccessibleName(text)


def follow(show: Callable[[], object], *signals: SignalInstance) -> None:
    """Call `show` now, and whenever one of the signals is emitted."""
    for signal in signals:
        signal.connect(show)
    show()


def row(*items: Item, spacing: int = 8, margins: Margins = NO_MARGINS) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = NO_MARGINS) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def form(*rows: tuple[Message, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=16, verticalSpacing=7)
    layout.setContentsMargins(*NO_MARGINS)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        name = label(tr(title), "muted")
        layout.addRow(name, field)
        if isinstance(field, QWidget):
            name.setBuddy(field)
    return layout


def panel(layout: QLayout | None = None, kind: str | None = None) -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", kind)
    if layout is not None:
        frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """Return `content` in an area that scrolls up and down when it is too short."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def line_edit(text: str, name: str) -> QLineEdit:
    edit = QLineEdit(text)
    edit.setAccessibleName(name)
    return edit


def slider(name: str, low: int, high: int) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setRange(low, high)
    return made


def pop_up(
    parent: QWidget, place: QPoint, acts: Mapping[str, Callable[[], object]], checked: str = ""
) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for title, act in acts.items():
        action = menu.addAction(as_menu_text(title), act)
        action.setCheckable(bool(checked))
        action.setChecked(title == checked)
    menu.popup(place)


def restyle(widget: QWidget, kind: str) -> None:
    widget.setProperty("kind", kind)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def _filled(
    layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margins: Margins
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


class Deferred(QWidget):
    """A widget that is built when it is first seen, so that the window appears sooner."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build, self._layout = build, column()
        self.setLayout(self._layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._layout.isEmpty():
            QTimer.singleShot(0, self, self._fill)

    def _fill(self) -> None:
        if not self._layout.count():
            self._layout.addWidget(self._build())


class Caption(QWidget):
    """A title and a sentence in a fixed height, so that no text moves the canvas.

    What does not fit is in its tooltip.
    """

    def __init__(
        self, lines: int, pixels: int, *, centred: bool = False, ink: str = "text"
    ) -> None:
        super().__init__()
        self._lines, self._pixels, self._centred, self._ink = lines, pixels, centred, ink
        self._title = self._sentence = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        appearance().changed.connect(self.updateGeometry)

    def text(self) -> str:
        return f"{self._title}  {self._sentence}".strip()

    def say(self, title: str, sentence: str) -> None:
        if (title, sentence) != (self._title, self._sentence):
            self._title, self._sentence = title, sentence
            self.setAccessibleName(self.text())
            self.update()

    @property
    def is_whole(self) -> bool:
        return self._laid_out().lineCount() <= self._lines

    def sizeHint(self) -> QSize:
        return QSize(0, round(self._lines * PITCH * self._size))

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._laid_out()
        spare = self._lines - layout.lineCount()
        self.setToolTip(as_tooltip(self.text()) if spare < 0 else "")
        top = round(max(spare, 0) * PITCH * self._size / 2) if self._centred else 0
        with QPainter(self) as painter:
            painter.setPen(QColor(getattr(appearance().theme, self._ink)))
            layout.draw(painter, QPointF(0, top))

    @property
    def _size(self) -> int:
        return round(self._pixels * appearance().zoom)

    def _laid_out(self) -> QTextLayout:
        font, bold, strong = self.font(), QTextLayout.FormatRange(), QTextCharFormat()
        font.setPixelSize(self._size)
        strong.setFontWeight(QFont.Weight.DemiBold)
        bold.start, bold.length, bold.format = 0, len(self._title), strong
        layout = QTextLayout(self.text(), font)
        layout.setFormats([bold])
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width())
            baseline = round((line.lineNumber() * PITCH + BASELINE) * self._size)
            line.setPosition(QPointF(0, baseline - line.ascent()))
        layout.endLayout()
        return layout
