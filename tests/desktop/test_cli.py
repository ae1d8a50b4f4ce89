import io
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
import xlsxwriter
from sklearn.metrics import adjusted_rand_score

from nearfield.scene.file import load_scene, save_scene
from nearfield_desktop.app.cli import main


@pytest.fixture
def source(tmp_path):
    path, kinds = tmp_path / "pets.csv", ("cat", "dog")
    rows = (f"{n + 1},{n % 2 * 10 + n / 50},{n % 7 / 4},{kinds[n % 2]}" for n in range(20))
    path.write_text("\n".join(["id,a,b,kind", *rows]))
    return path


@pytest.mark.parametrize(
    ("mode", "added"),
    [
        ("kmeans", ["cluster"]),
        ("knn", ["predicted", "confidence", "probability_dog"]),
        ("none", []),
    ],
)
def test_an_export_adds_the_modes_columns(source, tmp_path, mode, added):
    out = tmp_path / "out.csv"
    assert main([str(source), "--mode", mode, "-k", "2", "--export", str(out)]) == 0
    exported = pd.read_csv(out)
    assert list(exported) == ["id", "a", "b", "kind", *added]
    assert exported.iloc[:, :4].equals(pd.read_csv(source))


def test_iris_is_not_clustered_on_its_id(reference_data, tmp_path):
    out = tmp_path / "out.csv"
    assert main([str(reference_data / "files" / "Iris.csv"), "-k", "3", "--export", str(out)]) == 0
    assert sorted(pd.read_csv(out).cluster.value_counts()) == [38, 50, 62]


