"""The files that were last opened or saved."""

from pathlib import Path

from PySide6.QtCore import QSettings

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


def forget() -> None:
    QSettings().remove("recent")
