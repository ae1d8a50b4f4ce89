"""The working of k-means: the draws of a start, each assignment and move, and Elkan's bounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nearfield import kernels
from nearfield.analysis.kmeans import KMeansResult, objective_name
from nearfield.analysis.rows import clusters_at
from nearfield.arrays import Floats
from nearfield.charts.numbers import Notation, fixed, percent
from nearfield.charts.sketch import Area, Patch, Pigment, Sketch, Spot, Stroke, Text, text_width
from nearfield.cluster.problem import Draw, Step
from nearfield.messages import Message
from nearfield.metrics import Metric
from nearfield.summary.content import Cell, Grid, Quantity, Section
from nearfield.summary.working.writing import Writing

CHANCE, RUNNING = Notation(1, percent=True), Notation(3)
EDGE, TOP, HEIGHT = 14, 26, 26  # of the roulette's strip


def starting(step: Step, writing: Writing) -> Section:
    rows = [
        [str(number), writing.place(centre), writing.name_at(centre) or ""]
        for number, centre in enumerate(step.centres)
    ]
    headings = [Message("Centre"), Message("Place"), Message("On the point")]
    grid = Grid(headings, rows, range(len(rows)))
    return Section(step.title, writing.note(step.caption), grid=grid)


def assigning(result: KMeansResult, index: int, writing: Writing) -> Section:
    step, metric = result.steps[index], result.metric
    labels, before = clusters_at(result, step), clusters_at(result, result.steps[index - 1])
    assert labels is not None
    distances = metric.pairwise(result.space.X, step.centres)
    rows: list[list[Cell]] = [
        [writing.point(row), *map(writing.number, distances[row])] for row in range(len(labels))
    ]
    centres = [
        Message("Centre {n}\n{place}", n=number, place=writing.place(centre))
        for number, centre in enumerate(step.centres)
    ]
    notes = [
        Message("{metric} distance to each centre. The least is marked.", metric=metric.kind.title)
    ]
    if (np.count_nonzero(distances == distances.min(axis=1, keepdims=True), axis=1) > 1).any():
        notes.append(Message("A tie goes to the centre with the lower number."))
    if before is not None:
        moved = writing.names_where(labels != before)
        changed = Message("Points that switched: {names}.", names=moved)
        notes.append(changed if moved else Message("No point changed cluster."))
    marks = {(row, label + 1): label for row, label in enumerate(labels.tolist())}
    grid = Grid([Message("Data point"), *centres], rows, labels.tolist(), marks=marks)
    return Section(step.title, writing.note(*notes), grid=grid)


def moving(result: KMeansResult, step: Step, writing: Writing) -> Section:
    """Any other step that has clusters also shows them and their centres, without the sums."""
    space, labels = result.space, clusters_at(result, step)
    assert labels is not None
    rows = []
    for number, centre in enumerate(step.centres):
        place: Cell = writing.place(centre)
        if step.kind == "move":
            columns = zip(space.names, space.X[labels == number].T, centre.tolist(), strict=True)
            place = Message.joined(
                [_found(*each, result.metric, writing) for each in columns], "\n"
            )
        rows.append([str(number), writing.names_where(labels == number), place])
    headings = [Message("Cluster"), Message("Its points"), Message("Centre")]
    notes = [step.caption]
    if step.objective is not None and step.kind != "batch":  # a batch's is an estimate
        name = objective_name(result.pane.kmeans.algorithm, result.metric)
        notes.append(Message("{name}: {value}.", name=name, value=writing.notation(step.objective)))
    return Section(step.title, writing.note(*notes), grid=Grid(headings, rows, range(len(rows))))


def _found(name: str, values: Floats, centre: float, metric: Metric, writing: Writing) -> Message:
    """Show the sum behind one value of a centre, but only if it gives the run's own value."""
    write, count = writing.notation, len(values)
    said = {"name": name, "value": write(centre)}

    def gives(value: float) -> bool:
        return math.isclose(value, centre, rel_tol=1e-9, abs_tol=1e-12 * np.abs(values).max())

    def over(terms: Floats) -> Message:
        added = " + ".join(map(write, terms.tolist())).replace("+ −", "− ")
        return Message("{name} = ({sum}) / {n} = {value}", sum=added, n=len(terms), **said)

    if count > 1 and metric.is_euclidean and gives(values.mean()):
        return over(values)
    if count > 1 and metric.p == math.inf and gives((values.min() + values.max()) / 2):
        return over(np.array([values.min(), values.max()]))
    if count > 1 and metric.p == 1 and gives(float(np.median(values))):
        listed = ", ".join(map(write, sorted(values.tolist())))
        return Message("{name} = median of {values} = {value}", values=listed, **said)
    return Message("{name} = {value}", **said)


