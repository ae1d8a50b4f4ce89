"""Labelling another file gives the right labels, or says why it cannot."""

import numpy as np
import pandas as pd
import pytest

from nearfield import InputError, KNeighborsClassifier, TablePreparation, cross_validate_k
from nearfield_desktop.app.cli import main
from nearfield_desktop.commands import export, view

RNG = np.random.default_rng(0)
LEVEL = RNG.integers(0, 2, 120)
NOISE = {"age": RNG.integers(20, 70, 120), "visits": RNG.integers(1, 40, 120)}
SHARE = np.where(LEVEL, RNG.integers(70, 95, 120), RNG.integers(5, 30, 120))
SPEND = np.where(LEVEL, RNG.integers(5000, 9000, 120), RNG.integers(300, 1900, 120)) | 1
CLASSES = np.array(["basic", "gold"])[LEVEL]


def words(no, yes):
    return np.array([no, yes])[LEVEL]


def spelled(pattern, values):
    return [pattern.format(value) for value in values]


def written(path, telling, rows=slice(None), **more):
    frame = pd.DataFrame({"telling": telling, **NOISE, **more}).iloc[rows]
    if path.suffix == ".parquet":
        import polars as pl

        pl.DataFrame(frame.to_dict("list")).write_parquet(path)
    else:
        frame.to_csv(path, index=False, sep=";")
    return str(path)


def label(tmp_path, known, new, *options, rows=slice(None), ending=".csv"):
    files = written(tmp_path / f"known{ending}", known, label=CLASSES), "--apply"
    files += written(tmp_path / "new.csv", new, rows), "--export", str(tmp_path / "out.csv")
    return main([*files, "--mode", "knn", *options])


THOUSANDS = [f"{value:,}".replace(",", ".") for value in SPEND]


@pytest.mark.parametrize(
    ("known", "new", "rows", "ending"),
    [
        (SHARE / 100, spelled("{}%", SHARE), slice(None), ".parquet"),
        (spelled("{}%", SHARE), SHARE / 100, slice(None), ".csv"),
        (SHARE, spelled("{}%", SHARE), slice(None), ".csv"),
        (THOUSANDS, THOUSANDS, SPEND > 1000, ".csv"),
        (SPEND, THOUSANDS, SPEND > 1000, ".parquet"),
        (SPEND, spelled("{}k", SPEND / 1000), slice(None), ".csv"),
        (words("no", "yes"), words("N", "Y"), slice(None), ".csv"),
        (words("no", "yes"), LEVEL, slice(None), ".csv"),
        (LEVEL, words("FALSE", "TRUE"), slice(None), ".csv"),
        (words("Female", "Male"), words("f", "m"), slice(None), ".csv"),
        (spelled("{} g", SHARE), spelled("{} g", SHARE), slice(2), ".csv"),
    ],
)
def test_a_column_is_read_as_the_fitted_one_was(tmp_path, known, new, rows, ending):
    assert label(tmp_path, known, new, rows=rows, ending=ending) == 0
    out = pd.read_csv(tmp_path / "out.csv", sep=";")
    assert out["predicted"].tolist() == CLASSES[rows].tolist()
    assert "unusual" not in out


@pytest.mark.parametrize(
    ("known", "new", "said"),
    [
        (SHARE, [""] * 120, "“telling” is blank in 120 of 120"),
        (SHARE, 100 * SHARE, "fitted from 5 to 94, and is now from 500 to 9400"),
        (SPEND, SPEND // 1000, "“telling” was fitted from"),
        (words("small", "large"), words("klein", "gross"), "now holds gross, klein"),
        (SHARE, words("low", "high"), "was fitted on numbers"),
        (spelled("{} kg", SHARE), spelled("{} lb", SHARE), "fitted in kg, and is now in lb"),
    ],
)
def test_a_column_that_does_not_fit_is_refused_unless_forced(tmp_path, capsys, known, new, said):
    assert label(tmp_path, known, new) == 2
    refusal = capsys.readouterr().err
    assert said in refusal and "--force" in refusal
    assert not (tmp_path / "out.csv").exists()
    assert label(tmp_path, known, new, "--force") == 0


def test_single_odd_rows_are_labelled_marked_and_counted(tmp_path, capsys):
    new = words("plus", "premium").astype(object)
    new[:3] = "PRM", "platinum", "Premium "
    assert label(tmp_path, words("plus", "premium"), new) == 0
    out, said = pd.read_csv(tmp_path / "out.csv", sep=";"), capsys.readouterr().out
    assert out["unusual"].dropna().to_dict() == {0: "telling", 1: "telling"}
    assert out["predicted"].notna().all()
    assert "marked in “unusual”: 2." in said
    assert f"gold: {LEVEL.sum()} fitted rows" in said


def test_the_window_asks_before_exporting_rows_that_do_not_fit(user, tmp_path):
    user.open(written(tmp_path / "known.csv", SHARE, label=CLASSES))
    user.run(view.SWITCH_MODE[1])
    user.run(export.LABEL_ANOTHER)
    user.pick_file(written(tmp_path / "new.csv", 100 * SHARE))
    dialog = user.dialog()
    assert "is now from 500 to 9400" in dialog.problem.text()
    assert [each.text() for each in dialog.buttons.buttons() if each.isDefault()] == ["Cancel"]
    assert user.workspace.display.rows is None
    next(each for each in dialog.buttons.buttons() if "anyway" in each.text()).click()
    user.wait()
    remarks, *sizes = user.control("About the other file").text().splitlines()
    assert "is now from 500" in remarks
    assert [line.count("fitted rows") for line in sizes] == [1, 1]


def test_a_table_preparation_refuses_another_width_and_works_in_folds():
    X = RNG.normal(size=(30, 4))
    with pytest.raises(InputError, match="4 features"):
        TablePreparation().fit(X[:, :3]).transform(X)
    table = pd.DataFrame({"telling": words("no", "yes"), "other": words("a", "b"), **NOISE})
    found = cross_validate_k(KNeighborsClassifier(), table, CLASSES, [3], 5, TablePreparation())
    assert found.scores[0] > 0.95
