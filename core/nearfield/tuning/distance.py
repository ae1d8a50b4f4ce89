"""Learning how much each column should count in the distance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nearfield import kernels
from nearfield.arrays import Floats, Mask, Rows, as_matrix
from nearfield.estimator import Transformer, seed_entropy
from nearfield.messages import InputError
from nearfield.neighbors.targets import as_columns, as_targets, number_classes, unit_of
from nearfield.parallel import map_chunks

# Minimising a smooth function by limited-memory BFGS (Nocedal, 1980).


LONGEST_STEP = 2.0  # in any one coordinate
LEAST_GAIN = 1e-4  # as a share of the value
HALVINGS = 6


def minimise(function: Callable[[Floats], tuple[float, Floats]], x: Floats, steps: int) -> Floats:
    """Descend from `x`. `function` returns its value and its gradient."""
    value, gradient = function(x)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(steps):
        step = _direction(gradient, history)
        step /= max(1.0, np.abs(step).max() / LONGEST_STEP)
        for _ in range(HALVINGS):
            lower, slope = function(x + step)
            if lower <= value + 1e-4 * (gradient @ step):
                break
            step /= 2
        else:
            break
        if step @ (slope - gradient) > 1e-12:  # else the curvature would not be positive
            history.append((step, slope - gradient))
        has_settled = value - lower <= LEAST_GAIN * abs(value)
        x, value, gradient = x + step, lower, slope
        if has_settled:
            break
    return x


def _direction(gradient: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    """Apply the inverse curvature that past steps, and the gradient's changes over them, imply."""
    if not history:
        return -gradient / max(float(np.linalg.norm(gradient)), 1e-12)
    direction, lengths = -gradient, []
    for step, change in reversed(history):
        lengths.append(step @ direction / (step @ change))
        direction -= lengths[-1] * change
    step, change = history[-1]
    direction *= step @ change / (change @ change)
    for (step, change), length in zip(history, reversed(lengths), strict=True):
        direction += step * (length - change @ direction / (step @ change))
    return direction


# The rows that tuning learns from.


@dataclass(frozen=True, eq=False)
class TuningSample:
    """Rows in random order, so that the first few are a sample too."""

    X: Floats
    targets: Floats  # class numbers, or numbers with a deviation of 1
    classes: int  # 0 for numbers
    balanced: bool  # whether each class counts the same, however many rows it has

    @classmethod
    def of(
        cls,
        X: Floats,
        y: NDArray[Any],
        most: int,
        *,
        are_classes: bool,
        balanced: bool = False,
        seed: int | None = 0,
    ) -> "TuningSample":
        """Draw at most `most` rows. Where classes count the same, rare ones tend to come first."""
        turns, balanced = (
            np.random.default_rng(seed).exponential(size=len(X)),
            balanced and are_classes,
        )
        rows = np.argsort(turns * np.bincount(y)[y] if balanced else turns, kind="stable")[:most]
        if are_classes:
            classes, numbers = np.unique(y[rows], return_inverse=True)
            return cls(X[rows], numbers.astype(float), len(classes), balanced)
        centred = (y[rows] - np.median(y[rows])) / unit_of(y[rows])
        return cls(X[rows], centred / (centred.std() or 1.0), 0, False)

    def importance(self, count: int) -> Floats:
        """Return what each of the first `count` rows counts for. The sum is 1."""
        targets = self.targets[:count]
        if not self.balanced:
            return np.full(len(targets), 1 / len(targets))
        labels = targets.astype(np.int64)
        weights = 1 / np.bincount(labels)[labels]
        return np.asarray(weights / weights.sum())

    def queries(self, most: int) -> Rows:
        return np.arange(min(most, len(self.X)))


# Learning how much each column should count in the distance.


MOST_ROWS, MOST_QUERIES, FEWEST_QUERIES, STEPS = 2000, 600, 200, 20
STEP_WORK = 120_000_000  # gaps measured in a step: past 100 columns there are fewer queries
MOST_CLASSES = 20  # whole numbers with more values than this are taken for amounts

# The weights start alike, and each penalty is worth about this many queries. So few rows leave
# the weights nearly equal, and many rows set them free. The figures lie on a broad plateau:
# on 37 public tables, half or twice the penalties moved the mean scores by under a point.
SPREAD_PENALTY = 3.0  # on a column's log weight, from the mean; it grows linearly when far off
SHARPNESS_PENALTY = 5.0  # on that mean, as a sharp distance would learn each row by heart
NUMBERS_PENALTY = 0.3  # the share of those for squared errors, which are smaller than log losses
LEVEL_FREEDOM = 0.5  # how far a category's levels may stray from their column's log weight
START = 3.0  # over the root of the number of columns
MISMATCH = 1.5  # deviations that two different levels are apart, to begin with


