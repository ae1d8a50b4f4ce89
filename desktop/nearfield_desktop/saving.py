"""Saving the scene, and asking before work is discarded."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from nearfield_desktop.text import tr

if TYPE_CHECKING:
    from nearfield_desktop.window import Window


def after_asking(window: "Window", then: Callable[[], object]) -> None:
    """Go on at once if nothing would be lost, or else when the user agrees."""
    if not window.workspace.document.modified:
        then()
        return
    buttons = QMessageBox.StandardButton
    box = QMessageBox(
        QMessageBox.Icon.Question, "Nearfield", tr("Discard your changes?"), parent=window
    )
    box.addButton(buttons.Discard).clicked.connect(lambda: then())
    box.addButton(buttons.Cancel)
    box.open()
