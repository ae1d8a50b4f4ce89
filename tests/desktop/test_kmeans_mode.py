from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QLabel, QScrollArea, QSlider

from nearfield import KMeans
from nearfield.analysis.run import final_result
from nearfield.cluster import assignment
from nearfield.data.table import Column, Table
from nearfield.messages import Message
from nearfield.scene.scene import Scene
from nearfield.scene.settings import KMeansSettings, Pane
from nearfield_desktop.commands import edit, file, view
from nearfield_desktop.modes.kmeans.overlays import Centres, signposts
from nearfield_desktop.panels.cards import give_names

LEFT = Qt.MouseButton.LeftButton


def blobs(places, size=100, deviation=0.1):
    noise = np.random.default_rng(0).normal(0, deviation, (len(places) * size, len(places[0])))
    return np.repeat(places, size, axis=0) + noise


FOUR = blobs([(1, 0), (-1, 0), (0, 1), (0, -1)])
NOISE = np.random.default_rng(0).uniform(size=(300, 2))


def load(user, X, *others, **settings):
    columns = [Column.of_numbers(f"x{at}", values) for at, values in enumerate(X.T)]
    scene = Scene.of(Table([*columns, *others]))
    user.workspace.document.load(scene.with_pane(0, Pane(kmeans=KMeansSettings(**settings))), "t")
    user.wait()


def go_to(user, wanted):
    """Put the playhead on the first such step, and return it."""
    index, step = next(each for each in enumerate(user.workspace.result.steps) if wanted(each[1]))
    user.workspace.playback.seek(index)
    user.wait()
    return step


def can_choose(user, name, text):
    box = user.control(name)
    return box.model().item(box.findText(text)).isEnabled()


def words(user):
    return [each.text() for each in user.window.findChildren(QLabel) if each.isVisible()]


def test_impossible_combinations_cannot_be_chosen(user):
    user.choose("Distance", "Minkowski")
    assert not can_choose(user, "Algorithm", "Mini-batch")
    p, slider = (user.control("Power p", kind) for kind in (QDoubleSpinBox, QSlider))
    for refused in (0, 0.05, -1):
        p.setValue(refused)
        assert p.value() == user.workspace.pane.kmeans.p == 3
    slider.setValue(slider.minimum())
    assert user.workspace.pane.kmeans.p == 0.1
    user.choose("Algorithm", "Medoids")
    slider.setValue(slider.minimum())
    user.wait()
    assert user.workspace.result.metric.p < 0 and user.workspace.result.model
    assert {"Negative p is not a true distance.", "Sum of distances"} <= {*words(user)}
    assert "medoid" in user.control("Centre in use").text()
    assert not can_choose(user, "Algorithm", "Lloyd")
    user.choose("Distance", "Euclidean")
    user.choose("Algorithm", "Lloyd")
    assert can_choose(user, "Distance", "Minkowski") and not p.isVisible()
    user.choose("Algorithm", "Mini-batch")
    assert can_choose(user, "Distance", "Cosine") and not can_choose(user, "Distance", "Manhattan")


def test_regions_follow_p_while_it_is_dragged(user):
    user.choose("Distance", "Minkowski")
    slider, before = user.control("Power p", QSlider), user.frame.picture.regions.labels
    slider.setSliderDown(True)
    slider.setValue(slider.minimum() + 4)
    user.wait()
    assert user.frame.snapshot.result.metric.p == user.control("Unit ball").shown.p == 0.5
    assert (user.frame.picture.regions.labels != before).any()
    slider.setSliderDown(False)


