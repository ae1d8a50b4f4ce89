import numpy as np
import pytest
from sklearn import neighbors
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from nearfield import KNeighborsClassifier, KNeighborsRegressor, Preparation


def test_a_grid_search_over_a_pipeline_agrees():
    X, y = load_wine(return_X_y=True)
    grid = {"kneighborsclassifier__n_neighbors": [1, 4, 9], "kneighborsclassifier__p": [1, 2]}
    ours, theirs = (
        GridSearchCV(make_pipeline(Preparation("standard"), model), grid, cv=3).fit(X, y)
        for model in (KNeighborsClassifier(ties="lowest"), neighbors.KNeighborsClassifier())
    )
    np.testing.assert_allclose(*(fit.cv_results_["mean_test_score"] for fit in (ours, theirs)))


@pytest.mark.parametrize("weights", ["uniform", "distance", np.exp])
@pytest.mark.parametrize("shape", [(80,), (80, 2)])
@pytest.mark.parametrize("alone", [False, True])
def test_predictions_and_scores_agree(weights, shape, alone):
    rng = np.random.default_rng(0)
    X, y, shares = rng.normal(size=(80, 3)), rng.integers(3, size=shape), rng.random(80)
    Q = None if alone else rng.normal(size=(80, 3))
    for ours, theirs in [
        (KNeighborsRegressor(), neighbors.KNeighborsRegressor()),
        (KNeighborsClassifier(ties="lowest"), neighbors.KNeighborsClassifier()),
    ]:
        for model in (ours, theirs):
            model.set_params(weights=weights).fit(X, y)
        np.testing.assert_allclose(ours.predict(Q), theirs.predict(Q), atol=1e-12)
        assert ours.outputs_2d_ == (len(shape) == 2)
        if len(shape) == 1 or not hasattr(ours, "classes_"):
            assert ours.score(Q, y, shares) == pytest.approx(theirs.score(Q, y, shares))
    np.testing.assert_allclose(ours.predict_proba(Q), theirs.predict_proba(Q))
    np.testing.assert_array_equal(ours.classes_, theirs.classes_)
