"""A space's points as the working writes them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearfield.analysis.rows import point_names
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Mask
from nearfield.charts.numbers import Notation
from nearfield.messages import Message
from nearfield.summary.content import Quantity

DECIMALS = 2  # as books round; points that lie close together get more


@dataclass(frozen=True, eq=False)
class Writing:
    space: Space

    @cached_property
    def names(self) -> list[str]:
        return point_names(self.space)

    @cached_property
    def notation(self) -> Notation:
        spread = float(np.ptp(self.space.X[:1000])) or 1.0
        return Notation(max(DECIMALS, DECIMALS - math.floor(math.log10(spread))), grouped=False)

    def number(self, value: float) -> Quantity:
        return Quantity(float(value), self.notation)

    def place(self, row: Floats) -> str:
        return f"({', '.join(map(self.notation, row.tolist()))})"

    def point(self, row: int) -> str:
        return f"{self.names[row]} {self.place(self.space.X[row])}"

    def name_at(self, place: Floats) -> str | None:
        """Return the name of the first point that lies just there."""
        rows = np.flatnonzero((place == self.space.X).all(axis=1))
        return self.names[rows[0]] if len(rows) else None

    def names_where(self, chosen: Mask) -> str:
        return ", ".join(self.names[row] for row in np.flatnonzero(chosen))

    def note(self, *sentences: Message) -> Message:
        """Join the sentences, and add one where the model's numbers are not the Table's."""
        if np.array_equal(self.space.X[:1000], self.space.raw[:1000]):
            return Message.joined(sentences)
        prepared = Message("The features are prepared first, and these are the prepared values.")
        return Message.joined([*sentences, prepared])
