"""A column with the role "weight", from the command line, in scripts, scenes and the Summary."""

import runpy

import numpy as np
import pandas as pd
import pytest

from nearfield import KMeans
from nearfield.analysis.run import final_result
from nearfield.cluster.stability import SEPARATIONS
from nearfield.data.table import Column, Table
from nearfield.export.kinds import Export, write_export
from nearfield.scene import edits
from nearfield.scene.changes import with_setting
from nearfield.scene.columns import with_role
from nearfield.scene.opening import open_scene
from nearfield.scene.scene import Scene
from nearfield.summary.run import final_summary
from nearfield_desktop.app.cli import main
from nearfield_desktop.modes.kmeans.overlays import Bubbles
from nearfield_desktop.playback import AT_END


def towns(folder, people=None):
    """Towns along a road. The first few hold nearly everyone, which moves the borders."""
    rng, path = np.random.default_rng(0), folder / "towns.csv"
    table = pd.DataFrame(
        {"east": np.linspace(0, 60, 40).round(2), "north": rng.random(40).round(2)}
    )
    table["people"] = rng.integers(1, 9, 40) * np.where(np.arange(40) < 8, 500, 1)
    table.assign(**{} if people is None else {"people": people}).to_csv(path, index=False)
    return path


def export(source, target, *more):
    options = ["-k", "3", "--as-is", "--weight", "people", *more]
    return main([str(source), *options, "--export", str(target)])


def test_the_export_is_the_weighted_fit_and_the_script_repeats_it(tmp_path, capsys):
    source = towns(tmp_path)
    assert export(source, tmp_path / "out.csv") == export(source, tmp_path / "out.py") == 0
    assert "Weight in k-means: people" in capsys.readouterr().out
    table = pd.read_csv(tmp_path / "out.csv")
    X, model = table[["east", "north"]], KMeans(3, random_state=0)
    assert list(table.cluster) == list(model.fit_predict(X, sample_weight=table.people))
    assert sorted(np.bincount(table.cluster)) != sorted(np.bincount(model.fit_predict(X)))
    runpy.run_path(str(tmp_path / "out.py"))
    assert capsys.readouterr().out.split() == [*map(str, table.cluster)]


def test_a_scene_keeps_the_role_and_the_summary_shares_out_the_weight(tmp_path):
    source = towns(tmp_path)
    assert export(source, tmp_path / "towns.nearfield") == 0
    scene = open_scene(tmp_path / "towns.nearfield")
    result = final_result(scene.dataset, scene.panes[0])
    summary, people = final_summary(result, scene.panes[0]), pd.read_csv(source).people
    shares = people.groupby(result.model.labels_).sum() / people.sum()
    assert [card.share for card in summary.cards] == pytest.approx(list(shares))
    assert "people" in str(summary.cards_note)
    (others,) = (each for each in summary.sections if str(each.title) == "What else they differ in")
    assert "people" in [chart.title for chart in others.charts]
    assert "“people” weighs the rows" in str(others.note)


@pytest.mark.parametrize("gap", [0, 5])
def test_heavy_rows_are_not_taken_for_separate_groups(tmp_path, gap):
    verdicts = []
    for rng in map(np.random.default_rng, range(8)):
        places = rng.random((400, 2)) + gap * np.eye(3, 2)[np.arange(400) % 3]
        table = pd.DataFrame(places, columns=["east", "north"])
        table.assign(people=rng.lognormal(9, 1.5, 400)).to_csv(tmp_path / "t.csv", index=False)
        assert export(tmp_path / "t.csv", tmp_path / "t.nearfield") == 0
        scene = open_scene(tmp_path / "t.nearfield")
        summary = final_summary(final_result(scene.dataset, scene.panes[0]), scene.panes[0])
        verdicts.append(str(SEPARATIONS["separate" if gap else "slices"]) in str(summary.lead))
    assert all(verdicts)


def test_a_circles_area_shows_the_weight_and_its_colour_the_cluster(user, tmp_path):
    source = towns(tmp_path)
    assert export(source, tmp_path / "towns.nearfield") == 0
    user.open(tmp_path / "towns.nearfield")
    user.workspace.playback.follow(AT_END)
    user.wait()
    picture, heavy = user.frame.picture, pd.read_csv(source)[:8]
    (circles,) = (mark for mark in picture.under if isinstance(mark, Bubbles))
    assert circles.xy == pytest.approx(
        heavy[["east", "north"]].to_numpy()
    )  # the rest are too small
    assert circles.radii**2 / (circles.radii**2).sum() == pytest.approx(
        list(heavy.people / heavy.people.sum())
    )
    assert circles.colours == [picture.palette[at] for at in picture.points.colours[:8]]
    assert "people" in str(picture.note)


def test_a_script_follows_painted_rows_and_rows_set_aside(tmp_path, capsys):
    assert export(towns(tmp_path), tmp_path / "towns.nearfield") == 0
    opened = open_scene(tmp_path / "towns.nearfield")
    dataset = edits.add_points(opened.dataset, (0, 1), np.array([[30.0, 0.5]]), -1)
    made = Export.of(Scene(dataset, (with_setting(opened.panes[0], "features.aside", (2, 39)),)))
    write_export(made, tmp_path / "out.py")
    capsys.readouterr()
    runpy.run_path(str(tmp_path / "out.py"))
    assert [*map(float, capsys.readouterr().out.split())] == [*made.table().columns[-1].numbers]


@pytest.mark.parametrize(
    ("people", "cause"),
    [
        ([-1, *range(39)], "“people” has a negative weight"),
        ([None, None, *range(38)], "no weight in “people”: 2"),
        ([0] * 40, "Every weight in “people” is zero"),
        (["few", "many"] * 20, "“people” holds text"),
    ],
)
def test_bad_weights_are_refused_in_the_columns_name(tmp_path, capsys, people, cause):
    assert export(towns(tmp_path, people), tmp_path / "out.csv") == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()


def test_weights_are_refused_where_they_would_do_nothing(tmp_path, capsys):
    assert export(towns(tmp_path), tmp_path / "out.csv", "--mode", "regression") == 2
    assert "is for k-means" in capsys.readouterr().err


def test_a_new_weight_takes_the_old_ones_place():
    roles = ("weight", "feature", "id")
    scene = Scene.of(Table(Column.of_numbers(role, [1, 2], role) for role in roles))
    assert with_role(scene, [1, 2], "weight").dataset.table.roles == ("ignored", "weight", "id")
