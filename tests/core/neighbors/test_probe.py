import numpy as np
import pytest

from nearfield import InputError, KNeighborsClassifier
from nearfield.metrics import Metric
from nearfield.neighbors import trace as tracing
from nearfield.neighbors.explain import explain
from nearfield.neighbors.trace import Action, trace_search
from tests.core.neighbors.slow_neighbours import SEARCHES, SHAPES, column


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_an_explanation_is_the_vote_of_predict(weights, metric):
    rng = np.random.default_rng(0)
    X = SHAPES["lattice"](rng, (50, 3))
    model = KNeighborsClassifier(4, weights=weights, metric=metric).fit(X, rng.integers(3, size=50))
    expected = zip(*model.kneighbors(), model.predict_proba(None), model.predict(None), strict=True)
    for row, (distances, rows, shares, winner) in enumerate(expected):
        found = explain(model, X[row], leave_out=row)
        np.testing.assert_equal([found.distances, found.rows], [distances, rows])
        np.testing.assert_equal([found.shares, found.winner], [shares, winner])


def test_an_explanation_names_both_kinds_of_tie():
    model = KNeighborsClassifier(2).fit(column(1, 5, -5), ["tom", "dog", "cat"])
    tied, clear = explain(model, [0]), explain(model.set_params(n_neighbors=1), [0])
    assert (tied.winner, tied.tied, tied.last_place_tied) == (2, (1, 2), True)
    assert "nearest member" in str(tied.tie_break)
    assert (clear.tied, clear.tie_break, clear.last_place_tied) == ((), None, False)
    with pytest.raises(InputError, match="no training row 3"):
        explain(model, [0], leave_out=3)


@pytest.mark.parametrize("algorithm", SEARCHES)
def test_a_trace_ends_with_the_real_answer(algorithm):
    X = np.random.default_rng(0).normal(size=(400, 2))
    model = KNeighborsClassifier(algorithm=algorithm).fit(X, X[:, 0] > 0)
    last, (distances, rows) = trace_search(model, X[7], leave_out=7).steps[-1], model.kneighbors()
    np.testing.assert_equal([last.rows, last.distances], [rows[7], distances[7]])
    assert (last.computed == 400) == (algorithm == "brute")


@pytest.mark.parametrize("algorithm", SEARCHES[1:])
@pytest.mark.parametrize("k", [12, 140])
def test_a_trace_accounts_for_every_row(algorithm, k):
    X, query = np.random.default_rng(0).normal(size=(400, 2)), np.array([0.3, -0.2])
    model = KNeighborsClassifier(k, algorithm=algorithm, leaf_size=8).fit(X, X[:, 0] > 0)
    trace, distances = trace_search(model, query), np.linalg.norm(X - query, axis=1)
    measured, skipped = [], []
    for step in trace.steps[:-1]:
        rows = trace.shape.rows(step.node)
        if step.action is Action.SCANNED:
            measured += rows.tolist()
            assert trace.shape.is_leaf[step.node] and len(rows) <= 8
        elif step.action is Action.PRUNED:
            skipped += rows.tolist()
            assert distances[rows].min() >= step.bound
        assert step.rows.tolist() == sorted(measured, key=distances.item)[:k]
        assert step.computed == len(measured) and str(len(rows)) in str(step.caption)
    assert trace.complete and skipped and sorted(measured + skipped) == list(range(400))


def test_each_node_is_the_tightest_box_or_ball_around_its_rows():
    X = np.random.default_rng(0).lognormal(size=(200, 3))
    model = KNeighborsClassifier(algorithm="ball_tree", p=1).fit(X, X[:, 0] > 1)
    shape = trace_search(model, X[0]).shape
    for node, radius in enumerate(shape.radii):
        inside = X[shape.rows(node)]
        np.testing.assert_equal(
            [shape.lower[node], shape.upper[node]], [inside.min(0), inside.max(0)]
        )
        assert Metric.named("manhattan").pairwise(inside, shape.centres[[node]]).max() == radius


def test_a_very_long_trace_is_cut_short_and_says_so(monkeypatch):
    monkeypatch.setattr(tracing, "_MOST_STEPS", 3)
    model = KNeighborsClassifier(2, algorithm="kd_tree", leaf_size=2).fit(
        column(*range(64)), [0] * 64
    )
    trace = trace_search(model, [9.2])
    assert (len(trace.steps), trace.complete, trace.steps[-1].rows.tolist()) == (4, False, [9, 10])
