import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from nearfield import (
    Exponential,
    InputError,
    KMeans,
    KNeighborsClassifier,
    KNeighborsRegressor,
    LearnedDistance,
    Preparation,
)
from nearfield.kernels.neighbors import learning
from nearfield.kernels.neighbors.learning import Member, TrainingSet, held_out_loss
from nearfield.neighbors.folds import folds
from nearfield.parallel import Cancelled, Control, controlled_by
from nearfield.tuning.choice import Task, best_vote, tune
from nearfield.tuning.embedding import encoded, fit_encoding
from nearfield.tuning.learning import learn


def two_among_noise(rows=400, columns=12, seed=0):
    X = np.random.default_rng(seed).normal(size=(rows, columns))
    return X, X[:, 0] * X[:, 1]


def task_of(X, y):
    return Task(X, X, np.arange(X.shape[1]), y, folds(len(y), 5, None, 0))


def slow_losses(queries, answers, places, targets, are_classes, are_among=False):
    odds = np.exp(-np.linalg.norm(queries[:, None] - places, axis=2))
    odds *= 1 - are_among * np.eye(*odds.shape)
    chances = odds / odds.sum(axis=1, keepdims=True)
    if are_classes:
        return -np.log(learning.FLOOR + (chances * (answers[:, None] == targets)).sum(axis=1))
    return (chances @ targets - answers) ** 2


@pytest.mark.parametrize("are_classes", [True, False])
def test_the_held_out_loss_matches_the_definition(are_classes):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(70, 5)).astype("f"), rng.integers(3, size=70).astype(np.float32)
    task = X[:9], y[:9], X[9:], y[9:], are_classes
    assert held_out_loss(*task) == pytest.approx(slow_losses(*task).sum(), rel=1e-3)


@pytest.mark.parametrize("are_classes", [True, False])
def test_a_step_follows_the_gradient_of_the_definition(are_classes):
    """After one step, Adam's running mean is a tenth of the gradient."""
    rng, sources, n, queries = np.random.default_rng(0), np.array([0, 0, 1, 2, 2]), 37, 11
    inputs, y = rng.normal(size=(n, 5)).astype("f"), rng.integers(3, size=n).astype("f")
    start = rng.normal(0, 0.1, 5 * 16 + 3)

    def loss(parameters):
        matrix = parameters[:-3].reshape(5, 16) * np.exp(parameters[-3:])[sources, None]
        places = learning.STRETCH * inputs @ matrix
        return slow_losses(places[:queries], y[:queries], places, y, are_classes, True).mean()

    member = Member(np.arange(n), *(np.zeros(s, "f") for s in [(3, 80), (3, 3), (5, 16)]))
    member.matrix[0], member.gains[0] = start[:-3], start[-3:]
    data = TrainingSet(inputs, sources, y, are_classes)
    learning.advance(member, data, np.zeros((1, n)), queries, 0, 0.01)
    slopes = [(loss(start + h) - loss(start - h)) / 2e-6 for h in np.eye(len(start)) / 1e6]
    found = np.append(member.matrix[1], member.gains[1]) / (1 - learning.MOMENTUM)
    np.testing.assert_allclose(found, slopes, atol=2e-3 * np.abs(slopes).max())
    assert loss(np.append(member.matrix[0], member.gains[0])) < loss(start)


@pytest.mark.parametrize("classes", [3, 0])
def test_the_loss_of_a_vote_is_its_squared_error(classes):
    rng = np.random.default_rng(0)
    y, rows, weights = rng.integers(3, size=20), rng.integers(20, size=(20, 6)), rng.random((20, 6))
    losses, values = np.zeros(6), np.eye(3)[y] if classes else y[:, None]
    learning.vote_losses(y * 1.0, classes, y * 1.0, rows, weights, losses)
    means = (values[rows] * weights[..., None]).cumsum(1) / weights.cumsum(1)[..., None]
    np.testing.assert_allclose(losses, ((means - values[:, None]) ** 2).sum(axis=(0, 2)))


def test_inputs_are_centred_and_a_row_has_length_one():
    X, _ = two_among_noise(columns=4)
    X[::7, 0], X[:, 1], X[:, 2] = np.nan, X[:, 1] > 0, 5
    encoding = fit_encoding(X, np.arange(4))
    inputs = encoded(encoding, X)
    assert np.bincount(encoding.columns).tolist() == [10, 1, 0, 9]
    np.testing.assert_allclose(inputs.mean(axis=0), 0, atol=1e-6)
    assert np.mean(np.sum(inputs**2, axis=1)) == pytest.approx(1, rel=1e-4)


def test_a_place_is_a_sum_of_one_vector_for_each_source():
    X, y = two_among_noise(99, columns=4)
    embedding = learn(X, np.array([0, 1, 1, 2]), y, folds(99, 5, None, 0)).embedding
    places = embedding.transform(X)
    parts = [places - embedding.without(source).transform(X) for source in range(3)]
    np.testing.assert_allclose(sum(parts), places, atol=1e-4)
    np.testing.assert_array_equal(embedding.transform(X[5:8]), places[5:8])


