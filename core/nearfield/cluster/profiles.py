"""What sets each cluster apart, column by column."""

from dataclasses import dataclass

import numpy as np

from nearfield import kernels
from nearfield.arrays import Floats, Labels, Rows
from nearfield.parallel import map_chunks


@dataclass(frozen=True, eq=False)
class Profiles:
    sizes: Rows  # [clusters]
    means: Floats  # [clusters, columns]; NaN where a cluster has no value
    differences: Floats  # the means less the whole's, in its standard deviations; 0 if unknown


def profiles(X: Floats, labels: Labels, k: int) -> Profiles:
    """Describe clusters 0 to k - 1. Missing values and rows with a negative label are left out."""
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    if len(sizes) != k or len(labels) != len(X):
        raise ValueError("each row needs a label below k")  # the kernel checks no bounds
    columns = X.shape[1]
    anchors, squares = np.full(columns, np.nan), np.zeros(columns)
    counts, sums = np.zeros((k, columns)), np.zeros((k, columns))
    # One thread adds to the one set of sums: a set for each chunk could outgrow the data.
    map_chunks(
        lambda a, b: kernels.kmeans.centres.add_rows(
            X[a:b], labels[a:b], anchors, counts, sums, squares
        ),
        len(X),
        3 * columns,
        n_jobs=1,
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        gaps, whole = sums / counts, sums.sum(axis=0) / counts.sum(axis=0)
        differences = (gaps - whole) / np.sqrt(squares / counts.sum(axis=0) - whole**2)
    return Profiles(sizes, anchors + gaps, np.nan_to_num(differences, posinf=0, neginf=0))
