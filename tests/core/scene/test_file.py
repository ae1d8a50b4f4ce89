import json
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nearfield import InputError
from nearfield.analysis.run import final_result
from nearfield.data.reading import read_text
from nearfield.data.table import Column, Table
from nearfield.export.results import labelled_table
from nearfield.export.tables import table_as_text
from nearfield.scene import edits
from nearfield.scene.changes import continued, with_setting
from nearfield.scene.file import load_scene, save_scene
from nearfield.scene.scene import Scene
from nearfield.scene.settings import Pin
from tests.core.scene.scenes import as_text, customers, edited_at_random


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.nearfield"


def reopened(scene, path):
    save_scene(scene, path)
    return load_scene(path)


def going_on(scene, k=2):
    pane = with_setting(scene.panes[0], "kmeans.k", k)
    result = final_result(scene.dataset, pane)
    return scene.with_pane(0, continued(pane, result.space.basis, result.steps[-1].centres))


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["scene.json"])
    change(document)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in {**members, "scene.json": json.dumps(document)}.items():
            archive.writestr(name, data)


@pytest.mark.parametrize("start", [customers, Scene.blank])
@pytest.mark.parametrize("seed", range(4))
def test_a_scene_reopens_whole(start, seed, path):
    rng, scene = np.random.default_rng(seed), replace(start(), notes="# Über <b>")
    for _ in range(12):
        scene = edited_at_random(scene, rng)
    again = reopened(scene, path)
    assert as_text(again.dataset) == as_text(scene.dataset)
    assert (again.panes, again.notes) == (scene.panes, scene.notes)
    assert (again.dataset.classes, again.dataset.colours) == (
        scene.dataset.classes,
        scene.dataset.colours,
    )


def graded():
    """Two measurements with gaps, a text feature, and classes that are numbers."""
    rng = np.random.default_rng(0)
    lines = [
        f"{a:.2f},{b:.2f},{'pq'[row % 2] if row else 'rare'},{row % 3 + 1}"
        for row, (a, b) in enumerate(rng.normal(size=(40, 2)))
    ]
    text = "\n".join(["a,b,town,grade", *lines, "0.5,,p,1", "0.25,1,,2", "1,1,q,"])
    return read_text(text, roles=["feature", "feature", "feature", "label"])


def exported(scene):
    def text(pane):
        try:
            return table_as_text(labelled_table(final_result(scene.dataset, pane), pane))[0]
        except InputError as refusal:
            return str(refusal)

    return [text(pane) for pane in scene.panes]


