"""Short ways to make the plain widgets, in the style sheet's kinds."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, QTimer, SignalInstance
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
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from nearfield.messages import Message
from nearfield_desktop.text import as_menu_text, as_tooltip, shown, tr
from nearfield_desktop.theme import appearance, set_icon

Item = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
Margins = tuple[int, int, int, int]
Button = TypeVar("Button", bound=QAbstractButton)
Name = TypeVar("Name")
NO_MARGINS = (0, 0, 0, 0)
ICON_SIDE = 18
PITCH, BASELINE = 1.3, 1.0  # of a caption, in sizes of type, whichever font a character comes from


def label(text: str = "", kind: str | None = None, *, wrap: bool = False, name: str = "") -> QLabel:
    """Return a label that never reads its text as HTML. `name` is for a screen reader."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    made.setAccessibleName(name)
    return made


def html_label(html: str = "") -> QLabel:
    made = QLabel(html, textFormat=Qt.TextFormat.RichText, wordWrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
    made.setAlignment(Qt.AlignmentFlag.AlignTop)
    return made


def say(made: QLabel, text: str | Message | None) -> None:
    """Show a text on a label that takes no room while it has none."""
    made.setText(shown(text or ""))
    made.setVisible(bool(made.text()))


class ElidedLabel(QLabel):
    """One line of plain text that gives way, and then has the whole as its tooltip."""

    def __init__(self, kind: str | None = None) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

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
    made.setIconSize(QSize(ICON_SIDE, ICON_SIDE))
    made.setProperty("kind", kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        made.setDefaultAction(action)
    return made


def while_enabled(action: QAction, kind: str = "link") -> QToolButton:
    """Return a button that is out of sight while its command does not apply."""
    made = button(action, kind=kind)
    action.enabledChanged.connect(made.setVisible)
    if not action.isEnabled():
        made.hide()
    return made


def menu_button(menu: QMenu, text: str = "", kind: str | None = None) -> QToolButton:
    made = button(text=text, kind=kind)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    # The menu takes the mouse, so the button never hears it leave and would stay lit.
    menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return made


class _TextButton(QToolButton):
    """No wider than its words, so that they line up with the text above them."""

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text())
        return QSize(text.width() + 4, text.height() + 8)


def link(text: str, act: Callable[[], object], tip: str = "") -> QToolButton:
    return _acting(_TextButton(), text, act, "link", tip)


def push_button(text: str, act: Callable[[], object], kind: str | None = None) -> QPushButton:
    return _acting(QPushButton(), text, act, kind)


def icon_button(
    name: str, icon: str, act: Callable[[], object], ink: str = "muted", side: int = ICON_SIDE
) -> QToolButton:
    made = _acting(button(), name, act, "quiet", name)
    set_icon(made, icon, ink)
    made.setIconSize(QSize(side, side))
    # Until a page has grown to fit a new card, its layout squeezes the card's parts. Below the
    # button's padding, Qt would ask for an icon of negative size.
    made.setFixedSize(made.sizeHint())
    return made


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


def connect(slot: Callable[[], object], *signals: SignalInstance) -> None:
    for signal in signals:
        signal.connect(slot)


def follow(show: Callable[[], object], *signals: SignalInstance) -> None:
    """Call `show` now, and whenever one of the signals is emitted."""
    connect(show, *signals)
    show()


def row(
    *items: Item, spacing: int = 8, margins: Margins = NO_MARGINS, grow: Item = None
) -> QBoxLayout:
    """The item `grow` takes the spare room, up to its largest size."""
    layout = QBoxLayout(QBoxLayout.Direction.LeftToRight)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        stretch = 1000 if item is grow else 0
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def column(
    *items: Item, spacing: int = 8, margins: Margins = NO_MARGINS, grow: Item = None
) -> QBoxLayout:
    layout = row(*items, spacing=spacing, margins=margins, grow=grow)
    layout.setDirection(QBoxLayout.Direction.TopToBottom)
    return layout


def refill(layout: QLayout, widgets: Iterable[QWidget] = ()) -> None:
    """Delete a layout's widgets, and add these in their place."""
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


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


def set_page(area: QScrollArea, *parts: Item, spacing: int, below: int = 0) -> None:
    """Put these parts in a card's scrolling area, in place of what it held."""
    area.setWidget(panel(column(*parts, None, spacing=spacing, margins=(12, 0, 12, below))))


def line_edit(text: str, name: str) -> QLineEdit:
    edit = QLineEdit(text)
    edit.setAccessibleName(name)
    return edit


def search_field(name: str, width: int) -> QLineEdit:
    edit = QLineEdit(placeholderText=name, clearButtonEnabled=True)
    edit.setAccessibleName(name)
    edit.setMaximumWidth(width)
    return edit


def loses_the_mouse(event: QEvent) -> bool:
    """Whether a button that is held will be let go elsewhere, as when a key opens a dialog."""
    return event.type() in (QEvent.Type.Hide, QEvent.Type.WindowDeactivate)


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


def drop_down(popup: QWidget, opener: QWidget) -> None:
    """Show a popup under the right end of what opened it."""
    popup.adjustSize()
    popup.move(opener.mapToGlobal(opener.rect().bottomRight()) + QPoint(-popup.width(), 3))
    popup.show()


def restyle(widget: QWidget, kind: str) -> None:
    widget.setProperty("kind", kind)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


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


class Pages(QWidget, Generic[Name]):
    """It shows one page or none. Each is built when it is first wanted."""

    def __init__(self, build: Callable[[Name], QWidget]) -> None:
        super().__init__()
        self._build, self._layout, self._pages = build, column(), dict[Name, QWidget]()
        self.setLayout(self._layout)

    def turn_to(self, name: Name | None) -> None:
        for each, page in self._pages.items():
            if each != name:
                page.hide()
        if name is not None:
            if name not in self._pages:
                self._pages[name] = self._build(name)
                self._layout.addWidget(self._pages[name])
            self._pages[name].show()
        self.setVisible(name is not None)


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
