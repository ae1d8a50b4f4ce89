"""What each lesson says will happen, does happen."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import adjusted_rand_score

from nearfield import ActiveLearner, InputError, KNeighborsClassifier, suggest_k
from nearfield.analysis.result import Memo
from nearfield.analysis.run import scored_result
from nearfield.analysis.starts import try_starts
from nearfield.analysis.views.imagery import imagery_of
from nearfield.analysis.views.recolouring import Recolouring
from nearfield.scene.lessons import Experiment, blocks, lessons
from nearfield.scene.scene import Scene
from nearfield.scene.settings import View
from nearfield.summary.clusters import summarise_clusters
from nearfield.summary.working.steps import exercise
from tests.core.data.pen_strokes import written


def run(name, *buttons):
    """Open a lesson, press the buttons whose titles start so, and return each pane's result."""
    scene = lessons()[name].scene()
    experiments = [block for block in blocks(scene.notes) if isinstance(block, Experiment)]
    for start in buttons:
        scene = next(each for each in experiments if each.title.startswith(start)).applied_to(scene)
    results = [scored_result(scene.dataset, pane) for pane in scene.panes]
    return results if len(results) > 1 else results[0]


def agreement(result):
    return adjusted_rand_score(result.space.codes, result.model.labels_)


def sizes(result):
    return sorted(np.bincount(result.model.labels_).tolist())


def purity(result):
    labels, codes = result.model.labels_, result.space.codes
    return sum(np.bincount(codes[labels == n]).max() for n in set(labels)) / len(codes)


def distances(result):
    return result.steps[-1].distances


def check_labelling(name):
    first, truth = run(name), run("digits", "Draw").space.codes
    assert first.question.is_typical and not first.given_count
    learner = ActiveLearner(first.space.X, random_state=0)
    assert learner.ask() == first.question.row
    for _ in range(40):
        learner.tell(row := learner.ask(), truth[row])
    assert np.mean(learner.predict() == truth) > 0.95
    assert run(name, "Check").asking == "random"


def check_how_kmeans_works(name):
    result = run(name)
    assert agreement(result) > 0.95
    steps = result.steps
    objectives = [step.objective for step in steps if step.kind in ("assign", "move")]
    assert len(objectives) > 5 and objectives == sorted(objectives, reverse=True)
    assert steps[-1].stop == "stable"


def check_photograph(name):
    few, many = (Recolouring.of(run(name, button)) for button in ("6 ", "64"))
    original = few.photo.grid.rgba[..., :3].astype(int)
    purple_and_teal = [206, 115], [316, 120]  # a pixel of each small balloon
    errors = [abs(each.palette[each.pixel_labels()] - original).max(axis=2) for each in (few, many)]
    assert (errors[0][purple_and_teal] > 40).all() and (errors[1][purple_and_teal] < 30).all()
    assert len(set(few.pixel_labels()[:280, 20])) >= 3  # down the sky


def check_bad_start(name):
    random, spread_out = run(name)
    assert sizes(spread_out) == [50] * 5 and sizes(random)[-1] > 90
    assert run(name, *["Try another"] * 3)[0].pane.kmeans.seed == random.pane.kmeans.seed + 3
    *_, starts = try_starts(random.space, random.pane.kmeans)
    assert 2 * starts.successes[0] < starts.successes[1] < 100
    assert sizes(run(name, "Let the left")[0]) == [50] * 5


def check_rpcl(name):
    def survivors(*buttons):
        (mask,) = (s.survivors for s in run(name, *buttons).steps if s.survivors is not None)
        return mask.sum()

    assert survivors() == survivors("Start with nine") == 4 < survivors("Nine, by")
    ended = run(name)
    assert ended.steps[-1].survivors.sum() == 4 and sizes(ended)[-4:] == [100] * 4
    *_, summary = summarise_clusters(ended, ended.pane, Memo())
    assert str(summary.title) == "400 rows in 4 groups" and len(summary.cards) == 4
    assert len(set(run(name, "Let k-means").model.labels_)) == 6


def check_choosing_k(name):
    four, five, six = (run(name, f"k = {k}") for k in (4, 5, 6))
    assert (
        four.model.inertia_ - five.model.inertia_
        > 10 * (five.model.inertia_ - six.model.inertia_)
        > 0
    )
    assert suggest_k(five.space.X, range(2, 9), random_state=0).k == 5


def check_outlier(name):
    mean, median, medoid = (*run(name), run(name, "Use a medoid")[1])
    group = mean.space.X[:-1]
    pulls = [
        np.hypot(*(r.model.cluster_centers_[0] - group.mean(axis=0)))
        for r in (mean, median, medoid)
    ]
    assert pulls[0] > np.hypot(*(group - group.mean(axis=0)).T).max()
    assert pulls[0] > 3 * max(pulls[1:])


def check_rings(name):
    assert agreement(run(name)) < 0.05
    assert run(name, "See what KNN").score.value > 0.97


def check_stretched(name):
    assert agreement(run(name)) < 0.6
    assert run(name, "See what KNN").score.value > 0.97


def check_unequal(name):
    for result, apart in ((run(name), False), (run(name, "Allow six"), True)):
        labels, codes = result.model.labels_, result.space.codes
        first, second = (np.bincount(labels[codes == code]).argmax() for code in (1, 2))
        assert (first != second) == apart
        assert np.bincount(labels[codes == 0]).max() < 0.7 * (codes == 0).sum()


def check_metrics(name):
    euclidean, manhattan = run(name)
    for other in (manhattan, run(name, "Chebyshev")[1], run(name, "Minkowski")[1]):
        assert np.array_equal(other.steps[0].centres, euclidean.steps[0].centres)
        assert (other.model.labels_ != euclidean.model.labels_).mean() > 0.03


