"""What holds for every estimator, whatever form its input takes."""

import pickle

import numpy as np
import pandas as pd
import pytest

from nearfield import InputError, KMeans, KNeighborsClassifier, KNeighborsRegressor, LocalRegression

X = np.random.default_rng(0).integers(20, size=(40, 2)).astype(float)
Y = np.arange(40.0) % 3
MODELS = {
    "k-means": lambda: KMeans(3, refine=False, random_state=0),
    "medoids": lambda: KMeans(3, algorithm="medoids", refine=False, random_state=0),
    "classifier": KNeighborsClassifier,
    "regressor": KNeighborsRegressor,
    "local": LocalRegression,
}
pytestmark = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)


def test_the_form_of_the_input_changes_nothing(make):
    expected = make().fit(X, Y).predict(X)
    read_only, unmasked = np.broadcast_to(X, X.shape), np.ma.array(X, mask=X < 0)
    forms = X.tolist(), X.astype(np.int8), X.astype(np.float32), np.asfortranarray(X)
    for rows in (*forms, pd.DataFrame(X), read_only, unmasked):
        np.testing.assert_array_equal(make().fit(rows, Y).predict(rows), expected)


def test_later_changes_to_the_input_leave_a_model_alone(make):
    rows, y = X.copy(), Y.copy()
    model = make().fit(rows, y)
    expected = model.predict(X)
    rows[:], y[:] = 0, 0
    np.testing.assert_array_equal(model.predict(X), expected)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), expected)


def test_columns_in_another_order_are_refused(make):
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = make().fit(frame, Y)
    with pytest.raises(InputError, match="fitted on a, b"):
        model.predict(frame[["b", "a"]])
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


def test_a_masked_value_is_missing(make):
    with pytest.raises(InputError, match="NaN"):
        make().fit(np.ma.masked_equal(X, X[0, 0]), Y)
