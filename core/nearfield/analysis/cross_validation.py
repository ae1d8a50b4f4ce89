"""Judging a model by rows that it has not seen. All that is learned is learned in each fold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from nearfield.analysis.examples import Examples, Subjects, rows_of, subjects_of
from nearfield.arrays import Floats, Labels, Rows
from nearfield.messages import InputError
from nearfield.neighbors.folds import Fold, Folds, folds
from nearfield.neighbors.targets import r_squared, unit_of
from nearfield.neighbors.validation import (
    Fitted,
    Model,
    check_k,
    check_refits,
    fitted_for,
    totals_by_k,
)
from nearfield.tuning.choice import Tuning

Outcome = TypeVar("Outcome")

FOLD_SEED = 0
EVERY_K_UP_TO = 50
MOST_SCORED = 20_000  # rows: an accuracy is then known to within 0.7 points
MOST_TUNINGS = 300
FEW_COPIES = 0.01  # a share of the rows that cannot move a score by much
FEWEST_SUBJECTS = 5


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """A model's score, accuracy or R², at each value of one setting."""

    values: Floats
    scores: Floats
    best: float
    training_scores: Floats | None = None
    rmse: Floats | None = None


class CrossValidator:
    """The folds of some examples. It keeps each fold's tuning, so another k is scored quickly."""

    def __init__(self, examples: Examples, cv: int | str, balanced: bool, grouped: bool) -> None:
        self.examples, self._cv, self._balanced, self._grouped = examples, cv, balanced, grouped
        self._tunings: dict[int, Tuning] = {}

    @cached_property
    def rows(self) -> Rows:
        """The rows of the space that are dealt into folds. One stands for all its copies."""
        known, distinct = self.examples.known, self.examples.distinct
        return (
            self.examples.training if len(distinct) >= (1 - FEW_COPIES) * len(known) else distinct
        )

    @cached_property
    def subjects(self) -> Subjects | None:
        """A subject's rows give each other away. But a class needs two subjects to be learned."""
        if not self._grouped:
            return None
        examples, space = self.examples, self.examples.space
        classes = len(np.unique(examples.y[self.rows])) if examples.are_classes else 0
        rows = np.searchsorted(space.dataset.ids, space.ids[self.rows])
        fewest, most = max(FEWEST_SUBJECTS, 2 * classes), (1 - FEW_COPIES) * len(rows)
        return subjects_of(space.dataset.flattened, rows, fewest, most)

    @cached_property
    def folds(self) -> Folds:
        examples, count = self.examples, len(self.rows)
        classes = examples.y[self.rows] if examples.are_classes else None
        if self.subjects:
            dealt = _by_subject(self.subjects.of_row, self._cv, classes)
        else:
            dealt = folds(count, self._cv, classes, FOLD_SEED)
        if count > MOST_SCORED and not dealt.leaves_one_out:
            sample = np.random.default_rng(FOLD_SEED + 1).choice(count, MOST_SCORED, replace=False)
            dealt = dealt.testing_only(sample)
        if examples.tunes and len(dealt) > MOST_TUNINGS:
            raise InputError(
                "Tuning is done anew in each fold, and {count:,} folds are too many. "
                "Use 5 or 10 folds.",
                count=len(dealt),
            )
        if self._refits or self.subjects:
            check_refits(dealt)
        return dealt

    @property
    def scored(self) -> Rows:
        """The rows of the space that are predicted, in the order of `map`."""
        return self.rows[self.folds.tested]

    @cached_property
    def _refits(self) -> bool:
        """Whether the preparation has seen the rows. A scaling taken from the axes has not."""
        space = self.examples.space
        settings = space.settings
        if settings.automatic or self.examples.tunes or space.filled.any():
            return True
        is_by_axes = settings.ranges is not None and settings.scale == "auto"
        return not (is_by_axes or space.recipe.scaling.kind == "none")

    def prepare(self, fold: Fold) -> tuple[Floats, Floats]:
        examples, train = self.examples, self.rows[fold.train]
        space = examples.space.refitted(train) if self._refits else examples.space
        if not space.names:
            raise InputError("There are too few different rows to cross-validate. Add more.")
        X, Q = space.X[train], space.X[self.rows[fold.test]]
        if not examples.tunes:
            return X, Q
        if fold.number not in self._tunings:
            self._tunings[fold.number] = examples.tuning(space, train, self._balanced)
        weights = self._tunings[fold.number].column_weights
        return (X, Q) if weights is None else (X * weights, Q * weights)

    def map(
        self,
        build: Callable[[Tuning | None], Fitted],
        task: Callable[[Fitted, Floats | None, Rows], Outcome],
        k: int,
    ) -> list[Outcome]:
        """Run `task(a fold's model, its queries, their rows)`, which needs `k` rows to search."""
        check_k(self.folds, k)
        y = self.examples.y[self.rows]
        if self.folds.leaves_one_out and not self._refits:
            X = rows_of(self.examples.space.X, self.rows)
            return [task(fitted_for(build(None), X, y, len(X)), None, self.rows)]

        def judge(fold: Fold, X: Floats, Q: Floats) -> Outcome:
            model = fitted_for(build(self._tunings.get(fold.number)), X, y[fold.train], len(Q))
            return task(model, Q, self.rows[fold.test])

        return self.folds.map(judge, self.prepare)

    def against_k(
        self, build: Callable[[Tuning | None], Model], whole: Model, X: Floats
    ) -> ValidationCurve:
        """Score every small k and some larger ones. `whole` is the model of all rows, `X`."""
        reach = min(reach_for(whole.n_neighbors), self.folds.fewest_training_rows)
        small = np.arange(1, min(reach, EVERY_K_UP_TO) + 1)
        ks = np.union1d(small, np.geomspace(small[-1], reach, 20).round().astype(int))
        examples, scored = self.examples, self.scored
        y = examples.y if examples.are_classes else examples.y[:, None]
        unit = unit_of(y[scored])
        totals = self.map(
            build, lambda model, Q, rows: totals_by_k(model, Q, y[rows], ks, unit), reach
        )
        means = np.stack(
            [np.sum(totals, axis=0), totals_by_k(whole, X[scored], y[scored], ks, unit)]
        )
        means, rmse = means / len(scored), None
        if not examples.are_classes:
            means, rmse = (
                r_squared(means, y[scored] / unit, np.ones(len(scored))),
                unit * np.sqrt(means[0, :, 0]),
            )
        return ValidationCurve(
            ks.astype(float), means[0], int(ks[means[0].argmax()]), means[1], rmse
        )


def _by_subject(subjects: Rows, cv: int | str, classes: Labels | None) -> Folds:
    """Deal whole subjects into the folds. Each counts for the class of its first row."""
    firsts = np.unique(subjects, return_index=True)[1]
    dealt = folds(len(firsts), cv, None if classes is None else classes[firsts], FOLD_SEED)
    return Folds(dealt.fold_of_row[subjects], len(dealt))


def reach_for(k: int) -> int:
    """Return the largest k to try. It seldom changes with k, so a chart stays as it is."""
    return EVERY_K_UP_TO if k <= EVERY_K_UP_TO else 1 << k.bit_length()
