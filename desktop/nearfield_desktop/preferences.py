"""What the app keeps between runs: its own folders, and the files that were last used."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings, QStandardPaths

MOST = 10


def files() -> list[Path]:
    """Return them newest first. None is looked for, as one on a lost drive would stall a menu."""
    stored = QSettings().value("recent")
    entries = stored if isinstance(stored, list) else [stored]  # Qt unwraps a list of one
    paths = (Path(entry) for entry in entries if isinstance(entry, str) and "\0" not in entry)
    return [path for path in paths if path.is_absolute()][:MOST]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *files()])
    QSettings().setValue("recent", [str(each) for each in paths][:MOST])
    visit(path)


def forget() -> None:
    QSettings().remove("recent")


def folder() -> str:
    """Return where a file dialog starts."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    first = documents if Path(documents).is_dir() else str(Path.home())
    return str(QSettings().value("folder", first))


def visit(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def private_folder(name: str) -> Path:
    """Return a folder that only this user can read, making it if need be."""
    root = os.environ.get("NEARFIELD_STATE_DIR") or platformdirs.user_state_dir("nearfield", False)
    folder = Path(root) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
