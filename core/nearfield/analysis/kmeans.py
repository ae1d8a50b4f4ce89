"""Running k-means on a pane, and recording its steps."""

import copy
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from nearfield.analysis.format_2 import Format2KMeans
from nearfield.analysis.numbering import Numbering, landmarks, names_by_number
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space, prepare
from nearfield.arrays import Floats, Labels, Rows
from nearfield.cluster.agreement import Agreement, agreement
from nearfield.cluster.kmeans import KMeans, best_run, restart_step
from nearfield.cluster.nearest import nearest_centres, nearest_distances
from nearfield.cluster.problem import Step, Stop
from nearfield.cluster.seeding import STARTS
from nearfield.messages import Message
from nearfield.metrics import Metric
from nearfield.scene.changes import as_centres, awaits_centres, is_continued
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import BY_HAND, EarlierCluster, KMeansSettings, Pane

HISTORY_BYTES = 128 * 2**20
REPLAYED_CELLS = 1_000_000  # a reopened scene with more shows its saved centres alone
CHECKED_BY_HAND = 100  # rows
# During a drag, the next edit waits for this run, and only its first rounds would be seen anyway.
QUICK_WORK, QUICK_ROUNDS = 10_000_000, 2  # cells times centres in all rounds; the fewest rounds

FEW_ROWS, FEW_SHARE = 5, 0.01  # a cluster is tiny up to the larger of these
OF_AN_EVEN_SHARE = 0.15  # and only if it has no more than this much of rows / k
FAR = 3.0  # times the distance from their centre within which 95% of the other rows lie
SAMPLE_ROWS = 5000

COSINE = Metric.named("cosine")
DIRECTION_ROWS, SAMPLE_WORK = (200, 5000), 2_000_000  # the sample is measured again at every step

CONTINUED = "continued"  # in place of the named start, while a run goes on from an edit
START_TITLES = {name: start.title for name, start in STARTS.items()} | {
    BY_HAND: Message("Placed by hand"),
    CONTINUED: Message("Centres before the edit"),
}


@dataclass(frozen=True, eq=False)
class KMeansResult(Result):
    steps: tuple[Step, ...] = ()  # of the run on show
    restarts: tuple[Step, ...] = ()  # how each of several runs ended
    model: KMeans | None = None  # fitted, once the run has finished
    far: tuple[int, ...] = ()  # ids of the far rows of an opened table that took a cluster
    numbering: Numbering = field(default_factory=Numbering)
    landmarks: tuple[EarlierCluster, ...] = ()  # for the next fit to know these clusters by
    is_restored: bool = False  # whether the centres are given as they are, and no fit leads to them
    _names: dict[object, tuple[str, ...]] = field(default_factory=dict, init=False)  # by named rows

    def named(self, pane: Pane) -> Pane:
        if pane.cluster_names or not (pane.named_rows and self.steps):
            return pane
        if pane.named_rows not in self._names:
            k = len(self.steps[-1].centres)
            found = names_by_number(pane.named_rows, self.space.ids, k, self._clusters_of)
            self._names[pane.named_rows] = found if any(found) else ()
        return replace(pane, cluster_names=self._names[pane.named_rows])

    def _clusters_of(self, rows: Rows) -> Labels:
        if self.model:
            return self.model.labels_[rows]
        return nearest_centres(self.space.X[rows], self.steps[-1].centres, self.metric)

    def with_names(self, pane: Pane, names: Sequence[str]) -> Pane:
        """Tie new names to these clusters' rows. A name whose cluster is gone awaits its return."""
        before = self.named(replace(pane, cluster_names=())).cluster_names or [""] * len(names)
        changes = (pair for pair in zip(names, before, strict=False) if pair[0] != pair[1])
        replaced = {name for pair in changes for name in pair if name}
        clusters = zip(self.landmarks, names, strict=False)
        named = (
            *(replace(cluster, name=name) for cluster, name in clusters if name in replaced),
            *(cluster for cluster in pane.named_rows if cluster.name not in replaced),
        )
        return replace(pane, named_rows=named, cluster_names=())

    @property
    def metric(self) -> Metric:
        return Metric.named(self.pane.kmeans.metric, self.pane.kmeans.p)

    @cached_property
    def agreement(self) -> Agreement | None:
        """That of the finished clusters with the known classes."""
        if self.model is None:
            return None
        classes = len(self.space.dataset.classes)
        return agreement(self.model.labels_, self.space.codes, self.model.n_clusters, classes)

    @property
    def best(self) -> int:
        """The run that the estimator would keep."""
        return best_run([end.objective or 0 for end in self.restarts]) if self.restarts else 0

    @property
    def run(self) -> int:
        """The run that is shown and exported."""
        chosen = self.pane.kmeans.run
        return self.best if chosen is None else chosen


