from dataclasses import replace

import pytest

from nearfield.scene.changes import awaits_centres, with_centres_by_hand, with_setting
from nearfield.scene.settings import KMeansSettings, Pane

CONTINUED = Pane(kmeans=KMeansSettings(k=2, centres=((0, 0), (1, 1))), cluster_names=("a", "b"))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("kmeans.k", 4),
        ("kmeans.start", "random"),
        ("kmeans.seed", 9),
        ("kmeans.metric", "cosine"),
        ("kmeans.algorithm", "elkan"),
        ("features.only", (0,)),
        ("features.scale", "range"),
    ],
)
def test_a_new_start_clears_the_centres_and_their_names(path, value):
    pane = with_setting(CONTINUED, path, value)
    assert (pane.kmeans.centres, pane.cluster_names) == (None, ())


@pytest.mark.parametrize(("path", "value"), [("view.trails", False), ("mode", "knn")])
def test_other_changes_keep_the_centres(path, value):
    assert with_setting(CONTINUED, path, value).kmeans.centres == CONTINUED.kmeans.centres


def test_the_view_is_no_input():
    assert with_setting(CONTINUED, "view.trails", False).inputs() == CONTINUED.inputs()


def test_placing_centres_switches_refinement_off():
    assert not with_centres_by_hand(Pane(), ((0, 0),), 1).kmeans.refine


def test_k_can_be_set_while_centres_are_being_placed():
    pane = with_setting(with_centres_by_hand(Pane(), ((0, 0),), 3), "kmeans.k", 5)
    assert awaits_centres(pane.kmeans) and pane.kmeans.centres == ((0, 0),)


def test_a_new_k_after_a_start_by_hand_runs_at_once():
    by_hand = replace(CONTINUED, kmeans=replace(CONTINUED.kmeans, start="hand"))
    assert with_setting(by_hand, "kmeans.k", 5).kmeans.start == "k-means++-classic"


def test_choosing_the_named_start_again_ends_a_continued_run():
    assert with_setting(CONTINUED, "kmeans.start", CONTINUED.kmeans.start).kmeans.centres is None


def test_centres_placed_by_hand_outlast_a_change_of_metric():
    by_hand = with_centres_by_hand(Pane(), ((0, 0),), 1)
    assert with_setting(by_hand, "kmeans.metric", "manhattan").kmeans.centres == ((0, 0),)
