"""A result as a table: the same rows, with the model's columns added."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nearfield.analysis.kmeans import KMeansResult, cluster_names
from nearfield.analysis.knn import KnnResult
from nearfield.analysis.result import Result
from nearfield.data.table import Column, Table
from nearfield.messages import InputError
from nearfield.scene.dataset import UNLABELLED
from nearfield.scene.settings import Pane


def _clusters(result: KMeansResult, pane: Pane) -> list[Column]:
    assert result.model is not None
    clusters = result.space.spread(result.model.labels_, -1)
    columns = [Column.of_numbers("cluster", np.ma.masked_less(clusters, 0), "ignored")]
    if any(pane.cluster_names):
        columns.append(Column.of_classes("cluster_name", cluster_names(pane), clusters, "ignored"))
    return columns


def _votes(result: KnnResult, pane: Pane) -> list[Column]:
    if len(result.training) == pane.knn.k:
        raise InputError(
            "A labelled row is predicted from the others, and there are only {n} of them. "
            "Choose a smaller k.",
            n=len(result.training) - 1,
        )
    space = result.space
    predicted = space.spread(result.predicted, UNLABELLED)
    return [
        Column.of_classes("predicted", space.dataset.classes, predicted, "ignored"),
        Column.of_numbers("confidence", space.spread(result.confidence, np.nan), "ignored"),
    ]


_COLUMNS: dict[str, Callable[[Any, Pane], list[Column]]] = {"kmeans": _clusters, "knn": _votes}


def labelled_table(result: Result, pane: Pane) -> Table:
    """Return the data with a finished result's columns, or refuse if there is no model."""
    if result.hint:
        raise InputError(result.hint)
    return result.space.dataset.flattened.with_columns(_COLUMNS[pane.mode](result, pane))
