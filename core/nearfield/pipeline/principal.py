"""Principal components: the plane that shows the most of the data's variance."""

from dataclasses import dataclass

import numpy as np

from nearfield.arrays import Floats
from nearfield.parallel import checkpoint, map_chunks
from nearfield.pipeline.scaling import Spread

_NARROW = 256  # up to this width the whole covariance matrix is cheaper than a subspace
_SUBSPACE, _ROUNDS, _SAMPLED_CELLS = 32, 8, 8_000_000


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


@dataclass(frozen=True, eq=False)
class PrincipalPlane:
    plane: Plane
    explained: tuple[float, float]  # each axis's share of the variance of all rows


def principal_plane(X: Floats) -> PrincipalPlane:
    """Return the first two components of rows without NaN. An axis's largest weight is positive.

    Past 256 columns they are sought within a subspace found from a fixed sample of the rows.
    """
    width = X.shape[1]
    spread = Spread.of(X)
    if not spread.deviation.any():
        return PrincipalPlane(Plane(spread.mean, np.eye(2, width)), (0.0, 0.0))
    unit = float(spread.deviation.max())
    basis = leading_subspace(X, spread.mean, _SUBSPACE) if width > _NARROW else None

    def scatter(start: int, stop: int) -> Floats:
        rows = (X[start:stop] - spread.mean) / unit
        rows = rows if basis is None else rows @ basis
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


def leading_subspace(X: Floats, mean: Floats, size: int) -> Floats:
    """Return orthonormal columns that span the largest components, by subspace iteration."""
    random, width = np.random.default_rng(0), X.shape[1]
    count = min(len(X), _SAMPLED_CELLS // width)
    sample = X[np.sort(random.choice(len(X), count, replace=False))] - mean
    sample /= np.abs(sample).max() or 1.0
    basis = random.standard_normal((width, size))
    for _ in range(_ROUNDS):
        checkpoint()
        basis = left_singular_vectors(sample.T @ left_singular_vectors(sample @ basis))
    if basis.shape[1] < 2:  # rows on a line still need a plane
        return np.asarray(np.linalg.qr(np.column_stack([basis, np.eye(width, 2)])).Q, np.float64)
    return basis


def left_singular_vectors(tall: Floats) -> Floats:
    """Return them from the largest down to a millionth of it, by the Gram matrix.

    LAPACK's QR and SVD start their threads for each column, and so take 17 times as long when
    the cores are busy.
    """
    squares, vectors = np.linalg.eigh(tall.T @ tall)
    kept = np.flatnonzero(squares > 1e-12 * squares.max(initial=0))[::-1]
    found: Floats = tall @ (vectors[:, kept] / np.sqrt(squares[kept]))
    return found
