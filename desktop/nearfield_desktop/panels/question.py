"""The Label view: one row to label beside the map, and a key for each class."""

import string
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QSize, QStringListModel, Qt
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QCompleter, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from nearfield.analysis.labelling import Labelling
from nearfield.analysis.result import Memo
from nearfield.data.table import Table
from nearfield.messages import Message, shortened
from nearfield.scene.changes import with_value
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import LabelAnswer
from nearfield.scene.typed import with_cells
from nearfield_desktop.dialogs.classes import MOST_LISTED
from nearfield_desktop.panels.exhibit import IMAGE, Exhibit
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.render.picture import class_palette
from nearfield_desktop.state.workspace import COMPUTING, Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request

TEXT_HEIGHT, VALUES_HEIGHT = 92, 290  # pixels
MOST_MAPPED = 50_000  # rows; making a larger map would hold up the questions
SKIP, NEW = "s", "n"
KEYS = [key for key in "1234567890" + string.ascii_lowercase if key not in (SKIP, NEW)]
COMMAND_KEYS = ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
LINKING = Message("Linking each row to its neighbours…")


def class_keys(classes: Sequence[str]) -> dict[str, int]:
    """A class that is a digit has that digit for its key, and the others then take letters."""
    plain = enumerate(name.removesuffix(".0") for name in classes)
    own = {name: code for code, name in plain if name in KEYS[:10]}
    others = (code for code in range(len(classes)) if code not in own.values())
    return own | dict(zip(KEYS[10:] if own else KEYS, others, strict=False))


