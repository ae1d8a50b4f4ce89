"""A scene holds its fitted model, so neither time nor a later release changes its result."""

import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from nearfield import InputError
from nearfield.analysis.run import final_result, scored_result
from nearfield.data.reading import read_text
from nearfield.export.kinds import Export, write_export
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import with_ignored, with_role, with_target
from nearfield.scene.dataset import Dataset
from nearfield.scene.edits import erase
from nearfield.scene.file import load_scene
from nearfield.scene.opening import table_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import AUTOMATIC, Pane
from nearfield.scene.typed import with_cells

MODES = {"kmeans": None, "knn": "kind", "regression": "price"}


def scene_of(mode):
    rng, rows = np.random.default_rng(0), 300
    size, group = rng.normal(50, 10, rows).round(1), rng.integers(3, size=rows)
    words = np.array(["sunny garden", "noisy street", "quiet cellar"])
    frame = pd.DataFrame(
        {
            "size": np.where(rng.random(rows) < 0.05, np.nan, size),
            "noise": rng.normal(size=rows).round(2),
            "town": ["Zennor", *rng.choice(["Ayr", "Bath", "Cork"], rows - 1)],
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=rows), "D"),
            "note": [f"a flat with {words[at]} near lot{rng.integers(9999)}" for at in group],
            "price": (size * (1 + group) + rng.normal(0, 9, rows)).round(1),
            "kind": np.where(size + rng.normal(0, 5, rows) > 50, "large", "small"),
        }
    )
    scene = table_scene(read_text(frame.to_csv(index=False)), mode)
    return with_target(scene, [*frame].index(MODES[mode])) if MODES[mode] else scene


def exported(scene, path):
    write_export(Export.of(scene), path)
    return path.read_bytes()


def reopened(scene, folder):
    exported(scene, folder / "saved.nearfield")
    return load_scene(folder / "saved.nearfield")


def forbid_fitting(monkeypatch):
    for name in ("analysis.space.fitted_recipe", "analysis.stages.tune", "analysis.kmeans._run"):
        monkeypatch.setattr(f"nearfield.{name}", None)
    monkeypatch.setattr("nearfield.analysis.kmeans.REPLAYED_CELLS", 0)


def rewritten(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(document := json.loads(members[member]))
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {member: json.dumps(document)}).items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("mode", MODES)
def test_it_reopens_to_the_same_export_without_fitting(mode, tmp_path, monkeypatch):
    scene = scene_of(mode)
    scene = replace(scene, dataset=erase(scene.dataset, np.array([0, 7])))
    expected, again = exported(scene, tmp_path / "before.csv"), reopened(scene, tmp_path)
    assert b"Zennor" not in (tmp_path / "saved.nearfield").read_bytes()
    forbid_fitting(monkeypatch)
    assert exported(again, tmp_path / "after.csv") == expected
    assert exported(reopened(again, tmp_path), tmp_path / "twice.csv") == expected


def test_saved_centres_overrule_a_release_that_clusters_otherwise(tmp_path, monkeypatch):
    scene = scene_of("kmeans")
    again = reopened(scene, tmp_path)
    before = final_result(again.dataset, again.panes[0])
    assert len(before.steps) > 3 and not before.is_restored  # the run can still be watched
    monkeypatch.setattr("nearfield.cluster.kmeans.seed_entropy", lambda seed: 5)
    other = final_result(scene.dataset, scene.panes[0])
    assert not np.array_equal(other.model.labels_, before.model.labels_)
    after = scored_result(again.dataset, again.panes[0])
    assert np.array_equal(after.model.labels_, before.model.labels_)
    assert after.model.inertia_ == pytest.approx(before.model.inertia_)
    assert b"How this was made" in exported(again, tmp_path / "report.html")
    exported(again, tmp_path / "labels.py")
    printed = subprocess.check_output([sys.executable, tmp_path / "labels.py"], text=True)
    assert printed.split() == [*map(str, before.model.labels_)]


def test_a_change_of_the_rows_or_the_settings_fits_anew(tmp_path):
    again = reopened(scene_of("kmeans"), tmp_path)
    dataset, pane = again.dataset, again.panes[0]
    saved = final_result(dataset, pane).space.recipe
    more = final_result(dataset, with_setting(pane, "kmeans.k", 4))
    assert more.space.recipe is saved and more.model.labels_.max() == 3
    assert final_result(erase(dataset, np.array([0])), pane).space.recipe is not saved
    assert final_result(dataset, with_setting(pane, "features.shapes", True)).space.recipe.shapes


def test_a_scene_that_another_program_changed_is_fitted_anew(tmp_path):
    reopened(scene_of("kmeans"), tmp_path)
    path = tmp_path / "saved.nearfield"
    rewritten(path, "scene.json", lambda file: file["scene"]["panes"][0]["kmeans"].update(k=5))
    scene = load_scene(path)
    assert final_result(scene.dataset, scene.panes[0]).model.labels_.max() == 4


@pytest.mark.parametrize(
    ("mode", "change"),
    [
        ("kmeans", lambda model: model["centres"].pop()),
        ("kmeans", lambda model: model["recipes"][0][1]["scaling"]["unit"].pop()),
        ("knn", lambda m: m["tuning"]["learning"]["embedding"]["encoding"][0].append(999)),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(mode, change, tmp_path):
    reopened(with_ignored(scene_of(mode), [4]), tmp_path)
    path = tmp_path / "saved.nearfield"
    with pytest.raises(InputError, match="damaged"):
        load_scene(rewritten(path, "models.json", lambda file: change(file["models"][0])))


def test_the_learned_distance_finds_what_a_note_tells_among_numbers():
    scene = scene_of("regression")  # the price is the size, times a factor that the note gives
    result = scored_result(scene.dataset, scene.panes[0])
    assert result.space.embedding and result.score.by_fold.mean() > 0.75


@pytest.mark.parametrize("names", [None, ("small", "large"), ("0", "1")])
@pytest.mark.parametrize("given", ["1", "huge"])
def test_a_regression_reopens_alike_after_rows_were_given_a_class(names, given, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(120, 3)).round(2), columns=["a", "b", "c"])
    is_large = rng.random(len(frame)) < 0.5
    frame["price"] = (frame["a"] + 2 * is_large).round(2)
    if names:
        frame["class"] = np.where(is_large, *names[::-1])
    roles = ["label" if name == "class" else "feature" for name in frame]
    dataset = Dataset.of(read_text(frame.to_csv(index=False)).with_roles(roles))
    dataset = with_cells(dataset, ["class"], np.arange(40), [[given]] * 40)
    pane = with_setting(Pane("regression"), "features.scale", AUTOMATIC)
    scene = Scene(dataset, (with_setting(pane, "regression.target", 3),))
    again = reopened(scene, tmp_path)
    before, after = (scored_result(each.dataset, each.panes[0]) for each in (scene, again))
    assert after.space.columns == before.space.columns == ((0, 1, 2, 4) if names else (0, 1, 2))
    assert np.array_equal(after.predicted, before.predicted)
    there_and_back = with_role(with_ignored(scene, [1]), [1], "feature")
    anew = scored_result(there_and_back.dataset, there_and_back.panes[0])
    assert anew.space.columns == before.space.columns
    assert there_and_back.dataset.classes[there_and_back.dataset.codes[0]] == given


def test_the_default_target_outlasts_the_rows_that_suggested_it(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, 4)).round(2), columns=["a", "b", "c", "d"])
    frame.loc[10:, "d"] = 1.0
    scene = Scene(Dataset.of(read_text(frame.to_csv(index=False))), (Pane("regression"),))
    scene = replace(scene, dataset=erase(scene.dataset, np.arange(10)))
    for each in (scene, reopened(scene, tmp_path)):
        assert final_result(each.dataset, each.panes[0]).target.name == "d"
