"""The obvious way to measure distances, for the kernels to be held to."""

import numpy as np

POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def slow_distances(A, B, metric="euclidean", p=2):
    A, B = np.asarray(A, np.longdouble), np.asarray(B, np.longdouble)
    if metric == "cosine":
        lengths = np.outer(np.sqrt((A * A).sum(1)), np.sqrt((B * B).sum(1)))
        return (1 - A @ B.T / np.where(lengths == 0, 1, lengths)).astype(float)
    p = POWERS.get(metric, p)
    gaps = np.abs(A[:, None] - B[None])
    if p == np.inf:
        return gaps.max(2).astype(float)
    with np.errstate(divide="ignore"):
        return ((gaps**p).sum(2) ** (1 / np.longdouble(p))).astype(float)
