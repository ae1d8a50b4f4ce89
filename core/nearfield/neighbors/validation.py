"""Cross-validation: judging a neighbour model by rows that it has not seen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows, as_matrix
from nearfield.data.table import Table
from nearfield.estimator import checked_count
from nearfield.kernels.neighbors.types import CUSTOM
from nearfield.messages import InputError
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.folds import Fold, Folds, folds, refitting
from nearfield.neighbors.regressor import KNeighborsRegressor, running_means
from nearfield.neighbors.search import Neighbours
from nearfield.neighbors.targets import as_columns, as_targets, number_classes, r_squared, unit_of
from nearfield.neighbors.vote import count_votes
from nearfield.pipeline.scaling import Preparation
from nearfield.pipeline.transformer import TablePreparation
from nearfield.pipeline.variable import columns_of, variable_from

Model = KNeighborsClassifier | KNeighborsRegressor
Fitted = TypeVar("Fitted", bound=Model)
Outcome = TypeVar("Outcome")

MOST_REFITS = 5_000  # each one reads every row, so their cost grows with the square of this
_FEW_QUERIES = 16  # too few to repay building a tree


@dataclass(frozen=True, eq=False)
class Validation:
    """A score for each k: accuracy, or R² for a regressor, pooled over all rows."""

    ks: Rows
    scores: Floats  # each row predicted without its fold
    training_scores: Floats  # each row predicted from all rows, itself included
    rmse: Floats | None  # cross-validated, and only for a regressor

    @property
    def best_k(self) -> int:
        """The k with the best score, and the least such k."""
        return int(self.ks[self.scores == self.scores.max()].min())


@dataclass(frozen=True, eq=False)
class _Study:
    """A model and its checked data."""

    model: Model
    X: Any  # a matrix, or a table that `preparation` makes one of
    y: NDArray[Any]  # class numbers, or [rows, targets]
    classes: NDArray[Any] | None
    folds: Folds
    preparation: Preparation | TablePreparation | None

    @classmethod
    def of(
        cls,
        model: Model,
        X: Any,
        y: ArrayLike,
        cv: int | str,
        preparation: Preparation | TablePreparation | None,
        random_state: int | None,
    ) -> "_Study":
        if not isinstance(model, Model):
            raise InputError("The model must be a KNeighborsClassifier or a KNeighborsRegressor.")
        if isinstance(preparation, TablePreparation):
            columns = columns_of(X, features_only=True)
            X = Table(variable_from(name, cells).as_column() for name, cells in columns.items())
        else:
            X = as_matrix(X, allow_missing=getattr(preparation, "fill", None) is not None)
        if (
            isinstance(preparation, Preparation)
            and preparation.scale == "none"
            and not np.isnan(X).any()
        ):
            preparation = None  # it would change nothing in any fold
        if isinstance(model, KNeighborsRegressor):
            return cls(
                model,
                X,
                as_targets(y, len(X)),
                None,
                folds(len(X), cv, None, random_state),
                preparation,
            )
        given = as_columns(y, len(X))
        if given.shape[1] > 1:
            raise InputError("This needs one target column, but y had several. Fit on one.")
        classes, labels = number_classes(given[:, 0])
        return cls(model, X, labels, classes, folds(len(X), cv, labels, random_state), preparation)

    def check(self, k: int) -> None:
        check_k(self.folds, k)
        if self.preparation is not None:
            check_refits(self.folds)

    def on_all_rows(self) -> tuple[Model, Floats]:
        """Return the model fitted on every row, and those rows as it saw them."""
        every = np.arange(len(self.X))
        X, _ = refitting(self.X, self.preparation)(Fold(every, every[:1], 0))
        return fitted_for(self.model, X, self.y, len(X)), X

    def map(self, task: Callable[[Model, Floats | None, Rows], Outcome]) -> list[Outcome]:
        """Run `task(a fold's model, its queries, their rows)` for each fold."""
        if self.folds.leaves_one_out and self.preparation is None:
            return [task(self.on_all_rows()[0], None, np.arange(len(self.X)))]

        def judge(fold: Fold, X: Floats, Q: Floats) -> Outcome:
            return task(fitted_for(self.model, X, self.y[fold.train], len(Q)), Q, fold.test)

        return self.folds.map(judge, refitting(self.X, self.preparation))


def check_k(split: Folds, k: int) -> None:
    if k > split.fewest_training_rows:
        raise InputError(
            "k = {k} is too large: the training rows in the smallest fold are {rows}. "
            "Lower k, or use more folds.",
            k=k,
            rows=split.fewest_training_rows,
        )


def check_refits(split: Folds) -> None:
    if len(split) > MOST_REFITS:
        raise InputError(
            "Scaling and filling are fitted anew for each fold, and {count} folds are too many "
            "(the most is {most}). Use 5 or 10 folds.",
            count=len(split),
            most=MOST_REFITS,
        )


def fitted_for(model: Fitted, X: Floats, y: NDArray[Any], queries: int) -> Fitted:
    """Return a copy of `model` that is fitted to answer this many queries."""
    fresh = type(model)(**model.get_params())
    if queries < _FEW_QUERIES and fresh.algorithm == "auto":
        fresh.algorithm = "brute"
    fresh.fit(X, y)
    return fresh


def cross_validate_k(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    ks: Iterable[int],
    cv: int | str = 5,
    preparation: Preparation | TablePreparation | None = None,
    random_state: int | None = None,
) -> Validation:
    """Score `model` at each of `ks`, from one neighbour search for each fold.

    cv: the number of shuffled folds, stratified for a classifier, or "loo" for leave-one-out.
    preparation: fitted on each fold's training rows alone. If it fills, `X` may hold NaN.
    """
    study = _Study.of(model, X, y, cv, preparation, random_state)
    tried = np.array([checked_count("k", k) for k in ks] if isinstance(ks, Iterable) else [])
    if not len(tried):
        raise InputError("ks must list at least one k, such as range(1, 16).")
    study.check(int(tried.max()))
    unit = unit_of(study.y)
    totals = sum(study.map(lambda fit, Q, test: totals_by_k(fit, Q, study.y[test], tried, unit)))
    pooled = np.asarray(totals) / len(study.X)
    training = totals_by_k(*study.on_all_rows(), study.y, tried, unit) / len(study.X)
    if study.classes is not None:
        return Validation(tried, pooled, training, None)
    shares = np.ones(len(study.X))
    scores, training = r_squared(np.stack([pooled, training]), study.y / unit, shares)
    return Validation(
        tried, scores, training, np.hypot.reduce(unit * np.sqrt(pooled / len(unit)), axis=1)
    )


def cross_predict(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    cv: int | str = 5,
    preparation: Preparation | TablePreparation | None = None,
    random_state: int | None = None,
) -> NDArray[Any]:
    """Return each row's prediction without its fold, in the folds of `cross_validate_k`."""
    study = _Study.of(model, X, y, cv, preparation, random_state)
    study.check(model.checked_k())
    predicted = np.empty_like(study.y)
    predicted[study.folds.tested] = np.concatenate(study.map(lambda fit, Q, _: fit.predict(Q)))
    return predicted.reshape(np.shape(y)) if study.classes is None else study.classes[predicted]


