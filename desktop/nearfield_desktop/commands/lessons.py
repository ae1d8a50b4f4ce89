"""The gallery, a scene's notes, and going from lesson to lesson, built in or in a folder."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from nearfield.data.cells import natural_order
from nearfield.files import stamp_of, unreadable
from nearfield.messages import InputError, Message
from nearfield.scene.lessons import Lesson, lessons
from nearfield.scene.opening import is_scene_file, open_scene
from nearfield.scene.scene import Scene
from nearfield_desktop.commands import opening, run
from nearfield_desktop.commands.command import Command, Menu, Shell, only_in
from nearfield_desktop.dialogs.dialog import Dialog, ask_for_folder
from nearfield_desktop.state.document import Document
from nearfield_desktop.state.workspace import Notice, Workspace
from nearfield_desktop.text import tr, translated
from nearfield_desktop.theme import appearance
from nearfield_desktop.widgets import ui

ENDS = {1: Message("This is the last lesson."), -1: Message("This is the first lesson.")}
CHART_TITLES = {
    "steps": Message("Objective in each round"),
    "k": Message("Score against k"),
    "starts": Message("Try 100 starts"),
}
THUMBNAIL = QSize(176, 99)
CELL_WIDTH, MARGIN = 196, 12


def open_lesson(window: Shell, lesson: Lesson) -> None:
    opening.load(
        window,
        Message(lesson.title),
        lambda: lesson.scene(translated),
        lambda: window.toolbox.take("move"),
    )


def lesson_index(document: Document) -> int | None:
    names = [Message(lesson.title) for lesson in lessons().values()]
    return next((at for at, name in enumerate(names) if name == document.name), None)


def has_no_course(workspace: Workspace) -> Message | None:
    document = workspace.document
    if document.path or lesson_index(document) is not None:
        return None
    return Message("Open a lesson or a saved scene first.")


def turn(window: Shell, by: int) -> None:
    """Open the next lesson, or with -1 the previous one."""
    document = window.workspace.document
    if document.path:
        _open_from(window, document.path.parent, document.path.name, by)
    elif (index := lesson_index(document)) is not None and 0 <= index + by < len(lessons()):
        open_lesson(window, list(lessons().values())[index + by])
    else:
        window.workspace.notify(Notice(ENDS[by]))


def open_folder(window: Shell) -> None:
    title = Message("Open a folder of scenes")
    ask_for_folder(window, title, lambda folder: _open_from(window, folder, "", 1))


def _open_from(window: Shell, folder: Path, here: str, by: int) -> None:
    """Open the scene whose name comes next to `here`. The folder may be on a slow network."""

    def go(path: Path | None) -> None:
        if path:
            opening.open_file(window, path, partial(_read, window, path))
        elif here:
            window.workspace.notify(Notice(ENDS[by]))
        else:
            window.workspace.complain(Message("{name} holds no scenes.", name=folder.name))

    def find() -> Path | None:
        names = natural_order({here, *_scene_names(folder)})[::by]
        ahead = (folder / name for name in names[names.index(here) + 1 :])
        return next((at for at in ahead if (at, stamp_of(at)) not in window.refused_scenes), None)

    title = Message("Opening {name}…", name=folder.name)
    window.workspace.tasks.start(title, find, go, slot="open")


def _scene_names(folder: Path) -> list[str]:
    """Hidden files are left out: macOS puts one beside each scene on a memory stick."""
    try:
        found = [path for path in folder.iterdir() if is_scene_file(path) and path.is_file()]
    except OSError as error:
        raise unreadable(folder, error) from error
    return [path.name for path in found if not path.name.startswith(".")]


def _read(window: Shell, path: Path) -> Scene:
    try:
        return open_scene(path)
    except InputError:
        window.refused_scenes.add((path, stamp_of(path)))
        raise


class Gallery(Dialog):
    """One click opens a lesson."""

    def __init__(self, parent: QWidget, choose: Callable[[Lesson], object]) -> None:
        super().__init__(parent, Message("Lessons"))
        self._choose, self._lessons = choose, lessons().values()
        self.list = QListWidget()
        self.list.setProperty("kind", "gallery")
        self.list.setAccessibleName(tr("Lessons"))
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setIconSize(THUMBNAIL)
        cell = self._cell()
        columns = min(max((parent.width() - 90) // cell.width(), 3), 5)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setWordWrap(True)
        self.list.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for lesson in self._lessons:
            if lesson.heading:
                self._add_heading(translated(lesson.heading), columns * cell.width())
            thumbnail = QPixmap(lesson.path.with_suffix(".png"))
            icon = QIcon(thumbnail)
            icon.addPixmap(thumbnail, QIcon.Mode.Selected)
            item = QListWidgetItem(icon, translated(lesson.title), self.list)
            item.setData(Qt.ItemDataRole.UserRole, lesson)
            item.setSizeHint(cell)
        self.list.setCurrentRow(1)
        self.list.itemClicked.connect(self._on_click)
        self.lay_out(self.list, confirm=Message("Open"))
        self.resize(columns * cell.width() + 56, parent.height() - 40)
        self.setFixedWidth(self.width())  # so that a heading fills its line

    def _add_heading(self, text: str, width: int) -> None:
        item, heading = QListWidgetItem(self.list), ui.label(text, "strong")
        heading.setContentsMargins(MARGIN, MARGIN, 0, 4)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setSizeHint(QSize(width, heading.sizeHint().height() + 4))
        self.list.setItemWidget(item, heading)

    def _on_click(self, item: QListWidgetItem) -> None:
        if item.isSelected():  # which a heading never is
            self.buttons.accepted.emit()

    def _cell(self) -> QSize:
        """Return room for a thumbnail and the longest title, in this language and size of type."""
        self.list.ensurePolished()
        width, metrics = round(CELL_WIDTH * appearance().zoom), self.list.fontMetrics()
        room, wrapped = QRect(0, 0, width - 2 * MARGIN, 0), Qt.TextFlag.TextWordWrap
        titles = (metrics.boundingRect(room, wrapped, translated(it.title)) for it in self._lessons)
        return QSize(width, THUMBNAIL.height() + max(box.height() for box in titles) + MARGIN + 4)

    def confirm(self) -> None:
        self._choose(self.list.currentItem().data(Qt.ItemDataRole.UserRole))


class NotesDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, Message("Notes"))
        self._workspace = workspace
        self.editor = QPlainTextEdit(workspace.scene.notes, tabChangesFocus=True)
        self.editor.setAccessibleName(tr("Notes"))
        how = tr(
            "Notes are Markdown, shown beside the canvas and saved with the scene. "
            "A line like this one makes a button:  [Try k = 4](try:kmeans.k=4)"
        )
        self.lay_out(self.editor, ui.label(how, "small", wrap=True), confirm=Message("OK"))
        self.resize(560, 440)

    def confirm(self) -> None:
        scene = replace(self._workspace.scene, notes=self.editor.toPlainText())
        self._workspace.apply(Message("Edit the notes"), scene, None)


def _turning(title: Message, by: int, key: str, icon: str) -> Command:
    return Command(title, partial(turn, by=by), (key,), icon, blocked=has_no_course)


def _leads_on(workspace: Workspace) -> bool:
    """Paging through a table or a plain saved scene must not open another file."""
    display = workspace.display
    is_taught = display.presenting or bool(workspace.scene.notes.strip())
    return is_taught and display.view not in ("summary", "table") and not has_no_course(workspace)


def _clicking(title: Message, by: int, key: str) -> Command:
    """As with slides, a click ends what is playing, or takes a step, or else turns the page."""

    def click(window: Shell) -> None:
        playback = window.workspace.playback
        room = playback.track.last - playback.position if by > 0 else playback.position
        if playback.playing:
            playback.seek(math.inf if by > 0 else 0)
        elif room > 0 or (by > 0 and not playback.track.complete):
            (playback.step_forward if by > 0 else playback.step_back)()
        elif _leads_on(window.workspace):
            turn(window, by)

    def blocked(workspace: Workspace) -> Message | None:
        return None if _leads_on(workspace) else run.has_no_steps(workspace)

    return Command(title, click, (key,), blocked=blocked)


def _chart(title: Message, name: str | None) -> Command:
    return Command(
        title,
        lambda window: window.workspace.change(CHART.title, "view.chart", name),
        checked=lambda window: window.workspace.pane.view.chart == name,
        blocked=only_in("kmeans") if name in ("steps", "starts") else Command.blocked,
    )


def _has_no_notes(workspace: Workspace) -> Message | None:
    return None if workspace.scene.notes.strip() else Message("This scene has no notes.")


GALLERY = Command(
    Message("Lesson gallery…"),
    lambda window: Gallery(window, partial(open_lesson, window)).open(),
    ("Ctrl+G",),
)
GALLERY_BUTTON = Command(Message("Lessons"), GALLERY.run, icon="school-outline")
OPEN_FOLDER = Command(Message("Open a folder of scenes…"), open_folder)
NEXT = _turning(Message("Next lesson"), 1, "Ctrl+PgDown", "chevron-right")
PREVIOUS = _turning(Message("Previous lesson"), -1, "Ctrl+PgUp", "chevron-left")
CLICK_ON = _clicking(Message("Next step or lesson"), 1, "PgDown")
CLICK_BACK = _clicking(Message("Previous step or lesson"), -1, "PgUp")
EDIT_NOTES = Command(
    Message("Write notes for this scene…"),
    lambda window: NotesDialog(window, window.workspace).open(),
)
SHOW_NOTES = Command(
    Message("Show the notes"),
    lambda window: window.workspace.display.toggle("notes"),
    ("N",),
    checked=lambda window: window.workspace.display.notes and not _has_no_notes(window.workspace),
    blocked=_has_no_notes,
)
CHART: Menu = Menu(
    Message("Chart beside the points"),
    [_chart(Message("No chart"), None), *(_chart(it, name) for name, it in CHART_TITLES.items())],
)
_EACH = [
    Command(Message(each.title), partial(open_lesson, lesson=each)) for each in lessons().values()
]

MENU = Menu(
    Message("&Lessons"),
    [
        *(GALLERY, Menu(Message("Go to a lesson"), _EACH), OPEN_FOLDER, None),
        *(NEXT, PREVIOUS, CLICK_ON, CLICK_BACK, None),
        *(EDIT_NOTES, SHOW_NOTES, CHART),
    ],
)
