"""Classification by a vote of the nearest rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, as_matrix, as_weights
from nearfield.kernels.neighbors.types import CUSTOM, VoteRules
from nearfield.messages import InputError
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.targets import as_columns, check_one_target, number_classes
from nearfield.neighbors.vote import Votes, Weighting, vote


@dataclass(eq=False, repr=False, kw_only=True)
class KNeighborsClassifier(NeighbourModel):
    """Predict the class with the most weight among the k nearest training rows.

    Where a method takes `X=None`, the queries are the training rows, each left out of its own vote.

    Parameters
    ----------
    n_neighbors : int, default=5
        The number of rows that vote.
    weights : {"uniform", "distance"} or callable, default="uniform"
        "distance" weighs by the inverse distance, and exact matches share all the weight. A
        callable, such as `Gaussian(width)`, maps distances of shape (n_queries, k) to weights.
    algorithm : {"auto", "brute", "kd_tree", "ball_tree"}, default="auto"
        How to search. All of them find the same rows.
    leaf_size : int, default=30
        The most rows in a tree's leaf.
    metric : str, default="minkowski"
        "euclidean", "manhattan", "chebyshev", "minkowski", "cosine" or "haversine".
    p : float, default=2
        The power of the Minkowski metric.
    metric_params : dict, optional
        May hold a "p", which overrides `p`.
    ties : {"nearest", "lowest"}, default="nearest"
        Whether a tied vote goes to the class with the nearest member, or to the lowest class.
    balanced : bool, default=False
        Whether to decide by each class's weight over its size, so that a rare class is not
        outvoted. The probabilities stay as they are.
    n_jobs : int, optional
        The number of threads. None uses all cores.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes in sorted order; with several target columns, a list of such arrays.
    effective_metric_ : str
        The metric in use, such as "euclidean" for Minkowski with p = 2.
    n_features_in_, n_samples_fit_ : int
        The numbers of columns and rows seen in `fit`.
    """

    _estimator_type = "classifier"

    ties: str = "nearest"
    balanced: bool = False

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Index the rows of `X`, whose classes are `y`: one column, or several."""
        matrix = as_matrix(X)
        numbered = [number_classes(column) for column in as_columns(y, len(matrix)).T]
        self._ties_to_lowest()
        by_row = self._balancing([labels for _, labels in numbered])
        self._fit_search(X, matrix)
        self._by_row = by_row
        self._classes = [classes for classes, _ in numbered]
        self._labels = [labels for _, labels in numbered]
        self.outputs_2d_ = len(numbered) > 1
        self.classes_: Any = self._classes if self.outputs_2d_ else self._classes[0]
        return self

    def checked_weighting(self) -> Weighting:
        return replace(super().checked_weighting(), by_row=self._by_row)

    def vote_rules(self) -> VoteRules:
        """Return the rules of the vote, for a model with one target column."""
        self._check_fitted()
        check_one_target(len(self._labels))
        return self._rules_by_target()[0]

    def running_predictions(self, rows: Rows, weights: Floats) -> NDArray[Any]:
        """Return the classes that each query's first 1, 2, ... k neighbours vote for."""
        rules, winners = self.vote_rules(), np.empty(rows.shape, np.int32)
        kernels.neighbors.vote.count_each_k(rules, rows, weights, np.zeros(rules.classes), winners)
        return np.asarray(self.classes_[winners])

    def vote(self, X: ArrayLike | None = None, *, probabilities: bool = False) -> Votes:
        """Return each query's winner and how clear it was, in memory that does not grow with k."""
        self.vote_rules()  # which refuses several target columns
        return self._votes(X, probabilities)[0]

    def predict(self, X: ArrayLike | None) -> NDArray[Any]:
        """Return the class that wins each query's vote."""
        votes = self._votes(X)
        columns = [names[each.winners] for names, each in zip(self._classes, votes, strict=True)]
        return np.column_stack(columns) if self.outputs_2d_ else columns[0]

    def predict_proba(self, X: ArrayLike | None) -> Any:
        """Return each class's share of the weight: an array, or one for each target column."""
        shares = [each.probabilities for each in self._votes(X, probabilities=True)]
        return shares if self.outputs_2d_ else shares[0]

    def score(
        self, X: ArrayLike | None, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return the share of rows for which every target is predicted rightly."""
        predicted = self.predict(X)
        truth = as_columns(y, len(predicted))
        predicted = predicted.reshape(len(truth), -1)
        kinds = {truth.dtype.kind, predicted.dtype.kind}
        if truth.shape != predicted.shape or (kinds & set("US") and kinds & set("biuf")):
            raise InputError("y must have the same columns and kind of labels as it had in fit.")
        right = (predicted == truth).all(axis=1)
        return float(np.average(right, weights=as_weights(sample_weight, len(right))))

    def _balancing(self, labels: list[Labels]) -> Floats | None:
        """Return a factor for each row, which is 1 in the commonest class."""
        if not self.balanced:
            return None
        check_one_target(len(labels))
        sizes = np.bincount(labels[0])
        return np.asarray(sizes.max() / sizes[labels[0]])

    def _ties_to_lowest(self) -> bool:
        if self.ties not in ("nearest", "lowest"):
            raise InputError("Unknown ties {name!r}. Use 'nearest' or 'lowest'.", name=self.ties)
        return self.ties == "lowest"

    def _rules_by_target(self) -> list[VoteRules]:
        weighting, lowest = self.checked_weighting(), self._ties_to_lowest()
        code = weighting.code if weighting.by_row is None else CUSTOM  # kernels know only distances
        return [
            VoteRules(labels, len(classes), code, weighting.width, lowest)
            for classes, labels in zip(self._classes, self._labels, strict=True)
        ]

    def _votes(self, X: ArrayLike | None, probabilities: bool = False) -> list[Votes]:
        Q, _ = self._queries(X)
        k, weighting, targets = self.checked_k(), self.checked_weighting(), self._rules_by_target()
        return vote(self.search_, Q, k, weighting, targets, self.n_jobs, probabilities)
