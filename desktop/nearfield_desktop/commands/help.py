"""The Help menu."""

import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import platformdirs
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from nearfield.data.samples import SAMPLES
from nearfield.files import reason_for, replacing
from nearfield.messages import InputError, Message
from nearfield.scene.file import ENDING, MEDIA_TYPE
from nearfield_desktop.commands.command import Command, Menu, Shell
from nearfield_desktop.dialogs.dialog import Dialog
from nearfield_desktop.dialogs.manual import Manual
from nearfield_desktop.state.workspace import Notice
from nearfield_desktop.text import tr
from nearfield_desktop.widgets.layout import column, label, panel, row, scrolling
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
        _write(data / name, text)
    indexes = {"update-mime-database": "mime", "update-desktop-database": "applications"}
    for program, folder in indexes.items():
        if shutil.which(program):
            subprocess.run([program, data / folder], capture_output=True)


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            "{folder} could not be made: {reason}. Check its permissions.",
            folder=str(path.parent),
            reason=reason_for(error),
        ) from error
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def _quoted(command: Sequence[str]) -> str:
    """A desktop entry's arguments are quoted as for a shell, and then escaped as any value is."""
    arguments = (re.sub(r'(["`$\\])', r"\\\1", argument) for argument in command)
    return " ".join(f'"{argument}"' for argument in arguments).translate(_ESCAPES)


def _add(window: Shell) -> None:
    added = Notice(Message("Nearfield is now in the application menu, and opens .nearfield files."))
    window.workspace.tasks.start(
        Message("Adding Nearfield to the menu…"),
        install,
        lambda _: window.workspace.notify(added),
    )


ADD_TO_MENU = Command(
    Message("Add to the application menu"),
    _add,
    blocked=lambda window: None if sys.platform == "linux" else Message("This is for Linux."),
)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Message("About Nearfield"))
        icon = QLabel()
        icon.setPixmap(self.windowIcon().pixmap(64))
        name = column(
            label("Nearfield", "figure"),
            label(tr("Version {number}", number=version("nearfield")), "muted"),
            spacing=0,
        )
        about = tr("Paint points or open a table, and watch k-means and k-nearest neighbours run.")
        credits = (
            label(f"{tr(each.title)} · {tr(each.credit)}", "small", wrap=True)
            for each in SAMPLES.values()
        )
        self.lay_out(
            row(icon, name, None, spacing=16),
            label(about, wrap=True),
            column(*credits, spacing=4),
            confirm=Message("Close"),
            can_cancel=False,
        )
        self.setMinimumWidth(460)


class ShortcutsDialog(Dialog):
    """The list of shortcuts, read from the window's actions."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Message("Keyboard shortcuts"))
        groups = defaultdict[str, list[QAction]](list)
        for action in filter(QAction.shortcuts, parent.actions()):
            groups[action.data()].append(action)
        columns = [column(spacing=3) for _ in range(COLUMNS)]
        for title, actions in groups.items():
            shortest = min(columns, key=lambda each: each.count())
            shortest.addWidget(label(title, "strong"))
            for action in actions:
                shortest.addLayout(_line(action))
            shortest.addSpacing(12)
        for each in columns:
            each.addStretch()
        more = tr("Alt opens the menus. Tab moves through the controls, and Enter presses one.")
        content = panel(row(*columns, spacing=32, margins=(0, 0, 10, 0)))
        self.lay_out(
            scrolling(content),
            label(more, "small", wrap=True),
            confirm=Message("Close"),
            can_cancel=False,
        )
        self.resize(
            content.sizeHint().width() + 60, min(content.sizeHint().height() + 120, parent.height())
        )


def _line(action: QAction) -> QLayout:
    keys = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
    return row(label(action.iconText()), None, label("  ·  ".join(keys), "muted"), spacing=14)


def _show_manual(window: Shell) -> None:
    manual = window.findChild(Manual) or Manual(window)
    manual.show()
    manual.raise_()


MANUAL = Command(Message("Manual"), _show_manual, ("F1",))
SHORTCUTS = Command(
    Message("Keyboard shortcuts"), lambda window: ShortcutsDialog(window).open(), ("?",)
)
ABOUT = Command(
    Message("About Nearfield"),
    lambda window: AboutDialog(window).open(),
    role=QAction.MenuRole.AboutRole,
)

MENU = Menu(Message("&Help"), [MANUAL, SHORTCUTS, None, ADD_TO_MENU, ABOUT])
