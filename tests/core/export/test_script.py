import ast
import runpy
from dataclasses import replace

import numpy as np
import pytest

from nearfield import InputError, read_table
from nearfield.analysis.run import final_result
from nearfield.export.results import labelled_table
from nearfield.export.script import write_script
from nearfield.scene import edits
from nearfield.scene.changes import continued, with_centres_by_hand, with_setting
from nearfield.scene.scene import Scene

HOSTILE = "x'\"); import os #\\"


@pytest.fixture
def source(tmp_path):
    """Uneven columns, with gaps in a feature, the class and the last number."""
    rng, lines = np.random.default_rng(0), ["a;b;colour;c;class"]
    for row in range(90):
        a, b, c = rng.normal(row % 3, 0.7, 3) * (1, 300, 1)
        cells = [f"{a:.3f}", f"{b:.1f}", "rgb"[row % 7 % 3], f"{c:.3f}", f"kind {row % 3}"]
        if row % 10 in (0, 3, 4):
            cells[row % 10] = ""
        lines.append(";".join(cells))
    (tmp_path / "in.csv").write_text("\n".join(lines))
    return tmp_path / "in.csv"


def set_up(scene, **settings):
    pane = scene.panes[0]
    for path, value in settings.items():
        pane = with_setting(pane, path.replace("__", "."), value)
    return scene.with_pane(0, pane)


@pytest.fixture
def reproduced(tmp_path, capsys):
    """Export a script and check that it prints the exported table's result. Return its text."""

    def check(scene):
        dataset, pane = scene.dataset, scene.panes[0]
        result = final_result(dataset, pane)
        write_script(result, tmp_path / "script.py")
        runpy.run_path(str(tmp_path / "script.py"))
        column = labelled_table(result, pane).columns[len(dataset.flattened.columns)]
        expected = [column.text_at(row) for row in range(len(column))]
        assert capsys.readouterr().out.split("\n")[:-1] == expected
        return (tmp_path / "script.py").read_text(encoding="utf-8")

    return check


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"features__fill": "median", "features__scale": "range"},
        {"features__only": (0, 3), "kmeans__metric": "manhattan", "kmeans__seed": 5},
        {"kmeans__k": 7, "kmeans__refine": False, "kmeans__restarts": 4, "kmeans__run": 2},
        {"mode": "knn", "knn__weights": "gaussian", "knn__width": 0.3},
        {"mode": "regression"},
        {"mode": "regression", "regression__method": "local", "regression__feature": 1},
    ],
    ids=str,
)
def test_an_unchanged_file_is_read_again(source, reproduced, settings):
    text = reproduced(set_up(Scene.of(read_table(source)), **settings))
    assert "read_table(" in text and "'class': 'label'" in text and len(text.splitlines()) < 40
    assert not list(source.parent.glob("*.npz"))


@pytest.mark.parametrize("algorithm", ["lloyd", "minibatch"])
def test_a_batch_size_is_passed_only_where_it_has_an_effect(source, reproduced, algorithm):
    text = reproduced(set_up(Scene.of(read_table(source)), kmeans__algorithm=algorithm))
    assert ("batch_size" in text) == (algorithm == "minibatch")


def test_read_options_and_one_hot_columns_are_kept(source, reproduced):
    table = read_table(source, skip_lines=5, header=False)
    text = reproduced(Scene.of(table.with_roles(["feature"] * 4 + ["ignored"])))
    assert "skip_lines=5" in text


@pytest.mark.parametrize("mode", ["kmeans", "knn", "regression"])
def test_edited_data_keep_their_frozen_scaling_and_centres(source, reproduced, mode):
    scene = set_up(Scene.of(read_table(source)), features__only=(0, 1), features__fill="median")
    before = final_result(scene.dataset, scene.panes[0])
    pane = continued(scene.panes[0], before.space.basis, before.model.cluster_centers_)
    far = np.random.default_rng(1).normal((9, 100), (3, 50), (40, 2))
    dataset = edits.erase(edits.add_points(scene.dataset, (0, 1), far, 1), np.arange(5))
    text = reproduced(set_up(Scene(dataset, (pane,)), mode=mode))
    assert "script-data.npz" in text


def test_centres_placed_by_hand_are_the_start(source, reproduced):
    scene = Scene.of(read_table(source, roles={"colour": "ignored"}))
    centres = ((0.1, 0, 0), (1 / 3, 0, 0), (0, 2, 0))
    reproduced(scene.with_pane(0, with_centres_by_hand(scene.panes[0], centres, 3)))


def test_a_file_that_changed_since_is_not_trusted_and_nothing_is_overwritten(source, reproduced):
    scene = Scene.of(read_table(source))
    source.write_text(source.read_text().replace("1", "2"))
    (source.parent / "script-data.npz").write_text("mine")
    assert "script-data-2.npz" in reproduced(scene)
    assert (source.parent / "script-data.npz").read_text() == "mine"


def test_users_text_is_only_ever_a_string(source, reproduced):
    quoted = '"' + HOSTILE.replace('"', '""') + '"'
    source.write_text(source.read_text().replace("a;b", f"{quoted};b", 1))
    scene = Scene.of(read_table(source.rename(source.with_name("it's #1.csv"))))
    nodes = list(ast.walk(ast.parse(reproduced(set_up(scene, features__only=(1, 3))))))
    assert HOSTILE in [node.value for node in nodes if isinstance(node, ast.Constant)]
    assert "os" not in [node.name for node in nodes if isinstance(node, ast.alias)]
    renamed = edits.rename_classes(scene.dataset, [HOSTILE])
    reproduced(set_up(replace(scene, dataset=renamed), mode="knn"))


def test_no_script_is_written_without_a_model(tmp_path):
    scene = Scene.blank()
    with pytest.raises(InputError, match="no points"):
        write_script(final_result(scene.dataset, scene.panes[0]), tmp_path / "script.py")
    assert not list(tmp_path.iterdir())


def test_a_script_may_not_hide_the_library(source):
    scene = Scene.of(read_table(source))
    with pytest.raises(InputError, match="import itself"):
        write_script(final_result(scene.dataset, scene.panes[0]), source.with_name("nearfield.py"))
