import numpy as np
import pytest
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from nearfield import InputError, LocalRegression, Preparation, cross_validate_span
from nearfield.data.samples import GENERATORS
from nearfield.neighbors.folds import folds


@pytest.mark.parametrize("cv", [4, "loo"])
def test_scores_equal_a_pipeline_fitted_fold_by_fold(cv):
    rng = np.random.default_rng(0)
    X = rng.lognormal(size=(30, 2)) * [1, 100]
    y = np.sin(X[:, 0]) + X[:, 1] / 100
    X[::9, 1] = np.nan
    model, preparation = LocalRegression(robust_iterations=1), Preparation("range", "median")
    found = cross_validate_span(model, X, y, [0.5, 1], cv, preparation, random_state=3)
    assert not hasattr(model, "n_features_in_")
    assert not hasattr(preparation, "n_features_in_")
    splits = [(fold.train, fold.test) for fold in folds(len(X), cv, None, 3)]
    for at, span in enumerate(found.spans):
        pipeline = make_pipeline(preparation, model.set_params(span=span))
        predicted = cross_val_predict(pipeline, X, y, cv=splits)
        assert found.scores[at] == pytest.approx(r2_score(y, predicted))
        assert found.rmse[at] == pytest.approx(root_mean_squared_error(y, predicted))


def test_the_best_span_neither_chases_noise_nor_flattens_the_wave():
    x, y = GENERATORS["wave"].make(300, 0.3, 0).features().T
    spans = [0.015, 0.15, 0.9]
    found = cross_validate_span(LocalRegression(), x[:, None], y, spans, random_state=0)
    assert found.best_span == 0.15


def test_no_spans_are_refused():
    with pytest.raises(InputError, match="no span"):
        cross_validate_span(LocalRegression(), [[0], [1]], [0, 1], [])