class Chips(QListWidget):
    """A chip for each class, on as many lines as there is room for, and one to make a new class."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setSpacing(2)
        self.setAccessibleName(tr("Classes"))
        self.setProperty("kind", "chips")
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setIconSize(QSize(14, 14))
        self.codes: list[int] = []
        self._listed: object = None

    def offer(self, classes: Sequence[str], palette: Sequence[str], suggestion: int) -> None:
        if self._listed != (listed := (classes, palette)):
            self._listed, keys = listed, {code: key for key, code in class_keys(classes).items()}
            self.codes = list(range(len(classes)))[:MOST_LISTED]
            if all(name.isdecimal() for name in classes):
                self.codes.sort(key=lambda code: (len(classes[code]), classes[code]))
            self.clear()
            for code in self.codes:
                name, key = classes[code], keys.get(code)
                text = shortened(name) + (f" ({key.upper()})" if key and key != name else "")
                chip = QListWidgetItem(swatch(palette[code]), text)
                chip.setToolTip(as_tooltip(name))
                self.addItem(chip)
            self.addItem(tr("New class (N)"))
            self._fit()
        self.setCurrentRow(self.codes.index(suggestion) if suggestion in self.codes else -1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.doItemsLayout()
        if self.count():
            first, last = (self.visualItemRect(self.item(at)) for at in (0, self.count() - 1))
            needed = last.bottom() - first.top() + 1 + 3 * self.spacing()
            self.setMinimumHeight(min(needed, 3 * first.height()))
            self.setMaximumHeight(needed)


class QuestionCard(OnDemand[Exhibit]):
    """It takes an answer only for the row that is on show, and only while that is the question."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, COMPUTING, tr("Question"), "card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumWidth(260)
        self._memo = Memo()
        self._drawn: Exhibit | None = None
        self.title = ui.label(kind="question", wrap=True)
        self.reason = ui.Caption(2, 13, ink="muted")
        self.chips, self._keys = Chips(), ui.label(kind="small", wrap=True)
        self.name, self._known = ui.line_edit("", tr("Name of the class")), QStringListModel(self)
        self.name.setPlaceholderText(tr("Type its class, and press Enter"))
        completer = QCompleter(self._known, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.name.setCompleter(completer)
        self._above, self._below = ui.html_label(), ui.html_label()
        self._below.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._body = ui.scrolling(self._above)  # of one height for all rows, so the chips stay put
        self._body.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        parts = self._body, self.chips, self.name, self._keys, None, self._below
        self._row = ui.panel(ui.column(*parts, grow=self.chips))
        top = self.title, self.reason
        content = ui.column(*top, self._row, None, spacing=6, margins=(15, 14) * 2, grow=self._row)
        self.setLayout(ui.column(ui.scrolling(ui.panel(content)), margins=(1,) * 4))
        self.chips.itemClicked.connect(lambda chip: self._choose(self.chips.row(chip)))
        self.name.returnPressed.connect(self._take_name)
        self.name.hide()
        workspace.document.loaded.connect(self._start_over)

    def _start_over(self) -> None:
        self._memo, self._drawn = Memo(), None

    def request(self) -> Request[Exhibit] | Message:
        result, view, memo = self.workspace.result, self.workspace.pane.view, self._memo
        if not isinstance(result, Labelling):
            is_computing = self.workspace.live.computing.busy
            return (result and result.hint) or (LINKING if is_computing else WAITING)
        if result.question:
            key = result.question, result.spread, result.pane, view.image_width
            return Request(key, lambda: [Exhibit.of(result, view, memo)])
        if result.asking == "disputed":
            return Message("No given label is disputed.")
        return Message("Every row has been labelled or skipped.")

    def draw(self, value: Exhibit) -> None:
        dataset = value.result.space.dataset
        palette = class_palette(dataset, appearance().theme)
        self.title.setText(tr("What is row {n:,}?", n=value.number))
        self.reason.say("", tr(value.reason()))
        above, below = value.as_html(palette, self.width() - 32)
        self._above.setText(above)
        self._below.setText(below)
        height = VALUES_HEIGHT if value.values else TEXT_HEIGHT if value.texts else IMAGE + 14
        self._body.setFixedHeight(height)
        self._row.show()
        self.chips.offer(dataset.classes, palette, value.suggestion)
        self._known.setStringList(list(dataset.classes))
        undo = QKeySequence(QKeySequence.StandardKey.Undo)
        keys = [
            tr("Enter takes the suggestion") if value.suggestion != UNLABELLED else "",
            tr("S keeps it") if value.result.asking == "disputed" else tr("S skips"),
            tr("{keys} goes back", keys=undo.toString(QKeySequence.SequenceFormat.NativeText)),
        ]
        self._keys.setText(" · ".join(filter(None, keys)))
        if not dataset.classes:
            self._ask_for_a_name()
        elif value is not self._drawn and self.name.isVisible():
            self._take_keys()  # the name was being typed for another row
        self._drawn = value

    def draw_nothing(self, reason: Message) -> None:
        if reason is not COMPUTING:  # else the last row stays for a moment, and nothing flickers
            self.title.setText(tr(reason))
            self.reason.say("", "")
            if self.name.hasFocus():
                self._take_keys()
            self._row.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.window().installEventFilter(self)
        self._take_keys()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.window().removeEventFilter(self)

    def _take_keys(self) -> None:
        if self.isVisible():
            self.setFocus()
            self.name.hide()
            self._keys.show()
            self.name.clear()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keys that no control wants come up to the window, where these answer before any tool."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        is_enter, key = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter), event.text().lower()
        if self.name.hasFocus():
            if event.key() == Qt.Key.Key_Escape:
                self._take_keys()
            return event.key() == Qt.Key.Key_Escape
        if event.modifiers() & COMMAND_KEYS or not (is_enter or key in (*KEYS, SKIP, NEW)):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            self._press("" if is_enter else key)
        return True

    def _press(self, key: str) -> None:
        """Among classes that are digits, a new digit makes its class."""
        if self.value is None:
            return
        classes = self.value.classes
        code = class_keys(classes).get(key, UNLABELLED) if key else self.value.suggestion
        if key == NEW:
            self._ask_for_a_name()
        elif key == SKIP:
            self._answer(None)
        elif code != UNLABELLED:
            self._answer(classes[code])
        elif key.isdecimal() and all(name in KEYS[:10] for name in classes):
            self._answer(key)

    def _choose(self, at: int) -> None:
        if at >= len(self.chips.codes):
            self.redraw()
            self._ask_for_a_name()
        elif self.value:
            self._answer(self.value.classes[self.chips.codes[at]])

    def _ask_for_a_name(self) -> None:
        self._keys.hide()  # they would be typed
        self.name.show()
        self.name.setFocus()

    def _take_name(self) -> None:
        if name := self.name.text().strip():
            self._answer(name)

    def _answer(self, name: str | None) -> None:
        """Give the row in question this class, which may be a new one. None passes it over."""
        workspace, result = self.workspace, self.value and self.value.result
        scene, pane = workspace.scene, workspace.pane
        if not (result and result.question) or workspace.edits.pending:
            return
        if result.space.dataset is not scene.dataset or result.pane != pane.inputs():
            return
        ids, dataset = result.space.ids[[result.question.row]], scene.dataset
        if name is not None:
            dataset = with_cells(dataset, ["class"], ids, [[name]])
        answers = (*pane.label.answers, LabelAnswer(int(ids[0]), result.asking))
        scene = scene.with_pane(workspace.active, with_value(pane, "label.answers", answers))
        self._take_keys()
        title = Message("Skip a row") if name is None else Message("Label a row")
        workspace.apply(title, replace(scene, dataset=dataset), None)


class WithQuestion(QWidget):
    """The page of both Points and Label: the canvas, and in the Label view a question beside it.

    The Label view starts the labelling, and the other views then show its labels. Until the first
    answer that is only a look, which makes no undo step and ends when the view is left.
    """

    def __init__(self, workspace: Workspace, canvases: QWidget, move: QAction) -> None:
        super().__init__()
        self._move = move
        self._workspace, self._view, self._mode = workspace, workspace.display.view, ""
        self._looked_at: Table | None = None
        self._was_mapped = False
        self._card = ui.Deferred(lambda: QuestionCard(workspace))
        self._card.hide()
        layout = ui.row(self._card, canvases)
        layout.setStretch(0, 7)
        layout.setStretch(1, 10)
        self.setLayout(layout)
        workspace.display.changed.connect(self._follow_view)
        workspace.changed.connect(self._follow_mode)
        workspace.document.loaded.connect(self._forget)

    def _forget(self) -> None:
        self._mode, self._looked_at = "", None

    def _follow_view(self) -> None:
        was, self._view = self._view, self._workspace.display.view
        self._card.setVisible(self._view == "label")
        if was != self._view:
            self._workspace.edits.then(self._start_or_end)
        if was != self._view == "label":
            self._move.trigger()  # the tools are out of sight, so none that edits may stay in hand

    def _start_or_end(self) -> None:
        workspace = self._workspace
        pane, dataset = workspace.pane, workspace.scene.dataset
        # Where some labels are predicted, the Table must list those that the Label view showed.
        is_listed = self._view == "table" and UNLABELLED in dataset.codes[dataset.ids]
        is_look = dataset.table is self._looked_at and not pane.label.answers and not is_listed
        if self._view == "label" and pane.mode == "knn":
            self._looked_at, self._was_mapped = dataset.table, pane.view.map
            mode, is_mapped = "label", pane.view.map or len(dataset) <= MOST_MAPPED
        elif self._view != "label" and pane.mode == "label" and is_look:
            mode, is_mapped = "knn", self._was_mapped
        else:
            return
        pane = with_value(with_value(pane, "mode", mode), "view.map", is_mapped)
        workspace.document.amend(workspace.scene.with_pane(workspace.active, pane))

    def _follow_mode(self) -> None:
        """An undo, a lesson or a saved scene can start or end the labelling too."""
        display = self._workspace.display
        was, self._mode = self._mode, self._workspace.pane.mode
        if was != self._mode == "label" and display.view == "points":
            display.show("label")
        elif was != self._mode != "label" and display.view == "label":
            display.show("points")
