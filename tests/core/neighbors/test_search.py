import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nearfield import InputError, KNeighborsRegressor, parallel
from nearfield.metrics import Metric
from nearfield.neighbors import tree
from nearfield.neighbors.model import conflict
from nearfield.neighbors.search import ScreenedSearch
from nearfield.neighbors.trace import trace_search
from nearfield.neighbors.tree import BatchedTreeSearch, TreeSearch
from tests.core.neighbors.slow_neighbours import (
    METRICS,
    SEARCHES,
    SHAPES,
    column,
    seeds,
    shapes,
    slow_neighbours,
)

every_search = pytest.mark.parametrize("algorithm", SEARCHES)


def fitted(X, k, **parameters):
    return KNeighborsRegressor(k, **parameters).fit(X, np.zeros(len(X)))


def assert_exact(X, Q, k, algorithm, leaf_size=30, **metric):
    distances, rows = fitted(X, k, algorithm=algorithm, leaf_size=leaf_size, **metric).kneighbors(Q)
    expected_distances, expected_rows = slow_neighbours(X, Q, k, **metric)
    np.testing.assert_array_equal(rows, expected_rows)
    np.testing.assert_array_equal(distances, expected_distances)


@pytest.mark.parametrize("metric", METRICS, ids=str)
@settings(max_examples=25)
@given(seed=seeds, shape=shapes, leaf_size=st.sampled_from([1, 5, 30, 100]), alone=st.booleans())
def test_every_search_equals_sorting_every_distance(metric, seed, shape, leaf_size, alone):
    rng = np.random.default_rng(seed)
    count, width = rng.integers(2, 220), rng.choice([1, 2, 3, 9])
    X, Q = np.split(SHAPES[shape](rng, (count + 21, width)), [count])
    k = min(count - 1, rng.choice([1, 2, 7, 40, 150]))
    for algorithm in SEARCHES:
        if not conflict(algorithm, Metric.named(metric["metric"], metric.get("p", 2))):
            assert_exact(X, None if alone else Q, k, algorithm, leaf_size, **metric)


@pytest.mark.parametrize("shape", ["normal", "lattice"])
def test_a_table_that_is_built_and_searched_in_pieces(shape):
    X, Q = np.split(SHAPES[shape](np.random.default_rng(0), (140_010, 2)), [140_000])
    expected = slow_neighbours(X, Q, 9)[1]
    for algorithm, n_jobs in itertools.product(SEARCHES, (1, 3)):
        rows = fitted(X, 9, algorithm=algorithm, n_jobs=n_jobs).kneighbors(np.tile(Q, (200, 1)))[1]
        np.testing.assert_array_equal(rows, np.tile(expected, (200, 1)))


WEAK_SPOTS = {
    "near ties": lambda X: X / np.linalg.norm(X, axis=1, keepdims=True) * (X[:, :1] < 1.5),
    "a large offset": lambda X: X + 1e12,
    "an offset at float32's last bits": lambda X: X + 3e6,
    "one far group": lambda X: X + 1e9 * (X[:, :1] > 1),
    "halves at float32's last bits": lambda X: X + 3e6 * np.sign(X[:, :1]),
    "two far halves": lambda X: X + 1e4 * np.sign(X[:, :1]),
    "rows beyond float32": lambda X: X * np.where(X[:, :1] > 1, 1e100, 1),
    "rows at float32's edge": lambda X: X * np.where(X[:, :1] > 0.5, 2e14, 1),
    "rows under float32": lambda X: X * np.where(X[:, :1] > 0.5, 1e-22, 1),
    "one loud column": lambda X: np.column_stack([np.round(X[:, 0]) * 1e5, X[:, 1:]]),
    "gaps in the last bits": lambda X: np.sign(X[:, :1]) + X * 1e-15,
}


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("width", [3, 200])
@pytest.mark.parametrize("spot", WEAK_SPOTS)
def test_the_float32_screen_loses_no_neighbour(spot, width, metric):
    X, Q = np.split(WEAK_SPOTS[spot](np.random.default_rng(1).normal(size=(560, width))), [500])
    for k in (1, 50):
        assert_exact(X, Q, k, "brute", metric=metric)


def assert_batches_are_exact(X, Q, k, **metric):
    model = fitted(X, k, **metric)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tree, "LEAF_SIZE", 40)
        model.search_ = BatchedTreeSearch(model.search_.X, model.search_.metric, 1)
    for found, expected in zip(
        model.kneighbors(Q), slow_neighbours(X, Q, k, **metric), strict=True
    ):
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("metric", [each for each in METRICS if each.get("p", 2) > 0], ids=str)
@settings(max_examples=15)
@given(seed=seeds, shape=shapes, alone=st.booleans())
def test_queries_that_walk_together_find_the_same(metric, seed, shape, alone):
    rng = np.random.default_rng(seed)
    count, width = rng.integers(2, 400), rng.choice([1, 3, 9])
    X, Q = np.split(SHAPES[shape](rng, (count + 21, width)), [count])
    k = min(count - 1, rng.choice([1, 7, 150]))
    assert_batches_are_exact(X, None if alone else Q, k, **metric)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan", "chebyshev"])
