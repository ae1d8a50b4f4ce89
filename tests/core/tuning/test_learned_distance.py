import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from nearfield import (
    InputError,
    KMeans,
    KNeighborsClassifier,
    KNeighborsRegressor,
    LearnedDistance,
    Preparation,
)
from nearfield.kernels.neighbors import tuning
from nearfield.tuning.choice import Tuning
from nearfield.tuning.distance import minimise


def two_among_noise(rows=400, columns=12, seed=0):
    X = np.random.default_rng(seed).normal(size=(rows, columns))
    return X, X[:, 0] * X[:, 1]


def slow_loss(X, y, weights, are_classes):
    odds = np.exp(-(np.abs(X[:, None] - X) @ weights))
    np.fill_diagonal(odds, 0)
    chances = odds / odds.sum(axis=1, keepdims=True)
    if are_classes:
        return -np.log(tuning.FLOOR + (chances * (y[:, None] == y)).sum(axis=1)).mean()
    return ((chances @ y - y) ** 2).mean()


@pytest.mark.parametrize("are_classes", [True, False])
def test_the_loss_and_its_gradient_match_the_definition(are_classes):
    rng, n = np.random.default_rng(0), 70
    X, y, weights = rng.normal(size=(n, 4)), rng.integers(3, size=n), rng.uniform(0.5, 2, 4)
    padding = (0, -n % tuning.STRIDE)
    columns = np.ascontiguousarray(np.pad(X.T, ((0, 0), padding)), np.float32)
    targets, gradient = np.pad(y, padding).astype(np.float32), np.zeros(4)
    loss = tuning.distance_loss(
        *(columns, targets, n, are_classes, weights.astype(np.float32), np.arange(n)),
        *(np.full(n, 1 / n), np.empty((2, len(targets)), np.float32), gradient),
    )
    expected = slow_loss(X, y, weights, are_classes)
    assert loss == pytest.approx(expected, rel=1e-3)
    slopes = [
        (slow_loss(X, y, weights + h, are_classes) - expected) / 1e-6 for h in np.eye(4) / 1e6
    ]
    np.testing.assert_allclose(gradient, slopes, atol=1e-3)


@pytest.mark.parametrize("classes", [3, 0])
def test_the_loss_of_a_vote_is_its_squared_error(classes):
    rng = np.random.default_rng(0)
    y, rows, weights = rng.integers(3, size=20), rng.integers(20, size=(20, 6)), rng.random((20, 6))
    losses, values = np.zeros(6), np.eye(3)[y] if classes else y[:, None]
    tuning.vote_losses(y * 1.0, classes, np.arange(20), np.ones(20), rows, weights, losses)
    means = (values[rows] * weights[..., None]).cumsum(1) / weights.cumsum(1)[..., None]
    np.testing.assert_allclose(losses, ((means - values[:, None]) ** 2).sum(axis=(0, 2)))


def test_the_minimiser_finds_the_floor_of_a_narrow_valley():
    steepness = np.array([1.0, 10, 100])
    found = minimise(lambda x: (steepness @ (x - 3) ** 2, 2 * steepness * (x - 3)), np.zeros(3), 30)
    np.testing.assert_allclose(found, 3, atol=1e-3)


@pytest.mark.parametrize("kind", [KNeighborsClassifier, KNeighborsRegressor])
def test_in_a_pipeline_it_sees_past_columns_of_noise(kind):
    X, y = two_among_noise()
    y, model = np.where(y > 0, "a", "b") if kind is KNeighborsClassifier else y, kind(p=1)
    learned = cross_val_score(make_pipeline(LearnedDistance(), model), X, y).mean()
    assert learned > 0.85 and cross_val_score(model, X, y).mean() < 0.7


def test_a_columns_unit_changes_nothing():
    X, y = two_among_noise(columns=3)
    units = np.array([1e-6, 1, 1e9])
    plain, scaled = (LearnedDistance().fit(rows, y).weights_ for rows in (X, (X + 50) * units))
    np.testing.assert_allclose(scaled * units, plain, rtol=0.02)


def test_a_rare_flag_of_no_use_stays_small():
    X, y = two_among_noise(columns=3)
    X[:, 2] = np.arange(len(X)) % 100 == 0
    weights = LearnedDistance().fit(X, y).weights_
    assert weights[2] < 1.5 * weights[:2].min()


def test_the_levels_of_a_category_are_told_apart():
    levels = np.random.default_rng(0).integers(4, size=(300, 3))
    X, y = np.eye(4)[levels].reshape(300, -1), (levels[:, 0] == 2) ^ (levels[:, 1] == 0)
    weights = LearnedDistance(sources=np.arange(12) // 4).fit(X, y).weights_
    assert set(np.argsort(weights)[-2:]) == {2, 4}


@pytest.mark.parametrize(
    ("options", "cause"), [({"target": "words"}, "Unknown target"), ({"sources": [0]}, "sources")]
)
def test_bad_parameters_are_refused_by_name(options, cause):
    with pytest.raises(InputError, match=cause):
        LearnedDistance(**options).fit(*two_among_noise())


def test_noisy_labels_get_many_neighbours_and_what_is_decided_stays():
    X, _ = two_among_noise(columns=3)
    y = (X[:, 0] + np.random.default_rng(1).normal(size=len(X)) > 0).astype(int)
    tuned = Tuning.of(X, y, np.arange(3), are_classes=True)
    assert tuned.best().k >= 15
    decided = tuned.best(3, "manhattan", "distance")
    assert (decided.k, decided.metric, decided.weights) == (3, "manhattan", "distance")


def test_equal_weights_stay_where_every_column_counts_alike():
    X = np.random.default_rng(0).normal(size=(1500, 3))
    assert Tuning.of(X, X.sum(axis=1), np.arange(3), are_classes=False).column_weights is None


def test_the_number_of_threads_changes_nothing(monkeypatch):
    X, y = two_among_noise(2500)
    expected = LearnedDistance().fit(X, y).weights_
    monkeypatch.setattr("nearfield.parallel.core_count", lambda: 1)
    np.testing.assert_array_equal(LearnedDistance().fit(X, y).weights_, expected)


TRANSFORMERS = [LearnedDistance(), Preparation("standard"), KMeans(2, refine=False, random_state=0)]


@pytest.mark.parametrize("transformer", TRANSFORMERS, ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_transformer_general,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
def test_transformers_follow_scikit_learn(transformer, check):
    check(type(transformer).__name__, transformer)


def test_a_clone_keeps_the_form_of_its_output():
    X, y = two_among_noise(columns=2)
    frame = pd.DataFrame(X, columns=["a", "b"], index=np.arange(len(X)) + 7)
    out = clone(LearnedDistance().set_output(transform="pandas")).fit_transform(frame, y)
    assert list(out.columns) == ["a", "b"] and out.index.equals(frame.index)
