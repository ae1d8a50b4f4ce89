"""What every mode's result has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import Projection, on_finished_map, project, shows_map
from nearfield.messages import Message
from nearfield.scene.doubts import Doubt
from nearfield.scene.settings import Pane, View

# Remembering the last value of each stage, so that a change repeats only what it affects.


Value = TypeVar("Value")


class Memo:
    """One slot a name, for use by one thread at a time."""

    def __init__(self) -> None:
        self._slots: dict[str, tuple[tuple[object, ...], Any]] = {}

    def call(self, name: str, function: Callable[..., Value], *arguments: object) -> Value:
        """Return `function(*arguments)`, computed only if the arguments changed since last time.

        Arrays count as the same only if they are the same object.
        """
        if not self.holds(name, *arguments):
            self._slots.pop(name, None)  # free the old value before making the new
            self._slots[name] = arguments, function(*arguments)
        return cast(Value, self._slots[name][1])

    def last(self, name: str) -> Any:
        """Return the value that is held, whatever it was computed from, or else None."""
        return self._slots[name][1] if name in self._slots else None

    def holds(self, name: str, *arguments: object) -> bool:
        """Say whether `call` would return at once."""
        return name in self._slots and _same(self._slots[name][0], arguments)


def _same(these: tuple[object, ...], those: tuple[object, ...]) -> bool:
    return len(these) == len(those) and all(
        a is b or (not isinstance(a, np.ndarray) and type(a) is type(b) and a == b)
        for a, b in zip(these, those, strict=True)
    )


# What every mode's result has.


@dataclass(frozen=True, eq=False)
class Result:
    """A pane's answer so far. As it stands, it is the points alone, with no model yet."""

    pane: Pane  # the inputs that it answers
    space: Space
    hint: Message | None = None  # why there can be no model
    finished: bool = False

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """What it leaves for the user to settle. This is read on the GUI thread."""
        return ()

    def named(self, pane: Pane) -> Pane:
        """Return the pane with the names that this result inherits, unless it has its own."""
        return pane

    def projection(self, view: View, memo: Memo) -> Projection:
        if shows_map(self.space, view):
            return memo.call("projection", on_finished_map, self.space)
        return memo.call("projection", project, self.space, view.columns)
