import numpy as np
import pytest

from nearfield.data.reading import read_text
from nearfield.scene import edits, typed
from nearfield.scene.dataset import Dataset
from nearfield.scene.scene import Scene
from tests.core.scene.scenes import as_text, customers, edited_at_random


def lines(dataset):
    return [line.split("\t") for line in as_text(dataset).splitlines()[1:]]


def table(text, *roles):
    return Dataset.of(read_text(text, roles=list(roles) or None, header=True))


@pytest.mark.parametrize("seed", range(10))
def test_a_copy_has_every_cell_but_the_name(seed):
    scene, rng = customers(), np.random.default_rng(seed)
    for _ in range(6):
        scene = edited_at_random(scene, rng)
    dataset = scene.dataset
    rows = typed.copied_rows(dataset, dataset.ids[::2])
    assert typed.can_take(dataset, rows)
    doubled = typed.with_copies(dataset, rows)
    old, new = lines(doubled)[: len(dataset)], lines(doubled)[len(dataset) :]
    assert old == lines(dataset)
    assert [(line[0], *line[3:]) for line in new] == [("", *line[3:]) for line in old[::2]]
    xy = doubled.flattened.features()
    assert np.array_equal(xy[len(dataset) :], xy[: len(dataset) : 2], equal_nan=True)


def test_names_and_classes_come_along_to_an_empty_canvas():
    typed_in = typed.with_pasted_rows(Scene.blank().dataset, "A1\t2\t10\tred\nA2\t2\t5\tB\n")
    rows = typed.copied_rows(typed_in, None)
    assert lines(typed.with_copies(Scene.blank().dataset, rows)) == lines(typed_in)


@pytest.mark.parametrize(
    ("text", "roles", "fits"),
    [
        ("kind,x\nb,7", ("feature", "feature"), True),
        ("kind,x\nz,7", ("feature", "feature"), False),
        ("kind,x\nb,far", ("feature", "feature"), False),
        ("kind,y\nb,7", ("feature", "feature"), False),
        ("x\n7", ("feature",), False),
        ("kind,x,note\nb,7,hello", ("feature", "feature", "ignored"), False),
    ],
)
def test_only_rows_of_the_same_columns_are_taken(text, roles, fits):
    own = table("x,kind\n1,a\n2,b", "feature", "feature")
    assert typed.can_take(own, table(text, *roles).table) == fits


def test_a_copy_steps_aside_until_it_hides_no_point():
    dataset = edits.add_points(Scene.blank().dataset, (0, 1), np.array([[0, 0], [1, 1], [0, 0]]), 0)
    apart = typed.set_apart(dataset, (0, 1), np.array([2]), lambda xy: xy + 1)
    assert apart.flattened.features().tolist() == [[0, 0], [1, 1], [2, 2]]
    stuck = typed.set_apart(dataset, (0, 1), np.array([2]), lambda xy: xy)
    assert stuck.flattened.features()[2].tolist() == [0, 0]
