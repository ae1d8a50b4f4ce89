"""Giving each cluster the number, and so the colour, and the name that it had in the fit before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.kmeans import LARGEST_K
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.problem import Step
from nearfield.metrics import Metric
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.scene import Scene
from nearfield.scene.settings import EarlierCluster

LANDMARKS_EACH, LANDMARKS_IN_ALL = 200, 4096  # the rows that are remembered of a fit


@dataclass(frozen=True, eq=False)
class Numbering:
    """How the clusters of a run are shown."""

    # For each number on show, the run's own. It may be empty where they are the same.
    order: Rows = field(default_factory=lambda: np.arange(0))

    @classmethod
    def of(
        cls, centres: Floats, space: Space, metric: Metric, earlier: Sequence[EarlierCluster]
    ) -> "Numbering":
        """Match a run's centres to the earlier clusters, by the Jaccard index of their rows.

        A cluster with no forerunner, or with one numbered past k, takes a number left free.
        """
        k = len(centres)
        shared = _shared_rows(
            earlier, space.ids, k, lambda rows: nearest_centres(space.X[rows], centres, metric)
        )
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
        pairs = _pairs(shared / either.clip(1))
        order = np.array([pairs.get(number, -1) for number in range(k)], np.int64)
        order[order < 0] = np.setdiff1d(np.arange(k), order)
        return cls(order)

    @property
    def numbers(self) -> Labels:
        """For each of the run's own numbers, the one on show."""
        return np.argsort(self.order).astype(np.int32)

    @property
    def is_own(self) -> bool:
        return bool((np.diff(self.order) == 1).all())

    def keeps_ties(self, steps: Sequence[Step], X: Floats, metric: Metric) -> bool:
        """A tie goes to the lowest number, so new numbers can hand it to another centre."""
        return self.is_own or all(
            np.array_equal(
                self.order[nearest_centres(X, step.assigned_to[self.order], metric)],
                nearest_centres(X, step.assigned_to, metric),
            )
            for step in steps
            if step.assigned_to is not None
        )

    def step(self, step: Step) -> Step:
        """Renumber a step. Picks stay in the order in which they were made."""
        if step.kind == "pick":
            return step
        return replace(
            step,
            centres=step.centres[self.order],
            assigned_to=None if step.assigned_to is None else step.assigned_to[self.order],
            survivors=None if step.survivors is None else step.survivors[self.order],
            moved=None if step.moved is None else self.numbers[step.moved].astype(np.int64),
        )


def landmarks(ids: Rows, labels: Labels, k: int, rows: int) -> tuple[EarlierCluster, ...]:
    """Return each cluster as a later fit will know it."""
    rng, most = np.random.default_rng(0), min(LANDMARKS_EACH, max(1, LANDMARKS_IN_ALL // k))
    by_cluster = ids[np.argsort(labels.astype(np.int16), kind="stable")]
    clusters = np.split(by_cluster, np.cumsum(np.bincount(labels, minlength=k))[:-1])
    drawn = ((rng.choice(own, min(most, len(own)), False), len(own)) for own in clusters)
    return tuple(EarlierCluster(tuple(few.tolist()), size, "", rows) for few, size in drawn)


def numbered_by_class(scene: Scene) -> Scene:
    """Have each cluster take the number, and so the colour, of the class that it is most like."""
    dataset = scene.dataset
    ids = dataset.ids[dataset.codes[dataset.ids] != UNLABELLED]
    if not len(ids) or len(dataset.classes) > LARGEST_K:
        return scene
    classes = landmarks(ids, dataset.codes[ids], len(dataset.classes), len(dataset.alive))
    return replace(scene, panes=tuple(replace(pane, earlier=classes) for pane in scene.panes))


def names_by_number(
    named: Sequence[EarlierCluster], ids: Rows, k: int, clusters_of: Callable[[Rows], Labels]
) -> tuple[str, ...]:
    """Give a name to the cluster that has most of its rows, if they are most of that cluster.

    A wrong name would be exported. Rows that were added since the naming do not count.
    """
    shared = _shared_rows(named, ids, k, clusters_of)
    every = np.arange(0, len(ids), stride := 1 + len(ids) // LANDMARKS_IN_ALL)
    if stride > 1:  # rows in a cycle would defeat even steps
        every = np.sort(np.random.default_rng(0).integers(len(ids), size=len(every)))
    labels = clusters_of(every)
    sizes = [stride * np.bincount(labels[ids[every] < one.rows], minlength=k) for one in named]
    mostly = 2 * shared >= np.maximum(shared.sum(axis=1, keepdims=True), sizes)
    names = {new: named[old].name for old, new in _pairs(shared * mostly).items()}
    return tuple(names.get(number, "") for number in range(k))


def _shared_rows(
    earlier: Sequence[EarlierCluster], ids: Rows, k: int, clusters_of: Callable[[Rows], Labels]
) -> Floats:
    """Estimate how many rows each earlier cluster has in each of the new ones."""
    shared = np.zeros((len(earlier), k))
    places = [cluster.places_among(ids) for cluster in earlier]
    if any(counts := [len(each) for each in places]):
        weights = np.array([cluster.size / max(len(cluster.ids), 1) for cluster in earlier])
        old = np.repeat(np.arange(len(earlier)), counts)
        np.add.at(shared, (old, clusters_of(np.concatenate(places))), weights[old])
    return shared


def _pairs(overlaps: Floats) -> dict[int, int]:
    """Pair earlier clusters with new ones, one to one, the largest overlaps first."""
    olds, news = np.nonzero(overlaps)
    ranked = np.argsort(-overlaps[olds, news], kind="stable")
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for old, new in zip(olds[ranked].tolist(), news[ranked].tolist(), strict=True):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs
