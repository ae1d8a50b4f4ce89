"""The window saves its model with a scene, and exports its clusters as a rule."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import export, file


@pytest.fixture
def frame(user, tmp_path):
    X = np.random.default_rng(0).normal(size=(200, 3)).round(3)
    frame = pd.DataFrame(X, columns=["minutes", "visits", "weight"])
    frame.to_csv(tmp_path / "people.csv", index=False)
    user.open(tmp_path / "people.csv")
    return frame


def test_a_large_scene_reopens_on_its_saved_centres(user, frame, tmp_path, monkeypatch):
    monkeypatch.setattr("nearfield.analysis.kmeans.REPLAYED_CELLS", 0)
    labels, path = user.workspace.result.model.labels_, tmp_path / "work.nearfield"
    user.run(file.SAVE)
    user.pick_file(path)
    user.start_afresh()
    user.open(path)
    assert user.workspace.result.is_restored
    assert np.array_equal(user.workspace.result.model.labels_, labels)
    assert main([str(path), "--export", str(tmp_path / "run.gif")]) == 0


def test_the_clusters_on_screen_are_exported_as_a_rule(user, frame, tmp_path):
    user.run(export.SCRIPT)
    user.pick_file(tmp_path / "rule.sql")
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("data", database, index=False)
        found = pd.read_sql((tmp_path / "rule.sql").read_text("utf-8"), database)
    assert found.cluster.tolist() == user.workspace.result.model.labels_.tolist()
