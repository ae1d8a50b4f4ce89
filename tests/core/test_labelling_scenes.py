"""Labelling in a scene: the Table, the export, the script and a reopened file agree."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from nearfield import InputError, read_table
from nearfield.analysis.kmeans import cluster_names
from nearfield.analysis.labelling import with_predictions_accepted
from nearfield.analysis.result import Memo
from nearfield.analysis.run import analyse, final_result, scored_result
from nearfield.data.reading import read_text
from nearfield.export.kinds import Export, write_export
from nearfield.export.results import NewRows, labelled_table
from nearfield.listing import DISPUTED, LabelledRows, Listing, Query
from nearfield.scene.changes import with_value
from nearfield.scene.dataset import Dataset
from nearfield.scene.edits import erase, recolour_class, relabel, with_new_classes
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.opening import open_scene, with_reading
from nearfield.scene.scene import Scene
from nearfield.scene.settings import LabelAnswer
from nearfield.scene.typed import with_cells

KINDS = np.array(["cat", "dog", "=eel"])[np.arange(240) % 3]


def opened(folder, mode="label", labelled=False):
    X = 6 * np.eye(3)[np.arange(240) % 3] + np.random.default_rng(0).normal(size=(240, 3))
    lines = [
        f"{a:.3f},{b:.3f},{c:.3f}" + f",{kind}" * labelled
        for (a, b, c), kind in zip(X, KINDS, strict=True)
    ]
    (folder / "pets.csv").write_text("\n".join(["a,b,c" + ",class" * labelled, *lines]))
    return open_scene(folder / "pets.csv", mode)


def answered(scene, count, memo):
    for _ in range(count):
        *_, result = analyse(scene.dataset, pane := scene.panes[0], memo)
        row = int(result.space.ids[result.question.row])
        dataset = with_cells(scene.dataset, ["class"], np.array([row]), [[KINDS[row]]])
        answers = (*pane.label.answers, LabelAnswer(row, result.asking))
        scene = replace(scene, dataset=dataset, panes=(with_value(pane, "label.answers", answers),))
    return scene


def cells(table, name):
    column = table.columns[table.names.index(name)]
    return [column.text_at(row) for row in range(len(table))]


def test_every_way_out_has_the_same_labels_and_a_given_one_stays(tmp_path):
    memo = Memo()
    scene = answered(opened(tmp_path), 8, memo)
    scene = answered(scene.with_pane(0, with_value(scene.panes[0], "label.checks", 5)), 5, memo)
    dataset = with_cells(scene.dataset, ["class"], np.array([9]), [["dog"]])  # it is a cat
    scene = replace(
        scene, dataset=erase(dataset, np.array([0, scene.panes[0].label.answers[-1].row]))
    )
    *_, live = analyse(scene.dataset, scene.panes[0], memo)
    table = labelled_table(live, scene.panes[0])
    labels, is_given = cells(table, "final_label"), live.spread.is_given
    assert labels[np.searchsorted(live.space.ids, 9)] == "dog"
    assert np.mean(labels == KINDS[live.space.ids]) > 0.9
    assert cells(table, "label_source") == np.where(is_given, "given", "predicted").tolist()
    assert live.estimate.checked == 4

    save_scene(scene, tmp_path / "pets.nearfield")
    export = Export.of(load_scene(tmp_path / "pets.nearfield"))
    for name in ("final_label", "confidence", "label_source"):
        assert cells(export.table(), name) == cells(table, name)
    assert (export.result().question, export.result().estimate) == (live.question, live.estimate)
    write_export(export, tmp_path / "again.py")
    printed = subprocess.check_output([sys.executable, tmp_path / "again.py"], text=True)
    assert printed.split() == labels
    write_export(export, tmp_path / "report.html")
    assert "Rows checked at random: 4" in (tmp_path / "report.html").read_text()
    write_export(export, tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv").roles[-4:] == ("label", *["ignored"] * 3)
    new = NewRows.of(live, scene.panes[0], read_table(tmp_path / "pets.csv"))
    assert np.mean(cells(new.table, "predicted") == KINDS) > 0.9


def test_plain_knn_claims_no_accuracy_from_rows_that_the_learner_chose(tmp_path):
    scene = answered(opened(tmp_path), 24, Memo())
    pane = replace(scene.panes[0], mode="knn")
    result = scored_result(scene.dataset, pane)
    assert "no fair sample" in str(result.score) and (result.predicted >= 0).all()
    # Among many other labels, one that it chose does no harm.
    many = with_cells(scene.dataset, ["class"], np.arange(200), KINDS[:200, None].tolist())
    pane = with_value(pane, "label.answers", (LabelAnswer(0, "useful"),))
    assert scored_result(many, pane).score.value > 0.9


def test_tuned_knn_without_a_score_exports_the_probabilities_of_its_predictions(tmp_path):
    scene = answered(opened(tmp_path), 24, Memo())
    pane = with_value(replace(scene.panes[0], mode="knn"), "knn.tune", True)
    pane = with_value(with_value(pane, "knn.fixed", ("k", "weights")), "knn.k", 15)
    result = scored_result(scene.dataset, pane)
    assert result.is_tuned and "no fair sample" in str(result.score)
    assert result.probabilities().max(axis=1) == pytest.approx(result.confidence)


def test_an_answer_neither_prepares_nor_links_the_rows_again(tmp_path):
    scene, memo = opened(tmp_path), Memo()
    *_, first = analyse(scene.dataset, scene.panes[0], memo)
    with pytest.raises(InputError, match="No row has a label"):
        labelled_table(first, scene.panes[0])
    scene = answered(scene, 3, memo)
    *_, last = analyse(scene.dataset, scene.panes[0], memo)
    assert last.spread.graph is first.spread.graph and last.given_count == 3
    assert last.estimate is None


@pytest.mark.parametrize("mode", ["knn", "label"])
def test_the_table_lists_disputed_labels_and_accepts_the_neighbours_class(tmp_path, mode):
    scene = opened(tmp_path, mode, labelled=True)
    true, wrong = scene.dataset.codes, np.array([3, 30, 60])
    result = final_result(relabel(scene.dataset, wrong, true[1]), scene.panes[0])
    listing = Listing.of(LabelledRows.of(result, result.pane, None), Query(DISPUTED), Memo())
    assert sorted(listing.ids) == wrong.tolist()
    assert [field.column.text_at(3) for field in listing.source.fields[:2]] == ["dog", "cat"]
    assert (with_predictions_accepted(result, np.arange(240)).codes == true).all()
    assert (with_predictions_accepted(result, wrong[:1]).codes != true).sum() == 2


def test_clusters_of_one_name_become_one_class(tmp_path):
    scene = opened(tmp_path, "kmeans")
    result = final_result(scene.dataset, pane := scene.panes[0])
    pane = result.with_names(result.with_names(pane, ["seven", "", ""]), ["seven", "", "seven"])
    names = cluster_names(result.named(pane))
    dataset = with_new_classes(scene.dataset, names, result.model.labels_)
    assert dataset.classes == ("seven", "1") and np.bincount(dataset.codes).tolist() == [160, 80]
    assert labelled_table(result, pane).columns[-1].classes().names == ("1", "seven")
    parted = result.with_names(pane, ["", "", "1"])
    assert cluster_names(result.named(parted)) == ("0", "#1", "1")


def test_reading_again_keeps_the_order_and_the_colours_of_given_classes():
    table = read_text("a,b\n1,2\n3,4\n5,6\n")
    dataset = with_cells(Dataset.of(table), ["class"], np.array([2, 0]), [["gold"], ["silver"]])
    scene = replace(Scene.of(table), dataset=recolour_class(dataset, 0, "#123456"))
    again = with_reading(scene, read_text("a,b\n1,2\n7,8\n5,6\n")).dataset
    assert again.classes == ("gold", "silver") and again.colours == {0: "#123456"}
    assert again.codes.tolist() == [1, -1, 0]
