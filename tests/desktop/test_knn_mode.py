import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from nearfield.data.samples import GENERATORS
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pin
from nearfield.summary.content import Change
from nearfield_desktop.commands import edit, run, view
from nearfield_desktop.modes.knn.picture import summary
from nearfield_desktop.modes.knn.probe import VoteCard
from nearfield_desktop.render.marks import Rings
from tests.core.analysis.results import dataset_of, pane_of
from tests.desktop.user import RIGHT


def load(user, dataset, **settings):
    user.workspace.document.load(Scene(dataset, (pane_of("knn", **settings),)), "points")
    user.wait()


def noisy_moons():
    return Scene.of(GENERATORS["moons"].make(200, 1.0, 0)).dataset


def hover(user, place):
    user.move(place)
    user.until(lambda: user.frame.picture.detail)
    user.wait()
    (card,) = (mark for mark in user.frame.picture.over if isinstance(mark, VoteCard))
    return user.frame.picture.detail, " ".join(map(str, card.sentences))


def panel_text(user):
    labels = user.window.side.findChildren(QLabel)
    return " ".join(label.text() for label in labels if label.isVisible())


def test_the_probe_is_at_hand_and_is_pinned_dragged_and_removed(user):
    user.run(view.SWITCH_MODE[1])
    assert user.window.toolbox.tool == "move"
    before = user.workspace.result
    probed, _ = hover(user, (50, 38))
    distances = np.hypot(*(before.space.X - probed.query).T)
    assert [*probed.vote.rows] == [*np.argsort(distances)[:5]]
    user.drag((50, 38))
    user.drag((50, 38), (30, 15), (10, 10), tool="move")
    assert user.workspace.pane.knn.pin.place == pytest.approx((10, 10), abs=0.3)
    after = user.workspace.result
    assert after.model is before.model and after.score is before.score
    user.drag((70, 10), tool="move", button=RIGHT)
    assert user.workspace.result.pinned is None
    user.run(edit.UNDO)
    assert user.frame.picture.detail is user.workspace.result.pinned is not None


def test_the_probe_tells_of_a_tie_and_with_more_features_takes_a_row(user):
    load(user, dataset_of([1, 5, 20], [1, 0, 0]), k=2)
    user.window.toolbox.take("move")
    _, said = hover(user, (2, 1.5))
    assert "“class 1” wins the vote: 1 of 2" in said and "nearest member" in said
    X = np.random.default_rng(0).normal(size=(40, 5))
    load(user, dataset_of(X, np.arange(40) % 2))
    probed, said = hover(user, user.frame.snapshot.projection.xy[7])
    assert probed.row == 7 and "no vote of its own" in said
    assert [*probed.vote.rows] == [*np.argsort(np.linalg.norm(X - X[7], axis=1))[1:6]]


def test_the_regions_of_a_slice_show_where_they_fit_the_points_or_when_asked_for(user):
    X, classes = np.random.default_rng(0).normal(size=(40, 5)), np.arange(40) % 2
    load(user, dataset_of(X + 9 * classes[:, None], classes))
    assert user.frame.picture.regions
    assert str(user.frame.picture.note).endswith("slice through 5 dimensions")
    load(user, dataset_of(X, classes))
    assert not user.frame.picture.regions and "Regions are hidden" in str(user.frame.picture.note)
    user.run(view.REGIONS)
    user.wait()
    assert user.frame.picture.regions
    assert "slice through 5 dimensions, wrong for" in str(user.frame.picture.note)


def test_the_timeline_steps_through_the_search(user):
    for search in ("kd_tree", "ball_tree"):
        check_search(user, search)


def check_search(user, search):
    load(user, noisy_moons(), search=search, leaf_size=8, pin=Pin((40.0, 30.0)))
    assert not user.workspace.playback.track.paces
    user.click("More")
    user.control("Show the search").click()
    user.wait()
    result, last = user.workspace.result, user.frame.picture
    computed = result.trace.steps[-1].computed
    assert user.workspace.playback.track.last == len(result.trace.steps) - 1
    assert np.count_nonzero(last.points.strength == 255) == computed < 100
    assert (last.points.strength[result.pinned.vote.rows] == 255).all()
    assert f"Distances for the pin: {computed}" in str(summary(result, ()))
    user.run(run.TO_START)
    assert str(user.frame.picture.title) == "Visit"
    assert str(user.frame.picture.note).endswith("Distances: 0, against 200 by brute force")


def test_a_tree_and_a_negative_p_cannot_be_had_together(user):
    load(user, noisy_moons(), metric="minkowski", search="kd_tree")
    user.enter("Power p", -2)
    assert user.workspace.pane.knn.p == 3
    user.click("More")
    user.choose("Search", "Brute force")
    user.enter("Power p", -2)
    searches = user.control("Search").model()
    assert [searches.item(at).isEnabled() for at in range(4)] == [True, True, False, False]
    assert user.workspace.result.model.search_.metric.p == -2
    assert not user.control("Show the search").isEnabled()


def test_errors_are_ringed_and_a_cell_of_the_matrix_lists_its_points(user):
    load(user, noisy_moons(), k=1, view__mistakes=True, view__shading=True)
    result, picture = user.workspace.result, user.frame.picture
    (rings,) = (mark for mark in picture.over if isinstance(mark, Rings))
    assert len(rings.xy) == np.count_nonzero(result.predicted != result.space.codes) > 0
    assert picture.regions.margins is not None
    user.summary()
    user.click_chart("Confusion matrix", (0, 1))
    listed = user.workspace.display.rows.ids
    assert len(listed) == result.score.confusion.counts[0, 1]
    assert {*user.dataset.codes[listed]} == {0} and {*result.score.predicted[listed]} == {1}


def test_a_click_on_the_chart_sets_k(user):
    load(user, noisy_moons())
    user.summary()
    user.click_chart("Accuracy", 17)
    assert user.workspace.pane.knn.k == 17
    offering = (each for each in user.summary().sections if each.offer)
    (section,) = (each for each in offering if isinstance(each.offer[1], Change))
    user.click(str(section.offer[0]))
    assert f"{user.workspace.result.score.value:.1%}" in str(section.note)


def test_the_accuracy_stays_during_a_drag_and_follows_on_release(user):
    load(user, noisy_moons())
    accuracy = user.control("Cross-validated accuracy")
    before = accuracy.text()
    user.window.toolbox.take("relabel")
    user.window.toolbox.adjust("size", 120)
    user.press((50, 30))
    user.wait()
    assert user.workspace.result.score is None
    assert accuracy.text() == before and accuracy.isEnabled()
    user.release((50, 30))
    user.wait()
    assert before != accuracy.text() == f"{user.workspace.result.score.value:.1%}"


def test_odd_classes_are_named_as_the_cause(user):
    for codes, accuracy, cause in [
        ([0] * 7, "100.0%", "only one class"),
        ([0] * 6 + [1], "85.7%", "only row cannot be predicted"),
        ([0] * 5 + [-1] * 2, "–", "k = 5 is too large"),
    ]:
        load(user, dataset_of([0, 1, 2, 3, 4, 5, 50], codes))
        assert user.control("Cross-validated accuracy").text() == accuracy
        assert cause in panel_text(user)