@pytest.mark.parametrize(
    ("k", "target", "cause"), [("21", "out.csv", "distinct"), ("2", "pets.csv", "not overwritten")]
)
def test_a_refusal_is_one_line_and_status_2(source, tmp_path, capsys, k, target, cause):
    before = source.read_bytes()
    assert main([str(source), "-k", k, "--export", str(tmp_path / target)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert source.read_bytes() == before and not (tmp_path / "out.csv").exists()


def test_an_opened_scene_is_not_overwritten(source, tmp_path, capsys):
    scene = tmp_path / "pets.nearfield"
    assert main([str(source), "--export", str(scene)]) == 0
    before = scene.read_bytes()
    assert main([str(scene), "-k", "4", "--export", str(scene)]) == 2
    assert main([str(scene), "--export", str(source)]) == 2
    assert capsys.readouterr().err.count("not overwritten") == 2 and scene.read_bytes() == before


def test_an_export_replaces_its_own_scene_but_no_saved_one(source, tmp_path, capsys):
    scene = tmp_path / "work.nearfield"
    for k in ("2", "4"):
        assert main([str(source), "-k", k, "--export", str(scene)]) == 0
    assert load_scene(scene).panes[0].kmeans.k == 4
    save_scene(load_scene(scene), scene)
    for before in (scene.read_bytes(), b"damaged, but perhaps not past repair"):
        scene.write_bytes(before)
        assert main([str(source), "--export", str(scene)]) == 2
        assert "may hold saved work" in capsys.readouterr().err and scene.read_bytes() == before


def test_what_was_assumed_and_left_out_is_said(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("x,class\n0,=1+1\n,b\n1,b\n10,b\n11,b\n")
    out = tmp_path / "out.csv"
    assert (
        main([str(tmp_path / "in.csv"), "-k", "2", "--add", "distance", "--export", str(out)]) == 0
    )
    said = capsys.readouterr().out
    assert "Label: class" in said and "no result: 1" in said and "apostrophe: 1" in said
    table = pd.read_csv(out)
    assert table.cluster.isna().tolist() == [False, True, False, False, False]
    assert table.cluster[0] == table.cluster[2] != table.cluster[3] == table.cluster[4]
    assert table.distance.dropna().tolist() == [0.5] * 4


@pytest.mark.parametrize(
    "options", [["o.docx"], ["o.py", "--mode", "none"], ["o.csv", "--add", "probabilities"]]
)
def test_an_export_that_makes_no_sense_is_refused(source, tmp_path, capsys, options):
    assert main([str(source), "--export", str(tmp_path / options[0]), *options[1:]]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1 and not list(tmp_path.glob("o.*"))


@pytest.mark.parametrize("name", ["penguins.csv", "wine.data"])
def test_uneven_measurements_are_standardised_and_find_their_classes(
    reference_data, tmp_path, capsys, name
):
    out = tmp_path / "out.csv"
    assert main([str(reference_data / "files" / name), "--export", str(out)]) == 0
    assert "are standardised" in capsys.readouterr().out
    table = pd.read_csv(out).dropna(subset="cluster")
    assert adjusted_rand_score(table.iloc[:, 0], table.cluster) >= 0.75


@pytest.mark.parametrize("name", ["files/Iris.csv", "clustering/a1.txt"])
def test_even_measurements_stay_unscaled(reference_data, tmp_path, capsys, name):
    assert main([str(reference_data / name), "--export", str(tmp_path / "out.csv")]) == 0
    assert "are not scaled" in capsys.readouterr().out


def run(source, *options):
    out = source.with_name("out.csv")
    assert main([str(source), *map(str, options), "--export", str(out)]) == 0
    return pd.read_csv(out)


def test_the_target_and_ignored_columns_are_named(tmp_path, capsys):
    rows = (
        f"{n % 2},{n % 2 * 9 + n / 50},{n * 37 % 11 * 100.5},{n / 4},{n % 3}" for n in range(30)
    )
    (source := tmp_path / "in.csv").write_text("\n".join(['Won,a,"b, raw",c,last', *rows]))
    table = run(source, "--mode", "knn", "--target", "won", "--ignore", '"b, raw", c')
    assert table.predicted.equals(table.Won)
    assert "Features: a, last. Label: Won. Describe: b, raw, c." in capsys.readouterr().out
    table = run(source, "--mode", "regression", "--target", "Won", "--ignore", "b, raw")
    assert table.predicted.corr(table.Won) > 0.9


def test_another_file_is_labelled_and_is_not_overwritten(source, tmp_path, capsys):
    (new := tmp_path / "new.csv").write_text("note,b,a\nfirst,0.5,10.2\nsecond,0.5,0.1\n")
    table = run(source, "--mode", "knn", "--apply", new)
    assert table[["note", "predicted"]].values.tolist() == [["first", "dog"], ["second", "cat"]]
    for kept in (new, source):
        assert main([str(source), "--apply", str(new), "--export", str(kept)]) == 2
    assert capsys.readouterr().err.count("not overwritten") == 2


def test_the_encoding_and_the_sheet_are_chosen(tmp_path):
    (source := tmp_path / "in.csv").write_bytes("Größe,b\n1.5,2\n".encode("cp850"))
    assert list(run(source, "--mode", "none", "--encoding", "cp850")) == ["Größe", "b"]
    with xlsxwriter.Workbook(source := tmp_path / "in.xlsx") as book:
        for name in ("2023", "2024"):
            book.add_worksheet(name).write_column(0, 0, [f"in {name}", 1.5, 2.5, 4])
    assert list(run(source, "--mode", "none", "--sheet", "2024")) == ["in 2024"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--target weight", "Choose from: id, a, b, kind"),
        ("--ignore a,weight", "no column named weight"),
        ("--target a --ignore a", "both"),
        ("--mode regression --target kind", "holds text"),
        ("--encoding klingon", "Unknown encoding"),
    ],
)
def test_a_wrong_name_is_refused(source, tmp_path, capsys, options, cause):
    assert main([str(source), *options.split(), "--export", str(tmp_path / "out.csv")]) == 2
    assert cause in capsys.readouterr().err


def test_the_other_reading_is_named_as_an_option(tmp_path, capsys):
    (source := tmp_path / "in.csv").write_text("shop;a\nA;850\nB;1.050\nC;920\nTotal;2.820\n")
    assert len(run(source, "--mode", "none")) == 3
    said = capsys.readouterr().out
    assert "Read 1.050 as a fraction: add --decimal point." in said
    assert "Keep those rows: add --all-rows." in said
    assert len(run(source, "--mode", "none", "--decimal", "point", "--all-rows")) == 4
    assert "add --" not in capsys.readouterr().out


def test_piped_output_keeps_names_that_the_code_page_lacks(tmp_path, monkeypatch):
    rows = "".join(f"{n % 7},{n % 5},{'甲乙'[n % 2]}\n" for n in range(30))
    (source := tmp_path / "rows.csv").write_text(f"长,宽,类\n{rows}", encoding="utf-8")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    main([str(source), "--mode", "knn", "--target", "类", "--export", str(tmp_path / "out.csv")])
    pipe.flush()
    assert "类" in pipe.buffer.getvalue().decode("utf-8")


def test_a_control_character_in_a_class_leaves_an_svg_valid(tmp_path):
    (source := tmp_path / "in.csv").write_text("x,y,label\n1,2.5,a\1b\n2,3,a\1b\n5,1.5,c\n6,2,c\n")
    assert main([str(source), "--mode", "knn", "-k", "1", "--export", str(tmp_path / "a.svg")]) == 0
    assert "a\ufffdb" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_prose_is_refused_by_its_cause(tmp_path, capsys):
    (source := tmp_path / "story.txt").write_text("It was night.\nRain fell.\nNobody came home.\n")
    assert main([str(source), "--export", str(tmp_path / "out.csv")]) == 2
    assert "a single column of text" in capsys.readouterr().err
