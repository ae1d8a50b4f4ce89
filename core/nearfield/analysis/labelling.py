"""Labelling a scene's rows from the answers so far, and choosing the next row to ask about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.space import Space, prepare
from nearfield.arrays import Floats, Labels, Mask, Rows
from nearfield.labelling import questions
from nearfield.labelling.questions import Estimate, Question
from nearfield.labelling.spreading import NEIGHBOURS, Disputes, RowGraph, Spread
from nearfield.messages import InputError
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.scene.dataset import UNLABELLED, Dataset
from nearfield.scene.settings import Asking, Pane

SEED = 0
RECENT = 10  # answers, whose effect says whether more would be worth giving


@dataclass(frozen=True, eq=False, kw_only=True)
class Labelling(Result):
    """The Label view, the Table and the export all show `spread`. Its rows are the space's."""

    spread: Spread
    asking: Asking = "useful"
    question: Question | None = None  # None when nothing is left to ask
    # These come last.
    recent: int = 0  # how many of the last answers gave a new label,
    changed: int = 0  # and how many other rows' labels they changed
    estimate: Estimate | None = None

    def answered(self, *kinds: Asking) -> Rows:
        """Return the rows that were put to the user in these ways, the earliest first."""
        ids = np.array([each.row for each in self.pane.label.answers if each.asked in kinds], int)
        return np.searchsorted(self.space.ids, ids[np.isin(ids, self.space.ids)])

    def _passed(self, *kinds: Asking) -> Mask:
        return np.bincount(self.answered(*kinds), minlength=len(self.space.ids)) > 0

    @property
    def disputes(self) -> Disputes:
        """Those that the user has not settled yet. This is work for a worker."""
        found = self.spread.disputes
        is_open = ~self._passed("disputed")[found.rows]
        return Disputes(found.rows[is_open], found.suggested[is_open], found.shares[is_open])

    @property
    def given_count(self) -> int:
        return int(self.spread.is_given.sum())

    @property
    def checks_left(self) -> int:
        return max(self.pane.label.checks - self.pane.label.checked, 0)

    def check_labels(self) -> None:
        if not self.given_count:
            raise InputError("No row has a label yet. Answer a question first.")

    def predict(self, X: Floats) -> tuple[Labels, Floats]:
        """Label new rows by a vote of all the rows, and return the winners' shares too."""
        model = KNeighborsClassifier(min(NEIGHBOURS, len(self.space.X)), weights="distance")
        votes = model.fit(self.space.X, self.spread.labels).vote(X)
        return model.classes_[votes.winners], votes.confidence

    def asked(self) -> "Labelling":
        """Return this with its question. Once every row has a label, only disputes are left."""
        settings, spread, passed = self.pane.label, self.spread, self._passed("useful", "random")
        drawn = questions.at_random(spread, passed, len(settings.answers))
        if self.checks_left and drawn:
            return replace(self, asking="random", question=drawn)
        if settings.asks == "useful" and not spread.is_given.all():
            return replace(self, question=questions.most_useful(spread, passed))
        rows, suggested = disputed_rows(self)
        question = Question(int(rows[0]), rivals=(int(suggested[0]),)) if len(rows) else None
        return replace(self, asking="disputed", question=question)


def _prepared(dataset: Dataset, pane: Pane, memo: Memo) -> Space:
    """An answer changes no feature, so the rows are not prepared again."""
    held = memo.last(prepare)
    unchanged = held.dataset if held and _has_same_rows(held.dataset, dataset) else dataset
    prepared = memo.call(prepare, unchanged, pane.features)
    space = replace(prepared, dataset=dataset)
    vars(space)["principal"] = prepared.principal
    return space


def _has_same_rows(one: Dataset, other: Dataset) -> bool:
    return (
        one.table is other.table
        and np.array_equal(one.alive, other.alive)
        and one.edited.keys() == other.edited.keys()
        and all(numbers is other.edited[at] for at, numbers in one.edited.items())
    )


def run_labelling(dataset: Dataset, pane: Pane, memo: Memo, quick: bool) -> Iterator[Result]:
    """The next question comes first, since the user is waiting for it."""
    space = _prepared(dataset, pane, memo)
    yield Result(pane, space)
    spread = memo.call(RowGraph, space.X, SEED).spread(space.codes)
    result = Labelling(pane, space, spread=spread).asked()
    labels = spread.labels
    yield result
    if quick:
        return
    recent = result.answered("useful", "random")
    recent = recent[spread.is_given[recent]][-RECENT:]
    before = spread.without(recent).labels if len(recent) else labels
    yield replace(
        result,
        finished=True,
        recent=len(recent),
        changed=int(np.count_nonzero((before != labels) & ~spread.is_given)),
        estimate=questions.estimate(spread, result.answered("random")),
    )


def disputed_rows(result: Result) -> tuple[Rows, Labels]:
    """Return the rows of the space whose label the neighbours outvote, the most firmly first.

    With them comes the class that the neighbours give to each.
    """
    if isinstance(result, Labelling):
        return (found := result.disputes).rows, found.suggested
    codes = result.space.codes
    if not isinstance(result, KnnResult):
        return result.space.ids[:0], codes[:0]
    predicted = result.predicted
    rows = np.flatnonzero((codes != predicted) & (np.minimum(codes, predicted) != UNLABELLED))
    rows = rows[np.argsort(-result.confidence[rows], kind="stable")]
    return rows, predicted[rows]


def with_predictions_accepted(result: Labelling | KnnResult, ids: Rows) -> Dataset:
    """Give these rows the class that is predicted for them, or that their neighbours give."""
    space, (disputed, suggested) = result.space, disputed_rows(result)
    labels = (result.spread.labels if isinstance(result, Labelling) else result.predicted).copy()
    labels[disputed] = suggested
    rows = np.flatnonzero(
        np.isin(space.ids, ids) & (labels != UNLABELLED) & (labels != space.codes)
    )
    if not len(rows):
        return space.dataset
    codes = space.dataset.codes.copy()
    codes[space.ids[rows]] = labels[rows]
    return replace(space.dataset, codes=codes)
