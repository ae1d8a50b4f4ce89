import numpy as np
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from nearfield import (
    Gaussian,
    InputError,
    KNeighborsClassifier,
    KNeighborsRegressor,
    Preparation,
    cross_validate_k,
)
from nearfield.neighbors.confusion import confusion
from nearfield.neighbors.folds import folds
from nearfield.neighbors.validation import MOST_REFITS, cross_predict
from tests.core.neighbors.slow_neighbours import column


def by_spread(distances):
    return 1 / (1 + distances / (1 + distances.max(axis=1, keepdims=True)))


@pytest.mark.parametrize(
    "model",
    [
        KNeighborsClassifier(),
        KNeighborsClassifier(ties="lowest", metric="manhattan"),
        KNeighborsClassifier(weights="distance"),
        KNeighborsClassifier(weights=by_spread),
        KNeighborsRegressor(weights=Gaussian(1)),
        KNeighborsRegressor(weights=by_spread),
    ],
)
@pytest.mark.parametrize("cv", [4, "loo"])
@pytest.mark.parametrize("preparation", [None, Preparation("range", "median")], ids=repr)
def test_scores_equal_refitting_everything_for_each_fold_and_k(model, cv, preparation):
    rng, ks, n = np.random.default_rng(0), [4, 1, 6], 14 if cv == "loo" else 30
    X, y = np.round(rng.lognormal(size=(n, 2)) * [2, 9]), rng.integers(3, size=n)
    y[7] = -1  # a class that some training folds lack
    if preparation:
        X[rng.integers(n, size=n // 6), 0] = np.nan
    result = cross_validate_k(model, X, y, ks, cv, preparation, random_state=1)
    classifies = isinstance(model, KNeighborsClassifier)
    judge = metrics.accuracy_score if classifies else metrics.r2_score
    for at, k in enumerate(ks):
        single, predicted = clone(model).set_params(n_neighbors=k), np.empty(n)
        whole = make_pipeline(clone(preparation), single) if preparation else single
        for fold in folds(n, cv, y if classifies else None, 1):
            predicted[fold.test] = whole.fit(X[fold.train], y[fold.train]).predict(X[fold.test])
        assert result.scores[at] == pytest.approx(judge(y, predicted))
        assert result.training_scores[at] == pytest.approx(whole.fit(X, y).score(X, y))
        np.testing.assert_allclose(cross_predict(single, X, y, cv, preparation, 1), predicted)
        if not classifies:
            assert result.rmse[at] == pytest.approx(metrics.root_mean_squared_error(y, predicted))
    assert result.scores[ks.index(result.best_k)] == result.scores.max()
    assert not hasattr(model, "search_") and not hasattr(preparation, "scaling_")


def test_accuracy_is_pooled_and_a_k_too_large_for_a_fold_is_refused():
    X, y, model = column(0, 1, 2, 3, 4, 5, 50), ["a"] * 6 + ["b"], KNeighborsClassifier(1)
    assert cross_validate_k(model, X, y, [1, 4], cv=3).scores.tolist() == [6 / 7, 6 / 7]
    assert cross_predict(model, X, y, cv=3).tolist() == ["a"] * 7
    with pytest.raises(InputError, match=r"k = 5 .* smallest fold are 4"):
        cross_validate_k(model, X, y, [1, 5], cv=3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ks": []}, "at least one k"),
        ({"ks": [0]}, "whole number"),
        ({"cv": 1}, "2 or more folds"),
        ({"random_state": -1}, "not a seed"),
        ({"model": Preparation()}, "The model must be"),
        ({"X": column(*range(7), np.nan), "preparation": Preparation()}, "NaN"),
        ({"X": [[0]], "y": [0]}, "two rows"),
    ],
)
def test_bad_requests_are_refused_by_name(change, cause):
    request = {"model": KNeighborsClassifier(), "X": column(*range(8)), "y": [0, 1] * 4, "ks": [1]}
    with pytest.raises(InputError, match=cause):
        cross_validate_k(**request | change)


def test_leave_one_out_refuses_rather_than_scale_with_the_row_left_in():
    X = column(*range(MOST_REFITS + 1))
    request = KNeighborsClassifier(), X, X[:, 0] >= 0, [1], "loo"
    assert cross_validate_k(*request, Preparation("none")).scores == [1]
    with pytest.raises(InputError, match="Use 5 or 10 folds"):
        cross_validate_k(*request, Preparation("standard"))


def test_folds_test_each_row_once_and_spread_each_class():
    classes = np.repeat([2, 0, 1], [11, 5, 1])
    split = folds(17, 4, classes, 0)
    assert sorted(np.concatenate([fold.test for fold in split])) == list(range(17))
    assert all(sorted([*fold.train, *fold.test]) == list(range(17)) for fold in split)
    assert split.fewest_training_rows == min(len(fold.train) for fold in split)
    counts = [np.bincount(classes[fold.test], minlength=3) for fold in split]
    assert np.ptp(counts, axis=0).max() == 1
    np.testing.assert_array_equal(folds(17, 4, 2 - classes, 0).fold_of_row, split.fold_of_row)


def test_the_confusion_matrix_with_precision_and_recall():
    result = confusion(list("aaabbc"), list("aabbba"))
    assert result.counts.tolist() == [[2, 1, 0], [0, 2, 0], [1, 0, 0]]
    assert (result.classes.tolist(), result.accuracy) == (list("abc"), 4 / 6)
    np.testing.assert_allclose(result.precision, [2 / 3, 2 / 3, np.nan])
    np.testing.assert_allclose(result.recall, [2 / 3, 1, 0])
