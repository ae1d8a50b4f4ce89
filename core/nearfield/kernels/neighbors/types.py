"""What the neighbour kernels take from the layers above. Importing this does not import numba."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nearfield.arrays import Floats, Labels, Rows

Singles = NDArray[np.float32]

UNIFORM, INVERSE, GAUSSIAN, EXPONENTIAL, CUSTOM = range(5)  # how neighbours are weighted
OPENED, PRUNED, SCANNED = range(3)  # what a search did at a node
RAMP, SQUASHED, GAP = range(3)  # how a column becomes an input of the learned distance
DIMENSIONS = 16  # of a learned place
UNDECIDED = -1  # a grid point that the tiles leave to an ordinary search

# The columns of `Tree.nodes`. Nodes are in preorder: the first child of node i is i + 1, and the
# second is i + SECOND, which is 0 for a leaf. FLAT is 1 where all the node's rows are equal.
START, STOP, SECOND, DEPTH, COLUMN, FIRST_ROW, FLAT = range(7)
NODE_FIELDS = 7

PADDING = 16  # spare values after an array that is read in pairs of vectors
BLOCK = 64  # rows measured at once: one for each bit of a mask
POWER_SHIFT = 46  # a table of powers has a step for each value of a float's top six mantissa bits


class BoundedMetric(NamedTuple):
    """A metric, with the cheap bounds that spare most exact distances."""

    code: int
    p: float
    guide: int  # the code of a metric that vectors can compute and that is never the greater
    powers: Floats  # for Minkowski, a bound under t ** p as t falls from 1 to 0


class Tree(NamedTuple):
    """A kd-tree, or a ball tree if it has `radii`."""

    X: Floats
    rows: Rows  # a node holds rows[START:STOP]
    points: Floats  # flat: those rows' values, each leaf stored column by column
    nodes: Rows
    lower: Floats  # [nodes, columns]: the corners of the tightest box
    upper: Floats
    centres: Floats
    radii: Floats


class Traversal(NamedTuple):
    """The working space of a search."""

    nodes: Rows  # the stack of nodes still to visit
    bounds: Floats  # nothing in such a node is nearer than this
    measured: Floats  # the guide's values for one block


class QueryBatch(NamedTuple):
    """Queries that walk a tree together, and their shortlists."""

    queries: Floats
    narrow: NDArray[np.float32]  # the same
    sizes: Floats  # the sum of each query's absolute values
    homes: Rows  # the leaf that each falls into, which it searches first
    left_out: Rows
    rdists: Floats
    rows: Rows


class SharedTraversal(NamedTuple):
    """The stack of nodes still to visit, each with the queries that may need it."""

    nodes: Rows
    counts: Rows
    members: Rows  # [stack, queries]
    bounds: Floats  # likewise: nothing in the node is nearer to that query than this


class SearchLog(NamedTuple):
    """Where a tree search records its first steps, as many as there is room for."""

    events: Rows  # [steps, 3]: what was done, at which node, and the distances computed so far
    rdists: Floats  # [steps, k]: the shortlist after the step
    rows: Rows


class NarrowRows(NamedTuple):
    """Rows centred, scaled and narrowed to float32."""

    values: NDArray[np.float32]
    norms: NDArray[np.float32]  # just under each row's squared length


class PendingRows(NamedTuple):
    """For each query, the rows that passed the float32 screen and await an exact distance."""

    rows: Rows
    scores: NDArray[np.float32]
    counts: Rows
    limits: NDArray[np.float32]  # a row passes with a score under this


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


def _record(**fields: type) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


# A rectangle of grid points without its right and top edges, where the sure and the open sites on
# its list end, and the reference point of its bounds.
TILE = _record(left=int, right=int, bottom=int, top=int, sure=int, end=int, x=float, y=float)
BRANCH = _record(node=int, bound=float)
SITE = _record(x=float, y=float, z=float, least=float, most=float, row=int, label=int)
TALLY = _record(least=float, most=float, open=int, listed=bool)  # a class's sure votes, open sites


class Candidates(NamedTuple):
    """The working space for listing a tile's voters."""

    k: int
    sites: Any  # SITE records
    order: NDArray[np.uint32]  # the list, as places in `sites`
    spare: Floats
    tallies: Any  # a zeroed TALLY for each class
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


class Member(NamedTuple):
    """One distance as it is learned. A parameter has three rows: itself, and Adam's two means."""

    rows: Rows  # that it learns from, shuffled as it goes
    matrix: Singles  # [3, inputs × DIMENSIONS]
    gains: Singles  # [3, sources], as logarithms
    average: Singles  # [inputs, DIMENSIONS]: the running average of the matrix times its gains
