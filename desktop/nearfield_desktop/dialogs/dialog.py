"""What the dialogs share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QWidget

from nearfield.messages import InputError, Message
from nearfield_desktop import preferences
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui

FileKinds = Mapping[Message, Sequence[str]]  # each kind's title, and its endings with their dots
Act = tuple[Message, Callable[[], object]]  # a button's title, and what follows a click


class Dialog(QDialog):
    """Show it with `open()`. If `confirm` refuses, the reason appears and the dialog stays."""

    def __init__(self, parent: QWidget, title: Message) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = ui.label(kind="problem", wrap=True)
        self.problem.setMargin(8)
        self.problem.hide()
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self._try_to_confirm)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(parent.activateWindow)  # not every window system hands the keys back

    def lay_out(self, *items: ui.Item, confirm: Message, can_cancel: bool = True) -> None:
        self.buttons.addButton(tr(confirm), QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        if can_cancel:
            self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        items = (*items, self.problem, self.buttons)
        self.setLayout(ui.column(*items, spacing=12, margins=(18, 16, 18, 14)))

    def add_destructive(self, title: Message, then: Callable[[], object]) -> None:
        """Add a button that closes the dialog and goes on at the cost of some work."""
        button = self.buttons.addButton(tr(title), QDialogButtonBox.ButtonRole.DestructiveRole)
        button.clicked.connect(self.reject)
        button.clicked.connect(lambda: then())

    def confirm(self) -> None:
        """Do what the dialog is for, or raise `InputError`."""

    def complain(self, message: Message | None) -> None:
        ui.say(self.problem, message)

    def _try_to_confirm(self) -> None:
        try:
            self.confirm()
        except InputError as refusal:
            self.complain(refusal.message)
        else:
            self.accept()


class Question(Dialog):
    """Asks before work is lost. Enter takes the `first` way on, which should lose the least."""

    def __init__(
        self, parent: QWidget, title: Message, lines: Sequence[Message], first: Act, *others: Act
    ) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(420)
        warnings = (ui.label(tr(line), "muted", wrap=True) for line in lines[1:])
        self.lay_out(ui.label(tr(lines[0]), wrap=True), *warnings, confirm=first[0])
        self.accepted.connect(lambda: first[1]())
        for other in others:
            self.add_destructive(*other)


def ask_to_read(
    parent: QWidget, title: Message, kinds: FileKinds, then: Callable[[Path], object]
) -> None:
    dialog = _file_dialog(parent, title, kinds, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_for_folder(parent: QWidget, title: Message, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, {}, then)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_to_write(
    parent: QWidget, title: Message, kinds: FileKinds, stem: str, then: Callable[[Path], object]
) -> None:
    """Suggest `stem` with the first kind's ending. A name without one gets the chosen kind's."""
    offered = [ending for endings in kinds.values() for ending in endings]

    def write(path: Path) -> None:
        typed = path.with_suffix("")
        if typed.suffix.lower() not in offered or path.suffix.lower() not in offered:
            then(path)
        elif not typed.exists():  # the system's dialog added the filter's ending to another
            then(typed)
        else:  # so that it asks before replacing that file
            own = {kind: ends for kind, ends in kinds.items() if typed.suffix.lower() in ends}
            ask_to_write(parent, title, own, typed.stem, then)

    dialog = _file_dialog(parent, title, kinds, write)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    endings = dict(zip(dialog.nameFilters(), (each[0] for each in kinds.values()), strict=True))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen]))
    first = next(iter(endings.values()))
    dialog.setDefaultSuffix(first)
    dialog.selectFile(stem + first)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: Message, kinds: FileKinds, then: Callable[[Path], object]
) -> QFileDialog:
    def chosen() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences.visit(path)
        then(path)

    dialog = QFileDialog(parent, tr(title), preferences.folder())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own Chinese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))
    dialog.setNameFilters([f"{tr(kind)} (*{' *'.join(ends)})" for kind, ends in kinds.items()])
    dialog.finished.connect(parent.activateWindow)
    dialog.accepted.connect(chosen)
    return dialog
