"""k-means as users meet it: public tables without clear groups, and a small k.

Each table is prepared as the app prepares it, and the peers get it in float32.
"""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from sklearn import cluster, metrics

from nearfield import KMeans, read_table, suggest_k
from nearfield.analysis.space import prepare
from nearfield.scene.opening import table_scene
from tests.benchmarks.clustering import sum_of_squares
from tests.benchmarks.measuring import best_time, intelex
from tests.benchmarks.report import ratio
from tests.benchmarks.workload import Outcome

TITLE = "k-means on real tables"
COLUMNS = ["Work", "Peer", "Geometric mean", "Worst", "Reach", "Aim", "Result"]
STARTS, SCORED_ROWS = 10, 3000


@dataclass(frozen=True)
class Case:
    ours: Callable
    theirs: Callable  # given the peer's KMeans class
    agrees: Callable  # given our answer and the peer's


def _starts(X, k, count=STARTS):
    narrow = X.astype(np.float32)
    return lambda peer: peer(k, n_init=count, random_state=0).fit(narrow).labels_


def default_fit(X, k, starts=STARTS):
    def agrees(ours, theirs):
        return sum_of_squares(X, ours) <= 1.002 * sum_of_squares(X, theirs)

    return Case(lambda: KMeans(k, random_state=0).fit(X).labels_, _starts(X, k, starts), agrees)


def one_start(X, k):
    """One run is as long as its luck, so ten are timed on each side."""

    def ours():
        return [KMeans(k, refine=False, random_state=seed).fit(X) for seed in range(STARTS)]

    def is_fixed_point(fits, _):
        again = cluster.KMeans(k, init=fits[0].cluster_centers_, tol=0).fit(X)
        return np.array_equal(again.labels_, fits[0].labels_)

    return Case(ours, _starts(X, k), is_fixed_point)


def suggestion(X, largest):
    narrow, sample = X.astype(np.float32), {"sample_size": SCORED_ROWS, "random_state": 0}

    def loop(peer):
        fits = (peer(k, n_init=1, random_state=0).fit(narrow) for k in range(2, largest + 1))
        return [metrics.silhouette_score(narrow, fit.labels_, **sample) for fit in fits]

    def agrees(ours, theirs):
        """The peer's single starts end in other optima, so the curves agree only on the whole."""
        return np.median(np.abs(np.subtract(ours.silhouette[1:], theirs))) < 0.03

    return Case(lambda: suggest_k(X, range(1, largest + 1), 0), loop, agrees)


@functools.cache
def prepared(path):
    scene = table_scene(read_table(path), "kmeans")
    return prepare(scene.dataset, scene.panes[0].features, clustering=True).X


@dataclass(frozen=True)
class Row:
    title: str
    case: Callable[[np.ndarray, int], Case]
    ks: tuple[int, ...]
    reach: float | None = None
    aim: float | None = None
    peer: str = "scikit-learn"

    def run(self, toy):
        """At toy size, only the smallest table is used."""
        peer = cluster.KMeans if self.peer == "scikit-learn" else intelex("cluster", "KMeans")
        if not (data := os.environ.get("NEARFIELD_REFERENCE_DATA")) or peer is None:
            lack = "needs NEARFIELD_REFERENCE_DATA" if peer else "not installed"
            return Outcome([self.title, self.peer, "", "", "", "", lack], is_right=None)
        paths = sorted(Path(data).glob("modern/*/*.csv"), key=lambda path: path.stat().st_size)
        gains, differing = [], []
        for path in paths[:1] if toy else paths:
            for case in (self.case(prepared(path), k) for k in self.ks):
                seconds, ours = best_time(case.ours, toy, enough=0.5)
                their_seconds, theirs = best_time(functools.partial(case.theirs, peer), toy, 0.5)
                gains.append(their_seconds / seconds)
                differing += [] if case.agrees(ours, theirs) else [path.stem]
        mean = geometric_mean(gains)
        verdict = "no target"
        if self.reach is not None:  # and no table may be slower than the peer
            verdict = "reached" if mean >= self.reach and min(gains) >= 1 else "SHORT"
        cells = [
            self.title,
            self.peer,
            *map(ratio, (mean, min(gains), self.reach, self.aim)),
            f"ANSWER DIFFERS on {', '.join(differing)}" if differing else verdict,
        ]
        return Outcome(cells, is_right=not differing)


_WORK = {
    "default": ("The default fit against ten starts, k = 4 and 12", default_fit, (4, 12), 3, 10),
    "defaults": (
        "The default fit against the peer's default of one start, k = 4 and 12",
        functools.partial(default_fit, starts="auto"),
        (4, 12),
    ),
    "start": ("One start against one, k = 4 and 12", one_start, (4, 12), 1.5, 3),
    "suggest": (
        "Suggest against a fit and a silhouette for each k to 30",
        suggestion,
        (30,),
        3,
        10,
    ),
}
ROWS = {
    **{f"real-{name}": Row(*work) for name, work in _WORK.items()},
    **{
        f"real-{name}-intelex": Row(*_WORK[name][:3], peer="scikit-learn-intelex")
        for name in ("default", "start")
    },
}
