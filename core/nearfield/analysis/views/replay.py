"""The learning of a distance, done again in order to be watched."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.examples import Split
from nearfield.analysis.space import Space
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
    _places: dict[int, Floats] = field(default_factory=dict)  # of the two stages last on show

    @classmethod
    def of(cls, split: Split, model: Model) -> "Replay":
        task, rows = split.task, split.rows
        stages = tuple(stages_from_the_best(task.inputs, task.sources, task.y, task.folds))[::-1]
        if is_sample := len(rows) > MOST_ROWS:
            task, rows = task.sample(MOST_ROWS), rows[task.sampled_rows(MOST_ROWS)]
        k = min(model.n_neighbors, task.folds.fewest_training_rows)
        voter = type(model)(**model.get_params()).set_params(n_neighbors=k)
        predicted = np.array([task.validator(stage).predict(voter) for stage in stages])
        return cls(stages, tuple(map(task.score, predicted)), rows, predicted, is_sample)

    def risen(self, final: Projection, position: float) -> Projection:
        """Return the scored rows at the heights of their predictions at a position."""
        before, share = divmod(position, 1)
        if position >= len(self.stages) - 1:
            return final
        xy, (start, end) = final.xy.copy(), self.predicted[int(before) :][:2]
        xy[self.rows, 1] = start + share * (end - start)
        return replace(final, xy=xy, frame=final.extent)

    def moved(self, space: Space, final: Projection, position: float) -> Projection:
        """Return the rows as they lay at a position among the stages, in the final one's frame."""
        before, share = divmod(position, 1)
        if final.plane is None or position >= len(self.stages) - 1:
            return final
        near = int(before), int(before) + 1
        kept = {at: xy for at, xy in self._places.copy().items() if at in near}
        for at in set(near) - set(kept):
            kept[at] = _turned_towards(final.xy, self.stages[at].embedding.transform(space.inputs))
        self._places.clear()
        self._places.update(kept)
        start, end = (kept[at] for at in near)
        names = Message("PC{number}", number=1), Message("PC{number}", number=2)
        return replace(final, xy=start + share * (end - start), names=names, frame=final.extent)


def _turned_towards(xy: Floats, places: Floats) -> Floats:
    """Return the places' own two main axes, turned to match `xy` as well as they can.

    The final axes would pick out the classes from the very start, which that distance does not.
    """
    own = places[:, :2] - places[:, :2].mean(axis=0)
    left, _, right = np.linalg.svd(own.T @ xy)
    return np.asarray(own @ (left @ right) + xy.mean(axis=0))