def cluster_names(pane: Pane) -> tuple[str, ...]:
    """Return each cluster's name, or its number where it has none.

    Clusters of one name are one class, so a number that is another's name becomes "#3".
    """
    given, taken = dict(enumerate(pane.cluster_names)), {*pane.cluster_names}
    return tuple(given.get(at) or "#" * (str(at) in taken) + str(at) for at in range(pane.kmeans.k))


def kmeans_model(settings: KMeansSettings) -> KMeans:
    """Return the estimator that these settings describe."""
    given = settings.centres is not None
    return (Format2KMeans if settings.format_2 else KMeans)(
        settings.k,
        init=np.array(settings.centres) if given else settings.start,
        algorithm=settings.algorithm,
        metric=settings.metric,
        p=settings.p if settings.metric == "minkowski" else 2,
        refine=settings.is_refined,
        n_init=1 if given else settings.restarts,
        max_iter=settings.max_rounds,
        tol=settings.least_gain,
        batch_size=settings.batch_size,
        random_state=settings.seed,
    )


def start_shown(pane: Pane) -> str:
    """Return the start that really runs, as a key of `START_TITLES`."""
    return CONTINUED if is_continued(pane.kmeans) else pane.kmeans.start


def centre_in_use(algorithm: str, metric: Metric) -> Message:
    """Say what a centre is, and why."""
    if algorithm == "medoids":
        return Message("The centre is a medoid: the real point with the least sum of distances.")
    return metric.kind.centre


def objective_name(algorithm: str, metric: Metric) -> Message:
    return Message("Sum of distances") if algorithm == "medoids" else metric.kind.objective


def run_kmeans(dataset: Dataset, pane: Pane, memo: Memo, quick: bool) -> Iterator[Result]:
    """Saved centres are the result. A short run is made again all the same, to be watched."""
    space, saved = memo.call(prepare, dataset, pane.features, True), dataset.models.of(pane)
    yield Result(pane, space)
    if quick or saved is None or saved.centres is None:
        yield from _run(pane, space, memo, quick)
    elif space.X.size > REPLAYED_CELLS and not dataset.photo:
        yield _restored(pane, space, saved.centres, saved.rounds, saved.stop)
    else:
        for result in _run(pane, space, memo, quick):
            if result.model and not np.array_equal(result.model.cluster_centers_, saved.centres):
                result = _restored(pane, space, saved.centres, saved.rounds, saved.stop)
            yield result


def _restored(
    pane: Pane, space: Space, centres: Floats, rounds: int = 0, stop: Stop | None = None
) -> KMeansResult:
    model = model_of_centres(pane.kmeans, centres).fit(centres)
    model.cluster_centers_, model.n_iter_ = centres, rounds
    model.labels_ = model.predict(space.X)
    model.inertia_ = objective = -model.score(space.X, sample_weight=space.sample_weight)
    caption = Message("These are the centres that were saved with the scene.")
    done = Step("done", Message("Done"), caption, centres, centres, rounds, objective, stop=stop)
    steps = tuple(_as_shown([done], space.X, pane.kmeans))
    return _finished(KMeansResult(pane, space, steps=steps, is_restored=True), model, False)


