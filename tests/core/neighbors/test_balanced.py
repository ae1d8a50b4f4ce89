import numpy as np
import pandas as pd
import pytest

from nearfield import (
    InputError,
    KNeighborsClassifier,
    Preparation,
    cross_validate_k,
    decision_regions,
)
from nearfield.neighbors.explain import explain
from nearfield.neighbors.validation import cross_predict

X = np.random.default_rng(0).normal(size=(300, 2))
Y = (X[:, 0] + np.random.default_rng(1).normal(size=300) > 2).astype(int)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_a_balanced_vote_divides_by_the_size_of_the_class(weights):
    plain = KNeighborsClassifier(15, weights=weights).fit(X, Y)
    model = KNeighborsClassifier(15, weights=weights, balanced=True).fit(X, Y)
    xs = np.linspace(-3, 3, 40)
    grid = np.stack(np.meshgrid(xs, xs), axis=-1).reshape(-1, 2)
    shares = plain.predict_proba(grid) / np.bincount(Y)
    shares /= shares.sum(axis=1, keepdims=True)
    np.testing.assert_array_equal(model.predict_proba(grid), plain.predict_proba(grid))
    np.testing.assert_array_equal(model.predict(grid), shares.argmax(axis=1))
    np.testing.assert_array_equal(decision_regions(model, xs, xs).ravel(), shares.argmax(axis=1))
    np.testing.assert_allclose(explain(model, grid[830]).shares, shares[830])
    score = cross_validate_k(model, X, Y, [15], random_state=0).scores[0]
    assert score == np.mean(cross_predict(model, X, Y, random_state=0) == Y)


def test_several_targets_cannot_be_balanced():
    with pytest.raises(InputError, match="one target column"):
        KNeighborsClassifier(balanced=True).fit(X, np.column_stack([Y, Y]))


def test_pandas_na_is_a_missing_value():
    frame = pd.DataFrame({"a": [1, None, 3], "b": [True, None, True]}).convert_dtypes()
    filled = Preparation("none", "median").fit_transform(frame)
    np.testing.assert_array_equal(filled, [[1, 1], [2, 1], [3, 1]])
    with pytest.raises(InputError, match="contains NaN"):
        KNeighborsClassifier(1).fit(frame, [0, 1, 0])
    with pytest.raises(InputError, match="missing"):
        KNeighborsClassifier(1).fit(X[:3], pd.Series(["a", pd.NA, "b"], dtype="string"))
