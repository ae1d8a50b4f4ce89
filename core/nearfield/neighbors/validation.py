"""Cross-validation: judging a neighbour model by rows that it has not seen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield.arrays import Floats, Rows, as_matrix
from nearfield.data.table import Table
from nearfield.estimator import checked_count
from nearfield.messages import InputError
from nearfield.neighbors import targets
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.folds import Fold, Folds, folds
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.neighbors.search import Neighbours
from nearfield.parallel import checkpoint
from nearfield.pipeline.scaling import Preparation
from nearfield.pipeline.transformer import TablePreparation
from nearfield.pipeline.variable import columns_of

Model = KNeighborsClassifier | KNeighborsRegressor
AnyPreparation = Preparation | TablePreparation | None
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
class CrossValidator:
    """Some rows in folds, each of which is predicted by a model of the others."""

    folds: Folds
    y: NDArray[Any]  # class numbers, or amounts
    prepare: Callable[[Fold], tuple[Floats, Floats]]  # by what the training rows alone show
    X: Floats | None = None  # the rows, where no fold prepares them in a way of its own

    def __iter__(self) -> Iterator[tuple[Fold, Floats, Floats]]:
        """Yield each fold with its training rows and its test rows, prepared."""
        for fold in self.folds:
            checkpoint(fold.number / len(self.folds))
            yield fold, *self.prepare(fold)

    def map(
        self, model: Fitted, task: Callable[[Fitted, Floats | None, Rows], Outcome], k: int
    ) -> list[Outcome]:
        """Run `task(a fold's model, its queries, their rows)`, which needs `k` rows to search."""
        if k > self.folds.fewest_training_rows:
            raise InputError(
                "k = {k} is too large: the training rows in the smallest fold are {rows}. "
                "Lower k, or use more folds.",
                k=k,
                rows=self.folds.fewest_training_rows,
            )
        if self.X is not None and self.folds.leaves_one_out:
            rows = np.arange(len(self.X))
            return [task(_fitted_for(model, self.X, self.y, len(rows)), None, rows)]
        if len(self.folds) > MOST_REFITS:
            raise InputError(
                "Scaling and filling are fitted anew for each fold, and {count} folds are too many "
                "(the most is {most}). Use 5 or 10 folds.",
                count=len(self.folds),
                most=MOST_REFITS,
            )
        return [
            task(_fitted_for(model, X, self.y[fold.train], len(Q)), Q, fold.test)
            for fold, X, Q in self
        ]

    @property
    def actual(self) -> NDArray[Any]:
        """The answer of each row that is tested."""
        return self.y[self.folds.tested]

    def in_row_order(self, by_fold: Iterable[NDArray[Any]]) -> NDArray[Any]:
        """Join what `map` found for each fold's rows, in the order of the rows."""
        order = np.argsort(self.folds.fold_of_row[self.folds.tested], kind="stable")
        return np.concatenate(list(by_fold))[np.argsort(order)]

    def predict(self, model: Model) -> NDArray[Any]:
        """Return the prediction of each row that is tested."""
        return self.in_row_order(
            self.map(model, lambda fit, Q, _: fit.predict(Q), model.checked_k())
        )

    def against_k(self, whole: Model, X: Floats, ks: Rows, *, balanced: bool = False) -> Validation:
        """Score each of `ks`, from one search a fold. `whole` is the model of all the rows, `X`.

        With `balanced`, every class counts alike in the accuracy.
        """
        rows, are_classes = self.folds.tested, isinstance(whole, KNeighborsClassifier)
        y = self.y if are_classes else self.y.reshape(len(self.y), -1)
        unit, most, shares = targets.unit_of(y[rows]), int(ks.max()), np.ones(len(y))
        if balanced:
            shares /= np.bincount(y[rows], minlength=y.max() + 1).clip(1)[y]

        def totals(model: Model, Q: Floats | None, tested: Rows) -> Floats:
            """Return for each k the right classes, or each target's squared errors in `unit`."""

            def total(which: Rows, found: Neighbours) -> Any:
                predicted, own = _predictions_by_k(model, found, ks), tested[which]
                if not are_classes:
                    return (((predicted - y[own, None]) / unit) ** 2).sum(axis=0)
                return ((predicted == y[own, None]) * shares[own, None]).sum(axis=0)

            return np.asarray(np.sum(model.search_.map(total, Q, most, model.n_jobs), axis=0))

        held_out = np.sum(self.map(whole, totals, most), axis=0)
        means = np.stack([held_out, totals(whole, X[rows], rows)]) / shares[rows].sum()
        if are_classes:
            return Validation(ks, means[0], means[1], None)
        scores, training = targets.r_squared(means, y[rows] / unit, np.ones(len(rows)))
        rmse = np.hypot.reduce(unit * np.sqrt(means[0] / len(unit)), axis=1)
        return Validation(ks, scores, training, rmse)


