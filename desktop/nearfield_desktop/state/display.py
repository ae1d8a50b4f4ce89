"""Which parts of the window are on show. Commands change this, and the panels follow it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Self, TypeAlias

from PySide6.QtCore import QObject, Signal

from nearfield.analysis.rows import Scope
from nearfield.data.reading import read_table, read_text
from nearfield.data.table import Table
from nearfield.messages import Message
from nearfield.scene.dataset import Dataset
from nearfield.scene.opening import is_opened_table
from nearfield.scene.settings import Pane

ViewName: TypeAlias = Literal["columns", "points", "label", "summary", "table", "picture"]
Switch: TypeAlias = Literal["side_panel", "notes", "presenting", "aid"]


@dataclass(frozen=True)
class ViewTab:
    """A tab above the middle of the window. Its page is in `app/window.py`."""

    title: Message
    key: str
    # Why the data and the active pane have no such view. The tab is then hidden.
    blocked: Callable[[Dataset, Pane], Message | None] = lambda dataset, pane: None


def _needs_a_photo(dataset: Dataset, pane: Pane) -> Message | None:
    return None if dataset.photo else Message("This is for a photograph.")


def _is_table(dataset: Dataset) -> bool:
    return is_opened_table(dataset) or len(dataset.feature_columns) > 2


def _needs_knn_on_a_table(dataset: Dataset, pane: Pane) -> Message | None:
    is_offered = pane.mode == "label" or (pane.mode == "knn" and _is_table(dataset))
    return None if is_offered else Message("This is for KNN on an opened table.")


def _needs_a_table(dataset: Dataset, pane: Pane) -> Message | None:
    is_offered = _is_table(dataset) and not dataset.photo
    return None if is_offered else Message("This is for a table that you opened.")


VIEWS: dict[ViewName, ViewTab] = {
    "columns": ViewTab(Message("Columns"), "Ctrl+K", _needs_a_table),
    "points": ViewTab(Message("Points"), "Alt+1"),
    "label": ViewTab(Message("Label"), "Alt+L", _needs_knn_on_a_table),
    "summary": ViewTab(Message("Summary"), "Alt+2"),
    "table": ViewTab(Message("Table"), "Alt+3"),
    "picture": ViewTab(Message("Picture"), "Alt+4", _needs_a_photo),
}


class Display(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view: ViewName = "points"
        self.side_panel, self.notes, self.presenting = True, True, False
        self._is_crowded = False  # whether notes and settings must take turns
        self.aid = False  # whether the mode's help in choosing a setting heads the Summary
        self.rows: Scope = None  # those that the Table lists

    @property
    def shows_settings(self) -> bool:
        return self.side_panel and not (self.notes and self._is_crowded)

    def crowd(self, is_crowded: bool) -> None:
        if is_crowded != self._is_crowded:
            self._is_crowded = is_crowded
            self.changed.emit()

    @property
    def has_timeline(self) -> bool:
        return self.view in ("points", "picture")

    def show(self, view: ViewName) -> None:
        if view != self.view:
            self.view = view
            self.changed.emit()

    def list_rows(self, rows: Scope) -> None:
        if rows != self.rows:
            self.rows = rows
            self.changed.emit()

    def toggle(self, switch: Switch) -> None:
        if switch == "side_panel" and self._is_crowded and not self.shows_settings:
            self.side_panel, self.notes = True, False
        else:
            setattr(self, switch, not getattr(self, switch))
        if switch == "presenting":
            self.side_panel = not self.presenting
        self.changed.emit()


_LAYOUT = ("decimal", "header", "skip_lines", "all_rows")
# The keywords of `read_table` that make a difference to each format.
_OVERRIDES = {
    "text": ("encoding", "separator", *_LAYOUT),
    "workbook": ("sheet", "stack", *_LAYOUT),
    "arff": ("encoding",),
    "json": ("encoding",),
    "spss": ("encoding",),
    "stata": ("encoding",),
    "npz": ("sheet",),
}


@dataclass(frozen=True)
class Origin:
    """Where a table can be read again, with other choices than the reader's guesses."""

    name: str | Message
    read: Callable[..., Table]  # takes the keywords that override guesses
    overrides: tuple[str, ...]  # which of them apply
    path: Path | None = None

    @classmethod
    def of_file(cls, path: Path, kind: str = "text") -> Self:
        members = ("sheet",) * (path.suffix.lower() == ".zip")
        return cls(path.name, partial(read_table, path), _OVERRIDES.get(kind, ()) + members, path)

    @classmethod
    def of_text(cls, text: str) -> Self:
        return cls(Message("Pasted cells"), partial(read_text, text), ("separator", *_LAYOUT))
