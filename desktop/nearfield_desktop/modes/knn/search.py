"""A tree on the canvas, and the search through it as far as the playhead."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.views.probe import unit_ball
from nearfield.analysis.views.projection import Projection
from nearfield.arrays import Floats, Rows
from nearfield.messages import Message
from nearfield.metrics import Claim
from nearfield.neighbors.trace import Action, SearchTrace, TreeShape, tree_shape
from nearfield.neighbors.tree import TreeSearch
from nearfield_desktop.modes.knn.probe import crosshair, with_neighbours, with_probe
from nearfield_desktop.playback import step_at
from nearfield_desktop.render.marks import Ink, Line, Mark
from nearfield_desktop.render.picture import Picture, Snapshot, small_print
from nearfield_desktop.theme import Theme

DEEPEST_DRAWN = 7  # 128 nodes; more would be a grey mesh
MOST_STEPS_DRAWN = 128
RESTING_LEVEL = 2  # of a ball tree, while there is no search
LINE_HEIGHT = 0.6  # half that of a node, where there is one feature
UNSEEN, PRUNED = 150, 45  # the strength of such points
CUT = Message("The neighbours are found. The search was too long to show its later steps.")


def with_tree(snapshot: Snapshot, result: KnnResult, drawn: Picture) -> Picture:
    """Draw a kd-tree's cuts down to some levels, or one level of a ball tree."""
    search = result.model.search_
    if not isinstance(search, TreeSearch):
        return replace(drawn, note=Message("The search is by brute force, which has no tree"))
    drawn = replace(drawn, invitation=Message("Pin the probe to step through the search for it."))
    if not _can_outline(snapshot, result):
        return drawn
    shape = snapshot.memo.call(tree_shape, search)
    if shape.radii is None:
        cuts = snapshot.memo.call(_cuts, shape, snapshot.projection, snapshot.theme)
        return replace(drawn, under=cuts)
    level = min(RESTING_LEVEL, int(shape.depth.max()))
    if trace := result.trace:
        node = trace.steps[step_at(snapshot.position, len(trace.steps))[0]].node
        level = -1 if node is None else int(shape.depth[node])
    nodes = np.flatnonzero(shape.depth == level)[: 2**DEEPEST_DRAWN]
    ink = Ink(snapshot.theme.muted, 1, 0.55)
    outlines = _outlines(snapshot, result, shape, nodes)
    return replace(drawn, under=[Line(outline, ink) for outline in outlines])


def _cuts(shape: TreeShape, projection: Projection, theme: Theme) -> list[Mark]:
    """The earlier a cut, the bolder."""
    height = np.array([[0, -1], [0, 1]]) * LINE_HEIGHT * projection.is_line
    return [
        Line(
            projection.to_canvas(np.array(ends)) + height,
            Ink(theme.text, max(2.4 - 0.5 * depth, 0.8), max(0.85 - 0.12 * depth, 0.35)),
        )
        for depth, *ends in shape.cuts(DEEPEST_DRAWN)
    ]


def with_search(
    snapshot: Snapshot, result: KnnResult, trace: SearchTrace, drawn: Picture
) -> Picture:
    index, _ = step_at(snapshot.position, len(trace.steps))
    step, probed = trace.steps[index], result.pinned
    assert probed is not None
    arguments = (trace, index, result.training, len(result.space.ids))
    drawn = replace(
        drawn,
        points=replace(drawn.points, strength=snapshot.memo.call(_strength, *arguments)),
        under=[*drawn.under, *_nodes_so_far(snapshot, result, trace, index)],
    )
    if step.action is Action.FINISHED:
        drawn = with_probe(snapshot, result, probed, drawn)
    else:
        drawn = with_neighbours(snapshot, result, probed, step.rows, step.bound, drawn)
        cross = crosshair(snapshot, probed, snapshot.theme.surface)
        drawn = replace(drawn, over=[*drawn.over, *cross])
    count = Message(
        "Distances: {n:,}, against {all:,} by brute force", n=step.computed, all=trace.candidates
    )
    level = None
    if trace.shape and trace.shape.radii is not None and step.node is not None:
        depth = trace.shape.depth + 1
        level = Message("Level {n} of {count}", n=depth[step.node], count=depth.max())
    note = small_print(drawn.note if snapshot.projection.is_slice else None, level, count)
    is_cut = step.action is Action.FINISHED and not trace.complete
    return replace(drawn, title=step.title, caption=CUT if is_cut else step.caption, note=note)


def _can_outline(snapshot: Snapshot, result: KnnResult) -> bool:
    """Other metrics' trees lie on a sphere, and a slice would show the nodes as overlapping."""
    return not snapshot.projection.is_slice and result.model.search_.metric.claims(Claim.P_NORM)


def _outlines(snapshot: Snapshot, result: KnnResult, shape: TreeShape, nodes: Rows) -> list[Floats]:
    """Return each node's box or ball: the very shape by which the search prunes it."""
    projection, low, high = snapshot.projection, shape.lower[nodes], shape.upper[nodes]
    if shape.centres is not None and shape.radii is not None:
        centres, radii = shape.centres[nodes], shape.radii[nodes]
        ball = unit_ball(result.model.search_.metric)
        if ball is not None and not projection.is_line:
            pairs = zip(centres, radii, strict=True)
            return [projection.to_canvas(centre + radius * ball[::4]) for centre, radius in pairs]
        low, high = centres - radii[:, None], centres + radii[:, None]
    height = np.array([0, LINE_HEIGHT * projection.is_line])
    corners = np.hstack([projection.to_canvas(low) - height, projection.to_canvas(high) + height])
    return list(corners[:, [(0, 1), (2, 1), (2, 3), (0, 3), (0, 1)]])


def _nodes_so_far(
    snapshot: Snapshot, result: KnnResult, trace: SearchTrace, index: int
) -> list[Mark]:
    """Pruned nodes are grey, measured leaves are tinted, and the step's own node stands out."""
    if trace.shape is None or not _can_outline(snapshot, result):
        return []
    theme, now = snapshot.theme, trace.steps[index]
    kept = {Action.PRUNED, Action.SCANNED}
    if trace.shape.radii is not None:  # balls overlap, so only the end shows any of the past
        kept = {Action.SCANNED} if now.action is Action.FINISHED else set()
    past = (step for step in trace.steps[:index] if step.action in kept)
    steps = [step for step in (*past, now) if step.node is not None][-MOST_STEPS_DRAWN:]
    nodes = np.array([step.node for step in steps], int)
    outlines = _outlines(snapshot, result, trace.shape, nodes)
    marks: list[Mark] = []
    for step, outline in zip(steps, outlines, strict=True):
        colour = theme.muted if step.action is Action.PRUNED else theme.accent
        fill = 0.05 if step.action is Action.VISITED else 0.14
        # An outline on every node would be taken for more cuts.
        marks.append(Line(outline, Ink(colour, 2.4, float(step is now)), fill))
    return marks


def _strength(trace: SearchTrace, index: int, training: Rows, count: int) -> NDArray[np.uint8]:
    """A point is solid once it has been measured, and faint once it has been pruned."""
    assert trace.shape is not None
    strength = np.full(count, UNSEEN, np.uint8)
    for step in trace.steps[: index + 1]:
        if step.node is not None and step.action is not Action.VISITED:
            rows = training[trace.shape.rows(step.node)]
            strength[rows] = PRUNED if step.action is Action.PRUNED else 255
    return strength
