"""Minkowski's vector arithmetic, against the slow and obvious one."""

import numba
import numpy as np
import pytest

from nearfield import KMeans
from nearfield.cluster.nearest import TiledRows, own_rdists, scan_all
from nearfield.kernels.kmeans.minkowski import power
from nearfield.kernels.vectors import LANES64, load, store
from nearfield.metrics import Metric
from tests.core.cluster.slow_kmeans import blobs
from tests.core.cluster.test_routes import AWKWARD
from tests.core.slow_distance import slow_distances


@numba.njit
def powers(bases, p):
    out = np.empty_like(bases)
    for at in range(0, len(bases), LANES64):
        store(out, at, power(load(bases, at), p))
    return out


@pytest.mark.parametrize("p", [0.01, 0.3, 0.5, 1.0, 1.5, 2.0, 2.7, 3.0, 6.0, 100.0, -0.4, -10.0])
def test_powers_are_numpys_to_twelve_digits(p):
    reach = min(250 / abs(p), 290)
    bases = 10 ** np.random.default_rng(0).uniform(-reach, reach, 4096)
    bases[:2048] = np.linspace(0.25, 4, 2048)
    np.testing.assert_allclose(powers(bases, p), bases**p, rtol=1e-12)
    assert powers(np.arange(16.0), p)[:2].tolist() == [0, 1]


@pytest.mark.parametrize("shape", AWKWARD)
@pytest.mark.parametrize("p", [0.1, 0.5, 1.3, 3, 100, -0.5, -7])
def test_distances_are_the_slow_ones(p, shape):
    X, metric = AWKWARD[shape](blobs(101, 6, 3, spread=2)), Metric.named("minkowski", p)
    centres, exact = X[:7].copy(), metric.pairwise(X, X[:7].copy())
    table = TiledRows(metric, X).rdists(centres).T
    np.testing.assert_allclose(table, exact, rtol=1e-12)
    if abs(p) < 10:  # or the slow way's own powers overflow
        unit = 2.0 ** np.frexp(np.abs(X).max())[1]  # not every system's long double has more range
        slow = unit * slow_distances(X / unit, centres / unit, "minkowski", p)
        np.testing.assert_allclose(table, slow, rtol=1e-11)
    found = scan_all(metric, X, centres)
    assert np.array_equal(found.labels, exact.argmin(axis=1))
    assert np.array_equal(found.near, own_rdists(metric, X, centres, found.labels, 1))
    np.testing.assert_allclose([found.near, found.second], np.sort(exact)[:, :2].T, rtol=1e-12)


@pytest.mark.parametrize("rows", [1, 2, 127, 128, 129, 2_500])
@pytest.mark.parametrize("p", [0.3, 0.5, 1.5, 2.7])
def test_no_value_is_a_better_weighted_centre(p, rows):
    rng = np.random.default_rng(rows)
    X, weights = np.exp(rng.normal(size=(rows, 2))).round(2), rng.exponential(size=rows)
    model = KMeans(1, metric="minkowski", p=p).fit(X, sample_weight=weights)
    for values, centre in zip(X.T, model.cluster_centers_[0], strict=True):
        places = np.append(np.unique(values), [centre - 1e-5, centre + 1e-5, centre])
        sums = np.abs(values - places[:, None]) ** p @ weights
        assert sums[-1] <= sums.min() * (1 + 1e-12)
