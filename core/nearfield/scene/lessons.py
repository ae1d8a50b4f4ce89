"""Lessons: scenes whose notes have buttons. Those that come with the app are TOML files.

Notes are Markdown, in which a link on a line of its own can be a "try this" button::

    [Try five neighbours](try:knn.k=5&knn.weights=distance)

Each change is a setting's path and its value, as JSON or a bare word; `+=` adds to a number. It
applies to every pane, unless the path starts with `left.` or `right.`.
"""

import functools
import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nearfield.data.reading import read_table
from nearfield.data.samples import GENERATORS, SAMPLES, balloons
from nearfield.data.table import Source, Table
from nearfield.messages import InputError
from nearfield.scene.changes import setting, with_setting
from nearfield.scene.dataset import Dataset
from nearfield.scene.scene import TEXTBOOK, Scene, is_consistent
from nearfield.scene.schema import decode, kind_at
from nearfield.scene.settings import BY_HAND, Pane
from nearfield_resources import FOLDER

_BUTTON = re.compile(r"^\[([^\[\]\n]+)\]\(try:([^\n]+)\)[ \t]*$", re.MULTILINE)
_SIDES = {"left": 0, "right": 1}


@dataclass(frozen=True)
class Experiment:
    title: str
    changes: str

    def __str__(self) -> str:
        return f"[{self.title}](try:{self.changes})"

    def applied_to(self, scene: Scene) -> Scene:
        for index, path, value in self._settings(scene):
            scene = scene.with_pane(index, with_setting(scene.panes[index], path, value))
        if not is_consistent(scene):
            raise InputError("This button's settings do not fit the data as it is now.")
        return scene

    def holds_in(self, scene: Scene) -> bool:
        """Whether the scene has these settings already."""
        try:
            wanted = {(index, path): value for index, path, value in self._settings(scene)}
        except InputError:
            return False
        return all(setting(scene.panes[at], path) == value for (at, path), value in wanted.items())

    def halves(self, scene: Scene) -> set[int]:
        """Return the indexes of the panes that it changes."""
        return {index for index, _, _ in self._settings(scene)}

    def _settings(self, scene: Scene) -> list[tuple[int, str, Any]]:
        found = []
        for change in self.changes.split("&"):
            path, _, text = change.strip().partition("=")
            side, _, rest = path.partition(".")
            indexes = [_SIDES[side]] if side in _SIDES else range(len(scene.panes))
            path, adds, _ = (rest if side in _SIDES else path).partition("+")
            if max(indexes) >= len(scene.panes):
                raise InputError("This button is for the right half. Switch Compare on.")
            try:
                kind, given = kind_at(Pane, path), _json_or_word(text)
                for index in indexes:
                    value = setting(scene.panes[index], path) + given if adds else given
                    if path == "kmeans.centres" and value:  # they are the start
                        found.append((index, "kmeans.start", BY_HAND))
                    found.append((index, path, decode(kind, value)))
            except (TypeError, ValueError, LookupError, RecursionError):
                raise InputError(
                    "“{change}” is no setting with a value that it can take.", change=change
                ) from None
        return found


def _json_or_word(text: str) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return text


def blocks(notes: str) -> list[str | Experiment]:
    """Split notes into stretches of Markdown and the buttons between them."""
    pieces = _BUTTON.split(notes)
    found: list[str | Experiment] = [pieces[0].strip()]
    for title, changes, prose in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        found += [Experiment(title, changes), prose.strip()]
    return [block for block in found if block]


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    title: str
    notes: str
    data: Mapping[str, Any]
    panes: list[Mapping[str, Any]]
    heading: str = ""  # in the gallery, of this lesson and those after it

    def scene(self, translate: Callable[[str], str] = str) -> Scene:
        """Return the lesson's scene, with its title and each paragraph as `translate` words it."""
        paragraphs = [f"### {translate(self.title)}"]
        for block in self._paragraphs():
            paragraphs.append(
                str(replace(block, title=translate(block.title)))
                if isinstance(block, Experiment)
                else translate(block)
            )
        textbook = {"start": TEXTBOOK.start, "refine": TEXTBOOK.refine}
        given = [{**pane, "kmeans": textbook | pane.get("kmeans", {})} for pane in self.panes]
        dataset, panes = Dataset.of(self._table()), decode(tuple[Pane, ...], given)
        if not dataset.photo:  # which waits at its result
            panes = tuple(with_setting(pane, "view.opens_paused", True) for pane in panes)
        return Scene(dataset, panes, "\n\n".join(paragraphs))

    def texts(self) -> list[str]:
        """Return all that there is to translate."""
        return [
            *filter(None, [self.heading, self.title]),
            *(each if isinstance(each, str) else each.title for each in self._paragraphs()),
        ]

    def _paragraphs(self) -> Iterator[str | Experiment]:
        for block in blocks(self.notes):
            if isinstance(block, Experiment):
                yield block
            else:
                yield from (" ".join(paragraph.split()) for paragraph in block.split("\n\n"))

    def _table(self) -> Table:
        data = self.data
        if "generator" in data:
            return GENERATORS[data["generator"]].make(data["size"], data["noise"], data["seed"])
        if data.get("picture") == "balloons":
            return balloons()
        if "sample" in data:
            table = SAMPLES[data["sample"]].load()
            return Table(table.columns[:-1], table.source) if data.get("unlabelled") else table
        table = read_table(self.path.with_name(data["file"]), roles=data.get("roles"))
        return replace(table, source=Source())  # made-up points, and no file of the user's


@functools.cache
def lessons() -> dict[str, Lesson]:
    """Return the lessons in order, by their files' names without the leading number."""
    return {
        path.stem.partition("-")[2]: Lesson(path, **tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted((FOLDER / "lessons").glob("*.toml"))
    }
