"""The working of KNN: the sorted distances, the weights and the tally."""

import numpy as np

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.rows import point_names
from nearfield.analysis.views.probe import Probe
from nearfield.arrays import Floats, Rows
from nearfield.charts.numbers import Notation
from nearfield.messages import Message
from nearfield.neighbors.trace import SearchStep
from nearfield.scene.typed import FEW_ROWS
from nearfield.summary.content import Cell, Grid, Quantity, Section
from nearfield.summary.working.writing import Writing

WEIGHT = Notation(3, grouped=False)
MOST_PLACED = 4  # features; with more, a point goes by its name alone

_WEIGHED = {
    "distance": Message("A weight is 1 over the distance."),
    "gaussian": Message("A weight is exp(−d² / 2 width²), scaled so that the nearest has 1."),
    "exponential": Message("A weight is exp(−d / width), scaled so that the nearest has 1."),
}


def voting(result: KnnResult, probed: Probe, writing: Writing) -> list[Section]:
    """On small data the points that lost are listed too, below the k that vote."""
    vote, metric = probed.vote, result.model.search_.metric
    rows, distances, weights = vote.rows, vote.distances, _weights(result, probed)
    if len(result.training) <= FEW_ROWS and not result.is_tuned:
        apart = metric.pairwise(result.space.X[result.training], probed.query[None])[:, 0]
        order = np.argsort(apart, kind="stable")
        others = order[~np.isin(order, rows) & (order != probed.left_out)]
        rows, distances = np.append(rows, others), np.append(distances, apart[others])
    notes = [
        Message(
            "{metric} distances, from the least. The marked points vote.", metric=metric.kind.title
        )
    ]
    if vote.last_place_tied:
        notes.append(Message("Points tie for the last place, so the earlier row takes it."))
    if result.settings.balanced:
        notes.append(Message("The weights are in proportion, and a rare class's count for more."))
    elif result.settings.weights == "distance" and vote.distances[0] == 0:
        notes.append(Message("Points at no distance take all the weight."))
    elif said := _WEIGHED.get(result.settings.weights):
        notes.append(said)
    title = Message("The neighbours of {point}", point=_asked(probed, writing))
    grid = _sorted(result, rows, distances, weights, writing)
    return [
        Section(title, writing.note(*notes), grid=grid),
        _tally(result, probed, weights, writing),
    ]


def searching(result: KnnResult, step: SearchStep, writing: Writing) -> Section:
    note = Message.joined([step.caption, Message("These are the nearest points so far.")])
    grid = _sorted(result, step.rows, step.distances, np.empty(0), writing)
    return Section(step.title, note, grid=grid if len(step.rows) else None)


def _weights(result: KnnResult, probed: Probe) -> Floats:
    """The run keeps inverse distances in proportion only. A book writes them out."""
    vote = probed.vote
    if result.settings.weights != "distance" or result.settings.balanced or not vote.distances[0]:
        return vote.weights
    return vote.weights / float(vote.weights[0] * vote.distances[0])


def _asked(probed: Probe, writing: Writing) -> str:
    names = [] if probed.row is None else point_names(writing.space, np.array([probed.row]))
    has_place = len(probed.query) <= MOST_PLACED or not names
    return " ".join([*names, *[writing.place(probed.query)] * has_place])


def _sorted(
    result: KnnResult, found: Rows, distances: Floats, weights: Floats, writing: Writing
) -> Grid:
    space, rows = result.space, result.training[found]
    names, codes = point_names(space, rows), space.codes[rows].tolist()
    if space.X.shape[1] <= MOST_PLACED:
        names = [f"{name} {writing.place(x)}" for name, x in zip(names, space.X[rows], strict=True)]
    headings = [Message("Data point"), Message("Class"), Message("Distance")]
    lines: list[list[Cell]] = [
        [name, space.dataset.classes[code], writing.number(distance)]
        for name, code, distance in zip(names, codes, distances, strict=True)
    ]
    if len(weights):
        headings.append(Message("Weight"))
        for at, line in enumerate(lines):
            line.append(Quantity(float(weights[at]), WEIGHT) if at < len(weights) else "")
    marks = {(at, column): codes[at] for at in range(len(weights)) for column in (2, 3)}
    return Grid(headings, lines, codes, marks=marks)


def _tally(result: KnnResult, probed: Probe, weights: Floats, writing: Writing) -> Section:
    vote, classes = probed.vote, result.space.dataset.classes
    voted = np.unique(vote.labels).tolist()
    codes = result.model.classes_[voted].tolist()
    rows: list[list[Cell]] = []
    for label, code in zip(voted, codes, strict=True):
        own = weights[vote.labels == label].tolist()
        added = " + ".join(map(WEIGHT, own)) + " = " if len(own) > 1 else ""
        rows.append([classes[code], added + WEIGHT(sum(own)), Quantity.share(vote.shares[label])])
    won = voted.index(vote.winner)
    verdict = Message("The answer is “{name}”.", name=classes[codes[won]])
    headings = [Message("Class"), Message("Its weights"), Message("Share")]
    return Section(
        Message("The vote on {point}", point=_asked(probed, writing)),
        Message.joined([*filter(None, [vote.tie_break]), verdict]),
        grid=Grid(headings, rows, codes, marks={(won, 2): codes[won]}),
    )
