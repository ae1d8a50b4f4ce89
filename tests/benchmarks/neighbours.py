"""Contests in nearest neighbours."""

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn import datasets, model_selection, neighbors

from nearfield import KNeighborsClassifier, cross_validate_k, decision_regions
from nearfield.neighbors.folds import folds
from tests.benchmarks import data
from tests.benchmarks.measuring import intelex
from tests.benchmarks.workload import Contest, Peer

NEIGHBOURS = 10


def regions(points, k, pixels):
    """We fit and colour every pixel. The peers only build a tree and search it."""
    X, y = datasets.make_moons(points, noise=0.25, random_state=0)
    width = round((pixels * 5 / 4) ** 0.5)
    xs, ys = map(np.linspace, X.min(axis=0), X.max(axis=0), (width, width * 4 // 5))
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    def same_votes(ours, theirs):
        return np.array_equal(ours.ravel(), y[theirs[1]].mean(axis=1) > 0.5)

    return Contest(
        lambda: decision_regions(KNeighborsClassifier(k).fit(X, y), xs, ys),
        _trees(X, grid, k, 2, same_votes),
    )


def tree_search(X, queries, p=2):
    return Contest(_search(X, queries, p), _trees(X, queries, NEIGHBOURS, p, _same_distances))


def automatic_search(rows, queries):
    """The peers are our own searches, each asked for by name."""
    X, Q = np.split(data.gaussians(rows + queries, 10, 50, reach=10), [rows])

    def same(ours, theirs):
        return all(map(np.array_equal, ours, theirs))

    peers = [
        Peer(f"Nearfield {name}", _search(X, Q, 2, name), same) for name in ("brute", "kd_tree")
    ]
    return Contest(_search(X, Q, 2), peers)


def flat_search(X, queries):
    narrow, narrow_queries = X.astype(np.float32), queries.astype(np.float32)

    def by_faiss():
        index = faiss.IndexFlatL2(X.shape[1])
        index.add(narrow)
        return index.search(narrow_queries, NEIGHBOURS)

    def same_squares(ours, theirs):
        return np.allclose(ours[0] ** 2, theirs[0], rtol=1e-4, atol=0)

    model = neighbors.NearestNeighbors(n_neighbors=NEIGHBOURS, n_jobs=-1)
    peers = [
        Peer("faiss flat", by_faiss, same_squares),
        Peer("scikit-learn", lambda: model.fit(X).kneighbors(queries), _same_distances),
    ]
    if kind := intelex("neighbors", "NearestNeighbors"):

        def by_intelex():
            found = kind(n_neighbors=NEIGHBOURS, algorithm="brute").fit(narrow)
            return [found.kneighbors(narrow_queries)[0] ** 2]

        peers.append(Peer("intelex float32", by_intelex, same_squares))
    return Contest(_search(X, queries, 2), peers)


def every_k(rows, columns, largest_k):
    """Both sides use the same folds and scikit-learn's rule for tied votes."""
    X, ks = data.normal(rows, columns), range(1, largest_k + 1)
    y = X[:, :3].argmax(axis=1)
    splits = [(fold.train, fold.test) for fold in folds(rows, 5, y, random_state=0)]

    def grid_search():
        model, grid = neighbors.KNeighborsClassifier(), {"n_neighbors": ks}
        found = model_selection.GridSearchCV(model, grid, cv=splits, refit=False).fit(X, y)
        scores = [found.cv_results_[f"split{fold}_test_score"] for fold in range(len(splits))]
        return np.average(scores, axis=0, weights=[len(test) for _, test in splits])

    model = KNeighborsClassifier(ties="lowest")
    return Contest(
        lambda: cross_validate_k(model, X, y, ks, cv=5, random_state=0).scores,
        [Peer("GridSearchCV", grid_search, np.allclose)],
    )


def _search(X, queries, p, algorithm="auto"):
    y, model = np.zeros(len(X), int), KNeighborsClassifier(NEIGHBOURS, p=p, algorithm=algorithm)
    return lambda: model.fit(X, y).kneighbors(queries)


def _trees(X, queries, k, p, agrees):
    scipy = Peer("cKDTree", lambda: cKDTree(X).query(queries, k, p=p, workers=-1), agrees)
    euclidean_only = Peer("pykdtree", lambda: KDTree(X).query(queries, k), agrees)
    return [scipy, euclidean_only] if p == 2 else [scipy]


def _same_distances(ours, theirs):
    """Rows are not compared, because the peers order equal distances by chance."""
    return np.allclose(ours[0], theirs[0], rtol=1e-9, atol=0)
