"""Why a row gets its prediction: its weightiest neighbours, its reasons, and how sure it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.regression import RegressionResult
from nearfield.analysis.supervised import Predictor, Supervised
from nearfield.arrays import Floats, Rows
from nearfield.charts.numbers import PLAIN
from nearfield.data.cells import NumberCells
from nearfield.data.matching import match_columns
from nearfield.data.table import Column, Table
from nearfield.messages import Message, shortened
from nearfield.neighbors.model import NeighbourModel
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.parallel import checkpoint

BATCH = 10_000  # rows whose neighbours are held at once
LOCAL_NEIGHBOURS = 20  # that stand for the many rows of a local regression
MOST_REASONS, LEAST_EFFECT = 3, 0.02  # the second is a share of the row's largest effect
CANDIDATES, TRIAL_ROWS = 12, 48  # the columns that are tried as reasons, and rows that choose them
COVERAGE, CALIBRATION_ROWS = 0.8, 5_000


@dataclass(frozen=True, eq=False)
class Votes:
    """Some queries' neighbours, from the weightiest."""

    queries: Rows
    rows: Rows  # [queries, k], of the result's space
    weights: Floats  # each query's sum to 1
    shares: Floats  # the same without any balancing of classes, as the probabilities have them

    def mean(self, values: Floats) -> Floats:
        return np.asarray((values * self.shares).sum(axis=1))


@dataclass(frozen=True)
class Reason:
    column: int  # of the fitted table
    words: Message


