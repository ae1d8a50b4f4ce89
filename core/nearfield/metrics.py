"""Ways to measure distance: the one table of metrics, and the plain arithmetic of each."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property
from numbers import Real
from typing import Literal, Self, TypeAlias

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Rows
from nearfield.kernels import codes
from nearfield.kernels.neighbors.types import POWER_SHIFT, BoundedMetric, NarrowRows
from nearfield.messages import InputError, Message
from nearfield.parallel import map_chunks

SMALLEST_P, LARGEST_P = 0.1, 100.0


def _unchanged(values: Floats) -> Floats:
    return values


@dataclass(frozen=True, eq=False)
class Embedding:
    embed: Callable[[Floats], Floats] = _unchanged  # rows to the points that are compared
    restore: Callable[[Floats], Floats] = _unchanged  # points to rows that embed as they do
    # From a distance between points to that between their rows. It must rise, and may overwrite.
    distance: Callable[[Floats], Floats] = _unchanged
    on_sphere: bool = False  # points have unit length, or are all zero


def unit_rows(X: Floats) -> Floats:
    unit = np.empty_like(X)
    map_chunks(lambda a, b: kernels.distance.normalise(X[a:b], unit[a:b]), len(X), X.shape[1])
    return unit


def _globe_points(X: Floats) -> Floats:
    if X.shape[1] != 2:
        raise InputError(
            "Haversine needs two columns, latitude and longitude, but the number of columns is "
            "{count}. Keep those two, or choose another metric.",
            count=X.shape[1],
        )
    latitude, longitude = X.T
    radius = np.cos(latitude)
    return np.column_stack(
        [radius * np.cos(longitude), radius * np.sin(longitude), np.sin(latitude)]
    )


def _latitude_and_longitude(points: Floats) -> Floats:
    x, y, z = points.T
    return np.stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)], axis=-1)


def _arcs(chords: Floats) -> Floats:
    chords /= 2
    np.arcsin(np.minimum(chords, 1, out=chords), out=chords)
    chords *= 2
    return chords


AS_GIVEN = Embedding()
DIRECTIONS = Embedding(unit_rows, on_sphere=True)
GLOBE = Embedding(_globe_points, _latitude_and_longitude, _arcs, on_sphere=True)


# Takes two arrays that broadcast together, and returns the distances along their last axis.
Formula: TypeAlias = Callable[[Floats, Floats], Floats]
# A rule of `cluster.centres`, or a function from a cluster's points and weights to its centre.
CentreRule: TypeAlias = (
    Literal["mean", "median", "midrange", "powers"] | Callable[[Floats, Floats], Floats]
)


class Claim(Flag):
    """A fast route that suits a metric. Where none is claimed, every distance is computed."""

    NONE = 0
    VECTORS = auto()  # `kernels.distance.fold` computes its reduced distance, many rows at a time
    P_NORM = auto()  # it is a p-norm of the gaps between rows, which cheaper arithmetic can bound
    SQUARES = auto()  # it reduces to squared gaps: for the screens, the cells and running means
    TRIANGLE = auto()  # `kernels.distance.span` makes a true length of it: Elkan and Hamerly
    TREES = auto()  # the search kernels bound it over a box and over a ball
    REGIONS = auto()  # the region kernels bound it over a rectangle of a grid
    SILHOUETTE = auto()  # the silhouette kernel's sums are in proportion to its distances


# The most that the kernels can do for each of their distances.
SUPPORTED = {
    codes.EUCLIDEAN: ~Claim.NONE,
    codes.MANHATTAN: ~Claim.SQUARES,
    codes.CHEBYSHEV: ~Claim.SQUARES,
    codes.MINKOWSKI: Claim.P_NORM | Claim.TRIANGLE | Claim.TREES | Claim.REGIONS,
    codes.COSINE: ~Claim.P_NORM,
}


@dataclass(frozen=True, kw_only=True)
class MetricKind:
    """A named way to measure distance, and the centre and objective that go with it.

    Rows are compared by their reduced distance (`rdist`): the square of the distance for
    `codes.EUCLIDEAN`, and otherwise the distance itself.
    """

    title: Message
    distance: Formula | int  # between embedded rows; an int is the code of a compiled distance
    centre_rule: CentreRule  # it must give a cluster its least objective
    centre: Message  # says what the centre is, and why
    move: Message  # the caption of a move
    objective: Message
    norm: float | None = 1.0  # of the reduced distances, as the objective; None stands for p
    p: float | None = 2.0  # the power that it stands for; None where the caller chooses
    embedding: Embedding = AS_GIVEN
    claims: Claim = Claim.NONE
    aliases: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Keep from the kernels any code or claim that they would mistake for another."""
        supported = Claim.NONE if callable(self.distance) else SUPPORTED.get(self.distance)
        if supported is None:
            raise ValueError(f"No kernel computes a distance with the code {self.distance}.")
        if self.embedding is not AS_GIVEN:
            supported &= ~Claim.P_NORM
            if self.distance != codes.COSINE:  # the one embedding that those kernels know
                supported &= ~(Claim.REGIONS | Claim.SILHOUETTE)
        if unfounded := self.claims & ~supported:
            raise ValueError(f"The kernels cannot honour {unfounded} for this distance.")


