"""How much each column matters: the held-out loss that is added without its information."""

from collections.abc import Callable

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.kernels.neighbors.types import Singles
from nearfield.neighbors.folds import Fold
from nearfield.parallel import map_items
from nearfield.tuning.choice import Task
from nearfield.tuning.embedding import encoded, projected
from nearfield.tuning.learning import Learning, learning_targets

QUERIES, ROWS = 1500, 1024  # held out in all the folds, and picked among in each
MOST_SOURCES, MOST_PLAIN_COLUMNS = 64, 256
SHARPNESSES = 2.0 ** np.arange(1, 7)  # tried for the plain distance, over the rows' spread

_Loss = Callable[[int | None], float]  # without one source


def importances(task: Task, learning: Learning | None) -> dict[int, float]:
    """Return what each source's absence adds, as a share of a plain guess's loss, largest first.

    The loss is the one that learning minimises. Of very many sources, a learned distance has the
    longest tried, and the plain distance none.
    """
    task = task.sample(max(QUERIES, 2 * ROWS))
    targets, sources = learning_targets(task.y), np.unique(task.sources)
    if learning:
        inputs, matrix = learning.embedding.encoding.sources, learning.embedding.matrix
        sizes = np.bincount(inputs, np.square(matrix).sum(axis=1))
        sources = np.argsort(-sizes, kind="stable")[: min(MOST_SOURCES, np.count_nonzero(sizes))]
    elif len(sources) > MOST_SOURCES or task.X.shape[1] > MOST_PLAIN_COLUMNS:
        return {}
    folds = [
        Fold(fold.train[:ROWS], fold.test[: QUERIES // len(task.folds) + 1], fold.number)
        for fold in task.folds
    ]

    def summed(place: Callable[[Fold, Rows], Singles]) -> float:
        total = 0.0
        for fold in folds:
            queries, places = place(fold, fold.test), place(fold, fold.train)
            total += kernels.neighbors.learning.held_out_loss(
                queries, targets[fold.test], places, targets[fold.train], task.are_classes
            )
        return total

    loss = _learned(task, learning, summed) if learning else _plain(task, summed)
    whole, guess = loss(None), summed(lambda _, rows: np.zeros((len(rows), 1), np.float32))
    if guess <= kernels.neighbors.learning.FLOOR:
        return {}
    added = (np.array(map_items(loss, sources.tolist())) - whole).clip(0) / guess
    saved = max(0.0, 1 - whole / guess)  # no column can take away more than the model has
    order = np.argsort(-added, kind="stable")
    return {int(sources[at]): min(float(added[at]), saved) for at in order}


def _learned(task: Task, learning: Learning, summed: Callable[..., float]) -> _Loss:
    inputs = encoded(learning.embedding.encoding, task.inputs)

    def loss(source: int | None) -> float:
        members = [learning.member(fold).without(source) for fold in range(len(task.folds))]
        return summed(lambda fold, rows: projected(inputs, members[fold.number].matrix, rows))

    return loss


def _plain(task: Task, summed: Callable[..., float]) -> _Loss:
    centred = task.X - task.X.mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    centred /= np.sqrt(centred.var(axis=0).sum()) or 1.0

    def loss(X: Floats) -> float:
        return summed(lambda _, rows: X[rows].astype(np.float32, order="C"))

    X = min((centred * sharpness for sharpness in SHARPNESSES), key=loss)
    return lambda source: loss(X * (task.sources != source))