def totals_by_k(
    model: Model, Q: Floats | None, truth: NDArray[Any], ks: Rows, unit: Floats
) -> Floats:
    """Return for each k the number of right classes, or each target's squared errors in `unit`."""

    def total(which: Rows, found: Neighbours) -> Floats:
        if isinstance(model, KNeighborsClassifier):
            right = model.classes_[_winners(model, found, ks)] == truth[which, None]
            return np.asarray(right.sum(axis=0), np.float64)
        return np.asarray(
            (((_means(model, found, ks) - truth[which, None]) / unit) ** 2).sum(axis=0)
        )

    return np.asarray(np.sum(model.search_.map(total, Q, int(ks.max()), model.n_jobs), axis=0))


def _winners(model: KNeighborsClassifier, found: Neighbours, ks: Rows) -> Labels:
    rules, weighting = model.vote_rules(), model.checked_weighting()
    if weighting.code == CUSTOM:
        votes = (count_votes(rules, *first) for first in _each_k(model, found, ks))
        return np.column_stack([vote.winners for vote in votes])
    winners = np.empty(found.rows.shape, np.int32)
    weights = weighting.of_rows(found.rows, found.distances)
    kernels.neighbors.vote.count_each_k(
        rules, found.rows, weights, np.zeros(rules.classes), winners
    )
    return winners[:, ks - 1]


def _means(model: KNeighborsRegressor, found: Neighbours, ks: Rows) -> Floats:
    weighting = model.checked_weighting()
    if weighting.code == CUSTOM:
        means = (running_means(model.targets_, *first) for first in _each_k(model, found, ks))
        return np.stack([mean[:, -1] for mean in means], axis=1)
    return running_means(model.targets_, found.rows, weighting.of(found.distances))[:, ks - 1]


def _each_k(model: Model, found: Neighbours, ks: Rows) -> Iterator[tuple[Rows, Floats]]:
    """Weigh anew for each k, as a custom function may look at all k distances at once."""
    for k in ks:
        rows = found.rows[:, :k].copy()
        yield rows, model.checked_weighting().of_rows(rows, found.distances[:, :k])
