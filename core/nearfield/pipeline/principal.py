"""Principal components: the plane that shows the most of the data's variance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats
from nearfield.parallel import map_chunks
from nearfield.pipeline.scaling import Spread

# The plane through feature space that the canvas shows.


@dataclass(frozen=True, eq=False)
class Plane:
    """The points `origin + x * axes[0] + y * axes[1]`.

    The two axes are orthonormal. With one feature, the second axis is zero.
    """

    origin: Floats  # [features]
    axes: Floats  # [2, features]

    @classmethod
    def of_columns(cls, through: Floats, columns: tuple[int, ...]) -> "Plane":
        """Return the plane of one or two columns, with the others held at `through`."""
        origin, axes = through.copy(), np.zeros((2, len(through)))
        for axis, column in enumerate(columns):
            origin[column], axes[axis, column] = 0.0, 1.0
        return cls(origin, axes)

    @property
    def is_whole_space(self) -> bool:
        """Whether x and y simply are the two features, in order."""
        return np.array_equal(self.axes, np.eye(2)) and not self.origin.any()

    def lift(self, xy: Floats) -> Floats:
        """Return the feature rows at these places on the plane."""
        rows: Floats = self.origin + xy[:, :1] * self.axes[0] + xy[:, 1:] * self.axes[1]
        return rows

    def project(self, X: Floats) -> Floats:
        """Return the nearest place on the plane to each row."""
        return X if self.is_whole_space else (X - self.origin) @ self.axes.T


# Principal components: the plane that shows the most of the data's variance.


# Up to this width the whole covariance matrix is cheaper than searching for a subspace.
_NARROW = 256
_SUBSPACE = 32
_ROUNDS = 8
_SAMPLED_CELLS = 8_000_000


@dataclass(frozen=True, eq=False)
class PrincipalPlane:
    plane: Plane
    explained: tuple[float, float]  # each axis's share of the variance of all rows


def principal_plane(X: Floats) -> PrincipalPlane:
    """Return the first two components of rows without NaN. An axis's largest weight is positive.

    Past 256 columns they are sought within a subspace found from a fixed sample of the rows.
    """
    width = X.shape[1]
    spread = Spread.of(X) if len(X) else None
    if spread is None or not spread.deviation.any():
        origin = np.zeros(width) if spread is None else spread.mean
        return PrincipalPlane(Plane(origin, np.eye(2, width)), (0.0, 0.0))
    unit = float(spread.deviation.max())

    def centred(rows: Floats) -> Floats:
        return (rows - spread.mean) / unit

    basis = leading_subspace(X, centred, _SUBSPACE) if width > _NARROW else None

    def scatter(start: int, stop: int) -> Floats:
        rows = centred(X[start:stop]) if basis is None else centred(X[start:stop]) @ basis
        return rows.T @ rows

    # One thread, as the matrix product brings its own.
    scatters = map_chunks(scatter, len(X), 4 * width, n_jobs=1)
    variances, vectors = np.linalg.eigh(sum(scatters[1:], scatters[0]) / len(X))
    leading = (vectors if basis is None else basis @ vectors).T[::-1][:2]
    axes, shares = np.zeros((2, width)), np.zeros(2)
    for index, axis in enumerate(leading):
        # Rounded, so that the last bit does not choose between equal weights.
        axes[index] = axis * np.sign(axis[np.abs(axis).round(9).argmax()])
        shares[index] = variances[-1 - index] / np.square(spread.deviation / unit).sum()
    first, second = shares.clip(0, 1).tolist()
    return PrincipalPlane(Plane(spread.mean, axes), (first, second))


def leading_subspace(X: Floats, centred: Callable[[Floats], Floats], size: int) -> Floats:
    """Return orthonormal columns that span the largest components, by subspace iteration."""
    random, width = np.random.default_rng(0), X.shape[1]
    count = min(len(X), _SAMPLED_CELLS // width)
    sample = centred(X[np.sort(random.choice(len(X), count, replace=False))])

    def stretched(basis: Floats) -> Floats:
        parts = map_chunks(lambda a, b: sample[a:b].T @ (sample[a:b] @ basis), count, width, 1)
        return sum(parts[1:], parts[0])

    basis = random.standard_normal((width, size))
    for _ in range(_ROUNDS):
        basis = np.asarray(np.linalg.qr(stretched(basis)).Q, np.float64)
    return basis
