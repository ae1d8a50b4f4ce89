import numpy as np
import pytest

from nearfield import KNeighborsRegressor, LocalRegression
from nearfield.analysis.regression import influence
from nearfield.analysis.result import Memo
from nearfield.data.reading import read_text
from nearfield.scene import edits
from nearfield.scene.changes import with_setting
from nearfield.scene.dataset import Dataset
from tests.core.analysis.results import dataset_of, pane_of, scored

METHODS = pytest.mark.parametrize("method", ["knn", "local"])


def wave(rows=60, width=1):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 6, (rows, width))
    return np.column_stack([X, np.sin(X[:, 0]) + rng.normal(0, 0.1, rows)])


def table(*roles):
    text = "a,b,c\n" + "".join(f"{at},{at * at},{at % 3}\n" for at in range(9))
    return Dataset.of(read_text(text, roles=roles))


@pytest.mark.parametrize(
    ("roles", "settings", "target", "features"),
    [
        (("feature", "feature", "feature"), {}, "c", ("a", "b")),
        (("label", "feature", "feature"), {}, "a", ("b", "c")),
        (("feature", "feature", "label"), {"target": 0}, "a", ("b",)),
        (("feature", "feature", "feature"), {"feature": 1}, "c", ("b",)),
        (("feature", "feature", "feature"), {"feature": 1, "target": 1}, "b", ("a", "c")),
    ],
)
def test_the_target_is_never_among_the_features(roles, settings, target, features):
    result = scored(table(*roles), pane_of("regression", **settings))
    assert (result.target.name, result.space.names, result.hint) == (target, features, None)


def test_relabelling_changes_a_target_that_is_the_label():
    dataset = edits.relabel(table("feature", "ignored", "label"), np.array([0, 1]), 2)
    result = scored(edits.erase(dataset, np.array([2])), pane_of("regression"))
    assert [*result.target.values[:4]] == [2, 2, 0, 1]


@METHODS
@pytest.mark.parametrize("width", [1, 2])
def test_each_row_is_predicted_without_itself_and_one_with_no_target_is_not_fitted(method, width):
    rows, pane = wave(20, width), pane_of("regression", method=method, span=0.7)
    rows[3, -1] = np.nan
    result = scored(dataset_of(rows), pane)
    model = KNeighborsRegressor(5) if method == "knn" else LocalRegression(0.7)
    for row in range(20):
        others = np.delete(rows, [row, 3], axis=0)
        model.fit(others[:, :-1], others[:, -1])
        assert result.predicted[row] == pytest.approx(model.predict(rows[[row], :-1])[0])
    xy = result.projection(pane.view, Memo()).xy
    assert xy[3, 1] == result.predicted[3] and np.isfinite(xy).all()


@METHODS
def test_the_sweep_promises_the_score_that_its_best_value_gives(method):
    dataset, pane = dataset_of(wave()), pane_of("regression", method=method)
    found = scored(dataset, pane).curve()
    path, value = (
        ("regression.k", int(found.best)) if method == "knn" else ("regression.span", found.best)
    )
    score = scored(dataset, with_setting(pane, path, value)).score
    rmse = score.baseline_rmse * np.sqrt(1 - found.scores)
    assert (score.rmse, score.r_squared) == pytest.approx((rmse.min(), found.scores.max()))
    assert score.rmse < 0.2 < rmse[-1]


@METHODS
def test_a_places_weights_give_its_local_fit_in_the_datas_own_units(method):
    rows = wave() * (1000, 1)
    pane = pane_of("regression", method=method, weights="distance", features__scale="standard")
    local = influence(scored(dataset_of(rows), pane), 2500.0)
    fit = np.polyfit(*rows.T, deg=int(method == "local"), w=np.sqrt(local.weights))
    assert np.allclose(local.xy[:, 1], np.polyval(fit, local.xy[:, 0]))
    assert local.value == pytest.approx(np.polyval(fit, 2500))
    gaps = np.abs(rows[:, 0] - 2500)
    assert (
        gaps[local.weights > 0].max()
        <= local.radius + 1e-9
        <= gaps[local.weights == 0].min() + 2e-9
    )


def test_during_a_drag_there_is_a_curve_and_no_score():
    result = scored(dataset_of(wave()), pane_of("regression"), quick=True)
    assert result.line is not None and result.score is None and not result.finished


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1], [2]], "Nothing is left to predict “c0” from"),
        ([[1, 2]], "at least two points"),
        ([[1, np.nan], [2, np.nan]], "at least two points"),
        ([[1, 2]] * 5, "k = 5 needs more"),
    ],
)
def test_what_cannot_be_fitted_gets_a_hint(rows, cause):
    pane = pane_of("regression")
    result = scored(dataset_of(rows), pane)
    assert cause in str(result.hint) and result.finished
    assert np.isfinite(result.projection(pane.view, Memo()).xy).all()