def check_scaling(name):
    raw, standardised = run(name)
    assert agreement(raw) < 0.05 and agreement(standardised) == 1
    assert agreement(run(name, "Standardise")[0]) == agreement(run(name, "Scale the right")[1]) == 1


def check_elkan(name):
    shares = []
    for lloyd, elkan in (run(name), run(name, "With more")):
        assert np.array_equal(lloyd.model.cluster_centers_, elkan.model.cluster_centers_)
        shares.append(distances(elkan) / distances(lloyd))
    assert 0.3 > shares[0] > shares[1]


def check_minibatch(name):
    lloyd, usual = run(name)
    rough, close = (
        run(name, title)[1].model.inertia_ for title in ("Batches of 10:", "Batches of 1,")
    )
    assert distances(usual) < distances(lloyd) / 3
    excess = np.array([close, usual.model.inertia_, rough]) / lloyd.model.inertia_ - 1
    assert 0 < 2 * excess[0] < excess[1] < excess[2] / 2 < 0.05


def check_vote(name):
    three, five, weighted = (run(name, title).pinned.vote for title in ("k = 3", "k = 5", "k = 5,"))
    assert run(name).space.codes[five.rows].tolist() == [0, 0, 1, 1, 1]
    assert (three.winner, five.winner, weighted.winner) == (0, 1, 0)
    lengths = np.sort(np.hypot(*(run(name).space.X - (50, 30)).T))
    assert min(lengths[3] - lengths[2], lengths[5] - lengths[4]) > 4  # clear of the circle


def check_overfitting(name):
    one, some, most = (run(name, f"k = {k}") for k in (1, 15, 120))
    assert one.model.score(one.space.X, one.space.codes) == 1
    assert some.score.value > max(one.score.value, most.score.value) + 0.04


def check_kd_tree(name):
    few, many, balls = (
        run(name, *b).trace.steps[-1].computed for b in ((), ["More"], ["Use a ball"])
    )
    assert 2 * few < many < 160 and balls < 80


def check_irrelevant(name):
    two, every = run(name)
    few = run(name, "Keep only")[1]
    assert min(two.score.value, few.score.value) > every.score.value + 0.1


def check_learned(name):
    learned, plain = run(name), run(name, "Use the plain")
    first, *_, last = learned.replay.scores
    assert last == learned.score.value > max(first, plain.score.value) + 0.1
    assert set(learned.weightiest) == {"x", "y"} and plain.replay is None


def check_local_regression(name):
    narrow, right, wide = (run(name, f"Span {span}").score.rmse for span in ("0.03", "0.2", "1"))
    assert right < 0.9 * narrow and right < 0.6 * wide


def check_kmeans_and_knn(name):
    clusters, votes = run(name)
    assert purity(clusters) < 0.85 and votes.score.value > 0.97
    assert run(name, "More voters")[1].score.value < 0.9


def check_iris(name):
    result, species = run(name)
    assert species.pane.mode == "knn"
    assert result.agreement.adjusted_rand == approx(agreement(result))
    setosa = result.space.codes == 0
    assert np.array_equal(result.model.labels_ == result.model.labels_[setosa][0], setosa)
    assert 0.7 < agreement(result) < agreement(run(name, "Fit the petals")[0]) < 1


def check_digits(name):
    result = run(name, "Watch")
    imagery = imagery_of(result.space, lessons()[name].scene().panes[0].view, Memo())
    X, codes = result.space.X, result.space.codes
    digits = np.array([X[codes == code].mean(axis=0) for code in range(10)])

    def likeness(centres):
        """Each centre's correlation with each digit's mean image."""
        return np.corrcoef(imagery.of_places(centres).reshape(10, -1), -digits)[:10, 10:]

    start = next(step for step in result.steps if step.kind == "start")
    first, last = likeness(start.centres), likeness(result.steps[-1].centres)
    assert first.max() < 0.75
    assert len(set(last.argmax(axis=1)[last.max(axis=1) > 0.97])) >= 7
    knn = run(name, "Draw")
    assert knn.pane.knn.k == 5 and imagery.images.are_drawings
    drawn = knn.probe_at(imagery.pin(written("3")))
    assert drawn.vote.winner == 3


def check_map(name):
    result = run(name)
    codes = result.space.codes

    def right(view):
        xy = result.projection(view, Memo()).xy
        return (KNeighborsClassifier(5).fit(xy, codes).predict(None) == codes).mean()

    assert right(View(map=False)) < 2 / 3 and right(View(map=True)) >= 0.98
    assert run(name, "The principal").score.value == run(name, "The map").score.value


def check_practice(name):
    ends = [run(name, title) for title in ("Start from A and B", "Start from A and C")]
    assert all(4 < len(exercise(result)) < 9 for result in ends)


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_shows_what_it_says(name):
    globals()[f"check_{name.replace('-', '_')}"](name)


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_has_a_thumbnail_and_each_button_works_after_any_other(name):
    lesson = lessons()[name]
    scene = lesson.scene()
    experiments = [block for block in blocks(scene.notes) if isinstance(block, Experiment)]
    assert experiments and lesson.path.with_suffix(".png").exists()
    for first in experiments:
        for second in experiments:
            after = second.applied_to(before := first.applied_to(scene))
            assert after != before if "+=" in second.changes else second.holds_in(after)


def test_a_button_that_names_an_attribute_which_is_no_setting_is_refused():
    with pytest.raises(InputError, match="is no setting"):
        Experiment("Try", "knn.pin_path=x").applied_to(Scene.blank())
