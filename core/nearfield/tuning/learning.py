"""Learning the distance: one member for each fold, blind to that fold, and then all joined.

It is neighbourhood component analysis, trained on batches as in ModernNCA (Ye et al., 2024), but
with one linear layer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Mask, Rows
from nearfield.kernels.neighbors.types import DIMENSIONS, Singles
from nearfield.neighbors.folds import Folds
from nearfield.neighbors.targets import unit_of
from nearfield.parallel import checkpoint, map_items
from nearfield.tuning.embedding import Embedding, encoded, fit_encoding, projected

if TYPE_CHECKING:
    from nearfield.kernels.neighbors.learning import TrainingSet

BATCH, QUERIES = 512, 128  # rows in a step, and how many of them pick among the others
RATE, START = 0.01, 0.125  # of the matrix, and the deviation of its first values
# With fewer rows the matrix would overfit them before the gains have moved. So it slows
# down, and starts wider, which is nearer to the plain distance.
ENOUGH_ROWS, SLOWEST = 2000, 0.3
FIRST_CHECKS, CHECK_EVERY = (2, 5, 10, 15, 20, 30, 40), 20
PATIENCE, MOST_STEPS = 60, 400  # up to USUAL_ROWS; past that they grow with the root of the rows
USUAL_ROWS, MOST_ROWS, MOST_CELLS = 4000, 100_000, 32_000_000
CHECKED_QUERIES, CHECKED_ROWS = 3000, 2048  # held out in all the folds, and picked among in each
MOST_JOINED, JOINING_ROWS = 10, 2048
MANY_SOURCES = 100  # among more, the gains would not find a few telling ones in time
TAIL = 4.0  # deviations from which a target counts on a log scale


@dataclass(frozen=True, eq=False)
class Learning:
    """A distance after some steps of learning.

    Attributes
    ----------
    embedding : Embedding
        The members, joined.
    members : ndarray of shape (folds, inputs, 16)
        For each fold, the matrix that was learned without it.
    steps : int
    """

    embedding: Embedding
    members: Singles
    steps: int

    def member(self, fold: int) -> Embedding:
        return Embedding(self.embedding.encoding, self.members[fold])


def learn(
    X: Floats, sources: Rows, y: NDArray[Any], folds: Folds, seed: int | None = 0
) -> Learning:
    """Learn from rows whose gaps are NaN. `y` holds class numbers, or amounts as floats.

    All members advance together, and stop at the step with the least held-out loss.
    """
    return next(stages_from_the_best(X, sources, y, folds, seed))


def stages_from_the_best(
    X: Floats, sources: Rows, y: NDArray[Any], folds: Folds, seed: int | None = 0
) -> Iterator[Learning]:
    """Learn, and yield the distance at the best check, and then at each one before it."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(X))[:MOST_ROWS]
    encoding = fit_encoding(X[order[: MOST_CELLS // 4 // X.shape[1]]], sources)
    order = order[: MOST_CELLS // len(encoding.columns)]
    inputs, targets = encoded(encoding, X[order]), learning_targets(y[order])
    _, gain_of = np.unique(encoding.sources, return_inverse=True)
    data = kernels.neighbors.learning.TrainingSet(inputs, gain_of, targets, y.dtype.kind == "i")
    trainees = [
        _Trainee(data, folds.fold_of_row[order] == fold, len(folds), own)
        for fold, own in enumerate(random.spawn(len(folds)))
    ]
    growth = max(1.0, len(order) / USUAL_ROWS) ** 0.5
    every, limit = round(CHECK_EVERY * growth), round(MOST_STEPS * growth)
    steps = [0, *FIRST_CHECKS, *range(FIRST_CHECKS[-1] + every, limit + 1, every)]
    history, best, least = [], 0, np.inf
    for check, step in enumerate(steps):
        checkpoint(step / limit)
        loss = sum(map_items(partial(_Trainee.loss_at, step=step), trainees))
        history.append(np.array([each.member.average for each in trainees]))
        if loss < least:
            best, least = check, loss
        if step - steps[best] >= PATIENCE * growth:
            break
    for check in range(best, -1, -1):
        matrix = _joined(inputs[:JOINING_ROWS], history[check][:MOST_JOINED])
        yield Learning(Embedding(encoding, matrix), history[check], steps[check])


def learning_targets(y: NDArray[Any]) -> Singles:
    """Return class numbers, or amounts with a deviation of 1 and a heavy tail drawn in."""
    if y.dtype.kind == "i":
        return y.astype(np.float32)
    centred = (y - np.median(y)) / unit_of(y)
    deviation = centred.clip(*np.quantile(centred, (0.01, 0.99))).std() or centred.std() or 1.0
    tamed = np.arcsinh(centred / (TAIL * deviation))
    return np.asarray((tamed - tamed.mean()) / (tamed.std() or 1.0), np.float32)


class _Trainee:
    """One member as it learns, with its own stream of random numbers."""

    def __init__(
        self, data: "TrainingSet", is_held_out: Mask, folds: int, random: np.random.Generator
    ) -> None:
        module, gain_of = kernels.neighbors.learning, data.sources
        self._data, self._random, self._done = data, random, 0
        rows = np.flatnonzero(~is_held_out)
        self.held_out = np.flatnonzero(is_held_out)[: CHECKED_QUERIES // folds + 1]
        self._picked = rows[:CHECKED_ROWS].copy()
        pace = float(np.clip(np.sqrt(len(rows) / ENOUGH_ROWS), SLOWEST, 1))
        self._rate = RATE * pace
        start = random.normal(0, START / pace**0.75, (len(gain_of), DIMENSIONS)).astype(np.float32)
        matrix = np.zeros((3, start.size), np.float32)
        matrix[0] = start.ravel()
        average = start * module.STRETCH
        gains = np.zeros((3, gain_of.max() + 1), np.float32)
        if gains.shape[1] > MANY_SOURCES:
            gains[0] = _first_gains(data, self._picked)
            average *= np.exp(gains[0, gain_of, None])
        self.member = module.Member(rows, matrix, gains, average)

    def loss_at(self, step: int) -> float:
        """Learn up to this step, and return the loss of the rows that are held out."""
        module, member = kernels.neighbors.learning, self.member
        inputs, _, targets, are_classes = self._data
        size = min(BATCH, len(member.rows))
        while self._done < step and size > 1:
            checkpoint()
            draws = self._random.random((min(CHECK_EVERY, step - self._done), size))
            module.advance(member, self._data, draws, min(QUERIES, size), self._done, self._rate)
            self._done += len(draws)
        asking, picked = self.held_out, self._picked
        queries, places = (projected(inputs, member.average, rows) for rows in (asking, picked))
        return module.held_out_loss(queries, targets[asking], places, targets[picked], are_classes)


def _first_gains(data: "TrainingSet", rows: Rows) -> Floats:
    """Give half of all the weight to the sources that differ, beyond chance, across the targets."""
    inputs, gain_of, targets, are_classes = data
    own = targets[rows]
    groups = own.astype(np.int64) % DIMENSIONS if are_classes else np.digitize(own, (-0.5, 0.5))
    flags = np.zeros((len(rows) + 3, DIMENSIONS), np.float32)
    flags[np.arange(len(rows)), groups] = 1
    sums, sizes = np.zeros((len(gain_of), DIMENSIONS), np.float32), flags.sum(axis=0)
    kernels.neighbors.learning.project_back(inputs, rows, flags, sums)
    between = np.sum(sums**2 / sizes.clip(1), axis=1) - sums.sum(axis=1) ** 2 / len(rows)
    variance = np.bincount(gain_of, np.square(inputs[rows]).mean(axis=0))
    # By chance this is about χ², of which the largest of n seldom exceeds its mean by 2 ln n.
    chi_squared = np.bincount(gain_of, between) / variance.clip(1e-12)
    excess = (chi_squared - np.count_nonzero(sizes) - 2 * np.log(len(variance))).clip(0)
    shares = 1 + len(excess) * excess / (excess.sum() or 1.0)
    return np.asarray(np.log(shares / shares.mean()) / 2)


def _joined(inputs: Singles, members: Singles) -> Singles:
    """Set the members' places side by side, and return the matrix of their principal components.

    It is scaled so that a joined distance is about the root mean square of the members'.
    """
    places = np.hstack([projected(inputs, matrix) for matrix in members]).astype(float)
    places -= places.mean(axis=0)
    axes = np.linalg.eigh(np.einsum("ij,ik->jk", places, places))[1][:, : -DIMENSIONS - 1 : -1]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(DIMENSIONS)])
    axes = np.ascontiguousarray(axes * signs / np.sqrt(len(members)), np.float32)
    return projected(np.hstack([*members]), axes)