METRICS = {
    "euclidean": MetricKind(
        title=Message("Euclidean"),
        distance=codes.EUCLIDEAN,
        centre_rule="mean",
        centre=Message("The centre is the mean: it has the least sum of squared distances."),
        move=Message("Each centre moves to the mean of its points."),
        objective=Message("Sum of squared distances"),
        claims=SUPPORTED[codes.EUCLIDEAN],
        aliases=("l2",),
    ),
    "manhattan": MetricKind(
        title=Message("Manhattan"),
        distance=codes.MANHATTAN,
        centre_rule="median",
        centre=Message("The centre is each column's median: it has the least sum of distances."),
        move=Message("Each centre moves to the median of its points."),
        objective=Message("Sum of distances"),
        p=1.0,
        claims=SUPPORTED[codes.MANHATTAN],
        aliases=("l1", "cityblock"),
    ),
    "chebyshev": MetricKind(
        title=Message("Chebyshev"),
        distance=codes.CHEBYSHEV,
        centre_rule="midrange",
        centre=Message(
            "The centre is each column's midrange: it is nearest to the farthest point."
        ),
        move=Message("Each centre moves to the middle of its points' range."),
        objective=Message("Largest distance"),
        norm=math.inf,
        p=math.inf,
        claims=SUPPORTED[codes.CHEBYSHEV],
    ),
    "minkowski": MetricKind(
        title=Message("Minkowski"),
        distance=codes.MINKOWSKI,
        centre_rule="powers",
        centre=Message(
            "In each column, the centre is the value with the least sum of p-th powers."
        ),
        move=Message("Each centre moves to where the sum of p-th powers is least."),
        objective=Message("p-th root of the sum of p-th powers"),
        norm=None,
        p=None,
        claims=SUPPORTED[codes.MINKOWSKI],
    ),
    "cosine": MetricKind(
        title=Message("Cosine"),
        distance=codes.COSINE,
        centre_rule="mean",
        centre=Message("The centre is the mean direction: only angles from the origin count."),
        move=Message("Each centre turns to the mean direction of its points."),
        objective=Message("Sum of distances"),
        embedding=DIRECTIONS,
        claims=SUPPORTED[codes.COSINE],
    ),
    # The straight line through the globe orders places as the way along its surface does.
    "haversine": MetricKind(
        title=Message("Haversine"),
        distance=codes.EUCLIDEAN,
        centre_rule="mean",
        centre=Message("The centre is the place on the globe above its points' mean position."),
        move=Message("Each centre moves to the middle of its points on the globe."),
        objective=Message("Sum of squared straight-line distances"),
        embedding=GLOBE,
        claims=Claim.VECTORS | Claim.SQUARES | Claim.TRIANGLE | Claim.TREES,
    ),
}