def _fitted_for(model: Fitted, X: Floats, y: NDArray[Any], queries: int) -> Fitted:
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
    preparation: AnyPreparation = None,
    random_state: int | None = None,
) -> Validation:
    """Score a neighbour model at each k, from one search for each fold.

    Parameters
    ----------
    model : KNeighborsClassifier or KNeighborsRegressor
        It is copied, and not changed.
    X, y : array-like
        The rows and their targets. `X` may hold NaN if `preparation` fills gaps.
    ks : iterable of int
    cv : int or "loo"
        The number of shuffled folds, stratified for a classifier, or leave-one-out.
    preparation : Preparation or TablePreparation, optional
        Fitted on each fold's training rows alone.
    random_state : int, optional
        The seed of the folds.

    Returns
    -------
    Validation
    """
    validator, _ = _validator(model, X, y, cv, preparation, random_state)
    tried = np.array([checked_count("k", k) for k in ks] if isinstance(ks, Iterable) else [])
    if not len(tried):
        raise InputError("ks must list at least one k, such as range(1, 16).")
    every = np.arange(len(validator.y))
    rows, _ = validator.prepare(Fold(every, every[:1], 0))
    return validator.against_k(_fitted_for(model, rows, validator.y, len(rows)), rows, tried)


def cross_predict(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    cv: int | str = 5,
    preparation: AnyPreparation = None,
    random_state: int | None = None,
) -> NDArray[Any]:
    """Return each row's prediction without its fold. The parameters are `cross_validate_k`'s."""
    validator, classes = _validator(model, X, y, cv, preparation, random_state)
    predicted = validator.predict(model)
    return predicted.reshape(np.shape(y)) if classes is None else classes[predicted]


def _validator(
    model: Model, X: Any, y: Any, cv: int | str, preparation: AnyPreparation, seed: int | None
) -> tuple[CrossValidator, NDArray[Any] | None]:
    """Check a caller's data. Return its folds, and for a classifier the classes."""
    if not isinstance(model, Model):
        raise InputError("The model must be a KNeighborsClassifier or a KNeighborsRegressor.")
    X = checked_rows(X, preparation)
    if isinstance(model, KNeighborsRegressor):
        return dealt(X, targets.as_targets(y, len(X)), cv, preparation, seed), None
    classes, labels = targets.number_classes(targets.only_column(targets.as_columns(y, len(X))))
    return dealt(X, labels, cv, preparation, seed), classes


def checked_rows(X: Any, preparation: AnyPreparation) -> Floats | Table:
    """Return a caller's rows in the form that `preparation` takes."""
    if isinstance(preparation, TablePreparation):
        return Table(columns_of(X, features_only=True).values())
    return as_matrix(X, allow_missing=getattr(preparation, "fill", None) is not None)


def dealt(
    X: Any, y: NDArray[Any], cv: int | str, preparation: AnyPreparation, seed: int | None
) -> CrossValidator:
    """Deal rows into folds, each prepared by a copy of `preparation` fitted without it."""
    if isinstance(preparation, Preparation) and preparation.scale == "none":
        preparation = preparation if np.isnan(X).any() else None  # it would change nothing

    def prepare(fold: Fold) -> tuple[Floats, Floats]:
        take: Callable[[Rows], Any] = X.take if isinstance(X, Table) else X.__getitem__
        train, test = take(fold.train), take(fold.test)
        if preparation is None:
            return train, test
        fitted = type(preparation)(**preparation.get_params()).fit(train)
        return np.asarray(fitted.transform(train)), np.asarray(fitted.transform(test))

    split = folds(len(X), cv, y if y.dtype.kind == "i" else None, seed)
    return CrossValidator(split, y, prepare, X if preparation is None else None)


def _predictions_by_k(model: Model, found: Neighbours, ks: Rows) -> NDArray[Any]:
    """Return each query's prediction at each of `ks`, from its neighbours for the largest."""
    weighting = model.checked_weighting()

    def up_to(k: int) -> NDArray[Any]:
        rows = np.ascontiguousarray(found.rows[:, :k])
        return model.running_predictions(rows, weighting.of_rows(rows, found.distances[:, :k]))

    if weighting.function:  # it may look at all k distances at once, so it weighs anew for each k
        return np.stack([up_to(k)[:, -1] for k in ks], axis=1)
    return up_to(ks.max())[:, ks - 1]
