import runpy
from dataclasses import replace

import numpy as np
import pytest

from nearfield.analysis.run import final_result, with_names_on_rows, with_previous_clusters
from nearfield.cluster.nearest import nearest_centres
from nearfield.export.results import labelled_table
from nearfield.export.script import write_script
from nearfield.scene.changes import with_setting
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.scene import Scene
from tests.core.analysis.results import dataset_of, pane_of

PLACES = np.array([(0, 0), (0, 9), (30, 0), (30, 30), (0, 40)])
GROUPS = np.repeat(range(5), [60, 40, 50, 50, 50])
X = PLACES[GROUPS] + np.random.default_rng(0).normal(size=(250, 2))


def result_of(scene):
    return final_result(scene.dataset, scene.panes[0])


def changed(scene, path, value):
    """Change a setting as the window does."""
    after = scene.with_pane(0, with_setting(scene.panes[0], path, value))
    return with_previous_clusters(scene, [result_of(scene)], with_names_on_rows(after))


def numbers(scene):
    """The number on show for each of the true groups."""
    return result_of(scene).model.predict(result_of(scene).space.X)[[0, 60, 100, 150, 200]].tolist()


def names(scene):
    """The name that each of the true groups is exported with."""
    column = labelled_table(result_of(scene), scene.panes[0]).columns[-1]
    return "".join(column.text_at(row) for row in (0, 60, 100, 150, 200))


@pytest.fixture
def named():
    scene = Scene(dataset_of(X), (pane_of("kmeans", k=5),))
    given = tuple("ABCDE"[group] for group in np.argsort(numbers(scene)))
    return changed(scene, "cluster_names", given)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("kmeans.seed", 3),
        ("kmeans.start", "random"),
        ("kmeans.start", "rpcl"),
        ("kmeans.restarts", 3),
        ("kmeans.algorithm", "medoids"),
        ("kmeans.metric", "manhattan"),
        ("features.scale", "range"),
    ],
)
def test_numbers_and_names_follow_their_clusters(named, path, value):
    scene = changed(changed(named, "kmeans.seed", 1), path, value)
    result = result_of(scene)
    assert not result.numbering.is_own
    assert numbers(scene) == numbers(named)
    assert names(scene) == "ABCDE"
    on_canvas = nearest_centres(result.space.X, result.steps[-1].assigned_to, result.metric)
    assert (on_canvas == result.model.labels_).all()


def test_a_merged_cluster_takes_the_larger_ones_name_and_the_other_name_comes_back(named):
    fewer = changed(named, "kmeans.k", 4)
    assert names(fewer) == "AACDE"
    assert names(changed(fewer, "kmeans.k", 5)) == "ABCDE"


def test_a_new_cluster_takes_the_new_number(named):
    more = result_of(changed(named, "kmeans.k", 6)).model.labels_
    assert ((more == result_of(named).model.labels_) | (more == 5)).all()


def test_no_name_goes_to_a_cluster_that_is_mostly_other_rows(named):
    one = changed(named, "kmeans.k", 1)
    assert labelled_table(result_of(one), one.panes[0]).columns[-1].name == "cluster"
    assert names(changed(one, "kmeans.k", 5)) == "ABCDE"


def test_an_inherited_name_can_be_changed_or_cleared_for_good(named):
    scene = changed(named, "kmeans.seed", 1)
    inherited = result_of(scene).named(scene.panes[0]).cluster_names
    edited = tuple({"A": "Z", "B": ""}.get(name, name) for name in inherited)
    scene = changed(changed(scene, "cluster_names", edited), "kmeans.seed", 2)
    assert names(scene) == f"Z{numbers(named)[1]}CDE"
    cleared = changed(changed(scene, "cluster_names", ("",) * 5), "kmeans.seed", 3)
    assert not any(cleared.panes[0].cluster_names)


def test_a_saved_scene_and_a_script_give_the_numbers_on_show(named, tmp_path, capsys):
    erased = replace(named, dataset=replace(named.dataset, alive=np.arange(250) >= 55))
    scene = changed(changed(erased, "kmeans.metric", "manhattan"), "kmeans.seed", 3)
    result = result_of(scene)
    assert not result.numbering.is_own
    save_scene(scene, tmp_path / "scene.nearfield")
    assert (
        result_of(load_scene(tmp_path / "scene.nearfield")).model.labels_ == result.model.labels_
    ).all()
    write_script(result, tmp_path / "script.py")
    runpy.run_path(str(tmp_path / "script.py"))
    assert capsys.readouterr().out.split() == [str(label) for label in result.model.labels_]


def test_each_move_of_a_small_run_with_ties_is_the_mean_of_the_points_on_show():
    grid = np.mgrid[0:5, 0:4].reshape(2, -1).T
    scene, renumbered = Scene(dataset_of(grid), (pane_of("kmeans", k=3, refine=False),)), 0
    for seed in range(1, 12):
        scene = changed(scene, "kmeans.seed", seed)
        result = result_of(scene)
        renumbered += not result.numbering.is_own
        for step in (step for step in result.steps if step.kind == "move"):
            labels = nearest_centres(result.space.X, step.assigned_to, result.metric)
            means = [grid[labels == number].mean(axis=0) for number in range(3)]
            assert step.centres == pytest.approx(np.array(means))
    assert renumbered
