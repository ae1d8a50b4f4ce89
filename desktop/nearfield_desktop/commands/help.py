"""The Help menu."""

import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version

import platformdirs
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel, QLayout

from nearfield.data.samples import SAMPLES
from nearfield.files import replacing
from nearfield.messages import Message
from nearfield.scene.file import ENDING, MEDIA_TYPE
from nearfield_desktop.commands.command import Command, Menu, Shell
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.dialogs.manual import Manual
from nearfield_desktop.state.workspace import Notice
from nearfield_desktop.text import tr
from nearfield_desktop.widgets import ui
from nearfield_resources import FOLDER

COLUMNS = 3  # of the list of shortcuts

# These add Nearfield to the Linux application menu, and associate scenes with it.
_ENTRY = f"""\
[Desktop Entry]
Type=Application
Name=Nearfield
Comment=Watch k-means and k-nearest neighbours run
Exec={{command}} %f
Icon=nearfield
Categories=Science;DataVisualization;
MimeType={MEDIA_TYPE};
StartupWMClass=Nearfield
"""
_FILE_TYPE = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MEDIA_TYPE}">
    <comment>Nearfield scene</comment>
    <icon name="nearfield"/>
    <glob pattern="*{ENDING}"/>
  </mime-type>
</mime-info>
"""
_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\t": r"\t", "\r": r"\r", "%": "%%"})


def launcher() -> list[str]:
    """Return the command that starts this very copy, be it the bundle or a pip install."""
    if getattr(sys, "frozen", False):
        return [sys.executable]
    return [sys.executable, "-P", "-m", "nearfield_desktop"]  # -P: no code from a scene's folder


def install() -> None:
    """Write the entry, the icon and the file type for this user."""
    data = platformdirs.user_data_path()
    files = {
        "applications/nearfield.desktop": _ENTRY.format(command=_quoted(launcher())),
        "icons/hicolor/scalable/apps/nearfield.svg": (FOLDER / "icons/nearfield.svg").read_text(),
        "mime/packages/nearfield.xml": _FILE_TYPE,
    }
    for name, text in files.items():
        with suppress(OSError):  # `replacing` reports the failure
            (data / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(data / name) as temporary:
            temporary.write_text(text, encoding="utf-8")
    indexes = {"update-mime-database": "mime", "update-desktop-database": "applications"}
    for program, folder in indexes.items():
        if shutil.which(program):
            subprocess.run([program, data / folder], capture_output=True)


def _quoted(command: Sequence[str]) -> str:
    """A desktop entry's arguments are quoted as for a shell, and then escaped as any value is."""
    arguments = (re.sub(r'(["`$\\])', r"\\\1", argument) for argument in command)
    return " ".join(f'"{argument}"' for argument in arguments).translate(_ESCAPES)


def _add(window: Shell) -> None:
    added = Notice(Message("Nearfield is now in the application menu, and opens .nearfield files."))
    title, workspace = Message("Adding Nearfield to the menu…"), window.workspace
    workspace.tasks.start(title, install, lambda _: workspace.notify(added))


ADD_TO_MENU = Command(
    Message("Add to the application menu"),
    _add,
    blocked=lambda workspace: None if sys.platform == "linux" else Message("This is for Linux."),
)


def _page(window: Shell, title: Message, *items: ui.Item) -> Dialog:
    """Return a dialog that is only there to be read."""
    dialog = Dialog(window, title)
    dialog.lay_out(*items, confirm=Message("Close"), can_cancel=False)
    dialog.setMinimumWidth(460)
    return dialog


def _show_about(window: Shell) -> None:
    icon = QLabel(pixmap=window.windowIcon().pixmap(64))
    number = ui.label(tr("Version {number}", number=version("nearfield")), "muted")
    heading = ui.row(
        icon, ui.column(ui.label("Nearfield", "figure"), number, spacing=0), None, spacing=16
    )
    about = tr("Paint points or open a table, and watch k-means and k-nearest neighbours run.")
    credits = "\n".join(f"{tr(each.title)} · {tr(each.credit)}" for each in SAMPLES.values())
    texts = ui.label(about, wrap=True), ui.label(credits, "small", wrap=True)
    _page(window, Message("About Nearfield"), heading, *texts).open()


def _show_shortcuts(window: Shell) -> None:
    """List the keys of the window's actions, under the names of their menus."""
    groups = defaultdict[str, list[QAction]](list)
    for action in filter(QAction.shortcuts, window.actions()):
        groups[action.data()].append(action)
    columns = [ui.column(spacing=3) for _ in range(COLUMNS)]
    for title, actions in groups.items():
        shortest = min(columns, key=lambda each: each.count())
        shortest.addWidget(ui.label(title, "strong"))
        for action in actions:
            shortest.addLayout(_line(action))
        shortest.addSpacing(12)
    columns = [ui.column(each, None) for each in columns]
    content = ui.panel(ui.row(*columns, spacing=32, margins=(0, 0, 10, 0)))
    more = tr("Alt opens the menus. Tab moves through the controls, and Enter presses one.")
    items, size = (ui.scrolling(content), ui.label(more, "small", wrap=True)), content.sizeHint()
    dialog = _page(window, Message("Keyboard shortcuts"), *items)
    dialog.resize(size.width() + 60, min(size.height() + 120, window.height()))
    dialog.open()


def _line(action: QAction) -> QLayout:
    keys = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
    return ui.row(
        ui.label(action.iconText()), None, ui.label("  ·  ".join(keys), "muted"), spacing=14
    )


def _show_manual(window: Shell) -> None:
    manual = window.findChild(Manual) or Manual(window)
    manual.show()
    manual.raise_()


MANUAL = Command(Message("Manual"), _show_manual, ("F1",))
SHORTCUTS = Command(Message("Keyboard shortcuts"), _show_shortcuts, ("?",))
ABOUT = Command(Message("About Nearfield"), _show_about, role=QAction.MenuRole.AboutRole)

MENU = Menu(Message("&Help"), [MANUAL, SHORTCUTS, None, ADD_TO_MENU, ABOUT])
