"""The right clusters by default."""

import json

import numpy as np
import pytest

from nearfield import KMeans
from nearfield.cluster import refinement
from nearfield.cluster.refinement import match_numbers
from nearfield.metrics import EUCLIDEAN
from tests.core.cluster.slow_kmeans import METRICS, centroid_index

CORNERS = np.array([[10.0, 2], [-2, 10], [-10, -2], [2, -10]])
FOUR = np.random.default_rng(0).normal(np.repeat(CORNERS, 40, axis=0), 0.5)
STUCK = np.array([FOUR[0], [-6, 4], FOUR[1], CORNERS[3]])  # two in one blob, one between two


@pytest.mark.parametrize(("metric", "p"), METRICS)
@pytest.mark.parametrize("algorithm", ["auto", "elkan"])
def test_a_stuck_start_is_mended_under_every_metric(algorithm, metric, p):
    model = KMeans(4, init=STUCK, algorithm=algorithm, metric=metric, p=p, random_state=0)
    labels = model.fit(FOUR).labels_.reshape(4, 40)
    assert (labels == labels[:, :1]).all()
    assert (sorted(labels[:, 0]), labels[3, 0]) == ([0, 1, 2, 3], 3)


def test_a_refining_step_names_the_centre_that_jumped():
    steps = list(KMeans(4, init=STUCK, random_state=0).steps(FOUR))
    plain = next(step for step in steps if step.kind == "plain")
    jump = next(step for step in steps if step.kind == "refine" and len(step.moved))
    assert jump.moved.tolist() in ([0], [2])
    assert jump.objective < plain.objective / 10


@pytest.mark.parametrize("seed", range(5))
def test_blobs_painted_one_after_another_keep_their_colours(seed):
    centres, colours = FOUR[:4], []
    for blobs in range(1, 5):
        model = KMeans(4, init=centres, random_state=seed).fit(FOUR[: 40 * blobs])
        centres = model.cluster_centers_
        colours.append([set(labels) for labels in model.labels_.reshape(blobs, 40)])
    assert all(len(colour) == 1 for colour in colours[3])
    assert all(now <= before for now, before in zip(colours[3], colours[2], strict=False))


@pytest.mark.parametrize(("metric", "p"), METRICS[:6])
def test_continuing_from_a_refined_result_changes_nothing(metric, p):
    model = KMeans(4, metric=metric, p=p, random_state=0)
    centres = model.fit(FOUR).cluster_centers_
    model.set_params(init=centres).fit(FOUR)
    np.testing.assert_allclose(model.cluster_centers_, centres, rtol=1e-9 if p == 1.5 else 0)


def test_refined_medoids_beat_single_swaps():
    X = np.random.default_rng(0).random((200, 2))
    plain, refined = (
        [
            KMeans(15, algorithm="medoids", refine=on, random_state=s).fit(X).inertia_
            for s in range(3)
        ]
        for on in (False, True)
    )
    assert np.less_equal(refined, plain).all()
    assert sum(refined) < sum(plain)


def test_a_small_far_group_gets_its_centre_on_large_data():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(CORNERS[rng.integers(2, size=100_000)]), [[600, 0], [601, 0]]])
    model = KMeans(3, init=[CORNERS[0], CORNERS[1], CORNERS[1] + 1], random_state=0).fit(X)
    assert centroid_index(model.cluster_centers_, [*CORNERS[:2], [600, 0]]) == 0


@pytest.mark.parametrize("name", ["s1", "s3", "a1", "a3", "unbalance", "dim032", "r15", "birch1"])
def test_the_authors_clusters_are_found(reference_data, name):
    X, truth = (
        np.loadtxt(reference_data / f"clustering/{name}.{end}") for end in ("txt", "labels")
    )
    true = np.array([X[truth == label].mean(axis=0) for label in np.unique(truth)])
    found = KMeans(len(true), random_state=0).fit(X).cluster_centers_
    assert centroid_index(found, true) == 0


