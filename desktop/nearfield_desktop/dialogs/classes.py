"""Adding, renaming, recolouring and deleting classes."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QLineEdit, QToolButton, QWidget

from nearfield.messages import Message
from nearfield.scene import edits
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.render.marks import swatch
from nearfield_desktop.state.workspace import Workspace
from nearfield_desktop.text import as_tooltip, tr
from nearfield_desktop.widgets import ui
from nearfield_desktop.widgets.sketch_view import colour_of

MOST_LISTED = 200  # a label column may have far more values than anyone would paint with


class ClassesDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, Message("Classes"))
        self._workspace, self._dataset = workspace, workspace.scene.dataset
        self.names: list[QLineEdit] = []
        self._swatches: list[QToolButton] = []
        self._deleted: set[int] = set()
        self._rows = ui.column(spacing=4)
        for code in range(min(len(self._dataset.classes), MOST_LISTED)):
            self._add_row(code)
        add = ui.link(tr("Add a class"), self.add_class)
        scroll = ui.scrolling(ui.panel(ui.column(self._rows, ui.row(add, None), None)))
        self.lay_out(scroll, confirm=Message("OK"))
        self.resize(340, 320)

    def add_class(self) -> None:
        self._dataset = edits.add_class(self._dataset)
        if len(self._dataset.classes) <= MOST_LISTED:
            self._add_row(len(self._dataset.classes) - 1)
            self.names[-1].setFocus()
            self.names[-1].selectAll()

    def recolour(self, code: int, colour: QColor) -> None:
        self._dataset = edits.recolour_class(self._dataset, code, colour.name())
        self._swatches[code].setIcon(swatch(colour.name(), code))

    def confirm(self) -> None:
        dataset, workspace = self._dataset, self._workspace
        for code in sorted(self._deleted, reverse=True):
            dataset = edits.delete_class(dataset, code)
        names = [name.text() for code, name in enumerate(self.names) if code not in self._deleted]
        dataset = edits.rename_classes(dataset, names)
        if self._deleted:  # what was chosen by its code would now be another class
            workspace.select(None)
            workspace.display.list_rows(None)
        workspace.edit_classes(Message("Edit classes"), dataset)

    def _delete(self, code: int) -> None:
        self._deleted.add(code)
        if line := self.names[code].parentWidget():
            line.hide()

    def _add_row(self, code: int) -> None:
        colour = ui.button(text=tr("Colour"))
        colour.setIcon(swatch(colour_of(code, self._dataset.colours), code))
        colour.setToolTip(as_tooltip(tr("Choose a colour")))
        colour.clicked.connect(lambda: self._ask_for_colour(code))
        self._swatches.append(colour)
        self.names.append(ui.line_edit(self._dataset.classes[code], tr("Name")))
        title = tr("Delete {name}", name=self._dataset.classes[code])
        delete = ui.icon_button(title, "trash-can-outline", lambda: self._delete(code))
        delete.setToolTip(as_tooltip(tr("Delete this class. Its points stay, unlabelled.")))
        self._rows.addWidget(ui.panel(ui.row(colour, self.names[-1], delete, spacing=4)))

    def _ask_for_colour(self, code: int) -> None:
        dialog = QColorDialog(QColor(colour_of(code, self._dataset.colours)), self)
        dialog.colorSelected.connect(lambda colour: self.recolour(code, colour))
        dialog.open()
