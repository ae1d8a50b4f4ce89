"""How well clusters agree with known classes."""

from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Labels, Rows


@dataclass(frozen=True, eq=False)
class Agreement:
    counts: Rows  # the cross table: [clusters, classes]
    adjusted_rand: float | None  # 1 for the same groups, about 0 by chance; None under two rows


def agreement(clusters: Labels, classes: Labels, k: int, class_count: int) -> Agreement:
    """Compare two numberings of the rows. A row that is negative in either is left out."""
    known = (clusters >= 0) & (classes >= 0)
    cells = np.ravel_multi_index((clusters[known], classes[known]), (k, max(class_count, 1)))
    counts = np.bincount(cells, minlength=k * class_count).reshape(k, class_count)
    return Agreement(counts, _adjusted_rand(counts))


def _adjusted_rand(counts: Rows) -> float | None:
    """Hubert and Arabie's index (1985), in Python's integers: the products pass 64 bits."""
    every, together = _pairs(counts.sum(keepdims=True)), _pairs(counts)
    if every == 0:
        return None
    by_cluster, by_class = _pairs(counts.sum(axis=1)), _pairs(counts.sum(axis=0))
    chance = 2 * by_cluster * by_class
    most = (by_cluster + by_class) * every
    return 1.0 if most == chance else (2 * together * every - chance) / (most - chance)


def _pairs(sizes: Rows) -> int:
    return int((sizes * (sizes - 1) // 2).sum())
