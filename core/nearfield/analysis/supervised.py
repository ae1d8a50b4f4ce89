"""What the results of KNN and regression share, and how they are put into words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from nearfield.analysis.cross_validation import CrossValidator, ValidationCurve
from nearfield.analysis.examples import Examples
from nearfield.analysis.result import Result
from nearfield.arrays import Floats, Rows
from nearfield.data.column import Column
from nearfield.data.reading.traits import plain_name
from nearfield.data.table import Table
from nearfield.messages import InputError, Message, listed
from nearfield.metrics import METRICS
from nearfield.neighbors.vote import WEIGHTS
from nearfield.scene.settings import NeighbourSettings

SHARES_SAMPLE = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class Score:
    """What came of predicting rows without their folds."""

    rows: Rows  # of the space, ascending: one for all its copies, and a sample of a large table
    margin: float | None  # with a sample, the half-width of the score's 95% interval

    def lines(self) -> list[Message]:
        """Return the score, and then what to compare it with."""
        raise NotImplementedError


Scored = TypeVar("Scored", bound=Score)


@dataclass(frozen=True, eq=False, kw_only=True)
class Supervised(Result):
    """A model of the rows whose answer is known. Its space carries any learned weights."""

    examples: Examples
    judge: CrossValidator
    settings: NeighbourSettings  # those in use: tuning's choices, and an automatic width
    is_tuned: bool = False
    copies: int = 0  # known rows that repeat an earlier one; counted with the score
    score: Score | Message | None = None  # or why there is none; it comes after `finished`

    @property
    def training(self) -> Rows:
        """The rows of the space that the model holds."""
        return self.examples.training

    @property
    def target_name(self) -> str:
        column = self.examples.column
        return "label" if column is None else self.space.dataset.table.names[column]

    @cached_property
    def column_weights(self) -> dict[str, float]:
        """Each column's learned weight, as a share of them all, largest first.

        It is how far apart the column puts two rows that differ in it, whatever its encoding.
        """
        space = self.space
        if space.recipe.weights is None:
            return {}
        pairs = np.random.default_rng(0).choice(self.training, (2, SHARES_SAMPLE))
        used, starts = np.unique(space.recipe.sources, return_index=True)
        gaps = np.add.reduceat(np.abs(space.X[pairs[0]] - space.X[pairs[1]]), starts, axis=1)
        weights = gaps.sum(axis=0) / np.maximum(np.count_nonzero(gaps, axis=0), 1)
        names, total = space.dataset.table.names, weights.sum() or 1.0
        order = np.argsort(-weights, kind="stable")
        return {names[space.columns[used[at]]]: float(weights[at] / total) for at in order}

    def curve(self) -> ValidationCurve:
        """Cross-validate the model at each k, or each span. This is work for a worker."""
        raise NotImplementedError

    def choices(self) -> Message:
        """Word the settings that tuning chooses."""
        settings = self.settings
        return Message(
            "k = {k}, distance: {metric}, weights: {weights}",
            k=settings.k,
            metric=METRICS[settings.metric].title,
            weights=WEIGHTS[settings.weights].title,
        )

    def score_on(self, other: Table, predicted: Column) -> list[Message]:
        """Word how well another table's rows were predicted, if it holds their answers."""
        name = plain_name(self.target_name)
        truth = next((each for each in other.columns if plain_name(each.name) == name), None)
        score = None if truth is None else self._score_against(truth, predicted)
        return [score] if score else []

    def target_notes(self) -> list[Message]:
        """Word what was assumed about the target's values."""
        return []

    def _score_against(self, truth: Column, predicted: Column) -> Message | None:
        raise NotImplementedError


def score_or_reason(score: Callable[[], Scored]) -> Scored | Message:
    try:
        return score()
    except InputError as refusal:
        return refusal.message


def sample_margin(judge: CrossValidator, parts: Floats) -> float | None:
    """Return the 95% margin of a mean of `parts`, if they come from a sample of the rows."""
    if len(parts) == len(judge.rows):
        return None
    return float(1.96 * parts.std() / np.sqrt(len(parts)))


def outcome_lines(result: Result) -> list[Message]:
    """Return what was predicted, how, and how well. A mode without a target has none of this."""
    if not isinstance(result, Supervised):
        return []
    target = Message("Target: {name}.", name=result.target_name)
    return [target, *tuning_lines(result), *score_lines(result)]


def tuning_lines(result: Supervised) -> list[Message]:
    if not result.is_tuned:
        return []
    columns = Message("Learning a weight for each column did not help.")
    if weights := result.column_weights:
        columns = Message("Columns by their weight: {names}.", names=listed(list(weights)))
    return [Message("Tuned: {choices}.", choices=result.choices()), columns]


def score_lines(result: Supervised) -> list[Message]:
    """Return the score, what to compare it with, and what it was measured on."""
    score = result.score
    lines = score.lines() if isinstance(score, Score) else [score] if score else []
    if isinstance(score, Score) and (subjects := result.judge.subjects):
        lines.append(
            Message("Each “{name}” is predicted without any of its own rows.", name=subjects.name)
        )
    copies = Message("Rows that are copies of another, and count once: {n:,}.", n=result.copies)
    return [*lines, *[copies] * bool(result.copies), *result.target_notes()]
