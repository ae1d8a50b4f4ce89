"""Scaling and filling: from a table's own units to the numbers that a model sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from nearfield.arrays import Floats, Mask, as_matrix
from nearfield.estimator import Transformer
from nearfield.messages import InputError
from nearfield.parallel import map_chunks, map_items

ScaleKind: TypeAlias = Literal["none", "standard", "range"]

SCALES = ("auto", *get_args(ScaleKind))
# Past this ratio of deviations a few columns drown the rest. It scales wine and penguins, and
# leaves alone iris, digits and map coordinates, which standardising would harm.
UNEVEN = 15.0
FLAG_DEVIATION = 0.5  # of a 0/1 column that is evenly split
SAMPLE_ROWS = 50_000  # enough to tell a column's shape
SKEWED = 2.0  # the skewness past which an amount goes on a log scale
FEW_VALUES = 5  # with no more different values than this, a column is a count or a grade
OUTLYING = 5.0  # widths of a column's middle nine tenths; values further out do not set the scale
_COST = 16  # of one cell, so that a chunk's temporary arrays stay in the cache


@dataclass(frozen=True, eq=False)
class Spread:
    """Each column's figures, with NaN ignored. A constant one has a deviation of exactly 0."""

    mean: Floats
    deviation: Floats
    lowest: Floats
    highest: Floats
    is_flag: Mask  # the column holds 0, 1 and nothing else

    @classmethod
    def of(cls, X: Floats) -> Self:
        def ends(start: int, stop: int) -> Floats:
            columns = X[start:stop].T.copy()
            return np.array([np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)])

        found = np.concatenate(map_chunks(ends, len(X), _COST * X.shape[1]))
        lowest, highest = np.nan_to_num([np.fmin.reduce(found), np.fmax.reduce(found)])
        width = np.where(highest > lowest, highest - lowest, 1.0)

        def moments(start: int, stop: int) -> Floats:
            # Within 0 to 1, an offset cancels no digits and a square cannot underflow.
            shares = X[start:stop].T.copy()
            shares -= lowest[:, None]
            shares /= width[:, None]
            known = shares == shares
            count = np.count_nonzero(known, axis=1) if not known.all() else stop - start
            np.fmax(shares, 0.0, out=shares)
            inner = ((shares > 0) & (shares < 1)).any(axis=1)
            mean = shares.sum(axis=1) / np.maximum(count, 1)
            shares -= mean[:, None]
            shares *= known
            squares = np.square(shares, out=shares).sum(axis=1)
            return np.array(np.broadcast_arrays(count, mean, squares, inner))

        chunks = map_chunks(moments, len(X), _COST * X.shape[1])
        counts, means, squares, inner = np.stack(chunks, axis=1)
        count = np.maximum(counts.sum(axis=0), 1)
        mean = (counts * means).sum(axis=0) / count
        variance = (squares + counts * (means - mean) ** 2).sum(axis=0) / count
        is_flag = (lowest == 0) & (highest == 1) & ~inner.any(axis=0)
        return cls(lowest + mean * width, np.sqrt(variance) * width, lowest, highest, is_flag)

    @classmethod
    def of_columns(cls, columns: Sequence[Floats]) -> Self:
        """Measure a few columns at a time, so that a long table is never copied whole."""
        step = max(2, 4_000_000 // len(columns[0]))
        starts = range(0, len(columns), step)
        parts = [vars(cls.of(np.array(columns[at : at + step]).T)) for at in starts]
        return cls(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


@dataclass(frozen=True, eq=False)
class Scaling:
    """A fitted scaling: `(X with NaN replaced by fill − offset) / unit`."""

    kind: ScaleKind
    offset: Floats
    unit: Floats
    fill: Floats | None = None  # in the data's own units

    def transform(self, X: Floats) -> Floats:
        """Return rows in model units: `X` itself when there is nothing to do."""
        is_identity = not self.offset.any() and (self.unit == 1).all()
        if is_identity and (self.fill is None or not np.isnan(X).any()):
            return X
        out = np.empty(X.shape)
        rows, scaled = np.atleast_2d(X, out)

        def scale(start: int, stop: int) -> None:
            piece, into = rows[start:stop], scaled[start:stop]
            if self.fill is not None:
                piece = np.where(np.isnan(piece), self.fill, piece)
            np.divide(np.subtract(piece, self.offset, out=into), self.unit, out=into)

        map_chunks(scale, len(rows), _COST * rows.shape[1])
        return out

    def inverse_transform(self, X: Floats) -> Floats:
        """Return new rows in the data's own units."""
        return X * self.unit + self.offset


def automatic_scale(spread: Spread) -> ScaleKind:
    """Standardise where the largest deviation is over 15 times their lower quartile.

    A 0/1 column's deviation tells how rare a class is, not what unit it is in. So however many
    there are, they count as one evenly split column, and cannot hide uneven measurements.
    """
    measured = spread.deviation[(spread.deviation > 0) & ~spread.is_flag]
    groups = [measured, np.append(measured, FLAG_DEVIATION)] if spread.is_flag.any() else [measured]
    uneven = any(
        len(group) and group.max() > UNEVEN * np.quantile(group, 0.25, method="lower")
        for group in groups
    )
    return "standard" if uneven else "none"


class Preparation(Transformer):
    """Scale each column, and optionally fill its missing values.

    Parameters
    ----------
    scale : {"auto", "none", "standard", "range"}
        "standard" gives mean 0 and deviation 1, and "range" gives 0 to 1. "auto" standardises
        only where the columns' deviations are very uneven. A constant column is scaled to 0.
    fill : {None, "median"}
        None lets NaN pass through, and "median" puts the column's median in its place.

    Attributes
    ----------
    scaling_ : Scaling
        Each column's offset, unit and fill. Fitting ignores NaN.
    """

    _estimator_type = "transformer"
    scaling_: Scaling

    def __init__(self, scale: str = "auto", fill: str | None = None) -> None:
        self.scale = scale
        self.fill = fill

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        if not isinstance(self.scale, str) or self.scale not in SCALES:
            raise InputError(
                "Unknown scale {name!r}. Choose from: {choices}.",
                name=self.scale,
                choices=", ".join(SCALES),
            )
        if self.fill not in (None, "median"):
            raise InputError("Unknown fill {name!r}. Use None or 'median'.", name=self.fill)
        matrix = as_matrix(X, allow_missing=True)
        spread = Spread.of(matrix)
        kind = automatic_scale(spread) if self.scale == "auto" else cast(ScaleKind, self.scale)
        offset, unit = {
            "none": (np.zeros_like(spread.mean), np.ones_like(spread.mean)),
            "standard": (spread.mean, spread.deviation),
            "range": (spread.lowest, spread.highest - spread.lowest),
        }[kind]
        fill = np.array(map_items(median_of, list(matrix.T))) if self.fill else None
        self.scaling_ = Scaling(kind, offset, np.where(unit > 0, unit, 1.0), fill)
        self._remember_columns(X, matrix)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        matrix = self._checked_query(X, allow_missing=True)
        return self._as_output(self.scaling_.transform(matrix), X)

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        return self.fit(X).transform(X)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        matrix = self._checked_query(X, allow_missing=True)
        return self.scaling_.inverse_transform(matrix)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def median_of(column: Floats) -> float:
    """Ignore NaN. A column with nothing else gets 0."""
    known = column[~np.isnan(column)]
    return float(np.median(known, overwrite_input=True)) if len(known) else 0.0


def sample_of(values: Floats) -> Floats:
    """Return the known values, or a fixed sample of very many."""
    if len(values) > SAMPLE_ROWS:
        sample = values[np.random.default_rng(0).integers(len(values), size=SAMPLE_ROWS)]
        values = values if np.isnan(sample).all() else sample
    return values[~np.isnan(values)]


def is_skewed(values: Floats) -> bool:
    """Whether these are amounts with a long tail of large values."""
    sample = sample_of(values)
    if len(np.unique(sample)) <= FEW_VALUES or np.nanmin(values) < 0:
        return False
    centred = (sample - sample.mean()) / sample.max()
    skewness = np.mean(centred * centred * centred) / np.mean(centred * centred) ** 1.5
    return bool(skewness > SKEWED)


def without_outliers(values: Floats) -> Floats:
    """Return a column with its outliers blank: the same array, if it has none."""
    if not len(sample := sample_of(values)):
        return values
    low, high = np.quantile(sample, (0.05, 0.95), method="nearest")
    is_far = (values < low - OUTLYING * (high - low)) | (values > high + OUTLYING * (high - low))
    return np.where(is_far, np.nan, values) if high > low and is_far.any() else values
