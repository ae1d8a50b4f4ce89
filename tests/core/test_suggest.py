import re

import numpy as np
import pytest
from sklearn.metrics import calinski_harabasz_score, silhouette_score

from nearfield import InputError, KMeans, suggest_k
from nearfield.cluster.stability import trust
from nearfield.cluster.suggest import sweep
from tests.benchmarks.data import embeddings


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
    "a rare group": (np.vstack([blobs(2, 2, apart=0)[:235], blobs(2, 2)[:5] / 9 + 40]), 2),
    "uniform": (RNG.random((300, 2)), None),
    "uniform in ten columns": (RNG.random((200, 10)), None),
    "one stretched Gaussian": (RNG.normal(size=(300, 3)) @ RNG.normal(size=(3, 3)), None),
    "one Gaussian and a stray": (np.vstack([RNG.normal(size=(600, 2)), [[80, 80]]]), None),
    "skewed": (RNG.exponential(size=(300, 2)), None),
    "long tails": (np.random.default_rng(0).lognormal(size=(500, 3)), None),
    "identical rows": (np.ones((9, 2)), None),
    "one row": ([[1, 2]], None),
}


def check_reason_against_scores(found):
    """Every silhouette that the reason quotes is the chart's, and "highest" is true."""
    reason, scores = str(found.reason), dict(zip(found.ks, found.silhouette, strict=True))
    for k, quoted in re.findall(r"k = (\d+) [a-z :,]+ (\d\.\d+)", reason):
        assert quoted == f"{scores[int(k)]:.{len(quoted) - 2}f}"
    if found.k is not None:
        top = found.ks[np.nanargmax(found.silhouette)]
        assert ("the highest silhouette" if top == found.k else f"k = {top} reaches") in reason


@pytest.mark.parametrize("shape", SHAPES)
def test_generated_shapes(shape):
    X, k = SHAPES[shape]
    found = suggest_k(X, range(1, 13), 0)
    assert found.k == k
    assert found.advised in (found.ks if k is None else [k])
    assert str(found.reason).startswith(f"k = {k} " if k else "No clear clusters")
    check_reason_against_scores(found)


@pytest.mark.parametrize(
    ("name", "k"), [("s1", 15), ("r15", 15), ("a1", 20), ("unbalance", 8), ("dim032", 16)]
)
def test_published_sets(reference_data, name, k):
    X = np.loadtxt(reference_data / "clustering" / f"{name}.txt")
    found = suggest_k(X, range(2, 31), 0)
    assert found.k == k
    check_reason_against_scores(found)


def test_digits_get_about_ten(reference_data):
    X = np.loadtxt(reference_data / "knn" / "optdigits.tes", delimiter=",")[::2, :64]
    found = suggest_k(X, range(2, 21), 0)
    assert 9 <= found.k <= 14
    check_reason_against_scores(found)


def test_a_mass_without_clusters_is_offered_segments_that_its_summary_finds_stable():
    X = np.random.default_rng(0).random((900, 2))
    found = suggest_k(X, range(1, 9), 3)
    assert (found.k, found.advised) == (None, 4)  # a square's quarters
    assert 4 in found.stable_ks and 5 not in found.stable_ks  # five can lie any way round
    assert f"k = {', '.join(map(str, found.stable_ks))}." in str(found.reason)
    model = KMeans(4, random_state=3).fit(X)
    assert found.stability[3] == trust(X, model, model.labels_, 3).overlaps.min()


@pytest.mark.parametrize(("rows", "columns"), [(400, 3), (3000, 5), (2100, 70)])
def test_every_stability_is_the_one_that_the_summary_of_that_k_reports(rows, columns):
    X = np.random.default_rng(0).normal(size=(rows, columns)) / np.arange(1, columns + 1)
    found = suggest_k(X, [2, 3, 4, 5, 30], 1)
    for k, stability in zip(found.ks[:4], found.stability, strict=False):
        model = KMeans(k, random_state=1).fit(X)
        judged = trust(X, model, k - 1 - model.labels_, 1)  # the window renumbers the clusters
        assert stability == judged.overlaps.min()
        assert (k in found.stable_ks) == judged.stable.all()


