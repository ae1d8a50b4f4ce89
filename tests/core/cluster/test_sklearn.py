"""scikit-learn's conventions, and its second opinion."""

import pickle

import numpy as np
import pytest
from sklearn import cluster
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nearfield import KMeans
from tests.core.cluster.slow_kmeans import blobs


@pytest.mark.parametrize(
    ("algorithm", "rows", "columns"),
    [("lloyd", 300, 4), ("elkan", 300, 4), ("auto", 101_000, 2), ("auto", 13_000, 16)],
)
def test_lloyd_from_given_centres_matches(algorithm, rows, columns):
    X = blobs(rows, columns, 7)
    ours = KMeans(7, init=X[:7], algorithm=algorithm, refine=False, max_iter=25).fit(X)
    theirs = cluster.KMeans(7, init=X[:7], n_init=1, tol=0, max_iter=25).fit(X)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_, 1e-10)
    np.testing.assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-10)


def test_clone_pipeline_and_pickle():
    X = blobs(200, 3, 4)
    pipeline = make_pipeline(StandardScaler(), KMeans(4, metric="manhattan", refine=False))
    pipeline.set_params(kmeans__random_state=np.int64(1))
    labels = pipeline.fit_predict(X)
    assert np.array_equal(clone(pipeline).fit(X).predict(X), labels)
    assert np.array_equal(pickle.loads(pickle.dumps(pipeline)).predict(X), labels)
    assert (cross_val_score(pipeline, X, cv=3) < 0).all()


@pytest.mark.parametrize(("rows", "columns"), [(300, 4), (101_000, 3), (13_000, 16)])
def test_weighted_rounds_match(rows, columns):
    X, weights = blobs(rows, columns, 7), np.random.default_rng(0).lognormal(size=rows)
    ours = KMeans(7, init=X[:7], refine=False, max_iter=25).fit(X, sample_weight=weights)
    theirs = cluster.KMeans(7, init=X[:7], tol=0, max_iter=25).fit(X, sample_weight=weights)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_, 1e-10)
    assert ours.score(X, None, weights) == pytest.approx(theirs.score(X, None, weights), 1e-10)


@pytest.mark.parametrize(("init", "runs"), [("k-means++", 0), ("random", 10), (np.eye(2), 0)])
def test_n_init_auto_restarts_only_a_blind_start(init, runs):
    steps = KMeans(2, init=init, n_init="auto", refine=False).steps(blobs(30, 2, 2))
    assert sum(step.kind == "restart" for step in steps) == runs
