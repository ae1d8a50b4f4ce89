import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nearfield import Exponential, Gaussian, InputError, KNeighborsClassifier, KNeighborsRegressor
from nearfield.neighbors.vote import WEIGHTS
from tests.core.neighbors.slow_neighbours import SEARCHES, SHAPES, column, seeds, slow_vote


@given(seed=seeds, k=st.integers(1, 12), ties=st.sampled_from(["nearest", "lowest"]))
def test_votes_follow_the_slow_rule(seed, k, ties):
    rng = np.random.default_rng(seed)
    X, y = SHAPES["lattice"](rng, (60, 2)), rng.integers(-2, 3, 60) * 10
    model = KNeighborsClassifier(k, ties=ties).fit(X, y)
    rows, votes, shares = model.kneighbors()[1], model.vote(), model.predict_proba(None)
    assert model.predict(None).tolist() == [slow_vote(y[near], [1] * k, ties) for near in rows]
    np.testing.assert_array_equal(shares, (y[rows, None] == model.classes_).mean(axis=1))
    np.testing.assert_array_equal(votes.confidence, shares.max(axis=1))
    np.testing.assert_allclose(votes.margins, np.diff(np.sort(shares))[:, -1])


@pytest.mark.parametrize(("near", "far"), [("tom", "dog"), ("ann", "dog")])
def test_a_tie_goes_to_the_nearest_member_whatever_its_name(near, far):
    assert KNeighborsClassifier(2).fit(column(1, 5), [near, far]).predict([[0]]) == [near]


def test_a_tie_can_go_to_the_lowest_class():
    model = KNeighborsClassifier(2, ties="lowest").fit(column(1, 5), ["tom", "dog"])
    assert model.predict([[0]]) == ["dog"]


def test_k_changes_the_verdict():
    model = KNeighborsClassifier(3).fit(column(1, 2, 3, 4, 5), ["red"] * 2 + ["blue"] * 3)
    assert model.predict([[0]]) == ["red"]
    assert model.set_params(n_neighbors=5).predict([[0]]) == ["blue"]


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("weights", ["distance", lambda distances: 1 / distances])
def test_exact_matches_share_all_the_weight(weights):
    model = KNeighborsRegressor(3, weights=weights).fit(column(0, 0, 1), [10, 20, 99])
    assert model.predict([[0]]) == [15]


def test_weights_that_are_all_zero_become_equal():
    model = KNeighborsRegressor(2, weights=np.zeros_like).fit(column(0, 1), [10, 20])
    assert model.predict([[0]]) == [15]


def test_gaussian_weights_are_the_plain_formula_until_that_underflows():
    X, y, Q = column(0, 1, 3), [10, 20, 40], column(0.4, 2.5)
    plain = KNeighborsRegressor(3, weights=lambda d: np.exp(-(d**2) / 8)).fit(X, y)
    model = KNeighborsRegressor(3, weights=WEIGHTS["gaussian"].parameter(2)).fit(X, y)
    np.testing.assert_allclose(model.predict(Q), plain.predict(Q))
    assert model.predict(column(-1e6, 1e6)).tolist() == [10, 40]
    np.testing.assert_allclose(Gaussian(2)([2, 0]), [np.exp(-0.5), 1])
    np.testing.assert_allclose(Exponential(2)([3, 1]), [np.exp(-1), 1])
    assert Exponential(2) != Gaussian(2)
    assert eval(repr(Gaussian(np.float64(0.3)))) == Gaussian(0.3)


def test_one_class_and_a_class_of_one_row():
    assert KNeighborsClassifier(2).fit(column(0, 1), ["a", "a"]).predict_proba([[7]]) == [[1]]
    model = KNeighborsClassifier(1).fit(column(0, 1, 9), ["a", "a", "b"])
    assert model.predict([[8]]) == ["b"]
    assert model.score(None, ["a", "a", "b"]) == pytest.approx(2 / 3)


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_a_fitted_model_survives_pickling_threads_and_changes_to_its_input(algorithm):
    rng = np.random.default_rng(0)
    X, y, Q = rng.random((900, 3)), rng.integers(4, size=900), rng.random((3000, 3))
    model = KNeighborsClassifier(algorithm=algorithm, weights=Gaussian(0.1), p=3).fit(X, y)
    expected = model.predict(Q)
    X[:], y[:] = 0, 0
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(model.predict, [Q] * 4))
    for answer in (*answers, pickle.loads(pickle.dumps(model)).predict(Q)):
        np.testing.assert_array_equal(answer, expected)


def test_metric_params_may_carry_p():
    model = KNeighborsRegressor(1, metric_params={"p": 3}).fit([[0, 0]], [0])
    assert (model.effective_metric_, model.effective_metric_params_) == ("minkowski", {"p": 3})
    assert model.kneighbors([[1, 1]])[0] == pytest.approx(2 ** (1 / 3))
    assert model.set_params(metric_params={"p": 1}).fit([[0]], [0]).effective_metric_ == "manhattan"


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"n_neighbors": 0}, "n_neighbors"),
        ({"n_neighbors": 2.5}, "n_neighbors"),
        ({"n_neighbors": 10**15}, "number of labelled rows, 3"),
        ({"leaf_size": 0}, "leaf_size"),
        ({"weights": "gauss"}, "Unknown weights"),
        ({"weights": np.negative}, "none negative"),
        ({"weights": np.sum}, "one weight for each"),
        ({"algorithm": "tree"}, "Unknown algorithm"),
        ({"ties": "first"}, "Unknown ties"),
        ({"metric_params": {"w": 1}}, "only p"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_parameters_are_refused_by_name(parameters, cause):
    model = KNeighborsClassifier(2).set_params(**parameters)
    with pytest.raises(InputError, match=cause):
        model.fit(column(0, 1, 2), [0, 1, 1]).predict([[0.5]])


@pytest.mark.parametrize(
    "y",
    [
        [0, 1],
        [0.5, 1, 2],
        [0, np.nan, 1],
        ["a", None, "b"],
        ["a", np.nan, "b"],
        [[0], [1], []],
        None,
    ],
    ids=str,
)
def test_bad_labels_are_refused(y):
    with pytest.raises(InputError, match="y "):
        KNeighborsClassifier(1).fit(column(0, 1, 2), y)


def test_bad_queries_are_refused_by_name():
    frame = pd.DataFrame({"a": [0, 1], "b": [5, 7]})
    model = KNeighborsClassifier(2).fit(frame, ["x", "y"])
    for call, cause in [
        (lambda: model.predict([[0]]), "X has 1 features"),
        (lambda: model.predict(frame[["b", "a"]]), "fitted on a, b"),
        (lambda: model.predict([[0, np.nan]]), "NaN"),
        (lambda: model.predict(None), "with a row left out"),
        (lambda: model.score(frame, [0, 1]), "kind of labels"),
        (lambda: model.score(frame, ["x", "y"], [0, 0]), "sample_weight"),
        (lambda: KNeighborsClassifier().vote(), "not fitted"),
        (lambda: Gaussian(0), "width"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


def test_importing_leaves_numba_for_later():
    modules = ", ".join(f"nearfield.neighbors.{name}" for name in ("trace", "targets", "regions"))
    script = f"import sys, {modules}; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
