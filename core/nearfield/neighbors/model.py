"""What the neighbour classifier and regressor share: parameters, and the table of searches."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, Rows
from nearfield.estimator import Estimator, checked_count
from nearfield.messages import InputError, Message
from nearfield.metrics import Claim, Metric
from nearfield.neighbors import tree
from nearfield.neighbors.search import Neighbours, Search, brute_force
from nearfield.neighbors.vote import Weighting, Weights
from nearfield.parallel import thread_count

_FEW_COLUMNS = 4


@dataclass(frozen=True)
class SearchKind:
    title: Message
    build: Callable[[Floats, Metric, int, int | None], Search]  # rows, metric, leaf size, n_jobs
    is_tree: bool = False


def _automatic(X: Floats, metric: Metric, leaf_size: int, n_jobs: int | None) -> Search:
    """Choose by how much a kd-tree would skip. The ball tree was never clearly the fastest."""
    rows, columns = X.shape
    if not metric.claims(Claim.TREES) or (columns > _FEW_COLUMNS and rows < 8 * tree.LEAF_SIZE):
        return brute_force(X, metric)
    share = tree.share_read(X, metric) if columns > _FEW_COLUMNS else 0
    # Brute force reads a row four times as fast where it can use products.
    if share > (0.25 if metric.claims(Claim.SQUARES) else 0.9):
        return brute_force(X, metric)
    if share * rows > 2 * tree.LEAF_SIZE:
        return tree.BatchedTreeSearch(X, metric, n_jobs)
    return tree.kd_tree_search(X, metric, leaf_size, n_jobs)


SEARCHES = {
    "auto": SearchKind(Message("Automatic"), _automatic),
    "brute": SearchKind(Message("Brute force"), lambda X, metric, *_: brute_force(X, metric)),
    "kd_tree": SearchKind(Message("kd-tree"), tree.kd_tree_search, is_tree=True),
    "ball_tree": SearchKind(Message("Ball tree"), tree.ball_tree_search, is_tree=True),
}


def conflict(algorithm: str, metric: Metric) -> Message | None:
    """Return why this search cannot serve this metric, or None if it can."""
    if metric.claims(Claim.TREES) or not SEARCHES[algorithm].is_tree:
        return None
    if metric.p < 0:
        return Message(
            "A negative p is not a true distance, so no tree serves it. Use brute force."
        )
    return Message("No tree serves this metric. Use brute force.")


@dataclass(eq=False, repr=False)
class NeighbourModel(Estimator):
    """A search over the training rows. The rules of voting are read at each query."""

    n_neighbors: int = 5
    _: KW_ONLY
    weights: Weights = "uniform"
    algorithm: str = "auto"
    leaf_size: int = 30
    metric: str = "minkowski"
    p: float = 2
    metric_params: Mapping[str, float] | None = None
    n_jobs: int | None = None

    def checked_k(self) -> int:
        return checked_count("n_neighbors", self.n_neighbors)

    def checked_weighting(self) -> Weighting:
        return Weighting.checked(self.weights)

    def _checked_metric(self) -> Metric:
        extra = {} if self.metric_params is None else self.metric_params
        if not isinstance(extra, Mapping) or set(extra) - {"p"}:
            raise InputError("metric_params may hold only p, but it is {value!r}.", value=extra)
        return Metric.named(self.metric, extra.get("p", self.p))

    def _fit_search(self, X: ArrayLike, matrix: Floats) -> None:
        """Check every parameter, and only then replace what was fitted before."""
        self.checked_k()
        Weighting.checked(self.weights)
        metric, leaf_size = self._checked_metric(), checked_count("leaf_size", self.leaf_size)
        if not isinstance(self.algorithm, str) or self.algorithm not in SEARCHES:
            raise InputError(
                "Unknown algorithm {name!r}. Choose from: {choices}.",
                name=self.algorithm,
                choices=", ".join(SEARCHES),
            )
        if reason := conflict(self.algorithm, metric):
            raise InputError(reason)
        rows = metric.embed(matrix)
        rows = rows.copy() if rows is matrix else rows  # the caller may go on to change X
        build = SEARCHES[self.algorithm].build
        self.search_: Search = build(rows, metric, leaf_size, thread_count(self.n_jobs))
        self.effective_metric_ = metric.name
        self.effective_metric_params_ = {"p": metric.p} if metric.kind.p is None else {}
        self.n_samples_fit_ = len(matrix)
        self._remember_columns(X, matrix)

    def _queries(self, X: ArrayLike | None) -> tuple[Floats | None, int]:
        """Return the checked queries and their number."""
        self._check_fitted()
        Q = None if X is None else self._checked_query(X)
        return Q, self.n_samples_fit_ if Q is None else len(Q)

    @overload
    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: Literal[True] = True,
    ) -> tuple[Floats, Rows]: ...

    @overload
    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        *,
        return_distance: Literal[False],
    ) -> Rows: ...

    def kneighbors(
        self,
        X: ArrayLike | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> tuple[Floats, Rows] | Rows:
        """Return the distances to each query's nearest training rows, and those rows.

        Equally near rows come in row order. With no `X`, each training row is a query and is left
        out of its own neighbours.
        """
        Q, count = self._queries(X)
        k = self.checked_k() if n_neighbors is None else checked_count("n_neighbors", n_neighbors)
        self.search_.check_k(k, Q is None)
        rows = np.empty((count, k), np.int64)
        distances = np.empty((count if return_distance else 0, k))

        def keep(which: Rows, found: Neighbours) -> None:
            rows[which] = found.rows
            if return_distance:
                distances[which] = found.distances

        self.search_.map(keep, Q, k, self.n_jobs)
        return (distances, rows) if return_distance else rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
