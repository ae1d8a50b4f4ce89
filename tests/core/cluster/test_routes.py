"""Every way to assign and to move, against the slow and obvious one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nearfield import KMeans
from nearfield.cluster.assignment import Elkan, Hamerly, HamerlyWithMeans, Route
from nearfield.cluster.cells import Filtering, hilbert_curve
from nearfield.cluster.nearest import Float32Screen, nearest_centres, nearest_distances
from nearfield.cluster.problem import Problem, Run
from nearfield.metrics import Metric
from tests.core.cluster.slow_kmeans import METRICS, blobs
from tests.core.slow_distance import slow_distances

# Where bounds, boxes and float32 are weakest.
AWKWARD = {
    "plain": lambda X: X,
    "ties": lambda X: np.round(X) + 0.0,
    "near ties": lambda X: np.round(X) + 1e-9 * X,
    "offset": lambda X: X + 1.7e9,
    "far group": lambda X: X + 1e12 * (np.arange(len(X)) % 9 == 0)[:, None],
    "skewed": lambda X: np.exp(3 * X),
    "beyond float32": lambda X: X * 1e100,
    "below float32": lambda X: X * 1e-100,
    "squares underflow": lambda X: X * 1e-161,
    "uneven columns": lambda X: X * 1e4 ** np.arange(X.shape[1]),
}
seeds, shapes = st.integers(0, 10**6), st.sampled_from(list(AWKWARD))


def run_on(X, metric, k, weights=None):
    settings = {"medoids": False, "max_iter": 9, "tol": 0.0, "batch_size": 1, "n_jobs": None}
    return Run(Problem.of(X, metric, weights, k=k, **settings), np.random.default_rng(0))


def check_route(kind, X, metric, k, seed, weights=None):
    """Lead a route through rounds and jumps, beside the route that computes every distance."""
    rng, run = np.random.default_rng(seed), run_on(X, metric, k, weights)
    route, plain, rows = kind(run), Route(run), run.problem.X
    centres = rows[rng.integers(len(rows), size=k)]
    for turn in range(7):
        assert route.assign(centres) == plain.assign(centres)
        assert np.array_equal(route.labels(), plain.labels())
        np.testing.assert_allclose(route.sizes(), plain.sizes(), rtol=1e-10)
        # Unit rows are themselves rounded, which is all that is left of nearly equal directions.
        floor = 1e-18 if metric.name == "cosine" else 1e-300
        assert route.objective(centres) == pytest.approx(plain.objective(centres), 1e-9, floor)
        if turn == 3 or not plain.sizes().all():
            centres = centres.copy()
            centres[plain.sizes().argmin()] = rows[rng.integers(len(rows))]
        else:
            moved, centres = route.move(centres), plain.move(centres)
            np.testing.assert_allclose(moved, centres, rtol=0, atol=1e-10 * np.abs(rows).max())


@pytest.mark.parametrize("shape", AWKWARD)
@pytest.mark.parametrize("name", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    ("kind", "columns"),
    [(Filtering, 1), (Filtering, 2), (Filtering, 3), (HamerlyWithMeans, 4), (HamerlyWithMeans, 21)],
)
def test_fast_routes_assign_as_lloyd(kind, columns, name, shape):
    X = AWKWARD[shape](blobs(4_003, columns, 6, spread=3))
    check_route(kind, X, Metric.named(name), 7, seed=columns)


@given(
    st.sampled_from([Filtering, HamerlyWithMeans]), st.integers(1, 300), st.integers(1, 20), seeds
)
def test_fast_routes_at_any_size(kind, rows, k, seed):
    check_route(kind, np.round(blobs(rows, 3, 3, seed)), Metric.named("euclidean"), k, seed)


@pytest.mark.parametrize(("name", "p"), METRICS)
@pytest.mark.parametrize("kind", [Elkan, Hamerly])
def test_bounds_assign_as_lloyd(kind, name, p):
    for seed, spoil in enumerate(AWKWARD.values()):
        X = spoil(blobs(90, 1 + seed % 3, 4, seed, spread=3))
        check_route(kind, X, Metric.named(name, p), 4, seed)


@given(st.sampled_from(METRICS), shapes, st.integers(1, 5), seeds)
def test_elkan_runs_as_lloyd_to_the_bit(metric, shape, columns, seed):
    X = AWKWARD[shape](blobs(80, columns + 1, 4, seed))
    k = 1 if metric[0] == "cosine" and shape in ("offset", "uneven columns") else 3
    lloyd, elkan = (
        KMeans(k, algorithm=name, metric=metric[0], p=metric[1], refine=False, random_state=seed)
        for name in ("lloyd", "elkan")
    )
    for a, b in zip(lloyd.steps(X), elkan.steps(X), strict=True):
        assert (a.objective, a.changed) == (b.objective, b.changed)
        assert np.array_equal(a.centres, b.centres)
    assert np.array_equal(lloyd.labels_, elkan.labels_)


@given(st.sampled_from([*METRICS, ("minkowski", -2)]), shapes, st.integers(1, 9), seeds)
def test_nearest_centres_are_the_first_least_of_all_distances(metric, shape, columns, seed):
    X, metric = AWKWARD[shape](blobs(150, columns, 3, seed, spread=2)), Metric.named(*metric)
    X[seed % 20] = 0
    centres = X[:9].copy()
    labels, table = nearest_centres(X, centres, metric), metric.pairwise(X, centres)
    assert np.array_equal(nearest_distances(X, centres, labels, metric), table.min(axis=1))
    if (
        metric.name == "euclidean"
    ):  # two different squares can have one root, and the squares decide
        table = sum(np.square(X[:, [c]] - centres[:, c]) for c in range(columns))
    assert np.array_equal(labels, table.argmin(axis=1))


@pytest.mark.parametrize("shape", ["plain", "offset", "far group", "beyond float32"])
def test_the_screen_bounds_each_margin_from_below(shape):
    X, metric = AWKWARD[shape](blobs(500, 40, 5, spread=1)), Metric.named("euclidean")
    labels, margins = Float32Screen.of(metric, X[:10].copy()).find(X, np.arange(len(X)))
    distances = slow_distances(X, X[:10])
    true = np.diff(np.sort(distances)[:, :2])[:, 0]
    assert np.array_equal(labels, distances.argmin(axis=1))
    assert (margins <= true).all()
    assert np.median(margins / true) > 0.99


def test_rows_beyond_the_screens_range_are_decided_exactly():
    X = blobs(30_000, 8, 3) * 10.0 ** np.arange(-40, 60).repeat(300)[:, None]
    centres, metric = blobs(5, 8, 3), Metric.named("euclidean")
    squares = sum(np.square(X[:, [c]] - centres[:, c]) for c in range(8))
    assert np.array_equal(nearest_centres(X, centres, metric), squares.argmin(axis=1))


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_each_cell_of_the_curve_touches_the_next(columns):
    curve = hilbert_curve(columns, 4)
    assert sorted(curve) == list(range(16**columns))
    steps = np.diff(np.unravel_index(curve, (16,) * columns))
    assert (np.abs(steps).sum(axis=0) == 1).all()


def power_sums(values, places, p):
    return (np.abs(values - places[:, None]).astype(np.longdouble) ** p).sum(axis=1)


@pytest.mark.parametrize("p", [0.1, 0.5, 0.95])
@pytest.mark.parametrize("shape", ["plain", "ties", "skewed", "offset"])
def test_below_p_1_the_centre_is_the_best_of_all_values(p, shape):
    X = AWKWARD[shape](blobs(700, 1, 3))
    centre = KMeans(1, metric="minkowski", p=p).fit(X).cluster_centers_[0]
    sums = (np.abs(X - X.T) ** p).sum(axis=1)
    assert sums[X[:, 0] == centre][0] == pytest.approx(sums.min(), 1e-12)


@given(st.sampled_from([1.01, 1.5, 2.5, 10, 100]), shapes, st.integers(2, 40), seeds)
def test_above_p_1_no_place_nearby_is_better(p, shape, rows, seed):
    values = AWKWARD[shape](blobs(rows, 1, 2, seed))[:, 0]
    centre = KMeans(1, metric="minkowski", p=p).fit(values[:, None]).cluster_centers_[0, 0]
    width = np.ptp(values) or 1.0
    sums = power_sums((values - centre) / width, np.array([0, -1e-3, 1e-3, -1e-6, 1e-6]), p)
    assert sums[0] <= sums.min() * (1 + 1e-9)
