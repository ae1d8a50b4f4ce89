"""The Label view: one row to label beside the map, and a key for each class."""

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QHideEvent,
    QIcon,
    QImage,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPixmap,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QCompleter, QLabel, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from nearfield.analysis.labelling import Labelling
from nearfield.analysis.result import Memo
from nearfield.analysis.rows import nearest_rows
from nearfield.analysis.views.imagery import imagery_of
from nearfield.data.row_images import Greys
from nearfield.data.table import Column
from nearfield.messages import Message, shortened
from nearfield.scene.changes import with_value
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import LabelAnswer, View
from nearfield.scene.typed import name_column, with_cells
from nearfield_desktop.dialogs.classes import MOST_LISTED
from nearfield_desktop.modes.labelling import follow_view
from nearfield_desktop.render.images import is_pale
from nearfield_desktop.render.picture import class_palette
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets.layout import (
    Caption,
    Deferred,
    ElidedLabel,
    column,
    label,
    line_edit,
    panel,
    row,
    scrolling,
)
from nearfield_desktop.widgets.number_table import cell_text
from nearfield_desktop.widgets.on_demand import WAITING, OnDemand, Request

MOST_VALUES, ALIKE_IMAGES, ALIKE_LINES = 8, 6, 4
PROSE_FROM, LONGEST_TEXT = 20, 2000  # characters
BODY_HEIGHT, TEXT_HEIGHT, THUMBNAIL = 172, 92, 52
SKIP, NEW = "s", "n"
KEYS = [key for key in "1234567890" + string.ascii_lowercase if key not in (SKIP, NEW)]
COMMAND_KEYS = ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
LINKING = Message("Linking each row to its neighbours…")


@dataclass(frozen=True, eq=False)
class Exhibit:
    """The row in question and then the rows like it, as images, as text or as telling values."""

    result: Labelling
    number: int  # in the Table, from 1
    classes: list[int]
    greys: Greys | None
    texts: list[str]  # blank where the table has no sentences
    names: list[str]
    values: list[list[str]]

    @classmethod
    def of(cls, result: Labelling, view: View, memo: Memo) -> "Exhibit":
        assert result.question
        space, own = result.space, result.question.row
        ids, imagery = space.ids[[own]], imagery_of(space, view, memo)
        if len(space.ids) > 1:
            count = ALIKE_IMAGES if imagery else ALIKE_LINES
            ids = np.append(ids, nearest_rows(result, int(ids[0]), count).ids)
        rows, columns = np.searchsorted(space.ids, ids), space.dataset.by_id.columns
        prose = next(filter(_is_prose, columns), None)
        is_shown_whole = imagery or (prose and len(space.columns) > 50)  # as an embedding is
        shown = [] if is_shown_whole else [columns[at] for at in _telling(result, own)]
        shown = [each for each in shown if each is not prose][: 3 if prose else MOST_VALUES]
        return cls(
            result,
            int(np.searchsorted(space.dataset.ids, ids[0])) + 1,
            result.spread.labels[rows].tolist(),
            imagery.of_rows(rows) if imagery else None,
            [shortened(prose.text_at(at), LONGEST_TEXT) if prose else "" for at in ids.tolist()],
            [each.name for each in shown],
            [[cell_text(each, at) or "–" for each in shown] for at in ids.tolist()],
        )

    @property
    def suggestion(self) -> int:
        """A check at random has none: the prediction is what it tests."""
        result = self.result
        if result.asking == "disputed" and result.question:
            return result.question.rivals[0]
        return self.classes[0] if result.asking == "useful" else UNLABELLED

    def reason(self) -> Message:
        result, question = self.result, self.result.question
        assert question
        classes = [shortened(name) for name in result.space.dataset.classes]
        if result.asking == "random":
            return Message("It was drawn at random. To keep the check fair, nothing is suggested.")
        if result.asking == "disputed":
            return Message(
                "Its label is “{given}”, but {share:.0%} of its neighbours' vote is for “{other}”.",
                given=classes[self.classes[0]],
                share=result.disputes.shares[0],
                other=classes[self.suggestion],
            )
        if question.is_typical:
            place = Message("It is typical of a group that has no label yet.")
        elif len(question.rivals) > 1:
            first, second = (classes[code] for code in question.rivals)
            place = Message("It lies between “{first}” and “{second}”.", first=first, second=second)
        else:
            place = Message("Few labels reach it.")
        follow = Message("About {n:,} rows follow it.", n=question.followers)
        return Message.joined([place, follow]) if question.followers > 1 else place


