"""Fast, exact k-means and nearest neighbours, following scikit-learn's conventions."""

from nearfield.cluster.silhouette import silhouette_score
from nearfield.data.preparation import Preparation
from nearfield.data.reading import read_table
from nearfield.messages import InputError

__all__ = [
    "InputError",
    "Preparation",
    "read_table",
    "silhouette_score",
]
