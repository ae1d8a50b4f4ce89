"""Scenes that earlier releases saved keep the results that they had."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from nearfield.analysis.format_2 import Format2KMeans
from nearfield.analysis.run import final_result, with_names_on_rows
from nearfield.data.reading import read_table
from nearfield.data.table import Column, Table
from nearfield.export.results import labelled_table
from nearfield.export.script import write_script
from nearfield.export.tables import write_table
from nearfield.scene.changes import continued, with_setting
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import table_scene

ADDED_SINCE = ("predicted_low", "predicted_high", "probability_")
RELEASED = sorted(Path(__file__).with_name("released").glob("*.nearfield"))  # of made-up data
UNCLEAR = Path(__file__).with_name("released") / "format-2-unclear.nearfield"
PUBLIC = [
    *(f"scenes/{name}" for name in ("mpg-regression", "painted-knn", "penguins-named")),
    *(
        f"scenes-2/{name}"
        for name in ("loans-named", "towns-weighted", "unscaled-named", "picture")
    ),
]


def check_export(path, folder):
    scene = load_scene(path)
    save_scene(with_names_on_rows(scene), folder / "again.nearfield")
    for each in (scene, load_scene(folder / "again.nearfield")):
        pane = each.panes[0]
        table = labelled_table(final_result(each.dataset, pane), pane)
        columns = (one for one in table.columns if not one.name.startswith(ADDED_SINCE))
        write_table(Table(columns, table.source), folder / "out.csv")
        assert (folder / "out.csv").read_bytes() == path.with_suffix(".csv").read_bytes()


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_scene_still_exports_the_table_beside_it(path, tmp_path):
    check_export(path, tmp_path)


@pytest.mark.parametrize("name", PUBLIC)
def test_so_does_one_of_public_data(reference_data, name, tmp_path):
    check_export(reference_data / f"{name}.nearfield", tmp_path)


def test_the_script_of_an_old_scene_gives_its_clusters(tmp_path):
    scene = load_scene(UNCLEAR)
    result = final_result(scene.dataset, scene.panes[0])
    write_script(result, tmp_path / "script.py")
    assert np.array_equal(runpy.run_path(tmp_path / "script.py")["labels"], result.model.labels_)


def test_the_old_search_lasts_until_other_clusters_are_called_for():
    scene = load_scene(UNCLEAR)
    old = final_result(scene.dataset, pane := scene.panes[0])
    panes = (
        with_setting(with_setting(pane, "mode", "knn"), "mode", "kmeans"),
        with_setting(pane, "kmeans.k", 4),
        with_setting(pane, "features.scale", "range"),
        continued(pane, old.space.basis, old.model.cluster_centers_),
    )
    is_old = [isinstance(final_result(scene.dataset, p).model, Format2KMeans) for p in panes]
    assert is_old == [True, False, False, False]


@pytest.mark.parametrize(
    ("shape", "k", "options", "kept", "inertia"),
    [
        ((30_000, 2), 6, {"n_init": 3}, 0, 36473.14210899976),
        ((20_000, 13), 5, {"n_init": 3}, 1, 390025.5696245459),
        ((20_000, 20), 4, {"metric": "manhattan"}, 0, 445496.3813686808),
        ((2_000, 4), 130, {}, 0, 1679.7236299508477),
    ],
)
def test_large_fits_end_as_they_did_in_release_0_2_0(shape, k, options, kept, inertia):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape) + 2 * rng.normal(size=(7, shape[1]))[rng.integers(7, size=shape[0])]
    model = Format2KMeans(k, random_state=0, **options).fit(X)
    assert (model.best_run_, model.inertia_) == (kept, pytest.approx(inertia, rel=1e-12))


@pytest.mark.parametrize("name", ["insurance-tuned", "titanic-tuned"])
def test_a_tuned_one_is_tuned_again_to_like_predictions(reference_data, name):
    scene = load_scene(reference_data / f"scenes-2/{name}.nearfield")
    result = final_result(scene.dataset, pane := scene.panes[0])
    tables = labelled_table(result, pane), read_table(reference_data / f"scenes-2/{name}.csv")
    new, old = (
        [*map(float, t.columns[t.names.index("predicted")].cells.texts(0, len(t)))] for t in tables
    )
    assert result.is_tuned and np.corrcoef(new, old)[0, 1] > 0.75


def test_alike_spreads_stay_unscaled_in_an_old_scene_until_its_preparation_is_changed():
    X = np.random.default_rng(0).normal(9, (1, 2, 3), (60, 3))
    scene = table_scene(Table(map(Column.of_numbers, ("minutes", "visits", "weight"), X.T)))
    new = scene.panes[0]
    old = with_setting(new, "features.format_2", True)
    changed = with_setting(old, "features.choices", ((0, "number"),))
    kinds = [final_result(scene.dataset, p).space.recipe.scaling.kind for p in (new, old, changed)]
    assert kinds == ["standard", "none", "standard"]
