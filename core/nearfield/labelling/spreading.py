"""Label spreading over the graph of nearest neighbours (Zhou and others, 2004).

Each class spreads by itself, so an answer costs the work of one class. The outcome depends only on
the rows and on which labels they have, never on the order of the answers.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.cluster.kmeans import KMeans
from nearfield.mapping import Graph, distinct_rows
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.parallel import checkpoint

NEIGHBOURS = 10
# The graph links at most this many rows, its anchors. Any other row takes its scores from its
# nearest anchors, so the first wait grows only in proportion to the rows, and an answer's hardly.
MOST_ANCHORS, ANCHORS_A_ROW = 20_000, 5
# These three were chosen by the mean accuracy after 50 and 100 answers on 13 public tables.
DECAY = 0.95  # of a label at each step
MOST_STEPS = 64
SIZE_POWER = 0.25  # a class's scores are divided by this power of its number of labels
_SPARE_CLASSES = 48  # scores kept beyond those in use, for undo and for "what if"


class RowGraph:
    """Rows linked to their nearest, ready for any labels. One thread at a time may spread them."""

    def __init__(self, X: Floats, seed: int, n_jobs: int | None = None) -> None:
        self.X, self.seed, self.n_jobs = X, seed, n_jobs
        distinct, which = distinct_rows(X)
        chosen = self._sample(len(distinct))
        self._points = distinct[chosen]
        self.anchors: Rows = np.unique(which, return_index=True)[1][chosen]  # rows of X
        self.links = self._among_anchors()
        self.to_anchors, self.home = self._rows_to_anchors(distinct, chosen, which)
        self.mass = np.bincount(self.home, minlength=len(chosen)).astype(float)  # rows at each
        self._scores: dict[tuple[int, bytes], Floats] = {}
        self._typical: dict[int, tuple[Rows, Rows]] = {}
        self._voters: tuple[Rows, Rows, Floats] | None = None

    def _sample(self, count: int) -> Rows:
        return np.sort(np.random.default_rng(self.seed).permutation(count)[:MOST_ANCHORS])

    def search(self, X: Floats, Q: Floats | None, k: int) -> tuple[Floats, Rows]:
        """Return each query's nearest rows of `X`. With no `Q`, each row's nearest others."""
        return KNeighborsClassifier(k, n_jobs=self.n_jobs).fit(X, np.zeros(len(X))).kneighbors(Q)

    def _among_anchors(self) -> Graph:
        """Return the weights W + Wᵀ, each divided by the root of the degrees at both its ends."""
        count = len(self._points)
        if count == 1:
            return Graph(np.zeros(2, np.int64), np.empty(0, np.int32), np.empty(0))
        distances, nearest = self.search(self._points, None, min(NEIGHBOURS, count - 1))
        graph = Graph.both_ways(nearest, _closeness(distances))
        roots = np.sqrt(np.add.reduceat(graph.weights, graph.bounds[:-1]))
        ends = roots.repeat(np.diff(graph.bounds)) * roots[graph.others]
        return Graph(graph.bounds, graph.others, graph.weights / ends)

    def _rows_to_anchors(self, distinct: Floats, chosen: Rows, which: Rows) -> tuple[Graph, Rows]:
        """Return each row's links to the anchors, which weigh 1 in all, and its nearest anchor."""
        width = 1 if len(chosen) == len(distinct) else ANCHORS_A_ROW
        nearest = np.zeros((len(distinct), width), np.int64)
        weights = np.zeros((len(distinct), width))
        nearest[chosen, 0], weights[chosen, 0] = np.arange(len(chosen)), 1
        if len(rest := np.flatnonzero(weights[:, 0] == 0)):
            distances, nearest[rest] = self.search(self._points, distinct[rest], width)
            weights[rest] = _closeness(distances)
        nearest, weights = nearest[which], (weights / weights.sum(axis=1, keepdims=True))[which]
        bounds = np.arange(len(which) + 1) * width
        return Graph(bounds, nearest.ravel().astype(np.int32), weights.ravel()), nearest[:, 0]

    def scores(self, rows: Rows, steps: int) -> Floats:
        """Return how much of these rows' label reaches each anchor."""
        links, shape = self.to_anchors, (len(self.X), -1)
        anchors, weights = links.others.reshape(shape)[rows], links.weights.reshape(shape)[rows]
        source = np.bincount(anchors.ravel(), weights.ravel(), len(self.anchors))
        scores = source = source.astype(float)
        for _ in range(steps):
            scores = source + DECAY * along(self.links, scores)
        checkpoint()
        return scores

    def spread(self, given: Labels) -> "Spread":
        """Label every row from those that have a class code, where -1 is none."""
        known = np.flatnonzero(given >= 0)
        ends = np.cumsum(np.unique(given[known], return_counts=True)[1])
        by_class = np.split(known[np.argsort(given[known], kind="stable")], ends)[:-1]
        by_class.sort(key=lambda rows: rows[0])  # so that no tie depends on the classes' codes
        classes = given[[rows[0] for rows in by_class]]
        # Labels that are many need not go far, and would blur each other if they did. The steps
        # halve only as the labels double, so most answers leave the other classes' scores valid.
        steps = min(MOST_STEPS, 2 << (len(self.anchors) // max(len(known), 1)).bit_length())
        scores = [self._class_scores(rows, steps) for rows in by_class]
        for stale in list(self._scores)[: -len(classes) - _SPARE_CLASSES]:
            del self._scores[stale]
        return Spread(self, given, classes, scores, steps)

    def _class_scores(self, rows: Rows, steps: int) -> Floats:
        key = steps, rows.tobytes()
        if (scores := self._scores.pop(key, None)) is None:
            scores = self.scores(rows, steps) / len(rows) ** SIZE_POWER
        self._scores[key] = scores  # the newest is last
        return scores

    def typical(self, k: int) -> tuple[Rows, Rows]:
        """Return the rows nearest to k-means centres, most useful first, and each row's cluster."""
        if (k := min(k, len(self.anchors))) not in self._typical:
            model = KMeans(k, refine=False, max_iter=20, random_state=self.seed, n_jobs=self.n_jobs)
            clusters = model.fit(self._points, sample_weight=self.mass).labels_
            nearest = self.search(self._points, model.cluster_centers_, 1)[1][:, 0]
            gaps = model.transform(model.cluster_centers_) ** 2
            order = _by_gain(gaps, np.bincount(clusters, self.mass, k).astype(float))
            self._typical[k] = self.anchors[nearest[order]], np.argsort(order)[clusters[self.home]]
        return self._typical[k]

    def voters(self, known: Rows) -> tuple[Rows, Floats]:
        """Return the nearest others among two or more rows, and their weights. Any thread may."""
        held = self._voters
        if held is None or not np.array_equal(held[0], known):
            voting = known[self._sample(len(known))]
            k = min(NEIGHBOURS + 1, len(voting))
            distances, nearest = self.search(self.X[voting], self.X[known], k)
            nearest = voting[nearest]
            others = np.argsort(nearest == known[:, None], axis=1, kind="stable")[:, :-1]
            weights = _closeness(np.take_along_axis(distances, others, 1))
            held = self._voters = known, np.take_along_axis(nearest, others, 1), weights
        return held[1:]


def _closeness(distances: Floats) -> Floats:
    """Weigh each row's neighbours on its own scale, so that sparse and dense parts count alike."""
    farthest = distances[:, -1:]
    return np.exp(-4 * (distances / np.where(farthest > 0, farthest, 1)) ** 2)


def _by_gain(gaps: Floats, sizes: Floats) -> Rows:
    """Order centres so that each in turn most lowers the squared distances to those before it."""
    order, nearest = list[int](), np.full(len(sizes), 2 * gaps.max())
    for _ in sizes:
        gains = (np.maximum(nearest - gaps, 0) * sizes).sum(axis=1)
        gains[order] = -1
        order.append(int(gains.argmax()))
        nearest = np.minimum(nearest, gaps[order[-1]])
    return np.array(order)


def along(graph: Graph, values: Floats) -> Floats:
    """Return for each row the weighted sum of the values that it is linked to."""
    out = np.empty(len(graph.bounds) - 1)
    kernels.mapping.multiply(graph.bounds, graph.others, graph.weights, values, out)
    return out


@dataclass(frozen=True, eq=False)
class Disputes:
    """The given labels that lose the vote of their neighbours to a majority, the clearest first."""

    rows: Rows
    suggested: Labels
    shares: Floats  # of the vote, for the suggested class


@dataclass(frozen=True, eq=False)
class Spread:
    """What some given labels say about every row."""

    graph: RowGraph
    given: Labels  # a class code for each row, or -1
    classes: Labels  # the codes that were given, in the order of their first rows
    scores: list[Floats]  # for each of them, at the anchors
    steps: int

    @cached_property
    def is_given(self) -> Mask:
        return self.given >= 0

    @property
    def labels(self) -> Labels:
        """Each row's given class, or else its predicted one. With no label at all, -1."""
        return self._decided[0]

    @property
    def confidence(self) -> Floats:
        """The winning class's share of all that reaches a row. A given label has 1."""
        return self._decided[1]

    @cached_property
    def _decided(self) -> tuple[Labels, Floats]:
        graph, given, is_given = self.graph, self.given, self.is_given
        if not len(self.classes):
            return given, np.full(len(given), np.nan)
        labels, best, total = given.copy(), np.zeros(len(given)), np.zeros(len(given))
        for code, at_anchors in zip(self.classes, self.scores, strict=True):
            scores = along(graph.to_anchors, at_anchors)
            np.putmask(labels, scores > best, code)
            np.maximum(best, scores, out=best)
            total += scores
        # What no label reaches follows the nearest one, which is no better than a guess.
        guess = np.full(len(given), 1 / max(len(self.classes), 2))
        confidence = np.divide(best, total, out=guess, where=total > 0)
        if len(unreached := np.flatnonzero((total == 0) & ~is_given)):
            known = np.flatnonzero(is_given)
            homes, places = np.unique(graph.home[unreached], return_inverse=True)
            nearest = graph.search(graph.X[known], graph.X[graph.anchors[homes]], 1)[1][:, 0]
            labels[unreached] = given[known[nearest]][places]
        return np.where(is_given, given, labels), np.where(is_given, 1.0, confidence)

    def without(self, rows: Rows) -> "Spread":
        """Return what the other labels say, had these rows none."""
        given = self.given.copy()
        given[rows] = -1
        return self.graph.spread(given)

    @cached_property
    def disputes(self) -> Disputes:
        """A neighbour that is itself in doubt counts for less. A class's only row is left alone."""
        given, known = self.given, np.flatnonzero(self.is_given)
        if len(self.classes) < 2:
            return Disputes(known[:0], given[:0], np.empty(0))
        nearest, weights = self.graph.voters(known)
        votes, trust = given[nearest], np.zeros(len(given))
        agrees = votes == given[known, None]
        trust[known] = 0.1 + np.average(agrees, 1, weights)
        weights = weights * trust[nearest]
        weights /= weights.sum(axis=1, keepdims=True)
        shares = np.array([(weights * (votes == vote[:, None])).sum(axis=1) for vote in votes.T])
        suggested, share = votes[np.arange(len(known)), shares.argmax(axis=0)], shares.max(axis=0)
        margins = share - (weights * agrees).sum(axis=1)
        margins[(share <= 0.5) | (np.bincount(given[known])[given[known]] == 1)] = 0
        order = np.argsort(-margins, kind="stable")[: np.count_nonzero(margins > 0)]
        return Disputes(known[order], suggested[order], share[order])
