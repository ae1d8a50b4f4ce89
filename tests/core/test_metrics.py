import numpy as np
import pytest

from nearfield import InputError
from nearfield.metrics import METRICS, Metric
from tests.core.slow_distance import slow_distances


@pytest.mark.parametrize(
    ("name", "p"), [*((name, 3) for name in METRICS), ("minkowski", 0.5), ("minkowski", -2)]
)
def test_distances_match_the_slow_reference(name, p):
    rng = np.random.default_rng(0)
    A, B = rng.integers(-3, 4, (30, 3)).astype(float), rng.normal(size=(20, 3))
    A[0], B[1] = 0, A[1]
    found = Metric.named(name, p).pairwise(A, B)
    np.testing.assert_allclose(found, slow_distances(A, B, name, p), atol=1e-12)


@pytest.mark.parametrize("scale", [1, 1e-8])
def test_large_p_neither_overflows_nor_underflows(scale):
    found = Metric.named("minkowski", 100).pairwise(np.zeros((1, 2)), np.full((1, 2), 2e3 * scale))
    assert found[0, 0] == pytest.approx(2013.9111 * scale)


def test_minkowski_takes_the_name_of_its_special_cases():
    names = [Metric.named("minkowski", p).name for p in (1, 2, np.inf, 3)]
    assert names == ["manhattan", "euclidean", "chebyshev", "minkowski"]


@pytest.mark.parametrize("p", [0, 0.05, 101, -np.inf, np.nan, "2"])
def test_other_values_of_p_are_refused(p):
    with pytest.raises(InputError, match="not offered"):
        Metric.named("minkowski", p)
