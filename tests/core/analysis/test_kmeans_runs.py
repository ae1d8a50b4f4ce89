from dataclasses import replace

import numpy as np
import pytest

from nearfield.analysis import kmeans
from nearfield.analysis.result import Memo
from nearfield.analysis.run import analyse, final_result
from nearfield.data.table import Column, Table
from nearfield.scene.changes import with_setting
from nearfield.scene.dataset import Dataset
from nearfield.scene.settings import KMeansSettings, Pane

XY = np.random.default_rng(0).uniform(10, 100, (300, 2))
DATASET = Dataset.of(Table([Column.of_numbers(name, XY[:, at]) for at, name in enumerate("xy")]))
RESTARTED = Pane(kmeans=KMeansSettings(k=7, start="random", refine=False, restarts=5))


def test_the_best_restart_is_played_and_is_the_one_that_the_library_keeps():
    result = final_result(DATASET, RESTARTED)
    model = kmeans.kmeans_model(RESTARTED.kmeans).fit(XY)
    assert len({restart.objective for restart in result.restarts}) > 1
    assert result.run == result.best == model.best_run_
    assert (result.model.labels_ == model.labels_).all()
    assert {"pick", "assign", "move"} <= {step.kind for step in result.steps}


def test_choosing_a_restart_repeats_only_that_run():
    memo = Memo()
    *_, first = analyse(DATASET, RESTARTED, memo)
    other = (first.best + 1) % 5
    *_, second = analyse(DATASET, with_setting(RESTARTED, "kmeans.run", other), memo)
    assert second.restarts == first.restarts
    assert second.model.inertia_ == first.restarts[other].objective > first.model.inertia_


def test_cosine_centres_keep_their_direction_and_lie_among_their_points():
    result = final_result(DATASET, Pane(kmeans=KMeansSettings(metric="cosine")))
    shown, model = result.steps[-1].centres, result.model
    lengths = np.linalg.norm(shown, axis=1)
    assert shown / lengths[:, None] == pytest.approx(model.cluster_centers_)
    means = [np.linalg.norm(XY[model.labels_ == j], axis=1).mean() for j in range(3)]
    assert lengths == pytest.approx(means)
    for pick in result.steps[2].centres:
        assert np.isclose(XY, pick).all(axis=1).any()


def test_a_thinned_history_keeps_its_landmarks_and_its_result(monkeypatch):
    pane = Pane(kmeans=replace(RESTARTED.kmeans, restarts=1, start="rpcl", refine=True))
    whole = final_result(DATASET, pane)
    monkeypatch.setattr(kmeans, "HISTORY_BYTES", 4000)
    thinned = final_result(DATASET, pane)
    assert len(thinned.steps) < len(whole.steps) / 2
    assert {"start", "plain", "done"} <= {step.kind for step in thinned.steps}
    assert any(step.survivors is not None for step in thinned.steps)
    assert thinned.model.inertia_ == whole.model.inertia_


def test_during_a_drag_large_data_get_a_few_rounds_and_no_model(monkeypatch):
    monkeypatch.setattr(kmeans, "QUICK_WORK", 1)
    pane = Pane(kmeans=KMeansSettings(k=7))
    _, *results = analyse(DATASET, pane, Memo(), quick=True)
    assert results[0].steps[-1].kind == "assign"
    assert results[-1].steps[-1].round == kmeans.QUICK_ROUNDS
    assert not results[-1].finished and results[-1].model is None
