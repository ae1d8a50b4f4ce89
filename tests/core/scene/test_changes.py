from dataclasses import replace

import numpy as np
import pytest

from nearfield.analysis.run import final_result
from nearfield.analysis.views.projection import Projection
from nearfield.data.reading import read_text
from nearfield.pipeline.fitting import PRESETS
from nearfield.scene.changes import awaits_centres, with_centres_by_hand, with_setting
from nearfield.scene.columns import with_choice, with_preparation
from nearfield.scene.preparing import variable_of
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Bounds, KMeansSettings, Pane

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


@pytest.mark.parametrize("tick", ["x", "1"])
@pytest.mark.parametrize("scale", PRESETS)
def test_a_tick_box_leaves_no_gap_whatever_it_was_taken_as(tick, scale):
    lines = [f"{row},{row * row % 7},{tick * (row % 3 == 0)}" for row in range(30)]
    table = read_text("\n".join(["a,b,member", *lines]), roles=["feature"] * 3)
    for choice in variable_of(Scene.of(table).dataset, 2).choices():
        scene = with_choice(Scene.of(table), [2], choice)
        pane = with_preparation(scene.panes[0], scene.dataset, scale)
        assert np.isfinite(final_result(scene.dataset, pane).space.X).all(), choice


def test_a_row_without_a_place_leaves_the_axes_finite():
    xy = np.array([[0, 1], [2, np.nan], [3, 4]])
    assert Projection(xy, ("", "")).extent == Bounds(0, 3, 1, 4)
    assert Projection(xy[1:2], ("", "")).extent is None
