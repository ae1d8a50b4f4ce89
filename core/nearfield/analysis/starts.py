"""How much the start matters: where plain k-means ends from a hundred starts of two kinds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.kmeans import kmeans_model
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Rows
from nearfield.scene.settings import KMeansSettings

TRIES, BINS = 100, 12
COMPARED = ("random", "k-means++-classic")  # keys of STARTS
AS_GOOD = 1e-3  # an objective within this share of the least counts as reaching it


@dataclass(frozen=True, eq=False)
class Starts:
    """The final objectives so far, by seed and by kind of start, as a histogram."""

    objectives: Floats  # [seeds, len(COMPARED)]

    @property
    def edges(self) -> Floats:
        """Those of the bins, from the least objective up. Rounding alone never parts two runs."""
        least = self.objectives.min()
        span = max(np.ptp(self.objectives), BINS * AS_GOOD * least) or 1
        edges: Floats = least + np.linspace(0, span, BINS + 1)
        return edges

    @property
    def bins(self) -> Rows:
        """The bin of each objective."""
        return np.digitize(self.objectives, self.edges[1:-1])

    @property
    def successes(self) -> list[int]:
        """How many starts of each kind reach the least objective that any of them does."""
        reach = self.objectives <= self.objectives.min() * (1 + AS_GOOD)
        return [int(count) for count in reach.sum(axis=0)]


def one_try(settings: KMeansSettings, kind: int, seed: int) -> KMeansSettings:
    """Return the settings of a single plain run from one of the `COMPARED` starts."""
    return replace(
        settings, start=COMPARED[kind], seed=seed, refine=False, restarts=1, centres=None, run=None
    )


def try_starts(space: Space, settings: KMeansSettings) -> Iterator[Starts]:
    """Run from each kind of start with the seeds 0 to 99, yielding after each seed."""
    objectives = np.empty((TRIES, len(COMPARED)))
    for seed in range(TRIES):
        for kind in range(len(COMPARED)):
            model = kmeans_model(one_try(settings, kind, seed))
            objectives[seed, kind] = model.fit(space.X, None, space.sample_weight).inertia_
        yield Starts(objectives[: seed + 1])
