"""Fast, exact k-means and nearest neighbours, following scikit-learn's conventions."""

from nearfield.cluster.kmeans import KMeans
from nearfield.cluster.silhouette import silhouette_score
from nearfield.cluster.suggest import suggest_k
from nearfield.data.reading import read_table
from nearfield.labelling.learner import ActiveLearner
from nearfield.mapping import neighbor_map
from nearfield.messages import InputError
from nearfield.neighbors.classifier import KNeighborsClassifier
from nearfield.neighbors.regions import decision_regions
from nearfield.neighbors.regressor import KNeighborsRegressor
from nearfield.neighbors.validation import cross_validate_k
from nearfield.neighbors.vote import Exponential, Gaussian
from nearfield.pipeline.filters import Filter
from nearfield.pipeline.scaling import Preparation
from nearfield.pipeline.shaping import Aggregate, Shaping
from nearfield.pipeline.transformer import TablePreparation
from nearfield.regression.local_regression import LocalRegression, cross_validate_span
from nearfield.regression.polynomial import straight_line
from nearfield.tuning.distance import LearnedDistance

__all__ = [
    "ActiveLearner",
    "Aggregate",
    "Exponential",
    "Filter",
    "Gaussian",
    "InputError",
    "KMeans",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "LearnedDistance",
    "LocalRegression",
    "Preparation",
    "Shaping",
    "TablePreparation",
    "cross_validate_k",
    "cross_validate_span",
    "decision_regions",
    "neighbor_map",
    "read_table",
    "silhouette_score",
    "straight_line",
    "suggest_k",
]
