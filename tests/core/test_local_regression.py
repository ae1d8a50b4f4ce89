import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from nearfield import InputError, LocalRegression, Preparation
from nearfield.parallel import Cancelled, Control, controlled_by
from nearfield.regression.local_regression import KERNELS
from tests.core.slow_distance import slow_distances

SHAPES = {
    "tricube": lambda u: (1 - u**3) ** 3,
    "gaussian": lambda u: (np.exp(-4.5 * u**2) - np.exp(-4.5)) / (1 - np.exp(-4.5)),
}
settings = st.fixed_dictionaries(
    {
        "span": st.floats(0.2, 1),
        "degree": st.integers(0, 2),
        "kernel": st.sampled_from(list(KERNELS)),
    }
)


def slow_fit(X, y, query, span, degree, kernel, robustness=1):
    """Return the value and the weights at one place."""
    distances = slow_distances([query], X)[0]
    radius = np.sort(distances)[int(span * len(X) + 1e-7) - 1]
    weights = SHAPES[kernel](np.minimum(distances / radius, 1)) * robustness
    design, root = PolynomialFeatures(degree).fit_transform((X - query) / radius), np.sqrt(weights)
    return np.linalg.lstsq(design * root[:, None], y * root)[0][0], weights


def sample(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.gamma(3, size=(rows, columns)).round(2)
    return X, np.sin(X).sum(axis=1) + 0.2 * rng.standard_t(2, rows)


def column(*values):
    return np.array(values, float)[:, None]


@given(settings, st.integers(150, 3000), st.sampled_from([1, 1, 2, 3]), st.integers(0, 1))
def test_predictions_and_weights_match_the_slow_reference(settings, rows, columns, passes):
    X, y = sample(rows if columns == 1 else 150 + rows // 20, columns, seed=rows)
    model = LocalRegression(**settings, robust_iterations=passes).fit(X, y)
    queries = np.vstack([X[:2], X[2:5] + 0.123, X.min(axis=0) - 0.1])
    for query, found in zip(queries, model.predict(queries), strict=True):
        value, weights = slow_fit(X, y, query, **settings, robustness=model.robustness_)
        local = model.local_fit(query)
        assert found == pytest.approx(value, abs=1e-9)
        assert found == local.value == local.predict([query])[0]
        np.testing.assert_allclose(local.weights, weights, atol=1e-12)


@given(settings, st.integers(1, 2), st.sampled_from([0.01, 2, 100]), st.integers(0, 99))
def test_leaving_out_equals_fitting_without_the_row(settings, columns, grid, seed):
    X, y = sample(120, columns, seed)
    X = (X / grid).round()
    found = LocalRegression(**settings).fit(X, y).predict(None)
    for row in (0, X[:, 0].argmin(), X[:, 0].argmax()):
        others = LocalRegression(**settings).fit(np.delete(X, row, 0), np.delete(y, row))
        assert found[row] == pytest.approx(others.predict(X[[row]])[0], abs=1e-7)


@given(settings, st.integers(1, 400), st.integers(1, 6))
def test_blocks_agree_with_rows_among_ties(settings, rows, levels):
    rng = np.random.default_rng(rows)
    X, y = rng.integers(levels, size=(rows, 1)), rng.normal(size=rows)
    queries = np.arange(-1, levels + 1, 0.5)[:, None]
    by_blocks = LocalRegression(**settings).fit(X, y).predict(queries)
    by_rows = LocalRegression(**settings).fit(X * [1, 0], y).predict(queries * [1, 0])
    np.testing.assert_allclose(by_blocks, by_rows, atol=1e-8)


def test_published_answers(reference_data):
    def fitted(name, x, y, span, passes):
        table = np.genfromtxt(reference_data / "knn" / f"{name}.csv", delimiter=",", names=True)
        model = LocalRegression(span, robust_iterations=passes).fit(table[x][:, None], table[y])
        return model, model.predict(table[x][:, None]), table

    expected = json.loads((reference_data / "knn" / "expected.json").read_text())
    cars = fitted("cars", "speed", "dist", 2 / 3, 3)[1]
    assert cars == pytest.approx(expected["cars"]["fitted"], abs=1e-5)
    nist = fitted("nist_loess", "X", "Y", 1 / 3, 0)[0].predict([[10]])
    assert nist == pytest.approx(expected["nist_loess"]["fitted"], abs=1e-4)
    for name, answer, span, passes in [
        ("r_lowess_iter", "out_0", 2 / 3, 0),
        ("r_lowess_iter", "out_3", 2 / 3, 3),
        ("r_lowess_frac", "out_2_3", 2 / 3, 3),
        ("r_lowess_frac", "out_1_5", 0.2, 3),
    ]:
        _, found, table = fitted(name, "x", "y", span, passes)
        assert found == pytest.approx(table[answer], abs=1e-5)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("widen", [[1], [1, 1]])
class TestAwkwardPlaces:
    def test_weights_that_are_all_zero_become_equal(self, kernel, widen):
        model = LocalRegression(1, kernel=kernel).fit(column(2, 2, 2) * widen, [1, 2, 6])
        assert model.predict(column(3, 2) * widen).tolist() == [3, 3]
        assert model.local_fit(column(3) * widen).weights.tolist() == [1, 1, 1]

    def test_a_far_query_is_answered_from_the_nearest_rows(self, kernel, widen):
        X, y = column(*range(100)) * widen, np.arange(100)
        model = LocalRegression(0.05, degree=0, kernel=kernel).fit(X, y)
        assert (model.predict(column(1e3, 1e9, 1e13) * widen) >= 95).all()
        model.set_params(degree=2).fit(X * 1e-200, y * 1e138)
        assert np.isfinite(model.predict(column(0, 1e140, -1e140) * widen)).all()

    def test_offsets_cost_no_digits(self, kernel, widen):
        X, y = ((64 * part).round() for part in sample(300, 1))
        model = LocalRegression(0.2, degree=2, kernel=kernel, robust_iterations=1)
        plain = model.fit(X * widen, y).predict(X * widen)
        shifted = model.fit(X * widen + 1.7e12, y + 1e6).predict(X * widen + 1.7e12)
        np.testing.assert_allclose(shifted - 1e6, plain, atol=1e-7)

    def test_robust_passes_ignore_an_outlier(self, kernel, widen):
        X, y = column(*range(40)) * widen, np.arange(40.0) + np.resize([0.1, -0.1], 40)
        y[20] = 500
        model = LocalRegression(0.5, kernel=kernel, robust_iterations=4).fit(X, y)
        assert model.predict(X) == pytest.approx(np.arange(40), abs=0.1)
        assert model.robustness_[20] < 1e-9


def test_it_works_in_a_pipeline_and_survives_pickling():
    X, y = sample(80, 2)
    pipeline = clone(make_pipeline(Preparation("standard"), LocalRegression(0.4))).fit(X, y)
    predicted = pickle.loads(pickle.dumps(pipeline)).predict(X)
    assert pipeline.score(X, y) == pytest.approx(r2_score(y, predicted))


def test_later_changes_to_the_input_do_not_reach_the_model():
    X, y = sample(50, 2)
    model = LocalRegression().fit(X, y)
    before = model.predict(None)
    X[:], y[:] = 0, 0
    assert np.array_equal(model.predict(None), before)


def test_a_cancelled_job_stops():
    model, control = LocalRegression().fit(*sample(50, 1)), Control()
    control.cancelled.set()
    with controlled_by(control), pytest.raises(Cancelled):
        model.predict(None)


@pytest.mark.parametrize(
    ("settings", "X", "y", "cause"),
    [
        ({"span": 0}, [[0]], [0], "span"),
        ({"span": 1.5}, [[0]], [0], "span"),
        ({"degree": 3}, [[0]], [0], "degree"),
        ({"kernel": "box"}, [[0]], [0], "kernel"),
        ({"robust_iterations": -1}, [[0]], [0], "robust_iterations"),
        ({"degree": 2}, np.ones((2, 64)), [0, 1], "terms"),
        ({}, [[0], [1]], [0], "row"),
        ({}, [[0], [1]], np.eye(2), "several columns"),
        ({}, [[0], [1]], [0, np.nan], "NaN"),
        ({}, [[0]], [0], "one row"),
    ],
)
def test_refusals_name_their_cause(settings, X, y, cause):
    with pytest.raises(InputError, match=cause):
        LocalRegression(**settings).fit(X, y).predict(None)
