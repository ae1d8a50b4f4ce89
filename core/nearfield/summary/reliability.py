"""The sections on whether to trust a clustering."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Memo
from nearfield.analysis.rows import Subset
from nearfield.arrays import Rows
from nearfield.charts.groups import Series, SilhouettePlot
from nearfield.charts.numbers import Notation, Ruler, fixed, percent
from nearfield.charts.scores import Bars, CrossTable
from nearfield.charts.sketch import Text
from nearfield.cluster.silhouette import Silhouettes, silhouettes
from nearfield.cluster.stability import STABLE, Trust, trust
from nearfield.messages import Message
from nearfield.summary.content import Cell, Section, sampled
from nearfield.summary.differences import LEAST_GAP, with_level

SILHOUETTE_BARS = 400  # more than the chart has pixels
MOST_CLASSES = 30  # that a cross table has room for
LOW_SILHOUETTE, MANY_COLUMNS = 0.25, 10  # each column of noise makes all distances more alike


def reliability(
    result: KMeansResult, series: Sequence[Series], memo: Memo
) -> tuple[Message, list[Section], list[tuple[Message, Cell]]]:
    """Return the verdict, its evidence in plain words, and the measures by their own names."""
    (tested, found), measures = memo.call(_test, result), list[tuple[Message, Cell]]()
    tested = replace(tested, names=tuple(each.name for each in series))
    if (index := _adjusted_rand(result)) is not None:
        name = Message("Agreement with the classes (adjusted Rand index)")
        measures.append((name, fixed(index, 3)))
    if found is None:
        return tested.verdict, [], measures
    plot = _silhouette(result, found, series, tested.separation == "separate")
    measures += [
        (Message("Least stable group (mean Jaccard overlap)"), fixed(np.nanmin(tested.overlaps))),
        (Message("Separation (mean silhouette)"), fixed(found.mean, 3)),
    ]
    return tested.verdict, [_stability(tested, series, len(result.space.ids)), plot], measures


def _test(result: KMeansResult) -> tuple[Trust, Silhouettes | None]:
    assert result.model is not None
    X, labels, seed = result.space.X, result.model.labels_, result.pane.kmeans.seed
    rows = result.space.drawn_by_weight()
    tested = trust(X[rows], result.model, labels[rows], seed)
    return tested, silhouettes(X, labels, result.metric, seed) if tested.separation else None


def _adjusted_rand(result: KMeansResult) -> float | None:
    """There is none without known classes, or with too many for a cross table."""
    found = result.agreement if 1 < len(result.space.dataset.classes) <= MOST_CLASSES else None
    return found.adjusted_rand if found else None


def known_classes(result: KMeansResult, series: Sequence[Series]) -> list[Section]:
    """Set the clusters against the classes, where some rows have one."""
    if (rand := _adjusted_rand(result)) is None:
        return []
    assert result.model and result.agreement
    space, labels, classes = result.space, result.model.labels_, result.space.dataset.classes
    present = np.flatnonzero(result.agreement.counts.any(axis=0)).tolist()
    counts, table = result.agreement.counts[:, present], space.dataset.table
    name = Message("Class") if table.label is None else table.names[table.label]
    columns = [Series(classes[code], classes[code], "faint") for code in present]
    title = Message("Clusters against classes")

    def rows_in(cell: tuple[int, int]) -> Subset:
        group, code = cell[0], present[cell[1]]
        pair = Message("{first}, {second}", first=series[group].name, second=classes[code])
        return Subset(pair, space.ids.compress((labels == group) & (space.codes == code)))

    index = Message(
        "Their agreement is {index}: 1 means the same groups, and 0 no more than chance.",
        index=fixed(rand, 3),
    )
    note = Message.joined([*_widest_range(name, series, columns, counts), index])
    chart = CrossTable(title, (Message("Group"), name), series, columns, counts)
    return [Section.of_counts(title, note, chart, choose=rows_in)]


def _widest_range(
    label: Text, series: Sequence[Series], classes: Sequence[Series], counts: Rows
) -> list[Message]:
    """Groups can differ much in how often a class occurs, and still match the classes poorly."""
    groups = np.flatnonzero(counts.any(axis=1))
    shares = counts[groups] / counts[groups].sum(axis=1, keepdims=True)
    ranges = np.ptp(shares, axis=0)
    # Two classes have the same range, and the rarer is the one that people ask about.
    at = int(counts.sum(axis=0).argmin() if len(classes) == 2 else ranges.argmax())
    if ranges[at] < LEAST_GAP:
        return []
    share = shares[:, at]
    return [
        Message(
            "“{value}” ranges from {least} of “{low}” to {most} of “{high}”.",
            value=with_level(label, classes[at].name),
            least=percent(share.min()),
            low=series[groups[share.argmin()]].name,
            most=percent(share.max()),
            high=series[groups[share.argmax()]].name,
        )
    ]


def _stability(tested: Trust, series: Sequence[Series], rows: int) -> Section:
    name = Message("Found again")
    note = Message(
        "How much of each group is found again in resampled rows. "
        "From {bar:g} up, a group is stable.",
        bar=STABLE,
    )
    bars = Bars(name, series, tested.overlaps.tolist(), Ruler(0, 1), Notation(2), STABLE)
    title, note = Message("Do the groups come back?"), sampled(note, tested.rows, rows)
    return Section.of_bars(title, note, bars, Message("Group"), name)


def _silhouette(
    result: KMeansResult, found: Silhouettes, series: Sequence[Series], are_separate: bool
) -> Section:
    assert result.model is not None
    labels = result.model.labels_[found.rows]
    numbers, sizes = np.unique(labels, return_counts=True)
    groups = np.split(found.values[np.lexsort((-found.values, labels))], np.cumsum(sizes)[:-1])
    bars = np.ceil(sizes * min(SILHOUETTE_BARS / len(labels), 1)).astype(int)
    values = [
        group[np.linspace(0, len(group) - 1, count).round().astype(int)]
        for group, count in zip(groups, bars, strict=True)
    ]
    note = Message(
        "Each row has a bar, and their mean is {mean}. Near 1, a row is well inside its group. "
        "Below 0, it is nearer another.",
        mean=fixed(found.mean, 3),
    )
    if are_separate and found.mean < LOW_SILHOUETTE and result.space.X.shape[1] >= MANY_COLUMNS:
        why = Message("With this many columns, even separate groups score low.")
        note = Message.joined([note, why])
    return Section(
        Message("Are the groups separate?"),
        sampled(note, len(labels), len(result.space.ids)),
        [SilhouettePlot([series[number] for number in numbers], values, found.mean)],
        narrow=len(series) <= 16,
    )
