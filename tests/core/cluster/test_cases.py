"""Small inputs that break other k-means tools, each with its right answer."""

import numpy as np
import pytest

from nearfield import InputError, KMeans
from nearfield.cluster import assignment
from tests.core.cluster.slow_kmeans import blobs

EXACT = ["lloyd", "elkan", "auto"]


def column(*values):
    return np.array(values, float)[:, None]


def fit(X, start, **settings):
    return KMeans(len(start), init=start, refine=False, **settings).fit(X)


@pytest.mark.parametrize("algorithm", EXACT)
def test_large_offset(algorithm):
    X = column(0, 1, 2, 10, 11, 12) + 1.7e9
    model = fit(X, X[[0, -1]], algorithm=algorithm)
    assert model.labels_.tolist() == model.predict(X).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("algorithm", EXACT)
def test_one_far_group(algorithm):
    X = column(0, 1, 2, 10, 11, 12, 1e10, 1e10 + 1)
    model = fit(X, column(0, 12, 1e10), algorithm=algorithm)
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1, 2, 2]
    assert model.inertia_ == 4.5


def test_float32_sums_do_not_drift():
    values = np.array([0.1, 100.1], np.float32)
    model = KMeans(2, refine=False, random_state=0).fit(np.repeat(values, 10**6)[:, None])
    assert sorted(model.cluster_centers_[:, 0]) == values.tolist()
    assert model.inertia_ == 0


@pytest.mark.parametrize("algorithm", EXACT)
def test_a_tie_goes_to_the_lower_centre(algorithm):
    model = fit(column(0, 2, 4, 6), column(0, 2), algorithm=algorithm)
    assert (model.labels_.tolist(), model.inertia_) == ([0, 0, 1, 1], 4)


@pytest.mark.parametrize("algorithm", EXACT)
def test_an_empty_cluster_takes_the_farthest_row(algorithm):
    model = fit(column(0, 1, 10, 11), column(0, 10, 100), algorithm=algorithm)
    assert (model.labels_.tolist(), model.inertia_) == ([0, 2, 1, 1], 0.5)


def test_k_clusters_come_back_even_at_the_round_limit():
    X = np.repeat(np.arange(6.0), 3)[:, None] ** 2
    assert len(set(fit(X, column(*[-50] * 6), max_iter=1).labels_)) == 6


def test_a_start_far_from_the_data_costs_no_digits():
    assert fit(column(1, 2, 6), column(1e30), max_iter=1).cluster_centers_ == 3


def test_too_few_distinct_rows():
    with pytest.raises(InputError, match="distinct rows, 3"):
        KMeans(4).fit(column(1, 1, 1, 5, 5, 9))
    with pytest.raises(InputError, match="distinct rows, 1"):
        KMeans(2).fit(column(0.0, -0.0))
    with pytest.raises(InputError, match="distinct directions, 2"):
        KMeans(3, metric="cosine").fit([[0.1, 0.3], [1, 3], [0.7, 2.1], [0, 0], [-1, 0]])


def test_a_late_distinct_row_is_found():
    X = np.zeros((5_000, 1))
    X[-1] = 1
    assert KMeans(2, init="random", random_state=0).fit(X).inertia_ == 0


def test_negative_p_needs_only_k_rows():
    settings = {"algorithm": "medoids", "metric": "minkowski", "p": -1}
    assert KMeans(3, **settings).fit(np.ones((3, 2))).inertia_ == 0
    with pytest.raises(InputError, match="k = 4"):
        KMeans(4, **settings).fit(np.ones((3, 2)))


def test_centres_are_the_means_of_the_reported_clusters():
    X = np.random.default_rng(0).random((3_000, 2))
    model = KMeans(8, refine=False, random_state=0).fit(X)
    means = [X[model.labels_ == j].mean(axis=0) for j in range(8)]
    np.testing.assert_allclose(model.cluster_centers_, means, rtol=1e-13)


