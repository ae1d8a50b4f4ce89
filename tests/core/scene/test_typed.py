"""Typing and pasting cells."""

import numpy as np
import pytest

from nearfield.data.reading import read_text
from nearfield.messages import InputError
from nearfield.scene.dataset import Dataset
from nearfield.scene.difference import Difference
from nearfield.scene.edits import add_points
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.scene import Scene
from nearfield.scene.typed import with_cells, with_pasted_rows


def cells(dataset):
    table = dataset.flattened
    return {
        column.name: [column.text_at(row).removesuffix(".0") for row in range(len(table))]
        for column in table.columns
    }


PLACES = {"x": ["2", "8.5"], "y": ["10", "-4"]}
NAMES, CLASSES = {"name": ["A1", "A2"]}, {"label": ["red", "blue"]}


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("2\t10\n8.5\t-4", {}),
        ("2;10\r\n8,5;-4\r\n", {}),
        ("(2, 10), (8.5, −4)", {}),
        ("A1 2 10\nA2 8.5 -4\n", NAMES),
        ("A1(2, 10), and A2 = (8.5,-4).", NAMES),
        ("Point,X1,X2\nA1,2,10\nA2,8.5,-4", NAMES),
        ("2,10,red\n8.5,-4,blue", CLASSES),
        ("A1\t2\t10\tred\nA2\t8.5\t-4\tblue", NAMES | CLASSES),
        ("Class\tY\tX\n1\t10\t2\n0\t-4\t8.5", {"label": ["1", "0"]}),
    ],
)
def test_points_are_pasted_as_people_have_them(text, more):
    assert cells(with_pasted_rows(Scene.blank().dataset, text)) == PLACES | more


def test_typed_classes_take_the_places_of_a_blank_canvas_s_unused_ones():
    first = with_pasted_rows(Scene.blank().dataset, "1,1,yes\n2,2,B")
    assert first.classes == ("yes", "B", "C")
    second = with_pasted_rows(first, "3,3,no\n4,4,maybe")
    assert second.classes == ("yes", "B", "no", "maybe")
    assert cells(second)["label"] == ["yes", "B", "no", "maybe"]


def test_one_pasted_line_is_a_point_and_no_heading():
    assert cells(with_pasted_rows(Scene.blank().dataset, "Q\t3\t7"))["name"] == ["Q"]


@pytest.mark.parametrize("text", ["1\t2\t3\n4\t5\t6", "only\nwords", "1,2\n" * 60_000], ids=len)
def test_pasted_cells_that_could_mean_several_things_or_are_too_many_are_refused(text):
    with pytest.raises(InputError, match="past"):
        with_pasted_rows(Scene.blank().dataset, text)


def test_one_number_is_not_pasted_as_both_a_name_and_a_class():
    featureless = read_text("a,b\n1,2\n3,4\n", roles=["ignored", "label"])
    with pytest.raises(InputError, match="do not fit"):
        with_pasted_rows(Dataset.of(featureless), "7\n8")


def test_edits_leave_other_cells_as_written_and_survive_undo_and_saving(tmp_path):
    table = read_text("id;a;b\nP;1,50;2\nQ;3,25;4\n", roles=["id", "feature", "feature"])
    before = Scene(add_points(Dataset.of(table), (1, 2), np.array([[5.0, 6.0]]), -1))
    lines = [["<q>", ""], ["R", "7,5"], ["S", "1"]]
    after = Scene(with_cells(before.dataset, ["name", 1], np.array([1, 2, 3]), lines))
    expected = {"id": ["P", "<q>", "R", "S"], "a": ["1,50", "", "7,5", "1,0"]}
    save_scene(after, tmp_path / "typed.nearfield")
    for scene in (after, load_scene(tmp_path / "typed.nearfield")):
        assert expected.items() <= cells(scene.dataset).items()
    undone = Difference.between(after, before).applied_to(after)
    assert cells(undone.dataset) == cells(before.dataset)


@pytest.mark.parametrize("text", ["two", "1e200", "inf"])
def test_what_is_no_usable_number_is_refused(text):
    with pytest.raises(InputError):
        with_cells(Scene.blank().dataset, [0], np.array([0]), [[text]])
