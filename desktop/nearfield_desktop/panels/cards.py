"""A card for each cluster, where it can be given its name."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QSizePolicy, QWidget

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.rows import Group, Subset
from nearfield.charts.numbers import percent
from nearfield.charts.sketch import legible_on
from nearfield.messages import Message
from nearfield.summary.content import Card, Summary
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import shown, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.sketch_view import SketchView

LEAST_WIDTH, GAP = 215, 12
FIRST_CARDS = 8  # the largest, where there are more than `MOST_AT_ONCE`
MOST_AT_ONCE = 12


def give_names(workspace: Workspace, new: Mapping[int, str]) -> None:
    """Name some clusters. A blank takes a name away, and those of one name make one class."""
    if not (isinstance(result := workspace.result, KMeansResult) and result.landmarks):
        workspace.complain(Message("The clusters changed meanwhile. Try again."))
        return
    pane = result.named(workspace.pane)
    given = dict(enumerate(pane.cluster_names)) | dict(new)
    names = tuple(given.get(at, "") for at in range(pane.kmeans.k))
    if names != pane.cluster_names:
        named = result.with_names(workspace.pane, names).named_rows
        workspace.change(Message("Name a cluster"), "named_rows", named)


class CardDeck(QWidget):
    """As many cards to a line as there is room for."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._cards: Sequence[Card] = ()
        self._widgets: list[QWidget] = []
        self._shows_all = False
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self._note = ui.ElidedLabel("small")
        self._all = ui.link(tr("Show all groups"), self._show_all)
        tip = tr("An exported table has only names that you gave or kept.")
        self._keep = ui.link(tr("Keep these names"), self._keep_names, tip)
        below = ui.row(self._all, self._note, None, self._keep, spacing=14, margins=(4, 0, 4, 0))
        self.setLayout(ui.column(self._grid, below, spacing=3))
        appearance().changed.connect(self._build)

    def show_cards(self, summary: Summary) -> None:
        self.setVisible(bool(summary.cards))
        self._note.setText(tr(summary.cards_note))
        self._keep.setVisible(summary.has_suggested_names)
        if summary.cards is not self._cards:
            self._shows_all &= len(summary.cards) == len(self._cards)
            self._cards = summary.cards
            self._build()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def _build(self) -> None:
        ui.refill(self._grid)
        cards = self._cards
        if len(cards) > MOST_AT_ONCE:
            cards = sorted(cards, key=lambda card: -card.size)
            cards = cards if self._shows_all else cards[:FIRST_CARDS]
        self._all.setVisible(len(cards) < len(self._cards))
        self._widgets = [_cluster_card(self._workspace, card) for card in cards]
        self._arrange()

    def _arrange(self) -> None:
        """Lines are about equally full: six cards make two of three."""
        count = max(len(self._widgets), 1)
        most = max(1, (self.width() + GAP) // round(LEAST_WIDTH * appearance().zoom + GAP))
        across = -(-count // -(-count // most))
        for at in range(max(self._grid.columnCount(), across)):
            self._grid.setColumnStretch(at, at < across)
        for at, widget in enumerate(self._widgets):
            self._grid.removeWidget(widget)
            self._grid.addWidget(widget, *divmod(at, across))
            widget.show()

    def _show_all(self) -> None:
        self._shows_all = True
        self.setFocus()
        self._build()

    def _keep_names(self) -> None:
        give_names(self._workspace, {card.number: shown(card.name) for card in self._cards})


def _cluster_card(workspace: Workspace, card: Card) -> QWidget:
    number = card.number
    name = EditableName(shown(card.name), "strong", tr("Name of group {number}", number=number))
    name.given.connect(lambda text: give_names(workspace, {number: text}))
    pencil, badge = name.pencil(tr("Rename group {number}", number=number)), _badge(card)
    heading = ui.row(badge, name, spacing=7, grow=name)
    heading.setAlignment(badge, Qt.AlignmentFlag.AlignTop)
    size = ui.label(tr(card.size_in_words), "small")
    size.setContentsMargins(0, 7, 0, 0)
    share = ui.row(ui.label(percent(card.share), "figure"), size, None, pencil, spacing=8)
    typical = Subset(Message("Typical rows of “{name}”", name=card.name), card.typical_ids)
    links = [
        ui.link(tr("Show rows"), lambda: workspace.show_rows(Group("cluster", card.number))),
        ui.link(tr("Typical rows"), lambda: workspace.show_rows(typical)),
    ]
    for each in links:
        each.setEnabled(card.size > 0)
    below = ui.row(*links, None, spacing=14)
    body = SketchView(chart=card.portrait) if card.portrait else _facts(card)
    parts = ui.column(heading, None, share, body, below, spacing=5, margins=(13, 12, 11, 7))
    made = ui.panel(parts, "card")
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return made


class EditableName(QWidget):
    """A label that a click turns into a field. Enter gives its text, even as it stands."""

    given = Signal(str)

    def __init__(self, text: str, kind: str, name: str) -> None:
        super().__init__()
        self.label = ui.label(text, kind, wrap=True, name=name)
        self._editor = ui.line_edit("", name)
        self.label.setCursor(Qt.CursorShape.IBeamCursor)
        self._editor.hide()
        self._editor.returnPressed.connect(lambda: self._editor.setModified(True))
        self._editor.editingFinished.connect(self._finish)
        self.setLayout(ui.column(self.label, self._editor))

    def pencil(self, purpose: str) -> QWidget:
        return ui.icon_button(purpose, "pencil-outline", self._edit, "faint")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._edit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._editor.isVisible():
            self._editor.setModified(False)
            self._finish()
        else:
            super().keyPressEvent(event)

    def _edit(self) -> None:
        self._editor.setText(self.label.text())
        self.label.hide()
        self._editor.show()
        self._editor.selectAll()
        self._editor.setFocus()

    def _finish(self) -> None:
        is_given = self._editor.isModified()
        self._editor.setModified(False)
        if self._editor.hasFocus():
            self.setFocus()  # or Qt would pass it on, and scroll after it
        self._editor.hide()
        self.label.show()
        if is_given:
            self.given.emit(self._editor.text().strip())


def _badge(card: Card) -> QLabel:
    """Return a cluster's number on its colour."""
    colour, side = appearance().theme.colour(card.number), round(18 * appearance().zoom)
    badge = QLabel(card.badge, alignment=Qt.AlignmentFlag.AlignCenter)
    badge.setFixedSize(side + 6 * (card.number > 99), side)
    badge.setStyleSheet(
        f"background: {colour}; color: {legible_on(colour)}; border-radius: {side // 2}px;"
        f"font-size: {round(0.6 * side)}px; font-weight: bold"
    )
    return badge


def _facts(card: Card) -> QLayout:
    lines = ui.column(spacing=5)
    wholes = [ui.label(tr(it.whole_in_words), "small") for it in card.facts]
    for fact, whole in zip(card.facts, wholes, strict=True):
        name = ui.ElidedLabel()
        name.setText(shown(fact.name))
        whole.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        whole.setMinimumWidth(max(each.sizeHint().width() for each in wholes))
        lines.addLayout(ui.row(name, None, ui.label(str(fact.value), "strong"), whole, spacing=8))
    return lines
