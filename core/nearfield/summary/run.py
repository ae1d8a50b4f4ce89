"""The one way from a result to its summary."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from nearfield.analysis.kmeans import KMeansResult
from nearfield.analysis.result import Memo, Result
from nearfield.analysis.run import scored_result
from nearfield.analysis.supervised import Supervised
from nearfield.analysis.views.recolouring import Recolouring, cluster_colours
from nearfield.charts.groups import Series
from nearfield.charts.numbers import PERCENT, Ruler
from nearfield.charts.scores import Bars, Curve
from nearfield.cluster.suggest import suggest_k
from nearfield.messages import InputError, Message
from nearfield.scene.settings import ModeName, Pane
from nearfield.scene.shaping import coverage
from nearfield.summary.clusters import check_group_count, kmeans_settings, summarise_clusters
from nearfield.summary.content import Cell, Change, Grid, Quantity, Section, Summary
from nearfield.summary.labelling import summarise_labelling
from nearfield.summary.method import method
from nearfield.summary.predictions import against_setting, summarise_classes, summarise_estimates

LEAST_REACH, PAST_K, FARTHEST_REACH = 10, 3, 60  # of the ks that the elbow shows


def summarise_palette(result: Result, pane: Pane, memo: Memo) -> Iterator[Summary]:
    """Colours run into each other, so whether they form stable groups is not asked."""
    check_group_count(pane.kmeans.k)
    made, colours = Recolouring.of(result), cluster_colours(result)
    order = (-made.shares).argsort(kind="stable").tolist()
    names = dict(enumerate(pane.cluster_names))
    series = [Series(str(at), names.get(at) or colours[at], at) for at in order]
    shares, title = made.shares[order].tolist(), Message("Shares of the picture")
    bars = Bars(title, series, shares, Ruler(0, max(shares), PERCENT), PERCENT)
    rows: list[list[Cell]] = [
        [each.name, str(at), *map(Quantity.count, made.palette[at].tolist()), Quantity.share(share)]
        for each, at, share in zip(series, order, shares, strict=True)
    ]
    channels = Message("Red"), Message("Green"), Message("Blue")
    grid = Grid([Message("Colour"), Message("Cluster"), *channels, Message("Share")], rows, order)
    sections = [
        Section(title, charts=[bars], narrow=True),
        Section(Message("Palette"), grid=grid, narrow=True),
        method(result, kmeans_settings(made.result)),
    ]
    lead = Message(
        "Each pixel takes the colour of its cluster's centre. {likeness}. The higher the PSNR, "
        "the nearer the result is to the original: from about 40 dB, few eyes can tell them apart.",
        likeness=made.likeness,
    )
    heading = Message("A picture in {k:,} colours", k=len(order))
    heading = heading if order[1:] else Message("A picture in one colour")
    yield Summary(heading, lead, (), sections, colours)


SUMMARIES: dict[ModeName, Callable[[Any, Pane, Memo], Iterator[Summary]]] = {
    "kmeans": summarise_clusters,
    "knn": summarise_classes,
    "regression": summarise_estimates,
    "label": summarise_labelling,
}


def summarise(result: Result, pane: Pane, memo: Memo) -> Iterator[Summary]:
    """Yield ever fuller summaries of a mode's last result. `pane` has the clusters' names."""
    if result.hint:
        raise InputError(result.hint)
    if pane.is_practice:
        raise InputError("The result stays hidden during practice.")
    make = summarise_palette if result.space.dataset.photo else SUMMARIES[pane.mode]
    summaries = make(result, result.named(pane), memo)
    covered = coverage(result.space.dataset)
    return (_introduced(each, pane.view.title, covered) for each in summaries)


def _introduced(summary: Summary, title: str, covered: list[Message]) -> Summary:
    """A headline that gives way to a title opens the lead, and the rows covered end it."""
    headline = [Message("{note}.", note=summary.title)] if title else []
    if not (title or covered):
        return summary
    lead = Message.joined([*headline, Message("{name}", name=summary.lead), *covered])
    return replace(summary, title=title or summary.title, lead=lead)


def final_summary(result: Result, pane: Pane) -> Summary:
    """Summarise a finished result. If its score was still to follow, that is worked out."""
    if getattr(result, "score", True) is None:
        result = scored_result(result.space.dataset, pane)
    return deque(summarise(result, pane, Memo()), maxlen=1).pop()


def against_k(result: Result) -> Section:
    """Chart how good the result would be with another k, or another span."""
    if isinstance(result, KMeansResult):
        return _elbow(result)
    if isinstance(result, Supervised):
        return against_setting(result)
    raise InputError("Labelling has no k to choose.")


def _elbow(result: KMeansResult) -> Section:
    space, settings = result.space, result.pane.kmeans
    ks = range(1, min(max(LEAST_REACH, settings.k + PAST_K), FARTHEST_REACH) + 1)
    X = space.X[space.repeated()]
    found = suggest_k(X, ks, settings.seed, metric=settings.metric, p=settings.p)
    values, scores = np.array(found.ks, float), np.array(found.objective)
    name, now = result.metric.kind.objective, settings.k
    return Section(
        Message("Spread within groups"),
        Message("It falls as k rises. Look for an elbow, after which it falls slowly."),
        [Curve(name, Message("k"), values, scores, min(now, found.ks[-1]), now)],
        choose=lambda k: Change("kmeans.k", int(k)),
    )
