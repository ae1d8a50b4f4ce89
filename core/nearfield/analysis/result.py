"""What every mode's result has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, TypeVarTuple, cast

import numpy as np

from nearfield.analysis.space import Space
from nearfield.analysis.views.projection import Projection, on_finished_map, project, shows_map
from nearfield.messages import Message
from nearfield.metrics import EUCLIDEAN, Metric
from nearfield.scene.dataset import Dataset
from nearfield.scene.doubts import Doubt
from nearfield.scene.settings import Pane, View

Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")


class Memo:
    """The last value of each function, so that a change repeats only the stages that it affects.

    A value is filed under its function, which must not be made anew for each call, as a lambda is.
    One thread at a time may use a memo.
    """

    def __init__(self) -> None:
        self._slots: dict[object, tuple[tuple[object, ...], object]] = {}

    def call(
        self,
        function: Callable[[*Arguments], Value],
        *arguments: *Arguments,
        key: tuple[object, ...] = (),
    ) -> Value:
        """Return `function(*arguments)`, computed only if the arguments changed since last time.

        A `key` is compared in their place. Arrays are the same only if they are the same object.
        """
        key = key or arguments
        if not self.holds(function, *key):
            self._slots.pop(function, None)  # free the old value before making the new
            self._slots[function] = key, function(*arguments)
        return cast(Value, self._slots[function][1])

    def last(self, function: Callable[..., Value]) -> Value | None:
        """Return the value that is held, whatever it was computed from."""
        return cast(Value, self._slots[function][1]) if function in self._slots else None

    def holds(self, function: Callable[..., object], *key: object) -> bool:
        """Say whether `call` would return at once."""
        return function in self._slots and _same(self._slots[function][0], key)


def _same(these: tuple[object, ...], those: tuple[object, ...]) -> bool:
    return len(these) == len(those) and all(
        a is b or (not isinstance(a, np.ndarray) and type(a) is type(b) and a == b)
        for a, b in zip(these, those, strict=True)
    )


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

    @property
    def metric(self) -> Metric:
        """How it measures between the rows of its space."""
        return EUCLIDEAN

    def answers(self, dataset: Dataset, pane: Pane) -> bool:
        """Say whether it is the result of these, and not of an earlier state."""
        return (self.space.dataset, self.pane) == (dataset, pane.inputs())

    def named(self, pane: Pane) -> Pane:
        """Return the pane with the names that this result inherits, unless it has its own."""
        return pane

    def at(self, position: float, projection: Projection) -> Projection:
        """Return its projection as it was at a position on the timeline, where the rows move."""
        return projection

    def projection(self, view: View, memo: Memo) -> Projection:
        if shows_map(self.space, view):
            return memo.call(on_finished_map, self.space)
        return memo.call(project, self.space, view.columns)
