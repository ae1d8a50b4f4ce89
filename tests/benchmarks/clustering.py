"""Contests in k-means and its scores."""

import importlib.util
import os
from pathlib import Path

import faiss
import kmedoids
import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from sklearn import cluster, metrics

from nearfield import KMeans, silhouette_score
from tests.benchmarks import data
from tests.benchmarks.measuring import intelex
from tests.benchmarks.workload import Contest, Peer

ROUNDS, FEWER_ROUNDS = 50, 20
GROWTH_ROUNDS = 20  # few enough that no size settles sooner


def rounds(X, k, count=ROUNDS):
    """Lloyd's rounds from the same rows on every side, with the final labels."""
    start, narrow = _random_rows(X, k), X.astype(np.float32)

    def scikit_learn(rows, kind=cluster.KMeans):
        model = kind(k, init=start.astype(rows.dtype), n_init=1, max_iter=count, tol=0)
        return model.fit(rows).labels_

    def by_faiss():
        every_row = {"min_points_per_centroid": 1, "max_points_per_centroid": len(X)}
        model = faiss.Kmeans(X.shape[1], k, niter=count, **every_row)
        model.train(narrow, init_centroids=start.astype(np.float32))
        return model.assign(narrow)[1]

    nearly_as_good = _nearly_as_good(X)
    peers = [
        Peer("scikit-learn", lambda: scikit_learn(X), np.array_equal),
        Peer("scikit-learn float32", lambda: scikit_learn(narrow), nearly_as_good),
        Peer("faiss", by_faiss, nearly_as_good),
    ]
    if kind := intelex("cluster", "KMeans"):
        peers.append(Peer("intelex float32", lambda: scikit_learn(narrow, kind), nearly_as_good))
    model = KMeans(k, init=start, max_iter=count, refine=False)
    return Contest(lambda: model.fit(X).labels_, peers)


def wide_rounds(X, k):
    """Rounds on float32 rows. SuperKMeans picks its own random rows, and prunes approximately."""
    start = _random_rows(X, k)

    def scikit_learn(algorithm):
        settings = {"n_init": 1, "max_iter": FEWER_ROUNDS, "tol": 0, "algorithm": algorithm}
        return lambda: cluster.KMeans(k, init=start, **settings).fit(X).labels_

    def super_k_means():
        from superkmeans import SuperKMeans

        every_row = {"hierarchical": False, "sampling_fraction": 1.0, "early_termination": False}
        model = SuperKMeans(k, X.shape[1], iters=FEWER_ROUNDS, **every_row)
        return model.assign_training_points(X, model.train(X))

    peers = [
        Peer("scikit-learn float32", scikit_learn("lloyd"), _nearly_as_good(X)),
        Peer("its Elkan", scikit_learn("elkan"), _nearly_as_good(X)),
    ]
    if is_there := importlib.util.find_spec("superkmeans"):
        # From other starting rows, a few small clusters come out differently.
        peers.append(Peer("SuperKMeans", super_k_means, _nearly_as_good(X, 0.01 + k / len(X))))
    model = KMeans(k, init=start, max_iter=FEWER_ROUNDS, refine=False)
    note = "" if is_there else "(SuperKMeans is not installed)"
    return Contest(lambda: model.fit(X).labels_, peers, _memory_bound(X), note)


def medoids(size, k):
    """Our defaults against FasterPAM, which first needs every distance."""
    X, note = data.digits(size)
    peer = Peer(
        "FasterPAM",
        lambda: kmedoids.fasterpam(metrics.pairwise_distances(X), k, random_state=0).loss,
        lambda ours, theirs: ours <= 1.01 * theirs,
    )
    model = KMeans(k, algorithm="medoids", random_state=0)
    return Contest(lambda: model.fit(X).inertia_, [peer], note=note)


