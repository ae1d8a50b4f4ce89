import numpy as np
import pytest

from nearfield.cluster.profiles import profiles


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_profiles_match_numpy(offset):
    rng = np.random.default_rng(0)
    labels = rng.integers(-1, 3, 300_000, np.int32)
    X = rng.integers(0, 9, (len(labels), 3)) + labels[:, None] * [1.0, 0, -4]
    X[::7, 1] = np.nan
    found, kept = profiles(X + offset, labels, 3), X[labels >= 0]
    means = np.array([np.nanmean(X[labels == cluster], axis=0) for cluster in range(3)])
    assert found.sizes.tolist() == [np.sum(labels == cluster) for cluster in range(3)]
    np.testing.assert_allclose(found.means, means + offset, rtol=1e-13)
    expected = (means - np.nanmean(kept, axis=0)) / np.nanstd(kept, axis=0)
    np.testing.assert_allclose(found.differences, expected, atol=1e-10)


def test_a_constant_column_and_an_empty_cluster_do_not_differ():
    found = profiles(np.full((7, 1), 0.1), np.array([0, 0, 0, 2, 2, 2, 2], np.int32), 3)
    assert not found.differences.any()
    np.testing.assert_array_equal(found.means.ravel(), [0.1, np.nan, 0.1])


def test_a_label_beyond_k_never_reaches_the_kernel():
    with pytest.raises(ValueError, match="below k"):
        profiles(np.zeros((2, 1)), np.array([0, 2], np.int32), 2)
