"""The rows that KNN and regression learn from, and their folds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.independence import (
    FEW_REPEATS,
    FEWEST_TO_TEST,
    NearestPairs,
    Subjects,
    answers_run_on,
    first_duplicates,
    possible_subjects,
    stretches,
    time_in_order,
)
from nearfield.analysis.leaks import Leak, find_leaks
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.messages import InputError, Message
from nearfield.neighbors.folds import Fold, Folds, folds
from nearfield.neighbors.validation import CrossValidator
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.model import SavedModel
from nearfield.tuning.choice import Task, Tuning

FEWEST_TO_TUNE = 4
FOLD_SEED = 0
MOST_SCORED = 20_000  # rows of an untuned model: an accuracy is then known to within 0.7 points
MOST_LEARNED, MANY_FOLDS = 100, 10  # a distance is learned for each fold, so at most so many


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows of a space whose answer is known."""

    space: Space  # without a learned distance
    y: NDArray[Any]  # for each row of the space: a class's code or UNLABELLED, an amount or NaN
    column: int | None  # of the table, which holds the answers; painted classes have none
    tune: bool
    missing_codes: tuple[float, ...] = ()  # amounts such as 9999 that were read as missing
    leaks: tuple[Leak, ...] = ()  # columns that `space` was made to do without

    @property
    def are_classes(self) -> bool:
        return self.y.dtype.kind == "i"

    @cached_property
    def known(self) -> Rows:
        return np.flatnonzero(self.y != UNLABELLED if self.are_classes else ~np.isnan(self.y))

    @property
    def name(self) -> str:
        return "label" if self.column is None else self.space.dataset.table.names[self.column]

    def in_table(self, rows: Rows) -> Rows:
        """Return where rows of the space stand in the flattened table."""
        return np.searchsorted(self.space.dataset.ids, self.space.ids[rows])

    @cached_property
    def originals(self) -> Rows:
        """For each row of the space, the known row that it is a duplicate of, or else itself."""
        space, originals = self.space, np.arange(len(self.y))
        table, rows = space.dataset.flattened, self.in_table(self.known)
        target = table.label if self.column is None else self.column
        format_2 = space.settings.format_2 and not self.tune
        firsts = first_duplicates(table, rows, space.columns, target, format_2)
        originals[self.known] = self.known[firsts]
        return originals

    @cached_property
    def distinct(self) -> Rows:
        return self.known.compress(self.originals[self.known] == self.known)

    @property
    def is_plain(self) -> bool:
        """Whether it is the textbook's case of two features, one of which may be the target."""
        is_feature = self.column in self.space.dataset.feature_columns
        return len((self.space.full or self.space).names) + is_feature <= MOST_PLAIN

    @property
    def counts_duplicates_once(self) -> bool:
        """Whether the model leaves duplicates out. In the textbook's algorithm every row votes."""
        is_automatic = self.tune or not self.space.settings.preset.is_textbook
        return is_automatic and not self.is_plain and len(self.distinct) >= FEWEST_TO_TUNE

    @property
    def training(self) -> Rows:
        return self.distinct if self.counts_duplicates_once else self.known

    @property
    def tunes(self) -> bool:
        return self.tune and self.counts_duplicates_once

    @property
    def learns(self) -> bool:
        """Whether tuning tries a learned distance. What the canvas shows whole stays as it is."""
        return len(self.space.names) > MOST_PLAIN

    @cached_property
    def imbalance(self) -> float:
        """The size of the commonest class over that of the rarest."""
        sizes = np.bincount(self.y[self.known])
        return float(sizes.max() / sizes[sizes > 0].min())

    def with_duplicates(self, answers: NDArray[Any]) -> NDArray[Any]:
        """Give each duplicate that was left out of the model its original's answer."""
        return answers[self.originals] if len(self.training) < len(self.known) else answers


def without_leaks(examples: Examples, trusted: tuple[str, ...]) -> Examples:
    """Leave out the columns that give the answer away, unless the user has vouched for them."""
    if not examples.tunes:
        return examples
    space, rows = examples.space, examples.training
    table = space.dataset.flattened
    columns = [at for at in space.columns if table.names[at] not in trusted]
    leaks = find_leaks(table, examples.in_table(rows), columns, examples.y[rows])
    left_out = [at for leak in leaks for at in leak.columns]
    if not 0 < len(left_out) < len(space.columns):
        return examples
    narrowed = space.without(left_out)
    return replace(examples, space=narrowed, leaks=leaks) if narrowed.names else examples