def _ended_by_competition(shown: KMeansResult) -> KMeansResult:
    """The centres stay where the competition left them, so the losers' clusters are empty."""
    *earlier, last = shown.steps
    ended = _restored(shown.pane, shown.space, last.centres)
    done = replace(last, kind="done", stop="limit", objective=ended.steps[-1].objective)
    return replace(ended, steps=(*earlier, done))


def model_of_centres(settings: KMeansSettings, centres: Floats) -> KMeans:
    """Return an estimator that, fitted on the centres themselves, measures as the settings say."""
    algorithm = "medoids" if settings.algorithm == "medoids" else "auto"
    plain = replace(settings, algorithm=algorithm, refine=False, format_2=False)
    return kmeans_model(replace(plain, centres=as_centres(centres)))


def _run(pane: Pane, space: Space, memo: Memo, quick: bool) -> Iterator[KMeansResult]:
    settings = replace(pane.kmeans, refine=False) if quick else pane.kmeans
    if awaits_centres(settings):
        missing = settings.k - len(settings.centres or ())
        hint = Message("Click to place the starting centres. Still to place: {n}.", n=missing)
        yield KMeansResult(pane, space, hint, finished=True)
        return
    model, result = kmeans_model(settings), KMeansResult(pane, space)

    def steps(run: int) -> Iterator[Step]:
        own = model.steps(space.X, run, sample_weight=space.sample_weight)
        return _as_shown(own, space.X, settings)

    if (runs := model.run_count()) > 1:
        # Kept from job to job, so that looking at another run repeats only that one.
        known = memo.call(list[Step], key=(space, replace(settings, run=None)))
        while len(known) < runs:
            (done,) = deque(steps(len(known)), maxlen=1)
            known.append(restart_step(done, len(known), runs))
            yield replace(result, restarts=tuple(known))
        result = replace(result, restarts=tuple(known))
    run = steps(result.run)
    if quick:
        rounds = max(QUICK_ROUNDS, QUICK_WORK // (space.X.size * settings.k))
        run = takewhile(lambda step: step.round <= rounds, run)
    for shown in _renumbered(result, _history(run)):
        if settings.until_survivors and shown.steps[-1].survivors is not None:
            yield _ended_by_competition(shown)
            return
        if shown.steps[-1].kind == "done":
            yield _finished(shown, model, quick)
        elif not (quick and shown.steps[-1].assigned_to is None):  # no flash of grey during a drag
            yield shown


def _numbering(result: KMeansResult, steps: Sequence[Step]) -> Numbering:
    """Centres that were given keep their numbers: the user, or the run before, chose them.

    So do those of a run that is small enough to check by hand, if its ties depend on them.
    """
    pane, space, metric = result.pane, result.space, result.metric
    if pane.kmeans.has_given_start:
        return Numbering()
    numbering = Numbering.of(steps[-1].centres, space, metric, pane.earlier)
    is_usable = len(space.X) > CHECKED_BY_HAND or numbering.keeps_ties(steps, space.X, metric)
    return numbering if is_usable else Numbering()


def _renumbered(
    result: KMeansResult, history: Iterator[tuple[Step, ...]]
) -> Iterator[KMeansResult]:
    """Match a run with the earlier fit at its end, and ever more rarely on the way there."""
    due, shown = 0, dict[Step, Step]()
    for count, steps in enumerate(history):
        last = steps[-1]
        if last.kind == "done" or (count >= due and last.assigned_to is not None):
            result = replace(result, numbering=_numbering(result, steps))
            due, shown = 2 * count, {}
        if not result.numbering.is_own:
            shown = {step: shown.get(step) or result.numbering.step(step) for step in steps}
            steps = tuple(shown.values())
        yield replace(result, steps=steps)


def _finished(result: KMeansResult, model: KMeans, quick: bool) -> KMeansResult:
    space = result.space
    if not result.numbering.is_own:
        model = copy.copy(model)
        model.cluster_centers_ = model.cluster_centers_[result.numbering.order]
        model.labels_ = model.predict(space.X)  # a tie goes to the lowest of the numbers on show
    result = replace(result, finished=True, model=model)
    if quick:
        return result
    known = landmarks(space.ids, model.labels_, model.n_clusters, len(space.dataset.alive))
    far = () if result.pane.features.preset.is_textbook else _far_rows(result, model)
    return replace(result, far=far, landmarks=known)


def _history(run: Iterator[Step]) -> Iterator[tuple[Step, ...]]:
    """Yield the steps so far, thinned whenever they outgrow their budget."""
    steps: list[Step] = []
    size = 0
    for step in run:
        if size > HISTORY_BYTES:
            steps = _thinned(steps)
            size = sum(map(_nbytes, steps))
        steps.append(step)
        size += _nbytes(step)
        yield tuple(steps)


def _nbytes(step: Step) -> int:
    return sum(value.nbytes for value in vars(step).values() if isinstance(value, np.ndarray))


def _thinned(steps: list[Step]) -> list[Step]:
    """Drop every second pair of steps, so that each assign stays with its move."""
    return [
        step
        for at, step in enumerate(steps)
        if at % 4 < 2 or step.kind in ("start", "plain") or step.survivors is not None
    ]


def _far_rows(result: KMeansResult, model: KMeans) -> tuple[int, ...]:
    """Return the ids of the rows of tiny clusters that lie far from all the large ones."""
    space, metric = result.space, result.metric
    labels, centres = model.labels_, model.cluster_centers_
    count, sizes = len(labels), np.bincount(labels, minlength=len(centres))
    is_tiny = sizes <= min(max(FEW_ROWS, FEW_SHARE * count), OF_AN_EVEN_SHARE * sizes.mean())
    if not sizes[is_tiny].any():
        return ()
    large = centres[~is_tiny]

    def distances(rows: Rows) -> Floats:
        X = space.X[rows]
        return nearest_distances(X, large, nearest_centres(X, large, metric), metric)

    suspects, others = np.flatnonzero(is_tiny[labels]), np.flatnonzero(~is_tiny[labels])
    usual = np.quantile(distances(others[:: 1 + count // SAMPLE_ROWS]), 0.95)
    are_near = labels[suspects[distances(suspects) <= FAR * usual]]
    return tuple(space.ids[suspects[~np.isin(labels[suspects], are_near)]].tolist())


def _as_shown(steps: Iterable[Step], X: Floats, settings: KMeansSettings) -> Iterator[Step]:
    """Stretch centres that are directions to the length of their rows. No distance changes.

    A pick goes as far as the row that points its way, and a later centre as far as its cluster's
    rows do on average. `assigned_to` is left alone, so the labels are the run's to the last bit.
    """
    if settings.metric != "cosine" or settings.algorithm == "medoids":  # the centres are places
        yield from steps
        return
    size = int(np.clip(SAMPLE_WORK // (settings.k * X.shape[1]), *DIRECTION_ROWS))
    rows = X if len(X) <= size else X[np.random.default_rng(0).choice(len(X), size, replace=False)]
    lengths: Floats = np.linalg.norm(rows, axis=1)

    def reaches(step: Step, centres: Floats) -> Floats:
        if step.assigned_to is None:
            return lengths[nearest_centres(centres, rows, COSINE)]
        labels = nearest_centres(rows, centres, COSINE)
        sizes, sums = (np.bincount(labels, each, len(centres)) for each in (None, lengths))
        means: Floats = np.where(sums > 0, sums / sizes.clip(1), lengths.mean())
        return means

    before, shown = None, np.empty((0, X.shape[1]))
    for step in steps:
        if step.centres is not before:
            kept = len(shown) if step.kind == "pick" else 0
            before, new = step.centres, step.centres[kept:]
            reach = reaches(step, new)
            stretches = np.isclose(np.linalg.norm(new, axis=1), 1) & (reach > 0)
            shown = np.vstack([shown[:kept], new * np.where(stretches, reach, 1)[:, None]])
        yield replace(step, centres=shown)