def minkowski_rounds(X, k, p):
    """The peer is our own Manhattan fit, so a ratio of 0.25 is a cost of four of those."""
    start = _random_rows(X, k)

    def fit(p):
        settings = {"init": start, "max_iter": FEWER_ROUNDS, "refine": False}
        return KMeans(k, metric="minkowski", p=p, **settings).fit(X)

    def is_exact(ours, _):
        powers = [(np.abs(X - centre) ** p).sum(axis=1) for centre in ours.cluster_centers_]
        return np.array_equal(ours.labels_, np.argmin(powers, axis=0))

    return Contest(lambda: fit(p), [Peer("Nearfield, Manhattan", lambda: fit(1), is_exact)])


def manhattan_rounds(X, k):
    """No peer has k-medians, so the peer is the loop that a user would write with SciPy."""
    start = _random_rows(X, k)

    def by_hand():
        labels = cdist(X, start, "cityblock").argmin(axis=1)
        for _ in range(ROUNDS):
            centres = [np.median(X[labels == j], axis=0) for j in range(k)]
            before, labels = labels, cdist(X, centres, "cityblock").argmin(axis=1)
            if np.array_equal(before, labels):
                break
        return labels

    model = KMeans(k, init=start, metric="manhattan", max_iter=ROUNDS, refine=False)
    return Contest(lambda: model.fit(X).labels_, [Peer("SciPy and numpy", by_hand, np.array_equal)])


def default_fit(X, k, restarts=1, note=""):
    """Our defaults, which must end no worse than the peer's and within the memory bound."""
    peer = cluster.KMeans(k, n_init=restarts, random_state=0)
    return Contest(
        lambda: KMeans(k, random_state=0).fit(X).labels_,
        [
            Peer(
                f"scikit-learn n_init={restarts}",
                lambda: peer.fit(X).labels_,
                lambda ours, theirs: sum_of_squares(X, ours) <= 1.001 * sum_of_squares(X, theirs),
            )
        ],
        _memory_bound(X),
        note,
    )


def birch(size):
    if folder := os.environ.get("NEARFIELD_REFERENCE_DATA"):
        X = np.loadtxt(Path(folder) / "clustering" / "birch1.txt")
        return default_fit(X[:: len(X) // size(len(X))].copy(), 100, restarts=10)
    note = "(a generated 10 × 10 grid stands in: NEARFIELD_REFERENCE_DATA is not set)"
    return default_fit(data.grid_of_gaussians(size(100_000)), 100, restarts=10, note=note)


def growth(X, k):
    """One fit of all rows against ten fits of a tenth, so that linear growth is a ratio of 1."""
    start = _random_rows(X, k)

    def fit(rows):
        return KMeans(k, init=start, max_iter=GROWTH_ROUNDS, refine=False).fit(rows)

    def agrees(whole, tenths):
        nearest = cKDTree(whole.cluster_centers_).query(X, workers=-1)[1]
        same_rounds = all(tenth.n_iter_ == whole.n_iter_ for tenth in tenths)
        return same_rounds and np.array_equal(whole.labels_, nearest)

    tenths = Peer("Nearfield on ten tenths", lambda: list(map(fit, np.split(X, 10))), agrees)
    return Contest(lambda: fit(X), [tenths], _memory_bound(X))


def silhouette(X, k, metric="euclidean"):
    labels = cdist(X, X[:k]).argmin(axis=1)
    peer = Peer(
        "scikit-learn",
        lambda: metrics.silhouette_score(X, labels, metric=metric),
        lambda ours, theirs: abs(ours - theirs) < 1e-9,
    )
    return Contest(lambda: silhouette_score(X, labels, metric=metric), [peer])


def _random_rows(X, k):
    """Return k different rows: the libraries each treat an empty cluster in their own way."""
    rng = np.random.default_rng(1)
    return rng.choice(np.unique(rng.choice(X, 20 * k), axis=0), k, replace=False)


def _nearly_as_good(X, share=0.01):
    """A run in float32 drifts away from the exact one, so only the objective is compared."""
    return lambda ours, theirs: abs(sum_of_squares(X, ours) / sum_of_squares(X, theirs) - 1) < share


def sum_of_squares(X, labels):
    sizes = np.maximum(np.bincount(labels), 1)
    return sum(((x - (np.bincount(labels, x) / sizes)[labels]) ** 2).sum() for x in X.T)


def _memory_bound(X):
    return 3 * X.nbytes + 64 * len(X)
