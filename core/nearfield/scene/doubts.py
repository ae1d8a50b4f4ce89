"""Questions that only the user can answer, for the window and the command line alike."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from shlex import quote

from nearfield.messages import Message
from nearfield.scene.scene import Scene

DECIMAL_MARKS = {"point": ".", "comma": ","}  # as the command line names them


@dataclass(frozen=True)
class Answer:
    title: Message
    change: Callable[[Scene], Scene] | None = None  # None leaves the reading that was taken
    option: str = ""  # the same change, on the command line


@dataclass(frozen=True)
class Doubt:
    key: str  # by which a scene remembers that it was answered
    question: Message  # and the reading that was taken
    answers: tuple[Answer, ...]

    def answered(self, scene: Scene, answer: Answer) -> Scene:
        return settled(answer.change(scene) if answer.change else scene, self.key)


def settled(scene: Scene, key: str) -> Scene:
    panes = (replace(one, settled=tuple(sorted({*one.settled, key}))) for one in scene.panes)
    return replace(scene, panes=tuple(panes))


def option(flag: str, value: str) -> str:
    """Spell an option so that it can be pasted into a shell, and runs nothing there."""
    if re.fullmatch(r"\w[\w.=-]*", value):
        return f"{flag} {value}"
    return f'{flag} "{value}"' if re.fullmatch(r'[^"$`\\!]*', value) else f"{flag} {quote(value)}"


def reading_option(keyword: str, value: object = True) -> str:
    """Spell a keyword of `read_table` as an option."""
    flag = "--" + "no-" * (value is False) + keyword.replace("_", "-")
    words = {mark: word for word, mark in DECIMAL_MARKS.items()}
    return flag if isinstance(value, bool) else option(flag, words.get(str(value), str(value)))
