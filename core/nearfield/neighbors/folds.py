"""Splitting rows into folds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from nearfield.arrays import Labels, Mask, Rows
from nearfield.messages import InputError


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows to fit on and the rows to judge, each in ascending order."""

    train: Rows
    test: Rows
    number: int


@dataclass(frozen=True, eq=False)
class Folds:
    """Folds that test a row at most once. Each is made when it is reached, as there may be many."""

    fold_of_row: Rows
    count: int
    is_tested: Mask | None = None  # where only some rows are; the others are still held out

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Fold]:
        for fold in range(self.count):
            is_held_out = self.fold_of_row == fold
            test = is_held_out if self.is_tested is None else is_held_out & self.is_tested
            if test.any():
                yield Fold(np.flatnonzero(~is_held_out), np.flatnonzero(test), fold)

    @property
    def leaves_one_out(self) -> bool:
        return self.count == len(self.fold_of_row)

    @property
    def tested(self) -> Rows:
        """The rows that are tested, in ascending order."""
        rows = np.arange(len(self.fold_of_row))
        return rows if self.is_tested is None else rows[self.is_tested]

    @property
    def fewest_training_rows(self) -> int:
        return len(self.fold_of_row) - int(np.bincount(self.fold_of_row).max())

    def testing_at_most(self, count: int, seed: int) -> "Folds":
        """Return the same folds, in which a random `count` of the rows are tested."""
        if count >= len(self.fold_of_row):
            return self
        is_tested = np.zeros(len(self.fold_of_row), bool)
        is_tested[np.random.default_rng(seed).choice(len(is_tested), count, replace=False)] = True
        return replace(self, is_tested=is_tested)


def folds(
    count: int,
    cv: int | str,
    classes: Labels | None = None,
    random_state: int | np.random.Generator | None = None,
) -> Folds:
    """Shuffle `count` rows and deal them into `cv` folds, or one row to a fold for "loo".

    With `classes`, each class is spread over the folds as evenly as it can be. Asking for more
    folds than rows gives one row to a fold.
    """
    if not (cv == "loo" if isinstance(cv, str) else isinstance(cv, Integral) and cv >= 2):
        raise InputError('cv = {cv!r} is not offered. Use 2 or more folds, or "loo".', cv=cv)
    if count < 2:
        raise InputError("Cross-validation needs at least two rows. Add more.")
    if isinstance(cv, str) or cv >= count:
        return Folds(np.arange(count), count)
    try:
        order = np.random.default_rng(random_state).permutation(count)
    except (TypeError, ValueError) as error:
        raise InputError(
            "random_state = {seed!r} is not a seed. Use a whole number from 0, or None.",
            seed=random_state,
        ) from error
    if classes is not None:
        # A class is known by its first row, so that renaming one changes nothing.
        _, first_rows, numbers = np.unique(classes, return_index=True, return_inverse=True)
        order = order[np.argsort(first_rows[numbers[order]], kind="stable")]
    fold_of_row = np.empty(count, np.int64)
    fold_of_row[order] = np.arange(count) % cv
    return Folds(fold_of_row, int(cv))
