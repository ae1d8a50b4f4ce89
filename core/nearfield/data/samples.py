"""The public data sets that come with the app, and seeded made-up ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels
from nearfield.data.limits import check_size
from nearfield.data.reading import read_table
from nearfield.data.reading.photographs import decoded, photo_table
from nearfield.data.table import Column, Role, Table
from nearfield.messages import InputError, Message
from nearfield_resources import FOLDER


@dataclass(frozen=True)
class Sample:
    title: Message
    credit: Message
    file: str  # features, then the class

    def load(self) -> Table:
        table = read_table(FOLDER / "samples" / self.file)
        features: list[Role] = ["feature"] * (len(table.names) - 1)
        return table.with_roles([*features, "label"])


SAMPLES = {
    "iris": Sample(
        Message("Iris flowers"),
        Message("Measured by Edgar Anderson and published by R. A. Fisher (1936)."),
        "iris.csv",
    ),
    "wine": Sample(
        Message("Wines"),
        Message("By M. Forina and others, from the UCI Machine Learning Repository."),
        "wine.csv",
    ),
    "digits": Sample(
        Message("Handwritten digits"),
        Message("By E. Alpaydin and C. Kaynak (1998), from the UCI Machine Learning Repository."),
        "digits.csv",
    ),
}


def balloons() -> Table:
    """Return the sample picture."""
    with (FOLDER / "samples" / "balloons.webp").open("rb") as file:
        return photo_table(decoded(file, "balloons.webp"))


# Made-up points lie on a canvas of 100 by 60. Each is x + iy, so that turning it is a product.
Points: TypeAlias = NDArray[np.complex128]
# A shape places rows of the given classes, and scatters them by the given standard normal points
# times the noise setting.
Shape: TypeAlias = Callable[[Labels, Points, np.random.Generator], Points]

_MIDDLE = 50 + 30j


@dataclass(frozen=True)
class Generator:
    title: Message
    noise: float  # the setting that shows the shape best
    shares: Sequence[int]  # the classes' relative sizes; a single share means no classes
    shape: Shape

    def make(self, size: int, noise: float, seed: int) -> Table:
        """Return `size` shuffled rows. With one seed, more noise spreads the same points wider."""
        if size < 1 or not 0 <= noise <= 1 or seed < 0:
            raise InputError("Give a size from 1, a noise from 0 to 1 and a seed from 0.")
        check_size(size, 3)
        rng = np.random.default_rng(seed)
        pattern = np.repeat(np.arange(len(self.shares), dtype=np.int32), self.shares)
        classes = rng.permutation(pattern[np.arange(size) % len(pattern)])
        scatter = noise * rng.normal(size=2 * size).view(np.complex128)
        points = self.shape(classes, scatter, rng)
        x, y = points.real.round(4), points.imag.round(4)
        columns = [Column.of_numbers("x", x), Column.of_numbers("y", y)]
        if len(self.shares) > 1:
            columns.append(Column.of_classes("label", ascii_uppercase[: len(self.shares)], classes))
        return Table(columns)


def _along(classes: Labels, rng: np.random.Generator) -> Floats:
    """Return places from 0 to 1, spread evenly within each class, so that a curve has no holes."""
    places = np.empty(len(classes))
    for code, count in enumerate(np.bincount(classes)):
        places[classes == code] = (rng.permutation(count) + rng.random(count)) / max(count, 1)
    return places


def _blobs(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    centres = np.array([22 + 40j, 50 + 17j, 77 + 41j]) + rng.uniform(-3, 3, 6).view(np.complex128)
    return np.asarray(centres[classes] + 14 * scatter)


def _unequal_blobs(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    centres, widths = np.array([35 + 30j, 77 + 41j, 80 + 19j]), np.array([27, 9, 6])
    return np.asarray(centres[classes] + widths[classes] * scatter)


def _stretched_blobs(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    lying = rng.normal(0, 13, len(classes)) + 6 * scatter
    return np.asarray(_MIDDLE + 21 * (classes - 1) + lying * np.exp(0.7j))


def _moons(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    upper = 27 * (np.exp(1j * np.pi * _along(classes, rng)) - (0.5 + 0.25j))
    return np.asarray(_MIDDLE + np.where(classes, -upper, upper) + 9 * scatter)


def _rings(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    ring = np.where(classes, 10, 24) * np.exp(2j * np.pi * _along(classes, rng))
    return np.asarray(_MIDDLE + ring + 7 * scatter)


def _spirals(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    outward = np.sqrt(0.01 + 0.99 * _along(classes, rng))  # the root evens out the spacing
    arm = 28 * outward * np.exp(1j * np.pi * (3 * outward + classes))
    return np.asarray(_MIDDLE + arm + 4 * scatter)


def _xor(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    x, y = rng.uniform(1, 44, len(classes)), rng.uniform(1, 26, len(classes))
    corner = (x + 1j * np.where(classes, -y, y)) * np.where(_along(classes, rng) < 0.5, 1, -1)
    return np.asarray(_MIDDLE + corner + 10 * scatter)


def _uniform(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    box = rng.uniform(4, 96, len(classes)) + 1j * rng.uniform(4, 56, len(classes))
    return np.asarray(box + 6 * scatter)


def _wave(classes: Labels, scatter: Points, rng: np.random.Generator) -> Points:
    along = _along(classes, rng)
    y = 23 + 14 * along + 13 * np.sin(3.5 * np.pi * along) + 12 * scatter.imag
    return np.asarray(3 + 94 * along + 1j * y)


GENERATORS = {
    "blobs": Generator(Message("Blobs"), 0.35, (1, 1, 1), _blobs),
    "unequal-blobs": Generator(Message("Unequal blobs"), 0.35, (7, 2, 1), _unequal_blobs),
    "stretched-blobs": Generator(Message("Stretched blobs"), 0.3, (1, 1, 1), _stretched_blobs),
    "moons": Generator(Message("Moons"), 0.3, (1, 1), _moons),
    "rings": Generator(Message("Rings"), 0.25, (2, 1), _rings),
    "spirals": Generator(Message("Spirals"), 0.25, (1, 1), _spirals),
    "xor": Generator(Message("XOR"), 0.15, (1, 1), _xor),
    "uniform": Generator(Message("Uniform noise"), 0.0, (1,), _uniform),
    "wave": Generator(Message("Noisy wave"), 0.3, (1,), _wave),
}
