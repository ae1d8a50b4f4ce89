"""Scenes that earlier releases saved keep the results that they had."""

from pathlib import Path

import numpy as np
import pytest

from nearfield.analysis.run import final_result, with_names_on_rows
from nearfield.data.reading import read_table
from nearfield.data.table import Column, Table
from nearfield.export.results import labelled_table
from nearfield.export.tables import write_table
from nearfield.scene.changes import with_setting
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import table_scene

ADDED_SINCE = ("predicted_low", "predicted_high", "probability_")
RELEASED = sorted(Path(__file__).with_name("released").glob("*.nearfield"))  # of made-up data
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
