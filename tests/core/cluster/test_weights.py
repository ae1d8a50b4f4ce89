"""A row's weight is the number of times that it counts."""

import numpy as np
import pytest

from nearfield import InputError, KMeans
from nearfield.cluster.algorithms import ALGORITHMS, conflict
from nearfield.cluster.assignment import HamerlyWithMeans
from nearfield.cluster.cells import Filtering
from nearfield.cluster.seeding import STARTS
from nearfield.metrics import METRICS, Metric
from tests.core.cluster.slow_kmeans import blobs, slow_objective
from tests.core.cluster.test_contract import small_is_large  # noqa: F401
from tests.core.cluster.test_routes import AWKWARD, check_route, run_on
from tests.core.test_metric_contract import P, metric, rows  # noqa: F401

EVERY_METRIC = [*((name, P) for name in METRICS), ("minkowski", 0.5)]


def counts(size):
    """Some are 0, and those of the first rows, which serve as starts, are not."""
    found = np.random.default_rng(1).choice([0, 1, 2, 9], size)
    found[:5] = 1
    return found


def assert_runs_as_repeated_rows(X, weights, **settings):
    weighted, repeated = (KMeans(3, init=X[:3], refine=False, **settings) for _ in range(2))
    ours, theirs = weighted.steps(X, sample_weight=weights), repeated.steps(X.repeat(weights, 0))
    for a, b in zip(ours, theirs, strict=True):
        assert a.objective == pytest.approx(b.objective)
        np.testing.assert_allclose(a.centres, b.centres, atol=1e-8)
    assert np.array_equal(weighted.labels_, repeated.predict(X))


@pytest.mark.parametrize("algorithm", ["lloyd", "elkan", "minibatch"])
def test_each_step_is_that_of_the_repeated_rows(metric, algorithm):  # noqa: F811
    X = rows(60)
    X[20] = 0
    if conflict(algorithm, metric):
        pytest.skip("these do not go together")
    settings = {"algorithm": algorithm, "metric": metric.name, "p": P, "max_iter": 6}
    assert_runs_as_repeated_rows(X, counts(60), **settings)


@pytest.mark.usefixtures("small_is_large")
@pytest.mark.parametrize(("name", "p"), EVERY_METRIC)
def test_so_it_is_on_the_routes_for_large_data(name, p):
    assert_runs_as_repeated_rows(rows(900), counts(900), metric=name, p=p, max_iter=4)


@pytest.mark.parametrize("shape", ["plain", "ties", "offset", "far group"])
@pytest.mark.parametrize("spread", [1, 12], ids=["mild", "over thirty decades"])
@pytest.mark.parametrize(
    ("kind", "columns"), [(Filtering, 1), (Filtering, 3), (HamerlyWithMeans, 9)]
)
def test_running_means_keep_up_with_any_weights(kind, columns, spread, shape):
    X = AWKWARD[shape](blobs(2_003, columns, 6, spread=3))
    weights = np.random.default_rng(0).lognormal(sigma=spread, size=len(X))
    check_route(kind, X, Metric.named("euclidean"), 7, seed=columns, weights=weights)