@pytest.mark.parametrize(
    "settings",
    [
        {"features.fill": "median", "cluster_names": ("", "rich")},
        {"mode": "knn", "knn.k": 1, "knn.pin": Pin(row=30), "features.fill": "median"},
        {"mode": "regression", "regression.k": 1},
        {"mode": "regression", "regression.k": 1, "regression.target": 3},
        {"mode": "regression", "regression.k": 1, "regression.target": 0, "features.only": (0, 1)},
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_a_scene_reopens_to_the_same_labels_after_any_edit(settings, seed, path):
    rng, scene = np.random.default_rng(seed), going_on(Scene.of(graded()))
    second = scene.panes[0]
    for name, value in settings.items():
        second = with_setting(second, name, value)
    scene = replace(scene, panes=(scene.panes[0], second))
    for _ in range(10):
        scene = edited_at_random(scene, rng)
    assert exported(reopened(scene, path)) == exported(scene)


def test_a_renamed_column_is_exported_under_its_new_name(path):
    dataset = Scene.of(read_text("a, b,a\n1.5,2,3\n")).dataset
    scene = reopened(Scene(edits.rename_columns(dataset, {1: "height"})), path)
    assert as_text(scene.dataset).splitlines()[0] == "a\theight\ta"


def test_a_continued_run_reopens_to_the_same_bits(path):
    scene = customers()
    scene = going_on(scene.with_pane(0, with_setting(scene.panes[0], "features.scale", "standard")))
    points = np.random.default_rng(0).normal(5, 3, (50, 2))
    scene = replace(scene, dataset=edits.add_points(scene.dataset, (1, 2), points, -1))
    before, after = (
        final_result(s.dataset, s.panes[0]).model for s in (scene, reopened(scene, path))
    )
    assert np.array_equal(before.cluster_centers_, after.cluster_centers_)


def test_erased_rows_stay_out_of_the_file_and_so_do_their_categories(path):
    dataset = edits.assign_roles(customers().dataset, ["id", "feature", *["feature"] * 2, "label"])
    scene = going_on(Scene(dataset))
    scene = replace(scene, dataset=edits.erase(dataset, np.array([3])))
    again = reopened(scene, path)
    assert b"004" not in path.read_bytes()
    assert set(again.dataset.table.feature_names) < set(dataset.table.feature_names)
    assert as_text(again.dataset) == as_text(scene.dataset)


def test_a_scene_that_version_1_wrote_still_opens():
    scene = load_scene(Path(__file__).with_name("version-1.nearfield"))
    assert (scene.notes, scene.dataset.colours) == ("# Über", {1: "#123456"})
    assert scene.panes[0].kmeans.centres == ((8, 9), (1, 2))
    assert scene.panes[1].knn.pin == Pin(row=1)
    clusters, votes = ([line.split("\t") for line in text.splitlines()] for text in exported(scene))
    assert clusters == [
        ["id", "x", "y", "note", "class", "cluster", "cluster_name"],
        ["001", "1,50", "2,0", "NA", "cat", "1", "low"],
        ["003", "8,00", "9,0", "", "dog", "0", "high"],
        ["004", "", "9,5", "far", "dog", "", ""],
        ["005", "8,50", "9,25", "near", "", "0", "high"],
        ["", "1,25", "2,25", "", "cat", "1", "low"],
    ]
    assert [row[5] for row in votes] == ["predicted", "cat", "cat", "", "dog", "cat"]


@pytest.mark.parametrize(("version", "start"), [(1, "rpcl-classic"), (2, "rpcl")])
def test_version_1_keeps_its_fixed_rival_rate(version, start, path):
    scene = replace(customers(), notes="rpcl\n\n[Compete](try:kmeans.start=rpcl&kmeans.k=2)")
    save_scene(scene.with_pane(0, with_setting(scene.panes[0], "kmeans.start", "rpcl")), path)
    rewrite(path, lambda document: document.update(version=version))
    rewrite(path, lambda document: document["scene"]["panes"][0].update(earlier={}))
    again = load_scene(path)
    assert again.panes[0].kmeans.start == start
    assert again.notes == scene.notes.replace("=rpcl", f"={start}")


def test_opening_holds_no_second_copy_of_the_table(path):
    X = np.random.default_rng(0).normal(size=(20, 20_000))
    save_scene(Scene.of(Table(Column.of_numbers(f"x{at}", x) for at, x in enumerate(X))), path)
    tracemalloc.start()
    load_scene(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * X.nbytes


def test_a_newer_scene_says_so(path):
    save_scene(customers(), path)
    rewrite(path, lambda document: document.update(version=99))
    with pytest.raises(InputError, match="newer Nearfield"):
        load_scene(path)


@pytest.mark.parametrize(
    ("section", "change"),
    [
        ("kmeans", {"k": 0}),
        ("kmeans", {"metric": "unheard of"}),
        ("kmeans", {"centres": [[1, 2, 3]]}),
        ("kmeans", {"seed": True}),
        ("features", {"only": [0]}),
        ("view", {"bounds": {"left": 1, "right": 1, "bottom": 0, "top": 1}}),
        ("view", {"surprise": 1}),
    ],
)
def test_settings_that_make_no_sense_are_damage(section, change, path):
    save_scene(customers(), path)
    rewrite(path, lambda document: document["scene"]["panes"][0][section].update(change))
    with pytest.raises(InputError, match="damaged"):
        load_scene(path)


def test_damaged_bytes_are_refused_or_harmless(path):
    scene, rng, refusals = customers(), np.random.default_rng(0), 0
    save_scene(scene, path)
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    for _ in range(200):
        damaged = whole[: rng.choice([len(whole), rng.integers(1, len(whole))])].copy()
        damaged[rng.integers(len(damaged))] = rng.integers(256)
        path.write_bytes(damaged.tobytes())
        try:
            assert as_text(load_scene(path).dataset) == as_text(scene.dataset)
        except InputError:
            refusals += 1
    assert refusals > 100


def test_a_small_scene_that_unpacks_to_much_is_refused(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("scene.json", b" " * 50_000_000)
    with pytest.raises(InputError, match="unpack"):
        load_scene(path)