@dataclass(frozen=True)
class Metric:
    """A checked metric, with the plain arithmetic that every fast route must agree with.

    Rows are as the caller gives them. Points are rows that went through `embed`.
    """

    name: str
    p: float

    @classmethod
    def named(cls, name: str, p: float = 2) -> "Metric":
        """Check a name and its p. Minkowski at p = 1, 2 and ∞ is the metric of that name."""
        names = {each: key for key, kind in METRICS.items() for each in (key, *kind.aliases)}
        if not isinstance(name, str) or name not in names:
            raise InputError(
                "Unknown metric {name!r}. Choose from: {choices}.",
                name=name,
                choices=", ".join(METRICS),
            )
        if (fixed := METRICS[names[name]].p) is not None:
            return cls(names[name], fixed)
        if not isinstance(p, Real) or not (SMALLEST_P <= abs(p) <= LARGEST_P or p == math.inf):
            raise InputError(
                "p = {p!r} is not offered. Use 0.1 to 100, −100 to −0.1, or infinity.", p=p
            )
        return cls(next((key for key, kind in METRICS.items() if kind.p == p), name), float(p))

    @property
    def kind(self) -> MetricKind:
        return METRICS[self.name]

    def claims(self, claim: Claim) -> bool:
        """Whether this metric claims all of these fast routes."""
        # A negative p is no true distance. All that holds is that it never falls as a gap grows.
        return claim in self.kind.claims and (self.p > 0 or claim is Claim.REGIONS)

    @property
    def is_compiled(self) -> bool:
        return not callable(self.kind.distance)

    @cached_property
    def code(self) -> int:
        """What kernels take, with `p`."""
        if callable(code := self.kind.distance):
            raise TypeError(f"No kernel computes the metric {self.name}.")
        return code

    @property
    def is_euclidean(self) -> bool:
        """Whether it is the straight line between the rows as given, with all its fast routes."""
        return self.claims(Claim.SQUARES | Claim.P_NORM)

    @property
    def is_slow(self) -> bool:
        """Whether a distance costs tens of operations for each column, as a power does."""
        return not self.claims(Claim.VECTORS)

    @property
    def rdist_is_square(self) -> bool:
        """Whether a reduced distance is just the squared gap between two points."""
        return self.kind.distance == codes.EUCLIDEAN

    @property
    def norm(self) -> float:
        """The objective of k-means is this norm of the rows' reduced distances."""
        return self.kind.norm or self.p

    def embed(self, rows: Floats) -> Floats:
        """Return rows as the points that are compared. For most metrics that is `rows` itself."""
        return self.kind.embedding.embed(rows)

    def restore(self, points: Floats) -> Floats:
        """Return rows that stand for these points."""
        return self.kind.embedding.restore(points)

    def project(self, means: Floats) -> Floats:
        """Return the nearest places to these at which a point can lie."""
        return unit_rows(means) if self.kind.embedding.on_sphere else means

    def directionless(self, points: Floats) -> Rows:
        """Return which points are all zero where they should have unit length."""
        if not self.kind.embedding.on_sphere:
            return np.empty(0, np.int64)
        maybe = np.flatnonzero(points[:, 0] == 0)
        return maybe[~points[maybe].any(axis=1)]

    def rdists(self, A: Floats, B: Floats) -> Floats:
        """Return the reduced distance from each point of `A` to each of `B`, on this thread."""
        out, distance = np.empty((len(A), len(B))), self.kind.distance

        def fill(a: int, b: int) -> None:
            if callable(distance):
                out[a:b] = distance(A[a:b, None], B[None])
            else:
                kernels.distance.rdist_table(distance, self.p, A[a:b], B, out[a:b])

        map_chunks(fill, len(A), 4 * B.size, 1)
        return out

    def distances(self, rdists: Floats) -> Floats:
        """Turn reduced distances into distances, overwriting them."""
        between_points = np.sqrt(rdists, out=rdists) if self.rdist_is_square else rdists
        return self.kind.embedding.distance(between_points)

    def pairwise(self, A: Floats, B: Floats, n_jobs: int | None = None) -> Floats:
        """Return the distance from every row of `A` to every row of `B`."""
        A, B, out = self.embed(A), self.embed(B), np.empty((len(A), len(B)))

        def fill(a: int, b: int) -> None:
            out[a:b] = self.distances(self.rdists(A[a:b], B))

        map_chunks(fill, len(A), 4 * B.size, n_jobs)
        return out


EUCLIDEAN = Metric.named("euclidean")


# The cheaper distances by which the fast routes bound a metric.


@dataclass(frozen=True, eq=False)
class Float32Frame:
    """The shift and scale under which points are narrowed for `kernels.screen`."""

    origin: Floats
    scale: float

    @classmethod
    def of(cls, points: Floats) -> Self:
        """Take medians, so that a few far points cannot use up float32's precision."""
        sample = points[:: 1 + len(points) // 255]
        origin = np.sort(sample, axis=0)[len(sample) // 2]
        sizes = np.sort(np.abs(sample - origin).max(axis=1))
        return cls(origin, 1 / max(float(sizes[len(sizes) // 2] or sizes[-1] or 1.0), 1e-100))

    def narrow(self, points: Floats, tile: int = 1, multiple: int = 1) -> NarrowRows:
        """Store points in tiles, padded to a `multiple` of tiles with points of infinite norm."""
        tiles, columns = -(-len(points) // (tile * multiple)) * multiple, points.shape[1]
        values = np.zeros(tiles * tile * columns, np.float32)
        norms = np.full(tiles * tile, np.inf, np.float32)

        def fill(a: int, b: int) -> None:
            out = values[a * tile * columns :], norms[a * tile :]
            kernels.screen.narrow(points[a * tile : b * tile], self.origin, self.scale, tile, *out)

        map_chunks(fill, tiles, tile * columns, 1)
        return NarrowRows(values, norms)


def radius_code(metric: Metric) -> int:
    """For a metric that claims `TREES`, return the distance in which balls are measured."""
    return codes.EUCLIDEAN if metric.code == codes.COSINE else metric.code


@functools.lru_cache(maxsize=8)
def with_bounds(metric: Metric) -> BoundedMetric:
    """For a metric that claims `TREES`, add the closest bound: a p-norm shrinks as p grows."""
    assert metric.claims(Claim.TREES)
    if metric.code != codes.MINKOWSKI:
        return BoundedMetric(metric.code, metric.p, radius_code(metric), np.zeros(1))
    p = metric.p
    guide = codes.MANHATTAN if p < 1 else codes.EUCLIDEAN if p < 2 else codes.CHEBYSHEV
    steps = np.ones(1).view(np.int64) - (np.arange(1, 4096) << POWER_SHIFT)
    return BoundedMetric(metric.code, p, guide, np.append(steps.view(np.float64) ** p, 0.0))
