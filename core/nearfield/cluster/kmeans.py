"""The k-means estimator, its restarts, and the regions of its centres."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from numbers import Real
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from nearfield import kernels
from nearfield.arrays import Floats, Labels, as_floats, as_matrix, as_rows, as_weights, check_range
from nearfield.cluster.algorithms import ALGORITHMS, conflict
from nearfield.cluster.assignment import Elkan
from nearfield.cluster.lloyd import fastest_route
from nearfield.cluster.nearest import nearest_centres, own_rdists
from nearfield.cluster.problem import STOPS, Outcome, Problem, Run, Step, Steps, finish, objective
from nearfield.cluster.refinement import hartigan_search, in_percent, refine
from nearfield.cluster.seeding import STARTS, seed
from nearfield.estimator import Transformer, checked_count, seed_entropy
from nearfield.messages import InputError, Message
from nearfield.metrics import Claim, Metric
from nearfield.parallel import map_chunks, thread_count
from nearfield.pipeline.principal import Plane

LARGEST_K = 4096


def best_run(objectives: Sequence[float]) -> int:
    """Return the run with the least objective; of equal ones, the first."""
    return objectives.index(min(objectives))


def restart_step(done: Step, number: int, count: int) -> Step:
    """Return the step that stands for a whole run among `count`."""
    title = Message("Run {n} of {count}", n=number + 1, count=count)
    return replace(done, kind="restart", title=title)


def best_of(attempts: Sequence[Steps[tuple[Outcome, Step]]]) -> Steps[tuple[int, Outcome, Step]]:
    """Make each run unseen, and return the best with its number and the step that ends it."""
    objectives, distances = list[float](), 0
    for number, attempt in enumerate(attempts):
        outcome, done = finish(attempt)
        objectives.append(outcome.objective)
        distances += done.distances
        yield replace(restart_step(done, number, len(attempts)), distances=distances)
        if best_run(objectives) == number:
            best = number, outcome, done
    number, outcome, done = best
    caption = Message("Run {n} has the least objective, and is kept.", n=number + 1)
    return number, outcome, replace(done, caption=caption, distances=distances)


def centre_regions(
    centres: Floats, metric: Metric, xs: Floats, ys: Floats, plane: Plane | None = None
) -> Labels:
    """Return the nearest centre at each grid point, as `[len(ys), len(xs)]`.

    The grid lies on `plane`. Without one, x and y are the two features.
    """
    centres = as_floats(centres, "centres")
    xs, ys = as_floats(xs, "xs"), as_floats(ys, "ys")
    if any((np.diff(line) < 0).any() and (np.diff(line) > 0).any() for line in (xs, ys)):
        # The kernel needs each line in order.
        (xs, across), (ys, down) = np.unique_inverse(xs), np.unique_inverse(ys)
        return centre_regions(centres, metric, xs, ys, plane)[np.ix_(down, across)]
    plane = plane or Plane(np.zeros(2), np.eye(2))
    frame = np.array([plane.origin, *plane.axes], np.float64)
    if frame.shape[1] != centres.shape[1]:
        raise ValueError("The plane and the centres have different numbers of features.")
    points, out = metric.embed(centres), np.zeros((len(ys), len(xs)), np.int32)
    p = None if metric.is_euclidean else metric.p

    def by_rectangles(a: int, b: int) -> None:
        kernels.regions.centres.fill(metric.code, p, points, frame, xs, ys[a:b], out[a:b])

    def by_points(a: int, b: int) -> None:
        rows = plane.lift(np.stack(np.meshgrid(xs, ys[a:b]), axis=-1).reshape(-1, 2))
        out[a:b] = nearest_centres(rows, centres, metric, 1).reshape(b - a, -1)

    # The corner test takes cosine's centres for unit rows, which an all-zero centre is not.
    if metric.claims(Claim.REGIONS) and not len(metric.directionless(points)):
        fill, cost = by_rectangles, 8 + centres.shape[1] * len(centres) ** 0.5
    else:
        fill, cost = by_points, 100 + centres.size
    if out.size:
        map_chunks(fill, len(ys), len(xs) * cost)
    return out


class KMeans(Transformer):
    """k-means and its relatives, with the centre that suits each metric.

    Parameters
    ----------
    n_clusters : int, default=8
        How many clusters come back. The data must have as many distinct rows.
    init : str or array of shape (n_clusters, n_features), default="k-means++"
        "k-means++" (greedy), "k-means++-classic", "random" (rows), "uniform" (anywhere in the
        bounding box), "farthest", "rpcl", "rpcl-classic", or an array of centres.
    algorithm : str, default="auto"
        "lloyd" computes every distance, and "auto" runs the same rounds by the fastest exact
        route. The others are "elkan", "minibatch" and "medoids".
    metric : str, default="euclidean"
        "euclidean", "manhattan", "chebyshev", "cosine", "minkowski", or "haversine" for latitude
        and longitude in radians.
    p : float, default=2
        The power of the Minkowski metric.
    refine : bool, default=True
        Whether to go on, once plain k-means stops, by moving centres to where they help more.
    n_init : int or "auto", default=1
        How many runs to make. The one with the least objective is kept. "auto" makes 10 from
        the "random" and "uniform" starts, and 1 from the others.
    max_iter : int, default=300
        The most rounds in a run; for "minibatch", the number of batches.
    tol : float, default=0
        If positive, stop when a round lowers the objective by less than this share.
    batch_size : int, default=1024
        Rows in a batch, for "minibatch".
    random_state : int or numpy generator, optional
        A seed. It fixes the result bit for bit, whatever the number of threads.
    n_jobs : int, optional
        Threads to use. None means all cores.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
        The centres.
    labels_ : ndarray of shape (n_samples,)
        Each row's nearest centre: always the same as `predict(X)`.
    inertia_ : float
        The objective of those labels. For Euclidean, the sum of squared distances.
    n_iter_ : int
        In how many rounds the centres moved, before any refinement.
    best_run_ : int
        Which of the `n_init` runs was kept, counting from 0.
    """

    _estimator_type = "clusterer"

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        algorithm: str = "auto",
        metric: str = "euclidean",
        p: float = 2,
        refine: bool = True,
        n_init: int | Literal["auto"] = 1,
        max_iter: int = 300,
        tol: float = 0.0,
        batch_size: int = 1024,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.algorithm = algorithm
        self.metric = metric
        self.p = p
        self.refine = refine
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.batch_size = batch_size
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of `X`. `y` is ignored.

        A row's `sample_weight` is how many times it counts. A row of weight 0 only gets a label.
        """
        for _ in self._steps(X, None, sample_weight, is_watched=False):
            pass
        return self

    def steps(
        self, X: ArrayLike, run: int | None = None, *, sample_weight: ArrayLike | None = None
    ) -> Iterator[Step]:
        """Fit, yielding each step. The model is fitted by the time the last, "done", is yielded.

        With several runs the steps are their outcomes, one "restart" each. To see inside one,
        give its number as `run`: that run alone is then made, and kept.
        """
        return self._steps(X, run, sample_weight, is_watched=True)

    def _steps(
        self, X: ArrayLike, run: int | None, sample_weight: ArrayLike | None, *, is_watched: bool
    ) -> Iterator[Step]:
        problem = self._problem(X, sample_weight)
        given, entropy = self._given_centres(problem), seed_entropy(self.random_state)
        runs = self.run_count()
        if run is not None and run not in range(runs):
            raise InputError("There is no run {run}. Use 0 to {last}.", run=run, last=runs - 1)
        problem.check_distinct()

        def attempt(number: int) -> Steps[tuple[Outcome, Step]]:
            rng = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(number,)))
            is_shown = is_watched and (run is not None or runs == 1)
            return self._run(Run(problem, rng, is_shown), given)

        if run is None and runs > 1:
            kept, outcome, done = yield from best_of([attempt(number) for number in range(runs)])
        else:
            kept = run or 0
            outcome, done = yield from attempt(kept)
        self.cluster_centers_: Floats = outcome.centres.copy()
        self.labels_: Labels = outcome.labels
        if problem.kept is not None:  # the rows that were left out get a label too
            rows = np.asarray(problem.source, np.float64)
            self.labels_ = nearest_centres(rows, outcome.centres, problem.metric, problem.n_jobs)
        self.inertia_, self.n_iter_, self.best_run_ = outcome.objective, outcome.moves, kept
        self._metric, self._medoids = problem.metric, problem.medoids
        self._remember_columns(X, outcome.centres)
        yield done

    def predict(self, X: ArrayLike) -> Labels:
        """Return the number of each row's nearest centre; of equally near ones, the lowest."""
        rows = self._checked_query(X)
        return nearest_centres(rows, self.cluster_centers_, self._metric, self.n_jobs)

    def fit_predict(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Labels:
        """Cluster the rows of `X`, and return their labels."""
        return self.fit(X, y, sample_weight).labels_

    def transform(self, X: ArrayLike) -> Floats:
        """Return the distance from each row to each centre."""
        rows = self._checked_query(X)
        distances = self._metric.pairwise(rows, as_matrix(self.cluster_centers_), self.n_jobs)
        return self._as_output(distances, X)

    def _names_out(self, names_in: list[str]) -> list[str]:
        return [f"kmeans{cluster}" for cluster in range(len(self.cluster_centers_))]

    def fit_transform(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Floats:
        """Cluster the rows of `X`, and return their distances to each centre."""
        return self.fit(X, y, sample_weight).transform(X)

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return minus the objective of `X` under the fitted centres, so that higher is better."""
        rows = self._checked_query(X)
        metric, centres = self._metric, self._metric.embed(as_matrix(self.cluster_centers_))
        labels = self.predict(rows)
        rdists = own_rdists(metric, metric.embed(rows), centres, labels, self.n_jobs, exact=True)
        weights = as_weights(sample_weight, len(rows))
        return -objective(metric, rdists[weights > 0], self._medoids, weights[weights > 0])

    def run_count(self) -> int:
        """Return the number of runs that `n_init` stands for."""
        if not (isinstance(self.n_init, str) and self.n_init == "auto"):
            return checked_count("n_init", self.n_init)
        start = STARTS.get(self.init) if isinstance(self.init, str) else None
        return start.auto_runs if start else 1

    def _regions(self, xs: Floats, ys: Floats) -> Labels:
        return centre_regions(self.cluster_centers_, self._metric, xs, ys)

    def _run(self, run: Run, given: Floats | None) -> Steps[tuple[Outcome, Step]]:
        """Make one run, and return its outcome with the step that ends it."""
        centres = yield from seed(run, str(self.init) if given is None else given)
        plain = yield from self._plain(run, centres)
        outcome, caption = plain, STOPS[plain.stop]
        if self.refine:
            yield run.ending("plain", Message("Plain k-means ends"), caption, plain)
            outcome = yield from self._refine(run, plain, given)
            caption = _refined_caption(plain, outcome)
        return outcome, run.ending("done", Message("Done"), caption, outcome)

    def _plain(self, run: Run, centres: Floats) -> Steps[Outcome]:
        return ALGORITHMS[self.algorithm].steps(run, centres)

    def _refine(self, run: Run, plain: Outcome, given: Floats | None) -> Steps[Outcome]:
        return refine(run, plain, given, hartigan_search, fastest_route(run.aside()))

    def _problem(self, rows: ArrayLike, sample_weight: ArrayLike | None) -> Problem:
        X, n_jobs = as_rows(rows), thread_count(self.n_jobs)
        map_chunks(lambda a, b: check_range(X[a:b], "X"), len(X), 2 * X.shape[1], n_jobs)
        metric, k = Metric.named(self.metric, self.p), checked_count("n_clusters", self.n_clusters)
        init = self.init if isinstance(self.init, str) else None
        if reason := conflict(self.algorithm, metric, init):
            raise InputError(reason)
        if k > LARGEST_K:
            raise InputError("k = {k} is over the limit of {limit}. Lower k.", k=k, limit=LARGEST_K)
        if not isinstance(self.tol, Real) or not 0 <= self.tol < np.inf:
            raise InputError("tol must be 0 or a positive number, not {value!r}.", value=self.tol)
        if not isinstance(self.refine, bool | np.bool_):
            raise InputError("refine must be True or False, not {value!r}.", value=self.refine)
        if self.algorithm == "elkan":
            Elkan.check_size(len(X), k)
        return Problem.of(
            X,
            metric,
            None if sample_weight is None else as_weights(sample_weight, len(X)),
            k=k,
            medoids=self.algorithm == "medoids",
            max_iter=checked_count("max_iter", self.max_iter),
            tol=float(self.tol),
            batch_size=checked_count("batch_size", self.batch_size),
            n_jobs=n_jobs,
        )

    def _given_centres(self, problem: Problem) -> Floats | None:
        if isinstance(self.init, str):
            return None
        centres, shape = as_matrix(self.init, "init"), (problem.k, problem.source.shape[1])
        if centres.shape != shape:
            raise InputError(
                "init has the shape {given}, but it needs {shape}: a row for each cluster "
                "and a column for each feature.",
                given=centres.shape,
                shape=shape,
            )
        return centres


def _refined_caption(plain: Outcome, refined: Outcome) -> Message:
    if refined is plain:
        return Message("{reason} Refinement found nothing better.", reason=STOPS[plain.stop])
    return Message(
        "{reason} Refinement lowered the objective by {x}%.",
        reason=STOPS[refined.stop],
        x=in_percent(1 - refined.objective / plain.objective),
    )
