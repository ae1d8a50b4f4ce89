"""scikit-learn's own checks. The manual gives the reason for each exception."""

import pickle

import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_clustering, check_estimator

from nearfield import (
    InputError,
    KMeans,
    KNeighborsClassifier,
    KNeighborsRegressor,
    LearnedDistance,
    LocalRegression,
    Preparation,
    TablePreparation,
)


@pytest.mark.filterwarnings("ignore:.*does not inherit from")
@pytest.mark.parametrize(
    ("model", "exceptions"),
    [
        (KMeans(2), {"check_sample_weight_equivalence_on_dense_data"}),
        (KNeighborsClassifier(), {"check_classifiers_train"}),
        (KNeighborsClassifier(ties="lowest"), set()),
        (KNeighborsRegressor(), set()),
        (LocalRegression(), {"check_supervised_y_2d"}),
        (LearnedDistance(), set()),
        (Preparation(), set()),
        (TablePreparation(), set()),
    ],
    ids=str,
)
def test_only_the_documented_checks_fail(model, exceptions):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed.keys() <= exceptions, failed
    assert len(results) > 30


def test_the_check_that_only_subclasses_of_scikit_learns_clusterer_get_unasked():
    check_clustering("KMeans", KMeans(2))


def test_an_unfitted_model_raises_both_kinds_of_error_even_across_processes():
    with pytest.raises(NotFittedError, match="not fitted") as caught:
        KMeans().predict([[0]])
    again = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(again, InputError) and isinstance(again, NotFittedError)
