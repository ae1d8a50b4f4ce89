"""The learned distance as a transformer for the library."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield.arrays import Floats, as_matrix, distinct_values
from nearfield.estimator import Transformer, seed_entropy
from nearfield.kernels.neighbors.types import DIMENSIONS
from nearfield.messages import InputError
from nearfield.neighbors.folds import Folds, folds
from nearfield.neighbors.targets import as_columns, as_targets, number_classes, only_column
from nearfield.tuning.learning import learn

FOLDS = 5
MOST_CLASSES = 20  # whole numbers with more values than this are taken for amounts


@dataclass(eq=False, repr=False)
class LearnedDistance(Transformer):
    """Give each row 16 numbers, such that rows with like targets lie near each other.

    Put it before a neighbour model, best with about 100 neighbours and `Exponential(0.5)` weights.
    The columns need no scaling, and may hold NaN. Each can be bent in any way that helps, and a
    column of noise stops counting.

    Parameters
    ----------
    target : {"auto", "classes", "numbers"}
        "auto" takes text, and whole numbers with at most 20 different values, for classes.
    sources : array-like of shape (n_features,), optional
        The same number for columns that encode one thing, such as a category's one-hot columns.
        By default each column is its own source.
    random_state : int, numpy generator or None
        The seed of the folds, the start and the batches.

    Attributes
    ----------
    folds_ : ndarray of shape (n_samples,)
        Each training row's fold. One distance is learned without each, and then all are joined.
    n_iter_ : int
        The number of steps after which the held-out loss was least.

    Examples
    --------
    >>> places = LearnedDistance().fit_transform(X, y)  # doctest: +SKIP
    """

    _estimator_type = "transformer"

    target: str = "auto"
    _: KW_ONLY
    sources: ArrayLike | None = None
    random_state: int | None = 0

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, folds: ArrayLike | None = None) -> Self:
        """Learn the distance.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        folds : array-like of shape (n_samples,), optional
            Each row's fold, where rows belong together. By default there are five shuffled ones.
        """
        matrix = as_matrix(X, allow_missing=True)
        given = only_column(as_columns(y, len(matrix)))
        sources = np.arange(matrix.shape[1]) if self.sources is None else np.asarray(self.sources)
        if sources.shape != matrix.shape[1:]:
            raise InputError("sources must hold one number for each column of X.")
        if len(matrix) < 2:
            raise InputError("A distance cannot be learned from 1 sample. Add more rows.")
        are_classes = self._are_classes(given)
        targets = number_classes(given)[1] if are_classes else as_targets(y, len(matrix))[:, 0]
        seed = seed_entropy(self.random_state)
        split = _folds_of(folds, targets, seed)
        sources = np.unique(sources, return_inverse=True)[1]
        self._learning = learn(matrix, sources, targets, split, seed)
        self.folds_, self.n_iter_ = split.fold_of_row, self._learning.steps
        self._remember_columns(X, matrix)
        return self

    def transform(self, X: ArrayLike, without_fold: int | None = None) -> Floats:
        """Return the rows' places.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        without_fold : int, optional
            Use the distance that never saw this fold's targets, as a fair score of it must.

        Returns
        -------
        ndarray of shape (n_samples, 16)
        """
        matrix, learning = self._checked_query(X, allow_missing=True), self._learning
        if without_fold is not None and without_fold not in range(len(learning.members)):
            raise InputError("without_fold must be one of the numbers in folds_.")
        embedding = learning.embedding if without_fold is None else learning.member(without_fold)
        return self._as_output(embedding.transform(matrix), X)

    def fit_transform(
        self, X: ArrayLike, y: ArrayLike | None = None, folds: ArrayLike | None = None
    ) -> Floats:
        """Learn the distance as `fit` does, and return the rows' places."""
        return self.fit(X, y, folds).transform(X)

    def _names_out(self, names_in: list[str]) -> list[str]:
        return [f"learned{axis}" for axis in range(DIMENSIONS)]

    def _are_classes(self, y: NDArray[Any]) -> bool:
        if self.target not in ("auto", "classes", "numbers"):
            raise InputError(
                "Unknown target {name!r}. Use 'auto', 'classes' or 'numbers'.", name=self.target
            )
        if self.target != "auto":
            return self.target == "classes"
        if y.dtype.kind not in "iuf":
            return True
        return bool((y == np.round(y)).all()) and len(distinct_values(y)) <= MOST_CLASSES

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.input_tags.allow_nan = True
        return tags


def _folds_of(given: ArrayLike | None, y: NDArray[Any], seed: int | None) -> Folds:
    if given is None:
        return folds(len(y), FOLDS, y if y.dtype.kind == "i" else None, seed)
    names, numbers = np.unique(np.asarray(given), return_inverse=True)
    if numbers.shape != y.shape or len(names) < 2:
        raise InputError("folds must give each row of X one of at least two folds.")
    return Folds(numbers, len(names))
