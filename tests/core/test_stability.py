import numpy as np
import pytest

from nearfield import KMeans
from nearfield.cluster.evidence import TrialRows
from nearfield.cluster.stability import Trust, trust
from nearfield.metrics import Metric
from nearfield.parallel import Cancelled, Control, controlled_by


def judged(X, k, seed=0, **settings):
    model = KMeans(k, random_state=0, **settings).fit(X)
    return trust(X, model, model.labels_, seed)


def grid_of_blobs(k, rows, columns=2, apart=9):
    X, at = np.random.default_rng(0).normal(size=(rows, columns)), np.arange(rows) % k
    X[:, :2] += apart * np.c_[at % 7 + 1, at // 7]
    return X


@pytest.mark.parametrize(("k", "rows", "columns"), [(3, 300, 2), (40, 1600, 2), (3, 300, 300)])
def test_real_clusters_are_separate_and_come_back(k, rows, columns):
    found = judged(grid_of_blobs(k, rows, columns), k)
    assert found.separation == "separate"
    assert found.overlaps.min() > 0.95
    assert "all come back" in str(found.verdict)


@pytest.mark.parametrize("seed", range(6))
def test_the_steps_of_a_rating_are_no_gaps_but_two_camps_are(seed):
    rng = np.random.default_rng(seed)
    assert judged(rng.integers(1, 6, (300, 1)).astype(float), 4, seed).separation == "slices"
    camps = rng.normal(1.5, 0.6, (300, 2)) + 3 * (np.arange(300) % 2)[:, None]
    assert judged(camps.round().clip(1, 5), 2, seed).separation == "separate"


@pytest.mark.parametrize("seed", range(10))
def test_eight_points_in_two_far_groups_are_separate_and_in_a_row_are_not(seed):
    X = np.random.default_rng(seed).normal(size=(8, 2)) + 8 * (np.arange(8) % 2)[:, None]
    assert judged(X, 2, seed).separation == "separate"
    assert judged(np.arange(8.0)[:, None], 2, seed).separation == "slices"


def test_the_halves_of_a_band_come_back_but_are_slices():
    found = judged(np.random.default_rng(0).random((600, 2)) * [5, 1], 2)
    assert found.separation == "slices"
    assert found.stable.all()


@pytest.mark.parametrize("columns", [8, 200])
def test_clusters_in_noise_do_not_come_back(columns):
    found = judged(np.random.default_rng(0).normal(size=(300, columns)), 4)
    assert found.separation == "slices"
    assert not found.stable.any()


def test_only_the_halves_of_a_split_blob_are_doubted():
    X = grid_of_blobs(2, 600, columns=6, apart=12)
    X[::2] *= [1, 0.3, 0.3, 0.3, 0.3, 0.3]
    X[::2, 0] = 12 + 0.3 * (X[::2, 0] - 12)
    model = KMeans(3, random_state=0).fit(X)
    found = trust(X, model, model.labels_)
    assert np.flatnonzero(found.stable).tolist() == [model.labels_[0]]
    assert found.separation != "separate"


def test_groups_that_mostly_do_not_come_back_are_not_called_separate():
    found = judged(grid_of_blobs(3, 120, columns=60, apart=40), 12)
    assert found.stable.sum() < 6 and found.separation != "separate"


def test_a_single_unsteady_group_is_named():
    assert str(Trust(np.array([0.9, 0.5, 0.8]), "slices", 99).verdict).endswith("except group 1.")


def test_a_cluster_too_rare_for_the_sample_does_not_unsettle_the_others():
    X = np.vstack([grid_of_blobs(2, 60_000), [[1e4, 1e4]]])
    found = judged(X, 3)
    assert found.rows == 2000
    assert np.sort(found.overlaps) == pytest.approx([1, 1, np.nan], nan_ok=True)
    assert "Too small to test: 1" in str(found.verdict)


@pytest.mark.parametrize(
    "settings", [{"metric": "manhattan"}, {"algorithm": "medoids"}, {"algorithm": "minibatch"}]
)
def test_other_kinds_of_fit(settings):
    assert judged(grid_of_blobs(3, 90), 3, **settings).stable.all()


def test_one_cluster_gets_no_verdict_of_trust():
    found = judged(grid_of_blobs(2, 20), 1)
    assert found.separation is None and not found.stable.any()


def test_a_seed_fixes_the_overlaps_and_a_job_can_be_cancelled():
    X = np.random.default_rng(0).normal(size=(100, 3))
    model = KMeans(3, random_state=0).fit(X)
    first, again, other = (trust(X, model, model.labels_, seed).overlaps for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    control = Control()
    control.cancelled.set()
    with controlled_by(control), pytest.raises(Cancelled):
        trust(X, model, model.labels_)


def test_wide_rows_are_narrowed_and_dear_distances_get_fewer_rows():
    rng, straight = np.random.default_rng(0), Metric.named("euclidean")
    X = rng.normal(size=(3000, 5)) @ rng.normal(size=(5, 400)) + 3
    sample = TrialRows.of(X, KMeans(), 8, 0)
    assert sample.X.shape == (2000, 64)
    few, full = sample.X[:50], X[sample.chosen[:50]]
    kept, true = straight.pairwise(few, few), straight.pairwise(full, full)
    assert kept / kept.max() == pytest.approx(true / true.max(), abs=1e-9)
    assert len(TrialRows.of(X[:, :40], KMeans(metric="minkowski", p=3), 8, 0).X) < 500