def test_a_member_never_sees_the_answers_of_its_fold(monkeypatch):
    monkeypatch.setattr("nearfield.tuning.learning.FIRST_CHECKS", (20,))
    monkeypatch.setattr("nearfield.tuning.learning.MOST_STEPS", 20)
    X, _ = two_among_noise(columns=3)
    y, split = (X[:, 0] > 0).astype(int), folds(len(X), 5, None, 0)
    other = np.where((split.fold_of_row == 2) & (X[:, 1] > 1), 1 - y, y)
    first, second = (learn(X, np.arange(3), each, split).members for each in (y, other))
    assert [np.array_equal(*pair) for pair in zip(first, second, strict=True)] == [0, 0, 1, 0, 0]


@pytest.mark.parametrize("kind", [KNeighborsClassifier, KNeighborsRegressor])
def test_in_a_pipeline_it_sees_past_columns_of_noise(kind):
    X, y = two_among_noise()
    y, model = np.where(y > 0, "a", "b") if kind is KNeighborsClassifier else y, kind(p=1)
    learned = cross_val_score(make_pipeline(LearnedDistance(), model), X, y).mean()
    assert learned > 0.85 and cross_val_score(model, X, y).mean() < 0.7


def held_out_score(X, y, kind=KNeighborsClassifier, **options):
    model = make_pipeline(LearnedDistance(**options), kind(30, weights=Exponential(0.7)))
    return model.fit(X[::2], y[::2]).score(X[1::2], y[1::2])


def test_a_columns_unit_changes_nothing():
    X, y = two_among_noise(columns=3)
    units = 2.0 ** np.array([-200, 0, 100])
    plain, scaled = (LearnedDistance().fit_transform(rows, y) for rows in (X, X * units))
    np.testing.assert_array_equal(scaled, plain)


def test_the_levels_of_a_category_are_told_apart():
    levels = np.random.default_rng(0).integers(4, size=(400, 6))
    X, y = np.eye(4)[levels].reshape(400, -1), (levels[:, 0] == 2) ^ (levels[:, 1] == 0)
    assert held_out_score(X, y, sources=np.arange(24) // 4) > 0.97


def test_one_telling_column_is_found_among_thousands():
    X, _ = two_among_noise(300, 2000)
    assert held_out_score(X, X[:, 1234] > 0) > 0.85


def test_a_gap_can_tell_the_class():
    X, _ = two_among_noise(columns=4)
    y = np.random.default_rng(1).random(len(X)) < 0.5
    X[y, 0] = np.nan
    assert held_out_score(X, y) > 0.97


def test_hundreds_of_classes_and_a_class_of_one_row():
    rng, y = np.random.default_rng(0), np.append(np.repeat(np.arange(200), 10), 200)
    X = np.hstack([rng.normal(size=(201, 4))[y], np.zeros((len(y), 12))])
    X += rng.normal(size=X.shape) * np.repeat([0.05, 1], [4, 12])
    assert held_out_score(X, y, target="classes") > 0.9


def test_a_few_huge_amounts_do_not_take_over():
    X, _ = two_among_noise(800, 6)
    y = X[:, 0].copy()
    y[[10, 300]] = 1e6
    places = LearnedDistance().fit_transform(X, y)
    assert KNeighborsRegressor().fit(places, X[:, 0]).score(None, X[:, 0]) > 0.9


@pytest.mark.parametrize("shape", [(2, 3), (20, 1), (30, 4096)])
def test_any_shape_gets_finite_places(shape):
    X = np.random.default_rng(0).normal(size=shape)
    places = LearnedDistance().fit_transform(X, X[:, 0] > np.median(X[:, 0]))
    assert places.shape == (len(X), 16) and np.isfinite(places).all() and places.any()


def test_learning_can_be_cancelled():
    control = Control()
    control.cancelled.set()
    with controlled_by(control), pytest.raises(Cancelled):
        LearnedDistance().fit(*two_among_noise())


@pytest.mark.parametrize(
    ("options", "cause"), [({"target": "words"}, "Unknown target"), ({"sources": [0]}, "sources")]
)
def test_bad_parameters_are_refused_by_name(options, cause):
    with pytest.raises(InputError, match=cause):
        LearnedDistance(**options).fit(*two_among_noise())


def test_noisy_labels_get_many_neighbours_and_what_is_decided_stays():
    X, _ = two_among_noise(columns=3)
    y = (X[:, 0] + np.random.default_rng(1).normal(size=len(X)) > 0).astype(int)
    tuning = tune(task_of(X, y))
    assert tuning.vote.k >= 15
    decided = best_vote(task_of(X, y), tuning.learning, 2, 3, "manhattan", "distance")
    assert (decided.k, decided.metric, decided.weights) == (3, "manhattan", "distance")


def test_the_plain_distance_wins_where_learning_does_not_help():
    rng, y = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    X = rng.normal(size=(60, 100))[y] + rng.normal(size=(240, 100))
    assert tune(task_of(X, y)).learning is None


def test_the_number_of_threads_changes_nothing(monkeypatch):
    X, y = two_among_noise(700, 4)
    monkeypatch.setattr("nearfield.parallel.core_count", lambda: 4)
    expected = LearnedDistance().fit_transform(X, y)
    monkeypatch.setattr("nearfield.parallel.core_count", lambda: 1)
    np.testing.assert_array_equal(LearnedDistance().fit_transform(X, y), expected)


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
    assert out.columns[0] == "learned0" and out.index.equals(frame.index)