def learn_weights(sample: TuningSample, sources: Rows) -> Floats:
    """Return a factor for each column of the sample, to three figures.

    `sources` gives the same number to columns that encode one category.
    """
    X, module = sample.X[:MOST_ROWS], kernels.neighbors.tuning
    sources = np.unique(sources, return_inverse=True)[1]
    widths = np.bincount(sources)
    units, count = _units(X, widths[sources] > 1), len(widths)
    padding = (0, -len(X) % module.STRIDE)
    scaled = ((X - np.median(X, axis=0)) / units).T
    columns = np.ascontiguousarray(np.pad(scaled, ((0, 0), padding)), np.float32)
    targets = np.pad(sample.targets[: len(X)], padding).astype(np.float32)
    queries = sample.queries(min(MOST_QUERIES, max(FEWEST_QUERIES, STEP_WORK // X.size)))
    shares = sample.importance(len(queries))
    strength = (1.0 if sample.classes else NUMBERS_PENALTY) / len(queries)
    freedom = LEVEL_FREEDOM * (widths[sources] > 2)

    def weights_at(x: Floats) -> Floats:
        """`x` holds a log weight for each source, and then each column's step away from that."""
        return np.asarray(START / np.sqrt(count) * np.exp(x[sources] + freedom * x[count:]))

    def objective(x: Floats) -> tuple[float, Floats]:
        weights = weights_at(x)
        fixed = columns, targets, len(X), bool(sample.classes), weights.astype(np.float32)

        def part(start: int, stop: int) -> Floats:
            found, scratch = np.zeros(len(weights) + 1), np.empty((2, len(targets)), np.float32)
            found[0] = module.distance_loss(
                *fixed, queries[start:stop], shares[start:stop], scratch, found[1:]
            )
            return found

        total = np.sum(map_chunks(part, len(queries), columns.size / 8), axis=0)
        pulls, (penalty, push) = total[1:] * weights, _penalty(x[:count], x[count:])
        gradient = np.concatenate([np.bincount(sources, pulls), freedom * pulls])
        return total[0] + strength * penalty, gradient + strength * push

    x = np.zeros(count + len(sources))
    if len(X) > 2 and np.ptp(sample.targets):
        x = minimise(objective, x, STEPS)
    return np.array([float(f"{weight:.3g}") for weight in weights_at(x) / units])


def _units(X: Floats, is_level: Mask) -> Floats:
    """Start from columns that count alike. A rare flag, or a rare value, is not blown up."""
    lowest, highest = X.min(axis=0), X.max(axis=0)
    ranges, is_flag = highest - lowest, (np.equal(X, lowest) | np.equal(X, highest)).all(axis=0)
    units = np.where(is_flag, ranges / MISMATCH, np.maximum(X.std(axis=0), ranges / 8))
    units = np.where(is_level, 2 * ranges / MISMATCH, units)  # two of a category's columns differ
    return np.where(units > 0, units, units.max() or 1.0)


def _penalty(logs: Floats, levels: Floats) -> tuple[float, Floats]:
    """Return the cost of straying from equal weights, and its gradient."""
    mean = logs.mean()
    roots = np.hypot(1, logs - mean)
    slopes = (logs - mean) / roots
    cost = 2 * SPREAD_PENALTY * np.sum(roots - 1) + SHARPNESS_PENALTY * len(logs) * mean**2
    push = SPREAD_PENALTY * (slopes - slopes.mean()) + SHARPNESS_PENALTY * mean
    return float(cost + levels @ levels), 2 * np.concatenate([push, levels])


class LearnedDistance(Transformer):
    """Stretch the columns that tell the targets apart, and shrink those that do not.

    Put it before a neighbour model with `metric="manhattan"`. The columns need no scaling.

    target: "classes", "numbers", or "auto", which takes text and whole numbers with at most 20
        different values for classes.
    sources: a number for each column, the same for the one-hot columns of one category.
        None makes each column its own source.
    random_state: the seed of the sample, where there are more than 600 rows.

    Fitting sets `weights_`, the factor by which `transform` multiplies each column.
    """

    _estimator_type = "transformer"
    weights_: Floats

    def __init__(
        self,
        target: str = "auto",
        *,
        sources: ArrayLike | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.target = target
        self.sources = sources
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        matrix = as_matrix(X)
        given = as_columns(y, len(matrix))
        if given.shape[1] > 1:
            raise InputError("This needs one target column, but y had several. Fit on one.")
        sources = np.arange(matrix.shape[1]) if self.sources is None else np.asarray(self.sources)
        if sources.shape != matrix.shape[1:]:
            raise InputError("sources must hold one number for each column of X.")
        are_classes = self._are_classes(given[:, 0])
        targets = (
            number_classes(given[:, 0])[1] if are_classes else as_targets(y, len(matrix))[:, 0]
        )
        seed = seed_entropy(self.random_state)
        sample = TuningSample.of(matrix, targets, MOST_ROWS, are_classes=are_classes, seed=seed)
        self.weights_ = learn_weights(sample, sources)
        self._remember_columns(X, matrix)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return self._as_output(self._checked_query(X) * self.weights_, X)

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Floats:
        return self.fit(X, y).transform(X)

    def _are_classes(self, y: NDArray[Any]) -> bool:
        if self.target not in ("auto", "classes", "numbers"):
            raise InputError(
                "Unknown target {name!r}. Use 'auto', 'classes' or 'numbers'.", name=self.target
            )
        if self.target != "auto":
            return self.target == "classes"
        if y.dtype.kind not in "iuf":
            return True
        return bool((y == np.round(y)).all()) and len(np.unique(y)) <= MOST_CLASSES

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