@pytest.mark.parametrize("columns", [64, 150])
def test_forty_faint_topics_are_not_advised_to_be_two(columns):
    X = embeddings(2000, columns, 20)
    found = suggest_k(X, range(1, 31), 0)
    assert found.advised >= 25 and "still rise at the largest k" in str(found.reason)
    found = suggest_k(X, range(1, 71), 0)
    assert 30 <= found.advised <= 50 and "still rise" not in str(found.reason)


@pytest.mark.parametrize("seed", range(4))
def test_a_silhouette_that_rises_in_noise_is_not_taken_for_many_groups(seed):
    found = suggest_k(np.random.default_rng(seed).random((1000, 8)), range(1, 31), seed)
    assert found.silhouette[-1] > 1.15 * np.nanmin(found.silhouette)
    assert found.advised <= 10 and "rise" not in str(found.reason)


def test_two_clear_clusters_come_with_the_finer_segments_that_are_stable():
    bars = np.random.default_rng(0).random((600, 2)) * [4, 1] + np.arange(600)[:, None] % 2 * [
        0,
        20,
    ]
    found = suggest_k(bars, range(2, 5), 0)
    assert found.k == 2 and 4 in found.stable_ks
    assert re.search(r"finer segments are stable at k = (3, )?4\.", str(found.reason))


def test_noise_is_offered_a_k_but_no_promise():
    found = suggest_k(np.random.default_rng(0).normal(size=(200, 12)), range(2, 7), 0)
    assert (found.k, found.stable_ks) == (None, ())
    assert found.advised in found.ks and "rough guide" in str(found.reason)


@pytest.mark.parametrize(
    ("groups", "rows", "far", "spread"),
    [(2, 40_000, 8, 1), (3, 30_000, 8, 1), (2, 40_000, 8, 600), (2, 600, 20, 1)],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_far_rows_do_not_spoil_the_fit_that_the_advice_leads_to(groups, rows, far, spread, seed):
    strays = 3000 + spread * np.random.default_rng(0).normal(size=(far, 2))
    X = np.vstack([blobs(groups, 2, rows, apart=12), strays])
    found = suggest_k(X, range(2, 12), seed)
    sizes = np.sort(np.bincount(KMeans(found.k, random_state=seed).fit(X).labels_))
    assert sizes[-groups:].tolist() == [rows // groups] * groups
    check_reason_against_scores(found)


def test_far_rows_that_take_every_centre_are_named():
    X = np.vstack([blobs(2, 2, 5000), np.random.default_rng(0).normal(size=(9, 2)) * 1e5])
    found = suggest_k(X, range(2, 5), 0)
    assert (found.k, found.advised) == (None, 1)
    assert "far rows" in str(found.reason)


def test_a_large_wide_table_is_never_fitted_whole_and_is_scored_in_its_own_columns(monkeypatch):
    X, shapes, fit = blobs(3, 300, rows=2400, apart=14), [], KMeans.fit
    with monkeypatch.context() as patch:
        patch.setattr("nearfield.cluster.trials.WHOLE_CELLS", X.size - 1)
        patch.setattr(KMeans, "fit", lambda model, X: shapes.append(X.shape) or fit(model, X))
        found = suggest_k(X, range(2, 6), 0)
    assert found.k == 3
    assert max(rows * columns for rows, columns in shapes) == 2000 * 64
    model = KMeans(3, refine=False, n_init=3, random_state=0).fit(X)
    assert found.silhouette[1] == pytest.approx(silhouette_score(X, model.labels_), abs=0.005)
    assert found.objective[1] == pytest.approx(model.inertia_ * 2000 / 2400, rel=0.01)


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine"])
def test_other_metrics(metric):
    assert suggest_k(blobs(3, 2, apart=14), range(2, 9), 0, metric=metric).k == 3
    one_blob = np.random.default_rng(0).normal(size=(200, 2))
    assert suggest_k(one_blob, range(2, 5), 0, metric=metric).k is None


def test_the_sweep_fills_in_with_the_scores_of_the_fit_that_a_click_would_load():
    X = blobs(3, 2)
    steps = list(sweep(X, [3, 1, 2, 3], 5))
    assert [step.ks for step in steps] == [(1,), (1, 2), (1, 2, 3), (1, 2, 3)]
    assert [(step.k, step.done) for step in steps] == [(None, False)] * 3 + [(3, True)]
    last, model = steps[-1], KMeans(3, random_state=5).fit(X)
    assert last.objective[2] == pytest.approx(model.inertia_, rel=1e-12)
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
