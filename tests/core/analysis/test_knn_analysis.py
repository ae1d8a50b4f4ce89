from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nearfield import geometry
from nearfield.analysis.examples import FOLD_SEED
from nearfield.analysis.knn import MOST_CONFUSED
from nearfield.analysis.result import Memo
from nearfield.analysis.views.probe import ball_outline
from nearfield.metrics import Metric
from nearfield.neighbors.folds import folds
from nearfield.scene import edits
from nearfield.scene.changes import with_setting
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pin
from tests.core.analysis.results import dataset_of, pane_of, scored


def overlapping(rows=90, width=2):
    rng = np.random.default_rng(0)
    codes = np.arange(rows) % 2
    return rng.standard_t(2, (rows, width)) + codes[:, None], codes


@pytest.mark.parametrize("scheme", [5, "loo"])
def test_the_accuracy_scales_and_fills_in_each_fold(scheme):
    X, codes = overlapping(60, 3)
    X[::7, 1] = np.nan
    pane = pane_of("knn", folds=scheme, features__scale="standard", features__fill="median")
    result = scored(dataset_of(X, codes), pane)
    peer = make_pipeline(StandardScaler(), SimpleImputer(strategy="median"), KNeighborsClassifier())
    splits = [(fold.train, fold.test) for fold in folds(60, scheme, codes, FOLD_SEED)]
    expected = cross_val_predict(peer, X, codes, cv=splits)
    assert (result.score.predicted == expected).all()
    assert result.score.value == np.mean(expected == codes)
    assert [*result.ids_confused(0, 1)] == [*np.flatnonzero((codes == 0) & (expected == 1))]


@pytest.mark.parametrize("weights", ["uniform", "gaussian"])
def test_the_chart_promises_the_accuracy_that_its_k_then_gives(weights):
    dataset, pane = dataset_of(*overlapping()), pane_of("knn", k=65, weights=weights)
    sweep = scored(dataset, pane).curve()
    assert sweep.values[-1] == 72  # the rows of four folds
    assert sweep.training_scores[0] == 1 > sweep.scores[0]
    best = scored(dataset, with_setting(pane, "knn.k", int(sweep.best)))
    assert best.score.value == sweep.scores.max()


def test_the_automatic_width_follows_the_scale_of_the_data():
    X, codes = overlapping()
    pane = pane_of("knn", weights="gaussian")
    small, large = (scored(dataset_of(X * unit, codes), pane) for unit in (1e-4, 1e4))
    assert large.settings.width == pytest.approx(1e8 * small.settings.width)
    assert np.allclose(small.confidence, large.confidence)
    assert 0.6 < small.confidence.mean() < 0.95


def test_pinning_neither_fits_nor_scores_again_even_during_a_drag():
    dataset, pane, memo = dataset_of(*overlapping()), pane_of("knn"), Memo()
    before = scored(dataset, pane, memo)
    after = scored(dataset, with_setting(pane, "knn.pin", Pin((0.0, 1.0))), memo, quick=True)
    assert after.model is before.model and after.score is before.score
    assert after.predicted is before.predicted
    assert [*after.trace.steps[-1].rows] == [*after.pinned.vote.rows]
    assert scored(dataset, with_setting(pane, "knn.k", 3), memo, quick=True).score is None


def test_a_pinned_row_is_voted_on_as_the_export_does():
    X, codes = overlapping(30, 4)
    codes[::4] = -1
    dataset, memo = dataset_of(X, codes), Memo()
    for row in range(30):
        result = scored(dataset, pane_of("knn", k=3, pin=Pin(row=row)), memo)
        assert row not in result.training[result.pinned.vote.rows]
        assert result.pinned.vote.winner == result.predicted[row]


def test_a_pinned_row_is_the_same_row_after_saving(tmp_path):
    X, codes = overlapping()
    dataset = edits.erase(dataset_of(X, codes), np.array([2, 3]))
    scene = Scene(dataset, tuple(pane_of("knn", pin=Pin(row=row)) for row in (10, 3)))
    save_scene(scene, tmp_path / "pinned.nearfield")
    loaded = load_scene(tmp_path / "pinned.nearfield")
    kept, erased = (scored(loaded.dataset, pane).pinned for pane in loaded.panes)
    assert (kept.query == X[10]).all() and erased is None


def test_too_few_rows_to_score_still_give_a_model():
    dataset = dataset_of([0, 1, 2, 10, 11], [0, 0, 0, 1, 1])
    result = scored(dataset, pane_of("knn", pin=Pin(row=0)))
    assert result.hint is None and result.pinned is None
    assert "k = 5 is too large" in str(result.score)


def test_thousands_of_classes_get_an_accuracy_but_no_matrix():
    codes = np.arange(2 * MOST_CONFUSED + 1).repeat(2)
    result = scored(dataset_of(10.0 * codes, codes), pane_of("knn", k=1))
    assert result.score.value == 1 and result.score.confusion is None


@pytest.mark.parametrize("p", ["cosine", 0.5, 1, 3, np.inf, -0.5, -2, -100])
def test_the_outline_parts_the_near_from_the_far(p):
    metric = Metric.named("cosine") if p == "cosine" else Metric.named("minkowski", p)
    centre, places = np.array([1.0, 2.0]), np.random.default_rng(0).uniform(-5, 5, (3000, 2))
    distances = metric.pairwise(centre[None], places)[0]
    radius = float(np.quantile(distances, 0.3))
    inside = np.isin(range(3000), geometry.inside(places, ball_outline(metric, centre, radius, 20)))
    clear = np.abs(distances / radius - 1) > 0.01
    assert (inside == (distances < radius))[clear].all()


def test_a_pin_goes_with_the_features_that_it_was_placed_in():
    pane = pane_of("knn", pin=Pin((1.0, 2.0)))
    assert with_setting(pane, "features.only", (1, 2)).knn == replace(pane.knn, pin=None)
    assert with_setting(pane, "features.scale", "range").knn == pane.knn
