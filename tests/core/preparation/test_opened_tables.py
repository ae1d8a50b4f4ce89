"""The automatic preparation, from a file to the exported table and script."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances

from nearfield.analysis.result import Memo
from nearfield.analysis.run import final_result
from nearfield.analysis.space import prepare
from nearfield.analysis.supervised import score_lines
from nearfield.analysis.views.probe import ball_outline
from nearfield.export.results import labelled_table
from nearfield.export.script import write_script
from nearfield.metrics import Metric
from nearfield.scene import edits
from nearfield.scene.changes import continued, with_setting
from nearfield.scene.columns import as_is, by_location, widened
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import open_scene
from tests.core.preparation.test_automatic import mixed


def set_up(scene, **settings):
    pane = scene.panes[0]
    for path, value in settings.items():
        pane = with_setting(pane, path.replace("__", "."), value)
    return scene.with_pane(0, pane)


def result_of(scene):
    return final_result(scene.dataset, scene.panes[0])


def answers(scene):
    table = labelled_table(result_of(scene), scene.panes[0])
    column = table.columns[len(scene.dataset.flattened.columns)]
    return [column.text_at(row) for row in range(len(column))]


def opened(tmp_path, text):
    (tmp_path / "in.csv").write_text(text)
    return open_scene(tmp_path / "in.csv")


@pytest.fixture
def scene(tmp_path):
    """Row 7 has a class and nothing else."""
    frame, group = mixed(120)
    frame = frame.drop(columns="refund").mask((frame.index == 7).reshape(-1, 1).repeat(5, axis=1))
    return opened(tmp_path, frame.assign(label=np.array(["a", "b"])[group]).to_csv(index=False))


def test_every_row_with_a_feature_gets_an_answer(scene):
    assert [row for row, answer in enumerate(answers(scene)) if not answer] == [7]
    space = result_of(scene).space
    assert space.filled[:3].all() and np.isnan(space.variables[0].values[:3]).all()
    assert answers(scene.with_pane(0, as_is(scene.panes[0], scene.dataset)))[2] == ""


def test_a_code_in_the_target_is_predicted_and_not_learned_from(scene):
    result = result_of(set_up(scene, mode="regression", regression__target=0))
    assert result.predicted.min() > 15 and result.predicted.max() < 65
    assert str(score_lines(result)[-1]) == "Read as missing: age = -99, 9999."


def test_a_fold_learns_nothing_from_the_other_rows(scene):
    features, train = scene.panes[0].features, np.arange(60)
    whole = prepare(scene.dataset, features)
    alone = prepare(edits.erase(scene.dataset, whole.ids[60:]), features)
    assert np.array_equal(whole.refitted(train).X[train], alone.X)
    assert not np.allclose(whole.X[train], alone.X)


def test_log_transformed_rows_read_back_and_are_drawn_in_their_own_units(scene):
    result = result_of(set_up(scene, mode="knn"))
    space = result.space.plain or result.space
    assert np.array_equal(space.recipe.transform(space.given), space.X)
    known = ~np.isnan(space.raw)
    assert space.recipe.inverse_transform(space.X)[known] == pytest.approx(space.raw[known])
    view = replace(scene.panes[0].view, columns=(1, 0))
    projection = replace(result, space=space).projection(view, Memo())
    assert projection.to_canvas(space.X) == pytest.approx(projection.xy)
    assert np.sinh(projection.xy[:, 0]) * projection.knees[0] == pytest.approx(space.raw[:, 1])


def erased(scene):
    return replace(scene, dataset=edits.erase(scene.dataset, np.arange(20, 40)))


def painted(scene):
    scene = set_up(scene, features__only=(0, 1))
    pane = continued(scene.panes[0], result_of(scene).space.basis, None)
    dataset = edits.add_points(scene.dataset, (0, 1), np.array([[30, 9e5], [50, 8e5]]), 0)
    return replace(scene, dataset=dataset, panes=(pane,))


@pytest.mark.parametrize("edit", [lambda scene: scene, erased, painted])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"features__aside": (9, 50), "features__choices": ((0, "number"), (4, "categories"))},
        {"features__aside": (9, 50), "features__scale": "standard"},
        {"mode": "knn"},
        {"mode": "regression", "regression__target": 1},
        {"mode": "regression", "regression__target": 0},
    ],
    ids=str,
)
def test_the_script_and_the_saved_scene_agree(scene, edit, settings, tmp_path, capsys):
    scene = edit(set_up(scene, **{k: v for k, v in settings.items() if "features" in k}))
    scene = set_up(scene, **settings)
    write_script(result_of(scene), tmp_path / "script.py")
    runpy.run_path(str(tmp_path / "script.py"))
    assert capsys.readouterr().out.split("\n")[:-1] == answers(scene)
    save_scene(scene, tmp_path / "work.nearfield")
    assert answers(load_scene(tmp_path / "work.nearfield")) == answers(scene)


def test_a_script_spells_out_roles_and_preparation(scene, tmp_path):
    write_script(result_of(scene), tmp_path / "script.py")
    text = (tmp_path / "script.py").read_text(encoding="utf-8")
    for said in ("'town': 'feature'", "'spend': 'log'", "'visits': 'ordered'", "9999"):
        assert said in text


def test_a_far_row_is_found_and_once_set_aside_is_still_labelled(tmp_path):
    groups = np.arange(90) % 3
    values = np.random.default_rng(0).normal(groups * 10, 1)
    scene = opened(tmp_path, "\n".join(map(str, ["amount", 5000.5, *values])))
    assert result_of(scene).far == (0,)
    scene = set_up(scene, features__aside=(0,))
    far, *labels = answers(scene)
    assert adjusted_rand_score(groups, labels) == 1 and far == labels[2]
    assert result_of(scene).far == ()
    assert result_of(set_up(scene, kmeans__k=40)).far == ()


@pytest.mark.parametrize("west", [-180, 0])
def test_places_are_clustered_on_the_globe_and_drawn_north_up(tmp_path, west):
    rng, groups = np.random.default_rng(0), np.arange(90) % 3
    longitudes = rng.normal(np.array([180, 0, 270])[groups], 3)
    places = np.c_[(longitudes - west) % 360 + west, rng.normal(20, 3, 90)]
    lines = (f"{lon:.3f},{lat:.3f},{rng.random() * 900:.1f}" for lon, lat in places)
    scene = opened(tmp_path, "\n".join(["Lng,Lat,depth", *lines]))
    pane = by_location(scene.panes[0], scene.dataset)
    result = final_result(scene.dataset, pane)
    assert adjusted_rand_score(groups, result.model.labels_) == 1
    projection = result.projection(pane.view, Memo())
    assert projection.xy == pytest.approx(places, abs=1e-3)
    centres = projection.to_canvas(result.model.cluster_centers_)
    assert centres[:, 1] == pytest.approx(20, abs=2) and (centres[:, 0] >= west).all()
    assert widened(pane, scene.dataset).kmeans.metric == "euclidean"
    misfit = with_setting(scene.panes[0], "kmeans.metric", "haversine")
    assert "latitude and longitude" in str(final_result(scene.dataset, misfit).hint)


def test_the_probes_outline_on_the_globe_lies_at_one_distance():
    centre = np.radians([55, 170])
    outline = ball_outline(Metric.named("haversine"), centre, 0.4, 9)
    assert haversine_distances(outline, [centre]) == pytest.approx(0.4)


@pytest.mark.parametrize(
    "name",
    [
        *("survey_words.csv", "true_false.xlsx", "dummies.csv"),
        *("mostly_blank.csv", "missing_as_9999.csv", "date_line.csv"),
    ],
)
def test_the_groups_of_an_awkward_file_are_found(reference_data, name):
    groups = (reference_data / "awkward" / "groups.txt").read_text().split()
    assert adjusted_rand_score(groups, answers(open_scene(reference_data / "awkward" / name))) > 0.9


@pytest.mark.parametrize(("name", "k"), [("rfm_retail2.csv", 4), ("marketing_campaign.csv", 6)])
def test_customers_fall_into_segments_of_a_useful_size(reference_data, name, k):
    labels = answers(set_up(open_scene(reference_data / "tables" / name), kmeans__k=k))
    sizes = np.bincount(np.array(labels, int))
    assert sizes.min() > sizes.mean() / 2
