"""What holds for every algorithm, start and metric."""

import itertools
import re

import numpy as np
import pytest

from nearfield import InputError, KMeans
from nearfield.cluster import medoids, nearest, refinement, seeding
from nearfield.cluster.algorithms import ALGORITHMS, conflict
from nearfield.cluster.nearest import nearest_centres
from nearfield.cluster.seeding import STARTS
from nearfield.metrics import Metric
from tests.core.cluster.slow_kmeans import METRICS, blobs, slow_objective
from tests.core.slow_distance import slow_distances

K = 4
ORDER = (
    r"((pick )+|(compete )+)?start "
    r"((assign move )+(assign )+|(batch )+(assign )+|assign (swap )*)"
    r"(plain (refine )*)?done "
)


def check_contract(X, model):
    metric, p, on_rows = model.metric, model.p, model.algorithm == "medoids"
    untouched = X.copy()
    steps = list(model.steps(X))
    centres, labels = model.cluster_centers_, model.labels_

    assert np.array_equal(X, untouched)
    assert np.array_equal(labels, model.predict(X))
    assert p < 0 or len(set(labels)) == len(centres)
    distances = slow_distances(X, centres, metric, p)
    assert distances[np.arange(len(X)), labels] == pytest.approx(distances.min(axis=1))
    assert model.transform(X) == pytest.approx(distances)
    assert model.inertia_ == pytest.approx(slow_objective(X, centres, labels, metric, p, on_rows))
    assert model.score(X) == pytest.approx(-model.inertia_)
    assert model.n_iter_ <= model.max_iter
    if on_rows:
        assert (centres[:, None] == X).all(axis=2).any(axis=1).all()

    assert re.fullmatch(ORDER, "".join(f"{step.kind} " for step in steps))
    assert np.array_equal(steps[-1].centres, centres)
    assert steps[-1].objective == model.inertia_
    assert np.all(np.diff([step.distances for step in steps]) >= 0)
    assert all(str(step.title) and str(step.caption).endswith(".") for step in steps)
    measured = [step for step in steps if step.objective is not None and step.kind != "batch"]
    for before, after in itertools.pairwise(measured):
        assert after.objective <= before.objective * (1 + 1e-9) + 1e-20
    for step in measured:
        if step.kind != "move" or step.moved is None:
            shown = nearest_centres(X, step.assigned_to, Metric.named(metric, p))
            expected = slow_objective(X, step.centres, shown, metric, p, on_rows)
            assert step.objective == pytest.approx(expected)


@pytest.mark.parametrize(("metric", "p"), [*METRICS, ("minkowski", -2)])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_combination(algorithm, metric, p):
    X = blobs(50, 3, 5)
    X[10:14], X[20] = X[0], 0
    for number, init in enumerate([*STARTS, np.vstack([X[:2], X[:1], [[0, 0, 0]]])]):
        settings = {"algorithm": algorithm, "metric": metric, "p": p, "init": init}
        model = KMeans(K, **settings, refine=number == 6, max_iter=8, random_state=number)
        if conflict(algorithm, Metric.named(metric, p)):
            with pytest.raises(InputError):
                model.fit(X)
        else:
            check_contract(X, model)


@pytest.fixture
def small_is_large(monkeypatch):
    """Send small data down the routes and through the samples that large data take."""
    monkeypatch.setattr(nearest, "SMALL_WORK", 0)
    monkeypatch.setattr(seeding, "POOL_ROWS", 200)
    monkeypatch.setattr(refinement, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(refinement, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(medoids, "EXACT_ROWS", 200)


@pytest.mark.parametrize(("metric", "p"), METRICS[:6])
@pytest.mark.parametrize(("columns", "init"), [(2, "random"), (4, "k-means++")])
def test_the_routes_for_large_data(small_is_large, columns, init, metric, p):
    X = blobs(500, columns, 5, spread=12)
    X[5] = 0
    check_contract(X, KMeans(5, metric=metric, p=p, init=init, max_iter=2, random_state=1))


@pytest.mark.parametrize(("metric", "p"), [("euclidean", 2), ("cosine", 2), ("minkowski", -2)])
def test_medoids_on_samples(small_is_large, metric, p):
    X = blobs(500, 2, 6)
    X[5] = 0
    check_contract(X, KMeans(K, algorithm="medoids", metric=metric, p=p, random_state=0))
