"""The scene's notes beside the canvas: a lesson's text, or a teacher's own."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import TypeAlias

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QPushButton, QSizePolicy, QWidget

from nearfield.messages import InputError
from nearfield.scene.lessons import Experiment, blocks
from nearfield_desktop.commands import lessons
from nearfield_desktop.commands.command import ActionOf
from nearfield_desktop.commands.lessons import NotesDialog
from nearfield_desktop.state.document import TRIAL
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import tr
from nearfield_desktop.theme import appearance, set_icon
from nearfield_desktop.widgets.layout import button, column, label, panel, row, scrolling

WIDTH = 250
PARAGRAPH_GAP = 8
MOST_BLOCKS, MOST_ABREAST = 200, 4
SLIMMEST = 0.62  # a canvas's width over its height
TALLEST_STRIP = 0.45  # of the height that the notes share with the views
LEAST_STRIP, LEAST_VIEWS = 80, 310  # pixels; the views hold a canvas, its legend and its captions

Direction: TypeAlias = QBoxLayout.Direction


class NotesPanel(QFrame):
    def __init__(self, workspace: Workspace, action: ActionOf) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._workspace, self._notes = workspace, ""
        self.buttons: dict[QPushButton, Experiment] = {}
        self._rows: list[QBoxLayout] = []
        self._area = scrolling(QWidget())
        edit, close = button(text=tr("Edit the notes")), button(text=tr("Hide the notes"))
        self._close = close
        for each, icon in ((edit, "pencil-outline"), (close, "close")):
            set_icon(each, icon, "muted")
            each.setToolTip(each.text())
        edit.clicked.connect(lambda: NotesDialog(self.window(), workspace).open())
        close.clicked.connect(lambda: workspace.display.toggle("notes"))
        turns = (button(action(each)) for each in (lessons.PREVIOUS, lessons.NEXT))
        name = label(tr("Notes"), "small")
        top = row(name, None, *turns, edit, close, spacing=0, margins=(12, 0, 2, 0))
        self.setLayout(column(top, self._area, spacing=0, margins=(1, 4, 1, 4)))
        workspace.changed.connect(self._show)
        appearance().changed.connect(self._show)
        workspace.display.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        scene, display = self._workspace.scene, self._workspace.display
        if scene.notes != self._notes:
            self._notes, self.buttons, display.notes = scene.notes, {}, True
            parts = [
                column(*map(self._block, alike), spacing=7)
                for _, alike in groupby(blocks(scene.notes)[:MOST_BLOCKS], type)
            ]
            self._rows = [part for part in parts if part.count() <= MOST_ABREAST]
            self._area.setWidget(panel(column(*parts, None, spacing=7, margins=(12, 0, 12, 8))))
            for before, after in pairwise([self._close, *self.buttons]):
                self.setTabOrder(before, after)
        self.setVisible(display.notes and bool(scene.notes.strip()))
        for made, experiment in self.buttons.items():
            made.setChecked(experiment.holds_in(scene))

    def stand(self, height: int) -> None:
        """Be a column."""
        self._turn_buttons(Direction.TopToBottom)
        self.setMinimumSize(width := round(WIDTH * appearance().zoom), 0)
        self.setMaximumSize(width, height)

    def lie(self, width: int, tallest: int) -> None:
        """Be a strip, with the buttons abreast."""
        self._turn_buttons(Direction.LeftToRight)
        content = self._area.widget()
        # Measured beside a scroll bar, which would otherwise wrap a line and so keep itself there.
        room = width - 2 - self._area.verticalScrollBar().sizeHint().width()
        wanted = (content.heightForWidth(room) if content else 0) + self._close.sizeHint().height()
        self.setMinimumSize(0, height := min(wanted + 12, tallest))
        self.setMaximumSize(width, height)

    def _turn_buttons(self, direction: Direction) -> None:
        for each in self._rows:
            each.setDirection(direction)

    def _block(self, block: str | Experiment) -> QWidget:
        if isinstance(block, str):
            return _prose(block)
        made = _WrappingButton(block.title)
        made.clicked.connect(partial(self._try, block))
        self.buttons[made] = block
        return made

    def _try(self, experiment: Experiment) -> None:
        """A button for one half makes that the active one, so the panel shows what changed."""
        workspace = self._workspace
        try:
            scene = experiment.applied_to(workspace.scene)
        except InputError as refusal:
            workspace.complain(refusal.message)
        else:
            if len(halves := experiment.halves(scene)) == 1:
                workspace.activate(halves.pop())
            workspace.playback.follow(workspace.from_the_start())
            workspace.apply(TRIAL, scene, workspace.from_the_start())
        self._show()


class WithNotes(QWidget):
    """The views with the notes on their left, or above where that would leave slivers."""

    def __init__(
        self, workspace: Workspace, notes: NotesPanel, views: QWidget, beside: Sequence[QWidget]
    ) -> None:
        super().__init__()
        self._workspace, self._notes, self._beside = workspace, notes, beside
        pictures = row(views, *beside, spacing=10)
        pictures.setStretchFactor(views, 1)
        self._layout = row(notes, pictures, spacing=10)
        self._layout.setStretchFactor(pictures, 1)
        self.setLayout(self._layout)
        for signal in (workspace.changed, workspace.display.changed, appearance().changed):
            signal.connect(self._arrange)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        abreast = len(self._workspace.scene.panes) + sum(not it.isHidden() for it in self._beside)
        each = (self.width() - WIDTH * appearance().zoom) / abreast
        is_above = abreast > 1 and each < SLIMMEST * self.height()
        self._layout.setDirection(Direction.TopToBottom if is_above else Direction.LeftToRight)
        if is_above:
            spare = max(self.height() - LEAST_VIEWS * appearance().zoom, LEAST_STRIP)
            self._notes.lie(self.width(), round(min(TALLEST_STRIP * self.height(), spare)))
        else:
            self._notes.stand(self.height())


class _WrappingButton(QPushButton):
    """A push button cannot wrap its own text, so it holds a label."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setProperty("kind", "experiment")
        self.setCheckable(True)
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        words = label(text, "accent", wrap=True)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._layout = column(words, margins=(10, 5, 10, 6))
        self.setLayout(self._layout)

    def minimumSizeHint(self) -> QSize:
        return self._layout.minimumSize()


def _prose(markdown: str) -> QLabel:
    text = label(as_plain_html(markdown), wrap=True)
    text.setTextFormat(Qt.TextFormat.RichText)
    text.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
    return text


def as_plain_html(markdown: str) -> str:
    """Convert Markdown with its raw HTML left as text and its images dropped: nothing is loaded."""
    document, features = QTextDocument(), QTextDocument.MarkdownFeature
    document.setLayoutEnabled(False)
    document.setMarkdown(markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
    while not (image := document.find("\N{OBJECT REPLACEMENT CHARACTER}")).isNull():
        image.removeSelectedText()
    spacing = QTextBlockFormat()
    spacing.setTopMargin(PARAGRAPH_GAP)
    spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    everything = QTextCursor(document)
    everything.select(QTextCursor.SelectionType.Document)
    everything.mergeBlockFormat(spacing)
    # Without the body's own font, so that the text follows the window's.
    return document.toHtml().partition("<body")[2].partition(">")[2].removesuffix("</body></html>")
