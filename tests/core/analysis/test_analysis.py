from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nearfield import InputError, KNeighborsClassifier, geometry
from nearfield.analysis import kmeans
from nearfield.analysis.result import Memo
from nearfield.analysis.run import final_result
from nearfield.data.reading import read_text
from nearfield.data.samples import GENERATORS
from nearfield.export.results import labelled_table
from nearfield.scene import edits
from nearfield.scene.changes import continued, with_ranges, with_setting
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Bounds, Pane


def painted(xy, code=-1):
    return edits.add_points(Scene.blank().dataset, (0, 1), np.array(xy, float).reshape(-1, 2), code)


def cells(table, name):
    return [table.columns[table.names.index(name)].text_at(row) for row in range(len(table))]


def test_a_row_with_a_gap_gets_no_cluster_and_shifts_no_other():
    scene = Scene.of(read_text("id,v\na,0\nb,\nc,1\nd,10\ne,11"))
    pane = with_setting(scene.panes[0], "kmeans.k", 2)
    first, gap, second, third, fourth = cells(
        labelled_table(final_result(scene.dataset, pane), pane), "cluster"
    )
    assert (gap, first, third) == ("", second, fourth)
    assert {first, third} == {"0", "1"}


@pytest.mark.parametrize(
    ("mode", "points", "code", "cause"),
    [
        ("kmeans", [], -1, "no points"),
        ("kmeans", [1, 1], -1, "distinct"),
        ("kmeans", [1, 1] * 9, -1, "distinct"),
        ("knn", [1, 1] * 9, -1, "needs labelled points"),
        ("knn", [1, 1, 2, 2], 0, "k = 5"),
    ],
)
def test_too_little_data_gets_a_hint_and_no_export(mode, points, code, cause):
    pane = Scene.blank(mode).panes[0]
    result = final_result(painted(points, code), pane)
    assert cause in str(result.hint)
    with pytest.raises(InputError, match=cause):
        labelled_table(result, pane)


def test_a_labelled_row_is_predicted_without_itself():
    dataset = Scene.of(GENERATORS["moons"].make(80, 1, 0)).dataset
    dataset = edits.relabel(dataset, np.arange(70, 80), -1)
    pane = with_setting(Pane("knn"), "knn.k", 1)
    X, y = dataset.table.features(), np.array(cells(dataset.table, "label"))
    others = [np.setdiff1d(np.arange(70), row) for row in range(80)]
    expected = [
        KNeighborsClassifier(1).fit(X[rows], y[rows]).predict(X[[row]])[0]
        for row, rows in enumerate(others)
    ]
    assert cells(labelled_table(final_result(dataset, pane), pane), "predicted") == expected
    assert expected != y.tolist()


def test_a_stroke_never_changes_the_scaling():
    scene = Scene.of(GENERATORS["blobs"].make(60, 0.3, 0))
    pane = continued(scene.panes[0], final_result(scene.dataset, scene.panes[0]).space.basis, None)
    dataset = edits.add_points(scene.dataset, (0, 1), np.array([[1e6, 30.0]]), -1)
    assert final_result(dataset, pane).space.recipe.scaling.kind == "none"
    assert final_result(dataset, scene.panes[0]).space.recipe.scaling.kind == "standard"


@pytest.mark.parametrize(("top", "kind"), [(60, "none"), (1, "range")])
def test_a_painted_canvas_is_scaled_by_its_axis_ranges(top, kind):
    pane = with_ranges(Scene.blank().panes[0], Bounds(0, 100, 0, top))
    assert final_result(painted([0, 0, 90, 0.1, 50, 0.2]), pane).space.recipe.scaling.kind == kind


def test_a_long_history_is_thinned_and_still_ends_right(monkeypatch):
    dataset, pane = Scene.of(GENERATORS["uniform"].make(2000, 0, 0)).dataset, Pane()
    pane = with_setting(with_setting(pane, "kmeans.k", 20), "kmeans.refine", False)
    whole = final_result(dataset, pane)
    monkeypatch.setattr(kmeans, "HISTORY_BYTES", 8000)
    thin = final_result(dataset, pane)
    assert len(thin.steps) < len(whole.steps) / 2
    assert np.array_equal(thin.steps[-1].centres, whole.model.cluster_centers_)


@pytest.mark.parametrize("text", ["a\n1\n2.5\n7\n", "a,b,c\n1,50,2\n2.5,900,0\n7,300,1\n4,20,9\n"])
@pytest.mark.parametrize("columns", [None, (2, 1)])
def test_rows_are_drawn_where_the_model_has_them(text, columns):
    scene = Scene.of(read_text(text))
    result = final_result(scene.dataset, scene.panes[0])
    projection = result.projection(replace(scene.panes[0].view, columns=columns), Memo())
    axes = slice(1 if projection.is_line else 2)
    assert projection.to_canvas(result.space.X)[:, axes] == pytest.approx(projection.xy[:, axes])


@given(st.integers(0, 1000))
def test_the_lasso_takes_what_lies_in_a_triangle(seed):
    rng = np.random.default_rng(seed)
    xy, corners = rng.random((200, 2)), rng.random((3, 2))
    weights = np.linalg.solve(np.c_[corners, np.ones(3)].T, np.c_[xy, np.ones(200)].T)
    assert (
        geometry.inside(xy, corners).tolist() == np.flatnonzero((weights > 0).all(axis=0)).tolist()
    )


def test_a_stroke_touches_points_between_its_ends():
    xy = np.array([[50, 0.09], [50, 0.11], [109, 0], [111, 0]])
    start, end, pixel = np.array([[0, 0], [100, 0], [1, 0.01]])
    assert geometry.along_path(xy, np.array([start, end]), 10, pixel).tolist() == [0, 2]
