"""The active learner: it asks about one row at a time, and labels all the others."""

from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield.arrays import Floats, Mask, Rows, as_matrix
from nearfield.estimator import Seed, seed_entropy
from nearfield.labelling import questions
from nearfield.labelling.questions import Estimate
from nearfield.labelling.spreading import RowGraph, Spread
from nearfield.messages import InputError


class ActiveLearner:
    """Label every row of a table from the answers to a few questions.

    It asks first about the rows nearest to k-means centres, and then about those whose answer
    would settle most. The answers spread along the links between nearest neighbours.

    Parameters
    ----------
    X : array of shape (n_samples, n_features)
        The rows, compared by Euclidean distance. `TablePreparation` makes them from a mixed table.
    y : sequence of length n_samples, optional
        The labels known so far. None, NaN and "" stand for no label. So does -1 among numbers.
    random_state : int or numpy generator, optional
        A seed. It fixes the questions and the labels, whatever the number of threads.
    n_jobs : int, optional
        Threads to use. None means all cores.

    Examples
    --------
    >>> learner = ActiveLearner([[0], [1], [10], [11]], random_state=0)
    >>> learner.tell(0, "low")
    >>> learner.tell(3, "high")
    >>> learner.predict().tolist()
    ['low', 'low', 'high', 'high']
    """

    def __init__(
        self,
        X: ArrayLike,
        y: Iterable[Hashable] | None = None,
        *,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        matrix = as_matrix(X).copy()
        labels = [None] * len(matrix) if y is None else list(y)
        if len(labels) != len(matrix):
            raise InputError(
                "y has {given:,} labels for {rows:,} rows. Give None for a row without one.",
                given=len(labels),
                rows=len(matrix),
            )
        self._codes: dict[Hashable, int] = {}
        self._given = np.array([-1 if _is_blank(one) else self._code(one) for one in labels], "i4")
        self._skipped = np.zeros(len(matrix), bool)
        self._drawn: list[int] = []  # at random
        self._spread: Spread | None = None
        seed = seed_entropy(np.random.default_rng() if random_state is None else random_state)
        self._graph = RowGraph(matrix, seed or 0, n_jobs)

    def ask(self, *, at_random: bool = False) -> int | None:
        """Return the row to label next, or None if all are labelled or skipped.

        It is the same row until something is told or skipped. Rows that are asked for `at_random`
        teach less, but only they count toward `accuracy`.
        """
        if not at_random:
            question = questions.most_useful(self._current(), self._skipped)
        elif self._drawn and not self._is_done[self._drawn[-1]]:
            return self._drawn[-1]
        elif question := questions.at_random(self._current(), self._skipped, len(self._drawn)):
            self._drawn.append(question.row)
        return question.row if question else None

    def tell(self, row: int, label: Hashable) -> None:
        """Give a row its label, or correct it. None takes its label back."""
        self._given[self._checked_row(row)] = -1 if label is None else self._code(label)
        self._spread = None

    def skip(self, row: int) -> None:
        """Do not ask about this row again. It still gets a prediction."""
        self._skipped[self._checked_row(row)] = True

    @property
    def is_given(self) -> Mask:
        """For each row, whether its label was given, and so is not a prediction."""
        return self._given >= 0

    def predict(self) -> NDArray[Any]:
        """Return a label for every row: the given one, or else the predicted one."""
        codes = self._labelled().labels
        labels = np.fromiter(self._codes, object, len(self._codes))
        is_plain = len({*map(type, labels)}) == 1 and np.isscalar(labels[0])
        return (np.array(labels.tolist()) if is_plain else labels)[codes]

    def confidence(self) -> Floats:
        """Return each label's share of all that reaches its row. A given label has 1."""
        return self._labelled().confidence.copy()

    def disputed(self) -> Rows:
        """Return the rows whose given label their neighbours outvote, the most firmly first."""
        return self._current().disputes.rows.copy()

    def accuracy(self) -> Estimate | None:
        """Estimate the share of the predicted labels that is right, with its 95% interval.

        It is None until a row from `ask(at_random=True)` is answered. A skipped one is wrong.
        """
        drawn = np.unique(np.array(self._drawn, np.int64))
        return questions.estimate(self._current(), drawn[self._is_done[drawn]])

    @property
    def _is_done(self) -> Mask:
        return self.is_given | self._skipped

    def _current(self) -> Spread:
        self._spread = self._spread or self._graph.spread(self._given.copy())
        return self._spread

    def _labelled(self) -> Spread:
        if not self.is_given.any():
            raise InputError("No row has a label yet. Answer a question first.")
        return self._current()

    def _code(self, label: Hashable) -> int:
        if not isinstance(label, Hashable) or _is_missing(label):
            raise InputError("{label!r} cannot be a label. Use a word or a number.", label=label)
        label = label.item() if isinstance(label, np.generic) else label
        return self._codes.setdefault(label, len(self._codes))

    def _checked_row(self, row: object) -> int:
        last = len(self._given) - 1
        if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= int(row) <= last:
            raise InputError("There is no row {row!r}. Use 0 to {last}.", row=row, last=last)
        return int(row)


def _is_missing(label: object) -> bool:
    """NaN differs from itself, and pandas' NA will not say whether it does."""
    return label is None or type(label).__name__ == "NAType" or not np.all(label == label)


def _is_blank(label: object) -> bool:
    return _is_missing(label) or (isinstance(label, Hashable) and label in ("", -1))