@pytest.mark.parametrize("command", [view.SIDE_PANEL, file.OPEN])
def test_a_slider_lets_go_when_a_key_takes_the_mouse_from_it(user, command):
    user.choose("Distance", "Minkowski")
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)
    slider = user.control("Power p", QSlider)
    share = (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())
    handle = QPoint(round(8 + share * (slider.width() - 16)), slider.height() // 2)
    user.qtbot.mousePress(slider, LEFT, pos=handle)
    assert slider.isSliderDown()
    slider.setValue(slider.minimum() + 4)
    user.run(command)
    user.qtbot.waitUntil(lambda: user.workspace.live.finished_result is not None)
    user.qtbot.mouseMove(slider, QPoint(0, 0))
    user.qtbot.mouseRelease(slider, LEFT)
    assert user.workspace.pane.kmeans.p == 0.5


def test_the_last_picture_has_the_labels_of_the_model(user):
    for settings in (
        {"algorithm": "elkan"},
        {"algorithm": "minibatch", "max_rounds": 5},
        {"algorithm": "medoids"},
        {"metric": "cosine", "start": "rpcl"},
        {"max_rounds": 1, "refine": False, "restarts": 3},
    ):
        load(user, NOISE, k=5, **settings)
        picture = user.frame.picture
        assert (picture.points.colours == user.workspace.result.model.labels_).all()
        assert picture.points.strength is None
    assert str(user.workspace.playback.track.milestones[-1][1]) == "Round limit"


def test_picks_batches_and_skipped_points_are_shaded(user):
    load(user, FOUR, k=4, algorithm="elkan")
    step = go_to(user, lambda step: step.kind == "pick")
    strength = user.frame.picture.points.strength.astype(int)
    assert (np.diff(strength[np.linalg.norm(FOUR - step.centres, axis=1).argsort()]) >= 0).all()
    assert np.ptp(strength) > 150
    step = go_to(user, lambda step: step.saved and len(step.skipped))
    assert (np.flatnonzero(user.frame.picture.points.strength < 255) == step.skipped).all()
    user.until(lambda: f"Distances saved this round: {step.saved:.0%}" in words(user))
    load(user, FOUR, k=4, algorithm="minibatch", max_rounds=5)
    step = go_to(user, lambda step: step.kind == "batch")
    assert len(step.batch) < len(FOUR) / 2
    assert (np.flatnonzero(user.frame.picture.points.strength == 255) == step.batch).all()


def test_elkans_limit_gives_a_hint(user, monkeypatch):
    monkeypatch.setattr(assignment, "ELKAN_BOUNDS", 100)
    user.choose("Algorithm", "Elkan")
    assert "Use Lloyd" in str(user.workspace.result.hint)


def test_survivors_are_offered_when_the_playhead_gets_there(user):
    user.workspace.playback.pauses_at_start = True
    load(user, FOUR, k=6, start="rpcl", refine=False)
    assert not user.notice
    go_to(user, lambda step: step.survivors is not None)
    assert "4 of 6" in user.notice
    go_to(user, lambda step: step.kind == "compete")
    assert not user.notice
    go_to(user, lambda step: step.kind == "done")
    assert "4 of 6" in user.notice
    assert len(np.unique(user.workspace.result.model.labels_)) == 6
    user.window.notice.shown.offer[1]()
    user.wait()
    assert np.bincount(user.workspace.result.model.labels_).tolist() == [100] * 4


def test_a_centre_that_fled_is_pointed_to_from_the_edge(user):
    user.workspace.playback.pauses_at_start = True
    load(user, FOUR, k=6, start="rpcl", refine=False)
    step = go_to(user, lambda step: step.survivors is not None)
    viewport, rect = user.frame.snapshot.viewport, user.canvas.rect()
    gone = [at for at, centre in enumerate(step.centres) if not rect.contains(user.pixel(centre))]
    _, posts = (mark for mark in user.frame.picture.over if isinstance(mark, Centres))
    assert gone and list(posts.numbers) == gone
    middle = viewport.to_place(QRectF(rect).center())
    for post, centre in zip(posts.xy, step.centres[gone], strict=True):
        assert rect.contains(user.pixel(post))
        assert not rect.adjusted(60, 60, -60, -60).contains(user.pixel(post))
        assert abs(np.angle((post - middle) @ (1, 1j) / ((centre - middle) @ (1, 1j)))) < 0.3
    together = replace(posts, xy=np.full((3, 2), 99.0), numbers=None)
    assert np.hypot(*np.diff(viewport.to_pixels(signposts(together, viewport)[0].xy).T)).min() > 26
    load(user, FOUR, k=4, start="rpcl", refine=False)
    go_to(user, lambda step: step.survivors is not None)
    assert "No centre was driven out" in user.notice


def test_the_timeline_marks_plain_kmeans_and_each_move(user):
    stuck = ((1.0, 0.1), (1.0, -0.1), (0.0, 1.0), (-0.5, -0.5))
    load(user, FOUR, k=4, centres=stuck)
    track, steps = user.workspace.playback.track, user.workspace.result.steps
    assert steps[track.divide].kind == "plain"
    assert {steps[at].kind for at in track.events} == {"refine"}
    assert [str(track.milestones[at][1]) for at in (0, -1)] == ["Start", "Converged"]


def test_blobs_painted_one_after_another_are_found_and_keep_their_colours(user):
    user.start_afresh()
    user.enter("Clusters, k", 4)
    user.click("More")
    user.click("Refinement")  # the brush is random, and one start in some hundreds is bad
    places = np.array([(15, 15), (85, 15), (15, 48), (85, 48)], float)
    for place in places:
        user.drag(place, place + 1, place - 1, tool="brush")
    numbers = user.workspace.result.model.predict(places)
    blob = (user.workspace.result.space.raw > (50, 30)) @ [1, 2]
    assert len({*numbers}) == 4 and (user.frame.picture.points.colours == numbers[blob]).all()
    user.drag(places[0], places[0] + 2)
    assert (user.workspace.result.model.predict(places) == numbers).all()


def test_a_click_on_a_bar_of_100_starts_plays_and_exports_one_of_them(user):
    load(user, NOISE, k=7)
    user.click("Try 100 starts")
    chart = user.control("Final objectives of 100 starts")
    starts, seeds = chart.parent().value, set()
    assert starts.objectives.shape == (100, 2)
    for kind, bin_ in (max(chart.middles), (0, 3), (0, 3)):
        place = chart.getViewBox().mapViewToScene(QPointF(chart.middles[kind, bin_], 0))
        user.qtbot.mouseClick(chart.viewport(), LEFT, pos=chart.mapFromScene(place))
        user.wait()
        settings = user.workspace.pane.kmeans
        exported = final_result(user.dataset, user.workspace.pane).model
        assert settings.start == ("random", "k-means++-classic")[kind]
        assert starts.edges[bin_] <= exported.inertia_ <= starts.edges[bin_ + 1] * (1 + 1e-9)
        assert (user.frame.picture.points.colours == exported.labels_).all()
        assert chart.parent().value is starts  # choosing one does not try them all again
        seeds.add((kind, settings.seed))
    assert len(seeds) == 3


def test_100_starts_take_the_place_of_the_working(user):
    user.workspace.change(Message("Working"), "view.working", True)
    user.wait()
    user.click("Try 100 starts")
    assert user.control("Final objectives of 100 starts").middles


def test_a_bar_plays_in_the_half_of_its_kind_though_that_has_no_result_yet(user):
    load(user, NOISE, k=7)
    user.click("Try 100 starts")
    chart, workspace = user.control("Final objectives of 100 starts"), user.workspace
    other = replace(workspace.pane, kmeans=replace(workspace.pane.kmeans, start="random"))
    workspace.apply(
        Message("Compare"), replace(workspace.scene, panes=(workspace.pane, other)), None
    )
    chart.chosen.emit(*min(chart.middles))
    user.wait()
    assert workspace.active == 1 and workspace.document.history.undoText() == "Show a run"


@pytest.mark.parametrize("p", [0.5, 1, 3, np.inf])
def test_contours_join_equal_distances_and_the_objective_stays_charted(user, p):
    user.window.resize(1280, 720)
    load(user, NOISE, k=3, metric="minkowski", p=p)
    user.workspace.change(Message("Contours"), "view.contours", True)
    user.wait()
    rings = [mark for mark in user.frame.picture.under if len(mark.starts)]
    centres = user.frame.snapshot.projection.to_canvas(user.frame.picture.centres)
    assert len(rings) >= 9
    for ring in rings:
        nearest = ((np.abs(ring.starts[:, None] - centres) ** min(p, 50)).sum(axis=2)).min(axis=1)
        assert np.ptp(lengths := nearest ** (1 / min(p, 50))) < 0.02 * lengths.mean()
    chart = user.control("Objective in each round")
    assert chart.getAxis("bottom").labelText == "Round"
    assert (
        chart.getPlotItem().listDataItems()[0].xData.max() <= user.workspace.result.steps[-1].round
    )


def test_advice_on_k_can_be_taken_and_follows_the_data(user):
    load(user, FOUR, k=2)
    user.qtbot.mouseClick(user.control("Suggest"), LEFT)
    user.enter("Largest k to try", 6)
    panel, reason = user.control("Choosing k"), user.control("Recommendation")
    found = panel.value
    assert found.ks == (1, 2, 3, 4, 5, 6) and reason.text().startswith("k = 4 ")
    user.click_chart("Silhouette at each k", 5)
    assert user.workspace.pane.kmeans.k == 5 and panel.value is found
    user.click("Use k = 4")
    assert user.workspace.pane.kmeans.k == 4 and not panel.isVisible()
    user.click("Suggest")
    user.workspace.edit_points(Message("Erase"), replace(user.dataset, alive=np.arange(400) < 100))
    assert panel.value is None and not user.control("Stability at each k").sketch.spots
    user.wait()
    assert reason.text().startswith("No clear clusters")
    user.click(f"Use k = {panel.value.advised}")
    assert user.workspace.pane.kmeans.k == panel.value.advised > 1


def test_a_name_and_its_colour_stay_with_their_points_through_seeds_and_undo(user):
    load(user, FOUR, k=4)
    before = user.frame.picture.points.colours.copy()
    give_names(user.workspace, {1: "East"})
    named = ("", "East", "", "")
    for seed in (1, 2):
        user.workspace.change(Message("Seed"), "kmeans.seed", seed)
        user.wait()
        assert (KMeans(4, random_state=seed).fit(FOUR).labels_ != before).any()
        assert (user.frame.picture.points.colours == before).all()
        assert user.workspace.result.named(user.workspace.pane).cluster_names == named
    user.run(edit.UNDO)
    assert user.workspace.pane.kmeans.seed == 1
    assert (final_result(user.dataset, user.workspace.pane).model.labels_ == before).all()
    assert user.workspace.result.named(user.workspace.pane).cluster_names == named


def test_the_panel_says_when_its_sizes_are_passing_ones(user):
    load(user, NOISE, k=5)
    sizes = user.control("Sizes of the groups")
    final = np.bincount(user.workspace.result.model.labels_).tolist()
    assert sizes.chart.values == final
    go_to(user, lambda step: step.kind == "assign")
    assert sizes.chart.values == np.bincount(user.frame.picture.points.colours).tolist() != final
    user.click_chart("Sizes of the groups", 2)
    assert len(user.workspace.selection) == sizes.chart.values[2]
    user.workspace.display.show("table")  # which has no timeline to say so
    assert user.control("Go to the end").isEnabled()


@pytest.mark.parametrize("settings", [{"k": 50}, {"algorithm": "elkan", "restarts": 3, "k": 9}])
def test_the_panel_does_not_scroll_in_a_small_window(user, settings):
    user.window.resize(1280, 720)
    load(user, NOISE, **settings)
    user.click("More")
    (area,) = (each for each in user.window.side.findChildren(QScrollArea) if each.isVisible())
    last = user.control("Turn into classes for KNN")
    assert area.verticalScrollBar().maximum() == 0
    assert last.visibleRegion().boundingRect().height() == last.height()
