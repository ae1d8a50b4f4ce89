"""Choosing local regression's span by cross-validation."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, as_matrix
from nearfield.messages import InputError
from nearfield.neighbors.folds import Fold, Folds, Preparing, folds, refitting
from nearfield.neighbors.targets import r_squared, unit_of
from nearfield.preparation.scaling import Preparation
from nearfield.regression.local_regression import LocalRegression
from nearfield.regression.polynomial import as_target


@dataclass(frozen=True, eq=False)
class SpanScores:
    """For each span, how well all rows were predicted from the other folds."""

    spans: tuple[float, ...]
    scores: Floats  # R²
    rmse: Floats

    @property
    def best_span(self) -> float:
        """The span with the least error, and among equals the smoothest."""
        return max(s for s, e in zip(self.spans, self.rmse, strict=True) if e == self.rmse.min())


def cross_validate_span(
    model: LocalRegression,
    X: ArrayLike,
    y: ArrayLike,
    spans: Iterable[float],
    cv: int | str = 5,
    preparation: Preparation | None = None,
    random_state: int | None = None,
) -> SpanScores:
    """Score `model` at each span on the same folds, fitting `preparation` on each fold's own rows.

    `cv` is a number of folds or "loo". Neither `model` nor `preparation` is changed.
    """
    rows, spans = as_matrix(X, allow_missing=preparation is not None), tuple(spans)
    target = as_target(y, len(rows))
    if not spans:
        raise InputError("There is no span to try. Give at least one.")
    split = folds(len(rows), cv, None, random_state)
    return score_spans(model, target, spans, split, refitting(rows, preparation))


def score_spans(
    model: LocalRegression,
    target: Floats,
    spans: tuple[float, ...],
    split: Folds,
    prepare: Preparing,
) -> SpanScores:
    truth = target[split.tested]
    (unit,), predicted = (
        unit_of(truth[:, None]),
        predict_at_spans(model, target, spans, split, prepare),
    )
    errors = np.mean(((predicted - truth) / unit) ** 2, axis=1)
    scores = r_squared(errors[:, None], truth[:, None] / unit, np.ones(len(truth)))
    return SpanScores(spans, scores, unit * np.sqrt(errors))


def predict_at_spans(
    model: LocalRegression, target: Floats, spans: Sequence[float], split: Folds, prepare: Preparing
) -> Floats:
    """Return [spans, tested rows] predictions, each made without the row's fold."""
    trial = copy.copy(model)

    def predict(fold: Fold, X: Floats, Q: Floats) -> Floats:
        y = target[fold.train]
        return np.array([trial.set_params(span=span).fit(X, y).predict(Q) for span in spans])

    return np.hstack(split.map(predict, prepare))