def test_a_cluster_that_loses_all_its_rows_has_no_weight_left():
    X, weights = blobs(500, 2, 3), np.random.default_rng(0).random(500)
    route = Filtering(run_on(X, Metric.named("euclidean"), 3, weights))
    for centres in X[:3], X[3:6], np.vstack([X[:2], [1e3, 1e3]]):
        route.assign(centres)
    assert route.sizes()[2] == 0


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("name", "p"), EVERY_METRIC)
def test_every_start_and_refinement_reports_the_repeated_rows_objective(name, p, algorithm):
    X, weights = rows(40), counts(40)
    if conflict(algorithm, Metric.named(name, p)):
        pytest.skip("these do not go together")
    for number, init in enumerate(STARTS):
        settings = {"algorithm": algorithm, "metric": name, "p": p, "init": init, "batch_size": 16}
        model = KMeans(3, **settings, refine=number == 2, max_iter=8, random_state=number)
        labels = model.fit_predict(X, sample_weight=weights)
        every, centres = X.repeat(weights, 0), model.cluster_centers_
        expected = slow_objective(
            every, centres, labels.repeat(weights), name, p, algorithm == "medoids"
        )
        assert np.array_equal(labels, model.predict(X))
        assert model.inertia_ == pytest.approx(expected)
        assert model.score(X, sample_weight=weights) == pytest.approx(-expected)


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(
    "settings", [{}, {"metric": "manhattan"}, {"algorithm": "medoids"}], ids=str
)
def test_refinement_does_as_well_as_on_the_repeated_rows(settings, large, request):
    if large:
        request.getfixturevalue("small_is_large")
    # Without weights, the best centres would all be among the many scattered rows.
    X = np.vstack([blobs(600, 2, 1) * 3, blobs(30, 2, 4, seed=3, spread=30)])
    weights = np.repeat([1, 60], [600, 30])
    model = KMeans(5, init=X[:5], random_state=0, **settings)
    best = model.fit(X.repeat(weights, 0)).inertia_
    assert model.fit(X, sample_weight=weights).inertia_ <= 1.02 * best


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("init", ["k-means++", "k-means++-classic", "random", "rpcl"])
def test_starts_go_where_the_weight_is(init, large, request):
    if large:
        request.getfixturevalue("small_is_large")
    X = np.append(np.linspace(0, 1, 20), np.linspace(100, 200, 400))[:, None]
    weights = np.repeat([1, 1e-12], [20, 400])
    steps = KMeans(2, init=init, random_state=0).steps(X, sample_weight=weights)
    assert next(step for step in steps if step.kind == "start").centres.max() < 50


def test_batches_are_drawn_by_weight():
    X, weights = np.repeat([[0.0], [1.0]], 500, axis=0), np.repeat([9, 1], 500)
    model = KMeans(1, algorithm="minibatch", batch_size=100, refine=False, random_state=0)
    batches = [step for step in model.steps(X, sample_weight=weights) if step.kind == "batch"]
    assert model.cluster_centers_[0, 0] == pytest.approx(0.1, abs=0.01)
    assert np.mean([step.objective for step in batches]) == pytest.approx(model.inertia_, 0.05)


@pytest.mark.parametrize("init", STARTS)
def test_a_row_of_no_weight_changes_nothing_but_is_labelled(init):
    X, weights = blobs(50, 2, 3), np.random.default_rng(0).random(50)
    without = KMeans(3, init=init, random_state=0).fit(X, sample_weight=weights)
    X = np.vstack([[1e6, -1e6], X])
    model = KMeans(3, init=init, random_state=0).fit(X, sample_weight=[0, *weights])
    assert np.array_equal(model.cluster_centers_, without.cluster_centers_)
    assert np.array_equal(model.labels_, without.predict(X))


@pytest.mark.parametrize("scale", [2.0**-100, 2.0**100])
@pytest.mark.parametrize("metric_name", ["euclidean", "manhattan"])
def test_the_unit_of_the_weights_does_not_matter(scale, metric_name):
    X, weights = blobs(200, 2, 6, spread=3), counts(200)
    plain, scaled = (
        KMeans(4, metric=metric_name, random_state=0).fit(X, sample_weight=weights * unit)
        for unit in (1, scale)
    )
    assert np.array_equal(plain.cluster_centers_, scaled.cluster_centers_)
    assert scaled.inertia_ == plain.inertia_ * scale


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, -1, 1], "negative"),
        ([1, np.nan, 1], "missing"),
        ([1, None, 1], "missing"),
        ([0, 0, 0], "zero"),
        ([1, np.inf, 1], "infinity"),
        ([1, 1], "each row"),
        ([0, 0, 1], "carry weight"),
    ],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(InputError, match=cause):
        KMeans(2).fit([[0], [1], [2]], sample_weight=weights)
