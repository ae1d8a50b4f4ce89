"""What the neighbour kernels take from the layers above. Importing this does not import numba."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows

Singles = NDArray[np.float32]
Records = NDArray[Any]

UNIFORM, INVERSE, GAUSSIAN, EXPONENTIAL, CUSTOM = range(5)  # how neighbours are weighted
OPENED, PRUNED, SCANNED = range(3)  # what a search did at a node
RAMP, SQUASHED, GAP = range(3)  # how a column becomes an input of the learned distance
DIMENSIONS = 16  # of a learned place
UNDECIDED = -1  # a grid point that the tiles leave to an ordinary search

PADDING = 16  # spare values after an array that is read in pairs of vectors
BLOCK = 64  # rows measured at once: one for each bit of a mask
POWER_SHIFT = 46  # a table of powers has a step for each value of a float's top six mantissa bits


def _record(**fields: type) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# Nodes are in preorder: the first child of node i is i + 1, and the second is i + `second`, which
# is 0 for a leaf. `column` parts the two. A node is `flat` if all its rows are equal.
NODE = _record(start=int, stop=int, second=int, depth=int, column=int, first_row=int, flat=bool)
BRANCH = _record(node=int, bound=float)  # still to be visited: nothing in it is nearer than `bound`


class BoundedMetric(NamedTuple):
    """A metric, with the cheap bounds that spare most exact distances."""

    code: int
    p: float
    guide: int  # the code of a metric that vectors can compute and that is never the greater
    powers: Floats  # for Minkowski, a bound under t ** p as t falls from 1 to 0


class Tree(NamedTuple):
    """A kd-tree, or a ball tree if it has `radii`."""

    X: Floats
    rows: Rows  # a node holds rows[start:stop]
    points: Floats  # flat: those rows' values, each leaf stored column by column
    nodes: Records  # of NODE
    lower: Floats  # [nodes, columns]: the corners of the tightest box
    upper: Floats
    centres: Floats
    radii: Floats


class Shortlists(NamedTuple):
    """Queries, each with the k nearest rows that are known so far."""

    queries: Floats
    left_out: Rows  # the row that each must do without
    rdists: Floats  # [queries, k]
    rows: Rows


class SearchLog(NamedTuple):
    """Where a tree search records its first steps, as many as there is room for."""

    events: Rows  # [steps, 3]: what was done, at which node, and the distances computed so far
    rdists: Floats  # [steps, k]: the shortlist after the step
    rows: Rows


class NarrowRows(NamedTuple):
    """Rows centred, scaled and narrowed to float32."""

    values: Singles
    norms: Singles  # just under each row's squared length


class VoteRules(NamedTuple):
    """The rules of a vote."""

    labels: Labels  # each training row's class
    classes: int
    weighting: int
    width: float
    lowest: bool  # whether a tie goes to the lowest class rather than to the nearest


class RegionGrid(NamedTuple):
    """Ascending grid lines on a plane, and the arrays to fill."""

    xs: Floats
    ys: Floats
    frame: Floats  # [3, features]: the plane's origin and its two axes
    blur: float  # the rounding error of a reduced distance, between the plane and the features
    winners: Labels
    margins: NDArray[np.uint8]  # empty if they are not wanted


# A rectangle of grid points without its right and top edges, where the sure and the open sites on
# its list end, and the reference point of its bounds.
TILE = _record(left=int, right=int, bottom=int, top=int, sure=int, end=int, x=float, y=float)
SITE = _record(x=float, y=float, z=float, least=float, most=float, row=int, label=int)
TALLY = _record(least=float, most=float, open=int, listed=bool)  # a class's sure votes, open sites


class Candidates(NamedTuple):
    """The working space for listing a tile's voters."""

    k: int
    sites: Records  # of SITE
    order: NDArray[np.uint32]  # the list, as places in `sites`
    spare: Floats
    tallies: Records  # a zeroed TALLY for each class
    present: Rows  # the classes on the list


class PointBatch(NamedTuple):
    """The working space for voting at a vector of grid points. Flat arrays hold whole vectors."""

    queries: Floats  # [lanes, features]
    columns: Floats  # a vector for each feature
    rdists: Floats  # one for each listed site
    weights: Floats
    least_k: Floats  # one for each of the k places
    totals: Floats  # one for each class


class Encoding(NamedTuple):
    """An entry for each input: height × (shape((column − origin) / width) − mean).

    A RAMP stops at 0 and 1, SQUASHED is z / √(1 + z²/9), and GAP is 1 where the column is NaN.
    """

    columns: Rows
    sources: Rows
    shapes: Rows
    origins: Floats
    widths: Floats
    heights: Floats
    means: Floats
