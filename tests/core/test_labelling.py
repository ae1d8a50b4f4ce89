"""The active learner, against a slow reference and on data whose classes are known."""

import pickle

import numpy as np
import pytest

from nearfield import ActiveLearner, InputError
from nearfield.labelling import spreading
from nearfield.labelling.questions import Estimate


def blobs(rows, classes=6, width=8, apart=8.0, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(classes, size=rows)
    return apart * random.normal(size=(classes, width))[y] + random.normal(size=(rows, width)), y


def answered(learner, y, count, **asking):
    for _ in range(count):
        row = learner.ask(**asking)
        assert not learner.is_given[row]
        learner.tell(row, y[row])
    return learner


def slow_spread(X, given, steps):
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    W = np.zeros_like(distances)
    for row, gaps in enumerate(distances):
        nearest = np.argsort(gaps)[1:11]
        W[row, nearest] = np.exp(-4 * (gaps[nearest] / gaps[nearest[-1]]) ** 2)
    W += W.T
    S = 0.95 * W / np.sqrt(np.outer(W.sum(axis=0), W.sum(axis=0)))
    Y = (given[:, None] == np.arange(given.max() + 1)).astype(float)
    return sum(np.linalg.matrix_power(S, t) for t in range(steps + 1)) @ Y / Y.sum(axis=0) ** 0.25


def test_spreading_matches_the_slow_reference():
    X, y = blobs(150, 3, apart=0.7)
    given = np.where(np.arange(150) < 20, y, -1)
    learner, scores = ActiveLearner(X, given), slow_spread(X, given, 16)[20:]
    assert learner.predict().tolist() == [*y[:20], *scores.argmax(axis=1)]
    shares = scores.max(axis=1) / scores.sum(axis=1)
    assert learner.confidence() == pytest.approx([*[1] * 20, *shares])


def test_the_first_questions_find_every_group():
    X, y = blobs(1500, 12)
    assert (answered(ActiveLearner(X, random_state=0), y, 16).predict() == y).all()


def test_chosen_rows_teach_more_than_random_ones():
    X, y = blobs(1500, 15, apart=1.3)
    chosen, drawn = (
        np.mean(answered(ActiveLearner(X, random_state=0), y, 80, at_random=each).predict() != y)
        for each in (False, True)
    )
    assert chosen < drawn - 0.03


def test_the_labels_depend_on_the_answers_and_not_on_their_order_or_the_threads():
    X, y = blobs(600, apart=1)
    learner = answered(ActiveLearner(X, random_state=3, n_jobs=1), y, 50)
    learner.tell(extra := learner.ask(), 99)
    learner.predict()
    learner.tell(extra, None)
    given = [label if known else None for label, known in zip(y, learner.is_given, strict=True)]
    for other in (ActiveLearner(X, given, random_state=3), pickle.loads(pickle.dumps(learner))):
        assert other.ask() == learner.ask() == extra
        assert np.array_equal(other.predict(), learner.predict())
        assert np.array_equal(other.confidence(), learner.confidence())


def test_a_given_label_stays_whatever_its_neighbours_say_and_is_disputed():
    X, y = blobs(900)
    wrong, given = np.arange(0, 900, 30), y.copy()
    given[wrong] = (y[wrong] + 1) % 6
    learner = ActiveLearner(X, given)
    assert (learner.predict() == given).all()
    assert sorted(learner.disputed()) == wrong.tolist()
    assert learner.ask() is None


def test_rows_beyond_the_anchors_are_labelled_and_can_give_labels(monkeypatch):
    monkeypatch.setattr(spreading, "MOST_ANCHORS", 200)
    X, y = blobs(2000)
    assert (answered(ActiveLearner(X, random_state=0), y, 40).predict() == y).all()
    assert (ActiveLearner(X, np.where(np.arange(2000) < 40, y, -1)).predict() == y).all()
    assert ActiveLearner(X, [(y[0] + 1) % 6, *y[1:]]).disputed()[0] == 0


def test_accuracy_comes_only_from_random_rows_and_its_interval_holds_the_truth():
    (X, y), held = blobs(600, apart=0.6), []
    for seed in range(20):
        learner = answered(ActiveLearner(X, random_state=seed), y, 15)
        assert learner.accuracy() is None
        truth = np.mean((learner.predict() == y)[~learner.is_given])
        assert learner.ask(at_random=True) == learner.ask(at_random=True)
        before = answered(learner, y, 60, at_random=True).accuracy()
        held.append(before.interval[0] < truth < before.interval[1])
    assert sum(held) >= 17
    learner.skip(learner.ask(at_random=True))
    assert learner.accuracy() == Estimate(before.right, 61)
    assert Estimate(30, 30).interval == pytest.approx((0.8865, 1), abs=1e-4)


@pytest.mark.parametrize("X", [[[1.0]], [[1.0]] * 5, [[0], [1]], [[0]] * 30 + [[1]] * 30])
def test_tiny_and_repeated_rows_can_all_be_answered_or_skipped(X):
    learner, asked = ActiveLearner(X, random_state=0), []
    while (row := learner.ask()) is not None:
        learner.skip(row) if len(asked) % 3 == 2 else learner.tell(row, f"at {X[row][0]}")
        asked.append(row)
    assert sorted(asked) == list(range(len(X)))
    assert learner.predict().tolist() == [f"at {row[0]}" for row in X]
    assert not len(learner.disputed())


def test_labels_keep_their_types_and_blanks_are_none():
    X = np.arange(6.0)[:, None]
    learner = ActiveLearner(X, [1, None, np.nan, "", -1, "1"])
    assert learner.is_given.tolist() == [True, False, False, False, False, True]
    assert learner.predict()[[0, 5]].tolist() == [1, "1"]


def test_bad_input_is_refused():
    learner = ActiveLearner([[0], [1]])
    for call, words in [
        (learner.predict, "No row has a label"),
        (lambda: learner.tell(2, "a"), "no row 2"),
        (lambda: learner.skip(-1), "no row -1"),
        (lambda: learner.tell(0, np.nan), "cannot be a label"),
        (lambda: learner.tell(0, ["a"]), "cannot be a label"),
        (lambda: ActiveLearner([[0], [1]], ["a"]), "1 labels for 2 rows"),
        (lambda: ActiveLearner([[np.nan]]), "NaN"),
    ]:
        with pytest.raises(InputError, match=words):
            call()


def test_a_hundred_answers_label_the_digits_and_changed_labels_come_first(reference_data):
    table = np.loadtxt(reference_data / "knn/optdigits.tra", delimiter=",")
    X, y, random = table[:, :-1], table[:, -1].astype(int), np.random.default_rng(0)
    assert np.mean(answered(ActiveLearner(X, random_state=0), y, 100).predict() == y) >= 0.985
    changed = random.choice(len(y), round(0.03 * len(y)), replace=False)
    y[changed] = (y[changed] + random.integers(1, 10, len(changed))) % 10
    assert np.isin(changed, ActiveLearner(X, y).disputed()[: round(0.04 * len(y))]).mean() >= 0.9