def _is_prose(column: Column) -> bool:
    if column.numbers is not None or column.role == "label":
        return False
    texts = [column.text_at(at) for at in range(0, len(column), len(column) // 50 + 1)]
    is_long = np.mean([len(text) for text in texts]) >= (
        PROSE_FROM if "".join(texts).isascii() else 8
    )
    return bool(is_long) and 2 * len({*texts}) > len(texts)


def _telling(result: Labelling, own: int) -> list[int]:
    """Return the row's name, and the columns in which it is farthest from the average row."""
    space = result.space
    gaps = (space.X[own] - space.X[:: len(space.X) // 1000 + 1].mean(axis=0)) ** 2
    by_column = np.bincount(space.recipe.sources, gaps, len(space.columns))
    name = name_column(space.dataset.table)
    farthest = np.argsort(-by_column, kind="stable")[: MOST_VALUES - (name is not None)]
    return [*([] if name is None else [name]), *(space.columns[at] for at in np.sort(farthest))]


def class_keys(classes: Sequence[str]) -> dict[str, int]:
    """A class that is a digit has that digit for its key. The others take theirs in order."""
    own = {name: code for code, name in enumerate(classes) if name in KEYS[:10]}
    others = (code for code, name in enumerate(classes) if name not in own)
    return own | dict(zip((key for key in KEYS if key not in own), others, strict=False))


def _dot(colour: str, key: str = "") -> QIcon:
    """Return a class's colour, with its key on it."""
    pixmap = QPixmap(54, 54)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(QRectF(0, 0, 54, 54) if key else QRectF(12, 12, 30, 30))
        font = painter.font()
        font.setPixelSize(34)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor("black" if is_pale(QColor(colour)) else "white"))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, key.upper())
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def _show_image(frame: QLabel, greys: Greys | None, at: int) -> None:
    frame.setVisible(greys is not None and at < len(greys))
    if greys is not None and at < len(greys):
        grey, ratio = np.ascontiguousarray(greys[at]), frame.devicePixelRatioF()
        height, width = grey.shape
        image = QImage(grey.data, width, height, width, QImage.Format.Format_Grayscale8)
        size, smooth = (
            (frame.size() - QSize(6, 6)) * ratio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image = image.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        image.setDevicePixelRatio(ratio)
        frame.setPixmap(QPixmap.fromImage(image))


def _image_frame(side: int) -> QLabel:
    frame = label(kind="image")
    frame.setFixedSize(side, side)
    frame.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return frame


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
        self.setIconSize(QSize(18, 18))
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
                name, key = classes[code], keys.get(code, "")
                chip = QListWidgetItem(_dot(palette[code], key * (key != name)), shortened(name))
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
        super().__init__(workspace, Message("Computing…"))
        self.setAccessibleName(tr("Question"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumWidth(260)
        self._memo = Memo()
        self._drawn: Exhibit | None = None
        self.title, self.reason = label(kind="question", wrap=True), Caption(2, 13, ink="muted")
        self.chips, self._keys = Chips(), label(kind="small", wrap=True)
        self.name, self._known = line_edit("", tr("Name of the class")), QStringListModel(self)
        self.name.setPlaceholderText(tr("Type its class, and press Enter"))
        completer = QCompleter(self._known, self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.name.setCompleter(completer)
        self._body = self._own_row()
        parts = column(self._body, self.chips, self.name, self._keys, None, self._alike())
        parts.setStretchFactor(self.chips, 1000)
        self._row = panel(parts)
        content = column(self.title, self.reason, self._row, None, spacing=6, margins=(15, 14) * 2)
        content.setStretchFactor(self._row, 1000)
        self.setLayout(column(panel(column(scrolling(panel(content)), margins=(1,) * 4), "card")))
        self.chips.itemClicked.connect(lambda chip: self._choose(self.chips.row(chip)))
        self.name.returnPressed.connect(self._take_name)
        self.name.hide()

    def _own_row(self) -> QWidget:
        self._image, self._text = _image_frame(BODY_HEIGHT), label(kind="prose", wrap=True)
        self._values = [(ElidedLabel("muted"), ElidedLabel()) for _ in range(MOST_VALUES)]
        lines = [row(*pair) for pair in self._values]
        for part in (part for pair in self._values for part in pair):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            part.setFixedHeight(BODY_HEIGHT // MOST_VALUES)
        parts = column(row(None, self._image, None), self._text, *lines, None, spacing=0)
        return scrolling(panel(parts))

    def _alike(self) -> QWidget:
        self._thumbnails = [_image_frame(THUMBNAIL) for _ in range(ALIKE_IMAGES)]
        self._lines = [(label(), ElidedLabel()) for _ in range(ALIKE_LINES)]
        lines = [row(*pair, None, spacing=4) for pair in self._lines]
        images = row(*self._thumbnails, None, spacing=6)
        alike = panel(column(label(tr("Rows like it"), "muted"), 4, images, *lines, spacing=2))
        alike.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return alike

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
        asking, dataset = value.result.asking, value.result.space.dataset
        theme, has_image = appearance().theme, value.greys is not None
        palette = class_palette(dataset, theme)
        self.title.setText(tr("What is row {n:,}?", n=value.number))
        self.reason.say("", tr(value.reason()))
        self._row.show()
        self._body.setFixedHeight(BODY_HEIGHT if has_image or value.names else TEXT_HEIGHT)
        side = min(THUMBNAIL, (self.width() - 32) // ALIKE_IMAGES - 6)
        for frame in self._thumbnails:
            frame.setFixedSize(side, side)
        for at, frame in enumerate((self._image, *self._thumbnails)):
            _show_image(frame, value.greys, at)
        self._text.setText(value.texts[0])
        self._text.setVisible(bool(value.texts[0]) and not has_image)
        for at, pair in enumerate(self._values):
            for part, texts in zip(pair, (value.names, value.values[0]), strict=True):
                part.setText("".join(texts[at : at + 1]))
                part.setVisible(at < len(texts))
        for at, (dot, words) in enumerate(self._lines, 1):
            dot.setVisible(at < len(value.classes) and not has_image)
            words.setVisible(not dot.isHidden())
            if at < len(value.classes):
                code = UNLABELLED if asking == "random" else value.classes[at]
                dot.setPixmap(_dot((*palette, theme.neutral)[code]).pixmap(16, 16))
                words.setText(" ".join(value.texts[at].split()) or " · ".join(value.values[at]))
        self.chips.offer(dataset.classes, palette, value.suggestion)
        self._known.setStringList(list(dataset.classes))
        keys = [tr("S keeps it") if asking == "disputed" else tr("S skips")]
        keys[:0] = [tr("Enter takes the suggestion")] * (value.suggestion != UNLABELLED)
        self._keys.setText(" · ".join([*keys, tr("{keys} goes back", keys=_undo_keys())]))
        if not dataset.classes:
            self._ask_for_a_name()
        elif value is not self._drawn and self.name.isVisible():
            self._take_keys()  # the name was being typed for another row
        self._drawn = value

    def draw_nothing(self, reason: Message) -> None:
        if reason is not self._doing:  # else the last row stays for a moment, and nothing flickers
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
        classes = self.value.result.space.dataset.classes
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
            self._answer(self.value.result.space.dataset.classes[self.chips.codes[at]])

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


def _undo_keys() -> str:
    return QKeySequence(QKeySequence.StandardKey.Undo).toString(
        QKeySequence.SequenceFormat.NativeText
    )


class WithQuestion(QWidget):
    """The page of both Points and Label: the canvas, and in the Label view a question beside it."""

    def __init__(self, workspace: Workspace, canvases: QWidget, move: QAction) -> None:
        super().__init__()
        self._move = move
        self._workspace, self._view, self._mode = workspace, workspace.display.view, ""
        self._card = Deferred(lambda: QuestionCard(workspace))
        self._card.hide()
        layout = row(self._card, canvases)
        layout.setStretch(0, 7)
        layout.setStretch(1, 10)
        self.setLayout(layout)
        workspace.display.changed.connect(self._follow_view)
        workspace.changed.connect(self._follow_mode)
        workspace.document.loaded.connect(lambda: setattr(self, "_mode", ""))

    def _follow_view(self) -> None:
        was, self._view = self._view, self._workspace.display.view
        self._card.setVisible(self._view == "label")
        if was != self._view:
            follow_view(self._workspace)
        if was != self._view == "label":
            self._move.trigger()  # the tools are out of sight, so none that edits may stay in hand

    def _follow_mode(self) -> None:
        """An undo, a lesson or a saved scene can start or end the labelling too."""
        display = self._workspace.display
        was, self._mode = self._mode, self._workspace.pane.mode
        if was != self._mode == "label" and display.view == "points":
            display.show("label")
        elif was != self._mode != "label" and display.view == "label":
            display.show("points")
