import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from nearfield.cluster.agreement import agreement


@pytest.mark.parametrize(("rows", "k"), [(2, 1), (9, 4), (300_000, 2)])
def test_the_index_matches_scikit_learn(rows, k):
    rng = np.random.default_rng(0)
    clusters = rng.integers(0, k, rows, np.int32)
    classes = np.where(rng.random(rows) < 0.7, clusters, 0)
    found = agreement(clusters, classes, k, k).adjusted_rand
    assert found == pytest.approx(adjusted_rand_score(clusters, classes))


def test_rows_without_a_cluster_or_a_class_are_left_out():
    found = agreement(np.array([0, 0, 2, -1, 2]), np.array([1, 1, 0, 0, -1]), 3, 2)
    assert found.counts.tolist() == [[0, 2], [0, 0], [1, 0]]
    assert found.adjusted_rand == 1


def test_there_is_no_index_without_classes():
    assert agreement(np.array([0, 1]), np.array([-1, -1]), 2, 0).adjusted_rand is None
