"""Regression by the weighted mean of the nearest rows."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, Rows, as_matrix
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.search import Neighbours
from nearfield.neighbors.targets import as_targets, r_squared_of


class KNeighborsRegressor(NeighbourModel):
    """Predict the weighted mean target of the k nearest training rows.

    Where a method takes `X=None`, the queries are the training rows, each left out of its own mean.

    Parameters
    ----------
    n_neighbors : int, default=5
        The number of rows that are averaged.
    weights, algorithm, leaf_size, metric, p, metric_params, n_jobs
        As in `KNeighborsClassifier`.

    Attributes
    ----------
    targets_ : ndarray of shape (n_samples, n_targets)
        The training rows' targets.
    effective_metric_ : str
        The metric in use, such as "euclidean" for Minkowski with p = 2.
    n_features_in_, n_samples_fit_ : int
        The numbers of columns and rows seen in `fit`.
    """

    _estimator_type = "regressor"
    targets_: Floats  # [rows, target columns]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Index the rows of `X`, whose targets are `y`: one column, or several."""
        matrix = as_matrix(X)
        targets = as_targets(y, len(matrix)).copy()
        self._fit_search(X, matrix)
        self.targets_, self.outputs_2d_ = targets, targets.shape[1] > 1
        self._is_flat = np.asarray(y).ndim == 1
        return self

    def predict(self, X: ArrayLike | None) -> Floats:
        """Return the weighted mean of each query's neighbours' targets."""
        Q, count = self._queries(X)
        means, weighting = np.empty((count, self.targets_.shape[1])), self.checked_weighting()

        def average(which: Rows, found: Neighbours) -> None:
            weights = weighting.of(found.distances)
            means[which] = self.running_predictions(found.rows, weights)[:, -1]

        self.search_.map(average, Q, self.checked_k(), self.n_jobs)
        return means[:, 0] if self._is_flat else means

    def running_predictions(self, rows: Rows, weights: Floats) -> Floats:
        """Return [queries, k, targets] weighted means over the first 1, 2, ... k neighbours.

        They are taken about the nearest row's target, so equal targets give exactly that value.
        """
        values = self.targets_[rows]
        sums = np.cumsum((values - values[:, :1]) * weights[..., None], axis=1)
        with np.errstate(invalid="ignore"):  # a custom function may give the first few no weight
            return np.asarray(values[:, :1] + sums / weights.cumsum(axis=1)[..., None])

    def score(
        self, X: ArrayLike | None, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return R², averaged over the target columns."""
        return r_squared_of(self.predict(X), y, sample_weight)