@pytest.mark.parametrize(
    ("rows", "columns", "settings"),
    [
        (600_000, 2, {}),
        (60_000, 12, {}),
        (200_000, 2, {"metric": "manhattan", "refine": False}),
        (100_000, 2, {"algorithm": "elkan", "refine": False}),
    ],
)
def test_threads_change_nothing(rows, columns, settings):
    X = blobs(rows, columns, 5)
    one, *others = (
        KMeans(6, max_iter=5, random_state=3, n_jobs=threads, **settings).fit(X)
        for threads in (1, 2, 3)
    )
    for other in others:
        assert np.array_equal(one.cluster_centers_, other.cluster_centers_)
        assert one.inertia_ == other.inertia_


@pytest.mark.parametrize("init", ["k-means++", "random", "uniform"])
def test_minibatch_leaves_no_cluster_empty(init):
    X = np.repeat(np.random.default_rng(0).random((16, 2)), 20, axis=0)
    for seed in range(10):
        model = KMeans(12, init=init, algorithm="minibatch", refine=False, random_state=seed)
        assert len(set(model.set_params(batch_size=16, max_iter=10).fit(X).labels_)) == 12


def test_medoids_swap_out_of_where_alternating_sticks():
    X = column(0, 1, 2, 10, 11, 12, 20, 21, 22)
    model = fit(X, column(0, 1, 12), algorithm="medoids")
    assert (sorted(model.cluster_centers_[:, 0]), model.inertia_) == ([1, 11, 21], 6)


def test_manhattan_centre_is_the_median():
    model = KMeans(1, metric="manhattan", refine=False).fit(column(0, 0, 0, 10))
    assert (model.cluster_centers_, model.inertia_) == (0, 10)


@pytest.mark.parametrize(("p", "centre"), [(0.5, 2), (1.5, 2.753), (3, 5.566), (np.inf, 7)])
def test_minkowski_centre(p, centre):
    model = KMeans(1, metric="minkowski", p=p, refine=False).fit(column(0, 1, 2, 3, 14))
    assert model.cluster_centers_[0, 0] == pytest.approx(centre, abs=5e-4)


def test_opposite_directions_keep_a_centre():
    model = KMeans(1, metric="cosine").fit([[1, 0], [-1, 0], [0, 0]])
    assert (np.abs(model.cluster_centers_).tolist(), model.inertia_) == ([[1, 0]], 3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n_clusters": 0}, "n_clusters"),
        ({"n_clusters": 2.5}, "n_clusters"),
        ({"n_clusters": 5_000}, "limit of 4096"),
        ({"init": "best"}, "Unknown start"),
        ({"init": [[0, 0]]}, "shape"),
        ({"init": [[0, 0], [np.nan, 1]]}, "NaN"),
        ({"algorithm": "full"}, "Unknown algorithm"),
        ({"metric": "minkowski", "p": 0}, "not offered"),
        ({"metric": "minkowski", "p": -1}, "medoids"),
        ({"metric": "manhattan", "algorithm": "minibatch"}, "needs a mean"),
        ({"n_init": 0}, "n_init"),
        ({"max_iter": None}, "max_iter"),
        ({"tol": np.nan}, "tol"),
        ({"batch_size": -1}, "batch_size"),
        ({"refine": "no"}, "refine"),
        ({"random_state": -1}, "random_state"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, cause):
    with pytest.raises(InputError, match=cause):
        KMeans(2).set_params(**settings).fit(blobs(10, 2, 2))


@pytest.mark.parametrize("X", [[[0], [np.nan]], [[0], [np.inf]], [1, 2], [[]], [["a"], ["b"]]])
def test_bad_data_are_refused(X):
    with pytest.raises(InputError):
        KMeans(1).fit(X)


def test_elkan_is_refused_past_its_size():
    X = np.arange(assignment.ELKAN_BOUNDS // 4_000 + 1.0)[:, None]
    with pytest.raises(InputError, match="auto"):
        KMeans(4_000, algorithm="elkan").fit(X)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_gap_in_the_last_row_of_a_large_table_is_refused(dtype):
    X = np.ones((30_000, 100), dtype)
    X[-1, -1] = np.nan
    with pytest.raises(InputError, match="NaN"):
        KMeans(1).fit(X)
