"""The int16 screen, against exact distances."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nearfield import KMeans
from nearfield.cluster.assignment import HamerlyWithMeans, Int16Screen, Lattice
from nearfield.cluster.nearest import Float32Screen
from nearfield.kernels.codes import REACH
from nearfield.kernels.kmeans.assign import settle_doubts
from nearfield.kernels.kmeans.lattice import snap
from nearfield.kernels.vectors import HAS_PAIRS
from nearfield.metrics import Metric
from tests.core.cluster.slow_kmeans import blobs
from tests.core.cluster.test_routes import AWKWARD, check_route, run_on, seeds
from tests.core.slow_distance import slow_distances

pytestmark = pytest.mark.skipif(not HAS_PAIRS, reason="this processor does not use the lattice")
EUCLIDEAN = Metric.named("euclidean")


def checked_margins(grid, X, centres):
    """Return the screen's margins and the true ones, once every proof is found to be right."""
    labels, margins = grid.screen(centres)(np.arange(len(X)))
    distances, proven = slow_distances(X, centres), margins > 0
    true = np.diff(np.sort(distances)[:, :2])[:, 0]
    assert np.array_equal(labels[proven], distances.argmin(axis=1)[proven])
    assert (margins[proven] <= true[proven]).all()
    return margins, true


def lattice_of(X):
    return Lattice.of(run_on(X, EUCLIDEAN, 1).problem)


def unit_lattice(X):
    origin, points = np.zeros(X.shape[1]), np.ones_like(lattice_of(X).points)
    snap(X, origin, 1.0, points, squares := np.empty(len(X), np.int32))
    return Lattice(origin, 1.0, points, squares)


@pytest.mark.parametrize("shape", AWKWARD)
@pytest.mark.parametrize("name", ["euclidean", "cosine"])
@pytest.mark.parametrize("columns", [4, 21])
def test_the_route_assigns_as_lloyd(columns, name, shape):
    X = AWKWARD[shape](blobs(2_003, columns, 6, spread=3))
    check_route(HamerlyWithMeans, X, Metric.named(name), 7, seed=columns)


@given(st.integers(3, 70), st.integers(2, 40), seeds)
def test_margins_are_close_under_the_true_ones(columns, k, seed):
    X = blobs(203, columns, 5, seed, spread=1)
    margins, true = checked_margins(lattice_of(X), X, X[:k].copy())
    assert np.median(margins / true) > 0.9


@pytest.mark.parametrize("columns", [4, 25, 400])
def test_the_bound_holds_where_every_rounding_mismargins(columns):
    """On the diagonal, the row and both centres round towards a larger margin."""
    far = REACH * 0.9 // columns**0.5  # so far out that the centres get no finer lattice
    X, centres = np.full((1, columns), 0.499), np.outer([-1000.499, far - 0.499], np.ones(columns))
    margins, true = checked_margins(unit_lattice(X), X, centres)
    assert 0 < true[0] - margins[0] < 2


@given(st.integers(3, 200), st.floats(1, 3_000), seeds)
def test_the_finer_bound_holds_for_centres_near_the_origin(columns, size, seed):
    """Every coordinate of every row is rounded by almost a half."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, columns)) * np.geomspace(1, 15_000, 300)[:, None] / columns**0.5
    X = np.round(X) + rng.choice([-0.499, 0.499], X.shape)
    checked_margins(unit_lattice(X), X, rng.normal(size=(5, columns)) * size / columns**0.5)


@given(st.integers(3, 30), seeds)
def test_nothing_overflows_at_the_edge_or_beyond(columns, seed):
    X = blobs(400, columns, 1, seed, spread=0)
    X[::3, 1:] = 0
    X *= (REACH - 4) / np.linalg.norm(X, axis=1, keepdims=True)
    centres = np.array([X[1], -X[1], X[0]])
    X[200:] *= np.geomspace(1.001, 1e6, 200)[:, None]
    grid = unit_lattice(X)
    margins, _ = checked_margins(grid, X, centres)
    assert (margins[:200] > 0).any()
    assert not (margins[200:] > 0).any()
    assert grid.screen(X[199:201]) is None


@pytest.mark.parametrize(("shape", "pays"), [("plain", True), ("far group", False)])
def test_the_lattice_is_dropped_where_it_proves_too_little(shape, pays):
    X = AWKWARD[shape](blobs(1_000, 8, 5))
    coarse = Int16Screen(run_on(X, EUCLIDEAN, 5).problem)
    screen = Float32Screen.of(EUCLIDEAN, X[:5].copy())
    given = screen.centres, lambda rows: screen.find(X, rows)
    coarse.before(*given)(np.arange(len(X)))
    assert (coarse.before(*given) is not None) == pays


@pytest.mark.parametrize("columns", [3, 37])
def test_ties_are_settled_by_the_exact_sums(columns):
    """Every centre holds the same values in another order, so rounding alone decides."""
    rng = np.random.default_rng(0)
    centres = rng.permuted(np.tile(rng.normal(size=columns), (6, 1)), axis=1)
    X, rows = np.outer(rng.normal(size=200), np.ones(columns)), np.arange(200)
    labels, margins = np.zeros(200, np.int32), np.zeros(200)
    assert settle_doubts(EUCLIDEAN.code, X, rows, centres, labels, margins, 200) == 200
    assert np.array_equal(labels, EUCLIDEAN.rdists(X, centres).argmin(axis=1))
    assert (margins <= 0).all()


def test_a_fit_is_the_same_with_it_or_without_on_any_threads(monkeypatch):
    X = blobs(20_000, 12, 9, spread=1.5)
    with monkeypatch.context() as patch:
        patch.setattr(Int16Screen, "suits", lambda _: False)
        plain = KMeans(11, random_state=0, refine=False).fit(X)
    for n_jobs in 1, 3:
        model = KMeans(11, random_state=0, refine=False, n_jobs=n_jobs).fit(X)
        assert np.array_equal(model.labels_, plain.labels_)
        assert np.array_equal(model.cluster_centers_, plain.cluster_centers_)
