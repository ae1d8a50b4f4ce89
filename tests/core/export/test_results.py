import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from nearfield import InputError
from nearfield.analysis.run import final_result
from nearfield.data.reading import read_text
from nearfield.export.results import EXTRAS, NewRows, centres_table, labelled_table
from nearfield.scene.changes import with_setting
from nearfield.scene.scene import Scene

ROWS = "a,b,kind\n0,100,p\n1,300,p\n,500,p\n2,200,\n10,900,q\n11,800,q\n12,1000,q\n"


def run(text=ROWS, **settings):
    scene = Scene.of(read_text(text))
    pane = scene.panes[0]
    for path, value in {"kmeans__k": 2, "knn__k": 3, "regression__k": 2, **settings}.items():
        pane = with_setting(pane, path.replace("__", "."), value)
    return final_result(scene.dataset, pane), pane


def numbers(table, name):
    return table.columns[table.names.index(name)].numbers


def texts(table, name):
    return [table.columns[table.names.index(name)].text_at(row) for row in range(len(table))]


def test_distance_and_silhouette_are_in_the_models_units():
    result, pane = run()
    table, X, model = labelled_table(result, pane, EXTRAS), result.space.X, result.model
    assert table.names[3:] == ("cluster", "distance", "silhouette")
    distances = np.linalg.norm(X - model.cluster_centers_[model.labels_], axis=1)
    for name, expected in (
        ("distance", distances),
        ("silhouette", silhouette_samples(X, model.labels_)),
    ):
        np.testing.assert_allclose(numbers(table, name), np.insert(expected, 2, np.nan))


def test_one_cluster_has_no_silhouette():
    assert set(texts(labelled_table(*run(kmeans__k=1), EXTRAS), "silhouette")) == {""}


def test_probabilities_leave_a_labelled_row_out():
    table = labelled_table(*run(mode="knn"), EXTRAS)
    expected = np.array([1, 1, np.nan, 2, 1, 1, 1]) / 3
    np.testing.assert_allclose(numbers(table, "probability_p"), expected)
    np.testing.assert_allclose(numbers(table, "probability_q"), 1 - expected)


def test_centres_are_in_original_units_with_names():
    result, pane = run(cluster_names=("one", ""))
    assert result.space.recipe.scaling.kind == "standard"
    centres = centres_table(result, pane)
    assert centres.names == ("cluster", "cluster_name", "rows", "a", "b")
    assert texts(centres, "cluster_name") == ["one", "1"]
    assert sorted(numbers(centres, "b")) == pytest.approx([200, 900])


def labelled_other(*arguments):
    return NewRows.of(*arguments).table


def test_another_table_is_matched_by_name_and_scaled_like_the_first():
    other = read_text("note,B,a\nu,850,11\nv,,0\nw,950,9\nx,150,1\n")
    result, pane = run()
    own = texts(labelled_table(result, pane), "cluster")
    assert texts(labelled_other(result, pane, other), "cluster") == [own[4], "", own[4], own[0]]
    assert texts(labelled_other(*run(mode="knn"), other), "predicted") == ["q", "", "q", "p"]
    assert numbers(labelled_other(*run(mode="regression"), other), "predicted")[1] == 200


def test_another_table_is_filled_with_the_firsts_median():
    result, pane = run(features__fill="median")
    table = labelled_other(result, pane, read_text("a,b\n,900\n500,900\n"), ["distance"])
    row = result.space.recipe.from_own_units(np.array([[6.0, 900]]))
    assert numbers(table, "distance")[0] == pytest.approx(result.model.transform(row).min())


def test_the_missing_columns_of_another_table_are_named():
    with pytest.raises(InputError, match="these names: a, b"):
        labelled_other(*run(), read_text("c,d\n1,2\n3,5\n"))
