"""Listing rows: their order, finding text, and the nearest to one."""

from dataclasses import replace

import numpy as np
import pytest

from nearfield.analysis.result import Memo
from nearfield.analysis.rows import Group, Subset, nearest_rows
from nearfield.analysis.run import final_result
from nearfield.data.reading import read_text
from nearfield.data.table import Column, Table
from nearfield.export.results import labelled_table
from nearfield.listing import LabelledRows, Listing, Query, containing, sort_keys, sorted_rows
from nearfield.messages import InputError, Message
from nearfield.scene.changes import with_setting
from nearfield.scene.dataset import Dataset
from nearfield.scene.edits import erase
from nearfield.scene.scene import Scene
from nearfield.scene.settings import FeatureSettings, Pane


def words(texts):
    return Column.of_classes("words", texts, [at if it else -1 for at, it in enumerate(texts)])


def dataset_of(X):
    return Dataset.of(Table(Column.of_numbers(f"x{at}", column) for at, column in enumerate(X.T)))


@pytest.mark.parametrize(
    "ordered",
    [
        ["apple", "Banana", "c2", "C10", ""],
        ["31/12/2019", "1/2/2020", "02/02/2020", "1/3/2020", ""],
        ["12/31/2019", "2/1/2020", "2/13/2020", "3/1/2020", ""],
        ["", "", "", "", ""],
    ],
)
@pytest.mark.parametrize("copies", [1, 3])
def test_text_sorts_as_a_person_would_with_blanks_last(ordered, copies):
    mixed = [ordered[at] for at in (3, 4, 0, 2, 1)] * copies
    for descending, expected in ((False, ordered), (True, [*ordered[3::-1], ""])):
        assert [mixed[row] for row in sorted_rows(sort_keys(words(mixed)), descending)][
            ::copies
        ] == expected


def test_text_is_found_as_it_is_typed_in_any_column():
    columns = [words(["a.c", "ABC", "", "x"]), Column.of_numbers("n", [1, 2, 31.5, np.nan])]
    for text, rows in (("a.c", [0]), ("bc", [1]), ("1.5", [2]), ("(", []), ("nan", [])):
        assert np.flatnonzero(containing(columns, text, 4)).tolist() == rows


def test_a_listing_keeps_to_its_rows_when_sorted_and_passes_over_erased_ones():
    table = read_text("x,y\n5,0\n1,0\n4,9\n2,9\n3,9\n")
    dataset, pane = erase(Dataset.of(table), np.array([2])), with_setting(Pane(), "kmeans.k", 2)
    result = final_result(dataset, pane)
    source = LabelledRows.of(result, pane, result.steps[-1])

    def ids(**query):
        return Listing.of(source, Query(**query), Memo()).ids.tolist()

    some = Subset(Message("Some"), np.array([4, 2, 0, 1]))
    assert ids(within=some) == [4, 0, 1] and ids(within=some, sorted_by=0) == [1, 4, 0]
    upper = Group("cluster", int(result.model.labels_[-1]))
    assert ids(within=upper, sorted_by=0, descending=True) == [4, 3]


def test_rows_that_are_set_aside_have_the_cluster_that_an_export_gives_them():
    dataset = dataset_of(np.random.default_rng(0).normal(size=(60, 3)))
    pane = replace(Pane(), features=FeatureSettings(aside=(3, 7)))
    result = final_result(dataset, pane)
    listed = LabelledRows.of(result, pane, result.steps[-1]).fields[-1].codes
    assert listed.tolist() == labelled_table(result, pane).columns[-1].numbers.tolist()


def test_nearest_rows_use_the_models_metric_and_ties_go_to_the_earlier_row():
    X = np.random.default_rng(0).integers(0, 6, (80, 2)).astype(float)
    X[0, 0] = np.nan
    pane = with_setting(
        with_setting(Pane(), "kmeans.metric", "manhattan"), "features.scale", "none"
    )
    result = final_result(dataset_of(X), pane)
    expected = sorted((np.abs(X[row] - X[40]).sum(), row) for row in range(1, 80) if row != 40)
    found = nearest_rows(result, 40, 10)
    assert list(zip(found.distances, found.ids, strict=True)) == expected[:10]
    with pytest.raises(InputError, match="lacks a value"):
        nearest_rows(result, 0, 10)


def test_the_rows_of_a_result_keep_their_clusters_though_k_has_been_lowered():
    scene = Scene.of(read_text("x,y\n0,0\n0,1\n5,5\n5,6\n9,0\n9,1\n"))
    result = final_result(scene.dataset, with_setting(scene.panes[0], "kmeans.k", 3))
    newer = with_setting(scene.panes[0], "kmeans.k", 2)
    clusters = LabelledRows.of(result, newer, result.steps[-1]).columns[0]
    assert {clusters.text_at(row) for row in range(6)} == {"0", "1", "2"}