@pytest.mark.parametrize(
    ("name", "allowed"),
    [("iris", 1e-5), ("u1060", 0.0015), ("ionosphere", 0.0015), ("image_segmentation", 0.0015)],
)
def test_published_optima_are_reached(reference_data, name, allowed):
    published = json.loads((reference_data / "optima/expected.json").read_text())[name]
    X = np.loadtxt(reference_data / f"optima/{name}.txt")
    gaps = [KMeans(int(k), random_state=0).fit(X).inertia_ / v - 1 for k, v in published.items()]
    assert np.maximum(gaps, 0).mean() <= allowed


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_swaps_tried_side_by_side_give_the_steps_of_one_thread(metric):
    X = np.random.default_rng(0).standard_t(2, size=(1500, 8))
    alone, shared = (
        list(KMeans(12, init="random", metric=metric, random_state=0, n_jobs=n_jobs).steps(X))
        for n_jobs in (1, 4)
    )
    assert sum(step.kind == "refine" for step in alone) > 1
    assert [step.distances for step in alone] == [step.distances for step in shared]
    assert np.array_equal(alone[-1].centres, shared[-1].centres)


def test_at_large_k_many_swaps_are_kept_in_few_steps():
    X = np.random.default_rng(0).normal(size=(2_000, 2))
    steps = list(KMeans(500, random_state=0).steps(X))
    plain = next(step for step in steps if step.kind == "plain")
    refining = [step for step in steps if step.kind == "refine"]
    assert steps[-1].objective < 0.9 * plain.objective
    assert sum(len(step.moved) for step in refining) > 3 * len(refining)
    assert steps[-1].distances < 400 * len(X) * 500


def test_the_largest_k_is_refined_within_a_bound():
    X = np.random.default_rng(0).normal(size=(10_000, 2))
    steps = [step for step in KMeans(4096, random_state=0).steps(X) if step.kind != "pick"]
    plain = next(step for step in steps if step.kind == "plain")
    assert steps[-1].objective < 0.9 * plain.objective
    assert steps[-1].distances < 100 * len(X) * 4096


@pytest.mark.parametrize("is_stuck", [False, True])
def test_a_dear_search_is_made_only_where_a_cluster_stands_out(monkeypatch, is_stuck):
    monkeypatch.setattr(refinement, "DEAR_PASS", 0)
    X = np.vstack(CORNERS[:, None] + np.random.default_rng(0).normal(size=(10_000, 2)))
    start = [X[0], [-6, 4], X[1], CORNERS[3]] if is_stuck else CORNERS
    steps = list(KMeans(4, init=start, random_state=0).steps(X))
    plain = next(step for step in steps if step.kind == "plain")
    assert centroid_index(steps[-1].centres, CORNERS) == 0
    assert (steps[-1].distances > plain.distances) == is_stuck


def test_a_stuck_start_is_mended_even_where_no_trial_is_affordable(monkeypatch):
    monkeypatch.setattr(refinement, "MOST_SWAP_WORK", 1)
    model = KMeans(4, init=STUCK, metric="minkowski", p=3, random_state=0).fit(FOUR)
    assert centroid_index(model.cluster_centers_, CORNERS) == 0


@pytest.mark.parametrize("with_given", [False, True])
def test_numbers_go_to_the_closest_pairs_first(with_given):
    centres, before, given = np.random.default_rng(0).integers(6, size=(3, 40, 2)).astype(float)
    homes = [before, given] if with_given else [before]
    gaps = np.min([np.square(home[:, None] - centres).sum(axis=2) for home in homes], axis=0)
    order = match_numbers(EUCLIDEAN, centres, before, given if with_given else None)
    for _ in centres:
        number, centre = np.unravel_index(gaps.argmin(), gaps.shape)
        assert order[number] == centre
        gaps[number], gaps[:, centre] = np.inf, np.inf