@dataclass(frozen=True, eq=False)
class Roulette:
    """The draw of k-means++, unrolled: a stretch for each chance, and an arrow for each spin."""

    title: Text
    names: Sequence[str]
    chances: Floats
    spins: Floats
    kept: int  # the spin that made the pick
    picked: int  # and its point

    def draw(self, sketch: Sketch) -> float:
        length, bottom = sketch.width - 2 * EDGE, TOP + HEIGHT
        starts = EDGE + length * (np.cumsum(self.chances) - self.chances)
        for row in np.flatnonzero(self.chances).tolist():
            left, width = float(starts[row]), length * float(self.chances[row])
            name = self.names[row]
            is_picked = row == self.picked
            sketch.add(
                Patch(left, TOP, max(width - 1, 0.5), HEIGHT, "accent" if is_picked else "line")
            )
            if text_width(name) <= width:
                ink: Pigment = "surface" if is_picked else "text"
                sketch.write(left + width / 2, TOP + HEIGHT / 2, name, "middle", ink)
            tip = f"{name}: {percent(float(self.chances[row]), 1)}"
            sketch.spots.append(Spot(left, TOP, width, HEIGHT, tip))
        for tick in (0, 0.25, 0.5, 0.75, 1):
            x = EDGE + length * tick
            sketch.add(Stroke([(x, bottom), (x, bottom + 4)], "faint"))
            sketch.write(x, bottom + 12, f"{tick:g}", "middle")
        for at, spin in enumerate(self.spins.tolist()):
            x = EDGE + length * spin
            corners = [(x - 5, TOP - 9), (x + 5, TOP - 9), (x, TOP)]
            sketch.add(Area(corners, "text" if at == self.kept else "faint"))
        kept = self.spins[self.kept]
        sketch.write(EDGE + length * kept, 8, fixed(kept, 3), "middle", "text")
        return bottom + 22


def picking(result: KMeansResult, step: Step, writing: Writing) -> Section:
    place = writing.place(step.centres[-1])
    name = writing.name_at(step.centres[-1])
    picked = Message("The pick is {point}.", point=f"{name} {place}" if name else place)
    if step.draw is None:
        return Section(step.title, writing.note(step.caption, picked))
    draw = step.draw
    nearest = result.metric.pairwise(result.space.X, step.centres[:-1]).min(axis=1)
    chances, kept = draw.weights / draw.weights.sum(), int(draw.totals.argmin())
    row, weighed = int(draw.rows[kept]), _weight_column(nearest, draw.weights, writing)
    columns: list[tuple[Message, list[Cell]]] = [
        (Message("Data point"), [*writing.names]),
        (Message("D(x)"), [*map(writing.number, nearest)]),
        *weighed,
        (Message("Chance"), [Quantity(chance, CHANCE) for chance in chances.tolist()]),
        (Message("Added up"), [Quantity(total, RUNNING) for total in chances.cumsum().tolist()]),
    ]
    headings, cells = zip(*columns, strict=True)
    marks: dict[tuple[int, int], Pigment] = {(row, at): "accent" for at in range(len(columns))}
    chance = Message(
        "D(x) is the distance to the nearest centre so far. A point's chance is its {weight} "
        "over their sum, {sum}.",
        weight=headings[-3],
        sum=writing.notation(draw.weights.sum()),
    )
    return Section(
        step.title,
        writing.note(chance, *_spins(draw, writing), picked),
        [Roulette(Message("The draw"), writing.names, chances, draw.spins, kept, row)],
        Grid(headings, list(zip(*cells, strict=True)), marks=marks),
    )