class Split:
    """Some examples in folds, for learning, tuning and scoring alike.

    With `grouped`, rows that give each other away stay in one fold.
    """

    def __init__(
        self, examples: Examples, cv: int | str, grouped: bool, saved: SavedModel | None = None
    ) -> None:
        self.examples, self._cv, self._grouped, self._saved = examples, cv, grouped, saved

    @cached_property
    def saved(self) -> tuple[Tuning, Folds] | None:
        """The scene's own tuning with the folds that it kept to, if it is of these very rows."""
        model, space = self._saved, self.examples.space
        if not (model and model.tuning and model.folds is not None):
            return None
        is_its_space = not model.recipes or model.recipes[-1][1] is space.recipe
        if not is_its_space or len(model.folds) != len(self.rows):
            return None
        return model.tuning, Folds(model.folds, int(model.folds.max()) + 1)

    @cached_property
    def rows(self) -> Rows:
        """The rows of the space that are dealt into folds. One stands for all its duplicates."""
        examples = self.examples
        are_few = len(examples.distinct) >= (1 - FEW_REPEATS) * len(examples.known)
        return examples.training if are_few else examples.distinct

    @cached_property
    def subjects(self) -> Subjects | None:
        """An id that repeats is enough. A stem counts only if its rows resemble each other."""
        if not self._grouped:
            return None
        classes = 0 if self._classes is None else len(np.unique(self._classes))
        table, rows = self.examples.space.dataset.flattened, self.examples.in_table(self.rows)
        for each in possible_subjects(table, rows, classes):
            if not each.is_stem or (self._pairs and self._pairs.share_a_subject(each)):
                return each
        return None

    @cached_property
    def is_in_order(self) -> bool:
        """Whether rows resemble those beside them in the file. It may merely be sorted."""
        return not self.subjects and self._pairs is not None and self._pairs.lie_nearby()

    @cached_property
    def time(self) -> str | None:
        """The column that shows the file to be a log."""
        examples, space = self.examples, self.examples.space
        is_textbook = space.settings.preset.is_textbook and not examples.tunes
        if self.subjects or is_textbook or not self._grouped:
            return None
        if self.is_in_order or answers_run_on(examples.y[self.rows]):
            return time_in_order(space.dataset.flattened, examples.in_table(self.rows))
        return None

    @cached_property
    def folds(self) -> Folds:
        if self.saved:
            return self.saved[1]
        dealt = self._dealt(self._cv)
        if self.examples.tunes:  # every known row's prediction is its held-out one
            return dealt if len(dealt) <= MOST_LEARNED else self._dealt(MANY_FOLDS)
        return dealt if dealt.leaves_one_out else dealt.testing_at_most(MOST_SCORED, FOLD_SEED + 1)

    @cached_property
    def tested(self) -> tuple[Rows, Rows]:
        """The rows of the space that are scored, ascending, and the fold that holds each out."""
        return self.rows[self.folds.tested], self.folds.fold_of_row[self.folds.tested]

    @cached_property
    def stretches(self) -> Folds:
        parts = self._cv if isinstance(self._cv, int) else MANY_FOLDS
        return stretches(len(self.rows), parts, self._classes)

    @cached_property
    def task(self) -> Task:
        space, rows = self.examples.space, self.rows
        X, inputs = rows_of(space.X, rows), rows_of(space.with_gaps, rows)
        return Task(X, inputs, space.recipe.sources, self.examples.y[rows], self.folds)

    def validator(self, tuning: Tuning | None) -> CrossValidator:
        """Return the folds, each under the distance or the preparation that has not seen it."""
        if tuning:
            return self.task.validator(tuning.learning)
        space, rows, refits = self.examples.space, self.rows, self._refits

        def prepare(fold: Fold) -> tuple[Floats, Floats]:
            prepared = space.refitted(rows[fold.train]) if refits else space
            if not prepared.names:
                raise InputError("There are too few different rows to cross-validate. Add more.")
            return prepared.X[rows[fold.train]], prepared.X[rows[fold.test]]

        X = None if refits else rows_of(space.X, rows)
        return CrossValidator(self.folds, self.examples.y[rows], prepare, X)

    def remark(self) -> Message | None:
        """Say where the folds are not simply those that were asked for."""
        if self.subjects:
            name = self.subjects.name
            if self.subjects.is_stem:
                return Message("Rows whose “{name}” starts alike are held out together.", name=name)
            return Message("Each “{name}” is predicted without any of its own rows.", name=name)
        if time := self.time:
            return Message(
                "The rows follow “{name}”, so whole stretches of time are held out.", name=time
            )
        if self._cv == "loo" and len(self.folds) < len(self.rows):
            return Message(
                "A distance is learned for each fold, so there are only {n}.", n=MANY_FOLDS
            )
        return None

    def _dealt(self, cv: int | str) -> Folds:
        if self.subjects:
            return self.subjects.folds(cv, self._classes, FOLD_SEED)
        return self.stretches if self.time else folds(len(self.rows), cv, self._classes, FOLD_SEED)

    @cached_property
    def _classes(self) -> Labels | None:
        return self.examples.y[self.rows] if self.examples.are_classes else None

    @cached_property
    def _pairs(self) -> NearestPairs | None:
        if not (self._grouped and self.examples.tunes and len(self.rows) >= FEWEST_TO_TEST):
            return None
        return NearestPairs.of(rows_of(self.examples.space.X, self.rows), self._classes)

    @property
    def _refits(self) -> bool:
        """Whether the preparation has seen the rows. A scaling taken from the axes has not."""
        space = self.examples.space
        settings = space.settings
        if settings.preset.infers or space.filled.any():
            return True
        is_by_axes = settings.ranges is not None and settings.scale == "auto"
        return not (is_by_axes or space.recipe.scaling.kind == "none")


def rows_of(X: Floats, rows: Rows) -> Floats:
    """Return some of the rows, given in order, and no copy where that is all of them."""
    return X if len(rows) == len(X) else X.take(rows, axis=0)