@pytest.mark.parametrize("width", [5, 60])
@pytest.mark.parametrize("spot", WEAK_SPOTS)
def test_leaves_in_float32_lose_no_neighbour(spot, width, metric):
    X, Q = np.split(WEAK_SPOTS[spot](np.random.default_rng(1).normal(size=(560, width))), [500])
    assert_batches_are_exact(X, Q, 7, metric=metric)


@every_search
@pytest.mark.parametrize("batch", [1, 5, 700])
def test_a_large_offset_changes_nothing(algorithm, batch):
    model = fitted(column(0, 3, 7, 12, 20, 30) + 1.7e9, 1, algorithm=algorithm)
    distances, rows = model.kneighbors(np.full((batch, 1), 1.7e9 + 6))
    assert (rows == 2).all() and (distances == 1).all()


@every_search
@pytest.mark.parametrize("scale", [1, 1e-8])
def test_a_large_p_neither_overflows_nor_underflows(algorithm, scale):
    X = np.array([[9000, 9000], [3000, 4000], [2000, 2000]]) * scale
    distances, rows = fitted(X, 1, algorithm=algorithm, p=100, leaf_size=1).kneighbors([[0, 0]])
    assert (rows[0, 0], distances[0, 0]) == (2, pytest.approx(2013.9111 * scale))


@every_search
def test_trees_stay_exact_without_the_triangle_inequality(algorithm):
    X = np.random.default_rng(0).random((300, 2))
    assert_exact(X, None, 5, algorithm, leaf_size=4, metric="minkowski", p=0.5)


@every_search
def test_equal_distances_go_to_the_earlier_row(algorithm):
    X = np.indices((10, 10)).reshape(2, -1).T
    corners = np.flatnonzero((X < 9).all(axis=1))
    rows = fitted(X, 3, algorithm=algorithm, leaf_size=3).kneighbors(X[corners] + 0.5)[1]
    np.testing.assert_array_equal(rows, corners[:, None] + [0, 1, 10])


@every_search
def test_a_row_is_left_out_by_its_number(algorithm):
    rows = fitted(column(0, 0, 5, 6), 1, algorithm=algorithm).kneighbors(return_distance=False)
    assert rows.ravel().tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("algorithm", ["kd_tree", "ball_tree"])
@pytest.mark.parametrize("metric", [{}, {"metric": "cosine"}, {"p": 3}], ids=str)
def test_copies_do_not_slow_a_tree(algorithm, metric):
    X = np.tile([[0.1, 0.7], [1.3, 0.2]], (50_000, 1))
    model = fitted(X, 5, algorithm=algorithm, **metric)
    for query in ([0.1, 0.7], [0.3, 0.6]):
        trace = trace_search(model, query)
        assert trace.steps[-1].rows.tolist() == [0, 2, 4, 6, 8]
        assert trace.steps[-1].computed < 500 and len(trace.steps) < 200
    assert trace.shape.depth.max() < 25


def test_auto_takes_a_tree_for_few_columns_and_brute_force_for_many():
    rng = np.random.default_rng(0)
    assert isinstance(fitted(rng.random((5000, 2)), 5).search_, TreeSearch)
    assert isinstance(fitted(rng.random((5000, 40)), 5).search_, ScreenedSearch)
    assert not isinstance(fitted(rng.random((5000, 2)), 5, p=-1).search_, TreeSearch)


@pytest.mark.parametrize("p", [1, 2])
def test_auto_takes_a_tree_where_the_rows_let_it_skip_most_of_them(p):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(40_000, 24))
    groups = noise + rng.uniform(-9, 9, (15, 24))[rng.integers(15, size=len(noise))]
    assert not isinstance(fitted(noise, 5, p=p).search_, TreeSearch)
    assert isinstance(fitted(groups, 5, p=p).search_, BatchedTreeSearch)
    assert_exact(groups, groups[:20] + 0.5, 5, "auto", metric="minkowski", p=p)


@pytest.mark.parametrize("algorithm", ["kd_tree", "ball_tree"])
def test_trees_refuse_a_negative_p(algorithm):
    with pytest.raises(InputError, match="Use brute force"):
        fitted(column(0, 1), 1, algorithm=algorithm, p=-1)


@every_search
def test_a_search_can_be_cancelled(algorithm):
    model, control = fitted(column(0, 1, 2), 1, algorithm=algorithm), parallel.Control()
    control.cancelled.set()
    with parallel.controlled_by(control), pytest.raises(parallel.Cancelled):
        model.kneighbors()
