"""Choosing k: sweep it, pick the best separated, and test that against shapeless data."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, as_matrix
from nearfield.cluster.gap import Boxes, scatter_left
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.silhouette import silhouette_values
from nearfield.kernels.pool import checkpoint, map_items
from nearfield.messages import InputError, Message
from nearfield.metrics import Metric

FEWEST_ROWS, ROWS_PER_CLUSTER, MOST_ROWS = 2000, 100, 20_000  # the sample's size
NEAR_BEST = 0.9  # the share of the best silhouette that keeps a k in the running
SMALLEST_MEAN_SIZE = 3  # pairs of rows are tight by chance
LEAST_GAP, LEAST_DEVIATIONS = 0.05, 3
CURVE_BOXES, BOXES_A_ROUND, MOST_BOXES = 2, 6, 24


@dataclass(frozen=True)
class Suggestion:
    """A sweep's scores, one for each of `ks`, and once it is `done`, its recommendation.

    The silhouette and Calinski-Harabasz score of k = 1 are NaN.
    """

    rows: int  # how many were used
    sampled: bool
    reason: Message
    k: int | None = None
    done: bool = False
    ks: tuple[int, ...] = ()
    objective: tuple[float, ...] = ()
    silhouette: tuple[float, ...] = ()
    calinski_harabasz: tuple[float, ...] = ()
    gap: tuple[float, ...] = ()


def suggest_k(
    X: ArrayLike,
    ks: Iterable[int],
    random_state: int | None = None,
    *,
    metric: str = "euclidean",
    p: float = 2,
) -> Suggestion:
    """Recommend one of `ks` as `.k`, which is None where the data show no clear clusters."""
    return deque(sweep(X, ks, random_state, metric=metric, p=p), maxlen=1).pop()


def sweep(
    X: ArrayLike,
    ks: Iterable[int],
    random_state: int | None = None,
    *,
    metric: str = "euclidean",
    p: float = 2,
) -> Iterator[Suggestion]:
    """Yield the scores so far after each k, in rising order, and at last the recommendation.

    A k above the number of distinct rows is passed over.
    """
    whole, measure, wanted = as_matrix(X), Metric.named(metric, p), _checked(ks)
    algorithm = "medoids" if measure.p < 0 else "auto"
    model = KMeans(1, algorithm=algorithm, metric=metric, p=p, random_state=random_state)
    model.fit([[1.0]])  # bad settings are refused here, so a later refusal can only be of k
    rng = np.random.default_rng(random_state)
    rows = _sample(whole, wanted[-1], rng)
    embedded, boxes = measure.embed(rows), Boxes.like(rows, measure, int(rng.integers(2**63)))
    found = Suggestion(len(rows), len(rows) < len(whole), Message("Trying each k…"))
    scatters = []
    for done, k in enumerate(wanted):
        checkpoint(done / (len(wanted) + 1))
        try:
            labels = model.set_params(n_clusters=k).fit(rows).labels_
            shapeless = [boxes.log_scatter(box, k, refine=False) for box in range(CURVE_BOXES)]
        except InputError:
            break  # too few distinct rows, for this k and every larger one
        left = scatter_left(embedded, labels, k)
        scatters.append(math.log(left))
        silhouette = separation = math.nan
        if labels.any():
            silhouette = float(silhouette_values(rows, labels, measure).mean())
            separation = (1 - left) / left * (len(rows) - k) / (k - 1)
        found = replace(
            found,
            ks=(*found.ks, k),
            objective=(*found.objective, model.inertia_),
            silhouette=(*found.silhouette, silhouette),
            calinski_harabasz=(*found.calinski_harabasz, separation),
            gap=(*found.gap, float(np.mean(shapeless)) - scatters[-1]),
        )
        yield found
    yield replace(_judged(found, scatters, boxes, wanted[-1]), done=True)


def _checked(ks: Iterable[int]) -> list[int]:
    given = list(ks) if isinstance(ks, Iterable) else []
    if not given or not all(isinstance(k, Integral) and k >= 1 for k in given):
        raise InputError("ks must list whole numbers of 1 or more, such as range(2, 11).")
    return sorted({int(k) for k in given})


def _sample(X: Floats, largest_k: int, rng: np.random.Generator) -> Floats:
    size = min(max(FEWEST_ROWS, ROWS_PER_CLUSTER * largest_k), MOST_ROWS)
    return X if len(X) <= size else X[np.sort(rng.choice(len(X), size, replace=False))]


def _best_separated(found: Suggestion) -> int | None:
    """Return a place in `ks`.

    The silhouette alone merges small clusters that lie far from large ones, and the
    Calinski-Harabasz score alone never stops splitting a single column.
    """
    places = [
        at
        for at, k in enumerate(found.ks)
        if found.silhouette[at] > 0 and k * SMALLEST_MEAN_SIZE <= found.rows
    ]
    enough = NEAR_BEST * max((found.silhouette[at] for at in places), default=0)
    running = [at for at in places if found.silhouette[at] >= enough]
    return max(running, key=found.calinski_harabasz.__getitem__, default=None)


def _judged(found: Suggestion, scatters: list[float], boxes: Boxes, largest_k: int) -> Suggestion:
    if (at := _best_separated(found)) is None:
        reason = Message("No k in this range can be judged. Try other values, or add points.")
        return replace(found, reason=reason)
    k, silhouette = found.ks[at], found.silhouette[at]
    gap, is_clear = _test(boxes, k, scatters[at])
    found = replace(found, gap=(*found.gap[:at], gap, *found.gap[at + 1 :]))
    if not is_clear:
        reason = Message(
            "No clear clusters. The best choice, k = {k}, is not clearly tighter than evenly "
            "spread points would be.",
            k=k,
        )
        return replace(found, reason=reason)
    reason = Message(
        "k = {k} separates the points best (silhouette {silhouette:.2f}). Its clusters leave "
        "{percent}% less scatter than evenly spread points would.",
        k=k,
        silhouette=silhouette,
        percent=min(99, round(-100 * math.expm1(-gap))),
    )
    if k == largest_k:
        reason = Message("{reason} It is the largest k tried, so there may be more.", reason=reason)
    return replace(found, k=k, reason=reason)


def _test(boxes: Boxes, k: int, scatter: float) -> tuple[float, bool]:
    """Return the gap at k, and whether it is clear. Only a close call takes all the boxes."""
    shapeless: list[float] = []
    while True:
        more = range(len(shapeless), len(shapeless) + BOXES_A_ROUND)
        shapeless += map_items(lambda box: boxes.log_scatter(box, k, refine=True), more)
        gap, deviation = float(np.mean(shapeless)) - scatter, float(np.std(shapeless, ddof=1))
        needed = max(LEAST_GAP, LEAST_DEVIATIONS * deviation)
        if len(shapeless) >= MOST_BOXES or not 0 < gap < 4 * needed:
            return gap, gap > needed
