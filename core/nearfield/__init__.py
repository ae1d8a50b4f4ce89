"""Fast, exact k-means and nearest neighbours, following scikit-learn's conventions."""

from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.silhouette import silhouette_score
from nearfield.cluster.suggest import suggest_k
from nearfield.data.preparation import Preparation
from nearfield.data.reading import read_table
from nearfield.messages import InputError
from nearfield.neighbors.local_regression import LocalRegression
from nearfield.neighbors.polynomial import straight_line
from nearfield.neighbors.span_scores import cross_validate_span

__all__ = [
    "InputError",
    "KMeans",
    "LocalRegression",
    "Preparation",
    "cross_validate_span",
    "read_table",
    "silhouette_score",
    "straight_line",
    "suggest_k",
]
