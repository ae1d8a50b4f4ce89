import numpy as np
import pytest

from nearfield import InputError
from nearfield.scene import edits
from nearfield.scene.difference import Difference
from nearfield.scene.scene import Scene
from tests.core.scene.scenes import as_text, customers, edited_at_random


def lines(dataset):
    return [line.split("\t") for line in as_text(dataset).splitlines()]


def test_only_edited_cells_are_rewritten():
    dataset = edits.place_points(customers().dataset, (1, 2), np.array([1]), np.array([[3.5, 2.5]]))
    dataset = edits.relabel(dataset, np.array([4]), 1)
    dataset = edits.erase(dataset, np.array([2]))
    dataset = edits.add_points(dataset, (1, 2), np.array([[0.25, 7.5]]), 0)
    assert lines(dataset)[1:] == [
        ["001", "1,50", "2,0", "NA", "cat"],
        ["002", "3,5", "2,5", "=1+1", "cat"],
        ["004", "", "9,5", "far", "dog"],
        ["005", "8,50", "9,25", "near", "dog"],
        ["", "0,25", "7,5", "", "cat"],
    ]


def test_swapping_two_class_names_swaps_their_cells():
    dataset = edits.rename_classes(customers().dataset, ["dog", "cat"])
    assert [line[-1] for line in lines(dataset)[1:]] == ["dog", "dog", "cat", "cat", ""]


@pytest.mark.parametrize(("code", "names"), [(-1, ("x", "y")), (1, ("x", "y", "label"))])
def test_painted_data_has_a_label_column_only_where_there_are_classes(code, names):
    dataset = edits.add_points(Scene.blank().dataset, (0, 1), np.ones((2, 2)), code)
    assert dataset.flattened.names == names


@pytest.mark.parametrize(("names", "cause"), [(["dog"], "used twice"), ([" "], "empty")])
def test_a_class_needs_a_name_of_its_own(names, cause):
    with pytest.raises(InputError, match=cause):
        edits.rename_classes(customers().dataset, names)


def test_new_roles_keep_the_edits_and_the_colours():
    dataset = edits.recolour_class(edits.erase(customers().dataset, np.array([0])), 1, "#123456")
    changed = edits.assign_roles(dataset, ["ignored", "feature", "ignored", "ignored", "label"])
    assert as_text(changed) == as_text(dataset)
    assert changed.colours == {changed.classes.index("dog"): "#123456"}


@pytest.mark.parametrize("start", [customers, Scene.blank])
@pytest.mark.parametrize("seed", range(5))
def test_differences_lead_back_through_any_edits(start, seed):
    rng, scenes = np.random.default_rng(seed), [start()]
    for _ in range(20):
        scenes.append(edited_at_random(scenes[-1], rng))
    scene = scenes[-1]
    for later, earlier in zip(scenes[:0:-1], scenes[-2::-1], strict=True):
        scene = Difference.between(later, earlier).applied_to(scene)
        assert as_text(scene.dataset) == as_text(earlier.dataset)
        assert scene.dataset.colours == earlier.dataset.colours


def test_a_small_edit_of_a_large_table_is_a_small_difference():
    many = edits.add_points(Scene.blank().dataset, (0, 1), np.zeros((100_000, 2)), 0)
    moved = edits.place_points(many, (0, 1), np.array([7]), np.ones((1, 2)))
    assert Difference.between(Scene(moved), Scene(many)).nbytes < 100


def test_a_deleted_class_leaves_its_rows_unlabelled_and_the_others_as_they_were():
    dataset = edits.delete_class(edits.recolour_class(customers().dataset, 1, "#123456"), 0)
    assert (dataset.classes, dataset.colours) == (("dog",), {0: "#123456"})
    labels = [line.split("\t")[-1] for line in as_text(dataset).splitlines()[1:]]
    assert labels == ["", "", "dog", "dog", ""]


def test_a_class_that_has_gone_is_given_to_no_row():
    dataset = customers().dataset
    assert edits.relabel(dataset, dataset.ids, len(dataset.classes)) is dataset
