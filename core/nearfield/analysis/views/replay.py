"""The learning of a distance, done again in order to be watched."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.examples import Split
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Rows
from nearfield.messages import Message
from nearfield.neighbors.validation import Model
from nearfield.tuning.learning import Learning, stages_from_the_best

MOST_ROWS = 3000  # that each stage is scored on


@dataclass(frozen=True, eq=False)
class Replay:
    """The distance at each check of its learning, with the held-out score that it had then."""

    stages: tuple[Learning, ...]
    scores: tuple[float, ...]  # accuracies, or values of R²
    rows: Rows  # of the space, on which they were taken
    predicted: NDArray[Any]  # [stages, rows]
    is_sample: bool
    inputs: Floats  # of all the space's rows

    @classmethod
    def of(cls, split: Split, model: Model) -> "Replay":
        task, rows = split.task, split.rows
        stages = tuple(stages_from_the_best(task.inputs, task.sources, task.y, task.folds))[::-1]
        if is_sample := len(rows) > MOST_ROWS:
            task, rows = task.sample(MOST_ROWS), rows[task.sampled_rows(MOST_ROWS)]
        k = min(model.n_neighbors, task.folds.fewest_training_rows)
        voter = replace(model, n_neighbors=k)
        predicted = np.array([task.validator(stage).predict(voter) for stage in stages])
        scores = tuple(map(task.score, predicted))
        return cls(stages, scores, rows, predicted, is_sample, split.examples.space.with_gaps)

    def at(self, position: float, final: Projection) -> Projection:
        """Return the rows as they lay at a position among the stages, in the final one's frame.

        Classes move on the plane. Amounts stand at the heights of their predictions.
        """
        are_classes = self.predicted.dtype.kind == "i"
        if position >= len(self.stages) - 1 or (are_classes and final.plane is None):
            return final
        before, share = int(position), position % 1
        if are_classes:
            start, end = (self._places(stage, final) for stage in self.stages[before : before + 2])
            names = Message("PC{number}", number=1), Message("PC{number}", number=2)
            return replace(final, xy=start + share * (end - start), names=names, frame=final.extent)
        xy, (start, end) = final.xy.copy(), self.predicted[before : before + 2]
        xy[self.rows, 1] = start + share * (end - start)
        return replace(final, xy=xy, frame=final.extent)

    @cached_property
    def _places(self) -> Callable[[Learning, Projection], Floats]:
        return lru_cache(3)(partial(_aligned_places, self.inputs))


def _aligned_places(inputs: Floats, stage: Learning, final: Projection) -> Floats:
    """Return the rows on a stage's own two main axes, turned to match the final view (Procrustes).

    The final axes would pick out the classes from the very start, which that distance does not.
    """
    own = stage.embedding.transform(inputs)[:, :2]
    own = own - own.mean(axis=0)
    left, _, right = np.linalg.svd(own.T @ final.xy)
    return np.asarray(own @ (left @ right) + final.xy.mean(axis=0))