@dataclass(frozen=True, eq=False)
class Queries:
    """Rows that a result predicts: those of its own space, or another table's."""

    result: Supervised
    inputs: Floats
    places: Rows  # of each in its table
    other: Table | None = None

    @classmethod
    def own(cls, result: Supervised) -> Self:
        space = result.space
        return cls(result, space.inputs, np.searchsorted(space.dataset.ids, space.ids))

    @property
    def subject(self) -> Message:
        """What the reasons raise or lower."""
        result = self.result
        if not isinstance(result, KnnResult):
            return Message("What moves the estimate")
        if (code := rarer_class(result)) is None:
            return Message("What moves the probability of the predicted class")
        name = result.space.dataset.classes[code]
        return Message("What moves the probability of “{name}”", name=name)

    def votes(self, queries: Rows, without: int | None = None) -> Iterator[Votes]:
        """Hold the votes that made the predictions, or with one source column made average."""
        for start in range(0, len(queries), BATCH):
            checkpoint(start / len(queries))
            batch, result = queries[start : start + BATCH], self.result
            parts = (
                [(batch, result.predictor)] if self.other is not None else result.predictors(batch)
            )
            for own, predictor in parts:
                yield self._vote(own, predictor, without)

    def _vote(self, queries: Rows, predictor: Predictor, without: int | None) -> Votes:
        model = self._searcher(predictor)
        k, held = model.checked_k(), len(predictor.training)
        Q = predictor.place(self.inputs[queries], without)
        distances, found = model.kneighbors(Q, min(k + 1, held))
        if self.other is None:  # no row votes on itself, so it goes to the spare last place
            selves = self.result.examples.with_duplicates(np.arange(len(self.inputs)))[queries]
            order = np.argsort(predictor.training[found] == selves[:, None], axis=1, kind="stable")
            distances = np.take_along_axis(distances, order, 1)
            found = np.take_along_axis(found, order, 1)
        found, distances = found[:, :k].copy(), distances[:, :k].copy()
        weighting = model.checked_weighting()
        both = weighting.of_rows(found, distances), weighting.of(distances)
        weights, shares = (each / each.sum(axis=1)[:, None] for each in both)
        return Votes(queries, predictor.training[found], weights, shares)

    def _searcher(self, predictor: Predictor) -> NeighbourModel:
        if isinstance(model := predictor.model, NeighbourModel):
            return model
        X = predictor.place(predictor.space.inputs[predictor.training])
        return KNeighborsRegressor(min(LOCAL_NEIGHBOURS, len(X) - 1) or 1).fit(X, X[:, 0])

    def neighbours(self, queries: Rows, count: int) -> tuple[Rows, Floats]:
        """Return each query's weightiest rows of the space, and their shares of its vote."""
        votes = [*self.votes(queries)]
        count = min(count, *(v.rows.shape[1] for v in votes))  # a small fold may have fewer
        parts = ((v.queries, v.rows[:, :count], v.weights[:, :count]) for v in votes)
        order, rows, weights = map(np.concatenate, zip(*parts, strict=True))
        return rows[np.argsort(order)], weights[np.argsort(order)]

    def reasons(self, queries: Rows) -> list[list[Reason]]:
        """Name the values that move each prediction most from what an average value would give."""
        sources = self._candidates
        effects = self._effects(queries, sources)
        columns = [self.result.space.columns[source] for source in sources]
        fitted = self.result.space.dataset.flattened
        cells = (
            match_columns(self.other, fitted, columns)
            if self.other is not None
            else [fitted.columns[at] for at in columns]
        )

        def reason(row: int, at: int, effect: float) -> Reason:
            size: str | Message = ("+" if effect > 0 else "") + PLAIN(effect)
            if isinstance(self.result, KnnResult):
                n = f"{100 * effect:+.0f}".replace("-", "−")
                size = Message("{n} point", n=n) if n[1:] == "1" else Message("{n} points", n=n)
            name, value = fitted.names[columns[at]], cell_in_words(cells[at], row)
            words = Message("{name} = {value} ({effect})", name=name, value=value, effect=size)
            return Reason(columns[at], words)

        floor = 0.005 if isinstance(self.result, KnnResult) else 0
        largest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :MOST_REASONS].tolist()
        rows = zip(self.places[queries].tolist(), largest, effects.tolist(), strict=True)
        return [
            [
                reason(row, at, own[at])
                for at in best
                if abs(own[at]) > max(floor, LEAST_EFFECT * abs(own[best[0]]))
            ]
            for row, best, own in rows
        ]

    @cached_property
    def _candidates(self) -> list[int]:
        """Each column costs a search, so of many only those that move some known rows are tried."""
        sources = np.unique(self.result.space.recipe.sources)
        if len(sources) > CANDIDATES:
            known = self.result.training
            trial = known[:: 1 + len(known) // TRIAL_ROWS]
            effects = Queries.own(self.result)._effects(trial, sources.tolist())
            sources = sources[np.argsort(-np.square(effects).sum(axis=0), kind="stable")]
        return [*map(int, sources[:CANDIDATES])]

    def _effects(self, queries: Rows, sources: Sequence[int]) -> Floats:
        """For classes, they are on the rarer one of two, and else on the one that wins the vote."""
        result, y, asked = self.result, self.result.examples.y, np.zeros(len(self.inputs), int)
        answers = np.empty((len(queries), 1 + len(sources)))
        for at, source in enumerate([None, *sources]):
            for votes in self.votes(queries, source):
                values = y[votes.rows]
                if isinstance(result, KnnResult):
                    if source is None:
                        rarer = rarer_class(result)
                        asked[votes.queries] = _winners(values, votes) if rarer is None else rarer
                    values = values == asked[votes.queries, None]
                answers[np.searchsorted(queries, votes.queries), at] = votes.mean(values)
        return answers[:, :1] - answers[:, 1:]


def rarer_class(result: KnnResult) -> int | None:
    """Return the code of the rarer class, if there are just two. Of equals it is the later."""
    classes = result.model.classes_[::-1]
    sizes = np.bincount(result.space.codes[result.training])[classes]
    return int(classes[sizes.argmin()]) if len(classes) == 2 else None


def _winners(classes: Rows, votes: Votes) -> Rows:
    """A tie goes to the class with the nearest member, as it does in the prediction."""
    rows = zip(classes, votes.weights, strict=True)
    return np.array([own[np.bincount(own, weights)[own].argmax()] for own, weights in rows])


def cell_in_words(column: Column, row: int) -> str | Message:
    text = column.text_at(row)
    if text and isinstance(column.cells, NumberCells) and not column.cells.whole:
        text = f"{column.cells.values[row]:.6g}"
    return shortened(" ".join(text.split()), 40) or Message("(blank)")


@dataclass(frozen=True, eq=False)
class Ranges:
    """Normalised conformal intervals: wider where a row's neighbours were predicted badly."""

    result: RegressionResult
    errors: Floats  # of each known row, predicted without its own answer
    factor: float  # times a row's difficulty, this is the half-width that holds `COVERAGE`
    coverage: float  # of known rows, each by the factor that the other four fifths give

    @classmethod
    def of(cls, result: RegressionResult) -> Self:
        errors, known = np.abs(result.predicted - result.examples.y), result.training
        rows = np.sort(np.random.default_rng(0).permutation(known)[:CALIBRATION_ROWS])
        ratios = errors[rows] / _difficulty(Queries.own(result), rows, errors).clip(1e-300)
        fifths = np.arange(len(rows)) % 5
        held = [ratios[fifths == at] <= _factor(ratios[fifths != at]) for at in np.unique(fifths)]
        return cls(result, errors, _factor(ratios), float(np.concatenate(held).mean()))

    def around(self, queries: Queries, predicted: Floats) -> tuple[Floats, Floats]:
        reach = self.factor * _difficulty(queries, np.arange(len(predicted)), self.errors)
        floor = 0 if np.nanmin(self.result.examples.y) >= 0 else -np.inf  # as for a price
        return np.maximum(predicted - reach, np.minimum(predicted, floor)), predicted + reach


def _factor(ratios: Floats) -> float:
    return float(np.quantile(ratios, COVERAGE, method="higher"))


def _difficulty(queries: Queries, rows: Rows, errors: Floats) -> Floats:
    """Return the neighbours' weighted mean error, plus a tenth of the mean error."""
    found = np.empty(len(rows))
    for votes in queries.votes(rows):
        found[np.searchsorted(rows, votes.queries)] = votes.mean(errors[votes.rows])
    return np.asarray(found + 0.1 * np.nanmean(errors))
