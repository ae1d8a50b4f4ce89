"""What holds for every entry in the table of metrics, and for entries that claim nothing."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from nearfield import InputError, KMeans, KNeighborsClassifier, decision_regions
from nearfield.cluster import algorithms
from nearfield.cluster.seeding import STARTS, pick_chances
from nearfield.cluster.silhouette import silhouette_values
from nearfield.kernels import codes, distance
from nearfield.messages import Message
from nearfield.metrics import GLOBE, METRICS, Claim, Metric, MetricKind
from nearfield.neighbors import model as searches
from nearfield.neighbors.trace import trace_search
from tests.core.cluster.slow_kmeans import blobs
from tests.core.cluster.test_contract import check_contract, small_is_large  # noqa: F401
from tests.core.slow_distance import slow_distances

WORDS = dict.fromkeys(["title", "centre", "move", "objective"], Message("Words."))
UNCLAIMED = {
    # It is far from Euclidean, and breaks the triangle inequality.
    "squared gaps of cubes": MetricKind(
        distance=lambda a, b: ((a**3 - b**3) ** 2).sum(axis=-1),
        centre_rule=lambda rows, weights: np.cbrt(np.average(rows**3, 0, weights)),
        **WORDS,
    ),
    "uneven squares": MetricKind(
        distance=lambda a, b: ((a - b) ** 2 * [1, 30]).sum(axis=-1), centre_rule="mean", **WORDS
    ),
}
P = 3  # for an entry that leaves p to the caller


@pytest.fixture(params=[*METRICS, *UNCLAIMED])
def metric(request, monkeypatch):
    if request.param in UNCLAIMED:
        monkeypatch.setitem(METRICS, request.param, UNCLAIMED[request.param])
    return Metric.named(request.param, P)


def rows(count, seed=0):
    """Two columns within ±1.5, with some copies."""
    X = blobs(count, 2, 5, seed, spread=10) / 10
    X[10:14] = X[0]
    return X


@pytest.mark.parametrize("algorithm", algorithms.ALGORITHMS)
def test_k_means_from_every_start(metric, algorithm, monkeypatch):
    monkeypatch.setattr("nearfield.cluster.seeding.PASSES", 3)
    X = rows(50)
    for number, init in enumerate([*STARTS, X[[0, 1, 2, 10]]]):
        settings = {"algorithm": algorithm, "metric": metric.name, "p": P, "init": init}
        model = KMeans(4, **settings, refine=number == 2, max_iter=8, random_state=number)
        if algorithms.conflict(algorithm, metric):
            with pytest.raises(InputError):
                model.fit(X)
        else:
            check_contract(X, model)


@pytest.mark.usefixtures("small_is_large")
@pytest.mark.parametrize("algorithm", ["auto", "medoids"])
def test_k_means_on_large_data(metric, algorithm):
    settings = {"algorithm": algorithm, "metric": metric.name, "p": P}
    check_contract(rows(300), KMeans(3, **settings, max_iter=3, random_state=0))


def test_no_place_near_a_centre_is_better(metric):
    X = rows(40)
    model = KMeans(1, metric=metric.name, p=P).fit(X)
    centre = model.cluster_centers_
    for nudge in np.random.default_rng(0).normal(size=(20, 2)) * 1e-3:
        model.cluster_centers_ = centre + nudge
        assert -model.score(X) >= model.inertia_ * (1 - 1e-12)


def test_the_farthest_row_is_picked_next(metric):
    X = rows(40)
    farthest = slow_distances(X, X[1:3], metric.name, P).min(axis=1).argmax()
    assert pick_chances(X, X[1:3], metric, "farthest")[farthest] == 1


def test_silhouettes(metric):
    X, labels = rows(60), np.append(np.arange(59) % 3, 3)
    distances = slow_distances(X, X, metric.name, P).round(14).clip(0)
    expected = silhouette_samples(distances, labels, metric="precomputed")
    np.testing.assert_allclose(silhouette_values(X, labels, metric), expected, atol=1e-10)


@pytest.mark.parametrize("algorithm", searches.SEARCHES)
def test_searches(metric, algorithm):
    X, Q = np.split(rows(230), [200])
    model = KNeighborsClassifier(6, algorithm=algorithm, leaf_size=4, metric=metric.name, p=P)
    if searches.conflict(algorithm, metric):
        with pytest.raises(InputError, match="brute force"):
            model.fit(X, np.zeros(len(X)))
        return
    model.fit(X, np.zeros(len(X)))
    for queries in Q, None:
        table = slow_distances(X if queries is None else Q, X, metric.name, P)
        if queries is None:
            np.fill_diagonal(table, np.inf)
        distances, found = model.kneighbors(queries)
        np.testing.assert_allclose(distances, np.sort(table)[:, :6], atol=1e-12)
        np.testing.assert_allclose(distances, np.take_along_axis(table, found, 1), atol=1e-12)
    assert found[0, :4].tolist() == [10, 11, 12, 13]
    traced = trace_search(model, X[0], leave_out=0).steps[-1]
    assert np.array_equal(traced.distances, distances[0])


def test_regions(metric):
    X, xs, ys = rows(80), np.linspace(-1.5, 1.5, 40), np.linspace(-4, 4, 30)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    clusters = KMeans(5, metric=metric.name, p=P, refine=False, random_state=0).fit(X)
    classes = KNeighborsClassifier(3, metric=metric.name, p=P).fit(X, np.arange(80) % 3)
    for model in clusters, classes:
        assert np.array_equal(decision_regions(model, xs, ys).ravel(), model.predict(grid))


@pytest.mark.usefixtures("small_is_large")
@pytest.mark.parametrize("name", METRICS)
def test_claims_change_no_answer(name, monkeypatch):
    monkeypatch.setitem(METRICS, "plain", replace(METRICS[name], claims=Claim.NONE, aliases=()))
    X = rows(400)
    fast, plain = (
        KMeans(5, init=X[:5], metric=each, p=P, refine=False).fit(X) for each in (name, "plain")
    )
    assert np.array_equal(fast.labels_, plain.labels_)
    fast, plain = (
        KNeighborsClassifier(metric=each, p=P).fit(X, fast.labels_) for each in (name, "plain")
    )
    assert np.array_equal(fast.kneighbors(), plain.kneighbors())


@pytest.mark.parametrize(
    "entry",
    [
        {"distance": 99},
        {"distance": np.hypot, "claims": Claim.TREES},
        {"distance": codes.MINKOWSKI, "claims": Claim.VECTORS},
        {"distance": codes.MANHATTAN, "claims": Claim.SQUARES},
        {"distance": codes.EUCLIDEAN, "claims": Claim.REGIONS, "embedding": GLOBE},
    ],
)
def test_what_the_kernels_do_not_know_is_refused(entry):
    with pytest.raises(ValueError, match="kernel"):
        MetricKind(**entry, centre_rule="mean", **WORDS)


def test_an_unknown_code_is_no_distance():
    out = np.zeros((2, 2))
    distance.rdist_table(99, 2.0, np.eye(2), np.eye(2), out)
    assert np.isnan(out).all()
