"""Results of small scenes, with their scores."""

from collections import deque

import numpy as np

from nearfield.analysis.result import Memo
from nearfield.analysis.run import analyse
from nearfield.data.table import Column, Table
from nearfield.scene.changes import with_setting
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import Pane


def dataset_of(X, codes=None):
    X = np.array(X, float).reshape(len(X), -1)
    columns = [Column.of_numbers(f"c{at}", values) for at, values in enumerate(X.T)]
    if codes is not None:
        names = [f"class {code}" for code in range(max(codes) + 1)]
        columns.append(Column.of_classes("label", names, codes))
    return Dataset.of(Table(columns))


def pane_of(mode, **settings):
    """A name is one of the mode's own settings, or else a path with __ for its dot."""
    pane = Pane(mode)
    for name, value in settings.items():
        path = name.replace("__", ".") if "__" in name else f"{mode}.{name}"
        pane = with_setting(pane, path, value)
    return pane


def scored(dataset, pane, memo=None, quick=False):
    return deque(analyse(dataset, pane, memo or Memo(), quick=quick), maxlen=1).pop()
