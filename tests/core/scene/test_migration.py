"""Scenes that earlier releases saved keep the results that they had."""

from pathlib import Path

import pytest

from nearfield.analysis.run import final_result, with_names_on_rows
from nearfield.export.results import labelled_table
from nearfield.export.tables import write_table
from nearfield.scene.file import load_scene, save_scene

RELEASED = sorted(Path(__file__).with_name("released").glob("*.nearfield"))  # of made-up data
PUBLIC = [
    *(f"scenes/{name}" for name in ("mpg-regression", "painted-knn", "penguins-named")),
    *(
        f"scenes-2/{name}"
        for name in ("loans-named", "towns-weighted", "unscaled-named", "picture")
    ),
    *(f"scenes-2/{name}" for name in ("insurance-tuned", "titanic-tuned")),
]


def check_export(path, folder):
    scene = load_scene(path)
    save_scene(with_names_on_rows(scene), folder / "again.nearfield")
    for each in (scene, load_scene(folder / "again.nearfield")):
        pane = each.panes[0]
        write_table(labelled_table(final_result(each.dataset, pane), pane), folder / "out.csv")
        assert (folder / "out.csv").read_bytes() == path.with_suffix(".csv").read_bytes()


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_scene_still_exports_the_table_beside_it(path, tmp_path):
    check_export(path, tmp_path)


@pytest.mark.parametrize("name", PUBLIC)
def test_so_does_one_of_public_data(reference_data, name, tmp_path):
    check_export(reference_data / f"{name}.nearfield", tmp_path)
