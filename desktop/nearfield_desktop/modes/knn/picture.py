"""The picture of a KNN model: its regions, and what it makes of the unlabelled points."""

from dataclasses import replace

import numpy as np

from nearfield.analysis.knn import KnnResult
from nearfield.analysis.projection import Projection
from nearfield.messages import Message
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.regions import vote_regions
from nearfield.scene.dataset import UNLABELLED
from nearfield_desktop.canvas.picture import Look, Picture, Points, Regions, by_class
from nearfield_desktop.canvas.viewport import Viewport


def picture(look: Look) -> Picture:
    result, plain = look.result, by_class(look)
    if not isinstance(result, KnnResult):
        return plain
    arguments = (result.model, look.projection, look.viewport)
    return replace(
        plain,
        points=look.memo.call("points", _points, result),
        regions=look.memo.call("regions", _regions, *arguments) if look.pane.view.regions else None,
        title=Message("{k} nearest neighbours", k=result.pane.knn.k),
        caption=Message(
            "Each place takes the class that wins the vote. Hollow points are predicted."
        ),
    )


def _points(result: KnnResult) -> Points:
    codes = result.space.codes
    unlabelled = codes == UNLABELLED
    shown = np.where(unlabelled, result.predicted, codes)
    return Points(shown, shown, hollow=unlabelled)


def _regions(model: KNeighborsClassifier, projection: Projection, viewport: Viewport) -> Regions:
    regions = vote_regions(model, *projection.grid(*viewport.grid()))
    return Regions(model.classes_.astype(np.int32).take(regions.winners))
