"""The rows that KNN and regression learn from, their folds, and what tuning draws from them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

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
from nearfield.analysis.result import Memo
from nearfield.analysis.space import Space
from nearfield.arrays import Floats, Labels, Rows
from nearfield.messages import InputError, Message
from nearfield.neighbors.folds import Fold, Folds, folds
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.validation import CrossValidator
from nearfield.neighbors.vote import WEIGHTS
from nearfield.pipeline.recipe import MOST_PLAIN
from nearfield.scene.model import SavedModel
from nearfield.scene.settings import TUNED, NeighbourSettings
from nearfield.tuning.choice import Task, Tuning, best_vote, tune, typical_distance

Settings = TypeVar("Settings", bound=NeighbourSettings)

FEWEST_TO_TUNE = 4
FIRST_ANSWER_ROWS = 50_000  # with more, a first answer would take longer than tuning does
WIDTH_SAMPLE, NEAREST_FEW = 256, 5
FOLD_SEED = 0
MOST_SCORED = 20_000  # rows of an untuned model: an accuracy is then known to within 0.7 points
MOST_LEARNED, MANY_FOLDS = 100, 10  # a distance is learned for each fold, so at most so many


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows of a space whose answer is known."""

    space: Space  # without a learned distance
    y: NDArray[Any]  # for each row of the space: a class's code, or an amount
    known: Rows
    column: int | None  # of the table, which holds the answers; painted classes have none
    tune: bool
    leaks: tuple[Leak, ...] = ()  # columns that `space` was made to do without

    @property
    def are_classes(self) -> bool:
        return self.y.dtype.kind == "i"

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
        dealt = Folds(model.folds, int(model.folds.max()) + 1)
        return (
            (model.tuning, dealt) if is_its_space and len(model.folds) == len(self.rows) else None
        )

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
        tested = np.sort(self.folds.tested)
        return self.rows[tested], self.folds.fold_of_row[tested]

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


@dataclass(frozen=True, eq=False)
class Distance:
    """The space that a model is fitted in, and the tuning that goes with it."""

    space: Space
    tuning: Tuning | None = None
    is_final: bool = True  # else it only stands in until tuning has ended


def first_distance(split: Split, memo: Memo, quick: bool) -> Distance | None:
    """Return what to answer with until tuning has ended, where that is worth showing.

    After an edit it is the last tuning, so that the picture does not flicker.
    """
    space = split.examples.space
    if not split.examples.tunes or split.saved or memo.holds(_tuned, split):
        return None
    if len(space.X) > FIRST_ANSWER_ROWS and not quick:
        return None
    last = memo.last(_tuned)
    if last and last.space.names == space.names and last.tuning:
        return replace(_under(space, last.tuning), is_final=False)
    return Distance(space, is_final=False)


def final_distance(split: Split, settings: NeighbourSettings, memo: Memo) -> Distance:
    """What the user has fixed changes the vote, and never the distance."""
    if not split.examples.tunes:
        return Distance(split.examples.space)
    distance = memo.call(_tuned, split)
    assert distance.tuning
    if split.saved or not settings.fixed:
        return distance
    decided = [getattr(settings, name) if name in settings.fixed else None for name in TUNED]
    return memo.call(_around, split, distance, search_options(settings)["p"], *decided)


def _tuned(split: Split) -> Distance:
    tuning = split.saved[0] if split.saved else tune(split.task, learns=split.examples.learns)
    return _under(split.examples.space, tuning)


def _under(space: Space, tuning: Tuning) -> Distance:
    return Distance(space.embedded(tuning.learning.embedding) if tuning.learning else space, tuning)


def _around(split: Split, distance: Distance, p: float, *decided: Any) -> Distance:
    learning = distance.tuning.learning if distance.tuning else None
    vote = best_vote(split.task.sample(), learning, p, *decided)
    return replace(distance, tuning=Tuning(learning, vote))


def settings_under(distance: Distance, settings: Settings, rows: int) -> Settings:
    """Return the settings to fit with: tuning's choice for each that the user has not fixed.

    A k that tuning is about to replace is never too large for the rows.
    """
    if distance.tuning:
        vote, keeps_width = distance.tuning.vote, settings.width and "weights" in settings.fixed
        choice = {name: getattr(vote, name) for name in TUNED if name not in settings.fixed}
        settings = replace(settings, **choice, width=settings.width if keeps_width else vote.width)
    if distance.is_final or "k" in settings.fixed:
        return settings
    return replace(settings, k=min(settings.k, rows - 1))


def search_options(settings: NeighbourSettings) -> dict[str, Any]:
    """Return the keywords of either neighbour model. An automatic width is still to be suited."""
    return {
        "n_neighbors": settings.k,
        "weights": WEIGHTS[settings.weights].parameter(settings.width or 1.0),
        "metric": settings.metric,
        "p": settings.p if settings.metric == "minkowski" else 2,
    }


def with_suited_width(model: NeighbourModel, X: Floats, settings: Settings) -> Settings:
    """Give a model fitted on `X` an automatic width: the typical distance to the nearest few."""
    if settings.width or not WEIGHTS[settings.weights].has_width:
        return settings
    distances, _ = model.kneighbors(X[:: 1 + len(X) // WIDTH_SAMPLE], min(NEAREST_FEW + 1, len(X)))
    settings = replace(settings, width=typical_distance(distances))
    model.set_params(weights=search_options(settings)["weights"])
    return settings


def rows_of(X: Floats, rows: Rows) -> Floats:
    """Return some of the rows, given in order, and no copy where that is all of them."""
    return X if len(rows) == len(X) else X.take(rows, axis=0)
