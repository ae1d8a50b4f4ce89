"""k-medoids: each centre is a row, and gives way to any row that lowers the total distance."""

from collections.abc import Iterator

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, aligned_zeros
from nearfield.cluster.assignment import Route
from nearfield.cluster.lloyd import farthest_rows
from nearfield.cluster.nearest import TiledRows, distance_cost, is_large, scan, two_least
from nearfield.cluster.problem import Outcome, Problem, Run, Step, Steps, Stop
from nearfield.kernels.codes import COSINE, TILE
from nearfield.messages import Message
from nearfield.metrics import EUCLIDEAN, Claim, Float32Frame
from nearfield.parallel import map_chunks

EXACT_ROWS = 5_000  # a round costs rows squared, so beyond this it runs on a sample
SEARCH_WORK = 2e9  # operations that refinement may spend
ROUNDING = 1e-12  # a smaller share of the total is no gain
PRECISION = 2.0**-24  # of float32


class SwapScreen:
    """Bounds from below, by `kernels.screen`, what each offered row could change.

    On the 3,823 × 64 digits, it makes a fit 2.9 times as fast at k = 10, and 2.4 times at k = 100.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem, frame, n = problem, Float32Frame.of(problem.X), len(problem.X)
        values, norms = frame.narrow(problem.X, multiple=4)
        self._X, scale = values.reshape(len(norms), -1), frame.scale
        self._labels = np.zeros(len(norms), np.int32)
        self._facts = np.zeros((len(norms), 4), np.float32)
        layout, weights = kernels.kmeans.swaps, problem.weighted(np.ones(n))
        self._facts[:n, layout.SQUARE] = norms[:n]
        self._facts[:n, layout.WEIGHT] = weights / weights.max()
        self._is_rooted = problem.metric.rdist_is_square
        self._scale = (scale if self._is_rooted else 2 * scale * scale) / weights.max()

    @staticmethod
    def suits(problem: Problem) -> bool:
        metric = problem.metric
        is_plain = metric.is_euclidean or (metric.claims(Claim.SQUARES) and metric.code == COSINE)
        return is_plain and is_large(problem.X, len(problem.X) // 16)

    def follow(self, labels: Labels, near: Floats, second: Floats) -> None:
        """Take each row's medoid, and its weighted distances to that and the next."""
        layout, n = kernels.kmeans.swaps, len(labels)
        self._labels[:n] = labels
        with np.errstate(over="ignore"):  # an infinite cost proves nothing, which is safe
            self._facts[:n, layout.NEAR] = near * self._scale
            self._facts[:n, layout.SECOND] = np.minimum(second * self._scale, 1e30)
        self._slack = 16 * PRECISION * near.sum() + 1e-30 / self._scale

    def floors(self, rows: Rows) -> Floats:
        """For up to a tile of rows, bound the change in the total if one replaced any medoid."""
        X, layout = self._X, kernels.kmeans.swaps
        tile = aligned_zeros((X.shape[1] + 1, TILE), np.float32)
        tile[:-1, : len(rows)] = -2 * X[rows].T
        tile[-1, : len(rows)] = self._facts[rows, layout.SQUARE]

        def part(a: int, b: int) -> Floats:
            some, out = slice(4 * a, 4 * b), aligned_zeros((self._problem.k + 1, TILE), np.float32)
            layout.least_changes(
                self._is_rooted, X[some], tile, self._labels[some], self._facts[some], out
            )
            return out.astype(np.float64)

        sums = np.sum(map_chunks(part, len(X) // 4, 8 * X.shape[1], self._problem.n_jobs), axis=0)
        loss, gain, rounding = sums[:-1].min(axis=0), sums[-1], (len(X) + 16) * PRECISION
        floors: Floats = (loss + gain - rounding * (loss - gain)) / self._scale - self._slack
        return floors[: len(rows)]


def _prepared(problem: Problem) -> tuple[TiledRows, SwapScreen | None]:
    screen = SwapScreen(problem) if SwapScreen.suits(problem) else None
    return TiledRows(problem.metric, problem.X), screen


class MedoidSet:
    """Medoids among all of a problem's rows, with each row's two nearest.

    Every distance here is multiplied by the weight of the row that it serves.
    """

    def __init__(self, run: Run, rows: Rows) -> None:
        self.run, self.rows = run, rows.copy()
        self._tiled, self._screen = run.problem.shared(_prepared)
        self._table = self._distances(rows)
        n = self._table.shape[1]
        self._labels, self.near, self._second = np.empty(n, np.int32), np.empty(n), np.empty(n)
        self._update_nearest(np.arange(n))

    @property
    def total(self) -> float:
        return float(self.near.sum())

    def sweep(self) -> Iterator[int]:
        """Offer every row, make the best swap of each tile, and yield the medoids that go."""
        order = self.run.rng.permutation(len(self.near))
        for at in range(0, len(order), TILE):
            rows, enough = order[at : at + TILE], -ROUNDING * self.total
            self.run.distances += len(rows) * len(order)
            change, medoid, row = self._screened(rows, enough) if self._screen else self._best(rows)
            if change < enough:
                self.put(medoid, row)
                yield medoid

    def _best(self, rows: Rows) -> tuple[float, int, int]:
        """Return the least change that one of `rows` can make, with the medoid and that row."""
        problem, X = self.run.problem, self._tiled.X
        if len(rows) < TILE // 4:
            rdists = self._tiled.rdists(X[rows], problem.n_jobs).T
        else:
            rdists = TiledRows(problem.metric, X[rows]).rdists(X, problem.n_jobs)
        offers = problem.weighted(problem.metric.distances(rdists).T).T
        changes = swap_changes(offers, self._labels, self.near, self._second, len(self.rows))
        medoid, candidate = divmod(int(changes.argmin()), len(rows))
        return changes[medoid, candidate], medoid, rows[candidate]

    def _screened(self, rows: Rows, enough: float) -> tuple[float, int, int]:
        """Do as `_best` does wherever its change is under `enough`, measuring few of the rows."""
        assert self._screen
        floors = self._screen.floors(rows)
        floors[(rows == self.rows[:, None]).any(axis=0)] = 0  # a medoid has nothing to gain
        if floors.min() >= enough:
            return 0.0, 0, 0
        best = self._best(rows[[floors.argmin()]])
        rivals = rows[floors <= min(best[0], enough)]
        return self._best(rivals) if len(rivals) > 1 else best

    def put(self, medoid: int, row: int) -> None:
        distances = self._distances(np.array([row]))[0]
        touched = np.flatnonzero(np.minimum(self._table[medoid], distances) <= self._second)
        self.rows[medoid], self._table[medoid] = row, distances
        self._update_nearest(touched)

    def _update_nearest(self, rows: Rows) -> None:
        self._labels[rows], self.near[rows], self._second[rows] = two_least(self._table[:, rows].T)
        if self._screen:
            self._screen.follow(self._labels, self.near, self._second)

    def _distances(self, rows: Rows) -> Floats:
        rdists = self._tiled.rdists(self._tiled.X[rows], self.run.problem.n_jobs)
        self.run.distances += rdists.size
        return self.run.problem.weighted(self._tiled.metric.distances(rdists))


def swap_changes(offers: Floats, labels: Labels, near: Floats, second: Floats, k: int) -> Floats:
    """Return the change in total cost for each `[centre, candidate]` swap, of up to a tile."""
    count, out = offers.shape[1], np.zeros((k + 1, TILE))
    if count < TILE:
        offers, given = np.zeros((len(offers), TILE)), offers
        offers[:, :count] = given
    kernels.kmeans.swaps.changes(np.ascontiguousarray(offers), labels, near, second, out)
    return np.add(out[:-1, :count], out[-1, :count])


def medoids(run: Run, centres: Floats) -> Steps[Outcome]:
    problem, route = run.problem, Route(run)
    rows = _starting_rows(route, centres)
    centres = _centres(problem, rows)
    objective, moves = route.objective(centres), 0
    caption = Message("Each centre is one of the points, and each point joins its nearest centre.")
    yield run.step("assign", Message("Medoids"), caption, centres, objective=objective)
    sampled = len(problem.X) > sample_size(problem)
    stop: Stop = "limit"
    while moves < problem.max_iter:
        run.round += 1
        before = objective
        for found, total in (_sampled_round if sampled else _round)(run, rows):
            if total < objective:
                moved, rows, objective = np.flatnonzero(found != rows), found, total
                yield _swap_step(run, rows, moved, objective)
        moves += objective < before
        if objective == before or before - objective < problem.tol * before:
            stop = "swaps" if objective == before else "gain"
            break
    centres = _centres(problem, rows)
    route.assign(centres)
    return Outcome(centres, route.labels(), route.objective(centres), moves, stop)


def sample_size(problem: Problem) -> int:
    return max(EXACT_ROWS // 3 if problem.metric.is_slow else EXACT_ROWS, 3 * problem.k)


def search(run: Run, centres: Floats) -> Iterator[Floats]:
    """Yield ever better medoids: throw some far away, swap until stuck, and keep what gains."""
    problem = run.problem
    rows = nearest_rows(problem, centres)
    least = MedoidSet(run, rows).total
    sweeps = SEARCH_WORK / (len(problem.X) ** 2 * distance_cost(problem.metric, centres.shape[1]))
    for _ in range(10 + 2 * problem.k):
        if sweeps <= 0:
            return
        trial = MedoidSet(run, rows)
        for medoid in run.rng.permutation(problem.k)[: run.rng.integers(2, 5)]:
            trial.put(medoid, run.draw(trial.near, 1)[0])
        sweeps -= 1
        while list(trial.sweep()):
            sweeps -= 1
        if trial.total < least * (1 - ROUNDING):
            rows, least = trial.rows, trial.total
            yield _centres(problem, rows)


def nearest_rows(problem: Problem, centres: Floats) -> Rows:
    """Return the row nearest to each centre, which for a centre that is a row is that row."""
    # Under negative p a row is at distance 0 from many others.
    metric = problem.metric if problem.metric.p > 0 else EUCLIDEAN
    centres, each = problem.metric.embed(centres), np.arange(len(centres))

    def part(a: int, b: int) -> tuple[Floats, Rows]:
        found = scan(metric, centres, each, problem.X[a:b])
        return found.near, np.add(found.labels, a, dtype=np.int64)

    cost = (len(centres) + 8) * distance_cost(metric, centres.shape[1]) / 8
    rdists, rows = zip(*map_chunks(part, len(problem.X), cost, problem.n_jobs), strict=True)
    chosen: Rows = np.array(rows)[np.argmin(rdists, axis=0), each]
    return chosen


def _starting_rows(route: Route, centres: Floats) -> Rows:
    """Return a row for each centre, all different, and leave `route` assigned to them."""
    problem = route.problem
    rows = nearest_rows(problem, centres)
    route.run.distances += len(problem.X) * problem.k
    while True:
        route.assign(_centres(problem, rows))
        repeats = np.setdiff1d(np.arange(problem.k), np.unique(rows, return_index=True)[1])
        if not len(repeats):
            return rows
        far = farthest_rows(problem, _centres(problem, rows), route.labels(), len(repeats))
        if not len(far):  # negative p, with every row already at distance 0
            far = np.setdiff1d(np.arange(problem.k), rows)[: len(repeats)]
        rows[repeats[: len(far)]] = far


def _centres(problem: Problem, rows: Rows) -> Floats:
    return np.asarray(problem.source[problem.source_rows(rows)], np.float64)


def _round(run: Run, rows: Rows) -> Iterator[tuple[Rows, float]]:
    """Yield the medoids and the objective after each swap of one sweep."""
    current = MedoidSet(run, rows)
    for _ in current.sweep():
        yield current.rows.copy(), current.total + run.problem.left_out


def _sampled_round(run: Run, rows: Rows) -> Iterator[tuple[Rows, float]]:
    """Swap within a new sample, and yield the medoids and full objective after each sweep."""
    sample, smaller = run.sample(sample_size(run.problem), including=rows)
    aside, route = run.aside(smaller), Route(run)
    current = MedoidSet(aside, np.searchsorted(sample, rows))
    while list(current.sweep()):
        run.absorb(aside)
        centres = _centres(run.problem, sample[current.rows])
        route.assign(centres)
        yield sample[current.rows], route.objective(centres)
    run.absorb(aside)


def _swap_step(run: Run, rows: Rows, moved: Rows, objective: float) -> Step:
    if len(moved) == 1:
        caption = Message("A centre swaps with a point that lowers the total distance.")
    else:
        caption = Message("Swaps found on a sample lower the total distance of all the points.")
    title, centres = Message("Round {round}, swap", round=run.round), _centres(run.problem, rows)
    return run.step("swap", title, caption, centres, objective=objective, moved=moved)
