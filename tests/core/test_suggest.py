import numpy as np
import pytest
from sklearn.metrics import calinski_harabasz_score, silhouette_score

from nearfield import InputError, KMeans, suggest_k
from nearfield.cluster.suggest import sweep


def blobs(k, columns, rows=240, apart=8):
    """Unit Gaussians on a line, or with more columns on a circle, `apart` from each other."""
    angles, centres = 2 * np.pi * np.arange(k) / k, np.zeros((k, columns))
    if columns == 1:
        centres[:, 0] = apart * np.arange(k)
    else:
        centres[:, :2] = np.c_[np.cos(angles), np.sin(angles)] * apart / (2 * np.sin(np.pi / k))
    return centres[np.arange(rows) % k] + np.random.default_rng(0).normal(size=(rows, columns))


RNG = np.random.default_rng(1)
SHAPES = {
    "one column": (blobs(3, 1), 3),
    "five blobs": (blobs(5, 2), 5),
    "a large offset": (blobs(4, 3) + 1.7e12, 4),
    "few rows": (blobs(3, 2, rows=18, apart=12), 3),
    "many columns": (blobs(2, 100, apart=10), 2),
    "three blobs and a stray": (np.vstack([blobs(3, 2, apart=12), [[200, 200]]]), 4),
    "copies of three rows": (np.repeat([[0, 0], [1, 5], [7, 2]], 9, axis=0), 3),
    "uniform": (RNG.random((300, 2)), None),
    "uniform in ten columns": (RNG.random((200, 10)), None),
    "one stretched Gaussian": (RNG.normal(size=(300, 3)) @ RNG.normal(size=(3, 3)), None),
    "one Gaussian and a stray": (np.vstack([RNG.normal(size=(600, 2)), [[80, 80]]]), None),
    "skewed": (RNG.exponential(size=(300, 2)), None),
    "long tails": (np.random.default_rng(0).lognormal(size=(500, 3)), None),
    "identical rows": (np.ones((9, 2)), None),
    "one row": ([[1, 2]], None),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_generated_shapes(shape):
    X, k = SHAPES[shape]
    found = suggest_k(X, range(1, 7), 0)
    assert found.k == k
    assert str(found.reason).startswith(f"k = {k} " if k else "No clear clusters")


@pytest.mark.parametrize(
    ("name", "k"), [("s1", 15), ("r15", 15), ("a1", 20), ("unbalance", 8), ("dim032", 16)]
)
def test_published_sets(reference_data, name, k):
    X = np.loadtxt(reference_data / "clustering" / f"{name}.txt")
    assert suggest_k(X, [2, 4, k - 2, k - 1, k, k + 1, k + 2, 30], 0).k == k


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine"])
def test_other_metrics(metric):
    assert suggest_k(blobs(3, 2, apart=14), range(2, 5), 0, metric=metric).k == 3
    one_blob = np.random.default_rng(0).normal(size=(200, 2))
    assert suggest_k(one_blob, range(2, 5), 0, metric=metric).k is None


def test_the_sweep_fills_in_with_the_scores_of_the_fit_that_a_click_would_load():
    X = blobs(3, 2)
    steps = list(sweep(X, [3, 1, 2, 3], 5))
    assert [step.ks for step in steps] == [(1,), (1, 2), (1, 2, 3), (1, 2, 3)]
    assert [(step.k, step.done) for step in steps] == [(None, False)] * 3 + [(3, True)]
    last, model = steps[-1], KMeans(3, random_state=5).fit(X)
    assert last.objective[2] == model.inertia_
    assert last.silhouette[2] == pytest.approx(silhouette_score(X, model.labels_))
    assert last.calinski_harabasz[2] == pytest.approx(calinski_harabasz_score(X, model.labels_))
    assert last.gap[0] == pytest.approx(0)
    assert "largest k tried" in str(last.reason)
    assert suggest_k(X, [1, 2, 3], 5).gap == last.gap


def test_ks_beyond_the_distinct_rows_are_passed_over():
    assert suggest_k([[1], [1], [5], [9]], range(2, 9), 0).ks == (2, 3)


def test_the_sample_grows_with_k():
    X = blobs(2, 2, rows=6000)
    firsts = [next(sweep(X, [1, largest], 0)) for largest in (5, 40, 90)]
    assert [first.rows for first in firsts] == [2000, 4000, 6000]
    assert [first.sampled for first in firsts] == [True, True, False]


@pytest.mark.parametrize(("ks", "seed"), [([], 0), ([0, 2], 0), ([2.5], 0), (3, 0), ([2], "a")])
def test_bad_settings_are_refused(ks, seed):
    with pytest.raises(InputError):
        suggest_k(blobs(2, 2), ks, seed)
