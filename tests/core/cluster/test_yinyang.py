"""The bounds for wide rows, against exact distances."""

import tracemalloc

import numpy as np
import pytest

from nearfield import KMeans
from nearfield.cluster import assignment
from nearfield.cluster.assignment import HamerlyWithMeans, Route, Yinyang
from nearfield.kernels.vectors import HAS_PAIRS
from nearfield.metrics import EUCLIDEAN, Metric
from tests.core.cluster.slow_kmeans import blobs
from tests.core.cluster.test_routes import AWKWARD, check_route, run_on

pytestmark = pytest.mark.skipif(not HAS_PAIRS, reason="this processor does not use the lattice")


@pytest.fixture(autouse=True)
def at_any_size(monkeypatch):
    monkeypatch.setattr(assignment, "LEAST_WORK", 0)


@pytest.mark.parametrize("shape", sorted(set(AWKWARD) - {"uneven columns"}))
@pytest.mark.parametrize("name", ["euclidean", "cosine"])
@pytest.mark.parametrize(("columns", "k"), [(128, 33), (131, 190)])  # in groups of one, and three
def test_the_route_assigns_as_lloyd(columns, k, name, shape):
    X = AWKWARD[shape](blobs(1_003, columns, 20, spread=0.6))
    assert Yinyang.suits(run_on(X, Metric.named(name), k).problem)
    check_route(HamerlyWithMeans, X, Metric.named(name), k, seed=columns)


@pytest.mark.parametrize("crowded", [1, 16, 1000])
@pytest.mark.parametrize("k", [40, 200])
def test_margins_hold_as_centres_wander_and_rows_sit_rounds_out(monkeypatch, k, crowded):
    monkeypatch.setattr(assignment, "CROWDED", crowded)
    rng, X = np.random.default_rng(0), blobs(600, 130, 30, spread=0.5)
    X[7] *= 50  # beyond the lattice
    screen, centres = Yinyang(run_on(X, EUCLIDEAN, k).problem), X[10 : 10 + k] * 0.7
    for _ in range(12):
        rows, left = np.flatnonzero(rng.random(500) < 0.7), []

        def finer(rows, left=left):
            left += list(rows)
            return 0, 0.0

        labels, margins = screen.before(centres, finer)(3 + rows)
        distances, proven = EUCLIDEAN.pairwise(X[3 + rows], centres), margins > 0
        assert set(left) <= {7}
        assert np.array_equal(labels[proven], distances.argmin(axis=1)[proven])
        assert (margins <= np.diff(np.sort(distances)[:, :2])[:, 0]).all()
        # Straight at a row or away from it, where the triangle inequality has nothing to spare.
        steps = rng.uniform(-0.02, 0.05, (k, 1)) * (rng.random((k, 1)) < 0.5)
        centres = centres + steps * (X[20] - centres)


def test_rows_farther_from_every_centre_than_a_bound_can_hold():
    X = blobs(600, 130, 30, spread=0.5)
    X[:, 0] += np.where(np.arange(600) < 300, 100, -100)
    plain, route = (kind(run_on(X, EUCLIDEAN, 40)) for kind in (Route, HamerlyWithMeans))
    for start in 0, 1, 300, 280:
        centres = X[start : start + 40].copy()
        assert route.assign(centres) == plain.assign(centres)
        assert np.array_equal(route.labels(), plain.labels())


@pytest.mark.parametrize("weighted", [False, True])
def test_a_fit_is_lloyds_on_any_threads_with_fewer_distances(weighted):
    X = blobs(6_000, 140, 60, spread=0.5)
    weights = np.random.default_rng(0).exponential(size=len(X)) if weighted else None
    plain, one, three = models = [
        KMeans(48, algorithm=algorithm, refine=False, random_state=0, init="random", n_jobs=n_jobs)
        for algorithm, n_jobs in (("lloyd", 1), ("auto", 1), ("auto", 3))
    ]
    counts = [[*model.steps(X, sample_weight=weights)][-1].distances for model in models]
    assert np.array_equal(one.labels_, plain.labels_)
    assert np.array_equal(one.cluster_centers_, three.cluster_centers_)
    assert counts[1] == counts[2] < 0.6 * counts[0]


@pytest.mark.parametrize("weighted", [False, True])
def test_running_sums_of_many_wide_clusters_give_the_means(weighted):
    X, k = blobs(9_000, 400, 60, spread=0.5), 130
    weights = np.random.default_rng(0).exponential(size=len(X)) if weighted else np.ones(len(X))
    before, after = (
        KMeans(k, init=X[:k], max_iter=rounds, refine=False).fit(X, sample_weight=weights)
        for rounds in (2, 3)
    )
    means = [np.average(X[own], 0, weights[own]) for own in before.labels_ == np.c_[:k]]
    np.testing.assert_allclose(after.cluster_centers_, means, atol=1e-11)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_float32_rows_are_widened_only_once(metric):
    X = blobs(20_000, 256, 40, spread=1).astype(np.float32)
    model = KMeans(40, metric=metric, init=X[:40], max_iter=3, refine=False, n_jobs=2)
    wide = model.fit(X.astype(float)).cluster_centers_
    tracemalloc.start()
    try:
        model.fit(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3 * X.nbytes + 64 * len(X)
    assert np.array_equal(model.cluster_centers_, wide)
