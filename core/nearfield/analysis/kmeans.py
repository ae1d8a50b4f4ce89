"""Running k-means on a pane, and recording its steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.memo import Memo
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.steps import Step
from nearfield.messages import Message
from nearfield.metrics import Metric
from nearfield.scene.changes import awaits_centres
from nearfield.scene.settings import KMeansSettings, Pane

HISTORY_BYTES = 128 * 2**20


@dataclass(frozen=True, eq=False)
class KMeansResult(Result):
    steps: tuple[Step, ...] = ()
    model: KMeans | None = None  # fitted, once the run has finished

    @property
    def metric(self) -> Metric:
        return Metric.named(self.pane.kmeans.metric, self.pane.kmeans.p)


def cluster_names(pane: Pane) -> tuple[str, ...]:
    """Return each cluster's name, or its number where it has none."""
    given = dict(enumerate(pane.cluster_names))
    return tuple(given.get(number) or str(number) for number in range(pane.kmeans.k))


def kmeans_model(settings: KMeansSettings) -> KMeans:
    """Return the estimator that these settings describe."""
    given = settings.centres is not None
    return KMeans(
        settings.k,
        init=np.array(settings.centres) if given else settings.start,
        algorithm=settings.algorithm,
        metric=settings.metric,
        p=settings.p if settings.metric == "minkowski" else 2,
        refine=settings.refine,
        n_init=1 if given else settings.restarts,
        max_iter=settings.max_rounds,
        tol=settings.least_gain,
        batch_size=settings.batch_size,
        random_state=settings.seed,
    )


def run_kmeans(pane: Pane, space: Space, memo: Memo, quick: bool) -> Iterator[Result]:
    settings = replace(pane.kmeans, refine=False) if quick else pane.kmeans
    if awaits_centres(settings):
        missing = settings.k - len(settings.centres or ())
        hint = Message("Click to place the starting centres. Still to place: {n}.", n=missing)
        yield KMeansResult(pane, space, hint, finished=True)
        return
    model = kmeans_model(settings)
    steps: list[Step] = []
    size = 0
    for step in model.steps(space.X):
        steps.append(step)
        size += _nbytes(step)
        if size > HISTORY_BYTES:
            steps = _thinned(steps)
            size = sum(map(_nbytes, steps))
        if step.kind != "done":
            yield KMeansResult(pane, space, steps=tuple(steps))
    yield KMeansResult(pane, space, finished=True, steps=tuple(steps), model=model)


def _nbytes(step: Step) -> int:
    return sum(value.nbytes for value in vars(step).values() if isinstance(value, np.ndarray))


def _thinned(steps: list[Step]) -> list[Step]:
    """Drop every second pair of steps, so that each assign stays with its move."""
    landmarks = ("start", "plain", "done")
    return [step for at, step in enumerate(steps) if at % 4 < 2 or step.kind in landmarks]
