"""Choosing k, the distance and the vote, by predicting each row from the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.neighbors.vote import WEIGHTS, Weighting
from nearfield.tuning.distance import MOST_ROWS, TuningSample, learn_weights

KS = (1, 2, 3, 4, 5, 7, 9, 11, 15, 19, 25, 31, 40, 50)
TRIED_METRICS = ("euclidean", "manhattan")  # a large table tries the first, which is far faster
WIDTHS = (1.0, 0.7, 0.5, 0.35, 0.25)  # of Gaussian votes, in typical distances to the nearest few
NEAREST_FEW = 5
MOST_QUERIES, MOST_VALUES, MOST_SEARCHED = 1500, 1_000_000, 20_000
THRIFT = 0.003  # a larger k must lower the loss by this share for each factor of e
CLEAR_GAIN = 0.02  # the share of the loss that learned weights must save, having seen these rows
# With so few rows, in all and for each column, weights can fit noise. They are then learned again
# without each of a few parts of the rows, and judged on those.
FEW_ROWS, FEW_ROWS_A_COLUMN, PARTS = 1000, 20, 3


@dataclass(frozen=True)
class Candidate:
    k: int
    metric: str
    weights: str  # a key of WEIGHTS
    width: float
    loss: float


@dataclass(frozen=True, eq=False)
class Tuning:
    """A weight for each column, and how well each way of voting did under those weights."""

    column_weights: Floats | None  # None where they did not clearly help
    candidates: tuple[Candidate, ...]  # the best first, and among equals the simplest

    @classmethod
    def of(
        cls,
        X: Floats,
        y: NDArray[Any],
        sources: Rows | None,
        *,
        are_classes: bool,
        balanced: bool = False,
    ) -> "Tuning":
        """Learn from at least two rows. `y` holds class numbers or amounts.

        `sources` are those of `learn_weights`. Without them the columns keep equal weights.
        """
        most = min(MOST_SEARCHED, max(MOST_ROWS, MOST_VALUES // X.shape[1]))
        sample = TuningSample.of(X, y, most, are_classes=are_classes, balanced=balanced)
        metrics = TRIED_METRICS[:1] if len(X) > MOST_SEARCHED else TRIED_METRICS
        equal = _candidates(sample, sample.X, metrics)
        if sources is None:
            return cls(None, equal)
        weights = learn_weights(sample, sources)
        unseen = _weights_without_each_part(sample, sources)
        learned = _candidates(sample, sample.X * weights, metrics, unseen)
        if learned[0].loss < (1 if unseen else 1 - CLEAR_GAIN) * equal[0].loss:
            return cls(weights, learned)
        return cls(None, equal)

    def best(
        self, k: int | None = None, metric: str | None = None, weights: str | None = None
    ) -> Candidate:
        """Return the best candidate among those most like what is already decided."""
        return min(
            self.candidates,
            key=lambda each: (
                metric in TRIED_METRICS and each.metric != metric,
                weights is not None and each.weights != weights,
                0 if k is None else abs(each.k - k),
            ),
        )


def typical_distance(distances: Floats) -> float:
    """Return the median of the distances that are not 0, to two figures."""
    apart = distances[distances > 0]
    return float(f"{np.median(apart):.2g}") if len(apart) else 1.0


def _weights_without_each_part(sample: TuningSample, sources: Rows) -> list[Floats]:
    count = len(sample.X)
    if count > min(FEW_ROWS, FEW_ROWS_A_COLUMN * len(np.unique(sources))) or count < PARTS:
        return []
    rests = (np.arange(count) % PARTS != part for part in range(PARTS))
    return [
        learn_weights(replace(sample, X=sample.X[rest], targets=sample.targets[rest]), sources)
        for rest in rests
    ]


def _candidates(
    sample: TuningSample, X: Floats, metrics: Sequence[str], unseen: Sequence[Floats] = ()
) -> tuple[Candidate, ...]:
    """With `unseen`, each part of the rows finds its neighbours by weights that never saw it."""
    queries, ks = sample.queries(MOST_QUERIES), [k for k in KS if k <= max(1, len(X) // 2)]
    shares, say = sample.importance(len(queries)), sample.importance(len(X))
    found = []
    for metric in metrics:
        distances, rows = _nearest_others(X, queries, metric, ks[-1])
        typical = typical_distance(distances[:, :NEAREST_FEW])
        for part, column_weights in enumerate(unseen):
            own = queries[part::PARTS]
            apart, rows[own] = _nearest_others(sample.X * column_weights, own, metric, ks[-1])
            distances[own] = apart * (typical / typical_distance(apart[:, :NEAREST_FEW]))
        for name, kind in WEIGHTS.items():
            for width in [float(f"{typical * w:.2g}") for w in WIDTHS] if kind.has_width else [0.0]:
                weights = Weighting.checked(kind.parameter(width)).of(distances) * say[rows]
                losses = np.zeros(ks[-1])
                kernels.neighbors.tuning.vote_losses(
                    sample.targets, sample.classes, queries, shares, rows, weights, losses
                )
                found += [Candidate(k, metric, name, width, float(losses[k - 1])) for k in ks]
    return tuple(sorted(found, key=lambda each: round(each.loss * each.k**THRIFT, 5)))


def _nearest_others(X: Floats, queries: Rows, metric: str, k: int) -> tuple[Floats, Rows]:
    model = KNeighborsRegressor(metric=metric).fit(X, np.zeros(len(X)))
    distances, rows = model.kneighbors(X[queries], k + 1)
    others = rows != queries[:, None]
    others[others.all(axis=1), -1] = False  # its own row was behind k + 1 that are just as near
    return distances[others].reshape(-1, k), rows[others].reshape(-1, k)
