import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nearfield import (
    Exponential,
    Gaussian,
    InputError,
    KMeans,
    KNeighborsClassifier,
    KNeighborsRegressor,
    decision_regions,
)
from nearfield.neighbors import regions
from nearfield.neighbors.regions import vote_regions
from nearfield.pipeline.principal import Plane
from tests.core.neighbors.slow_neighbours import METRICS, SHAPES, seeds, shapes

weightings = st.sampled_from(
    ["uniform", "uniform", "distance", Gaussian(0.3), Exponential(0.3), np.arctan]
)


def points(xs, ys):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def assert_equals_the_vote(model, xs, ys, plane=None):
    votes = model.vote(plane.lift(points(xs, ys)) if plane else points(xs, ys))
    plain, shaded = (vote_regions(model, xs, ys, plane, margins) for margins in (False, True))
    assert plain.exact and plain.margins is None
    np.testing.assert_array_equal(plain.winners, votes.winners.reshape(len(ys), len(xs)))
    np.testing.assert_array_equal(shaded.winners, plain.winners)
    np.testing.assert_array_equal(shaded.margins.ravel(), np.floor(255 * votes.margins + 0.5))


def random_model(rng, X, **parameters):
    bands = np.argsort(np.argsort(X[:, 0])) + rng.normal(size=len(X)) * len(X) * rng.random() / 4
    y = np.floor(bands * rng.choice([2, 3, 40]) / len(X))
    k, ties = min(len(X), rng.choice([1, 2, 4, 5, 20])), rng.choice(["nearest", "lowest"])
    return KNeighborsClassifier(k, ties=ties, **parameters).fit(X, y)


@pytest.mark.parametrize("metric", METRICS, ids=str)
@settings(max_examples=25)
@given(seed=seeds, shape=shapes, weights=weightings)
def test_regions_equal_the_vote_at_every_point(metric, seed, shape, weights):
    rng = np.random.default_rng(seed)
    X = SHAPES[shape](rng, (rng.integers(1, 120), 2))
    reach = rng.choice([0.25, 1, 8]) * 2 ** np.ceil(np.log2(np.ptp(X) or 1))
    xs, ys = (X[0, axis] + np.linspace(-reach, reach, 33) / 2 for axis in (0, 1))
    assert_equals_the_vote(random_model(rng, X, weights=weights, **metric), xs, ys)


@pytest.mark.parametrize("metric", METRICS[:4], ids=str)
@pytest.mark.parametrize("shape", ["normal", "lattice", "copies", "skewed"])
def test_regions_of_more_rows_than_a_list_holds(metric, shape):
    rng = np.random.default_rng(3)
    model = random_model(rng, SHAPES[shape](rng, (9000, 2)), **metric).set_params(n_neighbors=6)
    assert_equals_the_vote(model, np.linspace(-5, 5, 300), np.linspace(-4, 6, 41))


@pytest.mark.parametrize("k", [1, 2, 6, 15])
@pytest.mark.parametrize("ties", ["nearest", "lowest"])
def test_a_sprinkled_minority_wins_just_where_it_has_the_votes(k, ties):
    rng = np.random.default_rng(k)
    X = rng.normal(size=(25_000, 2))
    y = (X[:, 0] + rng.normal(size=len(X)) < -1) + 2 * (rng.random(len(X)) < 0.02)
    model = KNeighborsClassifier(k, ties=ties).fit(X, 3 - y)
    assert_equals_the_vote(model, np.linspace(-3, 3, 200), np.linspace(-1, 3, 130))


@pytest.mark.parametrize("metric", [*METRICS[:4], *METRICS[-3::2]], ids=str)
@settings(max_examples=25)
@given(seed=seeds, shape=shapes, weights=weightings, tilted=st.booleans())
def test_a_slice_equals_the_vote_on_its_plane(metric, seed, shape, weights, tilted):
    rng = np.random.default_rng(seed)
    X = SHAPES[shape](rng, (60, width := rng.choice([1, 2, 3, 6])))
    plane = Plane.of_columns(X[0], tuple(rng.permutation(width)[:2]))
    if tilted and width > 1:
        plane = Plane(X.mean(axis=0), np.linalg.qr(rng.normal(size=(width, 2)))[0].T)
    xs, ys = (np.linspace(values.min(), values.max(), 17) for values in plane.project(X).T)
    assert_equals_the_vote(random_model(rng, X, weights=weights, **metric), xs, ys, plane)


def test_tiles_settle_an_ordinary_grid_without_searching(monkeypatch):
    rng = np.random.default_rng(0)
    model = random_model(rng, rng.normal(size=(3000, 2)))
    expected = model.predict(points(lines := np.linspace(-4, 4, 150), lines))
    monkeypatch.delattr(KNeighborsClassifier, "vote")
    np.testing.assert_array_equal(decision_regions(model, lines, lines).ravel(), expected)


def test_a_costly_slice_is_sampled_and_says_so(monkeypatch):
    rng = np.random.default_rng(0)
    model = KNeighborsClassifier(9).fit(X := rng.normal(size=(300, 4)), X[:, 0] > 0)
    plane, lines = Plane.of_columns(np.zeros(4), (0, 2)), np.linspace(3, -3, 100)
    exact = vote_regions(model, lines, lines, plane)
    monkeypatch.setattr(regions, "_SLICE_WORK", 1e5)
    coarse = vote_regions(model, lines, lines, plane, margins=True)
    assert exact.exact and not coarse.exact and coarse.margins.shape == (100, 100)
    assert 0.9 < (coarse.winners == exact.winners).mean() < 1


@pytest.mark.parametrize(
    "model",
    [
        KNeighborsClassifier(3, algorithm="brute"),
        KNeighborsClassifier(3, algorithm="ball_tree", leaf_size=500),
        KNeighborsRegressor(3),
        KMeans(3, random_state=0),
    ],
    ids=repr,
)
@pytest.mark.parametrize("xs", [[0.5], [3, 1, -2], [1, -1, 1, 0.2, 9]], ids=str)
def test_decision_regions_are_predictions_on_any_grid(model, xs):
    rng = np.random.default_rng(0)
    y = rng.integers(5, 9, 99)
    model.fit(rng.normal(size=(99, 2)), y.astype(str) if hasattr(model, "ties") else y)
    expected = model.predict(points(xs, ys := np.linspace(2, -2, 7))).reshape(7, len(xs))
    np.testing.assert_array_equal(decision_regions(model, xs, ys), expected)


def test_regions_follow_a_change_of_k():
    rng = np.random.default_rng(0)
    model, lines = random_model(rng, SHAPES["copies"](rng, (300, 2))), np.linspace(-2, 2, 20)
    for k in (1, 150):
        assert_equals_the_vote(model.set_params(n_neighbors=k), lines, lines)


@pytest.mark.parametrize(
    ("width", "k", "xs", "cause"),
    [(3, 1, [0], "two columns"), (2, 9, [0], "k = 9"), (2, 1, [], "xs"), (2, 1, [np.nan], "NaN")],
)
def test_impossible_regions_are_refused(width, k, xs, cause):
    with pytest.raises(InputError, match=cause):
        decision_regions(KNeighborsClassifier(k).fit(np.eye(width), range(width)), xs, [0])
