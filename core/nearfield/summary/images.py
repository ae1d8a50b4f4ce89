"""What a summary shows in place of single pixels, where the rows are images."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nearfield.analysis.knn import Accuracy, KnnResult
from nearfield.analysis.rows import Subset
from nearfield.analysis.views.imagery import Imagery
from nearfield.arrays import Floats
from nearfield.charts.groups import Series
from nearfield.charts.images import Exhibit, ImageGrid, Portrait
from nearfield.messages import Message
from nearfield.summary.content import Card, Section

MOST_MISTAKES = 36


def portrayed(cards: Sequence[Card], centres: Floats, imagery: Imagery) -> list[Card]:
    """Give each card its images. A name made of pixels' names would say nothing."""
    images, title = imagery.images, Message("The centre and typical rows")
    return [
        replace(
            card,
            name=Message("Group {number}", number=card.number) if card.size else card.name,
            facts=(),
            portrait=Portrait(
                title,
                np.vstack([centre[None], images.greys(images.pixels(card.typical_ids))]),
                card.number,
            ),
        )
        for card, centre in zip(cards, imagery.of_places(centres), strict=True)
    ]


def examples_confused(
    result: KnnResult, score: Accuracy, codes: Sequence[int], imagery: Imagery
) -> dict[tuple[int, int], NDArray[np.uint8]]:
    """Return the first row's image for each cell that has one, in a matrix of these classes."""
    pairs = np.column_stack([result.space.codes[score.rows], score.predicted])
    found, first = np.unique(pairs, axis=0, return_index=True)
    kept = np.isin(found, codes).all(axis=1)
    cells = [(codes.index(actual), codes.index(said)) for actual, said in found[kept].tolist()]
    return dict(zip(cells, imagery.of_rows(score.rows[first[kept]]), strict=True))


def mistaken_images(result: KnnResult, score: Accuracy, imagery: Imagery) -> list[Section]:
    """Show the rows that the confusion matrix counts as wrong."""
    space, classes = result.space, result.space.dataset.classes
    actual = space.codes[score.rows]
    if not len(wrong := np.flatnonzero(actual != score.predicted)):
        return []
    shown = wrong[np.linspace(0, len(wrong) - 1, min(len(wrong), MOST_MISTAKES)).astype(int)]
    shown = shown[np.lexsort((score.predicted[shown], actual[shown]))]
    rows, title = score.rows[shown], Message("Mistaken images")
    exhibits = [
        Exhibit(grey, code, [classes[code], Message("read as {name}", name=classes[said])])
        for grey, code, said in zip(
            imagery.of_rows(rows), actual[shown].tolist(), score.predicted[shown], strict=True
        )
    ]
    note = Message(
        "{n:,} of the {all:,} rows that were predicted wrongly, each over its own class.",
        n=len(shown),
        all=len(wrong),
    )
    every = Subset(title, space.ids[score.rows[wrong]])
    return [
        Section(
            title, note, [ImageGrid(title, exhibits)], quotes_rows=True, choose=lambda at: every
        )
    ]


def mean_images(result: KnnResult, series: Sequence[Series], imagery: Imagery) -> Section:
    """`series` has one entry for each of the model's classes."""
    space, title = result.space, Message("How the classes differ")
    means = np.array(
        [
            (space.plain or space).X[space.codes == code].mean(axis=0)
            for code in result.model.classes_
        ]
    )
    pairs = zip(imagery.of_places(means), series, strict=True)
    chart = ImageGrid(title, [Exhibit(grey, each.ink, [each.name]) for grey, each in pairs])
    return Section(title, Message("The mean image of each class."), [chart])
