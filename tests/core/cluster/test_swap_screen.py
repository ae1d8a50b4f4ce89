"""The float32 screen for medoids, against trying each swap."""

import numpy as np
import pytest

from nearfield import KMeans
from nearfield.cluster.medoids import SwapScreen
from nearfield.cluster.nearest import TiledRows
from nearfield.metrics import Metric
from tests.core.cluster.slow_kmeans import blobs
from tests.core.cluster.test_routes import AWKWARD, run_on


@pytest.mark.parametrize("shape", AWKWARD)
@pytest.mark.parametrize("name", ["euclidean", "cosine"])
@pytest.mark.parametrize("k", [1, 6])
def test_floors_are_close_under_the_best_change(k, name, shape):
    metric, weights = Metric.named(name), np.random.default_rng(0).exponential(size=203)
    problem = run_on(AWKWARD[shape](blobs(203, 9, 4, spread=2)), metric, k, weights).problem
    costs = problem.weighted(metric.distances(metric.rdists(problem.X[:30], problem.X)))
    near, second = np.sort([*costs[:k], np.full(203, np.inf)], axis=0)[:2]
    screen = SwapScreen(problem)
    screen.follow(costs[:k].argmin(axis=0), near, second)
    floors = screen.floors(np.arange(k, 30))
    best = [
        min((costs[[*range(j), *range(j + 1, k), row]].min(axis=0) - near).sum() for j in range(k))
        for row in range(k, 30)
    ]
    assert (floors <= best).all()
    if shape == "plain":
        assert (best - floors < 1e-3 * near.sum()).all()


@pytest.mark.parametrize("shape", ["plain", "ties", "far group"])
@pytest.mark.parametrize("name", ["euclidean", "cosine"])
def test_the_swaps_are_the_same_with_it_or_without(monkeypatch, name, shape):
    X, runs = AWKWARD[shape](blobs(300, 5, 4, spread=2)), []
    for suits in False, True:
        monkeypatch.setattr(SwapScreen, "suits", lambda _, suits=suits: suits)
        model = KMeans(7, algorithm="medoids", metric=name, random_state=0)
        runs.append([(step.objective, step.centres.tolist()) for step in model.steps(X)])
    assert runs[0] == runs[1]


@pytest.mark.parametrize("name", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize(("rows", "places"), [(2_001, 1), (2_001, 7), (31, 2_001)])
def test_wide_rows_are_measured_to_the_bit(name, rows, places):
    X, metric = blobs(2_001, 200, 3), Metric.named(name)
    A, B = metric.embed(X[:places]), metric.embed(X[-rows:])
    assert np.array_equal(TiledRows(metric, B).rdists(A, 2), metric.rdists(A, B))
