"""Scaling, filling and principal components, against scikit-learn."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from nearfield import InputError, Preparation, parallel
from nearfield.pipeline.principal import principal_plane


def normal(rows, deviations):
    return np.random.default_rng(0).normal(size=(rows, len(deviations))) * deviations


@pytest.mark.parametrize(("scale", "peer"), [("standard", StandardScaler), ("range", MinMaxScaler)])
def test_scaling_agrees_with_scikit_learn(scale, peer):
    X = normal(100_000, [1, 50, 0.01]) + 3
    X[::7, 1] = X[:60_000, 2] = np.nan
    model = Preparation(scale).fit(X)
    np.testing.assert_allclose(model.transform(X), peer().fit_transform(X), atol=1e-9)
    np.testing.assert_allclose(model.inverse_transform(model.transform(X)), X, atol=1e-12)


@pytest.mark.parametrize("scale", ["standard", "range"])
def test_a_constant_column_gives_no_noise(scale):
    X = np.column_stack([np.full(1000, 0.1), np.full(1000, np.nan)])
    assert not Preparation(scale, "median").fit_transform(X).any()


@pytest.mark.parametrize(("offset", "unit"), [(1.7e9, 1), (0, 1e-200), (0, 1e130)])
def test_offsets_and_extreme_units_cost_no_accuracy(offset, unit):
    X = np.array([[0.0], [2.0], [0.0], [2.0]]) * unit + offset
    np.testing.assert_allclose(Preparation("standard").fit_transform(X).ravel(), [-1, 1, -1, 1])


def test_filling_uses_the_fitted_median():
    X = np.array([[1.0], [2.0], [90.0], [np.nan]])
    assert Preparation("none", "median").fit(X).transform([[np.nan], [5]]).tolist() == [[2], [5]]
    assert Preparation("none").fit_transform(X) is X


@pytest.mark.parametrize(
    ("deviations", "flag_shares", "kind"),
    [
        ([1, 14], [], "none"),
        ([1, 16], [], "standard"),
        ([0, 1, 2], [], "none"),
        ([0.001, 1, 1, 1, 2], [], "none"),
        ([1, 2], [0.002], "none"),
        ([1000, 2000], [0.5], "standard"),
        ([0.05, 5], [0.3] * 20, "standard"),
        ([], [0.001, 0.5], "none"),
    ],
)
def test_the_automatic_rule(deviations, flag_shares, kind):
    flags = np.linspace(0, 1, 5000)[:, None] < np.array(flag_shares)
    assert Preparation().fit(np.hstack([normal(5000, deviations), flags])).scaling_.kind == kind


def test_threads_change_no_bit(monkeypatch):
    X, results = normal(200_000, [1, 300, 7]), set()
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "core_count", lambda cores=cores: cores)
        prepared = Preparation().fit_transform(X)
        results.add((prepared.tobytes(), principal_plane(prepared).plane.axes.tobytes()))
    assert len(results) == 1


def test_conventions():
    X = normal(20, [1, 100])
    assert make_pipeline(clone(Preparation("range"))).fit(X).transform(X).max() == 1
    for refused in (
        lambda: Preparation("log").fit(X),
        lambda: Preparation(fill="mean").fit(X),
        lambda: Preparation().transform(X),
        lambda: Preparation().fit(X).transform(X[:, :1]),
    ):
        with pytest.raises(InputError):
            refused()


@pytest.mark.parametrize("width", [2, 9, 400])
def test_the_principal_plane_agrees_with_scikit_learn(width):
    X = normal(600, 1 + 9 / np.arange(1, width + 1)) + 1e6
    found, peer = principal_plane(X), PCA(2, svd_solver="full").fit(X)
    np.testing.assert_allclose(found.plane.axes, peer.components_, atol=1e-5)
    np.testing.assert_allclose(found.explained, peer.explained_variance_ratio_, rtol=1e-7)


@pytest.mark.parametrize(
    "X", [np.ones((1, 3)), np.full((9, 3), 0.1), np.eye(2, 3), np.eye(2, 4096)]
)
def test_degenerate_data_still_have_a_plane(X):
    found = principal_plane(X)
    np.testing.assert_allclose(found.plane.axes @ found.plane.axes.T, np.eye(2), atol=1e-12)
    assert found.explained == pytest.approx((float(X.std(axis=0).max() > 0.1), 0))


def test_one_feature_has_one_axis():
    assert principal_plane(normal(5, [1])).plane.axes.tolist() == [[1], [0]]
