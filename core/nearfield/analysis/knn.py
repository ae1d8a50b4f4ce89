"""Fitting k nearest neighbours to a pane's labelled rows, and labelling every row with it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.memo import Memo
from nearfield.analysis.result import Result
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.messages import InputError
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.weights import WEIGHTS
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import KnnSettings, Pane


@dataclass(frozen=True, eq=False, kw_only=True)
class KnnResult(Result):
    model: KNeighborsClassifier  # its classes are the dataset's codes
    training: Rows  # the labelled rows of the space
    predicted: Labels  # for each row of the space, UNLABELLED until it is known
    confidence: Floats


def knn_model(settings: KnnSettings) -> KNeighborsClassifier:
    """Return the estimator that these settings describe."""
    p = settings.p if settings.metric == "minkowski" else 2
    weights = WEIGHTS[settings.weights].parameter(settings.width)
    return KNeighborsClassifier(settings.k, weights=weights, metric=settings.metric, p=p)


def run_knn(pane: Pane, space: Space, memo: Memo, quick: bool) -> Iterator[Result]:
    """Label the unlabelled rows first, since they are on show; then each of the others."""
    training = np.flatnonzero(space.codes != UNLABELLED)
    _check_enough(len(training), pane.knn.k)
    X = space.X if len(training) == len(space.X) else space.X[training]
    model = knn_model(pane.knn).fit(X, space.codes[training])
    result = KnnResult(
        pane,
        space,
        model=model,
        training=training,
        predicted=np.full(len(space.X), UNLABELLED, np.int32),
        confidence=np.full(len(space.X), np.nan),
    )
    unlabelled = np.flatnonzero(space.codes == UNLABELLED)
    if len(unlabelled):
        result = _with_votes(result, unlabelled, space.X[unlabelled])
    yield result
    if not quick:
        if len(training) > pane.knn.k:
            result = _with_votes(result, training, None)
        yield replace(result, finished=True)


def _check_enough(labelled: int, k: int) -> None:
    if not labelled:
        raise InputError(
            "KNN needs labelled points. Paint with a class, or give a column the role of label."
        )
    if labelled < k:
        raise InputError(
            "k = {k} needs that many labelled points, and there are {n}. Add more, or lower k.",
            k=k,
            n=labelled,
        )


def _with_votes(result: KnnResult, rows: Rows, queries: Floats | None) -> KnnResult:
    votes = result.model.vote(queries)
    predicted, confidence = result.predicted.copy(), result.confidence.copy()
    predicted[rows], confidence[rows] = result.model.classes_[votes.winners], votes.confidence
    return replace(result, predicted=predicted, confidence=confidence)