def _weight_column(
    nearest: Floats, weights: Floats, writing: Writing
) -> list[tuple[Message, list[Cell]]]:
    """Some metrics weigh by the distance itself, which needs no column of its own."""
    cells: list[Cell] = [*map(writing.number, weights)]
    if np.allclose(weights, nearest**2, atol=0):
        return [(Message("D(x)²"), cells)]
    return [] if np.allclose(weights, nearest, atol=0) else [(Message("Weight"), cells)]


def _spins(draw: Draw, writing: Writing) -> list[Message]:
    names, spins = [writing.names[row] for row in draw.rows], [fixed(it, 3) for it in draw.spins]
    if len(names) == 1:
        return [Message("The random number {spin} falls on {name}.", spin=spins[0], name=names[0])]
    return [
        Message(
            "The draw {spin} gives {name}, which would leave a sum of {sum}.",
            spin=spin,
            name=name,
            sum=writing.notation(total),
        )
        for spin, name, total in zip(spins, names, draw.totals.tolist(), strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Proof:
    """A triangle of the row, its nearest rival centre and a `corner`, of which two sides are known.

    The corner is the row's own centre, or else where the rival was when it was last measured.
    """

    own: int
    rival: int
    corner: Floats
    is_by_drift: bool  # whether the corner is the rival's earlier place
    upper: float  # bound on the distance to its own centre
    to_corner: float  # from the row
    onward: float  # from the corner to the rival

    @property
    def lower(self) -> float:
        """The bound on the third side, which is over `upper`."""
        return abs(self.to_corner - self.onward)

    def written(self, length: float) -> str:
        """Word a length to the decimals of the longest side, so that the difference works out."""
        return fixed(length, max(2 - math.floor(math.log10(max(self.to_corner, self.onward))), 0))

    @property
    def sentence(self) -> Message:
        far, near = map(self.written, sorted((self.to_corner, self.onward), reverse=True))
        return Message(
            "Centre {own} is at most {upper} away, and centre {rival} at least {far} − {near}.",
            own=self.own,
            upper=self.written(self.upper),
            rival=self.rival,
            far=far,
            near=near,
        )


def proof_for(row: Floats, steps: Sequence[Step], metric: Metric) -> Proof | None:
    """Return why the last assignment among `steps` skipped a row, if it did. For p-norms only.

    No row's bounds depend on another's, so the run's own kernel gives them again for this one.
    """
    rounds = [step.centres for step in steps if step.skipped is not None]
    if not rounds or (k := len(rounds[0])) < 2:
        return None
    kernel, norm = kernels.kmeans.assign, (metric.code, metric.p)
    labels, skipped = np.zeros(1, np.int32), np.zeros(1, np.bool_)
    upper, lower = np.full(1, np.inf), np.zeros((1, k))
    drift, halves, measured, measured_at = np.empty(k), np.empty((k, k)), np.zeros(k), rounds[0]
    for before, centres in zip([rounds[0], *rounds], rounds, strict=False):
        kernel.drifts(*norm, before, centres, drift)
        kernel.half_gaps(*norm, centres, 0, halves)
        loosened = lower[0] - drift
        kernel.elkan(*norm, row[None], centres, drift, halves, labels, upper, lower, skipped)
        is_new = lower[0] != loosened
        measured = np.where(is_new, lower[0], measured)
        measured_at = np.where(is_new[:, None], centres, measured_at)
    if not skipped[0]:
        return None
    own, reach = int(labels[0]), float(upper[0])
    lengths = np.linalg.norm(centres - row, metric.p, axis=1)
    rival = int(np.where(np.arange(k) == own, np.inf, lengths).argmin())
    if reach < halves[own, rival]:
        return Proof(own, rival, centres[own], False, reach, reach, 2 * float(halves[own, rival]))
    known = float(measured[rival])
    return Proof(own, rival, measured_at[rival], True, reach, known, known - float(lower[0, rival]))
